//! Backs that are drawn late, or skipped, give the picture that drawing in order does.

use graver_raster::{Blend, Compare, Draw, Pass, Samples};
use proptest::prelude::*;

use crate::support::{Paint, Picture, at, cases, in_pixels};

/// Many small triangles of either winding, before and behind a wall. Each has its own depth and colour.
fn scatter(seed: u64, first: u16) -> Paint<'static> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut vertices = Vec::new();
    for number in first..first + 900 {
        let (x, y) = (random.f32() * 90.0, random.f32() * 70.0);
        let size = [3.0, 9.0, 60.0][number.trailing_zeros().min(8) as usize / 4];
        let depth = f32::from(number.wrapping_mul(1237) % 4096 + 1) / 4100.0;
        let color = [f32::from(number) / 4096.0, random.f32(), 0.0, 0.5];
        let mut corner =
            || at(x + size * (random.f32() - 0.5), y + size * (random.f32() - 0.5), depth, 1.0);
        vertices.extend([corner(), corner(), corner()].map(|corner| (corner, color)));
    }
    for wall in [[[0.0, 0.0], [80.0, 0.0], [0.0, 80.0]], [[0.0, 0.0], [0.0, 80.0], [80.0, 0.0]]] {
        vertices.extend(
            wall.map(|[x, y]| (at(x, y, 0.700_01 + f32::from(first) * 1e-8, 1.0), [1.0; 4])),
        );
    }
    Paint::new(vertices)
}

proptest! {
    #![proptest_config(cases(24))]

    #[test]
    fn deferring_backs_changes_no_pixel(seed: u64, is_multisampled: bool, blended in 0..5_u16) {
        // The triangles are level, so a slope adds nothing to them. It only allows the deferring.
        let picture = |slope: f32| {
            let samples = if is_multisampled { Samples::Four } else { Samples::One };
            let mut pass = Pass::new().with_samples(samples).with_clear_depth(0.0);
            for index in 0..4 {
                scatter(seed ^ u64::from(index), 900 * index).add_to(&mut pass, |draw: Draw<'_>| {
                    let draw = in_pixels(draw).with_depth_test(Compare::Greater).with_back_depth_bias(-8.0, slope);
                    if index == blended { draw.with_blend(Blend::OVER) } else { draw }
                });
            }
            Picture::of(&pass, 90, 70)
        };
        let (deferred, in_order) = (picture(-0.5), picture(0.0));
        prop_assert!(deferred.depths == in_order.depths && deferred.colors == in_order.colors);
    }
}
