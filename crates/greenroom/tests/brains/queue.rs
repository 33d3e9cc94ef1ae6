//! Requests that wait.

use greenroom::{Answer, Priority, Request, Vec3};

use crate::guard::Guard;
use crate::support::play;

const SLOW_TO_START: &str = "states: { idle: { min_time: 1s } }";

#[test]
fn waiting_out_a_minimum_time_is_not_a_failure() {
    let mut guard = Guard::classic("states: { idle: { min_time: 1s, tick: emit breath } }");
    assert_eq!(guard.request("patrol"), "queued");
    assert_eq!((guard.tick(9), guard.tick(1)), ("idle", "patrol"));
    assert_eq!(guard.brain().answer(), Some(Answer::Queued));
}

#[test]
fn the_highest_priority_goes_first() {
    let mut guard = Guard::classic(SLOW_TO_START);
    guard.request("patrol");
    guard.request("investigate");
    guard.news();
    guard.tick(20);
    assert_eq!(guard.news(), ["now investigate", "patrol blocked by priority"]);
}

#[test]
fn of_equals_the_oldest_goes_first() {
    for (first, second) in [("patrol", "investigate"), ("investigate", "patrol")] {
        let mut guard = Guard::classic(SLOW_TO_START);
        for state in [first, second, first] {
            guard.request(Request::new(state).priority(Priority::High));
        }
        guard.news();
        guard.tick(20);
        assert_eq!(guard.news(), [format!("now {first}"), format!("now {second}")]);
    }
}

#[test]
fn a_destination_has_one_entry_with_the_newest_payload() {
    let mut guard = Guard::classic(SLOW_TO_START);
    guard.request(Request::new("patrol").priority(Priority::High).place([1.0, 0.0, 0.0]));
    guard.request(Request::new("patrol").place([2.0, 0.0, 0.0]));
    guard.request("investigate");
    guard.news();
    guard.tick(20);
    assert_eq!(guard.news(), ["now patrol", "now investigate"]);
    assert_eq!(guard.runtime.get::<Vec3>(guard.id, "place"), Ok(Vec3::new(2.0, 0.0, 0.0)));
}

#[test]
fn an_entry_is_dropped_on_its_fourth_failure() {
    for (failures, state) in [(3, "patrol"), (4, "idle")] {
        let mut guard = Guard::classic(SLOW_TO_START);
        guard.request("patrol");
        guard.tick(2);
        guard.lock();
        guard.tick(failures);
        guard.unlock();
        assert_eq!(guard.tick(20), state);
    }
}

#[test]
fn a_request_made_during_a_transition_waits_for_it() {
    let mut guard = Guard::classic("states: { patrol: { enter: request combat, task: walk } }");
    guard.news();
    assert_eq!(guard.request("patrol"), "entered");
    assert_eq!(guard.news(), ["start walk", "now patrol"]);
    assert_eq!(guard.tick(1), "combat");
}

#[test]
fn a_tick_has_a_limited_number_of_transitions() {
    let ping_pong =
        "states: { idle: { enter: request patrol }, patrol: { priority: none, enter: request idle } }";
    for (key, most) in [("", 3), ("max_transitions_per_tick: 1", 1), ("max_transitions_per_tick: 255", 255)] {
        let mut guard = Guard::classic(&format!("{key}\n{ping_pong}"));
        guard.news();
        for _ in 0..6 {
            guard.tick(1);
            assert_eq!(guard.news().len(), most);
        }
    }
}

#[test]
fn the_games_own_calls_are_not_limited() {
    let mut guard = Guard::classic("max_transitions_per_tick: 1");
    assert_eq!(
        ["patrol", "investigate", "search", "combat"].map(|state| guard.request(state)),
        ["entered"; 4]
    );
}

#[test]
fn requests_from_other_actors_wait_when_the_limit_is_reached() {
    let boss = "states: { combat: { enter: [request guard patrol, request guard combat] } }";
    play(
        &[("guard.brain.yaml", "max_transitions_per_tick: 1"), ("boss.brain.yaml", boss)],
        r#"
actors: { guard: { brain: guard }, boss: { brain: boss } }
steps:
  - set boss.alert = "combat"
  - tick
  - expect guard.brain.state == "patrol" and guard.brain.answer == "queued"
  - tick
  - expect guard.brain.state == "combat"
"#,
    );
}

#[test]
fn a_want_for_the_same_state_takes_the_waiting_payload() {
    let mut guard = Guard::classic(SLOW_TO_START);
    guard.set("alert", "suspicious");
    guard.request(Request::new("investigate").place([4.0, 0.0, 0.0]));
    assert_eq!(guard.tick(10), "investigate");
    assert_eq!(guard.runtime.get::<Vec3>(guard.id, "place"), Ok(Vec3::new(4.0, 0.0, 0.0)));
}
