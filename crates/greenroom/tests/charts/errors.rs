//! Charts that do not load.

use crate::support::problems;

/// The chart has just this problem, which points `at` some text and has a hint.
#[track_caller]
pub(crate) fn assert_problem(chart: &str, code: &str, at: &str, says: &str) {
    let found = problems(&[("main.chart.yaml", chart)]);
    assert_eq!(found.len(), 1, "{chart}\n{found}");
    let (problem, location) = (&found[0], found[0].location());
    let line = chart.lines().nth(location.line as usize - 1).unwrap();
    let words = format!("{}; {}", problem.message(), problem.help().unwrap_or_default());
    assert_eq!(problem.code(), code, "\n{found}");
    assert!(line[location.column as usize - 1..].starts_with(at), "not at `{at}`\n{found}");
    assert!(words.contains(says) && problem.help().is_some(), "no `{says}`, or no hint\n{found}");
}

#[track_caller]
fn in_state(body: &str, code: &str, at: &str, says: &str) {
    assert_problem(&format!("states: {{ idle: {{ {body} }} }}"), code, at, says);
}

#[test]
fn a_chart_needs_states() {
    assert_problem("vars: { n: 1 }", "E006", "vars", "states");
    assert_problem("states: {}", "E006", "states", "at least one state");
    in_state("states: { h: { history: deep } }", "E006", "states", "only history states");
}

#[test]
fn misspellings_get_a_suggestion() {
    in_state("on: { go: idel }", "E008", "idel", "did you mean `idle`?");
    in_state("entre: emit x", "E005", "entre", "did you mean `enter`?");
    in_state("on: { go: { too: idle } }", "E005", "too", "did you mean `to`?");
    in_state("machines: [mian]", "E008", "mian", "did you mean `main`?");
    in_state("on: { go: { if: in(idel) } }", "E008", "in(idel)", "did you mean `idle`?");
    assert_problem("{ pace: setle, states: { a: {} } }", "E007", "setle", "did you mean `settle`?");
}

#[test]
fn an_ambiguous_target_asks_for_a_path() {
    let chart = "states: { a: { on: { go: x } }, b: { states: { x: {} } }, c: { states: { x: {} } } }";
    assert_problem(chart, "E008", "x } }, b", "`b.x` or `c.x`");
}

#[test]
fn a_target_cannot_be_empty() {
    in_state("on: { go: [] }", "E006", "[]", "empty");
    assert!(problems(&[("main.chart.yaml", "states:\n  a:\n    on:\n      go:\n")]).has_errors());
}

#[test]
fn several_targets_must_lie_in_different_regions() {
    assert_problem(
        "states: { a: { on: { go: { to: [a, b] } } }, b: {} }",
        "E011",
        "[a, b]",
        "different regions",
    );
}

#[test]
fn a_first_state_must_lie_inside() {
    assert_problem(
        "states: { a: { initial: b, states: { x: {} } }, b: {} }",
        "E011",
        "b, states",
        "not inside",
    );
    in_state("states: { x: {}, h: { history: deep, default: h } }", "E011", "h } }", "history state");
}

#[test]
fn keys_that_cannot_apply_are_refused() {
    in_state("final: true, on: { go: idle }", "E011", "on", "final state");
    in_state("states: { x: {}, h: { history: deep, enter: emit x } }", "E011", "enter", "never active");
    in_state("parallel: true", "E011", "parallel", "needs `states`");
    in_state("parallel: true, initial: x, states: { x: {} }", "E011", "initial", "parallel state");
    in_state("parallel: true, states: { x: { final: true } }", "E011", "final", "region");
    in_state("initial: idle", "E011", "initial", "needs `states`");
    in_state("default: idle", "E011", "default", "history state");
    in_state("done: idle", "E011", "done", "needs a `task`");
    in_state("failed: idle", "E011", "failed", "has none");
    in_state("with: { n: 1 }", "E011", "with", "no `task`");
    in_state("on: { go: { via: 1s } }", "E011", "via", "no `to`");
}

#[test]
fn durations_and_limits_are_checked() {
    in_state("after: { 2: idle }", "E007", "2", "unit");
    in_state("on: { go: { to: idle, via: 0.5 } }", "E007", "0.5", "unit");
    assert_problem("{ queue_limit: 0, states: { a: {} } }", "E007", "0", "1");
}

#[test]
fn payloads_are_declared_and_typed() {
    let chart = |body| format!("{{ events: {{ hit: {{ n: int }} }}, states: {{ a: {{ {body} }} }} }}");
    assert_problem(&chart("on: { go: { if: event.n > 0 } }"), "E008", "event.n", "`n`");
    assert_problem(&chart("on: { hit: { do: send hit m=1 } }"), "E008", "m=1", "`m`");
    assert_problem(&chart("on: { hit: { do: raise hit n=true } }"), "E010", "n=true", "`n`");
    assert_problem(
        "{ events: { hit: { age: int } }, states: { a: {} } }",
        "E007",
        "age",
        "cannot be the name",
    );
}

#[test]
fn charts_must_agree_on_the_types_they_share() {
    for (main, sub) in [
        ("events: { hit: { n: int } }", "events: { hit: { n: bool } }"),
        ("vars: { n: 1 }", "vars: { n: true }"),
    ] {
        let main = format!("{{ {main}, states: {{ a: {{ machines: [sub] }} }} }}");
        let sub = format!("{{ {sub}, states: {{ s: {{}} }} }}");
        let found = problems(&[("main.chart.yaml", &main), ("sub.chart.yaml", &sub)]);
        assert_eq!(found.iter().map(|problem| problem.code()).collect::<Vec<_>>(), ["E010"], "{found}");
    }
}

#[test]
fn submachines_cannot_form_a_cycle_or_be_listed_twice() {
    in_state("machines: [main]", "E011", "main", "inside itself");
    let twice = "states: { a: { machines: [sub, sub] } }";
    assert_eq!(
        problems(&[("main.chart.yaml", twice), ("sub.chart.yaml", "states: { s: {} }")])[0].code(),
        "E004"
    );
}

#[test]
fn submachines_nest_sixteen_deep() {
    for (depth, is_refused) in [(16, false), (17, true), (200, true)] {
        let files = (0..=depth).map(|level| {
            let body = if level < depth { format!("machines: [c{}]", level + 1) } else { String::new() };
            (format!("c{level}.chart.yaml"), format!("states: {{ s: {{ {body} }} }}"))
        });
        let code = greenroom::Library::from_files(files).err().map(|found| found[0].code());
        assert_eq!(code, is_refused.then_some("E012"), "{depth}");
    }
}

#[test]
fn all_errors_are_reported_at_once() {
    let chart = "
states:
  a: { on: { go: nowhere }, entre: emit x }
  b: { after: { 2: a }, exit: hp = 1 }";
    let found = problems(&[("main.chart.yaml", chart)]);
    assert_eq!(
        found.iter().map(|problem| problem.code()).collect::<Vec<_>>(),
        ["E008", "E005", "E007", "E008"]
    );
}
