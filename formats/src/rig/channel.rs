//! One value of one node, over time. The formulas are those of glTF 2.0, appendix C.

use std::sync::Arc;

use glam::DVec4;

use super::unit_rotation;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Property {
    Translation,
    Rotation,
    Scale,
    MorphWeights,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Interpolation {
    Step,
    Linear,
    /// Each key has an in-tangent, a value and an out-tangent.
    CubicSpline,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Channel {
    pub joint: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// At least one.
    pub times: Arc<[f32]>,
    /// The same number for each time.
    pub values: Arc<[f32]>,
}

impl Channel {
    pub fn sample(&self, seconds: f64) -> Vec<f64> {
        let is_spline = self.interpolation == Interpolation::CubicSpline;
        let per_key = self.values.len() / self.times.len();
        let width = if is_spline { per_key / 3 } else { per_key };
        let row = |key: usize, row: usize| {
            self.values[key * per_key + row * width..][..width].iter().map(|&it| f64::from(it))
        };
        let value = |key| row(key, usize::from(is_spline));

        // Times are compared as the file has them, so that asking for 0.1 finds a key at 0.1.
        let next = self.times.partition_point(|&time| time <= seconds as f32);
        let key = next.saturating_sub(1);
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return value(key).collect();
        }
        let [start, end] = [key, next].map(|key| f64::from(self.times[key]));
        let t = ((seconds - start) / (end - start)).clamp(0.0, 1.0);
        let ends = value(key).zip(value(next));
        if is_spline {
            let hermite = |((from, to), (leaving, arriving)): ((f64, f64), (f64, f64))| {
                let slopes = (end - start) * t * (1.0 - t) * ((1.0 - t) * leaving - t * arriving);
                from + t * t * (3.0 - 2.0 * t) * (to - from) + slopes
            };
            return ends.zip(row(key, 2).zip(row(next, 0))).map(hermite).collect();
        }
        if self.property == Property::Rotation {
            let [from, to] = [key, next]
                .map(|key| unit_rotation(DVec4::from_slice(&value(key).collect::<Vec<_>>())));
            return from.slerp(to, t).to_array().into();
        }
        ends.map(|(from, to)| from + t * (to - from)).collect()
    }
}
