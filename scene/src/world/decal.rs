//! Artwork projected on a shape, with a depth map of what its projector sees.

use std::borrow::Cow;
use std::sync::Arc;

use graver_geometry::Ray;
use graver_projection::{Placement, Projector, Wrap};
use graver_raster::{Float2, LANES, Sampler, Texture};
use nalgebra::Point3;

use crate::world::shape::Shape;
use crate::{Error, Place, threads};

/// Cells in the depth map of a model, whose parts may hide one another.
const MODEL_CELLS: f32 = 512.0 * 512.0;
/// An exact shape cannot hide its own near side, so it needs few.
const SHAPE_CELLS: f32 = 64.0 * 64.0;
/// How far, in cells, a surface may dip between a cell's corners and still count as seen.
const SLACK: f32 = 2.0;
/// How many points of its ink a decal keeps.
const INK_POINTS: usize = 32;

#[derive(Debug)]
pub(crate) struct Decal {
    pub texture: Arc<Texture>,
    /// In the shape's local coordinates.
    pub projector: Projector,
    pub visibility: DecalVisibility,
    /// The share of its ink that lands on the shape.
    pub landed: f32,
    /// Local points, spread evenly over the ink that lands.
    pub ink_points: Vec<Point3<f32>>,
    /// Where a file asks for it.
    pub place: Place,
}

/// For each cell of a grid over the artwork, the least height that the projector sees there.
pub(crate) struct DecalVisibility {
    pub cells: [usize; 2],
    pub min_heights: Vec<f32>,
}

impl std::fmt::Debug for DecalVisibility {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("DecalVisibility")
            .field("cells", &self.cells)
            .finish_non_exhaustive()
    }
}

impl Decal {
    /// `placement` is in the shape's local coordinates.
    pub fn new(
        texture: Arc<Texture>,
        placement: &Placement<f32>,
        shape: &Shape,
    ) -> Result<Self, Error> {
        let aspect = texture.width() as f32 / texture.height() as f32;
        let (projector, reach) = place(placement, aspect, shape)?;
        let count = if shape.model().is_some() { MODEL_CELLS } else { SHAPE_CELLS };
        let cells = [aspect, 1.0 / aspect].map(|ratio| (count * ratio).sqrt().ceil() as usize);
        let heights = cast_heights(&projector, reach, cells, shape);

        let slack = SLACK * projector.size()[0] / cells[0] as f32;
        let min_height = |cell: usize| {
            let corner = cell + cell / cells[0];
            let corners = [corner, corner + 1, corner + cells[0] + 1, corner + cells[0] + 2];
            let lowest = corners.iter().filter_map(|&at| heights[at]).reduce(f32::min);
            // Whatever slips between four rays that missed has nothing in front of it.
            lowest.map_or(f32::NEG_INFINITY, |height| height - slack)
        };
        let visibility = DecalVisibility {
            cells,
            min_heights: (0..cells[0] * cells[1]).map(min_height).collect(),
        };
        let (landed, inked) = visibility.ink_landed(&texture);
        let on_surface = |&cell: &usize| {
            let uv = [
                (cell % cells[0]) as f32 / cells[0] as f32,
                (cell / cells[0]) as f32 / cells[1] as f32,
            ];
            Some(projector.unproject(uv, heights[cell + cell / cells[0]]?))
        };
        let spread = inked.iter().step_by(inked.len().div_ceil(INK_POINTS).max(1));
        let ink_points = spread.filter_map(on_surface).collect();
        Ok(Self { texture, projector, visibility, landed, ink_points, place: Place::default() })
    }
}

/// Returns the projector, and a height that is clear of the whole shape.
fn place(
    placement: &Placement<f32>,
    aspect: f32,
    shape: &Shape,
) -> Result<(Projector, f32), Error> {
    let tessellation = shape.tessellation(1000.0);
    let mut mesh = tessellation.mesh()?;
    if !tessellation.local_from_mesh.is_identity(0.0) {
        mesh = Cow::Owned(mesh.transformed(&tessellation.local_from_mesh.cast())?);
    }
    let projector = placement.projector(aspect, mesh.positions(), mesh.triangles())?;
    let distance = |corner: Point3<f32>| (corner - projector.origin()).cast::<f64>().norm() as f32;
    let corners = mesh.bounds().into_iter().flat_map(|bounds| bounds.corners());
    let [width, height] = projector.size();
    // A plane goes on past its triangles.
    let beyond = if shape.bounds().is_none() { 10.0 * (width + height) } else { 0.0 };
    Ok((projector, 1.01 * corners.map(distance).fold(0.0, f32::max) + beyond))
}

/// Casts the projector's rays through the corners of the cells, and returns the heights met.
fn cast_heights(
    projector: &Projector,
    reach: f32,
    cells: [usize; 2],
    shape: &Shape,
) -> Vec<Option<f32>> {
    // A wrap's rays end at its axis or centre, where the far side begins.
    let length = reach + if projector.wrap() == Wrap::Flat { reach } else { projector.radius() };
    // On its inside, they start there.
    let top = if projector.is_inside() { projector.radius() } else { reach };
    let bvh = shape.model().map(|model| model.bvh());
    let mut heights = vec![None; (cells[0] + 1) * (cells[1] + 1)];
    threads::for_each_chunk(&mut heights, cells[0] + 1, |row, heights| {
        for (column, height) in heights.iter_mut().enumerate() {
            let uv = [column as f32 / cells[0] as f32, row as f32 / cells[1] as f32];
            let (point, inward) = projector.ray(uv);
            let ray = Ray::new(point - inward * top, inward);
            let Ok(ray) = ray.and_then(|ray| ray.with_range(0.0..=length)) else { continue };
            let t = match bvh {
                Some(bvh) => bvh.closest_hit(&ray).map(|hit| hit.t),
                None => shape.intersect(&ray).map(|hit| hit.t),
            };
            *height = t.map(|t| top - t);
        }
    });
    heights
}

impl DecalVisibility {
    /// Returns the share of the ink that lands, and the cells where some does.
    fn ink_landed(&self, texture: &Texture) -> (f32, Vec<usize>) {
        let [columns, rows] = self.cells;
        let level = (texture.width() as f32 / columns as f32).log2().max(0.0);
        let sampler = Sampler::default().with_wrap(graver_raster::Wrap::Clamp);
        let (mut ink, mut landed, mut inked) = (0.0, 0.0, Vec::new());
        for (run, min_heights) in self.min_heights.chunks(LANES).enumerate() {
            let centers = Float2::from_fn(|lane| {
                let cell = run * LANES + lane;
                let (column, row) = ((cell % columns) as f32, (cell / columns) as f32);
                [(column + 0.5) / columns as f32, (row + 0.5) / rows as f32]
            });
            let alphas = texture.sample_level(sampler, centers, level).w;
            for (lane, min_height) in min_heights.iter().enumerate() {
                let alpha = f64::from(alphas.lane(lane));
                ink += alpha;
                if min_height.is_finite() && alpha > 0.0 {
                    landed += alpha;
                    inked.push(run * LANES + lane);
                }
            }
        }
        (if ink > 0.0 { (landed / ink) as f32 } else { 0.0 }, inked)
    }
}
