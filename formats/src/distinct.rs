//! Joining equal values, for formats that repeat them or list them apart.

use std::hash::BuildHasher;

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};

/// Lists each vector once, in order of first appearance. −0 equals 0.
#[derive(Default)]
pub(crate) struct Distinct<const N: usize> {
    pub values: Vec<[f32; N]>,
    indices: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl<const N: usize> Distinct<N> {
    pub fn into_values(self) -> Vec<[f32; N]> {
        self.values
    }

    /// Returns where `value` stands in the list, and adds it if it is new.
    pub fn index(&mut self, value: [f32; N]) -> u32 {
        let Self { values, indices, hasher } = self;
        let bits = |value: [f32; N]| value.map(|number| (number + 0.0).to_bits());
        let listed = |index: &u32| bits(values[*index as usize]);
        let (key, rehash) = (bits(value), |index: &u32| hasher.hash_one(listed(index)));
        match indices.entry(hasher.hash_one(key), |index| listed(index) == key, rehash) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                values.push(value);
                *entry.insert(values.len() as u32 - 1).get()
            }
        }
    }
}
