# The match is over when no living thief is left inside. It is won if any got out.
states:
  playing:
    always:
      if: any(thief) and all(thief, it.escaped or it.health <= 0)
      to: over
    on:
      restart: { do: experience mode.heist undo_first=true }
  over:
    after:
      1s: { do: "experience results won=any(thief, it.escaped)" }
