//! Joining equal values, for formats that repeat them or list them apart.

use std::hash::{BuildHasher, RandomState};

/// Lists each vector once, in order of first appearance. −0 equals 0.
///
/// Reading STL is mostly this. A table of its own lets [`index_all`](Self::index_all) wait for many
/// cache misses at once, which makes it several times as fast as a general one.
pub(crate) struct Distinct<const N: usize> {
    pub values: Vec<[f32; N]>,
    /// Open addressing, at most half full. A slot is 0, or holds an index plus 1 in its low bits,
    /// and some of the value's hash in those that the table's size leaves free.
    slots: Vec<u32>,
    /// They are random, so that no file can be made to collide.
    factors: [u64; N],
}

impl<const N: usize> Default for Distinct<N> {
    fn default() -> Self {
        let random = RandomState::new();
        let factors = std::array::from_fn(|index| random.hash_one(index) | 1);
        Self { values: Vec::new(), slots: vec![0; 16], factors }
    }
}

impl<const N: usize> Distinct<N> {
    /// Frees the table at once, where taking the field would keep it to the end of the scope.
    pub fn into_values(self) -> Vec<[f32; N]> {
        self.values
    }

    /// Returns where `value` stands in the list, and adds it if it is new.
    #[inline(always)]
    pub fn index(&mut self, value: [f32; N]) -> u32 {
        let (mut slot, tag) = self.hash(&value);
        let mask = self.slots.len() - 1;
        while self.slots[slot] != 0 {
            let index = (self.slots[slot] ^ tag) as usize - 1;
            // With another tag, the index is past the end.
            if self.values.get(index) == Some(&value) {
                return index as u32;
            }
            slot = (slot + 1) & mask;
        }
        self.values.push(value);
        self.slots[slot] = tag | self.values.len() as u32;
        if 2 * self.values.len() > self.slots.len() {
            self.grow();
        }
        self.values.len() as u32 - 1
    }

    pub fn index_all(&mut self, values: &[[f32; N]]) -> Vec<u32> {
        let mut indices = Vec::with_capacity(values.len());
        for batch in values.chunks(BATCH) {
            self.fetch(batch);
            indices.extend(batch.iter().map(|&value| self.index(value)));
        }
        indices
    }

    /// Brings the values' slots into the cache. No branch depends on these loads, so they overlap.
    fn fetch(&self, values: &[[f32; N]]) {
        std::hint::black_box(values.iter().fold(0, |all, it| all ^ self.slots[self.hash(it).0]));
    }

    /// A value's first slot, and its tag.
    #[inline(always)]
    fn hash(&self, value: &[f32; N]) -> (usize, u32) {
        let term = |(number, factor): (&f32, u64)| {
            u64::from((number + 0.0).to_bits()).wrapping_mul(factor)
        };
        let sum = value.iter().zip(self.factors).map(term).fold(0, u64::wrapping_add);
        let hash = (sum ^ sum >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let mask = self.slots.len() - 1;
        ((hash >> 32) as usize & mask, hash as u32 & !mask as u32)
    }

    #[cold]
    fn grow(&mut self) {
        // The slots are made again from the values, so the old ones need not be kept meanwhile.
        let length = 2 * self.slots.len();
        self.slots.clear();
        self.slots.resize(length, 0);
        for (index, value) in self.values.iter().enumerate() {
            if index % BATCH == 0 {
                self.fetch(&self.values[index..self.values.len().min(index + BATCH)]);
            }
            let (mut slot, tag) = self.hash(value);
            while self.slots[slot] != 0 {
                slot = (slot + 1) & (length - 1);
            }
            self.slots[slot] = tag | (index as u32 + 1);
        }
    }
}

/// How many slots are fetched at a time.
const BATCH: usize = 128;
