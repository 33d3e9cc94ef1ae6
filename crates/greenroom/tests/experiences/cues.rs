//! The stages that spawn, add and set.

use crate::support::{play, problems};

const GUARD: (&str, &str) =
    ("guard.actor.yaml", "{ tags: guard, vars: { range: 10.0, post: { type: actor } } }");
const WORLD: (&str, &str) = ("world.actor.yaml", "vars: { weather: { value: clear, replicate: true } }");
const HERO: (&str, &str) = ("hero.actor.yaml", "{ tags: player, interactor: {}, vars: { lives: 3 } }");
const COUGH: (&str, &str) = (
    "cough.chart.yaml",
    "{ vars: { coughs: { value: 0, replicate: true } }, states: { ill: {
       enter: [coughs += 1, emit caught], exit: emit cured } } }",
);

/// Plays steps in a project whose base has the children `a` and `b`.
#[track_caller]
fn play_modes([base, a, b]: [&str; 3], scenario: &str) {
    let texts = [("base: true", base), ("parent: base", a), ("parent: base", b)];
    let texts = texts.map(|(head, stages)| format!("{head}\nstages: [{stages}]"));
    let files = [
        GUARD,
        WORLD,
        HERO,
        COUGH,
        ("blur.chart.yaml", "{ run: local, states: { blurred: { enter: emit blurred } } }"),
        ("door.object.yaml", "sides: [{ actions: [{ duration: 5s }] }]"),
        ("base.experience.yaml", &texts[0]),
        ("a.experience.yaml", &texts[1]),
        ("b.experience.yaml", &texts[2]),
    ];
    play(&files, scenario);
}

#[test]
fn a_stage_spawns_a_level_and_its_undo_removes_only_that() {
    let level = "{ spawn: { ann: { from: guard, tags: night, at: [1, 0, 0], vars: { range: 4, post: door } }, door: } }";
    play_modes(
        ["", level, ""],
        "
actors: { bob: { from: guard } }
steps: [experience a, tick, expect experience.state == \"ready\", expect ann.range == 4 and ann.post == door,
  expect count(night) == 1, experience b, tick, expect not exists(ann) and not exists(door) and exists(bob)]",
    );
}

#[test]
fn undoing_a_spawn_aborts_the_use_of_it() {
    play_modes(
        ["", "{ spawn: { door: { at: [0, 0, 0] } } }", ""],
        "
actors: { ann: { from: hero, at: [0, 0, -1], heading: 180 } }
steps: [experience a, tick 3, wait 1s, press ann, tick, expect ann.use.phase != \"none\",
  experience clear, expect ann.use.phase == \"none\"]",
    );
}

#[test]
fn a_shared_ancestor_hands_its_actors_over_unless_it_is_undone_first() {
    play_modes(
        ["{ spawn: guard }", "", "{ task: load }"],
        "
steps: [experience a, tick, set guard.range = 1, experience b, tick, fail load, tick, expect guard.range == 1,
  experience b, tick, finish load, tick, expect experience.current == \"b\" and guard.range == 1,
  experience a undo_first=true, tick, expect experience.state == \"ready\" and guard.range == 10,
  experience clear, expect not exists(guard)]",
    );
}

#[test]
fn a_name_that_is_taken_fails_the_stage_and_undoes_the_rest() {
    play_modes(
        ["", "{ spawn: guard }", "{ spawn: [hero, guard] }"],
        "
steps: [experience a, tick, experience b, tick, expect experience.current == \"a\",
  expect exists(guard) and not exists(hero), experience b undo_first=true, tick, expect exists(hero)]",
    );
}

#[test]
fn additions_reach_present_and_future_actors_and_are_counted() {
    let add = "{ add: { charts: cough }, to: guard }";
    play_modes(
        ["", add, add],
        "
actors: { ann: { from: guard }, own: { from: guard, charts: cough } }
steps: [experience a, tick, spawn bob guard, expect ann.in(ill) and bob.in(ill), set ann.coughs = 5,
  experience b, tick, expect ann.coughs == 5 and emitted(caught) == 3 and emitted(cured) == 0,
  experience clear, expect emitted(cured) == 2 and own.in(ill) and own.coughs == 1,
  spawn cat guard, expect not cat.in(ill), experience a, tick, expect ann.coughs == 1]",
    );
}

#[test]
fn set_values_stack_and_reach_future_actors() {
    play_modes(
        ["", "{ set: { guard.range: 5, world.weather: fog } }", "{ set: { guard.range: 2 } }, load"],
        "
actors: { ann: { from: guard } }
steps: [experience a, tick, spawn bob guard, expect bob.range == 5 and world.weather == \"fog\",
  set ann.range = 6, experience b, tick, expect ann.range == 2, fail load, tick, expect ann.range == 6,
  experience b, tick, finish load, tick, expect ann.range == 2 and world.weather == \"clear\",
  experience clear, expect ann.range == 10 and bob.range == 10]",
    );
}

#[test]
fn the_local_player_gets_an_actor() {
    play_modes(
        ["", "{ spawn: hero, per: player }", ""],
        "steps: [experience a, tick, expect count(player) == 1 and hero_1.lives == 3]",
    );
}

#[test]
fn each_client_owns_its_actor_whenever_it_joins() {
    play_modes(
        ["", "{ spawn: { hero: { at: [[0, 0, 0], [2, 0, 0]] } }, per: player }", ""],
        "
network: { server: listen, reconnect_window: 2s, clients: { early: {}, late: { joined: false } } }
steps: [experience a, wait 1s, expect count(player) == 2 and hero_2.owner == \"early\" and hero_1.owner == none,
  join late, wait 1s, as late expect hero_3.owner == \"late\" and count(player) == 3,
  leave early, wait 1s, join early, wait 1s, expect count(player) == 3 and hero_2.owner == \"early\",
  leave early, wait 3s, as late expect not exists(hero_2), join early, wait 1s, as early expect hero_2.owner == \"early\",
  experience a undo_first=true, wait 1s, as late expect hero_3.owner == \"late\" and experience.state == \"ready\",
  experience b, wait 1s, as late expect count(player) == 0]",
    );
}

#[test]
fn additions_and_values_reach_clients() {
    play_modes(
        ["{ spawn: guard }", "{ add: { charts: [cough, blur] }, to: guard }, { set: { world.weather: fog } }", ""],
        "
network: { server: dedicated, clients: { early: { latency: 50ms }, late: { joined: false } } }
steps: [experience a, wait 1s, join late, wait 1s,
  as early expect guard.in(ill) and guard.in(blurred) and guard.coughs == 1 and world.weather == \"fog\",
  as late expect guard.in(ill) and guard.in(blurred) and guard.coughs == 1 and emitted(blurred) == 1,
  experience a undo_first=true, wait 1s, as early expect guard.in(blurred) and guard.coughs == 1,
  experience b, wait 1s, as late expect not guard.in(ill) and not guard.in(blurred) and world.weather == \"clear\"]",
    );
}

#[test]
fn mistakes_in_stages_are_reported_once() {
    for (stage, message) in [
        ("{ spawn: gaurd }", "no actor or definition named `gaurd`"),
        ("{ spawn: { guard: { vars: { rnage: 1 } } } }", "no variable named `rnage`"),
        ("{ spawn: guard, per: client }", "expected `player`"),
        ("{ spawn: guard, on: player }", "`on` does not go with `spawn`"),
        ("{ spawn: guard, task: load }", "either a `spawn` or a `task`"),
        ("{ add: { charts: cough } }", "needs `to`"),
        ("{ add: { charts: coff }, to: guard }", "no chart named `coff`"),
        ("{ add: { charts: cough }, to: gaurd }", "the tag or the name `gaurd`"),
        ("{ add: { vars: { range: true } }, to: guard }", "`range` is a float"),
        ("{ set: { range: 1 } }", "whose `range`"),
        ("{ set: { guard.range: far } }", "`range` is a float"),
        ("{ set: { guard.range: experience.range } }", "no value named `range`"),
    ] {
        let found =
            problems(&[GUARD, COUGH, ("base.experience.yaml", &format!("base: true\nstages: [{stage}]"))]);
        let found = Vec::from_iter(found.iter().filter(|it| !it.to_string().contains("cough.chart")));
        assert!(matches!(found[..], [only] if only.message().contains(message)), "{stage}: {found:?}");
    }
}
