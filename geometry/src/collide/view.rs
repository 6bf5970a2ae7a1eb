//! What the queries know of a shape.

use core::fmt::Debug;

use crate::real::{Wide, greater, largest, lesser};
use crate::{Hit, Ray, Real};

/// Any of [`Aabb`], [`Capsule`], [`ConvexHull`], [`Obb`], [`Plane`], [`Segment`], [`Sphere`] and
/// [`Triangle`]: what a query can take as its other shape. It cannot be implemented elsewhere, and
/// never needs importing. A list of mixed shapes can hold `dyn Shape`, which is `Send` and `Sync`,
/// and has the queries between shapes, `intersect` and `bounds`.
///
/// [`Aabb`]: crate::Aabb
/// [`Capsule`]: crate::Capsule
/// [`ConvexHull`]: crate::ConvexHull
/// [`Obb`]: crate::Obb
/// [`Plane`]: crate::Plane
/// [`Segment`]: crate::Segment
/// [`Sphere`]: crate::Sphere
/// [`Triangle`]: crate::Triangle
pub trait Shape<T: Real = f32>: Viewed + Struck<T> {}

/// Seals [`Shape`].
pub trait Viewed: Debug + Send + Sync {
    fn view(&self) -> View<'_>;
}

/// Gives `dyn Shape` the shape's own ray test.
pub trait Struck<T: Real> {
    fn struck_by(&self, ray: &Ray<T>) -> Option<Hit<T>>;
}

/// Any of the shapes, in double precision.
#[derive(Clone, Copy)]
#[expect(missing_debug_implementations, reason = "it cannot be named outside the crate")]
pub enum View<'a> {
    Plane { point: Wide, across: Wide },
    Sphere { center: Wide, radius: f64 },
    Aabb { min: Wide, max: Wide },
    Triangle([Wide; 3]),
    Capsule { ends: [Wide; 2], radius: f64 },
    Convex(&'a dyn Convex),
}

/// A convex polytope, its core, grown by a radius.
pub trait Convex {
    /// Returns a vertex of the core that lies farthest along `direction`.
    fn support(&self, direction: Wide) -> Wide;

    /// Calls `visit` with each vertex of the core.
    fn for_each_vertex(&self, visit: &mut dyn FnMut(Wide));

    /// Returns any point well within the core.
    fn middle(&self) -> Wide;

    fn radius(&self) -> f64 {
        0.0
    }

    /// Returns the core's nearest point, if there is a quicker way to it than GJK.
    fn closest(&self, _point: Wide) -> Option<Wide> {
        None
    }

    /// Returns directions in which the shape is thin, if it knows some.
    fn axes(&self) -> Option<[Wide; 3]> {
        None
    }
}

impl View<'_> {
    #[inline(always)]
    pub(crate) fn point(center: Wide) -> Self {
        Self::Sphere { center, radius: 0.0 }
    }

    #[inline(always)]
    pub(crate) fn is_plane(&self) -> bool {
        matches!(self, Self::Plane { .. })
    }

    #[inline(always)]
    pub(crate) fn radius(&self) -> f64 {
        match *self {
            Self::Sphere { radius, .. } | Self::Capsule { radius, .. } => radius,
            Self::Convex(shape) => shape.radius(),
            _ => 0.0,
        }
    }

    /// Returns a vertex of the core that lies farthest along `direction`. A plane has one only
    /// along its normal.
    #[inline(always)]
    pub(crate) fn support(&self, direction: Wide) -> Wide {
        match self {
            Self::Plane { point, .. } | Self::Sphere { center: point, .. } => *point,
            Self::Aabb { min, max } => {
                let end = |axis: usize| if direction[axis] > 0.0 { max[axis] } else { min[axis] };
                Wide::new(end(0), end(1), end(2))
            }
            Self::Triangle(vertices) => highest(vertices, direction),
            Self::Capsule { ends, .. } => highest(ends, direction),
            Self::Convex(shape) => shape.support(direction),
        }
    }

    /// Returns a point well within the core.
    #[inline(always)]
    pub(crate) fn middle(&self) -> Wide {
        match *self {
            Self::Plane { point, .. } | Self::Sphere { center: point, .. } => point,
            Self::Aabb { min: a, max: b } | Self::Capsule { ends: [a, b], .. } => (a + b) * 0.5,
            Self::Triangle([a, b, c]) => (a + b + c) * (1.0 / 3.0),
            Self::Convex(shape) => shape.middle(),
        }
    }

    /// Calls `visit` with each vertex of the core, or with a plane's own point.
    #[inline(always)]
    pub(crate) fn for_each_vertex(&self, mut visit: impl FnMut(Wide)) {
        match *self {
            Self::Plane { point, .. } | Self::Sphere { center: point, .. } => visit(point),
            Self::Aabb { min, max } => (0..8).for_each(|corner: usize| {
                visit(Wide::from_fn(|axis, _| [min, max][corner >> axis & 1][axis]));
            }),
            Self::Triangle(vertices) => vertices.into_iter().for_each(visit),
            Self::Capsule { ends, .. } => ends.into_iter().for_each(visit),
            Self::Convex(shape) => shape.for_each_vertex(&mut visit),
        }
    }

    /// Returns the least and the greatest of `axis · (p − from)` over the shape's points `p`.
    #[inline(always)]
    pub(crate) fn extent(&self, from: Wide, axis: Wide) -> [f64; 2] {
        let height = |point: Wide| axis.dot(&(point - from));
        let grown = |low: f64, high: f64, radius: f64| {
            let reach = radius * axis.norm();
            [low - reach, high + reach]
        };
        match *self {
            Self::Plane { point, across } if across.cross(&axis) == Wide::zeros() => {
                [height(point); 2]
            }
            Self::Plane { .. } => [f64::NEG_INFINITY, f64::INFINITY],
            Self::Sphere { center, radius } => grown(height(center), height(center), radius),
            Self::Aabb { min, max } => {
                let (a, b) = (axis.component_mul(&(min - from)), axis.component_mul(&(max - from)));
                [
                    lesser(a.x, b.x) + lesser(a.y, b.y) + lesser(a.z, b.z),
                    greater(a.x, b.x) + greater(a.y, b.y) + greater(a.z, b.z),
                ]
            }
            Self::Triangle([a, b, c]) => {
                let (a, b, c) = (height(a), height(b), height(c));
                [lesser(lesser(a, b), c), greater(greater(a, b), c)]
            }
            Self::Capsule { ends: [a, b], radius } => {
                let (a, b) = (height(a), height(b));
                grown(lesser(a, b), greater(a, b), radius)
            }
            Self::Convex(shape) => {
                grown(height(shape.support(-axis)), height(shape.support(axis)), shape.radius())
            }
        }
    }

    /// Returns how thick the shape is along a unit vector.
    pub(crate) fn width(&self, axis: Wide) -> f64 {
        let [low, high] = self.extent(self.middle(), axis);
        high - low
    }

    /// Returns the distance from `from` to the shape's farthest point.
    #[inline(always)]
    pub(crate) fn farthest(&self, from: Wide) -> f64 {
        match *self {
            Self::Plane { .. } => f64::INFINITY,
            Self::Aabb { min, max } => (from - min).sup(&(max - from)).norm(),
            _ => self.most(|vertex| (vertex - from).norm()) + self.radius(),
        }
    }

    /// Returns the largest of the numbers that place the shape, which sets their rounding error.
    pub(crate) fn magnitude(&self) -> f64 {
        match self {
            Self::Convex(_) => self.corners().iter().map(largest).fold(0.0, greater),
            _ => self.most(|vertex| largest(&vertex)) + self.radius(),
        }
    }

    /// Returns the lowest and highest corners of the box round the shape.
    pub(crate) fn corners(&self) -> [Wide; 2] {
        let [x, y, z] =
            [Wide::x(), Wide::y(), Wide::z()].map(|axis| self.extent(Wide::zeros(), axis));
        [0, 1].map(|end| Wide::new(x[end], y[end], z[end]))
    }

    #[inline(always)]
    fn most(&self, measure: impl Fn(Wide) -> f64) -> f64 {
        let mut most = 0.0;
        self.for_each_vertex(|vertex| most = greater(most, measure(vertex)));
        most
    }
}

/// Returns the first of `vertices` that lies farthest along `direction`.
#[inline(always)]
pub(crate) fn highest(vertices: &[Wide], direction: Wide) -> Wide {
    let (mut best, mut most) = (0, 0.0);
    for (index, vertex) in vertices.iter().enumerate().skip(1) {
        // Measuring from a vertex keeps the digits of a small shape that is far from the origin.
        let height = direction.dot(&(vertex - vertices[0]));
        best = core::hint::select_unpredictable(height > most, index, best);
        most = greater(height, most);
    }
    vertices[best]
}
