//! Angles, with their unit in the type.

use core::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use crate::Error;
use crate::real::{Real, real, to_f64};

/// An angle, which cannot be mistaken for a ratio, nor degrees for radians.
///
/// ```
/// use graver_projection::Angle;
///
/// let right = Angle::from_degrees(45.0_f32) * 2.0;
/// assert_eq!(right.radians(), std::f32::consts::FRAC_PI_2);
/// assert_eq!(right.sin_cos(), (1.0, 0.0));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct Angle<T = f32> {
    radians: T,
}

impl<T: Real> Angle<T> {
    /// Makes an angle from degrees.
    #[must_use]
    pub fn from_degrees(degrees: T) -> Self {
        Self { radians: degrees / real(180.0) * T::pi() }
    }

    /// Makes an angle from radians.
    #[must_use]
    pub const fn from_radians(radians: T) -> Self {
        Self { radians }
    }

    /// Returns the angle in degrees.
    #[must_use]
    pub fn degrees(self) -> T {
        self.radians / T::pi() * real(180.0)
    }

    /// Returns the angle in radians.
    #[must_use]
    pub const fn radians(self) -> T {
        self.radians
    }

    /// Returns the sine and the cosine, which are exact at multiples of 90°.
    #[must_use]
    pub fn sin_cos(self) -> (T, T) {
        let quarters = (self.radians / T::frac_pi_2()).round();
        let (sin, cos) = (self.radians - quarters * T::frac_pi_2()).sin_cos();
        match to_f64(quarters) as i64 & 3 {
            0 => (sin, cos),
            1 => (cos, -sin),
            2 => (-sin, -cos),
            _ => (-cos, sin),
        }
    }

    /// Returns the tangent of half this field of view.
    pub(crate) fn view_slope(self) -> Result<T, Error> {
        if self.radians > T::zero() && self.radians < T::pi() {
            Ok((self.radians * real(0.5)).tan())
        } else {
            Err(Error::ViewAngle { degrees: to_f64(self.degrees()) })
        }
    }
}

impl<T: Real> Add for Angle<T> {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { radians: self.radians + other.radians }
    }
}

impl<T: Real> Sub for Angle<T> {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self { radians: self.radians - other.radians }
    }
}

impl<T: Real> AddAssign for Angle<T> {
    fn add_assign(&mut self, other: Self) {
        self.radians += other.radians;
    }
}

impl<T: Real> SubAssign for Angle<T> {
    fn sub_assign(&mut self, other: Self) {
        self.radians -= other.radians;
    }
}

impl<T: Real> Neg for Angle<T> {
    type Output = Self;
    fn neg(self) -> Self {
        Self { radians: -self.radians }
    }
}

impl<T: Real> Mul<T> for Angle<T> {
    type Output = Self;
    fn mul(self, factor: T) -> Self {
        Self { radians: self.radians * factor }
    }
}

impl<T: Real> Div<T> for Angle<T> {
    type Output = Self;
    fn div(self, divisor: T) -> Self {
        Self { radians: self.radians / divisor }
    }
}
