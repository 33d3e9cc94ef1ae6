base: true
default: menu
children: [menu, mode.heist]
data:
  weather: { visibility: 40 }
