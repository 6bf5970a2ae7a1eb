//! Anisotropic filtering, against a supersampled picture.

use graver_raster::{Filter, Float2, LANES, Mipmaps, Sampler, Texture, TextureFormat};

use crate::support::{Paint, Picture, noise};

const SIZE: [usize; 2] = [128, 64];

/// Squares of 8 texels, in random greys.
fn mosaic() -> Vec<u8> {
    let greys = noise(16 * 16);
    (0..128 * 128).flat_map(|at| [greys[at / 1024 * 16 + at % 128 / 8]; 4]).collect()
}

/// Draws a floor that runs to just below the horizon, with the camera rolled by `roll` radians.
fn floor(texture: &Texture, sampler: Sampler, roll: f32, scale: usize) -> Vec<f32> {
    let (sin, cos) = roll.sin_cos();
    let corner = |(x, z): (f32, f32)| {
        let (right, up) = (x, 0.9 * z - 2.0);
        let uv = [0.11 * x + 0.05 * z, 0.11 * z - 0.05 * x, 0.0, 0.0];
        ([0.5 * (cos * right - sin * up), sin * right + cos * up, 0.5 * z, z], uv)
    };
    let corners =
        [(-99.0, 0.5), (99.0, 0.5), (99.0, 40.0), (-99.0, 0.5), (99.0, 40.0), (-99.0, 40.0)];
    let paint = Paint::new(corners.map(corner))
        .shaded(|uv, fragment| fragment.sample(texture, sampler, uv.xy()));
    let [width, height] = SIZE.map(|side| side * scale);
    let pass = paint.into_pass(|draw| draw.with_viewport(0.0, 0.0, width as f32, height as f32));
    // Pixels that the floor does not fill become NaN.
    let picture = Picture::of(&pass.with_clear_color([f32::NAN; 4]), width, height);
    let mut means = vec![0.0; SIZE[0] * SIZE[1]];
    for (x, y, color) in picture.pixels() {
        means[y / scale * SIZE[0] + x / scale] += color[0] / (scale * scale) as f32;
    }
    means
}

#[test]
fn more_taps_come_nearer_a_supersampled_picture() {
    let floats = Vec::from_iter(mosaic().into_iter().map(|byte| f32::from(byte) / 255.0));
    let mut bytes = Texture::new(TextureFormat::Rgba8, 128, 128, Mipmaps::All).unwrap();
    bytes.update(&mosaic()).unwrap();
    let textures = [
        Texture::float(floats.as_chunks().0, 128, 128).unwrap(),
        Texture::data(&mosaic(), 128, 128).unwrap(),
        bytes,
    ];
    for roll in [0.0, 0.7] {
        let exact = floor(&textures[0], Sampler::new().with_filter(Filter::Bilinear), roll, 12);
        for texture in &textures {
            let [one, four, sixteen] = [1, 4, 16].map(|taps| {
                let picture = floor(texture, Sampler::new().with_anisotropy(taps), roll, 1);
                let errors = picture.iter().zip(&exact).map(|(ours, exact)| (ours - exact).powi(2));
                let errors = Vec::from_iter(errors.filter(|error| !error.is_nan()));
                assert!(errors.len() > 4000);
                (errors.iter().sum::<f32>() / errors.len() as f32).sqrt()
            });
            assert!(
                four < 0.6 * one && sixteen < 0.9 * four && sixteen < 0.018,
                "errors of {one}, {four} and {sixteen}"
            );
        }
    }
}

#[test]
fn a_round_pixel_takes_one_tap_whatever_its_neighbours_take() {
    let texture = Texture::color(&mosaic(), 128, 128).unwrap();
    let uv = Float2::from_fn(|lane| [lane as f32 * 0.173, lane as f32 * 0.291]);
    let (dx, dy) = (
        Float2::from_fn(|lane| [if lane == 0 { 0.5 } else { 0.03125 }, 0.0]),
        Float2::new(0.0, 0.03125),
    );
    let [plain, sharp] = [1, 16]
        .map(|taps| texture.sample_gradient(Sampler::new().with_anisotropy(taps), uv, dx, dy));
    assert!((0..LANES).all(|lane| (plain.lane(lane) == sharp.lane(lane)) == (lane > 0)));
}

#[test]
fn the_taps_of_any_gradients_add_up_to_one() {
    const SHARPEST: Sampler = Sampler::new().with_anisotropy(1000);
    assert_eq!(
        [SHARPEST, SHARPEST.with_anisotropy(0)],
        [Sampler::new().with_anisotropy(16), Sampler::default()]
    );
    let texture = Texture::data(&[51; 4 * 64 * 32], 64, 32).unwrap();
    let expected = texture.sample_level(SHARPEST, 0.5.into(), 0.0).lane(0);
    for length in [0.0, 1e-40, 0.003, 0.07, 0.9, 1e9, 1e20, f32::INFINITY, f32::NAN] {
        let dx = Float2::from_fn(|lane| [length * lane as f32, 0.01]);
        let color = texture.sample_gradient(SHARPEST, 0.3.into(), dx, Float2::new(0.0, 0.04));
        assert!((0..LANES).all(|lane| color.lane(lane) == expected), "{length}");
    }
}
