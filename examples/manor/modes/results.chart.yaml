states:
  scores:
    enter: { if: world.won, do: emit victory, else: emit defeat }
    on:
      rematch: { do: experience mode.heist }
      quit: { do: experience menu }
