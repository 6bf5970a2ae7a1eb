//! The window itself, and drawing a session into it.

use std::error::Error;
use std::num::NonZeroU32;
use std::rc::Rc;
use std::time::Instant;

use graver_scene::raster::{MAX_SIDE, Samples};
use graver_scene::{Document, Method};
use softbuffer::{Context, Surface};
use winit::dpi::LogicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::overlay::Panel;
use super::session::Session;
use crate::messages::printable;

pub struct Screen {
    pub window: Rc<Window>,
    surface: Surface<Rc<Window>, Rc<Window>>,
    pub shows_keys: bool,
    /// The panels, with the scale, width and error that they were made for.
    panels: Option<(PanelKey, Vec<Panel>)>,
}

type PanelKey = (f64, u32, bool, Option<String>);

impl Screen {
    pub fn open(
        event_loop: &ActiveEventLoop,
        [width, height]: [u32; 2],
    ) -> Result<Self, Box<dyn Error>> {
        let attributes = Window::default_attributes().with_title("Graver");
        let window = Rc::new(
            event_loop
                .create_window(attributes.with_inner_size(LogicalSize::new(width, height)))?,
        );
        let surface = Surface::new(&Context::new(window.clone())?, window.clone())?;
        Ok(Self { window, surface, shows_keys: false, panels: None })
    }

    /// Draws a frame, and returns whether it was a draft. At full quality, rays are too slow for
    /// interaction, so while `is_moving` they take one sample, and soft shadows are left out.
    pub fn draw(
        &mut self,
        session: &mut Session<'_>,
        is_moving: bool,
    ) -> Result<bool, Box<dyn Error>> {
        let size = <[u32; 2]>::from(self.window.inner_size()).map(|side| side.min(MAX_SIDE));
        let [Some(width), Some(height)] = size.map(NonZeroU32::new) else { return Ok(false) };
        self.surface.resize(width, height)?;
        self.refresh_panels(session, size[0])?;
        session.controls.resize(size);

        let Document { scene, renderer, .. } = &mut session.document;
        let is_slow =
            renderer.method() == Method::Ray || renderer.soft_shadows() || renderer.ground();
        let mut draft = (is_moving && is_slow).then(|| {
            let draft = renderer.clone().with_method(renderer.method());
            let draft = draft.with_occlusion(false).with_soft_shadows(false).with_ground(false);
            if renderer.method() == Method::Ray { draft.with_samples(Samples::One) } else { draft }
        });
        let (mut buffer, start) = (self.surface.buffer_mut()?, Instant::now());
        draft.as_mut().unwrap_or(renderer).render_xrgb(
            scene,
            &session.controls.view()?,
            &mut buffer,
        )?;
        let milliseconds = start.elapsed().as_secs_f64() * 1e3;
        for panel in self.panels.iter().flat_map(|(_, panels)| panels) {
            panel.draw(&mut buffer, size)?;
        }
        self.window.pre_present_notify();
        buffer.present()?;

        let name = printable(session.source.name().file_name().unwrap_or_default().display());
        let state = if session.error.is_some() { " (error)" } else { "" };
        let triangles = scene.triangle_count();
        self.window.set_title(&format!(
            "{name}{state} - {triangles} triangles - {milliseconds:.1} ms - H for keys - Graver"
        ));
        Ok(draft.is_some())
    }

    fn refresh_panels(&mut self, session: &Session<'_>, width: u32) -> Result<(), Box<dyn Error>> {
        let scale = self.window.scale_factor();
        let key = (scale, width, self.shows_keys, session.error.clone());
        if self.panels.as_ref().is_none_or(|(made_for, _)| *made_for != key) {
            let keys = self.shows_keys.then(|| Panel::keys(scale as f32));
            let error =
                session.error.as_ref().map(|error| Panel::error(error, scale as f32, width));
            self.panels = Some((key, keys.into_iter().chain(error).collect::<Result<_, _>>()?));
        }
        Ok(())
    }
}
