//! The clip planes: near, far, the four sides of the guard band, and any that a draw has.

use super::settings::Settings;

/// The pixels within which a vertex needs no clipping. With room for thick lines the band is under
/// 2¹⁵ pixels across, so an edge function changes by less than 2³⁰ over a tile.
pub(super) const GUARD_BAND: [f32; 2] = [-7000.0, 23_384.0];

const FIXED_PLANES: usize = 6;
/// The number of a draw's own plane.
pub(super) const USER_PLANE: usize = FIXED_PLANES;
pub(super) const PLANES: usize = FIXED_PLANES + 1;
/// The outcode bit for a position that is not finite.
pub(super) const INVALID: i32 = 1 << PLANES;

/// A position whose x and y are in pixels times w.
pub(super) type Position = [f64; 4];

pub(super) fn to_window(clip: [f32; 4], settings: &Settings) -> Position {
    let [x, y, z, w] = clip.map(f64::from);
    let (scale, center) = (settings.scale.map(f64::from), settings.center.map(f64::from));
    [x * scale[0] + w * center[0], y * scale[1] + w * center[1], z, w]
}

/// Returns the signed distance to each fixed plane, which is negative outside.
pub(super) fn distances([x, y, z, w]: Position) -> [f64; FIXED_PLANES] {
    let [low, high] = GUARD_BAND.map(|edge| f64::from(edge) * w);
    [z, w - z, x - low, high - x, y - low, high - y]
}

/// The same for a draw's own plane, from a clip-space position. It is zero if there is none.
pub(super) fn user_distance(clip: [f32; 4], settings: &Settings) -> f64 {
    let Some(plane) = settings.clip_plane else { return 0.0 };
    (0..4).map(|axis| f64::from(plane[axis]) * f64::from(clip[axis])).sum()
}

/// Returns the outcode of a clip-space position: a bit for each plane that it lies outside.
pub(super) fn outside_planes(clip: [f32; 4], settings: &Settings) -> i32 {
    if !clip.iter().all(|coordinate| coordinate.is_finite()) {
        return INVALID;
    }
    let all =
        distances(to_window(clip, settings)).into_iter().chain([user_distance(clip, settings)]);
    all.fold(0, |planes, distance| planes << 1 | i32::from(distance < 0.0))
}
