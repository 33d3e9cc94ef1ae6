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

  # A rematch starts with everything back in its place, and with the mod that was installed meanwhile.
  - expect experience.chain == "base results"
  - mount fog
  - send world rematch
  - tick 2
  - finish load_map
  - tick 2
  - expect key.object.state == "hanging" and thief_1.health == 1 and warden.brain.state == "patrol"
  - expect thief_1.visibility == 0.5

  # A restart in mid-match puts things back too. The fog lasts until then.
  - unmount fog
  - expect thief_1.visibility == 0.5
  - place thief_1 0 0 -1
  - press thief_1
  - wait 0.5s
  - send world restart
  - tick 2
  - finish load_map
  - tick 2
  - expect key.object.state == "hanging" and not thief_1.has_key and thief_1.visibility == 1

  - damage thief_1 amount=1
  - wait 1.5s
  - send world quit
  - wait 0.5s
  - expect experience.chain == "base menu"
