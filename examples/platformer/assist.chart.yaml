# The options menu sends `toggle_assist` to the world.
vars: { coyote_time: 100ms }

states:
  standard:
    enter: coyote_time = 100ms
    on: { toggle_assist: forgiving }
  forgiving:
    enter: coyote_time = 300ms
    on: { toggle_assist: standard }
