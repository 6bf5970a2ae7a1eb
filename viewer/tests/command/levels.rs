//! The command draws alike at this processor's vector level and at the lower ones, under qemu.
//!
//! The faults that this looks for are the optimiser's, so it counts in a release build.

use std::path::Path;

use fearless_simd::Level;

use crate::likeness::share_differing;
use crate::released;
use crate::support::*;

const EMULATED: [(&str, &str); 2] =
    [("AVX2", "qemu-x86_64 -cpu Haswell"), ("SSE", "qemu-x86_64 -cpu Nehalem")];
const PASSES: [&str; 4] = ["color", "depth", "normal", "mask"];
const MOST_DIFFERING: f64 = 0.0005;

fn own_level() -> &'static str {
    match Level::new() {
        level if level.as_avx512().is_some() => "AVX-512",
        level if level.as_avx2().is_some() => "AVX2",
        _ => "SSE",
    }
}

/// Before 7.2, qemu leaves AVX2 out of a Haswell, and the comparison would be of SSE twice.
#[test]
#[ignore = "needs qemu-user"]
fn the_emulated_processors_have_their_levels() {
    if let Ok(wanted) = std::env::var("GRAVER_EMULATED_LEVEL") {
        return assert_eq!(own_level(), wanted);
    }
    let (program, thread) = (std::env::current_exe().unwrap(), std::thread::current());
    for (level, emulator) in EMULATED {
        let mut this_test = under(emulator, program.to_str().unwrap());
        this_test.args(["--ignored", "--exact", thread.name().unwrap()]);
        let output = this_test.env("GRAVER_EMULATED_LEVEL", level).output().unwrap();
        assert_says(&text(&output.stdout), "ok. 1 passed");
    }
}

fn passes(folder: &Folder, runner: &str, input: &str) -> [Vec<u8>; 4] {
    let arguments =
        format!("render {input} --resolution 250x190 --pass {} -o {{pass}}.npy", PASSES.join(","));
    let output = folder.command_under(runner, &arguments).output().unwrap();
    assert!(output.status.success(), "{runner} {input}: {}", text(&output.stderr));
    PASSES.map(|pass| folder.read(&format!("{pass}.npy")))
}

fn assert_levels_agree(folder: &Folder, input: &str) {
    for renderer in ["raster", "ray"] {
        let input = format!("{input} --renderer {renderer}");
        let native = passes(folder, "", &input);
        let mut report = format!("{input}: {} here", own_level());
        for (level, emulator) in EMULATED {
            let mut most = 0.0_f64;
            for (index, emulated) in passes(folder, emulator, &input).iter().enumerate() {
                let share = share_differing(PASSES[index], &native[index], emulated);
                let pass = PASSES[index];
                assert!(share <= MOST_DIFFERING, "{input}: {share} of {pass} differs at {level}");
                most = most.max(share);
            }
            report += &format!("; {level} differs in {:.3}% of pixels", 100.0 * most);
        }
        println!("{report}");
    }
}

#[test]
#[ignore = "needs qemu-user"]
fn demos_are_alike_at_every_level() {
    for name in ["plane", "engrave", "sprites", "materials"] {
        assert_levels_agree(&Folder::new(), &format!("--demo {name}"));
    }
}

#[test]
#[ignore = "needs qemu-user"]
fn scenes_are_alike_at_every_level() {
    let folder = released::inputs();
    folder.write("box.toml", "version = 1\n[[object]]\nshape = 'box'\n");
    for input in [
        "box.toml",
        "yard.toml",
        "vase.obj --text Ada --wrap cylinder",
        "marks.obj",
        "nut.stl --edges",
    ] {
        assert_levels_agree(&folder, input);
    }
}

#[test]
#[ignore = "needs qemu-user, and real models in the folder GRAVER_MODELS"]
fn real_models_are_alike_at_every_level() {
    let root = std::env::var_os("GRAVER_MODELS").expect("GRAVER_MODELS names no real models");
    let paths = walkdir::WalkDir::new(&root).sort_by_file_name().into_iter();
    let paths = paths.map(|entry| entry.unwrap().into_path());
    let models: Vec<_> = paths.filter(|path| graver_scene::Format::of(path).is_some()).collect();
    assert!(!models.is_empty(), "{} holds no models", Path::new(&root).display());
    for model in models {
        let folder = Folder::new();
        folder.copy_from(model.parent().unwrap());
        assert_levels_agree(&folder, model.file_name().unwrap().to_str().unwrap());
    }
}
