//! The text that the user puts on a model.

use graver_scene::engrave::{Artwork, CarveOptions, Relief};
use graver_scene::projection::{Placement, Wrap};
use graver_scene::{Axis, Side};
use wasm_bindgen::prelude::*;

use crate::lettering::{self, Fonts};

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = "
/** Lengths are in the model's units, and follow from its size where they are left out. */
export interface Label {
  text: string;
  ink: string;
  side: string;
  /** The point and the direction of a click, in place of the side. */
  spot?: Float64Array;
  wrap: string;
  width?: number;
  depth?: number;
  isRaised: boolean;
}";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Label")]
    pub type Label;
    #[wasm_bindgen(method, getter)]
    fn text(this: &Label) -> String;
    #[wasm_bindgen(method, getter)]
    fn ink(this: &Label) -> String;
    #[wasm_bindgen(method, getter)]
    fn side(this: &Label) -> String;
    #[wasm_bindgen(method, getter)]
    fn spot(this: &Label) -> Option<Vec<f64>>;
    #[wasm_bindgen(method, getter)]
    fn wrap(this: &Label) -> String;
    #[wasm_bindgen(method, getter)]
    fn width(this: &Label) -> Option<f64>;
    #[wasm_bindgen(method, getter)]
    fn depth(this: &Label) -> Option<f32>;
    #[wasm_bindgen(method, getter, js_name = isRaised)]
    fn is_raised(this: &Label) -> bool;
}

impl Label {
    pub(crate) fn artwork(&self, fonts: &Fonts) -> Result<Option<Artwork>, JsError> {
        lettering::artwork(&self.text(), &[self.ink()], fonts)
    }

    pub(crate) fn is_placed_by_click(&self) -> bool {
        self.spot().is_some()
    }

    pub(crate) fn placement(&self, up: Axis) -> Result<Placement<f64>, JsError> {
        let placement = match self.spot().as_deref().map(<[f64]>::as_chunks) {
            Some((&[at, from], _)) => Side::Direction(from.into()).placement(up).with_at(at),
            _ => self.side().parse::<Side>()?.placement(up),
        };
        let placement = placement.with_wrap(match &*self.wrap() {
            "cylinder" => Wrap::Cylinder,
            "sphere" => Wrap::Sphere,
            _ => Wrap::Flat,
        });
        Ok(self.width().into_iter().fold(placement, Placement::with_width))
    }

    pub(crate) fn carve_options(&self) -> CarveOptions {
        let mut options = CarveOptions::default().with_defects_allowed(true);
        if self.is_raised() {
            options = options.with_relief(Relief::Raised);
        }
        self.depth().into_iter().fold(options, CarveOptions::with_depth)
    }
}
