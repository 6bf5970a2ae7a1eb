//! Times a frame of the plane demo at 800×600: the page in Chromium, beside one native thread.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use graver::{Demo, Start, Viewer};
use graver_benches::report::Report;
use graver_benches::timing::{medians_in_turn, milliseconds};
use graver_scene::{Format, Importer, Input};

/// The frames of one whole turn.
const FRAMES: u32 = 36;
const TURN: Duration = Duration::from_secs(12);

fn main() -> Result<()> {
    let mut report = Report::from_arguments();
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let ((name, text), files) = (Demo::Plane.scene_file(), Demo::Plane.resolver());
    let document = Importer::default().with_resolver(&files).document(Input::new(
        name,
        Format::Scene,
        text,
    ))?;
    let mut viewer = Viewer::new(document, Start { spins: true, ..Start::default() })?;
    let (mut now, mut pixels) = (Duration::ZERO, vec![0; 800 * 600 * 4]);
    let mut frame = || {
        let frame = viewer.frame(now).expect("the demo has a view");
        frame.renderer.render_rgba(frame.scene, &frame.view, &mut pixels).expect("the demo draws");
        now += TURN / FRAMES;
    };
    let mut native = || milliseconds(|| (0..FRAMES).for_each(|_| frame())) / f64::from(FRAMES);

    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../web/harness/plane-frames.js");
    let node =
        Command::new("node").arg(script).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut node = node.context("install Node.js and Chromium")?;
    let mut answers = BufReader::new(node.stdout.take().context("no pipe")?).lines();
    let mut questions = node.stdin.take().context("no pipe")?;
    let mut browser = || {
        let answer = writeln!(questions, "{FRAMES}").ok().and_then(|()| answers.next()?.ok());
        answer.and_then(|it| it.parse().ok()).expect("the browser gives a time")
    };

    let [browser, native] = medians_in_turn(Duration::from_secs(12), [&mut browser, &mut native]);
    report.add("plane in Chromium", "one thread", browser, native);
    report.note(format!("The browser takes {:.2} times as long.", browser / native));
    report.print();
    drop(questions);
    node.wait()?;
    Ok(())
}
