//! Numbers in every spelling.

use graver_objparse::{ErrorKind, Obj, WarningKind, parse};
use proptest::prelude::*;

use crate::support::{TRIANGLE, error, mesh, seeded};

fn position(numbers: &str) -> ([f64; 3], Vec<WarningKind>) {
    let obj: Obj = parse(format!("v {numbers}\n")).unwrap();
    (obj.positions[0], obj.warnings.iter().map(|warning| warning.kind().clone()).collect())
}

/// Decimals at and around the midpoint of two `f32`s, where narrowing an `f64` goes wrong.
fn near_a_tie() -> impl Strategy<Value = String> {
    (0.001f32..2e7, 6..40usize).prop_map(|(low, decimals)| {
        format!("{:.decimals$}", (f64::from(low) + f64::from(low.next_up())) / 2.0)
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, ..seeded() })]

    #[test]
    fn floats_equal_the_standard_librarys(text in prop_oneof![
        "-?[0-9]{1,9}\\.[0-9]{1,17}",
        "[-+]?[0-9]{0,20}\\.?[0-9]{1,20}([eE][-+]?[0-9]|e-[0-9]{2,3})?",
        "-?[0-9]{1,3}\\.[0-9]{1,13}e[-+]?0?[0-3]?[0-9]",
        near_a_tie(),
    ]) {
        prop_assume!(text.parse::<f32>().unwrap().is_finite());
        let file = format!("v 0 0 0\nv {text} 0 0\nvt 0 {text}\np 1/1 2/1\n");
        let (obj, mesh) = (parse::<Obj>(&file).unwrap(), mesh(&file));
        prop_assert_eq!(obj.positions[1][0].to_bits(), text.parse::<f64>().unwrap().to_bits());
        let narrow = text.parse::<f32>().unwrap().to_bits();
        prop_assert_eq!([mesh.positions[1][0], mesh.uvs[0][1]].map(f32::to_bits), [narrow; 2]);
    }
}

#[test]
fn runtimes_spellings_need_no_warning() {
    for (text, value) in [
        ("+1.5", 1.5),
        ("1.5E+003", 1500.0),
        ("-0.15D+01", -1.5),
        ("0x1.8p+1", 3.0),
        ("-0X1P-2", -0.25),
        ("1.5f", 1.5),
        ("\u{2212}1.5", -1.5),
        ("1.5,", 1.5),
    ] {
        assert_eq!(position(&format!("{text} 2 3")), ([value, 2.0, 3.0], vec![]), "{text}");
    }
    let pasted: Obj = parse("v\u{A0}1\u{A0}200\u{A0}3#note").unwrap();
    assert_eq!(pasted.positions, [[1.0, 200.0, 3.0]]);
}

#[test]
fn a_line_shows_which_mark_is_decimal() {
    use WarningKind::{DecimalComma, GroupedDigits};
    for (text, expected, habits) in [
        ("1,234 -0,5 1,5E+02", [1.234, -0.5, 150.0], vec![DecimalComma]),
        ("1,234 2,000 3", [1.234, 2.0, 3.0], vec![DecimalComma]),
        ("1,234 0.5 1,234,567.25", [1234.0, 0.5, 1_234_567.25], vec![GroupedDigits]),
        ("1.234 0,5 1.234,5", [1234.0, 0.5, 1234.5], vec![GroupedDigits, DecimalComma]),
        ("1'234.5 12,34,567.5 0", [1234.5, 1_234_567.5, 0.0], vec![GroupedDigits]),
        ("1\u{A0}234,5 1\u{202F}000 0", [1234.5, 1000.0, 0.0], vec![GroupedDigits]),
        ("1,5 2.5 0", [1.5, 2.5, 0.0], vec![DecimalComma]),
    ] {
        assert_eq!(position(text), (expected, habits), "{text}");
    }
    assert!(matches!(error("v 1,234 1.500 0").kind(), ErrorKind::AmbiguousNumber { .. }));
}

#[test]
fn every_spelling_of_nan_and_infinity_warns() {
    for text in ["nan", "-nan(ind)", "NaN", "1.#QNAN0", "-1.#IND00", "1,#SNAN", "NaNQ", "1.#J"] {
        let ([x, y, _], warnings) = position(&format!("{text} 2 3"));
        assert!(x.is_nan() && y == 2.0, "{text}");
        assert!(matches!(warnings[..], [WarningKind::NotFinite { .. }]), "{text}");
    }
    for text in ["-inf", "-Infinity", "-1.#INF00", "-∞", "-1e999"] {
        assert_eq!(position(&format!("{text} 2 3")).0[0], f64::NEG_INFINITY, "{text}");
    }
}

#[test]
fn near_numbers_are_refused() {
    for text in
        ["1.2.3", "1-2", "--1", "+-1", ".", "e5", "1e", "1.5mm", "0x", "1,2,3", "1_0", "1/2"]
    {
        let error = error(format!("v 0 {text} 0\n"));
        assert!(matches!(error.kind(), ErrorKind::InvalidNumber { .. }), "{text}: {error}");
        assert_eq!(error.place().column(), Some(5));
    }
}

#[test]
fn indices_may_be_floats_or_grouped() {
    for face in ["f 1.0 2.0 3.0", "f +1 02 3.000000e+00", "f 1.000000 2.000000 3.000000"] {
        assert_eq!(mesh(format!("{TRIANGLE}{face}")).triangles, [[0, 1, 2]], "{face}");
    }
    let obj: Obj = parse(TRIANGLE.repeat(400) + "f 999 1,000 1.001").unwrap();
    let face = obj.faces.get(0).unwrap().iter().map(|corner| corner.position);
    assert_eq!(face.collect::<Vec<_>>(), [998, 999, 1000]);

    let round = error(format!("{TRIANGLE}f 1.000 2.000 3.000"));
    assert!(matches!(round.kind(), ErrorKind::AmbiguousNumber { .. }));
    for face in ["f 1 2 2.5", "f 1 2 4294967299", "f 1 2 3/1/1/1", "f 1 2 /3", "f 1 2 nan"] {
        let error = error(format!("{TRIANGLE}{face}\n"));
        assert!(matches!(error.kind(), ErrorKind::InvalidCorner { .. }), "{face}: {error}");
    }
}
