//! The spellings that WGSL suggests, against glam, and those that compiled before them.

use glam::{Mat2, Mat3, Mat4, Vec2, Vec3, Vec4};
use graver_raster::{Float, Float2, Float3, Float4, LANES, Uint};

#[track_caller]
fn assert_near(ours: Float3, expected: Vec3) {
    let ours = Vec3::from(ours.lane(LANES - 1));
    assert!(ours.abs_diff_eq(expected, 2e-5), "{ours} is not {expected}");
}

fn lanes(vector: Vec3) -> Float3 {
    vector.to_array().into()
}

#[test]
fn vectors_take_numbers_and_work_by_component() {
    let (g, h) = (Vec3::new(-1.75, 0.25, 2.5), Vec3::new(0.5, 2.0, 0.75));
    let (v, w, f) = (lanes(g), lanes(h), Float::splat(0.5));
    assert_near(
        2.0 * v + (1.0 - v) + 3.0 / w + (1.0 + v) + 2.0 % w,
        2.0 * g + 2.0 + 3.0 / h + 2.0 % h,
    );
    assert_near(Float3::from(f) - v * f + v % w + v % 2.0, 0.5 - 0.5 * g + g % h + g % 2.0);
    assert_near(v.at_least(0.0) + v.at_most(f), g.max(Vec3::ZERO) + g.min(Vec3::splat(0.5)));
    assert_near(
        v.clamp(0.0, w) + v.saturate(),
        g.clamp(Vec3::ZERO, h) + g.clamp(Vec3::ZERO, Vec3::ONE),
    );
    assert_near(v.abs() + v.sign() + v.fract(), g.abs() + g.signum() + g.fract_gl());
    assert_near(
        v.floor() + 3.0 * v.ceil() + 9.0 * v.trunc(),
        g.floor() + 3.0 * g.ceil() + 9.0 * g.trunc(),
    );
    assert_near(v.round(), Vec3::new(-2.0, 0.0, 2.0));
    assert_near(w.powf(2.2) + w.sqrt() + w.recip(), h.powf(2.2) + h.map(f32::sqrt) + h.recip());
    assert_near(
        w.exp() + w.exp2() + w.ln() - w.log2(),
        h.map(|x| x.exp() + x.exp2() + x.ln() - x.log2()),
    );
    assert_near(v.sin() - v.cos(), g.map(|x| x.sin() - x.cos()));
    assert_near(v.step(0.25), Vec3::new(0.0, 1.0, 1.0));
    assert_near(v.smoothstep(0.0, 1.0), Vec3::new(0.0, 0.15625, 1.0));
    assert_near(v.mix(w, f) + v.mix(1.0, w), g.lerp(h, 0.5) + g + (1.0 - g) * h);
    assert_near(v.distance(w).into(), Vec3::splat(g.distance(h)));
    assert_near(v.yz().extend(v.xz().y - v.xy().y), Vec3::new(0.25, 2.5, 2.25));
    assert_eq!(
        [v.extend(7.0).xy().lane(0), v.extend(7.0).zw().lane(0)],
        [[-1.75, 0.25], [2.5, 7.0]]
    );
}

#[test]
fn rays_reflect_and_refract() {
    let normal = Vec3::new(0.2, 1.0, -0.1).normalize();
    for ray in [Vec3::new(0.3, -1.0, 0.2), Vec3::new(1.0, -0.4, 0.0)].map(Vec3::normalize) {
        assert_near(lanes(ray).reflect(lanes(normal)), ray.reflect(normal));
        // At the greater ratio, the second ray is wholly reflected.
        for ratio in [0.75, 1.5] {
            assert_near(lanes(ray).refract(lanes(normal), ratio), ray.refract(normal, ratio));
        }
    }
}

#[test]
fn a_matrix_is_an_array_of_columns() {
    let matrix = Mat4::from_cols_array(&std::array::from_fn(|i| (i * i % 11) as f32));
    let (smaller, vector) = (Mat3::from_mat4(matrix), Vec4::new(1.0, -2.0, 3.0, 0.5));
    assert_eq!(
        (matrix.to_cols_array_2d() * Float4::splat(vector.into())).lane(0),
        (matrix * vector).to_array()
    );
    let columns = [smaller.x_axis, smaller.y_axis, smaller.z_axis].map(lanes);
    assert_near(columns * lanes(vector.truncate()), smaller * vector.truncate());
    let turn = Mat2::from_cols_array(&[1.0, 2.0, 3.0, 4.0]);
    assert_eq!(
        (turn.to_cols_array_2d() * Float2::new(5.0, 6.0)).lane(0),
        (turn * Vec2::new(5.0, 6.0)).to_array()
    );
}

#[test]
fn numbers_are_compared_and_picked() {
    let (f, n) = (
        Float::from_fn(|lane| lane as f32 - 1.0),
        Uint::from_fn(|lane| (lane as u32).wrapping_sub(1)),
    );
    let first_three = |value: Float| [0, 1, 2].map(|lane| value.lane(lane));
    assert_eq!(first_three(f.lt(0.0).pick(5.0, f)), [5.0, 0.0, 1.0]);
    assert_eq!(
        first_three(f.sign() + 4.0 * f.mix(1.0, 0.5) + Float::splat(4.0).inverse_sqrt()),
        [-0.5, 2.5, 5.5]
    );
    assert_eq!(
        first_three((f * 2.0).acos() + (f * 2.0).asin()).map(|sum| (sum * 1e4).round()),
        [15_708.0; 3]
    );
    let masks = [n.lt(1), n.le(0), n.gt(0), n.ge(1), n.ne(1)];
    let expected =
        [[0.0, 1.0, 0.0], [0.0, 1.0, 0.0], [1.0, 0.0, 1.0], [1.0, 0.0, 1.0], [1.0, 1.0, 0.0]];
    assert_eq!(masks.map(|mask| first_three(mask.pick(1.0, 0.0))), expected);
    assert_eq!(first_three(n.min(7).max(1).to_float()), [7.0, 1.0, 1.0]);
}

/// Each of these would stop compiling if a parameter were widened, or if `Float * Float3` existed.
#[test]
fn types_are_still_inferred() {
    let (v, f) = (Float3::new(1.0, 2.0, 3.0), Float::splat(2.0));
    let limited = v.max([2.0; 3].into()).min(Default::default()).lerp([f; 3].into(), 0.5);
    let scaled = |factor| (f * factor).max(0.0);
    let sum = (2.0 * f).sqrt() + scaled(3.0) + v.dot([1.0; 3].into());
    assert_eq!((limited + f.gt(0.0).select(sum, 0.0.into())).lane(0), [15.0; 3]);
}
