//! What a request carries.

use greenroom::{Effects, ExperienceRequest, ExperienceState, Runtime, Time};

use crate::support::{library, play};

const FILES: &[(&str, &str)] = &[
    ("world.actor.yaml", "{ charts: referee, vars: { has_won: false, score: 0.0 } }"),
    (
        "referee.chart.yaml",
        "states: { on: { on: { win: { do: experience results won=true }, again: { do: experience match undo_first=true } } } }",
    ),
    ("base.experience.yaml", "{ base: true, children: [match, results] }"),
    ("match.experience.yaml", "stages: { task: load, undo: unload }"),
    (
        "results.experience.yaml",
        "
values: { won: false, points: 1.5 }
stages:
  - set: { world.has_won: experience.won, world.score: experience.points * 2 }
  - { task: show, with: { won: experience.won } }",
    ),
];

#[test]
fn stages_and_scenarios_read_the_values_or_their_defaults() {
    play(
        FILES,
        "
steps: [send world win, tick 2, finish show, tick, expect experience.won and world.has_won and world.score == 3,
  experience results points=4, tick, finish show, tick, expect not world.has_won and world.score == 8]",
    );
}

#[test]
fn the_game_gives_and_reads_values_and_one_of_the_wrong_type_is_refused() {
    let mut runtime = Runtime::new(library(FILES));
    assert!(!runtime.set_experience(ExperienceRequest::new("results").with("won", 3)));
    assert_eq!(runtime.experience().failure(), Some("the value `won` is a bool, not an int"));
    assert!(runtime.set_experience(ExperienceRequest::new("results").with("won", true).with("note", 7)));
    runtime.tick(Time::SECOND, &(), &mut Effects::new());
    let values = runtime.experience().values().unwrap();
    assert_eq!((values.get("note"), values.get("points")), (Some(7_i64), Some(1.5_f32)));
    assert_eq!(runtime.tasks()[0].args.get("won"), Some(true));
    assert_eq!(runtime.experience().state(), ExperienceState::Loading);
}

#[test]
fn undoing_first_waits_for_the_old_stages_and_leaves_nothing_to_go_back_to() {
    play(
        FILES,
        "
steps: [experience match, tick, finish load, tick, send world again, tick 2,
  expect running(unload) and not running(load), finish unload, tick, expect running(load),
  fail load, tick, finish unload, tick, expect experience.state == \"failed\" and experience.current == none]",
    );
}

#[test]
fn clients_get_the_values_and_undo_first_too() {
    play(
        FILES,
        "
network: { clients: { ann: {} } }
steps: [experience match, tick 3, finish load, as ann finish load, tick 3,
  experience results won=true undo_first=true, tick 3, as ann expect running(unload) and not running(show),
  as ann expect experience.won]",
    );
}
