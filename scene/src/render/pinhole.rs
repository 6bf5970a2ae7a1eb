//! Rasterizing for a distorted camera.
//!
//! Lines, points and sprites cannot be hit by rays, and the rasterizer cannot bend them. So they are
//! drawn as a pinhole sees them, and each of the lens's rays then looks up its pixel there.

use graver_raster::{Float, Float2, Float3, Float4, LANES, MAX_SIDE, vectorized};

use super::frame::Frame;
use super::region::Region;
use crate::camera::rays::CameraRays;

/// A pinhole's picture grows without bound towards 90°. This one ends at 80°, whose tangent this is.
const WIDEST: f32 = 5.67;
/// With more than this many pixels for each of the lens's, its pixels are made larger.
const MOST_GROWTH: f32 = 6.0;

/// What rays cannot hit, premultiplied, on a clear background.
pub(super) struct Overlay {
    pub pinhole: Pinhole,
    pub pixels: Vec<[f32; 4]>,
}

/// The pixels of a frame that has no distortion.
pub(super) struct Pinhole {
    camera: CameraRays,
    size: [u32; 2],
}

impl Frame<'_> {
    /// A frame with no distortion that takes in all that this one does.
    pub(super) fn undistorted(&self) -> Self {
        if !self.camera.is_distorted() {
            return self.clone();
        }
        let (camera, Float2 { x, y }) = (self.camera.pinhole(), self.whole().outline());
        let [min, max] =
            [-WIDEST, WIDEST].map(|at| camera.project(Float3::splat([at, -at, -1.0])).lane(0));
        let seen = Region::round(camera.project(self.camera.through(x, y)[1]))
            .unwrap_or(Region { min, max });
        let corner = [0, 1].map(|axis| seen.min[axis].max(min[axis]).floor());
        let [width, height] =
            [0, 1].map(|axis| (seen.max[axis].min(max[axis]) - corner[axis]).max(1.0));

        let most_pixels = MOST_GROWTH * self.size[0] as f32 * self.size[1] as f32;
        let scale =
            (width * height / most_pixels).sqrt().max(width.max(height) / MAX_SIDE as f32).max(1.0);
        let size = [width, height].map(|side| ((side / scale).ceil() as u32).clamp(1, MAX_SIDE));
        Self { camera, ..self.clone() }.reframed(corner, scale, size)
    }
}

impl Pinhole {
    pub fn of(frame: &Frame<'_>) -> Self {
        Self { camera: frame.camera.clone(), size: frame.size }
    }

    /// Calls `visit` with the index of each of `frame`'s pixels, and of the one here that it shows.
    pub fn for_each_pixel(&self, frame: &Frame<'_>, mut visit: impl FnMut(usize, usize)) {
        let [width, height] = frame.size.map(|side| side as usize);
        if !frame.camera.is_distorted() {
            return (0..width * height).for_each(|pixel| visit(pixel, pixel));
        }
        for (row, left) in
            (0..height).flat_map(|row| (0..width).step_by(LANES).map(move |left| (row, left)))
        {
            let centers =
                [Float::from_fn(|lane| (left + lane) as f32 + 0.5), Float::splat(row as f32 + 0.5)];
            for (column, source) in (left..width).zip(self.pixels_at(&frame.camera, centers)) {
                source.into_iter().for_each(|source| visit(row * width + column, source));
            }
        }
    }

    /// The index of the pixel that each of a lens's rays passes through, if any.
    fn pixels_at(&self, lens: &CameraRays, [x, y]: [Float; 2]) -> [Option<usize>; LANES] {
        let at = vectorized(
            #[inline(always)]
            || self.camera.project(lens.through(x, y)[1]),
        );
        std::array::from_fn(|lane| {
            let inside = |axis: usize| {
                Some(at.lane(lane)[axis]).filter(|it| (0.0..self.size[axis] as f32).contains(it))
            };
            Some(inside(1)? as usize * self.size[0] as usize + inside(0)? as usize)
        })
    }
}

impl Overlay {
    pub fn colors_at(&self, lens: &CameraRays, points: [Float; 2]) -> Float4 {
        let pixels = self.pinhole.pixels_at(lens, points);
        Float4::from_fn(|lane| pixels[lane].map_or([0.0; 4], |index| self.pixels[index]))
    }
}
