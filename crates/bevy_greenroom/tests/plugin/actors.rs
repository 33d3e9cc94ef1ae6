//! Entities and actors, calls, markers, emits and places.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use bevy_greenroom::prelude::*;

use crate::game::{Game, Heard};

const LAMP: (&str, &str) = (
    "lamp.chart.yaml",
    "
    vars: { watts: 40, friend: { type: actor }, spot: { type: vec3 } }
    events: { meet: { who: actor } }
    states:
      dark:
        on:
          flick: lit
          meet: { do: friend = event.who }
          breed: { do: spawn moth }
          smash: { do: despawn }
      lit:
        enter: emit buzz watts=watts by=friend tone='low_hum'
        exit: emit click
        on: { flick: dark }
        states: { warm: { after: { 0.5s: hot } }, hot: {} }
",
);
const MOTH: (&str, &str) = ("moth.chart.yaml", "states: { flying: { after: { 1s: { do: despawn } } } }");

#[derive(Component, Default)]
struct Lit;

#[derive(Component, Default)]
struct Hot;

#[derive(Reflect, Debug)]
enum Tone {
    Whine,
    LowHum,
}

#[derive(Reflect)]
struct Buzz {
    watts: f32,
    by: Option<Entity>,
    tone: Tone,
    #[reflect(default)]
    echo: bool,
}

#[derive(Reflect)]
struct Click;

fn place(game: &mut Game, entity: Entity) -> ([f32; 3], f32) {
    let greenroom = game.greenroom();
    let place = greenroom.runtime().unwrap().place(greenroom.id(entity).unwrap()).unwrap().unwrap();
    (<[f32; 3]>::from(place.at).map(|part| (part * 1e3).round() / 1e3), place.heading.round())
}

#[test]
fn markers_follow_states_by_name_and_by_path() {
    let mut game = Game::new(&[LAMP, MOTH]);
    game.mark_state::<Lit>("lit").mark_state::<Hot>("lit.hot");
    let lamp = game.spawn(Actor::new("lamp"));
    game.greenroom().send(lamp, "flick");
    game.frames(2);
    assert!(game.has::<Lit>(lamp) && !game.has::<Hot>(lamp));
    game.frames(32);
    assert!(game.has::<Lit>(lamp) && game.has::<Hot>(lamp) && game.greenroom().is_in(lamp, "hot"));
    game.greenroom().send(lamp, "flick");
    game.frames(1);
    assert!(!game.has::<Lit>(lamp) && !game.has::<Hot>(lamp));
    game.assert_no_mistakes();
}

#[test]
fn markers_follow_brains_and_objects_and_one_can_cover_two_states() {
    let door = (
        "door.object.yaml",
        "{ state: shut, sides: [{ actions: [{ state: shut, verb: open, then: ajar }] }] }",
    );
    let mut game = Game::new(&[("guard.brain.yaml", "initial: patrol"), door]);
    game.mark_state::<Lit>("patrol").mark_state::<Lit>("combat").mark_state::<Hot>("shut");
    game.add_observer(|_: On<Remove, Lit>, mut heard: ResMut<Heard>| heard.push("calm".into()));
    let (guard, door) = (game.spawn(Actor::new("guard")), game.spawn(Actor::new("door")));
    game.frames(1);
    assert!(game.has::<Lit>(guard) && game.has::<Hot>(door));
    game.greenroom().set(guard, "alert", "combat");
    game.greenroom().set(door, "object.state", "ajar");
    game.frames(1);
    assert!(game.greenroom().is_in(guard, "combat") && game.heard().is_empty() && !game.has::<Hot>(door));
    game.greenroom().set(guard, "health", 0.0);
    game.frames(1);
    assert_eq!(game.heard(), ["calm"]);
    game.assert_no_mistakes();
}

#[test]
fn an_emit_reaches_observers_on_its_entity_with_typed_fields() {
    let mut game = Game::new(&[LAMP, MOTH]);
    game.add_emit::<Buzz>("buzz");
    let (lamp, other) = (game.spawn(Actor::new("lamp").var("watts", 60)), game.spawn(Actor::new("lamp")));
    game.world_mut().entity_mut(lamp).observe(|buzz: On<Emitted<Buzz>>, mut heard: ResMut<Heard>| {
        heard.push(format!("{} {:?} {:?} {}", buzz.watts, buzz.by, buzz.tone, buzz.echo));
    });
    game.greenroom().send(lamp, Signal::new("meet").with("who", other));
    game.greenroom().send(lamp, "flick");
    game.greenroom().send(other, "flick");
    game.frames(2);
    assert_eq!(game.heard(), [format!("60 Some({other:?}) LowHum false")]);
    assert_eq!(game.greenroom().get(lamp, "friend"), Some(other));
    game.assert_no_mistakes();
}

#[test]
fn a_starting_value_may_be_an_entity_that_is_spawned_later() {
    let mut game = Game::new(&[LAMP, MOTH]);
    let later = game.spawn(());
    let lamp = game.spawn(Actor::new("lamp").name("desk").var("friend", later).var("spot", Vec3::X));
    game.world_mut().entity_mut(later).insert(Actor::new("lamp"));
    game.frames(1);
    let greenroom = game.greenroom();
    assert_eq!((greenroom.get(lamp, "friend"), greenroom.get(lamp, "spot")), (Some(later), Some(Vec3::X)));
    assert_eq!(greenroom.find("desk"), Some(lamp));
}

#[test]
fn a_call_waits_for_commands_that_have_not_been_applied() {
    let mut game = Game::new(&[LAMP, MOTH]);
    game.mark_state::<Lit>("lit");
    let spawn = |mut commands: Commands, mut greenroom: ResMut<Greenroom>| {
        let lamp = commands.spawn(Actor::new("lamp")).id();
        greenroom.send(lamp, "flick");
    };
    game.add_systems(FixedUpdate, spawn.run_if(run_once).before_ignore_deferred(GreenroomSystems::Tick));
    game.frames(3);
    game.only::<With<Lit>>();
    game.assert_no_mistakes();
}

#[test]
fn either_side_can_despawn_and_exit_actions_run_once() {
    let mut game = Game::new(&[LAMP, MOTH]);
    game.add_emit::<Click>("click");
    game.add_observer(|click: On<Emitted<Click>>, mut heard: ResMut<Heard>| {
        heard.push(click.entity.to_string())
    });
    let (lit, smashed) = (game.spawn(Actor::new("lamp")), game.spawn(Actor::new("lamp")));
    game.greenroom().send(lit, "flick");
    game.greenroom().send(smashed, "smash");
    game.frames(2);
    assert!(!game.exists(smashed));
    game.world_mut().despawn(lit);
    game.greenroom().send(lit, "flick");
    game.frames(4);
    assert_eq!(game.heard(), [lit.to_string()]);
    assert_eq!(game.greenroom().runtime().unwrap().actors().count(), 0);
    game.assert_no_mistakes();
}

#[test]
fn removing_or_replacing_the_component_keeps_the_entity() {
    let mut game = Game::new(&[LAMP, MOTH]);
    game.mark_state::<Lit>("lit").mark_state::<Hot>("flying");
    let entity = game.spawn(Actor::new("lamp"));
    game.greenroom().send(entity, "flick");
    game.frames(2);
    game.world_mut().entity_mut(entity).insert(Actor::new("moth"));
    game.frames(1);
    assert!(!game.has::<Lit>(entity) && game.has::<Hot>(entity) && game.has::<Controlled>(entity));
    game.world_mut().entity_mut(entity).remove::<Actor>();
    game.frames(1);
    assert!(!game.has::<Hot>(entity) && !game.has::<Controlled>(entity));
    assert_eq!(game.greenroom().runtime().unwrap().actors().count(), 0);
}

#[test]
fn an_actor_that_the_runtime_spawns_is_given_an_entity_and_dressed() {
    let mut game = Game::new(&[LAMP, MOTH]);
    game.mark_actor::<Hot>("moth").dress_actor("moth", |In(moth): In<Entity>, mut commands: Commands| {
        commands.entity(moth).with_child(Lit);
    });
    let lamp = game.spawn((Actor::new("lamp"), Transform::from_xyz(1.0, 2.0, 3.0)));
    game.greenroom().send(lamp, "breed");
    game.frames(2);
    let moth = game.only::<(With<Hot>, With<Children>)>();
    assert_eq!(game.world().get::<Actor>(moth).unwrap().kind(), "moth");
    assert_eq!(game.get::<Transform>(moth).translation, Vec3::new(1.0, 2.0, 3.0));
    game.frames(65);
    assert!(!game.exists(moth) && game.all::<With<Lit>>().is_empty());
}

#[test]
fn world_transforms_flow_in_within_the_tick_also_under_parents() {
    let mut game = Game::new(&[LAMP, MOTH]);
    let ship = game.spawn(Transform::from_xyz(10.0, 0.0, 0.0));
    let deck = game.spawn((Transform::from_xyz(0.0, 1.0, 0.0), ChildOf(ship)));
    let lamp =
        game.spawn((Actor::new("lamp"), Stationary, Transform::from_xyz(0.0, 0.0, -2.0), ChildOf(deck)));
    game.frames(3);
    assert_eq!(place(&mut game, lamp), ([10.0, 1.0, -2.0], 0.0));
    game.get::<Transform>(ship).rotate_y(-FRAC_PI_2);
    game.frames(1);
    assert_eq!(place(&mut game, lamp), ([12.0, 1.0, 0.0], 90.0));

    let dock = game.spawn(Transform::from_xyz(0.0, 0.0, 50.0));
    game.world_mut().entity_mut(deck).insert(ChildOf(dock));
    game.frames(1);
    assert_eq!(place(&mut game, lamp), ([0.0, 1.0, 48.0], 0.0));
    game.get::<Transform>(dock).translation.x = 5.0;
    game.frames(1);
    assert_eq!(place(&mut game, lamp), ([5.0, 1.0, 48.0], 0.0));
    game.world_mut().entity_mut(lamp).remove::<ChildOf>();
    game.frames(1);
    assert_eq!(place(&mut game, lamp), ([0.0, 0.0, -2.0], 0.0));
}

#[test]
fn idle_actors_stay_asleep_and_their_components_untouched() {
    let mut game = Game::new(&[LAMP, MOTH]);
    game.world_mut().spawn_batch((0..1000).map(|_| (Actor::new("lamp"), Transform::default())));
    game.frames(3);
    game.add_observer(|event: On<Happened>, mut heard: ResMut<Heard>| {
        heard.push(format!("{:?}", event.kind))
    });
    let spy =
        |changed: Query<(), Changed<Transform>>, greenroom: Res<Greenroom>, mut heard: ResMut<Heard>| {
            heard.push(format!("{} {}", changed.count(), greenroom.runtime().unwrap().awake_count()));
        };
    game.add_systems(FixedPreUpdate, spy);
    game.frames(3);
    assert_eq!(game.heard(), ["1000 0", "0 0", "0 0"]);
}

#[test]
fn mistakes_are_logged_once_and_the_game_goes_on() {
    let mut game = Game::new(&[LAMP, MOTH]);
    game.mark_state::<Lit>("litt").add_emit::<Buzz>("click");
    let (lamp, rock) = (game.spawn((Actor::new("lamp"), Transform::default())), game.spawn(()));
    let lamb = game.spawn(Actor::new("lamb"));
    game.frames(1);
    assert_eq!([lamp, lamb].map(|it| game.world().get::<Controlled>(it).is_some()), [true, false]);
    game.get::<Transform>(lamp).translation.x = f32::NAN;
    for _ in 0..4 {
        game.greenroom().send(lamp, "flik");
        game.greenroom().send(rock, "flick");
        game.greenroom().send(lamp, "flick");
        assert_eq!(game.greenroom().get::<bool>(lamp, "watts"), None);
        game.frames(1);
    }
    assert_eq!(
        game.greenroom().mistakes(),
        [
            "the app is set up for a name that no file has: there is no state named `litt`; did you mean `lit`?",
            "an actor `lamb` cannot start: there is no actor or definition named `lamb`; did you mean `lamp`?",
            "there is no event named `flik`; did you mean `flick`?",
            "`watts` is of type int, and cannot be read as `bool`",
            "`at` must be a finite number",
            &format!("entity {rock} was named in a call, but it has no `Actor`"),
            "the emit `click` is dropped: `Buzz` needs `watts`, `tone`, `echo`, which the file does not give",
        ]
    );
}

#[test]
fn an_actor_can_be_made_by_reflection() {
    let mut game = Game::new(&[LAMP, MOTH]);
    let entity = game.world_mut().spawn_empty().insert_reflect(Actor::new("lamp").to_dynamic()).id();
    game.frames(1);
    assert!(game.greenroom().is_in(entity, "dark"));
}
