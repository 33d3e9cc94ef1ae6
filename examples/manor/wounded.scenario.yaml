rate: 10
actors:
  thief: { from: thief, at: [0, 0, 0] }
  warden: { from: warden, at: [0, 0, -2] }
steps:
  # A wounded warden runs for help.
  - send warden see who=thief
  - wait 0.5s
  - set warden.health = 0.1
  - wait 0.5s
  - expect warden.brain.state == "flee"

  # If the thief is still in sight after that, he stands and fights.
  - finish run_for_help
  - wait 5s
  - expect warden.brain.state == "combat" and emitted("strike") == 3
