//! Starting and stopping machines.

use greenroom::Error;

use crate::rig::Rig;

const MAIN: &str = "
enter: emit hello
exit: emit goodbye
states:
  outer:
    exit: emit exit_outer
    states:
      inner: { machines: [sub], exit: emit exit_inner, on: { ping: { do: emit main } } }";
const SUB: &str = "states: { s: { task: hum, exit: emit exit_s } }";
const STOPPED: &str = "cancel:hum exit_s -s exit_inner -inner exit_outer -outer goodbye";

fn rig() -> Rig {
    let pinged = |name| format!("states: {{ {name}: {{ on: {{ ping: {{ do: emit {name} }} }} }} }}");
    Rig::with(MAIN, &[("sub", SUB), ("alpha", &pinged("alpha")), ("omega", &pinged("omega"))])
}

#[test]
fn a_machine_enters_its_first_states_before_any_tick() {
    let mut rig = rig();
    assert_eq!(rig.opening, "hello +outer +inner +s start:hum");
    assert_eq!(rig.start("alpha"), "+alpha");
    assert!(rig.is_in("outer.inner") && rig.is_in("s") && rig.is_in("alpha"));
}

#[test]
fn machines_tick_in_the_order_they_started() {
    let mut rig = rig();
    rig.start("omega");
    rig.start("alpha");
    assert_eq!(rig.step("ping"), "main omega alpha");
    rig.stop("main");
    rig.start("main");
    assert_eq!(rig.step("ping"), "omega alpha main");
}

#[test]
fn one_machines_transition_does_not_end_anothers_tick() {
    let mover = "states: { a: { on: { go: b } }, b: {} }";
    let mut rig = Rig::with(mover, &[("other", mover)]);
    rig.start("other");
    assert_eq!(rig.step("go"), "-a +b -a +b");
}

#[test]
fn stopping_runs_each_exit_action_once() {
    let mut rig = rig();
    rig.send("ping");
    assert_eq!(rig.stop("main"), STOPPED);
    assert!(!rig.call(|runtime, id| runtime.stop_chart(id, "main").unwrap()));
    assert_eq!(rig.ticks(2), "");
    assert_eq!(rig.despawn(), "");
}

#[test]
fn despawning_runs_each_exit_action_once_even_when_paused() {
    let mut rig = rig();
    rig.start("alpha");
    rig.pause("menu");
    assert_eq!(rig.despawn(), format!("-alpha {STOPPED}"));
    assert!(matches!(rig.call(|runtime, id| runtime.send(id, "ping")), Err(Error::NoSuchActor(_))));
}

#[test]
fn an_actor_that_despawns_itself_finishes_its_transition_first() {
    let mut rig =
        Rig::new("states: { a: { on: { die: { to: b, do: despawn } } }, b: { exit: [emit exit, despawn] } }");
    rig.send("die");
    assert_eq!(rig.ticks(3), "1: -a +b exit -b");
}

#[test]
fn a_chart_that_already_runs_is_refused() {
    let mut rig = rig();
    assert_eq!(
        rig.call(|runtime, id| runtime.start_chart(id, "main")),
        Err(Error::AlreadyRunning("main".into()))
    );
    assert_eq!(rig.step("ping"), "main");
}

#[test]
fn a_chart_started_later_brings_its_variables_and_watches_them() {
    let late = "{ vars: { kept: 1, n: 0 }, states: { a: { always: { if: n > 0, to: b } }, b: {} } }";
    let mut rig = Rig::with("{ vars: { kept: 1 }, states: { idle: {} } }", &[("late", late)]);
    rig.set("kept", 5);
    rig.start("late");
    rig.ticks(3);
    rig.set("n", 1);
    assert_eq!(rig.tick(), "-a +b");
    assert_eq!(rig.int("kept"), 5);
}
