//! Nested states, targets and final states.

use crate::rig::Rig;

const NESTED: &str = "
states:
  outer:
    initial: { to: b, do: emit initial }
    enter: emit enter
    on:
      outside: a
      inside: { to: a, internal: true }
      away: { to: other, internal: true }
    states:
      a: {}
      b: { on: { sibling: a, up: outer } }
  other: {}";

#[test]
fn an_initial_action_runs_between_the_parents_entry_and_the_childs() {
    assert_eq!(Rig::new(NESTED).opening, "+outer enter initial +b");
}

#[test]
fn a_transition_between_siblings_stays_in_their_parent() {
    assert_eq!(Rig::new(NESTED).step("sibling"), "-b +a");
}

#[test]
fn a_transition_to_a_child_leaves_the_parent_unless_it_is_internal() {
    assert_eq!(Rig::new(NESTED).step("outside"), "-b -outer +outer enter +a");
    assert_eq!(Rig::new(NESTED).step("inside"), "-b +a");
}

#[test]
fn internal_means_nothing_when_the_target_is_outside() {
    assert_eq!(Rig::new(NESTED).step("away"), "-b -outer +other");
}

#[test]
fn a_transition_to_the_parent_reenters_it() {
    assert_eq!(Rig::new(NESTED).step("up"), "-b -outer +outer enter initial +b");
}

#[test]
fn initial_may_name_a_deeper_state() {
    let rig = Rig::new("{ initial: b.y, states: { a: {}, b: { states: { x: {}, y: {} } } } }");
    assert_eq!(rig.opening, "+b +y");
}

#[test]
fn a_name_means_the_nearest_state_and_a_path_means_one() {
    let mut rig = Rig::new(
        "
states:
  left: { states: { idle: { on: { go: busy } }, busy: { on: { go: right.idle } } } }
  right: { states: { busy: {}, idle: { on: { go: busy } } } }",
    );
    for path in ["left.busy", "right.idle", "right.busy"] {
        rig.step("go");
        assert!(rig.is_in(path), "{path}");
    }
    assert!(rig.is_in("busy") && !rig.is_in("left.busy"));
}

const QUEST: &str = "
states:
  quest:
    done: { to: over, do: emit reward }
    on: { ping: { do: emit ping } }
    states:
      seeking: { on: { find: found } }
      found: { final: true }
  over: { final: true, enter: emit enter, exit: emit exit }";

#[test]
fn a_final_state_sets_off_its_parents_done_on_the_next_tick_ahead_of_the_queue() {
    let mut rig = Rig::new(QUEST);
    rig.send_all("find ping");
    assert_eq!(rig.ticks(4), "1: -seeking +found; 2: -found -quest reward +over enter finished:main");
}

#[test]
fn a_finished_machine_reads_as_in_its_final_state_and_takes_nothing_more() {
    let mut rig = Rig::new(QUEST);
    rig.step("find");
    assert!(!rig.call(|runtime, id| runtime.has_finished(id, "main").unwrap()));
    rig.tick();
    assert!(rig.call(|runtime, id| runtime.has_finished(id, "main").unwrap()));
    assert!(rig.is_in("over"));
    assert!(!rig.send("ping"));
    assert_eq!(rig.stop("main"), "exit -over");
}

#[test]
fn finishing_stops_what_the_root_runs() {
    let main = "
machines: [sub]
tick: emit tick
after: { 0.2s: { do: emit late } }
states: { a: { on: { go: over } }, over: { final: true } }";
    let mut rig = Rig::with(main, &[("sub", "states: { s: {} }")]);
    rig.send("go");
    assert_eq!(rig.ticks(4), "1: -a +over -s finished:main");
}

#[test]
fn a_done_event_has_a_name_that_any_state_can_take() {
    let mut rig = Rig::new(
        "
on: { done.state.quest: { do: emit heard } }
states:
  quest: { states: { seeking: { on: { find: found } }, found: { final: true } } }",
    );
    rig.send("find");
    assert_eq!(rig.ticks(4), "1: -seeking +found; 2: heard");
}

#[test]
fn done_is_not_set_off_by_a_deeper_states_end() {
    let mut rig = Rig::new(
        "
states:
  outer:
    done: over
    states:
      inner: { states: { end: { final: true } } }
  over: {}",
    );
    assert_eq!(rig.ticks(3), "");
}
