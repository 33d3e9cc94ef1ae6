//! Tasks, with their arguments and results.

use greenroom::scenario::LineKind;
use greenroom::{Effects, Fields, Runtime, Time};

use crate::support::{library, scenario};
use crate::{CHART, assert_one, check_chart, check_steps, lines, passes, script};

const DIGGER: (&str, &str) = (
    CHART,
    "
vars: { gold: 0.0, skill: 2, tool size: 3 }
states:
  digging:
    task: dig
    with: { depth: skill * 2, site: north wing, at: [1, 0, 2], size: tool size, fast: true, for: 250ms }
    results: { found: float }
    done: { to: rich, do: gold += event.found }
    failed: poor
    on: { stop: poor }
  rich: {}
  poor: {}",
);

const ACTORS: &str = "x: { charts: a }, y: { charts: a }";

#[test]
fn the_game_reads_arguments_and_gives_results() {
    let mut runtime = Runtime::new(library(&[DIGGER]));
    let id = runtime.spawn("a").unwrap();
    let task = runtime.tasks()[0].clone();
    let expected = Fields::new().with("depth", 4).with("site", "north wing").with("at", [1.0, 0.0, 2.0]);
    assert_eq!(task.args, expected.with("size", 3).with("fast", true).with("for", 0.25));

    assert!(runtime.finish(task.id, Fields::new().with("found", 1.5)));
    runtime.tick(Time::SECOND, &(), &mut Effects::new());
    assert_eq!(runtime.get(id, "gold"), Ok(1.5f32));
}

#[test]
fn an_argument_that_is_nearly_a_variable_gets_a_warning() {
    assert_one(
        &check_chart(&DIGGER.1.replace("north wing", "skil")),
        "W009",
        "skil",
        "did you mean `skill`?",
    );
}

#[test]
fn finish_and_fail_end_the_oldest_task_or_the_named_actors() {
    let steps = "finish dig found=3 \n expect x.in(digging) \n tick \n expect x.gold == 3 and y.in(digging)";
    passes(&[DIGGER], ACTORS, steps);
    passes(&[DIGGER], ACTORS, "fail dig y \n tick \n expect y.in(poor) and running('dig')");
}

#[test]
fn a_result_for_a_cancelled_task_is_ignored() {
    let report = passes(
        &[DIGGER],
        "x: { charts: a }",
        "send x stop \n tick \n finish dig \n tick \n expect x.in(poor)",
    );
    assert_eq!(lines(&report, LineKind::Refusal).len(), 1);
}

#[test]
fn a_task_that_is_unknown_or_not_running_is_an_error() {
    assert_one(&check_steps(&[DIGGER], ACTORS, "finish digg"), "E008", "digg", "did you mean `dig`?");
    let report = scenario(&[DIGGER], &script("", "finish dig")).run();
    assert_one(report.diagnostics(), "E014", "finish dig", "not running");
}
