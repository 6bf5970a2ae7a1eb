//! The queries and shapes of the collision benchmarks. All are seeded.

use fastrand::Rng;
use graver_geometry::nalgebra::{Isometry3, Point3, Quaternion, UnitQuaternion, Vector3};
use graver_geometry::{Aabb, Bvh, Capsule, ConvexHull, Obb, Shape, Sphere, Triangle};

use crate::rays::vector;

/// How many numbers describe a shape: its kind, a radius, a rotation, and then 16 points.
pub const SHAPE_NUMBERS: usize = 6 + 3 * 16;

fn point_near(bounds: &Aabb, random: &mut Rng) -> Point3<f32> {
    bounds.center() + (bounds.size() * 0.6).component_mul(&vector(random))
}

fn rotation(random: &mut Rng) -> UnitQuaternion<f32> {
    UnitQuaternion::new_normalize(Quaternion::from(vector(random).push(random.f32() - 0.5)))
}

/// Returns random points in and a little beyond `bounds`.
pub fn points(bounds: &Aabb, count: usize) -> Vec<Point3<f32>> {
    let mut random = Rng::with_seed(4);
    (0..count).map(|_| point_near(bounds, &mut random)).collect()
}

/// Returns capsules that are clear of the mesh, each with a move to another random point. They are
/// as tall as a person in the hall: a seventh of its height.
pub fn long_moves(bvh: &Bvh, bounds: &Aabb, count: usize) -> Vec<(Capsule, Vector3<f32>)> {
    let (mut random, height) = (Rng::with_seed(5), bounds.size().y / 7.0);
    let moves = std::iter::repeat_with(|| {
        let (from, to) = (point_near(bounds, &mut random), point_near(bounds, &mut random));
        let half = rotation(&mut random) * Vector3::y() * (0.3 * height);
        Some((Capsule::new(from - half, from + half, 0.2 * height).ok()?, to - from))
    });
    moves.flatten().filter(|(capsule, _)| !bvh.overlaps(capsule)).take(count).collect()
}

/// Returns capsules that have all but reached the mesh, each with a frame's move: half its radius.
pub fn short_moves(bvh: &Bvh, bounds: &Aabb, count: usize) -> Vec<(Capsule, Vector3<f32>)> {
    let mut random = Rng::with_seed(6);
    let arrived = long_moves(bvh, bounds, 8 * count).into_iter().filter_map(|(capsule, by)| {
        let ((_, contact), radius) = (bvh.sweep(&capsule, by, 1.0)?, capsule.radius());
        let [from, to] =
            capsule.ends().map(|end| end + by * contact.t + contact.normal * 0.02 * radius);
        Some((Capsule::new(from, to, radius).ok()?, vector(&mut random).normalize() * 0.5 * radius))
    });
    arrived.filter(|(capsule, _)| !bvh.overlaps(capsule)).take(count).collect()
}

/// Returns random turns of a mesh, at distances where some of the copies touch it.
pub fn poses(bounds: &Aabb, count: usize) -> Vec<Isometry3<f32>> {
    let (mut random, center) = (Rng::with_seed(7), bounds.center().coords);
    let pose = |_| {
        let (turn, away) = (rotation(&mut random), vector(&mut random).normalize());
        let shift = away * bounds.size().norm() * (0.35 + 0.3 * random.f32());
        Isometry3::from_parts((center + shift - turn * center).into(), turn)
    };
    (0..count).map(pose).collect()
}

/// Returns spheres, capsules, boxes, triangles and hulls at random, near enough that a third of
/// their pairs overlap. `benches/ray-peers` makes its own from the same numbers.
pub fn shape_numbers(count: usize) -> Vec<[f32; SHAPE_NUMBERS]> {
    let mut random = Rng::with_seed(8);
    let shape = |_| {
        let mut numbers = vec![f32::from(random.u8(..5)), 0.3 + 0.5 * random.f32()];
        numbers.extend(rotation(&mut random).coords.iter());
        let center = vector(&mut random);
        while numbers.len() < SHAPE_NUMBERS {
            numbers.extend((center + vector(&mut random).normalize() * 0.9).iter());
        }
        std::array::from_fn(|at| numbers[at])
    };
    (0..count).map(shape).collect()
}

/// Makes one of [`shape_numbers`].
///
/// # Errors
/// If a number is not finite.
pub fn shape(numbers: &[f32; SHAPE_NUMBERS]) -> anyhow::Result<Box<dyn Shape>> {
    let [kind, radius, x, y, z, w, ref points @ ..] = *numbers;
    let points = points.as_chunks::<3>().0;
    let turn = UnitQuaternion::new_unchecked([x, y, z, w].into());
    Ok(match kind as u8 {
        0 => Box::new(Sphere::new(points[0], radius)?),
        1 => Box::new(Capsule::new(points[0], points[1], radius)?),
        2 => Box::new(Obb::new(points[0], [3.0 * radius, 1.6, 1.0], turn)?),
        3 => Box::new(Triangle::new(points[0], points[1], points[2])?),
        _ => Box::new(ConvexHull::new(points.iter().copied())?),
    })
}
