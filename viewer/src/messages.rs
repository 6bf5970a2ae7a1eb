//! What goes to standard error.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::path::Path;
use std::sync::OnceLock;

use graver_scene::objparse::Name;
use graver_scene::{Place, Warning};
use indicatif::{ProgressBar, ProgressStyle};

/// Why a command did not succeed.
#[derive(Debug)]
pub enum Failure {
    /// The flags are wrong, so nothing was done.
    Usage(String),
    /// An input or an output failed. The text is ready to print.
    Failed(String),
    /// The same, but its message has been printed already.
    Reported,
}

impl Failure {
    pub fn usage(cause: impl Display) -> Self {
        Self::Usage(format!("error: {}", printable(cause)))
    }

    pub fn new(cause: impl Display) -> Self {
        Self::Failed(format!("graver: {}", printable(cause)))
    }

    pub fn in_file(file: &Path, cause: impl Display) -> Self {
        Self::Failed(printable(format_args!("{}: {cause}", file.display())))
    }

    /// Names `file` if the error does not know its own place.
    pub fn loading(file: &Path, error: &graver_scene::Error) -> Self {
        match error.place().file() {
            Some(_) => Self::Failed(format!("{error}{}", quotation(error.place()))),
            None => Self::in_file(file, error),
        }
    }

    pub fn text(&self) -> &str {
        match self {
            Self::Usage(text) | Self::Failed(text) => text,
            Self::Reported => "",
        }
    }
}

impl From<graver_scene::Error> for Failure {
    fn from(error: graver_scene::Error) -> Self {
        Self::new(error)
    }
}

/// Escapes control characters, so that a file's name or text cannot steer a terminal.
pub fn printable(text: impl Display) -> String {
    Name::from(text.to_string()).to_string()
}

fn quotation(place: &Place) -> String {
    match (place.line(), place.text()) {
        (Some(line), Some(text)) => format!("\n{line:>5} | {text}"),
        _ => String::new(),
    }
}

/// One message for each thing that is said of each file, at its first place and with its count.
fn lines<'a>(label: &str, input: &Path, warnings: &'a [Warning]) -> Vec<String> {
    let mut counts = HashMap::new();
    for warning in warnings {
        *counts.entry((warning.place().file(), warning.message())).or_insert(0) += warning.count();
    }
    let line = |warning: &'a Warning| {
        let (place, message) = (warning.place(), warning.message());
        let count = counts.remove(&(place.file(), message))?;
        let times = if count > 1 { format!(" ({count} times)") } else { String::new() };
        let start = match place.file() {
            Some(_) => place.to_string(),
            None => printable(format_args!("{}: ", input.display())),
        };
        Some(format!("{start}{label}: {message}{times}{}", quotation(place)))
    };
    warnings.iter().filter_map(line).collect()
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct MessageFlags {
    /// Fail on a warning
    #[arg(long, global = true)]
    strict: bool,
    /// Print only errors
    #[arg(long, short, global = true)]
    quiet: bool,
}

/// Prints messages as the flags ask, above the progress bar if there is one.
#[derive(Debug)]
pub struct Messages {
    flags: MessageFlags,
    /// Whether warnings and failures are only notes.
    is_lenient: bool,
    progress: OnceLock<ProgressBar>,
}

impl Messages {
    pub fn new(flags: MessageFlags) -> Self {
        Self { flags, is_lenient: false, progress: OnceLock::new() }
    }

    /// Returns messages for an input whose faults must not fail the run.
    pub fn lenient(&self) -> Self {
        let flags = MessageFlags { strict: false, ..self.flags };
        Self { flags, is_lenient: true, progress: self.progress.clone() }
    }

    /// Whether a warning is a failure.
    pub fn is_strict(&self) -> bool {
        self.flags.strict
    }

    fn label(&self) -> &'static str {
        if self.is_lenient { "note" } else { "warning" }
    }

    pub fn fail(&self, failure: &Failure) {
        match failure {
            Failure::Reported => {}
            _ if !self.is_lenient => self.print(failure.text()),
            _ if self.flags.quiet => {}
            _ => self.print(&format!(
                "graver: note: skipped {}",
                failure.text().trim_start_matches("graver: ")
            )),
        }
    }

    /// Prints an input's warnings, which are a failure under `--strict`.
    pub fn warn_all(&self, file: &Path, warnings: &[Warning]) -> Result<(), Failure> {
        self.warn_lines(file, &lines(self.label(), file, warnings))
    }

    /// Prints remarks that need not stop a script. They are not looked for under `--quiet`.
    pub fn note_all(
        &self,
        file: &Path,
        find: impl FnOnce() -> Result<Vec<Warning>, graver_scene::Error>,
    ) -> Result<(), Failure> {
        if !self.flags.quiet {
            let notes = find().map_err(|error| Failure::loading(file, &error))?;
            lines("note", file, &notes).iter().for_each(|line| self.print(line));
        }
        Ok(())
    }

    /// Prints the remarks that `find` gives. They are not looked for under `--quiet`.
    pub fn note_each<I: IntoIterator<Item = String>>(&self, find: impl FnOnce() -> I) {
        if !self.flags.quiet {
            find().into_iter().for_each(|remark| self.note(remark));
        }
    }

    pub fn note(&self, remark: impl Display) {
        if !self.flags.quiet {
            self.print(&printable(format_args!("graver: note: {remark}")));
        }
    }

    /// Prints a warning about a whole file, which is a failure under `--strict`.
    pub fn warn(&self, file: &Path, cause: impl Display) -> Result<(), Failure> {
        self.warn_lines(
            file,
            &[printable(format_args!("{}: {}: {cause}", file.display(), self.label()))],
        )
    }

    fn warn_lines(&self, file: &Path, lines: &[String]) -> Result<(), Failure> {
        if lines.is_empty() {
            return Ok(());
        }
        if self.flags.strict || !self.flags.quiet {
            self.print(&lines.join("\n"));
        }
        if self.flags.strict {
            return Err(Failure::in_file(file, "--strict makes a warning a failure"));
        }
        Ok(())
    }

    /// Tells a person at a terminal what was done. It stays out of pipes and logs.
    pub fn tell(&self, news: impl Display) {
        if !self.flags.quiet && std::io::stderr().is_terminal() {
            self.print(&printable(news));
        }
    }

    /// Starts the progress bar, which shows only on a terminal and for more than one step.
    pub fn progress(&self, steps: usize) -> &ProgressBar {
        self.progress.get_or_init(|| {
            if self.flags.quiet || steps < 2 {
                return ProgressBar::hidden();
            }
            let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left");
            ProgressBar::new(steps as u64).with_style(style.expect("the template is valid"))
        })
    }

    fn print(&self, text: &str) {
        // A failure to write to standard error cannot be reported anywhere.
        let write = || _ = writeln!(std::io::stderr(), "{text}");
        match self.progress.get() {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }
}
