//! Times the whole process of making a picture of a model: `graver render` beside F3D.

mod contender;
mod scan;

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use contender::Contender;
use graver_benches::models;
use graver_benches::report::Report;
use graver_benches::timing::medians_in_turn;

const BUDGET: Duration = Duration::from_secs(6);
/// One view of the bunny for both, to compare what they cover. The timed runs each frame it themselves.
const BUNNY_VIEW: [&str; 2] =
    ["--camera-position=0.1,0.25,0.4", "--camera-focal-point=-0.017,0.11,0"];
/// Each glTF case, its file in `GRAVER_SAMPLES`, and a view that it fills.
const SAMPLES: [(&str, &str, [&str; 2]); 2] = [
    (
        "toycar",
        "gltf/ToyCar/ToyCar.gltf",
        ["--camera-position=0.04,0.028,0.108", "--camera-focal-point=0.002,-0.002,0"],
    ),
    (
        "lamp",
        "gltf/LightsPunctualLamp/LightsPunctualLamp.gltf",
        ["--camera-position=1.58,1.89,3.79", "--camera-focal-point=0.25,0.94,0"],
    ),
];
const ENVIRONMENT: &str = "hdr/venice_sunset_1k.hdr";
/// The frames of the turn that times one more frame.
const FRAMES: u32 = 12;

/// Writes a case's model.
type Save = fn(&Path) -> Result<()>;

/// `view` is added when the outlines are compared.
fn compare(
    report: &mut Report,
    [case, name]: [&str; 2],
    [ours, peer]: [&Contender; 2],
    view: &[&str],
) -> Result<()> {
    let (our_pixels, peer_pixels) = (ours.coverage(view)?, peer.coverage(view)?);
    let covered = peer_pixels.iter().filter(|&&is_covered| is_covered).count();
    let differing = our_pixels.iter().zip(&peer_pixels).filter(|(a, b)| a != b).count();
    ensure!(100 * differing < covered, "{case}: {differing} of {covered} covered pixels differ");

    let [our_peak, peer_peak] = [ours.peak_megabytes()?, peer.peak_megabytes()?];
    let [our_time, peer_time] =
        medians_in_turn(BUDGET, [&mut || ours.time(&[]), &mut || peer.time(&[])]);
    report.add(case, name, our_time, peer_time);
    report.note(format!(
        "{case}: graver peaks at {our_peak:.0} MB, and {name} at {peer_peak:.0} MB; \
         {differing} of {covered} covered pixels differ"
    ));
    Ok(())
}

/// Ours is a turn's time less a still's, so it includes writing each frame, uncompressed. The
/// peer times itself, and writes none.
fn compare_frames(report: &mut Report, case: &str, mut ours: Contender, peer: &Contender) {
    ours.picture.set_file_name("{frame}.tga");
    let turn = format!("--turntable={FRAMES}");
    let mut our_frame = || (ours.time(&[&turn]) - ours.time(&[])) / f64::from(FRAMES - 1);
    let mut peer_frame = || {
        let printed = peer.run(&[], &[&turn]).expect("the peer draws a turn");
        printed.trim().parse().expect("the peer prints a time")
    };
    let [our_time, peer_time] = medians_in_turn(BUDGET, [&mut our_frame, &mut peer_frame]);
    report.add(case, "f3d-4", our_time, peer_time);
}

fn compare_samples(report: &mut Report, folder: &Path) -> Result<()> {
    for (case, file, view) in SAMPLES {
        let frame_case = format!("{case}/frame");
        if !report.wants(&frame_case) {
            continue;
        }
        let Some(samples) = std::env::var_os("GRAVER_SAMPLES") else {
            eprintln!("GRAVER_SAMPLES is not set, so `{case}` is left out");
            continue;
        };
        let (model, sky) = (Path::new(&samples).join(file), Path::new(&samples).join(ENVIRONMENT));
        let lit = |it: Contender| it.with(view).with(["--environment".as_ref(), sky.as_os_str()]);
        let (ours, peer) =
            (lit(Contender::graver(&model, folder)?), lit(Contender::f3d_4(&model, folder)?));
        if report.wants(case) {
            compare(report, [case, "f3d-4"], [&ours, &peer], &[])?;
        }
        compare_frames(report, &frame_case, ours, &peer);
    }
    Ok(())
}

fn main() -> Result<()> {
    let (mut report, folder) = (Report::from_arguments(), tempfile::tempdir()?);
    let cases: [(_, Save); _] = [
        ("bunny", |path| Ok(models::bunny().save(path)?)),
        ("dense", |path| Ok(models::dense().save(path)?)),
        ("scan", scan::save),
    ];
    let folder = folder.path();
    let model = folder.join("model.obj");
    for (case, save) in cases {
        if report.wants(case) {
            save(&model)?;
            let ours = Contender::graver(&model, folder)?;
            let (old, current) =
                (Contender::f3d(&model, folder), Contender::f3d_4(&model, folder)?);
            compare(&mut report, [case, "f3d"], [&ours, &old], &BUNNY_VIEW)?;
            compare(&mut report, [case, "f3d-4"], [&ours, &current], &BUNNY_VIEW)?;
            for it in [ours, old, current].iter().filter(|_| case == "scan") {
                ensure!(it.has_drawn_color()?, "{} has no texture", it.picture.display());
            }
        }
    }
    if report.wants("studio") {
        models::bunny().save(&model)?;
        let ours = Contender::graver(&model, folder)?;
        let [studio, plain] =
            medians_in_turn(BUDGET, [&mut || ours.time(&["--studio"]), &mut || ours.time(&[])]);
        report.add("studio", "plain", studio, plain);
    }
    compare_samples(&mut report, folder)?;
    report.print();
    Ok(())
}
