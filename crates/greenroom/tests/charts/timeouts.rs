//! `after`.

use greenroom::Time;

use crate::rig::{Rig, ms};

#[test]
fn a_timeout_fires_once_the_time_in_its_state_reaches_it() {
    let mut rig = Rig::new("states: { a: { after: { 0.5s: b } }, b: { after: { 250ms: c } }, c: {} }");
    assert_eq!(rig.tick_by(ms(500) - Time::from_flicks(1)), "");
    assert_eq!(rig.tick_by(Time::from_flicks(1)), "-a +b");
    assert_eq!(rig.ticks(9), "3: -b +c");
}

#[test]
fn each_of_several_timeouts_fires_once_for_each_entry() {
    let mut rig = Rig::new(
        "states: { a: { after: { 0.3s: { do: emit late }, 0.1s: { do: emit early } }, on: { again: a } } }",
    );
    assert_eq!(rig.ticks(9), "1: early; 3: late");
    rig.step("again");
    assert_eq!(rig.ticks(9), "1: early; 3: late");
}

#[test]
fn a_timeout_has_the_same_kind_of_rules_as_an_event() {
    let mut rig = Rig::new(
        "
vars: { n: 1 }
states:
  a:
    after:
      0.1s: [{ if: n == 0, to: a }, { if: n == 1, to: b, do: emit go, via: 0.2s }, { do: emit never }]
  b: {}",
    );
    assert_eq!(rig.ticks(5), "1: -a go; 3: +b");
}

#[test]
fn leaving_a_state_cancels_its_timeouts() {
    let mut rig = Rig::new("states: { a: { after: { 0.3s: { do: emit late } }, on: { go: b } }, b: {} }");
    rig.send("go");
    assert_eq!(rig.ticks(9), "1: -a +b");
}

#[test]
fn an_outer_timeout_runs_on_through_inner_transitions() {
    let mut rig = Rig::new(
        "states: { outer: { after: { 0.3s: away }, states: { a: { after: { 0.2s: b } }, b: {} } }, away: {} }",
    );
    assert_eq!(rig.ticks(9), "2: -a +b; 3: -b -outer +away");
}

#[test]
fn due_timeouts_fire_earliest_first_and_then_innermost() {
    let mut rig = Rig::new(
        "
states:
  outer:
    after: { 0.1s: { do: emit outer1 }, 0.2s: { do: emit outer2 } }
    states:
      inner:
        after: { 0.3s: { do: emit inner3 }, 0.2s: { do: emit inner2 } }",
    );
    assert_eq!(rig.tick_by(Time::SECOND), "outer1 inner2 outer2 inner3");
}

#[test]
fn earliest_goes_by_the_deadline_and_not_by_the_duration() {
    let mut rig = Rig::new(
        "
states:
  outer:
    after: { 0.4s: { do: emit outer } }
    states:
      a: { after: { 0.3s: b } }
      b: { after: { 0.2s: { do: emit inner } } }",
    );
    rig.ticks(3);
    assert_eq!(rig.tick_by(Time::SECOND), "outer inner");
}

#[test]
fn a_timeouts_transition_ends_the_tick_and_the_next_due_one_waits() {
    let mut rig = Rig::new(
        "states: { outer: { after: { 0.1s: { do: emit outer } }, states: { a: { after: { 0.1s: b } }, b: {} } } }",
    );
    assert_eq!(rig.ticks(3), "1: -a +b; 2: outer");
}

#[test]
fn a_false_guard_spends_the_timeout() {
    let mut rig = Rig::new(
        "
vars: { ready: false }
states:
  a: { after: { 0.1s: { if: ready, to: b }, 0.5s: { do: emit later } } }
  b: {}",
    );
    rig.tick();
    rig.set("ready", true);
    assert_eq!(rig.ticks(9), "4: later");
}

#[test]
fn an_event_in_the_same_tick_comes_first() {
    let mut rig =
        Rig::new("states: { a: { after: { 0.1s: late }, on: { go: early } }, early: {}, late: {} }");
    rig.send("go");
    assert_eq!(rig.ticks(3), "1: -a +early");
}

#[test]
fn a_zero_timeout_takes_one_tick() {
    let mut rig = Rig::new("states: { a: { after: { 0s: b } }, b: { after: { 0s: c } }, c: {} }");
    assert_eq!(rig.ticks(4), "1: -a +b; 2: -b +c");
}
