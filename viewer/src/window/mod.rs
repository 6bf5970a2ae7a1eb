//! `graver view`: the event loop, which sleeps unless something moves.

mod display;
mod input;
mod overlay;
mod screen;
mod session;
mod watch;

use std::time::{Duration, Instant};

use graver::{Motion, Request};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::WindowId;

use crate::arguments::View;
use crate::loader::Loader;
use crate::messages::Failure;
use crate::output;
use input::Input;
use screen::Screen;
use session::Session;

const FRAME: Duration = Duration::from_micros(16_667);

struct App<'a> {
    session: Session<'a>,
    screen: Option<Screen>,
    input: Input,
    /// What the viewer's times count from.
    epoch: Instant,
    next_frame: Option<Instant>,
    outcome: Result<(), Failure>,
}

pub fn run(flags: &View, loader: &Loader<'_>) -> Result<(), Failure> {
    flags.picture.check()?;
    let source = flags.input.source()?;
    if flags.watch && source.path().is_none() {
        return Err(Failure::usage(
            "--watch needs a file; `graver demo NAME DIR` writes a demo out",
        ));
    }
    let session = Session::open(flags, loader, source)?;
    let event_loop = display::connect()?;
    let (screen, input, next_frame) = Default::default();
    let mut app =
        App { session, screen, input, epoch: Instant::now(), next_frame, outcome: Ok(()) };
    event_loop.run_app(&mut app).map_err(Failure::new)?;
    app.outcome
}

impl App<'_> {
    /// Returns whether the event meant anything.
    fn handle(
        &mut self,
        event: &WindowEvent,
        event_loop: &ActiveEventLoop,
    ) -> Result<bool, Failure> {
        let Some(event) = self.input.interpret(event) else { return Ok(false) };
        let Some(requests) = self.session.viewer.handle(event, self.epoch.elapsed())? else {
            return Ok(false);
        };
        for request in requests {
            match request {
                Request::Print(flags) => output::print(format!("{flags}\n").as_bytes())?,
                Request::Inspected(spot) => {
                    output::print(format!("{}\n{}\n", spot.description, spot.flags).as_bytes())?
                }
                Request::Step(step) => self.session.step(step),
                Request::Screenshot => self.session.screenshot()?,
                Request::ToggleHelp => self.screen.iter_mut().for_each(|it| it.shows_keys ^= true),
                Request::Quit => event_loop.exit(),
            }
        }
        Ok(true)
    }

    fn draw(&mut self) -> Result<(), Box<dyn std::error::Error>> {
        let (Some(screen), now) = (&mut self.screen, self.epoch.elapsed()) else { return Ok(()) };
        self.next_frame = match screen.draw(&mut self.session, now)? {
            Motion::Still => None,
            Motion::Settling(time) => Some(self.epoch + time),
            Motion::Running => Some(self.epoch + now + FRAME),
        };
        Ok(())
    }

    fn redraw_soon(&self) {
        self.screen.iter().for_each(|screen| screen.window.request_redraw());
    }

    fn give_up(&mut self, cause: impl std::fmt::Display, event_loop: &ActiveEventLoop) {
        self.outcome = Err(Failure::new(format!("cannot show the window: {cause}")));
        event_loop.exit();
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match Screen::open(event_loop, self.session.viewer.document().size) {
            Ok(screen) => self.screen = Some(screen),
            Err(error) => self.give_up(error, event_loop),
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::RedrawRequested => {
                return self.draw().unwrap_or_else(|error| self.give_up(error, event_loop));
            }
            WindowEvent::DroppedFile(path) => self.session.switch_to(path),
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } => {}
            WindowEvent::CloseRequested => return event_loop.exit(),
            _ => match self.handle(&event, event_loop) {
                Ok(false) => return,
                Ok(true) => {}
                Err(failure) => self.session.report(&failure),
            },
        }
        self.redraw_soon();
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let is_due = self.next_frame.take_if(|frame| *frame <= Instant::now()).is_some();
        if self.session.reload_if_changed() || is_due {
            self.redraw_soon();
        }
        let next_poll = self.session.watch.as_ref().map(|watch| watch.next_poll);
        let wake = self.next_frame.into_iter().chain(next_poll).min();
        event_loop.set_control_flow(wake.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }
}
