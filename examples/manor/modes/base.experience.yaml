base: true
default: menu
children: [menu, mode.heist, results]
