//! Compares the rasterizer's frame times and pixels with those of Mesa's llvmpipe and of euc.

mod agreement;
#[path = "../../../../raster/examples/arena/mod.rs"]
mod arena;
mod euc_peer;
mod features;
mod game;
mod mesa;

use std::time::Duration;

use agreement::{LEAST_CLOSE_SHARE, MOST_COVERAGE_DIFFERENCES, agreement};
use anyhow::{Result, ensure};
use euc_peer::Euc;
use graver_benches::raster::{Encoding, HEIGHT, Material, NAMES, Renderer, Scene, WIDTH};
use graver_benches::report::Report;
use graver_benches::timing::{geometric_mean, medians_in_turn, milliseconds};
use mesa::Input;

const BUDGET: Duration = Duration::from_millis(1500);
/// The cases in the headline. `layers` is our best case, and `rotated` would count sprites twice.
const TYPICAL: [&str; 5] = ["bunny", "dense", "floor", "sprites", "msaa"];

fn main() -> Result<()> {
    let mut report = Report::from_arguments();
    let program = mesa::Program::build(include_str!("gl/scene.c"))?;
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    let (mut disagreeing, mut version) = (Vec::new(), None);
    for name in NAMES {
        if !report.wants(name) {
            continue;
        }
        let scene = Scene::named(name);
        let mut mesa = program.start_fastest(&peer_input(&scene))?;
        let [mut plain, mut srgb, mut serial] = [Encoding::Plain, Encoding::Srgb, Encoding::Plain]
            .map(|encoding| Renderer::new(&scene, encoding));
        let [plain_ms, mesa_ms, srgb_ms, serial_ms] = medians_in_turn(
            BUDGET,
            [
                &mut || milliseconds(|| plain.frame()),
                &mut || mesa.frame().expect("the peer is running"),
                &mut || milliseconds(|| srgb.frame()),
                &mut || milliseconds(|| one_thread.install(|| serial.frame())),
            ],
        );
        report.add(name, "llvmpipe", plain_ms, mesa_ms);
        ensure!(plain.pixels == serial.pixels, "{name} depends on the number of threads");

        let tolerance = if scene.material == Material::Phong { 2 } else { 8 };
        let (coverage, close) =
            agreement(&plain.pixels, &mesa.pixels(plain.pixels.len())?, tolerance);
        if coverage > MOST_COVERAGE_DIFFERENCES || close < LEAST_CLOSE_SHARE {
            disagreeing.push(name);
        }
        report.note(format!(
            "{name:<8} sRGB {srgb_ms:6.2} ms, one thread {serial_ms:6.2} ms; llvmpipe with {} threads of {} bits: \
             coverage differs in {coverage} pixels, {:.4}% within {tolerance}/255",
            mesa.tuning.threads,
            mesa.tuning.vector_bits,
            100.0 * close,
        ));
        version = Some(mesa.version()?);
        if name == "bunny" {
            compare_with_euc(&mut report, &scene, &mut plain)?;
        }
    }
    if let Some(version) = version {
        let ratios = TYPICAL.map(|name| report.ratios("llvmpipe", name)).concat();
        if ratios.len() == TYPICAL.len() {
            report.note(format!("geometric mean of {TYPICAL:?}: {:.2}×", geometric_mean(&ratios)));
        }
        report.note(version);
    }
    if report.wants("frame") && !game::compare(&mut report)? {
        disagreeing.push("frame");
    }
    if report.wants("features") {
        disagreeing.extend(features::compare(&mut report)?);
    }
    if report.wants("draws") {
        compare_draw_counts(&mut report)?;
    }
    report.print();
    ensure!(disagreeing.is_empty(), "the pixels differ from Mesa's in {disagreeing:?}");
    Ok(())
}

/// Returns what `gl/scene.c` reads.
fn peer_input(scene: &Scene) -> Input {
    // Mesa's fill rule and sample positions follow memory order, so its first row must be the top
    // one too. OpenGL's depth runs from −1.
    let matrix = scene.matrix.map(|[x, y, z, w]| [x, -y, 2.0 * z - w, w].map(f32::to_bits));
    let header = [WIDTH, HEIGHT, scene.material as u32, if scene.multisampled { 4 } else { 0 }];
    let mut input =
        Input::new(include_str!("gl/scene.glsl"), &[&header, matrix.as_flattened()].concat());
    input.block(&scene.vertices);
    input.block(&scene.triangles);
    if let Some((_, texels)) = scene.material.texture() {
        input.block(&texels);
    }
    input
}

fn compare_with_euc(report: &mut Report, scene: &Scene, ours: &mut Renderer<'_>) -> Result<()> {
    let mut euc = Euc::new(scene);
    let [ours_ms, euc_ms] = medians_in_turn(
        BUDGET / 2,
        [&mut || milliseconds(|| ours.frame()), &mut || milliseconds(|| euc.frame())],
    );
    let (coverage, close) = agreement(&ours.pixels, euc.pixels(), 8);
    ensure!(close > 0.98, "euc drew another picture: {close} of the pixels agree");
    report.add("bunny", "euc", ours_ms, euc_ms);
    report.note(format!(
        "bunny    euc: coverage differs in {coverage} pixels, {:.4}% within 8/255",
        100.0 * close
    ));
    Ok(())
}

/// Times recording and rendering small quads, with a draw for each and with one for all.
fn compare_draw_counts(report: &mut Report) -> Result<()> {
    const QUADS: usize = 10_000;
    for side in [2, 16] {
        let scene = Scene::squares(QUADS, side, Material::Phong);
        let [mut many, mut one] = [(); 2].map(|()| Renderer::new(&scene, Encoding::Plain));
        let [many_ms, one_ms] = medians_in_turn(
            BUDGET / 3,
            [&mut || milliseconds(|| many.render(&scene.pass_of_quads(1))), &mut || {
                milliseconds(|| one.render(&scene.pass_of_quads(QUADS)))
            }],
        );
        ensure!(many.pixels == one.pixels, "the picture depends on the number of draws");
        report.note(format!(
            "draws    {QUADS} quads of {side} pixels a side: {many_ms:.2} ms in a draw each, \
             {one_ms:.2} ms in one, {:.2}× the cost",
            many_ms / one_ms,
        ));
    }
    Ok(())
}
