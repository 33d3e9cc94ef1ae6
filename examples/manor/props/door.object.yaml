state: shut
distance: 1.5
sides:
  - actions:
      - { state: shut, verb: open, duration: 0.5s, then: open, do: emit creak }
      - { state: open, verb: shut, duration: 0.5s, then: shut, do: noise }
