//! What shaders are given, and how their colours are blended.

use std::array::from_fn;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use graver_raster::{
    Blend, Cull, Draw, Factor, Float, Float4, Fragment, LANES, Operation, Pass, Samples, Shader,
    Winding,
};

use crate::support::{Color, Paint, Picture, Vertex, WHITE, at, in_pixels, near, rectangle};

/// Covers 40×40 pixels with squares of `side`, whose varyings jump by 100 from one to the next.
fn patchwork(side: usize) -> Vec<Vertex> {
    let square = |number: usize| {
        let [left, top] = [number % (40 / side), number / (40 / side)].map(|at| (at * side) as f32);
        rectangle([left, top, left + side as f32, top + side as f32], 0.5, WHITE).map(
            |(position, _)| {
                let (x, y) = ((position[0] + 1.0) * 128.0, (1.0 - position[1]) * 128.0);
                (position, [3.0 * x + (number % 7) as f32 * 100.0, 5.0 * y - x, 0.0, 0.0])
            },
        )
    };
    (0..1600 / (side * side)).flat_map(square).collect()
}

#[test]
fn derivatives_never_mix_triangles() {
    for (side, samples, blend) in [
        (1, Samples::One, Blend::REPLACE),
        (5, Samples::Four, Blend::REPLACE),
        (1, Samples::Four, Blend::ADD),
    ] {
        let paint = Paint::new(patchwork(side)).shaded(|varyings, fragment| {
            let computed = varyings.x * 2.0 + varyings.y;
            Float4::new(
                fragment.dx(varyings.x),
                fragment.dy(varyings.y),
                fragment.dx(computed),
                1.0,
            )
        });
        let pass = paint.into_pass(|draw| draw.with_blend(blend)).with_samples(samples);
        assert!(Picture::of(&pass, 40, 40).colors.iter().all(|&color| near(
            color,
            [3.0, 5.0, 5.0, 1.0],
            1e-3
        )));
    }
}

#[test]
fn hidden_pixels_are_not_shaded_and_small_triangles_share_calls() {
    let calls = AtomicUsize::new(0);
    let paint =
        Paint::new([patchwork(40), patchwork(8), patchwork(1)].concat()).shaded(|color, _| {
            calls.fetch_add(1, Ordering::Relaxed);
            color
        });
    Picture::of(&paint.into_pass(|draw| draw), 40, 40);
    assert!((1600..1700).contains(&(calls.into_inner() * LANES)));
}

#[test]
fn a_fragment_knows_its_place_and_side() {
    let mut vertices = rectangle([0.0, 0.0, 70.0, 70.0], 0.5, WHITE);
    vertices.swap(3, 4);
    for (winding, cull) in [
        (Winding::CounterClockwise, Cull::None),
        (Winding::Clockwise, Cull::None),
        (Winding::Clockwise, Cull::Back),
    ] {
        let paint = Paint::new(vertices).shaded(|_, fragment| {
            let front = fragment.front_facing().select(Float::splat(1.0), Float::splat(0.0));
            Float4::new(fragment.position().x, fragment.position().y, front, 1.0)
        });
        let pass = paint.into_pass(|draw| draw.with_front_face(winding).with_cull(cull));
        for (x, y, color) in Picture::of(&pass, 70, 70).pixels() {
            let front = (x >= y) == (winding == Winding::Clockwise);
            let shown = [x as f32 + 0.5, y as f32 + 0.5, f32::from(front), 1.0];
            assert_eq!(color, if front || cull == Cull::None { shown } else { [0.0; 4] });
        }
    }
}

/// Has 19 varyings: the last is flat, and the others are multiples of x.
struct Wide<'a> {
    positions: &'a [[f32; 4]],
    asked: Mutex<Vec<usize>>,
}

impl Shader<19> for Wide<'_> {
    const FLAT: [bool; 19] = {
        let mut flat = [false; 19];
        flat[18] = true;
        flat
    };

    fn vertex(&self, index: usize) -> ([f32; 4], [f32; 19]) {
        self.asked.lock().unwrap().push(index);
        let position = self.positions[index % self.positions.len()];
        (
            position,
            from_fn(
                |i| if i == 18 { index as f32 } else { i as f32 * (position[0] + 1.0) * 128.0 },
            ),
        )
    }

    fn fragment(&self, varyings: [Float; 19], _: &Fragment) -> Float4 {
        Float4::new(varyings[1], varyings[9], varyings[17], varyings[18])
    }
}

#[test]
fn flat_varyings_come_from_the_first_vertex_whatever_clipping_and_winding_do() {
    for depth in [0.5, -0.1] {
        let positions = [(0.0, 0.0, depth), (32.0, 0.0, 0.5), (32.0, 32.0, 0.5), (0.0, 32.0, 0.5)]
            .map(|(x, y, z)| at(x, y, z, 1.0));
        let shader = Wide { positions: &positions, asked: Mutex::default() };
        let mut pass = Pass::new();
        pass.draw(&shader, in_pixels(Draw::triangles(0..8)).with_indices(&[4, 5, 6, 7, 6, 4]))
            .unwrap();
        for (x, y, color) in Picture::of(&pass, 32, 32).pixels().filter(|&(x, y, _)| x.max(y) > 6) {
            let center = x as f32 + 0.5;
            let first = if x >= y { 4.0 } else { 7.0 };
            assert!(
                x == y || near(color, [center, 9.0 * center, 17.0 * center, first], 0.05),
                "({x}, {y})"
            );
        }
    }
}

#[test]
fn scattered_indices_shade_only_their_vertices() {
    let positions = [at(0.0, 0.0, 0.5, 1.0), at(9.0, 0.0, 0.5, 1.0), at(0.0, 9.0, 0.5, 1.0)];
    let shader = Wide { positions: &positions, asked: Mutex::default() };
    let indices = [3, 4_000_000, 3002, 3002, 3, 4_000_000];
    let mut pass = Pass::new();
    pass.draw(&shader, in_pixels(Draw::triangles(0..1 << 31)).with_indices(&indices)).unwrap();
    assert_eq!(Picture::of(&pass, 1, 1).colors[0][3], 3002.0);
    let asked = shader.asked.lock().unwrap();
    assert!(asked.len() <= 6 && asked.iter().all(|&index| indices.contains(&(index as u32))));
}

#[test]
fn many_draws_give_the_picture_of_one() {
    let paint = Paint::new(patchwork(1));
    let (mut one, mut many) = (Pass::new(), Pass::new());
    one.draw(&paint, paint.triangles()).unwrap();
    for first in (0..9600).step_by(6) {
        many.draw(&paint, in_pixels(Draw::triangles(first..first + 6))).unwrap();
        many.draw(&paint, Draw::triangles(first..first)).unwrap();
    }
    assert!(Picture::of(&one, 40, 40) == Picture::of(&many, 40, 40));
}

#[test]
fn blends_follow_their_equations() {
    let (source, destination) = ([0.5, 0.25, 0.0, 0.5], [0.25, 1.0, 0.5, 0.75]);
    let both = Blend::new(Factor::One, Factor::One);
    let cases: [(Blend, Color); 14] = [
        (Blend::REPLACE, source),
        (Blend::KEEP, destination),
        (Blend::OVER, [0.625, 0.75, 0.25, 0.875]),
        (Blend::STRAIGHT_OVER, [0.375, 0.625, 0.25, 0.875]),
        (Blend::new(Factor::SourceAlpha, Factor::OneMinusSourceAlpha), [0.375, 0.625, 0.25, 0.625]),
        (Blend::ADD, [0.75, 1.25, 0.5, 1.25]),
        (Blend::MULTIPLY, [0.25, 0.75, 0.25, 0.75]),
        (Blend::SCREEN, [0.625, 1.0, 0.5, 0.875]),
        (both.with_operation(Operation::Subtract), [0.25, -0.75, -0.5, -0.25]),
        (both.with_operation(Operation::ReverseSubtract), [-0.25, 0.75, 0.5, 0.25]),
        (both.with_operation(Operation::Min), [0.25, 0.25, 0.0, 0.5]),
        (both.with_operation(Operation::Max), [0.5, 1.0, 0.5, 0.75]),
        (Blend::new(Factor::OneMinusDestination, Factor::Source), [0.5, 0.25, 0.0, 0.5]),
        (
            Blend::new(Factor::OneMinusDestinationAlpha, Factor::DestinationAlpha),
            [0.3125, 0.8125, 0.375, 0.6875],
        ),
    ];
    for (blend, expected) in cases {
        let pass = Paint::new(rectangle([0.0, 0.0, 1.0, 1.0], 0.5, source))
            .into_pass(|draw| draw.with_blend(blend));
        assert_eq!(
            Picture::of(&pass.with_clear_color(destination), 1, 1).colors,
            [expected],
            "{blend:?}"
        );
    }
}
