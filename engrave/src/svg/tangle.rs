//! Telling a scribble from a drawing, before polygon clipping spends minutes on its crossings.

use super::shapes::Layer;
use crate::limits::MAX_CORNERS;
use crate::outline;

type Edge = [[f32; 2]; 2];

/// The most pairs of edges that are tried.
const MAX_SAMPLES: usize = 1 << 21;
/// Fewer crossings than this among the samples say too little.
const MIN_CROSSINGS: usize = 16;

/// Estimates, from a sample of pairs, whether edges cross more often than the limit on corners.
pub(super) fn is_tangled(layers: &[Layer]) -> bool {
    let mut edges = Vec::new();
    gather(layers, &mut edges);
    let count = edges.len() as u64;
    let pairs = count * count / 2;
    if pairs <= MAX_CORNERS as u64 {
        return false;
    }
    let samples = (count * 16).min(MAX_SAMPLES as u64);
    // Multiples of two unrelated fractions spread evenly over the square of pairs (Roberts, 2018).
    let pick = |sample: u64, step: u64| {
        edges[(((sample.wrapping_mul(step) >> 32) * count) >> 32) as usize]
    };
    let crosses =
        |&it: &u64| cross(pick(it, 0xC13F_A9A9_02A6_328F), pick(it, 0x91E1_0DA5_C79E_7B1D));
    let crossings = (0..samples).filter(crosses).count();
    crossings >= MIN_CROSSINGS && crossings as u64 * pairs / samples > MAX_CORNERS as u64
}

fn gather(layers: &[Layer], edges: &mut Vec<Edge>) {
    for layer in layers {
        match layer {
            Layer::Filled { outlines, .. } => {
                edges.extend(outlines.iter().flat_map(|it| outline::edges(it)))
            }
            Layer::Clipped { layers, clip } => {
                [layers, clip].iter().for_each(|it| gather(it, edges))
            }
        }
    }
}

fn cross(one: Edge, other: Edge) -> bool {
    let parts = |[a, b]: Edge, ends: Edge| {
        let [p, q] = ends.map(|[x, y]| (b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0]));
        p * q < 0.0
    };
    parts(one, other) && parts(other, one)
}
