//! What is written reads back the same.

use std::io::ErrorKind::InvalidInput;

use graver_objparse::{
    Channel, Corner, MapKind, Material, Mtl, Name, Obj, Place, Section, TextureMap, Writer, parse,
};
use proptest::collection::vec;
use proptest::num::f32::{NEGATIVE, NORMAL, POSITIVE, SUBNORMAL, ZERO};
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{mesh, position, seeded};

fn finite() -> impl Strategy<Value = f32> {
    prop_oneof![POSITIVE | NEGATIVE | NORMAL | SUBNORMAL | ZERO, -2.0..2.0f32, Just(1.0)]
}

/// Any name that a file could hold.
fn name() -> impl Strategy<Value = Name> {
    let piece =
        select(vec![&b"a"[..], b"b c", b"#", b"x # y", b"\xE9", b"x\\", b"1 -s 2", b"\"", b"-o"]);
    vec(piece, 1..4).prop_map(|pieces| pieces.concat().into())
}

fn corners(count: std::ops::Range<usize>) -> impl Strategy<Value = Vec<Corner>> {
    let corner = (0..4u32, option::of(0..2u32), option::of(0..2u32));
    vec(corner.prop_map(|(position, uv, normal)| Corner { position, uv, normal }), count)
}

prop_compose! {
    fn model()(
        positions in vec([-1e30..1e30, -1.0..1.0, -1e-300..1e-300f64], 4),
        colors in vec(option::of([finite(), finite(), finite(), finite()]), 4),
        uvs in vec([finite(), finite()], 2),
        normals in vec([finite(), finite(), finite()], 2),
        runs in vec((option::of(name()), option::of(name()), option::of(0..3usize), vec(corners(3..7), 1..3), corners(2..4)), 0..5),
    ) -> Obj {
        let mut obj = Obj::default();
        (obj.positions, obj.uvs, obj.normals) = (positions, uvs, normals);
        obj.colors = if colors.iter().any(Option::is_some) { colors } else { Vec::new() };
        obj.materials = ["a", "b #1", "c"].map(Material::new).into();
        obj.materials.iter_mut().for_each(|material| material.defined = false);
        for (index, (object, group, material, faces, line)) in runs.into_iter().enumerate() {
            let mut section = Section::default();
            (section.object, section.group, section.material) = (object, group, material);
            section.smoothing = Some(index as u32);
            section.faces = obj.faces.len()..obj.faces.len() + faces.len();
            (section.lines, section.points) = (index..index + 1, index..index + 1);
            faces.into_iter().for_each(|face| obj.faces.push(face));
            obj.points.push(line[0]);
            obj.lines.push(line);
            obj.sections.push(section);
        }
        obj
    }
}

prop_compose! {
    fn texture()(
        kind in select(&[MapKind::Diffuse, MapKind::Bump, MapKind::Normal, MapKind::Occlusion][..]),
        path in name(),
        numbers in option::of([finite(), finite(), finite()]),
        switches in any::<[bool; 5]>(),
    ) -> TextureMap {
        let mut map = TextureMap::new(kind, path);
        if let Some(numbers) = numbers {
            (map.scale, map.offset, map.turbulence, map.boost) = (numbers, numbers, numbers, Some(numbers[0]));
            [map.base, map.gain, map.bump_multiplier] = numbers;
        }
        [map.clamp, map.blend_u, map.blend_v, map.color_correction, _] = switches;
        if switches[4] {
            (map.channel, map.resolution) = (Some(Channel::Matte), Some(64));
            (map.projection, map.color_space) = (Some("cube_top".into()), Some("sRGB".into()));
        }
        map
    }
}

prop_compose! {
    fn material()(
        name in name(),
        color in option::of([finite(), finite(), finite()]),
        scalars in [option::of(finite()), option::of(finite())],
        illumination in option::of(0..11u32),
        maps in vec(texture(), 0..3),
        note in name(),
    ) -> Material {
        let mut material = Material::new(name);
        (material.diffuse, material.transmission, material.illumination) = (color, color, illumination);
        [material.opacity, material.anisotropy] = scalars;
        (material.maps, material.unknown) = (maps, vec![("map_note".into(), note)]);
        material
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_model_survives_writing(obj in model()) {
        let mut text = Vec::new();
        obj.write(&mut text)?;
        let mut again: Obj = parse(text)?;
        // Only for the materials, which have no library here.
        prop_assert_eq!(std::mem::take(&mut again.warnings).len(), 3);
        prop_assert_eq!(again, obj);
    }

    #[test]
    fn a_material_survives_writing(material in material()) {
        let (library, mut text) = (Mtl::new(vec![material, Material::new("next")]), Vec::new());
        library.write(&mut text)?;
        let mut again: Mtl = parse(text)?;
        again.materials[0].maps.iter_mut().for_each(|map| map.place = Place::default());
        prop_assert_eq!(again, library);
    }

    #[test]
    fn no_name_starts_or_swallows_a_statement(name in "(\n|\r|\\\\| |\t|\x1A|\u{A0}|#|v 1 1 1|newmtl x){1,6}") {
        let mut obj = Writer::new(Vec::new());
        for statement in [Writer::object, Writer::group, Writer::material, Writer::library] {
            statement(&mut obj, &name)?;
            obj.comment(&name)?;
            obj.positions(&[[0.0; 3]])?;
        }
        let obj: Obj = parse(obj.finish()?)?;
        prop_assert_eq!(obj.positions, [[0.0; 3]; 4]);

        let (mut material, mut text) = (Material::new(&*name), Vec::new());
        material.maps = vec![TextureMap::new(MapKind::Bump, &*name); 2];
        material.unknown.push(("note".into(), name.into()));
        Mtl::new(vec![material, Material::new("next")]).write(&mut text)?;
        let materials = parse::<Mtl>(text)?.materials;
        prop_assert_eq!((materials.len(), materials[0].maps.len()), (2, 2));
        prop_assert_eq!(&materials[0].name, &obj.materials[0].name);
    }
}

#[test]
fn an_origin_is_added_without_loss() {
    let mut obj = Writer::new(Vec::new()).with_origin([6.5e6, 0.0, -4.2e6]);
    obj.colored_positions(&[[0.001, 0.5, 0.0], [1.0; 3]], &[[0.5; 4], [1.0; 4]]).unwrap();
    obj.line([0, 1]).unwrap();
    let mesh = mesh(obj.finish().unwrap());
    assert!((position(&mesh, 0)[0] - 6_500_000.001).abs() < 1e-7);
    assert_eq!(mesh.colors, [[0.5; 4], [1.0; 4]]);
}

#[test]
fn what_could_not_be_read_back_is_refused() {
    let mut obj = Writer::new(Vec::new());
    obj.positions(&[[0.0; 3]]).unwrap();
    let mut broken = Material::new("a");
    broken.shininess = Some(f32::NAN);
    let refusals = [
        obj.face([0, 0, 1]),
        obj.face([0, 0]),
        obj.line([0]),
        obj.point(Corner::new(0).with_uv(0)),
        obj.colored_positions(&[[0.0; 3]], &[]),
        Mtl::new(vec![broken]).write(Vec::new()),
    ];
    assert_eq!(refusals.map(|refusal| refusal.unwrap_err().kind()), [InvalidInput; 6]);
    assert_eq!(obj.finish().unwrap(), b"v 0 0 0\n");
}

#[test]
fn an_unknown_key_cannot_start_a_material() {
    for keyword in ["NewMtl", "newmtl\u{A0}b", "newmtl#", "x\nnewmtl", ""] {
        let mut material = Material::new("a");
        material.unknown.push((keyword.into(), "b".into()));
        assert_eq!(Mtl::new(vec![material]).write(Vec::new()).unwrap_err().kind(), InvalidInput);
    }
}

#[test]
fn a_full_disk_is_reported() {
    let obj: Obj = parse("v 1 2 3").unwrap();
    assert!(obj.write(&mut [0; 4][..]).is_err());
    assert!(Mtl::new(vec![Material::new("a")]).write(&mut [0; 4][..]).is_err());
}
