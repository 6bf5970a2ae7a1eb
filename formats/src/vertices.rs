//! Dropping, splitting and repairing a mesh's vertices.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use hashbrown::HashMap;

use crate::{Mesh, threads};

/// Renumbers indices, which are under `count`, to leave out the vertices that none of them names.
/// Returns the vertices that remain, in order, or `None` if they all do.
pub(crate) fn renumber(count: usize, lists: &mut [&mut [u32]]) -> Option<Vec<u32>> {
    // Many small meshes may share one long list of vertices, and must not each pay for its length.
    let used: Vec<u32> = if 16 * lists.iter().map(|list| list.len()).sum::<usize>() < count {
        let mut used = lists.concat();
        used.sort_unstable();
        used.dedup();
        let indices = lists.iter_mut().flat_map(|list| list.iter_mut());
        indices.for_each(|index| *index = used.partition_point(|it| it < index) as u32);
        used
    } else {
        let is_used = mark(count, lists);
        if is_used.iter().fold(true, |all, &it| all & it) {
            return None;
        }
        let used: Vec<_> = (0..count as u32).filter(|&it| is_used[it as usize]).collect();
        let mut numbers = vec![0; count];
        (0..).zip(&used).for_each(|(number, &vertex)| numbers[vertex as usize] = number);
        let indices = lists.iter_mut().flat_map(|list| list.iter_mut());
        indices.for_each(|index| *index = numbers[*index as usize]);
        used
    };
    Some(used)
}

/// Whether any of the indices names each vertex.
fn mark(count: usize, lists: &[&mut [u32]]) -> Vec<bool> {
    let is_used: Vec<_> = (0..count).map(|_| AtomicBool::new(false)).collect();
    for list in lists {
        threads::all(list, |indices| {
            let is_used = &is_used[..];
            indices.iter().for_each(|&index| is_used[index as usize].store(true, Relaxed));
            true
        });
    }
    is_used.into_iter().map(AtomicBool::into_inner).collect()
}

/// It has no early exit, so that it runs on vectors.
pub(crate) fn are_finite(values: &[f32]) -> bool {
    values.iter().fold(true, |all, value| all & value.is_finite())
}

/// Puts zero in place of each number that is not finite.
pub(crate) fn make_finite(values: &mut [f32]) {
    if !are_finite(values) {
        values.iter_mut().filter(|value| !value.is_finite()).for_each(|value| *value = 0.0);
    }
}

/// Calls a generic function on each attribute that a vertex has a value of.
macro_rules! for_each_attribute {
    ($mesh:expr, $function:ident, $argument:expr) => {
        $function(&mut $mesh.positions, $argument);
        $function(&mut $mesh.normals, $argument);
        $function(&mut $mesh.uvs, $argument);
        $function(&mut $mesh.colors, $argument);
    };
}

/// These steps are for readers of formats that have no second coordinates or tangents, and come
/// before `missing_normals` is listed.
impl Mesh {
    pub(crate) fn drop_unused_vertices(&mut self) {
        fn keep<T: Copy>(values: &mut Vec<T>, used: &[u32]) {
            if !values.is_empty() {
                used.iter().enumerate().for_each(|(to, &from)| values[to] = values[from as usize]);
                values.truncate(used.len());
            }
        }
        let (triangles, lines) = (self.triangles.as_flattened_mut(), self.lines.as_flattened_mut());
        if let Some(used) =
            renumber(self.positions.len(), &mut [triangles, lines, &mut self.points])
        {
            for_each_attribute!(self, keep, &used);
        }
    }

    /// Turns a value for each triangle's corners into one for each vertex, and copies the vertices
    /// whose corners disagree. One that no triangle uses gets `filler`.
    pub(crate) fn split_vertices<const N: usize>(
        &mut self,
        corners: &[[[f32; N]; 3]],
        filler: [f32; N],
    ) -> Vec<[f32; N]> {
        fn copy<T: Copy>(values: &mut Vec<T>, sources: &[u32]) {
            if !values.is_empty() {
                sources.iter().for_each(|&source| values.push(values[source as usize]));
            }
        }
        let count = self.positions.len();
        let (mut values, mut is_set) = (vec![filler; count], vec![false; count]);
        let (mut copies, mut sources) = (HashMap::new(), Vec::new());
        let vertices = self.triangles.as_flattened_mut().iter_mut();
        for (vertex, &value) in vertices.zip(corners.as_flattened()) {
            let (source, bits) = (*vertex, value.map(f32::to_bits));
            if !std::mem::replace(&mut is_set[source as usize], true) {
                values[source as usize] = value;
            } else if values[source as usize].map(f32::to_bits) != bits {
                *vertex = *copies.entry((source, bits)).or_insert_with(|| {
                    sources.push(source);
                    values.push(value);
                    values.len() as u32 - 1
                });
            }
        }
        for_each_attribute!(self, copy, &sources);
        values
    }

    /// Lists the normals that have no direction as missing. Scanners and exporters write many.
    pub(crate) fn list_missing_normals(&mut self) {
        let is_missing = |it: &[f32; 3]| !are_finite(it) | (*it == [0.0; 3]);
        let is_sound = |&[x, y, z]: &[f32; 3]| (x.abs() + y.abs() + z.abs()).is_normal();
        if threads::all(&self.normals, |normals| {
            normals.iter().fold(true, |all, it| all & is_sound(it))
        }) {
            return;
        }
        for (vertex, normal) in (0..).zip(&mut self.normals).filter(|it| is_missing(it.1)) {
            self.missing_normals.push(vertex);
            *normal = [0.0; 3];
        }
        if self.missing_normals.len() == self.normals.len() {
            (self.normals, self.missing_normals) = Default::default();
        }
    }
}
