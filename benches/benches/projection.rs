//! Building matrices and cameras, and projecting points in bulk.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use graver_projection::nalgebra::Matrix4;
use graver_projection::{
    Angle, Camera, Convention, Placement, Projection, Viewport, Wrap, look_at,
};

const UP: [f32; 3] = [0.0, 1.0, 0.0];
const POINTS: u16 = 10_000;

fn building(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("build");
    let perspective = || {
        let angle = Angle::from_radians(black_box(1.0_f32));
        Projection::perspective(angle, black_box(1.5), black_box(0.1..100.0), Convention::WGPU)
            .unwrap()
    };
    group.bench_function("perspective", |bencher| bencher.iter(|| perspective().matrix()));
    group.bench_function("perspective, by nalgebra", |bencher| {
        bencher.iter(|| {
            Matrix4::new_perspective(
                black_box(1.5_f32),
                black_box(1.0),
                black_box(0.1),
                black_box(100.0),
            )
        });
    });
    let projection = perspective();
    group.bench_function("inverse", |bencher| bencher.iter(|| black_box(&projection).inverse()));
    group.bench_function("look-at", |bencher| {
        bencher.iter(|| {
            look_at(black_box([3.0, 2.0, 9.0]), black_box([0.0; 3]), UP, Convention::WGPU)
        });
    });
    let camera = Camera::looking_from([1.0, 1.0, 2.0], UP).unwrap();
    group.bench_function("frame a box", |bencher| {
        bencher.iter(|| black_box(camera).frame_box(black_box([0.0; 3]), [1.0, 2.0, 3.0], 0.05));
    });
}

fn bulk(criterion: &mut Criterion) {
    let helix = |turn: f32| [turn.sin(), turn / f32::from(POINTS), turn.cos()];
    let points: Vec<_> = (0..POINTS).map(f32::from).map(helix).collect();
    let camera = Camera::look_at([3.0, 2.0, 9.0], [0.0; 3], UP).unwrap();
    let screen = camera.screen(Viewport::new(1024, 1024).unwrap(), Convention::WGPU);
    let pixels: Vec<_> = points.iter().filter_map(|&point| screen.project(point)).collect();

    let mut group = criterion.benchmark_group("bulk");
    group.throughput(Throughput::Elements(POINTS.into()));
    group.bench_function("project", |bencher| {
        bencher
            .iter(|| Vec::from_iter(black_box(&points).iter().map(|&point| screen.project(point))));
    });
    group.bench_function("project, by nalgebra", |bencher| {
        let matrix = camera.view_projection(Convention::WGPU);
        bencher.iter(|| {
            Vec::from_iter(
                black_box(&points).iter().map(|&point| matrix.transform_point(&point.into())),
            )
        });
    });
    group.bench_function("unproject", |bencher| {
        bencher.iter(|| {
            Vec::from_iter(black_box(&pixels).iter().map(|&pixel| screen.unproject(pixel)))
        });
    });
    group.bench_function("rays", |bencher| {
        let rays = screen.rays();
        bencher
            .iter(|| Vec::from_iter(black_box(&pixels).iter().map(|at| rays.through(at.x, at.y))));
    });
    group.bench_function("frame points", |bencher| {
        bencher.iter(|| camera.frame_points(black_box(&points).iter().copied(), 0.05));
    });
    for wrap in [Wrap::Cylinder, Wrap::Sphere] {
        group.bench_function(format!("place on a {wrap}"), |bencher| {
            bencher.iter(|| {
                Placement::default().with_wrap(wrap).projector(2.0, black_box(&points), &[])
            });
        });
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    building(&mut criterion);
    bulk(&mut criterion);
    criterion.final_summary();
}
