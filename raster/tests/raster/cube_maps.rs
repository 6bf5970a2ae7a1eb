//! Cube maps, against the function of direction that their faces were made from.

use glam::Vec3;
use graver_raster::{
    CubeFace, CubeMap, Filter, Float3, Mipmaps, Pass, Rasterizer, Sampler, Target, TextureFormat,
};
use proptest::array::uniform3;
use proptest::prelude::*;

use crate::support::{Color, cases, near, noise};

fn cube_of(side: u32, texel: impl Fn(CubeFace, u32) -> Color) -> CubeMap {
    let mut cube = CubeMap::new(TextureFormat::Rgba32Float, side, Mipmaps::All).unwrap();
    for face in CubeFace::ALL {
        cube.update(face, &Vec::from_iter((0..side * side).flat_map(|at| texel(face, at))))
            .unwrap();
    }
    cube
}

/// Each texel holds its own direction, by the table in the OpenGL specification.
fn compass(side: u32) -> CubeMap {
    cube_of(side, |face, at| {
        let uv = [at % side, at / side].map(|at| (at as f32 + 0.5) / side as f32);
        let [s, t] = uv.map(|at| 2.0 * at - 1.0);
        let direction = [
            [1.0, -t, -s],
            [-1.0, -t, s],
            [s, 1.0, t],
            [s, -1.0, -t],
            [s, -t, 1.0],
            [-s, -t, -1.0],
        ][face as usize];
        assert_eq!(face.direction(uv), direction);
        Vec3::from(direction).normalize().extend(1.0).into()
    })
}

fn sample(cube: &CubeMap, direction: Vec3, level: f32) -> Color {
    cube.sample_level(Sampler::new(), direction.to_array().into(), level).lane(0)
}

proptest! {
    #![proptest_config(cases(200))]

    // Small whole numbers often lie on edges and corners.
    #[test]
    fn a_direction_finds_itself(steps in uniform3(-4..=4_i8), length in 0.01..100.0_f32) {
        prop_assume!(steps != [0; 3]);
        let (cube, direction) = (compass(16), Vec3::from(steps.map(f32::from)) * length);
        let expected = direction.normalize().extend(1.0).into();
        prop_assert!(near(sample(&cube, direction, 0.0), expected, 0.015));
        let nearest = cube.sample_level(Sampler::new().with_filter(Filter::Nearest), direction.to_array().into(), 3.0);
        prop_assert!(near(nearest.lane(0), expected, 0.07));
    }

    #[test]
    fn no_level_has_a_seam(steps in uniform3(-4..=4_i8), side in 1..10_u32, level in 0.0..3.0_f32) {
        prop_assume!(steps != [0; 3]);
        let bytes = noise(6 * 81);
        let cube = cube_of(side, |face, at| [f32::from(bytes[81 * face as usize + at as usize]) / 255.0; 4]);
        let direction = Vec3::from(steps.map(f32::from));
        let [x, y, z] = Vec3::AXES.map(|axis| sample(&cube, direction * (1.0 + 1e-5 * axis), level));
        prop_assert!(near(x, y, 0.01) && near(x, z, 0.01));
    }
}

#[test]
fn gradients_choose_the_level_whatever_the_length_and_the_face() {
    let mut cube = CubeMap::new(TextureFormat::Depth32Float, 16, Mipmaps::All).unwrap();
    for (face, level) in
        CubeFace::ALL.into_iter().flat_map(|face| (0..5).map(move |level| (face, level)))
    {
        cube.update_level(face, level, &vec![level as f32; 256 >> (2 * level)]).unwrap();
    }
    for face in CubeFace::ALL {
        let [here, right] = [0.5, 0.75].map(|u| Float3::from(face.direction([u, 0.75])) * 3.0);
        // A step along the direction itself moves nothing.
        let level = cube.sample_gradient(Sampler::new(), here, right - here, here * 9.0).x.lane(0);
        assert!((level - 2.0).abs() < 0.01, "{face:?} reads level {level}");
    }
}

#[test]
fn a_pass_draws_one_face_and_its_neighbours_see_it() {
    let mut cube = CubeMap::new(TextureFormat::Rgba8, 70, Mipmaps::All).unwrap();
    let mut target = Target::cube_face(&mut cube, CubeFace::NegativeY).unwrap();
    Rasterizer::new().render(&Pass::new().with_clear_color([1.0; 4]), &mut target).unwrap();
    for level in [0.0, 3.0, 6.0] {
        let found = [Vec3::NEG_Y, Vec3::Y, Vec3::Z, Vec3::new(0.0, -1.0, 1.0)]
            .map(|to| sample(&cube, to, level)[0]);
        assert!(near(found, [1.0, 0.0, 0.0, 0.5], 0.001), "{found:?} at level {level}");
    }
}

#[test]
fn directions_that_point_nowhere_are_safe() {
    let cube = cube_of(3, |_, _| [0.5; 4]);
    for odd in [0.0, f32::NAN, f32::INFINITY, f32::MAX, 1e-44] {
        for direction in [Float3::from(odd), Float3::new(1.0, -odd, 0.0)] {
            assert_eq!(
                cube.sample_gradient(Sampler::new(), direction, direction, odd.into()).lane(0),
                [0.5; 4]
            );
        }
    }
    assert!(CubeMap::new(TextureFormat::R8, 0, Mipmaps::None).is_err());
}
