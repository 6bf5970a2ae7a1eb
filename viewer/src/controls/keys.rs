//! From keys to commands, on any keyboard layout.

use crate::command::{Action, Command};

/// The controls that both shells have, and what each does.
pub const HELP: [[&str; 2]; 17] = [
    ["Arrows, drag", "orbit the eye"],
    ["W A S D", "turn the model"],
    ["Shift- or middle-drag", "pan"],
    ["+ −, wheel", "zoom"],
    ["Click", "point, normal and part"],
    ["Double click", "centre on a point"],
    ["1 3 7 9", "front, right, top, isometric"],
    ["5", "orthographic"],
    ["F", "fly with W A S D"],
    ["C, then < >", "cut open, and move the cut"],
    ["E, Shift-E", "edges, and which"],
    ["B  G  L", "back faces, grid, studio light"],
    ["P  N", "play, next animation"],
    ["V", "the camera as flags"],
    ["Space, Enter", "spin, reset the view"],
    ["Page Down, Page Up", "next and previous model"],
    ["H", "these keys"],
];

/// A key, in the names of the W3C's UI Events, which browsers and winit both use.
#[derive(Clone, Copy, Debug, Default)]
pub struct Key<'a> {
    /// What it means in the user's layout, such as `w`, `ц` or `ArrowUp`.
    pub meaning: &'a str,
    /// Where it lies, named after a US keyboard, such as `KeyW`.
    pub position: &'a str,
    pub has_shift: bool,
    pub is_repeat: bool,
}

impl Key<'_> {
    /// A key does what its label says. If that is nothing, it does what a US keyboard's key does in
    /// its place, which serves other scripts, AZERTY's ZQSD and its unshifted digits.
    pub fn command(&self) -> Option<Command> {
        let command = bound_to(&self.meaning.to_lowercase()).or_else(|| self.by_position())?;
        Some(match command {
            Command::ToggleEdges if self.has_shift => Command::NextEdgeKind,
            other => other,
        })
    }

    fn by_position(&self) -> Option<Command> {
        let label = match self.position {
            "Equal" | "NumpadAdd" => "+",
            "Minus" | "NumpadSubtract" => "-",
            "Comma" => ",",
            "Period" => ".",
            "Space" => " ",
            name => name.strip_prefix("Key").or(name.strip_prefix("Digit"))?,
        };
        let command = bound_to(&label.to_lowercase())?;
        // A Latin layout has its own key for each of our letters, but may scatter W, A, S and D.
        let is_latin = matches!(self.meaning.as_bytes(), [letter] if letter.is_ascii_alphabetic());
        (!is_latin || matches!(command, Command::Move(Action::Turn(_)))).then_some(command)
    }
}

fn bound_to(meaning: &str) -> Option<Command> {
    let action = match meaning {
        "w" => Action::Turn([0.0, 1.0]),
        "s" => Action::Turn([0.0, -1.0]),
        "a" => Action::Turn([-1.0, 0.0]),
        "d" => Action::Turn([1.0, 0.0]),
        "arrowup" => Action::Orbit([0.0, 1.0]),
        "arrowdown" => Action::Orbit([0.0, -1.0]),
        "arrowleft" => Action::Orbit([-1.0, 0.0]),
        "arrowright" => Action::Orbit([1.0, 0.0]),
        "+" | "=" => Action::Advance(1.0),
        "-" | "_" => Action::Advance(-1.0),
        "1" => Action::LookFrom([0.0, 0.0, 1.0]),
        "3" => Action::LookFrom([1.0, 0.0, 0.0]),
        "7" => Action::LookFrom([0.0, 1.0, 0.0]),
        "9" => Action::LookFrom([1.0, 1.0, 1.0]),
        "5" => Action::ToggleOrthographic,
        "f" => Action::ToggleFlying,
        " " => Action::ToggleSpin,
        "enter" => Action::Reset,
        _ => return other_than_moves(meaning),
    };
    Some(Command::Move(action))
}

fn other_than_moves(meaning: &str) -> Option<Command> {
    Some(match meaning {
        "e" => Command::ToggleEdges,
        "b" => Command::ToggleBackFaces,
        "g" => Command::ToggleGrid,
        "l" => Command::ToggleStudio,
        "c" => Command::ToggleSection,
        "," | "<" => Command::SlideSection(-1.0),
        "." | ">" => Command::SlideSection(1.0),
        "p" => Command::TogglePlaying,
        "n" => Command::NextAnimation,
        "v" => Command::PrintCamera,
        "pagedown" => Command::Step(1),
        "pageup" => Command::Step(-1),
        "f12" => Command::Screenshot,
        "h" | "?" => Command::ToggleHelp,
        "escape" => Command::Quit,
        _ => return None,
    })
}
