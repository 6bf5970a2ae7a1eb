//! Loops of pictures.

use std::io::{self, Write};

use super::writer::with_own_errors;
use super::{gif, png};
use crate::{Error, Picture};

/// Unless a rate is given, a loop takes about this many hundredths of a second.
const LOOP_TIME: u32 = 400;

/// Writes a file, given how many frames it has, the seconds of each, and what draws them.
type Encode =
    fn(&mut dyn Write, u32, f64, &mut dyn FnMut(u32) -> io::Result<Picture>) -> io::Result<()>;

/// A loop of pictures of one size, drawn as they are written so that few are held at once.
///
/// ```
/// use graver_scene::{Animation, Framing, Renderer, Scene, geometry::Aabb, projection::Angle};
///
/// let mut scene = Scene::default();
/// scene.add(Aabb::cube([0.0; 3], 2.0)?);
/// let view = Framing::default().with_room_to_turn(true).view(&scene, [64, 48])?;
/// let (mut renderer, mut bytes) = (Renderer::default(), Vec::new());
/// Animation::new(12).write_gif(&mut bytes, |frame| {
///     let angle = Angle::from_degrees(30.0 * f64::from(frame));
///     renderer.render(&scene, &view.clone().turned([0.0, 1.0, 0.0], angle))
/// })?;
/// assert!(bytes.starts_with(b"GIF89a"));
/// # Ok::<(), graver_scene::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Animation {
    frames: u32,
    /// How long each shows.
    seconds: f64,
}

impl Animation {
    /// Returns a loop of this many frames, which lasts about four seconds.
    pub fn new(frames: u32) -> Self {
        let hundredths = (LOOP_TIME / frames.max(1)).clamp(gif::LEAST_DELAY, 50);
        Self { frames, seconds: f64::from(hundredths) / 100.0 }
    }

    /// Sets the frames in a second, from 0.01 to 1,000. A GIF shows at most 50.
    pub fn with_frame_rate(self, rate: f64) -> Result<Self, Error> {
        if !(0.01..=1000.0).contains(&rate) {
            return Err(Error::invalid("a frame rate must be from 0.01 to 1000"));
        }
        Ok(Self { seconds: rate.recip(), ..self })
    }

    /// Writes a GIF with one palette. `draw` is asked once for each frame, but not in order.
    ///
    /// It is an error if there are no frames, if they differ in size, or if `draw` fails.
    pub fn write_gif(
        &self,
        mut writer: impl Write,
        mut draw: impl FnMut(u32) -> Result<Picture, Error>,
    ) -> io::Result<()> {
        self.write(&mut writer, gif::write, &mut draw)
    }

    /// Writes an animated PNG, which keeps every colour and alpha. `draw` is asked once for each
    /// frame, in order. The errors are those of [`write_gif`](Self::write_gif).
    pub fn write_apng(
        &self,
        mut writer: impl Write,
        mut draw: impl FnMut(u32) -> Result<Picture, Error>,
    ) -> io::Result<()> {
        self.write(&mut writer, png::write_animation, &mut draw)
    }

    fn write(
        &self,
        out: &mut dyn Write,
        encode: Encode,
        draw: &mut dyn FnMut(u32) -> Result<Picture, Error>,
    ) -> io::Result<()> {
        let refuse = |cause| Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
        if self.frames == 0 {
            return refuse("an animation needs at least one frame").map(drop);
        }
        let mut first_size = None;
        let mut checked = |frame| {
            let picture = draw(frame).map_err(Error::into_io)?;
            if *first_size.get_or_insert(picture.size()) != picture.size() {
                return refuse("the frames of an animation must all have one size");
            }
            Ok(picture)
        };
        with_own_errors(out, |out| encode(out, self.frames, self.seconds, &mut checked))
    }
}
