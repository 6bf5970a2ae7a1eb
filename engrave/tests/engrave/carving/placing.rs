//! Carving that is mirrored, or inside a wrap.

use graver_engrave::projection::{Placement, Wrap};
use graver_engrave::{CarveOptions, Error, Relief, Source};

use super::shapes::Shape;
use super::{block, carved, checked, gain};
use crate::stencil;

#[test]
fn mirrored_artwork_swaps_its_sides_and_stays_closed() {
    let left_half = stencil(100, 50, |x, _| x < 40);
    for (wrap, rise) in [(Wrap::Flat, -1.0), (Wrap::Cylinder, 1.0), (Wrap::Sphere, -1.0)] {
        let placement = Placement::default().with_wrap(wrap).with_mirror(true);
        let carving = checked(&Shape::sphere(24), &left_half, placement, rise);
        let faces = Shape::from(&carving);
        let mut cut = faces.corners().zip(&carving.sources).filter(|it| *it.1 == Source::Cut);
        assert!(cut.all(|(corners, _)| corners.iter().all(|[x, _, _]| *x > 0.0)));
    }
}

#[test]
fn inside_a_cup_only_the_far_inner_wall_moves() {
    let (cup, inside) = (Shape::cup(), Placement::default().with_inside(true).with_width(36.0));
    let projector = cup.projector(&block(), inside);
    for rise in [-1.0, 1.0] {
        let carving = carved(&cup, &block(), &projector, rise);
        // A sector of two radians, 9 high, between two radii.
        let expected = (18.0_f64.powi(2) - (18.0 - f64::from(rise)).powi(2)) * 9.0;
        assert!((gain(&cup, &carving) / expected - 1.0).abs() < 0.01);
        assert_eq!(carving.warnings, []);
        let new = carving.positions.iter().filter(|[_, y, _]| y.abs() < 10.0);
        assert!(
            new.clone().count() > 8 && new.clone().all(|[x, _, z]| *z < 0.0 && x.hypot(*z) < 19.01)
        );
    }
    let to_the_axis = CarveOptions::default().with_depth(18.0).with_relief(Relief::Raised);
    assert!(matches!(cup.carve(&block(), &projector, to_the_axis), Err(Error::TooDeep)));
}
