# `barred` is the same variable that the gate's object reads.
vars:
  barred: { value: true, replicate: true }

states:
  down:
    on:
      unbar: { to: up, via: 1s, do: emit rumble }
  up:
    enter: barred = false
