# Each mode adds a chart of its own to the world, for as long as that mode runs.
vars:
  won: { value: false, replicate: true }
