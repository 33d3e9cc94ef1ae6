//! Mistakes in a brain's file.

use crate::support::problems;

#[test]
fn each_mistake_gets_one_diagnostic_with_a_hint() {
    for (brain, code, hint) in [
        ("preset: clasic", "E007", "`classic`"),
        ("initial: patorl", "E007", "`patrol`"),
        ("flee_below: 15", "E007", "from 0 to 1"),
        ("max_transitions_per_tick: 0", "E007", "from 1 to 255"),
        ("vars: { health: full }", "E010", "a float"),
        ("states: [idle]", "E007", "a map"),
        ("states: { serch: {} }", "E005", "`search`"),
        ("states: { idle: { cooldwn: 1s } }", "E005", "`cooldown`"),
        ("states: { idle: { min_time: 2 } }", "E007", "`2s`"),
        ("states: { idle: { from: [dead] } }", "E011", "reset"),
        ("states: { dead: { max_time: 2s } }", "E011", "remove `max_time`"),
        ("states: { idle: { task: sit, chart: sit } }", "E011", "remove `chart`"),
        ("states: { idle: { enter: request combta } }", "E008", "`combat`"),
        ("states: { idle: { done: emit sat } }", "E011", "remove `done`"),
        ("states: { idle: { failed: emit fell } }", "E011", "remove `failed`"),
        ("states: { idle: { task: sit, done: health = event.rest } }", "E008", "`results`"),
        ("states: { search: { from: [] } }", "W001", "`from`"),
        ("preset: classic\nstates: { combat: { then: idle } }", "W007", "`from` of `idle`"),
    ] {
        let found = problems(&[("guard.brain.yaml", brain)]);
        let [only] = &found[..] else { panic!("{brain}\n{found}") };
        assert!(
            only.code() == code && only.help().is_some_and(|help| help.contains(hint)),
            "{brain}\n{found}"
        );
    }
}

#[test]
fn all_mistakes_are_reported_at_once() {
    let brain = "home: hom\nstates:\n  idle: { priority: urgent }\n  patrol: { chart: missing }";
    let lines: Vec<u32> =
        problems(&[("guard.brain.yaml", brain)]).iter().map(|d| d.location().line).collect();
    assert_eq!(lines, [1, 3, 4]);
}
