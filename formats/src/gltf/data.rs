//! Loading the parts of a file's buffers that anything refers to.

use std::collections::HashSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::container::CUT_SHORT;
use super::json::{Primitive, Root, Whole};
use super::layout::Layout;
use super::meshopt;
use super::pieces::{Pieces, Span};
use super::uri::{self, Target};
use crate::Resolver;
use crate::error::{Locate, quoted};
use crate::limits::Allowance;

/// Many accessors can name the same bytes, and one can name none. What they give in all is limited
/// to this many bytes, plus `MOST_GROWTH` times those of the file.
const MOST_FREE_BYTES: u64 = 512 << 20;
const MOST_GROWTH: u64 = 32;

/// The binary data of a file.
pub(super) struct Data {
    pub layouts: Vec<Layout>,
    pub pieces: Pieces,
    pub unpacked: Allowance,
    /// How many bytes have been read from buffers, and how many have been made of those.
    stored: u64,
    made: u64,
}

/// Where buffers are found.
pub(super) struct Sources<'a> {
    /// A GLB's binary chunk.
    pub chunk: Option<io::Take<&'a mut dyn Read>>,
    pub folder: &'a Path,
    pub resolver: &'a dyn Resolver,
    pub files: &'a mut Vec<PathBuf>,
}

impl Data {
    pub fn load(root: &Root, sources: Sources<'_>, unpack_limit: u64) -> Result<Self, String> {
        let layout = |(index, it)| root.layout(it).at(format_args!("accessors[{index}]"));
        let layouts =
            root.accessors.iter().enumerate().map(layout).collect::<Result<Vec<_>, _>>()?;
        let mut spans: Vec<_> = layouts.iter().flat_map(Layout::spans).collect();
        for (index, image) in root.images.iter().enumerate() {
            let span = image.buffer_view.map(|view| root.view_span(view)).transpose();
            spans.extend(span.at(format_args!("images[{index}]"))?);
        }
        for (index, mesh) in root.meshes.iter().enumerate() {
            for primitive in &mesh.primitives {
                spans.extend(root.draco_span(primitive).at(format_args!("meshes[{index}]"))?);
            }
        }
        let mut packed = Vec::new();
        for (index, view) in root.buffer_views.iter().enumerate() {
            let Some(meshopt) = view.meshopt() else { continue };
            packed.push((
                index,
                meshopt,
                root.packed_span(meshopt).at(format_args!("bufferViews[{index}]"))?,
            ));
        }
        spans.extend(packed.iter().map(|it| it.2.clone()));

        let (pieces, unpacked) = (Pieces::new(spans), Allowance::new(unpack_limit));
        let mut data = Self { layouts, pieces, unpacked, stored: 0, made: 0 };
        data.read_buffers(root, sources)?;
        for (index, meshopt, span) in packed {
            let Span { source, range } = root.view_span(Whole(index))?;
            let bytes = data
                .unpacked
                .spend(range.len() as u64)
                .and_then(|()| meshopt::decode(meshopt, data.pieces.bytes(&span)));
            let place = format_args!("bufferViews[{index}]");
            data.pieces.fill(source, &mut &bytes.at(place)?[..]).at(place)?;
        }
        Ok(data)
    }

    fn read_buffers(&mut self, root: &Root, mut sources: Sources<'_>) -> Result<(), String> {
        let mut seen = HashSet::new();
        for (index, buffer) in root.buffers.iter().enumerate() {
            if !self.pieces.needs(index) {
                continue;
            }
            let place = format_args!("buffers[{index}]");
            let filled = match buffer.uri.as_deref().map(uri::target).transpose().at(place)? {
                Some(Target::Bytes(bytes)) => self.pieces.fill(index, &mut &bytes[..]),
                Some(Target::File(name)) => {
                    let place = format!("{place}: cannot open {}", quoted(name));
                    let path = sources.resolver.find(sources.folder, name.as_bytes()).at(&place)?;
                    let stream = sources.resolver.open(&path).at(&place)?;
                    if !seen.insert(path.clone()) {
                        self.unpacked.spend(buffer.byte_length.0 as u64).at(&place)?;
                    }
                    sources.files.push(path);
                    self.pieces.fill(index, &mut io::BufReader::new(stream))
                }
                None => {
                    let chunk = sources.chunk.as_mut().filter(|_| index == 0);
                    self.pieces.fill(
                        index,
                        chunk.ok_or("it has no `uri`, and no chunk holds it").at(place)?,
                    )
                }
            };
            let Whole(length) = buffer.byte_length;
            self.stored += filled.map_err(|error| match error.kind() {
                io::ErrorKind::UnexpectedEof => {
                    format!("{place}: it has fewer than its {length} bytes; {CUT_SHORT}")
                }
                _ => format!("{place}: {error}"),
            })? as u64;
        }
        // Some writers count the padding of the chunk, and do not write it.
        if let Some(mut chunk) = sources.chunk
            && io::copy(&mut chunk, &mut io::sink())
                .at("the binary chunk")
                .map(|_| chunk.limit())?
                > 3
        {
            return Err(format!("the binary chunk lacks {} bytes; {CUT_SHORT}", chunk.limit()));
        }
        Ok(())
    }

    /// Checks that there is room for something that is about to be made.
    pub fn make(&mut self, bytes: usize) -> Result<(), String> {
        self.made = self.made.saturating_add(bytes as u64);
        let limit = MOST_FREE_BYTES + MOST_GROWTH * (self.stored + self.unpacked.spent);
        let cause =
            || format!("the file's arrays come to over {limit} bytes, the limit for its size");
        (self.made <= limit).then_some(()).ok_or_else(cause)
    }

    /// All that reading a primitive may need.
    pub fn spans_of(&self, root: &Root, primitive: &Primitive) -> Vec<Span> {
        let attributes = [&primitive.attributes].into_iter().chain(&primitive.targets);
        let accessors = attributes.flat_map(|it| it.values()).chain(&primitive.indices);
        let layouts = accessors.filter_map(|accessor| self.layouts.get(accessor.0));
        layouts.flat_map(Layout::spans).chain(root.draco_span(primitive).ok().flatten()).collect()
    }
}
