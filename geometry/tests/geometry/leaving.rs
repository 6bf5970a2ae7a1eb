//! Rays that leave a surface, and what a hit says of it.

use graver_geometry::nalgebra::{self, Isometry3, Matrix4, Point3, UnitQuaternion, Vector3};
use graver_geometry::{
    Aabb, Bvh, Capsule, ConvexHull, Hit, Instance, InstanceTree, Obb, Plane, Ray, Real, Side,
    Sphere, Triangle,
};

use crate::support::{CORNER, Random, assert_near, ball, cube, moved, ray, soup};

#[path = "../../examples/path_tracer.rs"]
#[expect(dead_code, reason = "its `main` only saves the picture")]
mod path_tracer;

/// A direction on the side of `normal`, anywhere from steep to within 1e-5 of the surface.
fn outward(random: &mut Random, normal: Vector3<f32>) -> Vector3<f32> {
    normal.cross(&random.vector()).normalize() + normal * 1e3f32.powf(random.number() - 0.66)
}

#[test]
fn no_ray_hits_the_triangle_that_it_leaves() {
    let (mut random, mut bounces) = (Random::new(), 0);
    for (size, distance) in
        [(1.0, 0.0), (1.0, 1e3), (1.0, 1e4), (1e-6, 0.0), (1e6, 0.0), (1e3, 1e6)]
    {
        for round in 0..3000 {
            let (center, width) = (random.vector() * distance, [1.0, 0.01][round % 2]);
            let [a, b] = [(); 2].map(|()| center + random.vector() * size);
            let mesh = soup([[a, b, b + random.vector() * size * width].map(Into::into)]);
            let stretch =
                Matrix4::new_nonuniform_scaling(&random.vector().map(|it| 10f32.powf(it)));
            let matrix = Isometry3::new(random.vector() * distance, random.vector() * 3.0)
                .to_matrix()
                * stretch;
            let bvh = Bvh::new(&mesh);
            let tree = InstanceTree::new([Instance::new(&bvh, matrix).unwrap()]).unwrap();

            let inside =
                mesh.positions().iter().map(|&it| Vector3::from(it) / 3.0).sum::<Vector3<f32>>();
            let eye = inside + random.vector() * size * 100.0;
            let Some(hit) = bvh.closest_hit(&Ray::new(eye, inside - eye).unwrap()) else {
                continue;
            };
            let (plain, placed) =
                (mesh.surface(&hit).unwrap(), tree.get(0).unwrap().surface(&mesh, &hit).unwrap());
            for side in [1.0, -1.0] {
                let away = plain.ray(outward(&mut random, plain.normal * side)).unwrap();
                assert!(!bvh.any_hit(&away), "{size} at {distance}: {away:?}");
                assert!((away.origin() - plain.point).norm() < 5e-6 * size + 5e-7 * distance);
                let away = placed.ray(outward(&mut random, placed.normal * side)).unwrap();
                assert!(!tree.any_hit(&away), "{size} at {distance}: {away:?}");
                bounces += 2;
            }
        }
    }
    assert!(bounces > 65_000, "{bounces}");
}

fn leave_each_shape<T: Real>(distance: f32) {
    let (mut random, mut count) = (Random::new(), 0);
    let cast = |vector: Vector3<f32>| vector.map(|it| nalgebra::convert::<f64, T>(it.into()));
    for _ in 0..1500 {
        let center = cast(random.vector() * distance);
        let [a, b, c, d] = [(); 4].map(|()| center + cast(random.vector()) / T::pi());
        let (size, turn) =
            (cast(random.vector().abs()), UnitQuaternion::new(cast(random.vector())));
        type Intersect<T> = Box<dyn Fn(&Ray<T>) -> Option<Hit<T>>>;
        macro_rules! intersects {
            ($($shape:expr),*) => { [$({ let it = $shape.unwrap(); Box::new(move |ray: &_| it.intersect(ray)) as Intersect<T> }),*] };
        }
        for intersect in intersects![
            Plane::new(a, size),
            Triangle::new(a, b, c),
            Sphere::new(center, size.x),
            Aabb::from_center(center, size),
            Obb::new(center, size, turn),
            Capsule::new(a, b, size.x),
            ConvexHull::new([a, b, c, d])
        ] {
            let toward = cast(random.vector() * 30.0);
            let Some(hit) = intersect(
                &Ray::new((a + b + c) / (T::one() + T::one() + T::one()) - toward, toward).unwrap(),
            ) else {
                continue;
            };
            let normal = hit.normal.map(|it| nalgebra::convert_unchecked::<T, f64>(it) as f32);
            let away = hit.ray(cast(outward(&mut random, normal))).unwrap();
            assert_eq!(intersect(&away), None, "{hit:?}");
            count += 1;
        }
    }
    assert!(count > 7000, "{count}");
}

#[test]
fn no_ray_hits_the_convex_shape_that_it_leaves() {
    for distance in [0.0, 1e3] {
        leave_each_shape::<f32>(distance);
        leave_each_shape::<f64>(distance);
    }
}

#[test]
fn a_refracted_ray_finds_the_far_side_and_a_shadow_ray_ends_at_its_light() {
    let (glass, down) = (Sphere::new([1000.0; 3], 1.0).unwrap(), [0.0, -1.0, 0.0]);
    let hit = glass.intersect(&ray([1000.0, 1009.0, 1000.0], down)).unwrap();
    let exit = glass.intersect(&hit.ray(down).unwrap()).unwrap();
    assert_eq!((exit.side, exit.point.y), (Side::Back, 999.0));
    let shadow = hit.ray_to([1003.0; 3]).unwrap();
    assert_eq!((shadow.at(1.0), shadow.range()), ([1003.0; 3].into(), 0.0..=1.0));
    assert!(hit.ray([0.0; 3]).is_err());
}

#[test]
fn a_surface_has_a_normal_and_blends_attributes() {
    let mesh = soup([CORNER]);
    let hit = Bvh::new(&mesh).closest_hit(&ray([0.25, 0.5, -1.0], [0.0, 0.0, 1.0])).unwrap();
    let surface = mesh.surface(&hit).unwrap();
    assert_eq!((surface.point, surface.normal), ([0.25, 0.5, 0.0].into(), Vector3::z()));
    assert_eq!(surface.interpolate(&[[4.0], [8.0], [16.0]]), Some([11.0]));
    assert_eq!(surface.interpolate(&[[4.0], [8.0]]), None);
    assert_eq!(soup([]).surface(&hit), None);

    // A mirrored and squashed copy has the normals of the mesh that is made that way.
    let matrix =
        Matrix4::new_nonuniform_scaling(&[-3.0, 1.0, 0.5].into()).append_translation(&Vector3::y());
    for mesh in [ball(16), moved(&cube(), |at| at + at.yzx() / 2.0)] {
        let (bvh, baked) = (Bvh::new(&mesh), mesh.transformed(&matrix).unwrap());
        let tree = InstanceTree::new([Instance::new(&bvh, matrix).unwrap()]).unwrap();
        let ray = Ray::between([5.0, 4.0, 3.0], Point3::new(0.1, 1.0, 0.0)).unwrap();
        let (index, hit) = tree.closest_hit(&ray).unwrap();
        let surface = tree.get(index).unwrap().surface(&mesh, &hit).unwrap();
        assert_near(surface.point, ray.at(hit.t), 1e-5);
        assert_near(surface.normal, baked.triangle(hit.triangle).unwrap().normal().unwrap(), 1e-5);
    }
}

#[test]
fn the_path_tracer_has_no_self_hit_near_or_far() {
    let [near, far] = [0.0, 1e4].map(|distance| {
        let (pixels, counts) = path_tracer::render([80, 50], 8, distance).unwrap();
        assert!(
            counts.rays > 65_000 && counts.self_hits == 0,
            "{} of {}",
            counts.self_hits,
            counts.rays
        );
        pixels.iter().map(|&it| f32::from(it)).sum::<f32>() / pixels.len() as f32
    });
    assert!((near - far).abs() < 0.5 && (100.0..200.0).contains(&near), "{near}, {far}");
}
