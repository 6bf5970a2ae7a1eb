//! Finding what a bundle of rays meets.

use graver_geometry::{Aabb, BoundsTree, MeshHit, Plane, Ray, Side};
use graver_raster::{Float, Float3, LANES, Mask};
use nalgebra::{Matrix4, Vector3};

use super::hit::Hit;
use crate::Error;
use crate::shading::SOLID;
use crate::shape::Shape;
use crate::stage::{Item, Stage};

/// With more items than this, a tree finds those that may block a ray faster than a list does.
const FEW_ITEMS: usize = 24;

/// A ray on each lane. A lane whose `near` is past its `far` is idle.
#[derive(Clone, Copy)]
pub(super) struct Bundle {
    pub origin: Float3,
    pub direction: Float3,
    pub near: Float,
    pub far: Float,
}

pub(super) type Hits = [Option<Hit>; LANES];

pub(super) struct Tracer<'a> {
    pub stage: &'a Stage<'a>,
    /// Whether each item has only parts that stop every ray.
    opaque: Vec<bool>,
    /// Items that every shadow ray is tried against, and a tree with the indices of the rest.
    listed: Vec<u32>,
    tree: Option<(BoundsTree, Vec<u32>)>,
}

impl Bundle {
    /// The camera's rays through points of the picture.
    #[inline(always)]
    pub fn through(stage: &Stage<'_>, [x, y]: [Float; 2]) -> Self {
        let [origin, direction] = stage.sensor.rays(x, y);
        Self { origin, direction, near: stage.near.into(), far: stage.far.into() }
    }

    #[inline(always)]
    fn transformed(&self, matrix: &Matrix4<f32>) -> Self {
        let origin = rotate(matrix, self.origin) + column(matrix, 3);
        Self { origin, direction: rotate(matrix, self.direction), ..*self }
    }

    /// The lanes that pass through `bounds`, and a few that only come near.
    #[inline(always)]
    fn nearing(&self, bounds: &Aabb) -> Mask {
        let margin =
            Vector3::repeat(1e-3 * bounds.size().amax() + 1e-5 * bounds.center().coords.amax());
        let low = (Float3::splat((bounds.min() - margin).into()) - self.origin) / self.direction;
        let high = (Float3::splat((bounds.max() + margin).into()) - self.origin) / self.direction;
        let (enter, leave) = (low.min(high), low.max(high));
        let enter = enter.x.max(enter.y.max(enter.z.max(self.near)));
        enter.le(leave.x.min(leave.y.min(leave.z.min(self.far))))
    }

    /// Where each lane meets a plane, whether it does so in range, and whether from the front.
    #[inline(always)]
    fn crossing(&self, plane: &Plane) -> (Float, Mask, Mask) {
        let normal = Float3::splat(plane.normal().into());
        let approach = normal.dot(self.direction);
        let t = normal.dot(Float3::splat(plane.point().into()) - self.origin) / approach;
        (t, t.ge(self.near) & t.le(self.far) & t.is_finite(), approach.lt(0.0))
    }

    #[inline(always)]
    fn ray(&self, lane: usize) -> Option<Ray> {
        let ray = Ray::new(self.origin.lane(lane), self.direction.lane(lane)).ok()?;
        ray.with_range(self.near.lane(lane)..=self.far.lane(lane)).ok()
    }

    /// The rays of `lanes`. The others keep their direction, so that the batch stays coherent.
    #[inline(always)]
    fn batch(&self, lanes: Mask) -> Option<[Ray; LANES]> {
        let idle = Float::splat(f32::NEG_INFINITY);
        let bundle = Self { far: lanes.select(self.far, idle), ..*self };
        let first = (0..LANES).filter(|&lane| lanes.lane(lane)).find_map(|lane| self.ray(lane))?;
        let mut rays = [first.with_range(1.0..=0.0).ok()?; LANES];
        for (lane, ray) in rays.iter_mut().enumerate() {
            *ray = bundle.ray(lane).unwrap_or(*ray);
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

impl<'a> Tracer<'a> {
    pub fn new(stage: &'a Stage<'a>) -> Result<Self, Error> {
        let is_opaque = |item: &Item<'_>| {
            // Built now, by all threads, rather than by each thread that first needs it.
            let parts = item.object.shape.model().inspect(|model| _ = model.bvh());
            (0..parts.map_or(1, |model| model.parts.len()))
                .all(|part| stage.look(item, part).is_opaque())
        };
        let is_listed = |&item: &u32| {
            stage.items.len() <= FEW_ITEMS || stage.items[item as usize].bounds.is_none()
        };
        let (listed, rest): (Vec<_>, Vec<_>) = (0..stage.items.len() as u32).partition(is_listed);
        let bounds: Vec<_> =
            rest.iter().filter_map(|&item| stage.items[item as usize].bounds).collect();
        let tree = if rest.is_empty() { None } else { Some((BoundsTree::new(bounds)?, rest)) };
        Ok(Self { stage, opaque: stage.items.iter().map(is_opaque).collect(), listed, tree })
    }

    /// The nearest hit of each lane among `items`, see-through or not. Of two at one distance, the
    /// earlier item wins, as in the rasterizer.
    #[inline(always)]
    pub fn first(&self, bundle: &Bundle, items: &[u32]) -> Hits {
        let mut hits: Hits = [None; LANES];
        let mut far = bundle.far;
        for &index in items {
            let item = &self.stage.items[index as usize];
            let local = Bundle { far, ..bundle.transformed(&item.local_from_stage) };
            meet(item, index, &local, |lane, hit| {
                if hits[lane].is_none_or(|nearest| hit.t < nearest.t) {
                    hits[lane] = Some(hit);
                }
            });
            far = Float::from_fn(|lane| hits[lane].map_or(far.lane(lane), |hit| hit.t));
        }
        hits
    }

    /// The nearest hit of each lane that is not in a hole of a map.
    pub fn first_solid(&self, bundle: &Bundle, items: &[u32]) -> Hits {
        let (mut bundle, mut solid) = (*bundle, [None; LANES]);
        while bundle.near.le(bundle.far).any() {
            let hits = self.first(&bundle, items);
            bundle.near = Float::from_fn(|lane| match hits[lane] {
                Some(hit) if hit.coverage(self.stage) < SOLID => hit.t.next_up(),
                hit => {
                    solid[lane] = solid[lane].or(hit);
                    f32::INFINITY
                }
            });
        }
        solid
    }

    /// The lanes that meet a surface which is at least half opaque.
    #[inline(always)]
    pub fn blocked(&self, bundle: &Bundle) -> Mask {
        let mut blocked = Mask::splat(false);
        let mut bundle = *bundle;
        for &index in &self.listed {
            blocked |= self.blocked_by(index, &bundle);
            bundle.near = blocked.select(Float::splat(f32::MAX), bundle.near);
        }
        let Some((tree, indices)) = &self.tree else { return blocked };
        let mut tried = Vec::new();
        for lane in 0..LANES {
            let Some(ray) = bundle.ray(lane).filter(|_| !blocked.lane(lane)) else { continue };
            tree.any_hit(&ray, |leaf| {
                if !tried.contains(&leaf) {
                    tried.push(leaf);
                    blocked |= self.blocked_by(indices[leaf as usize], &bundle);
                }
                blocked.lane(lane)
            });
        }
        blocked
    }

    #[inline(always)]
    fn blocked_by(&self, index: u32, bundle: &Bundle) -> Mask {
        let item = &self.stage.items[index as usize];
        let local = bundle.transformed(&item.local_from_stage);
        let is_opaque = self.opaque[index as usize];
        let stops = |hit: Hit| is_opaque || hit.opacity(self.stage) >= SOLID;
        let mut blocked = [false; LANES];
        match &item.object.shape {
            Shape::Plane(plane) if is_opaque => return local.crossing(plane).1,
            Shape::Model(model) => {
                let lanes = model.0.bounds.map_or(Mask::splat(false), |it| local.nearing(&it));
                if let Some(rays) = local.batch(lanes) {
                    let filter = |_, hit: &MeshHit| stops(Hit::on_mesh(index, hit));
                    model.0.bvh().any_hits_where(&rays, &mut blocked, filter);
                }
            }
            _ => meet(item, index, &local, |lane, hit| blocked[lane] = stops(hit)),
        }
        Mask::from_fn(|lane| blocked[lane])
    }
}

/// Calls `found` for each lane of `local` that meets the item.
#[inline(always)]
fn meet(item: &Item<'_>, index: u32, local: &Bundle, mut found: impl FnMut(usize, Hit)) {
    let shape = &item.object.shape;
    if let Shape::Plane(plane) = shape {
        let (t, meets, from_front) = local.crossing(plane);
        let points = local.origin + local.direction * t;
        for lane in (0..LANES).filter(|&lane| meets.lane(lane)) {
            let side = if from_front.lane(lane) { Side::Front } else { Side::Back };
            let point = points.lane(lane).into();
            found(lane, Hit::on_shape(index, t.lane(lane), point, plane.normal(), side));
        }
        return;
    }
    let Some(bounds) = shape.bounds() else { return };
    let lanes = local.nearing(&bounds);
    if !lanes.any() {
        return;
    }
    let Some(model) = shape.model() else {
        for lane in (0..LANES).filter(|&lane| lanes.lane(lane)) {
            if let Some(hit) = local.ray(lane).and_then(|ray| shape.intersect(&ray)) {
                found(lane, Hit::on_shape(index, hit.t, hit.point, hit.normal, hit.side));
            }
        }
        return;
    };
    let (Some(rays), mut hits) = (local.batch(lanes), [None; LANES]) else { return };
    model.bvh().closest_hits(&rays, &mut hits);
    for (lane, hit) in hits.iter().enumerate() {
        if let Some(hit) = hit {
            found(lane, Hit::on_mesh(index, hit));
        }
    }
}
