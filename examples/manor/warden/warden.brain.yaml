vars:
  speed: { value: 0.0, replicate: true }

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
  flee:
    task: run_for_help
    enter: speed = 2.0
    # He runs only once. Otherwise he would turn to fight, find himself wounded, and run again.
    exit: can_flee = false
  stunned:
    enter: trigger stagger
    exit: trigger recover
