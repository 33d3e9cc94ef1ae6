# A guard who stays in his lodge until he is called, and is slow to calm down.
extends: guard
initial: idle
senses: { suspicion: { decay: 0.01 } }
