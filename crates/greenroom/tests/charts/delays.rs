//! `send … delay=` and `cancel`.

use crate::rig::Rig;

const MAIN: &str = "
vars: { n: 1, wait: 0.3 }
events: { ring: { n: int } }
on:
  ring: { do: emit ring n=event.n }
  set: { do: send ring n=n delay=0.3s id=alarm }
  other: { do: send ring n=9 delay=0.3s id=other }
  computed: { do: send ring n=n delay=wait }
  instant: { do: send ring n=n delay=0s }
  mixed: { do: [send ring n=1 delay=0.2s, send ring n=2 delay=0.15s, send ring n=3 delay=0.2s] }
  call: { do: send friend ring n=n delay=0.3s }
  unset: { do: cancel alarm }
  reset: { do: [cancel alarm, send ring n=5 delay=0.3s id=alarm] }
  undo: { do: [send ring delay=0.1s id=alarm, cancel alarm] }
states:
  a: { on: { go: b } }
  b: {}";

fn after(events: &str) -> Rig {
    let mut rig = Rig::new(MAIN);
    rig.step(events);
    rig
}

#[test]
fn a_delayed_event_is_as_prompt_as_a_timeout() {
    assert_eq!(after("set").ticks(9), "3: ring(1)");
    assert_eq!(after("computed").ticks(9), "3: ring(1)");
    assert_eq!(after("instant").ticks(9), "1: ring(1)");
}

#[test]
fn delayed_events_arrive_by_deadline_and_then_in_the_order_sent() {
    assert_eq!(after("mixed").ticks(9), "2: ring(2) ring(1) ring(3)");
}

#[test]
fn the_payload_is_worked_out_when_it_is_sent() {
    let mut rig = after("set");
    rig.set("n", 2);
    assert_eq!(rig.ticks(9), "3: ring(1)");
}

#[test]
fn a_delayed_event_outlives_the_state_that_sent_it() {
    assert_eq!(after("set go").ticks(9), "3: ring(1)");
}

#[test]
fn cancel_removes_all_with_that_id_and_no_others() {
    let mut rig = after("set other set");
    rig.send("unset");
    assert_eq!(rig.ticks(9), "3: ring(9)");
    assert_eq!(rig.step("unset"), "");
}

#[test]
fn sends_and_cancels_apply_in_the_order_written() {
    assert_eq!(after("undo").ticks(9), "");
    let mut rig = after("set");
    rig.send("reset");
    assert_eq!(rig.ticks(9), "4: ring(5)");
}

#[test]
fn a_delay_runs_on_the_senders_clock() {
    let mut rig = after("set");
    rig.tick();
    rig.pause("menu");
    assert_eq!(rig.ticks(9), "");
    rig.resume("menu");
    assert_eq!(rig.ticks(9), "2: ring(1)");
}

#[test]
fn another_actor_sees_it_on_the_tick_after_it_is_due() {
    let mut rig = Rig::new(MAIN);
    rig.spawn("friend", "main");
    rig.step("call");
    assert_eq!(rig.ticks(9), "4: ring(1)");
}

#[test]
fn it_dies_with_its_sender() {
    let mut rig = Rig::new(MAIN);
    rig.spawn("friend", "main");
    rig.step("call");
    rig.despawn();
    assert_eq!(rig.ticks(9), "");
}

#[test]
fn it_never_reaches_an_actor_that_took_the_addressees_place() {
    let mut rig = Rig::new(MAIN);
    let friend = rig.spawn("friend", "main");
    rig.step("call");
    rig.call(|runtime, _| runtime.despawn(friend).unwrap());
    rig.spawn("friend", "main");
    assert_eq!(rig.ticks(9), "");
}

#[test]
fn too_many_delayed_events_are_refused_and_reported() {
    let rig = Rig::new(
        "
pace: settle
vars: { n: 0 }
states:
  a: { always: { if: n < 4097, do: [n += 1, send ring delay=1s] }, on: { ring: {} } }",
    );
    assert_eq!(rig.warnings, ["`ring` is refused: the actor has 4096 delayed events already"]);
}

#[test]
fn it_outlives_the_machine_that_sent_it() {
    let mut rig = after("set");
    rig.stop("main");
    rig.start("main");
    assert_eq!(rig.ticks(9), "3: ring(1)");
}
