//! Errors, and numbers that no sane caller means.

use std::panic::{AssertUnwindSafe, catch_unwind};

use graver_raster::{
    Blend, Compare, Draw, Error, MAX_SIDE, Mask, Pass, Rasterizer, Samples, Target, Texture,
};
use proptest::array::uniform4;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{Paint, Picture, RED, WHITE, at, cases, counting, in_pixels, rectangle};
use crate::targets::Id;

fn square() -> Paint<'static> {
    Paint::new(rectangle([0.0, 0.0, 4.0, 4.0], 0.5, RED))
}

#[test]
fn sizes_and_lengths_are_checked() {
    for (width, height) in [(0, 1), (1, 0), (MAX_SIDE + 1, 1), (u32::MAX, u32::MAX)] {
        assert!(matches!(Target::srgb8(&mut [], width, height), Err(Error::Size { .. })));
        assert!(matches!(Target::depth(&mut [], width, height), Err(Error::Size { .. })));
        assert!(matches!(Texture::color(&[], width, height), Err(Error::Size { .. })));
    }
    assert!(matches!(
        Target::unorm8(&mut [0; 12], 2, 2),
        Err(Error::BufferLength { expected: 16, actual: 12, .. })
    ));
    assert!(matches!(
        Texture::float(&[WHITE; 5], 2, 2),
        Err(Error::BufferLength { expected: 4, actual: 5, .. })
    ));
    assert!(Target::xrgb(&mut [0; 4], 2, 2).unwrap().with_depth(&mut [0.0; 3]).is_err());
    assert!(Texture::from_target(&Target::ids(&mut [0], 1, 1).unwrap()).is_err());
}

#[test]
fn a_bad_draw_is_refused_with_its_cause_and_leaves_the_pass_alone() {
    let triangles = || Draw::triangles(0..6);
    let mut pass = Pass::new();
    for (draw, cause) in [
        (
            triangles().with_indices(&[0, 1, 6]),
            "index 6, at position 2, is outside the draw's vertices 0..6",
        ),
        (Draw::triangles(2..6).with_indices(&[2, 1, 3]), "index 1, at position 1"),
        (triangles().with_indices(&[0, 1, u32::MAX]), "index 4294967295"),
        (Draw::triangles(0..0).with_indices(&[0, 0, 0]), "index 0"),
        (Draw::triangles(0..4), "4 corners"),
        (Draw::lines(0..6, 1.0).with_indices(&[0]), "1 corners"),
        (Draw::points(0..usize::MAX, 1.0), "2^30"),
        (Draw::points(0..(1 << 30) + 1, 1.0), "2^30"),
        (Draw::lines(0..6, 0.0), "line width"),
        (Draw::points(0..6, f32::NAN), "point size"),
        (Draw::points(0..6, 2049.0), "at most 2048"),
        (triangles().with_viewport(0.0, 0.0, -1.0, 1.0), "viewport"),
        (triangles().with_viewport(f32::INFINITY, 0.0, 1.0, 1.0), "viewport"),
        (triangles().with_depth_bias(f32::NAN, 0.0), "depth bias"),
    ] {
        let message = pass.draw(square(), draw).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!(
        pass.draw(Id(1, rectangle([0.0; 4], 0.0, RED)), triangles().with_blend(Blend::ADD))
            .is_err()
    );
    pass.draw(square(), triangles().with_indices(&[])).unwrap();
    assert_eq!(Picture::of(&pass, 2, 1).sketch(), [".."]);
}

#[test]
fn a_pass_that_does_not_suit_its_target_changes_nothing() {
    let mut ids = [7];
    for pass in [
        square().into_pass(|draw| draw),
        Pass::new().with_clear_depth(f32::NAN),
        Pass::new().with_kept_depth(),
    ] {
        assert!(
            Rasterizer::new().render(&pass, &mut Target::ids(&mut ids, 1, 1).unwrap()).is_err()
        );
        assert_eq!(ids, [7]);
    }
}

#[test]
#[cfg_attr(panic = "abort", ignore = "needs to catch a panic")]
fn a_rasterizer_outlives_a_failing_shader() {
    let (mut rasterizer, mut word) = (Rasterizer::new(), [0]);
    let mut render =
        |pass: Pass<'_>| rasterizer.render(&pass, &mut Target::xrgb(&mut word, 1, 1).unwrap());
    for blend in [Blend::REPLACE, Blend::OVER] {
        let undeclared = square().shaded(|color, fragment| {
            fragment.discard(Mask::splat(true));
            color
        });
        let outcome = render(undeclared.into_pass(|draw| draw.with_blend(blend)));
        assert!(matches!(outcome, Err(Error::UndeclaredDiscard { draw: 0, .. })));
    }
    let panicking = square().shaded(|_, _| panic!("on purpose")).into_pass(|draw| draw);
    assert!(catch_unwind(AssertUnwindSafe(|| render(panicking))).is_err());
    render(square().into_pass(|draw| draw)).unwrap();
    assert_eq!(word, [0xff0000]);
}

#[test]
fn a_primitive_with_a_position_that_is_not_finite_is_left_out() {
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        for coordinate in 0..4 {
            let mut vertices =
                [[0.0, 0.0], [9.0, 0.0], [0.0, 9.0]].map(|[x, y]| (at(x, y, 0.5, 1.0), WHITE));
            vertices[1].0[coordinate] = bad;
            assert_eq!(
                Picture::of(&Paint::new(vertices).into_pass(|draw| draw), 2, 1).sketch(),
                [".."]
            );
        }
    }
}

fn wild() -> impl Strategy<Value = f32> {
    let extremes =
        [0.0, 1e-45, 1e-38, 1e-10, 1.0, 55.0, 182.0, 1e10, f32::MAX, f32::INFINITY, f32::NAN];
    let signed = (select(extremes.to_vec()), any::<bool>())
        .prop_map(|(value, flip)| if flip { -value } else { value });
    prop_oneof![signed, -2.0..2.0_f32]
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn wild_vertices_leave_other_triangles_alone(
        positions in vec(uniform4(wild()), 54),
        kind in 0..3_usize,
        size in select(vec![1e-9, 1.0, 2048.0]),
        viewport in select(vec![[0.0, 0.0, 256.0, 256.0], [-1e30, -1e30, 3e38, 3e38], [5.0, 5.0, 1e-30, 1e9]]),
        samples in select(vec![Samples::One, Samples::Four]),
    ) {
        // They add nothing to the colour, so it counts the hits of the good triangles among them.
        let mut vertices: Vec<_> = positions.iter().map(|&position| (position, [0.0; 4])).collect();
        vertices.splice(24..24, rectangle([0.0, 0.0, 70.0, 9.0], 0.5, WHITE));
        let mut pass = Pass::new().with_samples(samples);
        let [x, y, width, height] = viewport;
        let draw = [Draw::triangles(0..60), Draw::lines(0..60, size), Draw::points(0..60, size)][kind].clone();
        let draw = draw.with_viewport(x, y, width, height).with_depth_bias(1e30, -1e30).with_depth_test(Compare::Always);
        pass.draw(Paint::new(vertices.clone()).shaded(|_, _| [0.0; 4].into()), draw)?;
        let finite = Paint::new(vertices).shaded(|color, _| color.max([0.0; 4].into()));
        pass.draw(finite, counting(in_pixels(Draw::triangles(0..60))))?;
        let picture = Picture::of(&pass, 70, 9);
        prop_assert!(picture.colors.iter().all(|&color| color == WHITE));
        prop_assert!(picture.depths.iter().all(|depth| (0.0..=1.0).contains(depth)));
    }
}
