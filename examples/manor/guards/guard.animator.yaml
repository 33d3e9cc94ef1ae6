vars:
  speed: { value: 0.0, replicate: true }
triggers: [swing, stagger, recover]

clips:
  idle: { length: 2s, loop: true }
  walk: { length: 1s, loop: true }
  swing: { length: 1s }
  reel: { length: 0.8s, loop: true }

layers:
  - name: body
    any:
      - { to: reel, if: stagger, blend: 0.1s }
    states:
      idle:
        clip: idle
        transitions:
          - { to: swing, if: swing, blend: 0.6s }
          - { to: walk, if: speed > 0.1, blend: 0.2s }
      walk:
        clip: walk
        transitions: [{ to: idle, if: speed <= 0.1, blend: 0.2s }]
      swing:
        clip: swing
        transitions: [{ to: idle, exit_time: 1, blend: 0.2s }]
      reel:
        clip: reel
        transitions: [{ to: idle, if: recover, blend: 0.3s }]
