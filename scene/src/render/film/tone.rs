//! Fitting light of any brightness into a screen's range.

use graver_raster::{Float, Float3};

use crate::shade::lanes::{greatest, least};

/// What a usual dielectric reflects head-on, which the curve takes off again.
const FRESNEL: f32 = 0.04;

/// What the curve took off a colour whose darkest channel came out as `darkest`.
pub(super) fn neutral_offset(darkest: f32) -> f32 {
    let darkest = darkest.min(FRESNEL);
    2.0 * (darkest * FRESNEL).sqrt() - darkest
}

/// The curve and the constants are those of Khronos's specification (2024).
#[inline(always)]
pub(super) fn neutral(light: Float3) -> Float3 {
    const KNEE: f32 = 0.8 - FRESNEL;
    const DESATURATION: f32 = 0.15;
    let darkest = least(light).min(2.0 * FRESNEL);
    let color = light - (darkest - darkest * darkest * (0.25 / FRESNEL));
    let peak = greatest(color).max(KNEE);
    let compressed = 1.0 - (1.0 - KNEE).powi(2) / (peak + (1.0 - 2.0 * KNEE));
    let kept: Float = (DESATURATION * (peak - compressed) + 1.0).recip();
    Float3::from(compressed).lerp(color * (compressed / peak), kept)
}
