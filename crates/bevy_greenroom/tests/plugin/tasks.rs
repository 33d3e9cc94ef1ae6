//! Tasks as components.

use bevy::prelude::*;
use bevy_greenroom::prelude::*;

use crate::game::{Game, Heard};

const WALKER: (&str, &str) = ("walker.chart.yaml", "
    vars: { goal: { type: vec3 } }
    states:
      walking: { task: walk_to, with: { at: goal }, done: there, failed: stuck, on: { halt: halted, again: walking } }
      there: {}
      stuck: {}
      halted: {}
");

#[derive(Reflect)]
struct WalkTo {
    at: Vec3,
}

fn walking() -> (Game, Entity) {
    let mut game = Game::new(&[WALKER]);
    game.add_task::<WalkTo>("walk_to");
    let walker = game.spawn(Actor::new("walker").var("goal", Vec3::Z));
    game.frames(1);
    (game, walker)
}

#[test]
fn a_task_is_a_component_with_its_arguments_until_it_is_finished() {
    let (mut game, walker) = walking();
    let mut task = game.get::<Task<WalkTo>>(walker);
    assert_eq!(task.at, Vec3::Z);
    task.finish();
    task.fail("too late");
    game.frames(1);
    assert!(game.greenroom().is_in(walker, "there") && !game.has::<Task<WalkTo>>(walker));
}

#[test]
fn a_task_fails_when_told_to_or_when_its_component_is_removed() {
    let fail = |game: &mut Game, walker: Entity| game.get::<Task<WalkTo>>(walker).fail("a wall");
    let remove =
        |game: &mut Game, walker: Entity| _ = game.world_mut().entity_mut(walker).remove::<Task<WalkTo>>();
    for end in [fail, remove] as [fn(&mut Game, Entity); 2] {
        let (mut game, walker) = walking();
        end(&mut game, walker);
        game.frames(1);
        assert!(game.greenroom().is_in(walker, "stuck") && !game.has::<Task<WalkTo>>(walker));
    }
}

#[test]
fn a_cancelled_task_is_removed_and_a_restarted_one_is_new() {
    let (mut game, walker) = walking();
    let first = game.get::<Task<WalkTo>>(walker).id();
    game.greenroom().set(walker, "goal", Vec3::X);
    game.greenroom().send(walker, "again");
    game.frames(2);
    let task = game.get::<Task<WalkTo>>(walker);
    assert!(task.id() != first && task.at == Vec3::X);
    game.greenroom().send(walker, "halt");
    game.frames(1);
    assert!(game.greenroom().is_in(walker, "halted") && !game.has::<Task<WalkTo>>(walker));
}

#[test]
fn an_entity_despawned_in_mid_task_cancels_it_and_harms_no_other() {
    let (mut game, walker) = walking();
    game.add_observer(|event: On<Happened>, mut heard: ResMut<Heard>| {
        if let EffectKind::TaskCancelled(task) = &event.kind {
            heard.push(format!("{} {:?}", task.name, event.entity));
        }
    });
    game.world_mut().despawn(walker);
    let next = game.spawn(Actor::new("walker"));
    game.frames(3);
    assert_eq!(game.heard(), [format!("walk_to Some({walker:?})")]);
    assert!(game.greenroom().is_in(next, "walking") && game.has::<Task<WalkTo>>(next));
    assert_eq!(game.greenroom().runtime().unwrap().tasks().len(), 1);
    game.assert_no_mistakes();
}

#[test]
fn an_observer_may_despawn_the_entity_as_its_task_arrives() {
    let mut game = Game::new(&[WALKER]);
    game.add_task::<WalkTo>("walk_to").add_observer(|add: On<Add, Task<WalkTo>>, mut commands: Commands| {
        commands.entity(add.entity).despawn();
    });
    game.spawn(Actor::new("walker"));
    game.frames(2);
    let runtime = game.greenroom().runtime().unwrap();
    assert_eq!((runtime.actors().count(), runtime.tasks().len()), (0, 0));
    game.assert_no_mistakes();
}

#[test]
fn two_tasks_of_one_type_take_turns() {
    let other = (
        "errand.chart.yaml",
        "states: { going: { task: walk_to, with: { at: 'vec3(7, 0, 0)' }, done: back }, back: {} }",
    );
    let mut game = Game::new(&[WALKER, other]);
    game.add_task::<WalkTo>("walk_to");
    let walker = game.spawn(Actor::new("walker").customized(|spawn| spawn.chart("errand")));
    for goal in [0.0, 7.0] {
        game.frames(1);
        let mut task = game.get::<Task<WalkTo>>(walker);
        assert_eq!(task.at.x, goal);
        task.finish();
    }
    game.frames(1);
    assert!(game.greenroom().is_in(walker, "there") && game.greenroom().is_in(walker, "back"));
}

#[test]
fn arguments_that_do_not_fit_fail_the_task_with_a_reason() {
    #[derive(Reflect)]
    struct Count {
        at: u32,
    }

    let mut game = Game::new(&[WALKER]);
    game.add_task::<Count>("walk_to");
    let walker = game.spawn(Actor::new("walker"));
    game.frames(2);
    assert!(game.greenroom().is_in(walker, "stuck"));
    assert_eq!(
        game.greenroom().mistakes(),
        ["the task `walk_to` fails: `at` is vec3(0, 0, 0), which does not fit the `u32` in `Count`"]
    );
}
