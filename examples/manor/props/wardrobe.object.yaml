distance: 1.5
sides:
  - arc: [-60, 60]
    actions:
      - verb: hide
        until: press
        # `exit` runs however the use ends, even by a disconnect. Subtracting keeps what a mod has set.
        enter: user.visibility -= 1
        exit: user.visibility += 1
