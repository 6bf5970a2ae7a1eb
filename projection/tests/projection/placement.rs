use graver_projection::nalgebra::Vector3;
use graver_projection::{Error, Placement, Projector, Wrap};

use crate::{ORIGIN, X, Y, Z, assert_near, degrees};

#[derive(Default)]
struct Model {
    positions: Vec<[f64; 3]>,
    triangles: Vec<[u32; 3]>,
}

impl Model {
    /// Adds the surface that a function makes of the unit square.
    fn with_patch(
        mut self,
        [columns, rows]: [u32; 2],
        surface: impl Fn(f64, f64) -> [f64; 3],
    ) -> Self {
        for cell in 0..columns * rows {
            let first = self.positions.len() as u32;
            self.positions.extend([[0, 0], [1, 0], [1, 1], [0, 1]].map(|[x, y]| {
                surface(
                    f64::from(cell % columns + x) / f64::from(columns),
                    f64::from(cell / columns + y) / f64::from(rows),
                )
            }));
            self.triangles.extend([[0, 1, 2], [0, 2, 3]].map(|corners| corners.map(|i| first + i)));
        }
        self
    }

    /// Adds a wall about the vertical line through (3, 0, −2), from y = 0 to 10.
    fn with_wall(self, sides: u32, radius: impl Fn(f64) -> f64) -> Self {
        self.with_patch([sides, 5], |u, v| {
            let (sin, cos) = degrees(u * 360.0).sin_cos();
            [3.0 + radius(v) * sin, v * 10.0, radius(v) * cos - 2.0]
        })
    }

    /// Adds a ring that stands out from that wall at this bearing from +Z.
    fn with_handle(self, bearing: f64) -> Self {
        let (across, ahead) = degrees(bearing).sin_cos();
        self.with_patch([24, 8], |u, v| {
            let ((sin, cos), (side, swell)) =
                (degrees(u * 360.0).sin_cos(), degrees(v * 360.0).sin_cos());
            let (ring, side) = (3.0 + 0.5 * swell, 0.5 * side);
            let out = 4.5 + ring * cos.abs();
            [3.0 + out * across + side * ahead, 5.0 + ring * sin, out * ahead - side * across - 2.0]
        })
    }

    fn with_ball(self) -> Self {
        self.with_patch([64, 32], |u, v| {
            let ((x, z), (ring, y)) = (degrees(u * 360.0).sin_cos(), degrees(v * 180.0).sin_cos());
            [3.0 + 4.0 * x * ring, 5.0 + 4.0 * y, 4.0 * z * ring - 2.0]
        })
    }

    fn place(&self, placement: Placement<f64>) -> Result<Projector<f64>, Error> {
        placement.projector(2.0, &self.positions, &self.triangles)
    }
}

fn wrapped(wrap: Wrap) -> Placement<f64> {
    Placement::default().with_wrap(wrap)
}

fn plate() -> Model {
    Model::default().with_patch([1, 1], |u, v| [10.0 * u, 10.0 * v, 0.0])
}

#[test]
fn handles_move_neither_the_axis_nor_the_radius() {
    for bearings in [&[90.0][..], &[0.0], &[37.0], &[180.0], &[90.0, 270.0]] {
        let body = Model::default().with_wall(50, |_| 4.0).with_wall(50, |_| 3.6);
        let mug = bearings.iter().fold(body, |mug, &bearing| mug.with_handle(bearing));
        for triangles in [&mug.triangles[..], &[]] {
            let label = wrapped(Wrap::Cylinder).projector(2.0, &mug.positions, triangles).unwrap();
            assert_near(label.origin(), [3.0, 5.0, -2.0], 0.01);
            assert_near([label.radius()], [4.0], 0.005);
            assert!((5.0..8.0).contains(&label.size()[0]) && label.front() == Vector3::z());
        }
    }
}

#[test]
fn a_handle_does_not_move_a_sphere() {
    let label =
        Model::default().with_ball().with_handle(70.0).place(wrapped(Wrap::Sphere)).unwrap();
    assert_near(label.origin(), [3.0, 5.0, -2.0], 0.01);
    assert_near([label.radius()], [4.0], 0.01);
}

#[test]
fn the_middle_lands_on_the_line_through_at_where_the_radius_is_measured() {
    let vase = Model::default().with_wall(96, |v| 2.0 + 4.0 * v);
    let label =
        vase.place(wrapped(Wrap::Cylinder).with_at([6.0, 7.5, -50.0]).with_height(1.0)).unwrap();
    assert_near([label.radius()], [5.0], 0.002);
    assert_near(label.unproject([0.5, 0.5], 0.0), [6.0, 7.5, 2.0], 0.005);
    assert_eq!(label.size(), [2.0, 1.0]);

    let label = Model::default()
        .with_ball()
        .place(wrapped(Wrap::Sphere).with_from(X).with_at([0.0, 7.0, -1.0]))
        .unwrap();
    assert_near(label.unproject([0.5, 0.5], 0.0), [3.0 + 11_f64.sqrt(), 7.0, -1.0], 0.005);
    assert!(label.right().y.abs() < 1e-12, "the text is not level");
}

#[test]
fn fitted_artwork_stays_on_the_surface_that_faces_it() {
    assert_eq!(plate().place(Placement::default()).unwrap().size(), [8.0, 4.0]);
    let beside_the_edge = plate().place(Placement::default().with_at([8.0, 5.0, 0.0])).unwrap();
    assert_near(beside_the_edge.size(), [3.2, 1.6], 1e-12);

    for turn in [0.0, 30.0, 90.0] {
        let turned = Placement::default().with_rotation(degrees(turn));
        let corner = Model::default().with_ball().place(turned).unwrap().unproject([0.0, 0.0], 0.0);
        assert!((2.6..3.3).contains(&(corner.x - 3.0).hypot(corner.y - 5.0)));
        let on_plate = plate().place(turned).unwrap();
        for corner in [[0.0, 0.0], [1.0, 0.0]].map(|at| on_plate.unproject(at, 0.0)) {
            assert!((0.9..9.1).contains(&corner.x) && (0.9..9.1).contains(&corner.y));
        }
    }
}

#[test]
fn z_up_models_have_their_front_at_minus_y() {
    let (ball, z_up) = (Model::default().with_ball(), Placement::default().with_up(Z));
    let front = ball.place(z_up).unwrap();
    assert_eq!(
        [front.right(), front.up(), front.front()],
        [X, Z, [0.0, -1.0, 0.0]].map(Vector3::from)
    );
    assert_eq!(ball.place(z_up.with_from(Z)).unwrap().up(), Vector3::y());
}

#[test]
fn a_placement_survives_a_change_of_origin_and_precision() {
    let survey = Placement::default().with_at([5e8 + 1.25, 2.0, 0.0]).with_rotation(degrees(90.0));
    let local = survey.relative_to([5e8, 0.0, 0.0]).cast::<f32>().with_width(1.0);
    let projector = local.projector(1.0, &[[0.0; 3]], &[]).unwrap();
    assert_eq!(
        (projector.origin(), projector.right()),
        ([1.25, 2.0, 0.0].into(), [0.0, 1.0, 0.0].into())
    );
}

#[test]
fn unused_positions_do_not_count_and_bad_input_is_an_error() {
    let (mut stray, plain) = (plate(), Placement::default());
    stray.positions.push([f64::NAN, 1e9, 0.0]);
    assert_eq!(stray.place(plain), plate().place(plain));
    stray.triangles.push([0, 1, 4]);
    assert!(matches!(stray.place(plain), Err(Error::NotFinite { .. })));
    stray.triangles.push([0, 1, 5]);
    assert!(matches!(stray.place(plain), Err(Error::Index { index: 5, count: 5, .. })));

    assert_eq!(Model::default().place(plain), Err(Error::Empty));
    assert_eq!(plate().place(plain.with_from(X)), Err(Error::TooThin));
    assert_eq!(plate().place(wrapped(Wrap::Cylinder)), Err(Error::TooThin));
    assert_eq!(plate().place(wrapped(Wrap::Cylinder).with_from(Y)), Err(Error::AlongAxis));
    assert!(
        plate().place(plain.with_from(ORIGIN)).is_err()
            && plate().place(plain.with_width(0.0)).is_err()
    );
}

#[test]
fn the_inside_of_a_ring_is_found_off_the_centre_of_its_outline() {
    let ring = Model::default().with_wall(200, |_| 4.0).with_patch([200, 1], |u, v| {
        let (sin, cos) = degrees(u * -360.0).sin_cos();
        [3.6 + 3.0 * sin, v * 10.0, 3.0 * cos - 2.0]
    });
    let inside = Placement::default().with_inside(true).with_width(4.0);
    let label = ring.place(inside).unwrap();
    assert_near(label.origin(), [3.6, 5.0, -2.0], 0.01);
    assert_near(label.unproject([0.5, 0.5], 0.0), [3.6, 5.0, -5.0], 0.01);
    // To a reader at the centre, it starts on the left.
    let start = label.unproject([0.0, 0.0], 0.5);
    assert_near(
        start,
        [3.6 - 2.5 * (2.0_f64 / 3.0).sin(), 6.0, -2.0 - 2.5 * (2.0_f64 / 3.0).cos()],
        0.01,
    );
    assert_near(label.project(start), [0.0, 0.0], 1e-9);
    assert_near(
        [label.height(start), label.outward(start).dot(&label.ray([0.0; 2]).1)],
        [0.5, -1.0],
        1e-9,
    );

    let aside = ring.place(inside.with_at([5.4, 7.0, 0.0])).unwrap();
    assert_near(aside.unproject([0.5, 0.5], 0.0), [5.4, 7.0, -4.4], 0.01);
    assert_eq!(Model::default().with_wall(50, |_| 4.0).place(inside), Err(Error::NoInnerWall));
}

#[test]
fn mirroring_swaps_left_and_right_before_the_artwork_is_turned() {
    let placement = Placement::default().with_width(4.0).with_rotation(degrees(30.0));
    let [plain, mirrored] =
        [false, true].map(|it| plate().place(placement.with_mirror(it)).unwrap());
    let point = plain.unproject([0.1, 0.3], 0.0);
    assert_near(mirrored.project(point), [0.9, 0.3], 1e-9);
    assert_near(mirrored.unproject([0.9, 0.3], 0.0), point.into(), 1e-9);
}

/// The faces of a box from zero to `size`, moved by `place`.
fn with_box(model: Model, size: [f64; 3], place: impl Fn([f64; 3]) -> [f64; 3]) -> Model {
    (0..6).fold(model, |model, face| {
        model.with_patch([1, 1], |u, v| {
            let mut unit = if face < 3 { [0.0, v, u] } else { [1.0, u, v] };
            unit.rotate_right(face % 3);
            place([0, 1, 2].map(|axis| unit[axis] * size[axis]))
        })
    })
}

#[test]
fn the_automatic_side_is_the_largest_face_however_the_model_lies() {
    use graver_projection::nalgebra::Rotation3;
    for angles in [[0.0; 3], [0.0, 90.0, 0.0], [0.0, 25.0, 0.0], [20.0, -35.0, 15.0]] {
        let [x, y, z] = angles.map(f64::to_radians);
        let turn = Rotation3::from_euler_angles(x, y, z);
        let tag =
            with_box(Model::default(), [60.0, 3.0, 20.0], |at| (turn * Vector3::from(at)).into());
        let label = tag.place(Placement::default().with_auto_side()).unwrap();
        assert_near([label.front().dot(&(turn * Vector3::y())).abs()], [1.0], 1e-9);
        assert_near([label.right().dot(&(turn * Vector3::x())).abs()], [1.0], 1e-9);
        let [along, _, across] = (turn.inverse() * label.origin()).into();
        assert_near([along, across, label.size()[1]], [30.0, 10.0, 16.0], 0.5);
        assert!(label.front().y > 0.0 || angles[0] != 0.0);
    }
}

#[test]
fn the_automatic_place_keeps_clear_of_a_rib_that_is_thinner_than_its_grid() {
    let tag = with_box(Model::default(), [60.0, 3.0, 30.0], |at| at);
    let top = with_box(tag, [0.01, 0.3, 30.0], |[x, y, z]| [x + 20.1, y + 3.0, z]);
    let both = with_box(top, [0.01, 0.3, 30.0], |[x, y, z]| [x + 30.1, y - 0.3, z]);
    let label = both.place(Placement::default().with_auto_side()).unwrap();
    assert_eq!(label.front(), Vector3::y());
    assert_near([label.origin().x, label.size()[0]], [40.0, 32.0], 1.0);
}
