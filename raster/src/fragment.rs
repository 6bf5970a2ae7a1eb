//! What a fragment shader can ask of the pipeline.

use std::cell::Cell;

use crate::pipeline::key;
use crate::{CubeMap, Filter, Float, Float2, Float3, Float4, Lanes, Mask, Sampler, Texture, Uint};

/// The pixels that one call of a fragment shader works on.
///
/// Derivatives need no declaration. Once a shader asks for one, the pipeline shades it in 2×2
/// groups that each lie on one triangle, extended past its edges, as a GPU does.
#[derive(Debug)]
pub struct Fragment {
    keys: Uint,
    tile_origin: [f32; 2],
    depth: Float,
    pub(crate) used_derivatives: Cell<bool>,
    pub(crate) used_depth: Cell<bool>,
    pub(crate) discarded: Cell<Mask>,
    pub(crate) written_depth: Cell<Option<Float>>,
}

impl Fragment {
    #[inline(always)]
    pub(crate) fn new(keys: Uint, tile_origin: [f32; 2], depth: Float) -> Self {
        Self {
            keys,
            tile_origin,
            depth,
            used_derivatives: Cell::new(false),
            used_depth: Cell::new(false),
            discarded: Cell::new(Mask::splat(false)),
            written_depth: Cell::new(None),
        }
    }

    /// Returns each pixel's centre in the target. The top left one is (0.5, 0.5).
    #[inline(always)]
    #[must_use]
    pub fn position(&self) -> Float2 {
        let [left, top] = self.tile_origin;
        let x = self.keys & key::COORDINATE;
        let y = (self.keys >> key::Y_SHIFT) & key::COORDINATE;
        Float2::new(x.to_float() + (left + 0.5), y.to_float() + (top + 0.5))
    }

    /// Returns the pixels that show the front of a triangle. Lines and points have only a front.
    #[inline(always)]
    #[must_use]
    pub fn front_facing(&self) -> Mask {
        ((self.keys >> key::TAG_SHIFT) & 1).eq(1)
    }

    /// Returns the primitive's depth at each pixel's centre, from 0 to 1, with the draw's bias.
    #[inline(always)]
    #[must_use]
    pub fn depth(&self) -> Float {
        self.used_depth.set(true);
        self.depth
    }

    /// Tests and stores this depth, clamped to [0, 1], in place of the primitive's. NaN gives 0.
    ///
    /// All of a pixel's samples get it. [`Shader::writes_depth`](crate::Shader::writes_depth) must
    /// return true, or the pass fails with [`Error::UndeclaredDepth`](crate::Error::UndeclaredDepth).
    #[inline(always)]
    pub fn set_depth(&self, depth: impl Into<Float>) {
        self.written_depth.set(Some(depth.into().clamp(0.0, 1.0)));
    }

    /// Leaves the colour, the depth and the stencil of these pixels as they were.
    ///
    /// [`Shader::may_discard`](crate::Shader::may_discard) must return true, or the pass fails with
    /// [`Error::UndeclaredDiscard`](crate::Error::UndeclaredDiscard).
    #[inline(always)]
    pub fn discard(&self, pixels: Mask) {
        self.discarded.set(self.discarded.get() | pixels);
    }

    /// Returns how much `value` grows from one pixel to the next on its right.
    #[inline(always)]
    #[must_use]
    pub fn dx<T: Lanes>(&self, value: T) -> T {
        self.used_derivatives.set(true);
        value.difference::<1>()
    }

    /// Returns how much `value` grows from one pixel to the next below it.
    #[inline(always)]
    #[must_use]
    pub fn dy<T: Lanes>(&self, value: T) -> T {
        self.used_derivatives.set(true);
        value.difference::<2>()
    }

    /// Filters `texture` at `uv`, with the mipmap level that the derivatives of `uv` call for.
    #[inline(always)]
    #[must_use]
    pub fn sample(&self, texture: &Texture, sampler: Sampler, uv: Float2) -> Float4 {
        if sampler.filter == Filter::Trilinear {
            self.used_derivatives.set(true);
        }
        // Arithmetic that does nothing, but lets the compiler drop the copies that lead up to it.
        texture.sample_quads(sampler, &(uv * 1.0))
    }

    /// Filters `cube` in `direction`, with the mipmap level that its derivatives call for.
    #[inline(always)]
    #[must_use]
    pub fn sample_cube(&self, cube: &CubeMap, sampler: Sampler, direction: Float3) -> Float4 {
        if sampler.filter == Filter::Trilinear {
            self.used_derivatives.set(true);
        }
        cube.sample_quads(sampler, &(direction * 1.0))
    }
}
