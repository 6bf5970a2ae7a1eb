//! The pass of parts, and passes as 16-bit files.

use graver_scene::geometry::Aabb;
use graver_scene::{Format, Importer, Input, Method, Pass, Scene};

use crate::support::*;

/// Four squares in a row. Sorting by material puts the third before the second, and the last is
/// in the first one's group again.
fn row() -> String {
    let names = [
        "o car\ng door\nusemtl a",
        "g wheel\nusemtl b",
        "o van\ng door\nusemtl a",
        "o car\ng door\nusemtl b",
    ];
    let square = |(left, names): (i32, &str)| {
        format!(
            "{names}\nv {left} -2 0\nv {0} -2 0\nv {0} 2 0\nv {left} 2 0\nf -4 -3 -2 -1\n",
            left + 1
        )
    };
    (-2..).zip(names).map(square).collect()
}

fn top_row(scene: &Scene, method: Method) -> Vec<u32> {
    renderer(method).selected_passes(scene, &front_view(4.0, 4), &[Pass::Part]).unwrap().parts[..4]
        .to_vec()
}

#[test]
fn groups_are_numbered_in_the_order_of_the_file() {
    let text = row();
    for method in METHODS {
        assert_eq!(top_row(&load(&text, &[]).scene, method), [1, 2, 3, 1]);
        assert_eq!(top_row(&load(SQUARE, &[]).scene, method), [0; 4]);
    }
    let summary =
        Importer::default().summary(Input::new("row", Format::Obj, text.as_bytes())).unwrap();
    assert_eq!(summary.groups, ["car/door", "car/wheel", "van/door"]);
}

#[cfg(feature = "gltf")]
#[test]
fn nodes_keep_their_numbers_when_they_are_merged() {
    // One triangle: (0, 0, 0), (1, 0, 0) and (0, 9, 0).
    let text = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
        "nodes": [{"children": [1, 2]}, {"mesh": 0, "translation": [-2, 0, 0]}, {"mesh": 0, "translation": [1, 0, 0]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 9, 0]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAEEEAAAAA"}]}"#;
    for (is_merged, method) in
        [false, true].into_iter().flat_map(|it| METHODS.map(|method| (it, method)))
    {
        let document = Importer::default().with_merged(is_merged).document(Input::new(
            "a",
            Format::Gltf,
            text.as_bytes(),
        ));
        assert_eq!(top_row(&document.unwrap().scene, method), [2, 0, 0, 3]);
    }
}

#[test]
fn sixteen_bits_are_rounded_and_only_a_miss_is_zero() {
    let mut scene = blank_scene();
    scene.add(Aabb::new([-2.0, 0.0, 0.0], [0.0, 2.0, 1.2344]).unwrap());
    let mut passes = renderer(Method::Ray).passes(&scene, &front_view(4.0, 2)).unwrap();
    let samples =
        |bytes: Vec<u8>| image::load_from_memory(&bytes).unwrap().as_luma16().unwrap().to_vec();
    for (scale, wanted) in [(1000.0, 8766), (1e5, 65_535), (1e-3, 1)] {
        let mut bytes = Vec::new();
        passes.write_depth16(&mut bytes, scale).unwrap();
        assert_eq!(samples(bytes), [wanted, 0, 0, 0]);
    }
    assert_near(passes.greatest_depth(), 8.7656, 1e-5, "depth");

    let mut bytes = Vec::new();
    passes.mask = vec![0, 1, 258, 65_535];
    passes.write_ids(Pass::Mask, &mut bytes).unwrap();
    assert_eq!(samples(bytes), [0, 1, 258, 65_535]);
    passes.mask[0] = 65_536;
    assert!(passes.write_ids(Pass::Mask, Vec::new()).unwrap_err().to_string().contains("65536"));
}
