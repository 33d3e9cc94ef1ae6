tags: [door]
object: door
