//! Random convex shapes of every kind, and a brute-force oracle for them.

use graver_geometry::nalgebra::{Isometry3, Point3, UnitQuaternion, Vector3};
use graver_geometry::{Aabb, Capsule, ConvexHull, Obb, Real, Segment, Shape, Sphere, Triangle};
use proptest::array::{uniform3, uniform4};
use proptest::prelude::*;

pub type V = Vector3<f64>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Sphere,
    Segment,
    Capsule,
    Triangle,
    Aabb,
    Obb,
    Hull,
}

/// What a shape is made from. A box is centred on the first point, and the second is its size.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub kind: Kind,
    pub points: Vec<V>,
    pub radius: f64,
    pub rotation: UnitQuaternion<f64>,
}

/// Whole numbers, which make shapes touch and collapse, or else any.
pub fn vector(is_whole: bool, reach: i8) -> impl Strategy<Value = V> + Clone {
    let end = f64::from(reach) + if is_whole { 0.49 } else { 0.0 };
    uniform3(-end..end)
        .prop_map(move |it| V::from(it).map(|x| if is_whole { x.round() } else { x }))
}

pub fn rotation(is_whole: bool) -> impl Strategy<Value = UnitQuaternion<f64>> {
    uniform4(-1.49..1.49f64).prop_map(move |parts| {
        let parts = parts.map(|part| if is_whole { part.round() } else { part });
        UnitQuaternion::try_new(parts.into(), 0.0).unwrap_or_default()
    })
}

pub fn recipe(is_whole: bool) -> impl Strategy<Value = Recipe> {
    use Kind::*;
    let kind = prop::sample::select(&[Sphere, Segment, Capsule, Triangle, Aabb, Obb, Hull][..]);
    let points = prop::collection::vec(vector(is_whole, 2), 3..7);
    (kind, vector(is_whole, 1), points, 0.0..2.4f64, rotation(is_whole)).prop_map(
        move |(kind, center, mut points, radius, rotation)| {
            let size = points[1].abs();
            points.iter_mut().for_each(|point| *point += center);
            match kind {
                Sphere => points.truncate(1),
                Segment | Capsule => points.truncate(2),
                Triangle => points.truncate(3),
                Aabb | Obb => points = vec![center, size * 2.0],
                Hull => {}
            }
            let radius = if is_whole { radius.round() } else { radius / 2.0 };
            Recipe {
                kind,
                points,
                radius: if matches!(kind, Sphere | Capsule) { radius } else { 0.0 },
                rotation: if kind == Obb { rotation } else { UnitQuaternion::identity() },
            }
        },
    )
}

pub fn pair() -> impl Strategy<Value = (Recipe, Recipe, V)> {
    any::<bool>().prop_flat_map(|whole| (recipe(whole), recipe(whole), vector(whole, 2)))
}

impl Recipe {
    pub fn shape<T: Real>(&self) -> Box<dyn Shape<T>> {
        let cast = |value: f64| -> T { graver_geometry::nalgebra::convert(value) };
        let points: Vec<Vector3<T>> = self.points.iter().map(|point| point.map(cast)).collect();
        let rotation = UnitQuaternion::new_unchecked(self.rotation.coords.map(cast).into());
        match self.kind {
            Kind::Sphere => Box::new(Sphere::new(points[0], cast(self.radius)).unwrap()),
            Kind::Segment => Box::new(Segment::new(points[0], points[1]).unwrap()),
            Kind::Capsule => {
                Box::new(Capsule::new(points[0], points[1], cast(self.radius)).unwrap())
            }
            Kind::Triangle => Box::new(Triangle::new(points[0], points[1], points[2]).unwrap()),
            Kind::Aabb => Box::new(Aabb::from_center(points[0], points[1]).unwrap()),
            Kind::Obb => Box::new(Obb::new(points[0], points[1], rotation).unwrap()),
            Kind::Hull => Box::new(ConvexHull::new(points).unwrap()),
        }
    }

    pub fn is_box(&self) -> bool {
        matches!(self.kind, Kind::Aabb | Kind::Obb)
    }

    pub fn moved(&self, motion: &Isometry3<f64>, scale: f64) -> Self {
        let mut points: Vec<_> = self
            .points
            .iter()
            .map(|&point| (motion * Point3::from(point * scale)).coords)
            .collect();
        let is_turned = motion.rotation != UnitQuaternion::identity();
        let kind = if self.is_box() && is_turned { Kind::Obb } else { self.kind };
        if self.is_box() {
            points[1] = self.points[1] * scale;
        }
        Self {
            kind,
            points,
            radius: self.radius * scale,
            rotation: motion.rotation * self.rotation,
        }
    }

    pub fn shifted(&self, offset: V) -> Self {
        self.moved(&offset.into(), 1.0)
    }

    pub fn vertices(&self) -> Vec<V> {
        if !self.is_box() {
            return self.points.clone();
        }
        let signs = (0..8).map(|corner| V::from_fn(|axis, _| f64::from(corner >> axis & 1) - 0.5));
        signs.map(|it| self.points[0] + self.rotation * it.component_mul(&self.points[1])).collect()
    }

    /// Returns the greatest height along a unit vector.
    pub fn top(&self, axis: V) -> f64 {
        self.vertices().iter().map(|vertex| vertex.dot(&axis)).fold(f64::MIN, f64::max)
            + self.radius
    }

    /// Returns the gap to another shape, which is minus the depth if they overlap.
    pub fn gap(&self, other: &Self) -> f64 {
        widest_gap(&self.vertices(), &other.vertices()) - self.radius - other.radius
    }

    pub fn gap_to_point(&self, point: Point3<f64>) -> f64 {
        widest_gap(&self.vertices(), &[point.coords]) - self.radius
    }
}

/// Tries every axis that a pair of vertices, edges or faces can give. Each gives a gap that is no
/// wider than the true one, and one of them gives that.
pub fn widest_gap(first: &[V], second: &[V]) -> f64 {
    let edges = |points: &[V]| -> Vec<V> {
        (0..points.len())
            .flat_map(|to| (0..to).map(move |from| points[to] - points[from]))
            .collect()
    };
    let edges = [edges(first), edges(second), vec![V::x(), V::y()]].concat();
    let mut axes = vec![V::x()];
    for (index, edge) in edges.iter().enumerate() {
        axes.extend(edges[..index].iter().map(|other| edge.cross(other)));
    }
    for between in first.iter().flat_map(|ours| second.iter().map(move |theirs| ours - theirs)) {
        axes.push(between);
        axes.extend(edges.iter().map(|edge| edge.cross(&between).cross(edge)));
    }
    let extent = |points: &[V], axis: &V| {
        let heights = points.iter().map(|point| point.dot(axis));
        heights.fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it)))
    };
    let gaps = axes.iter().filter_map(|axis| axis.try_normalize(0.0)).map(|axis| {
        let (ours, theirs) = (extent(first, &axis), extent(second, &axis));
        (ours.0 - theirs.1).max(theirs.0 - ours.1)
    });
    gaps.fold(f64::MIN, f64::max)
}
