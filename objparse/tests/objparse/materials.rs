//! MTL statements, and how an OBJ file's materials are matched to them.

use std::path::Path;

use graver_objparse::{
    Channel, ErrorKind, Loader, MapKind, Material, MemoryResolver, Mesh, Mtl, Name, TextureMap,
    WarningKind, parse,
};

fn material(statements: &str) -> (Material, usize) {
    let mut library: Mtl = parse(format!("newmtl a\n{statements}")).unwrap();
    (library.materials.remove(0), library.warnings.len())
}

fn map(statement: &str) -> TextureMap {
    let (mut material, warnings) = material(statement);
    assert_eq!(warnings, 0, "{statement}");
    material.maps.remove(0)
}

fn load(obj: &str, files: &[(&str, &'static str)]) -> Mesh {
    let add = |all: MemoryResolver, &(path, text): &(&str, &'static str)| {
        all.with_file(path, text.as_bytes())
    };
    let files = files.iter().fold(MemoryResolver::default(), add);
    Loader::default().with_resolver(&files).with_name("job/model.obj").parse(obj).unwrap()
}

#[test]
fn every_key_reaches_its_field() {
    let (m, warnings) = material(
        "Ka 1 2 3\nKD 4\n\tks 5 6 7 # shiny\nKe 8 9 10\nTf 11\nNs 12\nNi 13\nd -halo 14\nillum 15\n\
        Pr 16\nPm 17\nPs 18\nPc 19\nPcr 20\naniso 21\nanisor 22\nKm 0.1  x\nKa spectral a.rfl",
    );
    let colors = [m.ambient, m.diffuse, m.specular, m.emissive, m.transmission].map(Option::unwrap);
    assert_eq!(colors, [[1.0, 2.0, 3.0], [4.0; 3], [5.0, 6.0, 7.0], [8.0, 9.0, 10.0], [11.0; 3]]);
    assert_eq!([m.shininess, m.refractive_index, m.opacity], [12.0, 13.0, 14.0].map(Some));
    assert_eq!([m.roughness, m.metallic, m.sheen, m.clearcoat], [16.0, 17.0, 18.0, 19.0].map(Some));
    assert_eq!(
        [m.clearcoat_roughness, m.anisotropy, m.anisotropy_rotation],
        [20.0, 21.0, 22.0].map(Some)
    );
    assert_eq!((m.illumination, warnings), (Some(15), 0));
    assert_eq!(m.unknown, [("Km".into(), "0.1  x".into()), ("Ka".into(), "spectral a.rfl".into())]);
}

#[test]
fn a_no_break_space_ends_a_key_however_it_is_indented() {
    for indent in ["", "\t"] {
        let (material, _) = material(&format!("{indent}uv2\u{A0}100"));
        assert_eq!(material.unknown, [("uv2".into(), "100".into())]);
    }
}

#[test]
fn xyz_white_is_rgb_white() {
    let white = material("Kd xyz 0.9505 1 1.089").0.diffuse.unwrap();
    assert!(white.iter().all(|value| (value - 1.0).abs() < 1e-3));
}

#[test]
fn a_bad_value_costs_only_its_statement() {
    for statement in
        ["Kd 1 2", "Kd red", "Kd nan 0 0", "Ns", "d 1 2", "illum -1", "map_Kd", "map_Kd # x"]
    {
        let mut expected = Material::new("a");
        expected.metallic = Some(1.0);
        assert_eq!(material(&format!("{statement}\nPm 1")), (expected, 1), "{statement}");
    }
    assert_eq!(material("Kd 0,5 0,25 1").0.diffuse, Some([0.5, 0.25, 1.0]));
}

#[test]
fn every_option_reaches_its_field() {
    let map = map("MAP_BUMP -s 2 3 -o -1 -t 4 5 6 -mm 7 8 -bm 9 -boost 10 -texres 512 -clamp on \
        -blendu off -blendv off -cc on -imfchan g -type sphere -colorspace linear 7");
    assert_eq!((map.kind, map.path), (MapKind::Bump, "7".into()));
    assert_eq!(
        [map.scale, map.offset, map.turbulence],
        [[2.0, 3.0, 1.0], [-1.0, 0.0, 0.0], [4.0, 5.0, 6.0]]
    );
    assert_eq!(
        [map.base, map.gain, map.bump_multiplier, map.boost.unwrap()],
        [7.0, 8.0, 9.0, 10.0]
    );
    assert_eq!(
        [map.clamp, map.blend_u, map.blend_v, map.color_correction],
        [true, false, false, true]
    );
    assert_eq!((map.channel, map.resolution), (Some(Channel::Green), Some(512)));
    assert_eq!((map.projection, map.color_space), (Some("sphere".into()), Some("linear".into())));
}

#[test]
fn a_path_is_whatever_is_not_an_option() {
    for (rest, path, scale) in [
        ("-s 2 2 2 01 old  oak.png", "01 old  oak.png", 2.0),
        ("oak #2.png -s 3 # note", "oak #2.png", 3.0),
        ("\"oak -s 3 # x.png\" -s 4", "oak -s 3 # x.png", 4.0),
        ("oak - copy.png", "oak - copy.png", 1.0),
        ("oak -s 3 dark.png", "oak -s 3 dark.png", 1.0),
        ("oak -t old.png", "oak -t old.png", 1.0),
        ("#7.png", "#7.png", 1.0),
    ] {
        let map = map(&format!("map_Kd {rest}"));
        assert_eq!((map.path, map.scale[0]), (Name::from(path), scale), "{rest}");
    }
}

#[test]
fn textures_are_found_from_their_library_and_remember_it() {
    let library = "newmtl a\nmap_Kd oak.png\nmap_Ks top.png\nbump gone.png\nnorm gone.png\nnewmtl b\nmap_Kd no.png";
    let files = [("job/lib/a.mtl", library), ("job/lib/oak.png", ""), ("job/top.png", "")];
    let mesh = load("mtllib lib\\a.mtl\nmtllib lost.mtl\nusemtl a", &files);
    let maps = &mesh.materials[0].maps;
    let found: Vec<_> = maps.iter().map(|map| map.found.as_deref()).collect();
    assert_eq!(
        found,
        [Some(Path::new("job/lib/oak.png")), Some(Path::new("job/top.png")), None, None]
    );
    let places: Vec<_> =
        mesh.warnings.iter().map(|w| (w.place().file().unwrap(), w.place().line())).collect();
    assert_eq!(
        places,
        [(Path::new("job/model.obj"), Some(2)), (Path::new("job/lib/a.mtl"), Some(4))]
    );
    assert_eq!(&maps[2].place, mesh.warnings[1].place());
    let looked_for = ["lib/a.mtl", "lost.mtl", "lib/oak.png", "top.png", "lib/gone.png"];
    assert_eq!(mesh.files, looked_for.map(|name| Path::new("job").join(name)));
}

#[test]
fn one_mtllib_may_name_several_files_with_spaces() {
    let files = [
        ("job/a b.mtl", "newmtl a"),
        ("job/c.MTL", "newmtl c"),
        ("job/x", "newmtl a"),
        ("job/y", "newmtl c"),
    ];
    for line in ["a b.mtl c.MTL", "\"a b.mtl\" \"c.mtl\" # both", "x y"] {
        assert_eq!(
            load(&format!("mtllib {line}\nusemtl a\nusemtl c"), &files).warnings,
            [],
            "{line}"
        );
    }
}

#[test]
fn a_comment_after_a_name_is_dropped_only_if_that_finds_the_material() {
    let library = "newmtl a # first\nNs 1\nnewmtl b\nNs 2\nnewmtl b # 2\nNs 3";
    let obj = "mtllib m\nusemtl a\nusemtl b # note\nusemtl b\nusemtl b # 2\nusemtl b #4";
    let mesh = load(obj, &[("job/m", library)]);
    let found: Vec<_> =
        mesh.materials.iter().map(|m| (m.name.to_str().unwrap(), m.shininess)).collect();
    assert_eq!(found, [("a", Some(1.0)), ("b", Some(2.0)), ("b # 2", Some(3.0)), ("b #4", None)]);
    assert!(!mesh.materials[3].defined);
    assert!(matches!(mesh.warnings[0].kind(), WarningKind::UndefinedMaterial { .. }));
}

#[test]
fn zeros_after_a_name_are_not_part_of_it() {
    let mesh = load("mtllib m\0\nusemtl a\0\0\n", &[("job/m", "newmtl a\0\n\0\0")]);
    assert_eq!((mesh.materials, mesh.warnings), (vec![Material::new("a")], vec![]));
}

#[test]
fn the_first_definition_wins_and_a_different_one_warns() {
    let library: Mtl = parse("newmtl a\nbump x\nnewmtl a\nbump x\nnewmtl a\nbump y").unwrap();
    assert_eq!((library.materials.len(), library.warnings.len()), (1, 1));
    assert_eq!(library.materials[0].maps[0].path, "x");
    assert_eq!(library.warnings[0].place().line(), Some(5));
}

#[test]
fn a_library_that_is_something_else_fails_alone() {
    for text in
        ["<html>", "version https://git-lfs.github.com/spec/v1", "v 1 2 3", "newmtl a\n\x01\x02"]
    {
        assert!(matches!(parse::<Mtl>(text).unwrap_err().kind(), ErrorKind::WrongFormat { .. }));
        let mesh = load("mtllib m\nusemtl a\nv 0 0 0", &[("job/m", text)]);
        assert_eq!((mesh.points.len(), mesh.warnings.len()), (1, 1));
        assert!(matches!(mesh.warnings[0].kind(), WarningKind::MissingLibrary { .. }));
    }
}

#[test]
fn an_option_in_quotes_is_a_warning_and_keeps_the_path() {
    let text = "newmtl a\nmap_Kd -colorspace \"sRGB - Texture\" oak.png\n";
    let mut library: Mtl = parse(text).unwrap();
    assert!(library.warnings[0].to_string().contains("without quotes"));
    let map = &mut library.materials[0].maps[0];
    assert_eq!((map.path.to_str(), &map.color_space), (Some("oak.png"), &None));

    map.color_space = Some("\"".into());
    assert_eq!(library.write(Vec::new()).unwrap_err().kind(), std::io::ErrorKind::InvalidInput);
}
