//! The faces of a cube map, and where a direction meets them.

use std::array::from_fn;

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*};

use crate::simd::array;

/// One face of a [`CubeMap`](crate::CubeMap), named for the axis that it lies on.
///
/// Faces are oriented as in OpenGL, Vulkan and wgpu.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CubeFace {
    /// +X, with −Z to the right and +Y up.
    PositiveX,
    /// −X, with +Z to the right and +Y up.
    NegativeX,
    /// +Y, with +X to the right and −Z up.
    PositiveY,
    /// −Y, with +X to the right and +Z up.
    NegativeY,
    /// +Z, with +X to the right and +Y up.
    PositiveZ,
    /// −Z, with −X to the right and +Y up.
    NegativeZ,
}

impl CubeFace {
    /// The faces in their usual order.
    pub const ALL: [Self; 6] = [
        Self::PositiveX,
        Self::NegativeX,
        Self::PositiveY,
        Self::NegativeY,
        Self::PositiveZ,
        Self::NegativeZ,
    ];

    /// Returns the direction that samples this face at `uv`, from (0, 0) at its top left to (1, 1).
    ///
    /// It ends on the cube from −1 to 1, so it is not of unit length.
    #[must_use]
    pub fn direction(self, [u, v]: [f32; 2]) -> [f32; 3] {
        let [right, down, out] = self.axes().map(|axis| axis.map(|part| part as f32));
        from_fn(|i| right[i] * (2.0 * u - 1.0) + down[i] * (2.0 * v - 1.0) + out[i])
    }

    /// The directions to the right, down, and out from the cube's centre.
    fn axes(self) -> [[i32; 3]; 3] {
        match self {
            Self::PositiveX => [[0, 0, -1], [0, -1, 0], [1, 0, 0]],
            Self::NegativeX => [[0, 0, 1], [0, -1, 0], [-1, 0, 0]],
            Self::PositiveY => [[1, 0, 0], [0, 0, 1], [0, 1, 0]],
            Self::NegativeY => [[1, 0, 0], [0, 0, -1], [0, -1, 0]],
            Self::PositiveZ => [[1, 0, 0], [0, -1, 0], [0, 0, 1]],
            Self::NegativeZ => [[-1, 0, 0], [0, -1, 0], [0, 0, -1]],
        }
    }

    /// Returns the face and the texel that lie at `texel`, one step past an edge of this face.
    pub(super) fn across_edge(self, texel: [i32; 2], side: i32) -> (Self, [i32; 2]) {
        // Counting in half texels from the cube's centre, fold the texel over the edge.
        let [x, y] = texel.map(|at| (2 * at + 1 - side).clamp(-side, side));
        let [right, down, out] = self.axes();
        let point: [i32; 3] = from_fn(|i| right[i] * x + down[i] * y + out[i] * (side - 1));
        let along = |axis: [i32; 3]| axis[0] * point[0] + axis[1] * point[1] + axis[2] * point[2];
        let face = Self::ALL.into_iter().find(|face| along(face.axes()[2]) == side);
        let face = face.expect("the folded texel lies on the cube");
        (face, from_fn(|axis| (along(face.axes()[axis]) + side - 1) / 2))
    }
}

/// The face that each lane's direction meets.
#[derive(Clone, Copy)]
pub(super) struct Faces<S: Simd> {
    is_x: mask32x16<S>,
    is_y: mask32x16<S>,
    /// 1 on a positive face, and −1 on a negative one.
    sign: f32x16<S>,
}

impl<S: Simd> Faces<S> {
    #[inline(always)]
    pub fn new([x, y, z]: [f32x16<S>; 3]) -> Self {
        let is_z = z.abs().simd_ge(x.abs()) & z.abs().simd_ge(y.abs());
        let is_y = y.abs().simd_ge(x.abs()) & !is_z;
        let sign = f32x16::splat(x.simd, 1.0).copysign(is_z.select(z, is_y.select(y, x)));
        Self { is_x: !(is_y | is_z), is_y, sign }
    }

    /// Returns the faces' places in [`CubeFace::ALL`].
    #[inline(always)]
    pub fn numbers(self) -> i32x16<S> {
        let [x, y, z] = array!(axis in 3 => i32x16::splat(self.sign.simd, 2 * axis as i32));
        self.is_x.select(x, self.is_y.select(y, z)) - self.sign.simd_lt(0.0).to_vector()
    }

    /// Returns the parts of a vector along each face's [`CubeFace::axes`].
    #[inline(always)]
    pub fn resolve(self, [x, y, z]: [f32x16<S>; 3]) -> [f32x16<S>; 3] {
        let Self { is_x, is_y, sign } = self;
        [
            is_y.select(x, is_x.select(-z, x) * sign),
            is_y.select(z * sign, -y),
            is_x.select(x, is_y.select(y, z)) * sign,
        ]
    }
}
