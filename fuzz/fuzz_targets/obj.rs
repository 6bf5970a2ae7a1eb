//! Any bytes give an error or a sound mesh, and a model that loads survives being written.

#![no_main]

use graver_objparse::{Loader, MemoryResolver, Mesh, Obj, parse};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let files = MemoryResolver::default().with_file("look.mtl", b"newmtl clay\nmap_Kd look.mtl");
    let (mesh, obj) = (Loader::default().with_resolver(&files).parse(bytes), parse::<Obj>(bytes));
    match (mesh, obj) {
        (Ok(mesh), Ok(obj)) => {
            check_mesh(&mesh);
            check_writing(&obj);
        }
        (Err(first), Err(second)) => {
            assert_eq!(first.to_string(), second.to_string());
            assert!(!first.to_string().contains(char::is_control));
        }
        _ => panic!("only one view loads"),
    }
});

fn check_mesh(mesh: &Mesh) {
    let count = mesh.positions.len();
    let mut used = vec![false; count];
    for &vertex in
        [mesh.triangles.as_flattened(), mesh.lines.as_flattened(), &mesh.points].concat().iter()
    {
        used[vertex as usize] = true;
    }
    assert!(used.iter().all(|&used| used));
    let lengths = [mesh.normals.len(), mesh.uvs.len(), mesh.colors.len()];
    assert!(lengths.iter().all(|&length| length == 0 || length == count));
    let numbers = [
        mesh.positions.as_flattened(),
        mesh.normals.as_flattened(),
        mesh.uvs.as_flattened(),
        mesh.colors.as_flattened(),
    ];
    assert!(numbers.concat().iter().all(|number| number.is_finite()));
    assert!(mesh.origin.iter().all(|number| number.is_finite()));

    let mut ends = [0; 3];
    for part in &mesh.parts {
        assert_eq!([part.triangles.start, part.lines.start, part.points.start], ends);
        assert!(part.material.is_none_or(|index| index < mesh.materials.len()));
        ends = [part.triangles.end, part.lines.end, part.points.end];
    }
    assert_eq!(ends, [mesh.triangles.len(), mesh.lines.len(), mesh.points.len()]);
}

fn check_writing(obj: &Obj) {
    let mut text = Vec::new();
    obj.write(&mut text).unwrap();
    let again: Obj = parse(text).unwrap();
    assert_eq!((&again.faces, &again.lines, &again.points), (&obj.faces, &obj.lines, &obj.points));
    // As text, in which NaNs are equal.
    let numbers =
        |obj: &Obj| format!("{:?}", (&obj.positions, &obj.colors, &obj.uvs, &obj.normals));
    assert_eq!(numbers(&again), numbers(obj));
}
