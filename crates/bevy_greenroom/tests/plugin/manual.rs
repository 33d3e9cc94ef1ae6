//! The Rust that the manual quotes runs, and every example's files are sound.

use std::fs;

use bevy::prelude::*;
use bevy_greenroom::prelude::*;

use crate::game::{Game, Heard};

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Screen {
    #[default]
    Loading,
    Menu,
    Playing,
}

#[test]
fn the_manuals_actor_has_its_name_and_its_variable() {
    let mut game = Game::new(&[("door.actor.yaml", "vars: { locked: false }")]);
    game.add_systems(Startup, |mut commands: Commands| {
        commands.spawn((Actor::new("door").name("front").var("locked", true), Transform::default()));
    });
    game.frames(2);
    let door = game.greenroom().find("front").unwrap();
    assert_eq!(game.greenroom().get::<bool>(door, "locked"), Some(true));
}

#[test]
fn the_manuals_screens_follow_the_experience() {
    let mut app = Game::new(&[
        ("base.experience.yaml", "{ base: true, default: mode.heist, children: [menu, mode.heist] }"),
        ("menu.experience.yaml", "title: Menu"),
        ("mode.heist.experience.yaml", "stages: [feature: fog]"),
    ]);
    let roll_fog = |mut heard: ResMut<Heard>| heard.push("fog".into());
    app.init_state::<Screen>()
        .map_experience("menu", Screen::Menu)
        .map_experience("mode.heist", Screen::Playing)
        .map_loading(Screen::Loading)
        .add_systems(Update, roll_fog.run_if(has_feature("fog")));
    app.frames(5);
    assert_eq!(**app.world().resource::<State<Screen>>(), Screen::Playing);
    assert!(!app.heard().is_empty());
}

#[test]
#[cfg(feature = "replicon")]
fn the_manuals_multiplayer_game_runs_alone_until_it_connects() {
    use bevy_replicon::prelude::RepliconPlugins;

    let mut app = Game::new(&[("door.chart.yaml", "states: { shut: {} }")]);
    app.add_plugins((RepliconPlugins, GreenroomRepliconPlugin::default()));
    app.finish();
    let door = app.spawn(Actor::new("door"));
    app.frames(2);
    assert!(app.greenroom().is_in(door, "shut"));
}

#[test]
fn the_examples_files_have_no_warnings() {
    for folder in fs::read_dir("assets").unwrap() {
        let library = greenroom::Library::load(folder.unwrap().path()).unwrap();
        assert!(library.definition_count() > 0 && library.warnings().is_empty(), "{}", library.warnings());
    }
}
