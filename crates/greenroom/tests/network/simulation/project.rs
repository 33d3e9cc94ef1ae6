//! The game that the simulation plays. Left alone, everything in it comes to rest within two seconds.

use greenroom::Library;

/// Each object's name, its own keys, its move and its action's work.
pub(super) const OBJECTS: [(&str, &str, &str, &str); 13] = [
    ("switch", "", "", ""),
    ("door", "", "move: walk,", "task: turn,"),
    ("lever", "hold: 0.3s", "", "duration: 0.4s,"),
    (
        "crank",
        "cancel: on_release",
        "move: 0.2s, start_action: with,",
        "task: turn, on: predicted, min_time: 0.2s,",
    ),
    ("vault", "cancel: on_press", "move: { task: walk, on: predicted },", "task: turn, on: server,"),
    (
        "keypad",
        "hold: 0.2s\ncancel: on_press",
        "move: { task: walk, on: server },",
        "task: turn, on: player, min_time: 0.3s,",
    ),
    ("ladder", "cancel: on_release", "move: { task: walk, on: player },", "duration: 0.3s, on: predicted,"),
    ("chest", "usable_if: not locked", "", "duration: 0.5s, on: player,"),
    ("bench", "slots: 2\ncooldown: 0.2s", "move: 0.1s,", "task: turn,"),
    ("winch", "needs: 2", "move: walk,", "task: turn, on: predicted,"),
    ("pump", "needs: 2\nwatchdog: 0.3s", "", "task: turn,"),
    ("wardrobe", "verb: hide", "move: walk,", "until: press,"),
    ("seesaw", "needs: 2\nverb: hide", "", "until: press,"),
];

/// `ledger` and `inside` are not replicated, so on a client they show whether actions have run there.
fn object((name, keys, motion, work): (&str, &str, &str, &str)) -> (String, String) {
    let crew = if keys.contains("needs: 2") { 2 } else { 1 };
    let commit = format!(
        "enter: inside += 1, exit: inside -= 1, \
         do: [uses += 1, ledger += 1, user.score += 1, emit used id=id serial=uses crew={crew}]"
    );
    let text = format!(
        "
vars:
  id: 0
  ledger: 0
  inside: 0
  uses: {{ value: 0, replicate: true }}
  locked: {{ value: false, replicate: true }}
state: shut
distance: 1.5
{keys}
sides:
  - {{ {motion} actions: [{{ state: shut, {work} then: open, {commit} }}, {{ state: open, {work} then: shut, {commit} }}] }}
"
    );
    (format!("{name}.object.yaml"), text)
}

const PLAYER: &str = "
vars:
  score: { value: 0, replicate: true }
  friend: { type: actor, replicate: true }
brain: body
animator: body
charts: [mood, stance]
interactor: { angle: 90 }
";

const BRAIN: &str = "
preset: classic
vars:
  health: { value: 1.0, replicate: true }
states:
  patrol: { chart: fidget }
  stunned: { enter: trigger flinch }
  dead: { enter: trigger fall }
";

const ANIMATOR: &str = "
triggers: [flinch, wave, fall]
clips:
  idle: { length: 1s, loop: true }
  gesture: { length: 0.4s }
layers:
  - name: body
    any:
      - { to: down, if: fall, blend: 0.1s }
      - { to: flinch, if: flinch, blend: 0.1s }
    states:
      idle: { clip: idle, transitions: [{ to: wave, if: wave, blend: 0.2s }] }
      wave: { clip: gesture, transitions: [{ to: idle, exit_time: 1, blend: 0.1s }] }
      flinch: { clip: gesture, transitions: [{ to: idle, exit_time: 1, blend: 0.1s }] }
      down: { clip: idle }
";

const MOOD: &str = "
vars:
  waves: { value: 0, replicate: true }
events:
  wave: { from: owner }
parallel: true
states:
  arms:
    states:
      folded: { on: { wave: { to: raised, do: [waves += 1, trigger wave] } } }
      raised: { machines: [fidget], on: { wave: { to: folded, via: 0.2s } } }
  face:
    states:
      blank: { on: { wave: smiling } }
      smiling: { enter: emit laugh, after: { 0.3s: blank } }
";

const STANCE: &str = "
run: owner
vars:
  ducks: { value: 0, replicate: true }
states:
  standing: { on: { duck: low } }
  low:
    enter: ducks += 1
    on: { duck: standing }
    states:
      dropping: { after: { 0.2s: crouched } }
      crouched: {}
";

/// This makes the owner's copy of the animator pick its own transitions.
const FLOURISH: &str = "{ run: owner, states: { ready: { on: { duck: { do: trigger wave } } } } }";

const FILES: [(&str, &str); 12] = [
    ("player.actor.yaml", PLAYER),
    ("body.brain.yaml", BRAIN),
    ("body.animator.yaml", ANIMATOR),
    ("mood.chart.yaml", MOOD),
    ("stance.chart.yaml", STANCE),
    ("flourish.chart.yaml", FLOURISH),
    ("fidget.chart.yaml", "states: { restless: { after: { 0.4s: still } }, still: {} }"),
    ("base.experience.yaml", "{ base: true, default: menu, children: [menu, coop, versus] }"),
    ("menu.experience.yaml", "stages: [{ duration: 0.1s, on: player }]"),
    ("coop.experience.yaml", "stages: [{ task: load, undo: unload }, { task: populate, on: authority }]"),
    ("versus.experience.yaml", "stages: [{ feature: scores }, { duration: 0.3s }, { task: load }]"),
    ("fog.experience.yaml", "{ parent: base, extends: coop, stages: [{ feature: fog }] }"),
];

pub(super) fn library() -> Library {
    let files = FILES.map(|(path, text)| (path.to_owned(), text.to_owned()));
    Library::from_files(OBJECTS.map(object).into_iter().chain(files)).unwrap()
}
