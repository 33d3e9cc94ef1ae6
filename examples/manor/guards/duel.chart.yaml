# Runs while the guard's brain is in combat, so a stun calls off the blow.
vars:
  target: { type: actor }
  speed: { value: 0.0, replicate: true }

states:
  chasing:
    task: chase
    with: { foe: target }
    enter: speed = 2.0
    exit: speed = 0.0
    done: squaring_up
  squaring_up:
    after:
      0.3s: windup
  windup:
    enter: trigger swing
    after:
      0.8s:
        - if: distance(self, target) <= 2
          to: squaring_up
          do: [emit strike, damage target amount=0.5]
        - { to: chasing, do: emit miss }
