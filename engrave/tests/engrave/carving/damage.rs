//! Meshes with defects: away from the artwork, where they are kept, and under it.

use std::collections::HashSet;

use fastrand::Rng;
use graver_engrave::projection::{Angle, Placement, Wrap};
use graver_engrave::{CarveOptions, Error, Relief, Warning};

use super::block;
use super::oracle::{bad_edges, volume};
use super::shapes::Shape;
use crate::set;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Damage {
    Holes,
    FourFaces,
    FlippedFaces,
    LooseSheet,
    LooseShell,
    Seams,
    InsideOut,
    InvertedNeighbor,
    OverlappingShell,
}

const DAMAGES: [Damage; 9] = {
    use Damage::*;
    [
        Holes,
        FourFaces,
        FlippedFaces,
        LooseSheet,
        LooseShell,
        Seams,
        InsideOut,
        InvertedNeighbor,
        OverlappingShell,
    ]
};

/// Damages the back of a shape, which the artwork's rays reach only through its front.
fn damaged(shape: &Shape, damage: Damage, random: &mut Rng) -> Shape {
    let mut faces: Vec<_> = shape.corners().collect();
    let back = (0..faces.len()).filter(|&it| faces[it].iter().all(|[_, _, z]| *z < -5.0));
    let mut chosen: Vec<_> = back.collect();
    random.shuffle(&mut chosen);
    chosen.truncate(random.usize(1..6));
    let [a, b, c] = faces[chosen[0]];
    let behind = |[x, y, z]: [f32; 3], by: f32| [x + 0.3 * by, y, z - by];
    let small = Shape::cuboid([-2.0; 3], [2.0; 3]);
    let around =
        |at: [f32; 3]| small.clone().mapped(|it| [0, 1, 2].map(|axis| it[axis] + at[axis]));
    let mut extra = Shape::default();
    match damage {
        Damage::Holes => {
            let kept = faces.iter().enumerate().filter(|(index, _)| !chosen.contains(index));
            faces = kept.map(|(_, face)| *face).collect();
        }
        Damage::FourFaces => {
            let (p, q) = (behind(a, 3.0), behind(c, 5.0));
            faces.extend([[a, b, p], [b, a, q], [a, p, q], [b, q, p]]);
        }
        Damage::FlippedFaces => chosen.iter().for_each(|&index| faces[index].swap(0, 1)),
        Damage::LooseSheet => faces.push([a, b, c].map(|corner| behind(corner, 4.0))),
        Damage::LooseShell => extra = around(behind(a, 9.0)),
        Damage::OverlappingShell => extra = around(a),
        Damage::InvertedNeighbor => extra = around(behind(a, 9.0)).inverted(),
        Damage::InsideOut => faces.iter_mut().for_each(|face| face.swap(0, 1)),
        // Everywhere, under the artwork too.
        Damage::Seams => {
            for value in faces.as_flattened_mut().as_flattened_mut() {
                *value = [*value + 1e-16, value.next_up(), *value][random.usize(..3)];
            }
        }
    }
    Shape::soup(faces.into_iter()).beside(extra)
}

fn triangles_behind(shape: &Shape) -> HashSet<[[u32; 3]; 3]> {
    let is_behind = |&[a, b, c]: &[[f32; 3]; 3]| {
        [a, b, c].iter().all(|[_, _, z]| *z < -5.0) && a != b && b != c && c != a
    };
    shape
        .corners()
        .filter(is_behind)
        .map(|it| it.map(|at| at.map(|x| (x + 0.0).to_bits())))
        .collect()
}

#[test]
fn damage_away_from_the_artwork_changes_nothing_and_is_kept() {
    let shapes = [Shape::cube(), Shape::sphere(32), Shape::cup(), Shape::lumpy()];
    for seed in 0..72 {
        let mut random = Rng::with_seed(seed as u64);
        let (damage, sound) = (DAMAGES[seed % 9], &shapes[seed % 4]);
        let wrap = [Wrap::Flat, Wrap::Cylinder, Wrap::Sphere][random.usize(..3)];
        let relief = [Relief::Cut, Relief::Raised][seed / 36];
        println!("seed {seed}: {damage:?}, {wrap}, {relief:?}");
        let artwork = set(["Ada", "B8", "No. 7"][random.usize(..3)]);
        let placement = Placement::default()
            .with_wrap(wrap)
            .with_width(20.0)
            .with_rotation(Angle::from_degrees(random.f32() * 360.0));
        let projector = sound.projector(&artwork, placement);
        let options = CarveOptions::default().with_depth(0.3 + random.f32()).with_relief(relief);
        let expected = sound.carve(&artwork, &projector, options).unwrap();
        let expected = volume(&Shape::from(&expected)) - volume(sound);

        let before = damaged(sound, damage, &mut random);
        let carving =
            before.carve(&artwork, &projector, options.with_defects_allowed(true)).unwrap();
        let after = Shape::from(&carving);
        let change = volume(&after) - volume(&before).abs();
        assert!((change / expected - 1.0).abs() < 0.01, "{change}, not {expected}");
        match damage {
            Damage::Seams => assert!(bad_edges(&after).is_empty() && carving.warnings.is_empty()),
            Damage::InsideOut => assert_eq!(carving.warnings, [Warning::InsideOut]),
            _ => {
                let kept = bad_edges(&after);
                assert!(kept.is_subset(&bad_edges(&before)));
                assert_eq!(triangles_behind(&after), triangles_behind(&before));
                let is_warned = matches!(carving.warnings[..], [Warning::NotSolid { .. }]);
                assert!(if kept.is_empty() { carving.warnings.is_empty() } else { is_warned });
            }
        }
    }
}

fn carve_block(shape: &Shape) -> Result<Shape, Error> {
    let projector = shape.projector(&block(), Placement::default().with_width(24.0));
    let options = CarveOptions::default().with_depth(1.0).with_defects_allowed(true);
    shape.carve(&block(), &projector, options).map(|it| Shape::from(&it))
}

#[test]
fn a_defect_under_the_artwork_is_placed() {
    let sphere = Shape::sphere(64);
    let is_near = |[x, y, z]: [f32; 3]| (x - 6.0).hypot(y) < 2.5 && z > 0.0;
    let index = sphere.corners().position(|corners| corners.into_iter().all(is_near)).unwrap();
    let changes: [fn(&mut Shape, usize); 2] =
        [|it, index| _ = it.triangles.remove(index), |it, index| it.triangles[index].swap(0, 1)];
    for change in changes {
        let mut shape = sphere.clone();
        change(&mut shape, index);
        let error = carve_block(&shape).unwrap_err();
        assert!(matches!(error, Error::DefectUnderArtwork { at, .. } if is_near(at)), "{error}");
    }
}

#[test]
fn an_edge_with_four_faces_is_cut_through_and_not_multiplied() {
    let left = Shape::cuboid([-20.0, -20.0, -20.0], [0.0, 20.0, 0.0]);
    let before = left.beside(Shape::cuboid([0.0, -20.0, 0.0], [20.0, 20.0, 0.5]));
    let after = carve_block(&before).unwrap();
    assert!(bad_edges(&after).len() <= 1);
    assert!((volume(&before) - volume(&after) - 12.0 * 6.0 * 1.5).abs() < 0.5);
}

#[test]
fn a_sheet_is_dented() {
    let mut sheet = Shape::cube();
    sheet.triangles = sheet.triangles[2..4].to_vec();
    let after = carve_block(&sheet).unwrap();
    assert_eq!(bad_edges(&after), bad_edges(&sheet));
    assert!((volume(&sheet) - volume(&after) - 24.0 * 6.0).abs() < 0.5);
}
