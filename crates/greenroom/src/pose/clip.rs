//! A clip, compiled so that sampling is one search and a run of straight lines.
//!
//! All joints share one list of frames. It has every key of every curve, and more wherever a straight line
//! would stray from one. Properties that never move are stored once.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use wide::f32x4;

use super::channel::{Animation, Channel, Moment, Property};
use super::lanes::{Group, LANES, Rotations, Vectors, Wide};
use super::model::Budget;
use super::specks::narrowed;
use super::{ModelError, Pose, Skeleton};
use crate::base::Time;

/// An animation of one [`Skeleton`]. A clone is cheap.
#[derive(Clone)]
pub struct Clip(pub(super) Arc<Frames>);

#[derive(Clone)]
pub(super) struct Frames {
    length: Time,
    /// In seconds. Never empty, and never falling. A jump is two frames at one time.
    pub(super) times: Box<[f32]>,
    /// The first frame, whole.
    pub(super) first: Pose,
    pub(super) translations: Tracks<3>,
    pub(super) rotations: Tracks<4>,
    scales: Tracks<3>,
}

/// One property, for the groups of joints in which it moves.
#[derive(Clone)]
pub(super) struct Tracks<const N: usize> {
    groups: Box<[usize]>,
    /// For every group of the skeleton, its place among those. One that stands still has a place past the end.
    columns: Box<[u32]>,
    /// A row for each frame, with a key for each of `groups`. A rotation has the sign nearer to the row before.
    keys: Box<[Wide<N>]>,
}

/// A time, as the two frames around it.
#[derive(Clone, Copy)]
pub(super) struct Between {
    pub(super) last: usize,
    pub(super) next: usize,
    pub(super) fraction: f32,
}

/// A clip at one time. It works out each group's properties as they are read, so a blend needs no pose to hold them.
#[derive(Clone, Copy)]
pub(crate) struct Still<'a> {
    frames: &'a Frames,
    at: Between,
}

impl Clip {
    /// The time of its last key. A clip that is a single pose may have no length.
    pub fn length(&self) -> Time {
        self.0.length
    }

    /// Writes the pose at `time`, or the last one if that is past the end. A joint that the clip does not
    /// animate is at rest.
    pub fn sample(&self, time: Time, pose: &mut Pose) {
        self.at(time).write(pose);
    }

    #[inline]
    pub(crate) fn at(&self, time: Time) -> Still<'_> {
        let frames = &*self.0;
        Still { frames, at: frames.locate(if time < frames.length { time.as_secs_f32() } else { f32::MAX }) }
    }

    /// The pose that it starts in.
    pub(crate) fn first_pose(&self) -> &Pose {
        &self.0.first
    }

    /// An animation of `source`, for the joints of `skeleton` that have the same names.
    pub(super) fn compile(
        animation: &Animation,
        source: &Skeleton,
        skeleton: &Skeleton,
        budget: &mut Budget,
    ) -> Result<Self, ModelError> {
        let joint_of = |channel: &Channel| skeleton.index_of(source.name(channel.joint));
        if !animation.channels.is_empty()
            && animation.channels.iter().all(|channel| joint_of(channel).is_none())
        {
            return Err(ModelError(format!("`{}` moves no joint that the skeleton has", animation.name)));
        }
        let mut first = Pose::new(skeleton);
        budget.spend(first.groups.len(), size_of::<Group>())?;
        let mut moving = Vec::new();
        for channel in &animation.channels {
            let Some(joint) = joint_of(channel) else { continue };
            let (group, value) = (&mut first.groups[joint / LANES], channel.value(Moment::at(0.0)));
            match channel.property {
                Property::Translation => group.translation.set(joint % LANES, narrowed(value)),
                Property::Rotation => group.rotation.set(joint % LANES, narrowed(value)),
                Property::Scale => group.scale.set(joint % LANES, narrowed(value)),
            }
            moving.extend((!channel.is_constant()).then_some((joint, channel)));
        }

        let moments = moments(&moving, budget)?;
        let of = |property| moving.iter().copied().filter(move |(_, channel)| channel.property == property);
        Ok(Self(Arc::new(Frames {
            length: animation.length,
            times: moments.iter().map(|moment| moment.time).collect(),
            translations: Tracks::new(
                of(Property::Translation),
                &first,
                |it| it.translation,
                &moments,
                budget,
            )?,
            rotations: Tracks::new(of(Property::Rotation), &first, |it| it.rotation, &moments, budget)?,
            scales: Tracks::new(of(Property::Scale), &first, |it| it.scale, &moments, budget)?,
            first,
        })))
    }
}

impl Still<'_> {
    #[inline]
    pub(crate) fn write(self, pose: &mut Pose) {
        let Self { frames, at } = self;
        pose.copy_from(&frames.first);
        let groups = &mut pose.groups[..];
        frames.translations.sample(at, |group, value| groups[group].translation = value);
        frames.rotations.sample(at, |group, value| groups[group].rotation = value.normalized());
        frames.scales.sample(at, |group, value| groups[group].scale = value);
    }

    pub(super) fn first_pose(&self) -> &Pose {
        &self.frames.first
    }

    #[inline]
    pub(super) fn translations(self) -> impl Iterator<Item = Vectors> {
        self.frames.translations.values(self, |group| group.translation, |value| value)
    }

    #[inline]
    pub(super) fn rotations(self) -> impl Iterator<Item = Rotations> {
        self.frames.rotations.values(self, |group| group.rotation, Rotations::normalized)
    }

    #[inline]
    pub(super) fn scales(self) -> impl Iterator<Item = Vectors> {
        self.frames.scales.values(self, |group| group.scale, |value| value)
    }
}

impl Frames {
    #[inline]
    pub(super) fn locate(&self, time: f32) -> Between {
        let passed = self.times.partition_point(|&frame| frame <= time);
        let (last, next) = (passed.saturating_sub(1), passed.min(self.times.len() - 1));
        let (start, end) = (self.times[last], self.times[next]);
        Between { last, next, fraction: if start < end { (time - start) / (end - start) } else { 0.0 } }
    }
}

impl<const N: usize> Tracks<N> {
    fn new<'a>(
        channels: impl Iterator<Item = (usize, &'a Channel)> + Clone,
        first: &Pose,
        property: impl Fn(&Group) -> Wide<N>,
        moments: &[Moment],
        budget: &mut Budget,
    ) -> Result<Self, ModelError> {
        let groups: BTreeSet<usize> = channels.clone().map(|(joint, _)| joint / LANES).collect();
        let groups: Box<[usize]> = groups.into_iter().collect();
        budget.spend(moments.len(), groups.len() * size_of::<Wide<N>>())?;
        let mut keys =
            Vec::from_iter(groups.iter().map(|&group| property(&first.groups[group]))).repeat(moments.len());
        let mut columns: Box<[u32]> = vec![u32::MAX; first.groups.len()].into();
        groups.iter().zip(0..).for_each(|(&group, column)| columns[group] = column);
        for (joint, channel) in channels {
            let column = columns[joint / LANES] as usize;
            let mut value = channel.value(Moment::at(0.0));
            for (row, &moment) in keys.chunks_mut(groups.len()).zip(moments) {
                value = channel.facing(channel.value(moment), value);
                row[column].set(joint % LANES, narrowed(value));
            }
        }
        Ok(Self { groups, columns, keys: keys.into() })
    }

    /// A group's key in each frame, or none if it stands still.
    pub(super) fn keys_of(&mut self, group: usize) -> impl Iterator<Item = &mut Wide<N>> {
        let column = self.groups.binary_search(&group).unwrap_or(self.keys.len());
        self.keys.iter_mut().skip(column).step_by(self.groups.len().max(1))
    }

    #[inline]
    fn row(&self, frame: usize) -> &[Wide<N>] {
        &self.keys[frame * self.groups.len()..][..self.groups.len()]
    }

    /// For the groups that move.
    #[inline]
    fn sample(&self, at: Between, mut write: impl FnMut(usize, Wide<N>)) {
        let fraction = f32x4::splat(at.fraction);
        for ((&group, last), &next) in self.groups.iter().zip(self.row(at.last)).zip(self.row(at.next)) {
            write(group, last.lerp(next, fraction));
        }
    }

    /// For every group.
    #[inline(always)]
    fn values(
        &self,
        Still { frames, at }: Still<'_>,
        property: impl Fn(&Group) -> Wide<N>,
        tidy: impl Fn(Wide<N>) -> Wide<N>,
    ) -> impl Iterator<Item = Wide<N>> {
        let (last, next, fraction) = (self.row(at.last), self.row(at.next), f32x4::splat(at.fraction));
        frames.first.groups.iter().zip(&self.columns).map(move |(first, &column)| {
            match last.get(column as usize).zip(next.get(column as usize)) {
                Some((last, &next)) => tidy(last.lerp(next, fraction)),
                None => property(first),
            }
        })
    }
}

/// The moments that any of the channels needs, in order.
fn moments(channels: &[(usize, &Channel)], budget: &mut Budget) -> Result<Vec<Moment>, ModelError> {
    // Times are never negative, so their bits sort as they do.
    let mut found = BTreeSet::from([(0, true)]);
    for (_, channel) in channels {
        channel.moments(&mut |Moment { time, is_after_jump }| {
            found.insert((time.to_bits(), is_after_jump));
            budget.spend(1, size_of::<Moment>())
        })?;
    }
    let moment = |(bits, is_after_jump)| Moment { time: f32::from_bits(bits), is_after_jump };
    Ok(found.into_iter().map(moment).collect())
}

impl fmt::Debug for Clip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Clip").field("length", &self.0.length).field("frames", &self.0.times.len()).finish()
    }
}
