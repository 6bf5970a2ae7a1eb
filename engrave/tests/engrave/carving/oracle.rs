//! Slow, plain measurements that share nothing with carving.

use std::collections::{BTreeSet, HashMap};

use graver_engrave::Artwork;
use graver_engrave::projection::nalgebra::{Matrix3, Vector3};
use graver_engrave::projection::{Projector, Wrap};

use super::shapes::Shape;

pub fn widen(corners: [[f32; 3]; 3]) -> [Vector3<f64>; 3] {
    corners.map(|corner| Vector3::from(corner).cast())
}

pub fn volume(shape: &Shape) -> f64 {
    shape.corners().map(|corners| Matrix3::from_columns(&widen(corners)).determinant() / 6.0).sum()
}

/// Tells whether, by position, each edge is run exactly once in each direction.
pub fn is_closed(shape: &Shape) -> bool {
    !shape.triangles.is_empty() && bad_edges(shape).is_empty()
}

/// The bits of the ends of each edge that is not, the lesser first.
pub fn bad_edges(shape: &Shape) -> BTreeSet<[[u32; 3]; 2]> {
    let mut runs = HashMap::new();
    for corners in shape.corners() {
        let [a, b, c] = corners.map(|corner| corner.map(|value| (value + 0.0).to_bits()));
        for edge in [(a, b), (b, c), (c, a)] {
            *runs.entry(edge).or_insert(0) += 1;
        }
    }
    let bad = runs.keys().filter(|&&(a, b)| a == b || runs.get(&(b, a)) != Some(&1));
    bad.map(|&(a, b)| [a.min(b), a.max(b)]).collect()
}

/// The height and the cosine of the slope of each surface on a projector's ray, outermost first.
pub fn crossings(shape: &Shape, projector: &Projector, at: [f32; 2]) -> Vec<(f64, f64)> {
    let (start, inward) = projector.cast::<f64>().ray(at.map(f64::from));
    let crossing = |[a, b, c]: [Vector3<f64>; 3]| {
        let solved =
            Matrix3::from_columns(&[b - a, c - a, inward]).try_inverse()? * (start.coords - a);
        let is_inside = solved.x >= 0.0 && solved.y >= 0.0 && solved.x + solved.y <= 1.0;
        let is_reached =
            projector.wrap() == Wrap::Flat || solved.z > -f64::from(projector.radius());
        (is_inside && is_reached)
            .then(|| (solved.z, -(b - a).cross(&(c - a)).normalize().dot(&inward)))
    };
    let mut found: Vec<_> = shape.corners().map(widen).filter_map(crossing).collect();
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found
}

/// Asserts, on random rays, that the first surface moved by `rise` under the ink, and that no
/// other surface moved. Returns how many rays met ink on the model.
pub fn check_relief(
    before: &Shape,
    after: &Shape,
    artwork: &Artwork,
    projector: &Projector,
    rise: f32,
    rays: usize,
) -> usize {
    let (mut random, rise) = (fastrand::Rng::with_seed(1), f64::from(rise));
    let mut inked = 0;
    for _ in 0..rays {
        let at = [random.f32(), random.f32()];
        let step = [0.004 / artwork.aspect().max(1.0), 0.004 * artwork.aspect().min(1.0)];
        let around = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
            .map(|[x, y]: [f32; 2]| [at[0] + x * step[0], at[1] + y * step[1]]);
        let (is_ink, old) = (artwork.is_ink(at), crossings(before, projector, at));
        let is_steep = old.iter().any(|(_, facing)| facing.abs() < 0.2);
        let is_plain = |&near: &[f32; 2]| {
            let beside = crossings(before, projector, near);
            let is_level = beside.iter().zip(&old).all(|(a, b)| (a.0 - b.0).abs() < rise.abs());
            artwork.is_ink(near) == is_ink && beside.len() == old.len() && is_level
        };
        let is_thin = old.get(1).is_some_and(|back| old[0].0 - back.0 < -rise * 1.2);
        if is_steep || is_thin || !around.iter().all(is_plain) {
            continue;
        }
        let new = crossings(after, projector, at);
        assert_eq!(new.len(), old.len(), "at {at:?}: {old:?} became {new:?}");
        for (index, (old, new)) in old.iter().zip(&new).enumerate() {
            let (expected, slack) = if index == 0 && is_ink { (rise, 0.05) } else { (0.0, 0.005) };
            let moved = new.0 - old.0;
            assert!(
                ((moved - expected) * old.1).abs() < rise.abs() * slack,
                "at {at:?}, surface {index} moved by {moved}, not {expected}"
            );
        }
        inked += usize::from(is_ink && !old.is_empty());
    }
    inked
}
