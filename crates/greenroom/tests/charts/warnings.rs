//! Charts that load, but are unlikely to do what was meant.

use crate::errors::assert_problem;
use crate::support::{library, problems};

#[track_caller]
fn assert_clean(chart: &str) {
    let found = problems(&[("main.chart.yaml", chart)]);
    assert!(found.is_empty(), "\n{found}");
}

#[test]
fn a_warning_does_not_stop_a_chart_from_loading() {
    assert_eq!(library(&[("main.chart.yaml", "states: { a: {}, b: {} }")]).warnings().len(), 1);
}

#[test]
fn unreachable_states() {
    assert_problem(
        "states: { a: {}, lost: { on: { go: lost }, states: { x: {} } } }",
        "W001",
        "lost",
        "`lost`",
    );
    assert_problem(
        "states: { a: { on: { go: b.y } }, b: { states: { x: {}, y: {} } } }",
        "W001",
        "x",
        "`b.x`",
    );
    assert_clean("{ parallel: true, states: { a: {}, b: {} } }");
    assert_clean(
        "states: { a: { on: { go: h } }, b: { states: { h: { history: deep, default: x }, x: {} } } }",
    );
    assert_clean("states: { a: { task: dig, done: b, failed: c }, b: { after: { 1s: d } }, c: {}, d: {} }");
}

#[test]
fn rules_hidden_by_an_earlier_one() {
    let chart = |body| format!("{{ vars: {{ ok: true }}, states: {{ a: {{ {body} }} }} }}");
    for body in [
        "on: { go: [a, { do: emit x }] }",
        "on: { hit: a, hit.fire: { do: emit x } }",
        "on: { '*': a, go: { do: emit x } }",
        "always: [a, { do: emit x, if: ok }]",
        "after: { 1s: a, 2s: { do: emit x } }",
    ] {
        assert_problem(&chart(body), "W002", "{ do: emit x", "never run");
    }
    for body in [
        "on: { go: [{ if: ok, to: a }, { do: emit x }] }",
        "on: { hit.fire: a, hit: a, '*': a }",
        "on: { go: [{ do: emit x }, a] }",
        "after: { 1s: { do: emit x }, 2s: a }",
    ] {
        assert_clean(&chart(body));
    }
}

#[test]
fn a_state_that_both_defers_and_handles_an_event() {
    let chart =
        "states: { a: { defer: [hit], on: { hit.fire: { do: emit x }, go: b } }, b: { on: { hit: a } } }";
    assert_problem(chart, "W002", "{ do: emit x", "also defers");
}

#[test]
fn events_that_are_sent_but_never_handled() {
    assert_problem(
        "states: { a: { enter: send pnig, on: { ping: a } } }",
        "W003",
        "pnig",
        "did you mean `ping`?",
    );
    assert_clean("states: { a: { enter: send hit.fire, on: { hit: a } } }");
    assert_clean("states: { a: { enter: raise anything, on: { '*': a } } }");
}

#[test]
fn another_chart_can_handle_what_is_sent_but_not_what_is_raised() {
    for (verb, warnings) in [("send", 0), ("raise", 1)] {
        let main = format!("states: {{ a: {{ enter: {verb} ping }} }}");
        let files = [("main.chart.yaml", &*main), ("other.chart.yaml", "states: { b: { on: { ping: b } } }")];
        assert_eq!(problems(&files).len(), warnings, "{verb}");
    }
}

#[test]
fn triggers_that_nothing_consumes() {
    assert_problem("states: { a: { enter: trigger wave } }", "W004", "wave", "nothing consumes");
}

#[test]
fn deferred_events_that_can_pile_up() {
    assert_problem("states: { a: { defer: [ping], on: { go: b } }, b: {} }", "W005", "ping", "no rule");
    assert_problem(
        "states: { a: { on: { ping: b } }, b: { defer: [ping] } }",
        "W005",
        "ping]",
        "nothing leaves",
    );
    assert_clean("{ on: { ping: a, go: b }, states: { a: {}, b: { defer: [ping] } } }");
    assert_clean("states: { a: { defer: [hit], after: { 1s: b } }, b: { on: { hit.fire: a } } }");
}

#[test]
fn rules_that_keep_an_actor_awake() {
    assert_problem(
        "states: { a: { always: { if: time_in_state > 1, to: a } } }",
        "W006",
        "{ if",
        "use `after`",
    );
    assert_problem("states: { a: { always: { do: emit x } } }", "W006", "{ do", "use `tick`");
    assert_clean("states: { a: { tick: emit x, on: { go: { if: time_in_state > 1, to: a } } } }");
    assert_clean("{ vars: { hp: 1 }, states: { a: { always: { if: hp < 0, to: a } } } }");
}
