//! A checked view of the caller's arrays.

use nalgebra::{Point3, Vector2, Vector3};

use crate::Error;
use crate::basis::Basis;
use crate::real::{Real, real};

/// How many indices are remembered, so that their positions are not visited again.
const RECENT: usize = 2048;
/// A distance, as a fraction of the model's size, that rounding cannot account for.
const CLEAR: f64 = 1e-3;

pub(super) struct Model<'a, T: Real> {
    positions: &'a [[T; 3]],
    triangles: &'a [[u32; 3]],
    /// The centre of the bounding box.
    pub center: Point3<T>,
    /// The bounding box's longest side.
    pub size: T,
}

impl<'a, T: Real> Model<'a, T> {
    pub fn new(positions: &'a [[T; 3]], triangles: &'a [[u32; 3]]) -> Result<Self, Error> {
        let count = positions.len();
        if let Some(&index) = triangles.as_flattened().iter().find(|&&i| i as usize >= count) {
            return Err(Error::Index { index, count });
        }
        let model = Self { positions, triangles, center: Point3::origin(), size: T::zero() };
        let mut is_finite = true;
        let checked = model.points().map(|point| {
            is_finite &= point.x.is_finite() & point.y.is_finite() & point.z.is_finite();
            point.into()
        });
        let [low, high] = bounds(checked).ok_or(Error::Empty)?.map(Point3::from);
        if !is_finite {
            return Err(Error::NotFinite { name: "each position" });
        }
        Ok(Self { center: nalgebra::center(&low, &high), size: (high - low).max(), ..model })
    }

    pub fn is_point_cloud(&self) -> bool {
        self.triangles.is_empty()
    }

    /// The positions in use, some of them several times.
    pub fn points(&self) -> impl Iterator<Item = Point3<T>> {
        let loose = if self.is_point_cloud() { self.positions } else { &[] };
        // About six triangles share each, and most of those are near one another in the list.
        let mut recent = [u32::MAX; RECENT];
        let is_new = move |&&index: &&u32| {
            core::mem::replace(&mut recent[index as usize % RECENT], index) != index
        };
        let used = self.triangles.as_flattened().iter().filter(is_new);
        used.map(|&index| &self.positions[index as usize]).chain(loose).map(|&it| it.into())
    }

    pub fn triangles(&self) -> impl Iterator<Item = [Point3<T>; 3]> {
        let point = |index: u32| self.positions[index as usize].into();
        self.triangles.iter().map(move |&[a, b, c]| [point(a), point(b), point(c)])
    }

    /// The least and the greatest offset from `origin`, along right and up.
    pub fn extent(&self, origin: Point3<T>, basis: Basis<T>) -> (Vector2<T>, Vector2<T>) {
        let offsets = self.points().map(|point| basis.to_local(point - origin).xy().into());
        let [low, high] = bounds(offsets).unwrap_or([[T::zero(); 2]; 2]);
        (low.into(), high.into())
    }

    /// How far the model extends to both sides of `origin`, along right and up. If `origin` is
    /// outside it, this is half the model's extent.
    pub fn half_extent(&self, origin: Point3<T>, basis: Basis<T>) -> Vector2<T> {
        let (low, high) = self.extent(origin, basis);
        low.zip_map(&high, |low, high| {
            let half_extent = high.min(-low);
            if half_extent > T::zero() { half_extent } else { (high - low) * real(0.5) }
        })
    }

    /// For each unit direction, how far along its line from `origin` the outermost surface lies.
    pub fn outermost<const N: usize>(
        &self,
        origin: Point3<T>,
        directions: [Vector3<T>; N],
    ) -> [Option<T>; N] {
        let mut outermost = [None::<T>; N];
        self.cross(origin, directions, |line, Crossing { distance, .. }| {
            outermost[line] = Some(outermost[line].map_or(distance, |best| best.max(distance)));
        });
        outermost
    }

    /// Calls `visit` with a line's index wherever it crosses the surface, on either side of `origin`.
    pub fn cross<const N: usize>(
        &self,
        origin: Point3<T>,
        directions: [Vector3<T>; N],
        mut visit: impl FnMut(usize, Crossing<T>),
    ) {
        // By axis, which lets the compiler use vector instructions.
        let [xs, ys, zs] = [0, 1, 2].map(|axis| directions.map(|direction| direction[axis]));
        let (zero, scale) = (T::zero(), self.size.recip());
        // If the lines lie in one plane, most triangles are wholly to one side of it.
        let across = directions[0].cross(&directions[N - 1]).try_normalize(real(CLEAR));
        let is_plane =
            |it: &Vector3<T>| directions.iter().all(|line| line.dot(it).abs() < real(CLEAR / 16.0));
        let (across, clear) =
            (across.filter(is_plane).unwrap_or(Vector3::zeros()), real::<T>(CLEAR));
        for [a, b, c] in self.triangles() {
            let (a, b, c) = ((a - origin) * scale, (b - origin) * scale, (c - origin) * scale);
            let (p, q, r) = (across.dot(&a), across.dot(&b), across.dot(&c));
            if (p > clear) & (q > clear) & (r > clear) || (p < -clear) & (q < -clear) & (r < -clear)
            {
                continue;
            }
            // Neighbours compute the same product for their shared edge, so no line slips between.
            let edges = [b.cross(&c), c.cross(&a), a.cross(&b)];
            let weight = |edge: usize, line: usize| {
                edges[edge].x * xs[line] + edges[edge].y * ys[line] + edges[edge].z * zs[line]
            };
            let is_inside = |line: usize| {
                let (u, v, w) = (weight(0, line), weight(1, line), weight(2, line));
                (u >= zero) & (v >= zero) & (w >= zero) != (u <= zero) & (v <= zero) & (w <= zero)
            };
            if !(0..N).fold(false, |any, line| any | is_inside(line)) {
                continue;
            }
            for line in (0..N).filter(|&line| is_inside(line)) {
                let (u, v, w) = (weight(0, line), weight(1, line), weight(2, line));
                let distance = (a * u + b * v + c * w).dot(&directions[line]) / (u + v + w);
                visit(line, Crossing { distance: distance * self.size, is_exit: u + v + w > zero });
            }
        }
    }
}

/// The least and the greatest of each coordinate. Plain comparisons are faster than `min` and
/// `max`, which look for NaN.
#[inline]
fn bounds<T: Real, const N: usize>(
    mut points: impl Iterator<Item = [T; N]>,
) -> Option<[[T; N]; 2]> {
    let first = points.next()?;
    Some(points.fold([first; 2], |[mut low, mut high], point| {
        for axis in 0..N {
            low[axis] = if point[axis] < low[axis] { point[axis] } else { low[axis] };
            high[axis] = if point[axis] > high[axis] { point[axis] } else { high[axis] };
        }
        [low, high]
    }))
}

/// Where a line crosses the surface.
#[derive(Clone, Copy)]
pub(super) struct Crossing<T> {
    pub distance: T,
    /// Whether the surface faces along the line.
    pub is_exit: bool,
}
