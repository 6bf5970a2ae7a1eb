//! A checked view of the caller's arrays.

use nalgebra::{Point3, Vector2, Vector3};

use crate::Error;
use crate::basis::Basis;
use crate::real::{Real, finite_point, real};

/// How many indices are remembered, so that their positions are not visited again.
const RECENT: usize = 2048;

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
        let first = model.points().next().ok_or(Error::Empty)?;
        let (low, high) = model.points().try_fold((first, first), |(low, high), point| {
            finite_point(point, "each position").map(|point| (low.inf(&point), high.sup(&point)))
        })?;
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
        let offsets = self.points().map(|point| basis.to_local(point - origin).xy());
        let extent = offsets.map(|at| (at, at)).reduce(|a, b| (a.0.inf(&b.0), a.1.sup(&b.1)));
        extent.unwrap_or((Vector2::zeros(), Vector2::zeros()))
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
        for [a, b, c] in self.triangles() {
            let (a, b, c) = ((a - origin) * scale, (b - origin) * scale, (c - origin) * scale);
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

/// Where a line crosses the surface.
#[derive(Clone, Copy)]
pub(super) struct Crossing<T> {
    pub distance: T,
    /// Whether the surface faces along the line.
    pub is_exit: bool,
}
