//! Writing 3MF.

use std::io::{self, BufWriter, Write};

use glam::DAffine3;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::package::USUAL_ROOT;
use crate::distinct::Distinct;
use crate::error::invalid_input;
use crate::weld::{PLAIN, color_bytes, tinted, weld};
use crate::{Asset, Mesh, Unit};

const DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8"?>"#;
const CONTENT_TYPES: &str = r#"<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>
</Types>"#;
const RELATIONSHIPS: &str = r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Id="model" Target="/3D/3dmodel.model" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>
</Relationships>"#;
const NAMESPACES: &str = r#"xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02" xmlns:m="http://schemas.microsoft.com/3dmanufacturing/material/2015/02""#;

/// The ids of the two groups of properties. Those of objects follow.
const BASES: usize = 1;
const COLORS: usize = 2;
const FIRST_OBJECT: usize = 3;

/// A mesh as an object of the file.
struct Object<'a> {
    mesh: &'a Mesh,
    /// The first vertex at each distinct position.
    vertices: Vec<usize>,
    /// Corners, the id of a group, and an index into that for each corner.
    triangles: Vec<([u32; 3], usize, [u32; 3])>,
}

impl Asset {
    /// Writes the triangles as 3MF, with an object for each mesh and an item for each instance.
    ///
    /// Equal positions are written once, so a mesh that seams have split is closed in the file.
    /// Colours and the colours of materials are kept; textures, lines and points are not. The unit
    /// is [`unit`](Self::unit), or else the millimetre.
    ///
    /// # Errors
    /// [`io::ErrorKind::InvalidInput`], before anything is written, if a mesh or a node breaks its
    /// rules.
    pub fn write_3mf(&self, mut out: impl Write) -> io::Result<()> {
        let mut colors = Distinct::default();
        let objects = self.meshes.iter().map(|mesh| self.object(mesh, &mut colors));
        let objects = objects.collect::<io::Result<Vec<_>>>()?;
        let mut items = Vec::new();
        for instance in self.instances() {
            let (mesh, transform) =
                (instance.mesh, DAffine3::from_mat4(self.placement(instance)?.1));
            if !transform.is_finite() {
                return Err(invalid_input("a transform is not finite"));
            }
            items.extend((!objects[mesh].triangles.is_empty()).then_some((mesh, transform)));
        }

        // Sizes that follow their entries, as a streamed archive has them, trouble some slicers.
        let mut archive = ZipWriter::new(io::Cursor::new(Vec::new()));
        for (name, text) in [("[Content_Types].xml", CONTENT_TYPES), ("_rels/.rels", RELATIONSHIPS)]
        {
            archive.start_file(name, SimpleFileOptions::default())?;
            write!(archive, "{DECLARATION}\n{text}\n")?;
        }
        // A triangle and its share of the vertices take under 256 bytes.
        let is_large = objects.iter().map(|it| it.triangles.len()).sum::<usize>() > 1 << 24;
        archive.start_file(USUAL_ROOT, SimpleFileOptions::default().large_file(is_large))?;
        self.write_model(
            BufWriter::with_capacity(1 << 16, &mut archive),
            &objects,
            &colors.values,
            &items,
        )?;
        out.write_all(archive.finish()?.get_ref())?;
        out.flush()
    }

    /// The base material after the asset's own is for triangles that have none.
    fn object<'a>(&self, mesh: &'a Mesh, colors: &mut Distinct<4>) -> io::Result<Object<'a>> {
        mesh.check()?;
        let (numbers, vertices) = weld(mesh.positions.iter().copied());
        let mut index = |color| colors.index(color_bytes(color).map(f32::from));
        let mut triangles = Vec::with_capacity(mesh.triangles.len());
        for part in &mesh.parts {
            let material = self.material_of(part)?;
            let base = part.material.unwrap_or(self.materials.len());
            for triangle in part.triangles.clone() {
                let corners = mesh.triangles[triangle].map(|vertex| vertex as usize);
                let own = mesh.triangle_colors.get(triangle).copied().flatten();
                // A triangle has a material or colours, so the one goes into the others.
                let painted = (!mesh.colors.is_empty()).then(|| corners.map(|it| mesh.colors[it]));
                let painted = painted.filter(|it| material.is_none() || *it != [[1.0; 4]; 3]);
                let painted = painted.map(|it| it.map(|color| tinted(color, material)));
                let (group, indices) =
                    match painted.or(own.filter(|_| part.material.is_none()).map(|it| [it; 3])) {
                        Some(colors) => (COLORS, colors.map(&mut index)),
                        None => (BASES, [base as u32; 3]),
                    };
                // 3MF forbids a triangle that has one vertex twice.
                let [a, b, c] = corners.map(|vertex| numbers[vertex]);
                triangles.extend((a != b && b != c && c != a).then_some((
                    [a, b, c],
                    group,
                    indices,
                )));
            }
        }
        Ok(Object { mesh, vertices, triangles })
    }

    fn write_model(
        &self,
        mut out: impl Write,
        objects: &[Object<'_>],
        colors: &[[f32; 4]],
        items: &[(usize, DAffine3)],
    ) -> io::Result<()> {
        let unit = self.unit.unwrap_or(Unit::Millimeter).name();
        writeln!(out, "{DECLARATION}\n<model unit=\"{unit}\" {NAMESPACES}>\n<resources>")?;
        let has_properties = !(self.materials.is_empty() && colors.is_empty());
        if has_properties {
            writeln!(out, r#"<basematerials id="{BASES}">"#)?;
            let own = self.materials.iter().map(|it| (it.name.to_string(), it.display_color()));
            for (name, color) in own.chain([("plain".into(), PLAIN)]) {
                let name = quick_xml::escape::escape(name.replace(['\u{FFFE}', '\u{FFFF}'], ""));
                let color = u32::from_be_bytes(color_bytes(color));
                writeln!(out, r##"<base name="{name}" displaycolor="#{color:08X}"/>"##)?;
            }
            writeln!(out, "</basematerials>")?;
        }
        if !colors.is_empty() {
            writeln!(out, r#"<m:colorgroup id="{COLORS}">"#)?;
            for color in colors {
                let color = u32::from_be_bytes(color.map(|it| it as u8));
                writeln!(out, r##"<m:color color="#{color:08X}"/>"##)?;
            }
            writeln!(out, "</m:colorgroup>")?;
        }
        for (id, object) in (FIRST_OBJECT..).zip(objects) {
            object.write(&mut out, id, has_properties)?;
        }
        writeln!(out, "</resources>\n<build>")?;
        for (mesh, transform) in items {
            let numbers = transform.to_cols_array().map(|it| it.to_string()).join(" ");
            writeln!(out, r#"<item objectid="{}" transform="{numbers}"/>"#, FIRST_OBJECT + mesh)?;
        }
        writeln!(out, "</build>\n</model>")?;
        out.flush()
    }
}

impl Object<'_> {
    fn write(&self, out: &mut impl Write, id: usize, has_properties: bool) -> io::Result<()> {
        let Some(&(_, usual_group, [usual, ..])) = self.triangles.first() else { return Ok(()) };
        write!(out, r#"<object id="{id}" type="model""#)?;
        if has_properties {
            write!(out, r#" pid="{usual_group}" pindex="{usual}""#)?;
        }
        writeln!(out, ">\n<mesh>\n<vertices>")?;
        for [x, y, z] in self.vertices.iter().map(|&vertex| self.mesh.positions[vertex]) {
            writeln!(out, r#"<vertex x="{x}" y="{y}" z="{z}"/>"#)?;
        }
        writeln!(out, "</vertices>\n<triangles>")?;
        for &([a, b, c], group, indices @ [first, second, third]) in &self.triangles {
            write!(out, r#"<triangle v1="{a}" v2="{b}" v3="{c}""#)?;
            if (group, indices) != (usual_group, [usual; 3]) {
                write!(out, r#" pid="{group}" p1="{first}""#)?;
            }
            if indices != [first; 3] {
                write!(out, r#" p2="{second}" p3="{third}""#)?;
            }
            writeln!(out, "/>")?;
        }
        writeln!(out, "</triangles>\n</mesh>\n</object>")
    }
}
