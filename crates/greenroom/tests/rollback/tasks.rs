//! What a restore tells the game about its tasks.

use greenroom::{ActorId, Basis, Effect, EffectKind, Fields, Runtime};

use crate::support::library;
use crate::{flush, tick};

const WORKER: &str = "
states:
  idle: { on: { dig: digging, saw: sawing } }
  digging: { task: dig, done: idle, on: { saw: sawing } }
  sawing: { task: saw, done: idle }
";

fn worker() -> (Runtime, ActorId) {
    let mut runtime = Runtime::new(library(&[("worker.chart.yaml", WORKER)]));
    let worker = runtime.spawn("worker").unwrap();
    tick(&mut runtime);
    (runtime, worker)
}

fn orders(effects: Vec<Effect>) -> Vec<String> {
    let order = |Effect { kind, basis, tick, .. }| {
        let mark = if basis == Basis::Restored { ", restored" } else { "" };
        match kind {
            EffectKind::TaskStarted(task) => {
                Some(format!("{tick}: start {} as {}{mark}", task.name, task.id))
            }
            EffectKind::TaskCancelled(task) => {
                Some(format!("{tick}: cancel {} as {}{mark}", task.name, task.id))
            }
            _ => None,
        }
    };
    effects.into_iter().filter_map(order).collect()
}

fn order(runtime: &mut Runtime, worker: ActorId, event: &str) -> Vec<String> {
    runtime.send(worker, event).unwrap();
    orders(tick(runtime))
}

#[test]
fn a_task_that_had_not_begun_is_cancelled_and_gets_the_same_id_in_the_replay() {
    let (mut runtime, worker) = worker();
    let idle = runtime.snapshot();
    assert_eq!(order(&mut runtime, worker, "dig"), ["2: start dig as task 1"]);
    runtime.restore(&idle);
    assert_eq!(
        order(&mut runtime, worker, "dig"),
        ["1: cancel dig as task 1, restored", "2: start dig as task 1"]
    );
}

#[test]
fn a_task_that_has_ended_since_is_started_again_and_can_be_finished_again() {
    let (mut runtime, worker) = worker();
    order(&mut runtime, worker, "dig");
    let (digging, task) = (runtime.snapshot(), runtime.tasks()[0].id);
    assert!(runtime.finish(task, Fields::new()));
    tick(&mut runtime);
    runtime.restore(&digging);
    assert_eq!(orders(flush(&mut runtime)), ["2: start dig as task 1, restored"]);
    assert!(runtime.finish(task, Fields::new()));
}

#[test]
fn a_task_that_runs_at_both_moments_is_left_alone() {
    let (mut runtime, worker) = worker();
    order(&mut runtime, worker, "dig");
    let digging = runtime.snapshot();
    tick(&mut runtime);
    runtime.restore(&digging);
    assert_eq!(flush(&mut runtime), []);
}

#[test]
fn an_id_that_another_timeline_gave_to_another_task_is_cancelled_before_it_is_started() {
    let (mut runtime, worker) = worker();
    let idle = runtime.snapshot();
    order(&mut runtime, worker, "dig");
    let digging = runtime.snapshot();
    runtime.restore(&idle);
    order(&mut runtime, worker, "saw");
    runtime.restore(&digging);
    let expected = ["2: cancel saw as task 1, restored", "2: start dig as task 1, restored"];
    assert_eq!(orders(flush(&mut runtime)), expected);
}

#[test]
fn restores_that_cancel_out_say_nothing() {
    let (mut runtime, worker) = worker();
    let idle = runtime.snapshot();
    order(&mut runtime, worker, "dig");
    let digging = runtime.snapshot();
    runtime.restore(&idle);
    runtime.restore(&digging);
    assert_eq!(flush(&mut runtime), []);
}

#[test]
fn results_that_wait_are_collected_after_a_restore_or_a_load_and_by_their_owners_alone() {
    let mut runtime = Runtime::new(library(&[("worker.chart.yaml", WORKER)]));
    let workers = Vec::from_iter((0..600).map(|_| runtime.spawn("worker").unwrap()));
    workers.iter().for_each(|&worker| assert!(runtime.send(worker, "dig").unwrap()));
    tick(&mut runtime);
    let tasks = Vec::from_iter(runtime.tasks().iter().map(|task| task.id));
    for worker in [0, 1, 2, 599] {
        assert!(runtime.finish(tasks[worker], Fields::new()));
    }
    runtime.pause(workers[1], "menu").unwrap();
    runtime.despawn(workers[2]).unwrap();
    let idle_after_ticks = |runtime: &mut Runtime| {
        (0..2).for_each(|_| _ = tick(runtime));
        Vec::from_iter((0..600).filter(|&worker| runtime.is_in(workers[worker], "idle") == Ok(true)))
    };
    let play_on = |runtime: &mut Runtime| {
        assert_eq!(idle_after_ticks(runtime), [0, 599]);
        runtime.resume(workers[1], "menu").unwrap();
        assert_eq!(idle_after_ticks(runtime), [0, 1, 599]);
    };
    let (snapshot, save) = (runtime.snapshot(), runtime.save());
    play_on(&mut runtime);
    runtime.restore(&snapshot);
    play_on(&mut runtime);
    runtime.load(&save).unwrap();
    play_on(&mut runtime);
}
