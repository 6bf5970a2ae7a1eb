//! The `graver` command: pictures of 3D models with no GPU, driver or display.

#![forbid(unsafe_code)]

mod arguments;
mod carve;
mod demos;
mod info;
mod loader;
mod messages;
mod output;
mod overrides;
mod render;
mod search;
mod source;
mod wildcards;
#[cfg(feature = "window")]
mod window;

use std::process::ExitCode;

use clap::CommandFactory;

use arguments::{Arguments, Command};
use loader::Loader;
use messages::{Failure, Messages};

fn main() -> ExitCode {
    let (arguments, repeated) = Arguments::from_command_line();
    let messages = Messages::new(arguments.common.messages);
    for flag in repeated {
        messages.note(format!("--{flag} is given more than once, and only the last one counts"));
    }
    match run(arguments, &messages) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            messages.fail(&failure);
            ExitCode::from(if matches!(failure, Failure::Usage(_)) { 2 } else { 1 })
        }
    }
}

fn run(Arguments { command, common }: Arguments, messages: &Messages) -> Result<(), Failure> {
    if let Some(threads) = common.threads {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into());
        pool.build_global()
            .map_err(|error| Failure::new(format!("cannot start threads: {error}")))?;
    }
    let loader = Loader::new(common.confine.as_deref(), messages)?;
    match command {
        #[cfg(feature = "window")]
        Command::View(view) => window::run(&view, &loader.with_flags(&view.picture).for_window()),
        #[cfg(not(feature = "window"))]
        Command::View(_) => {
            Err(Failure::new("this build has no window; write a picture with `graver render`"))
        }
        Command::Render(render) => {
            render::run(&render, &loader.with_flags(&render.picture).for_batch())
        }
        Command::Info(info) => info::run(&info, &loader),
        Command::Carve(carve) => carve::run(&carve, &loader),
        Command::Demo { name, folder } => demos::write(name, &folder, messages),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "graver", &mut script);
            output::print(&script)
        }
    }
}
