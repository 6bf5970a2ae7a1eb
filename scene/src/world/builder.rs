//! Making a model from a caller's own arrays.

use graver_geometry::{Aabb, Mesh, Smoothing};
use nalgebra::Point3;

use super::model::{ModelData, Part, Source, uv_bounds};
use crate::{Color, Error, Material, Model};

/// Makes a [`Model`] from vertices, and parts that each have a material.
///
/// An attribute needs a value for every vertex. A part with no material takes the scene's default.
/// An object's material replaces those of all its parts.
///
/// ```
/// use graver_scene::{Material, Model};
///
/// let red = Material::default().with_color("red".parse()?);
/// let square = Model::builder(vec![[0.0; 3], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]])
///     .with_uvs(vec![[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]])
///     .with_triangles([[0, 1, 2]], red)
///     .with_triangles([[0, 2, 3]], None)
///     .build()?;
/// assert_eq!(square.mesh().area(), 1.0);
/// # Ok::<(), graver_scene::Error>(())
/// ```
#[must_use]
pub struct ModelBuilder {
    positions: Vec<[f32; 3]>,
    triangles: Vec<[u32; 3]>,
    /// All but the mesh, which cannot exist until it has been checked.
    data: ModelData,
}

impl Model {
    /// Starts a model that has a vertex at each of `positions`.
    pub fn builder(positions: Vec<[f32; 3]>) -> ModelBuilder {
        ModelBuilder { positions, triangles: Vec::new(), data: ModelData::default() }
    }
}

impl ModelBuilder {
    /// Sets what is added to every position, for a model too far from zero for `f32`.
    pub fn with_origin(mut self, origin: impl Into<Point3<f64>>) -> Self {
        self.data.origin = origin.into();
        self
    }

    /// Sets the normals for shading, which may have any length. Where they are zero or not given,
    /// they are computed: smooth, except across sharp creases.
    pub fn with_normals(mut self, normals: Vec<[f32; 3]>) -> Self {
        self.data.normals = normals;
        self
    }

    /// Sets the texture coordinates. `v` runs up, so (0, 0) is a picture's bottom left corner.
    pub fn with_uvs(mut self, uvs: Vec<[f32; 2]>) -> Self {
        self.data.uvs = uvs;
        self
    }

    /// Sets the vertices' colours. They multiply a material's colour, and show as they are
    /// where there is no material.
    pub fn with_colors(mut self, colors: impl IntoIterator<Item = Color>) -> Self {
        self.data.colors = colors.into_iter().map(Color::premultiplied).collect();
        self
    }

    /// Adds a part made of triangles. Picking counts them in the order in which they are added.
    pub fn with_triangles(
        mut self,
        triangles: impl IntoIterator<Item = [u32; 3]>,
        material: impl Into<Option<Material>>,
    ) -> Self {
        self.triangles.extend(triangles);
        self.end_part(material.into())
    }

    /// Adds a part made of line segments, which are unlit.
    pub fn with_lines(
        mut self,
        lines: impl IntoIterator<Item = [u32; 2]>,
        material: impl Into<Option<Material>>,
    ) -> Self {
        self.data.lines.extend(lines);
        self.end_part(material.into())
    }

    /// Adds a part made of points, which are unlit.
    pub fn with_points(
        mut self,
        points: impl IntoIterator<Item = u32>,
        material: impl Into<Option<Material>>,
    ) -> Self {
        self.data.points.extend(points);
        self.end_part(material.into())
    }

    /// Makes a part of the elements that were added since the last one.
    fn end_part(mut self, material: Option<Material>) -> Self {
        let none = Part::default();
        let last = self.data.parts.last().unwrap_or(&none);
        self.data.parts.push(Part {
            material: material.map(Into::into),
            triangles: last.triangles.end..self.triangles.len(),
            lines: last.lines.end..self.data.lines.len(),
            points: last.points.end..self.data.points.len(),
        });
        self
    }

    /// Returns the model.
    ///
    /// It is an error if a number is not finite, an index is out of range, or an attribute does
    /// not have one value for each vertex.
    pub fn build(self) -> Result<Model, Error> {
        self.check()?;
        let Self { positions, triangles, data } = self;
        let is_zero = |(_, normal): &(u32, &[f32; 3])| **normal == [0.0; 3];
        let missing: Vec<_> = (0..).zip(&data.normals).filter(is_zero).map(|it| it.0).collect();
        let mut data = ModelData {
            bounds: Aabb::from_points(positions.iter().copied()).ok(),
            has_translucent_colors: data.colors.iter().any(|color| color[3] < 1.0),
            source: Source {
                position_count: positions.len(),
                uv_bounds: uv_bounds(&data.uvs, &[]),
                ..Source::default()
            },
            mesh: Mesh::new(positions, triangles)?,
            ..data
        };
        data.complete_normals(&missing, Smoothing::default())?;
        Ok(data.into())
    }

    /// Checks all that `Mesh` does not.
    fn check(&self) -> Result<(), Error> {
        let (count, data) = (self.positions.len(), &self.data);
        for (name, length, numbers) in [
            ("normals", data.normals.len(), data.normals.as_flattened()),
            ("texture coordinates", data.uvs.len(), data.uvs.as_flattened()),
            ("colours", data.colors.len(), data.colors.as_flattened()),
        ] {
            if length != 0 && length != count {
                let cause =
                    format!("there are {length} {name} for {count} vertices; give one each");
                return Err(Error::invalid(cause));
            }
            if !numbers.iter().all(|number| number.is_finite()) {
                return Err(Error::invalid(format!("the {name} must be finite")));
            }
        }
        let mut indices = data.lines.as_flattened().iter().chain(&data.points);
        if let Some(index) = indices.find(|&&index| index as usize >= count) {
            let cause = format!("a line or a point names vertex {index}, and there are {count}");
            return Err(Error::invalid(cause));
        }
        if !data.origin.iter().all(|number| number.is_finite()) {
            return Err(Error::invalid("a model's origin must be finite"));
        }
        Ok(())
    }
}

impl std::fmt::Debug for ModelBuilder {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (formatter.debug_struct("ModelBuilder"))
            .field("vertices", &self.positions.len())
            .field("parts", &self.data.parts.len())
            .finish_non_exhaustive()
    }
}
