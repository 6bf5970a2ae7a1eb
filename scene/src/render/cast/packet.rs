//! A ray on each lane, and where those rays meet exact shapes.

use graver_geometry::{Aabb, Plane, Ray, Sphere};
use graver_raster::{Float, Float3, LANES, Mask};
use nalgebra::{Matrix4, Vector3};

use crate::render::frame::Frame;
use crate::shade::lanes::{greatest, least};

/// A lane whose `near` is past its `far` is idle.
#[derive(Clone, Copy)]
pub(super) struct RayPacket {
    pub origin: Float3,
    pub direction: Float3,
    pub near: Float,
    pub far: Float,
}

/// Where each lane's line first crosses a surface, from `near` on.
pub(super) struct ShapeHit {
    /// NaN or infinite where it does not.
    pub t: Float,
    pub from_front: Mask,
    pub outward: Float3,
}

impl RayPacket {
    /// The camera's rays through points of the picture.
    #[inline(always)]
    pub fn through(frame: &Frame<'_>, [x, y]: [Float; 2]) -> Self {
        let ([origin, mut direction], mut far) = (frame.camera.through(x, y), frame.far.into());
        if frame.camera.is_distorted() {
            let is_seen = direction.x.is_finite();
            direction = is_seen.select(direction, Float3::splat([0.0, 0.0, -1.0]));
            far = is_seen.select(far, Float::splat(0.0));
        }
        Self { origin, direction, near: frame.near.into(), far }.clipped(frame)
    }

    /// Shortens rays in view space to what the view's clip plane leaves of them.
    #[inline(always)]
    pub fn clipped(self, frame: &Frame<'_>) -> Self {
        let Some(plane) = frame.kept_side.map(|it| it.cast::<f32>()) else { return self };
        let normal = Float3::splat(plane.xyz().into());
        let (height, rise) = (normal.dot(self.origin) + plane.w, normal.dot(self.direction));
        let crossing = (-height / rise).clamp(f32::MIN, f32::MAX);
        let near = rise.gt(0.0).select(self.near.max(crossing), self.near);
        let far = rise.lt(0.0).select(self.far.min(crossing), self.far);
        let stays_outside = rise.eq(0.0) & height.lt(0.0);
        Self { near: stays_outside.select(Float::splat(f32::MAX), near), far, ..self }
    }

    #[inline(always)]
    pub fn transformed(&self, matrix: &Matrix4<f32>) -> Self {
        let origin = rotate(matrix, self.origin) + column(matrix, 3);
        Self { origin, direction: rotate(matrix, self.direction), ..*self }
    }

    #[inline(always)]
    pub fn reaches(&self, t: Float) -> Mask {
        t.ge(self.near) & t.le(self.far) & t.is_finite()
    }

    #[inline(always)]
    pub fn intersect_plane(&self, plane: &Plane) -> ShapeHit {
        let outward = Float3::splat(plane.normal().into());
        let approach = outward.dot(self.direction);
        let t = outward.dot(Float3::splat(plane.point().into()) - self.origin) / approach;
        ShapeHit { t, from_front: approach.lt(0.0), outward }
    }

    /// Works from the line's point nearest to the centre, so that a small, far sphere stays round.
    #[inline(always)]
    pub fn intersect_sphere(&self, sphere: &Sphere) -> ShapeHit {
        let per_radius = sphere.radius().recip();
        let origin = (self.origin - Float3::splat(sphere.center().into())) * per_radius;
        let direction = self.direction * per_radius;
        let per_speed_squared = direction.dot(direction).recip();
        let middle = -origin.dot(direction) * per_speed_squared;
        let nearest = origin + direction * middle;
        let half = ((1.0 - nearest.dot(nearest)) * per_speed_squared).sqrt();
        let from_front = (middle - half).ge(self.near);
        let along = from_front.select(-half, half);
        ShapeHit { t: middle + along, from_front, outward: nearest + direction * along }
    }

    #[inline(always)]
    pub fn intersect_box(&self, aabb: &Aabb) -> ShapeHit {
        let [entries, exits] = self.slabs(aabb.min().into(), aabb.max().into());
        let (entry, exit) = (greatest(entries), least(exits));
        let from_front = entry.ge(self.near);
        let (t, times) = (from_front.select(entry, exit), from_front.select(entries, exits));
        let (zero, sign) = (Float::splat(0.0), from_front.select(Float::splat(-1.0), 1.0.into()));
        let (on_x, on_y) = (times.x.eq(t), times.y.eq(t));
        let outward = Float3::new(
            on_x.select(Float::splat(1.0).copysign(self.direction.x), zero),
            (on_y & !on_x).select(Float::splat(1.0).copysign(self.direction.y), zero),
            (on_x | on_y).select(zero, Float::splat(1.0).copysign(self.direction.z)),
        );
        let t = entry.le(exit).select(t, f32::INFINITY.into());
        ShapeHit { t, from_front, outward: outward * sign }
    }

    /// The lanes that pass through `bounds`, and a few that only come near.
    #[inline(always)]
    pub fn may_hit(&self, bounds: &Aabb) -> Mask {
        let margin =
            Vector3::repeat(1e-3 * bounds.size().amax() + 1e-5 * bounds.center().coords.amax());
        let [entries, exits] =
            self.slabs((bounds.min() - margin).into(), (bounds.max() + margin).into());
        greatest(entries).max(self.near).le(least(exits).min(self.far))
    }

    /// Whether every line passes wide of the ball round `bounds`, or its lane is idle. It is much
    /// cheaper than any shape's test, and most shadow rays pass wide of most shapes.
    #[inline(always)]
    pub fn misses_bounding_sphere(&self, bounds: &Aabb) -> bool {
        const SLACK: f32 = 1e-4;
        let to_center = Float3::splat(bounds.center().into()) - self.origin;
        let ahead = self.direction.dot(to_center);
        let radius_squared = bounds.size().norm_squared() * (0.25 + SLACK);
        let power = to_center.dot(to_center) * (1.0 - SLACK) - radius_squared;
        let misses = (ahead * ahead).lt(self.direction.dot(self.direction) * power);
        (misses | self.near.gt(self.far)).all()
    }

    /// When each line enters and leaves the three slabs of a box.
    #[inline(always)]
    fn slabs(&self, min: [f32; 3], max: [f32; 3]) -> [Float3; 2] {
        let pace = Float3::splat([1.0; 3]) / self.direction;
        let low = (Float3::splat(min) - self.origin) * pace;
        let high = (Float3::splat(max) - self.origin) * pace;
        // A line in the plane of a face gives NaN there. It is within that slab throughout.
        let (before, after) = (Float3::splat([f32::MIN; 3]), Float3::splat([f32::MAX; 3]));
        [low.max(before).min(high.max(before)), low.min(after).max(high.min(after))]
    }

    #[inline]
    pub fn ray(&self, lane: usize) -> Option<Ray> {
        let ray = Ray::new(self.origin.lane(lane), self.direction.lane(lane)).ok()?;
        ray.with_range(self.near.lane(lane)..=self.far.lane(lane)).ok()
    }

    /// The rays of `lanes`. The others keep their direction, so that the batch stays coherent.
    pub fn batch(&self, lanes: Mask) -> Option<[Ray; LANES]> {
        let idle = Float::splat(f32::NEG_INFINITY);
        let packet = Self { far: lanes.select(self.far, idle), ..*self };
        let first = (0..LANES).filter(|&lane| lanes.lane(lane)).find_map(|lane| self.ray(lane))?;
        let mut rays = [first.with_range(1.0..=0.0).ok()?; LANES];
        for (lane, ray) in rays.iter_mut().enumerate() {
            *ray = packet.ray(lane).unwrap_or(*ray);
        }
        Some(rays)
    }
}

#[inline(always)]
fn column(matrix: &Matrix4<f32>, index: usize) -> Float3 {
    Float3::splat([matrix[(0, index)], matrix[(1, index)], matrix[(2, index)]])
}

#[inline(always)]
fn rotate(matrix: &Matrix4<f32>, vector: Float3) -> Float3 {
    column(matrix, 0) * vector.x + column(matrix, 1) * vector.y + column(matrix, 2) * vector.z
}
