//! Lane arithmetic, against the standard library's in double precision.

use std::ops::Range;

use graver_raster::{Float, Float3, Float4, LANES, Mask, Uint};

/// Asserts that `ours` is within `tolerance` of `exact` all over `range`.
#[track_caller]
fn sweep(
    range: Range<f32>,
    ours: impl Fn(Float) -> Float,
    exact: impl Fn(f64) -> f64,
    tolerance: impl Fn(f64) -> f64,
) {
    for step in 0..500 {
        let x = Float::from_fn(|lane| {
            range.start
                + (range.end - range.start) * (step * LANES + lane) as f32 / (500 * LANES) as f32
        });
        let y = ours(x);
        for lane in 0..LANES {
            let (x, y) = (f64::from(x.lane(lane)), f64::from(y.lane(lane)));
            assert!((y - exact(x)).abs() <= tolerance(exact(x)), "{x} gives {y}, not {}", exact(x));
        }
    }
}

#[test]
fn functions_are_as_close_as_they_promise() {
    sweep(-99.0..127.9, Float::exp2, f64::exp2, |y| y * 1e-6);
    for range in [1e-30..1e-28, 0.001..2.0, 1.0..1e30] {
        sweep(range, Float::log2, f64::log2, |y| y.abs() * 1e-6);
    }
    for exponent in [0.0, 0.5, 2.2, 32.0, 1000.0] {
        let range = if exponent > 100.0 { 0.98..1.0 } else { 0.0..1.0 };
        sweep(range, |x| x.powf(exponent), |x| x.powf(exponent.into()), |y| y * 1e-5 + 1e-12);
    }
    for exponent in (1..=65).map(|whole| whole as f32) {
        let exact = |x: f64| x.max(0.0).powf(exponent.into());
        sweep(-0.1..1.5, |x| x.powf(exponent), exact, |y| y * 2e-5 + 1.1e-30);
        for odd in [0.0, -2.0, 1e-31, f32::NAN] {
            assert_eq!(Float::splat(odd).powf(exponent).lane(0), 0.0);
        }
    }
    sweep(-6.3..6.3, Float::sin, f64::sin, |_| 1e-6);
    sweep(-6.3..6.3, Float::cos, f64::cos, |_| 1e-6);
    sweep(-1.2..1.2, Float::tan, f64::tan, |_| 1e-5);
    for range in [-1.0..1.0, 0.9999..1.0] {
        sweep(range.clone(), Float::asin, f64::asin, |_| 2e-6);
        sweep(range, Float::acos, f64::acos, |_| 2e-6);
    }
    sweep(-50.0..50.0, Float::atan, f64::atan, |_| 1e-6);
    sweep(-68.0..88.0, Float::exp, f64::exp, |y| y * 1e-5);
    sweep(0.001..50.0, Float::ln, f64::ln, |y| y.abs() * 1e-6);
    sweep(-9.0..9.0, |x| x % -2.0, |x| x % -2.0, |_| 0.0);
    for x in [-2.0, -1e-9, 0.0, 0.7] {
        sweep(-5.0..5.0, |y| y.atan2(x), |y| y.atan2(x.into()), |_| 1e-6);
    }
    for range in [-4.0..4.0, -2e7..2e7, 8_388_000.0..8_389_000.0, 0.0..1e30] {
        sweep(range.clone(), Float::floor, f64::floor, |_| 0.0);
        sweep(range.clone(), Float::ceil, f64::ceil, |_| 0.0);
        sweep(range.clone(), Float::trunc, f64::trunc, |_| 0.0);
        sweep(range, Float::round, f64::round_ties_even, |_| 0.0);
    }
    let encode =
        |x: f64| if x <= 0.0031308 { 12.92 * x } else { 1.055 * x.powf(1.0 / 2.4) - 0.055 };
    let decode = |x: f64| if x <= 0.04045 { x / 12.92 } else { ((x + 0.055) / 1.055).powf(2.4) };
    sweep(0.0..1.0, Float::to_srgb, encode, |_| 2e-5);
    sweep(0.0..1.0, Float::from_srgb, decode, |_| 2e-5);
}

#[test]
fn the_ends_of_ranges_give_the_documented_values() {
    let of = Float::splat;
    assert_eq!(
        [
            of(0.0).powf(0.0),
            of(0.0).powf(0.01),
            of(-1.0).powf(2.0),
            of(1.0).powf(1000.0),
            of(0.5).powf(1000.0)
        ]
        .map(|x| x.lane(0)),
        [1.0, 0.0, 0.0, 1.0, 0.0]
    );
    assert_eq!(
        [of(3.0).exp2(), of(200.0).exp2(), of(f32::NEG_INFINITY).exp2()].map(|x| x.lane(0)),
        [8.0, f32::INFINITY, 0.0]
    );
    assert_eq!(
        [of(0.0).log2(), of(8.0).log2(), of(f32::INFINITY).log2()].map(|x| x.lane(0)),
        [f32::NEG_INFINITY, 3.0, f32::INFINITY]
    );
    assert!(
        [of(-1.0).log2(), of(f32::NAN).exp2(), of(f32::NAN).floor()]
            .iter()
            .all(|x| x.lane(0).is_nan())
    );
    assert_eq!([of(f32::NAN).clamp(2.0, 3.0).lane(0), of(-0.25).fract().lane(0)], [2.0, 0.75]);
    assert_eq!(Float3::default().normalize().lane(0), [0.0; 3]);
}

#[test]
fn every_srgb_code_survives_a_round_trip() {
    for code in 0..=255_u8 {
        let linear = Float::splat(f32::from(code) / 255.0).from_srgb();
        assert_eq!(Float4::new(linear, linear, linear, 1.0).to_srgb8()[0], [code, code, code, 255]);
    }
}

#[test]
fn vectors_masks_and_integers_work_lane_by_lane() {
    let (a, b) = (Float3::from_fn(|lane| [lane as f32, 4.0, 0.0]), Float3::splat([0.0, 0.0, 2.0]));
    assert_eq!((a.cross(b).lane(3), a.length().lane(3)), ([8.0, -6.0, 0.0], 5.0));
    assert_eq!((a.lerp(b, 0.5) * a - 1.0).lane(2), [1.0, 7.0, -1.0]);
    let last = Mask::from_fn(|lane| lane == LANES - 1);
    assert!(last.any() && !last.all() && (last | !last).all() && !(last ^ last).any());
    assert_eq!(
        (last.select(b, a).lane(0), last.select(b, a).lane(LANES - 1)),
        (a.lane(0), b.lane(0))
    );
    let hash = (((a.x.to_uint() - 4) * 2) >> 28) & 6;
    assert_eq!(
        (hash.lane(3), hash.lane(4), Uint::splat(u32::MAX).to_float().lane(0)),
        (6, 0, 4_294_967_296.0)
    );
}
