//! From an asset's meshes to models.

use std::sync::Arc;

use graver_formats::{Asset, ColorSpace, Reader, Resolver};
use graver_geometry::{Aabb, CreaseAngle, Mesh, Smoothing};

use super::texture_cache::TextureCache;
use super::{colors, groups, materials, strays};
use crate::world::model::{ModelData, Part, Source, uv_bounds};
use crate::{Error, Format, Material, Model, Warning};

/// What models are loaded for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Drawing,
    /// It needs neither textures nor normals.
    Measuring,
}

/// What a caller or a scene file says in place of a model's own file.
#[derive(Clone, Copy, Default)]
pub(super) struct Overrides<'a> {
    pub crease_angle: Option<CreaseAngle>,
    pub mtl_colors: Option<ColorSpace>,
    pub camera: Option<&'a str>,
    pub animation: Option<&'a str>,
    pub time: Option<f64>,
    pub unpack_limit: Option<u64>,
    /// Whether no environment will light the models.
    pub skips_physical_maps: bool,
    pub wants_player: bool,
}

/// Makes the models of one import, which share their textures.
pub(super) struct ModelLoader<'a> {
    pub resolver: &'a dyn Resolver,
    pub textures: TextureCache,
    pub overrides: Overrides<'a>,
    purpose: Purpose,
}

/// Makes models of one asset's meshes.
#[derive(Clone)]
pub(super) struct MeshConverter {
    materials: Vec<Option<Arc<Material>>>,
    format: Format,
    crease_angle: Option<CreaseAngle>,
    purpose: Purpose,
}

/// A model of each of an asset's meshes.
pub(super) struct Converted {
    pub models: Vec<ModelData>,
    /// What the file says of them all.
    pub source: Source,
    pub converter: MeshConverter,
}

impl<'a> ModelLoader<'a> {
    pub fn new(resolver: &'a dyn Resolver, overrides: Overrides<'a>, purpose: Purpose) -> Self {
        Self { resolver, textures: TextureCache::default(), overrides, purpose }
    }

    pub fn reader(&self) -> Reader<'a> {
        let reader = Reader::default().with_resolver(self.resolver);
        let reader = self.overrides.unpack_limit.map_or(reader, |it| reader.with_unpack_limit(it));
        self.overrides.mtl_colors.map_or(reader, |space| reader.with_mtl_colors(space))
    }

    /// Makes one model of all that an asset's nodes place.
    pub fn model(&mut self, mut asset: Asset, format: Format) -> Result<Model, Error> {
        let of_nodes = (!asset.nodes.is_empty()).then(|| groups::of_nodes(&asset));
        asset.meshes = vec![into_one_mesh(&mut asset)?];
        let Converted { mut models, source, .. } = self.models(asset, format)?;
        let mut model = models.remove(0);
        model.groups = of_nodes.unwrap_or(model.groups);
        let Source { position_count, uv_bounds, .. } = model.source;
        model.source = Source { position_count, uv_bounds, ..source };
        Ok(model.into())
    }

    pub fn models(&mut self, mut asset: Asset, format: Format) -> Result<Converted, Error> {
        let mut warnings: Vec<Warning> = asset.warnings.iter().map(Warning::from).collect();
        let materials = match self.purpose {
            Purpose::Measuring => vec![None; asset.materials.len()],
            Purpose::Drawing => {
                let is_phong = self.overrides.skips_physical_maps;
                materials::convert(
                    &asset,
                    is_phong,
                    &mut self.textures,
                    self.resolver,
                    &mut warnings,
                )
            }
        };
        let (crease_angle, purpose) = (self.overrides.crease_angle, self.purpose);
        let converter = MeshConverter { materials, format, crease_angle, purpose };
        let meshes = std::mem::take(&mut asset.meshes).into_iter();
        let models = meshes.map(|mesh| converter.convert(mesh, &asset));
        let models = models.collect::<Result<_, _>>()?;
        let materials = mtl_materials(&asset, format)?;
        let source = Source { materials, warnings, files: asset.files, ..Source::default() };
        Ok(Converted { models, source, converter })
    }
}

impl MeshConverter {
    pub fn convert(
        &self,
        mut mesh: graver_formats::Mesh,
        asset: &Asset,
    ) -> Result<ModelData, Error> {
        let Self { materials, format, crease_angle, purpose } = self;
        colors::convert(&mut mesh, asset);
        let mut bounds = Aabb::from_points(mesh.positions.iter().copied()).ok();
        if let Some(bounds) = bounds.as_mut().filter(|_| *purpose == Purpose::Drawing) {
            strays::pull_in(&mut mesh, bounds);
        }
        let groups = groups::of_mesh(&mesh);
        let parts = mesh.parts.into_iter().map(|part| Part {
            material: part.material.and_then(|index| materials[index].clone()),
            triangles: part.triangles,
            lines: part.lines,
            points: part.points,
        });

        let mut data = ModelData {
            origin: mesh.origin.into(),
            bounds,
            has_translucent_colors: mesh.colors.iter().any(|color| color[3] < 1.0),
            has_triangle_colors: !mesh.triangle_colors.is_empty(),
            source: Source {
                position_count: mesh.position_count,
                uv_bounds: uv_bounds(&mesh.uvs, &mesh.missing_uvs),
                ..Source::default()
            },
            mesh: Mesh::new(mesh.positions, mesh.triangles)?,
            normals: mesh.normals,
            uvs: mesh.uvs,
            second_uvs: mesh.second_uvs,
            tangents: mesh.tangents,
            colors: mesh.colors,
            continues_polygon: mesh.continues_polygon,
            crease_angle: crease_angle.unwrap_or_default(),
            lines: mesh.lines,
            points: mesh.points,
            parts: parts.collect(),
            groups,
            ..ModelData::default()
        };
        // An OBJ file's points keep their fixed size, on which users' pictures rely.
        if *purpose == Purpose::Measuring
            || (*format != Format::Obj && data.prepare_cloud(&mesh.missing_normals)?)
        {
            return Ok(data);
        }
        let smoothing = match *crease_angle {
            Some(angle) => Smoothing::default().with_crease_angle(angle),
            None => Smoothing::default().with_groups(&mesh.smoothing_groups),
        };
        data.complete_normals(&mesh.missing_normals, smoothing)?;
        if *format == Format::Gltf {
            data.complete_tangents()?;
        }
        Ok(data)
    }
}

/// Takes all that an asset's nodes place, as one mesh.
pub(super) fn into_one_mesh(asset: &mut Asset) -> Result<graver_formats::Mesh, Error> {
    if asset.nodes.is_empty() && asset.meshes.len() == 1 {
        return Ok(asset.meshes.remove(0));
    }
    Ok(asset.merged_mesh().map_err(Error::invalid)?.into_owned())
}

/// The materials as `objparse` has them: an OBJ file's own, and any others converted.
pub(super) fn mtl_materials(
    asset: &Asset,
    format: Format,
) -> Result<Vec<graver_objparse::Material>, Error> {
    if format == Format::Obj {
        return Ok(asset.materials.iter().filter_map(|it| it.mtl.clone()).collect());
    }
    Ok(asset.to_mtl().map_err(Error::invalid)?.materials)
}
