state: barred
final: open
on:
  unbar: { state: barred, then: locked, do: emit rumble }

usable_if:
  - { if: object.state != "barred", else: barred }
sides:
  - arc: [-80, 80]
    actions:
      - state: locked
        verb: unlock
        usable_if: { if: user.has_key, else: needs_key }
        duration: 1s
        then: open
      - state: open
        verb: leave
        do: [user.escaped = true, user.visibility = 0]
