//! Narrowing positions to `f32` without losing the detail of a model that lies far from zero.

use glam::{DVec3, Vec3};

/// Beyond this coordinate, `f32` steps are coarser than 1/128.
const LARGE: f64 = 65_536.0;
/// This many times its size from zero, a model has lost ten of its 24 bits.
const REMOTE: f64 = 1024.0;
/// Beyond `LARGE`, a model gets an origin if it lies this many times its size from zero.
const OFF_CENTER: f64 = 4.0;

#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    low: DVec3,
    high: DVec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { low: DVec3::INFINITY, high: DVec3::NEG_INFINITY };

    pub fn with(self, point: DVec3) -> Self {
        if !point.is_finite() {
            return self;
        }
        Self { low: self.low.min(point), high: self.high.max(point) }
    }

    /// Whether the box is far from zero for its size, by the rule that OBJ files follow too.
    fn is_remote(&self) -> bool {
        let size = (self.high - self.low).max_element();
        let reach = (REMOTE * size).min((OFF_CENTER * size).max(LARGE));
        size <= 0.0 || self.low.midpoint(self.high).abs().max_element() > reach
    }

    /// What to measure positions from.
    pub fn origin(&self) -> DVec3 {
        let has_size = (self.high - self.low).max_element() > 0.0;
        if has_size && self.is_remote() { self.low.midpoint(self.high) } else { DVec3::ZERO }
    }
}

/// Collects positions, and keeps what rounding took from them for as long as that may matter.
pub(crate) struct Positions {
    pub rounded: Vec<[f32; 3]>,
    /// The remainders and the box, until that is so large that it needs no origin.
    detail: Option<(Vec<Vec3>, Bounds)>,
}

impl Default for Positions {
    fn default() -> Self {
        Self { rounded: Vec::new(), detail: Some((Vec::new(), Bounds::EMPTY)) }
    }
}

impl Positions {
    /// Whether positions must go through [`push`](Self::push), and not straight into `rounded`.
    pub fn needs_detail(&self) -> bool {
        self.detail.is_some()
    }

    pub fn push(&mut self, position: DVec3) {
        self.rounded.push(position.as_vec3().into());
        if let Some((remainders, bounds)) = &mut self.detail {
            remainders.push((position - position.as_vec3().as_dvec3()).as_vec3());
            *bounds = bounds.with(position);
        }
        self.detail.take_if(|(_, bounds)| !bounds.is_remote());
    }

    /// Returns the origin, and the positions from there.
    pub fn finish(mut self) -> ([f64; 3], Vec<[f32; 3]>) {
        let Some((remainders, bounds)) = self.detail else { return ([0.0; 3], self.rounded) };
        let origin = bounds.origin();
        for (position, remainder) in self.rounded.iter_mut().zip(remainders) {
            let exact = Vec3::from(*position).as_dvec3() + remainder.as_dvec3();
            *position = (exact - origin).as_vec3().into();
        }
        (origin.into(), self.rounded)
    }
}
