//! Small helpers for code on lanes.

use graver_raster::{Float, Float3};

/// Normalises `vector`, or gives `fallback` where it has no direction.
#[inline(always)]
pub(crate) fn unit_or(vector: Float3, fallback: Float3) -> Float3 {
    let squared = vector.dot(vector);
    (squared.gt(1e-30) & squared.is_finite()).select(vector * squared.sqrt().recip(), fallback)
}

/// Keeps a value in memory across a long loop or a branch that changes it. Otherwise the compiler
/// splits its vectors into single numbers there, and rebuilds them afterwards.
#[inline(always)]
pub(crate) fn in_memory<T>(lanes: &mut T) -> &mut T {
    std::hint::black_box(lanes)
}

/// Multiplies a matrix, given as rows, by a vector.
#[inline(always)]
pub(crate) fn multiply(&[first, second, third]: &[[f32; 3]; 3], vector: Float3) -> Float3 {
    let [first, second, third] =
        [Float3::splat(first), Float3::splat(second), Float3::splat(third)];
    Float3::new(first.dot(vector), second.dot(vector), third.dot(vector))
}

#[inline(always)]
pub(crate) fn greatest(vector: Float3) -> Float {
    vector.x.max(vector.y).max(vector.z)
}

#[inline(always)]
pub(crate) fn least(vector: Float3) -> Float {
    vector.x.min(vector.y).min(vector.z)
}
