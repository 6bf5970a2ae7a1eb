//! Thinning out the vertices of a surface that is finer than the floor of a cut needs to be.
//!
//! A chord of length s strays from a curve of curvature k by k s² / 8. So where creases are short
//! and faint, one point in each cell of side s stands for them all. Cells' sides are powers of two.

use std::collections::HashSet;

use super::chart::ChartPoint;

/// A point of a faint crease, and how far apart points may be there, in chart units.
#[derive(Clone, Copy)]
pub(super) struct FaintPoint {
    pub xy: ChartPoint,
    pub spacing: f64,
}

/// The exponent of a cell's side, and its column and row.
type Cell = (i32, [i64; 2]);

#[derive(Default)]
pub(super) struct Thinned {
    /// The points that are kept.
    pub points: Vec<ChartPoint>,
    /// The cell that each was kept for.
    cells: HashSet<Cell>,
    /// The exponents in use, from the least.
    levels: Vec<i32>,
}

fn cell(xy: ChartPoint, level: i32) -> Cell {
    (level, (xy * 2_f64.powi(-level)).map(|it| it.floor() as i64).into())
}

impl Thinned {
    pub fn new(points: impl Iterator<Item = FaintPoint>) -> Self {
        let leveled =
            points.map(|it| (cell(it.xy, (it.spacing as u64).max(1).ilog2() as i32), it.xy));
        let mut leveled: Vec<_> = leveled.collect();
        leveled.sort_by_key(|&(cell, _)| cell);
        leveled.dedup_by_key(|&mut (cell, _)| cell);

        let mut thinned = Self::default();
        for run in leveled.chunk_by(|a, b| a.0.0 == b.0.0) {
            // A point that was kept for a small cell also stands for the large one round it.
            let level = run[0].0.0;
            let served: HashSet<_> = thinned.points.iter().map(|&xy| cell(xy, level)).collect();
            for &(cell, xy) in run.iter().filter(|(cell, _)| !served.contains(cell)) {
                thinned.points.push(xy);
                thinned.cells.insert(cell);
            }
            thinned.levels.push(level);
        }
        thinned
    }

    /// The side of the smallest cell at a point, which is infinite where nothing was thinned.
    pub fn spacing(&self, xy: ChartPoint) -> f64 {
        let level = self.levels.iter().find(|&&level| self.cells.contains(&cell(xy, level)));
        level.map_or(f64::INFINITY, |&level| 2_f64.powi(level))
    }
}
