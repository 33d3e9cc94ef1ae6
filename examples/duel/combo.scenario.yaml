actors:
  knight: { from: knight, at: [0, 0, 0] }
  ogre: { from: ogre, at: [0, 0, -1.5] }
steps:
  # The cut lands, and both fighters freeze for a moment.
  - send knight attack
  - wait 0.22s
  - expect ogre.health == 190 and knight.paused and ogre.paused

  # The next press is early, so it waits for the cancel window.
  - send knight attack
  - wait 0.1s
  - expect knight.in(cut) and not knight.paused
  - wait 0.1s
  - expect knight.in(backhand)

  - wait 0.35s
  - send knight attack
  - wait 0.5s
  - expect knight.in(thrust) and ogre.health == 145
  - wait 1s
  - expect knight.in(ready)

  # With no third press, the combo ends after two blows.
  - place ogre 0 0 -20
  - send knight attack
  - wait 0.4s
  - send knight attack
  - wait 1s
  - expect knight.in(ready)
