//! Powers and angles, by polynomials fitted on a reduced range.
//!
//! Each function picks its own vector level out of line. So it is as fast in a shader that was not
//! inlined, and adds nothing to the time that a shader takes to compile.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2, LN_2, LOG2_E, PI, TAU};

use fearless_simd::{f32x16, i32x16, prelude::*};

use super::{Float, keep_vectorized};
use crate::simd::{ROUNDING_BIAS, array, dispatch, polynomial};

impl Float {
    /// Raises to a power, within about 10⁻⁵ of the result.
    ///
    /// A base that is not positive gives 0, and so does a result under 10⁻³⁰, because smaller
    /// numbers slow processors down. An exponent of 0 always gives 1.
    ///
    /// It is quickest for an `f32` exponent that is a whole number below 64, as highlights have.
    #[inline(always)]
    #[must_use]
    pub fn powf(self, exponent: impl Into<Self>) -> Self {
        // An exponent with lanes always goes the long way, so that no lane affects another.
        let (is_scalar, exponent) = (size_of_val(&exponent) == size_of::<f32>(), exponent.into());
        let whole = exponent.0[0] as u32;
        let mut result;
        if is_scalar && (1..64).contains(&whole) && exponent.eq(whole as f32).all() {
            result = self.whole_power(whole);
            keep_vectorized(&mut result);
        } else {
            result = power(&self, &exponent);
        }
        result
    }

    /// Squares and multiplies. The compiler drops the steps that a constant exponent does not need.
    #[inline(always)]
    fn whole_power(self, exponent: u32) -> Self {
        // About 2 to the −110 over the exponent: its power is under 10⁻³⁰, but not subnormal.
        let base = self.max(f32::from_bits(1_f32.to_bits() - (110 << 23) / exponent));
        let result = Self(each!(lane => {
            let mut power = 1.0;
            // Unrolled, since a loop would not be vectorised.
            array!(bit => {
                let factor = if exponent >> bit & 1 == 1 { base.0[lane] } else { 1.0 };
                power = power * power * factor;
            }; 5 4 3 2 1 0);
            power
        }));
        result.lt(1e-30).select(Self::splat(0.0), result)
    }

    /// Returns 2 to this power, within 10⁻⁶ of the result. Under 10⁻³⁰ it gives 0.
    #[inline(never)]
    #[must_use]
    pub fn exp2(self) -> Self {
        dispatch!(simd => Self(*exp2(self.load(simd))))
    }

    /// Returns the logarithm to base 2, within 10⁻⁶ of the result.
    ///
    /// Zero and subnormal numbers give −∞, and negative numbers NaN.
    #[inline(never)]
    #[must_use]
    pub fn log2(self) -> Self {
        dispatch!(simd => {
            let x = self.load(simd);
            let small = x.simd_ge(0.0).select(
                f32x16::splat(simd, f32::NEG_INFINITY),
                f32x16::splat(simd, f32::NAN),
            );
            let large = x.simd_lt(f32::INFINITY).select(log2(x), x);
            Self(*x.simd_ge(f32::MIN_POSITIVE).select(large, small))
        })
    }

    /// Returns the angle of the point (`x`, `self`) in radians, from −π to π, within 10⁻⁶.
    #[inline(always)]
    #[must_use]
    pub fn atan2(self, x: impl Into<Self>) -> Self {
        angle(&self, &x.into())
    }

    /// Returns the sine of an angle in radians, within 10⁻⁶ for the first turn either way.
    #[inline(never)]
    #[must_use]
    pub fn sin(self) -> Self {
        dispatch!(simd => Self(*sine_of_turns(self.load(simd) * TAU.recip())))
    }

    /// Returns the cosine of an angle in radians, within 10⁻⁶ for the first turn either way.
    #[inline(never)]
    #[must_use]
    pub fn cos(self) -> Self {
        dispatch!(simd => Self(*sine_of_turns(self.load(simd).abs().mul_add(-TAU.recip(), 0.25))))
    }

    /// Returns the tangent, as the [sine](Self::sin) over the [cosine](Self::cos).
    #[inline(always)]
    #[must_use]
    pub fn tan(self) -> Self {
        self.sin() / self.cos()
    }

    /// Returns the arcsine in radians, within 2 × 10⁻⁶, after clamping to [−1, 1].
    #[inline(always)]
    #[must_use]
    pub fn asin(self) -> Self {
        self.atan2(self.other_leg())
    }

    /// Returns the arccosine in radians, within 2 × 10⁻⁶, after clamping to [−1, 1].
    #[inline(always)]
    #[must_use]
    pub fn acos(self) -> Self {
        self.other_leg().atan2(self)
    }

    /// Returns the arctangent in radians, within 10⁻⁶.
    #[inline(always)]
    #[must_use]
    pub fn atan(self) -> Self {
        self.atan2(1.0)
    }

    /// Returns e to this power, within 10⁻⁵ of the result. Under 10⁻³⁰ it gives 0.
    #[inline(always)]
    #[must_use]
    pub fn exp(self) -> Self {
        (self * LOG2_E).exp2()
    }

    /// Returns the natural logarithm, with the accuracy and the limits of [`log2`](Self::log2).
    #[inline(always)]
    #[must_use]
    pub fn ln(self) -> Self {
        self.log2() * LN_2
    }

    /// Returns √(1 − x²), in a form that stays precise near ±1, or 0 past them.
    #[inline(always)]
    fn other_leg(self) -> Self {
        ((1.0 - self) * (1.0 + self)).max(0.0).sqrt()
    }
}

#[inline(never)]
fn power(base: &Float, exponent: &Float) -> Float {
    dispatch!(simd => {
        let (base, exponent) = (base.load(simd), exponent.load(simd));
        let defined = base.simd_gt(0.0) | exponent.simd_eq(0.0);
        Float(*defined.select(exp2(log2(base) * exponent), f32x16::splat(simd, 0.0)))
    })
}

#[inline(never)]
fn angle(y: &Float, x: &Float) -> Float {
    const TERMS: [f32; 7] =
        [0.007825483, -0.036898628, 0.08374155, -0.13480406, 0.19879872, -0.33326375, 0.99999934];
    dispatch!(simd => {
        let (y, x) = (y.load(simd), x.load(simd));
        let (rise, run) = (y.abs(), x.abs());
        let slope = rise.min(run) / rise.max(run).max(f32::MIN_POSITIVE);
        let octant = slope * polynomial(slope * slope, TERMS);
        let quadrant = rise.simd_gt(run).select(-octant + FRAC_PI_2, octant);
        Float(*x.is_sign_negative().select(-quadrant + PI, quadrant).copysign(y))
    })
}

/// Accurate for positive normal numbers, and finite for all others.
#[inline(always)]
fn log2<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    const TERMS: [f32; 8] = [
        -0.14620353,
        0.23420985,
        -0.24882181,
        0.2870756,
        -0.36024198,
        0.48092404,
        -0.72135276,
        1.4426949,
    ];
    // Centring the mantissa on 1 keeps the relative error small near 1, as large exponents need.
    let bits: i32x16<S> = x.bitcast();
    let exponent = (bits - FRAC_1_SQRT_2.to_bits().cast_signed()) >> 23;
    let offset = (bits - (exponent << 23)).bitcast::<f32x16<S>>() - 1.0;
    polynomial(offset, TERMS).mul_add(offset, exponent.to_float::<f32x16<S>>())
}

#[inline(always)]
fn exp2<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    const TERMS: [f32; 6] = [0.0013390867, 0.009666374, 0.05550357, 0.24022348, LN_2, 1.0];
    let rounded = x + ROUNDING_BIAS;
    let mantissa: i32x16<S> = polynomial(x - (rounded - ROUNDING_BIAS), TERMS).bitcast();
    let power: f32x16<S> = (mantissa + (rounded.bitcast::<i32x16<S>>() << 23)).bitcast();
    let power = x.simd_lt(128.0).select(power, x + f32::INFINITY);
    x.simd_lt(-100.0).select(f32x16::splat(x.simd, 0.0), power)
}

#[inline(always)]
fn sine_of_turns<S: Simd>(turns: f32x16<S>) -> f32x16<S> {
    const TERMS: [f32; 5] = [39.760723, -76.58128, 81.60248, -41.341682, TAU];
    let half = turns - turns.round_ties_even();
    let quarter = half.abs().min(-half.abs() + 0.5).copysign(half);
    quarter * polynomial(quarter * quarter, TERMS)
}
