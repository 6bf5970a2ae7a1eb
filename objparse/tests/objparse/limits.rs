//! Each limit from both sides, and inputs that would take minutes if anything were quadratic.

use std::fmt::Write;
use std::io::{self, Read};

use graver_objparse::{Error, ErrorKind, Loader, MemoryResolver, Mesh, WarningKind, read};

use crate::support::{TRIANGLE, error, mesh};

fn limit_of(error: &Error) -> (usize, Option<usize>) {
    let ErrorKind::LimitExceeded { limit, .. } = error.kind() else { panic!("{error}") };
    (*limit, error.place().line())
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(|number| line(number) + "\n").collect()
}

#[test]
fn a_statement_may_have_16_mib() {
    let file = |length: usize| format!("{TRIANGLE}# {}\r\nf 1 2 3", "x".repeat(length - 2));
    assert_eq!(mesh(file(16 << 20)).triangles.len(), 1);
    assert_eq!(limit_of(&error(file((16 << 20) + 1))), (16 << 20, Some(4)));
}

#[test]
fn an_endless_stream_is_refused() {
    let endless_line = read::<Mesh>(b"g ".chain(io::repeat(b'x'))).unwrap_err();
    assert_eq!(limit_of(&endless_line), (16 << 20, Some(1)));
    let endless_file = read::<Mesh>(b"v x\n".chain(io::repeat(b'\n'))).unwrap_err();
    assert_eq!(endless_file.place().line(), Some(1));
}

#[test]
fn a_face_may_have_65_536_corners() {
    let file = |corners: usize| format!("{TRIANGLE}f 1 2{}\n", " 3".repeat(corners - 2));
    assert_eq!(mesh(file(65_536)).triangles.len(), 65_534);
    assert_eq!(limit_of(&error(file(65_537))), (65_536, Some(4)));
}

#[test]
fn a_caller_can_limit_vertices_and_triangles() {
    let load =
        |rest: &str| Loader::default().with_limit(3).parse::<Mesh>(format!("{TRIANGLE}{rest}"));
    assert_eq!(load("f 1 2 3\nf 1 2 3 1\n").unwrap().triangles.len(), 3);
    assert_eq!(limit_of(&load("f 1 2 3 1\nf 1 2 3 1\n").unwrap_err()), (3, Some(5)));
    assert_eq!(limit_of(&load("v 1 1 1\n").unwrap_err()), (3, Some(4)));
    assert_eq!(limit_of(&load("vt 0 0\nf 1 2 3\np 1/1\n").unwrap_err()), (3, None));
}

#[test]
fn a_huge_index_allocates_nothing() {
    let error = error(format!("{TRIANGLE}f 1 2 1073741824\n"));
    assert!(matches!(error.kind(), ErrorKind::UnknownVertex { index: 1_073_741_824, .. }));
}

#[test]
fn a_hundred_warnings_are_kept_and_the_rest_counted() {
    let warnings = |count: usize| mesh(TRIANGLE.to_owned() + &"f 1\n".repeat(count)).warnings;
    assert_eq!(warnings(100).last().unwrap().place().line(), Some(103));
    let many = warnings(200_000);
    assert_eq!(many.len(), 101);
    assert!(matches!(many[100].kind(), WarningKind::Omitted { count: 199_900, .. }));
}

#[test]
fn one_position_may_have_any_number_of_normals() {
    let normals = lines(200_000, |n| format!("vn {n} 0 1"));
    let faces = lines(200_000, |n| format!("f 1//{n} 2 3"));
    let mesh = mesh(format!("{TRIANGLE}{normals}{faces}{faces}"));
    assert_eq!(mesh.positions.len(), 200_002);
    assert!(mesh.triangles[..200_000] == mesh.triangles[200_000..]);
    assert!(
        (1..=200_000).zip(&mesh.triangles).all(|(n, t)| mesh.normals[t[0] as usize][0] == n as f32)
    );
}

#[test]
fn a_file_may_have_100_000_materials() {
    let library = lines(100_000, |n| format!("newmtl m{n}\nNs {n}"));
    let files = MemoryResolver::default().with_file("all.mtl", library.into_bytes());
    let mut text = format!("{TRIANGLE}o {}\n", "long".repeat(1 << 18));
    for number in (1..=100_000).rev() {
        write!(text, "mtllib all.mtl\nusemtl m{number}\nf 1 2 3\n").unwrap();
    }
    let mesh: Mesh = Loader::default().with_resolver(&files).parse(text).unwrap();
    assert_eq!((mesh.parts.len(), mesh.warnings.len()), (100_000, 0));
    assert_eq!(mesh.materials[1].shininess, Some(99_999.0));
}
