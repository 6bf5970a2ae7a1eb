//! Bodies that rest on, slide along and run into a level.

use graver_geometry::nalgebra::{Isometry3, Matrix4, Point3, UnitQuaternion, Vector3};
use graver_geometry::{
    Aabb, Bvh, Capsule, ConvexHull, Instance, Mesh, Obb, Plane, Segment, Shape, Sphere,
};

use crate::support::{Random, aabb, ball, corners, cube, moved, soup, sphere, triangle};

#[path = "../../examples/character.rs"]
#[expect(dead_code, reason = "its `main` only prints")]
mod character;

/// A level square from −8 to 8, of `cells` × `cells` squares.
fn grid(cells: u8) -> Mesh {
    let at = |x: u8, z: u8| [x, 0, z].map(|it| f32::from(it) * 16.0 / f32::from(cells));
    let square = |x, z| {
        [[at(x, z), at(x, z + 1), at(x + 1, z)], [at(x + 1, z), at(x, z + 1), at(x + 1, z + 1)]]
    };
    let squares = (0..cells).flat_map(|x| (0..cells).flat_map(move |z| square(x, z)));
    moved(&soup(squares), |at| at - Vector3::new(8.0, 0.0, 8.0))
}

/// The same as boxes side by side, whose hidden sides reach up to the floor.
fn tiles() -> Mesh {
    let places = (-8..8i8).flat_map(|x| (-8..8i8).map(move |z| (f32::from(x), f32::from(z))));
    let tiles = places.map(|(x, z)| aabb([x, -1.0, z], [x + 1.0, 0.0, z + 1.0]).tessellate().mesh);
    soup(tiles.collect::<Vec<_>>().iter().flat_map(corners))
}

/// Shapes that stand on the point (0, 0, 0) of `pose`.
fn bodies(pose: Isometry3<f32>) -> [Box<dyn Shape>; 5] {
    let at = |x: f32, y: f32, z: f32| pose * Point3::new(x, y, z);
    let cone = [at(-0.5, 0.0, -0.5), at(0.5, 0.0, -0.5), at(0.0, 0.0, 0.5), at(0.0, 1.0, 0.0)];
    [
        Box::new(Sphere::new(at(0.0, 0.5, 0.0), 0.5).unwrap()),
        Box::new(Capsule::new(at(0.0, 0.5, 0.0), at(0.0, 1.5, 0.0), 0.5).unwrap()),
        Box::new(Capsule::new(at(-0.5, 0.5, 0.0), at(0.5, 0.5, 0.0), 0.5).unwrap()),
        Box::new(Obb::new(at(0.0, 0.5, 0.0), [1.0; 3], pose.rotation).unwrap()),
        Box::new(ConvexHull::new(cone).unwrap()),
    ]
}

#[test]
fn nothing_catches_on_the_joints_of_a_flat_floor() {
    let mut random = Random::new();
    let tilted = Isometry3::new(Vector3::new(30.0, -20.0, 10.0), Vector3::new(0.3, 0.5, -0.2));
    for (floor, pose) in [grid(4), grid(64), tiles()]
        .iter()
        .flat_map(|it| [(it, Isometry3::identity()), (it, tilted)])
    {
        let floor = Bvh::new(&floor.transformed(&pose.to_matrix()).unwrap());
        let up = pose * Vector3::y();
        for (round, sunk) in (0..24).zip([0.0, 1e-6, 1e-3, 0.01].into_iter().cycle()) {
            // Half the rounds start exactly at a joint, and head straight across it.
            let snap = |it: f32| if round < 12 { it.round() / 2.0 } else { it };
            let (start, heading) =
                (random.vector().map(|it| snap(it * 3.0)), random.vector().map(snap));
            let along = pose * Vector3::new(heading.x + 1.0, 0.0, heading.z);
            for body in bodies(pose * Isometry3::translation(start.x, -sunk, start.z)) {
                for velocity in [along, along + up, along + up * 1e-3, up] {
                    assert_eq!(
                        floor.impact(&*body, velocity, 2.0),
                        None,
                        "round {round}, {velocity}"
                    );
                }
                for fall in [0.01, 0.5, 1.0, 3.0] {
                    let (_, contact) = floor.impact(&*body, along - up * fall, 2.0).unwrap();
                    assert!(
                        contact.t < 1e-3 && contact.normal.dot(&up) > 0.9999,
                        "round {round}: {contact:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_mesh_slides_over_a_floor_too() {
    let (floor, crate_) = (Bvh::new(&tiles()), Bvh::new(&cube()));
    for height in [1.0, 0.999] {
        let resting = Instance::new(&crate_, Isometry3::translation(0.0, height, 0.3)).unwrap();
        assert_eq!(floor.impact(&resting, [1.0, 0.0, 0.2], 5.0), None);
        assert_eq!(floor.impact(&resting, [1.0, 1.0, 0.2], 5.0), None);
        assert_eq!(floor.impact(&resting, [1.0, 0.1, 0.0], 5.0), None);
        let (_, contact) = floor.impact(&resting, [1.0, -1.0, 0.2], 5.0).unwrap();
        assert_eq!((contact.t, contact.normal), (0.0, Vector3::y()));
    }
}

#[test]
fn a_mesh_is_stopped_where_it_first_touches_however_thin_its_triangles() {
    let (down, pad) = ([0.0, -1.0, 0.0], moved(&grid(1), |at| at / 16.0));
    let plates = soup(corners(&pad).chain(corners(&moved(&pad, |at| at + Vector3::y()))));
    let (pebble, plain) = (moved(&ball(32), |at| at * 0.01), moved(&grid(1), |at| at * 1250.0));
    for (body, ground) in [(cube(), cube()), (cube(), pad), (plates, grid(1)), (pebble, plain)] {
        let (body, ground) = (Bvh::new(&body), Bvh::new(&ground));
        let above = Instance::new(&body, Isometry3::translation(0.0, 5.0, 0.0)).unwrap();
        let ((_, touch), (_, stop)) =
            (ground.sweep(&above, down, 9.0).unwrap(), ground.impact(&above, down, 9.0).unwrap());
        assert_eq!((stop.t, stop.normal.y), (touch.t, 1.0));
    }

    // A cup comes down over a post, which is inside its hull long before they touch.
    let cup =
        Bvh::new(&soup(corners(&cube()).filter(|corners| corners.iter().any(|at| at[1] > 0.0))));
    let post = Bvh::new(&aabb([-0.2, -9.0, -0.2], [0.2, 0.0, 0.2]).tessellate().mesh);
    let above = Instance::new(&cup, Isometry3::translation(0.0, 5.0, 0.0)).unwrap();
    assert_eq!(post.impact(&above, down, 9.0).map(|(_, it)| (it.t, it.normal.y)), Some((6.0, 1.0)));
}

#[test]
fn a_box_that_just_clears_a_vertex_is_not_stopped() {
    let turn = UnitQuaternion::from_euler_angles(0.0, 0.5, 0.0);
    let body =
        Obb::new([1.567_008_1f32, 0.916_375_9, 0.140_455_87], [0.8, 1.8, 0.8], turn).unwrap();
    let ground = triangle([
        [2.0, 0.017_015_425, 0.0],
        [3.0, 0.015_179_295, 1.0],
        [3.0, 0.006_655_430_4, 0.0],
    ]);
    assert_eq!(body.impact([0.062_864_75, 0.001_219_252_6, -0.073_116_61], &ground), None);
}

#[test]
fn a_low_step_still_stops_a_sliding_body() {
    let step = aabb([3.0, 0.0, -8.0], [4.0, 0.01, 8.0]).tessellate().mesh;
    let level = Bvh::new(&soup(corners(&grid(16)).chain(corners(&step))));
    let (_, contact) = level.impact(&aabb([0.0; 3], [1.0; 3]), [1.0, 0.0, 0.0], 9.0).unwrap();
    assert_eq!((contact.t, contact.normal), (2.0, -Vector3::x()));
    for body in bodies(Isometry3::identity()) {
        assert!((2.0..3.0).contains(&level.impact(&*body, [1.0, 0.0, 0.0], 9.0).unwrap().1.t));
    }
}

#[test]
fn a_ball_rolls_on_every_kind_of_floor() {
    let mut random = Random::new();
    for _ in 0..200 {
        let pose = Isometry3::new(random.vector() * 50.0, random.vector() * 3.0);
        let at = |x: f32, y: f32, z: f32| pose * Point3::new(x, y, z);
        let top = [at(-9.0, 0.0, -9.0), at(0.0, 0.0, 9.0), at(9.0, 0.0, -9.0)];
        let (up, ball) = (pose * Vector3::y(), Sphere::new(at(0.0, 1.0, 0.0), 1.0).unwrap());
        let floors: [Box<dyn Shape>; 4] = [
            Box::new(Plane::new(at(0.0, 0.0, 0.0), up).unwrap()),
            Box::new(graver_geometry::Triangle::new(top[0], top[1], top[2]).unwrap()),
            Box::new(Obb::new(at(0.0, -1.0, 0.0), [9.0, 2.0, 9.0], pose.rotation).unwrap()),
            Box::new(ConvexHull::new(top.into_iter().chain([at(0.0, -3.0, 0.0)])).unwrap()),
        ];
        let along = pose * Vector3::new(random.number(), 0.0, 1.0);
        for floor in floors {
            assert_eq!([ball.impact(along, &*floor), ball.impact(along + up, &*floor)], [None; 2]);
            assert!(ball.impact(along - up, &*floor).unwrap().t < 1e-4);
        }
    }
}

#[test]
fn nothing_tunnels_through_a_joint_at_any_speed() {
    let wall = Bvh::new(&grid(16));
    let thin: [Box<dyn Shape>; 4] = [
        Box::new(sphere([0.0, 5.0, 0.0], 0.0)),
        Box::new(sphere([0.0, 5.0, 0.0], 1e-7)),
        Box::new(Segment::new([1.0, 5.0, 0.5], [1.0, 6.0, 0.5]).unwrap()),
        Box::new(Obb::new([0.0, 5.5, 0.0], [1.0, 1.0, 0.0], UnitQuaternion::identity()).unwrap()),
    ];
    for (shape, speed) in thin.iter().flat_map(|it| [1e-20, 1.0, 1e20].map(|speed| (it, speed))) {
        let velocity = [0.0, -speed, 0.0];
        for found in [
            wall.sweep(&**shape, velocity, f32::INFINITY),
            wall.impact(&**shape, velocity, f32::INFINITY),
        ] {
            assert!((found.unwrap().1.t * speed - 5.0).abs() < 1e-5);
        }
    }
}

#[test]
fn the_character_climbs_the_stairs_and_follows_a_wall() {
    let level = Bvh::new(&character::level().unwrap());
    let (mut feet, mut highest) = (Point3::new(-2.0, 0.0, 0.0), 0f32);
    for frame in 0..400 {
        let (by, before) = (Vector3::new(0.1, 0.0, if frame < 80 { 0.0 } else { 0.05 }), feet);
        character::walk(&level, &mut feet, by, 0.15).unwrap();
        highest = highest.max(feet.y);
        assert!(before.z > 9.5 || (feet.z - before.z - by.z).abs() < 1e-4, "it stuck at {feet}");
    }
    assert!((highest - 2.0).abs() < 1e-4 && (feet - Point3::new(9.6, 0.0, 9.6)).norm() < 1e-3);
}

#[test]
fn the_character_never_ends_inside_the_level_or_falls_through() {
    let (room, mut random) = (character::level().unwrap(), Random::new());
    let stairs =
        room.positions()[24..].chunks(24).map(|it| Aabb::from_points(it.to_vec()).unwrap());
    let blocks: Vec<_> = stairs.collect();
    // Beside the example's stairs: a boulder, and a slab that leaves a narrow wedge over the floor.
    let boulder = moved(&ball(32), |at| at * 2.0 + Vector3::new(-5.0, 1.0, -5.0));
    let tilt = Matrix4::new_rotation(Vector3::x() * -0.3).prepend_scaling(0.4);
    let slab = grid(40).transformed(&tilt.append_translation(&[-5.0, 1.5, 5.0].into())).unwrap();
    let mesh = soup(corners(&room).chain(corners(&boulder)).chain(corners(&slab)));
    let (level, inside) =
        (Bvh::new(&mesh), Aabb::new([-9.61, -1e-3, -9.61], [9.61, 6.21, 9.61]).unwrap());
    let (mut feet, mut travelled) = (Point3::new(-2.0, 0.0, 0.0), 0.0);
    for step in 0..100_000 {
        let speed = if step % 8 == 0 { 1e5f32.powf(random.number()) * 10.0 } else { 1.0 };
        let (by, before) = (random.vector() * speed, feet);
        character::walk(&level, &mut feet, by, 10f32.powf(random.number() * 2.0)).unwrap();
        travelled += (feet - before).norm();

        let [low, high] = character::body(feet).unwrap().ends();
        let thinner = Capsule::new(low, high, 0.399).unwrap();
        assert!(inside.contains(feet), "step {step} left the room for {feet}");
        assert!(
            !blocks.iter().any(|block| block.overlaps(&thinner)),
            "step {step} ended at {feet}"
        );
        assert!(
            (low - Point3::new(-5.0, 1.0, -5.0)).norm() > 2.0,
            "step {step} entered the boulder"
        );
        assert!(!level.overlaps(&thinner), "step {step} ended at {feet}");
    }
    assert!(travelled > 50_000.0, "it only went {travelled}");
}
