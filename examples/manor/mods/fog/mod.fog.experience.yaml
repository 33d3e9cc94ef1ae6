# No file of the game mentions this one. It adds itself to the tree, and joins every heist.
title: Fog
parent: base
extends: [mode.heist]
stages:
  - { name: Roll in the fog, feature: fog }
  - { name: Dim the thieves, set: { thief.visibility: 0.5 } }
