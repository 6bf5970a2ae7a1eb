//! The case `features`: seeded random draws, whose every image must match those of `gl/features.c`.

use anyhow::Result;
use bytemuck::pod_collect_to_vec;
use fastrand::Rng;
use graver_benches::report::Report;
use graver_raster::{
    Compare, CubeFace, CubeMap, Draw, Float, Float4, Fragment, Mipmaps, Pass, Rasterizer, Sampler,
    Shader, Stencil, StencilOperation, Target, TextureFormat, Uint,
};

use crate::agreement::{LEAST_CLOSE_SHARE, MOST_COVERAGE_DIFFERENCES};
use crate::mesa::{Input, Program, Tuning};

const SIDE: u32 = 512;
const PIXELS: usize = (SIDE * SIDE) as usize;
const VERTICES: usize = 900;
const CUBE_SIDE: u32 = 64;

/// In OpenGL's order.
const COMPARISONS: [Compare; 8] = {
    use Compare::*;
    [Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always]
};
const LESS: u32 = 1;
const ALWAYS: u32 = 7;
const OPERATIONS: [StencilOperation; 8] = {
    use StencilOperation::*;
    [Keep, Zero, Replace, Invert, IncrementClamp, DecrementClamp, IncrementWrap, DecrementWrap]
};

/// What the fragment shader does, besides filling four targets.
#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Plain,
    Cube,
    CubeLevel,
    Depth,
    Discard,
}

struct Case {
    name: &'static str,
    effects: &'static [Effect],
    has_stencil: bool,
    is_strip: bool,
    instances: u32,
}

const CASES: [Case; 7] = {
    use Effect::*;
    let plain = Case {
        name: "targets",
        effects: &[Plain],
        has_stencil: false,
        is_strip: false,
        instances: 1,
    };
    [
        Case { name: "stencil", effects: &[Plain, Plain, Discard], has_stencil: true, ..plain },
        Case { name: "cube", effects: &[Cube, CubeLevel], ..plain },
        Case { name: "instances", instances: 40, ..plain },
        Case { name: "strips", is_strip: true, has_stencil: true, ..plain },
        Case { name: "depth", effects: &[Depth, Depth, Plain], ..plain },
        Case {
            name: "together",
            effects: &[Depth, Discard, Plain],
            has_stencil: true,
            is_strip: true,
            instances: 3,
        },
        plain,
    ]
};

/// One draw, in the terms of the peer's `struct Draw`.
struct Step {
    effect: Effect,
    indices: std::ops::Range<usize>,
    depth_test: u32,
    depth_write: bool,
    stencils: [[u32; 7]; 2],
}

struct Soup {
    /// Clip-space positions and colours.
    vertices: Vec<[[f32; 4]; 2]>,
    indices: Vec<u16>,
    faces: [Vec<[u8; 4]>; 6],
    steps: Vec<Step>,
}

impl Soup {
    fn new(case: &Case, random: &mut Rng) -> Self {
        let mut center = [0.0; 2];
        let vertices = (0..VERTICES).map(|number| {
            if number % 15 == 0 {
                center = [(); 2].map(|()| 1.6 * random.f32() - 0.8);
            }
            let [x, y] = center.map(|at| at + random.f32() - 0.5);
            // Powers of two divide exactly, so that both sides snap to the same point.
            let w = [0.5, 1.0, 2.0][random.usize(0..3)];
            let [x, y] = [x, y].map(|at| (at.clamp(-1.0, 0.55) * 4096.0).round() / 4096.0);
            [[x * w, y * w, (0.05 + 0.6 * random.f32()) * w, w], [(); 4].map(|()| random.f32())]
        });
        let vertices = vertices.collect();
        let restarts = |index| case.is_strip && index % 7 == 6;
        let indices =
            (0..VERTICES as u16).map(|index| if restarts(index) { u16::MAX } else { index });
        let steps = (0..VERTICES / 15).map(|number| {
            let stencil = |random: &mut Rng| match case.has_stencil {
                false => [ALWAYS, 0, 255, 255, 0, 0, 0],
                true => {
                    let [read, write] =
                        [(); 2].map(|()| if random.bool() { 255 } else { random.u32(0..256) });
                    let [compare, fail, depth_fail, pass] = [(); 4].map(|()| random.u32(0..8));
                    [compare, random.u32(0..256), read, write, fail, depth_fail, pass]
                }
            };
            Step {
                effect: case.effects[number % case.effects.len()],
                indices: 15 * number..15 * (number + 1),
                depth_test: if case.has_stencil && number % 4 == 3 {
                    random.u32(0..8)
                } else {
                    LESS
                },
                depth_write: number % 5 != 4,
                stencils: [stencil(random), stencil(random)],
            }
        });
        Self {
            vertices,
            indices: indices.collect(),
            faces: CubeFace::ALL.map(face_texels),
            steps: steps.collect(),
        }
    }

    fn peer_input(&self, case: &Case) -> Input {
        let mut header = vec![SIDE, SIDE, self.steps.len() as u32];
        for step in &self.steps {
            let (first, count) = (step.indices.start as u32, step.indices.len() as u32);
            header.extend([step.effect as u32, case.is_strip.into(), first, count, case.instances]);
            header.extend([step.depth_test, step.depth_write.into()]);
            header.extend(step.stencils.as_flattened());
        }
        let mut input = Input::new(include_str!("gl/features.glsl"), &header);
        input.block(&self.vertices);
        input.block(&self.indices);
        self.faces.iter().for_each(|texels| input.block(texels));
        input
    }

    fn draw(&self, case: &Case) -> Result<Images> {
        let mut cube = CubeMap::new(TextureFormat::Rgba8, CUBE_SIDE, Mipmaps::All)?;
        for (face, texels) in CubeFace::ALL.into_iter().zip(&self.faces) {
            cube.update(face, texels.as_flattened())?;
        }
        let mut pass = Pass::new().with_clear_stencil(254);
        for step in &self.steps {
            let [front, back] =
                step.stencils.map(|[compare, reference, read, write, fail, depth_fail, pass]| {
                    Stencil::new(COMPARISONS[compare as usize], reference as u8)
                        .with_read_mask(read as u8)
                        .with_write_mask(write as u8)
                        .with_fail(OPERATIONS[fail as usize])
                        .with_depth_fail(OPERATIONS[depth_fail as usize])
                        .with_pass(OPERATIONS[pass as usize])
                });
            let shape = if case.is_strip { Draw::triangle_strip } else { Draw::triangles };
            let draw = shape(0..VERTICES)
                .with_u16_indices(&self.indices[step.indices.clone()])
                .with_instances(0..case.instances as usize)
                .with_depth_test(COMPARISONS[step.depth_test as usize])
                .with_depth_write(step.depth_write)
                .with_stencil(front)
                .with_back_stencil(back);
            pass.draw(
                Painter { vertices: &self.vertices, cube: &cube, effect: step.effect },
                draw,
            )?;
        }
        let mut images = Images::from_bytes(&vec![0; Images::BYTES]);
        let mut target = Target::unorm8(&mut images.plain, SIDE, SIDE)?
            .and(Target::float(&mut images.floats, SIDE, SIDE)?)?
            .and(Target::ids(&mut images.ids, SIDE, SIDE)?)?
            .and(Target::srgb8(&mut images.srgb, SIDE, SIDE)?)?
            .with_depth(&mut images.depths)?
            .with_stencil(&mut images.stencils)?;
        Rasterizer::new().render(&pass, &mut target)?;
        Ok(images)
    }
}

/// Gives each face a colour of its own, so that a seam would show, and ramps that show its turn.
fn face_texels(face: CubeFace) -> Vec<[u8; 4]> {
    let texel = |at: u32| {
        let (x, y) = (at % CUBE_SIDE, at / CUBE_SIDE);
        [4 * x, 4 * y, 50 * face as u32, 160 + 40 * ((x / 8 + y / 8) % 2)].map(|code| code as u8)
    };
    (0..CUBE_SIDE * CUBE_SIDE).map(texel).collect()
}

struct Painter<'a> {
    vertices: &'a [[[f32; 4]; 2]],
    cube: &'a CubeMap,
    effect: Effect,
}

type Outputs = (Float4, Float4, Uint, Float4);

impl Shader<5, Outputs> for Painter<'_> {
    const FLAT: [bool; 5] = [false, false, false, false, true];

    fn vertex(&self, index: usize) -> ([f32; 4], [f32; 5]) {
        self.instance_vertex(index, 0)
    }

    fn instance_vertex(&self, index: usize, instance: usize) -> ([f32; 4], [f32; 5]) {
        let [[x, y, z, w], [r, g, b, a]] = self.vertices[index];
        let [right, up, away] =
            [(instance % 8) as f32, (instance / 8) as f32, 0.125 * instance as f32];
        (
            [x + right / 32.0, y + up / 32.0, z + away / 32.0, w],
            [r, g, b, a, (1000 * instance + index) as f32],
        )
    }

    fn fragment(&self, [r, g, b, a, id]: [Float; 5], fragment: &Fragment) -> Outputs {
        let (color, pixel) = (Float4::new(r, g, b, a), fragment.position());
        let mut plain = color;
        match self.effect {
            Effect::Plain => {}
            Effect::Cube => {
                plain = fragment.sample_cube(self.cube, Sampler::new(), color.xyz() - 0.5)
            }
            Effect::CubeLevel => {
                plain = self.cube.sample_level(Sampler::new(), color.xyz() - 0.5, 7.0 * a)
            }
            Effect::Depth => fragment.set_depth(0.5 * fragment.depth() + 0.7 * a - 0.1),
            Effect::Discard => fragment.discard(((pixel.x + pixel.y) / 16.0).fract().lt(0.3)),
        }
        (
            plain,
            (4.0 * color.xyz() - 2.0).extend(fragment.depth()),
            id.to_uint(),
            Float4::new(b, g, r, 1.0),
        )
    }

    fn may_discard(&self) -> bool {
        self.effect == Effect::Discard
    }

    fn writes_depth(&self) -> bool {
        self.effect == Effect::Depth
    }
}

struct Images {
    plain: Vec<u8>,
    floats: Vec<[f32; 4]>,
    ids: Vec<u32>,
    srgb: Vec<u8>,
    depths: Vec<f32>,
    stencils: Vec<u8>,
}

impl Images {
    const BYTES: usize = 33 * PIXELS;

    fn from_bytes(mut bytes: &[u8]) -> Self {
        let mut next =
            |each: usize| bytes.split_off(..each * PIXELS).expect("there are enough bytes");
        Self {
            plain: next(4).into(),
            floats: pod_collect_to_vec(next(16)),
            ids: pod_collect_to_vec(next(4)),
            srgb: next(4).into(),
            depths: pod_collect_to_vec(next(4)),
            stencils: next(1).into(),
        }
    }

    /// Returns how many pixels differ in their id or their stencil value, and how many more have a
    /// colour or a depth that is not near. Bytes may be `tolerance` apart.
    fn differences(&self, other: &Self, tolerance: u8) -> [usize; 2] {
        let is_same =
            |&at: &usize| self.ids[at] == other.ids[at] && self.stencils[at] == other.stencils[at];
        let is_far = |&at: &usize| {
            let bytes = |ours: &[u8], theirs: &[u8]| {
                (4 * at..4 * at + 4).any(|i| ours[i].abs_diff(theirs[i]) > tolerance)
            };
            let mut floats = self.floats[at].iter().zip(other.floats[at]);
            bytes(&self.plain, &other.plain)
                || bytes(&self.srgb, &other.srgb)
                || floats.any(|(ours, theirs)| (ours - theirs).abs() > 1e-2)
                || (self.depths[at] - other.depths[at]).abs() > 1e-3
        };
        [
            PIXELS - (0..PIXELS).filter(is_same).count(),
            (0..PIXELS).filter(is_same).filter(is_far).count(),
        ]
    }
}

/// Returns the names of the cases whose pixels differ from Mesa's.
pub fn compare(report: &mut Report) -> Result<Vec<&'static str>> {
    let (program, mut random) = (Program::build(include_str!("gl/features.c"))?, Rng::with_seed(6));
    let mut disagreeing = Vec::new();
    for case in &CASES {
        let soup = Soup::new(case, &mut random);
        let mut mesa = program.start(&soup.peer_input(case), Tuning::ANY)?;
        mesa.frame()?;
        let (ours, theirs) = (soup.draw(case)?, Images::from_bytes(&mesa.pixels(Images::BYTES)?));
        let tolerance = if case.effects.contains(&Effect::Cube) { 8 } else { 2 };
        let [coverage, far] = ours.differences(&theirs, tolerance);
        let drawn = theirs.ids.iter().filter(|&&id| id != 0).count();
        let close = 1.0 - far as f64 / drawn as f64;
        if coverage > MOST_COVERAGE_DIFFERENCES || close < LEAST_CLOSE_SHARE || drawn < PIXELS / 4 {
            disagreeing.push(case.name);
        }
        report.note(format!(
            "features {:<9} ids or stencil differ in {coverage} of {drawn} pixels, {:.4}% within {tolerance}/255",
            case.name,
            100.0 * close,
        ));
    }
    Ok(disagreeing)
}
