//! Runs of elements that share their object, group, smoothing and material.

use std::collections::HashSet;
use std::ops::Range;

use crate::Name;

/// A run of elements that share their `o`, `g`, `s` and `usemtl`.
///
/// A model's sections are never empty, and cover its faces, lines and points in order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Section {
    /// The object's name.
    pub object: Option<Name>,
    /// All that follows `g`: one name with spaces in it or, to some programs, several names.
    pub group: Option<Name>,
    /// The smoothing group: 0 after `s off`, and `None` before any `s`.
    pub smoothing: Option<u32>,
    /// An index into the model's materials.
    pub material: Option<usize>,
    /// Its faces in an [`Obj`](crate::Obj), or its triangles in a [`Mesh`](crate::Mesh).
    pub faces: Range<usize>,
    /// Its polylines in an `Obj`, or its segments in a `Mesh`.
    pub lines: Range<usize>,
    /// Its points.
    pub points: Range<usize>,
}

impl Section {
    pub(crate) fn ends(&self) -> [usize; 3] {
        [self.faces.end, self.lines.end, self.points.end]
    }

    fn is_continued_by(&self, next: &Self) -> bool {
        (self.smoothing, self.material) == (next.smoothing, next.material)
            && same_name(&self.object, &next.object)
            && same_name(&self.group, &next.group)
    }
}

/// Compares by address first, since a name can be long and be shared by many sections.
pub(crate) fn same_name(a: &Option<Name>, b: &Option<Name>) -> bool {
    match (a, b) {
        (Some(a), Some(b)) => std::ptr::eq(a.as_bytes(), b.as_bytes()) || a == b,
        _ => a.is_none() && b.is_none(),
    }
}

/// Adds a section in `state` that reaches to `ends`, or lengthens the last one if it is alike.
pub(crate) fn extend(sections: &mut Vec<Section>, state: &Section, ends: [usize; 3]) {
    let mut starts = sections.last().map_or([0; 3], Section::ends);
    if starts == ends {
        return;
    }
    if let Some(last) = sections.pop_if(|last| last.is_continued_by(state)) {
        starts = [last.faces.start, last.lines.start, last.points.start];
    }
    let [faces, lines, points] = [0, 1, 2].map(|kind| starts[kind]..ends[kind]);
    sections.push(Section { faces, lines, points, ..state.clone() });
}

/// The distinct pairs of an object and a group, in order.
pub(crate) fn group_names(sections: &[Section]) -> Vec<(Option<Name>, Option<Name>)> {
    let runs =
        sections.chunk_by(|a, b| same_name(&a.object, &b.object) && same_name(&a.group, &b.group));
    let mut seen = HashSet::new();
    let firsts = runs.map(|run| &run[0]).filter(|it| seen.insert((&it.object, &it.group)));
    firsts.map(|it| (it.object.clone(), it.group.clone())).collect()
}
