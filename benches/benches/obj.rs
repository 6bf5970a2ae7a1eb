//! Parsing, triangulating and writing OBJ text in memory.

use std::f64::consts::TAU;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use graver_benches::obj_files::Style;
use graver_objparse::{Mesh, Obj, parse, triangulate};

fn text(style: Style, bytes: usize) -> Vec<u8> {
    let mut text = Vec::new();
    style.write(bytes, &mut text).unwrap();
    text
}

fn views(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("obj");
    group.sample_size(20);
    let large = Style::ALL.map(|(name, style)| (name, text(style, 10_000_000)));
    for (name, text) in large.into_iter().chain([("small", text(Style::Full, 20_000))]) {
        group.throughput(Throughput::Bytes(text.len() as u64));
        group.bench_function(format!("mesh/{name}"), |b| b.iter(|| parse::<Mesh>(&text).unwrap()));
        group.bench_function(format!("as written/{name}"), |b| {
            b.iter(|| parse::<Obj>(&text).unwrap())
        });
        let obj: Obj = parse(&text).unwrap();
        group.bench_function(format!("write/{name}"), |b| {
            b.iter(|| obj.write(std::io::sink()).unwrap())
        });
    }
}

fn polygons(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("triangulate");
    group.sample_size(20);
    for corners in [16, 1024, 65_536] {
        let star = |corner: u32| {
            let (sin, cos) = (TAU * f64::from(corner) / f64::from(corners)).sin_cos();
            let radius = f64::from(1 + corner % 2);
            [radius * cos, radius * sin, 0.0]
        };
        let star: Vec<_> = (0..corners).map(star).collect();
        group.throughput(Throughput::Elements(corners.into()));
        group.bench_function(format!("star/{corners}"), |b| b.iter(|| triangulate(&star)));
    }
}

criterion_group!(benches, views, polygons);
criterion_main!(benches);
