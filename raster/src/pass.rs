//! A recorded list of draws.

use std::fmt;
use std::marker::PhantomData;

use crate::attachment::MAX_COLORS;
use crate::command::{Command, Signature};
use crate::pipeline::MAX_VARYINGS;
use crate::program::{Program, TypedShader};
use crate::{Draw, Error, Shader, ShaderOutput};

const MAX_VERTICES: usize = 1 << 30;

/// How many points of each pixel are tested for coverage and depth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Samples {
    /// Its centre.
    #[default]
    One,
    /// The four standard positions of Vulkan and Direct3D, for smooth edges.
    ///
    /// A triangle is still shaded once a pixel. At the end of a pass, colours are averaged, while
    /// ids, depths and stencil values are those of the first sample. Only a
    /// [`SampleBuffer`](crate::SampleBuffer) keeps the samples themselves.
    Four,
}

impl Samples {
    pub(crate) fn count(self) -> usize {
        match self {
            Self::One => 1,
            Self::Four => 4,
        }
    }
}

/// Draws, in order, that a [`Rasterizer`](crate::Rasterizer) renders to one target.
///
/// Recording draws nothing, and a pass can be rendered many times. By default it starts from
/// transparent black, an id of 0, a depth of 1 and a stencil value of 0.
///
/// ```
/// use graver_raster::{Pass, Rasterizer, Target};
///
/// let mut pixel = [0; 4];
/// let grey = Pass::new().with_clear_color([0.5, 0.5, 0.5, 1.0]);
/// Rasterizer::new().render(&grey, &mut Target::srgb8(&mut pixel, 1, 1)?)?;
/// assert_eq!(pixel, [188, 188, 188, 255]);
/// # Ok::<(), graver_raster::Error>(())
/// ```
#[must_use]
pub struct Pass<'a> {
    pub(crate) samples: Samples,
    pub(crate) clear_colors: [[f32; 4]; MAX_COLORS],
    /// How many colour targets `clear_colors` were given for. None if one serves all.
    pub(crate) clear_color_count: Option<usize>,
    pub(crate) clear_id: u32,
    pub(crate) clear_depth: f32,
    pub(crate) clear_stencil: u8,
    pub(crate) keep_color: bool,
    pub(crate) keep_depth: bool,
    pub(crate) keep_stencil: bool,
    pub(crate) commands: Vec<Command<'a>>,
    /// Those of one instance of each draw.
    vertex_count: usize,
}

impl<'a> Pass<'a> {
    /// Returns a pass with no draws.
    pub fn new() -> Self {
        Self {
            samples: Samples::default(),
            clear_colors: [[0.0; 4]; MAX_COLORS],
            clear_color_count: None,
            clear_id: 0,
            clear_depth: 1.0,
            clear_stencil: 0,
            keep_color: false,
            keep_depth: false,
            keep_stencil: false,
            commands: Vec::new(),
            vertex_count: 0,
        }
    }

    /// Sets the number of samples in a pixel.
    pub fn with_samples(mut self, samples: Samples) -> Self {
        self.samples = samples;
        self
    }

    /// Starts from this colour, given as a shader would return it: linear and premultiplied.
    pub fn with_clear_color(mut self, color: [f32; 4]) -> Self {
        (self.clear_colors, self.clear_color_count) = ([color; MAX_COLORS], None);
        self.keep_color = false;
        self
    }

    /// Starts each of a target's `N` colours from its own. That of a target of ids is not used.
    pub fn with_clear_colors<const N: usize>(mut self, colors: [[f32; 4]; N]) -> Self {
        const { assert!(N <= MAX_COLORS, "a target has at most 4 colours") };
        self.clear_colors[..N].copy_from_slice(&colors);
        (self.clear_color_count, self.keep_color) = (Some(N), false);
        self
    }

    /// Starts a target of ids from this one.
    pub fn with_clear_id(mut self, id: u32) -> Self {
        (self.clear_id, self.keep_color) = (id, false);
        self
    }

    /// Starts from this depth, which must lie in [0, 1]. Reversed depth starts from 0.
    pub fn with_clear_depth(mut self, depth: f32) -> Self {
        (self.clear_depth, self.keep_depth) = (depth, false);
        self
    }

    /// Starts from this stencil value.
    pub fn with_clear_stencil(mut self, value: u8) -> Self {
        (self.clear_stencil, self.keep_stencil) = (value, false);
        self
    }

    /// Draws over the colours or ids that the target holds, instead of clearing them.
    pub fn with_kept_color(mut self) -> Self {
        self.keep_color = true;
        self
    }

    /// Tests against the depths that the target holds, instead of clearing them.
    /// The target must have a depth buffer, or a sample buffer that a pass has filled.
    pub fn with_kept_depth(mut self) -> Self {
        self.keep_depth = true;
        self
    }

    /// Tests against the stencil values that the target holds, instead of clearing them.
    /// The target must have a stencil buffer, or a sample buffer that a pass has filled.
    pub fn with_kept_stencil(mut self) -> Self {
        self.keep_stencil = true;
        self
    }

    /// Adds a draw. The pass keeps `shader`, which may be a reference.
    ///
    /// # Errors
    /// If an index is out of range, the last primitive is incomplete, a setting is invalid, or the
    /// pass would have more than 2³⁰ vertices, counting one instance of each draw. The pass is
    /// then as it was.
    pub fn draw<const N: usize, O: ShaderOutput, S: Shader<N, O> + Send + 'a>(
        &mut self,
        shader: S,
        draw: Draw<'a>,
    ) -> Result<(), Error> {
        const { assert!(N <= MAX_VARYINGS, "a shader has at most 32 varyings") };
        let signature = Signature {
            varyings: N,
            flat: const { flat_bits(&S::FLAT) },
            outputs: O::ARE_IDS,
            may_discard: shader.may_discard(),
            writes_depth: shader.writes_depth(),
        };
        self.record(Box::new(TypedShader(shader, PhantomData)), signature, draw)
    }

    fn record(
        &mut self,
        program: Box<dyn Program + 'a>,
        signature: Signature,
        draw: Draw<'a>,
    ) -> Result<(), Error> {
        let command = Command::new(program, signature, draw)?;
        if command.sources.len() > MAX_VERTICES - self.vertex_count {
            return Err(Error::TooManyVertices);
        }
        self.vertex_count += command.sources.len();
        self.commands.push(command);
        Ok(())
    }
}

const fn flat_bits(flat: &[bool]) -> u32 {
    match flat {
        [] => 0,
        [first, rest @ ..] => flat_bits(rest) << 1 | *first as u32,
    }
}

impl Default for Pass<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Pass<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Pass"))
            .field("samples", &self.samples)
            .field("draws", &self.commands.len())
            .finish_non_exhaustive()
    }
}
