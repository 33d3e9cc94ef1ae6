title: The heist
stages:
  - { name: Load the manor, task: load_map, with: { map: manor }, timeout: 30s }

  # Everything stands along one wall, and faces into the hall.
  - name: Furnish it
    spawn:
      key: { at: [0, 1, 0] }
      wardrobe: { at: [5, 0, 0] }
      lever: { at: [10, 1, 0] }
      gate: { at: [20, 0, 0] }
      hall_door: { from: door, at: [10, 0, -8] }

  - name: Post the guards
    spawn:
      warden: { from: guard, at: [10, 0, -12] }
      porter: { at: [10, 0, -30] }

  - name: Let the thieves in
    per: player
    spawn:
      thief: { at: [[0, 0, -4], [1, 0, -4], [2, 0, -4], [3, 0, -4]], heading: 180 }

  - { name: Start the match, add: { charts: [referee] }, to: world }
