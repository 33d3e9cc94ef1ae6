//! Actions, and the outbox.

use greenroom::scenario::LineKind;

use crate::support::problems;
use crate::{CHART, assert_one, lines, passes};

const ANIMATOR: &str = "
vars: { power: 0.0 }
triggers: [wave]
layers: [{ states: { idle: { transitions: [{ to: waving, if: wave }] }, waving: {} } }]";

/// Writes down each `note` that it hears as one more digit of `heard`.
const LISTENER: &str = "
vars: { heard: 0 }
events: { note: { n: int } }
states: { a: { on: { note: { do: heard = heard * 10 + event.n } } } }";

const ACTORS: &str = "x: { charts: [a, listener], brain: a, animator: a, vars: { pal: y } }, \
                      y: { charts: listener, brain: a, animator: a }";

fn with_project<T>(actions: &str, then: impl FnOnce(&[(&str, &str)]) -> T) -> T {
    let chart = format!(
        "vars: {{ n: 1, pal: {{ type: actor }}, seen: none }}
states:
  a:
    on:
      echo: {{ do: n = 100 }}
      go:
        do: {actions}"
    );
    then(&[
        (CHART, &chart),
        ("listener.chart.yaml", LISTENER),
        ("a.brain.yaml", "states: { patrol: { enter: trigger wave } }"),
        ("a.animator.yaml", ANIMATOR),
        ("base.experience.yaml", "base: true\ndefault: menu\nchildren: [menu, arena]"),
        ("menu.experience.yaml", "title: Menu"),
        ("arena.experience.yaml", "title: Arena"),
    ])
}

/// Runs the actions in one tick, and then the steps.
#[track_caller]
fn after(actions: &str, steps: &str) -> greenroom::scenario::Report {
    with_project(actions, |files| passes(files, ACTORS, &format!("tick 5 \n send x go \n tick \n {steps}")))
}

#[test]
fn assignments_run_in_order() {
    after("n = 5", "expect x.n == 5");
    after("[n += 4, n = n * 2, n-=1]", "expect x.n == 9");
}

#[test]
fn a_conditional_action_takes_one_branch() {
    after("[{ if: n > 1, do: n = 7, else: n = 2 }, { if: n > 1, do: n += 1 }]", "expect x.n == 3");
}

#[test]
fn emit_tells_the_game_its_values() {
    let report = after(r#"emit shot left=n + 1 at=pal kind="fire" s=-2"#, r#"expect emitted("shot") == 1"#);
    assert!(
        lines(&report, LineKind::Effect).contains(&r#"emits shot left=2 at=y kind="fire" s=-2"#),
        "{report}"
    );
}

#[test]
fn raise_reaches_only_its_own_machine() {
    after("[raise echo, raise note n=1]", "tick 2 \n expect x.n == 100 and x.heard == 0");
}

#[test]
fn send_reaches_the_actor_itself_or_another_on_the_next_tick() {
    let steps = "expect x.heard == 0 and y.heard == 0 \n tick \n expect x.heard == 14 and y.heard == 23";
    after("[send note n=n, send pal note n=2, send y note n=3, send self note n=4]", steps);
}

#[test]
fn send_takes_the_options_of_the_command() {
    let heard = |actions, digits| after(actions, &format!("tick 2 \n expect y.heard == {digits}"));
    heard("[send y note n=1, send y note n=2 queue=keep_first]", 1);
    heard("[send y note n=1, send y note queue=keep_last n=2]", 2);
    heard("send y note n=1 expire=0.05 s", 0);
    heard("send y note n=1 handlers=false", 0);
    heard("send y/a note n=1 scope=state", 0);
    heard("send y note n=1 scope=actor submachines=false", 1);
}

#[test]
fn a_delayed_send_can_be_cancelled() {
    let actions = "[send y note n=1 delay=1s, send y note n=2 delay=1s id=late, cancel late]";
    after(actions, "wait 0.8s \n expect y.heard == 0 \n wait 0.4s \n expect y.heard == 1");
}

#[test]
fn a_send_to_nobody_is_a_warning() {
    let report = after("[pal = none, send pal note n=1, send ghost note n=1]", "");
    assert_eq!(lines(&report, LineKind::Warning).len(), 2, "{report}");
}

#[test]
fn a_payload_is_checked_at_load() {
    assert_one(&with_project("send note n=0.5", problems), "E010", "n", "an int, not a float");
    assert_one(&with_project("send note size=1", problems), "E008", "size", "no field");
    assert_one(&with_project("emti creak", problems), "E008", "emti", "did you mean `emit`?");
}

#[test]
fn a_trigger_reaches_the_animator_in_the_same_tick() {
    let steps = r#"expect x.animator.next == "waving" and x.power == 2 and y.animator.next == none"#;
    after("trigger wave power=2", steps);
}

#[test]
fn request_reaches_the_brain_with_its_options() {
    let steps = r#"
        expect x.brain.state == "stunned" and y.brain.state == "combat" and y.target == x
        wait 0.5s
        expect x.brain.state != "stunned""#;
    after("[request stunned duration=0.3s, request pal combat target=self priority=high]", steps);
}

#[test]
fn experience_switches_the_mode() {
    after("experience arena", "tick 5 \n expect experience.current == 'arena'");
    after("experience clear", "tick 5 \n expect experience.current == none");
}

#[test]
fn despawn_removes_the_actor_or_another() {
    after("despawn pal", "expect exists(x) and not exists(y)");
    after("[despawn, emit last]", r#"expect not exists(x) and emitted("last") == 1"#);
}

#[test]
fn the_outbox_waits_for_the_end_of_the_phase() {
    after("[request combat, seen = brain.state]", r#"expect x.seen == "idle" and x.brain.state == "combat""#);
}

#[test]
fn the_outbox_is_applied_in_order() {
    after("[request patrol, request combat]", r#"expect x.brain.previous == "patrol""#);
    after(
        "[request combat, request patrol]",
        r#"expect x.brain.state == "combat" and x.brain.previous == "idle""#,
    );
}

#[test]
fn what_the_outbox_sets_off_is_applied_before_the_next_phase() {
    after("request patrol", r#"expect x.animator.next == "waving""#);
}
