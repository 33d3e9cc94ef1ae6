//! Finds the entities of an animator's joints, by their names and their places in the hierarchy.

use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;
use greenroom::pose::Skeleton;

use super::{Animated, Posed};
use crate::markers::alter;
use crate::{Actor, Greenroom, places};

/// On an animated actor whose joints should be sought again.
#[derive(Component)]
#[component(storage = "SparseSet")]
pub(crate) struct Unbound;

/// Which actor bound this joint last, and as which of its own.
#[derive(Component, Clone, Copy)]
struct Joint {
    actor: Entity,
    index: usize,
}

/// A scene may be spawned under an actor at any time, and again when its file changes.
pub(super) fn notice_part(
    insert: On<Insert, ChildOf>,
    parents: Query<&ChildOf>,
    actors: Query<Has<Animated>, With<Actor>>,
    mut commands: Commands,
) {
    let mut ancestors = parents.iter_ancestors(insert.entity).take(u16::MAX.into());
    if let Some((actor, true)) = ancestors.find_map(|entity| Some((entity, actors.get(entity).ok()?))) {
        commands.entity(actor).try_insert(Unbound);
    }
}

pub(super) fn bind(world: &mut World, unbound: &mut QueryState<Entity, With<Unbound>>) {
    for actor in Vec::from_iter(unbound.iter(world)) {
        let old = world.get_entity_mut(actor).ok().and_then(|mut it| it.remove::<Unbound>().take::<Posed>());
        let Some(animator) = world.resource::<Greenroom>().animator(actor) else { continue };
        let joints = animator.skeleton().map_or(Vec::new(), |skeleton| find_joints(world, actor, skeleton));
        let old_joints = old.as_ref().map_or(Vec::new(), |old| old.joints.clone());
        let posed = Posed::new(animator, joints.clone(), old).filter(|_| joints.iter().any(Option::is_some));
        for entity in old_joints.into_iter().flatten().filter(|&old| !joints.contains(&Some(old))) {
            if world.get::<Joint>(entity).is_some_and(|joint| joint.actor == actor) {
                alter(world, entity, |entity| _ = entity.remove::<Joint>());
            }
        }
        for (index, entity) in joints.into_iter().enumerate() {
            if let Some(entity) = entity {
                claim(world, entity, Joint { actor, index });
            }
        }
        if let Some(posed) = posed {
            alter(world, actor, |actor| _ = actor.insert(posed));
        }
    }
}

/// A model may move from one actor to another, and then the first must stop posing it.
fn claim(world: &mut World, entity: Entity, joint: Joint) {
    if let Some(&Joint { actor, index }) = world.get(entity)
        && let Some(mut posed) = world.get_mut::<Posed>(actor)
        && posed.joint(index) == Some(entity)
    {
        posed.joints[index] = None;
    }
    alter(world, entity, |entity| _ = entity.insert(joint));
}

/// Parents come first in a skeleton. A joint is sought below its parent's entity, so namesakes are told apart.
fn find_joints(world: &World, actor: Entity, skeleton: &Skeleton) -> Vec<Option<Entity>> {
    let (mut joints, mut taken) = (Vec::<Option<Entity>>::new(), EntityHashSet::new());
    for (joint, name) in skeleton.names().enumerate() {
        let node = skeleton.node(joint);
        // Bevy names a node that has no name in its own way, and lets two nodes share one.
        let (unnamed, shared) = (format!("GltfNode{node}"), name.strip_suffix(&format!("#{node}")));
        let fits = |own: &Name| [Some(name), Some(&unnamed), shared].contains(&Some(own.as_str()));
        let parent = skeleton.parent(joint).and_then(|parent| *joints.get(parent)?);
        let found = places::parts(world, parent.unwrap_or(actor)).find(|&part| {
            !taken.contains(&part) && world.get(part).is_some_and(fits) && is_node(world, part)
        });
        taken.extend(found);
        joints.push(found);
    }
    joints
}

/// Bevy puts a scene's nodes under a root that has the scene's name, which may also be a node's.
fn is_node(world: &World, entity: Entity) -> bool {
    #[cfg(feature = "scene")]
    if let Some(child_of) = world.get::<ChildOf>(entity)
        && world.get::<WorldAssetRoot>(child_of.parent()).is_some()
        && let Some(children) = world.get::<Children>(entity)
    {
        return children.iter().all(|child| world.get::<Name>(child) != world.get::<Name>(entity));
    }
    world.get::<Transform>(entity).is_some()
}
