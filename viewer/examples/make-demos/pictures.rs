//! The pictures of the `engrave` and `sprites` demos.

use std::f32::consts::{PI, TAU};

use tiny_skia::Transform;

use crate::canvas::{Canvas, curve};

fn polar(radius: f32, angle: f32) -> [f32; 2] {
    [radius * angle.sin(), -radius * angle.cos()]
}

/// The woven rings that an engraver's rose engine cuts.
pub fn rosette() -> Canvas {
    let mut canvas = Canvas::new(400, 400);
    canvas.transform = Transform::from_translate(200.0, 200.0);
    for (radius, swing, waves, turns) in [(152.0, 36.0, 25.0, 3.0), (76.0, 36.0, 17.0, 3.0)] {
        let weave = |t: f32| polar(radius + swing * (waves * TAU * t).cos(), turns * TAU * t);
        canvas.line(curve(2400, weave), 4.5, 0xffe9b8ff);
    }
    canvas.disc([0.0; 2], 24.0, 0xffe9b8ff);
    canvas
}

/// A sunset, with a ruler of single pixels round it that any blur or shift would show in.
pub fn landscape() -> Canvas {
    let mut canvas = Canvas::new(512, 512);
    for row in 0..512 {
        let share = (row as f32 / 330.0).min(1.0);
        let mix = |high: f32, low: f32| (high + (low - high) * share) as u8;
        let sky = u32::from_be_bytes([mix(52.0, 255.0), mix(66.0, 176.0), mix(138.0, 112.0), 255]);
        canvas.rectangle([0.0, 512.0], [row as f32, row as f32 + 1.0], sky);
    }
    canvas.disc([340.0, 230.0], 84.0, 0xfff0c033);
    canvas.disc([340.0, 230.0], 62.0, 0xfff3cfff);
    for (ridge, color) in [0xc8708aff, 0x8d5287ff, 0x553c78ff, 0x2b2a58ff].into_iter().enumerate() {
        let ridge = ridge as f32;
        let crest = move |t: f32| {
            let swell =
                (t * (7.0 - ridge) + 2.3 * ridge).sin() * 24.0 + (t * 19.0 + ridge).sin() * 7.0;
            [512.0 * t, 290.0 + 52.0 * ridge + swell]
        };
        canvas.polygon(curve(128, crest).chain([[512.0; 2], [0.0, 512.0]]), color);
    }
    for tick in (0..512).step_by(8) {
        let (along, length) =
            ([tick as f32, tick as f32 + 1.0], if tick % 64 == 0 { 10.0 } else { 4.0 });
        for across in [[0.0, length], [512.0 - length, 512.0]] {
            canvas.rectangle(along, across, 0xffffffff);
            canvas.rectangle(across, along, 0xffffffff);
        }
    }
    canvas
}

/// Three sprites in a row, each 128 pixels square with a clear border.
pub fn atlas() -> Canvas {
    let mut canvas = Canvas::new(384, 128);
    for (cell, draw) in [balloon, star, parcel].into_iter().enumerate() {
        canvas.transform = Transform::from_translate(64.0 + 128.0 * cell as f32, 64.0);
        draw(&mut canvas);
    }
    canvas
}

fn balloon(canvas: &mut Canvas) {
    canvas.line([[-11.0, 32.0], [-7.0, 48.0], [7.0, 48.0], [11.0, 32.0]], 1.5, 0xf1e3c8ff);
    canvas.rectangle([-8.0, 8.0], [46.0, 58.0], 0xb97a45ff);
    for (share, color) in [(1.0, 0xe8503fff), (0.68, 0xfff3dcff), (0.26, 0xe8503fff)] {
        let outline = |t: f32| {
            let [x, y] = polar(1.0, TAU * t);
            [share * x * (39.0 - 11.0 * y), 49.0 * y - 10.0]
        };
        canvas.polygon(curve(96, outline), color);
    }
}

/// White, so that a tint gives it any colour.
fn star(canvas: &mut Canvas) {
    let tip = |index: u8| {
        polar(if index.is_multiple_of(2) { 58.0 } else { 26.0 }, PI * f32::from(index) / 5.0)
    };
    canvas.polygon((0..10).map(tip), 0xffffffff);
    for index in (0..10).step_by(2) {
        canvas.polygon([[0.0; 2], tip(index), tip(index + 1)], 0xd4d4d4ff);
    }
}

fn parcel(canvas: &mut Canvas) {
    canvas.rectangle([-52.0, 52.0], [-52.0, 52.0], 0xd9a05bff);
    canvas.rectangle([-40.0, 40.0], [-40.0, 40.0], 0x9c6631ff);
    for x in [-20.0, 0.0, 20.0] {
        canvas.line([[x, -40.0], [x, 40.0]], 2.0, 0x6f451fff);
    }
    canvas.line([[-42.0, 42.0], [42.0, -42.0]], 13.0, 0xd9a05bff);
    for corner in [[-46.0, -46.0], [46.0, -46.0], [46.0, 46.0], [-46.0, 46.0]] {
        canvas.disc(corner, 2.5, 0x4a3018ff);
    }
}
