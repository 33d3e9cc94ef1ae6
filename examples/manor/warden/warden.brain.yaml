vars:
  speed: 0.0

initial: patrol
states:
  patrol:
    task: walk_route
    enter: speed = 1.0
  investigate:
    task: look_around
    with: { at: place }
    enter: speed = 1.0
    exit: speed = 0.0
  search:
    task: comb_grounds
    enter: speed = 1.0
  combat:
    chart: duel
    enter: speed = 0.0
  stunned:
    enter: trigger stagger
    exit: trigger recover
