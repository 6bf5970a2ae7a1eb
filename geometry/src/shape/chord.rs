//! Where a line crosses a sphere.
//!
//! For one that is small and far, `b² − 4ac` cancels, so the discriminant comes from the line's
//! distance to the centre instead (Haines and others, Ray Tracing Gems, 2019).

use core::hint::cold_path;

use nalgebra::ComplexField;

use crate::real::Wide;
use crate::{Real, Side};

/// The part of a ray's line that lies in a sphere.
pub(crate) struct Chord {
    to_center: Wide,
    direction: Wide,
    speed_squared: f64,
    radius: f64,
    /// Whether double precision has digits to spare for the textbook formulas, which are quicker.
    is_near: bool,
    /// The power of the origin: negative if it is inside.
    power: f64,
    /// The `t` of the chord's middle, times the direction's squared length.
    middle: f64,
    /// Half the chord's length, on the same scale.
    half: f64,
}

impl Chord {
    /// `T` is the precision that the answer needs.
    #[inline(always)]
    pub fn new<T: Real>(to_center: Wide, radius: f64, direction: Wide) -> Option<Self> {
        // The squared distance, in radii, up to which the textbook formulas are accurate enough.
        const NEAR: f64 = (1 << 20) as f64;
        let (middle, power) =
            (direction.dot(&to_center), to_center.norm_squared() - radius * radius);
        let speed_squared = direction.norm_squared();
        let is_near = T::WIDENS && power < NEAR * (radius * radius);
        let discriminant = if is_near {
            middle * middle - speed_squared * power
        } else {
            if T::WIDENS {
                cold_path();
            }
            radius * radius * speed_squared - direction.cross(&to_center).norm_squared()
        };
        if discriminant < 0.0 {
            return None;
        }
        let half = ComplexField::sqrt(discriminant);
        Some(Self { to_center, direction, speed_squared, radius, is_near, power, middle, half })
    }

    /// The root nearer to the origin is computed from the product of the roots, since a difference
    /// would cancel. Its sign is then right however close the origin is to the surface.
    #[inline(always)]
    pub fn entry(&self) -> f64 {
        if self.middle > 0.0 {
            return self.power / (self.middle + self.half);
        }
        cold_path();
        (self.middle - self.half) / self.speed_squared
    }

    #[inline(always)]
    pub fn exit(&self) -> f64 {
        let behind = self.middle - self.half;
        if self.middle <= 0.0 && behind < 0.0 {
            return self.power / behind;
        }
        (self.middle + self.half) / self.speed_squared
    }

    #[inline(always)]
    pub fn normal(&self, t: f64, side: Side) -> Wide {
        let Self { to_center, direction, radius, half, .. } = *self;
        if self.is_near {
            return (direction * t - to_center) * radius.recip();
        }
        // Far away, `t` has too few digits to place a point on the sphere.
        let scale = radius * self.speed_squared;
        let along = if side == Side::Front { -half } else { half };
        if scale == 0.0 {
            return direction / -direction.norm();
        }
        (direction.cross(&direction.cross(&to_center)) + direction * along) / scale
    }
}
