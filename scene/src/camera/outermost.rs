//! Framing many points by the few that decide where the camera goes.
//!
//! A side of the frustum can touch only a point on the convex hull, as seen from above or from
//! beside the camera. The points are sorted into slices by depth. One that reaches no farther than
//! the slices before and behind it is not on that hull.

use graver_geometry::Aabb;
use graver_projection::Camera;
use nalgebra::Point3;

use crate::Error;

const SLICES: usize = 256;
/// A flat subject that faces the camera lies in one slice, and would be copied whole.
const MOST_KEPT: usize = 1 << 16;

/// How far a point or a slice reaches to the right, to the left, up and down.
type Reach = [f64; 4];

/// Does what [`Camera::frame_points`] does, in two passes over `points`, which lie in `bounds`.
pub(super) fn frame_points(
    camera: Camera<f64>,
    points: impl Iterator<Item = Point3<f64>> + Clone,
    bounds: &Aabb<f64>,
    border: f64,
) -> Result<Camera<f64>, Error> {
    let Some(mut few) = outermost(&camera, points.clone(), bounds) else {
        return Ok(camera.frame_points(points, border)?);
    };
    // The farthest point from the target sets the near and far distances.
    let target = camera.frame_points(few.iter().copied(), border)?.target();
    let distances = points.map(|point| ((point - target).norm_squared(), point));
    few.extend(distances.reduce(|a, b| if b.0 > a.0 { b } else { a }).map(|farthest| farthest.1));
    Ok(camera.frame_points(few.iter().copied(), border)?)
}

fn outermost(
    camera: &Camera<f64>,
    points: impl Iterator<Item = Point3<f64>>,
    bounds: &Aabb<f64>,
) -> Option<Vec<Point3<f64>>> {
    let (center, right, up) = (bounds.center(), camera.right(), camera.up());
    let ahead = camera.forward() * (SLICES as f64 / bounds.size().dot(&camera.forward().abs()));
    let place = |point: &Point3<f64>| {
        let offset = point - center;
        let (x, y) = (offset.dot(&right), offset.dot(&up));
        let slice = (offset.dot(&ahead) + (SLICES / 2 + 1) as f64) as i32;
        (slice.clamp(1, SLICES as i32) as usize, [x, -x, y, -y])
    };
    let is_inner = |slices: &[Reach; SLICES + 2], (slice, reach): (usize, Reach)| {
        let (before, behind) = (slices[slice - 1], slices[slice + 1]);
        (0..4).fold(true, |all, side| {
            all & (reach[side] <= before[side]) & (reach[side] <= behind[side])
        })
    };

    let (mut slices, mut kept) = ([[f64::MIN; 4]; SLICES + 2], Vec::new());
    let mut is_full = false;
    points.for_each(|point| {
        let (slice, reach) = place(&point);
        if is_full || is_inner(&slices, (slice, reach)) {
            return;
        }
        slices[slice] = [0, 1, 2, 3].map(|side| slices[slice][side].max(reach[side]));
        kept.push(point);
        if kept.len() == MOST_KEPT {
            kept.retain(|point| !is_inner(&slices, place(point)));
            is_full = kept.len() > MOST_KEPT / 2;
        }
    });
    kept.retain(|point| !is_inner(&slices, place(point)));
    (!is_full).then_some(kept)
}

#[cfg(test)]
mod tests {
    use graver_projection::Angle;
    use nalgebra::Vector3;

    use super::*;

    #[test]
    fn the_camera_is_that_of_all_the_points() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut vector = || Vector3::from_fn(|_, _| random.f64() - 0.5);
        for case in 0..24 {
            // Boxes, shells and sheets, of which the last faces the camera.
            let (is_sheet, stretch) = (case == 23, vector() * 10.0);
            let point = |_| match case % 2 {
                _ if is_sheet => vector().xy().push(0.0),
                0 => vector().component_mul(&stretch),
                _ => vector().normalize().component_mul(&stretch) + stretch * 1e3,
            };
            let count = if is_sheet { 2 * MOST_KEPT } else { 20_000 };
            let points: Vec<_> = (0..count).map(point).map(Point3::from).collect();
            let direction = if is_sheet { Vector3::z() } else { vector() };
            let camera = Camera::looking_from(direction, Vector3::y()).unwrap();
            let angle = Angle::from_degrees(10.0 + 6.0 * f64::from(case));
            let camera = camera.with_perspective(angle).unwrap();
            let camera = if case % 5 == 0 { camera.to_orthographic() } else { camera };
            let (points, bounds) =
                (points.iter().copied(), Aabb::from_points(points.clone()).unwrap());

            let kept = outermost(&camera, points.clone(), &bounds).map(|it| it.len());
            assert!(
                if is_sheet { kept.is_none() } else { kept.unwrap() < count / 2 },
                "{case}: {kept:?}"
            );
            let expected = camera.frame_points(points.clone(), 0.06).unwrap();
            let found = frame_points(camera, points, &bounds, 0.06).unwrap();
            let errors = [(found.eye() - expected.eye()).norm(), found.far() - expected.far()];
            assert!(errors.iter().all(|it| it.abs() < 1e-9 * expected.far()), "{case}: {errors:?}");
        }
    }
}
