//! Reading the occlusion that was found for the surfaces of a picture, before they are shaded.

use graver_raster::{Float, Float2, Float3, Float4, vectorized};

use super::lanes::in_memory;
use crate::camera::rays::CameraRays;

/// The depth of a cell that shows no surface.
pub(crate) const NO_DEPTH: f32 = 1e15;

/// The nearest opaque surfaces, and any see-through ones in front of them.
pub(crate) struct OcclusionMap {
    pub layers: Vec<OcclusionLayer>,
}

pub(crate) struct OcclusionLayer {
    /// Its pixels are the cells.
    pub camera: CameraRays,
    pub size: [usize; 2],
    /// The x and y of each one's [slopes](TangentPlane::slopes), its depth, and the share of the
    /// light that reaches it.
    pub cells: Vec<[f32; 4]>,
}

/// The plane that touches a surface. It tells whether a neighbouring cell shows the same surface.
#[derive(Clone, Copy)]
pub(crate) struct TangentPlane {
    pub depth: Float,
    /// How the height over the plane grows for a cell to the right, for a cell down, and with depth.
    pub slopes: Float3,
    /// The cells in a unit of length here. Heights are in cells.
    pub per_length: Float,
}

impl TangentPlane {
    pub const NONE: Self = Self {
        depth: Float::splat(0.0),
        slopes: Float3::splat([0.0; 3]),
        per_length: Float::splat(0.0),
    };

    /// `normal` has unit length.
    #[inline(always)]
    pub fn new(camera: &CameraRays, position: Float3, normal: Float3) -> Self {
        let [right, down] = camera.pixel_steps(position);
        let per_length = right.x.abs().recip();
        let with_depth =
            if camera.is_parallel { -normal.z } else { normal.dot(position) / -position.z };
        let across = Float2::new(normal.xy().dot(right), normal.xy().dot(down)) * per_length;
        let slopes = across.extend(with_depth);
        Self { depth: -position.z, slopes, per_length }
    }

    /// Roughly the square of the angle to a plane with these `slopes`.
    #[inline(always)]
    pub fn turn(&self, slopes: Float2) -> Float {
        let change = slopes - self.slopes.xy();
        change.dot(change)
    }

    /// How far off the plane a point is, given how many cells away it shows, and its depth.
    ///
    /// The difference in depth is added, times `depth_share`. That matters only edge-on, where the
    /// plane would hold all that lies behind it, and where a gentle curve soon leaves it.
    #[inline(always)]
    pub fn distance(&self, offset: Float2, depth: Float, depth_share: f32) -> Float {
        let deeper = (depth - self.depth) * self.per_length;
        self.slopes.dot(offset.extend(deeper)).abs() + deeper.abs() * depth_share
    }
}

impl OcclusionMap {
    /// The share of the ambient light or the environment that reaches `position`.
    ///
    /// It is a mean of the nearby cells that show the same surface, so the samples on either side
    /// of an edge each get their own. Where none does, a surface that `is_solid` takes the likest,
    /// since it is too thin to have a cell. Any other may lie far in front of them, and gets 1.
    #[inline(never)]
    pub(super) fn share_at(&self, position: &Float3, normal: &Float3, is_solid: bool) -> Float {
        // Those of cells that are about 100,000 and 30 cells off the surface.
        let open_weight = if is_solid { 1e-20 } else { 1e-6 };
        vectorized(
            #[inline(always)]
            || {
                let sums = &mut Float2::splat([open_weight; 2]);
                let sums = in_memory(sums);
                for layer in &self.layers {
                    layer.add_cells(*position, *normal, sums);
                }
                (sums.x / sums.y).min(1.0)
            },
        )
    }
}

impl OcclusionLayer {
    /// Adds the weighted shares of the nine nearest cells to `sums`, and their weights.
    #[inline(always)]
    fn add_cells(&self, position: Float3, normal: Float3, sums: &mut Float2) {
        const DEPTH_SHARE: f32 = 1.0 / 64.0;
        /// At a crease each face is near the other's plane. A turn of a radian counts as this far off.
        const CREASE_CELLS: f32 = 3.0;
        let ([width, height], at) = (self.size, self.camera.project(position));
        let size = Float2::splat([width as f32, height as f32]);
        let inset = at.min(size - at);
        if !inset.x.min(inset.y).gt(-1.0).any() {
            return;
        }
        let plane = TangentPlane::new(&self.camera, position, normal);
        let corner = (at.floor() - 1.0).clamp(0.0, size - 3.0);
        let first = corner.y.to_uint() * width as u32 + corner.x.to_uint();
        for (row, column) in (0..9).map(|cell| (cell / 3, cell % 3)) {
            let cells = &self.cells[row * width + column..];
            let cell = Float4::from_fn(|lane| cells[first.lane(lane) as usize]);
            let offset = corner + Float2::splat([column as f32 + 0.5, row as f32 + 0.5]) - at;
            let tent = (1.5 - offset.abs()).at_least(0.0);
            let distance = plane.distance(offset, cell.z, DEPTH_SHARE).min(1e6);
            let spread = distance * distance + plane.turn(cell.xy()) * CREASE_CELLS.powi(2) + 0.25;
            let weight = tent.x * tent.y / (spread * spread);
            *sums += Float2::new(cell.w * weight, weight);
        }
    }
}
