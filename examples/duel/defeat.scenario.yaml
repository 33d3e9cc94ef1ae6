actors:
  knight: { from: knight, at: [0, 0, 0] }
  ogre: { from: ogre, at: [0, 0, -1.5] }
steps:
  # A roll carries the knight through the first blow.
  - send ogre struck
  - wait 2.5s
  - send knight dodge
  - wait 1s
  - expect emitted("whiff") == 1 and knight.health == 100

  # Standing still does not.
  - wait 4s
  - expect knight.health < 100
  - wait 20s
  - expect knight.in(defeated) and ogre.in(gloating)
