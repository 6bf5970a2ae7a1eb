//! Notes on a carving that works, but will not print as it was meant to.

use graver_engrave::Artwork;
use graver_scene::formats::Asset;
use graver_scene::geometry::Aabb;
use graver_scene::projection::Placement;
use graver_scene::{Axis, Carved, Workpiece};

use crate::arguments::ArtworkFlags;

/// Another side is worth a note if artwork can be this many times as large there.
const MUCH_LARGER: f32 = 2.0;
/// Artwork is small if it spans less than this share of the model.
const SMALL: f32 = 0.25;
/// Fitted artwork leaves a border, so this much more still lands.
const BORDER: f32 = 1.25;
/// Strokes that are thinner than this share of the model seldom print.
const THIN: f32 = 1.0 / 500.0;

fn longest_side(positions: &[[f32; 3]]) -> Option<f32> {
    Some(Aabb::from_points(positions.iter().copied()).ok()?.size().max())
}

/// Suggests `--from auto` if the front, which nobody chose, is clearly a poor place.
pub fn better_side(
    asset: &Asset,
    artwork: &Artwork,
    flags: &ArtworkFlags,
    up: Axis,
) -> Option<String> {
    let mesh = flags.has_default_place().then(|| asset.merged_mesh())?.ok()?;
    let span = |placement: Placement<f64>| {
        let projector =
            placement.cast().projector(artwork.aspect(), &mesh.positions, &mesh.triangles);
        projector.map_or(0.0, |it| it.size()[0].max(it.size()[1]))
    };
    let (fitted, asked) =
        (flags.unsized_placement(up), flags.placement(up, artwork.letter_height()));
    let room = span(fitted);
    // Looking at every side takes time, and is no use if the artwork fits, or is large already.
    let fits = asked != fitted && span(asked) <= room * BORDER;
    if fits || room > longest_side(&mesh.positions)? * SMALL {
        return None;
    }
    let best = span(fitted.with_auto_side());
    (best > room * MUCH_LARGER).then(|| {
        format!(
            "the model's front has room for artwork of only {}; with --from auto there is room for {}",
            rounded(room),
            rounded(best)
        )
    })
}

pub fn thin_strokes<'a>(
    workpiece: &'a Workpiece,
    carved: &'a Carved,
    nozzle: Option<f64>,
) -> impl Iterator<Item = String> + 'a {
    let size = carved.asset.meshes.iter().find_map(|mesh| longest_side(&mesh.positions));
    let (least, what) = match nozzle {
        Some(width) => (width as f32, format!("the nozzle's {width}")),
        None => (size.unwrap_or(0.0) * THIN, "1/500 of the model".into()),
    };
    let strokes = workpiece.engravings.iter().zip(&carved.stroke_widths);
    strokes.filter(move |&(_, &width)| width < least).map(move |(engraving, &width)| {
        format!(
            "{}some strokes are only {} wide, which is less than {what}, and may not print; \
             make the artwork larger or bolder",
            engraving.place,
            rounded(width)
        )
    })
}

/// To three significant digits.
fn rounded(length: f32) -> f32 {
    format!("{length:.2e}").parse().unwrap_or(length)
}
