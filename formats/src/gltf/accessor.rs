//! Reading an accessor's values.

use bytemuck::Pod;

use super::data::Data;
use super::json::{Whole, item};
use super::layout::{Array, Component, Layout};
use crate::error::Locate;

/// A type that components are read as. `greatest` is what stands for 1, if they are normalized.
pub(super) trait Number: Pod {
    const STORED_AS: Component;
    fn from_float(value: f32, greatest: Option<f32>) -> Self;
    fn from_integer(value: i64, greatest: Option<f32>) -> Self;
}

impl Number for f32 {
    const STORED_AS: Component = Component::F32;

    fn from_float(value: f32, greatest: Option<f32>) -> Self {
        greatest.map_or(value, |greatest| (value / greatest).max(-1.0))
    }

    fn from_integer(value: i64, greatest: Option<f32>) -> Self {
        Self::from_float(value as f32, greatest)
    }
}

/// For indices. A negative one wraps, and is then out of range.
impl Number for u32 {
    const STORED_AS: Component = Component::U32;

    fn from_float(value: f32, _: Option<f32>) -> Self {
        value as i64 as u32
    }

    fn from_integer(value: i64, _: Option<f32>) -> Self {
        value as u32
    }
}

impl Layout {
    pub(super) fn greatest(&self) -> Option<f32> {
        self.is_normalized.then(|| self.component.greatest())
    }

    /// Three components may stand where four can, as in colours and the tangents of morph targets.
    pub(super) fn check_width(&self, wanted: usize) -> Result<(), String> {
        let (width, fits) = (self.width, self.width == wanted || (self.width, wanted) == (3, 4));
        fits.then_some(()).ok_or_else(|| format!("its items have {width} components, not {wanted}"))
    }
}

impl Data {
    pub fn layout(&self, accessor: Whole) -> Result<&Layout, String> {
        item(&self.layouts, "accessors", accessor)
    }

    /// Returns an accessor's items, or those that `selection` lists, in order and within its count.
    pub fn read<T: Number, const N: usize>(
        &mut self,
        accessor: Whole,
        selection: Option<&[u32]>,
    ) -> Result<Vec<[T; N]>, String> {
        let place = format_args!("accessors[{}]", accessor.0);
        self.layout(accessor)?.check_width(N).at(place)?;
        let count = selection.map_or(self.layouts[accessor.0].count, <[u32]>::len);
        self.make(count.saturating_mul(size_of::<[T; N]>())).at(place)?;
        let (layout, pieces) = (&self.layouts[accessor.0], &mut self.pieces);
        let format = (layout.width, layout.greatest());
        let mut values = match &layout.dense {
            None => vec![[T::zeroed(); N]; count],
            Some(array) => {
                let is_ready = is_packed::<T, N>(array, layout.width) && selection.is_none();
                let words = is_ready.then(|| pieces.take(&array.span)).flatten();
                match words.map(bytemuck::try_cast_vec) {
                    Some(Ok(values)) => values,
                    Some(Err((_, words))) => bytemuck::pod_collect_to_vec(&words),
                    None => convert(array, pieces.bytes(&array.span), format, selection),
                }
            }
        };
        if let Some([indices, changes]) = &layout.sparse {
            let indices: Vec<[u32; 1]> =
                convert(indices, pieces.bytes(&indices.span), (1, None), None);
            for ([index], change) in
                indices.into_iter().zip(convert(changes, pieces.bytes(&changes.span), format, None))
            {
                if index as usize >= layout.count {
                    return Err(format!(
                        "{place}.sparse: there is no item {index}: it has {}",
                        layout.count
                    ));
                }
                let index = selection.map_or(Ok(index as usize), |it| it.binary_search(&index));
                index.into_iter().for_each(|index| values[index] = change);
            }
        }
        Ok(values)
    }
}

/// Whether an array's bytes are those of a slice of `[T; N]`.
fn is_packed<T: Number, const N: usize>(array: &Array, width: usize) -> bool {
    cfg!(target_endian = "little")
        && (array.component, width, array.stride) == (T::STORED_AS, N, size_of::<[T; N]>())
}

fn convert<T: Number, const N: usize>(
    array: &Array,
    bytes: &[u8],
    (width, greatest): (usize, Option<f32>),
    selection: Option<&[u32]>,
) -> Vec<[T; N]> {
    if is_packed::<T, N>(array, width) && selection.is_none() {
        return bytes.chunks_exact(size_of::<[T; N]>()).map(bytemuck::pod_read_unaligned).collect();
    }
    let items = Items { bytes, stride: array.stride, width, selection };
    let integer = |value: i64| T::from_integer(value, greatest);
    match array.component {
        Component::I8 => items.map(|it| integer(i8::from_le_bytes(it).into())),
        Component::U8 => items.map(|it| integer(u8::from_le_bytes(it).into())),
        Component::I16 => items.map(|it| integer(i16::from_le_bytes(it).into())),
        Component::U16 => items.map(|it| integer(u16::from_le_bytes(it).into())),
        Component::U32 => items.map(|it| integer(u32::from_le_bytes(it).into())),
        Component::F32 => items.map(|it| T::from_float(f32::from_le_bytes(it), None)),
    }
}

struct Items<'a> {
    bytes: &'a [u8],
    stride: usize,
    width: usize,
    selection: Option<&'a [u32]>,
}

impl Items<'_> {
    /// Reads components of `SIZE` bytes. Those past the width are zero.
    fn map<T: Pod, const N: usize, const SIZE: usize>(
        self,
        read: impl Fn([u8; SIZE]) -> T,
    ) -> Vec<[T; N]> {
        let item = |bytes: &[u8]| {
            let components = &bytes.as_chunks().0[..self.width];
            std::array::from_fn(|index| components.get(index).map_or(T::zeroed(), |&it| read(it)))
        };
        match self.selection {
            Some(indices) => {
                indices.iter().map(|&it| item(&self.bytes[it as usize * self.stride..])).collect()
            }
            None if self.stride == N * SIZE && self.width == N => self
                .bytes
                .as_chunks()
                .0
                .as_chunks()
                .0
                .iter()
                .map(|it: &[_; N]| it.map(&read))
                .collect(),
            None => self.bytes.chunks(self.stride).map(item).collect(),
        }
    }
}
