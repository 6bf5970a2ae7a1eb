//! The plane's paint: the wing from above in the picture's top half, and the side view below.

use tiny_skia::Transform;

use crate::canvas::{Canvas, curve};
use crate::loft::Point;
use crate::plane::HALF_SPAN;

const SIZE: [f32; 2] = [1280.0, 768.0];
const PIXELS_PER_UNIT: f32 = 128.0;
/// Where the origin of each view lies in the picture.
const WING_ORIGIN: [f32; 2] = [640.0, 272.0];
const SIDE_ORIGIN: [f32; 2] = [640.0, 624.0];

const METAL: u32 = 0xd3dae2ff;
const NAVY: u32 = 0x1f3a6eff;
const RED: u32 = 0xd93a2eff;
const YELLOW: u32 = 0xffc531ff;
const WHITE: u32 = 0xffffffff;
const SEAM: u32 = 0x1a22304a;

fn uv([left, top]: [f32; 2], right: f32, up: f32) -> [f32; 2] {
    [(left + right * PIXELS_PER_UNIT) / SIZE[0], 1.0 - (top - up * PIXELS_PER_UNIT) / SIZE[1]]
}

pub fn wing_uv(point: Point) -> [f32; 2] {
    uv(WING_ORIGIN, point.x, point.z)
}

pub fn side_uv(point: Point) -> [f32; 2] {
    uv(SIDE_ORIGIN, point.z, point.y)
}

pub fn paint() -> Canvas {
    let view = |[left, top]: [f32; 2]| {
        Transform::from_row(PIXELS_PER_UNIT, 0.0, 0.0, -PIXELS_PER_UNIT, left, top)
    };
    let mut canvas = Canvas::new(SIZE[0] as u32, SIZE[1] as u32);
    canvas.rectangle([0.0, SIZE[0]], [0.0, SIZE[1]], METAL);
    for side in [-1.0, 1.0] {
        canvas.transform = view(WING_ORIGIN).pre_scale(side, 1.0);
        half_wing(&mut canvas);
    }
    canvas.transform = view(SIDE_ORIGIN);
    side(&mut canvas);
    canvas
}

fn roundel(canvas: &mut Canvas, center: [f32; 2], radius: f32) {
    for (share, color) in [(1.0, YELLOW), (0.88, NAVY), (0.58, WHITE), (0.3, RED)] {
        canvas.disc(center, radius * share, color);
    }
}

fn half_wing(canvas: &mut Canvas) {
    let chord = [-0.7, 2.1];
    // The line at a share of the chord, from the leading edge.
    let spar = |share: f32, [from, to]: [f32; 2]| {
        curve(48, move |t| {
            let x = from + (to - from) * t;
            [x, 1.0 + 2.3 * (0.35 - share) * (1.0 - (x / HALF_SPAN).powi(2)).max(0.0).sqrt()]
        })
    };
    canvas.polygon(spar(0.1, [0.0, HALF_SPAN]).chain([[HALF_SPAN, 2.1], [0.0, 2.1]]), NAVY);
    for (stripe, color) in [NAVY, WHITE, NAVY].into_iter().enumerate() {
        let start = 1.42 + 0.22 * stripe as f32;
        canvas.rectangle([start, start + 0.22], chord, color);
    }
    canvas.rectangle([4.02, 5.0], chord, RED);
    canvas.rectangle([3.92, 4.02], chord, YELLOW);
    canvas.line(spar(0.27, [0.0, 3.92]), 0.012, SEAM);
    canvas.line(spar(0.8, [0.5, 3.92]), 0.024, SEAM);
    for x in [0.62, 1.05, 2.3, 3.7] {
        canvas.line(chord.map(|z| [x, z]), 0.012, SEAM);
    }
    roundel(canvas, [3.0, 0.8], 0.56);
}

fn side(canvas: &mut Canvas) {
    let height = [-1.0, 1.9];
    let waist = |t: f32| [3.3 - 6.2 * t, 0.14 + 0.2 * t * t];
    canvas.polygon(curve(32, waist).chain([[-2.9, 0.8], [3.3, 0.8]]), NAVY);
    canvas.line(curve(32, waist), 0.05, YELLOW);
    canvas.rectangle([2.72, 3.4], height, YELLOW);
    canvas.rectangle([-2.72, -2.5], height, WHITE);
    canvas.rectangle([-4.3, -2.72], height, NAVY);
    for row in 0..11 {
        let low = -0.3 + 0.18 * row as f32;
        canvas.rectangle([-4.3, -3.42], [low, low + 0.18], if row % 2 == 0 { RED } else { WHITE });
    }
    for z in [2.72, 1.55, 0.6, -0.6, -2.1] {
        canvas.line(height.map(|y| [z, y]), 0.012, SEAM);
    }
    roundel(canvas, [-1.35, 0.06], 0.36);
}
