# The game says what the warden hears and sees. This turns that into the `alert` that his brain acts on.
vars:
  alert: unaware
  place: { type: vec3 }
  target: { type: actor }

events:
  noise: { at: vec3 }
  see: { who: actor }

on:
  see: { to: hostile, do: target = event.who }

states:
  calm:
    enter: alert = "unaware"
    on:
      noise: { to: wary, do: place = event.at }
  wary:
    enter: alert = "suspicious"
    after:
      6s: calm
  hostile:
    enter: alert = "combat"
    on:
      lose: hunting
  hunting:
    enter: alert = "alert"
    after:
      4s: calm
