vars: { health: 100.0 }

events:
  # A press waits this long for a cancel window to open.
  attack: { buffer: 200ms }
  dodge: { buffer: 200ms }

states:
  alive:
    always: { if: health <= 0, to: defeated }
    on: { struck: staggered }
    states:
      ready:
        on: { attack: cut, dodge: rolling }

      attacking:
        on:
          dodge: { if: window(cancel), to: rolling }
        states:
          cut:
            chart: swing
            play: cut
            with: { power: 10 }
            on:
              attack: { if: window(cancel), to: backhand }
            done: ready
          backhand:
            chart: swing
            play: backhand
            with: { power: 15 }
            on:
              attack: { if: window(cancel), to: thrust }
            done: ready
          thrust:
            chart: swing
            play: thrust
            with: { power: 30, reach: 3, hit_stop: 150ms }
            done: ready

      rolling:
        play: roll
        always: { if: animator.current == "idle", to: ready }

      staggered:
        play: flinch
        always: { if: animator.current == "idle", to: ready }

  defeated:
    final: true
    play: { state: fall, blend: 0.1s }
