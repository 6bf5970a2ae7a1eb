//! Carving, in four steps:
//!
//! 1. `chart` flattens the projector's view, and `region` draws the ink on it.
//! 2. `terrain` finds the height of the first surface there, and the lines where it bends or breaks.
//! 3. `sheet` triangulates the ink along those lines, which drapes it over that surface.
//! 4. `solid` thickens the sheet into a tool, and applies it with one boolean operation.
//!
//! As the tool is a skin on what the projector sees, nothing behind is touched.

mod chart;
mod lines;
mod outcome;
mod region;
mod sheet;
mod solid;
mod terrain;

use graver_geometry::{Bvh, Closedness, Edge, Mesh, Welded};
use graver_projection::nalgebra::{self, Point3};
use graver_projection::{Projector, Wrap};

use self::chart::Chart;
pub use self::outcome::{Carving, Source, Warning};
use self::region::Region;
use self::sheet::Sheet;
use self::terrain::Terrain;
use crate::{Artwork, Error};

/// The default depth, as a share of the model's longest side.
const DEFAULT_DEPTH: f32 = 0.02;
const MAX_CORNERS: usize = 500_000;
/// The share of the ink that may miss the model without a warning.
const UNNOTICED: f64 = 1e-3;
/// How far the ink is grown at each attempt, in chart units. Growing joins shapes that touch at a
/// point, and takes outlines off the edges of a regular model.
const GROWTHS: [f64; 4] = [0.107, 0.173, 0.283, 0.457];

/// Whether artwork goes into the surface or stands out from it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Relief {
    /// Engraved.
    #[default]
    Cut,
    /// Embossed.
    Raised,
}

/// How [`carve`] shapes the artwork. The default cuts in by 2% of the model's longest side.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CarveOptions {
    depth: Option<f32>,
    relief: Relief,
}

impl CarveOptions {
    /// Sets how far the surface moves, in the model's units, along the projector's rays.
    #[must_use]
    pub fn with_depth(self, depth: f32) -> Self {
        Self { depth: Some(depth), ..self }
    }

    /// Sets whether to cut or to raise.
    #[must_use]
    pub fn with_relief(self, relief: Relief) -> Self {
        Self { relief, ..self }
    }
}

/// Cuts artwork into a mesh, or raises it, where a projector lays it.
///
/// The first surface that the projector sees moves by a constant depth along the projector's
/// rays, so the floor follows the surface and the walls follow the rays. Surfaces within about a
/// degree of edge-on are left alone.
///
/// Equal positions are joined first, so triangle soups and texture seams are fine, and a mesh
/// that is inside out is turned. The result is checked as it will be read back from a file: as
/// `f32`, joined by position, every edge has exactly two faces, which are wound the same way.
/// It is the same for any number of threads.
///
/// ```
/// use graver_engrave::projection::Placement;
/// use graver_engrave::{Artwork, CarveOptions, Source, TextStyle, carve};
///
/// let positions = [[0.0, 0.0, 0.0], [40.0, 0.0, 0.0], [20.0, 30.0, 0.0], [20.0, 10.0, -20.0]];
/// let triangles = [[0, 1, 2], [0, 3, 1], [1, 3, 2], [2, 3, 0]];
///
/// let artwork = Artwork::from_text("42", &TextStyle::default())?;
/// let projector = Placement::default().projector(artwork.aspect(), &positions, &triangles)?;
/// let options = CarveOptions::default().with_depth(0.6);
/// let carved = carve(&positions, &triangles, &artwork, &projector, &options)?;
///
/// assert!(carved.warnings.is_empty() && carved.sources.contains(&Source::Cut));
/// assert!(carved.positions.iter().any(|position| position[2] == -0.6));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the mesh is invalid, open or not manifold; the depth is not positive, or reaches a wrap's
/// centre; or the artwork has no ink, misses the model, is too fine for its coordinates, or has
/// over 500,000 corners. [`Error::Unclosed`] is returned rather than a mesh that fails the check.
pub fn carve(
    positions: &[[f32; 3]],
    triangles: &[[u32; 3]],
    artwork: &Artwork,
    projector: &Projector,
    options: &CarveOptions,
) -> Result<Carving, Error> {
    if options.depth.is_some_and(|depth| !depth.is_finite() || depth <= 0.0) {
        return Err(Error::Depth);
    }
    let (model, triangle_sources, is_inside_out) = solid_from(positions, triangles)?;
    let bounds = model.bounds().ok_or_else(|| invalid("it has no triangles"))?;
    match artwork.outlines().iter().map(Vec::len).sum() {
        0 => return Err(Error::NoInk),
        count if count > MAX_CORNERS => {
            return Err(Error::TooDetailed { count, limit: MAX_CORNERS });
        }
        _ => {}
    }
    let depth = options.depth.unwrap_or(bounds.size().max() * DEFAULT_DEPTH);
    let is_cut = options.relief == Relief::Cut;
    if is_cut && projector.wrap() != Wrap::Flat && depth >= projector.radius() {
        return Err(Error::TooDeep);
    }

    let chart = Chart::new(projector, &bounds, depth.into())?;
    let bvh = Bvh::new(&model);
    let mut body = None;
    for growth in GROWTHS {
        let ink = Region::of_ink(artwork.outlines(), &chart, growth)?;
        let terrain = Terrain::new(&model, &bvh, &chart, &ink)?;
        let sheet = Sheet::drape(&ink, &terrain)?;
        let breach = sheet.middles().filter(|_| is_cut).find_map(|at| terrain.breach(at));

        let body = body.get_or_insert_with(|| solid::Body::new(&model));
        let Some((mesh, faces)) = body.worked(&sheet, &chart, options.relief, breach.is_some())?
        else {
            continue;
        };
        let warnings = [
            is_inside_out.then_some(Warning::InsideOut),
            (sheet.missed > UNNOTICED).then_some(Warning::Overhangs { share: sheet.missed as f32 }),
            breach.map(|at| Warning::CutsThrough { at: at.cast().into() }),
        ];
        let sources = faces.iter().map(|face| face.map(|face| triangle_sources[face as usize]));
        let warnings = warnings.into_iter().flatten().collect();
        return Ok(Carving::new(mesh, sources, positions, triangles, warnings));
    }
    Err(Error::Unclosed)
}

fn invalid(reason: impl ToString) -> Error {
    Error::InvalidMesh { reason: reason.to_string() }
}

/// Returns the mesh welded and facing outward, the input triangle that each of its own came from,
/// and whether it had to be turned.
fn solid_from(
    positions: &[[f32; 3]],
    triangles: &[[u32; 3]],
) -> Result<(Mesh, Vec<u32>, bool), Error> {
    let input = Mesh::new(positions.to_vec(), triangles.to_vec()).map_err(invalid)?;
    let Welded { mesh, triangle_sources, .. } = input.welded(0.0).map_err(invalid)?;
    let closedness = mesh.closedness();
    if !closedness.is_solid() {
        let Closedness { holes, non_manifold_edges, misoriented_edges, .. } = closedness;
        let middle = |edge: &Edge| nalgebra::center(&edge.ends[0], &edge.ends[1]).into();
        return Err(Error::NotSolid {
            holes: holes.iter().map(|hole| hole.center.into()).collect(),
            non_manifold_edges: non_manifold_edges.iter().map(middle).collect(),
            misoriented_edges: misoriented_edges.iter().map(middle).collect(),
        });
    }
    let volume = mesh.volume();
    if volume == 0.0 {
        return Err(invalid("it encloses no volume; give it some thickness"));
    }
    let (positions, mut triangles) = mesh.into_parts();
    if volume < 0.0 {
        triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
    Ok((Mesh::new(positions, triangles).map_err(invalid)?, triangle_sources, volume < 0.0))
}

fn corners(positions: &[[f32; 3]], triangle: [u32; 3]) -> [Point3<f64>; 3] {
    triangle.map(|index| positions[index as usize].map(f64::from).into())
}
