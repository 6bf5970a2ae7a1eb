//! parry3d's side of `compare-collide`, which says what the numbers of each query are.

use std::hint::black_box;

use parry3d::math::{Pose, Rotation, Vector};
use parry3d::query::{self, PointQuery, ShapeCastOptions};
use parry3d::shape::{Capsule, SharedShape, TriMesh};

use crate::timed;

const NONE: f32 = f32::INFINITY;
const SHAPE_NUMBERS: usize = 6 + 3 * 16;

/// Answers the queries of one case, and returns the milliseconds taken.
pub fn run(
    case: &str,
    mesh: Option<&TriMesh>,
    numbers: &[f32],
    results: &mut Vec<f32>,
) -> Option<f64> {
    let here = &Pose::IDENTITY;
    if case == "contact" {
        let shapes = numbers.as_chunks().0.iter().map(shape).collect::<Option<Vec<_>>>()?;
        return Some(answer(shapes.as_chunks().0, results, |[(here, first), (there, second)]| {
            let contact = query::contact(here, &**first, there, &**second, 0.0);
            black_box(contact.unwrap()).map_or(NONE, |contact| -contact.dist)
        }));
    }
    let mesh = mesh?;
    let pose = |&[x, y, z, ref turn @ ..]: &[f32; 7]| {
        Pose::from_parts([x, y, z].into(), Rotation::from_array(*turn))
    };
    Some(match case {
        "closest" => answer(numbers.as_chunks::<3>().0, results, |&point| {
            black_box(mesh.project_local_point(point.into(), false)).point.distance(point.into())
        }),
        "sweep" | "impact" => {
            let stop_at_penetration = case == "sweep";
            let options = ShapeCastOptions {
                max_time_of_impact: 1.0,
                stop_at_penetration,
                ..Default::default()
            };
            answer(numbers.as_chunks::<10>().0, results, |numbers| {
                let [from, to, by] = [0, 3, 6].map(|at| Vector::from_slice(&numbers[at..]));
                let (middle, half) = ((from + to) / 2.0, (to - from) / 2.0);
                let (there, capsule) =
                    (Pose::from_translation(middle), Capsule::new(-half, half, numbers[9]));
                let hit =
                    query::cast_shapes(here, Vector::ZERO, mesh, &there, by, &capsule, options);
                black_box(hit.unwrap()).map_or(NONE, |hit| hit.time_of_impact)
            })
        }
        "cast-f64" => cast_in_f64(mesh, numbers.as_chunks().0, results)?,
        "mesh" => answer(numbers.as_chunks().0, results, |numbers| {
            let found = query::intersection_test(here, mesh, &pose(numbers), mesh);
            if found.unwrap().intersecting { 0.0 } else { NONE }
        }),
        _ => return None,
    })
}

fn cast_in_f64(mesh: &TriMesh, moves: &[[f32; 10]], results: &mut Vec<f32>) -> Option<f64> {
    use parry3d_f64::math::{Pose, Vector};
    use parry3d_f64::{query, shape};

    let widen = |numbers: &[f32]| Vector::from_array([0, 1, 2].map(|at| numbers[at].into()));
    let vertices = mesh.vertices().iter().map(|vertex| widen(&vertex.to_array())).collect();
    let mesh = shape::TriMesh::new(vertices, mesh.indices().to_vec()).ok()?;
    let (here, options) = (&Pose::IDENTITY, query::ShapeCastOptions::with_max_time_of_impact(1.0));
    Some(answer(moves, results, |numbers| {
        let [from, to, by] = [0, 3, 6].map(|at| widen(&numbers[at..]));
        let capsule = shape::Capsule::new(from, to, numbers[9].into());
        let hit = query::cast_shapes(here, Vector::ZERO, &mesh, here, by, &capsule, options);
        hit.unwrap().map_or(NONE, |hit| hit.time_of_impact as f32)
    }))
}

fn answer<Q>(queries: &[Q], results: &mut Vec<f32>, answer: impl Fn(&Q) -> f32) -> f64 {
    results.resize(queries.len(), 0.0);
    timed(|| queries.iter().zip(results).for_each(|(query, result)| *result = answer(query))).1
}

fn shape(
    &[kind, radius, x, y, z, w, ref points @ ..]: &[f32; SHAPE_NUMBERS],
) -> Option<(Pose, SharedShape)> {
    let points: Vec<_> = points.as_chunks().0.iter().copied().map(Vector::from_array).collect();
    let turned = Pose::from_parts(points[0], Rotation::from_xyzw(x, y, z, w));
    // parry starts its search from the poses, so each shape is given about its own middle.
    let centred = |count: usize| {
        let middle = points[..count].iter().sum::<Vector>() / count as f32;
        (Pose::from_translation(middle), Vec::from_iter(points.iter().map(|&point| point - middle)))
    };
    let (pose, local) = centred([1, 2, 1, 3, points.len()][kind as usize]);
    Some(match kind as u8 {
        0 => (pose, SharedShape::ball(radius)),
        1 => (pose, SharedShape::capsule(local[0], local[1], radius)),
        2 => (turned, SharedShape::cuboid(1.5 * radius, 0.8, 0.5)),
        3 => (pose, SharedShape::triangle(local[0], local[1], local[2])),
        _ => (pose, SharedShape::convex_hull(&local)?),
    })
}
