//! The stencil test, and what it writes.

use crate::Compare;

/// A test of each sample's 8-bit stencil value, and how a draw changes that value.
///
/// It works as in OpenGL. A sample is drawn if `reference` passes the comparison against the stored
/// value, and it then passes the depth test. One that the shader discards changes nothing.
///
/// ```
/// use graver_raster::{Compare, Draw, Stencil, StencilOperation};
///
/// const MARK: Stencil = Stencil::new(Compare::Always, 1).with_pass(StencilOperation::Replace);
/// const UNMARKED: Stencil = Stencil::new(Compare::NotEqual, 1);
/// let (object, outline) = (Draw::triangles(0..36), Draw::triangles(36..72));
/// let (object, outline) = (object.with_stencil(MARK), outline.with_stencil(UNMARKED));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stencil {
    pub(crate) compare: Compare,
    pub(crate) reference: u8,
    pub(crate) read_mask: u8,
    pub(crate) write_mask: u8,
    pub(crate) fail: StencilOperation,
    pub(crate) depth_fail: StencilOperation,
    pub(crate) pass: StencilOperation,
}

/// What becomes of a stored stencil value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StencilOperation {
    /// It stays.
    #[default]
    Keep,
    /// It becomes 0.
    Zero,
    /// It becomes the reference.
    Replace,
    /// Its bits are flipped.
    Invert,
    /// It gains 1, but stops at 255.
    IncrementClamp,
    /// It loses 1, but stops at 0.
    DecrementClamp,
    /// It gains 1, and 255 becomes 0.
    IncrementWrap,
    /// It loses 1, and 0 becomes 255.
    DecrementWrap,
}

impl Stencil {
    /// Passes everything, and changes nothing.
    pub(crate) const OFF: Self = Self::new(Compare::Always, 0);

    /// Tests `reference` against all the bits of the stored value, and keeps that value.
    #[must_use]
    pub const fn new(compare: Compare, reference: u8) -> Self {
        let keep = StencilOperation::Keep;
        Self {
            compare,
            reference,
            read_mask: u8::MAX,
            write_mask: u8::MAX,
            fail: keep,
            depth_fail: keep,
            pass: keep,
        }
    }

    /// Sets what happens where both the stencil test and the depth test pass.
    #[must_use]
    pub const fn with_pass(self, operation: StencilOperation) -> Self {
        Self { pass: operation, ..self }
    }

    /// Sets what happens where the stencil test fails.
    #[must_use]
    pub const fn with_fail(self, operation: StencilOperation) -> Self {
        Self { fail: operation, ..self }
    }

    /// Sets what happens where the stencil test passes, but the depth test fails.
    #[must_use]
    pub const fn with_depth_fail(self, operation: StencilOperation) -> Self {
        Self { depth_fail: operation, ..self }
    }

    /// Compares only these bits, of both the reference and the stored value.
    #[must_use]
    pub const fn with_read_mask(self, bits: u8) -> Self {
        Self { read_mask: bits, ..self }
    }

    /// Changes only these bits of the stored value.
    #[must_use]
    pub const fn with_write_mask(self, bits: u8) -> Self {
        Self { write_mask: bits, ..self }
    }

    pub(crate) fn writes(&self) -> bool {
        self.write_mask != 0
            && [self.fail, self.depth_fail, self.pass] != [StencilOperation::Keep; 3]
    }
}
