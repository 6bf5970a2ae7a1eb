//! Adding materials to the asset as they are needed, with their maps and images.

use std::collections::HashMap;

use serde_json::Value;

use super::data::Data;
use super::json::{Root, Whole, get, item, number};
use super::materials;
use super::uri::{self, Target};
use crate::error::Locate;
use crate::{Asset, Filter, Image, Map, MapKind, Place, Resolver, Sampler, Warning, Wrap};

/// A material's index in the asset, and the `TEXCOORD` sets that its maps call 0 and 1.
pub(super) type Look = (usize, [usize; 2]);

pub(super) struct Looks<'a> {
    pub root: &'a Root,
    pub data: &'a mut Data,
    pub asset: &'a mut Asset,
    pub place: &'a Place,
    pub resolver: &'a dyn Resolver,
    /// What the file's materials and images have become. `None` is glTF's default material.
    pub materials: HashMap<Option<usize>, Look>,
    pub images: HashMap<usize, Option<usize>>,
}

impl Looks<'_> {
    pub fn get(&mut self, index: Option<Whole>) -> Result<Look, String> {
        let key = index.map(|it| it.0);
        if let Some(&look) = self.materials.get(&key) {
            return Ok(look);
        }
        let value =
            index.map_or(Ok(&Value::Null), |it| item(&self.root.materials, "materials", it))?;
        let place = format!("materials[{}]", key.unwrap_or_default());
        let mut material = materials::read(value, |kind, it| self.map(kind, it)).at(&place)?;
        if index.is_none() {
            (material.name, material.is_defined) = ("default".into(), false);
        }
        let (sets, count) = (choose_sets(&material.maps), material.maps.len());
        material.maps.retain_mut(|map| {
            sets.iter().position(|&set| set == map.uv_set).map(|slot| map.uv_set = slot).is_some()
        });
        if material.maps.len() < count {
            self.warn(format!(
                "{place}: the maps on a third set of texture coordinates are left out"
            ));
        }
        self.asset.materials.push(material);
        Ok(*self.materials.entry(key).or_insert((self.asset.materials.len() - 1, sets)))
    }

    fn warn(&mut self, cause: String) {
        Warning::new(self.place.clone(), cause).add_to(&mut self.asset.warnings);
    }

    /// `None` if it has no image that can be had.
    fn map(&mut self, kind: MapKind, reference: &Value) -> Result<Option<Map>, String> {
        let Some(index) = get::<Whole>(reference, "/index")? else { return Ok(None) };
        let (texture, place) =
            (item(&self.root.textures, "textures", index)?, format!("textures[{}]", index.0));
        let webp = get::<Whole>(texture, "/extensions/EXT_texture_webp/source").at(&place)?;
        let Some(source) = webp.or(get(texture, "/source").at(&place)?) else {
            let is_ktx = texture.pointer("/extensions/KHR_texture_basisu").is_some();
            self.warn(match is_ktx {
                true => "the textures that it has only as KTX2 are left out; export them as PNG, JPEG or WebP".into(),
                false => format!("{place}: it has no image that Graver reads, and is left out"),
            });
            return Ok(None);
        };
        let Some(image) = self.image(source).at(&place)? else { return Ok(None) };
        let mut map = Map::new(kind, image);
        if let Some(index) = get::<Whole>(texture, "/sampler").at(&place)? {
            let value = item(&self.root.samplers, "samplers", index).at(&place)?;
            map.sampler = sampler(value).at(format_args!("samplers[{}]", index.0))?;
        }
        map.strength =
            number(reference, "/scale")?.or(number(reference, "/strength")?).unwrap_or(1.0);
        place_map(&mut map, reference)?;
        Ok(Some(map))
    }

    fn image(&mut self, index: Whole) -> Result<Option<usize>, String> {
        if let Some(&known) = self.images.get(&index.0) {
            return Ok(known);
        }
        let (image, path) =
            (item(&self.root.images, "images", index)?, format!("images[{}]", index.0));
        let bytes = match (image.buffer_view, image.uri.as_deref().map(uri::target)) {
            (Some(view), _) => {
                let span = self.root.view_span(view)?;
                self.data.make(span.range.len()).at(&path)?;
                Ok(self.data.pieces.bytes(&span).into())
            }
            (_, Some(Ok(Target::Bytes(bytes)))) => Ok(bytes.into()),
            (_, Some(Ok(Target::File(name)))) => {
                let found = self.asset.find_image(name.into(), self.place.clone(), self.resolver);
                return Ok(*self.images.entry(index.0).or_insert(found));
            }
            (_, Some(Err(cause))) => Err(cause),
            (None, None) => Err("it has no `uri` and no `bufferView`".into()),
        };
        let found =
            bytes.map_err(|cause| self.warn(format!("{path}: {cause}"))).ok().map(|bytes| {
                let name = image.name.clone().filter(|it| !it.is_empty()).unwrap_or(path);
                self.asset.images.push(Image::embedded(name, bytes, self.place.clone()));
                self.asset.images.len() - 1
            });
        Ok(*self.images.entry(index.0).or_insert(found))
    }
}

/// The colour map's set comes first, since that is the one which other formats have room for.
fn choose_sets(maps: &[Map]) -> [usize; 2] {
    let first = maps.iter().find(|map| map.kind == MapKind::Color).map_or(0, |map| map.uv_set);
    let second = maps.iter().map(|map| map.uv_set).find(|&set| set != first);
    [first, second.unwrap_or(usize::from(first == 0))]
}

/// Applies `KHR_texture_transform`, whose v runs down where ours runs up.
fn place_map(map: &mut Map, reference: &Value) -> Result<(), String> {
    let transform = reference.pointer("/extensions/KHR_texture_transform").unwrap_or(&Value::Null);
    let set = get::<Whole>(transform, "/texCoord")?.or(get(reference, "/texCoord")?);
    let [right, down] = get::<[f32; 2]>(transform, "/offset")?.unwrap_or_default();
    map.uv_set = set.unwrap_or_default().0;
    map.scale = get(transform, "/scale")?.unwrap_or([1.0; 2]);
    map.rotation = number(transform, "/rotation")?.unwrap_or(0.0);
    let (sine, cosine) = map.rotation.sin_cos();
    map.offset = [right + sine * map.scale[1], 1.0 - cosine * map.scale[1] - down];
    let is_finite = map.scale.iter().chain(&map.offset).all(|it| it.is_finite());
    is_finite.then_some(()).ok_or("its transform is not finite".into())
}

/// The codes are OpenGL's.
fn sampler(value: &Value) -> Result<Sampler, String> {
    use Filter::{Linear, Nearest};
    let code = |pointer| Ok::<_, String>(get::<Whole>(value, pointer)?.unwrap_or_default().0);
    let wrap = [code("/wrapS")?, code("/wrapT")?].map(|code| match code {
        33071 => Wrap::Clamp,
        33648 => Wrap::Mirror,
        _ => Wrap::Repeat,
    });
    let (minify, mipmap) = match code("/minFilter")? {
        9728 => (Nearest, None),
        9729 => (Linear, None),
        9984 => (Nearest, Some(Nearest)),
        9985 => (Linear, Some(Nearest)),
        9986 => (Nearest, Some(Linear)),
        _ => (Linear, Some(Linear)),
    };
    let magnify = if code("/magFilter")? == 9728 { Nearest } else { Linear };
    Ok(Sampler { wrap, magnify, minify, mipmap })
}
