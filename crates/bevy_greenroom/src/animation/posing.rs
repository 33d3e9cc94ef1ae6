//! Works out each skeleton's pose for this frame, and writes it to the joints.

use bevy::prelude::*;
use bevy::tasks::ComputeTaskPool;
use greenroom::pose::Pose;
use greenroom::{AnimatorView, Poser};

use crate::Greenroom;
use crate::tick::Clock;

/// How many actors a thread poses at a time.
const SHARE: usize = 64;

/// The plugin adds this to an actor once it has found its animator's joints below it.
///
/// Spawn the model's scene on the actor's entity, or on a child. Joints are found by their `Name`, and their
/// transforms are written in every frame, in [`GreenroomSystems::Animate`](crate::GreenroomSystems::Animate).
#[derive(Component, Debug)]
pub struct Posed {
    poser: Poser,
    pub(super) joints: Vec<Option<Entity>>,
}

impl Posed {
    pub(super) fn new(
        animator: AnimatorView<'_>,
        joints: Vec<Option<Entity>>,
        old: Option<Self>,
    ) -> Option<Self> {
        let poser = old.map_or_else(|| Poser::new(animator), |old| Ok(old.poser)).ok()?;
        Some(Self { poser, joints })
    }

    /// The entity of a joint, by its index in the animator's skeleton. Make a sword its child.
    pub fn joint(&self, index: usize) -> Option<Entity> {
        *self.joints.get(index)?
    }

    /// For [swapping a clip](Poser::swap_clip) on this actor alone.
    pub fn poser_mut(&mut self) -> &mut Poser {
        &mut self.poser
    }

    /// Says whether it could. It cannot while its joints are those of an earlier skeleton.
    fn work_out(
        &mut self,
        animator: AnimatorView<'_>,
        ahead: greenroom::Time,
        pose: &mut Option<Pose>,
    ) -> bool {
        let skeleton = animator.skeleton().ok().filter(|it| it.joint_count() == self.joints.len());
        skeleton.is_some_and(|it| {
            self.poser.pose(animator, ahead, pose.get_or_insert_with(|| Pose::new(it))).is_ok()
        })
    }
}

/// Room for one actor's pose, on its way to the joints.
#[derive(Default)]
pub(super) struct Slot {
    pose: Option<Pose>,
    is_filled: bool,
}

/// Poses a batch of actors in parallel and writes their joints, and so on. The batches share their slots, which stay
/// in the cache as a pose for every actor would not.
pub(super) fn pose(
    mut actors: Populated<(Entity, &mut Posed)>,
    mut joints: Query<&mut Transform>,
    mut slots: Local<Vec<Slot>>,
    (greenroom, clock, time): (Res<Greenroom>, Res<Clock>, Option<Res<Time<Virtual>>>),
) {
    let ahead = time.map_or(default(), |time| clock.ahead(&time));
    let time_scale = greenroom::Name::new("time_scale");
    let fill = |actors: &mut [(Entity, &mut Posed)], slots: &mut [Slot]| {
        for ((entity, posed), slot) in actors.iter_mut().zip(slots) {
            let actor = greenroom.runtime().zip(greenroom.id(*entity));
            slot.is_filled = actor.is_some_and(|(runtime, id)| {
                let ahead = super::ahead_of(runtime, id, ahead, time_scale);
                runtime.animator(id).is_ok_and(|animator| posed.work_out(animator, ahead, &mut slot.pose))
            });
        }
    };

    let pool = ComputeTaskPool::try_get();
    slots.resize_with(SHARE * pool.map_or(1, |pool| pool.thread_num().max(1)), default);
    let mut actors = actors.iter_mut().map(|(entity, posed)| (entity, posed.into_inner()));
    let mut batch = Vec::new();
    while actors.len() > 0 {
        batch.extend(actors.by_ref().take(slots.len()));
        match pool.filter(|_| batch.len() > SHARE) {
            Some(pool) => drop(pool.scope(|scope| {
                for (actors, slots) in batch.chunks_mut(SHARE).zip(slots.chunks_mut(SHARE)) {
                    scope.spawn(async { fill(actors, slots) });
                }
            })),
            None => fill(&mut batch, &mut slots),
        }
        for ((_, posed), slot) in batch.drain(..).zip(&*slots) {
            if let Slot { pose: Some(pose), is_filled: true } = slot {
                write_joints(&posed.joints, pose, &mut joints);
            }
        }
    }
}

fn write_joints(entities: &[Option<Entity>], pose: &Pose, joints: &mut Query<&mut Transform>) {
    for (index, &entity) in entities.iter().enumerate() {
        if let Some(Ok(mut transform)) = entity.map(|entity| joints.get_mut(entity)) {
            let local = pose.get(index);
            // A joint that stands still then costs nothing to propagate.
            transform.set_if_neq(Transform {
                translation: Vec3::from_array(local.translation),
                rotation: Quat::from_array(local.rotation),
                scale: Vec3::from_array(local.scale),
            });
        }
    }
}
