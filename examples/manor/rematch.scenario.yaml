rate: 10
steps:
  - wait 0.5s
  - send world play
  - tick 2
  - finish load_map
  - tick 2

  # The thief takes the key, walks into the warden's arms, and loses.
  - place thief_1 0 0 -1
  - press thief_1
  - wait 0.5s
  - place thief_1 10 0 -13
  - wait 2.5s
  - finish chase warden
  - wait 4s
  - expect experience.current == "results" and emitted("defeat") == 1 and not exists(warden)

  # A rematch starts with everything back in its place.
  - send world rematch
  - tick 2
  - finish load_map
  - tick 2
  - expect key.object.state == "hanging" and thief_1.health == 1 and warden.brain.state == "patrol"

  # So does a restart in mid-match.
  - place thief_1 0 0 -1
  - press thief_1
  - wait 0.5s
  - send world restart
  - tick 2
  - finish load_map
  - tick 2
  - expect key.object.state == "hanging" and not thief_1.has_key

  - damage thief_1 amount=1
  - wait 1.5s
  - send world quit
  - wait 0.5s
  - expect experience.chain == "base menu"
