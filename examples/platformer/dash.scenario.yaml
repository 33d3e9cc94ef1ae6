actors:
  hero: { from: hero }
steps:
  - send hero dash
  - tick
  - expect hero.in(dashing)
  - wait 0.15s
  - expect hero.in(standing) and emitted("dash_ended") == 1

  # It is still cooling down.
  - send hero dash
  - wait 0.7s
  - expect emitted("dash_began") == 1

  # A dash off a ledge ends in a fall.
  - send hero dash
  - tick
  - set hero.on_ground = false
  - wait 0.15s
  - expect emitted("dash_began") == 2 and hero.in(falling)
