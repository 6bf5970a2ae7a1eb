//! One shader and a few shorthands that all the tests use.

use graver_raster::{
    Blend, Compare, Draw, Float, Float2, Float4, Fragment, Pass, Rasterizer, Shader, Target,
    Texture,
};
use proptest::test_runner::{Config, RngSeed};

pub type Color = [f32; 4];
/// A clip-space position and four varyings.
pub type Vertex = ([f32; 4], Color);

pub const WHITE: Color = [1.0; 4];
pub const RED: Color = [1.0, 0.0, 0.0, 1.0];

/// The side of the viewport that [`at`] assumes. A power of two keeps positions exact.
const VIEWPORT: f32 = 256.0;

pub fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() }
}

type Shade<'a> = dyn Fn(Float4, &Fragment) -> Float4 + Send + Sync + 'a;

/// Shows its varyings as a colour, or whatever a closure makes of them.
pub struct Paint<'a> {
    vertices: Vec<Vertex>,
    shade: Box<Shade<'a>>,
    may_discard: bool,
}

impl<'a> Paint<'a> {
    pub fn new(vertices: impl Into<Vec<Vertex>>) -> Self {
        Self { vertices: vertices.into(), shade: Box::new(|color, _| color), may_discard: false }
    }

    pub fn shaded(self, shade: impl Fn(Float4, &Fragment) -> Float4 + Send + Sync + 'a) -> Self {
        Self { shade: Box::new(shade), ..self }
    }

    pub fn discarding(self, may_discard: bool) -> Self {
        Self { may_discard, ..self }
    }

    pub fn triangles(&self) -> Draw<'static> {
        in_pixels(Draw::triangles(0..self.vertices.len()))
    }

    /// Adds this to a pass as a list of triangles placed by [`at`].
    pub fn add_to(self, pass: &mut Pass<'a>, state: impl FnOnce(Draw<'a>) -> Draw<'a>) {
        let draw = state(self.triangles());
        pass.draw(self, draw).unwrap();
    }

    pub fn into_pass(self, state: impl FnOnce(Draw<'a>) -> Draw<'a>) -> Pass<'a> {
        let mut pass = Pass::new();
        self.add_to(&mut pass, state);
        pass
    }
}

impl Shader<4> for Paint<'_> {
    fn vertex(&self, index: usize) -> Vertex {
        self.vertices[index]
    }

    fn fragment(&self, varyings: [Float; 4], fragment: &Fragment) -> Float4 {
        (self.shade)(varyings.into(), fragment)
    }

    fn may_discard(&self) -> bool {
        self.may_discard
    }
}

/// Returns the clip-space position that a draw [`in_pixels`] puts at a point of the target.
pub fn at(x: f32, y: f32, depth: f32, w: f32) -> [f32; 4] {
    [(2.0 * x / VIEWPORT - 1.0) * w, (1.0 - 2.0 * y / VIEWPORT) * w, depth * w, w]
}

pub fn in_pixels(draw: Draw<'_>) -> Draw<'_> {
    draw.with_viewport(0.0, 0.0, VIEWPORT, VIEWPORT)
}

/// Makes a draw count how often it hits each sample.
pub fn counting(draw: Draw<'_>) -> Draw<'_> {
    draw.with_blend(Blend::ADD).with_depth_test(Compare::Always)
}

/// Returns two counter-clockwise triangles from (left, top) to (right, bottom).
pub fn rectangle([left, top, right, bottom]: [f32; 4], depth: f32, color: Color) -> [Vertex; 6] {
    [(left, top), (left, bottom), (right, bottom), (left, top), (right, bottom), (right, top)]
        .map(|(x, y)| (at(x, y, depth, 1.0), color))
}

/// A float target and its depths.
#[derive(Debug, PartialEq)]
pub struct Picture {
    pub width: usize,
    pub colors: Vec<Color>,
    pub depths: Vec<f32>,
}

impl Picture {
    pub fn of(pass: &Pass<'_>, width: usize, height: usize) -> Self {
        Self::by(&mut Rasterizer::new(), pass, width, height)
    }

    pub fn by(rasterizer: &mut Rasterizer, pass: &Pass<'_>, width: usize, height: usize) -> Self {
        let (mut colors, mut depths) =
            (vec![[-9.0; 4]; width * height], vec![-9.0; width * height]);
        let target = Target::float(&mut colors, width as u32, height as u32).unwrap();
        rasterizer.render(pass, &mut target.with_depth(&mut depths).unwrap()).unwrap();
        Self { width, colors, depths }
    }

    pub fn pixels(&self) -> impl Iterator<Item = (usize, usize, Color)> {
        self.colors.iter().enumerate().map(|(i, &color)| (i % self.width, i / self.width, color))
    }

    /// Returns the rows as text: a dot where alpha is 0, or else alpha as a digit.
    pub fn sketch(&self) -> Vec<String> {
        let symbol =
            |color: &Color| if color[3] == 0.0 { ".".into() } else { color[3].to_string() };
        self.colors.chunks(self.width).map(|row| row.iter().map(symbol).collect()).collect()
    }
}

pub fn srgb_bytes(pass: &Pass<'_>, width: u32, height: u32) -> Vec<u8> {
    let mut bytes = vec![7; (width * height * 4) as usize];
    Rasterizer::new().render(pass, &mut Target::srgb8(&mut bytes, width, height).unwrap()).unwrap();
    bytes
}

/// Returns the rows of one of a texture's levels.
pub fn texels(texture: &Texture, level: u32) -> Vec<Color> {
    let [width, height] = [texture.width(), texture.height()].map(|side| (side >> level).max(1));
    let texel = |at: u32| {
        texture.fetch(Float2::new((at % width) as f32, (at / width) as f32), level).lane(0)
    };
    (0..width * height).map(texel).collect()
}

pub fn near(a: Color, b: Color, tolerance: f32) -> bool {
    a.iter().zip(b).all(|(a, b)| (a - b).abs() <= tolerance)
}

/// Bytes with no pattern.
pub fn noise(length: usize) -> Vec<u8> {
    let mix = |value: u32| (value ^ value >> 15).wrapping_mul(0x9e37_79b9);
    (1..=length as u32).map(|index| (mix(mix(index)) >> 24) as u8).collect()
}
