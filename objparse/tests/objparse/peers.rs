//! On clean files, tobj must read what we read.

use std::path::{Path, PathBuf};

use graver_objparse::{Mesh, Obj, load};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::{mesh, seeded};

/// The position, uv and normal of each corner of each triangle, in a fixed order.
type Triangles = Vec<Vec<u32>>;

fn triangles(indices: &[u32], lists: [(&[f32], usize); 3]) -> Triangles {
    let corner = |&vertex: &u32| {
        let entries = lists
            .into_iter()
            .filter_map(move |(list, size)| list.chunks(size).nth(vertex as usize));
        entries.flatten().map(|number| number.to_bits())
    };
    indices.chunks(3).map(|triangle| triangle.iter().flat_map(corner).collect()).collect()
}

fn ours(mesh: &Mesh) -> Triangles {
    let Mesh { positions, uvs, normals, .. } = mesh;
    let lists =
        [(positions.as_flattened(), 3), (uvs.as_flattened(), 2), (normals.as_flattened(), 3)];
    let mut all = triangles(mesh.triangles.as_flattened(), lists);
    all.sort();
    all
}

fn theirs(mut text: &[u8]) -> Triangles {
    let (models, _) =
        tobj::load_obj_buf(&mut text, &tobj::GPU_LOAD_OPTIONS, |_| Ok(Default::default())).unwrap();
    let of_model = |tobj::Model { mesh, .. }: &tobj::Model| {
        triangles(&mesh.indices, [(&mesh.positions, 3), (&mesh.texcoords, 2), (&mesh.normals, 3)])
    };
    let mut all: Triangles = models.iter().flat_map(of_model).collect();
    all.sort();
    all
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn tobj_reads_the_same_triangles(
        numbers in vec("-?[1-9]\\.[0-9]{1,9}", 48),
        faces in vec(("(g [ab]\n|usemtl [ab]\n)?", vec(["-?[1-6]", "-?[1-6]", "-?[1-6]"], 3)), 1..40),
        form in 0..4usize,
    ) {
        let vertex = |n: &[String]| {
            format!("v {}\nvt {}\nvn {}\n", n[..3].join(" "), n[3..5].join(" "), n[5..].join(" "))
        };
        let mut text: String = numbers.chunks(8).map(vertex).collect();
        for (state, corners) in faces {
            let spell = |[p, t, n]: [String; 3]| {
                [format!(" {p}"), format!(" {p}/{t}"), format!(" {p}//{n}"), format!(" {p}/{t}/{n}")][form].clone()
            };
            text += &format!("{state}f{}\n", corners.into_iter().map(spell).collect::<String>());
        }
        prop_assert_eq!(ours(&mesh(&text)), theirs(text.as_bytes()));
    }
}

fn models_under(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| models_under(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|extension| extension == "obj") => {
            vec![path.to_owned()]
        }
        Err(_) => Vec::new(),
    }
}

#[test]
#[ignore = "needs real models in the folder GRAVER_MODELS"]
fn real_models_load_cleanly_and_survive_writing() {
    let folder = std::env::var_os("GRAVER_MODELS").expect("GRAVER_MODELS names no real models");
    let models = models_under(Path::new(&folder));
    assert!(!models.is_empty());
    for path in models {
        let (loaded, obj): (Mesh, Obj) = (load(&path).unwrap(), load(&path).unwrap());
        assert_eq!(loaded.warnings, [], "{path:?}");
        let mut text = Vec::new();
        obj.write(&mut text).unwrap();
        assert!(ours(&mesh(text)) == ours(&loaded), "{path:?}");

        let expected = theirs(&std::fs::read(&path).unwrap());
        assert_eq!(loaded.triangles.len(), expected.len(), "{path:?}");
        // tobj makes a fan of any polygon.
        if obj.faces.iter().all(|face| face.len() == 3) {
            assert!(ours(&loaded) == expected, "{path:?}");
        }
    }
}
