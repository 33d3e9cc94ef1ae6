brain: warden
animator: warden
charts: [senses]
