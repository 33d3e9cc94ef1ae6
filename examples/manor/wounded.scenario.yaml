rate: 10
actors:
  thief: { from: thief, at: [0, 0, 0] }
  warden: { from: guard, at: [0, 0, -1.5], heading: 180 }
steps:
  # The thief steps back from a blow.
  - wait 1.5s
  - finish chase
  - wait 0.5s
  - place thief 0 0 3
  - wait 1s
  - expect emitted("miss") == 1 and thief.health == 1

  # After two bombs, the warden runs for help.
  - send thief throw at=warden
  - wait 1s
  - send thief throw at=warden
  - wait 2.5s
  - expect warden.brain.state == "flee"

  # If the thief is still in sight after that, he stands and fights. The last bomb ends it.
  - finish run_for_help
  - wait 0.5s
  - expect warden.brain.state == "combat"
  - send thief throw at=warden
  - wait 1s
  - send thief throw at=warden
  - tick
  - expect warden.brain.state == "dead" and emitted("shrug") == 1
