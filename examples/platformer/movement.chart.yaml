vars:
  on_ground: true
  run: 0.0 # sideways, in metres a second
  rise: 0.0 # upwards
  jump_speed: 9.0

events:
  # A press just before landing still counts, on the very tick that lands.
  jump: { buffer: 100ms }

states:
  free:
    on:
      dash: { to: dashing, cooldown: 0.8s }
    states:
      grounded:
        on: { jump: jumping }
        always: { if: not on_ground, to: coyote }
        states:
          standing:
            play: stand
            always: { if: run != 0, to: running }
          running:
            play: run
            always: { if: run == 0, to: standing }

      # Just off a ledge, a jump still works.
      coyote:
        on: { jump: jumping }
        always: { if: on_ground, to: grounded }
        after: { world.coyote_time: falling }

      jumping:
        play: jump
        enter: [rise = jump_speed, emit jumped]
        always: { if: rise <= 0, to: falling }

      falling:
        play: fall
        always: { if: on_ground, to: grounded, do: emit landed }

  dashing:
    play: dash
    enter: [rise = 0, emit dash_began]
    exit: emit dash_ended
    after:
      0.15s:
        - { if: on_ground, to: grounded }
        - { to: falling }
