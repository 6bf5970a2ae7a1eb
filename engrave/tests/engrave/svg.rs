use std::sync::Mutex;

use graver_engrave::{Artwork, Error};

use crate::{areas, painted_share, set};

fn svg(body: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 50">{body}</svg>"#)
}

/// The ink's area in the view box's units, and how many corners it has.
fn ink(body: &str) -> (f64, usize) {
    let artwork = Artwork::from_bytes(svg(body)).unwrap();
    (areas(&artwork).iter().sum::<f64>() * 5000.0, artwork.outlines().iter().map(Vec::len).sum())
}

#[track_caller]
fn assert_ink(body: &str, area: f64) {
    let (found, _) = ink(body);
    assert!((found / area - 1.0).abs() < 0.003, "{found}, not {area}");
}

const SQUARE: &str = r#"<rect x="10" y="10" width="30" height="30"/>"#;

#[test]
fn outlines_are_true_for_fills_strokes_and_clips() {
    let (area, corners) = ink(r#"<path transform="rotate(17 20 20)" d="M10 10h30v20z"/>"#);
    assert!((area - 300.0).abs() < 0.01 && corners == 3);
    let pi = std::f64::consts::PI;
    assert_ink(
        r#"<circle cx="25" cy="25" r="15" fill="none" stroke="red" stroke-width="4"/>"#,
        120.0 * pi,
    );
    assert_ink(
        r#"<path d="M0 25h100" stroke="red" stroke-width="2" stroke-dasharray="3 7"/>"#,
        60.0,
    );
    let nested = "M10 10h30v30h-30z M20 20h10v10h-10z";
    assert_ink(&format!(r#"<path d="{nested}"/>"#), 900.0);
    assert_ink(&format!(r#"<path d="{nested}" fill-rule="evenodd"/>"#), 800.0);
    assert_ink(r#"<rect x="-1e7" y="40" width="2e7" height="1e7"/>"#, 1000.0);
    assert_ink(r#"<rect x="-50" y="40" width="70" height="70"/>"#, 200.0);
    let clip = r#"<clipPath id="c"><circle cx="10" cy="10" r="20"/></clipPath>"#;
    assert_ink(
        &format!(r#"{clip}<g transform="scale(2 1)" clip-path="url(#c)">{SQUARE}</g>"#),
        200.0 * pi,
    );
}

#[test]
fn white_is_no_ink_unless_nothing_else_is() {
    let dot =
        |color: &str| format!(r#"<rect x="20" y="20" width="10" height="10" fill="{color}"/>"#);
    let background = |color: &str| format!(r#"<rect width="100" height="50" fill="{color}"/>"#);
    assert_ink(&format!("{SQUARE}{}", dot("white")), 800.0);
    assert_ink(&format!("{}{SQUARE}", dot("white")), 900.0);
    assert_ink(&format!("{SQUARE}{}", dot("gold")), 900.0);
    assert_ink(&dot("white"), 100.0);
    assert_ink(&format!("{}{SQUARE}", background("gold")), 900.0);
    assert_ink(&format!("{}{}", background("navy"), dot("gold")), 4900.0);
    assert_ink(&format!(r#"<g opacity="0.2">{SQUARE}</g>{}"#, dot("red")), 100.0);
}

#[test]
fn what_has_no_outline_is_traced_and_filters_are_left_out() {
    let mask = r#"<mask id="m"><rect width="25" height="50" fill="white"/></mask>"#;
    assert_ink(&format!(r#"{mask}<g mask="url(#m)">{SQUARE}</g>"#), 450.0);
    let shadow = r#"<filter id="f"><feDropShadow dx="2" dy="2"/></filter>"#;
    let shadowed =
        Artwork::from_bytes(svg(&format!(r#"{shadow}<g filter="url(#f)">{SQUARE}</g>"#)));
    assert!((painted_share(&shadowed.unwrap()) - 0.18).abs() < 1e-3);
}

#[test]
fn it_is_painted_in_its_colours_at_the_shape_of_its_view_box() {
    let text = r##"<svg xmlns="http://www.w3.org/2000/svg" width="9cm" height="9cm" viewBox="5 5 30 7">
        <rect x="5" y="5" width="15" height="7" fill="#c86432" opacity="0.6"/></svg>"##;
    let artwork = Artwork::from_bytes(text).unwrap();
    assert!((artwork.aspect() * 7.0 / 30.0 - 1.0).abs() < 3e-4);
    let is_near = |(found, wanted): (&u8, u8)| found.abs_diff(wanted) <= 1;
    assert!(artwork.pixels().iter().zip([200, 100, 50, 153]).all(is_near));
    assert!(artwork.is_ink([0.49, 0.99]) && !artwork.is_ink([0.51, 0.5]));
}

#[test]
fn text_is_set_in_the_embedded_font() {
    let (area, _) = ink(
        r#"<text x="5" y="40" font-size="40" font-weight="bold" font-family="None Such">B8</text>"#,
    );
    let plain = set("B8");
    let square_ems = painted_share(&plain) * 1.2 * 1.2 * f64::from(plain.aspect());
    assert!((area / 1600.0 / square_ems - 1.0).abs() < 0.01);
    let missing = Artwork::from_bytes(svg("\n<text y='20'>a\u{378}</text>")).unwrap_err();
    assert!(matches!(
        missing,
        Error::MissingGlyph { character: '\u{378}', line: 2, column: 15, .. }
    ));
}

#[test]
fn it_reads_the_same_however_it_is_saved() {
    let clean = format!("<?xml version=\"1.0\"?>\n<!-- café -->\n{}", svg(SQUARE));
    let utf16 = format!("\u{FEFF}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = clean.chars().map(|it| it as u8).collect();
    let padded = format!("\u{FEFF}\r\n {}\0", clean.replace('\n', "\r\n")).into_bytes();
    for bytes in [utf16, latin1, padded] {
        assert_eq!(
            Artwork::from_bytes(bytes).unwrap().outlines(),
            Artwork::from_bytes(&clean).unwrap().outlines()
        );
    }
    let text: Vec<_> = svg("<text y='20'>é</text>").chars().map(|it| it as u8).collect();
    assert!(Artwork::from_bytes(text).unwrap_err().to_string().contains("UTF-8"));
}

#[test]
fn only_the_caller_reads_links_and_never_a_url() {
    let asked = Mutex::new(Vec::new());
    let linked = |link: &str| {
        let body = svg(&format!(r#"<image href="{link}" width="100" height="50"/>"#));
        Artwork::from_svg(body, |path| {
            asked.lock().unwrap().push(path.to_owned());
            Ok(svg(&format!(r#"{SQUARE}<image href="deeper.png"/>"#)).into_bytes())
        })
    };
    assert!((painted_share(&linked("my%20logo.svg").unwrap()) - 0.18).abs() < 1e-3);
    for url in ["https://example.invalid/a.png", "file:///a.png", "//host/a.png"] {
        assert!(matches!(linked(url), Err(Error::SvgLink { link, .. }) if link == url));
    }
    assert_eq!(*asked.lock().unwrap(), ["my logo.svg"]);
    for body in [r#"<image href="Cargo.toml"/>"#, r##"<use href="other.svg#a"/>"##] {
        assert!(matches!(Artwork::from_bytes(svg(body)), Err(Error::SvgLink { .. })));
    }
}

#[test]
fn empty_malformed_and_excessive_drawings_are_refused() {
    let refusal = |body: &str| Artwork::from_bytes(svg(body)).unwrap_err();
    let unseen = [
        r#"<rect x="200" width="5" height="5"/>"#,
        r#"<rect width="5" height="5" opacity="0"/>"#,
        "",
    ];
    assert!(unseen.into_iter().all(|body| matches!(refusal(body), Error::EmptySvg)));
    for body in
        ["<g>", r#"<path d="M0 0h1e38A1 1 0 1 1 5 5"/>"#, r#"<path d="M0 0L3e7 9 5 -3e7"/>"#]
    {
        assert!(matches!(refusal(body), Error::InvalidSvg { .. }), "{body}");
    }
    assert!(Artwork::from_bytes("<html/>").unwrap_err().to_string().contains("<html>"));
    let dashes = r#"<path d="M0 9h100" stroke="red" stroke-dasharray="0.0003"/>"#;
    assert!(matches!(refusal(dashes), Error::SvgTooDetailed));
    assert!(matches!(
        refusal(&r#"<rect width="100" height="50"/>"#.repeat(257)),
        Error::SvgOverdrawn
    ));
}
