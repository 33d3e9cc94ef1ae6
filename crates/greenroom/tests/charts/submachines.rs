//! Machines that states run, and whom an event is addressed to.

use greenroom::{Event, QueuePolicy, Scope};

use crate::rig::Rig;

const MAIN: &str = "
parallel: true
on: { ping: { do: emit main } }
states:
  left:
    states:
      armed: { machines: [gun], on: { drop: empty } }
      empty: { on: { draw: armed } }
  right: { machines: [torch] }";
const GUN: &str = "
vars: { shots: 0 }
states:
  loaded: { machines: [sight], on: { ping: { do: emit gun }, fire: { to: spent, do: shots += 1 } } }
  spent: {}";
const SIGHT: &str = "states: { aimed: { on: { ping: { do: emit sight } } } }";
const TORCH: &str = "states: { lit: { on: { ping: { do: emit torch } } } }";

fn armed() -> Rig {
    Rig::with(MAIN, &[("gun", GUN), ("sight", SIGHT), ("torch", TORCH)])
}

fn heard(event: Event) -> String {
    let mut rig = armed();
    rig.send(event);
    rig.tick()
}

fn ping() -> Event {
    Event::new("ping")
}

#[test]
fn every_submachine_gets_its_own_copy() {
    assert_eq!(heard(ping()), "main gun sight torch");
}

#[test]
fn submachines_can_be_left_out() {
    assert_eq!(heard(ping().submachines(false)), "main");
}

#[test]
fn by_default_an_event_addressed_to_a_state_goes_to_the_whole_actor() {
    assert_eq!(heard(ping().to_state("armed")), "main gun sight torch");
    assert_eq!(heard(ping().to_state("aimed").submachines(false)), "main");
}

#[test]
fn state_scope_reaches_only_the_machines_of_that_state() {
    let to = |state| ping().to_state(state).scope(Scope::State);
    assert_eq!(heard(to("armed")), "gun sight");
    assert_eq!(heard(to("left.armed").submachines(false)), "gun");
    assert_eq!(heard(to("loaded")), "sight");
    assert!(!armed().send(to("aimed")), "that state runs no machine");
}

#[test]
fn addressed_to_the_actor_the_scopes_are_the_same() {
    assert_eq!(heard(ping().scope(Scope::State)), "main gun sight torch");
}

#[test]
fn an_inactive_state_receives_nothing() {
    assert_eq!(heard(ping().to_state("empty")), "");
}

#[test]
fn an_action_can_address_a_state() {
    let main = "
states:
  a: { machines: [torch], enter: send self/a ping scope=state, on: { ping: { do: emit main } } }";
    assert_eq!(Rig::with(main, &[("torch", TORCH)]).ticks(2), "1: torch");
}

#[test]
fn copies_are_made_at_the_moment_of_sending() {
    let mut rig = armed();
    rig.step("drop");
    rig.send_all("draw ping");
    assert_eq!(rig.ticks(3), "1: -empty +armed +loaded +aimed; 2: main torch");
}

#[test]
fn a_copy_is_made_whatever_the_parents_policy_decides() {
    let mut rig = armed();
    rig.send(ping().submachines(false));
    rig.send(ping().queue(QueuePolicy::KeepFirst));
    assert_eq!(rig.tick(), "main gun sight torch");
}

#[test]
fn a_parents_deferral_does_not_hold_back_the_copy() {
    let mut rig = Rig::with("states: { a: { machines: [torch], defer: [ping] } }", &[("torch", TORCH)]);
    assert_eq!(rig.step("ping"), "torch");
}

#[test]
fn a_submachines_transition_does_not_end_its_parents_tick() {
    let main = "states: { a: { machines: [gun, torch], after: { 0.1s: { do: emit timeout } } } }";
    let mut rig = Rig::with(main, &[("gun", GUN), ("sight", SIGHT), ("torch", TORCH)]);
    assert_eq!(rig.step("fire ping"), "-aimed -loaded +spent torch timeout");
}

#[test]
fn a_submachine_starts_afresh_on_each_entry_but_the_variables_stay() {
    let mut rig = armed();
    rig.step("fire");
    assert_eq!(rig.step("drop fire"), "-spent -armed +empty");
    rig.send("draw");
    assert_eq!(rig.ticks(3), "1: -empty +armed +loaded +aimed");
    assert_eq!(rig.int("shots"), 1);
}

#[test]
fn a_submachine_forgets_its_history_and_its_deferred_events() {
    let sub = "
initial: p.h
states:
  p:
    states:
      h: { history: shallow }
      x: { on: { next: y, ping: { do: emit ping } } }
      y: { defer: [ping] }";
    let mut rig = Rig::with("states: { a: { machines: [sub], on: { again: a } } }", &[("sub", sub)]);
    rig.step("next");
    rig.step("ping");
    rig.send("again");
    assert_eq!(rig.ticks(3), "1: -y -p -a +a +p +x");
}

#[test]
fn a_submachines_variables_exist_from_the_spawn() {
    let main = "states: { a: { on: { draw: b } }, b: { machines: [gun] } }";
    assert_eq!(Rig::with(main, &[("gun", GUN), ("sight", SIGHT)]).int("shots"), 0);
}

#[test]
fn a_state_is_done_when_all_its_submachines_have_finished() {
    let timer =
        |time| format!("states: {{ going: {{ after: {{ {time}: over }} }}, over: {{ final: true }} }}");
    let main = "states: { a: { machines: [quick, slow], done: b }, b: {} }";
    let mut rig = Rig::with(main, &[("quick", &timer("0.1s")), ("slow", &timer("0.4s"))]);
    assert_eq!(
        rig.ticks(9),
        "1: -going +over finished:quick; 4: -going +over finished:slow; 5: -over -over -a +b"
    );
}

#[test]
fn a_raised_event_stays_in_its_own_machine() {
    let main =
        "states: { a: { machines: [torch], on: { go: { do: raise ping }, ping: { do: emit main } } } }";
    let mut rig = Rig::with(main, &[("torch", TORCH)]);
    rig.send("go");
    assert_eq!(rig.ticks(3), "2: main");
}

#[test]
fn a_guard_reads_its_own_charts_state_before_a_namesake() {
    let main = "states: { a: { machines: [torch], on: { go: { if: in(lit), to: lit } } }, lit: {} }";
    assert_eq!(Rig::with(main, &[("torch", TORCH)]).step("go"), "");
}
