rate: 10
actors:
  door: { from: door, at: [0, 0, 5] }
  thief: { from: thief, at: [0, 0, 6] }
  warden: { from: guard, at: [0, 0, 0] }
steps:
  # A door slams behind the warden.
  - press thief
  - wait 0.6s
  - press thief
  - wait 0.8s
  - answer line_of_sight warden thief false
  - expect warden.brain.state == "investigate" and warden.place == [0, 0, 5]

  # He cannot see through it, so he goes back to his round.
  - place warden 0 0 4 heading=180
  - finish walk_to
  - wait 1s
  - expect running("look_around") and not warden.sees(thief)
  - wait 4s
  - expect warden.brain.state == "patrol" and running("walk_route")
