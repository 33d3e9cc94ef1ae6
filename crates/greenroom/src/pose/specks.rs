//! Exporters leave specks such as 1e-23 where they mean 0. Their products are subnormal numbers, which Intel's
//! processors are very slow at, so they are dropped while a model loads.

/// For translations, scales and matrices, whose unit may be a large one.
const LEAST: f32 = 1e-12;
/// A blend squares the products of a rotation's parts, so larger specks matter there.
const LEAST_IN_ROTATION: f32 = f32::EPSILON;

/// Part of a translation, a scale or a matrix.
pub(super) fn cleaned(number: f32) -> f32 {
    zero_below(LEAST, number)
}

/// A vector of three parts or a rotation of four, in single precision.
pub(super) fn narrowed<const N: usize>(value: [f64; 4]) -> [f32; N] {
    let least = if N == 4 { LEAST_IN_ROTATION } else { LEAST };
    std::array::from_fn(|part| zero_below(least, value[part] as f32))
}

fn zero_below(least: f32, number: f32) -> f32 {
    if number.abs() < least { 0.0 } else { number }
}
