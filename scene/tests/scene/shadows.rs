//! Shadows of meshes and cut-outs, against triangles flattened onto the floor. No ray is cast for
//! the oracle: it projects corners from the light, and asks which flat triangles hold a pixel.

use fastrand::Rng;
use graver_scene::geometry::{Aabb, Mesh, Plane};
use graver_scene::nalgebra::{Matrix4, Point2, Point3, Vector3};
use graver_scene::{Color, Light, Material, Method, Model, Object, Picture, Scene};

use crate::support::*;

const SIDE: u32 = 96;
/// The view shows the floor from −4 to 4.
const SPAN: f64 = 8.0;
/// Which of a map's 4×4 cells are solid, from the top row. No flip or turn leaves it the same.
const CELLS: [&[u8; 4]; 4] = [b"##.#", b"...#", b"#.##", b".#.."];

/// How a material leaves holes.
#[derive(Clone, Copy, Debug)]
enum Cut {
    Nothing,
    ColorAlpha,
    OpacityMap,
    VertexAlpha,
    /// The whole material is under half opaque.
    Glass,
}

#[derive(Clone, Copy, Debug)]
enum Lamp {
    At([f64; 3]),
    From([f64; 3]),
}

#[derive(Clone, Copy)]
struct Corner {
    position: Point3<f64>,
    uv: Point2<f64>,
    alpha: f64,
}

#[derive(Clone, Copy)]
struct Face {
    corners: [Corner; 3],
    cut: Cut,
}

impl Lamp {
    fn light(self) -> Light {
        match self {
            Self::At(position) => Light::point(position),
            Self::From(direction) => Light::shining_from(direction),
        }
        .unwrap()
    }

    /// Where a point's shadow falls on z = 0, and how much it is magnified.
    fn flatten(self, point: Point3<f64>) -> (Point2<f64>, f64) {
        match self {
            Self::At(position) => {
                let lamp = Point3::from(position);
                let scale = lamp.z / (lamp.z - point.z);
                ((lamp + (point - lamp) * scale).xy(), scale)
            }
            Self::From(way) => ((point - Vector3::from(way) * point.z / way[2]).xy(), 1.0),
        }
    }
}

impl Face {
    fn random(random: &mut Rng, size: f64, cut: Cut) -> Self {
        let mut signed = || random.f64() * 2.0 - 1.0;
        let corners = [(); 3].map(|()| Corner {
            position: Point3::new(signed() * size, signed() * size, signed() * 0.5),
            uv: Point2::new(signed(), signed()),
            alpha: if matches!(cut, Cut::VertexAlpha) { signed().abs() } else { 1.0 },
        });
        Self { corners, cut }
    }

    /// Whether this shades a point of the floor, or `None` too near the shadow's edge to say.
    fn shades(&self, point: Point2<f64>, lamp: Lamp) -> Option<bool> {
        let flat = self.corners.map(|corner| lamp.flatten(corner.position));
        let areas = Vector3::from_fn(|corner, _| {
            (flat[(corner + 1) % 3].0 - point).perp(&(flat[(corner + 2) % 3].0 - point))
        });
        let inset = (areas / areas.sum()).min();
        if inset < 1e-3 {
            return (inset < -1e-3).then_some(false);
        }
        let weights = areas.component_mul(&Vector3::from(flat.map(|(_, scale)| scale)));
        let blend = |value: fn(Corner) -> f64| {
            weights.dot(&Vector3::from(self.corners.map(value))) / weights.sum()
        };
        match self.cut {
            Cut::Nothing => Some(true),
            Cut::Glass => Some(false),
            Cut::VertexAlpha => {
                let alpha = blend(|corner| corner.alpha);
                ((alpha - 0.5).abs() > 0.01).then_some(alpha > 0.5)
            }
            Cut::ColorAlpha | Cut::OpacityMap => {
                let cell = [blend(|corner| corner.uv.x), -blend(|corner| corner.uv.y)]
                    .map(|value| (4.0 * value).rem_euclid(4.0));
                let is_clear = cell.iter().all(|value| (value.fract() - 0.5).abs() < 0.45);
                is_clear.then(|| CELLS[cell[1] as usize][cell[0] as usize] == b'#')
            }
        }
    }
}

fn model_of(faces: &[Face]) -> Object {
    let mut obj = String::from("mtllib m.mtl\n");
    for face in faces {
        for Corner { position: at, uv, alpha } in face.corners {
            obj += &format!("v {} {} {} 1 1 1 {alpha}\nvt {} {}\n", at.x, at.y, at.z, uv.x, uv.y);
        }
        obj += &format!("usemtl {:?}\nf -3/-3 -2/-2 -1/-1\n", face.cut);
    }
    let library = b"newmtl Nothing\nnewmtl VertexAlpha\nnewmtl Glass\nd 0.4\n\
        newmtl ColorAlpha\nmap_Kd leaf.png\nnewmtl OpacityMap\nmap_d mask.png\n";
    let is_solid = |x: u32, y: u32| CELLS[y as usize / 16][x as usize / 16] == b'#';
    let leaf = png(64, |x, y| [0, 128, 0, 255 * u8::from(is_solid(x, y))]);
    let mask = png(64, |x, y| if is_solid(x, y) { WHITE } else { BLACK });
    let document = load(&obj, &[("m.mtl", library), ("leaf.png", &leaf), ("mask.png", &mask)]);
    assert_eq!(document.warnings, []);
    document.scene.objects()[0].clone()
}

/// A floor that is black wherever the lamp does not reach.
fn floor(lamp: Lamp, is_mesh: bool) -> Scene {
    let mut scene = Scene::default().with_lights([lamp.light()]).with_ambient(Color::BLACK);
    if is_mesh {
        let corners = vec![[-20.0, -9.0, 0.0], [20.0, -9.0, 0.0], [0.0, 20.0, 0.0]];
        scene.add(Model::from_mesh(Mesh::new(corners, vec![[0, 1, 2]]).unwrap()).unwrap());
    } else {
        scene.add(Plane::new([0.0; 3], [0.0, 0.0, 1.0]).unwrap());
    }
    scene
}

/// The floor alone, from beneath all that shades it.
fn look_down(scene: &Scene) -> Picture {
    let view = square_view([0.0, 0.0, 0.5], [0.0, 1.0, 0.0], SPAN, SIDE);
    let view = view.with_depth_range(0.1..1.0).unwrap();
    renderer(Method::Ray).with_shadows(true).render(scene, &view).unwrap()
}

#[track_caller]
fn assert_shadows(scene: &Scene, is_shaded: impl Fn(Point2<f64>) -> Option<bool>, name: &str) {
    let (picture, mut counts) = (look_down(scene), [0; 2]);
    for (index, pixel) in (0..).zip(pixels(&picture)) {
        let [x, y] = [index % SIDE, index / SIDE]
            .map(|at| ((f64::from(at) + 0.5) / f64::from(SIDE) - 0.5) * SPAN);
        if let Some(wanted) = is_shaded(Point2::new(x, -y)) {
            assert_eq!(*pixel == BLACK, wanted, "{name}: {pixel:?} at {x}, {}", -y);
            counts[usize::from(wanted)] += 1;
        }
    }
    let is_telling = counts[0] + counts[1] > SIDE * SIDE * 8 / 10 && counts[0].min(counts[1]) > 100;
    assert!(is_telling, "{name}: {counts:?} pixels are lit and shaded");
}

/// Draws one large copy of some random faces, and then enough small ones to need a tree.
fn assert_faces_cast_their_shadows(cuts: [Cut; 6]) {
    let lamps = [Lamp::From([-0.4, 0.3, 1.0]), Lamp::At([1.0, -0.5, 9.0])];
    for (seed, (copies, size, spread)) in (0..8).zip([(1, 3.5, 0.0), (40, 0.7, 3.0)].repeat(4)) {
        let (mut random, lamp) = (Rng::with_seed(seed), lamps[seed as usize / 2 % 2]);
        let faces = cuts.map(|cut| Face::random(&mut random, size, cut));
        let (model, mut scene, mut placed) = (model_of(&faces), floor(lamp, seed >= 4), Vec::new());
        for _ in 0..copies {
            let [x, y, z] = [(); 3].map(|()| random.f64() * 2.0 - 1.0);
            let mirror = if random.bool() { -1.0 } else { 1.0 };
            let transform = Matrix4::from_euler_angles(0.0, 0.0, 6.0 * random.f64())
                .prepend_nonuniform_scaling(&Vector3::new(mirror, 0.8, 1.0))
                .append_translation(&Vector3::new(x * spread, y * spread, 2.0 + 0.5 * z));
            scene.add(model.clone().with_transform(transform).unwrap());
            let place =
                |it: Corner| Corner { position: transform.transform_point(&it.position), ..it };
            placed.extend(faces.map(|face| Face { corners: face.corners.map(place), ..face }));
        }
        let is_shaded = |point| {
            let verdicts: Vec<_> = placed.iter().map(|face| face.shades(point, lamp)).collect();
            let is_shaded = verdicts.contains(&Some(true));
            (is_shaded || !verdicts.contains(&None)).then_some(is_shaded)
        };
        assert_shadows(&scene, is_shaded, &format!("seed {seed}"));
    }
}

#[test]
fn a_mesh_shades_where_its_triangles_project() {
    assert_faces_cast_their_shadows([Cut::Nothing; 6]);
}

#[test]
fn light_passes_through_each_kind_of_cut_out() {
    for cut in [Cut::ColorAlpha, Cut::OpacityMap, Cut::VertexAlpha] {
        assert_faces_cast_their_shadows([cut; 6]);
    }
}

#[test]
fn a_hole_in_one_face_leaves_the_shadow_of_the_next() {
    use Cut::*;
    assert_faces_cast_their_shadows([Glass, ColorAlpha, Nothing, OpacityMap, VertexAlpha, Nothing]);
}

#[test]
fn light_must_pass_the_holes_on_both_sides_of_a_box() {
    let lamp = Lamp::From([0.5, 0.25, 1.0]);
    let is_hole = |x: u32, y: u32| (16..48).contains(&x) && (16..48).contains(&y);
    let frame = texture(64, |x, y| [255, 255, 255, 255 * u8::from(!is_hole(x, y))]);
    let lid = Aabb::new([-6.0, -6.0, 1.0], [6.0, 6.0, 3.0]).unwrap();
    let mut scene = floor(lamp, false);
    scene.add(Object::from(lid).with_material(Material::default().with_texture(frame, [1.0; 2])));
    let is_shaded = |point: Point2<f64>| {
        // Each hole is a square that reaches 3 from the middle of its face.
        let from_middle = |z| (point - lamp.flatten(Point3::new(0.0, 0.0, z)).0).amax();
        let outside = from_middle(1.0).max(from_middle(3.0)) - 3.0;
        (outside.abs() > 0.1).then_some(outside > 0.0)
    };
    assert_shadows(&scene, is_shaded, "a box");
}
