//! The expression language.

use greenroom::scenario::LineKind;
use greenroom::{Runtime, Value};

use crate::support::library;
use crate::{CHART, assert_one, check_chart, lines, passes};

const VARS: &str =
    "vars: { i: 7, f: 0.5, zero: 0, yes: true, mood: calm, v: [3, 0, 4], foe: { type: actor } }";

fn entering(action: &str) -> String {
    format!("{VARS}\nstates:\n  a:\n    enter: {action}\n")
}

/// What `emit` gives for the expression, and the warnings.
fn run(expression: &str) -> (String, Vec<String>) {
    let report = passes(&[(CHART, &entering(&format!("emit it is={expression}")))], "a: { charts: a }", "");
    let emitted =
        lines(&report, LineKind::Effect).into_iter().find_map(|line| line.strip_prefix("emits it is="));
    (emitted.unwrap().into(), lines(&report, LineKind::Warning).into_iter().map(Into::into).collect())
}

#[track_caller]
fn assert_values(cases: &[(&str, &str)]) {
    for &(expression, value) in cases {
        assert_eq!(run(expression), (value.into(), Vec::new()), "{expression}");
    }
}

#[test]
fn arithmetic_has_the_usual_precedence_and_keeps_ints_whole() {
    assert_values(&[
        ("1 + 2 * 3", "7"),
        ("(1 + 2) * 3", "9"),
        ("10 - 3 - 2", "5"),
        ("i-1", "6"),
        ("i / 2", "3"),
        ("i / 2.0", "3.5"),
        ("-i % 4", "-3"),
        ("5.5 % 2", "1.5"),
        ("i * -f", "-3.5"),
        ("+1e-1", "0.1"),
    ]);
}

#[test]
fn logic_and_comparisons() {
    assert_values(&[
        ("true or false and false", "true"),
        ("not yes or yes", "true"),
        ("not i == 8", "true"),
        ("not(yes) or False", "false"),
        ("i < 8 and i <= 7 and i > 6 and i >= 7 and i != 6 and i == 7.0", "true"),
        ("i < 7 or i <= 6 or i > 7 or i >= 8 or i != 7", "false"),
        ("mood == \"calm\" and mood != 'angry' and mood != none", "true"),
        ("foe == none and none != self", "true"),
    ]);
}

#[test]
fn functions_and_vectors() {
    assert_values(&[
        ("min(i, 3)", "3"),
        ("max(1, f, 0)", "1.0"),
        ("abs(-i) + abs(-f)", "7.5"),
        ("clamp(i, 0, 5) + clamp(-1, 0, 5) + clamp(2, 0, 5)", "7"),
        ("distance(v, [0, 0, 0])", "5.0"),
        ("v * 2 - v / 2 == vec3(4.5, 0, 6)", "true"),
        ("v.x + v.z", "7.0"),
        ("distance(foe, v) > 1000000", "true"),
    ]);
}

#[test]
fn and_and_or_stop_early() {
    assert_values(&[("zero != 0 and i / zero > 1", "false"), ("zero == 0 or i / zero > 1", "true")]);
}

#[test]
fn division_by_zero_and_overflow_have_a_result_and_are_reported() {
    for (expression, value, says) in [
        ("i / zero", "0", "divides by zero"),
        ("i % zero", "0", "divides by zero"),
        ("f / zero", "0.0", "divides by zero"),
        ("f % 0.0", "0.0", "divides by zero"),
        ("v / 0 == [0, 0, 0]", "true", "divides by zero"),
        ("9223372036854775807 + i", "9223372036854775807", "overflows"),
        ("-9223372036854775807 * i", "-9223372036854775808", "overflows"),
        ("(-9223372036854775807 - 1) / -1", "9223372036854775807", "overflows"),
        ("abs(-9223372036854775807 - 1)", "9223372036854775807", "overflows"),
        ("3e38 * -i", "-3.4028235e38", "overflows"),
    ] {
        let (found, warnings) = run(expression);
        assert_eq!(found, value, "{expression}");
        assert!(matches!(&warnings[..], [only] if only.contains(says) && only.contains("a.chart.yaml:4")));
    }
    let report =
        passes(&[(CHART, &entering("i += 9223372036854775807"))], "a: { charts: a }", "expect a.i > 7");
    assert_eq!(lines(&report, LineKind::Warning).len(), 1);
}

#[test]
fn types_are_checked_at_load() {
    for (action, text, says) in [
        ("i = f", "f", "declare the variable as `0.0`"),
        ("yes = i", "i", "compare it"),
        ("i = i + mood", "mood", "a number"),
        ("yes = mood == 1", "1", "a name"),
        ("yes = not i", "i", "a bool"),
        ("mood += 1", "mood", "does not apply"),
        ("foe = 'bob'", "'bob'", "an actor"),
    ] {
        assert_one(&check_chart(&entering(action)), "E010", text, says);
    }
    assert_one(&check_chart(&entering("i = clamp(i, 1)")), "E009", "clamp(i, 1)", "clamp(x, low, high)");
    assert_one(&check_chart(&entering("i = clmap(i)")), "E008", "clmap(i)", "did you mean `clamp`?");
    assert_one(&check_chart(&entering("yes = in(nowhere)")), "E008", "in(nowhere)", "no state");
}

fn rolls(seed: u64) -> Vec<Vec<Value>> {
    let chart = entering("[f = random, \"i = random(1, 6)\"]");
    let mut runtime = Runtime::with_seed(library(&[(CHART, &chart)]), seed);
    let mut roll = || {
        let id = runtime.spawn("a").unwrap();
        runtime.vars(id).unwrap().take(2).map(|(_, value)| value).collect()
    };
    (0..100).map(|_| roll()).collect()
}

#[test]
fn random_follows_the_seed_and_stays_in_range() {
    assert_eq!(rolls(1), rolls(1));
    assert_ne!(rolls(1), rolls(2));
    let faces: std::collections::BTreeSet<i64> = rolls(1).iter().filter_map(|roll| roll[0].get()).collect();
    assert!(faces.into_iter().eq(1..=6));
    assert!(rolls(1).iter().all(|roll| (0.0..1.0).contains(&roll[1].get::<f32>().unwrap())));
}

#[test]
fn a_guard_cannot_draw_a_random_number() {
    let text = "states: { a: { on: { go: { if: random() < 0.5, to: a } } } }";
    assert_one(&check_chart(text), "E009", "random()", "only in actions");
}

#[test]
fn a_rule_reads_its_event_and_the_time_in_its_state() {
    let chart = "
vars: { age: 0.0, since: 0.0, damage: 0 }
events: { hit: { damage: int } }
states:
  a:
    on:
      hit: { do: [age = event.age, since = time_in_state, damage = event.damage] }";
    let steps =
        "tick 4 \n send x hit damage=3 \n tick \n expect x.age == 0.1 and x.since == 0.5 and x.damage == 3";
    passes(&[(CHART, chart)], "x: { charts: a }", steps);
    assert_one(
        &check_chart(&chart.replace("event.damage", "event.damge")),
        "E008",
        "event.damge",
        "`damage`",
    );
}

#[test]
fn a_guard_reads_other_charts_the_brain_and_the_object() {
    let chart = r#"
states:
  a: { always: { if: in(lit), to: b } }
  b: { always: { if: brain.state == "combat", to: c } }
  c: { always: { if: object.state == "open", to: d } }
  d: {}"#;
    let files = [
        (CHART, chart),
        ("lamp.chart.yaml", "states: { dark: { on: { flick: lit } }, lit: {} }"),
        ("a.brain.yaml", "initial: idle"),
        ("a.object.yaml", "state: shut"),
    ];
    let steps = r#"
        tick 3
        expect x.in(a)
        send x flick
        tick 3
        expect x.in(b)
        force x combat
        tick 3
        expect x.in(c)
        set x.object.state = "open"
        tick
        expect x.in(d)"#;
    passes(&files, "x: { charts: [a, lamp], brain: a, object: a }", steps);
}
