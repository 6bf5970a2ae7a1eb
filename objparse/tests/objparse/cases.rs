//! Each folder of `tests/cases` holds a `model.obj` with one quirk, and the facts to expect of it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use graver_objparse::{Material, Mesh, Obj, load};
use serde_json::{Value, json};

use crate::support::{area, position};

fn folders() -> Vec<PathBuf> {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let folders: Vec<_> = cases.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(folders.len() > 50);
    folders
}

fn bounds<const N: usize>(points: impl Iterator<Item = [f64; N]> + Clone) -> Value {
    let extreme = |pick: fn(f64, f64) -> f64| -> Vec<_> {
        (0..N).map(|axis| points.clone().map(|point| point[axis]).reduce(pick)).collect()
    };
    json!([extreme(f64::min), extreme(f64::max)])
}

fn facts(mesh: &Mesh) -> Value {
    let by_name = |value: fn(&Material) -> Value| -> Value {
        mesh.materials.iter().map(|m| (m.name.to_string(), value(m))).collect()
    };
    let maps = mesh.materials.iter().flat_map(|material| &material.maps);
    let corners = mesh.triangles.as_flattened();
    json!({
        "triangles": mesh.triangles.len(),
        "lines": mesh.lines.len(),
        "points": mesh.points.len(),
        "area": area(mesh),
        "bounds": bounds((0..mesh.positions.len() as u32).map(|vertex| position(mesh, vertex))),
        "uv_bounds": bounds(mesh.uvs.iter().map(|uv| uv.map(f64::from))),
        "first_color": corners.first().and_then(|&v| mesh.colors.get(v as usize)).map(|c| &c[..3]),
        "last_uv": corners.last().and_then(|&vertex| mesh.uvs.get(vertex as usize)),
        "materials": mesh.materials.iter().map(|m| m.name.to_string()).collect::<Vec<_>>(),
        "material_count": mesh.materials.len(),
        "diffuse": by_name(|material| json!(material.diffuse_or_default())),
        "opacity": by_name(|material| json!(material.opacity_or_default())),
        "textures_found": maps.filter_map(|map| map.found.as_ref()).collect::<HashSet<_>>().len(),
        "warns": !mesh.warnings.is_empty(),
    })
}

fn agrees(expected: &Value, found: &Value) -> bool {
    match (expected, found) {
        (Value::Object(facts), _) => facts.iter().all(|(key, fact)| agrees(fact, &found[key])),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| agrees(a, b))
        }
        _ => match (expected.as_f64(), found.as_f64()) {
            (Some(a), Some(b)) => (a - b).abs() <= 1e-6 * a.abs(),
            _ => expected == found,
        },
    }
}

#[test]
fn every_case_has_its_expected_facts() {
    for folder in folders() {
        let text = std::fs::read(folder.join("expect.json")).unwrap();
        let mut expected: serde_json::Map<_, _> = serde_json::from_slice(&text).unwrap();
        let why = expected.remove("why").unwrap();
        let found = match load::<Mesh>(folder.join("model.obj")) {
            Ok(mesh) => {
                expected.entry("warns").or_insert(false.into());
                facts(&mesh)
            }
            Err(error) => json!({ "error_line": error.place().line() }),
        };
        let expected = Value::Object(expected);
        assert!(agrees(&expected, &found), "{folder:?}: {why}\nexpected {expected}\nfound {found}");
    }
}

#[test]
fn both_views_report_the_same_faults() {
    for path in folders().iter().map(|folder| folder.join("model.obj")) {
        let mesh = load::<Mesh>(&path).map(|mesh| mesh.warnings).map_err(|e| e.to_string());
        let obj = load::<Obj>(&path).map(|obj| obj.warnings).map_err(|e| e.to_string());
        assert_eq!(mesh, obj);
    }
}
