rate: 20
network:
  server: dedicated
  clients:
    near: { latency: 50ms }
    far: { latency: 150ms, jitter: 30ms }
    late: { latency: 100ms, joined: false }
actors:
  game: { charts: [flow] }
  key: { object: key, at: [0, 1, 0] }
  lever: { object: lever, at: [10, 1, 0] }
  gate: { from: gate, at: [20, 0, 0] }
  ann: { from: thief, owner: near, at: [0, 0, -1], heading: 180 }
  bob: { from: thief, owner: far, at: [0, 0, 1], heading: 0 }
  warden: { from: warden, at: [10, 0, -12] }
steps:
  # The server chooses the mode, and each machine loads it for itself.
  - wait 1s
  - send game play
  - wait 0.5s
  - finish load_map
  - as near finish load_map
  - as far finish load_map
  - wait 1s
  - as far expect experience.chain == "base mode.heist mod.fog" and client.ready

  # Both reach for the key. Bob's machine goes ahead, but Ann's request arrives first.
  - as near press ann
  - as far press bob
  - tick
  - as far expect bob.use.phase == "acting"
  - wait 1s
  - as far expect bob.use.refusal == "in_use" and ann.has_key and not bob.has_key

  # Bob holds the lever, and the noise brings the warden.
  - as far walk bob 10 0 -1 heading=180
  - as far press bob
  - wait 2s
  - as far release bob
  - as near expect lever.object.state == "down" and warden.brain.state == "investigate"

  # A friend drops in, and finds things as they are, with no second rumble.
  - join late
  - wait 1s
  - as late finish load_map
  - wait 0.5s
  - as late expect key.object.state == "taken" and not gate.barred and emitted("rumble") == 0
  - as near expect emitted("rumble") == 1

  # Bob bombs the warden, while Ann opens the gate.
  - send warden see who=bob
  - as far send bob throw at=warden
  - as near walk ann 20 0 -2
  - as near press ann
  - wait 0.5s
  - as late expect warden.brain.state == "stunned" and bob.bombs == 0
  - finish walk_to_lock
  - as near finish walk_to_lock
  - wait 1.5s
  - expect gate.object.state == "open"
  - as late expect gate.object.state == "open" and emitted("victory") == 1

  - wait 3s
  - as far expect experience.current == "menu"
