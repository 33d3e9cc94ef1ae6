# The game supplies physics and input. Each tick it sets `on_ground` and `run`, applies gravity to `rise`,
# and moves the hero. It sends `jump` and `dash` when their buttons go down, and draws the animator's frame.
charts: [movement]
animator: hero
