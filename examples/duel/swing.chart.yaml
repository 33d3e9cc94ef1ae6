# One blow, for anyone. The state that uses it plays a clip, and the clip's `strike` window gives the timing.
params:
  power: { type: float }
  reach: 2.0
  hit_stop: 50ms

vars:
  foe: { type: actor, of: fighter }

states:
  winding_up:
    always: { if: window(strike), to: following_through }

  following_through:
    enter:
      if: distance(self, foe) <= reach and not foe.window(evade)
      do:
        - damage foe amount=power
        - send foe struck
        - pause for=hit_stop
        - pause foe for=hit_stop
      else: emit whiff
    always: { if: animator.current == "idle", to: over }

  over: { final: true }
