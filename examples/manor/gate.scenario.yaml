rate: 10
actors:
  lever: { object: lever, at: [10, 1, 0] }
  gate: { object: gate, at: [20, 0, 0] }
  ann: { from: thief, at: [20, 0, -2], heading: 180 }
  bob: { from: thief, at: [10.5, 0, -1], heading: 180 }
steps:
  # The gate says why it will not open.
  - press ann
  - expect ann.use.reason == "barred"

  # One thief cannot move the lever, however long he pulls.
  - press bob
  - wait 5s
  - expect lever.object.state == "up"

  # Nor can two, if one lets go too soon.
  - place ann 9.5 0 -1
  - press ann
  - wait 0.9s
  - release ann
  - wait 2s
  - expect lever.object.state == "up"

  # With the bar lifted, there is still the lock.
  - press ann
  - wait 2s
  - place ann 20 0 -2
  - press ann
  - expect lever.object.state == "down" and ann.use.reason == "needs_key"
