# The chart says what plays, so there are no transitions here.
clips:
  stand: { frames: 0..4, fps: 4, loop: true }
  run: { frames: 4..10, fps: 12, loop: true, events: { frame 5: emit footstep, frame 8: emit footstep } }
  jump: { frames: 10..13, fps: 15 }
  fall: { frames: 13..15, fps: 10, loop: true }
  dash: { frames: 15..18, fps: 20 }

layers:
  - states:
      stand: { clip: stand }
      run: { clip: run }
      jump: { clip: jump }
      fall: { clip: fall }
      dash: { clip: dash }
