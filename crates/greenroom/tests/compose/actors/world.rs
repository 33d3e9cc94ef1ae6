//! The world, on one machine.

use greenroom::Runtime;

use super::{passes, tick};
use crate::support::library;

const FILES: &[(&str, &str)] = &[
    ("world.actor.yaml", "{ charts: [lobby], vars: { lives: 3 } }"),
    (
        "lobby.chart.yaml",
        "vars: { players: 0 }
states: { open: { on: { player_joined: { if: event.is_local, do: players = event.players } } } }",
    ),
];

#[test]
fn a_project_without_a_world_starts_empty() {
    assert_eq!(Runtime::new(library(&FILES[1..])).actors().count(), 0);
}

#[test]
fn a_standalone_game_has_one_player() {
    let mut runtime = Runtime::new(library(FILES));
    tick(&mut runtime, 1);
    assert_eq!(runtime.get(runtime.world_actor().unwrap(), "players"), Ok(1_i64));
}

#[test]
fn a_scenario_has_the_world_and_may_add_to_it() {
    passes(FILES, "", "tick; expect world.lives == 3 and world.players == 1");
    passes(FILES, "world: { vars: { lives: 1 } }", "tick; expect world.lives == 1 and world.players == 1");
}
