vars:
  has_key: { value: false, replicate: true }
charts: [satchel]
interactor: { angle: 90 }
