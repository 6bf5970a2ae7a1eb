use std::f64::consts::PI;
use std::io::Cursor;

use graver_engrave::{Artwork, Error};
use image::{ImageEncoder, ImageFormat, Rgb, RgbImage};

use crate::{areas, stencil};

/// A red pixel, and to its right a transparent one.
const DATA_URI: &str = "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAIAAAABCAYAAAD0In+KAAAAD0lEQVR4nGP4\
    z8AARAwMAAz8Af9c/RSVAAAAAElFTkSuQmCC";

fn encoded(picture: &RgbImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// White, with a navy top left quarter.
fn flag() -> RgbImage {
    RgbImage::from_fn(32, 16, |x, y| Rgb(if x < 16 && y < 8 { [0, 0, 128] } else { [255; 3] }))
}

#[test]
fn every_format_is_read_whatever_the_file_is_called() {
    let folder = tempfile::tempdir().unwrap();
    // Only TGA, which has no signature, needs its name.
    let path = folder.path().join("flag.tga");
    use ImageFormat::*;
    for format in [Png, Jpeg, Gif, Bmp, Pnm, Tga, Tiff, WebP] {
        std::fs::write(&path, encoded(&flag(), format)).unwrap();
        let artwork = Artwork::open(&path).unwrap();
        assert_eq!((artwork.width(), artwork.height(), artwork.aspect()), (32, 16, 2.0));
        assert!(artwork.is_ink([0.25, 0.25]) && !artwork.is_ink([0.25, 0.75]), "{format:?}");
        assert!((areas(&artwork).iter().sum::<f64>() - 0.25).abs() < 0.01, "{format:?}");
    }
}

#[test]
fn a_photograph_is_turned_upright() {
    let mut bytes = Vec::new();
    let mut encoder = image::codecs::jpeg::JpegEncoder::new(&mut bytes);
    // One tag: orientation 6, a quarter turn clockwise.
    encoder
        .set_exif_metadata(
            b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0".to_vec(),
        )
        .unwrap();
    encoder.encode_image(&flag()).unwrap();
    let artwork = Artwork::from_bytes(&bytes).unwrap();
    assert!(artwork.aspect() == 0.5 && artwork.is_ink([0.75, 0.25]));
}

#[test]
fn data_uris_are_read_as_browsers_read_them() {
    let (head, tail) = DATA_URI.split_at(50);
    let forms = [
        DATA_URI.to_owned(),
        format!("  {head}\r\n  {tail}\n"),
        DATA_URI.replace("data:image/png;base64", "DATA:image/jpeg;charset=utf-8;BASE64"),
        DATA_URI.replace('=', "%3D"),
        DATA_URI.replace('=', ""),
    ];
    for uri in forms {
        assert_eq!(
            Artwork::from_data_uri(&uri).unwrap().pixels(),
            [255, 0, 0, 255, 0, 0, 0, 0],
            "{uri}"
        );
    }
    let damaged = Artwork::from_data_uri(&format!("{head}!{tail}"));
    assert!(matches!(damaged, Err(Error::InvalidBase64 { position: 51, .. })));
    assert!(matches!(Artwork::from_data_uri("logo.png"), Err(Error::InvalidDataUri)));
    assert!(matches!(
        Artwork::from_data_uri("data:application/pdf,%25PDF"),
        Err(Error::UnknownFormat)
    ));
}

#[test]
fn bad_pictures_are_errors() {
    let png = encoded(&flag(), ImageFormat::Png);
    assert!(matches!(
        Artwork::from_bytes(&png[..png.len() / 2]),
        Err(Error::InvalidPicture { .. })
    ));
    assert!(matches!(Artwork::from_bytes([]), Err(Error::UnknownFormat)));
    assert!(Artwork::open("no/such.png").unwrap_err().to_string().starts_with("no/such.png: "));
    let missing = Artwork::open("no/such.png").unwrap_err();
    let causes = std::iter::successors(Some(&missing as &dyn std::error::Error), |it| it.source());
    let cause = causes.last().unwrap().downcast_ref::<std::io::Error>().unwrap();
    assert_eq!(cause.kind(), std::io::ErrorKind::NotFound);
    assert!(matches!(
        Artwork::from_rgba([0; 15], 2, 2),
        Err(Error::PixelCount { expected: 16, .. })
    ));
    assert!(matches!(Artwork::from_rgba([], 0, 2), Err(Error::Dimensions { .. })));
}

#[test]
fn the_size_limit_is_checked_before_decoding() {
    assert!(Artwork::from_bytes(encoded(&RgbImage::new(16_384, 1), ImageFormat::Png)).is_ok());
    // Only the header is there, so decoding would fail with another error.
    let header = &encoded(&RgbImage::new(16_385, 1), ImageFormat::Bmp)[..60];
    assert!(matches!(Artwork::from_bytes(header), Err(Error::Dimensions { width: 16_385, .. })));
}

#[test]
fn a_smooth_ring_is_traced_between_pixels() {
    let alpha = |i: u32| {
        let radius = ((i % 100) as f32 - 49.5).hypot((i / 100) as f32 - 49.5);
        ((10.3 - (radius - 30.0).abs() + 0.5).clamp(0.0, 1.0) * 255.0).round() as u8
    };
    let ring = Artwork::from_rgba(
        Vec::from_iter((0..10_000).flat_map(|i| [255, 255, 255, alpha(i)])),
        100,
        100,
    )
    .unwrap();
    let [outer, inner] = areas(&ring)[..] else { panic!("a ring has two outlines") };
    assert!((outer / (PI * 0.403 * 0.403) - 1.0).abs() < 0.005);
    assert!((inner / (PI * 0.197 * 0.197) + 1.0).abs() < 0.01);
    assert!(ring.outlines()[0].len() < 200, "the outline is not simplified");
}

#[test]
fn outlines_of_noise_wind_once_round_each_inked_pixel() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..20 {
        let artwork = stencil(13, 9, |_, _| random.bool());
        for (index, pixel) in artwork.pixels().chunks(4).enumerate() {
            let center = [((index % 13) as f32 + 0.5) / 13.0, ((index / 13) as f32 + 0.5) / 9.0];
            let turning = artwork.outlines().iter().flat_map(|outline| {
                let at = move |i: usize| {
                    [0, 1].map(|axis| outline[i % outline.len()][axis] - center[axis])
                };
                (0..outline.len()).map(move |i| {
                    let ([ax, ay], [bx, by]) = (at(i), at(i + 1));
                    f64::from((ax * by - ay * bx).atan2(ax * bx + ay * by))
                })
            });
            assert_eq!((turning.sum::<f64>() / (2.0 * PI)).round(), f64::from(pixel[3] / 255));
            assert_eq!(artwork.is_ink(center), pixel[3] == 255);
        }
    }
}

#[test]
fn ink_that_touches_the_edge_reaches_it_squarely() {
    let [dark, light] = [[0, 0, 255, 255], [255; 4]];
    let whole = Artwork::from_rgba(dark.to_vec(), 1, 1).unwrap();
    assert_eq!((whole.outlines()[0].len(), areas(&whole)), (4, vec![1.0]));
    assert!(whole.is_ink([0.0, 0.0]) && whole.is_ink([1.0, 1.0]));

    let half = Artwork::from_rgba([[0, 0, 0, 255], light].repeat(3).concat(), 2, 3).unwrap();
    assert_eq!(areas(&half), [0.5]);
}
