//! Formats, fetches, and updates in place, which must give what a new texture would.

use graver_raster::{Error, Float2, Mipmaps, Sampler, Texture, TextureFormat};
use proptest::array::uniform2;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::support::{Paint, Picture, WHITE, cases, near, noise, rectangle, texels};

const BYTE_FORMATS: [(TextureFormat, usize); 6] = {
    use TextureFormat::*;
    [(R8, 1), (Rg8, 2), (Rgb8, 3), (Rgba8, 4), (Rgb8Srgb, 3), (Rgba8Srgb, 4)]
};

fn filled(format: TextureFormat, [width, height]: [u32; 2], bytes: &[u8]) -> Texture {
    let mut texture = Texture::new(format, width, height, Mipmaps::All).unwrap();
    texture.update(bytes).unwrap();
    texture
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn updating_a_region_gives_the_texture_of_the_changed_picture(
        (format, channels) in select(&BYTE_FORMATS[..]),
        size in prop_oneof![uniform2(1..24_u32), Just([301, 3])],
        places: [Index; 4],
    ) {
        let mut bytes = noise((size[0] * size[1]) as usize * channels);
        let mut texture = filled(format, size, &bytes);
        let [x, y] = [0, 1].map(|axis| places[axis].index(size[axis] as usize));
        let [width, height] = [0, 1].map(|axis| 1 + places[2 + axis].index(size[axis] as usize - [x, y][axis]));
        let patch = Vec::from_iter(noise(width * height * channels).into_iter().rev());
        texture.update_region(x as u32, y as u32, width as u32, height as u32, &patch)?;
        for (row, patch) in (y..).zip(patch.chunks(width * channels)) {
            bytes[(row * size[0] as usize + x) * channels..][..patch.len()].copy_from_slice(patch);
        }
        let fresh = filled(format, size, &bytes);
        // These lie on the edges, where the far side counts.
        let uv = Float2::from_fn(|lane| if lane % 2 == 0 { [0.0, lane as f32 / 15.0] } else { [lane as f32 / 15.0, 0.0] });
        for level in 0..texture.levels() {
            prop_assert_eq!(texels(&texture, level), texels(&fresh, level));
            let [ours, expected] = [&texture, &fresh].map(|texture| texture.sample_level(Sampler::new(), uv, level as f32));
            prop_assert!((ours - expected).length().eq(0.0).all());
        }
    }
}

#[test]
fn each_format_of_bytes_samples_as_its_four_channels_would() {
    let uv = Float2::from_fn(|lane| [lane as f32 * 0.173, lane as f32 * 0.291]);
    for (format, channels) in BYTE_FORMATS {
        let bytes = noise(12 * 10 * channels);
        let padded = Vec::from_iter(
            bytes.chunks(channels).flat_map(|pixel| [pixel, &[0, 0, 0, 255][channels..]].concat()),
        );
        let is_color = matches!(format, TextureFormat::Rgb8Srgb | TextureFormat::Rgba8Srgb);
        let expected =
            if is_color { Texture::color(&padded, 12, 10) } else { Texture::data(&padded, 12, 10) };
        let (texture, expected) = (filled(format, [12, 10], &bytes), expected.unwrap());
        assert_eq!(texture.is_opaque(), channels < 4);
        for level in [0.0, 0.6, 2.5] {
            let [ours, expected] = [&texture, &expected]
                .map(|texture| texture.sample_level(Sampler::new(), uv, level));
            assert!((ours - expected).length().lt(0.008).all(), "{format:?} at {level}");
        }
    }
}

#[test]
fn a_fetch_reads_one_texel_and_stays_inside() {
    let pixels = Vec::from_iter((0..8).map(|at| [at as f32, 0.0, 0.0, 1.0]));
    let texture = Texture::float(&pixels, 4, 2).unwrap();
    for (position, level, expected) in [
        ([1.0, 0.0], 0, 1.0),
        ([2.99, 1.5], 0, 6.0),
        ([-7.0, 1e30], 0, 4.0),
        ([f32::INFINITY, f32::NAN], 0, 3.0),
        ([1.0, 0.0], 1, 4.5),
        ([1.0, 0.0], u32::MAX, 3.5),
    ] {
        assert_eq!(texture.fetch(position.into(), level).x.lane(0), expected, "{position:?}");
    }
}

#[test]
fn a_shader_fetches_the_texel_at_its_own_pixel() {
    for (format, channels) in BYTE_FORMATS {
        let texture = filled(format, [131, 70], &noise(131 * 70 * channels));
        let paint = Paint::new(rectangle([0.0, 0.0, 256.0, 256.0], 0.5, WHITE))
            .shaded(|_, fragment| texture.fetch(fragment.position(), 0));
        assert!(Picture::of(&paint.into_pass(|draw| draw), 131, 70).colors == texels(&texture, 0));
    }
}

#[test]
fn mipmaps_may_be_left_out_or_given() -> Result<(), Error> {
    let at_level = |texture: &Texture, level: f32| {
        texture.sample_level(Sampler::new(), Float2::new(0.125, 0.5), level).x.lane(0)
    };
    let mut plain = Texture::new(TextureFormat::Depth32Float, 4, 1, Mipmaps::None)?;
    let mut given = Texture::new(TextureFormat::Depth32Float, 4, 1, Mipmaps::All)?;
    plain.update(&[1.0, 0.0, 0.0, 0.0])?;
    given.update(&[1.0, 0.0, 0.0, 0.0])?;
    assert_eq!(
        (plain.levels(), at_level(&plain, 2.0), given.levels(), at_level(&given, 2.0)),
        (1, 1.0, 3, 0.25)
    );
    given.update_level(1, &[5.0, 5.0])?;
    assert_eq!([0.0, 0.5, 1.0, 2.0].map(|level| at_level(&given, level)), [1.0, 3.0, 5.0, 5.0]);
    Ok(())
}

#[test]
fn an_opaque_texture_can_be_given_alpha() -> Result<(), Error> {
    for make in [Texture::color, Texture::data] {
        let mut texture = make(&[200, 100, 50, 255].repeat(4), 2, 2)?;
        let before = texels(&texture, 0)[0];
        texture.update_region(1, 1, 1, 1, &[0, 0, 0, 51_u8])?;
        let after = texels(&texture, 0);
        assert!(
            !texture.is_opaque()
                && near(after[0], before, 1e-4)
                && near(after[3], [0.0, 0.0, 0.0, 0.2], 1e-4)
        );
        texture.update(&[255_u8; 16])?;
        assert!(texture.is_opaque());
    }
    Ok(())
}

#[test]
fn a_bad_update_is_refused_and_changes_nothing() {
    let mut texture = filled(TextureFormat::Rg8, [2, 2], &[9; 8]);
    let before = texels(&texture, 0);
    for (outcome, cause) in [
        (texture.update(&[0_u8; 16]), "exactly 8"),
        (texture.update(&[0.0; 8]), "`u8`"),
        (texture.update_region(1, 1, 2, 1, &[0_u8; 4]), "inside"),
        (texture.update_region(0, 0, 0, 0, &[0_u8; 0]), "not empty"),
        (texture.update_level(1, &[0_u8; 8]), "exactly 2"),
        (texture.update_level(2, &[0_u8; 2]), "level"),
        (Texture::new(TextureFormat::R8, 0, 1, Mipmaps::All).map(drop), "out of range"),
    ] {
        assert!(outcome.unwrap_err().to_string().contains(cause), "{cause}");
    }
    assert_eq!(texels(&texture, 0), before);
}
