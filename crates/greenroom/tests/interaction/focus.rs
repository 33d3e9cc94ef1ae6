//! Which object a press uses.

use greenroom::{ActorId, Name, Queries, Refusal, UsePhase};

use crate::room::{ANYWHERE, PLAYER, Room};

/// The thing has priority 0, and `prize` has 2.
fn room_with(focus: &str) -> Room {
    let (player, prize) = (format!("interactor: {{ {focus} }}"), format!("priority: 2\n{ANYWHERE}"));
    Room::with(ANYWHERE, &player, &[("prize.object.yaml", &prize)])
}

#[test]
fn the_highest_priority_among_the_usable_takes_the_focus() {
    let mut room = room_with("");
    room.tick(1);
    let prize = room.add_object("prize", 0.5, 0.5);
    room.tick(1);
    assert_eq!(room.focus(), Some(prize));
    room.set(prize, "object.enabled", false);
    room.tick(1);
    assert_eq!(room.focus(), Some(room.thing));
}

#[test]
fn scores_are_multiplied_and_added() {
    let cases = [("distance: 1", false), ("distance: 100", true), ("angle: 1", false), ("angle: 100", true)];
    for (test, does_thing_win) in cases {
        let mut room = room_with(&format!("focus: {{ priority: 1, {test} }}"));
        let prize = room.add_object("prize", 0.5, 0.5);
        room.tick(1);
        assert_eq!(room.focus(), Some(if does_thing_win { room.thing } else { prize }), "{test}");
    }
}

#[test]
fn the_games_own_score_is_at_least_zero() {
    struct Threat(ActorId, f32);
    impl Queries for Threat {
        fn score(&self, test: Name, object: ActorId, _: ActorId) -> f32 {
            if test == "threat" && object == self.0 { self.1 } else { 0.0 }
        }
    }
    let mut room = room_with("focus: { priority: 1, threat: 2 }");
    let (thing, prize) = (room.thing, room.add_object("prize", 0.5, 0.5));
    for (object, score, winner) in [(thing, 1.5, thing), (prize, -9.0, prize), (thing, f32::NAN, prize)] {
        room.queries = Box::new(Threat(object, score));
        room.tick(1);
        assert_eq!(room.focus(), Some(winner));
    }
}

#[test]
fn a_tie_goes_to_the_present_focus() {
    let mut room = Room::plain("");
    room.stand(0.0, -2.0, 170.0);
    room.add_object("thing", 0.17, -1.0);
    room.tick(1);
    assert_eq!(room.focus(), Some(room.thing));
}

#[test]
fn other_ties_go_by_angle_then_distance_then_id() {
    for (places, winner) in [
        ([(0.2, -1.0), (0.1, 0.5)], 1),
        ([(0.3, 0.1), (0.1, -1.3)], 1),
        ([(0.3, 0.0), (-0.3, 0.0)], 0),
        ([(-0.3, 0.0), (0.3, 0.0)], 0),
    ] {
        let mut room = Room::plain("");
        room.set(room.thing, "object.enabled", false);
        let objects = places.map(|(x, z)| room.add_object("thing", x, z));
        room.tick(1);
        assert_eq!(room.focus(), Some(objects[winner]), "{places:?}");
    }
}

#[test]
fn a_press_starts_one_use_of_the_focus_at_once() {
    let mut room = room_with("");
    let prize = room.add_object("prize", 0.5, 0.5);
    room.press();
    assert_eq!((room.phase(), room.task("work").object), (UsePhase::Acting, Some(prize)));
    room.press();
    assert_eq!((room.tasks().len(), room.refusal()), (1, Some(Refusal::Busy)));
}

#[test]
fn with_no_focus_the_refusal_is_that_of_the_object_that_got_furthest() {
    let locked = format!("usable_if: user.has_key\n{ANYWHERE}");
    let mut room = Room::with(ANYWHERE, PLAYER, &[("locked.object.yaml", &locked)]);
    room.stand(0.0, -9.0, 0.0);
    room.press();
    assert_eq!(room.refusal(), Some(Refusal::Distance));
    room.stand(0.0, -2.0, 0.0);
    room.press();
    assert_eq!(room.refusal(), Some(Refusal::Facing));
    room.add_object("locked", 0.0, -3.0);
    room.press();
    room.set(room.hero, "has_key", true);
    room.tick(5);
    assert_eq!(room.refusal(), Some(Refusal::Condition));
    room.press();
    assert_eq!(room.refusal(), None);
}
