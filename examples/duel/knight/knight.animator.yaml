vars: { haste: 1.0 }

clips:
  idle: { length: 2s, loop: true }
  cut: { length: 0.6s, windows: { strike: [30%, 45%], cancel: [50%, 90%] } }
  backhand: { length: 0.6s, windows: { strike: [30%, 45%], cancel: [50%, 90%] } }
  thrust: { length: 1s, windows: { strike: [40%, 50%], cancel: [80%, 100%] } }
  roll: { length: 0.6s, windows: { evade: [0%, 70%] } }
  flinch: { length: 0.4s }
  fall: { length: 1s }

layers:
  - states:
      idle: { clip: idle }
      cut: { clip: cut, speed: haste, transitions: [{ to: idle, exit_time: 1, blend: 0.1s }] }
      backhand: { clip: backhand, speed: haste, transitions: [{ to: idle, exit_time: 1, blend: 0.1s }] }
      thrust: { clip: thrust, speed: haste, transitions: [{ to: idle, exit_time: 1, blend: 0.1s }] }
      roll: { clip: roll, transitions: [{ to: idle, exit_time: 1 }] }
      flinch: { clip: flinch, transitions: [{ to: idle, exit_time: 1 }] }
      fall: { clip: fall }
