//! What the user can ask for, by whatever key or gesture.

use crate::report::Spot;

/// A change of the view. Directions are right and up; pixels are right and down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Turn([f64; 2]),
    Orbit([f64; 2]),
    /// Steps towards the target.
    Advance(f64),
    Drag([f64; 2]),
    Pan([f64; 2]),
    Zoom {
        factor: f64,
        pointer: [f64; 2],
    },
    Recenter([f64; 2]),
    /// From this side, given as right, up and front.
    LookFrom([f64; 3]),
    ToggleOrthographic,
    ToggleFlying,
    ToggleSpin,
    Reset,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Move(Action),
    ToggleEdges,
    NextEdgeKind,
    ToggleBackFaces,
    ToggleGrid,
    ToggleStudio,
    ToggleSection,
    /// Steps of the clip plane, deeper into the model.
    SlideSection(f64),
    TogglePlaying,
    NextAnimation,
    Inspect([f64; 2]),
    PrintCamera,
    /// To a later or an earlier model.
    Step(isize),
    Screenshot,
    ToggleHelp,
    Quit,
}

/// What only a shell can do.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// Flags for the user to copy.
    Print(String),
    Inspected(Spot),
    Step(isize),
    Screenshot,
    ToggleHelp,
    Quit,
}

impl Command {
    /// Whether it goes on while its key is held. A toggle must not.
    pub(crate) fn repeats(self) -> bool {
        use Action::{Advance, Orbit, Turn};
        matches!(self, Self::Move(Turn(_) | Orbit(_) | Advance(_)) | Self::SlideSection(_))
    }
}
