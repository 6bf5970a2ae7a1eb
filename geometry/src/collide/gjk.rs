//! Distance by the method of Gilbert, Johnson and Keerthi (1988), and time of contact by its ray
//! cast (van den Bergen, 2004).
//!
//! Both work on cores, which are polytopes, so they end after a few steps with an exact answer.

use super::simplex::{Difference, Simplex};
use crate::real::Wide;

/// Stops a cycle that rounding has caused. A tangent sweep, which converges slowest, takes about 30.
const MAX_STEPS: usize = 128;

/// Returns the shortest offset from the second core to the first, with the simplex that makes it.
/// It is zero if they touch. Gives up once they are known to be more than `reach` apart.
#[inline(always)]
pub(super) fn nearest(difference: &mut Difference<'_>, reach: f64) -> Option<(Wide, Simplex)> {
    let mut simplex = difference.start();
    let mut offset = simplex.reduce(Wide::zeros());
    for _ in 0..MAX_STEPS {
        let length = offset.norm();
        if length <= difference.tolerance() {
            break;
        }
        let vertex = difference.support(-offset);
        // The distance is at least this over `length`.
        let least = offset.dot(&vertex.position);
        if least > (reach + difference.tolerance()) * length {
            return None;
        }
        if least >= (length - difference.tolerance()) * length || simplex.has(&vertex) {
            break;
        }
        simplex.push(vertex);
        offset = simplex.reduce(Wide::zeros());
        if !simplex.has(&vertex) {
            break;
        }
    }
    let touches = offset.norm() <= difference.tolerance();
    Some((if touches { Wide::zeros() } else { offset }, simplex))
}

/// Where a moving core first comes within some radius of another.
pub(super) struct Arrival {
    pub t: f64,
    /// From the second core to the first. It is zero if they are that close from the start.
    pub normal: Wide,
    pub on_second: Wide,
}

/// Moves the first core along `velocity` until it is within `radius` of the second, if that is no
/// later than `limit`. Each step stops at a plane between them, so none can pass through.
pub(super) fn cast(
    difference: &mut Difference<'_>,
    radius: f64,
    velocity: Wide,
    limit: f64,
) -> Option<Arrival> {
    let (mut t, mut target, mut normal) = (0.0, Wide::zeros(), Wide::zeros());
    let mut simplex = difference.start();
    let mut offset = simplex.reduce(target);
    for _ in 0..MAX_STEPS {
        let length = offset.norm();
        if length <= radius + difference.tolerance() {
            break;
        }
        let (axis, vertex) = (offset / length, difference.support(-offset));
        let least = axis.dot(&(vertex.position - target));
        let advances = least - radius > difference.tolerance();
        if advances {
            let closing = -axis.dot(&velocity);
            t += (least - radius) / closing;
            if closing <= 0.0 || t > limit {
                return None;
            }
            (target, normal) = (velocity * -t, axis);
        }
        let is_new = length - least > difference.tolerance() && !simplex.has(&vertex);
        if is_new {
            simplex.push(vertex);
        }
        offset = simplex.reduce(target);
        let is_nearer = is_new && simplex.has(&vertex);
        if !(advances || is_nearer) {
            break;
        }
    }
    if t > 0.0 && radius > difference.tolerance() {
        normal = offset.try_normalize(0.0).unwrap_or(normal);
    }
    Some(Arrival { t, normal, on_second: simplex.on_second() })
}
