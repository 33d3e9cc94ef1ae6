# yaml-language-server: $schema=schemas/scenario.schema.json

rate: 10
actors:
  door: { charts: [door] }
steps:
  # An event waits in a queue until the next tick.
  - send door push
  - tick
  - expect door.in(closed) and emitted("rattle") == 1

  - send door unlock
  - send door push
  - tick
  - expect door.in(open)

  - wait 2s
  - expect door.in(closed)
