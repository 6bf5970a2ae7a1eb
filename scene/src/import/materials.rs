//! From an asset's materials to ours.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use graver_formats::{AlphaMode, Asset, Filter, MapKind, Resolver};
use graver_raster::{Texture, Wrap};
use nalgebra::Vector2;

use super::physical;
use super::texture_cache::TextureCache;
use super::textures::Role;
use crate::world::material::Maps;
use crate::world::model::corners;
use crate::world::tiles::{self, Tiles};
use crate::{Color, Map, Material, Warning};

/// The shininess of a material that has highlights and does not say how tight they are.
const USUAL_SHININESS: f32 = 32.0;
/// The base colour of a material that has neither one nor a map.
const USUAL_COLOR: [f32; 3] = [0.8; 3];

/// An image's index in the asset, and what its values mean.
type Use = (usize, Role);
/// A map, and what its values mean.
type DrawnMap<'a> = (&'a graver_formats::Map, Role);

/// Returns `None` for each material that neither the file nor its format defines.
///
/// `is_phong` leaves out those of MTL's maps that only an environment would show.
pub(super) fn convert(
    asset: &Asset,
    is_phong: bool,
    cache: &mut TextureCache,
    resolver: &dyn Resolver,
    warnings: &mut Vec<Warning>,
) -> Vec<Option<Arc<Material>>> {
    let mut seen = HashSet::new();
    let maps = asset.materials.iter().flat_map(|material| {
        let physical = physical::maps(material).filter(|_| !is_phong || material.pbr.is_some());
        drawn_maps(material).into_iter().flatten().chain(physical.map(|(map, _, role)| (map, role)))
    });
    let all = maps.flat_map(|(map, role)| {
        let tiles = map.tiles.iter().map(|&(_, image)| image);
        [map.image].into_iter().chain(tiles).map(move |image| (image, role))
    });
    let mut uses: Vec<Use> = all.filter(|&it| seen.insert(it)).collect();
    let has_uvs = asset.meshes.iter().any(|mesh| !mesh.uvs.is_empty());
    if let Some(&(image, _)) = uses.first().filter(|_| !has_uvs) {
        let hint = if asset.materials.iter().any(|it| it.mtl.is_some()) { " (`vt`)" } else { "" };
        let cause =
            format!("the model has no texture coordinates{hint}, so its textures are not drawn");
        warnings.push(Warning::new(&asset.images[image].place, cause));
        uses.clear();
    }

    let wanted: Vec<_> = uses.iter().map(|&(image, role)| (&asset.images[image], role)).collect();
    let mut textures = HashMap::new();
    for ((index, role), loaded) in uses.into_iter().zip(cache.load(&wanted, resolver)) {
        let image = &asset.images[index];
        match loaded {
            Ok(texture) => _ = textures.insert((index, role), texture),
            Err(error) => {
                let cause = format!("texture `{}` is not drawn: {}", image.name, error.message());
                warnings.push(Warning::new(&image.place, cause));
            }
        }
    }
    let mut converter = Converter { asset, textures, warnings };
    let materials = asset.materials.iter().enumerate();
    materials
        .map(|(index, it)| {
            (it.is_defined || it.pbr.is_some()).then(|| converter.material(index).into())
        })
        .collect()
}

/// The colour, specular, emissive, opacity and normal maps.
fn drawn_maps(material: &graver_formats::Material) -> [Option<DrawnMap<'_>>; 5] {
    let has_opacity_map =
        |mtl: &graver_objparse::Material| mtl.map(graver_objparse::MapKind::Opacity).is_some();
    // The asset drops an opacity map that is the colour map again.
    let is_cutout = material.map(MapKind::Opacity).is_none()
        && material.mtl.as_ref().is_some_and(has_opacity_map);
    let maps = [
        material.map(MapKind::Color),
        material.map(MapKind::Specular),
        material.map(MapKind::Emissive),
        material.map(MapKind::Opacity).or(material.map(MapKind::Transparency)),
        material.map(MapKind::Normal).or(material.map(MapKind::Bump)),
    ];
    let role = |map: &graver_formats::Map| match map.kind {
        MapKind::Color if is_cutout => Role::Cutout,
        MapKind::Color if has_alpha(material) => Role::Color,
        MapKind::Color | MapKind::Emissive if material.mtl.is_none() => Role::Opaque,
        MapKind::Opacity => Role::Opacity(map.channel),
        MapKind::Transparency => Role::Transparency(map.channel),
        MapKind::Normal => Role::Normal,
        MapKind::Bump => Role::Bump(map.channel),
        _ => Role::Color,
    };
    maps.map(|map| map.map(|map| (map, role(map))))
}

/// Whether alpha has any effect on a material.
pub(super) fn has_alpha(material: &graver_formats::Material) -> bool {
    !matches!(material.alpha_mode, AlphaMode::Opaque | AlphaMode::Mask(..=0.0))
}

fn wrap(wrap: graver_formats::Wrap) -> Wrap {
    match wrap {
        graver_formats::Wrap::Clamp => Wrap::Clamp,
        graver_formats::Wrap::Mirror => Wrap::Mirror,
        _ => Wrap::Repeat,
    }
}

struct Converter<'a> {
    asset: &'a Asset,
    textures: HashMap<Use, Arc<Texture>>,
    warnings: &'a mut Vec<Warning>,
}

impl Converter<'_> {
    fn material(&mut self, index: usize) -> Material {
        let source = &self.asset.materials[index];
        let wanted = drawn_maps(source);
        let [color, specular, emissive, opacity, normal] = wanted.map(|map| self.map(map?, index));
        let strength = |(map, role): DrawnMap<'_>| {
            map.strength * if role == Role::Normal { 1.0 } else { map.gain }
        };
        let normal = normal.zip(wanted[4].map(strength));

        let or_map = |value: Option<[f32; 3]>, map: &Option<Map>, otherwise| {
            Color::linear(value.unwrap_or(if map.is_some() { [1.0; 3] } else { otherwise }))
        };
        // A mask's own opacity goes into its cutoff.
        let (alpha, alpha_cutoff) = match source.alpha_mode {
            _ if !has_alpha(source) => (1.0, None),
            AlphaMode::Mask(cutoff) if cutoff > source.opacity => (0.0, None),
            AlphaMode::Mask(cutoff) => (1.0, Some(cutoff / source.opacity)),
            _ => (source.opacity, None),
        };
        // Light that a lost map was to confine to a few spots would flood the whole surface.
        let is_lost = source.pbr.is_some() && wanted[2].is_some() && emissive.is_none();
        let material = Material::default()
            .with_color(or_map(source.color, &color, USUAL_COLOR).with_alpha(alpha))
            .with_specular(or_map(source.specular, &specular, [0.0; 3]))
            .with_shininess(source.shininess.unwrap_or(USUAL_SHININESS))
            .with_emissive(or_map(source.emissive.filter(|_| !is_lost), &emissive, [0.0; 3]))
            .with_unlit(source.is_unlit);
        let mut maps = Maps { color, specular, emissive, opacity, normal, physical: Vec::new() };
        for (given, kind, role) in physical::maps(source) {
            if let Some(map) = self.map((given, role), index) {
                maps.bind(physical::bound(given, kind, map));
            }
        }
        let (name, is_single_sided) = (Some(source.name.clone()), source.is_single_sided);
        let is_fallback = !source.is_defined;
        physical::with_values(
            Material { name, is_fallback, is_single_sided, alpha_cutoff, maps, ..material },
            source,
        )
    }

    /// `None` if none of its images could be loaded.
    fn map(&mut self, (map, role): DrawnMap<'_>, material: usize) -> Option<Map> {
        let mut tiles: Vec<_> = map
            .tiles
            .iter()
            .filter_map(|&(number, image)| {
                Some((number, self.textures.get(&(image, role))?.clone()))
            })
            .collect();
        let texture = tiles.first().map(|it| &it.1).or(self.textures.get(&(map.image, role)))?;
        let mut made = Map {
            rotation: map.rotation,
            is_on_second_uvs: map.uv_set == 1,
            wraps: map.sampler.wrap.map(wrap),
            is_pixelated: map.sampler.magnify == Filter::Nearest,
            ..Map::new(texture.clone()).with_scale(map.scale).with_offset(map.offset)
        };
        (made.gain, made.base) = match role {
            Role::Normal | Role::Bump(_) => (1.0, 0.0),
            // The texture holds opacity, where the file's numbers are about transparency.
            Role::Transparency(_) => (map.gain, 1.0 - map.gain - map.base),
            _ => (map.gain, map.base),
        };
        if !tiles.is_empty() {
            let (image, neutral) = (
                &self.asset.images[map.image],
                Arc::new(Texture::data(&role.neutral(), 1, 1).ok()?),
            );
            for number in self.tiles_in_use(map, material) {
                if !map.tiles.iter().any(|it| it.0 == number) {
                    let cause =
                        format!("cannot find tile {number} of the texture `{}`", image.name);
                    self.warnings.push(Warning::new(&image.place, cause));
                }
                if !tiles.iter().any(|it| it.0 == number) {
                    tiles.push((number, neutral.clone()));
                }
            }
            made.tiles = Some(Tiles::new(tiles).into());
        }
        Some(made)
    }

    /// The numbers of the tiles that hold the centre of one of a material's triangles.
    fn tiles_in_use(&self, map: &graver_formats::Map, material: usize) -> BTreeSet<u32> {
        let mut numbers = BTreeSet::new();
        for mesh in self.asset.meshes.iter().filter(|mesh| !mesh.uvs.is_empty()) {
            let parts = mesh.parts.iter().filter(|part| part.material == Some(material));
            for &triangle in parts.flat_map(|part| &mesh.triangles[part.triangles.clone()]) {
                let center = corners(&mesh.uvs, triangle).iter().sum::<Vector2<f32>>() / 3.0;
                let uv =
                    center.component_mul(&Vector2::from(map.scale)) + Vector2::from(map.offset);
                numbers.insert(tiles::number_at(uv.into()));
            }
        }
        numbers
    }
}
