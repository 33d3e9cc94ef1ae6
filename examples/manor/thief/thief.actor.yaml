vars:
  has_key: false
charts: [satchel]
interactor: { angle: 90 }
