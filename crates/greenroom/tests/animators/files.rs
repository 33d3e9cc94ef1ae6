//! Mistakes in an animator's file.

use crate::support::problems;

/// An animator whose state `idle` has these transitions.
fn leaving_idle(transitions: &str) -> String {
    format!(
        "vars: {{ fast: false }}\nlayers: {{ states: {{ idle: {{ transitions: [{transitions}] }}, run: {{}} }} }}"
    )
}

#[test]
fn each_mistake_gets_one_diagnostic_with_a_hint() {
    const LAYER: &str = "layers: { states: { idle: {} } }";

    for (animator, code, hint) in [
        ("vars: {}".into(), "E006", "`layers"),
        ("layers: []".into(), "E006", "add one"),
        ("layers: { states: {}, initial: idle }".into(), "E006", "add one"),
        ("layers: [{ states: { a: {} } }, { states: { a: {} } }]".into(), "E004", "`name`"),
        ("layers: { initial: idel, states: { idle: {} } }".into(), "E008", "`idle`"),
        ("layers: { states: { idle: { clip: nap } } }".into(), "E008", "`clips`"),
        (format!("clips: {{ nap: {{ loop: true }} }}\n{LAYER}"), "E006", "`length"),
        (format!("triggers: [go, go]\n{LAYER}"), "E004", "remove one"),
        (format!("vars: {{ go: false }}\ntriggers: [go]\n{LAYER}"), "E004", "`vars`"),
        (leaving_idle("{ to: rnu }"), "E008", "`run`"),
        (leaving_idle("{ if: fast }"), "E006", "`to"),
        (leaving_idle("{ to: run, if: fsat }"), "E008", "`fast`"),
        (leaving_idle("{ to: run, blend: 0.2 }"), "E007", "`0.2s`"),
        (leaving_idle("{ to: run, blend: -5% }"), "E007", "`25%`"),
        (leaving_idle("{ to: run, blend: '2,5%' }"), "E007", "2.5%"),
        (leaving_idle("{ to: run, exit_time: -1 }"), "E007", "at least 0"),
        (leaving_idle("{ to: run, offset: 2 }"), "E007", "from 0 to 1"),
        (leaving_idle("{ to: run, interrupt: curent }"), "E007", "`current`"),
        (leaving_idle(""), "W001", "from code"),
        (leaving_idle("{ to: run, if: fast }, { to: idle, if: fast, exit_time: 1 }"), "W002", "move it up"),
        (leaving_idle("{ to: run }, { to: idle, if: fast }"), "W002", "move it up"),
        (format!("triggers: [go]\n{LAYER}"), "W004", "`if: go`"),
        (leaving_idle("{ to: run, if: time_in_state > 2 }"), "W006", "`exit_time`"),
    ] {
        let found = problems(&[("hero.animator.yaml", &animator)]);
        let [only] = &found[..] else { panic!("{animator}\n{found}") };
        assert!(
            only.code() == code && only.help().is_some_and(|help| help.contains(hint)),
            "{animator}\n{found}"
        );
    }
}

#[test]
fn a_transition_that_can_have_its_turn_is_not_called_hidden() {
    for transitions in [
        "{ to: run, exit_time: 1 }, { to: idle, if: fast }",
        "{ to: run, blend: 1s, interrupt: current, ordered: false }, { to: idle, if: fast }",
    ] {
        let found = problems(&[("hero.animator.yaml", &leaving_idle(transitions))]);
        assert!(found.is_empty(), "{found}");
    }
}
