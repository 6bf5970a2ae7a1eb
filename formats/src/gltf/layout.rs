//! Where the values of views and accessors lie, checked against the lengths that the file states.

use super::json::{Accessor, Meshopt, Primitive, Root, SparseList, Whole, item};
use super::pieces::Span;
use crate::error::{Locate, quoted};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    pub fn of(Whole(code): Whole) -> Result<Self, String> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(format!("{code} is not a `componentType` of glTF")),
        })
    }

    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// The value that stands for 1 when it is normalized.
    pub fn greatest(self) -> f32 {
        match self {
            Self::I8 => i8::MAX.into(),
            Self::U8 => u8::MAX.into(),
            Self::I16 => i16::MAX.into(),
            Self::U16 => u16::MAX.into(),
            Self::U32 => u32::MAX as f32,
            Self::F32 => 1.0,
        }
    }
}

/// Items at equal steps.
pub(super) struct Array {
    pub span: Span,
    pub stride: usize,
    pub component: Component,
}

/// The arrays of an accessor. Its values are zero unless `dense` or `sparse` gives them.
pub(super) struct Layout {
    pub count: usize,
    /// The components of each item.
    pub width: usize,
    pub component: Component,
    pub is_normalized: bool,
    pub dense: Option<Array>,
    /// Indices, and the values that stand at those.
    pub sparse: Option<[Array; 2]>,
}

impl Layout {
    pub fn spans(&self) -> impl Iterator<Item = Span> {
        self.dense.iter().chain(self.sparse.iter().flatten()).map(|array| array.span.clone())
    }
}

impl Root {
    fn buffer_span(
        &self,
        buffer: Whole,
        Whole(start): Whole,
        Whole(length): Whole,
    ) -> Result<Span, String> {
        let Whole(room) = item(&self.buffers, "buffers", buffer)?.byte_length;
        match start.checked_add(length) {
            Some(end) if end <= room => Ok(Span { source: buffer.0, range: start..end }),
            _ => Err(format!("it reaches past the {room} bytes of buffers[{}]", buffer.0)),
        }
    }

    pub(super) fn packed_span(&self, meshopt: &Meshopt) -> Result<Span, String> {
        self.buffer_span(meshopt.buffer, meshopt.byte_offset, meshopt.byte_length)
    }

    /// A compressed view is a source of its own, numbered after the buffers.
    pub(super) fn view_span(&self, index: Whole) -> Result<Span, String> {
        let view = item(&self.buffer_views, "bufferViews", index)?;
        let Some(Meshopt { count, byte_stride, .. }) = view.meshopt() else {
            let span = self.buffer_span(view.buffer, view.byte_offset, view.byte_length);
            return span.at(format_args!("bufferViews[{}]", index.0));
        };
        Ok(Span {
            source: self.buffers.len() + index.0,
            range: 0..count.0.saturating_mul(byte_stride.0),
        })
    }

    fn array(
        &self,
        view: Whole,
        Whole(offset): Whole,
        count: usize,
        width: usize,
        component: Component,
    ) -> Result<Array, String> {
        let (Span { source, range }, size) = (self.view_span(view)?, width * component.size());
        let stride = self.buffer_views[view.0]
            .byte_stride
            .map(|it| it.0)
            .filter(|&it| it > 0)
            .unwrap_or(size);
        let length = count
            .checked_sub(1)
            .map_or(0, |steps| steps.saturating_mul(stride).saturating_add(size));
        if stride < size {
            return Err(format!(
                "its items of {size} bytes do not fit the stride of bufferViews[{}]",
                view.0
            ));
        } else if offset.checked_add(length).is_none_or(|end| end > range.len())
            || length == usize::MAX
        {
            let room = range.len();
            return Err(format!(
                "its {count} items reach past the {room} bytes of bufferViews[{}]",
                view.0
            ));
        }
        let start = range.start + offset;
        Ok(Array { span: Span { source, range: start..start + length }, stride, component })
    }

    pub(super) fn layout(&self, accessor: &Accessor) -> Result<Layout, String> {
        let width = match &*accessor.shape {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" | "MAT2" => 4,
            "MAT3" => 9,
            "MAT4" => 16,
            other => return Err(format!("{} is not a `type` of glTF", quoted(other))),
        };
        let (Whole(count), component) = (accessor.count, Component::of(accessor.component_type)?);
        let dense = accessor
            .buffer_view
            .map(|view| self.array(view, accessor.byte_offset, count, width, component));
        let sparse = accessor.sparse.as_ref().map(|sparse| {
            let list = |list: &SparseList, width, component| {
                self.array(list.buffer_view, list.byte_offset, sparse.count.0, width, component)
            };
            let indices = list(&sparse.indices, 1, Component::of(sparse.indices.component_type)?)?;
            Ok::<_, String>([indices, list(&sparse.values, width, component)?])
        });
        let (dense, sparse) = (dense.transpose()?, sparse.transpose().at("sparse")?);
        let is_normalized = accessor.normalized == Some(true) && component != Component::F32;
        Ok(Layout { count, width, component, is_normalized, dense, sparse })
    }

    pub(super) fn draco_span(&self, primitive: &Primitive) -> Result<Option<Span>, String> {
        primitive.draco().map(|draco| self.view_span(draco.buffer_view)).transpose()
    }
}
