//! A draw's indices, and the vertices that they call for.

use std::ops::Range;

use crate::{Error, vectorized};

/// Ends a strip. Indices of 16 bits have a value of their own for that.
pub(crate) const RESTART: u32 = u32::MAX;
/// The cache in [`compact`] grows with the number of indices, up to this many.
const MAX_CACHED_INDICES: usize = 1 << 15;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Indices<'a> {
    U16(&'a [u16]),
    U32(&'a [u32]),
}

impl Indices<'_> {
    pub fn len(self) -> usize {
        match self {
            Self::U16(indices) => indices.len(),
            Self::U32(indices) => indices.len(),
        }
    }

    /// Returns an index. In a strip, it may be [`RESTART`].
    #[inline(always)]
    pub fn get(self, slot: usize, is_strip: bool) -> u32 {
        match self {
            Self::U16(indices) if is_strip && indices[slot] == u16::MAX => RESTART,
            Self::U16(indices) => indices[slot].into(),
            Self::U32(indices) => indices[slot],
        }
    }

    /// Returns the least index, and one past the greatest, other than a strip's restarts.
    fn bounds(self, is_strip: bool) -> [u64; 2] {
        /// Adding 1 takes a restart round to 0, where it cannot be the greatest.
        macro_rules! bounds {
            ($indices:ident: $type:ty) => {{
                let (mut low, mut high, turn) = (<$type>::MAX, 0, <$type>::from(is_strip));
                for &index in $indices {
                    (low, high) = (low.min(index), high.max(index.wrapping_add(turn)));
                }
                [low.into(), u64::from(high) + u64::from(!is_strip)]
            }};
        }
        vectorized(
            #[inline(always)]
            || match self {
                Self::U16(indices) => bounds!(indices: u16),
                Self::U32(indices) => bounds!(indices: u32),
            },
        )
    }

    /// Returns the smallest range that holds every index, if that lies within `allowed`.
    fn used_range(self, is_strip: bool, allowed: &Range<u32>) -> Result<Range<u32>, Error> {
        let [low, end] = self.bounds(is_strip);
        if u64::from(allowed.start) <= low && low < end && end <= allowed.end.into() {
            return Ok(low as u32..end as u32);
        }
        let (start, end) = (allowed.start as usize, allowed.end as usize);
        let mut indices = (0..self.len()).map(|slot| (slot, self.get(slot, is_strip)));
        match indices.find(|(_, index)| !(allowed.contains(index) || is_strip && *index == RESTART))
        {
            Some((position, index)) => Err(Error::IndexOutOfRange { position, index, start, end }),
            None => Ok(0..0),
        }
    }
}

/// The vertices that a shader is asked for in each instance, and the indices into them.
pub(crate) enum VertexSources<'a> {
    /// The indices, if there are any, count from the range's start.
    Range(Range<u32>, Option<Indices<'a>>),
    List {
        vertices: Vec<u32>,
        indices: Vec<u32>,
    },
}

impl<'a> VertexSources<'a> {
    pub fn new(
        allowed: Range<u32>,
        indices: Option<Indices<'a>>,
        is_strip: bool,
    ) -> Result<Self, Error> {
        let Some(indices) = indices else { return Ok(Self::Range(allowed, None)) };
        let used = indices.used_range(is_strip, &allowed)?;
        let is_dense = used.len() <= indices.len();
        Ok(if is_dense { Self::Range(used, Some(indices)) } else { compact(indices, is_strip) })
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Range(range, _) => range.len(),
            Self::List { vertices, .. } => vertices.len(),
        }
    }

    /// Returns the indices, if there are any, and the one that names the first source.
    #[inline(always)]
    pub fn indices(&self) -> (Option<Indices<'_>>, u32) {
        match self {
            Self::Range(_, None) => (None, 0),
            Self::Range(range, indices) => (*indices, range.start),
            Self::List { indices, .. } => (Some(Indices::U32(indices)), 0),
        }
    }

    /// Returns the shader's numbers for the sources from `first` on, as many as `scratch` holds.
    pub fn shader_indices<'s>(&'s self, first: usize, scratch: &'s mut [u32]) -> &'s [u32] {
        match self {
            Self::List { vertices, .. } => &vertices[first..][..scratch.len()],
            Self::Range(range, _) => {
                for (offset, index) in scratch.iter_mut().enumerate() {
                    *index = range.start + (first + offset) as u32;
                }
                scratch
            }
        }
    }
}

/// Lists the vertices that scattered indices use, and renumbers the indices to match.
///
/// Like a GPU's vertex cache it may list a vertex twice, but it takes linear time on any input.
fn compact(indices: Indices<'_>, is_strip: bool) -> VertexSources<'static> {
    let bits = indices.len().clamp(2, MAX_CACHED_INDICES).ilog2() + 1;
    let mut recent = vec![0_u32; 1 << bits];
    let mut vertices = Vec::new();
    let renumber = |slot| {
        let index = indices.get(slot, is_strip);
        if index == RESTART {
            return RESTART;
        }
        let number = &mut recent[(index.wrapping_mul(0x9e37_79b9) >> (32 - bits)) as usize];
        if vertices.get(*number as usize) != Some(&index) {
            *number = vertices.len() as u32;
            vertices.push(index);
        }
        *number
    };
    let indices = (0..indices.len()).map(renumber).collect();
    VertexSources::List { vertices, indices }
}
