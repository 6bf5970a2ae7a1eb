//! Writing binary STL.

use std::io::{self, BufWriter, Write};

use super::facets::Facet;
use crate::distinct::Distinct;
use crate::error::invalid_input;
use crate::{Asset, Mesh};

impl Asset {
    /// Writes the triangles as binary STL, where the nodes place them, with no colours.
    ///
    /// # Errors
    /// [`io::ErrorKind::InvalidInput`], before anything is written, if a mesh breaks its rules or
    /// is so far from zero that STL's 32-bit numbers would join some of its vertices.
    pub fn write_stl(&self, out: impl Write) -> io::Result<()> {
        let meshes = self.placed_meshes()?;
        let positions = meshes.iter().map(file_positions).collect::<io::Result<Vec<_>>>()?;
        let count: usize = meshes.iter().map(|mesh| mesh.triangles.len()).sum();
        let count =
            u32::try_from(count).map_err(|_| invalid_input("too many triangles for STL"))?;
        let mut out = BufWriter::with_capacity(1 << 16, out);
        write!(out, "{:80}", "Written by Graver")?;
        out.write_all(&count.to_le_bytes())?;
        for (mesh, positions) in meshes.iter().zip(&positions) {
            for triangle in &mesh.triangles {
                let [a, b, c] = triangle.map(|vertex| positions[vertex as usize]);
                let record = [normal([a, b, c]), a, b, c].map(|it| it.map(f32::to_le_bytes));
                out.write_all(record.as_flattened().as_flattened())?;
                out.write_all(&[0; 2])?;
            }
        }
        out.flush()
    }
}

/// A mesh's positions with its origin added.
fn file_positions(mesh: &Mesh) -> io::Result<Vec<[f32; 3]>> {
    let in_file = |position: &[f32; 3]| {
        [0, 1, 2].map(|axis| (mesh.origin[axis] + f64::from(position[axis])) as f32)
    };
    let moved: Vec<_> = mesh.positions.iter().map(in_file).collect();
    let count_distinct = |positions: &[[f32; 3]]| {
        let mut distinct = Distinct::default();
        positions.iter().for_each(|&position| _ = distinct.index(position));
        distinct.values.len()
    };
    if mesh.origin != [0.0; 3] && count_distinct(&moved) < count_distinct(&mesh.positions) {
        return Err(invalid_input(
            "the model is too far from the origin for STL's numbers to hold its detail; write another format",
        ));
    }
    Ok(moved)
}

/// The unit normal, or zero for a triangle with no area.
fn normal([a, b, c]: Facet) -> [f32; 3] {
    let [first, second] =
        [b, c].map(|to| [0, 1, 2].map(|axis| f64::from(to[axis]) - f64::from(a[axis])));
    let cross = [(1, 2), (2, 0), (0, 1)].map(|(i, j)| first[i] * second[j] - first[j] * second[i]);
    let length = cross.iter().map(|value| value * value).sum::<f64>().sqrt();
    cross.map(|value| if length > 0.0 { (value / length) as f32 } else { 0.0 })
}
