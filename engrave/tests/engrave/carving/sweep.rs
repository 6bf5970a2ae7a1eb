//! Seeded carves of every kind, written as STL files and read back.
//!
//! `GRAVER_SWEEP_FILES` names a folder to keep the files in, and `GRAVER_SWEEP_SEEDS` (such as
//! `0..5000`) chooses other carves for the full sweep.

use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use graver_engrave::projection::{Angle, Placement, Wrap};
use graver_engrave::{CarveOptions, Relief};

use super::oracle::{check_relief, is_closed, volume};
use super::shapes::Shape;
use crate::set;

const LATIN: [&str; 5] = ["Ada", "No. 042", "B8&g", "Wave\n@ 1%", "HILT"];
const CHINESE: [&str; 4] = ["雕刻", "当", "雕龍畫鳳", "回 B8"];
const WRAPS: [Wrap; 3] = [Wrap::Flat, Wrap::Cylinder, Wrap::Sphere];

fn through_stl(shape: &Shape, path: &Path) -> Shape {
    let facets = shape.corners().map(|corners| stl_io::Triangle {
        normal: stl_io::Normal::new([0.0; 3]),
        vertices: corners.map(stl_io::Vertex::new),
    });
    let mut bytes = Vec::new();
    stl_io::write_stl(&mut bytes, facets).unwrap();
    std::fs::write(path, bytes).unwrap();
    let mut file = File::open(path).unwrap();
    let facets = stl_io::create_stl_reader(&mut file).unwrap();
    Shape::soup(facets.map(|facet| facet.unwrap().vertices.map(|vertex| vertex.0)))
}

/// Half the placements are square to the model, where edges coincide, and half are askew.
fn placement(random: &mut Rng, wrap: Wrap, size: f32) -> Placement {
    let upright = Placement::default().with_wrap(wrap);
    if random.bool() {
        let sides = [[0.0, 0.0, 1.0], [1.0, 0.0, 0.0], [-1.0, 0.0, 1.0], [0.0, 1.0, 0.0]];
        let from = sides[random.usize(..if wrap == Wrap::Cylinder { 3 } else { 4 })];
        return upright
            .with_from(from)
            .with_rotation(Angle::from_degrees(90.0) * f32::from(random.u8(..2)));
    }
    let mut signed = || random.f32() * 2.0 - 1.0;
    let askew = upright
        .with_from([signed(), signed(), signed()])
        .with_at([signed(), signed(), signed()].map(|share| share * size * 0.05))
        .with_rotation(Angle::from_degrees(signed() * 180.0));
    // On a flat wrap, this often overhangs.
    if random.bool() {
        askew.with_width(
            size * (0.2 + random.f32() * 0.4) * if wrap == Wrap::Flat { 2.5 } else { 1.0 },
        )
    } else {
        askew
    }
}

fn sweep(seeds: Range<usize>, last_shape: Shape, scripts: &[&[&str]]) {
    let scratch = tempfile::tempdir().unwrap();
    let folder =
        std::env::var_os("GRAVER_SWEEP_FILES").map_or(scratch.path().into(), PathBuf::from);
    let shapes = [Shape::cube(), Shape::sphere(48), Shape::cylinder(), last_shape];
    let (count, mut inked) = (seeds.len(), 0);
    for seed in seeds {
        // Every combination comes round in 48 seeds.
        let (shape, wrap) = (&shapes[seed % 4], WRAPS[seed / 4 % 3]);
        let (relief, sign) = [(Relief::Cut, -1.0), (Relief::Raised, 1.0)][seed / 12 % 2];
        let mut random = Rng::with_seed(seed as u64);
        let text = *random.choice(scripts[seed / 24 % scripts.len()]).unwrap();
        let size =
            2.0 * shape.positions.as_flattened().iter().fold(0.0_f32, |most, x| most.max(x.abs()));
        let depth = size * (0.005 + random.f32() * 0.03);
        println!("seed {seed}: {text:?}, {wrap}, {relief:?} by {depth}");

        let artwork = set(text);
        let projector = shape.projector(&artwork, placement(&mut random, wrap, size));
        let options = CarveOptions::default().with_depth(depth).with_relief(relief);
        let carved = shape.carve(&artwork, &projector, options).unwrap();
        let read = through_stl(&Shape::from(&carved), &folder.join(format!("{seed:03}.stl")));
        assert!(is_closed(&read));
        // Some readers, such as trimesh, join by a fine grid instead.
        let cell = f64::from(size) * 1e-8;
        let snap = |value: f32| ((f64::from(value) / cell).round() * cell) as f32;
        assert!(is_closed(&Shape::soup(read.corners().map(|ends| ends.map(|at| at.map(snap))))));
        assert!((volume(&read) - volume(shape)) * f64::from(sign) > 0.0);
        inked += check_relief(shape, &read, &artwork, &projector, depth * sign, 24);
    }
    assert!(inked > count * 2, "only {inked} rays met ink");
}

#[test]
fn every_shape_wrap_and_relief_is_closed() {
    sweep(0..24, Shape::lumpy(), &[&LATIN]);
}

#[test]
#[ignore = "needs a Chinese font, such as Debian's fonts-wqy-microhei, and real models in GRAVER_MODELS"]
fn two_hundred_carves_of_shapes_and_a_real_model_are_closed() {
    let seeds = std::env::var("GRAVER_SWEEP_SEEDS").unwrap_or_else(|_| "0..200".to_owned());
    let (first, end) = seeds.split_once("..").unwrap();
    sweep(first.parse().unwrap()..end.parse().unwrap(), Shape::spot(), &[&LATIN, &CHINESE]);
}
