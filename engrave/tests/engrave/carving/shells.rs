//! Models of several shells: inside out, hollow, or passing through each other.

use graver_engrave::projection::Placement;
use graver_engrave::{Carving, Source, Warning};

use super::oracle::{crossings, volume};
use super::shapes::Shape;
use super::{block, carved};

/// A band of 32 × 8, across x = 0.
fn banded(shape: &Shape, rise: f32) -> Carving {
    let placement = Placement::default().with_width(32.0).with_at([0.0; 3]);
    carved(shape, &block(), &shape.projector(&block(), placement), rise)
}

fn slab(x: [f32; 2]) -> Shape {
    Shape::cuboid([x[0], -10.0, 0.0], [x[1], 10.0, 10.0])
}

fn assert_volume(carving: &Carving, expected: f64) {
    let found = volume(&Shape::from(carving));
    assert!((found - expected).abs() < 1.0, "{found}, not {expected}");
}

#[test]
fn an_inverted_shell_under_the_artwork_is_turned_whichever_is_larger() {
    for far in [18.0, 90.0] {
        let shape = slab([-20.0, -0.001]).beside(slab([0.001, far]).inverted());
        for rise in [-1.0, 1.0] {
            let carving = banded(&shape, rise);
            assert_volume(&carving, f64::from((19.998 + far) * 200.0 + 256.0 * rise));
            assert!(
                matches!(carving.warnings[..], [Warning::InsideOutShell { at, .. }] if at[0] > 0.0)
            );
            for source in &carving.sources {
                if let Source::Surface { triangle, is_turned, .. } = *source {
                    assert_eq!(is_turned, triangle >= 12);
                }
            }
        }
    }
}

#[test]
fn a_cavity_stays_one_and_a_cut_can_open_it() {
    let hollow =
        slab([-20.0, 20.0]).beside(Shape::cuboid([-5.0, -8.0, 1.0], [5.0, 8.0, 9.5]).inverted());
    let expected = 8000.0 - 10.0 * 16.0 * 8.5 - 256.0 + 10.0 * 8.0 * 0.5;
    let opened = banded(&hollow, -1.0);
    assert_volume(&opened, expected);
    let projector = hollow.projector(&block(), Placement::default().with_width(32.0));
    assert_eq!(crossings(&Shape::from(&opened), &projector, [0.52, 0.41]).len(), 2);

    let turned = banded(&hollow.inverted(), -1.0);
    assert_volume(&turned, expected);
    assert_eq!(turned.warnings[0], Warning::InsideOut);
}

#[test]
fn shells_that_share_a_face_plane_are_each_cut_and_leave_nothing_in_the_groove() {
    let shape = slab([-20.0, 4.0]).beside(Shape::cuboid([-3.0, -2.0, 1.0], [20.0, 12.0, 10.0]));
    let carving = banded(&shape, -1.0);
    assert_volume(&carving, volume(&shape) - 20.0 * 8.0 - 19.0 * 6.0);
    let after = Shape::from(&carving);
    for corners in after.corners() {
        let [x, y, z] = [0, 1, 2].map(|axis| corners.iter().map(|at| at[axis]).sum::<f32>() / 3.0);
        assert!(
            z < 10.001 && (x.abs() > 15.99 || y.abs() > 3.99 || z < 9.01 || x > 3.99),
            "{corners:?}"
        );
    }
    let raised = Shape::from(&banded(&shape, 1.0));
    assert!(raised.positions.iter().all(|[_, _, z]| *z < 11.01));
    assert!((volume(&raised) - volume(&shape) - 232.0).abs() < 6.0);
}
