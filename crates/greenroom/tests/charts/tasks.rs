//! A state's `task`.

use greenroom::Fields;

use crate::rig::Rig;

const WORKER: &str = "
vars: { speed: 2 }
states:
  working:
    task: dig
    with: { speed: speed * 2 }
    results: { gold: int }
    done: [{ if: event.gold > 0, to: rich, do: emit found gold=event.gold }, poor]
    failed: hurt
    on: { again: working, quit: poor, ping: { do: emit ping } }
  rich: {}
  poor: {}
  hurt: {}";

#[test]
fn a_task_starts_on_entry_and_is_cancelled_on_exit() {
    let mut rig = Rig::new(WORKER);
    assert_eq!(rig.opening, "+working start:dig(4)");
    assert_eq!(rig.step("quit"), "cancel:dig -working +poor");
}

#[test]
fn finishing_selects_done_on_the_next_tick() {
    let mut rig = Rig::new(WORKER);
    rig.finish("dig");
    assert_eq!(rig.log(), "");
    assert_eq!(rig.tick(), "-working +poor");
}

#[test]
fn done_reads_the_results() {
    let mut rig = Rig::new(WORKER);
    let dig = rig.task("dig");
    rig.call(|runtime, _| runtime.finish(dig, Fields::new().with("gold", 3)));
    assert_eq!(rig.tick(), "-working found(3) +rich");
}

#[test]
fn failing_selects_failed() {
    let mut rig = Rig::new(WORKER);
    rig.fail("dig");
    assert_eq!(rig.tick(), "-working +hurt");
}

#[test]
fn a_failure_with_no_rule_is_reported() {
    let mut rig = Rig::new("states: { a: { task: dig, done: b }, b: {} }");
    rig.fail("dig");
    assert_eq!(rig.ticks(3), "1: warning");
}

#[test]
fn a_result_takes_its_turn_among_the_events() {
    let mut rig = Rig::new(WORKER);
    rig.send("ping");
    rig.finish("dig");
    assert_eq!(rig.step("ping"), "ping -working +poor");
}

#[test]
fn a_result_never_reaches_a_later_visit_to_the_state() {
    let mut rig = Rig::new(WORKER);
    let first = rig.task("dig");
    rig.step("again");
    assert!(!rig.call(|runtime, _| runtime.finish(first, Fields::new())));
    rig.send("again");
    rig.finish("dig");
    assert_eq!(rig.ticks(3), "1: -working +working start:dig(4)");
}

#[test]
fn a_result_belongs_to_its_own_state() {
    let mut rig = Rig::new(
        "
states:
  outer:
    task: watch
    done: { do: emit outer }
    states:
      inner: { task: dig, done: { do: emit inner }, defer: ['*'] }",
    );
    rig.finish("watch");
    assert_eq!(rig.tick(), "outer");
    rig.finish("dig");
    assert_eq!(rig.tick(), "inner");
}

#[test]
fn a_duration_is_a_task_that_needs_no_host() {
    assert_eq!(Rig::new("states: { a: { task: 0.3s, done: b }, b: {} }").ticks(9), "3: -a +b");
}
