use graver_scene::geometry::{Aabb, Plane, Sphere};
use graver_scene::nalgebra::{Point3, Rotation3, Vector3};
use graver_scene::projection::Angle;
use graver_scene::{Framing, Scene};

use crate::support::*;

#[test]
fn depth_of_a_tilted_plane_under_off_centre_intrinsics_is_analytic() {
    let (focal, principal) = ([210.0, 190.0], [61.25, 70.5]);
    let (rotation, translation) =
        (Rotation3::from_euler_angles(0.3, -0.2, 0.5), Vector3::new(0.2, -0.4, 6.0));
    let rows = [0, 1, 2]
        .map(|row| [rotation[(row, 0)], rotation[(row, 1)], rotation[(row, 2)], translation[row]]);
    let framing = Framing::default().with_intrinsics(focal, principal).with_extrinsics(rows);
    // z = x/2 + y/4, as a mesh and as an exact shape.
    let normal = Vector3::new(0.5, 0.25, -1.0).normalize();
    let mut exact = Scene::default();
    exact.add(Plane::new([0.0; 3], normal.cast::<f32>()).unwrap());
    let mesh = load("v -20 -20 -15\nv 20 -20 5\nv 20 20 15\nv -20 20 -5\nf 1 2 3 4\n", &[]).scene;

    for (scene, method) in
        [&exact, &mesh].into_iter().flat_map(|scene| METHODS.map(|method| (scene, method)))
    {
        let passes =
            renderer(method).passes(scene, &framing.view(scene, [160, 120]).unwrap()).unwrap();
        for (index, &depth) in passes.depth.iter().enumerate() {
            let (column, row) = ((index % 160) as f64, (index / 160) as f64);
            let ray = Vector3::new(
                (column - principal[0]) / focal[0],
                (row - principal[1]) / focal[1],
                1.0,
            );
            let wanted = (rotation * normal).dot(&translation) / (rotation * normal).dot(&ray);
            assert!(
                (f64::from(depth) / wanted - 1.0).abs() < 1e-4,
                "{method:?} at {column},{row}: {depth}, not {wanted}"
            );
            assert!((Vector3::from(passes.normals[index]).cast() - normal).norm() < 1e-4);
        }
    }
}

fn box_and_ball() -> Scene {
    let mut scene = Scene::default();
    scene.add(Aabb::cube([-1.5, 0.0, 0.0], 2.0).unwrap());
    scene.add(Sphere::new([1.5, 0.0, 0.0], 1.0).unwrap());
    scene
}

#[test]
fn the_passes_agree_and_are_zero_where_nothing_is_hit() {
    for method in METHODS {
        let passes = renderer(method).passes(&box_and_ball(), &front_view(6.1, 61)).unwrap();
        assert_eq!([0, 15, 30, 45].map(|x| passes.mask[30 * 61 + x]), [0, 1, 0, 2]);
        for index in 0..61 * 61 {
            let length = Vector3::from(passes.normals[index]).norm();
            let is_hit = passes.mask[index] != 0;
            assert!(if is_hit {
                passes.depth[index] > 8.99 && (length - 1.0).abs() < 1e-5
            } else {
                passes.depth[index] + length == 0.0
            });
        }
        assert_pixel(&passes.normal_picture(), [15, 30], [128, 128, 255, 255]);
        assert_pixel(&passes.depth_picture(), [15, 30], WHITE);
        assert_ne!(passes.mask_picture().pixel(15, 30), passes.mask_picture().pixel(45, 30));
    }
}

#[test]
fn picking_finds_the_object_triangle_and_point_in_the_scenes_coordinates() {
    let mut scene = box_and_ball();
    scene.add(
        load("v 0 2 0\nv 0 2 1\nv 0 3 0\nv -1 2 4\nv 1 2 4\nv 0 3 4\nf 1 2 3\nf 4 5 6\n", &[])
            .scene
            .objects()[0]
            .clone(),
    );
    let view = front_view(10.0, 100);
    let on_ball = scene.pick(&view, [71.0, 50.0]).unwrap().unwrap();
    assert_eq!((on_ball.object, on_ball.triangle), (1, None));
    assert!((on_ball.point - Point3::new(2.1, 0.0, 0.8)).norm() < 1e-5);
    assert!(
        (on_ball.normal - Vector3::new(0.6, 0.0, 0.8)).norm() < 1e-5
            && (on_ball.depth - 9.2).abs() < 1e-5
    );
    assert_eq!(
        scene.pick(&view, [51.0, 26.0]).unwrap().map(|pick| (pick.object, pick.triangle)),
        Some((2, Some(1)))
    );
    assert_eq!(scene.pick(&view, [5.0, 5.0]).unwrap(), None);
    assert_eq!(scene.pick(&view, [f32::NAN, 5.0]).unwrap(), None);

    let turned = view.turned([0.0, 1.0, 0.0], Angle::from_degrees(90.0));
    assert!(
        (scene.pick(&turned, [50.0, 50.0]).unwrap().unwrap().point - Point3::new(-2.5, 0.0, 0.0))
            .norm()
            < 1e-5
    );
}

/// An optimised build for AVX-512 once gave two faces' normals at once, in one pixel of each block.
#[test]
fn every_normal_of_a_box_lies_along_an_axis() {
    let mut scene = Scene::default();
    scene.add(Aabb::cube([0.0; 3], 1.0).unwrap());
    let view = Framing::default().view(&scene, [64, 48]).unwrap();
    for method in METHODS {
        let normals = renderer(method).passes(&scene, &view).unwrap().normals;
        let count = |wanted: [f32; 3]| {
            let is_near = |it: &&[f32; 3]| it.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-5);
            normals.iter().filter(is_near).count()
        };
        let faces = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(count);
        assert!(faces.iter().all(|&pixels| pixels > 100), "{method:?}: {faces:?}");
        assert_eq!(faces.iter().sum::<usize>() + count([0.0; 3]), normals.len(), "{method:?}");
    }
}
