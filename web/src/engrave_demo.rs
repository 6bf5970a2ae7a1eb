//! The engrave demo with the user's words, sizes and picture. It edits the demo's own scene file.

use std::io::Cursor;

use graver::Demo;
use graver_scene::engrave::Artwork;
use graver_scene::objparse::MemoryResolver;
use graver_scene::{Document, Format, Importer, Input};
use toml::{Table, Value};
use wasm_bindgen::prelude::*;

use crate::lettering::{self, Fonts};

/// Text that is wider than this share of its height shrinks, to stay in its place. The demo's own
/// letters are just under it.
const WIDEST: f64 = 0.78;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = "
export interface EngraveSettings {
  /** For the cube's three faces, and then for three places on the sphere. */
  pieces: string[];
  /** 1 is the demo's own. */
  fontScale: number;
  side: number;
  radius: number;
}";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "EngraveSettings")]
    pub type EngraveSettings;
    #[wasm_bindgen(method, getter)]
    fn pieces(this: &EngraveSettings) -> Vec<String>;
    #[wasm_bindgen(method, getter, js_name = fontScale)]
    fn font_scale(this: &EngraveSettings) -> f64;
    #[wasm_bindgen(method, getter)]
    fn side(this: &EngraveSettings) -> f64;
    #[wasm_bindgen(method, getter)]
    fn radius(this: &EngraveSettings) -> f64;
}

/// The user's picture, in place of the demo's.
pub struct UserPicture {
    name: String,
    bytes: Vec<u8>,
    aspect: f64,
}

impl UserPicture {
    pub fn new(name: String, bytes: Vec<u8>) -> Result<Self, JsError> {
        let artwork = Artwork::from_bytes(&bytes)
            .map_err(|error| JsError::new(&format!("{name}: {error}")))?;
        Ok(Self { aspect: artwork.aspect().into(), name, bytes })
    }

    /// Fits it in each of the square places of an object's decals.
    fn put_on(&self, object: &mut Value, files: MemoryResolver) -> MemoryResolver {
        let name = format!("picture/{}", self.name);
        for decal in items(&mut object["decal"]) {
            decal["image"] = name.as_str().into();
            scale(&mut decal["width"], self.aspect.min(1.0));
        }
        files.with_file(name, self.bytes.clone())
    }
}

pub fn document(
    settings: &EngraveSettings,
    picture: Option<&UserPicture>,
    fonts: &Fonts,
) -> Result<Document, JsError> {
    let ((name, text), mut files) = (Demo::Engrave.scene_file(), Demo::Engrave.resolver());
    let mut file: Table = toml::from_slice(text)?;
    let [cube, sphere, small_cube, ..] = &mut items(&mut file["object"])[..] else {
        unreachable!("the demo has these objects");
    };
    resize(cube, "size", "center", settings.side());
    resize(sphere, "radius", "translate", settings.radius());
    if let Some(picture) = picture {
        files = picture.put_on(small_cube, files);
    }

    let mut pieces = settings.pieces().into_iter().enumerate();
    for object in [cube, sphere] {
        for (mut decal, (index, piece)) in
            std::mem::take(items(&mut object["decal"])).into_iter().zip(&mut pieces)
        {
            let Some(artwork) = lettering::artwork(&piece, &inks(&decal["ink"]), fonts)? else {
                continue;
            };
            let fit = (WIDEST / f64::from(artwork.aspect())).min(1.0);
            scale(&mut decal["height"], settings.font_scale() * fit);
            // A scene file cannot name the browser's fonts, so all text goes in as pictures.
            let name = format!("text/{index}.png");
            files = files.with_file(&name, encoded(&artwork)?);
            let keys = decal.as_table_mut().expect("a decal is a table");
            keys.retain(|key, _| key != "text" && key != "ink");
            keys.insert("image".into(), name.into());
            items(&mut object["decal"]).push(decal);
        }
    }
    let text = file.to_string();
    Ok(Importer::default().with_resolver(&files).document(Input::new(
        name,
        Format::Scene,
        text.as_bytes(),
    ))?)
}

/// Keeps the object on the floor, and its decals in proportion.
fn resize(object: &mut Value, size_key: &str, place_key: &str, size: f64) {
    let factor = size / number(&object[size_key]);
    scale(&mut object[size_key], factor);
    scale(&mut object[place_key][1], factor);
    for decal in items(&mut object["decal"]) {
        scale(&mut decal["height"], factor);
        decal.get_mut("at").into_iter().flat_map(items).for_each(|it| scale(it, factor));
    }
}

fn encoded(artwork: &Artwork) -> Result<Vec<u8>, JsError> {
    let (mut bytes, color) = (Cursor::new(Vec::new()), image::ColorType::Rgba8);
    let (width, height) = (artwork.width(), artwork.height());
    image::write_buffer_with_format(
        &mut bytes,
        artwork.pixels(),
        width,
        height,
        color,
        image::ImageFormat::Png,
    )?;
    Ok(bytes.into_inner())
}

fn inks(ink: &Value) -> Vec<String> {
    let names = ink.as_array().map_or(std::slice::from_ref(ink), Vec::as_slice);
    names.iter().filter_map(Value::as_str).map(Into::into).collect()
}

fn items(list: &mut Value) -> &mut Vec<Value> {
    list.as_array_mut().expect("the demo has a list here")
}

fn number(value: &Value) -> f64 {
    value.clone().try_into().expect("the demo has a number here")
}

fn scale(value: &mut Value, factor: f64) {
    *value = (number(value) * factor).into();
}
