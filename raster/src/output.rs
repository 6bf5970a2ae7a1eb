//! What a fragment shader returns.

use crate::{Float, Float4, Uint};

/// What a fragment shader returns: a [`Float4`] colour, a [`Uint`] id, or a tuple of two to four of
/// those, for [several targets](crate::Target::and). Sealed.
pub trait ShaderOutput: sealed::Outputs + 'static {}

pub(crate) mod sealed {
    use crate::Float;

    /// Kept in a private module, so that only this crate implements or calls it.
    pub trait Outputs {
        /// For each target, whether it gets an id.
        const ARE_IDS: &'static [bool];
        type Channels: AsRef<[[Float; 4]]>;

        /// Returns four channels for each target, limited to [0, 1] for those that saturate.
        fn channels(self, saturates: &[bool; 4]) -> Self::Channels;
    }

    /// The value for one target.
    pub trait Output: 'static {
        const IS_ID: bool;
        fn four_channels(self, saturates: bool) -> [Float; 4];
    }
}

use sealed::{Output, Outputs};

impl Output for Float4 {
    const IS_ID: bool = false;

    #[inline(always)]
    fn four_channels(mut self, saturates: bool) -> [Float; 4] {
        if saturates {
            self = self.max([0.0; 4].into()).min([1.0; 4].into());
        }
        [self.x, self.y, self.z, self.w]
    }
}

impl Output for Uint {
    const IS_ID: bool = true;

    #[inline(always)]
    fn four_channels(self, _: bool) -> [Float; 4] {
        let zero = Float::splat(0.0);
        [Float(bytemuck::cast(self.0)), zero, zero, zero]
    }
}

macro_rules! single_outputs {
    ($($type:ty),*) => {$(
        impl ShaderOutput for $type {}

        impl Outputs for $type {
            const ARE_IDS: &'static [bool] = &[Self::IS_ID];
            type Channels = [[Float; 4]; 1];

            #[inline(always)]
            fn channels(self, saturates: &[bool; 4]) -> Self::Channels {
                [self.four_channels(saturates[0])]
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
            type Channels = [[Float; 4]; $count];

            #[inline(always)]
            fn channels(self, saturates: &[bool; 4]) -> Self::Channels {
                [$(self.$place.four_channels(saturates[$place])),*]
            }
        }
    };
}
tuple_output!(2: A 0, B 1);
tuple_output!(3: A 0, B 1, C 2);
tuple_output!(4: A 0, B 1, C 2, D 3);
