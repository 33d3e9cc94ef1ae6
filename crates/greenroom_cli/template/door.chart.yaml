# yaml-language-server: $schema=schemas/chart.schema.json

vars:
  locked: true

initial: closed
states:
  closed:
    on:
      # The first rule whose condition holds is the one that runs.
      push:
        - { if: not locked, to: open }
        - { do: emit rattle }
      unlock: { do: locked = false }
  open:
    enter: emit creak
    after:
      2s: closed
