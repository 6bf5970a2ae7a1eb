//! Generated OBJ files of any size: a rippled torus, written in four styles.

use std::f64::consts::TAU;
use std::io::{self, Write};

/// The library that [`Style::Mixed`] names.
pub const LIBRARY: &str = "mixed.mtl";
const MATERIALS: usize = 64;
const FACES_IN_GROUP: usize = 200;

/// How a file is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Triangles with positions, uvs and normals, and seams in the uvs.
    Full,
    /// Triangles with positions only.
    Positions,
    /// Shuffled quads with CRLF, relative indices, nine decimals, and many groups and materials.
    Mixed,
    /// As `Full`, with each number in the fewest digits that give its `f64` back: up to 17.
    Shortest,
}

impl Style {
    /// Every style, with its name.
    pub const ALL: [(&str, Self); 4] = [
        ("full", Self::Full),
        ("positions", Self::Positions),
        ("mixed", Self::Mixed),
        ("shortest", Self::Shortest),
    ];

    /// Writes a file of about `bytes` bytes.
    pub fn write(self, bytes: usize, out: &mut impl Write) -> io::Result<()> {
        let (bytes_per_vertex, decimals, end) = match self {
            Self::Full => (207, Some(6), "\n"),
            Self::Positions => (77, Some(6), "\n"),
            Self::Mixed => (205, Some(9), "\r\n"),
            Self::Shortest => (290, None, "\n"),
        };
        let text = |value: f64| match decimals {
            Some(decimals) => format!("{value:.decimals$}"),
            None => format!("{value:?}"),
        };
        let side = (bytes / bytes_per_vertex).isqrt();
        let grid = |side: usize| (0..side * side).map(move |cell| (cell / side, cell % side));
        let angles = |(row, column)| [row, column].map(|step| TAU * step as f64 / side as f64);
        let normal = |[a, b]: [f64; 2]| [b.cos() * a.cos(), b.sin(), b.cos() * a.sin()];
        if self == Self::Mixed {
            write!(out, "mtllib {LIBRARY}{end}")?;
        }
        for [a, b] in grid(side).map(angles) {
            let radius = 1.0 + 0.05 * (9.0 * a).sin() * (7.0 * b).cos();
            let [x, y, z] = normal([a, b]).map(|part| radius * part);
            let [x, y, z] = [x + 3.0 * a.cos(), y, z + 3.0 * a.sin()].map(text);
            write!(out, "v {x} {y} {z}{end}")?;
        }
        if self != Self::Positions {
            for [u, v] in grid(side + 1).map(|cell| angles(cell).map(|angle| text(angle / TAU))) {
                write!(out, "vt {u} {v}{end}")?;
            }
            for [x, y, z] in grid(side).map(angles).map(|it| normal(it).map(text)) {
                write!(out, "vn {x} {y} {z}{end}")?;
            }
        }
        let mut cells: Vec<_> = grid(side).collect();
        if self == Self::Mixed {
            cells.sort_by_cached_key(|&(row, column)| scramble(row * side + column));
        }
        cells.into_iter().enumerate().try_for_each(|(face, cell)| self.quad(out, side, face, cell))
    }

    fn quad(
        self,
        out: &mut impl Write,
        side: usize,
        face: usize,
        cell: (usize, usize),
    ) -> io::Result<()> {
        let [a, b, c, d] = [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(down, across)| {
            let (row, column) = (cell.0 + down, cell.1 + across);
            let (vertex, uv) = (row % side * side + column % side, row * (side + 1) + column);
            match self {
                Self::Full | Self::Shortest => format!("{0}/{1}/{0}", vertex + 1, uv + 1),
                Self::Positions => format!("{}", vertex + 1),
                Self::Mixed => {
                    format!("-{0}/-{1}/-{0}", side.pow(2) - vertex, (side + 1).pow(2) - uv)
                }
            }
        });
        if self != Self::Mixed {
            return write!(out, "f {a} {b} {c}\nf {a} {c} {d}\n");
        }
        if face.is_multiple_of(FACES_IN_GROUP) {
            let (group, material) = (face / FACES_IN_GROUP, scramble(face) % MATERIALS as u64);
            write!(out, "g part{group}\r\nusemtl paint{material}\r\n")?;
        }
        write!(out, "f {a} {b} {c} {d}\r\n")
    }
}

/// Returns the text of [`LIBRARY`].
pub fn library() -> String {
    let material = |index| format!("newmtl paint{index}\nKd {} 0.5 0.5\n", index as f32 / 64.0);
    (0..MATERIALS).map(material).collect()
}

fn scramble(number: usize) -> u64 {
    let mix = |x: u64, _| (x ^ x >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (0..3).fold(number as u64, mix) >> 8
}
