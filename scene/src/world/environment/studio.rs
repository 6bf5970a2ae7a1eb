//! The built-in studio: soft boxes in a grey room.
//!
//! It is laid out for the default view, from 35° to the right of the front. Every side has a light,
//! so no other view is dark. White stays under white, and darkens towards its outline, so that it
//! shows on a white page. Strips behind give black things an edge, and metals something to mirror.

use graver_raster::{Float, Float3, LANES, vectorized};
use nalgebra::Vector3;

use super::panorama::{Panorama, direction_at};
use crate::threads;

const WIDTH: usize = 512;

/// A glowing rectangle that faces the middle of the room. Its angles are in degrees.
struct SoftBox {
    /// From the front, +Z, towards +X.
    azimuth: f32,
    elevation: f32,
    /// Half its width and half its height.
    half_size: [f32; 2],
    radiance: [f32; 3],
}

const SOFT_BOXES: [SoftBox; 6] = [
    // The key, above and to the left of the eye.
    SoftBox {
        azimuth: -30.0,
        elevation: 45.0,
        half_size: [16.0, 13.0],
        radiance: [11.8, 11.6, 11.2],
    },
    // The fill, low on the right.
    SoftBox {
        azimuth: 66.0,
        elevation: 12.0,
        half_size: [22.0, 20.0],
        radiance: [1.75, 1.82, 1.95],
    },
    // Two strips for the outline.
    SoftBox { azimuth: 168.0, elevation: 16.0, half_size: [7.0, 28.0], radiance: [5.0, 5.15, 5.4] },
    SoftBox { azimuth: -108.0, elevation: 14.0, half_size: [7.0, 26.0], radiance: [3.8, 3.8, 3.8] },
    // What flat tops mirror, from the default view and from above.
    SoftBox {
        azimuth: 215.0,
        elevation: 28.0,
        half_size: [26.0, 13.0],
        radiance: [0.8, 0.8, 0.82],
    },
    SoftBox { azimuth: 180.0, elevation: 86.0, half_size: [17.0, 14.0], radiance: [0.6, 0.6, 0.6] },
];

/// The share of the light that a shadow is drawn with, given the share that arrives.
///
/// Shadows are deepened, so that a shallow cut shows from straight above. The deepest keep a
/// little, for the light that would bounce in.
pub(super) fn retouched(share: Float) -> Float {
    share.powf(1.6).lerp(1.0, 0.05)
}

pub(super) fn panorama() -> Panorama {
    let mut texels = vec![[0.0; 3]; WIDTH * WIDTH / 2];
    let around: Vec<_> =
        (0..WIDTH).map(|it| direction_at((it as f32 + 0.5) / WIDTH as f32, 0.5)).collect();
    let frames = SOFT_BOXES.each_ref().map(SoftBox::frame);
    threads::for_each_chunk(&mut texels, WIDTH, |row, texels| {
        let meridian = direction_at(0.5, (row as f32 + 0.5) / (WIDTH / 2) as f32);
        let runs = texels.as_chunks_mut::<LANES>().0.iter_mut().zip(around.as_chunks::<LANES>().0);
        vectorized(
            #[inline(always)]
            || {
                for (texels, around) in runs {
                    let level = Float3::from_fn(|lane| around[lane].into()) * meridian.x;
                    let direction = Float3::new(level.x, meridian.y, level.z);
                    let mut light = Float3::from(room(direction));
                    for (soft_box, frame) in SOFT_BOXES.iter().zip(&frames) {
                        light += Float3::splat(soft_box.radiance) * glow(frame, direction);
                    }
                    *texels = std::array::from_fn(|lane| light.lane(lane));
                }
            },
        );
    });
    Panorama { width: WIDTH, texels }
}

/// Dim walls that lighten upwards, and a floor that is brightest on the side of the key.
#[inline(always)]
fn room(direction: Float3) -> Float {
    let walls = 0.15 + 0.12 * direction.y.max(0.0);
    let floor = 0.40 + 0.16 * (direction.z * 0.9 - direction.x * 0.4) + 0.12 * direction.y;
    floor.lerp(walls, direction.y.smoothstep(-0.22, 0.04))
}

impl SoftBox {
    /// The way to its middle, and its two axes divided by the tangents of its half sizes.
    fn frame(&self) -> [[f32; 3]; 3] {
        let (x, z) = self.azimuth.to_radians().sin_cos();
        let (y, radius) = self.elevation.to_radians().sin_cos();
        let (middle, across) = (Vector3::new(x * radius, y, z * radius), Vector3::new(z, 0.0, -x));
        let [width, height] = self.half_size.map(|degrees| degrees.to_radians().tan());
        [middle.into(), (across / width).into(), (middle.cross(&across) / height).into()]
    }
}

/// From 1 in the middle of a soft box to 0 just outside it.
#[inline(always)]
fn glow(&[middle, across, up]: &[[f32; 3]; 3], direction: Float3) -> Float {
    let per_depth = direction.dot(middle.into()).max(1e-3).recip();
    let x = (direction.dot(across.into()) * per_depth).abs().min(2.0);
    let y = (direction.dot(up.into()) * per_depth).abs().min(2.0);
    let inside = (1.0 - x.smoothstep(0.8, 1.15)) * (1.0 - y.smoothstep(0.8, 1.15));
    inside * (1.0 - 0.15 * (x * x + y * y))
}
