//! Random passes against the reference rasterizer, and against themselves.

use graver_raster::{Blend, Compare, Cull, Pass, Rasterizer, Samples};
use proptest::array::{uniform2, uniform3, uniform4};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::reference::{self, Corner, Drawing, Mix};
use crate::support::{Paint, Picture, at, cases, near, noise};

/// Two tiles each way, with a partial block at the edges.
const SIZE: [u32; 2] = [86, 71];
pub const COMPARES: [Compare; 8] = [
    Compare::Never,
    Compare::Less,
    Compare::Equal,
    Compare::LessEqual,
    Compare::Greater,
    Compare::NotEqual,
    Compare::GreaterEqual,
    Compare::Always,
];

/// Triangles from under a pixel to thousands, often with corners on samples.
fn points() -> impl Strategy<Value = [[i32; 2]; 3]> {
    let scale = select(vec![(1, 300), (32, 24), (128, 8), (128, 100), (1, 20_000), (128, 12_000)]);
    (uniform2(0..180), scale).prop_flat_map(|(middle, (step, most))| {
        let place =
            move |offset: [i32; 2]| [0, 1].map(|axis| middle[axis] * 128 + offset[axis] * step);
        uniform3(uniform2(-most..=most).prop_map(place))
    })
}

/// Level triangles of one colour, so that ties in depth are exact and slivers are harmless.
fn level_triangle() -> impl Strategy<Value = [Corner; 3]> {
    (points(), 0..=4_u8, uniform4(0.0..1.0_f32)).prop_map(|(points, depth, color)| {
        points.map(|point| Corner { point, depth: f32::from(depth) / 4.0, w: 1.0, color })
    })
}

fn sloping_triangle() -> impl Strategy<Value = [Corner; 3]> {
    let corner = (0.0..1.0_f32, select(vec![0.5, 1.0, 4.0]), uniform4(0.0..1.0_f32));
    (points(), uniform3(corner)).prop_map(|(points, corners)| {
        [0, 1, 2].map(|i| Corner {
            point: points[i],
            depth: corners[i].0,
            w: corners[i].1,
            color: corners[i].2,
        })
    })
}

prop_compose! {
    fn drawing()(
        triangles in vec(level_triangle(), 0..24),
        cull in select(vec![Cull::None, Cull::Back, Cull::Front]),
        compare in select(COMPARES.to_vec()),
        writes_depth in any::<bool>(),
        mix in select(vec![Mix::Replace, Mix::Replace, Mix::Over, Mix::Keep]),
        striped in prop::bool::weighted(0.3),
        scissor in prop_oneof![Just([0, 0, 999, 999]), uniform4(0..90_u32)],
    ) -> Drawing {
        Drawing { triangles, cull, compare, writes_depth, mix, striped, scissor }
    }
}

fn plain(triangles: Vec<[Corner; 3]>, mix: Mix) -> Drawing {
    let (cull, compare, scissor) = (Cull::None, Compare::Always, [0, 0, 999, 999]);
    Drawing { triangles, cull, compare, writes_depth: true, mix, striped: false, scissor }
}

/// With `derivatives`, every other shader asks for one that it does not use.
fn record(drawings: &[Drawing], multisampled: bool, derivatives: bool) -> Pass<'static> {
    let samples = if multisampled { Samples::Four } else { Samples::One };
    let mut pass = Pass::new().with_samples(samples).with_clear_depth(0.5);
    for (number, drawing) in drawings.iter().enumerate() {
        let vertex = |corner: &Corner| {
            let [x, y] = corner.point.map(|at| at as f32 / 256.0);
            (at(x, y, corner.depth, corner.w), corner.color)
        };
        let (striped, [x, y, width, height]) = (drawing.striped, drawing.scissor);
        let paint = Paint::new(Vec::from_iter(drawing.triangles.as_flattened().iter().map(vertex)));
        let paint = paint.discarding(striped).shaded(move |color, fragment| {
            if striped {
                fragment.discard(fragment.position().x.map(|x| x % 3.0).eq(0.5));
            }
            if derivatives && number % 2 == 0 {
                let _ = fragment.dx(color);
            }
            color
        });
        let blend = [Blend::REPLACE, Blend::OVER, Blend::KEEP][drawing.mix as usize];
        paint.add_to(&mut pass, |draw| {
            draw.with_cull(drawing.cull)
                .with_depth_test(drawing.compare)
                .with_depth_write(drawing.writes_depth)
                .with_blend(blend)
                .with_scissor(x, y, width, height)
        });
    }
    pass
}

fn check(
    drawings: &[Drawing],
    multisampled: bool,
    derivatives: bool,
    tolerance: f32,
) -> Result<(), TestCaseError> {
    // A second frame meets whatever the first left in the scratch memory.
    let (mut rasterizer, pass) = (Rasterizer::new(), record(drawings, multisampled, derivatives));
    let [first, ours] =
        [(); 2].map(|()| Picture::by(&mut rasterizer, &pass, SIZE[0] as usize, SIZE[1] as usize));
    prop_assert!(first == ours);
    let expected = reference::render(drawings, SIZE, multisampled, 0.5);
    for (index, (x, y, color)) in ours.pixels().enumerate() {
        let (depth, want) = (ours.depths[index], expected.colors[index]);
        prop_assert!(near(color, want, tolerance), "({x}, {y}) is {color:?}, not {want:?}");
        prop_assert!(
            (depth - expected.depths[index]).abs() <= tolerance,
            "depth {depth} at ({x}, {y})"
        );
    }
    Ok(())
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn any_mix_of_states_matches_the_reference(drawings in vec(drawing(), 1..6), multisampled: bool, derivatives: bool) {
        check(&drawings, multisampled, derivatives, 1e-5)?;
    }

    #[test]
    fn varyings_and_depth_match_the_reference(triangles in vec(sloping_triangle(), 1..40), derivatives: bool) {
        check(&[plain(triangles, Mix::Replace)], false, derivatives, 2e-3)?;
    }
}

/// So many small triangles in a corner that they span many jobs, and overflow one tile's records.
fn crowd(count: usize, mix: Mix) -> Drawing {
    let triangle = |bytes: &[u8; 12]| {
        let color = [8, 9, 10, 11].map(|i| f32::from(bytes[i]) / 255.0);
        [2, 4, 6].map(|i| {
            let point =
                [0, 1].map(|axis| i32::from(bytes[axis]) * 72 + i32::from(bytes[i + axis]) * 4);
            Corner { point, depth: 0.25, w: 1.0, color }
        })
    };
    plain(noise(12 * count).as_chunks().0.iter().map(triangle).collect(), mix)
}

#[test]
fn a_crowded_tile_keeps_its_order() {
    let drawings = [crowd(20_000, Mix::Replace), crowd(3000, Mix::Over)];
    let ours = Picture::of(&record(&drawings, false, false), 64, 64);
    let expected = reference::render(&drawings, [64, 2], false, 0.5);
    assert!(expected.colors.iter().zip(&ours.colors).all(|(&a, &b)| near(a, b, 1e-5)));
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "needs threads")]
fn the_thread_count_changes_nothing() {
    let drawings = [crowd(30_000, Mix::Replace), crowd(9000, Mix::Over), crowd(500, Mix::Replace)];
    let pass = record(&drawings, true, true);
    let [one, two, seven] = [1, 2, 7].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Picture::of(&pass, 90, 90))
    });
    assert!(one.colors.iter().filter(|color| color[3] > 0.0).count() > 5000);
    assert!(one == two && one == seven);
}
