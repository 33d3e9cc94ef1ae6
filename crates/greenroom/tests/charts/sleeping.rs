//! An idle actor costs nothing, and wakes on time.

use crate::rig::Rig;

const IDLE: &str = "
vars: { hp: 1, unwatched: 0 }
states:
  idle:
    always: { if: hp <= 0, to: over }
    defer: [held]
    on:
      ping: { do: emit ping }
      nap: napping
      work: working
      spin: spinning
      watch: watching
      travel: { to: idle, via: 1s }
      remind: { do: send ping delay=1s }
  napping: { after: { 1s: idle } }
  working: { task: dig, done: idle }
  spinning: { tick: emit tick, on: { rest: idle } }
  watching: { always: { if: time_in_state > 0.45, to: idle } }
  over: { final: true }";

/// Two ticks after the events.
fn asleep(events: &str) -> Rig {
    let mut rig = Rig::new(IDLE);
    rig.step(events);
    rig.ticks(2);
    assert!(!rig.is_awake(), "after `{events}`");
    rig
}

#[test]
fn an_event_wakes_an_idle_actor_for_one_tick() {
    let mut rig = asleep("");
    rig.send("ping");
    assert!(rig.is_awake());
    assert_eq!(rig.tick(), "ping");
    assert!(!rig.is_awake());
}

#[test]
fn only_a_change_to_a_watched_variable_wakes_it() {
    let mut rig = asleep("");
    rig.set("unwatched", 1);
    rig.set("hp", 1);
    assert!(!rig.is_awake());
    rig.set("hp", 0);
    assert_eq!(rig.ticks(3), "1: -idle +over finished:main");
    assert!(!rig.is_awake());
}

#[test]
fn a_deferred_event_does_not_keep_it_awake() {
    asleep("held");
}

#[test]
fn it_sleeps_until_a_tasks_result() {
    let mut rig = asleep("work");
    rig.finish("dig");
    assert_eq!(rig.tick(), "-working +idle");
}

const DEADLINES: [(&str, &str); 3] = [("nap", "-napping +idle"), ("travel", "+idle"), ("remind", "ping")];

#[test]
fn it_sleeps_until_a_deadline() {
    for (event, expected) in DEADLINES {
        let mut rig = asleep(event);
        assert_eq!(rig.ticks(7), "");
        assert!(!rig.is_awake());
        assert_eq!(rig.tick(), expected);
    }
}

#[test]
fn being_woken_early_does_not_lose_the_deadline() {
    for (event, expected) in DEADLINES {
        let mut rig = asleep(event);
        rig.set("hp", 2);
        assert_eq!(rig.ticks(9), format!("8: {expected}"));
    }
}

#[test]
fn it_wakes_on_time_after_a_pause_of_the_game_whether_short_or_long() {
    for (event, expected) in DEADLINES {
        for length in [0, 3, 8, 30] {
            let mut rig = asleep(event);
            rig.pause_game(true);
            assert_eq!(rig.ticks(length), "");
            rig.pause_game(false);
            assert_eq!(rig.ticks(9), format!("8: {expected}"));
        }
    }
}

#[test]
fn it_wakes_on_time_after_its_own_pause_whether_short_or_long() {
    for (event, expected) in [DEADLINES[0], DEADLINES[2]] {
        for length in [0, 3, 8, 30] {
            let mut rig = asleep(event);
            rig.pause("menu");
            assert_eq!(rig.ticks(length), "");
            assert!(!rig.is_awake());
            rig.resume("menu");
            assert_eq!(rig.ticks(2), "");
            assert!(!rig.is_awake());
            assert_eq!(rig.ticks(9), format!("6: {expected}"));
        }
    }
}

#[test]
fn events_that_wait_for_a_via_or_a_pause_do_not_keep_it_awake() {
    asleep("travel ping");
    let mut rig = asleep("");
    rig.pause("menu");
    rig.step("ping");
    assert!(!rig.is_awake());
}

#[test]
fn tick_actions_keep_it_awake_only_in_their_state() {
    let mut rig = asleep("");
    rig.step("spin");
    assert_eq!(rig.ticks(3), "1: tick; 2: tick; 3: tick");
    rig.step("rest");
    rig.tick();
    assert!(!rig.is_awake());
}

#[test]
fn a_guard_that_reads_the_time_keeps_it_awake_only_in_its_state() {
    let mut rig = asleep("");
    rig.step("watch");
    assert_eq!(rig.ticks(7), "5: -watching +idle");
    assert!(!rig.is_awake());
}

#[test]
fn the_deadlines_of_all_its_machines_are_kept() {
    let timer =
        |time, name| format!("states: {{ {name}: {{ after: {{ {time}: {{ do: emit {name} }} }} }} }}");
    let main = "states: { a: { machines: [sub], after: { 0.6s: { do: emit main } } } }";
    let mut rig = Rig::with(main, &[("sub", &timer("0.9s", "sub")), ("other", &timer("0.3s", "other"))]);
    rig.start("other");
    rig.tick();
    assert!(!rig.is_awake());
    assert_eq!(rig.ticks(12), "2: other; 5: main; 8: sub");
}

#[test]
fn another_machines_state_wakes_a_guard_that_reads_it() {
    let main = "states: { waiting: { always: { if: in(lit), to: seen } }, seen: {} }";
    let mut rig = Rig::with(main, &[("lamp", "states: { dark: { after: { 0.5s: lit } }, lit: {} }")]);
    rig.start("lamp");
    assert_eq!(rig.ticks(9), "5: -dark +lit; 6: -waiting +seen");
}
