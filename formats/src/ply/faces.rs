//! Collecting the elements that join vertices: `face`, `tristrips` and `edge`.

use glam::Vec3;

use super::colors::Colors;
use super::header::Element;
use super::run::{Fault, NO_INDEX, Run};

/// Polygons with the same number of corners, which lie one after another as fans.
struct Polygons {
    triangles: std::ops::Range<usize>,
    corners: usize,
}

/// Triangles, and what each has of its own. An attribute is empty, or has a value for each.
#[derive(Default)]
pub(super) struct Triangles {
    pub corners: Vec<[u32; 3]>,
    pub uvs: Vec<[[f32; 2]; 3]>,
    pub colors: Vec<[f32; 4]>,
    /// Which of the header's textures each one has.
    pub textures: Vec<u32>,
    pub continues_polygon: Vec<bool>,
}

pub(super) struct Faces {
    vertex_count: usize,
    is_strips: bool,
    index_list: usize,
    uv_list: Option<usize>,
    texture: Option<[usize; 1]>,
    colors: Option<Colors>,
    triangles: Triangles,
    polygons: Vec<Polygons>,
    /// Room for a run's lists.
    lists: (Vec<u32>, Vec<f32>),
}

impl Faces {
    /// `None` if the element has no list of vertices.
    pub fn new(element: &Element, vertex_count: usize) -> Option<Self> {
        let is_strips = element.name == "tristrips";
        Some(Self {
            vertex_count,
            is_strips,
            index_list: element.find_list(&["vertex_indices", "vertex_index"])?,
            uv_list: element.find_list(&["texcoord"]).filter(|_| !is_strips),
            texture: element.find(&[["texnumber"]]).filter(|_| !is_strips),
            colors: Colors::of(element).filter(|_| !is_strips),
            triangles: Triangles::default(),
            polygons: Vec::new(),
            lists: Default::default(),
        })
    }

    pub fn add(&mut self, run: &Run<'_>) -> Result<(), Fault> {
        let (corners, triangles) = (run.length(self.index_list), &mut self.triangles.corners);
        let before = triangles.len();
        if corners < 3 {
            return Ok(());
        } else if self.is_strips {
            return self.add_strips(run);
        } else if corners == 3 {
            run.read_cells([0, 1, 2].map(|item| run.cell(self.index_list, item)), triangles);
            check(triangles[before..].as_flattened(), corners, self.vertex_count)?;
        } else {
            run.read_list(self.index_list, &mut self.lists.0);
            check(&self.lists.0, corners, self.vertex_count)?;
            triangles.extend(self.lists.0.chunks_exact(corners).flat_map(fan));
            match self.polygons.last_mut() {
                Some(last) if last.corners == corners && last.triangles.end == before => {
                    last.triangles.end = triangles.len();
                }
                _ => self.polygons.push(Polygons { triangles: before..triangles.len(), corners }),
            }
        }
        self.add_attributes(run, corners);
        Ok(())
    }

    fn add_attributes(&mut self, run: &Run<'_>, corners: usize) {
        let Triangles { corners: triangles, uvs, textures, .. } = &mut self.triangles;
        if let Some(list) = self.uv_list {
            if run.length(list) == 2 * corners {
                run.read_list(list, &mut self.lists.1);
                uvs.extend(self.lists.1.as_chunks().0.chunks_exact(corners).flat_map(fan));
            }
            // A face with no texture may have an empty list.
            uvs.resize(triangles.len(), Default::default());
        }
        if let Some([property]) = self.texture {
            run.read_list(property, &mut self.lists.0);
            textures
                .extend(self.lists.0.iter().flat_map(|&it| std::iter::repeat_n(it, corners - 2)));
        }
        self.colors.iter_mut().for_each(|colors| colors.add(run, corners - 2));
    }

    fn add_strips(&mut self, run: &Run<'_>) -> Result<(), Fault> {
        const RESTART: u32 = -1_i32 as u32;
        run.read_list(self.index_list, &mut self.lists.0);
        for (record, list) in self.lists.0.chunks_exact(run.length(self.index_list)).enumerate() {
            for indices in list.split(|&index| index == RESTART) {
                check(indices, 1, self.vertex_count).map_err(|(_, cause)| (record, cause))?;
                self.triangles.corners.extend(crate::mesh::strip(indices));
            }
        }
        Ok(())
    }

    /// Returns the triangles, with concave polygons cut again so that they keep their outline.
    pub fn finish(mut self, positions: &[[f32; 3]]) -> Triangles {
        let position = |vertex: u32| Vec3::from(positions[vertex as usize]);
        let normal = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(position);
            (b - a).cross(c - a)
        };
        let Triangles { corners: triangles, uvs, continues_polygon, .. } = &mut self.triangles;
        for Polygons { triangles: all, corners } in self.polygons {
            continues_polygon.resize(triangles.len(), false);
            for range in all.step_by(corners - 2).map(|first| first..first + corners - 2) {
                continues_polygon[range.start + 1..range.end].fill(true);
                let triangles = &mut triangles[range.clone()];
                if matches!(triangles, [a, b] if normal(a).dot(normal(b)) > 0.0) {
                    continue;
                }
                let points = outline(triangles).map(|vertex| position(vertex).as_dvec3().into());
                let cuts = graver_objparse::triangulate(&points.collect::<Vec<_>>());
                recut(triangles, &cuts);
                uvs.get_mut(range).into_iter().for_each(|uvs| recut(uvs, &cuts));
            }
        }
        Triangles { colors: self.colors.map(Colors::finish).unwrap_or_default(), ..self.triangles }
    }
}

/// Adds the lines of a run of edges, whose ends are these two properties.
pub(super) fn add_edges(
    run: &Run<'_>,
    ends: [usize; 2],
    vertex_count: usize,
    lines: &mut Vec<[u32; 2]>,
) -> Result<(), Fault> {
    let before = lines.len();
    run.read(ends, lines);
    check(lines[before..].as_flattened(), 2, vertex_count)
}

/// Checks the indices of records that each have `length`.
fn check(indices: &[u32], length: usize, vertex_count: usize) -> Result<(), Fault> {
    let is_wrong = |index: &u32| *index >= vertex_count as u32;
    // The first pass has no early exit, so that it runs on vectors.
    if !indices.iter().fold(false, |any, index| any | is_wrong(index)) {
        return Ok(());
    }
    let at = indices.iter().position(is_wrong).unwrap_or_default();
    if indices[at] == NO_INDEX {
        return Err((at / length, "an index must be a whole number of 32 bits".into()));
    }
    let index = indices[at].cast_signed();
    Err((at / length, format!("there is no vertex {index}: the file has {vertex_count}, from 0")))
}

fn fan<T: Copy>(polygon: &[T]) -> impl Iterator<Item = [T; 3]> {
    polygon[1..].array_windows().map(|&[second, third]| [polygon[0], second, third])
}

/// The corners of the polygon that a fan was made from.
fn outline<T: Copy>(fan: &[[T; 3]]) -> impl Iterator<Item = T> {
    [fan[0][0], fan[0][1]].into_iter().chain(fan.iter().map(|triangle| triangle[2]))
}

fn recut<T: Copy>(fan: &mut [[T; 3]], cuts: &[[u32; 3]]) {
    let corners: Vec<T> = outline(fan).collect();
    fan.iter_mut().zip(cuts).for_each(|(it, cut)| *it = cut.map(|corner| corners[corner as usize]));
}
