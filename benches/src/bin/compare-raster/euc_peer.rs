//! The lit scenes in euc, which has one thread, no indices and a scalar fragment shader.

use std::array::from_fn;

use euc::buffer::Buffer2d;
use euc::rasterizer::Triangles;
use euc::{Pipeline, Target};
use graver_benches::raster::{HEIGHT, Scene, Vertex, WIDTH};

type Triple = (f32, f32, f32);

struct Phong<'a>(&'a Scene);

fn dot(a: [f32; 3], b: [f32; 3]) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn unit(vector: [f32; 3]) -> [f32; 3] {
    let scale = dot(vector, vector).sqrt().recip();
    vector.map(|part| part * scale)
}

impl Pipeline for Phong<'_> {
    type Vertex = Vertex;
    type VsOut = (Triple, Triple);
    type Pixel = [u8; 4];

    #[inline(always)]
    fn vert(&self, &[x, y, z, nx, ny, nz]: &Vertex) -> ([f32; 4], Self::VsOut) {
        (self.0.to_clip([x, y, z]), ((x, y, z), (nx, ny, nz)))
    }

    #[inline(always)]
    fn frag(&self, &((x, y, z), normal): &Self::VsOut) -> [u8; 4] {
        let (normal, to_light) = (unit(normal.into()), unit([2.0 - x, 3.0 - y, 2.0 - z]));
        let facing = dot(normal, to_light);
        let reflected = from_fn(|axis| 2.0 * facing * normal[axis] - to_light[axis]);
        let highlight = dot(reflected, unit([-x, -y, -z])).max(0.0).powf(32.0);
        let channel =
            |base: f32| ((base * (0.1 + facing.max(0.0)) + 0.5 * highlight) * 255.0 + 0.5) as u8;
        [channel(0.8), channel(0.6), channel(0.4), 255]
    }
}

pub struct Euc<'a> {
    scene: &'a Scene,
    corners: Vec<Vertex>,
    color: Buffer2d<[u8; 4]>,
    depth: Buffer2d<f32>,
}

impl<'a> Euc<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let corners =
            scene.triangles.as_flattened().iter().map(|&index| scene.vertices[index as usize]);
        let size = [WIDTH as usize, HEIGHT as usize];
        let (color, depth) = (Buffer2d::new(size, [0; 4]), Buffer2d::new(size, 1.0));
        Self { scene, corners: corners.collect(), color, depth }
    }

    pub fn frame(&mut self) {
        self.color.clear([0; 4]);
        self.depth.clear(1.0);
        Phong(self.scene).draw::<Triangles<_>, _>(
            &self.corners,
            &mut self.color,
            Some(&mut self.depth),
        );
    }

    pub fn pixels(&self) -> &[u8] {
        self.color.as_ref().as_flattened()
    }
}
