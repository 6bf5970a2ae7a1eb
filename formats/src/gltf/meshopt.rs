//! Unpacking a view of `KHR_meshopt_compression` or `EXT_meshopt_compression`.

use meshoptimizer_rs::{Limits, Workspace, codec};

use super::json::Meshopt;
use crate::error::{Locate, quoted};

/// No stream is packed more tightly than this: a block of 256 bytes takes two bits.
const MOST_RATIO: usize = 1024;

/// The caller has checked the unpacked size against its limit.
pub(super) fn decode(view: &Meshopt, packed: &[u8]) -> Result<Vec<u8>, String> {
    const DAMAGED: &str = "its meshopt stream is damaged";
    let (count, stride) = (view.count.0, view.byte_stride.0);
    if count.saturating_mul(stride) / MOST_RATIO > packed.len() {
        return Err(format!("{} bytes cannot hold its {count} items", packed.len()));
    }
    let space = &mut Workspace::new(Limits { max_bytes: usize::MAX, ..Limits::default() });
    let decode = match &*view.mode {
        "ATTRIBUTES" => codec::decode_vertex_buffer,
        "TRIANGLES" => codec::decode_index_buffer,
        "INDICES" => codec::decode_index_sequence,
        other => return Err(format!("{} is not a meshopt `mode`", quoted(other))),
    };
    let mut bytes = decode(count, stride, packed, space).at(DAMAGED)?;
    let filter = match view.filter.as_deref() {
        None | Some("NONE") => return Ok(bytes),
        Some("OCTAHEDRAL") => codec::decode_filter_oct,
        Some("QUATERNION") => codec::decode_filter_quat,
        Some("EXPONENTIAL") => codec::decode_filter_exp,
        Some("COLOR") => codec::decode_filter_color,
        Some(other) => return Err(format!("{} is not a meshopt `filter`", quoted(other))),
    };
    filter(&mut bytes, count, stride, space).at(DAMAGED).map(|()| bytes)
}
