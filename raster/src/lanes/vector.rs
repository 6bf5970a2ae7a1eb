//! Small vectors of lanes.

use std::ops;

use super::mask::sealed::Components;
use super::{Float, LANES, Lanes, Mask};

macro_rules! operator {
    ($name:ident { $($field:ident)* } $trait:ident $method:ident $assign_trait:ident $assign:ident) => {
        impl ops::$trait for $name {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self { $($field: self.$field.$method(other.$field)),* }
            }
        }

        impl<T: Into<Float>> ops::$trait<T> for $name {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: T) -> Self {
                let other: Float = other.into();
                Self { $($field: self.$field.$method(other)),* }
            }
        }

        impl ops::$trait<$name> for f32 {
            type Output = $name;
            #[inline(always)]
            fn $method(self, other: $name) -> $name {
                $name::from(self).$method(other)
            }
        }

        impl<T> ops::$assign_trait<T> for $name where Self: ops::$trait<T, Output = Self> {
            #[inline(always)]
            fn $assign(&mut self, other: T) {
                *self = ops::$trait::$method(*self, other);
            }
        }
    };
}

macro_rules! vector {
    ($(#[$doc:meta])* $name:ident $size:literal { $first:ident $($rest:ident)* }) => {
        vector!($(#[$doc])* $name $size { $first $($rest)* } $first { $($rest)* });
    };
    ($(#[$doc:meta])* $name:ident $size:literal { $($field:ident)* } $first:ident { $($rest:ident)* }) => {
        $(#[$doc])*
        ///
        /// Operators work on each component. The other side is a vector, an `f32`, or a [`Float`]
        /// on the right. `from` spreads a `Float` over the components, for the left.
        #[derive(Clone, Copy, Debug, Default)]
        pub struct $name {$(
            #[doc = concat!("The ", stringify!($field), " component.")]
            pub $field: Float,
        )*}

        impl $name {
            /// Joins components, each a [`Float`] or an `f32`.
            #[inline(always)]
            #[must_use]
            pub fn new($($field: impl Into<Float>),*) -> Self {
                Self { $($field: $field.into()),* }
            }

            /// Returns one vector in every lane.
            #[inline(always)]
            #[must_use]
            pub const fn splat(value: [f32; $size]) -> Self {
                let [$($field),*] = value;
                Self { $($field: Float::splat($field)),* }
            }

            /// Calls `value` with each lane's number, in order.
            #[inline(always)]
            #[must_use]
            pub fn from_fn(mut value: impl FnMut(usize) -> [f32; $size]) -> Self {
                let mut vector = Self::splat([0.0; $size]);
                for lane in 0..LANES {
                    [$(vector.$field.0[lane]),*] = value(lane);
                }
                vector
            }

            /// Returns one lane's vector.
            ///
            /// # Panics
            /// If `lane` is not below [`LANES`].
            #[inline(always)]
            #[must_use]
            pub fn lane(&self, lane: usize) -> [f32; $size] {
                [$(self.$field.0[lane]),*]
            }

            /// Returns the dot product.
            #[inline(always)]
            #[must_use]
            pub fn dot(self, other: Self) -> Float {
                self.$first * other.$first $(+ self.$rest * other.$rest)*
            }

            /// Returns the Euclidean length.
            #[inline(always)]
            #[must_use]
            pub fn length(self) -> Float {
                self.dot(self).sqrt()
            }

            /// Scales to unit length. A zero vector stays zero.
            #[inline(always)]
            #[must_use]
            pub fn normalize(self) -> Self {
                self * self.dot(self).max(f32::MIN_POSITIVE).sqrt().recip()
            }

            /// Applies [`Float::min`] to each component. For a number, see
            /// [`at_most`](Self::at_most).
            #[inline(always)]
            #[must_use]
            pub fn min(self, other: Self) -> Self {
                Self { $($field: self.$field.min(other.$field)),* }
            }

            /// Applies [`Float::max`] to each component. For a number, see
            /// [`at_least`](Self::at_least).
            #[inline(always)]
            #[must_use]
            pub fn max(self, other: Self) -> Self {
                Self { $($field: self.$field.max(other.$field)),* }
            }

            /// Goes from `self` at `t` = 0 to `to` at `t` = 1, in a straight line.
            #[inline(always)]
            #[must_use]
            pub fn lerp(self, to: Self, t: impl Into<Float>) -> Self {
                self + (to - self) * t.into()
            }
        }

        impl From<[f32; $size]> for $name {
            #[inline(always)]
            fn from(value: [f32; $size]) -> Self {
                Self::splat(value)
            }
        }

        impl From<[Float; $size]> for $name {
            #[inline(always)]
            fn from([$($field),*]: [Float; $size]) -> Self {
                Self { $($field),* }
            }
        }

        impl From<Float> for $name {
            #[inline(always)]
            fn from(value: Float) -> Self {
                Self { $($field: value),* }
            }
        }

        impl From<f32> for $name {
            #[inline(always)]
            fn from(value: f32) -> Self {
                Self::splat([value; $size])
            }
        }

        operator!($name { $($field)* } Add add AddAssign add_assign);
        operator!($name { $($field)* } Sub sub SubAssign sub_assign);
        operator!($name { $($field)* } Mul mul MulAssign mul_assign);
        operator!($name { $($field)* } Div div DivAssign div_assign);
        operator!($name { $($field)* } Rem rem RemAssign rem_assign);

        impl ops::Neg for $name {
            type Output = Self;
            #[inline(always)]
            fn neg(self) -> Self {
                Self { $($field: -self.$field),* }
            }
        }

        impl Lanes for $name {}

        impl Components for $name {
            #[inline(always)]
            fn choose(mask: Mask, if_true: Self, if_false: Self) -> Self {
                Self { $($field: mask.select(if_true.$field, if_false.$field)),* }
            }

            #[inline(always)]
            fn difference<const STEP: usize>(self) -> Self {
                Self { $($field: self.$field.difference::<STEP>()),* }
            }
        }
    };
}

vector! {
    /// Two [`Float`]s, such as texture coordinates.
    Float2 2 { x y }
}
vector! {
    /// Three [`Float`]s, such as a position, a direction or an RGB colour.
    Float3 3 { x y z }
}
vector! {
    /// Four [`Float`]s. As a colour they are red, green, blue and alpha.
    Float4 4 { x y z w }
}

macro_rules! swizzles {
    ($($name:ident $first:ident $second:ident),*) => {$(
        #[doc = concat!("Returns (", stringify!($first), ", ", stringify!($second), ").")]
        #[inline(always)]
        #[must_use]
        pub fn $name(self) -> Float2 {
            Float2 { x: self.$first, y: self.$second }
        }
    )*};
}

impl Float2 {
    /// Adds a third component.
    #[inline(always)]
    #[must_use]
    pub fn extend(self, z: impl Into<Float>) -> Float3 {
        Float3 { x: self.x, y: self.y, z: z.into() }
    }
}

impl Float3 {
    swizzles!(xy x y, xz x z, yz y z);

    /// Returns the right-handed cross product.
    #[inline(always)]
    #[must_use]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    /// Adds a fourth component, such as alpha.
    #[inline(always)]
    #[must_use]
    pub fn extend(self, w: impl Into<Float>) -> Float4 {
        Float4 { x: self.x, y: self.y, z: self.z, w: w.into() }
    }
}

impl Float4 {
    swizzles!(xy x y, zw z w);

    /// Drops the fourth component.
    #[inline(always)]
    #[must_use]
    pub fn xyz(self) -> Float3 {
        Float3 { x: self.x, y: self.y, z: self.z }
    }
}
