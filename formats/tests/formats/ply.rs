//! PLY, against files that are written here value by value, and against `ply-rs-bw`.

use graver_formats::{Asset, Format, MapKind, Material, MemoryResolver, Mesh, Part, Reader};
use ply_rs_bw::ply::{DefaultElement, Property};

use crate::support::*;

const FORMATS: [&str; 3] = ["ascii", "binary_little_endian", "binary_big_endian"];
const XYZ: &str = "property float x\nproperty float y\nproperty float z";
const INDICES: &str = "property list uchar int vertex_indices";

/// Each record is its values with their types.
fn file(format: &str, header: &str, records: &[Vec<(&str, f64)>]) -> Vec<u8> {
    let mut bytes = format!("ply\nformat {format} 1.0\n{header}\nend_header\n").into_bytes();
    for record in records {
        for &(scalar, value) in record {
            let mut stored = match scalar {
                "char" | "uchar" => (value as i64).to_le_bytes()[..1].to_vec(),
                "short" | "uint16" => (value as i64).to_le_bytes()[..2].to_vec(),
                "int" | "uint" => (value as i64).to_le_bytes()[..4].to_vec(),
                "float" => (value as f32).to_le_bytes().to_vec(),
                _ => value.to_le_bytes().to_vec(),
            };
            match format {
                "ascii" => stored = format!("{value} ").into(),
                "binary_big_endian" => stored.reverse(),
                _ => {}
            }
            bytes.extend(stored);
        }
        bytes.extend((format == "ascii").then_some(b'\n'));
    }
    bytes
}

fn text(header: &str, body: &str) -> String {
    format!("ply\nformat ascii 1.0\n{header}\nend_header\n{body}\n")
}

fn square(face_properties: &str, faces: &str) -> String {
    let header = format!(
        "element vertex 4\n{XYZ}\nelement face {}\n{INDICES}{face_properties}",
        faces.lines().count()
    );
    text(&header, &format!("0 0 0\n1 0 0\n1 1 0\n0 1.5 -2.5e-1\n{faces}"))
}

fn mesh(bytes: impl AsRef<[u8]>) -> Mesh {
    read("a.ply", bytes).unwrap().meshes.remove(0)
}

#[test]
fn any_types_in_any_order_give_the_same_mesh() {
    let mut random = fastrand::Rng::with_seed(1);
    let types = ["char", "uchar", "short", "uint16", "int", "uint", "float", "double"];
    for _ in 0..60 {
        let mut names = ["x", "y", "z", "nx", "ny", "nz", "quality"];
        random.shuffle(&mut names);
        let scalars = names.map(|_| random.choice(types).unwrap());
        let [length, index] = [(); 2].map(|()| random.choice(&types[..6]).unwrap().to_owned());
        let values: Vec<[f64; 7]> =
            (0..6).map(|_| [(); 7].map(|()| random.u8(1..100).into())).collect();
        let properties: String =
            scalars.iter().zip(names).map(|(it, name)| format!("\nproperty {it} {name}")).collect();
        let vertex = (
            format!("element vertex 6{properties}"),
            values.iter().map(|it| scalars.into_iter().zip(*it).collect()).collect::<Vec<Vec<_>>>(),
        );
        let face = |it: [f64; 3]| {
            [vec![("short", -7.0), (length, 3.0)], it.map(|it| (index, it)).into()].concat()
        };
        let faces = (
            format!(
                "element face 2\nproperty short flags\nproperty list {length} {index} vertex_index"
            ),
            vec![face([0.0, 1.0, 2.0]), face([5.0, 4.0, 3.0])],
        );
        let unknown = (
            "element range_grid 2\nproperty list uchar int cells".into(),
            vec![vec![("uchar", 0.0)], vec![("uchar", 1.0), ("int", 9.0)]],
        );
        let mut elements = [vertex, faces, unknown];
        random.shuffle(&mut elements);
        let (headers, records): (Vec<_>, Vec<_>) = elements.into_iter().unzip();
        let column = |wanted: [&str; 3]| -> Vec<[f32; 3]> {
            let at = wanted.map(|name| names.iter().position(|it| *it == name).unwrap());
            values.iter().map(|record| at.map(|at| record[at] as f32)).collect()
        };
        for format in FORMATS {
            let mesh = mesh(file(format, &headers.join("\n"), &records.concat()));
            assert_eq!(
                (mesh.positions, mesh.normals),
                (column(["x", "y", "z"]), column(["nx", "ny", "nz"]))
            );
            assert_eq!(mesh.triangles, [[0, 1, 2], [5, 4, 3]]);
        }
    }
}

#[test]
fn a_file_of_many_blocks_is_read_whole_and_its_faults_are_placed() {
    const COUNT: usize = 70_000;
    let mut random = fastrand::Rng::with_seed(2);
    let mut number =
        || f64::from(random.i32(-9_999_999..9_999_999)) / 10_f64.powi(random.i32(0..9));
    let positions: Vec<[f64; 3]> = (0..COUNT).map(|_| [(); 3].map(|()| number())).collect();
    let mut records: Vec<Vec<_>> =
        positions.iter().map(|it| it.map(|it| ("double", it)).into()).collect();
    let triangles: Vec<_> =
        (0..3 * COUNT).map(|at| [0, 1, 2].map(|it| ((at + it) % COUNT) as u32)).collect();
    records.extend(
        triangles
            .iter()
            .map(|it| [vec![("uchar", 3.0)], it.map(|it| ("int", it.into())).into()].concat()),
    );
    let header = format!(
        "element vertex {COUNT}\n{}\nelement face {}\n{INDICES}",
        XYZ.replace("float", "double"),
        3 * COUNT
    );
    for format in FORMATS {
        let bytes = file(format, &header, &records);
        let asset = Reader::default().read("a.ply", Format::Ply, Trickle(&bytes)).unwrap();
        assert!(
            asset.meshes[0]
                .positions
                .iter()
                .copied()
                .eq(positions.iter().map(|it| it.map(|it| it as f32)))
        );
        assert!(asset.meshes[0].triangles == triangles && asset.warnings.is_empty());
    }
    records[3 * COUNT][2].1 = -2.0;
    let line = format!("a.ply:{}:1:", 3 * COUNT + 10);
    assert_fails(
        read("a.ply", file("ascii", &header, &records)),
        &[&line, "face 140000: there is no vertex -2"],
    );
    let start = file(FORMATS[1], &header, &records[..3 * COUNT]).len();
    assert_fails(
        read("a.ply", file(FORMATS[1], &header, &records)),
        &["face 140000", &format!("byte {start})")],
    );
}

#[test]
fn text_reads_the_same_however_it_is_saved() {
    let clean = square("", "3 0 1 2\n3 0 2 3");
    let habits = [
        clean.replace("1.5", "1,5"),
        clean.replace("3 0 2 3", "3.0 +0\n2 3"),
        clean.replace("3 0 2 3", "3 0 2 3 9 1 1"),
        clean.replace("element face", "made by hand\ncomment é\nobj_info 1\nELEMENT Face"),
    ];
    for variant in savings(&clean).into_iter().chain(habits.map(String::into_bytes)) {
        assert_eq!(read("a.ply", &variant).unwrap(), read("a.ply", &clean).unwrap(), "{variant:?}");
    }
}

#[test]
fn polygons_and_strips_cover_their_area_once() {
    let dart = text(
        &format!("element vertex 4\n{XYZ}\nelement face 1\n{INDICES}"),
        "0 -1 0\n8 0 0\n0 1 0\n4 0 0\n4 0 1 2 3",
    );
    assert_eq!(signed_areas(&mesh(dart)), [2.0, 2.0]);
    let header = format!(
        "element vertex 6\n{XYZ}\nelement tristrips 1\nproperty list int int vertex_indices"
    );
    let strips =
        text(&header, "0 1 0\n0 0 0\n1 1 0\n1 0 0\n2 1 0\n2 0 0\n10 0 1 2 3 -1 2 3 4 5 -1");
    assert_eq!(signed_areas(&mesh(strips)), [0.5; 4]);
}

#[test]
fn colours_run_to_one_whatever_their_type() {
    for (scalar, values) in [
        ("uchar", "255 51 0 0"),
        ("float", "1 0.2 0 1"),
        ("float", "255 51 0 255"),
        ("ushort", "65535 13107 0 65535"),
    ] {
        let colors: String = ["red", "green", "blue", "alpha"]
            .map(|it| format!("\nproperty {scalar} {it}"))
            .concat();
        let cloud =
            mesh(text(&format!("element vertex 1\n{XYZ}{colors}"), &format!("1 2 3 {values}")));
        assert_near(&cloud.colors[0], &[1.0, 0.2, 0.0, 1.0]);
        assert_eq!(
            mesh(square(&colors, &format!("4 0 1 2 3 {values}"))).triangle_colors,
            [Some(cloud.colors[0]); 2]
        );
    }
}

#[test]
fn faces_have_their_own_coordinates_and_textures() {
    let properties = "\nproperty list uchar float texcoord\nproperty int texnumber";
    let file = square(properties, "3 0 1 2 6 0 0 1 0 1 1 1\n3 0 2 3 6 0.5 0 1 1 0 1 0");
    let file = file.replace(
        "element vertex",
        "comment TextureFile  old oak.png \ncomment TextureFile b.png\nelement vertex",
    );
    let files = MemoryResolver::default().with_file("old oak.png", b"").with_file("b.png", b"");
    let reader = Reader::default().with_resolver(&files);
    let asset = reader.read("a.ply", Format::Ply, file.as_bytes()).unwrap();
    let mesh = &asset.meshes[0];
    assert_eq!(
        corners(mesh, &mesh.uvs),
        [[[0.5, 0.0], [1.0, 1.0], [0.0, 1.0]], [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]]]
    );
    assert_eq!(
        (mesh.positions.len(), &mesh.parts[..]),
        (5, &[Part::new(Some(0), 0..1), Part::new(Some(1), 1..2)][..])
    );
    assert_eq!(
        asset.images[asset.materials[0].map(MapKind::Color).unwrap().image].name,
        "old oak.png"
    );
    assert_eq!(reader.named_files("a.ply", Format::Ply, file.as_bytes()), asset.files);
    assert_eq!(read("a.ply", &file).unwrap().warnings[1].place().line(), Some(4));
}

#[test]
fn a_cloud_keeps_its_detail_far_from_zero_and_drops_what_was_not_measured() {
    let asset = read(
        "a.ply",
        text(
            &format!("element vertex 3\n{XYZ}"),
            "500000.001 4e6 0\nnan -nan(ind) 1.#QNAN\n500001.002 4e6 0",
        ),
    )
    .unwrap();
    let cloud = &asset.meshes[0];
    assert_eq!((&cloud.points[..], asset.notes.len(), asset.warnings.len()), (&[0, 1][..], 1, 0));
    assert!((cloud.origin[0] + f64::from(cloud.positions[1][0]) - 500_001.002).abs() < 1e-6);
}

#[test]
fn edges_leave_the_other_vertices_as_points_and_warnings_are_capped() {
    let comments: String = (0..150).map(|it| format!("comment TextureFile {it}.png\n")).collect();
    let header = format!(
        "{comments}element vertex 3\n{XYZ}\nelement edge 1\nproperty int vertex1\nproperty int vertex2"
    );
    let asset = read("a.ply", text(&header, "0 0 0\n1 0 0\n2 0 0\n2 0")).unwrap();
    assert_eq!(
        (&asset.meshes[0].lines[..], &asset.meshes[0].points[..]),
        (&[[2, 0]][..], &[1][..])
    );
    assert_eq!((asset.warnings.len(), asset.warnings[100].count()), (101, 50));
}

#[test]
fn written_vertex_colours_take_their_materials() {
    let mut asset = read("a.ply", square("", "3 0 1 2\n3 0 2 3")).unwrap();
    asset.meshes[0].colors = vec![[1.0, 1.0, 0.2, 1.0]; 4];
    asset.meshes[0].parts = vec![Part::new(None, 0..1), Part::new(Some(0), 1..2)];
    asset.materials.push(Material::new("cut"));
    asset.materials[0].color = Some([1.0, 0.0, 1.0]);
    let mut bytes = Vec::new();
    asset.write_ply(&mut bytes, "").unwrap();
    assert_eq!(mesh(bytes).colors[2..], [[1.0, 1.0, 0.2, 1.0], [1.0, 0.0, 0.2, 1.0]]);
}

#[test]
fn bad_files_are_refused_with_their_cause() {
    let good = square("", "3 0 1 2");
    for (from, to, cause) in [
        ("ply\n", "glTF\n", "rename it to end in .glb"),
        ("float y", "real y", "a.ply:5:1: this is not one of PLY's types"),
        ("float y", "float w", "no `vertex` element with x, y and z"),
        ("1 1 0", "1 one 0", "a.ply:12:3: vertex 2: `one` is not a number"),
        ("1 1 0", "1 1", "a.ply:12:1: vertex 2: this line has fewer values"),
        ("3 0 1 2", "3 0 1 4", "a.ply:14:1: face 0: there is no vertex 4"),
        ("3 0 1 2", "3 0 1.5 nan", "an index must be a whole number"),
        ("3 0 1 2", "-3 0 1 2", "a list cannot have -3 values"),
        ("face 1", "face 1000000000", "with 1 of the 1000000000 `face` elements"),
        ("vertex 4", "vertex 99999999999", "the limit is"),
        ("end_header", "", "no `end_header`"),
    ] {
        assert_fails(read("a.ply", good.replace(from, to)), &[cause]);
    }
    assert_eq!(read("a.ply", good + "3 0 2 3").unwrap().warnings.len(), 1);
    let records =
        [vec![("float", 1.0); 3], vec![("uchar", 3.0), ("int", 0.0), ("int", 0.0), ("int", 0.0)]];
    let whole =
        file(FORMATS[1], &format!("element vertex 1\n{XYZ}\nelement face 1\n{INDICES}"), &records);
    assert!((0..whole.len()).all(|length| read("a.ply", &whole[..length]).is_err()));
}

#[test]
fn what_is_written_is_joined_and_another_reader_agrees() {
    let positions = vec![
        [0.0, 0.0, 0.0],
        [1.0, 0.0, 0.0],
        [1.0, 1.0, 0.0],
        [0.0, 0.0, 0.0],
        [1.0, 1.0, 0.0],
        [0.0, 1.0, 0.5],
    ];
    let mut seamed = Mesh::new(positions, vec![[0, 1, 2], [3, 4, 5]]);
    seamed.uvs = (0..6).map(|it| [it as f32, 0.5]).collect();
    (seamed.origin, seamed.parts) =
        ([7e6, 0.0, 0.0], vec![Part::new(None, 0..1), Part::new(Some(0), 1..2)]);
    let (mut asset, mut bytes) = (Asset::from(seamed.clone()), Vec::new());
    asset.materials.push(Material::new("cut"));
    asset.materials[0].color = Some([1.0, 0.0, 0.0]);
    asset.write_ply(&mut bytes, "").unwrap();

    let theirs = ply_rs_bw::parser::Parser::<DefaultElement>::new()
        .read_ply(&mut &bytes[..])
        .unwrap()
        .payload;
    assert_eq!(
        (theirs["vertex"].len(), &theirs["vertex"][1]["x"]),
        (4, &Property::Double(7_000_001.0))
    );
    assert_eq!(theirs["face"][1]["vertex_indices"], Property::ListInt(vec![0, 2, 3]));
    let ours = mesh(&bytes);
    assert_eq!(corners(&ours, &ours.uvs), corners(&seamed, &seamed.uvs));
    assert_eq!(ours.triangle_colors[1], Some([1.0, 0.0, 0.0, 1.0]));
}
