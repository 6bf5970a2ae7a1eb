//! Filling the border of a level with the texels that a filter should find past its edges.

use std::array::from_fn;
use std::ops::Range;

use super::face::CubeFace;
use super::layout::{Layout, Level, Patch};
use super::texel::Texel;

impl Layout {
    /// Brings the border up to date with a patch that has changed.
    pub fn fill_border<T: Texel>(&self, texels: &mut [T], patch: Patch) {
        let level = &self.levels[patch.level];
        let is_inside = |axis: usize| {
            let (start, side) = (patch.corner[axis], level.size[axis].cast_unsigned());
            start > 0 && start + patch.size[axis] < side
        };
        if is_inside(0) && is_inside(1) {
            return;
        }
        if self.faces == 1 {
            let top = patch.corner[1] as usize;
            level.repeat_far_sides(&mut texels[level.start..], top..top + patch.size[1] as usize);
        } else {
            CubeFace::ALL.into_iter().for_each(|face| level.join_to_neighbours(texels, face));
        }
    }
}

impl Level {
    /// Only what repeats `rows` is touched, so that a strip costs no more in a tall texture.
    fn repeat_far_sides<T: Texel>(&self, texels: &mut [T], rows: Range<usize>) {
        let ([width, height], stride) = (self.size.map(|side| side as usize), self.stride());
        for row in texels[(rows.start + 1) * stride..].chunks_mut(stride).take(rows.len()) {
            (row[0], row[width + 1]) = (row[width], row[1]);
        }
        if rows.end == height {
            texels.copy_within(height * stride..(height + 1) * stride, 0);
        }
        if rows.start == 0 {
            texels.copy_within(stride..2 * stride, (height + 1) * stride);
        }
    }

    fn join_to_neighbours<T: Texel>(&self, texels: &mut [T], face: CubeFace) {
        let (side, index) = (self.size[0], |at| self.index(face as usize, at));
        for along in 0..side {
            for at in [[-1, along], [side, along], [along, -1], [along, side]] {
                let (neighbour, there) = face.across_edge(at, side);
                texels[index(at)] = texels[self.index(neighbour as usize, there)];
            }
        }
        // Only three texels meet at a cube's corner. As OpenGL advises, their mean is the fourth.
        for corner @ [x, y] in [[-1, -1], [side, -1], [-1, side], [side, side]] {
            let inner @ [inner_x, inner_y] = corner.map(|at| at.clamp(0, side - 1));
            let [a, b, c] =
                [inner, [x, inner_y], [inner_x, y]].map(|at| texels[index(at)].to_floats());
            texels[index(corner)] = T::from_floats(from_fn(|i| (a[i] + b[i] + c[i]) / 3.0));
        }
    }
}
