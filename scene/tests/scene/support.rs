use std::io::Cursor;
use std::sync::{Arc, LazyLock};

use graver_scene::objparse::MemoryResolver;
use graver_scene::projection::Camera;
use graver_scene::raster::{Samples, Texture};
use graver_scene::{
    Color, Document, Environment, Format, Importer, Input, Material, Method, Picture, Renderer,
    Scene, View,
};

pub const METHODS: [Method; 2] = [Method::Raster, Method::Ray];
pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const GREEN: [u8; 4] = [0, 255, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];
pub const WHITE: [u8; 4] = [255; 4];
pub const BLACK: [u8; 4] = [0, 0, 0, 255];

/// A square from −1 to 1 in the plane z = 0, in the material `m` of `m.mtl`.
pub const SQUARE: &str = "mtllib m.mtl\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n\
    vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl m\nf 1/1 2/2 3/3 4/4\n";

pub fn load(obj: &str, files: &[(&str, &[u8])]) -> Document {
    let resolver = files
        .iter()
        .fold(MemoryResolver::default(), |all, (name, bytes)| all.with_file(*name, bytes.to_vec()));
    let input = Input::new("model.obj", Format::Obj, obj.as_bytes());
    Importer::default().with_resolver(&resolver).document(input).unwrap()
}

pub fn png(side: u32, texel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let picture = image::RgbaImage::from_fn(side, side, |x, y| texel(x, y).into());
    picture.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// Red and green above, blue and black below, so that any flip or turn shows.
pub fn quadrant(x: u32, y: u32) -> [u8; 4] {
    [[RED, GREEN], [BLUE, BLACK]][y as usize / 32][x as usize / 32]
}

pub fn texture(side: u32, texel: impl Fn(u32, u32) -> [u8; 4]) -> Arc<Texture> {
    Picture::decode(&png(side, texel), "").unwrap().to_texture().unwrap().into()
}

/// An orthographic view of the origin, `height` units and `side` pixels square.
pub fn square_view(eye: [f64; 3], up: [f64; 3], height: f64, side: u32) -> View {
    View::new(
        Camera::look_at(eye, [0.0; 3], up).unwrap().with_orthographic(height).unwrap(),
        [side; 2],
    )
    .unwrap()
}

pub fn front_view(height: f64, side: u32) -> View {
    square_view([0.0, 0.0, 10.0], [0.0, 1.0, 0.0], height, side)
}

/// White, unshaded objects on nothing.
pub fn blank_scene() -> Scene {
    let white = Material::default().with_color(Color::WHITE).with_unlit(true);
    Scene::default().with_background(Color::TRANSPARENT).with_default_material(white)
}

pub fn renderer(method: Method) -> Renderer {
    Renderer::default().with_method(method).with_samples(Samples::One)
}

pub fn draw(method: Method, scene: &Scene, view: &View) -> Picture {
    renderer(method).render(scene, view).unwrap()
}

/// Unclamped light, premultiplied.
pub fn light(mut renderer: Renderer, scene: &Scene, view: &View) -> Vec<[f32; 4]> {
    renderer.linear_picture(scene, view).unwrap().pixels().to_vec()
}

/// An empty scene under a sky of 1 all round. It is made once, since prefiltering takes a while.
pub fn under_even_sky() -> Scene {
    static SKY: LazyLock<Environment> =
        LazyLock::new(|| Environment::from_pixels(vec![[1.0; 3]], [1, 1]).unwrap());
    Scene::default().with_background(Color::TRANSPARENT).with_environment(SKY.clone())
}

#[track_caller]
pub fn assert_near(found: f32, wanted: f64, tolerance: f64, what: impl std::fmt::Debug) {
    assert!((f64::from(found) - wanted).abs() <= tolerance, "{what:?}: {found}, not {wanted}");
}

pub fn pixels(picture: &Picture) -> &[[u8; 4]] {
    picture.pixels().as_chunks().0
}

pub fn difference(a: [u8; 4], b: [u8; 4]) -> u8 {
    a.iter().zip(b).map(|(a, b)| a.abs_diff(b)).max().unwrap()
}

/// The share of pixels that differ by more than `tolerance`.
pub fn share_differing(a: &Picture, b: &Picture, tolerance: u8) -> f64 {
    assert_eq!(a.size(), b.size());
    let differing =
        pixels(a).iter().zip(pixels(b)).filter(|(a, b)| difference(**a, **b) > tolerance);
    differing.count() as f64 / pixels(a).len() as f64
}

#[track_caller]
pub fn assert_pixel(picture: &Picture, [x, y]: [u32; 2], wanted: [u8; 4]) {
    let found = picture.pixel(x, y).unwrap();
    assert!(difference(found, wanted) <= 2, "pixel {x},{y} is {found:?}, not {wanted:?}");
}

/// The sRGB byte of a linear value, from the standard's formula.
pub fn srgb(linear: f64) -> u8 {
    let encoded =
        if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 };
    (255.0 * encoded).round() as u8
}

pub fn grey(linear: f64) -> [u8; 4] {
    [srgb(linear), srgb(linear), srgb(linear), 255]
}
