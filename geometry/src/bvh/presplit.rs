//! Giving a long slanting triangle several tight boxes in place of one that is mostly empty, after
//! Karras and Aila (2013).
//!
//! Only boxes are cut. Each leaf that gets one holds the whole triangle, so hits do not change, but
//! a query may meet that triangle more than once.

use alloc::vec;
use alloc::vec::Vec;

use nalgebra::ComplexField;

use super::piece::Piece;
use crate::tree::{MARGIN, PackedBox};
use crate::{Aabb, Mesh, parallel};

/// There is at most one extra box for this many triangles, which bounds the tree's memory.
const TRIANGLES_PER_EXTRA_BOX: usize = 12;
/// A box is small enough at this fraction of the area of the mesh's box. Tuned on the benchmarks'
/// `hall`, upright and turned.
const SMALL_AREA: f32 = 1.0 / 2048.0;
/// A box is tight enough at this multiple of the least area that the triangle's boxes can have.
/// Cutting broad triangles, such as slanting walls, made rays slower. Tuned as `SMALL_AREA` was.
const TIGHT_AREA: f32 = 4.0;
/// Nothing is cut unless that removes this fraction of the area of the large boxes. A smaller
/// saving did not speed up rays through game assets or random triangles.
const MIN_SAVING: f32 = 1.0 / 3.0;

/// Returns the most boxes that this many triangles can have.
pub(super) fn max_boxes(triangles: usize) -> usize {
    triangles + triangles / TRIANGLES_PER_EXTRA_BOX
}

/// The triangles that have several boxes.
#[derive(Clone, Default)]
pub(super) struct SplitTriangles {
    /// One for each triangle, up to the last that is split.
    bits: Vec<u8>,
    /// In order of triangle.
    copies: Vec<LeafCopy>,
}

/// One place where the tree holds a split triangle, and the box of the piece that put it there.
#[derive(Clone, Copy)]
pub(super) struct LeafCopy {
    triangle: u32,
    pub leaf: u32,
    pub lane: u8,
    pub piece: Aabb,
}

impl SplitTriangles {
    pub fn is_empty(&self) -> bool {
        self.bits.is_empty()
    }

    #[inline(always)]
    pub fn contains(&self, triangle: u32) -> bool {
        self.bits.get(triangle as usize / 8).is_some_and(|bits| bits >> (triangle % 8) & 1 != 0)
    }

    /// Notes where the pieces have gone, given the boxes in each leaf.
    pub fn locate<'a>(&mut self, leaves: impl Iterator<Item = &'a [PackedBox]>) {
        if self.is_empty() {
            return;
        }
        for (leaf, boxes) in (0..).zip(leaves) {
            for (lane, packed) in (0..).zip(boxes) {
                let triangle = packed.index();
                if self.contains(triangle) {
                    self.copies.push(LeafCopy { triangle, leaf, lane, piece: packed.to_aabb() });
                }
            }
        }
        self.copies.sort_by_key(|copy| copy.triangle);
        self.copies.shrink_to_fit();
    }

    pub fn copies(&self, triangle: u32) -> impl Iterator<Item = &LeafCopy> {
        let first = self.copies.partition_point(|copy| copy.triangle < triangle);
        self.copies[first..].iter().take_while(move |copy| copy.triangle == triangle)
    }

    pub fn memory(&self) -> usize {
        self.bits.capacity() + self.copies.capacity() * size_of::<LeafCopy>()
    }
}

/// Splits the emptiest of `boxes`, which has one for each triangle and spans `extent`.
pub(super) fn presplit(
    mesh: &Mesh,
    extent: PackedBox,
    boxes: &mut Vec<PackedBox>,
) -> SplitTriangles {
    let (plan, grid) = (plan(mesh, extent, boxes), Piece::from(extent.to_aabb()));
    let mut bits = vec![0; plan.last().map_or(0, |(triangle, _)| triangle / 8 + 1)];
    for (triangle, count) in plan {
        bits[triangle / 8] |= 1 << (triangle % 8);
        let whole = boxes[triangle].to_aabb();
        // The triangle test rounds by the size of the whole triangle, however small the piece.
        let margin = f64::from(2.0 * MARGIN * whole.size().max());
        let vertices = mesh.shape(&mesh.triangles()[triangle]).wide();
        Piece::from(whole).split(count, &vertices, &grid, &mut |piece| {
            boxes.push(PackedBox::new(piece.padded(margin), triangle));
        });
        // The last piece takes the place of the whole.
        boxes.swap_remove(triangle);
    }
    SplitTriangles { bits, copies: Vec::new() }
}

/// Returns the triangles to split, in ascending order, each with its number of pieces.
fn plan(mesh: &Mesh, extent: PackedBox, boxes: &[PackedBox]) -> Vec<(usize, usize)> {
    let small = extent.area() * SMALL_AREA;
    if !small.is_normal() {
        return Vec::new();
    }
    // Cutting a thin triangle in n leaves each box 1/n² of the area, and so all of them 1/n.
    let pieces = |triangle: usize| {
        let area = boxes[triangle].area();
        let least = mesh.shape(&mesh.triangles()[triangle]).doubled_area().abs().sum() as f32;
        let (until_small, until_tight) =
            (ComplexField::sqrt(area / small), area / (TIGHT_AREA * least));
        (triangle, until_small.min(until_tight) as usize)
    };
    let mut wanted = parallel::map_ranges(boxes.len(), |range| {
        let may_need_two = |&triangle: &usize| boxes[triangle].area() >= 4.0 * small;
        range.filter(may_need_two).map(pieces).collect::<Vec<_>>()
    })
    .concat();
    let large_area: f32 = wanted.iter().map(|&(triangle, _)| boxes[triangle].area()).sum();
    // Cut more coarsely until the extra boxes are few enough.
    loop {
        wanted.retain(|&(_, count)| count > 1);
        let extra: u64 = wanted.iter().map(|&(_, count)| count as u64 - 1).sum();
        if extra <= (boxes.len() / TRIANGLES_PER_EXTRA_BOX) as u64 {
            break;
        }
        wanted.iter_mut().for_each(|(_, count)| *count = *count * 3 / 4);
    }
    let saving =
        |&(triangle, count): &(usize, usize)| boxes[triangle].area() * (1.0 - 1.0 / count as f32);
    if wanted.iter().map(saving).sum::<f32>() > MIN_SAVING * large_area {
        wanted
    } else {
        Vec::new()
    }
}
