use graver_engrave::{Align, Artwork, Error, Font, Ink, TextStyle};

use crate::{areas, painted_share, set};

fn with_font(text: &str, font: Font) -> Result<Artwork, Error> {
    Artwork::from_text(text, &TextStyle::default().with_font(font))
}

/// The least and greatest u of the outlines that lie within a range of v.
fn span(artwork: &Artwork, rows: std::ops::Range<f32>) -> [f32; 2] {
    let corners = artwork.outlines().iter().flatten().filter(|[_, v]| rows.contains(v));
    corners.fold([1.0, 0.0], |[low, high], &[u, _]| [low.min(u), high.max(u)])
}

#[test]
fn pixels_outlines_and_the_ink_test_agree() {
    let artwork = set("B8 &g");
    let outlined: f64 = areas(&artwork).iter().sum();
    assert!((outlined / painted_share(&artwork) - 1.0).abs() < 0.005);

    let (width, height) = (artwork.width() as usize, artwork.height() as usize);
    let mut edge_pixels = 0;
    for (index, pixel) in artwork.pixels().chunks(4).enumerate().step_by(37) {
        let center = [
            ((index % width) as f32 + 0.5) / width as f32,
            ((index / width) as f32 + 0.5) / height as f32,
        ];
        match pixel[3] {
            0 | 255 => assert_eq!(artwork.is_ink(center), pixel[3] == 255),
            _ => edge_pixels += 1,
        }
    }
    assert!(edge_pixels > 50, "the edges are not anti-aliased");
    assert!(!artwork.is_ink([f32::NAN, 0.5]) && !artwork.is_ink([-3.0, 0.5]));
    assert_eq!(artwork.clone().into_pixels(), set("B8 &g").into_pixels());
}

#[test]
fn letters_stand_upright_and_holes_run_backwards() {
    let letter = set("L");
    assert!(letter.is_ink([0.8, 0.72]) && !letter.is_ink([0.8, 0.3]) && letter.is_ink([0.3, 0.3]));
    assert_eq!(areas(&set("B")).iter().filter(|&&area| area < 0.0).count(), 2);
}

#[test]
fn pairs_are_kerned_and_arabic_is_joined() {
    assert!(set("AVAVAV").width() + 40 < set("AAAVVV").width());
    // Three behs are far narrower joined than apart.
    assert!(set("ببب").width() + 100 < set("ب\u{200C}ب\u{200C}ب").width());
}

#[test]
fn hebrew_runs_from_the_right() {
    // Lamed, the only letter here that rises above the others, comes first.
    let word = set("לםם");
    assert!(span(&word, 0.0..0.25)[0] > 0.6);
    assert!(word.width() < 256 * 3);
}

#[test]
fn lines_align() {
    let short_line = |align| {
        span(
            &Artwork::from_text("HHHHH\nH", &TextStyle::default().with_align(align)).unwrap(),
            0.5..1.0,
        )
    };
    assert!(short_line(Align::Left)[1] < 0.25 && short_line(Align::Right)[0] > 0.75);
    let [left, right] = short_line(Align::Center);
    assert!((left + right - 1.0).abs() < 0.002);
}

#[test]
fn text_as_people_save_it_gives_the_same_artwork() {
    let clean = set("é\nאb");
    for text in [
        "é\r\nאb\r\n",
        "\u{FEFF}é\nאb",
        "\né\rאb",
        "e\u{301}\u{2029}אb",
        "é\u{85}אb",
        "é\u{200B}\nאb",
    ] {
        assert_eq!(set(text).outlines(), clean.outlines(), "{text:?}");
    }
    assert!(set("a\tb").width() > set("a b").width());
}

#[test]
fn serial_numbers_have_one_size_and_tall_glyphs_are_not_cut_off() {
    assert_eq!(set("No. 111").aspect(), set("No. 808").aspect());
    let tall = set("Ẫ\u{30A}j\u{323}");
    assert!(tall.outlines().iter().flatten().flatten().all(|value| (0.005..0.995).contains(value)));
}

#[test]
fn ink_is_straight_alpha_and_gradients_run_down_the_diagonal() {
    let paint =
        |ink| Artwork::from_text("■", &TextStyle::default().with_ink(ink)).unwrap().into_pixels();
    let solid = paint(Ink::solid([10, 200, 30, 128]));
    assert!(solid.chunks(4).all(|pixel| pixel[..3] == [10, 200, 30]));
    assert_eq!(solid.chunks(4).map(|pixel| pixel[3]).max(), Some(128));

    let colors = [[0, 0, 255, 255], [255, 255, 0, 255], [255, 0, 0, 255]];
    let pixels = paint(Ink::gradient(&colors).unwrap());
    let inked: Vec<_> = pixels.chunks(4).filter(|pixel| pixel[3] == 255).collect();
    assert!(inked[0][2] > 250 && inked[0][0] < 5);
    assert!(inked.iter().any(|pixel| pixel[0] > 253 && pixel[1] > 253 && pixel[2] < 2));
    assert!(matches!(inked[inked.len() - 1], [255, 0..5, 0, _]));
    assert!(matches!(Ink::gradient(&[]), Err(Error::NoColors)));
}

#[test]
fn a_font_comes_from_bytes_or_a_file_and_falls_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mono.ttf");
    std::fs::write(&path, dejavu::sans_mono::regular()).unwrap();
    let mono = Font::open(&path).unwrap();
    assert_eq!(
        with_font("iii", mono.clone()).unwrap().width(),
        with_font("WWW", mono.clone()).unwrap().width()
    );
    // It has no Hebrew.
    assert_eq!(areas(&with_font("א", mono).unwrap()).len(), areas(&set("א")).len());

    // A namesake of the embedded font is still the one that is used.
    let light = Font::from_bytes(dejavu::sans::regular()).unwrap();
    assert!(painted_share(&with_font("H", light).unwrap()) < painted_share(&set("H")) * 0.8);
    let named = with_font("H", Font::named("dejavu sans-bold")).unwrap();
    assert_eq!(named.outlines(), set("H").outlines());
}

#[test]
fn capitals_have_the_letter_height_whatever_the_text() {
    for text in ["H", "HHHHHH", "H\nH\nH", "Hj"] {
        let artwork = set(text);
        let downs = || artwork.outlines()[0].iter().map(|[_, v]| *v);
        let height = downs().fold(0.0, f32::max) - downs().fold(1.0, f32::min);
        assert!((height / artwork.letter_height().unwrap() - 1.0).abs() < 1e-4, "{text}");
    }
    assert_eq!(Artwork::from_rgba([0; 4], 1, 1).unwrap().letter_height(), None);
}

#[test]
fn the_embedded_font_has_two_weights() {
    let weighted = |weight| Artwork::from_text("H", &TextStyle::default().with_weight(weight));
    let regular = with_font("H", Font::from_bytes(dejavu::sans::regular()).unwrap()).unwrap();
    assert_eq!(weighted(400).unwrap().outlines(), regular.outlines());
    assert_eq!(weighted(800).unwrap().outlines(), set("H").outlines());
    assert!(matches!(weighted(100), Err(Error::NoSuchWeight { weight: 100, nearest: 400, .. })));
}

#[test]
fn bad_fonts_are_named() {
    let message = with_font("a", Font::named("DejaVu Snas\u{1B}")).unwrap_err().to_string();
    assert!(
        message.contains("DejaVu Snas")
            && message.contains("DejaVu Sans")
            && !message.contains('\u{1B}')
    );
    assert!(Font::open("no/such.ttf").unwrap_err().to_string().starts_with("no/such.ttf: "));
    assert!(matches!(Font::from_bytes(b"wOF2 and so on"), Err(Error::InvalidFont)));
    assert!(matches!(Font::from_bytes(&dejavu::sans::bold()[..300]), Err(Error::InvalidFont)));
}

#[test]
fn a_character_that_no_font_has_is_named() {
    // U+0378 is unassigned.
    let error = Artwork::from_text("ok\nné\u{378}", &TextStyle::default()).unwrap_err();
    assert!(matches!(error, Error::MissingGlyph { character: '\u{378}', line: 2, column: 3, .. }));
    assert!(error.to_string().contains("U+0378") && error.to_string().contains("install"));
    let error = Artwork::from_text("a\u{1B}", &TextStyle::default()).unwrap_err().to_string();
    assert!(error.contains("control character") && !error.contains('\u{1B}'));
}

#[test]
fn limits_hold_from_both_sides() {
    let style = TextStyle::default();
    for text in ["W".repeat(10_000), "i\n".repeat(5_000)] {
        let artwork = set(&text);
        assert!(artwork.width().max(artwork.height()) <= 16_384 && painted_share(&artwork) > 0.05);
    }
    let too_long = Artwork::from_text(&"W".repeat(10_001), &style);
    assert!(matches!(too_long, Err(Error::TextTooLong { count: 10_001, .. })));
    for blank in ["", " \t\n", "\u{200B}"] {
        assert!(matches!(Artwork::from_text(blank, &style), Err(Error::BlankText)), "{blank:?}");
    }
    let sized = |size| Artwork::from_text("a", &style.clone().with_size(size));
    assert!(
        [0.0, -1.0, f32::NAN].into_iter().all(|size| matches!(sized(size), Err(Error::FontSize)))
    );
    assert!(
        [14_000.0, f32::MAX]
            .into_iter()
            .all(|size| matches!(sized(size), Err(Error::Dimensions { .. })))
    );
}

#[test]
#[ignore = "needs Debian's fonts-wqy-microhei"]
fn chinese_comes_from_the_system() {
    let named = with_font("当", Font::named("WenQuanYi Micro Hei")).unwrap();
    assert_eq!(named.outlines(), with_font("当", Font::named("文泉驿微米黑")).unwrap().outlines());
    assert!((0.1..0.4).contains(&painted_share(&named)));
    let mixed = set("A当雕");
    assert!((2.2..2.6).contains(&mixed.aspect()) && mixed.outlines().len() > 5);
    assert!(with_font("a", Font::named("monospace")).is_ok());
}
