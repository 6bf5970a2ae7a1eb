//! Values that come from and go to glam, mint and serde.

#[cfg(feature = "glam-0_34")]
#[test]
fn glam_values_go_in_and_come_out() {
    use glam::{Affine3A, Quat, Vec3};
    use graver_geometry::glam_0_34::{ToGlam, ToNalgebra};
    use graver_geometry::{Bvh, Instance, Obb, Ray};

    let (turn, shift) =
        (Quat::from_rotation_y(0.3) * Quat::from_rotation_x(0.5), Vec3::new(1.0, 2.0, 3.0));
    let pose = Affine3A::from_rotation_translation(turn, shift);
    let obb = Obb::new(shift.to_nalgebra(), [2.0; 3], turn.to_nalgebra()).unwrap();
    assert!(obb.corners()[7].to_glam().distance(pose.transform_point3(Vec3::ONE)) < 1e-6);
    assert_eq!(obb.rotation().to_glam(), turn);
    let hit =
        obb.intersect(&Ray::new(shift.to_nalgebra(), (turn * Vec3::X).to_nalgebra()).unwrap());
    assert!(hit.unwrap().normal.to_glam().distance(turn * Vec3::X) < 1e-6);
    let bvh = Bvh::new(&crate::support::cube());
    assert_eq!(Instance::new(&bvh, pose.to_nalgebra()).unwrap().transform().to_glam(), pose.into());
}

#[cfg(feature = "mint")]
#[test]
fn mint_values_go_in_and_come_out() {
    let ball = graver_geometry::Sphere::new(mint::Point3::from([1.0, 2.0, 3.0]), 1.0).unwrap();
    let wall = graver_geometry::Plane::new([5.0, 0.0, 0.0], mint::Vector3::from([1.0, 0.0, 0.0]));
    let contact = ball.sweep(mint::Vector3::from([1.0, 0.0, 0.0]), &wall.unwrap()).unwrap();
    let point: mint::Point3<f32> = contact.point.into();
    assert_eq!(point, [5.0, 2.0, 3.0].into());
}

#[cfg(feature = "serde")]
#[test]
fn stored_values_open_whole_and_bad_ones_are_refused() {
    use graver_geometry::*;

    macro_rules! same {
        ($($value:expr => $text:literal,)*) => {$(
            let value = $value.unwrap();
            assert_eq!(serde_json::to_string(&value).unwrap(), $text.replace('\'', "\""));
            assert!([serde_json::from_str(&$text.replace('\'', "\"")).unwrap(), value].windows(2).all(|it| it[0] == it[1]));
        )*};
    }
    let (a, b, c) = ([0.0f32; 3], [0.1, 2.0, 3.0], [1.0, 0.0, 0.0]);
    same! {
        Aabb::new(a, b) => "{'min':[0.0,0.0,0.0],'max':[0.1,2.0,3.0]}",
        Capsule::new(a, b, 0.5) => "{'ends':[[0.0,0.0,0.0],[0.1,2.0,3.0]],'radius':0.5}",
        ConvexHull::new([a, b, c]) => "{'vertices':[[0.0,0.0,0.0],[0.1,2.0,3.0],[1.0,0.0,0.0]]}",
        Mesh::new(vec![b], vec![[0; 3]]) => "{'positions':[[0.1,2.0,3.0]],'triangles':[[0,0,0]]}",
        Obb::new(a, b, nalgebra::UnitQuaternion::identity()) => "{'center':[0.0,0.0,0.0],'size':[0.1,2.0,3.0],'rotation':[0.0,0.0,0.0,1.0]}",
        Plane::new(a, b) => "{'point':[0.0,0.0,0.0],'normal':[0.05,1.0,1.5]}",
        Ray::new(a, b) => "{'origin':[0.0,0.0,0.0],'direction':[0.1,2.0,3.0],'start':0.0,'end':null}",
        Ray::between(a, b) => "{'origin':[0.0,0.0,0.0],'direction':[0.1,2.0,3.0],'start':0.0,'end':1.0}",
        Segment::new(a, b) => "{'ends':[[0.0,0.0,0.0],[0.1,2.0,3.0]]}",
        Sphere::new([0.1f64; 3], 2.0) => "{'center':[0.1,0.1,0.1],'radius':2.0}",
        Triangle::new(a, b, c) => "{'vertices':[[0.0,0.0,0.0],[0.1,2.0,3.0],[1.0,0.0,0.0]]}",
    }
    let typed = serde_json::from_str::<Ray>(r#"{"origin": [0, 0, 0], "direction": [1, 0, 0]}"#);
    assert_eq!(typed.unwrap(), Ray::new(a, c).unwrap());
    let error = serde_json::from_str::<Sphere>(r#"{"center": [0, 0, 0], "radius": -1}"#);
    assert!(error.unwrap_err().to_string().contains("radius is -1"));
    let error = serde_json::from_str::<Mesh>(r#"{"positions": [], "triangles": [[0, 1, 2]]}"#);
    assert!(error.unwrap_err().to_string().contains("names vertex 0"));
}
