# Runs while the warden's brain is in combat, so a stun calls off the blow.
states:
  guard:
    after:
      0.5s: windup
  windup:
    enter: trigger swing
    after:
      0.8s: { to: guard, do: emit strike }
