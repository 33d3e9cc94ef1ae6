vars:
  health: 200.0
  haste: 1.0
  rest: 2s
  foe: { type: actor, of: fighter }

states:
  asleep:
    on: { struck: fighting }

  fighting:
    always:
      - { if: health <= 0, to: slain }
      - { if: foe.health <= 0, to: gloating }
    parallel: true
    states:
      phase:
        states:
          calm:
            always: { if: health <= 100, to: enraged }
          enraged:
            enter: [haste = 1.5, rest = 0.5s, emit roar]

      moves:
        states:
          resting:
            after:
              rest:
                repeat: false
                choose:
                  - { to: sweep, weight: 3 }
                  - { to: slam, weight: 1 }
                  - { to: leap, weight: 4, if: in(enraged), cooldown: 6s }
          sweep: { chart: swing, play: sweep, with: { power: 15, reach: 3 }, done: resting }
          slam: { chart: swing, play: slam, with: { power: 35, hit_stop: 150ms }, done: resting }
          leap: { chart: swing, play: leap, with: { power: 25, reach: 8 }, done: resting }

  gloating:
    final: true
    play: { state: laugh, blend: 0.3s }

  slain:
    final: true
    play: { state: fall, blend: 0.2s }
    enter: emit victory
