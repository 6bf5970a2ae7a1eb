//! Records that all have one layout, so that their properties can be read as columns.

use bytemuck::{Pod, pod_read_unaligned};

use super::header::{Element, Scalar};
use crate::threads;

/// Why a record is wrong, and its index in its run.
pub(super) type Fault = (usize, String);

/// Where a value lies in a record.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    offset: usize,
    pub scalar: Scalar,
}

/// A property's first value, and how many it has.
#[derive(Clone, Copy)]
struct Field {
    first: Cell,
    length: usize,
}

pub(super) struct Run<'a> {
    bytes: &'a [u8],
    pub stride: usize,
    fields: &'a [Field],
    is_swapped: bool,
}

/// A type that values are read as.
pub(super) trait Value: Pod + Send {
    fn from_wide(value: f64) -> Self;
    /// Whether a file's values of this type have the same bytes.
    fn is_stored_as(scalar: Scalar) -> bool;
}

impl Value for f32 {
    #[inline(always)]
    fn from_wide(value: f64) -> Self {
        value as f32
    }

    fn is_stored_as(scalar: Scalar) -> bool {
        scalar == Scalar::F32
    }
}

impl Value for f64 {
    #[inline(always)]
    fn from_wide(value: f64) -> Self {
        value
    }

    fn is_stored_as(scalar: Scalar) -> bool {
        scalar == Scalar::F64
    }
}

/// What a number becomes that is not whole, or is too large for an index.
pub(super) const NO_INDEX: u32 = 1 << 31;

/// For indices. A negative one wraps, as it does when its bytes are taken as they are.
impl Value for u32 {
    #[inline(always)]
    fn from_wide(value: f64) -> Self {
        let whole = value as i64;
        let fits = whole as f64 == value && (i32::MIN.into()..=u32::MAX.into()).contains(&whole);
        if fits { whole as u32 } else { NO_INDEX }
    }

    fn is_stored_as(scalar: Scalar) -> bool {
        matches!(scalar, Scalar::I32 | Scalar::U32)
    }
}

impl Run<'_> {
    pub fn len(&self) -> usize {
        self.bytes.len() / self.stride
    }

    /// How many values a property has in each record.
    pub fn length(&self, property: usize) -> usize {
        self.fields[property].length
    }

    pub fn cell(&self, property: usize, item: usize) -> Cell {
        let Cell { offset, scalar } = self.fields[property].first;
        Cell { offset: offset + item * scalar.size(), scalar }
    }

    /// Appends the values of single properties.
    pub fn read<T: Value, const N: usize>(&self, properties: [usize; N], out: &mut Vec<[T; N]>) {
        self.read_cells(properties.map(|property| self.cell(property, 0)), out);
    }

    pub fn read_cells<T: Value, const N: usize>(&self, cells: [Cell; N], out: &mut Vec<[T; N]>) {
        let (records, start) = (self.bytes.chunks_exact(self.stride), cells[0].offset);
        let is_packed = |(index, cell): (usize, &Cell)| {
            T::is_stored_as(cell.scalar) && cell.offset == start + index * size_of::<T>()
        };
        if !self.is_swapped && cells.iter().enumerate().all(is_packed) {
            let item =
                move |record: &[u8]| pod_read_unaligned(&record[start..][..size_of::<[T; N]>()]);
            return threads::extend(out, self.bytes, self.stride, item);
        } else if !self.is_swapped && cells.iter().all(|cell| cell.scalar == Scalar::F64) {
            let item = move |record: &[u8]| {
                let mut item = [T::zeroed(); N];
                for (value, cell) in item.iter_mut().zip(&cells) {
                    *value = T::from_wide(pod_read_unaligned(&record[cell.offset..][..8]));
                }
                item
            };
            return threads::extend(out, self.bytes, self.stride, item);
        }
        let before = out.len();
        out.resize(before + self.len(), [T::zeroed(); N]);
        for (column, cell) in cells.into_iter().enumerate() {
            let pairs =
                records.clone().map(|record| &record[cell.offset..]).zip(&mut out[before..]);
            convert(
                cell.scalar,
                self.is_swapped,
                pairs.map(|(bytes, row)| (bytes, &mut row[column])),
            );
        }
    }

    /// Returns the values of a list, for one record after another.
    pub fn read_list<T: Value>(&self, property: usize, out: &mut Vec<T>) {
        let Field { first, length } = self.fields[property];
        out.clear();
        out.resize(self.len() * length, T::zeroed());
        let items = self.bytes.chunks_exact(self.stride).flat_map(|record| {
            record[first.offset..].chunks_exact(first.scalar.size()).take(length)
        });
        convert(first.scalar, self.is_swapped, items.zip(out));
    }
}

/// Reads the value that each slice starts with. The type is looked at once, outside the loop.
#[inline(always)]
fn convert<'a, T: Value>(
    scalar: Scalar,
    is_swapped: bool,
    pairs: impl Iterator<Item = (&'a [u8], &'a mut T)>,
) {
    macro_rules! each {
        ($stored:ty) => {
            for (bytes, value) in pairs {
                let mut bytes = bytes.first_chunk().copied().unwrap_or_default();
                if is_swapped {
                    <[u8]>::reverse(&mut bytes as &mut [u8; size_of::<$stored>()]);
                }
                *value = T::from_wide(<$stored>::from_ne_bytes(bytes) as f64);
            }
        };
    }
    match scalar {
        Scalar::I8 => each!(i8),
        Scalar::U8 => each!(u8),
        Scalar::I16 => each!(i16),
        Scalar::U16 => each!(u16),
        Scalar::I32 => each!(i32),
        Scalar::U32 => each!(u32),
        Scalar::I64 => each!(i64),
        Scalar::U64 => each!(u64),
        Scalar::F32 => each!(f32),
        Scalar::F64 => each!(f64),
    }
}

/// Cuts the bytes of an element's records into runs.
pub(super) struct Splitter {
    /// The type of each property's length, if it is a list, and that of its values.
    types: Vec<(Option<Scalar>, Scalar)>,
    is_swapped: bool,
    fields: Vec<Field>,
}

impl Splitter {
    /// `stored` gives the type in which a value of a stated type lies in the bytes.
    pub fn new(element: &Element, is_swapped: bool, stored: fn(Scalar) -> Scalar) -> Self {
        let types = element.properties.iter().map(|it| (it.length.map(stored), stored(it.scalar)));
        Self { types: types.collect(), is_swapped, fields: Vec::new() }
    }

    /// Returns the run that `bytes` start with, of at most `most` records, if they hold a whole one.
    pub fn next<'a>(&'a mut self, bytes: &'a [u8], most: usize) -> Result<Option<Run<'a>>, String> {
        self.fields.clear();
        let mut stride = 0_usize;
        for &(length_type, scalar) in &self.types {
            let mut length = 1.0;
            if let Some(stored) = length_type {
                let Some(bytes) = bytes.get(stride..stride + stored.size()) else {
                    return Ok(None);
                };
                convert(stored, self.is_swapped, [(bytes, &mut length)].into_iter());
                stride += stored.size();
            }
            if !(length >= 0.0 && f64::fract(length) == 0.0) {
                return Err(format!("a list cannot have {length} values"));
            }
            let length = length as usize;
            self.fields.push(Field { first: Cell { offset: stride, scalar }, length });
            stride = stride.saturating_add(length.saturating_mul(scalar.size()));
            if stride > bytes.len() {
                return Ok(None);
            }
        }
        let mut count = most.min(bytes.len() / stride);
        for (field, types) in self.fields.iter().zip(&self.types) {
            let Some(stored) = types.0 else { continue };
            let (end, records) = (field.first.offset, bytes[..count * stride].chunks_exact(stride));
            let length = end - stored.size()..end;
            count = match bytes[length.clone()] {
                [byte] => records.take_while(|record| record[length.start] == byte).count(),
                ref first if let Ok(first) = <[u8; 8]>::try_from(first) => records
                    .take_while(|it| it[length.start..].first_chunk() == Some(&first))
                    .count(),
                ref first => records.take_while(|it| it[length.clone()].iter().eq(first)).count(),
            };
        }
        let (bytes, is_swapped) = (&bytes[..count * stride], self.is_swapped);
        Ok(Some(Run { bytes, stride, fields: &self.fields, is_swapped }))
    }
}
