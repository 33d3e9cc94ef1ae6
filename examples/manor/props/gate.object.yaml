vars:
  barred: { value: true, replicate: true }

state: closed
final: open
usable_if:
  - { if: user.has_key, else: needs_key }
  - { if: not barred, else: barred }
sides:
  - arc: [-80, 80]
    move: walk_to_lock
    actions:
      - { state: closed, duration: 1s, then: open, do: send game escaped }
