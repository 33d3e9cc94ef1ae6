# The potion changes only the speed of the clips. Their windows follow.
vars: { haste: 1.0 }

on: { drink: hasted }

states:
  sober: {}
  hasted:
    enter: haste = 2
    exit: haste = 1
    after: { 5s: sober }
