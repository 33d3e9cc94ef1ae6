//! What is reported when a file names what the project lacks.

use crate::support::problems;

/// Holds that the action is the project's only problem, and that the message or the hint says `says`.
#[track_caller]
fn is_refused(vars: &str, action: &str, says: &str) {
    let found = problems(&[
        ("door.chart.yaml", "{ vars: { locked: true }, states: { open: {} } }"),
        ("player.actor.yaml", "{ tags: [player], vars: { health: 10, mood: 1 } }"),
        ("ghost.actor.yaml", "{ tags: [player], vars: { mood: grim } }"),
        ("world.actor.yaml", "vars: { score: 0 }"),
        (
            "a.chart.yaml",
            &format!("{{ vars: {{ b: false, {vars} }}, states: {{ on: {{ enter: '{action}' }} }} }}"),
        ),
    ]);
    let [only] = &found[..] else { panic!("expected one problem, found {found:?}") };
    assert!(format!("{} {}", only.message(), only.help().unwrap()).contains(says), "{only}");
}

#[test]
fn misspelt_names_get_a_suggestion() {
    is_refused("d: { of: dor }", "b = d.locked", "did you mean `door`?");
    is_refused("d: { of: door }", "b = d.lockd", "did you mean `locked`?");
    is_refused("d: { of: door }", "b = d.in(opne)", "did you mean `open`?");
    is_refused("", "world.scor += 1", "did you mean `score`?");
    is_refused("", "b = any(playr, it.health > 0)", "did you mean `player`?");
    is_refused("", "b = any(player, it.helth > 0)", "did you mean `health`?");
    is_refused("", "spawn ghots", "did you mean `ghost`?");
    is_refused("", "spawn player helth=1", "did you mean `health`?");
}

#[test]
fn types_are_checked_across() {
    is_refused("d: { of: door }", "d.locked = 1", "expected a bool");
    is_refused("d: { of: door }", "b = d.x > 0", "`x` is not a variable of `door`");
    is_refused("d: { of: door }", "d.brain.state = none", "can be read but not set");
    is_refused("d: { type: actor }", "b = d.locked", "of: KIND");
    is_refused("d: { type: int, of: door }", "b = true", "type: actor");
    is_refused("", "b = all(player, it.health)", "expected a bool");
    is_refused("", "b = any(player, it.mood > 0)", "give both the same type");
    is_refused("", "spawn player at=1", "a point or an actor");
}

#[test]
fn slips_of_grammar_show_the_right_form() {
    is_refused("", "b = all(player)", "all(TAG, ");
    is_refused("", "b = any(player, any(player))", "cannot be nested");
    is_refused("", "pause", "for=0.1s");
    is_refused("", "pause gate", "pause gate for=0.1s");
}

#[test]
fn the_world_needs_a_file() {
    let found = problems(&[("a.chart.yaml", "states: { on: { enter: world.score += 1 } }")]);
    assert!(found[0].help().unwrap().contains("world.actor.yaml"));
}

#[test]
fn a_broken_file_is_not_blamed_on_its_readers() {
    let reader = "{ vars: { d: { of: door } }, states: { on: { enter: d.locked = true } } }";
    assert_eq!(problems(&[("door.chart.yaml", "vars: ["), ("a.chart.yaml", reader)]).len(), 1);
}

#[test]
fn variables_may_still_be_called_count_it_and_world() {
    let chart = "{ vars: { count: 0, it: 1, world: 2 }, states: { on: { enter: count = it + world } } }";
    assert!(problems(&[("a.chart.yaml", chart)]).is_empty());
}
