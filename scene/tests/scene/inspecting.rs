//! Kinds of edges, back faces and the clip plane.

use graver_scene::geometry::{Aabb, CreaseAngle, Plane, Sphere};
use graver_scene::nalgebra::{Isometry3, Matrix4, Vector3};
use graver_scene::projection::Camera;
use graver_scene::{Color, EdgeKind, Format, Importer, Input, Light, Method, Object, Scene, View};

use crate::support::*;

/// A roof of three quads side by side, each a unit wide. The first two are level, and have a seam of
/// texture and of material between them. The third falls by 27°, and is wound the other way.
const ROOF: &str = "v -1.5 -1 0\nv -0.5 -1 0\nv 0.5 -1 0\nv 1.5 -1 -0.5\n\
    v -1.5 1 0\nv -0.5 1 0\nv 0.5 1 0\nv 1.5 1 -0.5\nvt 0 0\nvt 1 1\n\
    usemtl a\nf 1/1 2/1 6/1 5/1\nusemtl b\nf 2/2 3/2 7/2 6/2\nf 7 8 4 3\n";

fn scene_of(importer: Importer<'_>, format: Format, text: &str) -> Scene {
    let model = importer.model(Input::new("roof", format, text.as_bytes())).unwrap();
    let mut scene = blank_scene();
    scene.add(model);
    scene.with_background(Color::WHITE)
}

/// How many lines a row of the picture crosses, by both methods.
fn lines_crossed(scene: &Scene, kind: EdgeKind) -> usize {
    let [raster, ray] = METHODS.map(|method| {
        let mut renderer = renderer(method).with_edges(true).with_edge_kind(kind).with_unlit(true);
        let picture = renderer.render(scene, &front_view(4.1, 128)).unwrap();
        let is_dark: Vec<_> = (0..128).map(|x| picture.pixel(x, 55).unwrap()[0] < 100).collect();
        is_dark.array_windows().filter(|&&[before, now]| now && !before).count()
    });
    assert_eq!(raster, ray);
    raster
}

#[test]
fn each_kind_has_its_own_edges() {
    let kinds = [EdgeKind::Triangles, EdgeKind::Polygons, EdgeKind::Creases];
    let roof = scene_of(Importer::default(), Format::Obj, ROOF);
    assert_eq!(kinds.map(|kind| lines_crossed(&roof, kind)), [7, 4, 2]);
    for degrees in [0.0, 20.0] {
        let importer =
            Importer::default().with_crease_angle(CreaseAngle::from_degrees(degrees).unwrap());
        assert_eq!(lines_crossed(&scene_of(importer, Format::Obj, ROOF), EdgeKind::Creases), 3);
    }
    let mut cube = blank_scene().with_background(Color::WHITE);
    cube.add(Aabb::from_center([0.0; 3], [2.0, 2.0, 0.5]).unwrap());
    assert_eq!(kinds.map(|kind| lines_crossed(&cube, kind)), [3, 2, 2]);
}

#[cfg(feature = "ply")]
#[test]
fn a_ply_files_polygons_keep_their_edges_when_one_loses_a_corner() {
    let ply = |last: &str| {
        format!(
            "ply\nformat ascii 1.0\nelement vertex 7\nproperty float x\nproperty float y\nproperty float z\n\
            element face 2\nproperty list uchar int vertex_indices\nend_header\n\
            -1 -1 0\n0 -1 0\n1 -1 0\n-1 1 0\n0 1 0\n1 1 0\n{last}\n4 0 1 4 3\n5 1 6 2 5 4\n"
        )
    };
    let whole = scene_of(Importer::default(), Format::Ply, &ply("0.5 -1.5 0"));
    assert_eq!(lines_crossed(&whole, EdgeKind::Polygons), 3);
    let damaged = scene_of(Importer::default(), Format::Ply, &ply("nan 0 0"));
    assert_eq!(lines_crossed(&damaged, EdgeKind::Polygons), 3);
}

#[test]
fn hidden_back_faces_are_in_no_picture_or_pick() {
    let (roof, view) = (scene_of(Importer::default(), Format::Obj, ROOF), front_view(4.0, 64));
    let hidden = roof.clone().with_background(Color::TRANSPARENT).with_back_faces(false);
    assert!(roof.shows_back_faces() && !hidden.shows_back_faces());
    for method in METHODS {
        let alphas = [32, 48].map(|x| draw(method, &hidden, &view).pixel(x, 32).unwrap()[3]);
        assert_eq!(alphas, [255, 0]);
    }
    let picks = [&roof, &hidden].map(|it| it.pick(&view, [48.0, 32.0]).unwrap().is_some());
    assert_eq!(picks, [true, false]);
}

fn ball() -> Scene {
    let mut scene = blank_scene();
    let transform = Matrix4::new_translation(&Vector3::new(0.0, 0.0, -1.0));
    scene.add(
        Object::from(Sphere::new([0.0, 0.0, 1.0], 1.0).unwrap()).with_transform(transform).unwrap(),
    );
    assert_eq!(scene.objects()[0].transform(), transform);
    scene
}

#[test]
fn a_clip_plane_leaves_the_depths_that_the_spheres_equation_gives() {
    let camera = Camera::look_at([0.0, 0.0, 5.0], [0.0; 3], [0.0, 1.0, 0.0]).unwrap();
    let turn = Isometry3::rotation(Vector3::new(0.3, 0.5, 0.1));
    // Towards the eye, away from it, and across the view.
    for normal in [[0.2, 0.3, 1.0], [0.1, 0.0, -1.0], [1.0, 0.0, 0.0]].map(Vector3::from) {
        for camera in [camera, camera.with_orthographic(3.0).unwrap()] {
            let plane = Plane::new(turn.inverse() * normal * 0.2, turn.inverse() * normal).unwrap();
            let view = View::new(camera, [48, 48]).unwrap().with_turn(turn).with_clip_plane(plane);
            let rays = view.camera().rays(graver_scene::projection::Viewport::new(48, 48).unwrap());
            let wanted = |pixel: usize| {
                let (origin, way) =
                    rays.through((pixel % 48) as f64 + 0.5, (pixel / 48) as f64 + 0.5);
                let middle = -origin.coords.dot(&way.normalize());
                let half = (1.0 + middle * middle - origin.coords.norm_squared()).sqrt();
                let points = [middle - half, middle + half].map(|t| origin + way.normalize() * t);
                let kept =
                    points.into_iter().find(|it| (it.coords - normal * 0.2).dot(&normal) <= 0.0);
                kept.map_or(0.0, |point| 5.0 - point.z)
            };
            for method in METHODS {
                let passes = renderer(method).passes(&ball(), &view).unwrap();
                let depths = passes.depth.iter().enumerate();
                let wrong =
                    depths.filter(|&(at, &it)| (f64::from(it) - wanted(at)).abs() > 0.05).count();
                assert!(wrong < 16, "{method:?}, {normal}: {wrong}");
            }
        }
    }
}

#[test]
fn a_cut_ball_shows_its_inside_unless_back_faces_are_hidden() {
    let view = front_view(4.0, 32).with_clip_plane(Plane::new([0.0; 3], [0.0, 0.0, 1.0]).unwrap());
    assert!((ball().pick(&view, [16.0; 2]).unwrap().unwrap().point.z + 1.0).abs() < 1e-4);
    for method in METHODS {
        assert_pixel(&draw(method, &ball(), &view), [16, 16], WHITE);
        assert_pixel(&draw(method, &ball().with_back_faces(false), &view), [16, 16], [0; 4]);
    }
}

#[test]
fn what_is_cut_away_casts_no_shadow() {
    let mut bare = Scene::default().with_lights([Light::shining_from([0.0, 0.0, 1.0]).unwrap()]);
    bare.add(Aabb::from_center([0.0; 3], [3.0, 3.0, 0.1]).unwrap());
    let mut covered = bare.clone();
    covered.add(Aabb::from_center([0.0, 0.0, 0.3], [2.0, 2.0, 0.1]).unwrap());
    let view =
        front_view(4.0, 32).with_clip_plane(Plane::new([0.0, 0.0, 0.15], [0.0, 0.0, 1.0]).unwrap());
    let mut renderer = renderer(Method::Ray).with_shadows(true).with_occlusion(true);
    let [bare, covered] = [bare, covered].map(|scene| renderer.render(&scene, &view).unwrap());
    assert_eq!(share_differing(&bare, &covered, 1), 0.0);
}

#[test]
fn artwork_does_not_show_on_the_inside_of_a_cut_shape() {
    let mut scene = ball();
    let placement = graver_scene::projection::Placement::default().with_width(1.0);
    scene.objects_mut()[0].add_decal(texture(2, |_, _| RED), &placement).unwrap();
    for (z, color) in [(2.0, RED), (0.0, WHITE)] {
        let view = front_view(4.0, 32)
            .with_clip_plane(Plane::new([0.0, 0.0, z], [0.0, 0.0, 1.0]).unwrap());
        METHODS.iter().for_each(|&it| assert_pixel(&draw(it, &scene, &view), [16, 16], color));
    }
}

#[test]
fn a_guide_is_not_cut_and_moves_no_shadow() {
    let line = graver_scene::Model::builder(vec![[-9.0, -1.6, 0.0], [9.0, -1.6, 0.0]])
        .with_lines([[0, 1]], None);
    let mut guided = ball();
    guided.add(Object::from(line.build().unwrap()).with_guide(true));
    let view = square_view([0.0, 2.0, 9.0], [0.0, 1.0, 0.0], 4.0, 64);
    let view = view.with_clip_plane(Plane::new([0.5, 0.0, 0.0], [1.0, 0.0, 0.0]).unwrap());
    let mut renderer = renderer(Method::Raster).with_ground(true);
    let [bare, guided] = [ball(), guided].map(|scene| renderer.render(&scene, &view).unwrap());
    assert_pixel(&guided, [63, 57], WHITE);
    let above_the_line = pixels(&bare).iter().zip(pixels(&guided)).take(64 * 54);
    assert!(above_the_line.map(|(a, b)| difference(*a, *b)).all(|it| it <= 1));
}

#[test]
fn tight_bounds_hug_a_turned_ball() {
    let mut scene = ball();
    scene.objects_mut()[0]
        .set_transform(Matrix4::new_rotation(Vector3::new(0.0, 0.0, 0.8)))
        .unwrap();
    let widths = [scene.bounds(), scene.tight_bounds()].map(|it| it.unwrap().size().x);
    assert!(widths[0] > 2.8 && (widths[1] - 2.0).abs() < 0.02);
}
