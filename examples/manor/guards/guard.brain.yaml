vars:
  speed: { value: 0.0, replicate: true }

senses:
  targets: [thief]
  sight: { range: 8, angle: 120 }
  hearing: { range: 10, gain: 0.5 }
  suspicion: { decay: 0.1 }
  allies: { tags: [guard], radius: 30 }

initial: patrol
states:
  idle:
    enter: speed = 0.0
  patrol:
    task: walk_route
    enter: speed = 1.0
  investigate:
    from: [idle, patrol, search, stunned]
    chart: seek
    enter: speed = 1.0
  search:
    chart: seek
    enter: speed = 2.0
  combat:
    chart: duel
  flee:
    task: run_for_help
    enter: speed = 2.0
    # He runs only once. Otherwise he would turn to fight, find himself wounded, and run again.
    exit: can_flee = false
  stunned:
    enter: [speed = 0.0, trigger stagger]
    exit: trigger recover
  dead:
    enter: speed = 0.0
