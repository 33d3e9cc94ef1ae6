//! One joint's transform, as parts and as a matrix.

use std::ops::Mul;

use wide::f32x4;

use super::quaternion;
use super::specks::cleaned;
use crate::base::Vec3;

/// A joint relative to its parent. It scales, then rotates, then translates.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(clippy::exhaustive_structs, reason = "glTF fixes its parts")]
pub struct Transform {
    /// In the model's units.
    pub translation: [f32; 3],
    /// A unit quaternion, as x, y, z, w.
    pub rotation: [f32; 4],
    /// A factor for each axis.
    pub scale: [f32; 3],
}

impl Transform {
    /// The transform that changes nothing.
    pub const IDENTITY: Self =
        Self { translation: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] };
}

/// An affine transform, laid out as glTF and shaders expect.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align(16))]
#[expect(clippy::exhaustive_structs, reason = "shaders fix its layout")]
pub struct Matrix {
    /// The images of the x, y and z axes, and of the origin.
    pub columns: [[f32; 4]; 4],
}

impl Matrix {
    /// The matrix that changes nothing.
    pub const IDENTITY: Self = Self {
        columns: [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]],
    };

    /// Where it puts the origin.
    pub fn position(&self) -> Vec3 {
        let [x, y, z, _] = self.columns[3];
        Vec3::new(x, y, z)
    }

    /// Where it puts a point, such as the end of a hit box that is fixed to a joint.
    pub fn transform_point(&self, point: impl Into<Vec3>) -> Vec3 {
        let Vec3 { x, y, z } = point.into();
        let [x, y, z, _] = self.apply([x, y, z, 1.0]);
        Vec3::new(x, y, z)
    }

    #[inline]
    fn apply(&self, [x, y, z, w]: [f32; 4]) -> [f32; 4] {
        let column = |index: usize| f32x4::from_array(self.columns[index]);
        (column(0) * x + column(1) * y + column(2) * z + column(3) * w).to_array()
    }

    pub(super) fn from_flat(numbers: &[f32]) -> Self {
        Self {
            columns: std::array::from_fn(|column| {
                std::array::from_fn(|row| cleaned(numbers[column * 4 + row]))
            }),
        }
    }

    pub(super) fn axes(&self) -> [[f64; 3]; 3] {
        std::array::from_fn(|axis| std::array::from_fn(|row| self.columns[axis][row].into()))
    }

    /// Any shear is lost. A mirror becomes a negative scale along x.
    pub(super) fn decomposed(&self) -> Transform {
        let axes = self.axes();
        let mut scale = axes.map(|axis| dot(axis, axis).sqrt());
        if dot(cross(axes[0], axes[1]), axes[2]) < 0.0 {
            scale[0] = -scale[0];
        }
        let unit =
            |axis: usize| axes[axis].map(|part| part / scale[axis].abs().max(1e-30) * scale[axis].signum());
        // An axis that is scaled to nothing has no direction, so the other two give it one.
        let direction = |axis: usize| {
            if scale[axis] == 0.0 { cross(unit((axis + 1) % 3), unit((axis + 2) % 3)) } else { unit(axis) }
        };
        Transform {
            translation: self.position().into(),
            rotation: quaternion::from_axes(std::array::from_fn(direction)).map(|part| part as f32),
            scale: scale.map(|part| part as f32),
        }
    }
}

/// `parent * child` applies `child` first.
impl Mul for Matrix {
    type Output = Self;

    #[inline]
    fn mul(self, child: Self) -> Self {
        let [x, y, z, origin] = child.columns;
        Self { columns: [self.apply(x), self.apply(y), self.apply(z), self.apply(origin)] }
    }
}

pub(super) fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub(super) fn cross(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}
