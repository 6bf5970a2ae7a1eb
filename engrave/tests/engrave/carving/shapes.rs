//! Models to carve.

use std::f32::consts::{PI, TAU};

use graver_engrave::projection::{Placement, Projector};
use graver_engrave::{Artwork, CarveOptions, Carving, Error, carve};

#[derive(Clone, Debug, Default)]
pub struct Shape {
    pub positions: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

impl Shape {
    pub fn cuboid(min: [f32; 3], max: [f32; 3]) -> Self {
        let corner = |i: usize| [0, 1, 2].map(|axis| [min, max][i >> axis & 1][axis]);
        let sides =
            [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
        let triangles = sides.map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).concat();
        Self { positions: (0..8).map(corner).collect(), triangles }
    }

    pub fn cube() -> Self {
        Self::cuboid([-20.0; 3], [20.0; 3])
    }

    /// Turns a profile of (radius, y), which runs upward on the outside, about the y axis.
    pub fn lathe(profile: &[[f32; 2]], segments: u32) -> Self {
        let ring = |&[radius, y]: &[f32; 2]| {
            let angles = (0..segments).map(move |i| TAU * i as f32 / segments as f32);
            angles.map(move |angle| [radius * angle.sin(), y, radius * angle.cos()])
        };
        let quads = (0..(profile.len() as u32 - 1) * segments).flat_map(|a| {
            let b = a - a % segments + (a + 1) % segments;
            [[a, b, b + segments], [a, b + segments, a + segments]]
        });
        Self { positions: profile.iter().flat_map(ring).collect(), triangles: quads.collect() }
    }

    pub fn sphere(segments: u32) -> Self {
        let rings = segments / 2;
        let profile = (0..=rings).map(|i| {
            let (sin, cos) = (PI * i as f32 / rings as f32).sin_cos();
            [if i % rings == 0 { 0.0 } else { 20.0 * sin }, -20.0 * cos]
        });
        Self::lathe(&profile.collect::<Vec<_>>(), segments)
    }

    pub fn cylinder() -> Self {
        Self::lathe(&[[0.0, -20.0], [15.0, -20.0], [15.0, 20.0], [0.0, 20.0]], 48)
    }

    /// A cup of radius 20 whose wall is 2 thick.
    pub fn cup() -> Self {
        let profile =
            [[0.0, -20.0], [20.0, -20.0], [20.0, 20.0], [18.0, 20.0], [18.0, -18.0], [0.0, -18.0]];
        Self::lathe(&profile, 64)
    }

    /// A sphere with lumps that hide one another from most sides.
    pub fn lumpy() -> Self {
        Self::sphere(64).mapped(|[x, y, z]| {
            let swell = 1.0 + 0.3 * (x * 0.3).sin() * (y * 0.25 + 1.0).sin() * (z * 0.3).cos();
            [x * swell, y * swell, z * swell]
        })
    }

    /// Keenan Crane's cow from `GRAVER_MODELS`.
    pub fn spot() -> Self {
        let folder = std::env::var_os("GRAVER_MODELS").expect("GRAVER_MODELS names no real models");
        let path = std::path::Path::new(&folder).join("spot/spot_triangulated.obj");
        let mut shape = Self::default();
        for line in std::fs::read_to_string(path).unwrap().lines() {
            match line.split([' ', '/']).collect::<Vec<_>>()[..] {
                ["v", x, y, z] => shape.positions.push([x, y, z].map(|word| word.parse().unwrap())),
                ["f", a, _, b, _, c, _] => {
                    shape.triangles.push([a, b, c].map(|word| word.parse::<u32>().unwrap() - 1));
                }
                _ => {}
            }
        }
        shape
    }

    pub fn mapped(self, change: impl Fn([f32; 3]) -> [f32; 3]) -> Self {
        Self { positions: self.positions.into_iter().map(change).collect(), ..self }
    }

    pub fn inverted(mut self) -> Self {
        self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        self
    }

    pub fn beside(mut self, other: Self) -> Self {
        let offset = self.positions.len() as u32;
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|i| i + offset)));
        self.positions.extend(other.positions);
        self
    }

    /// Gives each triangle its own vertices, as an STL file does.
    pub fn soup(corners: impl Iterator<Item = [[f32; 3]; 3]>) -> Self {
        let positions: Vec<_> = corners.flatten().collect();
        let triangles = (0..positions.len() as u32).step_by(3).map(|i| [i, i + 1, i + 2]).collect();
        Self { positions, triangles }
    }

    pub fn corners(&self) -> impl ExactSizeIterator<Item = [[f32; 3]; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|i| self.positions[i as usize]))
    }

    pub fn projector(&self, artwork: &Artwork, placement: Placement) -> Projector {
        placement.projector(artwork.aspect(), &self.positions, &self.triangles).unwrap()
    }

    pub fn carve(
        &self,
        artwork: &Artwork,
        projector: &Projector,
        options: CarveOptions,
    ) -> Result<Carving, Error> {
        carve(&self.positions, &self.triangles, artwork, projector, &options)
    }
}

impl From<&Carving> for Shape {
    fn from(carving: &Carving) -> Self {
        Self { positions: carving.positions.clone(), triangles: carving.triangles.clone() }
    }
}
