extends: guard
brain: porter
