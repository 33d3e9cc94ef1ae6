# The game supplies physics and input. It places the fighters, and sends `attack`, `dodge` and `drink`.
tags: [fighter]
charts: [combo, haste]
animator: knight
vars: { foe: ogre }
