//! One scan-like surface, written in each format.

use std::io::{self, Write};

use serde_json::json;

/// A rough sphere with open poles.
pub struct Surface {
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    triangles: Vec<[u32; 3]>,
}

impl Surface {
    pub fn new(vertices: usize) -> Self {
        let (side, mut random) = (vertices.isqrt() as u32, fastrand::Rng::with_seed(19));
        let grid = |rows: u32| (0..rows).flat_map(|row| (0..side).map(move |column| [column, row]));
        let uvs: Vec<_> = grid(side).map(|at| at.map(|it| it as f32 / side as f32)).collect();
        let direction = |&[u, v]: &[f32; 2]| {
            let (around, down) = (u * std::f32::consts::TAU, 0.1 + 2.9 * v);
            [down.sin() * around.cos(), down.cos(), down.sin() * around.sin()]
        };
        let normals: Vec<_> = uvs.iter().map(direction).collect();
        let positions = normals.iter().map(|normal| {
            let radius = 50.0 + 0.05 * random.f32();
            normal.map(|it| it * radius)
        });
        let triangles = grid(side - 1).flat_map(|[column, row]| {
            let [a, b] = [column, (column + 1) % side].map(|it| row * side + it);
            [[a, b, b + side], [a, b + side, a + side]]
        });
        Self { positions: positions.collect(), triangles: triangles.collect(), normals, uvs }
    }

    fn write_ply_header(&self, format: &str, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "ply\nformat {format} 1.0\nelement vertex {}", self.positions.len())?;
        for name in ["x", "y", "z", "nx", "ny", "nz"] {
            writeln!(out, "property float {name}")?;
        }
        writeln!(out, "element face {}", self.triangles.len())?;
        writeln!(out, "property list uchar int vertex_indices\nend_header")
    }

    pub fn write_binary_ply(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write_ply_header("binary_little_endian", out)?;
        for (position, normal) in self.positions.iter().zip(&self.normals) {
            out.write_all(bytemuck::bytes_of(&[*position, *normal]))?;
        }
        for triangle in &self.triangles {
            out.write_all(&[3])?;
            out.write_all(bytemuck::bytes_of(triangle))?;
        }
        Ok(())
    }

    pub fn write_text_ply(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write_ply_header("ascii", out)?;
        for ([x, y, z], [a, b, c]) in self.positions.iter().zip(&self.normals) {
            writeln!(out, "{x:.6} {y:.6} {z:.6} {a:.6} {b:.6} {c:.6}")?;
        }
        self.triangles.iter().try_for_each(|[a, b, c]| writeln!(out, "3 {a} {b} {c}"))
    }

    /// Each triangle's normal, and then its corners.
    fn facets(&self) -> impl Iterator<Item = [[f32; 3]; 4]> {
        self.triangles.iter().map(|triangle| {
            let [a, b, c] = triangle.map(|vertex| self.positions[vertex as usize]);
            [self.normals[triangle[0] as usize], a, b, c]
        })
    }

    pub fn write_binary_stl(&self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(&[b' '; 80])?;
        out.write_all(&(self.triangles.len() as u32).to_le_bytes())?;
        for facet in self.facets() {
            out.write_all(bytemuck::bytes_of(&facet))?;
            out.write_all(&[0; 2])?;
        }
        Ok(())
    }

    pub fn write_text_stl(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "solid scan")?;
        for [[x, y, z], corners @ ..] in self.facets() {
            writeln!(out, "  facet normal {x:.6e} {y:.6e} {z:.6e}\n    outer loop")?;
            for [x, y, z] in corners {
                writeln!(out, "      vertex {x:.6e} {y:.6e} {z:.6e}")?;
            }
            writeln!(out, "    endloop\n  endfacet")?;
        }
        writeln!(out, "endsolid scan")
    }

    /// Writes `copies` meshes, each with arrays of its own. Their indices are short if they can be.
    pub fn write_glb(&self, copies: usize, out: &mut dyn Write) -> io::Result<()> {
        let (count, indices) = (self.positions.len(), self.triangles.as_flattened());
        let short: Vec<_> = indices.iter().map(|&index| index as u16).collect();
        let (index_bytes, index_type) = match count {
            ..65_536 => (bytemuck::cast_slice(&short), 5123),
            _ => (bytemuck::cast_slice(indices), 5125),
        };
        let arrays: [(&[u8], _, _, _); 4] = [
            (bytemuck::cast_slice(&self.positions), "VEC3", 5126, count),
            (bytemuck::cast_slice(&self.normals), "VEC3", 5126, count),
            (bytemuck::cast_slice(&self.uvs), "VEC2", 5126, count),
            (index_bytes, "SCALAR", index_type, indices.len()),
        ];
        let (mut views, mut accessors, mut length) = (Vec::new(), Vec::new(), 0);
        for (index, (bytes, shape, component, count)) in
            arrays.iter().cycle().take(4 * copies).enumerate()
        {
            views.push(json!({"buffer": 0, "byteOffset": length, "byteLength": bytes.len()}));
            accessors.push(json!({"bufferView": index, "type": shape, "componentType": component, "count": count}));
            if index % 4 == 0 {
                (accessors[index]["min"], accessors[index]["max"]) =
                    (json!([-51, -51, -51]), json!([51, 51, 51]));
            }
            length += bytes.len();
        }
        let mesh = |first: usize| {
            let attributes =
                json!({"POSITION": first, "NORMAL": first + 1, "TEXCOORD_0": first + 2});
            json!({"primitives": [{"attributes": attributes, "indices": first + 3}]})
        };
        let root = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": Vec::from_iter(0..copies)}],
            "nodes": Vec::from_iter((0..copies).map(|mesh| json!({"mesh": mesh}))),
            "meshes": Vec::from_iter((0..copies).map(|copy| mesh(4 * copy))),
            "accessors": accessors,
            "bufferViews": views,
            "buffers": [{"byteLength": length}],
        });
        let mut text = root.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        out.write_all(
            [*b"glTF", word(2), word(28 + text.len() + length), word(text.len()), *b"JSON"]
                .as_flattened(),
        )?;
        out.write_all(&text)?;
        out.write_all([word(length), *b"BIN\0"].as_flattened())?;
        arrays.iter().cycle().take(4 * copies).try_for_each(|array| out.write_all(array.0))
    }
}
