//! Triangles that reach behind the eye, past the far plane or far off the screen.

use std::array::from_fn;

use graver_raster::{Draw, Pass, Samples};
use proptest::array::{uniform2, uniform3};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{Paint, Picture, WHITE, at, cases, counting, near, rectangle};

/// A field of 90°, from 0.1 to 100.
fn perspective([x, y, z]: [f32; 3]) -> [f32; 4] {
    [x, y, (-z - 0.1) * 100.0 / 99.9, -z]
}

/// Splits a square of 6×6 cells, whose inner corners are shaken, into triangles of either winding.
fn tiling(
    shakes: &[[f32; 2]],
    flips: &[bool],
    place: impl Fn([f32; 2]) -> [f32; 4],
) -> Paint<'static> {
    let corner = |[column, row]: [usize; 2]| {
        let inner = f32::from(column % 6 != 0 && row % 6 != 0);
        let [x, y] = shakes[row * 7 + column];
        (
            place([(column as f32 + x * inner) / 3.0 - 1.0, (row as f32 + y * inner) / 3.0 - 1.0]),
            WHITE,
        )
    };
    let cell = |cell: usize| {
        let (x, y) = (cell % 6, cell / 6);
        let [a, b, c, d] = [[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]];
        if flips[cell] { [a, b, c, a, d, c] } else { [b, c, d, b, d, a] }.map(corner)
    };
    Paint::new(Vec::from_iter((0..36).flat_map(cell)))
}

fn shakes() -> impl Strategy<Value = Vec<[f32; 2]>> {
    vec(uniform2(prop_oneof![-0.2..0.2_f32, select(vec![-0.125, 0.0, 0.125])]), 49)
}

/// Where the ray through a point of the screen meets a triangle, as its corners' weights.
fn cast([a, b, c]: [[f32; 4]; 3], x: f64, y: f64) -> [f64; 3] {
    let across = [a, b, c].map(|p| f64::from(p[0]) - x * f64::from(p[3]));
    let up = [a, b, c].map(|p| f64::from(p[1]) - y * f64::from(p[3]));
    let cross: [f64; 3] =
        from_fn(|i| across[(i + 1) % 3] * up[(i + 2) % 3] - across[(i + 2) % 3] * up[(i + 1) % 3]);
    cross.map(|weight| weight / cross.iter().sum::<f64>())
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn a_tiling_hits_each_sample_once(
        shakes in shakes(),
        flips in vec(any::<bool>(), 36),
        reach in select(vec![48.0, 96.0, 3e4, 1e6, 1e12]),
        tilt in 0.0..0.9_f32,
        samples in select(vec![Samples::One, Samples::Four]),
    ) {
        let place = |[x, y]: [f32; 2]| at(40.5 + x * reach, 40.5 + y * reach, 0.5, 1.0 + tilt * x);
        let pass = tiling(&shakes, &flips, place).into_pass(counting).with_samples(samples);
        prop_assert!(Picture::of(&pass, 80, 75).colors.iter().all(|&color| color == WHITE));
    }

    #[test]
    fn a_tiling_through_the_near_and_far_planes_has_no_seams(
        shakes in shakes(),
        flips in vec(any::<bool>(), 36),
        height in 0.01..3.0_f32,
    ) {
        let place = |[x, z]: [f32; 2]| perspective([x * 300.0, -height, z * 300.0]);
        let pass = tiling(&shakes, &flips, place).into_pass(|draw| counting(draw).with_viewport(0.0, 0.0, 80.0, 80.0));
        let [far_row, near_row] = [100.0, 0.1].map(|distance| 40.0 + 40.0 * height / distance);
        for (x, y, color) in Picture::of(&pass, 80, 80).pixels() {
            let row = y as f32 + 0.5;
            if (row - far_row).abs() > 0.01 && (row - near_row).abs() > 0.01 {
                prop_assert_eq!(color[3], f32::from(far_row < row && row < near_row), "({}, {})", x, y);
            }
        }
    }

    #[test]
    fn a_clipped_triangle_matches_casting_rays(points in uniform3(uniform3(-3.0..3.0_f32))) {
        let corners = points.map(perspective);
        let vertices = [0, 1, 2].map(|i| (corners[i], from_fn(|channel| f32::from(channel == i || channel == 3))));
        let pass = Paint::new(vertices).into_pass(|_| Draw::triangles(0..3));
        for (x, y, color) in Picture::of(&pass, 40, 40).pixels() {
            let hit = |[dx, dy]: [f64; 2]| {
                let weights = cast(corners, (x as f64 + 0.5 + dx) / 20.0 - 1.0, 1.0 - (y as f64 + 0.5 + dy) / 20.0);
                let z: f64 = (0..3).map(|i| weights[i] * f64::from(corners[i][2])).sum();
                let [a, b, c] = weights.map(|weight| weight as f32);
                if z >= 0.0 && a.min(b).min(c) >= 0.0 { [a, b, c, 1.0] } else { [0.0; 4] }
            };
            // Snapping moves the triangle a little, so the answer lies among those of nearby rays.
            let around = [[-0.02, -0.02], [0.02, -0.02], [-0.02, 0.02], [0.02, 0.02]].map(hit);
            let spread = around.iter().flat_map(|a| (0..4).map(|i| (a[i] - around[0][i]).abs())).fold(1e-3, f32::max);
            prop_assert!(near(color, hit([0.0; 2]), spread), "({x}, {y}) is {color:?}, not {:?}", hit([0.0; 2]));
        }
    }
}

#[test]
fn a_floor_that_starts_behind_the_eye_covers_the_lower_half() {
    let corners = [[-50.0, 1.0], [50.0, 1.0], [50.0, -50.0], [-50.0, -50.0]];
    let floor = Paint::new(corners.map(|[x, z]| (perspective([x, -1.0, z]), WHITE)));
    let pass =
        floor.into_pass(|_| counting(Draw::triangles(0..4)).with_indices(&[0, 1, 2, 0, 2, 3]));
    assert_eq!(Picture::of(&pass, 8, 8).sketch(), [["........"; 4], ["11111111"; 4]].concat());
}

#[test]
fn the_near_and_far_planes_themselves_are_drawn() {
    for (depth, drawn) in [(-1e-6, "."), (-0.0, "1"), (0.0, "1"), (1.0, "1"), (1.000001, ".")] {
        let pass = Paint::new(rectangle([0.0, 0.0, 1.0, 1.0], depth, WHITE)).into_pass(|draw| draw);
        assert_eq!(Picture::of(&pass, 1, 1).sketch(), [drawn], "depth {depth}");
    }
}

#[test]
fn scaling_clip_space_changes_nothing() {
    let picture = |scale: f32| {
        let points = [[-1.0, -1.0, 1.0], [2.0, -0.5, -3.0], [-1.0, 1.0, -2.0]];
        let vertices = points.map(|point| {
            (perspective(point).map(|part| part * scale), [point[0], point[1], point[2], 1.0])
        });
        Picture::of(&Paint::new(vertices).into_pass(|_| Draw::triangles(0..3)), 32, 32)
    };
    assert_ne!(picture(1.0), Picture::of(&Pass::new(), 32, 32));
    assert!(picture(1.0) == picture(2_f32.powi(40)) && picture(1.0) == picture(2_f32.powi(-40)));
}

#[test]
fn the_longest_targets_are_covered_to_their_ends() {
    for (width, height) in [(16_384, 3), (3, 16_384)] {
        let corners = [[-1e6, -1e6], [1e6, -1e6], [1e6, 1e6], [-1e6, 1e6]];
        let paint = Paint::new(corners.map(|[x, y]| ([x, y, 0.0, 1.0], WHITE)));
        let pass =
            paint.into_pass(|_| counting(Draw::triangles(0..4)).with_indices(&[0, 1, 2, 0, 2, 3]));
        let picture = Picture::of(&pass.with_samples(Samples::Four), width, height);
        assert!(picture.colors.iter().all(|&color| color == WHITE));
    }
}

proptest! {
    #![proptest_config(cases(48))]

    /// Whole numbers put vertices on the plane itself.
    #[test]
    fn a_draws_own_plane_leaves_each_pixel_on_its_side_covered_once(
        shakes in shakes(),
        flips in vec(any::<bool>(), 36),
        [a, b, d] in uniform3(-3_i8..=3).prop_map(|it| it.map(f32::from)),
    ) {
        let place = |[x, y]: [f32; 2]| [x, y, 0.5, 1.0].map(|it| it * (2.0 + 0.5 * x + y));
        let pass = tiling(&shakes, &flips, place)
            .into_pass(|_| counting(Draw::triangles(0..216)).with_clip_plane([a, b, 2.0, d - 1.0]));
        for (x, y, color) in Picture::of(&pass, 32, 32).pixels() {
            let side = a * ((x as f32 + 0.5) / 16.0 - 1.0) + b * (1.0 - (y as f32 + 0.5) / 16.0) + d;
            prop_assert!(side.abs() < 0.01 || color[3] == f32::from(side > 0.0), "({x}, {y})");
        }
    }
}

#[test]
fn a_draws_own_plane_cuts_lines_and_points_and_must_be_finite() {
    let ends = [[-1.0, 0.0, 0.5, 1.0], [1.0, 0.0, 0.5, 1.0]].map(|it| (it, WHITE));
    for (draw, kept) in [(Draw::lines(0..2, 1.0), "..1111"), (Draw::points(0..2, 2.0), ".....1")] {
        let pass = Paint::new(ends).into_pass(|_| draw.with_clip_plane([3.0, 0.0, 0.0, 1.0]));
        assert_eq!(Picture::of(&pass, 6, 1).sketch(), [kept]);
    }
    let draw = Draw::points(0..2, 1.0).with_clip_plane([f32::NAN; 4]);
    assert!(Pass::new().draw(Paint::new(ends), draw).is_err());
}
