//! What a state makes of its task's outcome.

use greenroom::Fields;

use crate::guard::Guard;

const LOOKOUT: &str = r#"
states:
  investigate:
    task: look_around
    results: { found: bool, wound: float }
    done: [emit looked, health -= event.wound, { if: event.found, do: alert = "combat" }]
    failed: emit gave_up
    exit: emit left"#;

fn investigating() -> Guard {
    let mut guard = Guard::classic(LOOKOUT);
    guard.request("investigate");
    guard.news();
    guard
}

fn after_finishing_with(results: Fields) -> Vec<String> {
    let mut guard = investigating();
    let task = guard.runtime.tasks()[0].id;
    assert!(guard.runtime.finish(task, results));
    guard.tick(1);
    guard.news()
}

#[test]
fn results_are_read_before_the_brain_decides_where_to_go() {
    let found = after_finishing_with(Fields::new().with("found", true));
    assert_eq!(found, ["emit looked", "emit left", "now combat"]);
    let killed = after_finishing_with(Fields::new().with("wound", 1.0));
    assert_eq!(killed, ["emit looked", "emit left", "now dead", "defeated"]);
}

#[test]
fn a_result_that_is_not_given_reads_as_its_default() {
    assert_eq!(after_finishing_with(Fields::new()), ["emit looked", "emit left", "now idle"]);
}

#[test]
fn a_failure_runs_failed_once_though_the_end_is_blocked() {
    let mut guard = investigating();
    guard.lock();
    guard.fail_task();
    guard.tick(3);
    guard.unlock();
    guard.tick(1);
    assert_eq!(guard.news(), ["emit gave_up", "idle blocked by narrative", "emit left", "now idle"]);
}

#[test]
fn a_cancelled_task_runs_neither() {
    let mut guard = investigating();
    guard.force("patrol");
    guard.tick(1);
    assert_eq!(guard.news(), ["emit left", "cancel look_around", "now patrol"]);
}

#[test]
fn a_chart_that_finishes_runs_done() {
    let mut guard = Guard::from_files(&[
        ("guard.brain.yaml", "states: { patrol: { chart: rounds, done: emit walked } }"),
        ("rounds.chart.yaml", "states: { walking: { after: { 0.2s: back } }, back: { final: true } }"),
    ]);
    guard.news();
    guard.request("patrol");
    guard.tick(5);
    assert_eq!(guard.news(), ["now patrol", "emit walked", "now idle"]);
}
