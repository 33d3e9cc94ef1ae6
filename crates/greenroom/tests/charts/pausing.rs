//! Pausing an actor, and the game.

use greenroom::Event;

use crate::rig::{Rig, ms};
use crate::support::library;

const MAIN: &str = "
states:
  a:
    machines: [sub]
    after: { 0.3s: { do: emit timeout } }
    on:
      ping: { do: emit ping age=event.age }
      go: { to: b, via: 0.3s }
      ask: { to: b, via: walk }
  b:
    enter: emit enter
    after: { 0.2s: { do: emit timeout } }";
const SUB: &str = "states: { s: { after: { 0.4s: { do: emit sub } } } }";

fn rig() -> Rig {
    Rig::with(MAIN, &[("sub", SUB), ("ticker", "states: { t: { tick: emit tick } }")])
}

/// The actor's own pause, and the game's.
const PAUSES: [fn(&mut Rig, bool); 2] =
    [|rig, paused| if paused { rig.pause("menu") } else { rig.resume("menu") }, Rig::pause_game];

#[test]
fn a_pause_stops_the_clock_of_machines_and_submachines() {
    for pause in PAUSES {
        let mut rig = rig();
        rig.tick();
        pause(&mut rig, true);
        assert!(rig.is_paused());
        assert_eq!(rig.ticks(9), "");
        pause(&mut rig, false);
        assert!(!rig.is_paused());
        assert_eq!(rig.ticks(9), "2: timeout; 3: sub");
    }
}

#[test]
fn events_queue_but_do_not_age() {
    for pause in PAUSES {
        let mut rig = rig();
        rig.start("ticker");
        rig.send(Event::new("ping").expire(ms(100)));
        pause(&mut rig, true);
        assert_eq!(rig.ticks(5), "");
        assert!(rig.send("ping"));
        assert_eq!(rig.ticks(5), "");
        pause(&mut rig, false);
        assert_eq!(rig.tick(), "ping(0.1) ping(0.1) tick");
    }
}

#[test]
fn always_rules_and_task_results_wait() {
    for pause in PAUSES {
        let mut rig = Rig::new(
            "{ vars: { n: 0 }, states: { a: { task: dig, done: { do: emit dug }, always: { if: n > 0, to: b } }, b: {} } }",
        );
        pause(&mut rig, true);
        rig.set("n", 1);
        rig.finish("dig");
        assert_eq!(rig.ticks(3), "");
        pause(&mut rig, false);
        assert_eq!(rig.tick(), "dug -a +b");
    }
}

#[test]
fn the_actors_other_systems_stop_too() {
    let files = [
        ("main.chart.yaml", "states: { a: {} }"),
        ("guard.brain.yaml", "{ initial: patrol, states: { patrol: { tick: emit step } } }"),
    ];
    let mut rig = Rig::of(library(&files));
    let guard = rig.call(|runtime, _| runtime.spawn("guard").unwrap());
    assert_eq!(rig.tick(), "step");
    rig.call(|runtime, _| runtime.pause(guard, "menu").unwrap());
    assert_eq!(rig.ticks(3), "");
}

#[test]
fn other_actors_go_on() {
    let mut rig = rig();
    rig.spawn("other", "ticker");
    rig.pause("menu");
    assert_eq!(rig.tick(), "tick");
}

#[test]
fn a_via_goes_on_while_the_actor_is_paused_and_then_its_target_waits() {
    let mut rig = rig();
    rig.step("go");
    rig.pause("menu");
    assert_eq!(rig.ticks(9), "3: +b enter");
    rig.resume("menu");
    assert_eq!(rig.ticks(9), "2: timeout");
}

#[test]
fn a_via_task_ends_while_the_actor_is_paused() {
    let mut rig = rig();
    rig.step("ask");
    rig.pause("menu");
    rig.ticks(5);
    rig.finish("walk");
    assert_eq!(rig.tick(), "+b enter");
}

#[test]
fn a_submachines_via_goes_on_too() {
    let mut rig = Rig::with("states: { top: { machines: [inner] } }", &[("inner", MAIN), ("sub", SUB)]);
    rig.step("go");
    rig.pause("menu");
    assert_eq!(rig.ticks(9), "3: +b enter");
}

#[test]
fn pauses_are_named_and_stack() {
    let mut rig = rig();
    for reason in ["menu", "cutscene", "menu"] {
        rig.pause(reason);
    }
    assert_eq!(rig.call(|runtime, id| runtime.pauses(id).unwrap().to_vec()), ["menu", "cutscene", "menu"]);
    assert!(rig.call(|runtime, id| runtime.resume(id, "stun")).is_err());
    rig.send("ping");
    for reason in ["menu", "menu", "cutscene"] {
        assert!(rig.is_paused());
        assert_eq!(rig.tick(), "");
        rig.resume(reason);
    }
    assert_eq!(rig.tick(), "ping(0.1)");
}

#[test]
fn pausing_the_game_stops_a_via() {
    let mut rig = rig();
    rig.step("go");
    rig.tick();
    rig.pause_game(true);
    assert_eq!(rig.ticks(9), "");
    rig.pause_game(false);
    assert_eq!(rig.ticks(3), "2: +b enter");
}

#[test]
fn an_actor_can_run_while_the_game_is_paused() {
    let mut rig = rig();
    rig.spawn("other", "ticker");
    rig.run_while_paused(true);
    rig.pause_game(true);
    assert!(!rig.is_paused());
    assert_eq!(rig.ticks(4), "3: timeout; 4: sub");
    rig.send("go");
    assert_eq!(rig.ticks(4), "1: -s -a; 4: +b enter");
}

#[test]
fn such_an_actors_own_pause_still_holds() {
    let mut rig = rig();
    rig.run_while_paused(true);
    rig.pause_game(true);
    rig.pause("menu");
    assert_eq!(rig.ticks(9), "");
    rig.resume("menu");
    assert_eq!(rig.ticks(3), "3: timeout");
}

#[test]
fn an_actors_own_pause_outlasts_the_games() {
    let mut rig = rig();
    rig.pause("menu");
    rig.pause_game(true);
    rig.ticks(2);
    rig.pause_game(false);
    assert_eq!(rig.ticks(9), "");
    rig.resume("menu");
    assert_eq!(rig.ticks(3), "3: timeout");
}

#[test]
fn changing_clocks_during_a_pause_loses_no_time() {
    let mut rig = rig();
    rig.tick();
    rig.pause_game(true);
    rig.ticks(9);
    rig.run_while_paused(true);
    assert_eq!(rig.tick(), "");
    rig.run_while_paused(false);
    assert_eq!(rig.ticks(9), "");
    rig.pause_game(false);
    assert_eq!(rig.ticks(3), "1: timeout; 2: sub");
}
