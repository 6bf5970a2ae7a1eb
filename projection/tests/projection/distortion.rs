use graver_projection::nalgebra::{Point2, Vector3};
use graver_projection::{Distortion, Error, Intrinsics};
use proptest::prelude::*;

use crate::*;

#[test]
fn points_land_where_opencv_puts_them_and_come_back() {
    let lens =
        Intrinsics::from_opencv([520.0, 510.0], [322.25, 236.5], viewport(640, 480)).unwrap();
    let points = [[0.9, -0.5, 2.0], [-0.7, 0.45, 1.1], [0.05, 0.3, 4.0]];
    // From `projectPoints` and `fisheye.projectPoints` of OpenCV 5.1.0.
    let cases = [
        (
            Distortion::from_opencv(&[-0.28, 0.09, 0.0012, -0.0007, -0.011]),
            [
                [539.93395733, 117.99977312],
                [34.46789122, 418.16394849],
                [328.73844954, 274.69795154],
            ],
        ),
        (
            Distortion::from_opencv(&[0.9, -0.3, -0.002, 0.001, 0.05, 1.2, -0.1, 0.02]),
            [
                [540.23965547, 117.52836849],
                [38.82685268, 414.80061403],
                [328.73997983, 274.66744767],
            ],
        ),
        (
            Distortion::fisheye([-0.04, 0.012, -0.006, 0.0009]),
            [[536.5143171, 119.75341697], [43.22903026, 412.42118834], [328.73602532, 274.6677644]],
        ),
    ];
    for (distortion, pixels) in cases {
        let distortion = distortion.unwrap();
        for (point, pixel) in points.into_iter().zip(pixels) {
            assert_near(distortion.project(&lens, point).unwrap(), pixel, 1e-9);
            assert_near(distortion.unproject(&lens, pixel).unwrap() * point[2], point, 1e-9);
            assert_eq!(distortion.project(&lens, -Vector3::from(point)), None);
        }
    }
}

#[test]
fn nothing_shows_past_the_fold() {
    // r − r³/3 is greatest at r = 1, where it is 2/3.
    let barrel = Distortion::from_opencv(&[-1.0 / 3.0, 0.0, 0.0, 0.0]).unwrap();
    assert_near([barrel.max_angle().degrees()], [45.0], 1e-12);
    assert_eq!(barrel.distort([0.0, 1.001]), None);
    assert_eq!(barrel.undistort([0.667, 0.0]), None);
    assert!(barrel.undistort([0.6666, 0.0]).is_some_and(|it| 0.98 < it.x && it.x < 1.0));

    // The denominator 1 − r² vanishes at r = 1.
    let pole = Distortion::from_opencv(&[0.0, 0.0, 0.0, 0.0, 0.0, -1.0, 0.0, 0.0]).unwrap();
    assert_near([pole.max_angle().degrees()], [45.0], 1e-12);
    assert_near(pole.undistort([3.75 / 4.0, 0.0]).unwrap(), [0.6, 0.0], 1e-12);

    let equidistant = Distortion::fisheye([0.0_f32; 4]).unwrap();
    assert!(equidistant.undistort([1.5, 0.0]).is_some_and(|it| (it.x - 14.101).abs() < 1e-2));
    assert_eq!(equidistant.undistort([1.6, 0.0]), None);
    assert_eq!(equidistant.undistort([0.0; 2]), Some(Point2::origin()));
}

#[test]
fn bad_numbers_are_refused() {
    assert!(matches!(
        Distortion::from_opencv(&[0.1; 6]),
        Err(Error::CoefficientCount { count: 6, .. })
    ));
    assert!(Distortion::fisheye([0.0, f64::NAN, 0.0, 0.0]).is_err());
    let mild = Distortion::from_opencv(&[0.1, 0.0, 0.0, 0.0, 0.0]).unwrap();
    assert_eq!(mild.coefficients(), [0.1, 0.0, 0.0, 0.0]);
    for bad in [f64::NAN, f64::INFINITY, 1e300] {
        assert_eq!((mild.distort([bad, 0.0]), mild.undistort([bad, 0.0])), (None, None));
    }
}

proptest! {
    #![proptest_config(Config { cases: 2000, ..seeded() })]

    #[test]
    fn undistorting_undoes_distorting(
        k in prop::array::uniform6(-0.5..0.5),
        p in prop::array::uniform2(-0.002..0.002),
        model in 0..3,
        share in 0.0..0.9_f64,
        turn in 0.0..6.3_f64,
    ) {
        let all: [f64; 8] = [k[0], k[1], p[0], p[1], k[2], k[3], k[4], k[5]];
        let distortion = match model {
            0 => Distortion::fisheye([k[0], k[1], k[2], k[3]]),
            1 => Distortion::from_opencv(&all[..5]),
            _ => Distortion::from_opencv(&all),
        }.unwrap();
        let radius = (share * distortion.max_angle().radians().min(1.3)).tan();
        let point = [radius * turn.cos(), radius * turn.sin()];
        assert_near(distortion.undistort(distortion.distort(point).unwrap()).unwrap(), point, 1e-9);
    }
}
