rate: 20
network:
  server: dedicated
  clients:
    near: { latency: 50ms }
    far: { latency: 150ms, jitter: 30ms }
    late: { latency: 100ms, joined: false }
steps:
  # The server chooses the mode, each machine loads it for itself, and each player gets a thief.
  - wait 1s
  - mount fog
  - as near mount fog
  - as far mount fog
  - send world play
  - wait 0.5s
  - finish load_map
  - as near finish load_map
  - as far finish load_map
  - wait 1s
  - as far expect experience.chain == "base mode.heist mod.fog" and client.ready
  - expect thief_1.owner == "near" and thief_2.owner == "far"

  # Both reach for the key. The far machine goes ahead, but the near one's request arrives first.
  - as near walk thief_1 0 0 -1
  - as far walk thief_2 0.5 0 -1
  - wait 0.5s
  - as near press thief_1
  - as far press thief_2
  - tick
  - as far expect thief_2.use.phase == "acting"
  - wait 1s
  - as far expect thief_2.use.refusal == "in_use" and thief_1.has_key and not thief_2.has_key

  # They pull the lever together, and the noise brings the warden.
  - as near walk thief_1 9.5 0 -1
  - as far walk thief_2 10.5 0 -1
  - as near press thief_1
  - as far press thief_2
  - wait 2.5s
  - as near expect gate.object.state == "locked" and warden.brain.state == "investigate"

  # A friend drops in, and finds things as they are, with no second rumble.
  - as late mount fog
  - join late
  - wait 1s
  - as late finish load_map
  - wait 0.5s
  - as late expect key.object.state == "taken" and gate.object.state == "locked" and emitted("rumble") == 0
  - as near expect emitted("rumble") == 1

  # She hides in the wardrobe, which has room for one, until her connection drops.
  - as late walk thief_3 5 0 -1
  - as late press thief_3
  - as far walk thief_2 5.5 0 -1
  - wait 1s
  - as far press thief_2
  - as far expect thief_2.use.refusal == "in_use" and wardrobe.object.user == thief_3
  - expect thief_3.visibility <= 0
  - leave late
  - wait 0.5s
  - as far expect wardrobe.object.user == none
  - expect thief_3.visibility > 0

  # The warden finds her there. A bomb comes too late to save her.
  - as near walk thief_1 20 0 -2
  - as far walk thief_2 0 0 -4
  - wait 0.5s
  - place warden 4 0 -1 heading=90
  - wait 2.5s
  - finish chase warden
  - wait 2.5s
  - as far send thief_2 throw at=warden
  - wait 0.5s
  - as near expect thief_3.health == 0 and warden.brain.state == "stunned" and thief_2.bombs == 2

  # The other two get out, and that is everyone alive.
  - as far walk thief_2 21 0 -2
  - as near press thief_1
  - wait 1.5s
  - as near press thief_1
  - wait 0.5s
  - as far press thief_2
  - wait 2s
  - as far expect experience.current == "results" and world.won and emitted("victory") == 1
