//! An animation as its file has it: a curve for each property that moves.

use super::quaternion::{self, weighted_sum};
use crate::base::Time;

/// How far a compiled rotation may be from its curve, in radians.
const ROTATION_ERROR: f64 = 1e-3;
/// The same for a translation or a scale, as a share of the curve's largest key, or of 1 if that is more.
const VECTOR_ERROR: f64 = 1e-4;
/// How often the time between two keys may be halved to get there.
const MOST_HALVINGS: u32 = 16;

#[derive(Debug)]
pub(crate) struct Animation {
    pub(crate) name: String,
    pub(crate) length: Time,
    /// At most one for each property of each joint.
    pub(super) channels: Vec<Channel>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Property {
    Translation,
    Rotation,
    Scale,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Interpolation {
    Step,
    Linear,
    Cubic,
}

#[derive(Debug)]
pub(super) struct Channel {
    pub(super) joint: usize,
    pub(super) property: Property,
    pub(super) interpolation: Interpolation,
    /// In seconds. Never empty, and never falling.
    pub(super) times: Vec<f32>,
    /// One for each time, or for a cubic three: the tangent in, the value and the tangent out.
    pub(super) values: Vec<[f32; 4]>,
}

/// An instant, which has two sides where a curve jumps.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Moment {
    pub(super) time: f32,
    pub(super) is_after_jump: bool,
}

impl Moment {
    pub(super) fn at(time: f32) -> Self {
        Self { time, is_after_jump: true }
    }

    fn just_before(time: f32) -> Self {
        Self { time, is_after_jump: false }
    }
}

impl Channel {
    pub(super) fn is_constant(&self) -> bool {
        let is_cubic = self.interpolation == Interpolation::Cubic;
        let is_flat = |key: &[[f32; 4]]| key[0] == [0.0; 4] && key[2] == [0.0; 4];
        let first = self.key(0);
        (1..self.times.len()).all(|key| self.key(key) == first)
            && (!is_cubic || self.values.chunks(3).all(is_flat))
    }

    pub(super) fn value(&self, Moment { time, is_after_jump }: Moment) -> [f64; 4] {
        let next = self.times.partition_point(|&key| key < time || is_after_jump && key == time);
        if next == 0 || next == self.times.len() {
            return self.key(next.saturating_sub(1));
        }
        let last = next - 1;
        let span = f64::from(self.times[next]) - f64::from(self.times[last]);
        let t = (f64::from(time) - f64::from(self.times[last])) / span;
        match (self.interpolation, self.property) {
            (Interpolation::Step, _) => self.key(last),
            (Interpolation::Linear, Property::Rotation) => {
                quaternion::slerp(self.key(last), self.key(next), t)
            }
            (Interpolation::Linear, _) => weighted_sum(self.key(last), 1.0 - t, self.key(next), t),
            (Interpolation::Cubic, _) => {
                let raw = |index: usize| self.values[index].map(f64::from);
                let (ease, u) = (t * t * (3.0 - 2.0 * t), 1.0 - t);
                let ends = weighted_sum(raw(last * 3 + 1), 1.0 - ease, raw(next * 3 + 1), ease);
                let tangents = weighted_sum(raw(last * 3 + 2), t * u * u, raw(next * 3), -t * t * u);
                self.tidy(weighted_sum(ends, 1.0, tangents, span))
            }
        }
    }

    /// Gives the moments between which straight lines follow the curve, until `add` fails.
    pub(super) fn moments<E>(&self, add: &mut impl FnMut(Moment) -> Result<(), E>) -> Result<(), E> {
        let largest = (0..self.times.len()).flat_map(|key| self.key(key)).map(f64::abs).fold(1.0, f64::max);
        // Unit quaternions are half as far apart as their rotations.
        let error =
            if self.property == Property::Rotation { ROTATION_ERROR / 2.0 } else { VECTOR_ERROR * largest };
        let is_straight = self.interpolation == Interpolation::Linear && self.property != Property::Rotation;
        add(Moment::at(self.times[0]))?;
        for pair in self.times.windows(2) {
            if self.interpolation == Interpolation::Step || pair[0] == pair[1] {
                add(Moment::just_before(pair[1]))?;
            } else if !is_straight {
                // The margin covers the instants that are not probed.
                self.subdivide(pair[0], pair[1], 0.7 * error, MOST_HALVINGS, add)?;
            }
            add(Moment::at(pair[1]))?;
        }
        Ok(())
    }

    fn subdivide<E>(
        &self,
        start: f32,
        end: f32,
        error: f64,
        halvings: u32,
        add: &mut impl FnMut(Moment) -> Result<(), E>,
    ) -> Result<(), E> {
        let from = self.value(Moment::at(start));
        let to = self.facing(self.value(Moment::just_before(end)), from);
        let strays = |t: f64| {
            let line = self.tidy(weighted_sum(from, 1.0 - t, to, t));
            let curve = self.facing(self.value(Moment::at(start + (end - start) * t as f32)), line);
            let gap = weighted_sum(line, 1.0, curve, -1.0);
            quaternion::dot(gap, gap) > error * error
        };
        let middle = start.midpoint(end);
        if halvings > 0 && start < middle && middle < end && [0.25, 0.5, 0.75].into_iter().any(strays) {
            add(Moment::at(middle))?;
            self.subdivide(start, middle, error, halvings - 1, add)?;
            self.subdivide(middle, end, error, halvings - 1, add)?;
        }
        Ok(())
    }

    fn key(&self, key: usize) -> [f64; 4] {
        let index = if self.interpolation == Interpolation::Cubic { key * 3 + 1 } else { key };
        self.tidy(self.values[index].map(f64::from))
    }

    fn tidy(&self, value: [f64; 4]) -> [f64; 4] {
        if self.property == Property::Rotation { quaternion::normalized(value) } else { value }
    }

    /// The same value, written so that a straight line from `other` is the short way to it.
    pub(super) fn facing(&self, value: [f64; 4], other: [f64; 4]) -> [f64; 4] {
        if self.property == Property::Rotation { quaternion::facing(value, other) } else { value }
    }
}
