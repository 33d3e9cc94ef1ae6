rate: 10
actors:
  game: { charts: [flow] }
  key: { object: key, at: [0, 1, 0] }
  lever: { object: lever, at: [10, 1, 0] }
  gate: { from: gate, at: [20, 0, 0] }
  thief: { from: thief, at: [0, 0, -8], heading: 180 }
  warden: { from: warden, at: [10, 0, -12] }
steps:
  # The menu switches to a match, which the fog mod joins.
  - wait 0.5s
  - expect experience.current == "menu"
  - send game play
  - wait 0.5s
  - finish load_map
  - wait 0.5s
  - expect experience.chain == "base mode.heist mod.fog"

  # The thief takes the key, and holds the lever.
  - place thief 0 0 -1
  - press thief
  - wait 0.5s
  - expect thief.has_key
  - place thief 10 0 -1
  - press thief
  - wait 1.7s
  - release thief
  - expect lever.object.state == "down" and warden.brain.state == "investigate"

  # The warden finds the thief, and is stunned in mid-swing.
  - wait 1s
  - send warden see who=thief
  - wait 0.9s
  - expect warden.brain.state == "combat" and warden.animator.next == "swing"
  - send thief throw at=warden
  - tick
  - expect warden.brain.state == "stunned" and warden.animator.frozen
  - wait 1s
  - expect emitted("strike") == 0

  # He recovers and strikes, but the thief has run for the gate.
  - place thief 20 0 -2
  - wait 2.9s
  - expect warden.brain.state == "combat" and emitted("strike") == 1
  - send warden lose
  - press thief
  - wait 0.5s
  - finish walk_to_lock
  - wait 1.5s
  - expect gate.object.state == "open" and emitted("victory") == 1

  - wait 3s
  - expect experience.current == "menu" and warden.brain.state == "patrol"
