//! Between MTL's materials and ours. They are read as exporters mean them.
//!
//! `Ka` is not used: most exporters write 1 there whatever the material, which would wash it out.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use graver_objparse::{MapKind as MtlKind, TextureMap};

use super::colors::{ColorSpace, Reading};
use crate::error::invalid_input;
use crate::{Image, Map, MapKind, Material, Name, Sampler, Wrap};

const KINDS: [(MapKind, MtlKind); 9] = [
    (MapKind::Color, MtlKind::Diffuse),
    (MapKind::Specular, MtlKind::Specular),
    (MapKind::Emissive, MtlKind::Emissive),
    (MapKind::Opacity, MtlKind::Opacity),
    (MapKind::Transparency, MtlKind::Transparency),
    (MapKind::Normal, MtlKind::Normal),
    (MapKind::Bump, MtlKind::Bump),
    (MapKind::Roughness, MtlKind::Roughness),
    (MapKind::Metallic, MtlKind::Metallic),
];

/// The images that have been named so far, each once.
#[derive(Default)]
pub(super) struct Images {
    pub list: Vec<Image>,
    indices: HashMap<PathBuf, usize>,
}

impl Images {
    /// `path` is the map's file, or that of one of its tiles.
    pub fn index(&mut self, map: &TextureMap, path: &Path) -> usize {
        *self.indices.entry(path.to_owned()).or_insert_with(|| {
            let (name, place) = (map.path.clone(), map.place.clone());
            self.list.push(Image { name, path: path.to_owned(), embedded: None, place });
            self.list.len() - 1
        })
    }
}

pub(super) fn from_mtl(
    mtl: graver_objparse::Material,
    reading: Reading,
    mut image_index: impl FnMut(&TextureMap, &Path) -> Option<usize>,
) -> Material {
    let color_file = mtl.map(MtlKind::Diffuse).map(|map| &map.found);
    let maps = KINDS.into_iter().filter_map(|(kind, mtl_kind)| {
        let map = mtl.map(mtl_kind)?;
        // Blender names one picture as both colour and opacity, and its alpha must count once.
        let is_alpha = matches!(kind, MapKind::Opacity | MapKind::Transparency);
        if is_alpha && Some(&map.found) == color_file && map.channel.is_none() {
            return None;
        }
        let image = image_index(map, map.found.as_ref()?)?;
        let tiles =
            map.tiles.iter().filter_map(|(tile, path)| Some((*tile, image_index(map, path)?)));
        let wrap = [if map.clamp { Wrap::Clamp } else { Wrap::Repeat }; 2];
        Some(Map {
            tiles: tiles.collect(),
            scale: [map.scale[0], map.scale[1]],
            offset: [map.offset[0], map.offset[1]],
            sampler: Sampler { wrap, ..Sampler::default() },
            channel: map.channel,
            strength: map.bump_multiplier,
            gain: map.gain,
            base: map.base,
            ..Map::new(kind, image)
        })
    });
    // Maya and 3ds Max write black where a map gives the colour.
    let given = |color: Option<[f32; 3]>, kind| {
        let color = color.filter(|color| *color != [0.0; 3] || mtl.map(kind).is_none());
        color.map(|color| reading.to_linear(color))
    };
    // Likewise `d 0` beside its map would hide what the map is there to show.
    let opacity = mtl.opacity.filter(|&it| it > 0.0 || mtl.map(MtlKind::Opacity).is_none());
    // MeshLab writes `Ks 1 1 1` with `Ns 0` for matte scans. Models 0 and 1 have no highlights.
    let is_matte =
        mtl.shininess.is_some_and(|it| it <= 0.0) || matches!(mtl.illumination, Some(0 | 1));
    let plain = Material::new(mtl.name.clone());
    Material {
        is_defined: mtl.defined,
        color: given(mtl.diffuse, MtlKind::Diffuse),
        opacity: opacity.unwrap_or(1.0),
        specular: if is_matte { Some([0.0; 3]) } else { given(mtl.specular, MtlKind::Specular) },
        shininess: mtl.shininess,
        emissive: given(mtl.emissive, MtlKind::Emissive),
        maps: maps.collect(),
        mtl: Some(mtl),
        is_mtl_srgb: reading.space == ColorSpace::Srgb,
        ..plain
    }
}

pub(super) fn to_mtl(
    material: &Material,
    name: Name,
    images: &[Image],
    space: ColorSpace,
) -> io::Result<graver_objparse::Material> {
    let blank = || graver_objparse::Material::new(name.clone());
    let mut mtl = material.mtl.clone().unwrap_or_else(blank);
    mtl.name = name;
    // Only changed fields are written over the statements, which may hold more than they do.
    let image_index = |_: &TextureMap, path: &Path| images.iter().position(|it| it.path == path);
    let read = from_mtl(mtl.clone(), Reading { space, bytes: None }, image_index);
    let encoded = |color: Option<[f32; 3]>| color.map(|color| space.encode(color));
    if material.color != read.color {
        mtl.diffuse = encoded(material.color);
    }
    if material.shown_opacity() != read.opacity {
        mtl.opacity = Some(material.shown_opacity());
    }
    if material.specular != read.specular {
        mtl.specular = encoded(material.specular);
        mtl.illumination.take_if(|model| matches!(model, 0 | 1));
    }
    if material.emissive != read.emissive {
        mtl.emissive = encoded(material.emissive);
    }
    mtl.shininess = material.shininess;
    for (kind, mtl_kind) in KINDS.into_iter().filter(|it| material.map(it.0) != read.map(it.0)) {
        mtl.maps.retain(|map| map.kind != mtl_kind);
        let Some(map) = material.map(kind) else { continue };
        let image = |index: usize| {
            images.get(index).ok_or_else(|| invalid_input(format!("there is no image {index}")))
        };
        let mut written = TextureMap::new(mtl_kind, image(map.image)?.name.clone());
        written.found = Some(image(map.image)?.path.clone());
        for &(tile, index) in &map.tiles {
            written.tiles.push((tile, image(index)?.path.clone()));
        }
        written.scale[..2].copy_from_slice(&map.scale);
        written.offset[..2].copy_from_slice(&map.offset);
        written.clamp = map.sampler.wrap == [Wrap::Clamp; 2];
        written.channel = map.channel;
        written.bump_multiplier = map.strength;
        (written.gain, written.base) = (map.gain, map.base);
        mtl.maps.push(written);
    }
    Ok(mtl)
}
