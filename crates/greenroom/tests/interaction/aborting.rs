//! Uses that are cut short.

use greenroom::{AbortCause, Fields, Refusal, UsePhase};

use crate::room::Room;

const PLAYER: &str = "
vars: { keys: 0, seated: false }
brain: mind
interactor: { able_if: not seated }";

fn door(keys: &str) -> Room {
    let action = "{ state: shut, task: swing, then: open, do: user.keys += 1 }";
    let door =
        format!("{keys}\nstate: shut\nsides: [{{ move: walk, start_action: with, actions: [{action}] }}]");
    let mut room = Room::with(&door, PLAYER, &[("mind.brain.yaml", "preset: classic")]);
    room.tick(1);
    room.press();
    room.story();
    room
}

type Interruption = fn(&mut Room);

const INTERRUPTIONS: [(&str, Interruption); 8] = [
    ("death", |room| room.set(room.hero, "health", 0.0)),
    ("stun", |room| _ = room.runtime.force(room.hero, "stunned").unwrap()),
    ("unable", |room| room.set(room.hero, "seated", true)),
    ("despawn", |room| room.runtime.despawn(room.hero).unwrap()),
    ("despawn", |room| room.runtime.despawn(room.thing).unwrap()),
    ("disconnect", |room| room.runtime.abort_use(room.hero, AbortCause::Disconnect).unwrap()),
    ("loss_of_control", |room| room.runtime.set_controlled(room.hero, false).unwrap()),
    ("state_changed", |room| room.set(room.thing, "object.state", "jammed")),
];

fn story_after(room: &mut Room, interrupt: Interruption) -> Vec<String> {
    interrupt(room);
    room.tick(20);
    room.story().into_iter().filter(|line| line != "state jammed").collect()
}

#[test]
fn every_cause_frees_the_claim_cancels_the_tasks_commits_nothing_and_reports_once() {
    for (cause, interrupt) in INTERRUPTIONS {
        let mut room = door("");
        let late = room.task("swing").id;
        let aborted = format!("aborted {cause}");
        assert_eq!(
            story_after(&mut room, interrupt),
            ["ending", "cancel walk", "cancel swing", &aborted, "none"]
        );

        room.runtime.finish(late, Fields::new());
        room.tick(1);
        assert_eq!(room.runtime.get(room.hero, "keys").unwrap_or(0_i64), 0);
        if let Ok(object) = room.runtime.object(room.thing) {
            assert_eq!(object.user(), None);
            assert_ne!(object.state(), Some("open".into()));
        }
    }
}

#[test]
fn every_cause_aborts_a_hold() {
    for (cause, interrupt) in INTERRUPTIONS {
        assert_eq!(story_after(&mut door("hold: 1s"), interrupt), [&format!("aborted {cause}"), "none"]);
    }
}

#[test]
fn a_user_out_of_reach_is_still_aborted() {
    let mut room = door("");
    room.stand(50.0, 0.0, 0.0);
    room.set(room.thing, "object.state", "jammed");
    assert_eq!((room.phase(), room.user()), (UsePhase::None, None));
}

#[test]
fn setting_the_same_state_aborts_nothing() {
    let mut room = door("");
    room.set(room.thing, "object.state", "shut");
    room.tick(1);
    assert_eq!(room.phase(), UsePhase::Acting);
}

#[test]
fn cancel_names_the_input_that_calls_a_use_off() {
    use UsePhase::{Acting, None};
    for (keys, phases) in
        [("", [Acting, Acting]), ("cancel: on_release", [None, Acting]), ("cancel: on_press", [Acting, None])]
    {
        let mut room = door(keys);
        room.release();
        let after_release = room.phase();
        room.press();
        assert_eq!([after_release, room.phase()], phases, "{keys}");
    }
}

#[test]
fn a_dead_stunned_or_unable_character_cannot_start() {
    for (_, interrupt) in &INTERRUPTIONS[..3] {
        let mut room = door("");
        interrupt(&mut room);
        room.tick(1);
        room.press();
        assert_eq!((room.phase(), room.refusal()), (UsePhase::None, Some(Refusal::Busy)));
    }
}
