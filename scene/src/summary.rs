//! Counts and measures of a model or a scene.

use std::collections::HashMap;

use graver_formats::{Animation, Name, Unit};
use graver_geometry::{Aabb, Mesh};
use nalgebra::{Matrix4, Point3};

use crate::import::contents::Contents;
use crate::import::model::Purpose;
use crate::world::model::ModelData;
use crate::world::shape::Shape;
use crate::{Error, Format, Importer, Input, Object, Warning};

/// What a file holds, in its own coordinates and after triangulation.
///
/// For a scene file, or a model that has nodes, the figures are totals over its objects, as placed. Boxes and spheres add
/// area and volume but no triangles, planes add nothing, and each sprite is two triangles.
///
/// ```
/// use graver_scene::{Format, Importer, Input};
///
/// let text = "v 0 0 0\nv 4 0 0\nv 4 3 0\nv 0 3 0\nf 1 2 3 4\n";
/// let summary = Importer::default().summary(Input::new("quad", Format::Obj, text.as_bytes()))?;
/// assert_eq!((summary.triangles, summary.area, summary.volume), (2, 12.0, None));
/// # Ok::<(), graver_scene::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// Triangles, collapsed ones included.
    pub triangles: usize,
    /// An OBJ file's `v` statements, an STL file's distinct positions, or another file's vertices.
    pub vertices: usize,
    /// Line segments.
    pub lines: usize,
    /// Points.
    pub points: usize,
    /// The area of the surfaces.
    pub area: f64,
    /// The volume, if the surfaces are closed. That is judged by position, so texture seams do
    /// not open a mesh.
    pub volume: Option<f64>,
    /// A box round the positions that elements use.
    pub bounds: Option<Aabb<f64>>,
    /// The least and the greatest texture coordinates, with v as in the file.
    pub uv_bounds: Option<[[f32; 2]; 2]>,
    /// Whether any vertex has a colour.
    pub has_colors: bool,
    /// The materials that `usemtl` names, in order of first use, or another format's as MTL would
    /// have them.
    pub materials: Vec<graver_objparse::Material>,
    /// The faults that loading survived.
    pub warnings: Vec<Warning>,
    /// What sound files have that was left out.
    pub notes: Vec<Warning>,
    /// The kind of file. It is `None` only in a default summary.
    pub format: Option<Format>,
    /// What a length of 1 stands for, if the format says.
    pub unit: Option<Unit>,
    /// The name of each of a lone model's nodes, parents first. A name may be empty.
    pub nodes: Vec<Name>,
    /// The name of each of a lone OBJ file's groups, in the order of [`Passes::parts`](crate::Passes::parts):
    /// `object/group`, or whichever of the two it has.
    pub groups: Vec<Name>,
    /// The name of each camera that [`Importer::with_camera`] can choose, or else of its node.
    pub cameras: Vec<Name>,
    /// A lone model's animations.
    pub animations: Vec<Animation>,
}

impl Importer<'_> {
    /// Counts and measures any input, without decoding a model's textures.
    pub fn summary<'i>(&self, input: impl Into<Input<'i>>) -> Result<Summary, Error> {
        let input = input.into();
        let format = Some(input.format()?);
        Ok(Summary { format, ..Summary::of(self.contents(input, Purpose::Measuring)?) })
    }
}

impl Summary {
    fn of(contents: Contents) -> Self {
        let scene = &contents.scene;
        let mut summary = Self {
            triangles: scene.triangle_count(),
            bounds: Aabb::from_points(scene.sprite_corners()).ok(),
            cameras: contents.cameras.iter().map(|camera| camera.name().clone()).collect(),
            materials: contents.materials,
            ..Self::default()
        };
        let (mut volumes, mut closed) = (Vec::new(), HashMap::new());
        for object in scene.objects.iter().filter(|it| !matches!(it.shape, Shape::Plane(_))) {
            // Copies of a model are alike in their materials, and in whether they are closed.
            let is_closed = object.shape.model().is_none_or(|model| {
                summary.count(model);
                *closed.entry(std::ptr::from_ref(model)).or_insert_with(|| {
                    summary.materials.extend_from_slice(&model.source.materials);
                    !model.mesh.triangles().is_empty() && model.mesh.closedness().is_closed()
                })
            });
            volumes.push(summary.measure(object, is_closed));
        }
        summary.volume = volumes.into_iter().reduce(|sum, volume| Some(sum? + volume?)).flatten();
        if summary.volume.is_none() && !contents.nodes.is_empty() && scene.objects.len() > 1 {
            summary.volume =
                summary.bounds.and_then(|it| joined_volume(&scene.objects, it.center()));
        }
        let Contents { warnings, notes, unit, nodes, groups, animations, .. } = contents;
        Self { warnings, notes, unit, nodes, groups, animations, ..summary }
    }

    fn count(&mut self, model: &ModelData) {
        self.vertices += model.source.position_count;
        self.lines += model.lines.len();
        self.points += model.points.len();
        self.has_colors |= !model.colors.is_empty();
        for &[u, v] in model.source.uv_bounds.iter().flatten() {
            let [low, high] = self.uv_bounds.unwrap_or([[u, v]; 2]);
            self.uv_bounds =
                Some([[low[0].min(u), low[1].min(v)], [high[0].max(u), high[1].max(v)]]);
        }
    }

    /// Adds an object's area and bounds, and returns its volume if it is closed.
    fn measure(&mut self, object: &Object, is_closed: bool) -> Option<f64> {
        let tessellation = object.shape.tessellation(f32::INFINITY);
        let mesh = &*tessellation.mesh().ok()?;
        let world_from_mesh = object.world_from_local * tessellation.local_from_mesh;
        let in_world =
            |&position: &[f32; 3]| world_from_mesh.transform_point(&Point3::from(position).cast());
        if let Ok(bounds) = Aabb::from_points(mesh.positions().iter().map(in_world)) {
            self.bounds = Some(self.bounds.map_or(bounds, |others| others.union(&bounds)));
        }
        let linear = world_from_mesh.fixed_view::<3, 3>(0, 0);
        self.area += area(mesh, &linear.into_owned().to_homogeneous());
        is_closed.then(|| (mesh.volume() * linear.determinant()).abs())
    }
}

/// The volume of models that are closed only together, as the sides of one part may be.
fn joined_volume(objects: &[Object], center: Point3<f64>) -> Option<f64> {
    const MOST_TRIANGLES: usize = 20_000_000;
    let meshes =
        || objects.iter().filter_map(|it| Some((&it.shape.model()?.mesh, it.world_from_local)));
    let size = |mesh: &Mesh| mesh.triangles().len().max(mesh.positions().len());
    if meshes().map(|it| size(it.0)).sum::<usize>() > MOST_TRIANGLES {
        return None;
    }
    let (mut positions, mut triangles) = (Vec::new(), Vec::new());
    for (mesh, world) in meshes() {
        let order = if world.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
        let first = positions.len() as u32;
        triangles.extend(mesh.triangles().iter().map(|it| order.map(|corner| first + it[corner])));
        let moved = |&it: &[f32; 3]| world.transform_point(&Point3::from(it).cast()) - center;
        positions.extend(mesh.positions().iter().map(|it| <[f32; 3]>::from(moved(it).cast())));
    }
    let mesh = Mesh::new(positions, triangles).ok()?;
    (!mesh.triangles().is_empty() && mesh.closedness().is_closed()).then(|| mesh.volume().abs())
}

fn area(mesh: &Mesh, linear: &Matrix4<f64>) -> f64 {
    if linear.is_identity(0.0) {
        return mesh.area();
    }
    mesh.transformed(&linear.cast()).map_or(f64::INFINITY, |mesh| mesh.area())
}
