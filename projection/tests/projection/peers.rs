//! Agreement with nalgebra and glam, wherever they have the builder.

use glam::camera::{lh, rh};
use graver_projection::nalgebra::Matrix4;
use graver_projection::{Angle, Convention, Projection, look_at};
use proptest::prelude::*;

use crate::{assert_near, seeded};

#[track_caller]
fn assert_same(ours: Matrix4<f32>, theirs: Matrix4<f32>) {
    let entries = |matrix: Matrix4<f32>| -> [f64; 16] { std::array::from_fn(|i| matrix[i].into()) };
    assert_near(entries(ours), entries(theirs), 2e-5);
}

fn from_glam(matrix: glam::Mat4) -> Matrix4<f32> {
    matrix.to_cols_array_2d().into()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn projections_agree(
        [angle, aspect, near] in prop::array::uniform3(0.2_f32..2.5),
        [left, bottom] in prop::array::uniform2(-5.0_f32..1.0),
        [right, top] in prop::array::uniform2(2.0_f32..5.0),
        far in 5.0_f32..1000.0,
    ) {
        let perspective = |far, convention| {
            Projection::perspective(Angle::from_radians(angle), aspect, near..far, convention).unwrap().matrix()
        };
        let parallel = |convention| Projection::orthographic(left..right, bottom..top, near..far, convention).unwrap().matrix();
        let frustum = |convention| Projection::frustum(left..right, bottom..top, near..far, convention).unwrap().matrix();

        assert_same(perspective(far, Convention::OPENGL), Matrix4::new_perspective(aspect, angle, near, far));
        assert_same(parallel(Convention::OPENGL), Matrix4::new_orthographic(left, right, bottom, top, near, far));

        macro_rules! compare {
            ($hand:ident::$api:ident, $convention:expr) => {{
                use $hand::proj::$api as glam;
                assert_same(perspective(far, $convention), from_glam(glam::perspective(angle, aspect, near, far)));
                assert_same(parallel($convention), from_glam(glam::orthographic(left, right, bottom, top, near, far)));
                assert_same(frustum($convention), from_glam(glam::frustum(left, right, bottom, top, near, far)));
            }};
            ($hand:ident::$api:ident, $convention:expr, infinite) => {{
                use $hand::proj::$api as glam;
                compare!($hand::$api, $convention);
                let [plain, reversed] = [$convention, $convention.reversed_depth()].map(|each| perspective(f32::INFINITY, each));
                assert_same(plain, from_glam(glam::perspective_infinite(angle, aspect, near)));
                assert_same(reversed, from_glam(glam::perspective_infinite_reverse(angle, aspect, near)));
            }};
        }
        compare!(rh::opengl, Convention::OPENGL);
        compare!(lh::opengl, Convention::OPENGL.left_handed());
        compare!(rh::directx, Convention::DIRECT3D, infinite);
        compare!(lh::directx, Convention::DIRECT3D.left_handed(), infinite);
        compare!(rh::vulkan, Convention::VULKAN, infinite);
        compare!(lh::vulkan, Convention::VULKAN.left_handed(), infinite);
    }

    #[test]
    fn views_agree([eye, target, up] in prop::array::uniform3(prop::array::uniform3(-5.0_f32..5.0))) {
        let right = look_at(eye, target, up, Convention::WGPU).unwrap();
        let left = look_at(eye, target, up, Convention::WGPU.left_handed()).unwrap();
        assert_same(right, Matrix4::look_at_rh(&eye.into(), &target.into(), &up.into()));
        assert_same(left, Matrix4::look_at_lh(&eye.into(), &target.into(), &up.into()));
        let up = glam::Vec3::from(up).normalize();
        assert_same(right, from_glam(rh::view::look_at_mat4(eye.into(), target.into(), up)));
        assert_same(left, from_glam(lh::view::look_at_mat4(eye.into(), target.into(), up)));
    }
}
