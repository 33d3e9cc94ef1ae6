//! Returning to where a state was left.

use crate::rig::Rig;

const GAME: &str = "
states:
  menu:
    on: { shallow: game.last, deep: game.exact, guided: game.guided, plain: game }
  game:
    enter: emit enter
    on: { quit: menu, again: exact }
    states:
      last: { history: shallow }
      exact: { history: deep }
      guided: { history: shallow, default: { to: fight, do: emit default } }
      walk: { on: { next: fight } }
      fight:
        states:
          block: { on: { next: strike } }
          strike: { after: { 0.3s: { do: emit timeout } } }";

fn left_while_striking() -> Rig {
    let mut rig = Rig::new(GAME);
    rig.send_all("plain next next quit");
    rig.ticks(4);
    rig
}

#[test]
fn shallow_history_restores_the_child_and_starts_it_afresh() {
    assert_eq!(left_while_striking().step("shallow"), "-menu +game enter +fight +block");
}

#[test]
fn deep_history_restores_the_leaves_with_new_timers() {
    let mut rig = left_while_striking();
    rig.send("deep");
    assert_eq!(rig.ticks(9), "1: -menu +game enter +fight +strike; 4: timeout");
}

#[test]
fn entering_the_parent_itself_ignores_history_and_leaving_it_rewrites_it() {
    let mut rig = left_while_striking();
    assert_eq!(rig.step("plain"), "-menu +game enter +walk");
    rig.step("quit");
    assert_eq!(rig.step("deep"), "-menu +game enter +walk");
}

#[test]
fn with_nothing_to_remember_history_leads_to_the_initial_state() {
    assert_eq!(Rig::new(GAME).step("deep"), "-menu +game enter +walk");
}

#[test]
fn a_default_applies_only_while_there_is_nothing_to_remember() {
    assert_eq!(Rig::new(GAME).step("guided"), "-menu +game enter default +fight +block");
    let mut rig = Rig::new(GAME);
    rig.step("plain");
    rig.step("quit");
    assert_eq!(rig.step("guided"), "-menu +game enter +walk");
}

#[test]
fn history_is_recorded_in_time_for_the_transition_that_leaves() {
    let mut rig = Rig::new(GAME);
    rig.step("plain");
    rig.step("next");
    assert_eq!(rig.step("again"), "-block -fight -game +game enter +fight +block");
    assert!(!rig.is_in("exact"));
}

#[test]
fn deep_history_restores_every_region() {
    let mut rig = Rig::new(
        "
states:
  both:
    parallel: true
    on: { quit: menu }
    states:
      left: { states: { a: { on: { go: b } }, b: {} } }
      right: { states: { c: { on: { go: d } }, d: {} } }
      exact: { history: deep }
      last: { history: shallow }
  menu: { on: { deep: exact, shallow: last } }",
    );
    rig.step("go");
    rig.step("quit");
    assert_eq!(rig.step("deep"), "-menu +both +left +b +right +d");
    rig.step("quit");
    assert_eq!(rig.step("shallow"), "-menu +both +left +a +right +c");
}

#[test]
fn an_inner_history_is_recorded_when_an_outer_state_is_left() {
    let mut rig = Rig::new(
        "
states:
  outer:
    on: { quit: menu }
    states:
      inner:
        initial: last
        states: { last: { history: shallow }, a: { on: { go: b } }, b: {} }
  menu: { on: { back: outer } }",
    );
    rig.step("go");
    rig.step("quit");
    assert_eq!(rig.step("back"), "-menu +outer +inner +b");
}
