//! Holds, and the claims that they lead to.

use greenroom::{Refusal, UsePhase};

use crate::room::{ANYWHERE, PLAYER, Room};

fn progress(room: &Room) -> f32 {
    room.runtime.interactor(room.hero).unwrap().hold_progress()
}

#[test]
fn a_hold_fills_and_then_claims() {
    let mut room = Room::plain("hold: 0.4s");
    room.press();
    room.tick(3);
    assert_eq!((room.phase(), progress(&room), room.user()), (UsePhase::Holding, 0.75, None));
    room.tick(1);
    assert_eq!((room.phase(), progress(&room), room.user()), (UsePhase::Acting, 1.0, Some(room.hero)));
}

#[test]
fn a_hold_of_zero_skips_holding() {
    let mut room = Room::plain("hold: 0s");
    room.press();
    assert_eq!(room.story(), ["acting", "start work"]);
}

#[test]
fn letting_go_resets_a_hold() {
    let mut room = Room::plain("hold: 0.4s");
    room.press();
    room.tick(3);
    room.release();
    assert_eq!((room.phase(), progress(&room), room.refusal()), (UsePhase::None, 0.0, None));
    room.press();
    room.tick(3);
    assert_eq!(room.story(), ["holding", "aborted cancelled", "none", "holding"]);
}

#[test]
fn ceasing_to_qualify_resets_a_hold() {
    let thing = "
hold: 0.4s
usable_if: not user.has_key
sides: [{ arc: [-45, 45], actions: [{ task: front }] }, { actions: [{ task: back }] }]";
    type Change = fn(&mut Room);
    let changes: [(Change, &str); 5] = [
        (|room| room.stand(0.0, -4.0, 180.0), "refused distance"),
        (|room| room.stand(0.0, -2.0, 0.0), "refused facing"),
        (|room| room.stand_at_bearing(90.0), "refused side"),
        (|room| room.set(room.thing, "object.enabled", false), "refused disabled"),
        (|room| room.set(room.hero, "has_key", true), "refused condition"),
    ];
    for (change, refusal) in changes {
        let mut room = Room::new(thing);
        room.press();
        room.tick(3);
        change(&mut room);
        room.tick(9);
        assert_eq!(room.story(), ["holding", refusal, "none"]);
    }
}

#[test]
fn the_target_is_fixed_at_the_press() {
    let (thing, prize) = (format!("hold: 0.4s\n{ANYWHERE}"), format!("priority: 9\n{ANYWHERE}"));
    let mut room = Room::with(&thing, PLAYER, &[("prize.object.yaml", &prize)]);
    room.press();
    let prize = room.add_object("prize", 0.0, -1.0);
    room.tick(4);
    assert_eq!((room.focus(), room.user()), (Some(prize), Some(room.hero)));
    assert_eq!(room.runtime.interactor(room.hero).unwrap().target(), Some(room.thing));
}

#[test]
fn others_are_refused_while_an_object_is_claimed() {
    let mut room = Room::plain("");
    let rival = room.add_rival();
    room.tick(1);
    room.press_as(rival);
    room.tick(1);
    assert_eq!((room.view().visible, room.view().refusal), (true, Some(Refusal::InUse)));
    room.press();
    assert_eq!((room.refusal(), room.user()), (Some(Refusal::InUse), Some(rival)));
    room.tick(2);
    room.finish("work");
    room.tick(1);
    assert_eq!(room.focus(), Some(room.thing));
}

#[test]
fn the_first_hold_to_complete_wins() {
    let mut room = Room::plain("hold: 0.4s");
    let rival = room.add_rival();
    room.press_as(rival);
    room.tick(1);
    room.press();
    assert_eq!(room.phase(), UsePhase::Holding);
    room.tick(3);
    assert_eq!(
        (room.user(), room.phase(), room.refusal()),
        (Some(rival), UsePhase::None, Some(Refusal::InUse))
    );
}

#[test]
fn of_two_holds_that_complete_together_one_wins_even_an_instant_action() {
    let mut room = Room::new("hold: 0.2s\nsides: [{ actions: [{ do: [user.keys += 1, despawn] }] }]");
    let rival = room.add_rival();
    room.press_as(rival);
    room.press();
    room.tick(3);
    assert_eq!((room.keys(room.hero), room.keys(rival)), (1, 0));
}

#[test]
fn a_hold_of_zero_needs_no_unit() {
    let mut room = Room::plain("hold: 0");
    room.press();
    assert_eq!(room.phase(), UsePhase::Acting);
}
