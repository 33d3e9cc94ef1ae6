# Too stiff for one, and loud enough to bring the warden.
state: up
final: down
distance: 1.5
needs: 2
hold: 1s
sides:
  - arc: [-60, 60]
    actions:
      - state: up
        verb: pull
        duration: 0.4s
        then: down
        do: [send gate unbar, noise loudness=1.5]
