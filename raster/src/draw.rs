//! What to draw, and the fixed state to draw it with.

use std::ops::Range;

use crate::error::require;
use crate::indices::Indices;
use crate::{Blend, Compare, Error, Stencil};

/// The widest line and the largest point, in pixels.
pub(crate) const MAX_THICKNESS: f32 = 2048.0;

/// A list of triangles, lines or points, with the state that they are drawn in.
///
/// By default nothing is culled or blended, the viewport is the whole target, and a pixel is drawn
/// and its depth written unless something nearer is there. [`Pass::draw`](crate::Pass::draw)
/// checks the settings.
///
/// ```
/// use graver_raster::{Blend, Cull, Draw};
///
/// let triangles = [[0, 1, 2], [0, 2, 3]];
/// let glass = Draw::triangles(0..4)
///     .with_indices(triangles.as_flattened())
///     .with_cull(Cull::Back)
///     .with_blend(Blend::OVER)
///     .with_depth_write(false);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Draw<'a> {
    pub(crate) vertices: Range<usize>,
    pub(crate) indices: Option<Indices<'a>>,
    pub(crate) instances: Range<usize>,
    pub(crate) state: State,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct State {
    pub primitive: Primitive,
    pub is_strip: bool,
    pub cull: Cull,
    pub front_face: Winding,
    pub depth_test: Compare,
    pub depth_write: bool,
    /// The constant part, then the factor for the slope.
    pub depth_bias: [f32; 2],
    pub back_depth_bias: [f32; 2],
    pub stencil: Stencil,
    /// None if backs take `stencil` too.
    pub back_stencil: Option<Stencil>,
    pub blend: Blend,
    /// Left, top, width and height.
    pub viewport: Option<[f32; 4]>,
    pub scissor: Option<[u32; 4]>,
    pub clip_plane: Option<[f32; 4]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Primitive {
    Triangle,
    Line { width: f32 },
    Point { size: f32 },
}

impl Primitive {
    pub fn corners(self) -> usize {
        match self {
            Self::Triangle => 3,
            Self::Line { .. } => 2,
            Self::Point { .. } => 1,
        }
    }
}

/// Which side of triangles to leave out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cull {
    /// Neither.
    #[default]
    None,
    /// Those that face away.
    Back,
    /// Those that face the viewer.
    Front,
}

/// The way that a triangle's corners run, as seen in the finished picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Winding {
    /// Against the clock.
    #[default]
    CounterClockwise,
    /// With the clock, as a mirrored model's front faces do.
    Clockwise,
}

impl<'a> Draw<'a> {
    /// Makes a triangle of every three vertices.
    ///
    /// The shader is only asked for vertices in this range. Corners snap to 1/256 of a pixel, and
    /// a sample on an edge belongs to the triangle whose top or left edge that is. So triangles
    /// that share an edge leave no gap and do not overlap.
    pub fn triangles(vertices: Range<usize>) -> Self {
        Self::new(Primitive::Triangle, vertices)
    }

    /// Makes a line of every two vertices: a rectangle `width` pixels across, at most 2048, that
    /// ends at them.
    pub fn lines(vertices: Range<usize>, width: f32) -> Self {
        Self::new(Primitive::Line { width }, vertices)
    }

    /// Makes a triangle of each vertex and the two after it. All face the way that the first does.
    ///
    /// Among indices, the greatest value of their type ends the strip and starts another. A strip
    /// of under three vertices draws nothing.
    pub fn triangle_strip(vertices: Range<usize>) -> Self {
        Self::triangles(vertices).into_strip()
    }

    /// Makes a [line](Self::lines) from each vertex to the next. Indices can restart it, as they
    /// can a [triangle strip](Self::triangle_strip).
    pub fn line_strip(vertices: Range<usize>, width: f32) -> Self {
        Self::lines(vertices, width).into_strip()
    }

    /// Centres a square of `size` pixels a side, at most 2048, on every vertex.
    pub fn points(vertices: Range<usize>, size: f32) -> Self {
        Self::new(Primitive::Point { size }, vertices)
    }

    fn new(primitive: Primitive, vertices: Range<usize>) -> Self {
        let state = State {
            primitive,
            is_strip: false,
            cull: Cull::default(),
            front_face: Winding::default(),
            depth_test: Compare::default(),
            depth_write: true,
            depth_bias: [0.0; 2],
            back_depth_bias: [0.0; 2],
            stencil: Stencil::OFF,
            back_stencil: None,
            blend: Blend::default(),
            viewport: None,
            scissor: None,
            clip_plane: None,
        };
        Self { vertices, indices: None, instances: 0..1, state }
    }

    fn into_strip(mut self) -> Self {
        self.state.is_strip = true;
        self
    }

    /// Takes the vertices in this order. Each index must lie in the draw's range.
    ///
    /// The cost follows the number of indices, so drawing a small part of a large mesh is cheap.
    pub fn with_indices(mut self, indices: &'a [u32]) -> Self {
        self.indices = Some(Indices::U32(indices));
        self
    }

    /// [`with_indices`](Self::with_indices), for indices of 16 bits.
    pub fn with_u16_indices(mut self, indices: &'a [u16]) -> Self {
        self.indices = Some(Indices::U16(indices));
        self
    }

    /// Draws everything once for each of these instances, in order. The default is `0..1`.
    ///
    /// [`Shader::instance_vertex`](crate::Shader::instance_vertex) is told the instance, which must
    /// be below 2³² − 1. Memory does not grow with their number: see
    /// [`Rasterizer`](crate::Rasterizer).
    pub fn with_instances(mut self, instances: Range<usize>) -> Self {
        self.instances = instances;
        self
    }

    /// Leaves out the triangles that show one side.
    pub fn with_cull(mut self, cull: Cull) -> Self {
        self.state.cull = cull;
        self
    }

    /// Says which triangles show their front.
    pub fn with_front_face(mut self, winding: Winding) -> Self {
        self.state.front_face = winding;
        self
    }

    /// Draws only the samples whose depth passes `compare`.
    pub fn with_depth_test(mut self, compare: Compare) -> Self {
        self.state.depth_test = compare;
        self
    }

    /// Says whether the samples that are drawn store their depth.
    pub fn with_depth_write(mut self, write: bool) -> Self {
        self.state.depth_write = write;
        self
    }

    /// Adds to each primitive's depth, as `glPolygonOffset` does, and clamps the sum to [0, 1].
    ///
    /// `constant` counts the smallest steps that an `f32` can take at the primitive's greatest
    /// depth. `slope` multiplies the most that its depth changes from one pixel to the next. A line
    /// has no slope across it, so to lay lines on a surface, push the surface back.
    pub fn with_depth_bias(mut self, constant: f32, slope: f32) -> Self {
        self.state.depth_bias = [constant, slope];
        self
    }

    /// Adds a further [bias](Self::with_depth_bias) to the triangles that show their backs.
    ///
    /// Push those back a little, and of two coincident faces the one that faces the eye shows, even
    /// where neither may be culled.
    ///
    /// That is also faster, for opaque draws that keep the greater depth. If both terms are negative,
    /// here and in sum, backs are drawn after fronts, and most hidden ones are skipped. The picture
    /// differs only where a back and a front tie after their biases.
    pub fn with_back_depth_bias(mut self, constant: f32, slope: f32) -> Self {
        self.state.back_depth_bias = [constant, slope];
        self
    }

    /// Tests and changes the stencil values.
    pub fn with_stencil(mut self, stencil: Stencil) -> Self {
        self.state.stencil = stencil;
        self
    }

    /// Gives the triangles that show their backs a stencil of their own, as shadow volumes need.
    pub fn with_back_stencil(mut self, stencil: Stencil) -> Self {
        self.state.back_stencil = Some(stencil);
        self
    }

    /// Combines each of the shader's colours with the target's. A draw that writes ids takes only
    /// `REPLACE` and `KEEP`.
    pub fn with_blend(mut self, blend: Blend) -> Self {
        self.state.blend = blend;
        self
    }

    /// Maps clip space to this rectangle of pixels, whose corner (`x`, `y`) is its top left.
    ///
    /// Only pixels whose centres lie inside are drawn. It may reach outside the target.
    pub fn with_viewport(mut self, x: f32, y: f32, width: f32, height: f32) -> Self {
        self.state.viewport = Some([x, y, width, height]);
        self
    }

    /// Draws only within this rectangle of pixels, whose corner (`x`, `y`) is its top left.
    pub fn with_scissor(mut self, x: u32, y: u32, width: u32, height: u32) -> Self {
        self.state.scissor = Some([x, y, width, height]);
        self
    }

    /// Cuts away all that has a negative dot product of its clip-space position with `plane`.
    ///
    /// To clip by a plane of the world, multiply its four coefficients by the inverse transpose of
    /// the matrix from the world to clip space.
    pub fn with_clip_plane(mut self, plane: [f32; 4]) -> Self {
        self.state.clip_plane = Some(plane);
        self
    }
}

impl State {
    pub fn check(&self) -> Result<(), Error> {
        if let Primitive::Line { width: size } | Primitive::Point { size } = self.primitive {
            let allowed = size > 0.0 && size <= MAX_THICKNESS;
            require(allowed, "line width or point size", "above 0 and at most 2048 pixels")?;
        }
        if let Some(viewport @ [_, _, width, height]) = self.viewport {
            let finite = viewport.iter().all(|side| side.is_finite());
            require(finite && width > 0.0 && height > 0.0, "viewport", "finite and not empty")?;
        }
        require(self.clip_plane.iter().flatten().all(|it| it.is_finite()), "clip plane", "finite")?;
        let mut biases = self.depth_bias.iter().chain(&self.back_depth_bias);
        require(biases.all(|bias| bias.is_finite()), "depth bias", "finite")
    }
}
