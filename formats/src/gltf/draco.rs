//! Unpacking a primitive of `KHR_draco_mesh_compression`.

use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};

use super::accessor::Number;
use super::layout::Layout;
use crate::error::Locate;
use crate::limits::Allowance;

pub(super) struct Decoded(draco_core::Mesh);

impl Decoded {
    /// `stated` is the greatest count of the primitive's accessors.
    pub fn new(packed: &[u8], stated: usize, allowance: &mut Allowance) -> Result<Self, String> {
        // Encoders split and drop a few vertices after they have written the counts.
        let most =
            (stated as u64).saturating_mul(4).saturating_add(1024).min(allowance.left() / 12);
        let limits = DecodeLimits::default()
            .with_max_points(most)
            .with_max_faces(most)
            .with_max_decoded_bytes(allowance.left());
        let mut mesh = draco_core::Mesh::new();
        MeshDecoder::new()
            .decode(&mut DecoderBuffer::new(packed).with_limits(limits), &mut mesh)
            .at("its Draco stream is damaged, or unpacks to more than the limit")?;
        let attributes =
            (0..mesh.num_attributes()).map(|id| mesh.attribute(id).byte_stride() as u64);
        allowance.spend(
            attributes.sum::<u64>() * mesh.num_points() as u64 + 12 * mesh.num_faces() as u64,
        )?;
        Ok(Self(mesh))
    }

    pub fn vertex_count(&self) -> usize {
        self.0.num_points()
    }

    pub fn indices(&self) -> Vec<u32> {
        self.0.faces().iter().flatten().map(|point| point.0).collect()
    }

    /// `layout` is that of the attribute's accessor, which says how to take its numbers.
    pub fn attribute<T: Number, const N: usize>(
        &self,
        id: usize,
        layout: &Layout,
    ) -> Result<Vec<[T; N]>, String> {
        let attribute = u32::try_from(id).ok().and_then(|id| self.0.attribute_by_unique_id(id));
        let attribute =
            attribute.ok_or_else(|| format!("the Draco stream has no attribute {id}"))?;
        let (values, greatest) = (attribute.read_f32s(self.vertex_count(), N), layout.greatest());
        Ok(values
            .as_chunks()
            .0
            .iter()
            .map(|item| item.map(|it| T::from_float(it, greatest)))
            .collect())
    }
}
