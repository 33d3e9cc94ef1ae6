states:
  title:
    on:
      play: { do: experience mode.heist }
