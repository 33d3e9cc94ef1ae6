//! Transitions that take time.

use greenroom::Event;

use crate::rig::{Rig, ms};

const DOOR: &str = "
states:
  open:
    exit: emit exit
    on:
      pull: { to: closed, do: emit action, via: 0.3s }
      ask: { to: closed, do: emit action, via: swing }
  closed:
    enter: emit enter
    on: { knock: { do: emit knock } }";

#[test]
fn the_wait_comes_between_the_action_and_the_entry() {
    let mut rig = Rig::new(DOOR);
    assert_eq!(rig.step("pull"), "exit -open action");
    assert!(!rig.is_in("open") && !rig.is_in("closed"));
    assert_eq!(rig.ticks(9), "3: +closed enter");
}

#[test]
fn the_wait_may_be_a_task_and_ends_even_if_that_fails() {
    for end in [Rig::finish, Rig::fail] {
        let mut rig = Rig::new(DOOR);
        rig.send("ask");
        assert_eq!(rig.ticks(9), "1: exit -open action start:swing");
        end(&mut rig, "swing");
        assert_eq!(rig.log(), "");
        assert_eq!(rig.ticks(3), "1: +closed enter");
    }
}

#[test]
fn events_queue_and_age_meanwhile_and_arriving_ends_the_tick() {
    let mut rig = Rig::new(DOOR);
    rig.step("pull");
    assert!(rig.send("knock"));
    rig.send(Event::new("knock").expire(ms(300)));
    assert_eq!(rig.ticks(9), "3: +closed enter; 4: knock");
}

#[test]
fn the_whole_machine_waits() {
    let main = "
parallel: true
states:
  moving:
    states:
      a: { on: { go: { to: b, via: 0.3s } } }
      b: {}
  other:
    machines: [sub]
    tick: emit tick
    after: { 0.2s: { do: emit timeout } }
    on: { ping: { do: emit ping } }";
    let mut rig = Rig::with(main, &[("sub", "states: { s: { on: { ping: { do: emit sub } } } }")]);
    rig.send_all("go ping");
    assert_eq!(rig.ticks(5), "1: -a; 4: +b; 5: ping tick sub timeout");
}

#[test]
fn the_actors_other_machines_go_on() {
    let mut rig = Rig::with(DOOR, &[("other", "states: { s: { on: { knock: { do: emit other } } } }")]);
    rig.start("other");
    rig.step("pull");
    assert_eq!(rig.step("knock"), "other");
}

#[test]
fn the_target_still_reads_the_event_and_the_task_takes_arguments() {
    let mut rig = Rig::new(
        "
events: { go: { n: int } }
states:
  a: { on: { go: { to: b, via: { task: walk, with: { steps: event.n + 1 } } } } }
  b: { enter: emit arrived n=event.n }",
    );
    rig.send(Event::new("go").with("n", 7));
    assert_eq!(rig.tick(), "-a start:walk(8)");
    rig.finish("walk");
    assert_eq!(rig.tick(), "+b arrived(7)");
}

#[test]
fn deferred_events_come_back_ahead_of_those_sent_meanwhile() {
    let mut rig = Rig::new(
        "
states:
  a: { defer: [old], on: { go: { to: b, via: 0.1s, do: raise own } } }
  b: { on: { old: { do: emit old }, new: { do: emit new }, own: { do: emit own } } }",
    );
    rig.step("old go");
    rig.send("new");
    assert_eq!(rig.ticks(3), "1: +b; 2: own old new");
}

#[test]
fn the_targets_timers_start_on_arrival() {
    let mut rig =
        Rig::new("states: { a: { always: { to: b, via: 0.2s } }, b: { after: { 0.2s: c } }, c: {} }");
    assert_eq!(rig.ticks(9), "1: -a; 3: +b; 5: -b +c");
}

#[test]
fn transitions_taken_together_wait_for_the_slowest() {
    let mut rig = Rig::new(
        "
parallel: true
states:
  left: { states: { a: { on: { go: { to: b, via: 0.3s } } }, b: {} } }
  middle: { states: { c: { on: { go: d } }, d: {} } }
  right: { states: { e: { on: { go: { to: f, via: 0.1s } } }, f: {} } }",
    );
    rig.send("go");
    assert_eq!(rig.ticks(9), "1: -e -c -a; 4: +b +d +f");
}

#[test]
fn stopping_the_machine_cancels_the_wait() {
    for (event, expected) in [("pull", ""), ("ask", "cancel:swing")] {
        let mut rig = Rig::new(DOOR);
        rig.step(event);
        assert_eq!(rig.stop("main"), expected);
        assert_eq!(rig.ticks(9), "");
    }
}

#[test]
fn leaving_a_state_cancels_its_submachines_wait() {
    let mut rig = Rig::with("states: { a: { machines: [door], on: { go: b } }, b: {} }", &[("door", DOOR)]);
    rig.step("ask");
    assert_eq!(rig.step("go"), "cancel:swing -a +b");
}
