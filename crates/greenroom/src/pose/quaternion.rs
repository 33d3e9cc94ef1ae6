//! One rotation at a time, in double precision, for the work that is done while loading.

use std::ops::{Add, Mul, Sub};

/// x, y, z, w.
pub(super) type Quaternion = [f64; 4];

pub(super) const IDENTITY: Quaternion = [0.0, 0.0, 0.0, 1.0];

pub(super) fn dot(a: Quaternion, b: Quaternion) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
}

pub(super) fn weighted_sum(a: Quaternion, of_a: f64, b: Quaternion, of_b: f64) -> Quaternion {
    std::array::from_fn(|part| a[part] * of_a + b[part] * of_b)
}

/// Zero becomes no rotation.
pub(super) fn normalized(q: Quaternion) -> Quaternion {
    let length = dot(q, q).sqrt();
    if length > 1e-12 { q.map(|part| part / length) } else { IDENTITY }
}

/// The same rotation, with the sign that is nearer to `other`.
pub(super) fn facing(q: Quaternion, other: Quaternion) -> Quaternion {
    if dot(q, other) < 0.0 { q.map(|part| -part) } else { q }
}

pub(super) fn inverse([x, y, z, w]: Quaternion) -> Quaternion {
    [-x, -y, -z, w]
}

/// The second applies first. This serves SIMD lanes too.
#[inline]
pub(super) fn product<T>([x, y, z, w]: [T; 4], [i, j, k, r]: [T; 4]) -> [T; 4]
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Output = T>,
{
    [
        w * i + x * r + y * k - z * j,
        w * j + y * r + z * i - x * k,
        w * k + z * r + x * j - y * i,
        w * r - x * i - y * j - z * k,
    ]
}

pub(super) fn about([x, y, z]: [f64; 3], angle: f64) -> Quaternion {
    let (sin, cos) = libm::sincos(angle / 2.0);
    [x * sin, y * sin, z * sin, cos]
}

pub(super) fn slerp(a: Quaternion, b: Quaternion, fraction: f64) -> Quaternion {
    let b = facing(b, a);
    let angle = libm::acos(dot(a, b).min(1.0));
    if angle < 1e-4 {
        return normalized(weighted_sum(a, 1.0 - fraction, b, fraction));
    }
    normalized(weighted_sum(a, libm::sin((1.0 - fraction) * angle), b, libm::sin(fraction * angle)))
}

/// From the images of the three axes.
pub(super) fn from_axes([x, y, z]: [[f64; 3]; 3]) -> Quaternion {
    // Each row is the answer times one of its parts. The largest part loses the least precision.
    let rows = [
        [1.0 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]],
        [x[1] + y[0], 1.0 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]],
        [x[2] + z[0], y[2] + z[1], 1.0 - x[0] - y[1] + z[2], x[1] - y[0]],
        [y[2] - z[1], z[0] - x[2], x[1] - y[0], 1.0 + x[0] + y[1] + z[2]],
    ];
    let largest = (0..3).fold(3, |best, row| if rows[row][row] > rows[best][best] { row } else { best });
    normalized(rows[largest])
}
