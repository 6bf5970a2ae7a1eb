//! Carving: builds a tool from the artwork, and subtracts it from the model or adds it.
//!
//! 1. `model` joins the input's seams and finds its defects, and `shells` turns what is inside out.
//! 2. `chart` flattens the projector's view into a plane, and `region` draws the ink on it. `beam`
//!    picks the triangles in line with that.
//! 3. `height_field` finds the height of the first surface there, and the lines where that surface
//!    bends or jumps. `thinning` leaves out those that are too faint to matter.
//! 4. `patch` triangulates the ink along those lines and lifts it onto the surface, and `tool`
//!    extrudes it.
//! 5. `slab` closes up the triangles that the tool reaches, and `boolean` applies the tool to them.
//! 6. `stitch` puts the result in their place and checks it, and `assemble` lists the whole mesh.
//!
//! The tool is a thin shell on the surface that the projector sees, so nothing behind is touched.
//! Only the first step and the last take more than a glance at the rest of the model.

mod assemble;
mod beam;
mod boolean;
mod carver;
mod chart;
mod defects;
mod feature_edges;
mod height_field;
mod model;
mod options;
mod outcome;
mod patch;
mod raycast;
mod region;
mod shells;
mod slab;
mod stitch;
mod thinning;
mod threads;
mod tool;

use graver_projection::{Projector, Wrap};

use self::carver::Carver;
use self::chart::Chart;
use self::model::{Model, invalid};
pub use self::options::{CarveOptions, Relief};
pub use self::outcome::{Carving, Source, Warning};
use crate::limits::MAX_CORNERS;
use crate::{Artwork, Error};

/// The default depth, as a share of the model's longest side.
const DEFAULT_DEPTH: f32 = 0.02;

/// Cuts artwork into a mesh, or raises it, where a projector lays it.
///
/// The first surface that the projector sees moves by a constant depth along the projector's
/// rays, so the floor follows the surface and the walls follow the rays. Surfaces within about a
/// degree of edge-on are left alone.
///
/// Equal positions and seams within rounding are joined first, so triangle soups and texture seams
/// are fine. A mesh that is inside out is turned, and so is such a shell under the artwork.
/// Triangles away from the artwork are otherwise unchanged.
///
/// The result is checked as it will be read back from a file: as `f32`, joined by position, every
/// edge has exactly two faces, which are wound the same way. With
/// [`with_defects_allowed`](CarveOptions::with_defects_allowed), that holds for every edge but those
/// that were faulty in the input. It is the same for any number of threads.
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
/// over 500,000 corners. [`Error::Unclosed`] is returned rather than a mesh that fails the check or,
/// where defects are allowed, an error that gives the place.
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
    let model = Model::new(positions, triangles)?;
    let volume = model.defects.is_closed().then(|| model.mesh.volume());
    if !model.defects.is_solid() && !options.allows_defects {
        return Err(defects::error(&model.defects));
    } else if volume == Some(0.0) && model.defects.is_solid() {
        return Err(invalid("it encloses no volume; give it some thickness"));
    }
    match artwork.outlines().iter().map(Vec::len).sum() {
        0 => return Err(Error::NoInk),
        count if count > MAX_CORNERS => {
            return Err(Error::TooDetailed { count, limit: MAX_CORNERS });
        }
        _ => {}
    }
    let depth = options.depth.unwrap_or(model.bounds.size().max() * DEFAULT_DEPTH);
    let nears_center = (options.relief == Relief::Cut) != projector.is_inside();
    if nears_center && projector.wrap() != Wrap::Flat && depth >= projector.radius() {
        return Err(Error::TooDeep);
    }

    let chart = Chart::new(projector, &model, depth.into())?;
    let is_inside_out = volume.is_some_and(|volume| volume < 0.0);
    Carver::new(model, is_inside_out, chart, *options)?.carve(artwork.outlines())
}
