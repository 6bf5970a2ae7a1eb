//! Changing a texture in place: from the caller's pixels, or by a pass.

use super::layout::Patch;
use super::storage::with_texels;
use super::{Texture, TextureChannel};
use crate::Error;
use crate::error::{check_image, check_region, require};

/// An update takes rows from the top, with the channels of the texture's [format](Self::format).
/// It also remakes the mipmaps under what it changes.
///
/// It allocates nothing, except that a texture made from opaque bytes is converted once to hold
/// alpha. It fails, and changes nothing, if the channels' type or number is wrong.
impl Texture {
    /// Replaces every texel.
    pub fn update<C: TextureChannel>(&mut self, pixels: &[C]) -> Result<(), Error> {
        self.update_level(0, pixels)
    }

    /// Replaces the rectangle of texels whose corner (`x`, `y`) is its top left. It must lie inside.
    pub fn update_region<C: TextureChannel>(
        &mut self,
        x: u32,
        y: u32,
        width: u32,
        height: u32,
        pixels: &[C],
    ) -> Result<(), Error> {
        check_region([x, y], [width, height], [self.width(), self.height()])?;
        self.update_patch(
            Patch { level: 0, face: 0, corner: [x, y], size: [width, height] },
            pixels,
        )
    }

    /// Replaces one mipmap level, which must exist. For mipmaps of your own, such as blurred light,
    /// update each from the largest down.
    pub fn update_level<C: TextureChannel>(
        &mut self,
        level: u32,
        pixels: &[C],
    ) -> Result<(), Error> {
        self.update_face(0, level, pixels)
    }

    pub(super) fn update_face<C: TextureChannel>(
        &mut self,
        face: usize,
        level: u32,
        pixels: &[C],
    ) -> Result<(), Error> {
        require(level < self.levels(), "mipmap level", "one that the texture has")?;
        self.update_patch(self.layout.whole(level as usize, face), pixels)
    }

    fn update_patch<C: TextureChannel>(&mut self, patch: Patch, pixels: &[C]) -> Result<(), Error> {
        let bytes = self.format.bytes_of(pixels)?;
        check_image(patch.size[0], patch.size[1], self.format.channels(), pixels.len())?;
        let opaque = self.format.is_opaque(bytes);
        if !opaque && !self.texels.holds_alpha() {
            self.texels.generalize(self.format)?;
        }
        let is_whole = patch.level == 0 && patch.size == [self.width(), self.height()];
        self.opaque = opaque && (self.opaque || is_whole);
        self.write(patch, bytes);
        Ok(())
    }

    pub(super) fn write(&mut self, patch: Patch, bytes: &[u8]) {
        self.texels.write(&self.layout, patch, self.format, bytes);
        self.refresh(patch);
    }

    fn refresh(&mut self, patch: Patch) {
        with_texels!(&mut self.texels, texels => self.layout.refresh(texels, patch));
    }

    /// Puts the texels in the form that a pass draws. Returns where a face's first one is, and how
    /// far apart its rows are, both in texels.
    pub(crate) fn prepare_to_draw(&mut self, face: usize) -> Result<[usize; 2], Error> {
        self.texels.generalize(self.format)?;
        let level = &self.layout.full_size;
        Ok([level.index(face, [0, 0]), level.stride()])
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        with_texels!(&self.texels, texels => bytemuck::cast_slice(texels))
    }

    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        with_texels!(&mut self.texels, texels => bytemuck::cast_slice_mut(texels))
    }

    /// Notes that a pass has drawn a rectangle of a face.
    pub(crate) fn finish_drawing(&mut self, face: usize, corner: [u32; 2], size: [u32; 2]) {
        self.opaque = !self.format.has_alpha();
        self.refresh(Patch { level: 0, face, corner, size });
    }
}
