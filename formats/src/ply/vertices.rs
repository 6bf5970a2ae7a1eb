//! Collecting the `vertex` element.

use super::colors::Colors;
use super::header::Element;
use super::run::Run;
use crate::Mesh;
use crate::positions::Positions;
use crate::vertices::make_finite;

const NORMAL_NAMES: [[&str; 3]; 2] = [["nx", "ny", "nz"], ["normal_x", "normal_y", "normal_z"]];
const UV_NAMES: [[&str; 2]; 4] =
    [["s", "t"], ["u", "v"], ["texture_u", "texture_v"], ["texture_s", "texture_t"]];

pub(super) struct Vertices {
    position: [usize; 3],
    normal: Option<[usize; 3]>,
    uv: Option<[usize; 2]>,
    positions: Positions,
    colors: Option<Colors>,
    mesh: Mesh,
}

impl Vertices {
    /// `None` if the element has no positions.
    pub fn new(element: &Element) -> Option<Self> {
        Some(Self {
            position: element.find(&[["x", "y", "z"]])?,
            normal: element.find(&NORMAL_NAMES),
            uv: element.find(&UV_NAMES),
            positions: Positions::default(),
            colors: Colors::of(element),
            mesh: Mesh::default(),
        })
    }

    pub fn add(&mut self, run: &Run<'_>) {
        if self.positions.needs_detail() {
            let mut wide = Vec::<[f64; 3]>::new();
            run.read(self.position, &mut wide);
            wide.into_iter().for_each(|position| self.positions.push(position.into()));
        } else {
            run.read(self.position, &mut self.positions.rounded);
        }
        self.normal.inspect(|&it| run.read(it, &mut self.mesh.normals));
        self.uv.inspect(|&it| run.read(it, &mut self.mesh.uvs));
        self.colors.iter_mut().for_each(|colors| colors.add(run, 1));
    }

    /// Returns a mesh with no elements yet. Its positions and normals may not be finite.
    pub fn finish(mut self) -> Mesh {
        let (origin, positions) = self.positions.finish();
        make_finite(self.mesh.uvs.as_flattened_mut());
        let colors = self.colors.map(Colors::finish).unwrap_or_default();
        Mesh { origin, position_count: positions.len(), positions, colors, ..self.mesh }
    }
}
