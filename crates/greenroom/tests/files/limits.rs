//! Files that are far too big or too deep.

use crate::{CHART, check_chart, check_steps, passes};

fn repeat(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

#[track_caller]
fn assert_over_limit(text: &str) {
    let found = check_chart(text);
    assert!(matches!(&found[..], [only] if only.code() == "E012" && only.help().is_some()), "{found:?}");
}

#[test]
fn deep_nesting_is_an_error_and_not_a_crash() {
    assert_over_limit(&"- ".repeat(50_000));
    assert!(check_chart(&"[".repeat(50_000)).has_errors());
    for piece in ["(", "not ", "-", "abs(", "1 + "] {
        assert_over_limit(&format!("states: {{ a: {{ enter: 'emit x n={}1' }} }}", piece.repeat(1000)));
    }
}

#[test]
fn the_deepest_that_is_allowed_runs() {
    let sum = format!("{}1{}", "(1 + ".repeat(60), ")".repeat(60));
    let state = format!("{{ enter: n = {sum} }}");
    let chart = format!(
        "vars: {{ n: 0 }}\nstates: {{ a: {}{state}{} }}",
        "{ states: { s: ".repeat(60),
        " } }".repeat(60)
    );
    passes(&[(CHART, &chart)], "x: { charts: a }", "tick \n expect x.n == 61");
}

#[test]
fn names_lines_and_arguments_are_bounded() {
    assert_over_limit(&format!("states: {{ {}: {{}} }}", "a".repeat(300)));
    assert_over_limit(&format!(
        "states: {{ a: {{ enter: emit x {} }} }}",
        repeat(5000, |n| format!("k{n}=1 "))
    ));
    assert_over_limit(&format!(
        "states: {{ a: {{ task: t, with: {{ {} }} }} }}",
        repeat(300, |n| format!("k{n}: 1, "))
    ));
    assert_eq!(check_steps(&[], "", "wait 1000000min")[0].code(), "E012");
}

#[test]
fn a_file_is_checked_up_to_its_thousandth_error() {
    let found = check_chart(&format!(
        "states:\n  a:\n    enter:\n{}",
        repeat(5000, |n| format!("      - v{n} = 1\n"))
    ));
    assert_eq!(found.len(), 1000);
    assert!(found[999].notes()[0].contains("not checked"));
}
