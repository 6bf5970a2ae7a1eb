//! Setting text, and carving it into spheres of two sizes.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, SamplingMode};
use graver_engrave::projection::{Placement, Wrap};
use graver_engrave::{Artwork, CarveOptions, TextStyle, carve};
use graver_geometry::Sphere;

/// Four glyphs that are all curves and holes.
const TEXT: &str = "B8&g";

fn set() -> Artwork {
    Artwork::from_text(black_box(TEXT), &TextStyle::default()).unwrap()
}

fn artwork(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("artwork");
    group.bench_function("outlines", |bencher| bencher.iter(set));
    group.bench_function("pixels", |bencher| bencher.iter(|| set().into_pixels()));
}

/// Times everything from the text and an unwelded mesh to the checked result.
fn carving(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("carve");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    // 33,120 and 331,776 triangles.
    for (segments, rings) in [(184, 91), (576, 289)] {
        let mesh =
            Sphere::new([0.0_f32; 3], 30.0).unwrap().tessellate(segments, rings).unwrap().mesh;
        let (positions, triangles) = (mesh.positions(), mesh.triangles());
        for wrap in [Wrap::Flat, Wrap::Cylinder, Wrap::Sphere] {
            group.bench_function(BenchmarkId::new(wrap.to_string(), triangles.len()), |bencher| {
                bencher.iter(|| {
                    let (artwork, placement) = (set(), Placement::default().with_wrap(wrap));
                    let projector =
                        placement.projector(artwork.aspect(), positions, triangles).unwrap();
                    let options = CarveOptions::default().with_depth(1.0);
                    carve(positions, triangles, &artwork, &projector, &options).unwrap()
                });
            });
        }
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    artwork(&mut criterion);
    carving(&mut criterion);
    criterion.final_summary();
}
