title: The heist
stages:
  - { name: Load the manor, task: load_map, with: { map: manor }, timeout: 30s }
  - { name: Light the lamps, duration: 0.3s }
