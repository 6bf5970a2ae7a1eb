//! The material that each part of each object ends up with, and what follows from it.

use std::collections::HashMap;
use std::sync::Arc;

use graver_geometry::Aabb;

use crate::world::model::ModelData;
use crate::{Color, Material, PhysicalMap, Scene};

/// From this roughness on, a highlight is wider than any pixel's share of a curved surface.
const ROUGH: f32 = 0.45;

#[derive(Clone)]
pub(crate) struct PreparedMaterial {
    pub source: Arc<Material>,
    /// The base colour, premultiplied.
    pub color: [f32; 4],
    /// Whether shading needs texture coordinates.
    pub has_maps: bool,
    /// Whether it needs the model's tangents or second coordinates too.
    pub has_detail: bool,
    pub has_vertex_colors: bool,
    /// Whether maps or vertex colours may take alpha below that of `color`.
    pub has_cutouts: bool,
    /// Whether the backs of its faces are hidden.
    pub is_single_sided: bool,
    pub roughness: f32,
    pub specular_tint: [f32; 3],
    /// Whether it may anywhere have sharp reflections.
    pub may_be_smooth: bool,
}

#[derive(Clone, Default)]
pub(crate) struct MaterialTable {
    materials: Vec<PreparedMaterial>,
    /// One for each object. Copies of a model have equal ones.
    rows: Vec<Row>,
    /// A local box round the see-through parts of each model that has opaque ones too, by the
    /// place of its first material.
    see_through_bounds: HashMap<usize, Aabb>,
}

/// Where an object's materials lie in the table.
#[derive(Clone, Copy)]
struct Row {
    first: usize,
    /// If false, `first` is the material of every part.
    has_one_for_each_part: bool,
    is_opaque: bool,
    has_single_sided: bool,
    has_transmission: bool,
}

impl PreparedMaterial {
    fn new(chosen: Option<&Arc<Material>>, model: Option<&ModelData>, scene: &Scene) -> Self {
        let chosen = chosen.filter(|it| !(it.is_fallback && scene.default_material.is_some()));
        let given = chosen.or(scene.default_material.as_ref());
        let source = given.cloned().unwrap_or_default();
        let yields = |model: &ModelData| model.has_triangle_colors && given.is_some();
        let has_vertex_colors = model.is_some_and(|it| !it.colors.is_empty() && !yields(it));
        // Vertex colours with no material are the true colours, which nothing should tint.
        let color = if has_vertex_colors && chosen.is_none() { Color::WHITE } else { source.color };
        Self {
            color: color.premultiplied(),
            has_maps: source.maps.any(),
            has_detail: model.is_some_and(|model| {
                let is_on_second = source.maps.iter().any(|map| map.is_on_second_uvs);
                (is_on_second && !model.second_uvs.is_empty())
                    || (source.maps.tilting().is_some() && !model.tangents.is_empty())
            }),
            has_vertex_colors,
            has_cutouts: source.maps.has_cutouts()
                || model.is_some_and(|model| model.has_translucent_colors),
            is_single_sided: scene.shows_back_faces.map_or(source.is_single_sided, |shows| !shows),
            roughness: source.roughness(),
            specular_tint: source.specular_tint(),
            may_be_smooth: source.roughness() < ROUGH
                || source.maps.bound(PhysicalMap::Roughness).is_some()
                || source.physical.clearcoat > 0.0,
            source,
        }
    }

    pub fn is_transmissive(&self) -> bool {
        self.source.physical.transmission > 0.0 && !self.source.unlit
    }

    /// Whether the eye may see through all of it, and not only through holes.
    pub fn is_glassy(&self) -> bool {
        self.color[3] < 1.0 || self.is_transmissive()
    }

    pub fn is_opaque(&self) -> bool {
        self.color[3] >= 1.0 && !self.has_cutouts
    }

    /// Whether it is anywhere between opaque and absent, so that its faces must be sorted.
    pub fn is_blended(&self) -> bool {
        self.color[3] < 1.0 || (self.has_cutouts && self.source.alpha_cutoff.is_none())
    }
}

impl MaterialTable {
    pub fn new(scene: &Scene) -> Self {
        let (mut table, mut shared_rows) = (Self::default(), HashMap::new());
        for object in &scene.objects {
            let model = object.shape.model();
            let prepare = |chosen| PreparedMaterial::new(chosen, model, scene);
            let row = match (&object.material, model) {
                (Some(material), _) => table.add([prepare(Some(material))].into_iter()),
                (None, None) => *shared_rows
                    .entry(None)
                    .or_insert_with(|| table.add([prepare(None)].into_iter())),
                (None, Some(model)) => {
                    *shared_rows.entry(Some(std::ptr::from_ref(model))).or_insert_with(|| {
                        let row =
                            table.add(model.parts.iter().map(|it| prepare(it.material.as_ref())));
                        table.bound_see_through(row, model);
                        row
                    })
                }
            };
            table.rows.push(row);
        }
        table
    }

    fn add(&mut self, materials: impl Iterator<Item = PreparedMaterial>) -> Row {
        let first = self.materials.len();
        self.materials.extend(materials);
        let added = &self.materials[first..];
        let is_opaque = added.iter().all(PreparedMaterial::is_opaque);
        let has_single_sided = added.iter().any(|it| it.is_single_sided);
        let has_transmission = added.iter().any(PreparedMaterial::is_transmissive);
        Row {
            first,
            has_one_for_each_part: added.len() > 1,
            is_opaque,
            has_single_sided,
            has_transmission,
        }
    }

    fn bound_see_through(&mut self, row: Row, model: &ModelData) {
        let materials = &self.materials[row.first..];
        if materials.iter().any(PreparedMaterial::is_opaque) {
            let parts = model.parts.iter().zip(materials).filter(|it| !it.1.is_opaque());
            let bounds = parts.filter_map(|it| model.part_bounds(it.0)).reduce(|a, b| a.union(&b));
            self.see_through_bounds.extend(bounds.map(|bounds| (row.first, bounds)));
        }
    }

    /// A local box round an object's see-through parts, if it has opaque ones too.
    pub fn see_through_bounds(&self, object: u32) -> Option<&Aabb> {
        self.see_through_bounds.get(&self.rows[object as usize].first)
    }

    /// An exact shape has the one part 0.
    #[inline]
    pub fn get(&self, object: u32, part: usize) -> &PreparedMaterial {
        let row = self.rows[object as usize];
        &self.materials[row.first + if row.has_one_for_each_part { part } else { 0 }]
    }

    #[inline]
    pub fn has_single_sided(&self, object: u32) -> bool {
        self.rows[object as usize].has_single_sided
    }

    pub fn all(&self) -> &[PreparedMaterial] {
        &self.materials
    }

    /// Whether all of an object's parts stop all light.
    #[inline]
    pub fn stops_light(&self, object: u32) -> bool {
        let row = self.rows[object as usize];
        row.is_opaque && !row.has_transmission
    }

    /// Whether all of an object's parts stop every ray from the eye.
    #[inline]
    pub fn is_opaque(&self, object: u32) -> bool {
        self.rows[object as usize].is_opaque
    }
}
