actors:
  hero: { from: hero, vars: { on_ground: false } }
steps:
  - wait 0.5s
  - expect hero.in(falling)

  # Pressed early: the tick that lands also jumps, and no standing frame is drawn.
  - send hero jump
  - tick 4
  - set hero.on_ground = true
  - tick
  - expect emitted("landed") == 1 and hero.in(jumping) and hero.animator.frame == 10

  # Pressed too early: it is forgotten.
  - set hero.on_ground = false
  - set hero.rise = -1
  - send hero jump
  - wait 200ms
  - set hero.on_ground = true
  - tick
  - expect hero.in(standing) and emitted("jumped") == 1
