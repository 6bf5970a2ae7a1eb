//! Errors and warnings: their causes and their places.

use std::io::{self, Read};

use graver_objparse::{ErrorKind, Loader, Mesh, WarningKind, load, read};

use crate::support::{TRIANGLE, error, mesh};

#[test]
fn an_error_names_file_line_column_and_remedy() {
    let text = format!("{TRIANGLE}f 1 \\\r\n\t2 9\r\n");
    let error = Loader::default().with_name("pot.obj").parse::<Mesh>(text).unwrap_err();
    assert_eq!(
        error.to_string(),
        "pot.obj:5:4: there is no vertex 9: the file defines 3; fix the index or add its `v` line"
    );
    assert_eq!(error.place().text(), Some(" 2 9"));
}

#[test]
fn lines_are_counted_with_every_ending() {
    for ending in ["\n", "\r\n", "\r"] {
        let text = format!("{TRIANGLE}\n# note\nf 1 2 -4\nv 0 0 0\nv x\n").replace('\n', ending);
        let error = error(text);
        assert!(matches!(error.kind(), ErrorKind::UnknownVertex { index: -4, defined: 3, .. }));
        assert_eq!((error.place().line(), error.place().column()), (Some(6), Some(7)));
    }
}

#[test]
fn the_first_error_wins_in_a_file_of_many_blocks() {
    let filler = TRIANGLE.repeat(30_000);
    let error = error(format!("{filler}v 1 2\n{filler}v x\n{filler}"));
    assert!(matches!(error.kind(), ErrorKind::TooFewNumbers { needed: 3, found: 2, .. }));
    assert_eq!(error.place().line(), Some(90_001));
}

#[test]
fn other_formats_are_refused_by_name() {
    let files: [(&[u8], &str); _] = [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01", "binary"),
        (b"\x64\x86\x05\0\0\0\0\0.text\0\0\0", "binary"),
        (b"v\0 \x001\0 \x002\0 \x003\0\n\0", "binary"),
        (b"\n<!DOCTYPE html>\n<pre>\nv 0 0 0\n</pre>", "HTML"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", "git lfs pull"),
        (b"v 0 0 0\n\xC2\xA0<!DOCTYPE html>", "HTML"),
        (b"version\thttps://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b"v 0 0 0\n<<<<<<< HEAD\nv 1 1 1\n", "merge conflict"),
        (b"404: Not Found", "no OBJ geometry"),
        (&[0; 4096], "no OBJ geometry"),
    ];
    for (bytes, cause) in files {
        let error = error(bytes);
        assert!(matches!(error.kind(), ErrorKind::WrongFormat { .. }), "{error}");
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_damaged_vertex_never_shifts_the_indices() {
    for line in ["v1 2 3", "v,1,2,3", "vn-1 0 0", "v 1 2 3 v 4 5 6", "v 1 2 3 4 5 6 7 8 9 v 1 1 1"]
    {
        assert_eq!(error(format!("{TRIANGLE}{line}\n")).place().line(), Some(4), "{line}");
    }
    for line in ["V 1 2 3", "\u{FEFF}v 1 2 3", "g dir\\\nv 1 2 3", "v 1 2 3\n\x1A", "v 1 2 3 \\"] {
        let mesh = mesh(format!("{TRIANGLE}{line}"));
        assert_eq!((mesh.position_count, mesh.warnings), (4, vec![]), "{line}");
    }
}

#[test]
fn quoted_text_is_short_and_cannot_drive_a_terminal() {
    let line = format!("v {}1 2 \u{9B}2J\u{202E}\x1B[0m{}", " ".repeat(900), "x".repeat(900));
    let error = Loader::default().with_name("a\x07.obj").parse::<Mesh>(line).unwrap_err();
    assert!(error.to_string().starts_with(r"a\x07.obj:1:907: `\xC2\x9B2J\xE2\x80\xAE\x1B[0mxx"));
    let shown = error.place().text().unwrap();
    assert!(
        shown.len() < 250 && shown.contains(r"1 2 \xC2\x9B") && !shown.contains(char::is_control)
    );
}

#[test]
fn undefined_uvs_and_normals_cost_only_their_corners() {
    let mesh = mesh(format!("{TRIANGLE}vt 0.5 0.5\nf 1/1 2/1 3/1\nf 1/0 2/2 3/-2/1\n"));
    let warnings: Vec<_> = mesh.warnings.iter().map(|w| (w.kind(), w.place().column())).collect();
    assert_eq!(
        warnings,
        [(&WarningKind::UnknownUv, Some(3)), (&WarningKind::UnknownNormal, Some(11))]
    );
    assert_eq!((mesh.triangles, mesh.missing_uvs), (vec![[0, 1, 2], [3, 4, 5]], vec![3, 4, 5]));
}

#[test]
fn a_strict_load_fails_at_the_first_warning() {
    let strict = Loader::default().with_strict(true);
    let error = strict.parse::<Mesh>(format!("{TRIANGLE}f 1 2\nlod 3\n")).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Strict(WarningKind::TooFewCorners { .. })));
    assert_eq!(error.place().line(), Some(4));
    assert!(strict.parse::<Mesh>(TRIANGLE).is_ok());
}

#[test]
fn a_failing_reader_or_a_missing_file_is_an_error() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::ConnectionReset.into())
        }
    }
    let text = TRIANGLE.repeat(40_000) + "v 1";
    let error = read::<Mesh>(text.as_bytes().chain(Broken)).map(drop).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Io(e) if e.kind() == io::ErrorKind::ConnectionReset));

    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    for path in [folder.path().join("gone.obj"), folder.path().to_owned()] {
        let error = load::<Mesh>(&path).unwrap_err();
        assert!(matches!(error.kind(), ErrorKind::Io(_)));
        assert_eq!((error.place().file(), error.place().line()), (Some(&*path), None));
    }
}
