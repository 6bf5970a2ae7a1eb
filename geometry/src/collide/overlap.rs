//! Overlap between any two of the shapes, in double precision.
//!
//! Axis-aligned boxes and triangles are tested by separating axes. A gap along any axis proves that the shapes
//! are apart. A degenerate shape gives some zero axes, which are harmless if enough others are
//! tried.

use super::distance::touches;
use super::view::View;
use crate::real::{Wide, greater};

impl View<'_> {
    #[inline(always)]
    pub(crate) fn overlaps(&self, other: &View<'_>) -> bool {
        match (*self, *other) {
            (View::Plane { point, across }, shape) | (shape, View::Plane { point, across }) => {
                let [low, high] = shape.extent(point, across);
                (low <= 0.0) & (0.0 <= high)
            }
            (View::Sphere { center, radius }, View::Sphere { center: other, radius: more }) => {
                within(other - center, radius + more)
            }
            (View::Sphere { center, radius }, View::Aabb { min, max })
            | (View::Aabb { min, max }, View::Sphere { center, radius }) => within(
                (min - center).zip_map(&(center - max), |a, b| greater(greater(a, b), 0.0)),
                radius,
            ),
            (View::Aabb { min, max }, View::Aabb { min: low, max: high }) => (0..3)
                .fold(true, |all, axis| all & (min[axis] <= high[axis]) & (low[axis] <= max[axis])),
            (View::Aabb { min, max }, View::Triangle(vertices))
            | (View::Triangle(vertices), View::Aabb { min, max }) => {
                box_meets_triangle(min, max, &vertices)
            }
            (View::Triangle(first), View::Triangle(second)) => triangles_meet(&first, &second),
            _ => touches(self, other),
        }
    }
}

#[inline(always)]
fn within(offset: Wide, distance: f64) -> bool {
    offset.norm_squared() <= distance * distance
}

#[inline(always)]
fn separates(axis: Wide, from: Wide, first: &View<'_>, second: &View<'_>) -> bool {
    let ([low, high], [other_low, other_high]) =
        (first.extent(from, axis), second.extent(from, axis));
    high < other_low || other_high < low
}

fn edges(&[a, b, c]: &[Wide; 3]) -> [Wide; 3] {
    [b - a, c - b, a - c]
}

const AXES: [Wide; 3] =
    [Wide::new(1.0, 0.0, 0.0), Wide::new(0.0, 1.0, 0.0), Wide::new(0.0, 0.0, 1.0)];

/// The thirteen axes of Akenine-Möller (2001).
fn box_meets_triangle(min: Wide, max: Wide, vertices: &[Wide; 3]) -> bool {
    let (aabb, triangle) = (View::Aabb { min, max }, View::Triangle(*vertices));
    let apart = |axis: Wide| separates(axis, vertices[0], &aabb, &triangle);
    let edges = edges(vertices);
    !(AXES.iter().any(|&axis| separates(axis, Wide::zeros(), &aabb, &triangle))
        || apart(edges[0].cross(&edges[1]))
        || edges.iter().any(|edge| AXES.iter().any(|axis| apart(axis.cross(edge)))))
}

fn triangles_meet(first: &[Wide; 3], second: &[Wide; 3]) -> bool {
    let views = [View::Triangle(*first), View::Triangle(*second)];
    let apart = |axis: Wide| separates(axis, first[0], &views[0], &views[1]);
    if AXES.into_iter().any(apart) {
        return false;
    }
    let ([a, b, c], [d, e, f]) = (edges(first), edges(second));
    let across = [a, b, c].into_iter().flat_map(|ours| [d, e, f].map(|theirs| ours.cross(&theirs)));
    let mut widest = Wide::zeros();
    for axis in [a.cross(&b), d.cross(&e)].into_iter().chain(across) {
        if apart(axis) {
            return false;
        }
        if axis.norm_squared() > widest.norm_squared() {
            widest = axis;
        }
    }
    // Coplanar triangles are separated along an edge's normal in their plane. Parallel segments
    // define no plane, so several directions perpendicular to them are tried.
    let normals = if widest == Wide::zeros() { &AXES[..] } else { &[widest] };
    !normals.iter().any(|normal| [a, b, c, d, e, f].iter().any(|edge| apart(normal.cross(edge))))
}
