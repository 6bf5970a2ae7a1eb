//! What glTF asks of a renderer, in both of ours.

use graver_scene::objparse::MemoryResolver;
use graver_scene::{Color, Document, Format, Importer, Input, Method, Pass, Picture, ToneMapping};
use serde_json::{Value, json};

use crate::support::*;

const CLEAR: [u8; 4] = [0; 4];
/// Pixels in the top left, top right, bottom left and bottom right of the square.
const QUARTERS: [[u32; 2]; 4] = [[8, 8], [24, 8], [8, 24], [24, 24]];

/// A square from −1 to 1 that faces +z. Its second coordinates are upside down.
fn square(material: Value) -> Value {
    let arrays: [&[f32]; 5] = [
        &[-1.0, 1.0, 0.0, -1.0, -1.0, 0.0, 1.0, 1.0, 0.0, 1.0, -1.0, 0.0],
        &[0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 1.0, 1.0],
        &[0.0, 1.0, 0.0, 0.0, 1.0, 1.0, 1.0, 0.0],
        &[[0.0, 0.0, 1.0]; 4].concat(),
        &[[0.0, 1.0, 0.0, 1.0]; 4].concat(),
    ];
    let buffer = |values: &[f32]| {
        let bytes: String =
            values.iter().flat_map(|it| it.to_le_bytes()).map(|it| format!("%{it:02X}")).collect();
        json!({"byteLength": 4 * values.len(), "uri": format!("data:,{bytes}")})
    };
    let each = |item: &dyn Fn(usize) -> Value| Vec::from_iter((0..arrays.len()).map(item));
    json!({
        "asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "materials": [material],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_1": 2}, "mode": 5, "material": 0}]}],
        "buffers": arrays.map(buffer),
        "bufferViews": each(&|at| json!({"buffer": at, "byteLength": 4 * arrays[at].len()})),
        "accessors": each(&|at| json!({"bufferView": at, "componentType": 5126, "count": 4, "type": format!("VEC{}", arrays[at].len() / 4)})),
        "images": [{"uri": "quadrants.png"}, {"uri": "veil.png"}, {"uri": "tilt.png"}],
        "samplers": [{"wrapS": 33648, "wrapT": 33071}],
        "textures": [{"source": 0, "sampler": 0}, {"source": 1}, {"source": 2}],
    })
}

fn unlit(texture: Value) -> Value {
    json!({"pbrMetallicRoughness": {"baseColorTexture": texture}, "extensions": {"KHR_materials_unlit": {}}})
}

fn files(gltf: &Value) -> MemoryResolver {
    MemoryResolver::default()
        .with_file("a.gltf", gltf.to_string().into_bytes())
        .with_file("quadrants.png", png(64, quadrant))
        .with_file(
            "veil.png",
            png(64, |x, y| [255, 0, 0, [[0, 102], [153, 255]][y as usize / 32][x as usize / 32]]),
        )
        .with_file("tilt.png", png(2, |_, _| [204, 128, 230, 255]))
}

fn open(gltf: &Value, importer: Importer<'_>) -> Result<Document, graver_scene::Error> {
    let (files, text) = (files(gltf), gltf.to_string());
    let mut document = importer.with_resolver(&files).document(Input::new(
        "a.gltf",
        Format::Gltf,
        text.as_bytes(),
    ))?;
    document.scene = document.scene.with_background(Color::TRANSPARENT);
    document.renderer = document.renderer.with_tone_mapping(ToneMapping::None);
    Ok(document)
}

fn pictures(gltf: &Value) -> [Picture; 2] {
    let scene = open(gltf, Importer::default()).unwrap().scene;
    [Method::Raster, Method::Ray].map(|method| {
        renderer(method)
            .with_tone_mapping(ToneMapping::None)
            .render(&scene, &front_view(2.0, 32))
            .unwrap()
    })
}

#[track_caller]
fn assert_quarters(gltf: &Value, wanted: [[u8; 4]; 4]) {
    for picture in pictures(gltf) {
        QUARTERS.into_iter().zip(wanted).for_each(|(at, color)| assert_pixel(&picture, at, color));
    }
}

#[test]
fn maps_follow_their_sets_transforms_and_samplers() {
    let moved = |transform| {
        square(unlit(json!({"index": 0, "extensions": {"KHR_texture_transform": transform}})))
    };
    assert_quarters(&square(unlit(json!({"index": 0}))), [RED, GREEN, BLUE, BLACK]);
    assert_quarters(&square(unlit(json!({"index": 0, "texCoord": 1}))), [BLUE, BLACK, RED, GREEN]);
    assert_quarters(&moved(json!({"offset": [1, 1]})), [BLACK, BLUE, BLACK, BLUE]);
    assert_quarters(
        &moved(json!({"offset": [0, 1], "rotation": std::f32::consts::FRAC_PI_2})),
        [BLUE, RED, BLACK, GREEN],
    );

    let glowing = json!({"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0, "texCoord": 1}, "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}});
    assert_quarters(&square(glowing), [BLUE, BLACK, RED, GREEN]);
}

#[test]
fn alpha_is_ignored_cut_or_blended_in_colour_and_in_passes() {
    let veiled = |mode: &str, cutoff: f32| {
        let mut material = unlit(json!({"index": 1}));
        (material["alphaMode"], material["alphaCutoff"]) = (json!(mode), json!(cutoff));
        square(material)
    };
    assert_quarters(&veiled("OPAQUE", 0.5), [RED; 4]);
    assert_quarters(&veiled("BLEND", 0.5), [CLEAR, [255, 0, 0, 102], [255, 0, 0, 153], RED]);
    assert_quarters(&veiled("MASK", 0.3), [CLEAR, RED, RED, RED]);
    assert_quarters(&veiled("MASK", 0.7), [CLEAR, CLEAR, CLEAR, RED]);
    let scene = open(&veiled("MASK", 0.3), Importer::default()).unwrap().scene;
    for method in [Method::Raster, Method::Ray] {
        let passes =
            renderer(method).selected_passes(&scene, &front_view(2.0, 32), &[Pass::Mask]).unwrap();
        assert_eq!(QUARTERS.map(|[x, y]| passes.mask[(32 * y + x) as usize]), [0, 1, 1, 1]);
    }
}

#[test]
fn single_sided_faces_show_their_fronts_even_when_mirrored_or_flattened() {
    for (node, is_double_sided, wanted) in [
        (json!({"scale": [-1, 1, 1]}), false, [GREEN, RED, BLACK, BLUE]),
        (json!({"scale": [1, 1, 0]}), false, [RED, GREEN, BLUE, BLACK]),
        (json!({"rotation": [0, 1, 0, 0]}), false, [CLEAR; 4]),
        (json!({"scale": [1, 1, -1]}), false, [CLEAR; 4]),
        (json!({"rotation": [0, 1, 0, 0]}), true, [GREEN, RED, BLACK, BLUE]),
    ] {
        let mut gltf = square(unlit(json!({"index": 0})));
        (gltf["nodes"][0], gltf["materials"][0]["doubleSided"]) = (node, json!(is_double_sided));
        gltf["nodes"][0]["mesh"] = json!(0);
        assert_quarters(&gltf, wanted);
    }
}

#[test]
fn a_normal_map_tilts_along_the_tangent_as_a_turned_face_would() {
    let shade = |attributes: Value, node: Value, has_map: bool| {
        let mut gltf = square(
            json!({"doubleSided": true, "normalTexture": has_map.then_some(json!({"index": 2}))}),
        );
        attributes.as_object().unwrap().iter().for_each(|(name, it)| {
            gltf["meshes"][0]["primitives"][0]["attributes"][name] = it.clone()
        });
        gltf["nodes"][0] = node;
        gltf["nodes"][0]["mesh"] = json!(0);
        pictures(&gltf)
    };
    // The map's normal is (0.6, 0, 0.8), which a turn of this half angle gives.
    let (sine, cosine) = (0.5 * 0.6_f32.asin()).sin_cos();
    let given = json!({"NORMAL": 3, "TANGENT": 4});
    for (attributes, node, turn) in [
        (json!({}), json!({}), [0.0, sine, 0.0, cosine]),
        (json!({}), json!({"scale": [-1, 1, 1]}), [0.0, -sine, 0.0, cosine]),
        (given.clone(), json!({}), [-sine, 0.0, 0.0, cosine]),
        (given, json!({"rotation": [0, 1, 0, 0]}), [sine, 0.0, 0.0, cosine]),
    ] {
        let wanted = shade(json!({}), json!({"rotation": turn}), false)[0].pixel(16, 16).unwrap();
        shade(attributes, node, true)
            .iter()
            .for_each(|picture| assert_pixel(picture, [16, 16], wanted));
    }
}

fn staged() -> Value {
    let mut gltf = square(unlit(json!({"index": 0})));
    gltf["nodes"] = json!([{"mesh": 0}, {"mesh": 0, "translation": [5, 0, 0]}, {"camera": 0, "name": "close", "translation": [0.5, 0.5, 3]}]);
    gltf["cameras"] = json!([{"type": "perspective", "perspective": {"yfov": 0.1, "aspectRatio": 2, "znear": 0.1}}]);
    gltf
}

#[test]
fn instances_are_objects_unless_merged_and_a_camera_goes_by_name_or_number() {
    let count = |importer| open(&staged(), importer).unwrap().scene.objects().len();
    assert_eq!([Importer::default(), Importer::default().with_merged(true)].map(count), [2, 1]);
    for wanted in ["close", "0"] {
        let mut document = open(&staged(), Importer::default().with_camera(wanted)).unwrap();
        assert_eq!(
            (document.size, document.view().unwrap().camera().eye()),
            ([1536, 768], [0.5, 0.5, 3.0].into())
        );
        document.size = [8, 4];
        assert!(pixels(&document.render().unwrap()).iter().all(|it| *it == GREEN));
    }
    let error = open(&staged(), Importer::default().with_camera("far")).unwrap_err();
    assert_eq!(error.to_string(), "a.gltf: there is no camera `far`; choose from 0 `close`");

    let (files, text) = (files(&staged()), staged().to_string());
    let mesh = Importer::default()
        .with_resolver(&files)
        .mesh(Input::new("a.gltf", Format::Gltf, text.as_bytes()))
        .unwrap();
    assert_eq!(
        (mesh.triangles.len(), mesh.positions[4], mesh.materials.len()),
        (4, [4.0, 1.0, 0.0], 1)
    );
}

#[test]
#[cfg(feature = "file")]
fn a_scene_file_poses_its_models_and_can_use_their_cameras() {
    let mut gltf = staged();
    // The times 0 and 1, and the square's two left corners.
    gltf["accessors"].as_array_mut().unwrap().extend([
        json!({"bufferView": 2, "componentType": 5126, "count": 2, "type": "SCALAR"}),
        json!({"bufferView": 0, "componentType": 5126, "count": 2, "type": "VEC3"}),
    ]);
    gltf["animations"] = json!([{"name": "sink", "channels": [{"sampler": 0, "target": {"node": 2, "path": "translation"}}], "samplers": [{"input": 5, "output": 6}]}]);
    let text = "version = 1\ncamera = { name = 'close', zoom = 2 }\n[[object]]\nmodel = 'a.gltf'\nanimation = 'sink'\ntime = 0.25\ntranslate = [0, 0, 7]";
    let files = files(&gltf);
    let document = Importer::default()
        .with_resolver(&files)
        .document(Input::new("a.toml", Format::Scene, text.as_bytes()))
        .unwrap();
    let view = document.view().unwrap();
    assert_eq!(view.camera().eye(), [-1.0, 0.5, 7.0].into());
    assert!((view.camera().view_angle().radians() - 0.05).abs() < 1e-9);
}

#[test]
fn a_primitive_without_a_material_takes_the_scenes_default() {
    let mut gltf = square(json!({}));
    gltf["meshes"][0]["primitives"][0]["material"] = Value::Null;
    let red = graver_scene::Material::default().with_color("red".parse().unwrap()).with_unlit(true);
    let scene = open(&gltf, Importer::default()).unwrap().scene.with_default_material(red);
    assert_eq!(
        light(renderer(Method::Raster), &scene, &front_view(2.0, 1)),
        [[1.0, 0.0, 0.0, 1.0]]
    );
}

#[test]
fn sides_that_are_closed_only_together_have_a_volume() {
    let (mut gltf, half) = (square(json!({})), std::f64::consts::FRAC_1_SQRT_2);
    let turns = [
        [0.0, 0.0, 0.0, 1.0],
        [0.0, 1.0, 0.0, 0.0],
        [half, 0.0, 0.0, half],
        [-half, 0.0, 0.0, half],
        [0.0, half, 0.0, half],
        [0.0, -half, 0.0, half],
    ];
    let sides = turns.iter().enumerate().flat_map(|(index, turn)| {
        [
            json!({"rotation": turn, "children": [2 * index + 1]}),
            json!({"mesh": 0, "translation": [0, 0, 1]}),
        ]
    });
    gltf["nodes"] = sides.collect();
    let (files, text) = (files(&gltf), gltf.to_string());
    let summary = Importer::default().with_resolver(&files).summary(Input::new(
        "a.gltf",
        Format::Gltf,
        text.as_bytes(),
    ));
    assert_eq!(summary.unwrap().volume, Some(8.0));
}

#[test]
fn lights_have_their_units_and_turn_with_the_model() {
    let matte = json!({"pbrMetallicRoughness": {"metallicFactor": 0}, "extensions": {"KHR_materials_specular": {"specularFactor": 0}}});
    // The light's node is tilted by 60° and scaled, which moves it and leaves it as strong.
    let (sine, cosine) = 30_f64.to_radians().sin_cos();
    for (source, lux) in [
        (json!({"type": "directional", "intensity": 3}), 1.5),
        (json!({"type": "point", "intensity": 8, "color": [1, 0.5, 1]}), 1.0),
        (json!({"type": "point", "intensity": 8, "range": 4}), 2.0 * 15.0 / 16.0),
        (
            json!({"type": "spot", "intensity": 8, "spot": {"outerConeAngle": 1.5}}),
            2.0 * ((0.5 - 1.5_f64.cos()) / (1.0 - 1.5_f64.cos())).powi(2),
        ),
        (json!({"type": "spot", "intensity": 8, "spot": {}}), 0.0),
    ] {
        let mut gltf = square(matte.clone());
        gltf["extensions"] = json!({"KHR_lights_punctual": {"lights": [source]}});
        gltf["nodes"] = json!([{"mesh": 0}, {
            "translation": [0, 0, 2], "rotation": [sine, 0, 0, cosine], "scale": [3, 3, 3],
            "extensions": {"KHR_lights_punctual": {"light": 0}},
        }]);
        let scene = open(&gltf, Importer::default()).unwrap().scene;
        let scene = scene
            .clone()
            .with_environment(scene.environment().unwrap().clone().with_intensity(0.0));
        let turned = front_view(1.0, 1)
            .turned([0.0, 1.0, 0.0], graver_scene::projection::Angle::from_degrees(50.0));
        for (method, view) in METHODS.into_iter().zip([front_view(1.0, 1), turned]) {
            assert_near(
                light(renderer(method), &scene, &view)[0][1],
                lux / std::f64::consts::PI,
                1e-3,
                &source,
            );
        }
    }
}
