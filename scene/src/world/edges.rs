//! The edges of a model that can be drawn on it.

use std::str::FromStr;

use nalgebra::Vector3;

use super::model::{ModelData, PartEdges};
use crate::{Error, threads};

/// A bend of less than this, in radians, is the rounding of a flat surface.
const FLAT: f64 = 0.002;
/// An edge with more faces than this is always drawn, which bounds the work of comparing them.
const MOST_FACES: usize = 16;

/// Which edges [`Renderer::with_edges`](crate::Renderer::with_edges) draws. It reads from its name
/// in lower case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EdgeKind {
    /// Those of every triangle.
    #[default]
    Triangles,
    /// Those of the faces as an OBJ or PLY file has them, without the cuts that make triangles of them.
    Polygons,
    /// Open borders, and bends of over 40°, or over the
    /// [crease angle](crate::Importer::with_crease_angle) if one was given.
    Creases,
}

impl FromStr for EdgeKind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.trim().to_lowercase().as_str() {
            "triangles" => Ok(Self::Triangles),
            "polygons" => Ok(Self::Polygons),
            "creases" => Ok(Self::Creases),
            _ => Err(Error::invalid(format!(
                "`{text}` is not a kind of edge; use triangles, polygons or creases"
            ))),
        }
    }
}

/// A triangle's side, from one of its corners to the next.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Side {
    /// The same for all sides that lie in one place.
    edge: [u32; 2],
    triangle: u32,
    corner: u8,
}

impl ModelData {
    /// Each edge of a kind once, in the first part that has it.
    pub fn edges(&self, kind: EdgeKind) -> &PartEdges {
        threads::cached(&self.edges[kind as usize], || match kind {
            EdgeKind::Polygons if !self.continues_polygon.is_empty() => self.polygon_edges(),
            EdgeKind::Triangles | EdgeKind::Polygons => self.triangle_edges(),
            EdgeKind::Creases => self.creases(),
        })
    }

    fn triangle_edges(&self) -> PartEdges {
        let sides = |&[a, b, c]: &[u32; 3]| [[a, b], [b, c], [c, a]];
        threads::map_in_runs(&self.parts, |part| {
            let triangles = &self.mesh.triangles()[part.triangles.clone()];
            let mut edges: Vec<_> =
                triangles.iter().flat_map(sides).map(|[a, b]| [a.min(b), a.max(b)]).collect();
            edges.sort_unstable_by_key(|&[a, b]| (u64::from(a) << 32) | u64::from(b));
            edges.dedup();
            edges
        })
    }

    fn polygon_edges(&self) -> PartEdges {
        let mut polygon = 0;
        let number = |&continues: &bool| {
            polygon += u32::from(!continues);
            polygon
        };
        let polygons: Vec<u32> = self.continues_polygon.iter().map(number).collect();
        self.unpaired_edges(|a, b| polygons[a.triangle as usize] == polygons[b.triangle as usize])
    }

    fn creases(&self) -> PartEdges {
        let least_cosine = f64::from(self.crease_angle.radians()).max(FLAT).cos();
        // Unlike normals, these directions do not depend on how the triangles are wound.
        let inward = |side: &Side| {
            let [from, to, apex] = self
                .vertices_from(side)
                .map(|vertex| Vector3::from(self.mesh.positions()[vertex as usize]).cast::<f64>());
            (to - from).cross(&(apex - from)).cross(&(to - from)).try_normalize(0.0)
        };
        self.unpaired_edges(|a, b| {
            inward(a).zip(inward(b)).is_none_or(|(a, b)| -a.dot(&b) >= least_cosine)
        })
    }

    /// The edges along which some face has no other that `continues` it. Faces meet by position, so
    /// seams of texture or shading do not part them.
    fn unpaired_edges(&self, continues: impl Fn(&Side, &Side) -> bool) -> PartEdges {
        let welded = self.mesh.welded(0.0).expect("zero is a valid tolerance");
        let mut sides = Vec::with_capacity(3 * welded.triangle_sources.len());
        for (&[a, b, c], &triangle) in welded.mesh.triangles().iter().zip(&welded.triangle_sources)
        {
            for (corner, [from, to]) in (0..).zip([[a, b], [b, c], [c, a]]) {
                sides.push(Side { edge: [from.min(to), from.max(to)], triangle, corner });
            }
        }
        sides.sort_unstable();
        let mut edges = vec![Vec::new(); self.parts.len()];
        for faces in sides.chunk_by(|a, b| a.edge == b.edge) {
            let is_paired = |a: &Side| faces.iter().any(|b| a != b && continues(a, b));
            if faces.len() > MOST_FACES || !faces.iter().all(is_paired) {
                let [from, to, _] = self.vertices_from(&faces[0]);
                edges[self.part_of(faces[0].triangle)].push([from, to]);
            }
        }
        edges
    }

    /// The vertices of a side's triangle, with the side's own first.
    fn vertices_from(&self, side: &Side) -> [u32; 3] {
        let mut vertices = self.mesh.triangles()[side.triangle as usize];
        vertices.rotate_left(side.corner.into());
        vertices
    }
}
