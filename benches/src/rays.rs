//! The scenes, rays and shapes of the geometry benchmarks. All are seeded.

use std::f32::consts::TAU;

use fastrand::Rng;
use graver_geometry::nalgebra::{Matrix4, Point3, Vector3};
use graver_geometry::{Aabb, Mesh, Plane, Ray, Sphere, Triangle};

use crate::models::{self, Model};

/// A mesh, and a camera that looks at it.
#[derive(Debug)]
pub struct Subject {
    /// The triangles.
    pub mesh: Mesh,
    bounds: Aabb,
    eye: Point3<f32>,
    /// Half the width of the view at unit distance.
    spread: f32,
}

impl Subject {
    /// Returns `bunny`, `dense` or, for any other name, the hall.
    ///
    /// # Panics
    /// If a model cannot be read or is empty.
    pub fn named(name: &str) -> Self {
        let (Model { positions, triangles }, from, spread) = match name {
            "bunny" => (models::bunny(), [0.5, 0.4, 1.7], 0.33),
            "dense" => (models::dense(), [0.5, 0.4, 1.7], 0.33),
            _ => (hall(), [0.1, -0.3, 0.45], 0.7),
        };
        let mesh = Mesh::new(positions, triangles).unwrap();
        let bounds = mesh.bounds().unwrap();
        Self {
            mesh,
            bounds,
            eye: bounds.center() + bounds.size().component_mul(&Vector3::from(from)),
            spread,
        }
    }

    /// Returns the bunny with a camera over a field of its copies, and the matrices of those: 100 by
    /// 100 on rolling ground, each turned, tilted and scaled.
    pub fn forest() -> (Self, Vec<Matrix4<f32>>) {
        let (bunny, mut random) = (Self::named("bunny"), Rng::with_seed(9));
        let unit = Matrix4::new_translation(&-bunny.bounds.center().coords)
            .append_scaling(bunny.bounds.size().max().recip());
        let place = |index: u16| {
            let [x, z] = [index % 100, index / 100].map(|it| 1.5 * f32::from(it));
            let ground = Vector3::new(x, 3.0 * (x / 11.0).sin() * (z / 17.0).cos(), z);
            let turn = vector(&mut random).component_mul(&Vector3::new(0.3, 3.0, 0.3));
            let sized = Matrix4::new_rotation(turn).append_scaling(0.8 + 0.7 * random.f32());
            sized.append_translation(&(ground + vector(&mut random) * 0.4)) * unit
        };
        let matrices: Vec<_> = (0..10_000).map(place).collect();
        let boxes = matrices.iter().flat_map(|matrix| bunny.bounds.transformed(matrix));
        let bounds = boxes.reduce(|all, one| all.union(&one)).unwrap_or(bunny.bounds);
        let eye = bounds.center() + Vector3::new(30.0, 22.0, 55.0);
        (Self { bounds, eye, spread: 0.33, ..bunny }, matrices)
    }

    /// Returns the rays through a square picture, in blocks of 4 × 4 within tiles of 16 × 16.
    pub fn primary_rays(&self, side: usize) -> Vec<Ray> {
        let forward = (self.bounds.center() - self.eye).normalize();
        let right = forward.cross(&Vector3::y()).normalize();
        let offset = |pixel: usize| ((2 * pixel + 1) as f32 / side as f32 - 1.0) * self.spread;
        let ray = |index| {
            let [x, y] = pixel(index, side);
            Ray::new(self.eye, forward + right * offset(x) + forward.cross(&right) * offset(y))
        };
        (0..side * side).flat_map(ray).collect()
    }

    /// Returns segments between random points in the mesh's bounds, as lines of sight.
    pub fn segments(&self, count: usize) -> Vec<Ray> {
        let mut random = Rng::with_seed(1);
        let half = self.bounds.size() / 2.0;
        let mut point = || self.bounds.center() + half.component_mul(&vector(&mut random));
        (0..count).flat_map(|_| Ray::between(point(), point())).collect()
    }

    /// Returns the same segments, carried on without end.
    pub fn incoherent_rays(&self, count: usize) -> Vec<Ray> {
        self.segments(count).iter().flat_map(|ray| ray.with_range(0.0..=f32::INFINITY)).collect()
    }
}

/// Returns the column and row of one of [`Subject::primary_rays`].
pub fn pixel(index: usize, side: usize) -> [usize; 2] {
    let (tile, block, tiles) = (index / 256, index / 16 % 16, side / 16);
    [
        tile % tiles * 16 + block % 4 * 4 + index % 4,
        tile / tiles * 16 + block / 4 * 4 + index / 4 % 4,
    ]
}

pub(crate) fn vector(random: &mut Rng) -> Vector3<f32> {
    Vector3::from_fn(|_, _| random.f32() * 2.0 - 1.0)
}

/// Returns an interior: walls of two triangles each, columns and slanting cables of long thin
/// ones, and chandeliers of tiny ones.
fn hall() -> Model {
    let (mut hall, mut random) = (Model::default(), Rng::with_seed(2));
    let mut add = |mesh: Mesh| {
        let first = hall.positions.len() as u32;
        hall.positions.extend(mesh.positions());
        hall.triangles.extend(mesh.triangles().iter().map(|indices| indices.map(|at| first + at)));
    };
    add(Aabb::new([-10.0, 0.0, -30.0], [10.0, 12.0, 30.0]).unwrap().tessellate().mesh);
    for z in (-27..=27i8).step_by(6).map(f32::from) {
        let lamp = Point3::new(0.0, 7.0, z);
        for x in [-6.0, 6.0] {
            add(Aabb::new([x - 0.9, 0.01, z - 0.9], [x + 0.9, 0.6, z + 0.9])
                .unwrap()
                .tessellate()
                .mesh);
            add(rod([x, 0.5, z].into(), [x, 11.9, z].into(), 0.6, 128));
            add(rod([x, 9.0, z].into(), [-x / 3.0, 11.9, z].into(), 0.15, 16));
            for reach in [-2.5, 2.5] {
                add(rod(lamp, [x, 11.9, z + reach].into(), 0.015, 8));
            }
        }
        for _ in 0..100 {
            let bead = Sphere::new(
                lamp + vector(&mut random).component_mul(&Vector3::new(1.2, 0.6, 1.2)),
                0.07,
            );
            add(bead.unwrap().tessellate(16, 8).unwrap().mesh);
        }
    }
    hall
}

fn rod(from: Point3<f32>, to: Point3<f32>, radius: f32, sides: u32) -> Mesh {
    let across = (to - from).cross(&Vector3::z()).normalize() * radius;
    let other = (to - from).normalize().cross(&across);
    let positions = (0..sides).flat_map(|side| {
        let (sine, cosine) = (TAU * side as f32 / sides as f32).sin_cos();
        [from, to].map(|end| (end + across * cosine + other * sine).into())
    });
    let triangles = (0..sides).flat_map(|side| {
        let (this, next) = (2 * side, 2 * ((side + 1) % sides));
        [[this, next, next + 1], [this, next + 1, this + 1]]
    });
    Mesh::new(positions.collect(), triangles.collect()).unwrap()
}

/// Random rays, and shapes of every kind near the origin that they may or may not hit.
#[derive(Debug)]
pub struct Targets {
    /// The rays.
    pub rays: Vec<Ray>,
    /// The three points from which each shape is made.
    pub points: Vec<[[f32; 3]; 3]>,
}

impl Default for Targets {
    fn default() -> Self {
        let mut random = Rng::with_seed(3);
        let mut target = |_| {
            let origin = vector(&mut random).normalize() * 3.0;
            let ray = Ray::new(origin, vector(&mut random) * 1.2 - origin).unwrap();
            (ray, [(); 3].map(|()| <[f32; 3]>::from(vector(&mut random))))
        };
        let (rays, points) = (0..1024).map(&mut target).unzip();
        Self { rays, points }
    }
}

impl Targets {
    /// Returns planes through each second point that face along the first.
    pub fn planes(&self) -> Vec<Plane> {
        self.points.iter().flat_map(|&[a, b, _]| Plane::new(b, a)).collect()
    }

    /// Returns spheres about each second point, with the length of the first as radius.
    pub fn spheres(&self) -> Vec<Sphere> {
        self.points.iter().flat_map(|&[a, b, _]| Sphere::new(b, Vector3::from(a).norm())).collect()
    }

    /// Returns the boxes round each three points.
    pub fn boxes(&self) -> Vec<Aabb> {
        self.points.iter().copied().flat_map(Aabb::from_points).collect()
    }

    /// Returns the triangles through each three points.
    pub fn triangles(&self) -> Vec<Triangle> {
        self.points.iter().flat_map(|&[a, b, c]| Triangle::new(a, b, c)).collect()
    }
}
