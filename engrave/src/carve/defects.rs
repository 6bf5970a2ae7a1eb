//! Where a mesh fails to bound a solid, as errors and warnings say it.

use graver_geometry::{Closedness, Edge};
use graver_projection::nalgebra::{self, Point3};

use super::outcome::Warning;
use crate::Error;

/// Every edge that does not have two faces which agree.
pub(super) fn edges(defects: &Closedness) -> impl Iterator<Item = &Edge> {
    let rims = defects.holes.iter().flat_map(|hole| &hole.edges);
    rims.chain(&defects.non_manifold_edges).chain(&defects.misoriented_edges)
}

pub(super) fn middle(edge: &Edge) -> [f32; 3] {
    nalgebra::center(&edge.ends[0], &edge.ends[1]).into()
}

pub(super) fn error(defects: &Closedness) -> Error {
    Error::NotSolid {
        holes: defects.holes.iter().map(|hole| hole.center.into()).collect(),
        non_manifold_edges: defects.non_manifold_edges.iter().map(middle).collect(),
        misoriented_edges: defects.misoriented_edges.iter().map(middle).collect(),
    }
}

pub(super) fn warning(defects: &Closedness) -> Option<Warning> {
    let hole = defects.holes.first().map(|hole| hole.center.into());
    Some(Warning::NotSolid {
        holes: defects.holes.len(),
        non_manifold_edges: defects.non_manifold_edges.len(),
        misoriented_edges: defects.misoriented_edges.len(),
        at: hole.or_else(|| edges(defects).next().map(middle))?,
    })
}

/// The point of a faulty edge that is nearest to `point`.
pub(super) fn nearest(defects: &Closedness, point: Point3<f32>) -> Option<Point3<f32>> {
    let on_edge = |&Edge { ends: [from, to], .. }: &Edge| {
        let share = (point - from).dot(&(to - from)) / (to - from).norm_squared();
        from.lerp(&to, if share > 0.0 { share.min(1.0) } else { 0.0 })
    };
    edges(defects).map(on_edge).min_by(|a, b| (a - point).norm().total_cmp(&(b - point).norm()))
}
