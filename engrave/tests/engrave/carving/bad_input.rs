use graver_engrave::projection::{Placement, Wrap};
use graver_engrave::{Artwork, CarveOptions, Error};

use super::block;
use super::shapes::Shape;
use crate::{set, stencil};

fn refusal(shape: &Shape, artwork: &Artwork, placement: Placement, depth: f32) -> Error {
    let projector = Shape::cube().projector(artwork, placement);
    shape.carve(artwork, &projector, CarveOptions::default().with_depth(depth)).unwrap_err()
}

fn mesh_refusal(change: impl FnOnce(&mut Shape)) -> Error {
    let mut shape = Shape::cube();
    change(&mut shape);
    refusal(&shape, &set("A"), Placement::default(), 1.0)
}

#[test]
fn defects_are_counted_and_placed() {
    let open = mesh_refusal(|cube| drop(cube.triangles.drain(..4))).to_string();
    assert!(
        open.contains("2 holes, at ")
            && open.contains("(0, 0, -20)")
            && open.contains("(0, 0, 20)"),
        "{open}"
    );

    let neighbor = Shape::cuboid([20.0, 20.0, -20.0], [30.0, 30.0, 20.0]);
    let crowded = mesh_refusal(|cube| *cube = cube.clone().beside(neighbor)).to_string();
    assert!(crowded.contains("1 edge with more than two faces, at (20, 20, 0)"), "{crowded}");

    let flipped = mesh_refusal(|cube| cube.triangles[0].swap(0, 1));
    assert!(
        matches!(flipped, Error::NotSolid { misoriented_edges, .. } if misoriented_edges.len() == 3)
    );
}

#[test]
fn unusable_arrays_are_refused() {
    let changes: [fn(&mut Shape); 4] = [
        |cube| cube.triangles.clear(),
        |cube| cube.triangles[3][1] = 8,
        |cube| cube.positions[2][0] = f32::NAN,
        |cube| cube.triangles = vec![[0, 1, 2], [2, 1, 0]],
    ];
    for change in changes {
        assert!(matches!(mesh_refusal(change), Error::InvalidMesh { .. }));
    }
}

#[test]
fn artwork_that_cannot_be_carved_is_refused() {
    let (cube, plain, letter) = (Shape::cube(), Placement::default(), set("A"));
    assert!(matches!(refusal(&cube, &letter, plain.with_at([90.0, 0.0, 0.0]), 1.0), Error::Missed));
    // The whole model fits in the letter's hole.
    assert!(matches!(refusal(&cube, &set("O"), plain.with_width(900.0), 1.0), Error::Missed));
    assert!(matches!(refusal(&cube, &stencil(8, 8, |_, _| false), plain, 1.0), Error::NoInk));
    let white = Artwork::from_rgba([255; 16], 2, 2).unwrap();
    assert!(matches!(refusal(&cube, &white, plain, 1.0), Error::NoInk));
    let speckled = stencil(1000, 1000, |x, y| x % 2 + y % 2 == 0);
    assert!(matches!(refusal(&cube, &speckled, plain, 1.0), Error::TooDetailed { .. }));
    for width in [1e-6, 1e30] {
        assert!(matches!(refusal(&cube, &letter, plain.with_width(width), 1.0), Error::OutOfScale));
    }
}

#[test]
fn impossible_depths_are_refused() {
    let (cube, plain, letter) = (Shape::cube(), Placement::default(), set("A"));
    for depth in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert!(matches!(refusal(&cube, &letter, plain, depth), Error::Depth));
    }
    for depth in [1e-9, 1e30] {
        assert!(matches!(refusal(&cube, &letter, plain, depth), Error::OutOfScale));
    }
    assert!(matches!(refusal(&cube, &letter, plain.with_wrap(Wrap::Sphere), 20.0), Error::TooDeep));
    assert!(matches!(refusal(&cube, &block(), plain.with_height(50.0), 50.0), Error::TooDeep));
}
