vars: { haste: 1.0 }

# Each attack begins with a sound, so that the player can learn it.
clips:
  idle: { length: 3s, loop: true }
  sweep: { length: 1.2s, windows: { strike: [50%, 65%] }, events: { 0%: emit grunt } }
  slam: { length: 1.6s, windows: { strike: [50%, 60%] }, events: { 0%: emit bellow } }
  leap: { length: 1.5s, windows: { strike: [70%, 80%] }, events: { 0%: emit shriek } }
  laugh: { length: 2s, loop: true }
  fall: { length: 2s }

layers:
  - states:
      idle: { clip: idle }
      sweep: { clip: sweep, speed: haste, transitions: [{ to: idle, exit_time: 1, blend: 0.2s }] }
      slam: { clip: slam, speed: haste, transitions: [{ to: idle, exit_time: 1, blend: 0.2s }] }
      leap: { clip: leap, speed: haste, transitions: [{ to: idle, exit_time: 1, blend: 0.2s }] }
      laugh: { clip: laugh }
      fall: { clip: fall }
