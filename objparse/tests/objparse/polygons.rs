//! Triangulation, judged by areas that are known without it.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;

use graver_objparse::{WarningKind, triangulate};
use proptest::prelude::*;

use crate::support::{area, area_vector, length, mesh, seeded};

type Outline = Vec<[f64; 2]>;

fn shoelace(outline: &[[f64; 2]]) -> f64 {
    let edges = outline.iter().zip(outline.iter().cycle().skip(1));
    edges.map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum::<f64>() / 2.0
}

/// Checks the outline from every plane's side, from one of its corners.
fn check(outline: &[[f64; 2]], expected_area: f64, first: usize) {
    let planes = [
        ([1.0, 0.0, 0.0], [0.0, 1.0, 0.0]),
        ([0.0, 0.0, 1.0], [0.0, 1.0, 0.0]),
        ([1.0 / 3.0, 2.0 / 3.0, 2.0 / 3.0], [2.0 / 3.0, 1.0 / 3.0, -2.0 / 3.0]),
    ];
    for (u, v) in planes {
        // Thirds are scaled away, so that the tilted corners are exact.
        let place = |[x, y]: [f64; 2]| [0, 1, 2].map(|i| x * (3.0 * u[i]) + y * (3.0 * v[i]));
        let mut polygon: Vec<_> = outline.iter().copied().map(place).collect();
        polygon.rotate_left(first % outline.len());
        let triangles = triangulate(&polygon);
        assert_eq!(triangles.len(), polygon.len() - 2);
        assert_eq!(triangles.iter().flatten().collect::<BTreeSet<_>>().len(), polygon.len());
        // The signed sum is right for any cut. The plain one is only if none is turned over.
        let vectors =
            triangles.iter().map(|t| area_vector(t.map(|corner| polygon[corner as usize])));
        let facing = area_vector([[0.0; 3], u, v]);
        let signed: f64 =
            vectors.clone().map(|n| (0..3).map(|i| 2.0 * n[i] * facing[i]).sum::<f64>()).sum();
        for total in [signed, vectors.map(length).sum()] {
            assert!(
                (total / 9.0 - expected_area).abs() <= 1e-9 * expected_area,
                "{total} for {outline:?}"
            );
        }
    }
}

/// Walks around the cells that a random tree connects. Where two cells touch and the tree does
/// not join them, the outline runs between them and back, which makes keyholes and touching
/// corners of every kind. `merges` says where to take such a slit out again from its tip.
fn around_cells(steps: &[usize], merges: &[bool]) -> (Outline, f64) {
    let square = |[x, y]: [i32; 2]| [[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]];
    let (mut cells, mut outline) = (BTreeSet::from([[0, 0]]), square([0, 0]).to_vec());
    for &edge in steps {
        let at = edge % outline.len();
        let (a, b) = (outline[at], outline[(at + 1) % outline.len()]);
        let out = |p: [i32; 2]| [p[0] + b[1] - a[1], p[1] - b[0] + a[0]];
        if cells.insert([a, b, out(a), out(b)].into_iter().min().unwrap()) {
            outline.splice(at + 1..at + 1, [out(a), out(b)]);
        }
    }
    for (at, _) in merges.iter().enumerate().filter(|(_, merge)| **merge) {
        let at = at % (outline.len() - 2);
        if outline[at] == outline[at + 2] {
            outline.drain(at..at + 2);
        }
    }
    (outline.iter().map(|corner| corner.map(f64::from)).collect(), cells.len() as f64)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, ..seeded() })]

    #[test]
    fn shapes_of_cells_keep_their_area(
        steps in prop::collection::vec(0..1000usize, 0..70),
        merges in prop::collection::vec(any::<bool>(), 0..400),
        first in 0..200usize,
    ) {
        let (outline, cells) = around_cells(&steps, &merges);
        check(&outline, cells, first);

        // Tilted and rounded as a file would have it, corners are only nearly in line.
        let (sin, cos) = (first as f64).sin_cos();
        let tilted = outline.iter().map(|[x, y]| (x * cos - y * sin, x * sin + y * cos));
        let corners: Vec<_> = tilted.map(|(x, y)| [0.6 * x, y, 0.8 * x]).collect();
        prop_assert!((area(&mesh(as_file(&corners))) - cells).abs() < 1e-3);
    }

    #[test]
    fn stars_on_a_grid_keep_their_area(
        corners in prop::collection::vec((-6..=6i32, -6..=6i32, 1..3usize), 0..30),
        first in 0..40usize,
    ) {
        let around = [(3, 0, 1), (-2, 3, 1), (-2, -3, 1)];
        let by_angle: BTreeMap<_, _> = corners.iter().chain(&around)
            .filter(|(x, y, _)| (*x, *y) != (0, 0))
            .map(|&(x, y, repeats)| ([f64::from(x), f64::from(y)], repeats))
            .map(|(corner, repeats)| ((corner[1].atan2(corner[0]) * 1e6).round() as i64, vec![corner; repeats]))
            .collect();
        let outline: Outline = by_angle.into_values().flatten().collect();
        check(&outline, shoelace(&outline), first);
    }

    #[test]
    fn any_corners_give_n_minus_2_triangles(corners in prop::collection::vec([-2..=2i8, -2..=2, 0..=1], 0..20)) {
        let polygon: Vec<_> = corners.iter().map(|corner| corner.map(f64::from)).collect();
        prop_assert_eq!(triangulate(&polygon).len(), polygon.len().saturating_sub(2));
    }
}

#[test]
fn keyholes_antennae_and_corridors_keep_their_area() {
    let shapes: [(&[[i8; 2]], f64); 5] = [
        (&[[0, 0], [8, 0], [0, 2], [2, 1]], 6.0),
        (&[[0, 0], [6, 0], [6, 6], [0, 6], [0, 0], [2, 2], [2, 4], [4, 4], [4, 2], [2, 2]], 32.0),
        (&[[0, 0], [6, 0], [6, 6], [0, 6], [0, 0], [2, 4], [4, 2]], 30.0),
        (&[[0, 0], [2, 0], [5, 0], [5, 3], [5, 0], [2, 0], [2, 2], [0, 2]], 4.0),
        (&[[0, 0], [2, 0], [5, 0], [5, 3], [7, 3], [5, 5], [5, 3], [5, 0], [2, 0], [0, 2]], 4.0),
    ];
    for (corners, area) in shapes {
        let outline: Outline = corners.iter().map(|corner| corner.map(f64::from)).collect();
        assert_eq!(shoelace(&outline), area);
        (0..outline.len()).for_each(|first| check(&outline, area, first));
    }
}

#[test]
fn corners_along_an_edge_make_no_empty_triangle() {
    let polygon =
        [[0, 0], [1, 0], [2, 0], [3, 0], [0, 3], [0, 1]].map(|[x, y]| [x, y, 0].map(f64::from));
    for polygon in [&polygon[..], &[polygon[0], polygon[1], polygon[3], polygon[4]]] {
        let areas = triangulate(polygon)
            .into_iter()
            .map(|t| area_vector(t.map(|c| polygon[c as usize]))[2]);
        assert!(areas.fold(f64::INFINITY, f64::min) >= 0.5);
    }
}

fn flat(outline: &[[f64; 2]]) -> Vec<[f64; 3]> {
    outline.iter().map(|&[x, y]| [x, 0.0, y]).collect()
}

fn as_file(outline: &[[f64; 3]]) -> String {
    let vertices: String = outline.iter().map(|[x, y, z]| format!("v {x} {y} {z}\n")).collect();
    (1..=outline.len()).fold(vertices + "f", |text, index| text + &format!(" {index}"))
}

#[test]
fn the_largest_faces_are_cut_exactly() {
    let corners = || (0..65_536).map(f64::from);
    let polar = |angle: f64, radius: f64| [radius * angle.cos(), radius * angle.sin()];
    let star: Outline = corners().map(|i| polar(TAU * i / 65_536.0, 1.0 + i % 2.0)).collect();
    let mut comb: Outline = corners().skip(2).map(|i| [-i, 1.0 + 900.0 * (i % 2.0)]).collect();
    comb.extend([[-65_536.0, 0.0], [0.0, 0.0]]);
    let arm =
        |offset: f64| corners().take(32_768).map(move |i| polar(i / 50.0, 9.0 + offset + i / 50.0));
    let spiral: Outline = arm(3.0).chain(arm(0.0).collect::<Outline>().into_iter().rev()).collect();
    for outline in [star, comb, spiral] {
        let outline: Outline = outline.iter().map(|p| p.map(|x| f64::from(x as f32))).collect();
        let mesh = mesh(as_file(&flat(&outline)));
        assert_eq!(mesh.warnings, []);
        assert!((area(&mesh) / shoelace(&outline) - 1.0).abs() < 1e-9);
    }
}

#[test]
fn a_huge_tangle_is_cut_short_with_a_warning() {
    let scribble = |i: u64| [i * i * 7919 % 10_007, i * i * i % 9973].map(|x| x as f64);
    let mesh = mesh(as_file(&flat(&(0..20_000).map(scribble).collect::<Outline>())));
    assert_eq!(mesh.triangles.len(), 19_998);
    assert!(matches!(mesh.warnings[0].kind(), WarningKind::TangledFaces { count: 1, .. }));
}

#[test]
fn many_concave_faces_are_all_mended() {
    let darts = "f 1 2 3 4\n".repeat(7) + "f 1 2 3\nf 1 2 3 4 4\n";
    let mesh = mesh("v 0 -1 0\nv 8 0 0\nv 0 1 0\nv 4 0 0\n".to_owned() + &darts.repeat(5000));
    assert_eq!(area(&mesh), 5000.0 * (8.0 * 4.0 + 8.0));
}

#[test]
fn polygon_marks_follow_their_triangles_when_they_are_asked_for() {
    let text = "v 0 0 0\nv 2 0 0\nv 3 1 0\nv 1 2 0\nv -1 1 0\n\
        usemtl a\nf 1 2 3\nusemtl b\nf 1 2 3 4 5\nusemtl a\nf 1 2 3 4\nf 2 3 4 5\n";
    let loader = graver_objparse::Loader::default();
    assert!(loader.parse::<graver_objparse::Mesh>(text).unwrap().continues_polygon.is_empty());
    let mesh: graver_objparse::Mesh = loader.with_polygon_marks(true).parse(text).unwrap();
    assert_eq!(mesh.continues_polygon, [0, 0, 1, 0, 1, 0, 1, 1].map(|it| it == 1));
}
