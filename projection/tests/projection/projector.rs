use std::f64::consts::{FRAC_PI_2, PI};

use graver_projection::{Error, Projector, Wrap};
use proptest::prelude::*;

use crate::{ORIGIN, X, Y, Z, assert_near, degrees, seeded};

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn projectors_are_invertible_true_to_size_and_never_mirrored(
        [center, front, up] in prop::array::uniform3(prop::array::uniform3(-1.0..1.0)),
        turn in -360.0..360.0,
        [u, v, height] in prop::array::uniform3(0.0..1.0),
    ) {
        let size = [5.0, 3.0];
        let all = [
            Projector::flat(center, front, up, size),
            Projector::cylinder(center, front, up, 2.0, size),
            Projector::sphere(center, front, up, 2.0, size),
        ];
        for projector in all.map(|projector| projector.unwrap().rotated(degrees(turn)).unwrap()) {
            let point = projector.unproject([u, v], height - 0.5);
            assert_near(projector.project(point), [u, v], 1e-9);
            assert_near([projector.height(point)], [height - 0.5], 1e-9);
            assert_near(projector.outward(point), (-projector.ray([u, v]).1).into(), 1e-9);
            assert_near(projector.cast::<f32>().project(point.cast()).cast::<f64>(), [u, v], 1e-4);

            let steps = |[u, v]: [f64; 2]| {
                [[u + 1e-6, v], [u, v - 1e-6]].map(|to| (projector.ray(to).0 - projector.ray([u, v]).0) * 1e6)
            };
            let [rightward, upward] = steps([u, v]);
            prop_assert!(rightward.cross(&upward).dot(&projector.outward(point)) > 0.0);
            assert_near(steps([0.5, 0.5]).map(|step| step.norm()), size, 1e-6);
        }
    }
}

#[test]
fn artwork_reads_upright_on_a_cube() {
    let faces = [(Z, X, [0.0, -1.0, 0.0]), (X, [0.0, 0.0, -1.0], [0.0, -1.0, 0.0]), (Y, X, Z)];
    for (face, right, down) in faces {
        let projector = Projector::flat(ORIGIN, face, Y, [2.0, 2.0]).unwrap();
        assert_eq!(
            [right, down].map(|at| projector.project(at)),
            [[1.0, 0.5].into(), [0.5, 1.0].into()]
        );
    }
}

#[test]
fn wraps_measure_arcs_and_rotation_is_anticlockwise() {
    let cylinder = Projector::cylinder(ORIGIN, [0.0, 5.0, 1.0], Y, 1.0, [PI, 2.0]).unwrap();
    assert_near(cylinder.project([7.0, 1.0, 0.0]), [1.0, 0.0], 1e-15);
    let sphere = Projector::sphere(ORIGIN, Z, Y, 1.0, [PI, FRAC_PI_2]).unwrap();
    assert_near(sphere.project([-3.0, -3.0, 0.0]), [0.0, 1.0], 1e-15);
    for projector in [cylinder, sphere, Projector::flat(ORIGIN, Z, Y, [1.0, 1.0]).unwrap()] {
        let above = projector.rotated(degrees(90.0)).unwrap().project([0.0, 0.1, 1.0]);
        assert!(above.x > 0.51 && (above.y - 0.5).abs() < 1e-15);
        assert_eq!(projector.outward(ORIGIN).as_slice(), Z);
    }
}

#[test]
fn impossible_wraps_are_errors() {
    assert_eq!(Projector::cylinder(ORIGIN, Y, Y, 1.0, [1.0, 1.0]), Err(Error::AlongAxis));
    assert!(matches!(
        Projector::cylinder(ORIGIN, Z, Y, 1.0, [7.0, 1.0]),
        Err(Error::Overlap { .. })
    ));
    assert!(matches!(Projector::sphere(ORIGIN, Z, Y, 1.0, [1.0, 3.5]), Err(Error::Overlap { .. })));
    assert!(Projector::sphere(ORIGIN, Z, Y, 0.0, [1.0, 1.0]).is_err());
    assert!(Projector::flat(ORIGIN, Z, Y, [1.0, -1.0]).is_err());
    assert_eq!(
        ("Cylinder".parse(), "cone".parse::<Wrap>()),
        (Ok(Wrap::Cylinder), Err(Error::UnknownWrap))
    );
}
