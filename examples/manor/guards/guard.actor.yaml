tags: [guard]
brain: guard
animator: guard
# He uses doors as a player does, but need not face them.
interactor: { angle: 360 }
