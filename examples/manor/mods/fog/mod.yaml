id: fog
version: 1.0
