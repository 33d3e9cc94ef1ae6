rate: 10
actors:
  game: { charts: [flow] }
  warden: { from: warden }
steps:
  - wait 0.5s
  - send game play
  - tick 2
  - finish load_map

  # With nothing to find, the warden goes back to his round.
  - send warden noise at=[3, 0, 4]
  - tick 2
  - expect warden.brain.state == "investigate" and warden.place == [3, 0, 4]
  - wait 6.5s
  - expect warden.brain.state == "patrol" and running("walk_route")

  - send game quit
  - wait 0.5s
  - expect experience.chain == "base menu"
