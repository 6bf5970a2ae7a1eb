//! Choosing the side: the one that shows the largest flat or gently curved place.

use nalgebra::{Point3, Vector3};

use super::flat::FILL;
use super::model::Model;
use super::survey::Survey;
use crate::basis::{Basis, front_of};
use crate::real::{Real, real, to_f64};
use crate::{Angle, Wrap};

/// Bins along each side of the cube that normals are sorted on. It is odd, so that each axis is in
/// the middle of one.
const BINS: usize = 9;
/// How many of the commonest normals are tried, besides the axes.
const SLANTS: usize = 8;
/// The cosine within which two directions count as one: 3°.
const ALIGNED: f64 = 0.9986;
/// A direction is that of a flat wall if one triangle has this share of the area that faces it.
const FLAT: f64 = 1.0 / 256.0;
/// How much each choice is liked. Of places that are nearly as large, the top wins, then the
/// front; the underside is last, since it lies on a printer's bed.
const TOP: f64 = 1.0;
const FRONT: f64 = 0.97;
const SIDE: f64 = 0.94;
const BOTTOM: f64 = 0.85;
const SLANTED: f64 = 0.85;
const TURNED: f64 = 0.8;

/// A place for artwork.
pub(super) struct Choice<T: Real> {
    pub from: Vector3<T>,
    pub at: Point3<T>,
    pub rotation: Angle<T>,
    pub height: T,
}

/// Artwork is turned to suit the place, unless it has a `rotation` or is wrapped.
pub(super) fn choose<T: Real>(
    model: &Model<'_, T>,
    up: Vector3<T>,
    wrap: Wrap,
    rotation: Option<Angle<T>>,
    aspect: T,
) -> Option<Choice<T>> {
    let (front, commonest) = (front_of(up), commonest_normals(model));
    let normals = commonest.iter().filter_map(Bin::normal);
    let right = up.cross(&front);
    let axes =
        [(up, TOP), (front, FRONT), (right, SIDE), (-right, SIDE), (-front, SIDE), (-up, BOTTOM)];
    let is_slanted = |normal: &Vector3<T>| axes.iter().all(|it| it.0.dot(normal) < real(ALIGNED));
    let slants = normals.filter(is_slanted).map(|it| (it, SLANTED));
    let sides = axes.into_iter().chain(slants);
    let can_turn = rotation.is_none() && wrap == Wrap::Flat;
    let (upright, quarter) = (rotation.unwrap_or(degrees(0.0)), degrees::<T>(90.0));

    let mut best = None::<(T, Choice<T>)>;
    for (from, liking) in sides.filter(|it| wrap != Wrap::Cylinder || is_square(it.0, up)) {
        let basis = Basis::new(from, up);
        let askew = skew(basis, &commonest).filter(|_| can_turn).map(|it| (it, SLANTED));
        for (rotation, turn_liking) in [(upright, 1.0)].into_iter().chain(askew) {
            let Some(survey) = Survey::new(model, basis.turned(from, rotation)) else { continue };
            let across = survey.largest(aspect).map(|it| (it.height, it, rotation, 1.0));
            let along = can_turn.then(|| survey.largest(aspect.recip())).flatten();
            let along = along.map(|it| (it.height / aspect, it, rotation + quarter, TURNED));
            for (height, spot, rotation, way_liking) in across.into_iter().chain(along) {
                // A flat place is better than a curved one, and best when it is seen squarely.
                let score = height * spot.facing.powi(4) * real(liking * turn_liking * way_liking);
                if best.as_ref().is_none_or(|best| score > best.0) {
                    let height = height * real(FILL);
                    best = Some((score, Choice { from, at: spot.center, rotation, height }));
                }
            }
        }
    }
    best.map(|(_, choice)| choice)
}

fn degrees<T: Real>(value: f64) -> Angle<T> {
    Angle::from_degrees(real(value))
}

fn is_square<T: Real>(a: Vector3<T>, b: Vector3<T>) -> bool {
    a.cross(&b).norm() >= real(ALIGNED)
}

/// The turn, of at most 45°, that lines artwork up with the largest wall round this side; or
/// `None` if it is in line already.
fn skew<T: Real>(basis: Basis<T>, commonest: &[Bin<T>]) -> Option<Angle<T>> {
    let flat = commonest.iter().filter(|bin| to_f64(bin.largest.norm()) >= bin.area * FLAT);
    let wall = flat.filter_map(Bin::normal).find(|&normal| is_square(normal, basis.back))?;
    let wall = basis.to_local(wall).xy().normalize();
    let angle = wall.y.atan2(wall.x);
    let quarters = (angle / T::frac_pi_2()).round();
    (wall.amax() < real(ALIGNED)).then(|| Angle::from_radians(angle - quarters * T::frac_pi_2()))
}

/// The triangles that face about the same way. Areas are doubled.
#[derive(Clone, Copy)]
struct Bin<T> {
    area: f64,
    /// The largest one's normal, as long as its area.
    largest: Vector3<T>,
}

impl<T: Real> Bin<T> {
    /// That of the largest triangle, so that a fillet does not tilt a flat face's.
    fn normal(&self) -> Option<Vector3<T>> {
        self.largest.try_normalize(T::zero())
    }
}

/// The directions that the most area faces, in order.
fn commonest_normals<T: Real>(model: &Model<'_, T>) -> [Bin<T>; SLANTS] {
    let mut bins = [Bin { area: 0.0, largest: Vector3::<T>::zeros() }; 6 * BINS * BINS];
    for [a, b, c] in model.triangles() {
        let normal = ((b - a) / model.size).cross(&((c - a) / model.size));
        let (axis, area) = (normal.iamax(), normal.norm());
        let place = |step: usize| {
            let slope = to_f64(normal[(axis + step) % 3] / normal[axis]);
            (((slope + 1.0) / 2.0 * BINS as f64) as usize).min(BINS - 1)
        };
        let face = 2 * axis + usize::from(normal[axis] < T::zero());
        let bin = &mut bins[(face * BINS + place(1)) * BINS + place(2)];
        if area > bin.largest.norm() {
            bin.largest = normal;
        }
        bin.area += to_f64(area);
    }
    bins.sort_unstable_by(|a, b| b.area.total_cmp(&a.area));
    core::array::from_fn(|rank| bins[rank])
}
