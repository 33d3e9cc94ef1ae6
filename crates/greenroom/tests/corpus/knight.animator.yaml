root_motion: root
vars: { x: 0.0, y: 1.0 }
triggers: [move, block, dodge, cheer, chop, slice, spin, relax, hit, stagger]
masks:
  upper: [spine]
clips:
  idle: { animation: Idle, loop: true }
  walk: { animation: Walking_A, loop: true }
  run: { animation: Running_A, loop: true }
  back: { animation: Walking_Backwards, loop: true }
  left: { animation: Running_Strafe_Left, loop: true }
  right: { animation: Running_Strafe_Right, loop: true }
  block: { animation: Blocking, loop: true }
  dodge: { animation: Dodge_Forward }
  cheer: { animation: Cheer }
  chop: { animation: 1H_Melee_Attack_Chop }
  slice: { animation: 1H_Melee_Attack_Slice_Diagonal }
  spin: { animation: 2H_Melee_Attack_Spin }
  hit: { animation: Hit_A }
  stagger: { animation: Hit_B }
layers:
  - name: body
    any:
      - { to: move, if: move, blend: 0.4s, inertial: false, ordered: false, to_self: true }
      - { to: block, if: block, blend: 0.3s, inertial: false, ordered: false, to_self: true }
      - { to: dodge, if: dodge, blend: 0.25s, inertial: false, ordered: false, to_self: true }
      - { to: cheer, if: cheer, blend: 0.5s, inertial: false, ordered: false, to_self: true }
    states:
      move:
        tree:
          type: freeform_directional
          by: [x, y]
          children:
            - { clip: idle, at: [0, 0] }
            - { clip: walk, at: [0, 0.5] }
            - { clip: run, at: [0, 1] }
            - { clip: back, at: [0, -1] }
            - { clip: left, at: [-1, 0] }
            - { clip: right, at: [1, 0] }
      block: { clip: block }
      dodge: { clip: dodge }
      cheer: { clip: cheer }
  - name: attack
    any:
      - { to: chop, if: chop, blend: 0.25s, inertial: false, ordered: false, to_self: true }
      - { to: slice, if: slice, blend: 0.3s, inertial: false, ordered: false, to_self: true }
      - { to: spin, if: spin, blend: 0.4s, inertial: false, ordered: false, to_self: true }
      - { to: relax, if: relax, blend: 0.5s, inertial: false, ordered: false, to_self: true }
    states:
      relax: {}
      chop: { clip: chop, mask: upper }
      slice: { clip: slice, mask: upper }
      spin: { clip: spin }
  - name: flinch
    mode: additive
    weight: 0.8
    any:
      - { to: hit, if: hit, blend: 0.25s, inertial: false, ordered: false, to_self: true }
      - { to: stagger, if: stagger, blend: 0.25s, inertial: false, ordered: false, to_self: true }
    states:
      calm: {}
      hit: { clip: hit }
      stagger: { clip: stagger }
