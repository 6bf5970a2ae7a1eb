//! How a shader's colour is combined with the one already there.

use fearless_simd::{f32x8, prelude::*};

use crate::lanes::{greater, lesser};
use crate::simd::array;

/// The red, green, blue and alpha of eight pixels.
pub(crate) type Channels<S> = [f32x8<S>; 4];

/// Clamps a shader's colour to [0, 1] if the target saturates. NaN gives 0 on every processor.
#[inline(always)]
pub(crate) fn limit<S: Simd>(color: Channels<S>, saturates: bool) -> Channels<S> {
    if !saturates {
        return color;
    }
    // Each of these is one instruction, unlike a selection between vectors.
    array!(channel in 4 => {
        f32x8::simd_from(color[0].simd, lesser(greater(*color[channel], [0.0; 8]), [1.0; 8]))
    })
}

/// A blend equation: `source × factor`, an [`Operation`], then `destination × factor`.
///
/// The source is the shader's colour. The destination is linear and premultiplied in sRGB targets,
/// and as stored in others. It keeps full precision until the pass ends.
///
/// ```
/// use graver_raster::{Blend, Factor, Operation};
///
/// let darken = Blend::new(Factor::One, Factor::One).with_operation(Operation::Min);
/// assert_ne!(darken, Blend::ADD);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Blend {
    color: [Factor; 2],
    alpha: [Factor; 2],
    operation: Operation,
}

/// What the source or the destination of a [`Blend`] is multiplied by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Factor {
    /// 0.
    Zero,
    /// 1.
    One,
    /// The same channel of the source.
    Source,
    /// 1 minus the same channel of the source.
    OneMinusSource,
    /// The source's alpha.
    SourceAlpha,
    /// 1 minus the source's alpha.
    OneMinusSourceAlpha,
    /// The same channel of the destination.
    Destination,
    /// 1 minus the same channel of the destination.
    OneMinusDestination,
    /// The destination's alpha.
    DestinationAlpha,
    /// 1 minus the destination's alpha.
    OneMinusDestinationAlpha,
}

/// How the two terms of a [`Blend`] are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Operation {
    /// Their sum.
    #[default]
    Add,
    /// The source's term minus the destination's.
    Subtract,
    /// The destination's term minus the source's.
    ReverseSubtract,
    /// The lesser term.
    Min,
    /// The greater term.
    Max,
}

impl Blend {
    /// Overwrites the destination. This is the default, and the fastest.
    pub const REPLACE: Self = Self::new(Factor::One, Factor::Zero);
    /// Lays a premultiplied source over the destination.
    pub const OVER: Self = Self::new(Factor::One, Factor::OneMinusSourceAlpha);
    /// Lays a source with straight alpha over the destination.
    pub const STRAIGHT_OVER: Self = Self::new(Factor::SourceAlpha, Factor::OneMinusSourceAlpha)
        .with_alpha(Factor::One, Factor::OneMinusSourceAlpha);
    /// Adds the source, as light does.
    pub const ADD: Self = Self::new(Factor::One, Factor::One);
    /// Darkens an opaque destination by a premultiplied source, as a filter does.
    pub const MULTIPLY: Self = Self::new(Factor::Destination, Factor::OneMinusSourceAlpha);
    /// Lightens the destination by a premultiplied source, without passing white.
    pub const SCREEN: Self = Self::new(Factor::One, Factor::OneMinusSource);
    /// Leaves the destination as it is, for a draw that only writes depth.
    pub const KEEP: Self = Self::new(Factor::Zero, Factor::One);

    /// Adds the source and the destination with these factors, in all four channels.
    #[must_use]
    pub const fn new(source: Factor, destination: Factor) -> Self {
        let factors = [source, destination];
        Self { color: factors, alpha: factors, operation: Operation::Add }
    }

    /// Gives the alpha channel its own factors.
    #[must_use]
    pub const fn with_alpha(mut self, source: Factor, destination: Factor) -> Self {
        self.alpha = [source, destination];
        self
    }

    /// Joins the terms in another way. Unlike a GPU's, `Min` and `Max` heed the factors.
    #[must_use]
    pub const fn with_operation(mut self, operation: Operation) -> Self {
        self.operation = operation;
        self
    }

    /// Picks the quickest code for this equation.
    pub(crate) fn kernel(self) -> Kernel {
        let over = |[source, destination]: [Factor; 2]| {
            matches!(source, Factor::One | Factor::SourceAlpha)
                && destination == Factor::OneMinusSourceAlpha
        };
        if self == Self::REPLACE {
            Kernel::Replace
        } else if self.operation == Operation::Add && over(self.color) && over(self.alpha) {
            let [scale_color, scale_alpha] =
                [self.color[0], self.alpha[0]].map(|source| source == Factor::SourceAlpha);
            Kernel::Over { scale_color, scale_alpha }
        } else {
            Kernel::General(self)
        }
    }

    #[inline(always)]
    fn channel<S: Simd>(
        self,
        channel: usize,
        source: &Channels<S>,
        destination: &Channels<S>,
    ) -> f32x8<S> {
        let factors = if channel == 3 { self.alpha } else { self.color };
        let first = source[channel] * factors[0].value(channel, source, destination);
        let second = destination[channel] * factors[1].value(channel, source, destination);
        match self.operation {
            Operation::Add => first + second,
            Operation::Subtract => first - second,
            Operation::ReverseSubtract => second - first,
            Operation::Min => first.min(second),
            Operation::Max => first.max(second),
        }
    }
}

impl Default for Blend {
    fn default() -> Self {
        Self::REPLACE
    }
}

impl Factor {
    #[inline(always)]
    fn value<S: Simd>(
        self,
        channel: usize,
        source: &Channels<S>,
        destination: &Channels<S>,
    ) -> f32x8<S> {
        let one = f32x8::splat(source[0].simd, 1.0);
        match self {
            Self::Zero => f32x8::splat(one.simd, 0.0),
            Self::One => one,
            Self::Source => source[channel],
            Self::OneMinusSource => one - source[channel],
            Self::SourceAlpha => source[3],
            Self::OneMinusSourceAlpha => one - source[3],
            Self::Destination => destination[channel],
            Self::OneMinusDestination => one - destination[channel],
            Self::DestinationAlpha => destination[3],
            Self::OneMinusDestinationAlpha => one - destination[3],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kernel {
    Replace,
    Over { scale_color: bool, scale_alpha: bool },
    General(Blend),
}

impl Kernel {
    /// Blends. With `saturate`, inputs in [0, 1] give a result in [0, 1].
    #[inline(always)]
    pub fn apply<S: Simd>(
        self,
        source: Channels<S>,
        destination: Channels<S>,
        saturate: bool,
    ) -> Channels<S> {
        let one = f32x8::splat(source[0].simd, 1.0);
        match self {
            Self::Replace => source,
            Self::Over { scale_color, scale_alpha } => {
                let ceiling = f32x8::splat(one.simd, if saturate { 1.0 } else { f32::INFINITY });
                let (rest, mut scaled) = (one - source[3], source);
                if scale_color {
                    scaled = [
                        source[0] * source[3],
                        source[1] * source[3],
                        source[2] * source[3],
                        source[3],
                    ];
                }
                if scale_alpha {
                    scaled[3] *= source[3];
                }
                array!(channel in 4 => {
                    destination[channel].mul_add(rest, scaled[channel]).min(ceiling)
                })
            }
            Self::General(blend) => array!(channel in 4 => {
                let value = blend.channel(channel, &source, &destination);
                if saturate { value.max(0.0).min(1.0) } else { value }
            }),
        }
    }
}
