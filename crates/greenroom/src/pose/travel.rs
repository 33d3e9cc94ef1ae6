//! Root motion: a clip's movement over the ground, taken out of its poses.

use std::sync::Arc;

use super::lanes::LANES;
use super::specks::{cleaned, narrowed};
use super::transform::{cross, dot};
use super::{Clip, Matrix, Skeleton, quaternion};
use crate::base::Vec3;

/// A movement over the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RootMotion {
    /// Along the model's own axes, as they were when the movement began. Y is always 0.
    pub translation: Vec3,
    /// Degrees to the right, like a [heading](crate::Place::heading).
    pub turn: f32,
}

impl RootMotion {
    /// This movement, and then another from where it ends.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        let stride = |Self { translation, turn }| Stride {
            x: translation.x.into(),
            z: translation.z.into(),
            yaw: -f64::from(turn).to_radians(),
        };
        stride(self).then(stride(next)).into()
    }
}

/// A movement, or a steady velocity that makes one. The yaw is in radians about +Y.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stride {
    x: f64,
    z: f64,
    yaw: f64,
}

impl Stride {
    pub(crate) fn then(self, next: Self) -> Self {
        self.plus(next.turned(self.yaw), 1.0)
    }

    pub(crate) fn plus(self, other: Self, weight: f64) -> Self {
        Self {
            x: self.x + other.x * weight,
            z: self.z + other.z * weight,
            yaw: self.yaw + other.yaw * weight,
        }
    }

    /// Seen from half-way through its turn, where short strides can be mixed with little error.
    pub(crate) fn centred(self) -> Self {
        self.turned(-self.yaw / 2.0)
    }

    pub(crate) fn uncentred(self) -> Self {
        self.turned(self.yaw / 2.0)
    }

    fn turned(self, angle: f64) -> Self {
        let (sin, cos) = libm::sincos(angle);
        Self { x: self.x * cos + self.z * sin, z: self.z * cos - self.x * sin, ..self }
    }

    fn inverse(self) -> Self {
        Self::default().plus(self.turned(-self.yaw), -1.0)
    }

    fn repeated(self, times: i64) -> Self {
        let (mut sum, mut step) = (Self::default(), if times < 0 { self.inverse() } else { self });
        let mut left = times.unsigned_abs();
        while left > 0 {
            if left % 2 == 1 {
                sum = sum.then(step);
            }
            (step, left) = (step.then(step), left / 2);
        }
        sum
    }
}

impl From<Stride> for RootMotion {
    fn from(Stride { x, z, yaw }: Stride) -> Self {
        Self { translation: Vec3::new(x as f32, 0.0, z as f32), turn: -yaw.to_degrees() as f32 }
    }
}

/// A clip that stays in place, and the path that it took.
#[derive(Clone, Debug)]
pub(crate) struct Travel {
    pub(crate) in_place: Clip,
    /// For each frame, where the root is in the model and how far it has turned since the first.
    path: Arc<[Stride]>,
}

impl Travel {
    /// The joints above the root are taken to be at rest.
    pub(crate) fn extract(clip: &Clip, skeleton: &Skeleton, root: usize) -> Self {
        let parent = skeleton.parent(root);
        let above =
            parent.map_or(Matrix::IDENTITY, |parent| skeleton.rest_pose().joint_to_model(skeleton, parent));
        let (up, handedness) = up_within(&above);
        let axis = up.map(|part| part / dot(up, up).sqrt());

        let mut frames = (*clip.0).clone();
        let first = frames.first.get(root);
        let start = above.transform_point(first.translation);
        let mut path = vec![Stride { x: start.x.into(), z: start.z.into(), yaw: 0.0 }; frames.times.len()];
        let (group, lane) = (root / LANES, root % LANES);

        for (key, place) in frames.translations.keys_of(group).zip(&mut path) {
            let at = above.transform_point(key.get(lane));
            (place.x, place.z) = (at.x.into(), at.z.into());
            let lifted = |part: usize| first.translation[part] + up[part] as f32 * (at.y - start.y);
            key.set(lane, std::array::from_fn(lifted).map(cleaned));
        }
        let (undo_first, mut twist) = (quaternion::inverse(first.rotation.map(f64::from)), 0.0);
        for (key, place) in frames.rotations.keys_of(group).zip(&mut path) {
            let rotation = key.get(lane).map(f64::from);
            twist = twist_near(quaternion::product(rotation, undo_first), axis, twist);
            place.yaw = twist * handedness;
            key.set(lane, narrowed(quaternion::product(quaternion::about(axis, -twist), rotation)));
        }
        Self { in_place: Clip(Arc::new(frames)), path: path.into() }
    }

    /// The movement between two times, which are in lengths of the clip and have not been wrapped.
    pub(crate) fn between(&self, from: f64, to: f64, loops: bool) -> Stride {
        let cycle = |time: f64| if loops { time.floor() } else { 0.0 };
        let cycles = (cycle(to) - cycle(from)) as i64;
        let laps = if cycles == 0 { Stride::default() } else { self.until(1.0).repeated(cycles) };
        self.until(from - cycle(from)).inverse().then(laps).then(self.until(to - cycle(to)))
    }

    fn until(&self, fraction: f64) -> Stride {
        let seconds = (fraction * self.in_place.length().as_secs_f64()) as f32;
        let at = self.in_place.0.locate(if fraction < 1.0 { seconds } else { f32::MAX });
        let (last, next) = (self.path[at.last], self.path[at.next]);
        // The model turns about the root, which need not stand on its origin.
        last.plus(next.plus(last, -1.0), at.fraction.into()).then(self.path[0].inverse())
    }
}

/// The vector that a matrix turns into +Y, and −1 if it mirrors or else 1.
fn up_within(matrix: &Matrix) -> ([f64; 3], f64) {
    let [x, y, z] = matrix.axes();
    let determinant = dot(cross(x, y), z);
    if determinant.abs() < 1e-30 {
        return ([0.0, 1.0, 0.0], 1.0);
    }
    ([cross(y, z), cross(z, x), cross(x, y)].map(|row| row[1] / determinant), determinant.signum())
}

/// How far a rotation turns about an axis, give or take the whole turns that bring it nearest to `last`.
fn twist_near([x, y, z, w]: [f64; 4], axis: [f64; 3], last: f64) -> f64 {
    let along = dot([x, y, z], axis);
    // Upside down, as in a somersault, it faces no way.
    if along * along + w * w < 0.05 {
        return last;
    }
    last + libm::remainder(2.0 * libm::atan2(along, w) - last, std::f64::consts::TAU)
}
