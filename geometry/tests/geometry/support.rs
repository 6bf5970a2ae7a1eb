//! Shorthand, generated meshes, and an exact oracle.

use std::collections::BTreeSet;

use graver_geometry::nalgebra::{Point3, Vector3};
use graver_geometry::{Aabb, Bvh, Mesh, MeshHit, Ray, Sphere, Triangle};
use proptest::array::uniform3;
use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, RngSeed, TestRng};

pub fn config(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

/// Small whole numbers land on edges and corners, which random floats almost never do.
pub fn lattice(reach: i8) -> impl Strategy<Value = [i8; 3]> + Clone {
    uniform3(-reach..=reach)
}

pub fn step(reach: i8) -> impl Strategy<Value = [i8; 3]> {
    lattice(reach).prop_filter("a direction", |step| *step != [0; 3])
}

pub fn float(point: [i8; 3]) -> [f32; 3] {
    point.map(f32::from)
}

pub struct Random(TestRng);

impl Random {
    pub fn new() -> Self {
        Self(TestRng::deterministic_rng(RngAlgorithm::XorShift))
    }

    /// Returns a number from −1 to 1.
    pub fn number(&mut self) -> f32 {
        self.0.random_range(-1.0..1.0)
    }

    pub fn vector(&mut self) -> Vector3<f32> {
        Vector3::from_fn(|_, _| self.number())
    }

    /// Returns unconnected triangles of very different sizes and shapes, some of them collapsed.
    pub fn soup(&mut self, count: usize) -> Mesh {
        let triangle = |index: usize| {
            let (first, size) = (self.vector(), 30f32.powf(self.number() - 1.0) * 2.0);
            let second = first + self.vector() * size;
            let width = [1.0, 1.0, 1.0, 1e-3, 1.0, 1.0, 0.0][index % 7];
            [first, second, second + self.vector() * size * width].map(Into::into)
        };
        soup((0..count).map(triangle))
    }
}

pub fn ray(origin: [f32; 3], direction: [f32; 3]) -> Ray {
    Ray::new(origin, direction).unwrap()
}

pub fn aabb(min: [f32; 3], max: [f32; 3]) -> Aabb {
    Aabb::new(min, max).unwrap()
}

pub fn sphere(center: [f32; 3], radius: f32) -> Sphere {
    Sphere::new(center, radius).unwrap()
}

pub fn triangle([a, b, c]: [[f32; 3]; 3]) -> Triangle {
    Triangle::new(a, b, c).unwrap()
}

pub const CORNER: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

pub fn soup(triangles: impl IntoIterator<Item = [[f32; 3]; 3]>) -> Mesh {
    let positions: Vec<_> = triangles.into_iter().flatten().collect();
    let indices = (0..positions.len() as u32).step_by(3).map(|at| [at, at + 1, at + 2]).collect();
    Mesh::new(positions, indices).unwrap()
}

pub fn corners(mesh: &Mesh) -> impl Iterator<Item = [[f32; 3]; 3]> {
    mesh.triangles().iter().map(|indices| indices.map(|index| mesh.positions()[index as usize]))
}

pub fn shapes(mesh: &Mesh) -> impl Iterator<Item = (u32, Triangle)> {
    (0..).zip(corners(mesh).map(triangle))
}

pub fn moved(mesh: &Mesh, mut to: impl FnMut(Vector3<f32>) -> Vector3<f32>) -> Mesh {
    let positions = mesh.positions().iter().map(|&position| to(position.into()).into());
    Mesh::new(positions.collect(), mesh.triangles().to_vec()).unwrap()
}

/// Returns the cube from −1 to 1, with eight vertices.
pub fn cube() -> Mesh {
    aabb([-1.0; 3], [1.0; 3]).tessellate().mesh.welded(0.0).unwrap().mesh
}

pub fn octahedron() -> Mesh {
    soup(aabb([-1.0; 3], [1.0; 3]).corners().map(|signs| {
        let [x, y, z] = [[signs.x, 0.0, 0.0], [0.0, signs.y, 0.0], [0.0, 0.0, signs.z]];
        if signs.x * signs.y * signs.z > 0.0 { [x, y, z] } else { [x, z, y] }
    }))
}

pub fn ball(segments: u32) -> Mesh {
    sphere([0.0; 3], 1.0).tessellate(segments, segments / 2).unwrap().mesh
}

/// Returns a closed mesh round the origin, with hills and hollows.
pub fn lumpy_ball(segments: u32) -> Mesh {
    moved(&ball(segments), |at| at * (0.8 + 0.25 * (7.0 * at.x).sin() * (5.0 * at.y + at.z).cos()))
}

/// Returns the closest hits, having checked that every other way of casting agrees with them.
pub fn cast_every_way(bvh: &Bvh, rays: &[Ray]) -> Vec<Option<MeshHit>> {
    // Stale results must be overwritten.
    let stale = rays.iter().find_map(|ray| bvh.closest_hit(ray));
    let (mut closest, mut any) = (vec![stale; rays.len()], vec![true; rays.len()]);
    bvh.closest_hits(rays, &mut closest);
    bvh.any_hits(rays, &mut any);
    for ((ray, batched), any) in rays.iter().zip(&closest).zip(any) {
        assert_eq!(bvh.closest_hit(ray), *batched, "{ray:?}");
        assert_eq!([bvh.any_hit(ray), any], [batched.is_some(); 2], "{ray:?}");
    }
    closest
}

#[track_caller]
pub fn assert_near(found: impl Into<Point3<f32>>, expected: impl Into<Point3<f32>>, within: f32) {
    let (found, expected) = (found.into(), expected.into());
    assert!((found - expected).norm() <= within, "{found} is not {expected}");
}

/// The points `origin + Σ xᵢ spans[i]` for which every `row · (x, 1) ≥ 0`.
pub struct Region {
    origin: [i8; 3],
    spans: Vec<[i8; 3]>,
    rows: Vec<Vec<i128>>,
}

fn minus(a: [i8; 3], b: [i8; 3]) -> [i8; 3] {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

impl Region {
    pub fn triangle([a, b, c]: [[i8; 3]; 3]) -> Self {
        let rows = vec![vec![1, 0, 0], vec![0, 1, 0], vec![-1, -1, 1]];
        Self { origin: a, spans: vec![minus(b, a), minus(c, a)], rows }
    }

    pub fn plane(points: [[i8; 3]; 3]) -> Self {
        Self { rows: Vec::new(), ..Self::triangle(points) }
    }

    pub fn ray(origin: [i8; 3], step: [i8; 3]) -> Self {
        Self { origin, spans: vec![step], rows: vec![vec![1, 0]] }
    }

    pub fn aabb(min: [i8; 3], [x, y, z]: [i8; 3]) -> Self {
        let lows = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]];
        let highs = [[-1, 0, 0, 1], [0, -1, 0, 1], [0, 0, -1, 1]];
        let rows = lows.into_iter().chain(highs).map(Vec::from).collect();
        Self { origin: min, spans: vec![[x, 0, 0], [0, y, 0], [0, 0, z]], rows }
    }

    /// Decides exactly whether two regions share a point, by Fourier–Motzkin elimination.
    pub fn meets(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.spans.len(), other.spans.len());
        let mut rows = BTreeSet::new();
        for row in &self.rows {
            rows.insert([&row[..ours], &vec![0; theirs], &row[ours..]].concat());
        }
        rows.extend(other.rows.iter().map(|row| [&vec![0; ours], &row[..]].concat()));
        for axis in 0..3 {
            let spans = self.spans.iter().map(|span| span[axis]);
            let terms = spans.chain(other.spans.iter().map(|span| -span[axis]));
            let row = terms.chain([self.origin[axis] - other.origin[axis]]).map(i128::from);
            rows.extend([row.clone().collect(), row.map(|term| -term).collect()]);
        }
        for _ in 0..ours + theirs {
            rows = eliminate_first(&rows);
        }
        rows.iter().all(|row| row[0] >= 0)
    }
}

fn eliminate_first(rows: &BTreeSet<Vec<i128>>) -> BTreeSet<Vec<i128>> {
    fn divisor(a: i128, b: i128) -> i128 {
        if b == 0 { a.abs() } else { divisor(b, a % b) }
    }
    let with_sign = |sign: i128| rows.iter().filter(move |row| row[0].signum() == sign);
    let combine = |low: &[i128], high: &[i128]| {
        let row: Vec<_> = (1..low.len()).map(|at| high[at] * low[0] - low[at] * high[0]).collect();
        let common = row.iter().copied().fold(0, divisor).max(1);
        row.into_iter().map(|term| term / common).collect()
    };
    let pairs = with_sign(1).flat_map(|low| with_sign(-1).map(move |high| combine(low, high)));
    with_sign(0).map(|row| row[1..].to_vec()).chain(pairs).collect()
}
