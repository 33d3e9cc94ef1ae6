//! Several things in one frame: observers that act, many ticks or none, and changes of files.

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_greenroom::prelude::*;

use crate::game::{Game, Heard, TICK, library};

const FILES: &[(&str, &str)] = &[
    (
        "bell.chart.yaml",
        "
        pace: settle
        events: { strike: { by: actor } }
        states:
          still: { on: { strike: struck } }
          struck: { enter: emit ding pitch=440, always: ringing }
          ringing: { after: { 0.0625s: still } }
    ",
    ),
    ("cook.chart.yaml", "states: { stirring: { task: stir, done: fed }, fed: {} }"),
    ("menu.actor.yaml", "{ charts: [bell], runs_while_paused: true }"),
];

#[derive(Component, Default)]
struct Struck;

#[derive(Reflect)]
struct Ding {
    pitch: u16,
}

#[derive(Reflect)]
struct Stir;

fn belfry() -> Game {
    let mut game = Game::new(FILES);
    game.add_emit::<Ding>("ding");
    game.add_observer(|ding: On<Emitted<Ding>>, mut heard: ResMut<Heard>| heard.push(ding.pitch.to_string()));
    game
}

#[test]
fn a_state_that_is_passed_through_shows_its_marker_to_observers() {
    let mut game = belfry();
    game.mark_state::<Struck>("struck")
        .add_observer(|_: On<Add, Struck>, mut heard: ResMut<Heard>| heard.push("on".into()))
        .add_observer(|_: On<Remove, Struck>, mut heard: ResMut<Heard>| heard.push("off".into()));
    let bell = game.spawn(Actor::new("bell"));
    game.greenroom().send(bell, "strike");
    game.frames(2);
    assert_eq!(game.heard(), ["on", "440", "off"]);
}

#[test]
fn an_emit_that_two_plugins_add_is_heard_once() {
    let mut game = belfry();
    game.add_emit::<Ding>("ding");
    let bell = game.spawn(Actor::new("bell"));
    game.greenroom().send(bell, "strike");
    game.frames(2);
    assert_eq!(game.heard(), ["440"]);
}

#[test]
fn an_observers_event_is_taken_by_the_next_tick_however_ticks_fall_into_frames() {
    for (frame, frames) in [(TICK / 4, 12), (TICK, 3), (TICK * 3, 1)] {
        let mut game = belfry();
        let bells = [(); 5].map(|()| game.spawn(Actor::new("bell")));
        game.add_observer(
            move |ding: On<Emitted<Ding>>, mut greenroom: ResMut<Greenroom>, mut commands: Commands| {
                let next = bells.into_iter().skip_while(|&bell| bell != ding.entity).nth(1).unwrap();
                greenroom.send(next, "strike");
                commands.entity(ding.entity).despawn();
            },
        );
        game.insert_resource(TimeUpdateStrategy::ManualDuration(frame)).update();
        game.greenroom().send(bells[0], "strike");
        game.frames(frames);
        assert_eq!(bells.map(|bell| game.exists(bell)), [false, false, false, true, true]);
        game.assert_no_mistakes();
    }
}

#[test]
fn an_observer_may_load_a_save_in_the_middle_of_a_ticks_effects() {
    let mut game = belfry();
    game.mark_state::<Struck>("ringing");
    let bells = [(); 2].map(|()| game.spawn(Actor::new("bell")));
    game.frames(2);
    let save = game.greenroom().save().unwrap();
    game.world_mut()
        .entity_mut(bells[0])
        .observe(move |_: On<Emitted<Ding>>, mut greenroom: ResMut<Greenroom>| greenroom.load(save.clone()));
    bells.into_iter().for_each(|bell| game.greenroom().send(bell, "strike"));
    game.frames(1);
    assert_eq!(game.heard(), ["440", "440"]);
    assert!(bells.iter().all(|&bell| game.greenroom().is_in(bell, "still") && !game.has::<Struck>(bell)));
}

#[test]
fn an_actor_that_is_replaced_in_mid_task_hands_on_its_name_and_starts_afresh() {
    let mut game = Game::new(FILES);
    game.add_task::<Stir>("stir").mark_state::<Struck>("stirring");
    let cook = || Actor::new("cook").name("chef");
    let first = game.spawn(cook());
    game.frames(2);
    game.world_mut().despawn(first);
    let second = game.spawn(cook());
    game.frames(1);
    game.get::<Task<Stir>>(second).finish();
    game.world_mut().entity_mut(second).insert(cook());
    game.frames(2);
    assert_eq!(game.greenroom().find("chef"), Some(game.only::<(With<Task<Stir>>, With<Struck>)>()));
    game.assert_no_mistakes();
}

#[test]
fn an_event_that_mentions_a_despawned_entity_is_not_held_back() {
    let mut game = belfry();
    let [bell, arrow] = [(); 2].map(|()| game.spawn(Actor::new("bell")));
    game.frames(2);
    game.world_mut().despawn(arrow);
    game.greenroom().send(bell, Signal::new("strike").with("by", arrow));
    game.frames(1);
    assert!(game.greenroom().is_in(bell, "ringing"));
    game.assert_no_mistakes();
}

#[test]
fn a_result_that_is_given_as_the_files_change_is_not_lost() {
    let mut game = Game::new(FILES);
    game.add_task::<Stir>("stir").add_observer(
        |add: On<Add, Task<Stir>>, mut tasks: Query<&mut Task<Stir>>| {
            tasks.get_mut(add.entity).unwrap().finish();
        },
    );
    game.frames(2);
    let cook = game.spawn(Actor::new("cook"));
    game.greenroom().reload(library(FILES));
    game.frames(3);
    assert!(game.greenroom().is_in(cook, "fed"));
}

#[test]
fn a_change_of_files_does_not_end_the_games_own_pause() {
    let mut game = belfry();
    game.greenroom().with_runtime(|runtime| runtime.set_game_paused(true));
    game.frames(2);
    game.greenroom().reload(library(FILES));
    game.frames(2);
    assert!(game.greenroom().runtime().unwrap().is_game_paused());
}

#[test]
fn time_at_no_speed_is_a_pause() {
    let mut game = belfry();
    let bells = ["bell", "menu"].map(|kind| game.spawn(Actor::new(kind)));
    game.frames(2);
    game.world_mut().resource_mut::<Time<Virtual>>().set_relative_speed(0.0);
    bells.into_iter().for_each(|bell| game.greenroom().send(bell, "strike"));
    game.frames(2);
    assert_eq!(bells.map(|bell| game.greenroom().is_in(bell, "ringing")), [false, true]);
}
