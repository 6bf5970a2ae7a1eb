//! Splitting the visible objects into batches that each fit a budget of memory.

use crate::render::frame::{Frame, Visible};

/// The bytes that one batch may take, unless it is a single object.
pub(super) const BUDGET: usize = 64 << 20;

// Roughly the bytes that each thing takes while it is being drawn.
const PER_PART: usize = 1000;
const PER_VERTEX: usize = 64;
const PER_ELEMENT: usize = 24;
/// A see-through triangle is sorted, and may need a draw of its own.
const PER_SORTED_TRIANGLE: usize = 100;

/// Returns at least one batch, though it may be empty.
pub(super) fn split<'v>(
    frame: &Frame<'_>,
    mut visible: &'v [Visible],
    budget: usize,
) -> Vec<&'v [Visible]> {
    let mut batches = Vec::new();
    loop {
        let mut total = 0;
        let fits = |object: &&Visible| {
            total = cost(frame, object).saturating_add(total);
            total <= budget
        };
        let count = visible.iter().take_while(fits).count().max(1).min(visible.len());
        batches.push(&visible[..count]);
        visible = &visible[count..];
        if visible.is_empty() {
            return batches;
        }
    }
}

fn cost(frame: &Frame<'_>, visible: &Visible) -> usize {
    let model =
        frame.scene.objects[visible.object as usize].shape.triangles(visible.region.longer_side());
    let triangles = model.mesh.triangles().len();
    let is_sorted =
        |(index, _): &(usize, _)| frame.prepared.materials.get(visible.object, *index).is_blended();
    let parts = model.parts.iter().enumerate();
    let sorted = parts.filter(is_sorted).map(|(_, part)| part.triangles.len()).sum();
    let counts = [
        (model.parts.len(), PER_PART),
        (model.mesh.positions().len(), PER_VERTEX),
        (triangles + model.lines.len() + model.points.len(), PER_ELEMENT),
        (sorted, PER_SORTED_TRIANGLE),
    ];
    counts
        .into_iter()
        .fold(0, |sum, (count, bytes)| count.saturating_mul(bytes).saturating_add(sum))
}
