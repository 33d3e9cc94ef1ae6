//! Errors and warnings about objects and interactors.

use crate::room::{ANYWHERE, PLAYER};
use crate::support;

fn problems_with(object: &str, player: &str) -> Vec<String> {
    let problems = support::problems(&[("x.object.yaml", object), ("player.actor.yaml", player)]);
    let line = |problem: &greenroom::Diagnostic| {
        format!("{} {}; {}", problem.code(), problem.message(), problem.help().expect("a hint"))
    };
    problems.iter().map(line).collect()
}

#[track_caller]
fn assert_one(problems: Vec<String>, code: &str, words: &str) {
    assert!(
        matches!(&problems[..], [only] if only.starts_with(code) && only.contains(words)),
        "{problems:#?}"
    );
}

fn with_actions(keys: &str, actions: &str) -> Vec<String> {
    problems_with(&format!("{keys}\nsides: [{{ actions: [{actions}] }}]"), PLAYER)
}

#[test]
fn each_mistake_in_an_object_is_one_error() {
    for (keys, code, words) in [
        ("priority: 11", "E007", "from 0 to 10"),
        ("priority: 1.5", "E007", "a whole number"),
        ("distance: -1", "E007", "a number from 0"),
        ("angle: 400", "E007", "from 0 to 360"),
        ("hold: 1", "E007", "no unit"),
        ("cancel: on_relase", "E007", "did you mean `on_release`?"),
        ("needs: 0", "E007", "from 1 to 64"),
        ("needs: 2\nslots: 3", "E011", "differs from `needs`"),
        ("hold: user.has_key", "E010", "bool"),
        ("on: { open: { then: a, to: b } }", "E011", "the same as `then`"),
        ("point: 3", "E007", "3 numbers"),
        ("usable_if: user.has_kye", "E008", "did you mean `has_key`?"),
        ("usable_if: user.keys", "E010", "bool"),
        ("usable_if: { else: locked }", "E006", "needs `if`"),
        ("usable_if: { if: user.has_key, ask: lit }", "E011", "two conditions"),
    ] {
        assert_one(problems_with(&format!("{keys}\n{ANYWHERE}"), PLAYER), code, words);
    }
}

#[test]
fn each_mistake_in_a_side_is_one_error() {
    for (keys, code, words) in [
        ("arc: [60]", "E007", "2 numbers"),
        ("start_action: with", "E011", "no `move`"),
        ("move: {}", "E006", "needs `task`"),
        ("actions: { duration: 1s, keep: true }", "E011", "no `task`"),
        ("actions: { task: a, duration: 1s }", "E011", "in place of a task"),
        ("actions: { then: ~ }", "E006", "a state, or `none`"),
        ("actions: { thne: open }", "E005", "did you mean `then`?"),
    ] {
        assert_one(problems_with(&format!("sides: [{{ {keys} }}]"), PLAYER), code, words);
    }
    assert_one(problems_with(&format!("sides: [{}]", "{},".repeat(361)), PLAYER), "E012", "360 sides");
}

#[test]
fn each_mistake_in_an_interactor_is_one_problem() {
    for (keys, code, words) in [
        ("tracking: indx", "E007", "did you mean `index`?"),
        ("able_if: awake", "E008", "`awake`"),
        ("focus: { angle: -1 }", "E007", "at least 0"),
        ("focus: { distnace: 1 }", "W009", "did you mean `distance`?"),
    ] {
        assert_one(problems_with(ANYWHERE, &format!("interactor: {{ {keys} }}")), code, words);
    }
}

#[test]
fn a_state_with_no_way_out_is_warned_of_unless_it_is_meant() {
    let take = "{ state: there, then: taken }";
    assert_one(with_actions("state: there", take), "W007", "`final: taken`");
    assert_one(with_actions("state: there", &format!("{take}, {{ state: taken }}")), "W007", "`taken`");
    for (keys, actions) in [
        ("state: there\nfinal: taken", take),
        ("state: there\nexternal: [taken]", take),
        ("state: there", "{ state: there, then: taken, do: despawn }"),
        ("state: a", "{ state: a, then: b }, { state: b, then: a }"),
        ("state: a", r#"{ state: a, do: object.state = "b" }, { state: b, then: a }"#),
        ("", "{ task: read }"),
    ] {
        assert_eq!(with_actions(keys, actions), [""; 0], "{keys} {actions}");
    }
}

#[test]
fn actions_that_never_run_are_warned_of() {
    let misspelt = "{ state: shut, then: open }, { state: opne, then: shut }";
    assert_one(with_actions("state: shut\nfinal: open", misspelt), "W001", "did you mean `open`?");
    assert_one(with_actions("", "{}, { state: jammed }"), "W001", "`external: jammed`");
    assert_one(with_actions("", "{ task: a }, { task: b }"), "W002", "never runs");
    assert_one(with_actions("", ""), "W007", "no actions");

    let sides =
        |a, b| problems_with(&format!("sides: [{{ {a}, actions: {{}} }}, {{ {b}, actions: {{}} }}]"), PLAYER);
    assert_one(sides("arc: [-80, 80]", "arc: [-30, 30]"), "W002", "narrower side first");
    assert_eq!(sides("arc: [-30, 30]", "arc: [-80, 80]"), [""; 0]);
    assert_one(sides("arc: [-180, 180]", "arc: [0, 90]"), "W001", "no width");
}
