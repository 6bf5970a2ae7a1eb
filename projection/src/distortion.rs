//! OpenCV's two models of lens distortion: Brown and Conrady's, and Kannala and Brandt's fisheye.
//!
//! Both are one polynomial map of the plane. The fisheye's takes a point whose distance from the
//! centre is its angle from the axis, where the other takes the tangent of that angle.

use core::f64::consts::FRAC_PI_2;

use nalgebra::{Matrix2, Point2, Point3, Vector2, Vector3};

use crate::real::{Real, all_finite, real};
use crate::{Angle, Error, Intrinsics};

/// How many angles are tried in the search for the first at which the map folds back.
const FOLD_SEARCH_STEPS: u32 = 256;
/// Enough for Newton's method to creep up to a fold, where it is slowest.
const MOST_ITERATIONS: usize = 100;

/// How a real lens bends the picture of a pinhole camera, in OpenCV's terms.
///
/// It maps *normalised* points: (x/z, y/z) in a camera's frame, with x right, y down and z forward.
/// The polynomials fold back on themselves past some [angle](Self::max_angle), and there OpenCV
/// gives wrong points. Here the result is `None`.
///
/// ```
/// use graver_projection::{Distortion, Intrinsics, Viewport};
///
/// let lens = Intrinsics::from_opencv([500.0_f64, 500.0], [319.5, 239.5], Viewport::new(640, 480)?)?;
/// let barrel = Distortion::from_opencv(&[-0.2, 0.0, 0.0, 0.0])?;
///
/// // A pinhole would show it in column 569.5.
/// let pixel = barrel.project(&lens, [1.0, 0.0, 2.0]).unwrap();
/// assert!((pixel.x - 557.0).abs() < 1e-9);
/// assert!((barrel.unproject(&lens, pixel).unwrap().x - 0.5).abs() < 1e-9);
/// # Ok::<(), graver_projection::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Distortion<T = f32> {
    /// In OpenCV's order, and then zeroes.
    coefficients: [T; 8],
    is_fisheye: bool,
    /// In radians.
    max_angle: T,
}

impl<T: Real> Distortion<T> {
    /// Takes OpenCV's `distCoeffs`: `[k1, k2, p1, p2]`, then perhaps `k3`, then perhaps the
    /// rational model's `k4, k5, k6`.
    ///
    /// # Errors
    /// Unless there are 4, 5 or 8 finite numbers. Thin prisms and tilted sensors are not modelled.
    pub fn from_opencv(coefficients: &[T]) -> Result<Self, Error> {
        if !matches!(coefficients.len(), 4 | 5 | 8) {
            return Err(Error::CoefficientCount { count: coefficients.len() });
        }
        Self::new(coefficients, false)
    }

    /// Takes `[k1, k2, k3, k4]` of OpenCV's `fisheye` module. Zeroes give an equidistant lens.
    ///
    /// # Errors
    /// If a number is not finite.
    pub fn fisheye(coefficients: [T; 4]) -> Result<Self, Error> {
        Self::new(&coefficients, true)
    }

    fn new(given: &[T], is_fisheye: bool) -> Result<Self, Error> {
        if !all_finite(given) {
            return Err(Error::NotFinite { name: "each distortion coefficient" });
        }
        let coefficients = core::array::from_fn(|at| given.get(at).copied().unwrap_or(T::zero()));
        let unbounded = Self { coefficients, is_fisheye, max_angle: real(FRAC_PI_2) };
        Ok(Self { max_angle: unbounded.first_fold().unwrap_or(unbounded.max_angle), ..unbounded })
    }

    /// The last angle before the one at which points stop moving outwards.
    fn first_fold(&self) -> Option<T> {
        let spreads = |angle: T| {
            let squared = self.radius_at(angle).powi(2);
            let [gain, slope] = self.radial_gain(squared);
            gain > T::zero() && gain + (slope + slope) * squared > T::zero()
        };
        let angle = |step: u32| real(FRAC_PI_2 * f64::from(step) / f64::from(FOLD_SEARCH_STEPS));
        let step = (1..FOLD_SEARCH_STEPS).find(|&step| !spreads(angle(step)))?;
        let (mut before, mut after): (T, T) = (angle(step - 1), angle(step));
        for _ in 0..f64::MANTISSA_DIGITS {
            let middle = (before + after) * real(0.5);
            *(if spreads(middle) { &mut before } else { &mut after }) = middle;
        }
        Some(before)
    }

    /// Returns the coefficients in OpenCV's order: a fisheye's four, or the fewest of 4, 5 and 8
    /// that leave out only zeroes.
    #[must_use]
    pub fn coefficients(&self) -> &[T] {
        let is_enough = |&count: &usize| self.coefficients[count..].iter().all(T::is_zero);
        &self.coefficients[..[4, 5].into_iter().find(is_enough).unwrap_or(8)]
    }

    /// Tells whether this is the fisheye model.
    #[must_use]
    pub fn is_fisheye(&self) -> bool {
        self.is_fisheye
    }

    /// Returns the angle from the axis at which the radial terms fold back, or else 90°.
    #[must_use]
    pub fn max_angle(&self) -> Angle<T> {
        Angle::from_radians(self.max_angle)
    }

    /// Returns where the lens shows a normalised point, or `None` past [`max_angle`](Self::max_angle).
    #[must_use]
    pub fn distort(&self, point: impl Into<Point2<T>>) -> Option<Point2<T>> {
        let mut point = point.into().coords;
        let radius = point.x.hypot(point.y);
        let angle = radius.atan();
        if self.is_fisheye && radius > T::zero() {
            point *= angle / radius;
        }
        let (bent, _) = self.bend(point);
        (angle <= self.max_angle && all_finite(bent.as_slice())).then_some(bent.into())
    }

    /// Returns the normalised point that the lens shows at `point`, to within rounding, or `None`
    /// if it shows nothing there.
    #[must_use]
    pub fn undistort(&self, point: impl Into<Point2<T>>) -> Option<Point2<T>> {
        let point = self.unbend(point.into().coords)?;
        let angle = point.norm();
        let scale =
            if self.is_fisheye && angle > T::zero() { angle.tan() / angle } else { T::one() };
        (scale > T::zero()).then(|| (point * scale).into())
    }

    /// Returns the pixel of a point in the camera's frame, as OpenCV's `projectPoints` does, or
    /// `None` if it is behind the camera or past [`max_angle`](Self::max_angle).
    #[must_use]
    pub fn project(&self, lens: &Intrinsics<T>, point: impl Into<Point3<T>>) -> Option<Point2<T>> {
        let point = Some(point.into()).filter(|point| point.z > T::zero())?;
        let bent = self.distort(point.xy() / point.z)?.coords;
        Some(
            Point2::from(lens.principal_point())
                + bent.component_mul(&Vector2::from(lens.focal_lengths())),
        )
    }

    /// Returns the point at z = 1 that shows at a pixel, as OpenCV's `undistortPoints` does.
    /// Multiply it by a depth to get the point there.
    #[must_use]
    pub fn unproject(
        &self,
        lens: &Intrinsics<T>,
        pixel: impl Into<Point2<T>>,
    ) -> Option<Vector3<T>> {
        let offset = pixel.into() - Point2::from(lens.principal_point());
        Some(
            self.undistort(offset.component_div(&Vector2::from(lens.focal_lengths())))?
                .to_homogeneous(),
        )
    }

    /// How far from the centre the polynomial takes a point at this angle to be.
    fn radius_at(&self, angle: T) -> T {
        // In `f32`, 90° rounds up and has a negative tangent.
        if self.is_fisheye { angle } else { angle.tan().abs() }
    }

    /// The factor on a point whose squared radius is `s`, and its derivative by `s`.
    fn radial_gain(&self, s: T) -> [T; 2] {
        let with_derivative = |terms: &[T]| {
            let horner = |[value, slope]: [T; 2], &term: &T| [value * s + term, slope * s + value];
            terms.iter().rev().chain(&[T::one()]).fold([T::zero(); 2], horner)
        };
        if self.is_fisheye {
            return with_derivative(&self.coefficients[..4]);
        }
        let [k1, k2, _, _, k3, k4, k5, k6] = self.coefficients;
        let [[above, above_slope], [below, below_slope]] =
            [[k1, k2, k3], [k4, k5, k6]].map(|terms| with_derivative(&terms));
        // Calibration often puts a zero right beside a pole, which would hide it from the search.
        let gain = if below > T::zero() { above / below } else { T::zero() };
        [gain, (above_slope - gain * below_slope) / below]
    }

    /// The polynomial map, and its Jacobian.
    fn bend(&self, point: Vector2<T>) -> (Vector2<T>, Matrix2<T>) {
        let [_, _, p1, p2, ..] = self.coefficients;
        let tilt = if self.is_fisheye { Vector2::zeros() } else { Vector2::new(p2, p1) };
        let (squared, two) = (point.norm_squared(), real::<T>(2.0));
        let [gain, slope] = self.radial_gain(squared);
        let gain = gain + tilt.dot(&point) * two;
        let outer = (point * slope + tilt) * point.transpose() + point * tilt.transpose();
        (point * gain + tilt * squared, Matrix2::from_diagonal_element(gain) + outer * two)
    }

    /// Newton's method from the centre. A step is halved until it brings the point nearer without
    /// crossing the fold. OpenCV's five rounds of substitution are pixels off on a wide lens.
    fn unbend(&self, wanted: Vector2<T>) -> Option<Vector2<T>> {
        let (limit, epsilon) = (self.radius_at(self.max_angle), T::default_epsilon());
        let size = Some(wanted.norm()).filter(T::is_finite)?;
        let (mut point, mut miss, mut step) = (Vector2::zeros(), size, wanted);
        for _ in 0..MOST_ITERATIONS {
            if step.norm() <= epsilon * point.norm() {
                break;
            }
            let trial = point + step;
            let (bent, jacobian) = self.bend(trial);
            let error = wanted - bent;
            match jacobian.try_inverse() {
                Some(inverse) if error.norm() < miss && trial.norm() <= limit => {
                    (point, miss, step) = (trial, error.norm(), inverse * error);
                }
                _ => step *= real::<T>(0.5),
            }
        }
        (miss <= size * epsilon * real(256.0)).then_some(point)
    }
}
