//! Loads and restores, when actors are the children of others or of a stage.

use bevy::prelude::*;
use bevy_greenroom::prelude::*;

use crate::game::{Game, library};

const FILES: &[(&str, &str)] = &[
    ("base.experience.yaml", "{ base: true, children: [menu, level] }"),
    ("menu.experience.yaml", "title: Menu"),
    ("level.experience.yaml", "stages: [{ name: Build, task: build }]"),
    ("box.chart.yaml", "states: { shut: { on: { pry: open } }, open: {} }"),
    (
        "dog.chart.yaml",
        "{ vars: { prey: { type: actor } }, states: { running: { task: chase, with: { prey: prey } } } }",
    ),
];

#[derive(Reflect)]
struct Build;

#[derive(Reflect)]
struct Chase {
    prey: Option<Entity>,
}

#[derive(Component, Default)]
struct Open;

/// What the map gives a box, and no save holds.
#[derive(Component)]
struct Label(&'static str);

fn at(x: f32) -> Transform {
    Transform::from_xyz(x, 0.0, 0.0)
}

fn build(mut stages: Query<(Entity, &mut Task<Build>)>, mut commands: Commands) {
    for (stage, mut task) in &mut stages {
        for (x, label) in [(1.0, "taken"), (2.0, "moved"), (3.0, "plain"), (4.0, "pried")] {
            commands.spawn((Actor::new("box"), Label(label), at(x), ChildOf(stage)));
        }
        commands.spawn((Actor::new("box").name("safe"), Label("safe"), at(5.0), ChildOf(stage)));
        task.finish();
    }
}

fn yard() -> Game {
    let mut game = Game::new(FILES);
    game.mark_state::<Open>("open").add_task::<Build>("build").add_task::<Chase>("chase");
    game.add_systems(Update, build);
    game
}

fn enter(game: &mut Game, experience: &str) {
    game.greenroom().set_experience(experience);
    game.frames(8);
}

fn labelled(game: &mut Game, label: &str) -> Entity {
    let world = game.world_mut();
    world.query::<(Entity, &Label)>().iter(world).find(|(_, it)| it.0 == label).unwrap().0
}

#[test]
fn a_map_that_is_built_again_for_a_load_takes_up_the_saved_actors() {
    let mut game = yard();
    enter(&mut game, "level");
    let [taken, moved, pried, safe] = ["taken", "moved", "pried", "safe"].map(|it| labelled(&mut game, it));
    game.world_mut().despawn(taken);
    game.get::<Transform>(moved).translation.x = 2.25;
    game.get::<Transform>(safe).translation.x = 50.0;
    [pried, safe].into_iter().for_each(|it| game.greenroom().send(it, "pry"));
    game.spawn(Actor::new("dog").var("prey", safe));
    game.frames(2);
    let save = game.greenroom().save().unwrap();

    // The level's second visit is another run of its stage.
    enter(&mut game, "menu");
    enter(&mut game, "level");
    for mut game in [game, yard()] {
        game.greenroom().load(save.clone());
        game.frames(6);
        let world = game.world_mut();
        let mut boxes = world.query::<(&Label, &Transform, Has<Open>)>();
        let mut found = Vec::from_iter(boxes.iter(world).map(|it| (it.0.0, it.1.translation.x, it.2)));
        found.sort_by_key(|it| it.0);
        assert_eq!(
            found,
            [("moved", 2.25, false), ("plain", 3.0, false), ("pried", 4.0, true), ("safe", 50.0, true)]
        );
        assert_eq!(game.all::<With<Actor>>().len(), 5);
        assert_eq!(game.greenroom().runtime().unwrap().actors().count(), 5);
        let (dog, safe) = (game.only::<With<Task<Chase>>>(), labelled(&mut game, "safe"));
        assert_eq!(game.get::<Task<Chase>>(dog).prey, Some(safe));

        let stage = game.only::<With<Stage>>();
        let later = game.spawn((Actor::new("box"), at(1.0), ChildOf(stage)));
        game.frames(1);
        assert!(game.greenroom().is_in(later, "shut"));
        game.assert_no_mistakes();
    }
}

#[test]
fn a_change_of_files_leaves_a_map_whole_even_while_it_is_built_again() {
    let mut game = yard();
    enter(&mut game, "level");
    let safe = labelled(&mut game, "safe");
    game.greenroom().send(safe, "pry");
    game.frames(1);
    let mut later = yard();
    later.greenroom().load(game.greenroom().save().unwrap());
    for mut game in [game, later] {
        game.greenroom().reload(library(FILES));
        game.frames(4);
        assert_eq!(game.only::<With<Open>>(), labelled(&mut game, "safe"));
        assert_eq!((game.all::<With<Label>>().len(), game.all::<With<Actor>>().len()), (5, 5));
        game.assert_no_mistakes();
    }
}

#[test]
fn a_saved_actor_outlives_a_parent_that_is_not_in_the_save() {
    let mut game = yard();
    let cargo = game.spawn((Actor::new("box"), at(1.0)));
    game.frames(2);
    let save = game.greenroom().save().unwrap();
    let dog = game.spawn((Actor::new("dog"), at(7.0)));
    let jaws = game.spawn((at(0.5), ChildOf(dog)));
    game.world_mut().entity_mut(cargo).insert(ChildOf(jaws));
    game.frames(2);
    game.greenroom().load(save);
    game.frames(2);
    assert!(!game.exists(dog) && game.greenroom().is_in(cargo, "shut"));
    assert_eq!(game.get::<Transform>(cargo).translation.x, 1.0);
}

#[test]
fn a_load_puts_a_child_in_its_place_though_its_parent_is_younger() {
    let mut game = yard();
    let cargo = game.spawn((Actor::new("box"), at(1.0)));
    let cart = game.spawn((Actor::new("box"), at(10.0)));
    game.world_mut().entity_mut(cargo).insert(ChildOf(cart));
    game.frames(2);
    let save = game.greenroom().save().unwrap();
    game.get::<Transform>(cart).translation.x = 30.0;
    game.frames(1);
    game.greenroom().load(save);
    game.frames(2);
    assert_eq!([cart, cargo].map(|it| game.get::<Transform>(it).translation.x), [10.0, 1.0]);
}

#[test]
fn a_task_that_outlasts_a_restore_follows_an_actor_to_its_new_entity() {
    let mut game = yard();
    let prey = game.spawn(Actor::new("box").name("prey"));
    let dog = game.spawn(Actor::new("dog").var("prey", prey));
    game.frames(2);
    let snapshot = game.greenroom().runtime_mut().unwrap().snapshot();
    game.world_mut().despawn(prey);
    game.frames(1);
    game.greenroom().restore(snapshot);
    game.frames(1);
    let prey = game.greenroom().find("prey").unwrap();
    assert_eq!(game.get::<Task<Chase>>(dog).prey, Some(prey));
}
