charts: [assist]
