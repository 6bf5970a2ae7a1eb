use std::path::Path;

use graver_scene::objparse::MemoryResolver;
use graver_scene::{Document, Error, Format, Importer, Input, Picture};

use crate::support::*;

fn open(text: impl AsRef<[u8]>) -> Result<Document, Error> {
    let resolver = MemoryResolver::default()
        .with_file("parts/wedge.obj", &include_bytes!("version1/wedge.obj")[..])
        .with_file("serif.ttf", dejavu::serif::regular())
        .with_file("quadrants.png", png(64, quadrant));
    Importer::default().with_resolver(&resolver).document(Input::new(
        "scene.toml",
        Format::Scene,
        text.as_ref(),
    ))
}

/// Stored files must keep their meaning, so neither this file nor its picture may be edited.
#[test]
fn the_frozen_version_1_file_still_gives_its_picture() {
    let mut document = open(include_str!("version1/every-key.toml")).unwrap();
    assert_eq!(document.warnings, []);
    let picture = document.render().unwrap();
    let golden = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/scene/version1/every-key.png");
    if std::env::var_os("GRAVER_BLESS").is_some() && !golden.exists() {
        picture.save_png(&golden).unwrap();
    }
    assert!(share_differing(&picture, &Picture::open(golden).unwrap(), 12) < 0.003);
}

#[test]
fn an_object_is_scaled_then_turned_then_moved() {
    let text = "version = 1\n[[object]]\nshape = 'box'\nscale = [4, 2, 1]\nrotate = [90, 0, 90]\ntranslate = [10, 0, 0]\n";
    let bounds = open(text).unwrap().scene.bounds().unwrap();
    assert!((bounds.max() - graver_scene::nalgebra::Point3::new(10.5, 2.0, 1.0)).norm() < 1e-9);
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let text = "version = 1\nresolution = [40, 30]\n[[object]]\nshape = 'box'\n[[object.decal]]\ntext = '''\nÄ\nb'''\n";
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let clean = open(text).unwrap().render().unwrap();
    assert!(
        clean == open(marked).unwrap().render().unwrap()
            && clean == open(utf16).unwrap().render().unwrap()
    );
    let legacy = open(b"version = 1\n# caf\xe9\n").unwrap_err().to_string();
    assert_eq!(legacy, "scene.toml:2: the text is not UTF-8; save it as UTF-8");
}

#[test]
fn each_fault_points_at_its_line() {
    let ball = "version = 1\n[[object]]\nshape = 'sphere'\n";
    let decal = format!("{ball}[[object.decal]]\n");
    for (text, line, cause) in [
        ("[package]\n".to_owned(), 1, "version = 1"),
        ("\nversion = 2\nnew_key = 1\n".into(), 2, "upgrade Graver"),
        ("version = 1\nbackground = 'bleu'\n".into(), 2, "`bleu` is not a colour"),
        ("version = 1\nbackground = “red”\n".into(), 2, "curly quotes"),
        ("version = 1\nresolution = [99999, 1]\n".into(), 2, "16384"),
        ("version = 1\n[[light]]\ncolor = 'red'\n".into(), 2, "`position` or `from`"),
        ("version = 1\n[[object]]\nmodel = 'gone.obj'\n".into(), 3, "cannot read `gone.obj`"),
        ("version = 1\n[[object]]\nmodel = 'scene.toml'\n".into(), 3, ".ply or .3mf"),
        ("version = 1\n[[object]]\nmodel = \"parts\\wedge.obj\"\n".into(), 3, "single quotes"),
        (
            "version = 1\n[[sprite]]\nimage = 'quadrants.png'\nregion = [60, 0, 8, 8]\n".into(),
            4,
            "64x64",
        ),
        (format!("{ball}raduis = 2\n"), 4, "unknown key `raduis`"),
        (format!("{ball}radius = nan\n"), 4, "finite"),
        (format!("{ball}center = [1, 2, 3, 4]\n"), 4, "3 numbers"),
        (format!("{ball}size = 2\n"), 2, "`size` is for a box"),
        (format!("{ball}scale = 0\n"), 2, "no scale of 0"),
        (format!("{ball}material = 'gold'\n"), 4, "[material.gold]"),
        (format!("{ball}[camera]\nposition = [0, 0, 0]\n"), 4, "target"),
        (format!("{decal}text = 'a'\nink = ['red', 'rouge']\n"), 6, "`rouge`"),
        (format!("{decal}text = 'a'\nfont = 'No Such Face'\n"), 6, "No Such Face"),
        (format!("{decal}text = \"\\U0010FFFD\"\n"), 5, "U+10FFFD"),
        (format!("{decal}image = 'data:image/png;base64,iVB*RW'\n"), 5, "base64"),
    ] {
        let error = open(&text).unwrap_err();
        assert!(
            error.place().line() == Some(line) && error.message().contains(cause),
            "{text}gave {error}"
        );
    }
}

#[test]
fn a_decal_that_misses_is_a_warning() {
    let text = "version = 1\n[[object]]\nshape = 'box'\n[[object.decal]]\ntext = 'a'\nat = [9, 0, 0]\nwidth = 1\n";
    assert!(
        open(text).unwrap().warnings[0].to_string().starts_with("scene.toml:4: the decal misses")
    );
}
