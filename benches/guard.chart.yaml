vars:
  entries: 0
  exits: 0
  ammo: 6

states:
  alive:
    enter: entries += 1
    exit: exits += 1
    on: { kill: dead }
    states:
      calm:
        enter: entries += 1
        exit: exits += 1
        on: { noise: alert, see: combat }
        states:
          idle: { enter: entries += 1, exit: exits += 1, on: { next: patrol } }
          patrol: { enter: entries += 1, exit: exits += 1, on: { next: talk } }
          talk: { enter: entries += 1, exit: exits += 1, on: { next: idle } }
      alert:
        enter: entries += 1
        exit: exits += 1
        on: { see: combat }
        states:
          investigate: { enter: entries += 1, exit: exits += 1, on: { next: search } }
          search: { enter: entries += 1, exit: exits += 1, on: { next: investigate }, after: { 0.2s: calm } }
      combat:
        enter: entries += 1
        exit: exits += 1
        on: { lost: search }
        states:
          chase: { enter: entries += 1, exit: exits += 1, on: { next: attack } }
          attack:
            enter: entries += 1
            exit: exits += 1
            on:
              next: [{ if: ammo > 0, to: reload }, flee]
          reload: { enter: entries += 1, exit: exits += 1, on: { next: chase } }
          flee: { enter: entries += 1, exit: exits += 1, on: { next: chase } }
  dead: { enter: entries += 1, exit: exits += 1, on: { revive: alive } }
