use graver_projection::nalgebra::{Point3, Vector3};
use graver_projection::{Camera, Error, Intrinsics};
use proptest::prelude::*;

use crate::{ORIGIN, Y, Z, assert_near, degrees, pixel, seeded, viewport};

fn cameras() -> impl Strategy<Value = Camera<f64>> {
    (prop::array::uniform3(-1.0..1.0), 10.0..90.0, 0.3..3.0, 0..4).prop_map(
        |(from, angle, aspect, kind)| {
            let camera =
                Camera::looking_from(from, Y).unwrap().with_perspective(degrees(angle)).unwrap();
            let shifted =
                Intrinsics::from_opencv([700.0, 600.0], [100.0, 400.0], viewport(640, 480))
                    .unwrap();
            let camera =
                if kind & 1 == 1 { camera.with_intrinsics(&shifted).unwrap() } else { camera };
            if kind & 2 == 2 { camera.to_orthographic() } else { camera }
                .with_aspect(aspect)
                .unwrap()
        },
    )
}

/// The clear space at the left, top, right and bottom, in thousandths of the picture.
fn borders(camera: &Camera<f64>, points: impl IntoIterator<Item = [f64; 3]>) -> [f64; 4] {
    points.into_iter().map(|point| pixel(camera, point)).fold([1000.0; 4], |least, at| {
        assert!((0.0..=1.0).contains(&at.z), "near or far cuts the subject");
        let gaps = [at.x, at.y, 1000.0 - at.x, 1000.0 - at.y];
        [0, 1, 2, 3].map(|side| gaps[side].min(least[side]))
    })
}

fn least(borders: [f64; 4]) -> [f64; 1] {
    [borders.into_iter().fold(f64::MAX, f64::min)]
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn points_touch_the_margin_and_are_centred(
        camera in cameras(),
        points in prop::collection::vec(prop::array::uniform3(5.0..9.0), 12..40),
    ) {
        let framed = camera.frame_points(points.iter().copied(), 0.1).unwrap();
        let found = borders(&framed, points.iter().copied());
        assert_near(least(found), [100.0], 1e-6);
        assert_near([found[0], found[1]], [found[2], found[3]], 1e-4);
        prop_assert_eq!(framed.forward(), camera.forward());
    }

    #[test]
    fn a_box_touches_the_margin(camera in cameras(), size in prop::array::uniform3(1.0..4.0)) {
        let framed = camera.frame_box(ORIGIN, size, 0.05).unwrap();
        let corners = (0..8).map(|i| [0, 1, 2].map(|axis| size[axis] * f64::from(i >> axis & 1)));
        assert_near(least(borders(&framed, corners)), [50.0], 1e-9);
        assert_near(pixel(&framed, size.map(|side| side / 2.0)).xy(), [500.0, 500.0], 1e-9);
    }

    #[test]
    fn a_sphere_touches_the_margin(camera in cameras()) {
        let framed = camera.frame_sphere(Z, 3.0, 0.2).unwrap();
        // The outline's extremes lie on the two great circles through the view axis.
        let surface = (0..2000).flat_map(|step| {
            let (sin, cos) = degrees(f64::from(step) * 0.18).sin_cos();
            let around = |side: Vector3<f64>| Point3::from(Z) + (side * sin + camera.forward() * cos) * 3.0;
            [camera.right(), camera.up()].map(|side| around(side).into())
        });
        assert_near(least(borders(&framed, surface)), [200.0], 1e-4);
    }
}

#[test]
fn subjects_without_extent_are_still_in_view() {
    let camera = Camera::looking_from(Z, Y).unwrap();
    for camera in [camera, camera.to_orthographic()] {
        for points in [[[4.0, 5.0, 6.0]; 2], [ORIGIN, Z], [ORIGIN, Y], [ORIGIN; 2]] {
            let framed = camera.frame_points(points, 0.1).unwrap();
            assert!(least(borders(&framed, points))[0] > 99.99, "{points:?}");
        }
    }
}

#[test]
fn scale_changes_nothing() {
    let distance = |scale: f32| {
        let camera = Camera::looking_from([1.0, 2.0, 3.0], [0.0, 1.0, 0.0]).unwrap();
        camera.frame_box([0.0; 3], [scale; 3], 0.1).unwrap().target_distance() / scale
    };
    assert_eq!([-20, 20].map(|power| distance(2_f32.powi(power))), [distance(1.0); 2]);
}

#[test]
fn bad_subjects_and_margins_are_errors() {
    let camera = Camera::looking_from(Z, Y).unwrap();
    assert_eq!(camera.frame_points([ORIGIN; 0], 0.1), Err(Error::Empty));
    assert!(matches!(camera.frame_points([Y, [f64::NAN; 3]], 0.1), Err(Error::NotFinite { .. })));
    assert!(matches!(
        camera.frame_points_around(Z, [Y, [f64::NAN; 3]], 0.1),
        Err(Error::NotFinite { .. })
    ));
    assert!(camera.frame_sphere(Z, -1.0, 0.1).is_err());
    for margin in [-0.1, 0.5, f64::NAN] {
        assert_eq!(camera.frame_box(Y, Z, margin), Err(Error::Margin));
    }
}
