//! The order of exits, actions and entries.

use greenroom::Event;

use crate::rig::Rig;

#[test]
fn exits_run_inside_out_then_the_action_then_entries_outside_in() {
    let mut rig = Rig::new(
        "
states:
  top:
    enter: emit enter_top
    exit: emit exit_top
    states:
      a:
        exit: emit exit_a
        states:
          a1: { exit: emit exit_a1, on: { go: { to: b1, do: [emit one, emit two] } } }
      b:
        enter: emit enter_b
        states:
          b0: {}
          b1: { enter: emit enter_b1 }",
    );
    assert_eq!(rig.step("go"), "exit_a1 -a1 exit_a -a one two +b enter_b +b1 enter_b1");
}

#[test]
fn submachines_and_tasks_stop_before_the_exit_actions() {
    let main = "
states:
  outer:
    task: guard
    exit: emit exit_outer
    on: { go: away }
    states:
      inner: { machines: [sub], task: aim, enter: emit enter_inner, exit: emit exit_inner }
  away: {}";
    let mut rig = Rig::with(main, &[("sub", "states: { s: { task: hum, exit: emit exit_s } }")]);
    assert_eq!(rig.opening, "+outer start:guard +inner enter_inner start:aim +s start:hum");
    assert_eq!(
        rig.step("go"),
        "cancel:hum exit_s -s cancel:aim exit_inner -inner cancel:guard exit_outer -outer +away"
    );
}

const TIMED: &str = "
states:
  a:
    enter: emit enter
    exit: emit exit
    after: { 0.3s: { do: emit timeout } }
    on: { again: { to: a, do: emit action }, stay: { do: emit action } }";

#[test]
fn a_transition_to_the_same_state_reenters_it_and_restarts_its_timers() {
    let mut rig = Rig::new(TIMED);
    rig.send("again");
    assert_eq!(rig.ticks(9), "1: exit -a action +a enter; 4: timeout");
}

#[test]
fn a_handler_neither_reenters_nor_restarts_timers() {
    let mut rig = Rig::new(TIMED);
    rig.send("stay");
    assert_eq!(rig.ticks(9), "1: action; 3: timeout");
}

#[test]
fn exits_and_entries_read_the_event_that_caused_them() {
    let mut rig = Rig::new(
        "
events: { go: { n: int } }
states:
  a: { exit: emit exit n=event.n, on: { go: b } }
  b: { enter: emit enter n=event.n }",
    );
    rig.send(Event::new("go").with("n", 7));
    assert_eq!(rig.tick(), "exit(7) -a +b enter(7)");
}

#[test]
fn a_state_is_active_during_its_own_actions_and_not_between() {
    let mut rig = Rig::new(
        "
states:
  a: { exit: emit exit a=in(a) b=in(b), on: { go: { to: b, do: emit action a=in(a) b=in(b) } } }
  b: { enter: emit enter a=in(a) b=in(b) }",
    );
    assert_eq!(rig.step("go"), "exit(true,false) -a action(false,false) +b enter(false,true)");
}

#[test]
fn time_in_state_is_that_of_the_rules_own_state() {
    let mut rig = Rig::new(
        "
states:
  outer:
    on: { ask: { do: emit outer t=time_in_state } }
    states:
      a: { after: { 0.2s: b } }
      b: { on: { go: { to: a, do: emit inner t=time_in_state } } }",
    );
    rig.ticks(4);
    assert_eq!(rig.step("ask go"), "outer(0.5) -b inner(0.3) +a");
}
