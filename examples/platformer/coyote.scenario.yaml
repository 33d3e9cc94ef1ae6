actors:
  hero: { from: hero }
steps:
  # A bump in the road is no fall.
  - set hero.on_ground = false
  - tick 2
  - set hero.on_ground = true
  - tick
  - expect hero.in(standing) and emitted("landed") == 0

  # A jump 80 ms after the ledge works.
  - set hero.on_ground = false
  - wait 80ms
  - send hero jump
  - tick
  - expect hero.in(jumping) and hero.rise == 9

  - set hero.rise = 0
  - set hero.on_ground = true
  - tick 2
  - expect hero.in(standing)

  # After 200 ms it does not.
  - set hero.on_ground = false
  - wait 200ms
  - send hero jump
  - wait 200ms
  - expect hero.in(falling) and emitted("jumped") == 1

  # Unless the player has asked for help.
  - send world toggle_assist
  - set hero.on_ground = true
  - tick
  - set hero.on_ground = false
  - wait 200ms
  - send hero jump
  - tick
  - expect hero.in(jumping)

  - send world toggle_assist
  - tick
  - expect world.in(standard)
