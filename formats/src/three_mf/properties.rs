//! The groups of base materials, colours and texture coordinates that triangles choose from.

use std::cell::Cell;

use glam::Vec4;
use hashbrown::HashMap;

use super::xml::Tag;
use crate::error::quoted;
use crate::{AlphaMode, Asset, ColorSpace, Filter, Image, Map, MapKind, Material, Wrap};

/// What a corner of a triangle can have. A material is an index into the asset's.
#[derive(Clone, Copy)]
pub(super) enum Property {
    Base(usize),
    Color([f32; 4]),
    Texel(usize, [f32; 2]),
}

#[derive(Default)]
pub(super) struct Properties {
    groups: HashMap<u32, Vec<Property>>,
    /// The material of each `texture2d`.
    textures: HashMap<u32, usize>,
    /// The group that is being read, and the ids that it refers to.
    open: u32,
    sources: Vec<u32>,
    /// The base materials that the open group mixes.
    mixed: Vec<u32>,
    /// Whether a group has been asked for that is not there.
    pub lacks_a_group: Cell<bool>,
}

impl Properties {
    /// `None` if there is no such group, which may be one of an extension that is not read.
    pub fn get(&self, group: u32, index: u32) -> Result<Option<Property>, String> {
        let Some(properties) = self.groups.get(&group) else {
            self.lacks_a_group.set(true);
            return Ok(None);
        };
        let count = properties.len();
        let lacking = || format!("there is no property {index}: group {group} has {count}, from 0");
        properties.get(index as usize).copied().map(Some).ok_or_else(lacking)
    }

    pub fn add(&mut self, tag: &Tag<'_>, asset: &mut Asset) -> Result<(), String> {
        let property = match tag.names() {
            ("resources", "texture2d") => {
                self.textures.insert(tag.required::<u32, 1>(["id"])?[0], add_texture(tag, asset)?);
                None
            }
            ("resources", name) => {
                self.open = tag.numbers(["id"])?[0].unwrap_or_default();
                self.mixed = tag.list("matindices")?;
                self.sources = tag.list(match name {
                    "texture2dgroup" => "texid",
                    "compositematerials" => "matid",
                    _ => "pids",
                })?;
                None
            }
            ("basematerials", "base") => Some(Property::Base(add_base(tag, asset)?)),
            // Alpha says how a layer mixes with those under it, and the result is opaque.
            ("colorgroup", "color") => {
                Some(Property::Color(color(tag, "color")?.truncate().extend(1.0).into()))
            }
            ("texture2dgroup", "tex2coord") => {
                let material = self.sources.first().and_then(|id| self.textures.get(id));
                let material = *material.ok_or("`texid` names no texture that comes before")?;
                let uv =
                    tag.required(["u", "v"])?.map(|it: f32| if it.is_finite() { it } else { 0.0 });
                Some(Property::Texel(material, uv))
            }
            ("compositematerials", "composite") => Some(self.mixture(&tag.list("values")?, asset)?),
            ("multiproperties", "multi") => Some(self.top_layer(&tag.list("pindices")?)?),
            _ => None,
        };
        if let Some(property) = property {
            self.groups.entry(self.open).or_default().push(property);
        }
        Ok(())
    }

    fn mixture(&self, shares: &[f32], asset: &Asset) -> Result<Property, String> {
        let (mut sum, group) = (Vec4::ZERO, self.sources.first().copied().unwrap_or_default());
        for (&index, &share) in self.mixed.iter().zip(shares) {
            let Some(Property::Base(base)) = self.get(group, index)? else {
                return Err("`matid` names no base materials that come before".into());
            };
            let [red, green, blue] = asset.materials[base].color.unwrap_or_default();
            sum +=
                Vec4::new(red, green, blue, 1.0) * if share > 0.0 { share.min(1.0) } else { 0.0 };
        }
        let [red, green, blue] = ColorSpace::Srgb.encode((sum.truncate() / sum.w.max(1e-9)).into());
        Ok(Property::Color([red, green, blue, 1.0]))
    }

    /// Layers are not blended: the last one stands for them all.
    fn top_layer(&self, indices: &[u32]) -> Result<Property, String> {
        let last = self.sources.len().saturating_sub(1);
        let [group, index] = [&self.sources, indices].map(|it| it.get(last).copied().unwrap_or(0));
        self.get(group, index)?.ok_or("`pids` names no group that comes before".into())
    }
}

fn add_base(tag: &Tag<'_>, asset: &mut Asset) -> Result<usize, String> {
    let color = color(tag, "displaycolor")?;
    let mut material = Material::new(tag.text("name")?.unwrap_or_default());
    material.color = Some(color.truncate().to_array().map(|it| ColorSpace::Srgb.decode(it)));
    // Some CAD programs write an alpha of zero for a solid part.
    material.opacity = if color.w > 0.0 { color.w } else { 1.0 };
    asset.materials.push(material);
    Ok(asset.materials.len() - 1)
}

/// Adds a material with a texture, whose image has only its name as yet.
fn add_texture(tag: &Tag<'_>, asset: &mut Asset) -> Result<usize, String> {
    let name = tag.text("path")?.unwrap_or_default();
    let mut map = Map::new(MapKind::Color, asset.images.len());
    let [across, up, filter] = tag.raw(["tilestyleu", "tilestylev", "filter"])?;
    map.sampler.wrap = [across, up].map(|style| match style.as_deref() {
        Some("mirror") => Wrap::Mirror,
        Some("clamp" | "none") => Wrap::Clamp,
        _ => Wrap::Repeat,
    });
    if filter.as_deref() == Some("nearest") {
        (map.sampler.magnify, map.sampler.minify) = (Filter::Nearest, Filter::Nearest);
    }
    asset.images.push(Image { name: name.as_str().into(), ..Image::new("") });
    let material =
        Material { alpha_mode: AlphaMode::Opaque, maps: vec![map], ..Material::new(name) };
    asset.materials.push(material);
    Ok(asset.materials.len() - 1)
}

/// Reads `#RRGGBB` or `#RRGGBBAA`.
fn color(tag: &Tag<'_>, attribute: &str) -> Result<Vec4, String> {
    let text = tag.text(attribute)?.unwrap_or_default();
    let digits = text.trim().trim_start_matches('#');
    let bytes = match (u32::from_str_radix(digits, 16), digits.len()) {
        (Ok(number), 6) => number << 8 | 0xFF,
        (Ok(number), 8) => number,
        _ => return Err(format!("{attribute}: {} is not a colour such as #FF8000", quoted(text))),
    };
    Ok(bytes.to_be_bytes().map(|byte| f32::from(byte) / 255.0).into())
}
