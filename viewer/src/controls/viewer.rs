//! One document under the user's control.

use std::time::Duration;

use graver_scene::geometry::Aabb;
use graver_scene::{Document, Error, Picture, Renderer, Scene, View};

use crate::command::{Action, Command, Request};
use crate::grid::Grid;
use crate::keys::Key;
use crate::look::{self, Look, Renderers};
use crate::navigation::Navigation;
use crate::playback::{self, Playback};
use crate::pointers::{PointerEvent, Pointers};
use crate::report::{self, Spot, rounded};
use crate::section::Section;

/// How long the view must be still before a draft is drawn again in full.
const REST: Duration = Duration::from_millis(200);
/// In flight, a key that has been down this long goes on at so many presses a second. The system's
/// own repeats would jerk, and serve only one key at a time.
const HOLD: Duration = Duration::from_millis(150);
const PRESSES_PER_SECOND: f64 = 30.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Start {
    pub spins: bool,
    /// Whether the animation that the document is posed by runs on.
    pub plays: bool,
    pub is_scene_file: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    KeyDown(Key<'a>),
    KeyUp {
        position: &'a str,
    },
    Pointer(PointerEvent),
    /// No more keys or buttons will be seen to go up.
    FocusLost,
}

/// When the next frame is due, if nothing else happens.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    Still,
    /// The view has just moved. A draft should be drawn again at this time.
    Settling(Duration),
    Running,
}

/// What to draw now.
#[derive(Debug)]
pub struct Frame<'a> {
    pub renderer: &'a mut Renderer,
    pub scene: &'a Scene,
    pub view: View,
    pub motion: Motion,
    pub is_draft: bool,
}

#[derive(Debug)]
struct HeldKey {
    position: String,
    action: Action,
    since: Duration,
}

/// Every `now` is the time since any one moment that the shell chooses.
#[derive(Debug)]
pub struct Viewer {
    document: Document,
    start: Start,
    navigation: Navigation,
    look: Look,
    section: Option<Section>,
    playback: Option<Playback>,
    /// Made when it is first shown, and then kept, so that it stands still under an animation.
    grid: Option<Grid>,
    /// The document, with the look applied.
    scene: Scene,
    renderers: Renderers,
    pointers: Pointers,
    held_keys: Vec<HeldKey>,
    caption: Option<String>,
    clock: Option<Duration>,
    rests_at: Duration,
}

impl Viewer {
    pub fn new(mut document: Document, start: Start) -> Result<Self, Error> {
        let (framed, look) = (playback::first_visible_pose(&document), Look::default());
        let navigation = Navigation::new(&framed, start.spins)?;
        document.scene = navigation.fix_lights(document.scene);
        let playback = document.player.take().map(|player| Playback::new(player, start.plays));
        Ok(Self {
            scene: look.scene(&document),
            renderers: look.renderers(&document),
            caption: playback.as_ref().map(Playback::caption),
            section: None,
            pointers: Pointers::default(),
            held_keys: Vec::new(),
            clock: None,
            rests_at: Duration::ZERO,
            document,
            start,
            navigation,
            look,
            playback,
            grid: None,
        })
    }

    /// Shows another input in the same look.
    pub fn switch_to(&mut self, document: Document, start: Start) -> Result<(), Error> {
        *self = Self { look: self.look, ..Self::new(document, start)? };
        self.apply_look()
    }

    /// Shows a new load of the same input. The eye stays where it is, unless the document's own
    /// camera has changed and it `follows_camera`.
    pub fn reload(&mut self, document: Document, follows_camera: bool) -> Result<(), Error> {
        let earlier = std::mem::replace(self, Self::new(document, self.start)?);
        if !follows_camera || self.navigation.starts_as(&earlier.navigation) {
            self.navigation.resume(&earlier.navigation);
        }
        self.navigation.resize(earlier.navigation.size())?;
        self.navigation.is_spinning = earlier.navigation.is_spinning && !self.navigation.is_flat;
        if self.playback.is_none() && earlier.playback.is_none() {
            self.caption = earlier.caption;
        }
        if let Some((playback, earlier)) = self.playback.as_mut().zip(earlier.playback.as_ref()) {
            playback.resume(earlier);
            self.caption = Some(playback.caption());
        }
        (self.look, self.section, self.pointers) =
            (earlier.look, earlier.section, earlier.pointers);
        self.apply_look()
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    /// Whether the scene has only sprites.
    pub fn is_flat(&self) -> bool {
        self.navigation.is_flat
    }

    /// What the last command has to say. Its control characters are escaped.
    pub fn caption(&self) -> Option<&str> {
        self.caption.as_deref()
    }

    /// The animation and the time that are shown, unless the model is at rest.
    pub fn moment(&self) -> Option<(usize, f64)> {
        self.playback.as_ref()?.moment()
    }

    /// Whether what a command switches is on. `None` if it switches nothing in this document.
    pub fn is_on(&self, command: Command) -> Option<bool> {
        let renderer = &self.renderers.full;
        match command {
            _ if self.navigation.is_flat => None,
            Command::Move(Action::ToggleFlying) => Some(self.navigation.is_flying()),
            Command::Move(Action::ToggleSpin) => Some(self.navigation.is_spinning),
            Command::ToggleEdges => Some(renderer.edges()),
            Command::ToggleBackFaces => Some(self.scene.shows_back_faces()),
            Command::ToggleGrid => Some(self.look.grid),
            Command::ToggleStudio => Some(renderer.soft_shadows() && renderer.ground()),
            Command::ToggleSection => Some(self.section.is_some()),
            Command::TogglePlaying => self.playback.as_ref().map(|it| it.is_playing),
            _ => None,
        }
    }

    pub fn resize(&mut self, size: [u32; 2]) -> Result<(), Error> {
        self.navigation.resize(size)
    }

    /// Counts as a move, so that changes which follow each other quickly are drawn as drafts.
    pub fn unsettle(&mut self, now: Duration) {
        self.rests_at = now + REST;
    }

    /// Returns `None` if the event meant nothing. Otherwise a new frame is due.
    pub fn handle(
        &mut self,
        event: Event<'_>,
        now: Duration,
    ) -> Result<Option<Vec<Request>>, Error> {
        self.pass_time(now)?;
        let commands = match event {
            Event::KeyDown(key) => Vec::from_iter(self.press(key, now)),
            Event::Pointer(event) => self.pointers.interpret(event, now),
            Event::KeyUp { position } => {
                self.held_keys.retain(|key| key.position != position);
                Vec::new()
            }
            Event::FocusLost => {
                self.pointers.release_all();
                self.held_keys.clear();
                Vec::new()
            }
        };
        let mut requests = Vec::new();
        for &command in &commands {
            requests.extend(self.execute(command, now)?);
        }
        Ok((!commands.is_empty()).then_some(requests))
    }

    pub fn frame(&mut self, now: Duration) -> Result<Frame<'_>, Error> {
        self.pass_time(now)?;
        self.pose();
        let is_playing = self.playback.as_ref().is_some_and(|it| it.is_playing);
        let motion = if self.navigation.is_spinning || is_playing || !self.held_keys.is_empty() {
            Motion::Running
        } else if now < self.rests_at {
            Motion::Settling(self.rests_at)
        } else {
            Motion::Still
        };
        let view = self.view()?;
        let draft = self.renderers.draft.as_mut().filter(|_| motion != Motion::Still);
        let is_draft = draft.is_some();
        let renderer = draft.unwrap_or(&mut self.renderers.full);
        Ok(Frame { renderer, scene: &self.scene, view, motion, is_draft })
    }

    /// The present view, in full quality.
    pub fn picture(&mut self) -> Result<Picture, Error> {
        let view = self.view()?;
        self.renderers.full.render(&self.scene, &view)
    }

    fn view(&self) -> Result<View, Error> {
        let plane = self.section.as_ref().map(Section::plane).transpose()?;
        Ok(plane.into_iter().fold(self.navigation.view()?, View::with_clip_plane))
    }

    fn press(&mut self, key: Key<'_>, now: Duration) -> Option<Command> {
        let command = key.command()?;
        if let Command::Move(action @ (Action::Turn(_) | Action::Orbit(_))) = command
            && self.navigation.is_flying()
        {
            let is_new = self.held_keys.iter().all(|held| held.position != key.position);
            let held = HeldKey { position: key.position.into(), action, since: now };
            self.held_keys.extend(is_new.then_some(held));
            return is_new.then_some(command);
        }
        (!key.is_repeat || command.repeats()).then_some(command)
    }

    fn pass_time(&mut self, now: Duration) -> Result<(), Error> {
        let before = self.clock.replace(now).unwrap_or(now);
        let elapsed = now.saturating_sub(before);
        self.navigation.pass_time(elapsed);
        self.playback.iter_mut().for_each(|playback| playback.pass_time(elapsed));
        self.held_keys.retain(|_| self.navigation.is_flying());
        for key in &self.held_keys {
            let time = now.saturating_sub(before.max(key.since + HOLD));
            let scaled =
                |presses: [f64; 2]| presses.map(|it| it * PRESSES_PER_SECOND * time.as_secs_f64());
            let action = match key.action {
                Action::Turn(presses) => Action::Turn(scaled(presses)),
                Action::Orbit(presses) => Action::Orbit(scaled(presses)),
                other => other,
            };
            self.navigation.apply(action, &|_| Ok(None))?;
            self.rests_at = now + REST;
        }
        Ok(())
    }

    fn pose(&mut self) {
        match self.playback.as_mut().map(|playback| playback.pose(&mut self.document.scene)) {
            Some(Ok(true)) => self.scene = self.shown_scene(),
            Some(Err(error)) => self.caption = Some(error.to_string()),
            _ => {}
        }
    }

    fn shown_scene(&self) -> Scene {
        let mut scene = self.look.scene(&self.document);
        if let Some(grid) = self.grid.as_ref().filter(|_| self.look.grid) {
            scene.add(grid.object.clone());
        }
        scene
    }

    fn apply_look(&mut self) -> Result<(), Error> {
        if self.grid.is_none() && self.is_on(Command::ToggleGrid) == Some(true) {
            let Document { scene, framing, .. } = &self.document;
            self.grid = Some(Grid::under(bounds(scene)?, framing.up(), scene.background())?);
        }
        (self.scene, self.renderers) = (self.shown_scene(), self.look.renderers(&self.document));
        Ok(())
    }

    fn execute(&mut self, command: Command, now: Duration) -> Result<Option<Request>, Error> {
        let (view, scene) = (self.view()?, &self.scene);
        let pick = |pixel: [f64; 2]| scene.pick(&view, pixel.map(|it| it as f32));
        self.caption = None;
        match command {
            Command::Move(action) => {
                self.navigation.apply(action, &pick)?;
                self.unsettle(now);
                if action == Action::ToggleFlying && self.navigation.is_flying() {
                    self.caption =
                        Some("Flying: W A S D move, arrows look, + − set the speed".into());
                }
            }
            Command::Inspect(pixel) => {
                let Some(pick) = pick(pixel)? else { return Ok(None) };
                let spot = Spot::new(&pick, &self.document, self.start.is_scene_file)?;
                self.caption = Some(format!("{}\n{}", spot.description, spot.flags));
                self.navigation.is_spinning = false;
                return Ok(Some(Request::Inspected(spot)));
            }
            Command::PrintCamera => {
                let flags = report::camera_flags(&view, &self.document)?;
                self.caption = Some(flags.clone());
                return Ok(Some(Request::Print(flags)));
            }
            Command::Step(step) => return Ok(Some(Request::Step(step))),
            Command::Screenshot => return Ok(Some(Request::Screenshot)),
            Command::ToggleHelp => return Ok(Some(Request::ToggleHelp)),
            Command::Quit => return Ok(Some(Request::Quit)),
            _ if self.navigation.is_flat => {}
            Command::ToggleSection if self.section.is_some() => self.section = None,
            Command::ToggleSection | Command::SlideSection(_) => {
                match (&mut self.section, command) {
                    (Some(section), Command::SlideSection(steps)) => section.slide(steps),
                    _ => self.section = Some(Section::facing(&view, bounds(&self.document.scene)?)),
                }
                self.caption = self.section.as_ref().map(Section::caption);
                self.unsettle(now);
            }
            Command::TogglePlaying | Command::NextAnimation => self.play(command),
            _ => self.change_look(command)?,
        }
        Ok(None)
    }

    fn play(&mut self, command: Command) {
        let Some(playback) = &mut self.playback else {
            self.caption = Some("There is no animation to play".into());
            return;
        };
        if command == Command::TogglePlaying {
            playback.toggle()
        } else {
            playback.play_next()
        }
        self.caption = Some(playback.caption());
    }

    fn change_look(&mut self, command: Command) -> Result<(), Error> {
        let is_on = self.is_on(command) != Some(true);
        match command {
            Command::ToggleEdges => self.look.edges = Some(is_on),
            Command::NextEdgeKind => {
                let (kind, name) = look::next_edge_kind(self.renderers.full.edge_kind());
                (self.look.edges, self.look.edge_kind) = (Some(true), Some(kind));
                self.caption = Some(format!("Edges: {name}"));
            }
            Command::ToggleBackFaces => {
                self.look.back_faces = Some(is_on);
                self.caption =
                    Some(format!("Back faces are {}", if is_on { "shown" } else { "hidden" }));
            }
            Command::ToggleGrid => self.look.grid = is_on,
            Command::ToggleStudio => self.look.studio = Some(is_on),
            _ => {}
        }
        self.apply_look()?;
        if let Some(Grid { cell, .. }) =
            self.grid.as_ref().filter(|_| command == Command::ToggleGrid && is_on)
        {
            let cell = rounded(*cell, 0.1 * cell);
            self.caption = Some(format!("A cell is {cell}; x is red, y green and z blue"));
        }
        Ok(())
    }
}

/// A scene of endless planes has no bounds of its own.
fn bounds(scene: &Scene) -> Result<Aabb<f64>, Error> {
    Ok(scene.tight_bounds().map_or_else(|| Aabb::cube([0.0; 3], 2.0), Ok)?)
}
