states:
  title:
    on:
      play: { to: match, do: experience mode.heist }
  match:
    on:
      escaped: results
      quit: { to: title, do: experience menu }
  results:
    enter: emit victory
    after:
      2s: { to: title, do: experience menu }
