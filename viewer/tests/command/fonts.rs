//! Choosing fonts. Each glyph of those in `cases/fonts` is a bar, 0.7 em high.

use std::process::Command;

use crate::support::*;

/// Raises bars that are 7 high by 1 on the tag, so that each unit of their width adds 7. Returns
/// that width, and how far they span.
fn bars(folder: &Folder, adjust: impl FnOnce(&mut Command) -> &mut Command) -> [f64; 2] {
    let mut command =
        folder.command("carve tag.stl --from top --raise --depth 1 --letter-height 7 -o out.obj");
    let output = adjust(&mut command).output().unwrap();
    assert!(output.status.success(), "{}", text(&output.stderr));
    let written = text(&folder.read("out.obj"));
    let tops = written.lines().filter(|line| line.starts_with("v ") && line.ends_with(" 2.5"));
    let xs: Vec<f64> = tops.map(|line| line.split(' ').nth(1).unwrap().parse().unwrap()).collect();
    let span =
        xs.iter().fold(f64::MIN, |a, b| a.max(*b)) - xs.iter().fold(f64::MAX, |a, b| a.min(*b));
    [(folder.info("out.obj")["volume"].as_f64().unwrap() - 60.0 * 24.0 * 3.0) / 7.0, span]
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found / expected - 1.0).abs() < 0.01, "{found}, not {expected}");
}

#[test]
fn a_variable_font_is_regular_unless_a_weight_is_given() {
    let folder = Folder::with_case("fonts");
    let width = |flags: &str| {
        bars(&folder, |it| {
            it.args(["--text", "I", "--font", "labvar.ttf"]).args(flags.split_whitespace())
        })[0]
    };
    let (thin, regular) = (width("--weight 100"), width(""));
    assert_near(regular, 3.0 * thin);
    assert_near(width("--weight 250"), 2.0 * thin);
    assert_near(width("--weight 400"), regular);
    let message = folder.fail("carve tag.stl --text I --font labvar.ttf --weight 900 -o x.stl", 1);
    assert_says(&message, "nearest is 700");
}

#[test]
fn a_font_needs_no_postscript_name() {
    let folder = Folder::with_case("fonts");
    assert!(bars(&folder, |it| it.args(["--text", "A", "--font", "nops.ttf"]))[0] > 0.5);
}

#[test]
#[cfg(target_os = "linux")]
fn installed_fonts_are_found_by_family_style_and_instance() {
    let folder = Folder::with_case("fonts");
    folder.write(
        "fonts.conf",
        format!("<fontconfig><dir>{}</dir></fontconfig>", folder.path("").display()),
    );
    let set = |words: &str, font: &str| {
        bars(&folder, |it| {
            it.env("FONTCONFIG_FILE", folder.path("fonts.conf"))
                .args(["--text", words, "--font", font])
        })
    };
    assert_near(set("I", "Lab Narrow")[1], 1.0);
    assert_near(set("I", "Lab Narrow Italic")[1], 3.0);
    let thin = set("I", "Labvar Thin")[0];
    assert_near(set("I", "Labvar")[0], 3.0 * thin);
    assert_near(set("I", "labvar-bold")[0], 5.0 * thin);
    assert_near(set("I", "Labvar Medium")[0], thin * 11.0 / 3.0);
    // Two bars of 5, with the font's gap of 1 between them.
    let [width, span] = set("II", "Lab Flex Wide");
    assert_near(width, 10.0);
    assert_near(span, 11.0);
    // A font of bitmaps has this character too, and comes first by name.
    assert_near(set("\u{10FF00}", "Lab Narrow")[0], 1.0);
}
