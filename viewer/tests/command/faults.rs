use crate::support::*;

#[test]
fn a_bad_input_names_its_line_and_writes_nothing() {
    let folder = Folder::new();
    folder.write("bad.obj", "v 0 0 0\nv 1 0 0\nf 1 2 9\n");
    folder.write("empty.obj", "# Exported with nothing selected\no cube\n");
    folder.write("model.txt", "ply\n");
    let message = folder.fail("render bad.obj", 1);
    assert!(message.starts_with("bad.obj:3: "), "{message}");
    assert_says(&message, "3 | f 1 2 9");
    assert!(folder.fail("render gone.obj", 1).starts_with("gone.obj: "));
    assert_says(&folder.fail("render empty.obj", 1), "nothing to draw");
    assert_says(&folder.fail("render model.txt", 1), ".ply, .3mf or .toml");
    assert_says(&folder.fail("render cube.obj -o gone/out.png", 1), "no folder gone");
}

#[test]
fn a_missing_library_is_a_warning_until_strict() {
    let folder = Folder::new();
    folder.write("lone.obj", format!("mtllib gone.mtl\n{TRIANGLE}"));
    assert_says(&folder.fail("render lone.obj --strict", 1), "gone.mtl");
    assert!(text(&folder.run("render lone.obj", 0).stderr).starts_with("lone.obj:1: warning: "));
    assert!(folder.render("lone.obj --quiet") == folder.render("triangle.obj"));
}

#[test]
fn a_picture_of_nothing_is_a_warning() {
    let flags = "render cube.obj --camera-position 0,0,5 --camera-focal-point 0,0,9 --strict";
    assert_says(&Folder::new().fail(flags, 1), "nothing shows");
}

#[test]
fn wrong_usage_is_refused_before_any_work() {
    let folder = Folder::new();
    for (flags, cause) in [
        ("-o out.xyz", "must end in .png"),
        ("-o {title}.png", "{model}"),
        ("--resolution 16385x1", "16384"),
        ("--resolution 0x1", "16384"),
        ("--samples 2", "1 or 4"),
        ("--background bleu", "not a colour"),
        ("--up w", "+y"),
        ("--camera-position 1,2", "3 numbers"),
        ("--camera-position nan,0,0", "finite"),
        ("--camera-position 1,1,1 --camera-focal-point 1,1,1", "must differ"),
        ("--camera-view-angle 180", "between 0 and 180"),
        ("--intrinsics 1,1,0,0 --camera-orthographic", "cannot be used with"),
        ("--renderer raster --shadows", "cast rays"),
        ("--turntable 3601", "3600"),
        ("--turntable 4 -o out.png", "{frame}"),
        ("--pass depth --pass mask -o out.png", "{pass}"),
        ("--background transparent -o out.jpg", "JPEG"),
        ("--text a --image b.png", "cannot be used with"),
        ("--text a --width 1 --height 1", "cannot be used with"),
        ("--wrap sphere", "--text"),
        ("--demo plane", "cannot be used with"),
    ] {
        assert_says(&folder.fail(&format!("render cube.obj {flags}"), 2), cause);
    }
    assert_says(&folder.fail("rendr cube.obj", 2), "render");
}

#[test]
fn an_output_never_replaces_an_input() {
    let folder = Folder::new();
    let uvs = "mtllib skin.mtl\nusemtl skin\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";
    folder.write("skin.obj", uvs);
    folder.write("skin.mtl", "newmtl skin\nmap_Kd skin.png\n");
    folder.render("cube.obj").save(folder.path("skin.png")).unwrap();
    let texture = folder.read("skin.png");
    assert_says(&folder.fail("render skin.obj", 1), "this is an input");
    assert_says(&folder.fail("render cube.obj --image skin.png -o ./skin.png", 1), "an input");
    assert_eq!(folder.read("skin.png"), texture);
}

#[test]
fn confining_keeps_other_folders_unread() {
    let folder = Folder::new();
    folder.write("uploads/cube.obj", CUBE.replace("cube.mtl", "../cube.mtl"));
    assert!(area(&folder.render("uploads/cube.obj"), FRONT) > 0);
    assert_eq!(area(&folder.render("uploads/cube.obj --confine uploads --quiet"), FRONT), 0);
    assert_says(&folder.fail("info uploads/cube.obj --confine uploads --strict", 1), "outside");
}

#[test]
fn a_file_cannot_steer_the_terminal() {
    let folder = Folder::new();
    for (line, status) in [("usemtl \x1b[2Jred", 0), ("\x1b]0;title\x07", 1)] {
        folder.write("sly.obj", format!("{line}\n{TRIANGLE}"));
        let output = folder.run("info sly.obj", status);
        assert!(!output.stderr.is_empty());
        assert!(!output.stdout.contains(&0x1b) && !output.stderr.contains(&0x1b));
    }
}

#[test]
fn a_closed_pipe_is_a_failure_and_no_panic() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Folder::new().command("render cube.obj -o -").stdout(writer).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_says(&text(&output.stderr), "cannot write to standard output");
}

/// A limit on file size fails a write part of the way through, as a full disk does.
#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_old_file() {
    let folder = Folder::new();
    folder.write("out.png", "old");
    let before = folder.files();
    let render = folder.command("render cube.obj -o out.png");
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "trap '' XFSZ; ulimit -f 1; exec \"$0\" \"$@\""]);
    shell.arg(render.get_program()).args(render.get_args()).current_dir(folder.path(""));
    assert_says(&text(&shell.output().unwrap().stderr), "out.png: cannot write");
    assert_eq!((folder.read("out.png"), folder.files()), (b"old".to_vec(), before));
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_window_suggests_rendering() {
    for arguments in ["cube.obj", "view cube.obj", "--demo plane", "--threads 1 cube.obj"] {
        assert_says(&Folder::new().fail(arguments, 1), "graver render");
    }
}

#[cfg(all(target_os = "linux", feature = "window"))]
#[test]
fn a_display_that_does_not_answer_is_named() {
    let folder = Folder::new();
    let socket = folder.path("no-compositor");
    let output = folder.command(".").env("WAYLAND_DISPLAY", &socket).output().unwrap();
    assert_says(
        &text(&output.stderr),
        &format!("the Wayland display `{}` does not", socket.display()),
    );
    let output = folder.command(".").env("DISPLAY", "nonsense").output().unwrap();
    assert_says(&text(&output.stderr), "the X11 display `nonsense` does not");
}
