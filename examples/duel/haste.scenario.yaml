actors:
  knight: { from: knight, at: [0, 0, 0] }
  ogre: { from: ogre, at: [0, 0, -20] }
steps:
  # The cut can be cancelled from 0.3 s to 0.54 s.
  - send knight attack
  - wait 0.2s
  - expect not knight.window(cancel)
  - wait 0.2s
  - expect knight.window(cancel)
  - wait 1s

  # At twice the speed, that is from 0.15 s to 0.27 s.
  - send knight drink
  - send knight attack
  - wait 0.2s
  - expect knight.window(cancel)
  - wait 0.1s
  - expect not knight.window(cancel)
  - wait 1s

  - send knight attack
  - wait 0.2s
  - send knight dodge
  - tick
  - expect knight.in(rolling) and emitted("whiff") == 3

  - wait 5s
  - expect knight.in(sober) and knight.haste == 1
