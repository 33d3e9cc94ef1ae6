actors:
  knight: { from: knight, at: [0, 0, 0] }
  ogre: { from: ogre, at: [0, 0, -20] }
steps:
  # While calm, it sweeps and slams.
  - send ogre struck
  - wait 20s
  - expect emitted("grunt") > 0 and emitted("bellow") > 0 and emitted("shriek") == 0

  # At half health it speeds up, and leaps too.
  - damage ogre amount=100
  - wait 20s
  - expect ogre.in(enraged) and emitted("roar") == 1 and emitted("shriek") > 0

  - damage ogre amount=95
  - place knight 0 0 -19
  - send knight attack
  - wait 1s
  - expect ogre.in(slain) and emitted("victory") == 1
