//! The cap on a queue.

use greenroom::Verdict::{Dropped, Queued, Refused};
use greenroom::{Event, QueuePolicy};

use crate::rig::Rig;

const SMALL: &str = "
queue_limit: 2
states:
  a:
    task: dig
    done: { do: emit dug }
    defer: [held]
    on:
      x: { do: emit x }
      y: { do: emit y }
      burst: { do: [raise x, raise x, raise y] }
      end: over
  over: { final: true }";

#[test]
fn a_queue_holds_256_events_by_default() {
    let mut rig = Rig::new("{ vars: { n: 0 }, states: { a: { on: { x: { do: n += 1 } } } } }");
    assert_eq!((0..300).filter(|_| rig.send("x")).count(), 256);
    rig.tick();
    assert_eq!((rig.int("n"), rig.warnings.len()), (256, 44));
}

#[test]
fn a_full_queue_refuses_the_new_event_and_reports_it() {
    let mut rig = Rig::new(SMALL);
    assert_eq!(["x", "x", "y"].map(|event| rig.send(event)), [true, true, false]);
    assert_eq!(rig.tick(), "warning x x");
    assert_eq!(rig.warnings, ["`y` is refused: the queue of `main` is full, at its `queue_limit` of 2"]);
    assert_eq!(rig.verdicts("y"), [Refused]);
    assert_eq!(rig.step("y"), "y");
}

#[test]
fn deferred_and_raised_events_count() {
    let mut rig = Rig::new(SMALL);
    rig.send("burst");
    assert_eq!(rig.ticks(2), "1: warning; 2: x x");
    rig.step("held held");
    assert!(!rig.send("x"));
}

#[test]
fn keep_last_makes_its_own_room() {
    let mut rig = Rig::new(SMALL);
    rig.send_all("x y");
    assert!(rig.send(Event::new("x").queue(QueuePolicy::KeepLast)));
    assert_eq!(rig.tick(), "y x");
}

#[test]
fn a_tasks_result_is_never_refused() {
    let mut rig = Rig::new(SMALL);
    rig.send_all("x y");
    rig.finish("dig");
    assert_eq!(rig.tick(), "x y dug");
}

#[test]
fn each_machine_has_its_own_cap() {
    let main = "{ queue_limit: 1, states: { a: { machines: [small], on: { x: { do: emit main } } } } }";
    let mut rig = Rig::with(main, &[("small", SMALL)]);
    assert_eq!(["x", "x"].map(|event| rig.send(event)), [true, true]);
    assert_eq!(rig.tick(), "warning main x x");
}

#[test]
fn events_that_outlive_their_machine_are_traced() {
    let mut finished = Rig::new(SMALL);
    finished.step("end x");
    assert_eq!(finished.verdicts("x"), [Queued, Dropped]);

    let mut stopped = Rig::new(SMALL);
    stopped.send("x");
    stopped.stop("main");
    assert_eq!(stopped.verdicts("x"), [Queued, Dropped]);
}
