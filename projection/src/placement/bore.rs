//! Finds the inner wall of a ring, a cup or a bowl.
//!
//! The bore of a signet ring is off the centre of its outline, and that of a bowl above the centre
//! of its hull. So rays from there only sample the wall, and a circle or a sphere is fitted to
//! what they meet, by linear least squares (Kåsa, 1976).

use nalgebra::{Matrix4, Point3, Vector3, Vector4};

use super::model::{Crossing, Model};
use super::round;
use crate::basis::Basis;
use crate::real::{Real, real};
use crate::{Angle, Error, Wrap};

const RAYS: usize = 16;
/// A wall is round if the samples stray from the fit by at most this fraction of its radius.
const ROUNDNESS: f64 = 0.05;

/// Returns the wrap's origin, its axes turned to face the artwork's middle, and its radius.
pub(super) fn fit<T: Real>(
    model: &Model<'_, T>,
    wrap: Wrap,
    basis: Basis<T>,
    at: Option<Point3<T>>,
) -> Result<(Point3<T>, Basis<T>, T), Error> {
    let (start, _) = round::core(model, wrap, basis, at)?;
    let origin = center(model, wrap, basis, start).unwrap_or(start);
    let basis = match at {
        None => basis,
        Some(at) => {
            // The line through `at` is followed away from the reader, from abreast of the centre.
            let aside = basis.to_local(at - origin);
            let above = if wrap == Wrap::Cylinder { T::zero() } else { aside.y };
            let abreast = basis.to_world(Vector3::new(aside.x, above, T::zero()));
            let back = basis.back * wall(model, origin + abreast, -basis.back)? - abreast;
            Basis::new((back / model.size).normalize(), basis.up)
        }
    };
    Ok((origin, basis, wall(model, origin, -basis.back)?))
}

/// The distance to the wall that a ray meets first.
fn wall<T: Real>(model: &Model<'_, T>, from: Point3<T>, along: Vector3<T>) -> Result<T, Error> {
    let ([first], [last]) = (first_crossings(model, from, [along]), model.outermost(from, [along]));
    // A ray that only leaves the model began in solid material.
    let is_wall = |it: &Crossing<T>| {
        !it.is_exit || last.is_some_and(|last| last - it.distance > model.size * real(1e-4))
    };
    first.filter(is_wall).map(|it| it.distance).ok_or(Error::NoInnerWall)
}

fn first_crossings<T: Real, const N: usize>(
    model: &Model<'_, T>,
    from: Point3<T>,
    directions: [Vector3<T>; N],
) -> [Option<Crossing<T>>; N] {
    let mut first = [None::<Crossing<T>>; N];
    model.cross(from, directions, |ray, it| {
        if it.distance > T::zero() && first[ray].is_none_or(|first| it.distance < first.distance) {
            first[ray] = Some(it);
        }
    });
    first
}

/// The centre of the wall round `start`, if that is round.
fn center<T: Real>(
    model: &Model<'_, T>,
    wrap: Wrap,
    basis: Basis<T>,
    start: Point3<T>,
) -> Option<Point3<T>> {
    let directions: [Vector3<T>; RAYS] = core::array::from_fn(|ray| {
        let (x, z) = Angle::<T>::from_degrees(real(360.0 * ray as f64 / RAYS as f64)).sin_cos();
        let rise = if wrap == Wrap::Cylinder { 0.0 } else { [0.0, -1.0, 1.0, -3.0][ray % 4] };
        Vector3::new(x, real(rise), z).normalize()
    });
    let crossings = first_crossings(model, start, directions.map(|it| basis.to_world(it)));
    let samples = || {
        let rays = crossings.iter().zip(directions);
        rays.filter_map(|(it, direction)| it.map(|it| direction * (it.distance / model.size)))
    };
    // |p|² = 2 p·c + k is linear in the centre c and in k = r² − |c|².
    let (mut normal, mut sums) = (Matrix4::<T>::zeros(), Vector4::<T>::zeros());
    for point in samples() {
        let row = (point + point).push(T::one());
        normal += row * row.transpose();
        sums += row * point.norm_squared();
    }
    if wrap == Wrap::Cylinder {
        normal.m22 = T::one();
    }
    let solved = normal.try_inverse()? * sums;
    let (center, radius) = (solved.xyz(), (solved.w + solved.xyz().norm_squared()).sqrt());
    let is_on_fit =
        |it: Vector3<T>| ((it - center).norm() - radius).abs() <= radius * real(ROUNDNESS);
    (samples().count() >= RAYS / 2 && center.norm() < radius && samples().all(is_on_fit))
        .then(|| start + basis.to_world(center) * model.size)
}
