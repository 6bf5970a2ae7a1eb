//! What the EXR decoder does not check before it allocates.

use exr::meta::MetaData;

use crate::{Error, memory};

/// The decoder sizes its buffers by the data window and by all the channels, but reports only the
/// display window. A header that cannot be read is left for it to explain.
pub(super) fn check_headers(bytes: &[u8]) -> Result<(), Error> {
    let Ok(file) = MetaData::read_from_buffered(bytes, false) else { return Ok(()) };
    for header in &file.headers {
        if header.data_window() != header.shared_attributes.display_window {
            return Err(Error::malformed(
                "the picture's data window is not its display window; save it with no crop or overscan",
            ));
        }
        let size = [header.layer_size.0, header.layer_size.1].map(|side| side as u32);
        memory::check(size, header.channels.bytes_per_pixel)?;
    }
    Ok(())
}
