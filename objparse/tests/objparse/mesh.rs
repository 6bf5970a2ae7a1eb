//! What the two views promise.

use graver_objparse::{Corner, Name, Obj, WarningKind, parse};

use crate::support::{TRIANGLE, mesh, position};

#[test]
fn vertices_keep_their_order_and_split_at_seams() {
    let mesh =
        mesh("v 0 0 0\nv 9 9 9\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 1\nf 4/1 3/1 1/1\nf 1/2 3/1 4\n");
    assert_eq!(mesh.triangles, [[2, 1, 0], [3, 1, 4]]);
    let (zero, x, y) = ([0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]);
    assert_eq!(mesh.positions, [zero, x, y, zero, y]);
    assert_eq!((mesh.uvs[3], mesh.missing_uvs, mesh.position_count), ([1.0; 2], vec![4], 4));
    assert!(mesh.normals.is_empty() && mesh.missing_normals.is_empty());
}

#[test]
fn unusable_normals_count_as_missing() {
    let mesh = mesh(format!("{TRIANGLE}vn 0 0 0\nvn 0 0 2\nvn nan 0 1\nf 1//1 2//2 3//3\n"));
    assert_eq!(mesh.normals, [[0.0; 3], [0.0, 0.0, 2.0], [0.0; 3]]);
    assert_eq!(mesh.missing_normals, [0, 2]);
}

#[test]
fn elements_with_a_position_that_is_not_finite_are_left_out() {
    let text = format!("{TRIANGLE}v nan 0 0\nv 1e39 0 0\nf 1 2 4\nf 1 2 3\nl 1 2 5 3 1\np 4 3\n");
    let mesh = mesh(&text);
    assert_eq!((mesh.triangles, mesh.points), (vec![[0, 1, 2]], vec![2]));
    assert_eq!((mesh.lines, mesh.positions.len()), (vec![[0, 1], [2, 0]], 3));
    assert_eq!(parse::<Obj>(text).unwrap().positions[4][0], 1e39);
}

#[test]
fn colours_follow_their_vertices() {
    let mesh = mesh("v 0 0 0\nv 1 0 0 0.5 0 0 0.25\nv 0 1 0\nvt 0 0\nf 1 2 3\np 2/1\n");
    let red = [0.5, 0.0, 0.0, 0.25];
    assert_eq!(
        (mesh.colors, mesh.missing_colors),
        (vec![[1.0; 4], red, [1.0; 4], red], vec![0, 2])
    );
}

#[test]
fn byte_colours_are_scaled_with_a_warning() {
    let mesh = mesh("v 0 0 0 255 51 0\nv 1 0 0\nv 2 0 0 0 0 255 51\n");
    assert_eq!(mesh.colors, [[1.0, 0.2, 0.0, 1.0], [1.0; 4], [0.0, 0.0, 1.0, 0.2]]);
    assert_eq!(mesh.warnings[0].kind(), &WarningKind::ByteColors);
}

#[test]
fn a_point_cloud_pairs_its_normals_with_its_positions() {
    let mesh = mesh("usemtl dust\nvn 1 0 0\nv 1 2 3\nvn 0 1 0\nv 4 5 6\n");
    assert_eq!((mesh.points, mesh.normals), (vec![0, 1], vec![[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]));
    assert_eq!((mesh.parts[0].material, mesh.parts[0].points.clone()), (Some(0), 0..2));
}

#[test]
fn each_material_has_one_part() {
    let faces = "usemtl b\no lid\nf 1 2 3\nusemtl unused\nusemtl a\nf 2 3 1\nl 1 2 3\n\
        usemtl b\no pot\ng rim edge\ns 4\nf 3 1 2\nusemtl\np 1\n";
    let mesh = mesh(format!("{TRIANGLE}{faces}"));
    let names: Vec<_> = mesh.materials.iter().map(|material| material.name.to_string()).collect();
    assert_eq!(names, ["b", "unused", "a"]);
    assert_eq!(mesh.triangles, [[0, 1, 2], [2, 0, 1], [1, 2, 0]]);
    let parts: Vec<_> =
        mesh.parts.into_iter().map(|p| (p.material, p.triangles, p.lines, p.points)).collect();
    assert_eq!(
        parts,
        [(None, 0..0, 0..0, 0..1), (Some(0), 0..2, 0..0, 1..1), (Some(2), 2..3, 0..2, 1..1)]
    );
    let rim = mesh.sections[2].clone();
    assert_eq!((rim.object, rim.group), (Some(Name::from("pot")), Some(Name::from("rim edge"))));
    assert_eq!((rim.smoothing, rim.faces, mesh.sections[1].smoothing), (Some(4), 1..2, None));
}

#[test]
fn survey_coordinates_keep_their_millimetres() {
    for start in ["", "v 0 0 0\n"] {
        let corners =
            [[6_500_000.123, -4_200_000.456, 10.0], [6_500_900.001, -4_200_700.002, 12.5]];
        let lines = corners.map(|[x, y, z]| format!("v {x} {y} {z}\n")).concat();
        let mesh = mesh(format!("{start}{lines}l -2 -1\n"));
        assert_eq!(mesh.origin[2], 0.0);
        for (vertex, corner) in (0..).zip(corners) {
            assert!((0..3).all(|axis| (position(&mesh, vertex)[axis] - corner[axis]).abs() < 1e-4));
        }
    }
    let degrees = mesh("v 47.3769001 8.5417001 0\nv 47.3769002 8.5417003 0\n");
    assert!((degrees.positions[1][0] - degrees.positions[0][0] - 1e-7).abs() < 1e-12);
}

#[test]
fn ordinary_models_have_no_origin() {
    for text in ["v 100.1 0 0\nv 101.2 1 1", "v -1e9 0 0\nv 1e9 5 5", "v 3.3 4.4 5.5", ""] {
        assert_eq!(mesh(text).origin, [0.0; 3], "{text}");
    }
}

#[test]
fn faces_may_come_many_blocks_before_their_vertices() {
    let vertices: String = (0..90_000).map(|x| format!("v {x} {} 0\nvt {x} 0\n", x % 2)).collect();
    let faces: String =
        (1..89_999).map(|i| format!("f {i}/{i} {}/1 {}/1\n", i + 1, i + 2)).collect();
    assert!(mesh(faces.clone() + &vertices) == mesh(vertices + &faces));
}

#[test]
fn the_file_as_written_keeps_polygons_and_separate_indices() {
    let text =
        format!("{TRIANGLE}v 0.1 0 0\nv 9 9 9\nvt 1\nvn 0 0 1\nf 4/1/1 3//1 2/1 1\nl 1 2 3\n");
    let obj: Obj = parse(text).unwrap();
    assert_eq!((obj.positions[3][0], obj.positions.len(), obj.uvs), (0.1, 5, vec![[1.0, 0.0]]));
    let [a, b, c, d] = [3, 2, 1, 0].map(Corner::new);
    let quad = [a.with_uv(0).with_normal(0), b.with_normal(0), c.with_uv(0), d];
    assert_eq!((obj.faces.get(0), obj.faces.get(1)), (Some(&quad[..]), None));
    assert_eq!(obj.lines.iter().collect::<Vec<_>>(), [[d, c, b]]);
}
