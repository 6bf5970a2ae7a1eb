//! The window itself, and drawing a session into it.

use std::error::Error;
use std::num::NonZeroU32;
use std::rc::Rc;
use std::time::{Duration, Instant};

use graver::{Frame, Motion};
use graver_scene::raster::MAX_SIDE;
use softbuffer::{Context, Surface};
use winit::dpi::LogicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::overlay::{Overlay, Words};
use super::session::Session;

/// How long the title keeps a frame's time. Under Wayland, each new title is drawn by this program.
const TITLE_TIME: Duration = Duration::from_millis(250);

pub struct Screen {
    pub window: Rc<Window>,
    surface: Surface<Rc<Window>, Rc<Window>>,
    pub shows_keys: bool,
    overlay: Overlay,
    /// The start of the title, and when it was set.
    titled: Option<(String, Duration)>,
}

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
        Ok(Self { window, surface, shows_keys: false, overlay: Overlay::default(), titled: None })
    }

    /// Draws a frame, and returns when the next is due.
    pub fn draw(
        &mut self,
        session: &mut Session<'_>,
        now: Duration,
    ) -> Result<Motion, Box<dyn Error>> {
        let size = <[u32; 2]>::from(self.window.inner_size()).map(|side| side.min(MAX_SIDE));
        let [Some(width), Some(height)] = size.map(NonZeroU32::new) else {
            return Ok(Motion::Still);
        };
        self.surface.resize(width, height)?;
        session.viewer.resize(size)?;

        let (mut buffer, start) = (self.surface.buffer_mut()?, Instant::now());
        let Frame { renderer, scene, view, motion, is_draft } = session.viewer.frame(now)?;
        renderer.render_xrgb(scene, &view, &mut buffer)?;
        let (milliseconds, triangles) =
            (start.elapsed().as_secs_f64() * 1e3, scene.triangle_count());
        let words = Words {
            shows_keys: self.shows_keys,
            error: session.error.clone(),
            caption: session.viewer.caption().map(Into::into),
            scale: self.window.scale_factor() as f32,
            size,
        };
        self.overlay.draw(words, &mut buffer)?;
        self.window.pre_present_notify();
        buffer.present()?;

        let name = format!("{} - {triangles} triangles", session.title());
        if self.titled.as_ref().is_none_or(|(old, time)| *old != name || now >= *time + TITLE_TIME)
        {
            self.window.set_title(&format!("{name} - {milliseconds:.1} ms - H for keys - Graver"));
            self.titled = Some((name, now));
        }
        Ok(if is_draft || motion == Motion::Running { motion } else { Motion::Still })
    }
}
