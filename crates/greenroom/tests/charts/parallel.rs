//! Regions, and conflicts between them.

use crate::rig::Rig;

const BODY: &str = "
states:
  body:
    parallel: true
    on:
      both: { do: emit body }
      shared: { do: emit shared }
      half: away
      leave: away
    states:
      legs:
        states:
          stand:
            on:
              both: { to: run, do: emit legs }
              half: run
              first: away
              second: run
              rivals: away
              mixed: { do: emit handler }
              cross: aim
          run: {}
      arms:
        states:
          rest:
            on:
              both: { to: aim, do: emit arms }
              first: aim
              second: away
              rivals: elsewhere
              mixed: away
              deeper: aim
          aim: {}
  away: { on: { pair: { to: [aim, run] }, one: aim } }
  elsewhere: {}
on: { deeper: elsewhere }";
const LEFT: &str = "-rest -arms -stand -legs -body";

fn after(event: &str) -> String {
    Rig::new(BODY).step(event)
}

#[test]
fn regions_are_entered_in_file_order_and_left_in_reverse() {
    assert_eq!(Rig::new(BODY).opening, "+body +legs +stand +arms +rest");
    assert_eq!(after("leave"), format!("{LEFT} +away"));
}

#[test]
fn one_event_moves_every_region_in_one_step() {
    assert_eq!(after("both"), "-rest -stand legs arms +run +aim");
}

#[test]
fn a_rule_that_all_regions_find_runs_once() {
    assert_eq!(after("shared"), "shared");
}

#[test]
fn of_two_conflicting_transitions_the_earlier_region_wins() {
    assert_eq!(after("first"), format!("{LEFT} +away"));
    assert_eq!(after("second"), "-stand +run");
    assert_eq!(after("rivals"), format!("{LEFT} +away"));
}

#[test]
fn a_deeper_transition_beats_an_ancestors_whichever_region_it_is_in() {
    assert_eq!(after("half"), "-stand +run");
    assert_eq!(after("deeper"), "-rest +aim");
}

#[test]
fn a_handler_conflicts_with_nothing() {
    assert_eq!(after("mixed"), format!("{LEFT} handler +away"));
}

#[test]
fn a_transition_across_regions_reenters_the_parallel_state() {
    assert_eq!(after("cross"), format!("{LEFT} +body +legs +stand +arms +aim"));
}

#[test]
fn several_targets_are_entered_in_file_order_and_other_regions_by_default() {
    for (event, legs) in [("pair", "run"), ("one", "stand")] {
        let mut rig = Rig::new(BODY);
        rig.step("leave");
        assert_eq!(rig.step(event), format!("-away +body +legs +{legs} +arms +aim"));
    }
}

#[test]
fn all_guards_are_read_before_any_region_moves() {
    let mut rig = Rig::new(
        "
vars: { n: 0 }
parallel: true
states:
  left: { states: { a: { on: { go: { to: b, do: n = 1 } } }, b: {} } }
  right: { states: { c: { on: { go: { if: n == 0 and in(a), to: d } } }, d: {} } }",
    );
    assert_eq!(rig.step("go"), "-c -a +b +d");
}

#[test]
fn one_regions_deferral_sets_the_event_aside_for_all() {
    let mut rig = Rig::new(
        "
parallel: true
states:
  left: { on: { ping: { do: emit ping } } }
  right: { states: { a: { defer: [ping], on: { go: b } }, b: {} } }",
    );
    rig.send_all("ping go");
    assert_eq!(rig.ticks(3), "1: -a +b; 2: ping");
}

#[test]
fn a_parallel_state_is_done_after_all_its_regions() {
    let mut rig = Rig::new(
        "
states:
  both:
    parallel: true
    done: over
    states:
      left: { done: { do: emit left }, states: { a: { on: { x: b } }, b: { final: true } } }
      right: { done: { do: emit right }, states: { c: { on: { y: d } }, d: { final: true } } }
  over: {}",
    );
    rig.send("y");
    assert_eq!(rig.ticks(4), "1: -c +d; 2: right");
    rig.send("x");
    assert_eq!(rig.ticks(4), "1: -a +b; 2: left -d -right -b -left -both +over");
}
