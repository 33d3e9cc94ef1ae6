title: Results
values: { won: false }
stages:
  - { name: Note the result, set: { world.won: experience.won } }
  - { name: Show it, add: { charts: [results] }, to: world }
