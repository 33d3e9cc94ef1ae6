state: up
final: down
distance: 1.5
hold: 1s
sides:
  - arc: [-60, 60]
    actions:
      - state: up
        duration: 0.4s
        then: down
        do:
          - send gate unbar
          - send warden noise at=[10, 0, 0]
