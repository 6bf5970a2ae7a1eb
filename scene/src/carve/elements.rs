//! What a carving's triangles belong to: parts, groups, smoothing groups and colours.

use std::collections::VecDeque;
use std::ops::Range;

use graver_engrave::{Carving, Source};
use graver_formats::{Group, Mesh, Part};

/// Fills those in for `carved`, whose triangles are the carving's, and sorts its new ones by group.
pub(super) fn carry_over(input: &Mesh, carving: &Carving, cut_material: usize, carved: &mut Mesh) {
    // What remains of the input comes first, and in order.
    let sources = carving.sources.iter().map_while(|source| match *source {
        Source::Surface { triangle, .. } => Some(triangle as usize),
        _ => None,
    });
    let sources: Vec<_> = sources.collect();
    let cut = sources.len()..carved.triangles.len();
    let remains = |range: &mut Range<usize>| {
        let [start, end] =
            [range.start, range.end].map(|old| sources.partition_point(|&it| it < old));
        *range = start..end;
    };
    (carved.parts, carved.groups) = (input.parts.clone(), input.groups.clone());
    carved.parts.iter_mut().for_each(|part| remains(&mut part.triangles));
    carved.groups.iter_mut().for_each(|group| remains(&mut group.triangles));
    carved.parts.push(Part::new(Some(cut_material), cut.clone()));
    carved.triangle_colors = inherited(&input.triangle_colors, &sources, None, cut.len());
    carved.smoothing_groups = inherited(&input.smoothing_groups, &sources, Some(0), cut.len());
    if !input.groups.is_empty() {
        group_cut_faces(carving, cut, carved);
    }
}

/// The value of each triangle's source, and then `count` of `new`; or nothing, if there are none.
fn inherited<T: Copy>(values: &[T], sources: &[usize], new: T, count: usize) -> Vec<T> {
    let old = sources.iter().map(|&source| values[source]);
    if values.is_empty() {
        Vec::new()
    } else {
        old.chain(std::iter::repeat_n(new, count)).collect()
    }
}

/// Spreads each group from the surface over the cut faces, breadth first.
fn group_cut_faces(carving: &Carving, cut: Range<usize>, carved: &mut Mesh) {
    let mut owners = vec![None; carving.positions.len()];
    for (index, group) in carved.groups.iter().enumerate() {
        let corners = carving.triangles[group.triangles.clone()].as_flattened();
        corners.iter().for_each(|&vertex| owners[vertex as usize] = Some(index));
    }
    let uses = cut.clone().flat_map(|face| carving.triangles[face].map(|vertex| (vertex, face)));
    let mut uses: Vec<_> = uses.collect();
    uses.sort_unstable();
    let rim = uses.chunk_by(|a, b| a.0 == b.0).map(|shared| shared[0].0);
    let mut queue: VecDeque<_> = rim.filter(|&vertex| owners[vertex as usize].is_some()).collect();
    while let Some(vertex) = queue.pop_front() {
        let faces =
            uses[uses.partition_point(|it| it.0 < vertex)..].iter().take_while(|it| it.0 == vertex);
        for next in faces.flat_map(|&(_, face)| carving.triangles[face]) {
            if owners[next as usize].is_none() {
                owners[next as usize] = owners[vertex as usize];
                queue.push_back(next);
            }
        }
    }

    let owner = |face: usize| owners[carving.triangles[face][0] as usize].unwrap_or(0);
    let mut faces: Vec<_> = cut.clone().map(|face| (owner(face), carved.triangles[face])).collect();
    faces.sort_by_key(|&(owner, _)| owner);
    carved.triangles.truncate(cut.start);
    for run in faces.chunk_by(|a, b| a.0 == b.0) {
        let (mut group, start) = (Group::default(), carved.triangles.len());
        carved.triangles.extend(run.iter().map(|&(_, triangle)| triangle));
        let owner = &carved.groups[run[0].0];
        (group.object, group.name) = (owner.object.clone(), owner.name.clone());
        (group.index, group.triangles) = (owner.index, start..carved.triangles.len());
        carved.groups.push(group);
    }
}
