//! From the mouse and fingers to commands.

use std::time::Duration;

use graver_scene::nalgebra::{Point2, center, distance};

use crate::command::{Action, Command};

const DOUBLE_CLICK_TIME: Duration = Duration::from_millis(400);
const ZOOM_PER_NOTCH: f64 = 1.15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Button {
    /// The left one, which orbits and clicks.
    Main,
    Finger,
    /// The middle one, or the left one with Shift.
    Pan,
}

/// Places are in pixels of the picture, and `id` tells fingers apart.
#[derive(Clone, Copy, Debug)]
pub enum PointerEvent {
    Down { id: u64, at: [f64; 2], button: Button },
    Move { id: u64, at: [f64; 2] },
    Up { id: u64 },
    Wheel { notches: f64, at: [f64; 2] },
}

#[derive(Debug)]
struct Held {
    id: u64,
    button: Button,
    at: Point2<f64>,
    /// Where it went down, for as long as letting go would be a click.
    click: Option<Point2<f64>>,
}

#[derive(Debug, Default)]
pub(crate) struct Pointers {
    held: Vec<Held>,
    last_click: Option<(Duration, Point2<f64>)>,
}

impl Button {
    /// How many pixels it may slip during a click, or between two.
    fn slack(self) -> f64 {
        if self == Self::Finger { 24.0 } else { 5.0 }
    }
}

impl Pointers {
    pub fn interpret(&mut self, event: PointerEvent, now: Duration) -> Vec<Command> {
        let actions = match event {
            PointerEvent::Down { id, at, button } => {
                Vec::from_iter(self.press(id, at.into(), button, now))
            }
            PointerEvent::Move { id, at } => self.drag(id, at.into()),
            PointerEvent::Wheel { notches, at } => {
                vec![Action::Zoom { factor: ZOOM_PER_NOTCH.powf(notches), pointer: at }]
            }
            PointerEvent::Up { id } => {
                let released = self.held.extract_if(.., |it| it.id == id);
                let clicks = released.filter(|it| it.click.is_some());
                return clicks.map(|it| Command::Inspect(it.at.into())).collect();
            }
        };
        actions.into_iter().map(Command::Move).collect()
    }

    pub fn release_all(&mut self) {
        self.held.clear();
    }

    fn press(&mut self, id: u64, at: Point2<f64>, button: Button, now: Duration) -> Option<Action> {
        self.held.retain(|it| it.id != id);
        self.held.iter_mut().for_each(|it| it.click = None);
        let may_click = button != Button::Pan && self.held.is_empty();
        let is_double = self.last_click.is_some_and(|(time, place)| {
            may_click && now < time + DOUBLE_CLICK_TIME && distance(&place, &at) < button.slack()
        });
        let click = (may_click && !is_double).then_some(at);
        self.last_click = click.map(|at| (now, at));
        self.held.push(Held { id, button, at, click });
        is_double.then_some(Action::Recenter(at.into()))
    }

    fn drag(&mut self, id: u64, to: Point2<f64>) -> Vec<Action> {
        let other = self.held.iter().find(|it| it.id != id).map(|it| it.at);
        let Some(held) = self.held.iter_mut().find(|it| it.id == id && it.at != to) else {
            return Vec::new();
        };
        if held.click.take_if(|start| distance(start, &to) >= held.button.slack()).is_some() {
            self.last_click = None;
        }
        let from = std::mem::replace(&mut held.at, to);
        match (other, held.button) {
            (Some(other), _) => {
                let [before, after] = [from, to].map(|it| distance(&it, &other).max(1.0));
                let pinch =
                    Action::Zoom { factor: after / before, pointer: center(&to, &other).into() };
                vec![Action::Pan(((to - from) / 2.0).into()), pinch]
            }
            (None, Button::Pan) => vec![Action::Pan((to - from).into())],
            (None, _) => vec![Action::Drag((to - from).into())],
        }
    }
}
