rate: 10
actors:
  lever: { object: lever, at: [10, 1, 0] }
  gate: { from: gate, at: [20, 0, 0] }
  thief: { from: thief, at: [20, 0, -2], heading: 180 }
steps:
  # The gate says why it will not open.
  - press thief
  - expect thief.use.reason == "needs_key"
  - set thief.has_key = true
  - press thief
  - expect thief.use.reason == "barred"

  # Letting go of the lever too soon does nothing.
  - place thief 10 0 -1
  - press thief
  - wait 0.9s
  - release thief
  - wait 2s
  - expect lever.object.state == "up" and gate.barred
