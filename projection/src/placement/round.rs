//! Finds the cylinder or the sphere that a model is built round.
//!
//! The centre is that of the largest ball inside the convex hull. The hull of a mug's section is
//! its circle with a bulge over the handle, and no larger circle fits in that. A least-squares
//! fit or a bounding box would be pulled towards the handle.

use nalgebra::{Point3, Vector3};

use super::model::Model;
use crate::basis::Basis;
use crate::real::{Real, real};
use crate::{Angle, Error, Wrap};

/// How many pairs of parallel planes stand in for the hull.
const SLABS: usize = 96;
/// The penalty on a ball's radius per unit of distance from the middle of the bounds. It breaks
/// ties, such as those along the length of a rectangle.
const CENTER_BIAS: f64 = 0.02;
/// The angles, in degrees round the axis, at which the surface's distance is measured.
const RAY_ANGLES: [f64; 7] = [0.0, -12.0, 12.0, -24.0, 24.0, -36.0, 36.0];
/// In degrees.
const GOLDEN_ANGLE: f64 = 137.507_764;
/// The steps of golden-section search on each axis, which narrow it to about 10⁻⁵ of its range.
const SEARCH_STEPS: usize = 24;
/// The middle of the bounds is chosen if it scores at least this fraction of the best centre.
const NEARLY_BEST: f64 = 0.999;
/// A model is too thin to wrap if its ball's radius is at most this fraction of its size.
const MIN_RADIUS: f64 = 1e-4;
/// A hit nearer to the centre than this fraction of the ball's radius is ignored.
const MIN_HIT: f64 = 0.25;
/// The radius under the artwork's middle is used if it is within this fraction of the median.
const RADIUS_TOLERANCE: f64 = 0.1;

/// A convex hull, as the least and greatest offset along each of some directions.
struct Hull<T> {
    /// By axis, which lets the compiler use vector instructions.
    normals: [[T; SLABS]; 3],
    low: [T; SLABS],
    high: [T; SLABS],
    /// The axes along which the ball's centre may move.
    free: &'static [usize],
}

impl<T: Real> Hull<T> {
    /// Takes points near the origin. A cylinder's hull ignores their y.
    fn new(wrap: Wrap, points: impl Iterator<Item = Vector3<T>>) -> Option<Self> {
        let directions: [Vector3<T>; SLABS] = core::array::from_fn(|index| match (wrap, index) {
            (Wrap::Cylinder, _) => {
                let (z, x) =
                    Angle::<T>::from_degrees(real(index as f64 * 180.0 / SLABS as f64)).sin_cos();
                Vector3::new(x, T::zero(), z)
            }
            (_, 0..3) => Vector3::ith(index, T::one()),
            // A Fibonacci spiral covers the hemisphere evenly.
            _ => {
                let y = real::<T>((index as f64 - 2.5) / (SLABS - 3) as f64);
                let (z, x) = Angle::<T>::from_degrees(real(index as f64 * GOLDEN_ANGLE)).sin_cos();
                let ring = (T::one() - y * y).sqrt();
                Vector3::new(x * ring, y, z * ring)
            }
        });
        let mut hull = Self {
            normals: [0, 1, 2].map(|axis| directions.map(|direction| direction[axis])),
            low: [real(f64::INFINITY); SLABS],
            high: [real(f64::NEG_INFINITY); SLABS],
            free: if wrap == Wrap::Cylinder { &[0, 2] } else { &[0, 1, 2] },
        };
        points.for_each(|point| {
            for slab in 0..SLABS {
                let offset = hull.offset(slab, point);
                hull.low[slab] = if offset < hull.low[slab] { offset } else { hull.low[slab] };
                hull.high[slab] = if offset > hull.high[slab] { offset } else { hull.high[slab] };
            }
        });
        hull.low[0].is_finite().then_some(hull)
    }

    #[inline]
    fn offset(&self, slab: usize, point: Vector3<T>) -> T {
        let [x, y, z] = &self.normals;
        x[slab] * point.x + y[slab] * point.y + z[slab] * point.z
    }

    /// The radius of the largest ball about `center` that stays inside.
    fn clearance(&self, center: Vector3<T>) -> T {
        (0..SLABS).fold(real(f64::INFINITY), |least: T, slab| {
            let offset = self.offset(slab, center);
            least.min((self.high[slab] - offset).min(offset - self.low[slab]))
        })
    }

    fn largest_ball(&self) -> (Vector3<T>, T) {
        let mut middle = Vector3::zeros();
        for &axis in self.free {
            let slab = Vector3::<T>::ith(axis, T::one());
            let slab = (0..SLABS).find(|&i| self.offset(i, slab) == T::one()).unwrap_or(0);
            middle[axis] = (self.low[slab] + self.high[slab]) * real(0.5);
        }
        let score = |center: Vector3<T>| {
            self.clearance(center) - (center - middle).norm() * real(CENTER_BIAS)
        };
        let (best, best_score) = maximize(&score, middle, self.free);
        // A symmetric model keeps its exact centre, free of the search's last digits.
        let center = if score(middle) >= best_score * real(NEARLY_BEST) { middle } else { best };
        (center, self.clearance(center))
    }
}

/// Finds the peak of a concave function within a unit of `start`, by golden-section search along
/// each axis, one inside the other.
fn maximize<T: Real>(
    score: &impl Fn(Vector3<T>) -> T,
    start: Vector3<T>,
    axes: &[usize],
) -> (Vector3<T>, T) {
    let Some((&axis, inner)) = axes.split_first() else { return (start, score(start)) };
    let evaluate = |offset: T| (offset, maximize(score, start + Vector3::ith(axis, offset), inner));
    let golden = real::<T>(0.381_966_011_250_105);
    // The bracket runs from `behind` to `ahead`, and `best` is nearer to `behind`.
    let (mut behind, mut ahead) = (-T::one(), T::one());
    let mut best = evaluate(behind + (ahead - behind) * golden);
    for _ in 0..SEARCH_STEPS {
        let next = evaluate(best.0 + (ahead - best.0) * golden);
        if next.1.1 > best.1.1 {
            (behind, best) = (best.0, next);
        } else {
            (behind, ahead) = (next.0, behind);
        }
    }
    best.1
}

/// The points where a triangle's edges meet the plane y = 0.
fn section<T: Real>([a, b, c]: [Vector3<T>; 3]) -> impl Iterator<Item = Vector3<T>> {
    [(a, b), (b, c), (c, a)]
        .into_iter()
        .filter(|(from, to)| {
            from.y != to.y && from.y.min(to.y) <= T::zero() && from.y.max(to.y) >= T::zero()
        })
        .map(|(from, to)| from.lerp(&to, from.y / (from.y - to.y)))
}

/// Returns the centre and the radius of the largest ball or, level with `at`, the largest circle.
pub(super) fn core<T: Real>(
    model: &Model<'_, T>,
    wrap: Wrap,
    basis: Basis<T>,
    at: Option<Point3<T>>,
) -> Result<(Point3<T>, T), Error> {
    if model.size == T::zero() {
        return Err(Error::TooThin);
    }
    let is_cylinder = wrap == Wrap::Cylinder;
    let level =
        at.filter(|_| is_cylinder).map_or(T::zero(), |at| basis.up.dot(&(at - model.center)));
    let pivot = model.center + basis.up * level;
    let local = |point: Point3<T>| basis.to_local(point - pivot) / model.size;
    let is_level = |&[a, b, c]: &[Point3<T>; 3]| {
        let above = |point: Point3<T>| basis.up.dot(&(point - pivot));
        let (a, b, c) = (above(a), above(b), above(c));
        a.min(b).min(c) <= T::zero() && a.max(b).max(c) >= T::zero()
    };
    let level_triangles = || model.triangles().filter(is_level);
    let outline = || Hull::new(wrap, level_triangles().flat_map(|it| section(it.map(local))));
    let hull =
        is_cylinder.then(outline).flatten().or_else(|| Hull::new(wrap, model.points().map(local)));
    let (center, inner) = hull.ok_or(Error::Empty)?.largest_ball();
    if inner <= real(MIN_RADIUS) {
        return Err(Error::TooThin);
    }
    Ok((pivot + basis.to_world(center) * model.size, inner * model.size))
}

/// Returns the wrap's origin, its axes turned to face the artwork's middle, and its radius.
pub(super) fn fit<T: Real>(
    model: &Model<'_, T>,
    wrap: Wrap,
    basis: Basis<T>,
    at: Option<Point3<T>>,
) -> Result<(Point3<T>, Basis<T>, T), Error> {
    let (origin, inner) = core(model, wrap, basis, at)?;
    let basis = at.map_or(basis, |at| {
        // Where the line through `at` meets the model or, failing that, the ball.
        let aside = basis.to_local(at - origin);
        let [hit] = model.outermost(at, [basis.back]);
        let on_ball = (inner * inner - aside.xy().norm_squared()).max(T::zero()).sqrt();
        let ahead = hit.map(|hit| hit + aside.z).filter(|&z| z > T::zero()).unwrap_or(on_ball);
        let above = if wrap == Wrap::Cylinder { T::zero() } else { aside.y };
        let back = basis.to_world(Vector3::new(aside.x, above, ahead) / model.size);
        Basis::new(back.try_normalize(T::zero()).unwrap_or(basis.back), basis.up)
    });
    Ok((origin, basis, surface_radius(model, origin, basis, inner)))
}

/// The surface's distance under the artwork's middle. If a narrow feature such as a handle is
/// there, it is the median of several distances nearby.
fn surface_radius<T: Real>(
    model: &Model<'_, T>,
    origin: Point3<T>,
    basis: Basis<T>,
    inner: T,
) -> T {
    let directions = RAY_ANGLES.map(|degrees| {
        let (sin, cos) = Angle::<T>::from_degrees(real(degrees)).sin_cos();
        basis.right * sin + basis.back * cos
    });
    let mut radii = model
        .outermost(origin, directions)
        .map(|hit| hit.filter(|&radius| radius > inner * real(MIN_HIT)).unwrap_or(inner));
    let middle = radii[0];
    radii.sort_unstable_by(|a, b| a.partial_cmp(b).unwrap_or(core::cmp::Ordering::Equal));
    let median = radii[RAY_ANGLES.len() / 2];
    if (middle - median).abs() <= median * real(RADIUS_TOLERANCE) { middle } else { median }
}
