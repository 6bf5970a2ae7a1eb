//! A draw's state, resolved against the target.

use super::block::Rect;
use super::depth::DepthTest;
use super::stencil::StencilTest;
use crate::blend::Kernel;
use crate::command::Command;
use crate::draw::Primitive;
use crate::lanes::can_dispatch_lanes;
use crate::{Blend, Compare, Cull, Stencil, Winding};

/// In pixels, tuned on sprites and on the bunny from near by. An opaque triangle needs more, since
/// its whole blocks take another look at the visibility buffer to find.
const BROAD_BLENDED: f32 = 16.0;
const BROAD_OPAQUE: f32 = 96.0;

/// When a draw's fragment shader runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shading {
    /// Only depth and stencil are written.
    Never,
    /// Samples note which triangle covers them, and only those that stay visible are shaded.
    Deferred,
    /// Every sample that passes the depth test is shaded, in order.
    Immediate,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Settings {
    /// Pixels are `center + scale × position / w`.
    pub center: [f32; 2],
    pub scale: [f32; 2],
    /// The pixels that may change.
    pub scissor: Rect,
    pub clip_plane: Option<[f32; 4]>,
    /// Whether triangles that run clockwise on screen are drawn, and whether the others are.
    pub draws_clockwise: bool,
    pub draws_counterclockwise: bool,
    pub front_is_clockwise: bool,
    pub primitive: Primitive,
    pub depth_bias: [f32; 2],
    pub back_depth_bias: [f32; 2],
    /// Whether its backs wait for the fronts of this draw, and of any like it that follow.
    pub defers_backs: bool,
    pub shading: Shading,
    /// From how many pixels across a triangle is broad, and so shaded in whole blocks.
    pub least_breadth: f32,
    /// None if the colour is left alone.
    pub blend: Option<Kernel>,
    /// The tests before shading, and those that have to wait for the shader.
    pub early: Tests,
    pub late: Tests,
}

/// Each is none if it would do nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tests {
    pub depth: Option<DepthTest>,
    /// For backs, and for fronts.
    pub stencil: Option<[StencilTest; 2]>,
}

impl Settings {
    pub fn new(command: &Command<'_>, size: [u32; 2], has_colors: bool) -> Self {
        let (state, decides_late) = (&command.state, command.signature.decides_late());
        let [x, y, width, height] =
            state.viewport.unwrap_or([0.0, 0.0, size[0] as f32, size[1] as f32]);
        let blend = (has_colors && state.blend != Blend::KEEP).then(|| state.blend.kernel());
        let shading = match blend {
            _ if decides_late => Shading::Immediate,
            None => Shading::Never,
            Some(Kernel::Replace) => Shading::Deferred,
            Some(_) => Shading::Immediate,
        };
        let least_breadth = match blend {
            _ if decides_late || !can_dispatch_lanes() => f32::INFINITY,
            Some(Kernel::Replace) => BROAD_OPAQUE,
            Some(Kernel::Over { .. }) => BROAD_BLENDED,
            _ => f32::INFINITY,
        };
        let mut scissor = pixels_within([x, y, width, height], size);
        if let Some(rectangle) = state.scissor {
            scissor = scissor.intersection(pixels_within(rectangle.map(|side| side as f32), size));
        }
        let stencils = [state.back_stencil.unwrap_or(state.stencil), state.stencil];
        let draws_nothing =
            state.depth_test == Compare::Never || (blend.is_none() && !state.depth_write);
        if draws_nothing && !stencils.iter().any(Stencil::writes) {
            scissor.high = [-1; 2];
        }

        let (early, late) = split_tests(command, stencils);
        // Among such draws the nearest sample wins in any order, and the bias settles ties.
        let is_pushed_back = |term: usize| {
            state.back_depth_bias[term] < 0.0
                && state.depth_bias[term] + state.back_depth_bias[term] < 0.0
        };
        let defers_backs = shading == Shading::Deferred
            && state.primitive == Primitive::Triangle
            && matches!(state.depth_test, Compare::Greater | Compare::GreaterEqual)
            && state.depth_write
            && early.stencil.is_none()
            && (0..2).all(is_pushed_back);
        let front_is_clockwise = state.front_face == Winding::Clockwise;
        let draws = |front: bool| state.cull != if front { Cull::Front } else { Cull::Back };
        Self {
            center: [x + width / 2.0, y + height / 2.0],
            scale: [width / 2.0, -height / 2.0],
            scissor,
            clip_plane: state.clip_plane,
            draws_clockwise: draws(front_is_clockwise),
            draws_counterclockwise: draws(!front_is_clockwise),
            front_is_clockwise,
            primitive: state.primitive,
            depth_bias: state.depth_bias,
            back_depth_bias: state.back_depth_bias,
            defers_backs,
            shading,
            least_breadth,
            blend,
            early,
            late,
        }
    }

    pub fn uses_depth(&self) -> bool {
        self.early.depth.is_some() || self.late.depth.is_some()
    }

    pub fn uses_stencil(&self) -> bool {
        self.early.stencil.is_some() || self.late.stencil.is_some()
    }
}

/// Returns the tests to run before shading, and those to run after it.
fn split_tests(command: &Command<'_>, stencils: [Stencil; 2]) -> (Tests, Tests) {
    let (state, signature) = (&command.state, &command.signature);
    let writes_stencil = stencils.iter().any(Stencil::writes);
    let uses_stencil =
        writes_stencil || stencils.iter().any(|side| side.compare != Compare::Always);
    let stencil = uses_stencil.then(|| stencils.map(StencilTest::new));
    let depth = DepthTest::new(state.depth_test, state.depth_write);
    let early_depth = match state.depth_test {
        // Even a failed test may write to the stencil, unless the shader discards.
        _ if signature.decides_late() && writes_stencil => {
            return (Tests::default(), Tests { depth, stencil });
        }
        _ if signature.writes_depth => None,
        _ if !(signature.may_discard && state.depth_write) => {
            return (Tests { depth, stencil }, Tests::default());
        }
        // Pending depth writes could turn an early failure of this test into a pass.
        Compare::NotEqual => None,
        compare => DepthTest::new(compare, false),
    };
    (Tests { depth: early_depth, stencil }, Tests { depth, stencil: None })
}

/// Returns the target's pixels whose centres lie in a rectangle.
fn pixels_within([x, y, width, height]: [f32; 4], size: [u32; 2]) -> Rect {
    // The same as `ceil`, which would be a library call.
    let first_after = |edge: f32, axis: usize| {
        let pixel = (edge - 0.5).clamp(0.0, size[axis] as f32);
        pixel as i32 + i32::from((pixel as i32 as f32) < pixel)
    };
    Rect {
        low: [first_after(x, 0), first_after(y, 1)],
        high: [first_after(x + width, 0) - 1, first_after(y + height, 1) - 1],
    }
}
