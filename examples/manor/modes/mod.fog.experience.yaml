# No other file mentions this one. It adds itself to the tree, and joins every heist.
title: Fog
parent: base
extends: [mode.heist]
stages:
  - { name: Roll in the fog, feature: fog }
data:
  weather: { visibility: 8 }
