//! What the canvas shows, and the page's events on their way to the controls.

use std::time::Duration;

use graver::{Button, Demo, Event, HELP, Key, Motion, PointerEvent, Request, Spot, Start, Viewer};
use graver_scene::{Document, Format, Importer, Input, Warning};
use wasm_bindgen::prelude::*;

use crate::engrave_demo::{self, EngraveSettings, UserPicture};
use crate::files::FileSource;
use crate::label::Label;
use crate::lettering::Fonts;
use crate::model::UserModel;

/// What an event leaves for the page to do. All but the first need a new frame too.
#[wasm_bindgen]
pub enum Reply {
    Nothing = "nothing",
    Draw = "draw",
    Inspected = "inspected",
    Next = "next",
    Previous = "previous",
    Help = "help",
}

/// A frame, and when the next is due.
#[wasm_bindgen]
pub struct Drawn {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Whether the view was moving.
    #[wasm_bindgen(js_name = isMoving)]
    pub is_moving: bool,
    /// The time of the next frame, if one is due without any event.
    pub next: Option<f64>,
}

#[wasm_bindgen]
extern "C" {
    /// The data of an `ImageData`.
    #[wasm_bindgen(typescript_type = "Uint8ClampedArray")]
    pub type Pixels;

    #[wasm_bindgen(method)]
    fn set(this: &Pixels, bytes: &[u8]);
}

/// A demo or a model, under the viewer's controls.
#[wasm_bindgen]
pub struct Page {
    viewer: Viewer,
    model: Option<UserModel>,
    picture: Option<UserPicture>,
    spot: Option<Spot>,
    /// The latest frame.
    pixels: Vec<u8>,
}

/// Each control and then what it does, in turn.
#[wasm_bindgen]
pub fn help() -> Vec<String> {
    HELP.as_flattened().iter().map(|&text| text.into()).collect()
}

#[wasm_bindgen]
impl Page {
    /// Opens a built-in demo.
    pub fn demo(name: &str) -> Result<Self, JsError> {
        let demo = match name {
            "engrave" => Demo::Engrave,
            "plane" => Demo::Plane,
            "sprites" => Demo::Sprites,
            "materials" => Demo::Materials,
            _ => {
                let names = "engrave, plane, sprites or materials";
                return Err(JsError::new(&format!("there is no demo {name:?}; choose {names}")));
            }
        };
        let ((name, text), files) = (demo.scene_file(), demo.resolver());
        let importer = Importer::default().with_resolver(&files);
        let start = Start { spins: demo == Demo::Plane, is_scene_file: true, ..Start::default() };
        let document = importer.document(Input::new(name, Format::Scene, text))?;
        Ok(Self::new(Viewer::new(document, start)?, None))
    }

    /// Opens a model, framed for a canvas of this size.
    pub fn model(source: FileSource, width: u32, height: u32) -> Result<Self, JsError> {
        let mut model = UserModel::open(source)?;
        let start = Start { is_scene_file: model.is_scene_file(), ..Start::default() };
        // A scene of sprites keeps its own size, at which a texel is a pixel.
        if !(start.is_scene_file && model.plain.scene.objects().is_empty()) {
            model.plain.size = [width, height];
        }
        let viewer = Viewer::new(model.plain.clone(), start);
        let viewer = viewer
            .map_err(|error| JsError::new(&format!("{}: {error}", model.name().display())))?;
        Ok(Self::new(viewer, Some(model)))
    }

    fn new(viewer: Viewer, model: Option<UserModel>) -> Self {
        Self { viewer, model, picture: None, spot: None, pixels: Vec::new() }
    }

    /// Whether it has only sprites.
    #[wasm_bindgen(js_name = isFlat)]
    pub fn is_flat(&self) -> bool {
        self.viewer.is_flat()
    }

    /// The number of triangles.
    pub fn triangles(&self) -> usize {
        self.viewer.document().scene.triangle_count()
    }

    /// What loading survived, and what about the scene may not be meant.
    pub fn warnings(&self) -> Result<Vec<String>, JsError> {
        let Document { scene, warnings, notes, .. } = self.viewer.document();
        Ok(warnings.iter().chain(notes).chain(&scene.notes(&[])?).map(Warning::to_string).collect())
    }

    /// What the last command has to say.
    pub fn caption(&self) -> Option<String> {
        self.viewer.caption().map(Into::into)
    }

    /// Whether what a key switches is on, if it switches anything.
    #[wasm_bindgen(js_name = isOn)]
    pub fn is_on(&self, meaning: &str) -> Option<bool> {
        self.viewer.is_on(Key { meaning, ..Key::default() }.command()?)
    }

    /// The last click's place, for a label.
    pub fn spot(&self) -> Option<Vec<f64>> {
        let spot = self.spot.as_ref().filter(|spot| spot.is_exposed)?;
        Some([spot.at.coords.as_slice(), spot.from.as_slice()].concat())
    }

    /// The animation and the time of the pose that has the label, or nothing.
    pub fn moment(&self) -> Vec<f64> {
        let moment = self.model.as_ref().and_then(UserModel::moment);
        moment.into_iter().flat_map(|(animation, seconds)| [animation as f64, seconds]).collect()
    }

    /// Puts text on the model, in place of any before.
    pub fn label(&mut self, label: &Label, fonts: &Fonts, now: f64) -> Result<(), JsError> {
        let model = self.model.as_mut().ok_or_else(|| JsError::new("open a model first"))?;
        let document = model.with_label(label, fonts, self.viewer.moment())?;
        // Taking the text off leaves the eye where it is.
        let follows_camera = model.has_label() && !label.is_placed_by_click();
        self.viewer.reload(document, follows_camera)?;
        self.viewer.unsettle(time(now));
        Ok(())
    }

    /// Chooses the picture that `engrave` uses.
    #[wasm_bindgen(js_name = setPicture)]
    pub fn set_picture(&mut self, name: String, bytes: Vec<u8>) -> Result<(), JsError> {
        self.picture = Some(UserPicture::new(name, bytes)?);
        Ok(())
    }

    /// Shows the engrave demo with these settings.
    pub fn engrave(
        &mut self,
        settings: &EngraveSettings,
        fonts: &Fonts,
        now: f64,
    ) -> Result<(), JsError> {
        self.viewer
            .reload(engrave_demo::document(settings, self.picture.as_ref(), fonts)?, false)?;
        self.viewer.unsettle(time(now));
        Ok(())
    }

    /// Sets the canvas's size in pixels. The next frame is a draft, if a full one is slow.
    pub fn resize(&mut self, width: u32, height: u32, now: f64) -> Result<(), JsError> {
        self.viewer.unsettle(time(now));
        Ok(self.viewer.resize([width, height])?)
    }

    /// Draws a frame. While the view moves, its pixels are `coarseness` times as wide.
    pub fn draw(&mut self, now: f64, coarseness: u32) -> Result<Drawn, JsError> {
        let is_flat = self.is_flat();
        let frame = self.viewer.frame(time(now))?;
        let is_moving = frame.motion != Motion::Still;
        let coarseness = if is_moving && !is_flat { coarseness.max(1) } else { 1 };
        let [width, height] = frame.view.size().map(|side| side.div_ceil(coarseness));
        let view = frame.view.clone().with_camera(*frame.view.camera(), [width, height])?;
        self.pixels.resize(4 * width as usize * height as usize, 0);
        frame.renderer.render_rgba(frame.scene, &view, &mut self.pixels)?;
        let next = match frame.motion {
            Motion::Running => Some(now),
            Motion::Settling(time) if frame.is_draft || coarseness > 1 => {
                Some(time.as_secs_f64() * 1e3)
            }
            _ => None,
        };
        Ok(Drawn { width, height, is_moving, next })
    }

    /// Copies the latest frame out.
    #[wasm_bindgen(js_name = copyFrame)]
    pub fn copy_frame(&self, pixels: &Pixels) {
        pixels.set(&self.pixels);
    }

    /// The present view as a PNG file.
    pub fn png(&mut self) -> Result<Vec<u8>, JsError> {
        let mut bytes = Vec::new();
        self.viewer.picture()?.write_png(&mut bytes)?;
        Ok(bytes)
    }

    /// Takes a `KeyboardEvent`'s `key`, `code`, `shiftKey` and `repeat`.
    #[wasm_bindgen(js_name = keyDown)]
    pub fn key_down(
        &mut self,
        meaning: &str,
        position: &str,
        has_shift: bool,
        is_repeat: bool,
        now: f64,
    ) -> Result<Reply, JsError> {
        self.handle(Event::KeyDown(Key { meaning, position, has_shift, is_repeat }), now)
    }

    /// Takes a `KeyboardEvent`'s `code`.
    #[wasm_bindgen(js_name = keyUp)]
    pub fn key_up(&mut self, position: &str, now: f64) -> Result<Reply, JsError> {
        self.handle(Event::KeyUp { position }, now)
    }

    /// `button` is `main`, `finger` or `pan`.
    #[wasm_bindgen(js_name = pointerDown)]
    pub fn pointer_down(
        &mut self,
        id: u32,
        x: f64,
        y: f64,
        button: &str,
        now: f64,
    ) -> Result<Reply, JsError> {
        let button = match button {
            "finger" => Button::Finger,
            "pan" => Button::Pan,
            _ => Button::Main,
        };
        self.handle(Event::Pointer(PointerEvent::Down { id: id.into(), at: [x, y], button }), now)
    }

    /// Places are in the canvas's pixels.
    #[wasm_bindgen(js_name = pointerMove)]
    pub fn pointer_move(&mut self, id: u32, x: f64, y: f64, now: f64) -> Result<Reply, JsError> {
        self.handle(Event::Pointer(PointerEvent::Move { id: id.into(), at: [x, y] }), now)
    }

    /// Ends a drag or a click.
    #[wasm_bindgen(js_name = pointerUp)]
    pub fn pointer_up(&mut self, id: u32, now: f64) -> Result<Reply, JsError> {
        self.handle(Event::Pointer(PointerEvent::Up { id: id.into() }), now)
    }

    /// Positive notches zoom in.
    pub fn wheel(&mut self, notches: f64, x: f64, y: f64, now: f64) -> Result<Reply, JsError> {
        self.handle(Event::Pointer(PointerEvent::Wheel { notches, at: [x, y] }), now)
    }

    /// Lets go of every key and pointer.
    pub fn release(&mut self, now: f64) -> Result<Reply, JsError> {
        self.handle(Event::FocusLost, now)
    }

    fn handle(&mut self, event: Event<'_>, now: f64) -> Result<Reply, JsError> {
        let Some(mut requests) = self.viewer.handle(event, time(now))? else {
            return Ok(Reply::Nothing);
        };
        Ok(match requests.pop() {
            Some(Request::Inspected(spot)) => {
                self.spot = Some(spot);
                Reply::Inspected
            }
            Some(Request::Step(1..)) => Reply::Next,
            Some(Request::Step(_)) => Reply::Previous,
            Some(Request::ToggleHelp) => Reply::Help,
            // The caption has the flags, a button saves the picture, and a page does not quit.
            Some(Request::Print(_) | Request::Screenshot | Request::Quit) | None => Reply::Draw,
        })
    }
}

fn time(milliseconds: f64) -> Duration {
    Duration::try_from_secs_f64(milliseconds / 1e3).unwrap_or_default()
}
