//! Writing binary PLY.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::weld::{PLAIN, color_bytes, tinted, weld};
use crate::{Asset, Map, MapKind, Material, Mesh, reference};

const COLOR_PROPERTIES: &str =
    "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty uchar alpha";

/// How the faces of one part are written.
struct Look<'a> {
    material: Option<&'a Material>,
    /// The number of its `TextureFile` comment, and its map.
    texture: Option<(usize, &'a Map)>,
}

impl Asset {
    /// Writes the meshes as one binary PLY file that will lie in `folder`, where the nodes place them.
    ///
    /// Vertices that agree in position and colour are written once, so a mesh that seams have
    /// split is closed in the file; normals are written if those agree too. Faces get the colours
    /// of their materials. A colour map that is a file is named by its path from `folder`.
    ///
    /// # Errors
    /// [`io::ErrorKind::InvalidInput`], before anything is written, if a mesh breaks its rules.
    pub fn write_ply(&self, out: impl Write, folder: impl AsRef<Path>) -> io::Result<()> {
        let mesh = &*self.merged_mesh()?;
        let mut textures = Vec::new();
        let look = |part| {
            let material = self.material_of(part)?;
            let map =
                material.and_then(|it| it.map(MapKind::Color)).filter(|_| !mesh.uvs.is_empty());
            let texture = map.and_then(|map| {
                let path = reference::to(&self.images.get(map.image)?.path, folder.as_ref())?;
                let path = Some(path).filter(|it| !it.iter().any(u8::is_ascii_control))?;
                let number = textures.iter().position(|it| *it == path).unwrap_or(textures.len());
                textures.resize(textures.len().max(number + 1), path);
                Some((number, map))
            });
            Ok(Look { material, texture })
        };
        let looks = mesh.parts.iter().map(look).collect::<io::Result<Vec<_>>>()?;

        let mut out = BufWriter::with_capacity(1 << 16, out);
        writeln!(out, "ply\nformat binary_little_endian 1.0\ncomment Written by Graver")?;
        for path in &textures {
            out.write_all(&[b"comment TextureFile ", &path[..], b"\n"].concat())?;
        }
        let layout = Layout::new(mesh, &looks);
        layout.write_header(&mut out)?;
        layout.write_vertices(&mut out, &looks)?;
        layout.write_elements(&mut out, &looks)?;
        out.flush()
    }
}

/// The elements and properties that a mesh needs.
struct Layout<'a> {
    mesh: &'a Mesh,
    /// The number in the file of each vertex, and the first vertex with each number.
    numbers: Vec<u32>,
    firsts: Vec<usize>,
    is_remote: bool,
    has_normals: bool,
    has_face_uvs: bool,
    has_textures: bool,
    has_face_colors: bool,
}

impl<'a> Layout<'a> {
    fn new(mesh: &'a Mesh, looks: &[Look<'_>]) -> Self {
        let (numbers, firsts) = weld(mesh.positions_with_colors());
        let agrees =
            |(normal, &number): (&[f32; 3], &u32)| *normal == mesh.normals[firsts[number as usize]];
        let has_normals = !mesh.normals.is_empty()
            && mesh.missing_normals.is_empty()
            && mesh.normals.iter().zip(&numbers).all(agrees);
        Self {
            is_remote: mesh.origin != [0.0; 3],
            has_normals,
            has_face_uvs: !mesh.uvs.is_empty(),
            has_textures: looks.iter().any(|look| look.texture.is_some()),
            has_face_colors: !mesh.triangle_colors.is_empty()
                || looks.iter().any(|it| it.material.is_some()),
            mesh,
            numbers,
            firsts,
        }
    }

    fn write_header(&self, out: &mut impl Write) -> io::Result<()> {
        let (mesh, real) = (self.mesh, if self.is_remote { "double" } else { "float" });
        let edges = format!(
            "element edge {}\nproperty int vertex1\nproperty int vertex2",
            mesh.lines.len()
        );
        let lines = [
            (true, &*format!("element vertex {}", self.firsts.len())),
            (true, &format!("property {real} x\nproperty {real} y\nproperty {real} z")),
            (self.has_normals, "property float nx\nproperty float ny\nproperty float nz"),
            (!mesh.colors.is_empty(), COLOR_PROPERTIES),
            (true, &format!("element face {}", mesh.triangles.len())),
            (true, "property list uchar int vertex_indices"),
            (self.has_face_uvs, "property list uchar float texcoord"),
            (self.has_textures, "property int texnumber"),
            (self.has_face_colors, COLOR_PROPERTIES),
            (!mesh.lines.is_empty(), &edges),
            (true, "end_header"),
        ];
        lines.iter().filter(|line| line.0).try_for_each(|line| writeln!(out, "{}", line.1))
    }

    fn write_vertices(&self, out: &mut impl Write, looks: &[Look<'_>]) -> io::Result<()> {
        let mesh = self.mesh;
        // Readers prefer the vertices' colours, so each takes that of the first material round it.
        let mut materials = vec![None; self.firsts.len()];
        for (part, look) in mesh.parts.iter().zip(looks).rev().filter(|_| !mesh.colors.is_empty()) {
            let vertices = mesh.triangles[part.triangles.clone()].as_flattened().iter();
            vertices.for_each(|&it| materials[self.numbers[it as usize] as usize] = look.material);
        }
        for (&vertex, material) in self.firsts.iter().zip(materials) {
            let position = mesh.positions[vertex];
            if self.is_remote {
                let wide = [0, 1, 2].map(|axis| mesh.origin[axis] + f64::from(position[axis]));
                out.write_all(wide.map(f64::to_le_bytes).as_flattened())?;
            } else {
                out.write_all(position.map(f32::to_le_bytes).as_flattened())?;
            }
            if self.has_normals {
                out.write_all(mesh.normals[vertex].map(f32::to_le_bytes).as_flattened())?;
            }
            if let Some(&color) = mesh.colors.get(vertex) {
                out.write_all(&color_bytes(tinted(color, material)))?;
            }
        }
        Ok(())
    }

    fn write_elements(&self, out: &mut impl Write, looks: &[Look<'_>]) -> io::Result<()> {
        let (mesh, number) = (self.mesh, |vertex: u32| self.numbers[vertex as usize].to_le_bytes());
        for (part, look) in mesh.parts.iter().zip(looks) {
            let map = look.texture.map(|it| it.1);
            for index in part.triangles.clone() {
                let triangle = mesh.triangles[index];
                out.write_all(&[3])?;
                out.write_all(triangle.map(number).as_flattened())?;
                if self.has_face_uvs {
                    out.write_all(&[6])?;
                    for uv in triangle.map(|vertex| mesh.uvs[vertex as usize]) {
                        let uv = map.map_or(uv, |map| map.place(uv));
                        out.write_all(uv.map(f32::to_le_bytes).as_flattened())?;
                    }
                }
                if self.has_textures {
                    out.write_all(&look.texture.map_or(-1, |it| it.0 as i32).to_le_bytes())?;
                }
                if self.has_face_colors {
                    let own = mesh.triangle_colors.get(index).copied().flatten();
                    out.write_all(&color_bytes(
                        look.material.map(Material::display_color).or(own).unwrap_or(PLAIN),
                    ))?;
                }
            }
        }
        mesh.lines.iter().try_for_each(|line| out.write_all(line.map(number).as_flattened()))
    }
}
