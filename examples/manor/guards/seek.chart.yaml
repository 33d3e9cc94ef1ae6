# Goes to where the guard last saw or heard something. The game fails the walk if a door is in the way.
vars:
  place: { type: vec3 }

states:
  walking:
    task: walk_to
    with: { at: place }
    done: looking
    failed: opening_door
  opening_door:
    enter: use door verb=open
    after:
      0.6s: walking
  looking:
    task: look_around
