object: gate
charts: [bar]
