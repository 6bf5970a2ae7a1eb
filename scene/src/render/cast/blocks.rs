//! Cutting the picture into blocks, and listing the objects that may show in each.
//!
//! A short list is faster than the tree, since a block's rays share it. Where the list would be
//! long, or would cost more to make than it saves, rays walk the tree instead.

use graver_raster::{Float, LANES};

use super::trace::Candidates;
use crate::prepare::tree::FEW_OBJECTS;
use crate::render::frame::{Frame, Visible};
use crate::threads;

const WIDTH: usize = 4;
const HEIGHT: usize = LANES / WIDTH;
/// A band's list is narrowed to spans of this many pixels, and only then to blocks.
const SPAN: usize = 16 * WIDTH;
/// The most objects in a block's list. On the `crowd` scene, 16 to 128 all do about as well.
const MOST_LISTED: usize = 32;
/// Listing pays only with this many rays to an object. On `crowd`, three make it level.
const RAYS_PER_LISTED: usize = 4;

/// The pixels of one packet.
pub(super) struct Block<'a> {
    left: usize,
    top: usize,
    picture_width: usize,
    pub candidates: Candidates<'a>,
}

impl Block<'_> {
    /// Where in the picture each lane's pixel has its point `offset`.
    #[inline(always)]
    pub fn points(&self, [right, down]: [f32; 2]) -> [Float; 2] {
        let x = Float::from_fn(|lane| (lane % WIDTH) as f32);
        let y = Float::from_fn(|lane| (lane / WIDTH) as f32);
        [x + (self.left as f32 + right), y + (self.top as f32 + down)]
    }

    /// Writes the lanes that lie in the picture to the rows of the block's band.
    #[inline(always)]
    pub fn store<T: Copy>(&self, lanes: &[T; LANES], band: &mut [T]) {
        let count = WIDTH.min(self.picture_width - self.left);
        for (row, lanes) in lanes.as_chunks::<WIDTH>().0.iter().enumerate() {
            let start = row * self.picture_width + self.left;
            let Some(pixels) = band.get_mut(start..start + count) else { return };
            match pixels.first_chunk_mut() {
                Some(whole) => *whole = *lanes,
                None => pixels.copy_from_slice(&lanes[..count]),
            }
        }
    }
}

/// Cuts an image into bands one block high. An empty image gives empty bands.
pub(super) fn bands<T>(pixels: &mut [T], size: [u32; 2]) -> impl Iterator<Item = &mut [T]> {
    let [width, height] = size.map(|side| side as usize);
    let mut bands = pixels.chunks_mut(width * HEIGHT);
    (0..height.div_ceil(HEIGHT)).map(move |_| bands.next().unwrap_or_default())
}

/// Calls `fill` for each block. Each band is a task, and `bands` has the state of each.
pub(super) fn for_each<Band: Send>(
    frame: &Frame<'_>,
    samples: usize,
    mut bands: Vec<Band>,
    fill: impl Fn(&mut Band, &Block<'_>) + Sync,
) {
    let picture_width = frame.size[0] as usize;
    let lists = list_by_band(frame, samples, bands.len());
    threads::for_each_chunk(&mut bands, 1, |index, band| {
        let (mut in_span, mut in_block) = (Vec::<&Visible>::new(), Vec::new());
        for left in (0..picture_width).step_by(WIDTH) {
            let mut candidates = Candidates::All;
            if let Some(lists) = &lists {
                if left % SPAN == 0 {
                    in_span.clear();
                    in_span.extend(lists[index].iter().filter(|it| reaches(it, left, SPAN)));
                }
                in_block.clear();
                let objects = in_span.iter().filter(|it| reaches(it, left, WIDTH));
                in_block.extend(objects.map(|it| it.object).take(MOST_LISTED + 1));
                if in_block.len() <= MOST_LISTED {
                    candidates = Candidates::Listed(&in_block);
                }
            }
            fill(&mut band[0], &Block { left, top: index * HEIGHT, picture_width, candidates });
        }
    });
}

fn reaches(visible: &Visible, left: usize, width: usize) -> bool {
    visible.region.min[0] <= (left + width) as f32 && left as f32 <= visible.region.max[0]
}

/// The objects that may show in each band, or `None` if the tree is better for the whole picture.
fn list_by_band(frame: &Frame<'_>, samples: usize, bands: usize) -> Option<Vec<Vec<Visible>>> {
    let pixels = frame.size[0] as usize * frame.size[1] as usize;
    let objects = frame.cull();
    if objects.len() > FEW_OBJECTS.max(pixels * samples / RAYS_PER_LISTED) {
        return None;
    }
    let visible = frame.locate(&objects);
    let rows = |visible: &Visible| {
        let [first, last] =
            [visible.region.min[1], visible.region.max[1]].map(|y| y as usize / HEIGHT);
        first.min(bands)..(last + 1).min(bands)
    };
    // More than this makes every list too long, and would take memory without bound.
    let most_entries = MOST_LISTED * (pixels / LANES).max(bands);
    if visible.iter().map(|it| rows(it).len()).sum::<usize>() > most_entries {
        return None;
    }
    let mut lists = vec![Vec::new(); bands];
    for object in &visible {
        lists[rows(object)].iter_mut().for_each(|list| list.push(*object));
    }
    Some(lists)
}
