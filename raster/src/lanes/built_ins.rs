//! The common built-in functions of shading languages, on numbers and on vectors.

use super::{Float, Float2, Float3, Float4, Mask};

impl Mask {
    /// [`select`](Self::select) between numbers, each a [`Float`] or an `f32`.
    #[inline(always)]
    #[must_use]
    pub fn pick(self, if_true: impl Into<Float>, if_false: impl Into<Float>) -> Float {
        self.select(if_true.into(), if_false.into())
    }
}

impl Float {
    /// Clamps to [0, 1]. NaN gives 0.
    #[inline(always)]
    #[must_use]
    pub fn saturate(self) -> Self {
        self.clamp(0.0, 1.0)
    }

    /// Returns 1 above zero, −1 below it, and otherwise 0.
    #[inline(always)]
    #[must_use]
    pub fn sign(self) -> Self {
        self.gt(0.0).pick(1.0, self.lt(0.0).pick(-1.0, 0.0))
    }

    /// Returns 1 from `edge` up, and otherwise 0. In WGSL it is `step(edge, self)`.
    #[inline(always)]
    #[must_use]
    pub fn step(self, edge: impl Into<Self>) -> Self {
        self.ge(edge).pick(1.0, 0.0)
    }

    /// Eases from 0 at `low` to 1 at `high`. In WGSL it is `smoothstep(low, high, self)`.
    #[inline(always)]
    #[must_use]
    pub fn smoothstep(self, low: impl Into<Self>, high: impl Into<Self>) -> Self {
        let low = low.into();
        let t = ((self - low) / (high.into() - low)).saturate();
        t * t * (3.0 - 2.0 * t)
    }

    /// [`lerp`](Self::lerp), by WGSL's name.
    #[inline(always)]
    #[must_use]
    pub fn mix(self, to: impl Into<Self>, t: impl Into<Self>) -> Self {
        self.lerp(to, t)
    }

    /// Returns `1 / self.sqrt()`.
    #[inline(always)]
    #[must_use]
    pub fn inverse_sqrt(self) -> Self {
        self.sqrt().recip()
    }
}

/// Applies methods of [`Float`] to each component.
macro_rules! by_component {
    ($fields:tt $($name:ident = $method:ident $arguments:tt)*) => {
        $(by_component!(@one $fields $name $method $arguments);)*
    };
    (@one [$($field:ident)*] $name:ident $method:ident $arguments:tt) => {
        by_component!(@define $name $method $arguments [$($field $arguments)*]);
    };
    (@define $name:ident $method:ident ($($argument:ident),*) [$($field:ident ($($each:ident),*))*]) => {
        #[doc = concat!("Applies [`Float::", stringify!($method), "`] to each component.")]
        #[inline(always)]
        #[must_use]
        pub fn $name(self $(, $argument: impl Into<Self>)*) -> Self {
            $(let $argument: Self = $argument.into();)*
            Self { $($field: self.$field.$method($($each.$field),*)),* }
        }
    };
}

macro_rules! vector_built_ins {
    ($($name:ident $fields:tt),*) => {$(
        /// An argument that is `impl Into<Self>` may be a vector, an array, a [`Float`] or an `f32`.
        impl $name {
            by_component!($fields
                abs = abs() sign = sign() floor = floor() ceil = ceil() round = round()
                trunc = trunc() fract = fract() saturate = saturate() recip = recip() sqrt = sqrt()
                exp = exp() exp2 = exp2() ln = ln() log2 = log2() sin = sin() cos = cos()
                powf = powf(exponent) at_least = max(low) at_most = min(high)
                clamp = clamp(low, high) step = step(edge) smoothstep = smoothstep(low, high)
                mix = mix(to, t)
            );

            /// Returns the Euclidean distance between two points.
            #[inline(always)]
            #[must_use]
            pub fn distance(self, other: impl Into<Self>) -> Float {
                (self - other.into()).length()
            }

            /// Returns where this direction goes on from a mirror whose `normal` has unit length.
            #[inline(always)]
            #[must_use]
            pub fn reflect(self, normal: impl Into<Self>) -> Self {
                let normal: Self = normal.into();
                self - normal * (2.0 * self.dot(normal))
            }

            /// Bends this direction through a surface whose `normal` faces it. Both have unit length.
            ///
            /// `ratio` is the index of refraction before the surface over that after it. Where
            /// all the light is reflected, the result is zero.
            #[inline(always)]
            #[must_use]
            pub fn refract(self, normal: impl Into<Self>, ratio: impl Into<Float>) -> Self {
                let (normal, ratio): (Self, Float) = (normal.into(), ratio.into());
                let cosine = self.dot(normal);
                let squared = 1.0 - ratio * ratio * (1.0 - cosine * cosine);
                let bent = self * ratio - normal * (ratio * cosine + squared.max(0.0).sqrt());
                squared.lt(0.0).select(0.0.into(), bent)
            }
        }
    )*};
}
vector_built_ins!(Float2 [x y], Float3 [x y z], Float4 [x y z w]);
