//! A model as seen from one side: where its surface is smooth, and the largest rectangle there.

use nalgebra::{Point3, Vector2, Vector3};

use super::grid::rasterize;
use super::model::Model;
use crate::basis::Basis;
use crate::real::{Real, real, to_f64};

/// Cells along each side of the model's bounds.
const GRID: usize = 96;
/// The cosine of the steepest slope that counts as gentle: 35°.
const MIN_FACING: f32 = 0.82;
/// The cosine of the sharpest bend between neighbouring cells that counts as a curve: 20°.
const MIN_BEND: f32 = 0.94;
/// How far a cell may be from the plane of its neighbour, as a fraction of the way between them.
const MAX_STEP: f32 = 0.2;
/// A wall that is lower than this fraction of the model's size is no obstacle.
const MIN_WALL: f32 = 5e-4;
const BISECTIONS: usize = 14;

/// The first surface at a cell's centre. Lengths are fractions of the model's size.
#[derive(Clone, Copy)]
struct Cell {
    height: f32,
    /// Towards the viewer.
    normal: Vector3<f32>,
    is_free: bool,
}

impl Cell {
    /// How far a point that lies `aside` of the centre is above the cell's plane.
    #[inline]
    fn clearance(&self, aside: Vector2<f32>, height: f32) -> f32 {
        self.normal.dot(&aside.push(height - self.height))
    }
}

/// A rectangle of smooth surface.
pub(super) struct Spot<T: Real> {
    pub center: Point3<T>,
    pub height: T,
    /// The mean cosine of its slope.
    pub facing: T,
}

pub(super) struct Survey<T: Real> {
    cells: [[Cell; GRID]; GRID],
    /// How many cells are not free, below and to the left of each corner.
    blocked: [[u16; GRID + 1]; GRID + 1],
    cell_size: Vector2<f32>,
    /// The centre of the first cell.
    start: Point3<T>,
    basis: Basis<T>,
    model_size: T,
    /// From the model's units to cells, and to heights.
    scale: Vector3<T>,
}

impl<T: Real> Survey<T> {
    pub fn new(model: &Model<'_, T>, basis: Basis<T>) -> Option<Self> {
        let (low, high) = model.extent(model.center, basis);
        let step = (high - low) / real::<T>(GRID as f64);
        let cell_size = (step / model.size).map(narrow);
        let start = model.center + basis.to_world((low + step * real::<T>(0.5)).push(T::zero()));
        let empty = Cell { height: f32::NEG_INFINITY, normal: Vector3::z(), is_free: false };
        let (cells, blocked) = ([[empty; GRID]; GRID], [[0; GRID + 1]; GRID + 1]);
        let scale = step.push(model.size).map(T::recip);
        let mut survey =
            Self { cells, blocked, cell_size, start, basis, model_size: model.size, scale };
        (cell_size.min() > 0.0).then(|| {
            model.triangles().for_each(|corners| survey.draw(corners));
            model.triangles().for_each(|corners| survey.block_wall(corners));
            survey.block_steps_and_count();
            survey
        })
    }

    /// A point with x and y in cells.
    #[inline(always)]
    fn project(&self, point: Point3<T>) -> Vector3<f32> {
        let local = self.basis.to_local(point - self.start).component_mul(&self.scale);
        Vector3::new(narrow(local.x), narrow(local.y), narrow(local.z))
    }

    /// The unit normal of a projected triangle, towards the viewer, if it has any area.
    fn normal(&self, [a, b, c]: [Vector3<f32>; 3]) -> Option<Vector3<f32>> {
        let side = |to: Vector3<f32>| (to - a).component_mul(&self.cell_size.push(1.0));
        side(b).cross(&side(c)).try_normalize(0.0).map(|it| if it.z < 0.0 { -it } else { it })
    }

    #[inline]
    fn draw(&mut self, [a, b, c]: [Point3<T>; 3]) {
        let corners = [self.project(a), self.project(b), self.project(c)];
        rasterize(GRID, corners, |x, y, height| {
            if height > self.cells[y][x].height
                && let Some(normal) = self.normal(corners)
            {
                self.cells[y][x] = Cell { height, normal, is_free: normal.z >= MIN_FACING };
            }
        });
    }

    /// Blocks the cells along a steep triangle that shows, since slots and small holes slip
    /// between the samples.
    #[inline]
    fn block_wall(&mut self, [a, b, c]: [Point3<T>; 3]) {
        let (a, b, c) = (self.project(a), self.project(b), self.project(c));
        // Most triangles of a fine model lie within a cell, and most of those cannot block it.
        let is_small = (b - a).xy().abs().sum() + (c - a).xy().abs().sum() < 1.0;
        let is_harmless = is_small && !self.shows(a) && !self.shows(b) && !self.shows(c);
        let is_low = (b.z - a.z).abs().max((c.z - a.z).abs()).max((c.z - b.z).abs()) < MIN_WALL;
        if is_harmless || is_low || self.normal([a, b, c]).is_none_or(|it| it.z >= MIN_FACING) {
            return;
        }
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let steps = ((to - from).xy().amax() as usize).min(GRID) + 1;
            for point in (0..steps).map(|step| from.lerp(&to, step as f32 / steps as f32)) {
                if self.shows(point) {
                    self.cells[nearest(point.y)][nearest(point.x)].is_free = false;
                }
            }
        }
    }

    /// Tells whether a projected point is on or over a free cell.
    #[inline(always)]
    fn shows(&self, point: Vector3<f32>) -> bool {
        let (x, y) = (nearest(point.x), nearest(point.y));
        let aside =
            Vector2::new(point.x - x as f32, point.y - y as f32).component_mul(&self.cell_size);
        self.cells[y][x].is_free && self.cells[y][x].clearance(aside, point.z) >= -MIN_WALL
    }

    fn block_steps_and_count(&mut self) {
        for (y, x) in (0..GRID).flat_map(|y| (0..GRID).map(move |x| (y, x))) {
            let cell = self.cells[y][x];
            let continues = |next: Option<&Cell>, aside: Vector2<f32>| {
                next.filter(|next| next.height.is_finite()).is_none_or(|next| {
                    next.normal.dot(&cell.normal) >= MIN_BEND
                        && cell.clearance(aside, next.height).abs() <= aside.max() * MAX_STEP
                })
            };
            let is_smooth = continues(self.cells[y].get(x + 1), Vector2::x() * self.cell_size.x)
                && continues(
                    self.cells.get(y + 1).map(|it| &it[x]),
                    Vector2::y() * self.cell_size.y,
                );
            let sums = &mut self.blocked;
            sums[y + 1][x + 1] = sums[y][x + 1] - sums[y][x]
                + sums[y + 1][x]
                + u16::from(!(cell.is_free && is_smooth));
        }
    }

    /// Tells whether a block of cells is on the grid, and all free.
    fn is_free(&self, [x, y]: [usize; 2], [columns, rows]: [usize; 2]) -> bool {
        let (sums, right, top) = (&self.blocked, x + columns, y + rows);
        right.max(top) <= GRID && sums[top][right] + sums[y][x] == sums[y][right] + sums[top][x]
    }

    /// The first cell of every free block of a size.
    fn free_blocks(&self, size: [usize; 2]) -> impl Iterator<Item = [usize; 2]> {
        let firsts = (0..GRID).flat_map(|y| (0..GRID).map(move |x| [x, y]));
        firsts.filter(move |&first| self.is_free(first, size))
    }

    /// The largest rectangle of this width ÷ height.
    pub fn largest(&self, aspect: T) -> Option<Spot<T>> {
        let per_height = Vector2::new(narrow(aspect), 1.0).component_div(&self.cell_size);
        let block =
            |height: f32| (per_height * height).map(|it| (it as usize).min(GRID) + 1).into();
        let (mut fits, mut too_tall) = (0.0_f32, GRID as f32 / per_height.max());
        for _ in 0..BISECTIONS {
            let height = fits.midpoint(too_tall);
            let is_found = self.free_blocks(block(height)).next().is_some();
            *(if is_found { &mut fits } else { &mut too_tall }) = height;
        }
        let size: [usize; 2] = block(fits);
        let off_center = |first: &[usize; 2]| {
            (0..2).map(|axis| (2 * first[axis] + size[axis]).abs_diff(GRID).pow(2)).sum::<usize>()
        };
        let first = self.free_blocks(size).min_by_key(off_center).filter(|_| fits > 0.0)?;
        let (middle, first) = self.centered(first, size);
        let rows = self.cells[first[1]..][..size[1]].iter();
        let facings = rows.flat_map(|row| &row[first[0]..][..size[0]]).map(|cell| cell.normal.z);
        let widen = |value: f32| real::<T>(value.into());
        let offset = middle.component_mul(&self.cell_size).push(0.0).map(widen) * self.model_size;
        Some(Spot {
            center: self.start + self.basis.to_world(offset),
            height: widen(fits) * self.model_size,
            facing: widen(facings.sum::<f32>() / (size[0] * size[1]) as f32),
        })
    }

    /// Slides a free block to the middle of the room that it has. Returns its centre, in cells,
    /// and its first cell.
    fn centered(&self, mut first: [usize; 2], size: [usize; 2]) -> (Vector2<f32>, [usize; 2]) {
        let mut middle = Vector2::zeros();
        for axis in 0..2 {
            let is_free = |&place: &usize| {
                let mut moved = first;
                moved[axis] = place;
                self.is_free(moved, size)
            };
            let low = (0..first[axis]).rev().take_while(is_free).last().unwrap_or(first[axis]);
            let high = (first[axis]..GRID).take_while(is_free).last().unwrap_or(first[axis]);
            first[axis] = low.midpoint(high);
            middle[axis] = (low + high + size[axis] - 1) as f32 / 2.0;
        }
        (middle, first)
    }
}

/// The column or the row that a coordinate is in.
#[inline]
fn nearest(coordinate: f32) -> usize {
    ((coordinate + 0.5) as u32 as usize).min(GRID - 1)
}

#[inline]
fn narrow<T: Real>(value: T) -> f32 {
    to_f64(value) as f32
}
