//! The meshes that benchmarks share: real ones from `GRAVER_MODELS`, or generated stand-ins.

use std::collections::HashMap;
use std::f32::consts::{PI, TAU};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Once;

/// An indexed triangle mesh with positions only.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// The vertices.
    pub positions: Vec<[f32; 3]>,
    /// Counter-clockwise indices into `positions`.
    pub triangles: Vec<[u32; 3]>,
}

/// Returns the path of a file under `GRAVER_MODELS`, if that is set.
pub fn real(name: &str) -> Option<PathBuf> {
    std::env::var_os("GRAVER_MODELS").map(|folder| Path::new(&folder).join(name))
}

/// Returns the Stanford bunny, or says so and returns a lumpy ball of its size and triangle count.
///
/// # Panics
/// If `GRAVER_MODELS` is set and holds no `bunny/bunny.obj`.
pub fn bunny() -> Model {
    static WARNING: Once = Once::new();
    let Some(path) = real("bunny/bunny.obj") else {
        WARNING.call_once(|| {
            eprintln!("GRAVER_MODELS is not set: `bunny` and `dense` are a generated ball");
        });
        return lumpy_ball();
    };
    Model::load(&path)
}

/// Returns the bunny subdivided twice: 1.11 million triangles.
pub fn dense() -> Model {
    bunny().subdivided().subdivided()
}

impl Model {
    /// Reads the positions and triangles of an OBJ file's first object.
    ///
    /// # Panics
    /// If the file cannot be read.
    pub fn load(path: &Path) -> Self {
        let options = tobj::LoadOptions { triangulate: true, ..Default::default() };
        let (models, _) = tobj::load_obj(path, &options)
            .unwrap_or_else(|error| panic!("{}: {error}; check GRAVER_MODELS", path.display()));
        let mesh = &models[0].mesh;
        Self {
            positions: mesh.positions.as_chunks().0.to_vec(),
            triangles: mesh.indices.as_chunks().0.to_vec(),
        }
    }

    /// Splits each triangle in four at the midpoints of its edges, which neighbours share.
    pub fn subdivided(&self) -> Self {
        let mut positions = self.positions.clone();
        let mut midpoints = HashMap::new();
        let mut midpoint = |a: u32, b: u32| {
            *midpoints.entry((a.min(b), a.max(b))).or_insert_with(|| {
                let (a, b) = (positions[a as usize], positions[b as usize]);
                positions.push(std::array::from_fn(|axis| (a[axis] + b[axis]) / 2.0));
                positions.len() as u32 - 1
            })
        };
        let split = |&[a, b, c]: &[u32; 3]| {
            let (ab, bc, ca) = (midpoint(a, b), midpoint(b, c), midpoint(c, a));
            [[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]
        };
        let triangles = self.triangles.iter().flat_map(split).collect();
        Self { positions, triangles }
    }

    /// Writes the mesh as an OBJ file.
    pub fn save(&self, path: &Path) -> std::io::Result<()> {
        let mut file = BufWriter::new(std::fs::File::create(path)?);
        for [x, y, z] in &self.positions {
            writeln!(file, "v {x} {y} {z}")?;
        }
        for [a, b, c] in &self.triangles {
            writeln!(file, "f {} {} {}", a + 1, b + 1, c + 1)?;
        }
        file.flush()
    }
}

/// Returns a point of a ball in the bunny's place, by its angles from the top and round the axis.
pub fn on_lumpy_ball(down: f32, around: f32) -> [f32; 3] {
    let radius = 0.062 + 0.012 * (5.0 * down).sin() * (4.0 * around).cos() * down.sin();
    let across = radius * down.sin();
    [across * around.sin() - 0.017, radius * down.cos() + 0.11, across * around.cos()]
}

fn lumpy_ball() -> Model {
    const RINGS: u32 = 132;
    const SEGMENTS: u32 = 263;
    let mut model = Model::default();
    for ring in 0..=RINGS {
        for segment in 0..SEGMENTS {
            let down = PI * (ring as f32 + 0.5) / (RINGS + 1) as f32;
            let around = TAU * segment as f32 / SEGMENTS as f32;
            model.positions.push(on_lumpy_ball(down, around));
            if ring < RINGS {
                let (a, b) =
                    (ring * SEGMENTS + segment, ring * SEGMENTS + (segment + 1) % SEGMENTS);
                model.triangles.extend([[a, a + SEGMENTS, b], [b, a + SEGMENTS, b + SEGMENTS]]);
            }
        }
    }
    model
}
