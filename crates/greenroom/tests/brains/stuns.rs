//! Stuns.

use greenroom::{Request, Time};

use crate::guard::Guard;

fn stun(millis: u64) -> Request {
    Request::new("stunned").duration(Time::from_millis(millis))
}

#[test]
fn a_stun_outranks_the_alert_until_it_runs_out() {
    let mut guard = Guard::classic("vars: { alert: combat }");
    guard.request(stun(1000));
    assert_eq!((guard.tick(9), guard.brain().stun_left()), ("stunned", Time::from_millis(100)));
    assert_eq!((guard.tick(1), guard.brain().stun_left()), ("combat", Time::ZERO));
    assert_eq!(guard.blocks(), []);
}

#[test]
fn a_stun_with_no_duration_lasts_the_stun_time() {
    for (key, ticks) in [("", 20), ("stun_time: 0.5s", 5)] {
        let mut guard = Guard::classic(key);
        guard.request("stunned");
        assert_eq!((guard.tick(ticks - 1), guard.tick(1)), ("stunned", "idle"));
    }
}

#[test]
fn a_second_stun_keeps_the_longer_remaining_time() {
    let mut guard = Guard::classic("");
    guard.news();
    guard.request(stun(1000));
    guard.tick(5);
    assert_eq!(guard.request(stun(300)), "entered");
    assert_eq!(guard.brain().stun_left(), Time::from_millis(500));
    guard.request(stun(800));
    assert_eq!((guard.tick(7), guard.tick(1)), ("stunned", "idle"));
    assert_eq!(guard.news(), ["now stunned", "stunned for 1s", "stunned for 0.8s", "now idle"]);
}

#[test]
fn a_wounded_guard_comes_round_fleeing() {
    let mut guard = Guard::classic("vars: { alert: combat, health: 0.1 }");
    guard.request(stun(300));
    assert_eq!(guard.walk(), ["stunned", "stunned", "flee"]);
}

#[test]
fn a_classic_guard_comes_round_to_search_by_way_of_investigate() {
    let mut guard = Guard::classic("vars: { alert: alert }");
    guard.request(stun(100));
    assert_eq!(guard.walk(), ["investigate", "search"]);
}

#[test]
fn a_stun_outlasts_its_task() {
    let mut guard = Guard::classic("states: { stunned: { task: stagger } }");
    guard.request(stun(1000));
    guard.finish_task();
    assert_eq!((guard.tick(9), guard.tick(1)), ("stunned", "idle"));
}

#[test]
fn force_ends_a_stun() {
    let mut guard = Guard::classic("");
    guard.request(stun(5000));
    guard.force("patrol");
    assert_eq!((guard.tick(5), guard.brain().stun_left()), ("patrol", Time::ZERO));
}

#[test]
fn of_two_stuns_that_wait_the_longer_is_kept() {
    for stuns in [[stun(2000), stun(300)], [stun(300), stun(2000)], [Request::new("stunned"), stun(300)]] {
        let mut guard = Guard::classic("");
        guard.runtime.pause(guard.id, "hit_stop").unwrap();
        assert_eq!(stuns.map(|stun| guard.request(stun)), ["queued"; 2]);
        guard.runtime.resume(guard.id, "hit_stop").unwrap();
        assert_eq!((guard.tick(1), guard.brain().stun_left()), ("stunned", Time::from_secs(2)));
    }
}

#[test]
fn a_short_stun_that_overtakes_a_waiting_one_takes_its_length() {
    let mut guard = Guard::classic("states: { idle: { enter: request stunned duration=5s } }");
    guard.request(stun(300));
    assert_eq!(guard.brain().stun_left(), Time::from_secs(5));
}

#[test]
fn a_stun_that_max_time_cuts_short_gives_way_to_the_next_want() {
    let mut guard = Guard::classic("vars: { alert: combat }\nstates: { stunned: { max_time: 0.2s } }");
    guard.request(stun(5000));
    assert_eq!(guard.brain().stun_left(), Time::from_millis(200));
    assert_eq!(guard.walk(), ["stunned", "combat"]);
}

#[test]
fn with_immunity_a_stun_is_neither_lengthened_nor_soon_repeated() {
    let mut guard = Guard::standard("stun_time: 1s\nstun_immunity: 2s");
    assert_eq!(guard.request("stunned"), "entered");
    guard.tick(9);
    assert_eq!(guard.request("stunned"), "immune");
    assert_eq!(guard.tick(1), "idle");
    guard.tick(19);
    assert_eq!(guard.request("stunned"), "immune");
    guard.tick(1);
    assert_eq!(guard.request("stunned"), "entered");
}

#[test]
fn force_overrides_immunity() {
    let mut guard = Guard::standard("stun_time: 1s\nstun_immunity: 2s");
    guard.request("stunned");
    guard.tick(10);
    guard.force("stunned");
}
