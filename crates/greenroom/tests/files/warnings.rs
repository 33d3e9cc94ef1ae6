//! What is valid, but is unlikely to be meant.

use greenroom::Library;

use crate::support::problems;
use crate::{CHART, assert_one, check_chart};

#[test]
fn a_state_that_nothing_leads_to() {
    assert_one(&check_chart("states: { a: {}, lost: {} }"), "W001", "lost", "nothing leads");
}

#[test]
fn a_rule_that_an_earlier_one_hides() {
    let text = "states: { a: { on: { go: [a, { if: true, to: a }] } } }";
    assert_one(&check_chart(text), "W002", "{ if: true, to: a }", "never run");
}

#[test]
fn an_event_that_nothing_handles() {
    let listener = ("b.chart.yaml", "states: { b: { on: { alarm: b } } }");
    let sending = |action| problems(&[(CHART, &format!("states: {{ a: {{ enter: {action} }} }}")), listener]);
    assert_one(&sending("send alram"), "W003", "alram", "did you mean `alarm`?");
    assert_one(&sending("raise alarm"), "W003", "alarm", "this chart");
    assert!(sending("send alarm.fire").is_empty());
}

#[test]
fn a_trigger_that_nothing_consumes() {
    assert_one(&check_chart("states: { a: { enter: trigger jump } }"), "W004", "jump", "nothing consumes");
    let animator = "triggers: [jump]\nlayers: [{ states: { idle: {} } }]";
    assert_one(&problems(&[("a.animator.yaml", animator)]), "W004", "jump", "nothing consumes");
}

#[test]
fn deferred_events_that_pile_up() {
    assert_one(&check_chart("states: { a: { defer: knock } }"), "W005", "knock", "pile up");
}

#[test]
fn a_rule_that_keeps_an_actor_awake() {
    let text = "states: { a: { always: { if: time_in_state > 1, to: a } } }";
    assert_one(&check_chart(text), "W006", "{ if: time_in_state > 1, to: a }", "awake");
}

#[test]
fn an_objects_state_with_no_way_out() {
    let text = "state: shut\nsides: [{ actions: [{ state: shut, then: open }] }]";
    assert_one(&problems(&[("a.object.yaml", text)]), "W007", "open", "no way out");
}

#[test]
fn a_warning_does_not_stop_a_project_from_loading() {
    let library = Library::from_files([(CHART, "states: { a: {}, lost: {} }")]).unwrap();
    assert_eq!(library.warnings().len(), 1);
}
