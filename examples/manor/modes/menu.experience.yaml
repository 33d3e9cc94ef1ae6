title: Main menu
stages:
  - { name: Fade in, duration: 0.2s, on: player }
  - { name: Show the menu, add: { charts: [menu] }, to: world }
