//! Path traces a field of instanced balls and boxes, and counts the rays that hit what they left.
//!
//! `cargo run --release -p graver-geometry --example path_tracer -- PICTURE.ppm [DISTANCE]`
//!
//! `DISTANCE` moves the whole scene that far from the origin along each axis.

use std::error::Error;

use fastrand::Rng;
use graver_geometry::nalgebra::{Matrix4, Point3, Vector3};
use graver_geometry::{Aabb, Bvh, Instance, InstanceTree, Mesh, MeshHit, Ray, Side, Sphere};

const SUN: Vector3<f32> = Vector3::new(-0.48, 0.6, 0.64);
const SUNLIGHT: Vector3<f32> = Vector3::new(0.85, 0.75, 0.6);
const SKY: Vector3<f32> = Vector3::new(0.4, 0.5, 0.65);
const BOUNCES: usize = 4;

/// What a hit's instance index stands for.
struct Object<'a> {
    mesh: &'a Mesh,
    albedo: Vector3<f32>,
}

struct Tracer<'a> {
    tree: InstanceTree<&'a Bvh>,
    objects: Vec<Object<'a>>,
    random: Rng,
    counts: Counts,
}

#[derive(Default)]
pub(crate) struct Counts {
    /// The rays that left a surface.
    pub(crate) rays: u64,
    /// Those that hit the same object, which no ray that leaves a convex one should.
    pub(crate) self_hits: u64,
}

impl Tracer<'_> {
    fn radiance(&mut self, mut ray: Ray) -> Result<Vector3<f32>, Box<dyn Error>> {
        let (mut light, mut weight) = (Vector3::zeros(), Vector3::repeat(1.0));
        let mut found = self.tree.closest_hit(&ray);
        for _ in 0..BOUNCES {
            let Some((index, hit)) = found else { return Ok(light + weight.component_mul(&SKY)) };
            let Object { mesh, albedo } = self.objects[index as usize];
            let instance = self.tree.get(index).ok_or("a hit names an instance")?;
            let surface = instance.surface(mesh, &hit).ok_or("a hit names a triangle")?;
            if hit.side == Side::Back {
                // Where two objects touch, rounding has put a ray inside one. No light gets there.
                break;
            }
            let normal = surface.normal;
            weight = weight.component_mul(&albedo);
            if normal.dot(&SUN) > 0.0 && self.cast(&surface.ray(SUN)?, index).is_none() {
                light += weight.component_mul(&SUNLIGHT) * normal.dot(&SUN);
            }
            // A point on a unit ball that touches the surface gives a cosine-weighted direction.
            ray = surface.ray(normal + on_sphere(&mut self.random) * 0.999)?;
            found = self.cast(&ray, index);
        }
        Ok(light)
    }

    fn cast(&mut self, ray: &Ray, from: u32) -> Option<(u32, MeshHit)> {
        let found = self.tree.closest_hit(ray);
        self.counts.rays += 1;
        self.counts.self_hits += u64::from(found.is_some_and(|(index, _)| index == from));
        found
    }
}

fn on_sphere(random: &mut Rng) -> Vector3<f32> {
    let (z, (y, x)) = (random.f32() * 2.0 - 1.0, (random.f32() * std::f32::consts::TAU).sin_cos());
    Vector3::new(x, y, 0.0) * (1.0 - z * z).sqrt() + Vector3::z() * z
}

/// Returns the picture as rows of RGB bytes.
pub(crate) fn render(
    [width, height]: [u16; 2],
    samples: u16,
    distance: f32,
) -> Result<(Vec<u8>, Counts), Box<dyn Error>> {
    let meshes = [
        Aabb::cube([0.0; 3], 1.4)?.tessellate().mesh,
        Sphere::new([0.0; 3], 1.0)?.tessellate(48, 24)?.mesh,
    ];
    let (bvhs, center) = (meshes.each_ref().map(Bvh::new), Vector3::repeat(distance));
    let (mut tree, mut random) = (InstanceTree::default(), Rng::with_seed(1));
    let ground = Matrix4::new_nonuniform_scaling(&[60.0, 1.0, 60.0].into());
    tree.insert(Instance::new(
        &bvhs[0],
        ground.append_translation(&(center - Vector3::y() * 0.7)),
    )?)?;
    let mut objects = vec![Object { mesh: &meshes[0], albedo: Vector3::repeat(0.6) }];
    for (x, z) in (-10..=10i8).flat_map(|x| (-10..=10i8).map(move |z| (f32::from(x), f32::from(z))))
    {
        let (kind, size) = (random.usize(..2), 0.5 + 0.6 * random.f32());
        let turned = Matrix4::new_rotation(Vector3::y() * random.f32() * 6.0).append_scaling(size);
        let place = Vector3::new(3.0 * x, size * [0.7, 1.0][kind], 3.0 * z);
        tree.insert(Instance::new(&bvhs[kind], turned.append_translation(&(center + place)))?)?;
        let albedo = Vector3::from_fn(|_, _| 0.15 + 0.75 * random.f32());
        objects.push(Object { mesh: &meshes[kind], albedo });
    }

    let mut tracer = Tracer { tree, objects, random, counts: Counts::default() };
    let eye = Point3::from(center) + Vector3::new(1.5, 7.0, 14.0);
    let (forward, down) = (Vector3::new(0.0, -0.6, -0.8), Vector3::new(0.0, -0.8, 0.6));
    let mut pixels = Vec::new();
    for (column, row) in (0..height).flat_map(|row| (0..width).map(move |column| (column, row))) {
        let mut sum = Vector3::zeros();
        for _ in 0..samples {
            let [x, y] = [(column, width), (row, height)].map(|(pixel, size)| {
                (f32::from(pixel) + tracer.random.f32() - f32::from(size) / 2.0) / f32::from(width)
            });
            sum += tracer.radiance(Ray::new(eye, forward + Vector3::x() * x + down * y)?)?;
        }
        pixels.extend(
            sum.iter().map(|sum| ((sum / f32::from(samples)).powf(1.0 / 2.2) * 255.0) as u8),
        );
    }
    Ok((pixels, tracer.counts))
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let path = arguments.next().ok_or("give the picture's path, such as field.ppm")?;
    let distance = arguments.next().map_or(Ok(0.0), |number| number.parse())?;
    let (pixels, Counts { rays, self_hits }) = render([640, 400], 32, distance)?;
    std::fs::write(&path, [b"P6 640 400 255\n", &pixels[..]].concat())?;
    println!("{self_hits} of {rays} rays hit the object that they left");
    Ok(())
}
