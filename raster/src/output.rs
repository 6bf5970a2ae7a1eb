//! What a fragment shader returns.

use crate::{Float, Float4, Uint};

/// What a fragment shader returns: a [`Float4`] colour, a [`Uint`] id, or a tuple of two to four of
/// those, for [several targets](crate::Target::and). Sealed.
pub trait ShaderOutput: sealed::Outputs + 'static {}

pub(crate) mod sealed {
    use crate::Float4;

    /// Kept in a private module, so that only this crate implements or calls it.
    pub trait Outputs {
        /// For each target, whether it gets an id.
        const ARE_IDS: &'static [bool];
        /// Four channels for each target.
        type Colors;

        fn colors(self) -> Self::Colors;
        fn as_slice(colors: &Self::Colors) -> &[Float4];
    }

    /// The value for one target.
    pub trait Output: 'static {
        const IS_ID: bool;
        fn color(self) -> Float4;
    }
}

use sealed::{Output, Outputs};

impl Output for Float4 {
    const IS_ID: bool = false;

    #[inline(always)]
    fn color(self) -> Float4 {
        self
    }
}

impl Output for Uint {
    const IS_ID: bool = true;

    #[inline(always)]
    fn color(self) -> Float4 {
        Float4::new(Float(bytemuck::cast(self.0)), 0.0, 0.0, 0.0)
    }
}

macro_rules! single_outputs {
    ($($type:ty),*) => {$(
        impl ShaderOutput for $type {}

        impl Outputs for $type {
            const ARE_IDS: &'static [bool] = &[Self::IS_ID];
            type Colors = Float4;

            #[inline(always)]
            fn colors(self) -> Float4 {
                self.color()
            }

            #[inline(always)]
            fn as_slice(color: &Float4) -> &[Float4] {
                std::slice::from_ref(color)
            }
        }
    )*};
}
single_outputs!(Float4, Uint);

macro_rules! tuple_output {
    ($count:literal: $($type:ident $place:tt),*) => {
        impl<$($type: Output),*> ShaderOutput for ($($type),*) {}

        impl<$($type: Output),*> Outputs for ($($type),*) {
            const ARE_IDS: &'static [bool] = &[$($type::IS_ID),*];
            type Colors = [Float4; $count];

            #[inline(always)]
            fn colors(self) -> Self::Colors {
                [$(self.$place.color()),*]
            }

            #[inline(always)]
            fn as_slice(colors: &Self::Colors) -> &[Float4] {
                colors
            }
        }
    };
}
tuple_output!(2: A 0, B 1);
tuple_output!(3: A 0, B 1, C 2);
tuple_output!(4: A 0, B 1, C 2, D 3);
