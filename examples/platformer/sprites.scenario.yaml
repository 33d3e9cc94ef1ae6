actors:
  hero: { from: hero }
steps:
  - wait 0.5s
  - expect hero.animator.frame == 2

  - set hero.run = 4
  - tick
  - expect hero.animator.current == "run" and hero.animator.frame == 4
  - wait 0.25s
  - expect hero.animator.frame == 7 and emitted("footstep") == 1
  - wait 0.25s
  - expect hero.animator.frame == 4 and emitted("footstep") == 2

  - set hero.run = 0
  - tick
  - expect hero.animator.frame == 0
