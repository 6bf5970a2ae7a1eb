use std::path::Path;

use graver_scene::geometry::Sphere;
use graver_scene::objparse::MemoryResolver;
use graver_scene::projection::Angle;
use graver_scene::{
    Color, Document, Environment, Error, Format, Importer, Input, Light, Map, Material, Object,
    PhysicalMap, Picture, Scene, ToneMapping,
};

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
        ("version = 1\nbackground = 'environment'\n".into(), 2, "no environment"),
        ("version = 1\nenvironment_angle = 5\n".into(), 2, "no environment"),
        ("version = 1\nenvironment = 'quadrants.png'\n".into(), 2, ".hdr or"),
        ("version = 1\nenvironment = 'gone.hdr'\n".into(), 2, "cannot read `gone.hdr`"),
        ("version = 1\ntone_mapping = 'aces'\n".into(), 2, "none or neutral"),
        ("version = 1\n[material.m]\nroughness = 50\n".into(), 3, "from 0 to 1"),
        ("version = 1\n[[light]]\nfrom = '+y'\nrange = 2\n".into(), 2, "with a `position`"),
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

#[test]
fn the_keys_for_light_and_materials_give_what_the_api_does() {
    let text = "version = 1\nresolution = [48, 36]\nstudio = true\nground = false\nbackground = 'environment'
environment_angle = 40\nenvironment_intensity = 0.5\nexposure = 0.5\ntone_mapping = 'none'
[[light]]\nposition = [0, 3, 3]\ndirection = [0, -1, -1]\ncone = [5, 15]\nfalloff = true\nrange = 6\nintensity = 20
[material.m]\nmetallic = 0.2\nroughness_texture = 'quadrants.png'\nior = 1.8\nspecular_weight = 0.7\nspecular_tint = 'red'
clearcoat = 0.6\nclearcoat_roughness = 0.3\nsheen_color = 'blue'\nsheen_roughness = 0.8\ntransmission = 0.4\nthickness = 0.9
attenuation_color = 'lime'\nattenuation_distance = 2\nemissive = 'navy'\nemissive_strength = 2
[[object]]\nshape = 'sphere'\nmaterial = 'm'\n";
    let color = |name: &str| name.parse::<Color>().unwrap();
    let quadrants = Picture::decode(&png(64, quadrant), "").unwrap().to_data_texture().unwrap();
    let material = Material::default()
        .with_metallic(0.2)
        .with_roughness(1.0)
        .with_physical_map(PhysicalMap::Roughness, Map::new(quadrants.into()))
        .with_ior(1.8)
        .with_specular_weight(0.7)
        .with_specular_tint(color("red"))
        .with_clearcoat(0.6)
        .with_clearcoat_roughness(0.3)
        .with_sheen_color(color("blue"))
        .with_sheen_roughness(0.8)
        .with_transmission(0.4)
        .with_thickness(0.9)
        .with_attenuation(color("lime"), 2.0)
        .with_emissive(color("navy").scaled(2.0));
    let spot =
        Light::spot([0.0, 3.0, 3.0], [0.0, -1.0, -1.0], [5.0, 15.0].map(Angle::from_degrees));
    let spot =
        spot.unwrap().with_falloff(true).with_range(6.0).with_color(Color::WHITE.scaled(20.0));
    let studio = Environment::studio().with_angle(Angle::from_degrees(40.0)).with_intensity(0.5);
    let mut scene = Scene::default()
        .with_environment(studio)
        .with_visible_environment(true)
        .with_lights([spot]);
    scene.add(Object::from(Sphere::new([0.0; 3], 1.0).unwrap()).with_material(material));
    let mut built = Document::from(scene).with_studio();
    built.renderer =
        built.renderer.with_ground(false).with_exposure(0.5).with_tone_mapping(ToneMapping::None);
    built.size = [48, 36];
    assert!(open(text).unwrap().render().unwrap() == built.render().unwrap());
}
