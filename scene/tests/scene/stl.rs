use graver_scene::geometry::Aabb;
use graver_scene::{Axis, Error, Format, Importer, Input, Summary};

fn triangles() -> Vec<[[f32; 3]; 3]> {
    let mesh = Aabb::new([0.0; 3], [1.5, 2.0, 4.0]).unwrap().tessellate().mesh;
    mesh.triangles()
        .iter()
        .map(|triangle| triangle.map(|vertex| mesh.positions()[vertex as usize]))
        .collect()
}

fn binary(header: &str, count: u32) -> Vec<u8> {
    let record = |corners: &[[f32; 3]; 3]| {
        let numbers = corners.as_flattened().iter().flat_map(|value| value.to_le_bytes());
        [0; 12].into_iter().chain(numbers).chain([0; 2]).collect::<Vec<_>>()
    };
    [
        format!("{header:80}").into_bytes(),
        count.to_le_bytes().into(),
        triangles().iter().flat_map(record).collect(),
    ]
    .concat()
}

fn text() -> String {
    let vertex = |[x, y, z]: [f32; 3]| format!("  vertex {x:e} {y} {z}\n");
    let facet = |corners: [[f32; 3]; 3]| {
        format!(
            "facet normal 0 0 0\n outer loop\n{} endloop\nendfacet\n",
            corners.map(vertex).concat()
        )
    };
    format!(
        "solid a box\n{}endsolid a box\n",
        triangles().into_iter().map(facet).collect::<String>()
    )
}

fn summary(bytes: &[u8]) -> Result<Summary, Error> {
    Importer::default().summary(Input::new("box.stl", Format::Stl, bytes))
}

#[test]
fn every_way_of_saving_gives_the_same_solid() {
    let utf16: Vec<u8> =
        format!("\u{feff}{}", text()).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let two_solids = text().replacen("endfacet\n", "endfacet\nendsolid\nsolid more\n", 1);
    let texts = [
        text(),
        text().to_uppercase(),
        text().replace('\n', "\r\n"),
        text().replace('\n', "\r"),
        text().replace('.', ","),
        two_solids,
    ];
    let binaries = [
        binary("made by hand", 12),
        binary("solid box", 12),
        binary("", 0),
        [binary("", 12), vec![0; 70]].concat(),
        utf16,
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain(binaries) {
        let summary = summary(&bytes).unwrap();
        assert_eq!((summary.triangles, summary.vertices, summary.volume), (12, 8, Some(12.0)));
    }
}

#[test]
fn z_is_up() {
    let document = Importer::default()
        .document(Input::new("box.stl", Format::Stl, text().as_bytes()))
        .unwrap();
    assert_eq!(document.framing.up(), Axis::PlusZ);
}

#[test]
fn damage_is_an_error_that_names_its_cause() {
    let mut not_finite = binary("", 12);
    not_finite[84 + 50 + 12..][..4].copy_from_slice(&f32::NAN.to_le_bytes());
    let first_lines =
        |count| text().split_inclusive('\n').take(count).collect::<String>().into_bytes();
    for (bytes, wanted) in [
        (binary("solid", 12)[..400].to_vec(), "box.stl: this is not STL, or was cut short"),
        (binary("", u32::MAX), "box.stl: this is not STL, or was cut short"),
        (not_finite, "box.stl: triangle 2 "),
        (
            text().replacen("vertex 1", "vertex x", 1).into_bytes(),
            "a vertex needs three finite numbers",
        ),
        (first_lines(5), "box.stl:5: the file ends inside a facet"),
        (b"<!DOCTYPE html>\n".to_vec(), "box.stl:1: this is not STL"),
    ] {
        let error = summary(&bytes).unwrap_err().to_string();
        assert!(error.contains(wanted), "{error}");
    }
}
