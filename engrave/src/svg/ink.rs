//! What of a drawing is ink.
//!
//! As on paper, white paint is no ink, and hides the ink under it. On a background that fills the
//! view box, only dark paint is ink. If that would leave none, as in a white logo, all paint is.

use clipper2_rust::{ClipType, FillRule, PathsD, PointD, area_paths, boolean_op_d};

use super::shapes::{Layer, Shapes, Tone};
use crate::outline::Outline;
use crate::picture::Coverage;

/// The decimals of a pixel that polygon clipping keeps.
const DECIMALS: i32 = 3;
/// Paint that covers this share of the view box is a background.
const BACKGROUND: f64 = 0.99;
/// Ink that covers less than this share of the paint is what rounding leaves.
const TRACE: f64 = 1e-4;

/// The lightest tones that may be ink, in the order that they are tried. All paint comes last.
fn lightest_tones(has_background: bool) -> impl Iterator<Item = Tone> {
    [Tone::Dark, Tone::Light].into_iter().skip(usize::from(!has_background))
}

fn clip(operation: ClipType, subject: &PathsD, other: &PathsD) -> PathsD {
    boolean_op_d(operation, FillRule::NonZero, subject, other, DECIMALS)
}

/// Returns the ink's true outlines, in artwork coordinates.
pub(super) fn compose(shapes: &Shapes, size: [u32; 2]) -> Vec<Outline> {
    let [width, height] = size.map(f64::from);
    let view = [[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]];
    let mut areas = Vec::new();
    resolve(&shapes.layers, &vec![view.map(|[x, y]| PointD::new(x, y)).to_vec()], &mut areas);
    let paint = ink_up_to(&areas, Tone::White);
    let tones = lightest_tones(area_paths(&paint) >= width * height * BACKGROUND);
    let mut inks = tones.map(|lightest| ink_up_to(&areas, lightest));
    let ink = inks.find(|ink| area_paths(ink) > area_paths(&paint) * TRACE).unwrap_or(paint);
    let corner = |point: &PointD| [(point.x / width) as f32, (point.y / height) as f32];
    ink.iter().map(|path| path.iter().map(corner).collect()).collect()
}

/// Adds the area that each layer paints `within` a clip, with edges that do not cross.
fn resolve(layers: &[Layer], within: &PathsD, areas: &mut Vec<(PathsD, Tone)>) {
    for layer in layers {
        match layer {
            Layer::Filled { outlines, is_even_odd, tone: Some(tone) } => {
                let point = |&[x, y]: &[f32; 2]| PointD::new(x.into(), y.into());
                let paths = outlines.iter().map(|it| it.iter().map(point).collect()).collect();
                let rule = if *is_even_odd { FillRule::EvenOdd } else { FillRule::NonZero };
                areas.push((
                    boolean_op_d(ClipType::Intersection, rule, &paths, within, DECIMALS),
                    *tone,
                ));
            }
            Layer::Filled { .. } => {}
            Layer::Clipped { layers, clip } => {
                let mut open = Vec::new();
                resolve(clip, within, &mut open);
                resolve(layers, &ink_up_to(&open, Tone::White), areas);
            }
        }
    }
}

/// Paints the areas in order. Those that are lighter than `lightest` take ink away.
fn ink_up_to(areas: &[(PathsD, Tone)], lightest: Tone) -> PathsD {
    let runs = areas.chunk_by(|a, b| (a.1 <= lightest) == (b.1 <= lightest));
    runs.fold(PathsD::new(), |ink, run| {
        let operation = if run[0].1 <= lightest { ClipType::Union } else { ClipType::Difference };
        clip(operation, &ink, &run.iter().flat_map(|(paths, _)| paths.clone()).collect())
    })
}

/// Returns the outlines of the ink in the painted picture, by the same rule.
pub(super) fn trace(pixels: &[u8], size: [u32; 2]) -> Vec<Outline> {
    let pixels = pixels.as_chunks::<4>().0;
    // The margin to the lightest ink is ½ at its limit, so that edges fall between pixels.
    let stencil = |lightest: Tone| -> Vec<[u8; 4]> {
        let limit = Tone::STARTS.get(lightest as usize).copied().unwrap_or(f32::INFINITY);
        let margin = |color| ((0.5 + (limit - Tone::luma(color))) * 255.0) as u8;
        pixels.iter().map(|&[r, g, b, alpha]| [0, 0, 0, alpha.min(margin([r, g, b]))]).collect()
    };
    let area = |stencil: &[[u8; 4]]| stencil.iter().filter(|pixel| pixel[3] >= 128).count() as f64;
    let painted = area(pixels);
    let mut inks = lightest_tones(painted >= pixels.len() as f64 * BACKGROUND).map(stencil);
    let ink = inks.find(|ink| area(ink) > painted * TRACE).unwrap_or_else(|| stencil(Tone::White));
    Coverage { pixels: &ink, size: size.map(|side| side as i32), is_opaque: false }.trace()
}
