//! `Machine`: one chart with no runtime around it.

use greenroom::{EffectKind, Effects, Error, Fields, Machine, Time};

use crate::rig::{TICK, describe};
use crate::support::library;

const LOGIN: &str = "
vars: { tries: 0 }
states:
  idle:
    on: { connect: { to: waiting, do: tries += 1 } }
    always: { if: tries > 5, to: over }
  waiting:
    machines: [spinner]
    task: handshake
    exit: emit exit
    done: { to: over }
    failed: { to: idle, do: send connect }
    after: { 0.3s: idle }
  over: { final: true }";

fn login() -> Machine {
    let files = [("login.chart.yaml", LOGIN), ("spinner.chart.yaml", "states: { spinning: {} }")];
    Machine::new(library(&files), "login").unwrap()
}

fn tick(machine: &mut Machine) -> Effects {
    let mut effects = Effects::new();
    machine.tick(TICK, &mut effects);
    effects
}

fn connect(machine: &mut Machine) -> greenroom::TaskId {
    assert_eq!(machine.send("connect"), Ok(true));
    let started = |effect: &greenroom::Effect| match &effect.kind {
        EffectKind::TaskStarted(task) => Some(task.id),
        _ => None,
    };
    tick(machine).iter().find_map(started).unwrap()
}

#[test]
fn it_starts_at_once_and_its_first_tick_reports_that() {
    let mut machine = login();
    assert_eq!(machine.is_in("idle"), Ok(true));
    assert_eq!(describe(&tick(&mut machine)), "+idle");
}

#[test]
fn it_runs_submachines_and_timeouts_with_or_without_tracing() {
    for tracing in [false, true] {
        let mut machine = login();
        machine.set_tracing(tracing);
        connect(&mut machine);
        let states: Vec<_> = machine.active_states().iter().map(|active| active.state).collect();
        assert_eq!(states, ["waiting", "spinning"]);
        let logs = [(); 3].map(|()| describe(&tick(&mut machine)));
        assert_eq!(logs, ["", "", "-spinning cancel:handshake exit -waiting +idle"]);
    }
}

#[test]
fn it_takes_results_and_sends_to_itself() {
    let mut machine = login();
    let task = connect(&mut machine);
    assert!(machine.fail(task, "refused"));
    tick(&mut machine);
    tick(&mut machine);
    assert_eq!(machine.get::<i64>("tries"), Ok(2));

    let mut machine = login();
    let task = connect(&mut machine);
    assert!(machine.finish(task, Fields::new()));
    assert!(!machine.has_finished());
    tick(&mut machine);
    assert!(machine.has_finished());
}

#[test]
fn a_clone_goes_its_own_way() {
    let mut machine = login();
    let mut copy = machine.clone();
    copy.set("tries", 6).unwrap();
    tick(&mut machine);
    tick(&mut copy);
    assert_eq!((machine.has_finished(), copy.has_finished()), (false, true));
}

#[test]
fn a_tick_that_runs_the_clock_out_gives_one_checksum_whether_traced_or_not() {
    let lamp = library(&[(
        "lamp.chart.yaml",
        "states: { dark: { on: { flip: lit } }, lit: { on: { flip: dark } } }",
    )]);
    let [traced, untraced] = [true, false].map(|is_traced| {
        let mut machine = Machine::new(lamp.clone(), "lamp").unwrap();
        machine.set_tracing(is_traced);
        [TICK, TICK, Time::MAX, TICK].map(|dt| {
            machine.tick(dt, &mut Effects::new());
            machine.clone().checksum()
        })
    });
    assert_eq!(traced, untraced);
}

#[test]
fn stopping_it_runs_the_exit_actions() {
    let (mut machine, mut effects) = (login(), Effects::new());
    connect(&mut machine);
    machine.shutdown(&mut effects);
    assert_eq!(describe(&effects), "-spinning cancel:handshake exit -waiting");
}

#[test]
fn unknown_names_are_errors() {
    let mut machine = login();
    assert!(matches!(machine.send("conect"), Err(Error::Unknown { kind: "event", .. })));
    assert!(matches!(machine.is_in("idel"), Err(Error::Unknown { kind: "state", .. })));
    assert!(Machine::new(library(&[]), "login").is_err());
}
