vars:
  bombs: { value: 1, replicate: true }

events:
  throw: { from: owner, at: actor }

states:
  ready:
    on:
      throw:
        - { if: bombs > 0, to: throwing }
        - { do: emit empty_satchel }
  throwing:
    enter:
      - bombs -= 1
      - request event.at stunned duration=2s reason="flash bomb"
    after:
      0.5s: ready
