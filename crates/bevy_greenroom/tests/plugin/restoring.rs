//! After a restore or a load, the world agrees with the runtime.

use bevy::prelude::*;
use bevy_greenroom::prelude::*;

use crate::experiences::{Build, Screen, in_the_menu, screen};
use crate::game::{Game, Heard};

const MINER: (&str, &str) = (
    "miner.chart.yaml",
    "
    states:
      digging: { task: dig, with: { depth: 3 }, done: resting }
      resting: { on: { leave: { do: despawn } } }
",
);

#[derive(Component, Default)]
struct Digging;

#[derive(Component, Default)]
struct Helmet;

#[derive(Reflect)]
struct Dig {
    depth: u32,
}

fn mine() -> Game {
    let mut game = Game::new(&[MINER]);
    game.mark_state::<Digging>("digging").mark_actor::<Helmet>("miner").add_task::<Dig>("dig");
    game
}

/// `keep` notes the state, and gives what brings it back.
fn go_back<Back: FnOnce(&mut Greenroom)>(keep: impl FnOnce(&mut Greenroom) -> Back, restarts_tasks: bool) {
    let mut game = mine();
    let [steady, mover, quitter] =
        [1.0, 2.0, 3.0].map(|x| game.spawn((Actor::new("miner"), Transform::from_xyz(x, 0.0, 0.0))));
    game.frames(2);
    game.get::<Task<Dig>>(steady).depth = 99;
    let back = keep(game.greenroom());

    game.get::<Transform>(mover).translation.x = 20.0;
    [mover, quitter].into_iter().for_each(|miner| game.get::<Task<Dig>>(miner).finish());
    game.frames(1);
    game.greenroom().send(quitter, "leave");
    let latecomer = game.spawn(Actor::new("miner"));
    game.frames(1);
    assert!(!game.exists(quitter) && !game.has::<Digging>(mover));

    back(game.greenroom());
    game.frames(2);
    assert!(!game.exists(latecomer));
    let miners = game.all::<(With<Digging>, With<Helmet>, With<Task<Dig>>, With<Controlled>)>();
    let mut found = Vec::from_iter(miners.iter().map(|&it| game.get::<Transform>(it).translation.x as u32));
    found.sort_unstable();
    assert_eq!((found, game.all::<With<Actor>>().len()), (vec![1, 2, 3], 3));
    assert_eq!(game.get::<Task<Dig>>(mover).depth, 3);
    assert_eq!(game.get::<Task<Dig>>(steady).depth, if restarts_tasks { 3 } else { 99 });

    miners.iter().for_each(|&miner| game.get::<Task<Dig>>(miner).finish());
    game.frames(1);
    assert!(miners.iter().all(|&miner| game.greenroom().is_in(miner, "resting")));
    game.assert_no_mistakes();
}

#[test]
fn entities_markers_and_tasks_follow_a_restore() {
    let keep = |greenroom: &mut Greenroom| {
        let snapshot = greenroom.runtime_mut().unwrap().snapshot();
        |greenroom: &mut Greenroom| greenroom.restore(snapshot)
    };
    go_back(keep, false);
}

#[test]
fn entities_markers_and_tasks_follow_a_load() {
    let keep = |greenroom: &mut Greenroom| {
        let save = greenroom.save().unwrap();
        |greenroom: &mut Greenroom| greenroom.load(save)
    };
    go_back(keep, true);
}

#[test]
fn a_level_that_is_spawned_with_a_load_is_matched_by_name() {
    let mut game = mine();
    let [_, ann] = ["bob", "ann"]
        .map(|name| game.spawn((Actor::new("miner").name(name), Transform::from_xyz(4.0, 0.0, 0.0))));
    game.frames(1);
    game.get::<Task<Dig>>(ann).finish();
    game.frames(1);

    let mut later = mine();
    let cart = later.spawn(Transform::from_xyz(3.0, 0.0, 0.0));
    let ann = later.spawn((Actor::new("miner").name("ann"), Transform::default(), ChildOf(cart)));
    later.greenroom().load(game.greenroom().save().unwrap());
    later.frames(2);
    assert!(later.greenroom().is_in(ann, "resting") && !later.has::<Task<Dig>>(ann));
    assert_eq!(later.get::<Transform>(ann).translation, Vec3::X);
    assert_eq!(Some(later.only::<With<Digging>>()), later.greenroom().find("bob"));
    later.assert_no_mistakes();
}

#[test]
fn a_load_builds_the_map_again_only_where_it_is_missing() {
    let mut game = in_the_menu();
    game.greenroom().set_experience("level");
    game.frames(3);
    let stage = game.only::<With<Stage>>();
    game.get::<Task<Build>>(stage).finish();
    game.frames(3);
    let save = game.greenroom().save().unwrap().with_data("dusk");
    game.greenroom().load(save.clone());
    game.frames(2);
    assert!(game.only::<With<Stage>>() == stage && !game.has::<Task<Build>>(stage));

    let mut later = in_the_menu();
    later.add_observer(|loaded: On<SaveLoaded>, mut heard: ResMut<Heard>| {
        heard.push(format!("{:?} {}", loaded.result, loaded.save.data().escape_ascii()));
    });
    later.greenroom().load(save.clone());
    later.frames(5);
    assert_eq!((later.heard(), screen(&later)), (vec!["Ok([]) dusk".into()], Screen::Loading));
    assert_eq!(later.greenroom().runtime().unwrap().time(), save.time(), "ticks wait for the map");
    let stage = later.only::<With<Stage>>();
    later.get::<Task<Build>>(stage).finish();
    later.frames(2);
    assert!(screen(&later) == Screen::Level && later.greenroom().find("rat").is_some());
    later.greenroom().set_experience("menu");
    later.frames(6);
    assert_eq!(later.all::<Or<(With<Stage>, With<Actor>)>>(), []);
}
