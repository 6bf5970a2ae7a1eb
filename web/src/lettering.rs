//! Text as artwork, in the embedded font or else in the browser's.

use graver_scene::Color;
use graver_scene::engrave::{Artwork, Error, Ink, TextStyle};
use wasm_bindgen::Clamped;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = "
export interface Fonts {
  draw(text: string, inks: string[]): ImageData;
}";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Fonts")]
    pub type Fonts;
    #[wasm_bindgen(method, catch)]
    fn draw(this: &Fonts, text: &str, inks: Vec<String>) -> Result<ImageData, JsValue>;

    type ImageData;
    #[wasm_bindgen(method, getter)]
    fn width(this: &ImageData) -> u32;
    #[wasm_bindgen(method, getter)]
    fn height(this: &ImageData) -> u32;
    #[wasm_bindgen(method, getter)]
    fn data(this: &ImageData) -> Clamped<Vec<u8>>;
}

/// `inks` are CSS colours, of which several make a gradient. Blank text gives `None`.
pub fn artwork(text: &str, inks: &[String], fonts: &Fonts) -> Result<Option<Artwork>, JsError> {
    let colors = inks.iter().map(|name| name.parse().map(Color::to_srgb8));
    let ink = Ink::gradient(&colors.collect::<Result<Vec<_>, _>>()?)?;
    match Artwork::from_text(text, &TextStyle::default().with_ink(ink)) {
        Err(Error::BlankText) => Ok(None),
        Err(Error::MissingGlyph { .. }) => {
            let image = fonts.draw(text, inks.to_vec());
            let image = image.map_err(|_| JsError::new("the browser cannot draw this text"))?;
            Ok(Some(Artwork::from_rgba(image.data().0, image.width(), image.height())?))
        }
        artwork => Ok(Some(artwork?)),
    }
}
