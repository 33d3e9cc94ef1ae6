# A scenario plays the game's part: it moves bodies, presses buttons and finishes tasks. The files do the rest.
rate: 10
steps:
  # The player installs the fog mod, and starts a match. A friend picks up the second controller.
  - wait 0.5s
  - expect experience.current == "menu"
  - mount fog
  - send world play
  - wait 0.5s
  - finish load_map
  - wait 0.5s
  - expect experience.chain == "base mode.heist mod.fog" and warden.brain.state == "patrol"
  - spawn friend from=thief at=[10.5, 0, -1] heading=180

  # The thief takes the key, and both hold the lever. The warden hears it.
  - place thief_1 0 0 -1
  - press thief_1
  - wait 0.5s
  - expect thief_1.has_key
  - place thief_1 9.5 0 -1
  - press thief_1
  - press friend
  - wait 1.7s
  - expect gate.object.state == "locked" and warden.brain.state == "investigate"

  # The friend hides. The warden opens the door, sees the thief, and calls the porter.
  - place friend 5 0 -1
  - press friend
  - place warden 10 0 -9 heading=180
  - fail walk_to warden
  - wait 0.8s
  - expect hall_door.object.state == "open"
  - place warden 9.5 0 -2.5
  - wait 2s
  - expect warden.brain.state == "combat" and porter.brain.state == "search"

  # He is stunned in mid-swing.
  - finish chase warden
  - wait 0.7s
  - expect warden.animator.next == "swing"
  - send thief_1 throw at=warden
  - tick
  - expect warden.brain.state == "stunned" and warden.animator.frozen

  # The thief unlocks the gate and slips out. The warden recovers, and finds nobody.
  - place thief_1 20 0 -2
  - press thief_1
  - wait 1.2s
  - press thief_1
  - wait 3s
  - expect gate.object.state == "open" and thief_1.escaped and emitted("strike") == 0
  - expect warden.brain.state == "search"
  - wait 6s
  - expect warden.brain.state == "patrol" and world.in(playing)

  # The match is won when the friend is out too.
  - place warden 10 0 -12 heading=0
  - press friend
  - tick
  - place friend 20 0 -2
  - press friend
  - wait 1.5s
  - expect experience.current == "results" and emitted("victory") == 1
