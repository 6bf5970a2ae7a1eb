//! The two renderers work in different ways, so each is the other's oracle.

use graver_scene::geometry::{Aabb, Plane, Sphere};
use graver_scene::nalgebra::{Matrix4, Vector3};
use graver_scene::projection::{Placement, Wrap};
use graver_scene::{Color, Document, Material, Method, Model, Object, Renderer, Scene};

use crate::support::*;

fn still_life() -> Document {
    let mut scene = Scene::default();
    let checked = Material::default().with_texture(texture(64, quadrant), [1.0, 1.0]);
    // More vertices than 16 bits can count.
    let dense = Sphere::new([0.0; 3], 1.0).unwrap().tessellate(400, 200).unwrap().mesh;
    let mut ball = Object::from(Model::from_mesh(dense).unwrap());
    ball.add_decal(texture(64, quadrant), &Placement::default().with_wrap(Wrap::Sphere)).unwrap();
    scene.add(ball.clone());
    let flattened = Matrix4::new_nonuniform_scaling(&Vector3::new(-1.0, 0.5, 1.0));
    scene.add(
        ball.with_transform(flattened.append_translation(&Vector3::new(0.0, 1.6, 0.0))).unwrap(),
    );
    scene.add(
        Object::from(Aabb::cube([2.5, 0.01, 0.0], 2.0).unwrap()).with_material(checked.clone()),
    );
    scene.add(Object::from(Sphere::new([-2.5, 0.0, 0.0], 1.0).unwrap()).with_material(checked));
    let glass = Material::default().with_color(Color::linear([0.2, 0.5, 0.9]).with_alpha(0.4));
    scene.add(Object::from(Sphere::new([1.0, 0.0, 2.5], 0.8).unwrap()).with_material(glass));
    scene.add(Plane::new([0.0, -1.0, 0.0], [0.0, 1.0, 0.0]).unwrap());
    let mut document = Document::from(scene);
    document.size = [403, 301];
    document
}

fn assert_renderers_agree(document: &Document, name: &str) {
    let (scene, view) = (&document.scene, document.view().unwrap());
    let [raster, ray] = METHODS.map(|method| renderer(method).passes(scene, &view).unwrap().mask);
    let coverage =
        raster.iter().zip(&ray).filter(|(a, b)| a != b).count() as f64 / ray.len() as f64;
    let [raster, ray] = METHODS.map(|method| draw(method, scene, &view));
    let color = share_differing(&raster, &ray, 8);
    println!(
        "{name}: coverage differs in {:.4}% of pixels, and colour in {:.3}%",
        100.0 * coverage,
        100.0 * color
    );
    assert!(coverage < 0.001 && color < 0.01, "{name}");
}

#[test]
fn the_renderers_agree_on_coverage_and_colour() {
    let mut document = still_life();
    assert_renderers_agree(&document, "perspective");
    document.framing = document.framing.with_orthographic(true);
    assert_renderers_agree(&document, "orthographic");
}

#[test]
#[ignore = "needs real models in the folder GRAVER_MODELS"]
fn the_renderers_agree_on_real_models() {
    let folder = std::env::var_os("GRAVER_MODELS").expect("GRAVER_MODELS names no real models");
    let folders = std::fs::read_dir(folder)
        .unwrap()
        .filter_map(|entry| entry.unwrap().path().read_dir().ok());
    let paths = folders.flatten().map(|entry| entry.unwrap().path());
    let models: Vec<_> = paths.filter(|path| graver_scene::Format::of(path).is_some()).collect();
    assert!(!models.is_empty());
    for path in models {
        assert_renderers_agree(&Document::open(&path).unwrap(), &path.display().to_string());
    }
}

#[test]
fn the_number_of_threads_changes_no_pixel() {
    let pictures = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut document = still_life();
            document.size = [131, 97];
            [
                Renderer::default().with_edges(true),
                renderer(Method::Ray).with_shadows(true).with_occlusion(true),
            ]
            .map(|renderer| {
                document.renderer = renderer;
                document.render().unwrap()
            })
        })
    };
    let alone = pictures(1);
    assert!(alone == pictures(2) && alone == pictures(7));
}

#[test]
fn a_windows_buffer_gets_the_same_pixels() {
    let mut scene = Scene::default();
    scene.add(Sphere::new([0.0; 3], 1.0).unwrap());
    for method in METHODS {
        let (view, mut words) = (front_view(3.0, 33), vec![0; 33 * 33]);
        renderer(method).render_xrgb(&scene, &view, &mut words).unwrap();
        let as_word = |&[red, green, blue, _]: &[u8; 4]| u32::from_be_bytes([0, red, green, blue]);
        assert_eq!(
            words,
            pixels(&draw(method, &scene, &view)).iter().map(as_word).collect::<Vec<_>>()
        );
    }
}
