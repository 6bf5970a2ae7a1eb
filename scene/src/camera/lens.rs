//! Lens distortion on lanes. It is `projection`'s map and method, with y up as in view space.

use graver_projection::Distortion;
use graver_raster::{Float, Float2, Mask, vectorized};

/// A ray's direction has z = −1, so it cannot quite reach 90° from the axis.
const WIDEST_ANGLE: f64 = 89.9_f64.to_radians();
const MOST_ITERATIONS: usize = 48;
/// The step after one that is this share of the radius would be lost in rounding.
const LAST_STEP: f32 = 2e-5;
/// A point that is still this share of its radius off lies past the fold.
const MOST_MISS: f32 = 5e-4;

#[derive(Clone, Copy)]
pub(super) struct Lens {
    /// The radial factor is a ratio of polynomials in the squared radius. These lack their 1.
    above: [f32; 4],
    below: [f32; 4],
    tangential: [f32; 2],
    is_fisheye: bool,
    /// The radius at which the polynomial folds back: an angle for a fisheye, or else its tangent.
    limit: f32,
    /// No point shows farther from the axis.
    widest: f32,
}

/// A symmetric 2×2 matrix.
#[derive(Clone, Copy)]
struct Jacobian {
    xx: Float,
    xy: Float,
    yy: Float,
}

impl Jacobian {
    #[inline(always)]
    fn solve(&self, to: Float2) -> Float2 {
        let Self { xx, xy, yy } = *self;
        Float2::new(yy * to.x - xy * to.y, xx * to.y - xy * to.x) * (xx * yy - xy * xy).recip()
    }
}

impl Lens {
    pub fn new(distortion: &Distortion<f64>) -> Self {
        let terms: [f32; 8] = std::array::from_fn(|at| {
            distortion.coefficients().get(at).map_or(0.0, |&it| it as f32)
        });
        let (is_fisheye, angle) =
            (distortion.is_fisheye(), distortion.max_angle().radians().min(WIDEST_ANGLE));
        let (above, below, tangential) = match terms {
            [k1, k2, k3, k4, ..] if is_fisheye => ([k1, k2, k3, k4], [0.0; 4], [0.0; 2]),
            [k1, k2, p1, p2, k3, k4, k5, k6] => ([k1, k2, k3, 0.0], [k4, k5, k6, 0.0], [p2, -p1]),
        };
        let limit = if is_fisheye { angle } else { angle.tan() } as f32;
        let at_limit = distortion.distort([(angle * (1.0 - 1e-9)).tan(), 0.0]);
        // Tangential terms move that point, and any other, by up to half of this.
        let slack = 6.0 * tangential[0].hypot(tangential[1]) * limit * limit;
        let widest = at_limit.map_or(f32::INFINITY, |it| it.coords.norm() as f32 + slack);
        Self { above, below, tangential, is_fisheye, limit, widest }
    }

    /// Where a point of the plane z = −1 shows, or NaN if it does not.
    #[inline(never)]
    pub fn distort(&self, point: &Float2) -> Float2 {
        vectorized(
            #[inline(always)]
            || {
                let point = *point * self.fisheye_scale(*point);
                point
                    .length()
                    .le(self.limit)
                    .select(self.bend(point).0, Float2::splat([f32::NAN; 2]))
            },
        )
    }

    /// The point of the plane z = −1 that shows at `wanted`, or NaN if none does.
    #[inline(never)]
    pub fn undistort(&self, wanted: &Float2) -> Float2 {
        vectorized(
            #[inline(always)]
            || {
                let (point, is_found) = self.unbend(*wanted);
                let mut scale = Float::splat(1.0);
                if self.is_fisheye {
                    let angle = point.length().max(1e-10);
                    scale = angle.tan() / angle;
                }
                is_found.select(point * scale, Float2::splat([f32::NAN; 2]))
            },
        )
    }

    /// How a point of that plane moves as its picture moves by `right` in x, and by `down` in y.
    #[inline(never)]
    pub fn steps(&self, point: &Float2, [right, down]: [f32; 2]) -> [Float2; 2] {
        vectorized(
            #[inline(always)]
            || {
                let (point, scale) = (*point, self.fisheye_scale(*point));
                let jacobian = self.bend(point * scale).1;
                let right = jacobian.solve(Float2::splat([right, 0.0]));
                let down = jacobian.solve(Float2::splat([0.0, down]));
                if !self.is_fisheye {
                    return [right, down];
                }
                // A tangent grows by 1 + r² along the radius, and in proportion across it.
                let (squared, across) = (point.dot(point), scale.recip());
                let radial = point * ((1.0 + squared - across) / squared.max(1e-10));
                [
                    right * across + radial * point.dot(right),
                    down * across + radial * point.dot(down),
                ]
            },
        )
    }

    /// What turns a point of the plane into the one that the polynomial takes.
    #[inline(always)]
    fn fisheye_scale(&self, point: Float2) -> Float {
        if !self.is_fisheye {
            return Float::splat(1.0);
        }
        let radius = point.length().max(1e-10);
        radius.atan() / radius
    }

    #[inline(always)]
    fn bend(&self, point: Float2) -> (Float2, Jacobian) {
        let (squared, tilt) = (point.dot(point), Float2::splat(self.tangential));
        let ([above, above_slope], [below, below_slope]) =
            (polynomial(self.above, squared), polynomial(self.below, squared));
        let per_below = below.recip();
        let radial = above * per_below;
        let gain = radial + 2.0 * tilt.dot(point);
        let rise = point * (2.0 * (above_slope - radial * below_slope) * per_below) + tilt * 2.0;
        let jacobian = Jacobian {
            xx: gain + (rise.x + 2.0 * tilt.x) * point.x,
            xy: rise.x * point.y + 2.0 * tilt.y * point.x,
            yy: gain + (rise.y + 2.0 * tilt.y) * point.y,
        };
        (point * gain + tilt * squared, jacobian)
    }

    /// Newton's method, with steps that are halved until they help. A lane that is done stays as it
    /// is, so its result does not depend on its neighbours.
    #[inline(always)]
    fn unbend(&self, wanted: Float2) -> (Float2, Mask) {
        let size = wanted.dot(wanted);
        let (mut point, mut miss, mut step) = (Float2::splat([0.0; 2]), size, wanted);
        let mut is_busy = size.le(self.widest * self.widest);
        for _ in 0..MOST_ITERATIONS {
            let trial = point + step;
            let (bent, jacobian) = self.bend(trial);
            let error = wanted - bent;
            let helps =
                is_busy & error.dot(error).lt(miss) & trial.dot(trial).le(self.limit * self.limit);
            (point, miss) = (helps.select(trial, point), helps.select(error.dot(error), miss));
            step = helps.select(jacobian.solve(error), is_busy.select(step * 0.5, step));
            is_busy &= step.dot(step).gt(point.dot(point) * LAST_STEP.powi(2));
            if !is_busy.any() {
                break;
            }
        }
        (point + step, miss.le(size * MOST_MISS.powi(2)) & !is_busy)
    }
}

/// 1 + a·s + b·s² + c·s³ + d·s⁴, and its derivative.
#[inline(always)]
fn polynomial([a, b, c, d]: [f32; 4], s: Float) -> [Float; 2] {
    [1.0 + s * (a + s * (b + s * (c + s * d))), a + s * (2.0 * b + s * (3.0 * c + s * (4.0 * d)))]
}
