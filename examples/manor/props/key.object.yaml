state: hanging
final: taken
distance: 1.5
sides:
  - actions:
      - { state: hanging, verb: take, duration: 0.3s, then: taken, do: user.has_key = true }
