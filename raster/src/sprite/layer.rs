//! A camera and its sprites, and the draws that they become.

use super::{CORNERS, Sprite};
use crate::error::require;
use crate::{
    Compare, Draw, Error, Filter, Float, Float2, Float4, Fragment, Pass, Sampler, Shader, Texture,
};

/// Sprites seen through one camera, for [`Pass::draw_sprites`].
///
/// Pictures stay upright whether the camera has y up or y down.
///
/// ```
/// use graver_raster::{Pass, Rasterizer, Sprite, SpriteLayer, Target, Texture};
///
/// let red = Texture::color(&[255, 0, 0, 255], 1, 1)?;
/// let mut layer = SpriteLayer::pixels(4, 4);
/// let dot = layer.push(Sprite::new(&red).with_position([1.5, 0.5]));
/// assert_eq!(layer.hit_test([1.2, 0.7], 0.5), Some(dot));
///
/// let (mut pass, mut window) = (Pass::new(), [0; 16]);
/// pass.draw_sprites(&layer)?;
/// Rasterizer::new().render(&pass, &mut Target::xrgb(&mut window, 4, 4)?)?;
/// assert_eq!(window[..3], [0, 0xff0000, 0]);
/// # Ok::<(), graver_raster::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SpriteLayer<'a> {
    to_clip: [[f32; 4]; 4],
    sprites: Vec<Sprite<&'a Texture>>,
}

impl<'a> SpriteLayer<'a> {
    /// Sees the plane z = 0 through a matrix to clip space, given as four columns.
    ///
    /// The depth that the matrix gives is ignored, so any depth convention will do.
    #[must_use]
    pub fn new(to_clip: [[f32; 4]; 4]) -> Self {
        Self { to_clip, sprites: Vec::new() }
    }

    /// Counts in the pixels of a target of this size, from its top left corner with y down.
    #[must_use]
    pub fn pixels(width: u32, height: u32) -> Self {
        let (x, y) = (2.0 / width as f32, -2.0 / height as f32);
        Self::new([[x, 0.0, 0.0, 0.0], [0.0, y, 0.0, 0.0], [0.0; 4], [-1.0, 1.0, 0.0, 1.0]])
    }

    /// Adds a sprite, and returns how many came before it.
    pub fn push(&mut self, sprite: Sprite<&'a Texture>) -> usize {
        self.sprites.push(sprite);
        self.sprites.len() - 1
    }

    /// Returns the topmost sprite whose alpha at `point`, with its tint, is at least `min_alpha`.
    ///
    /// The point is in the layer's units, and the answer is what [`push`](Self::push) returned.
    /// With a `min_alpha` of 0, the whole of each sprite's rectangle counts.
    #[must_use]
    pub fn hit_test(&self, point: [f32; 2], min_alpha: f32) -> Option<usize> {
        let y_down = self.y_down();
        (self.sprites.iter().enumerate())
            .filter(|(_, sprite)| {
                sprite.alpha_at(point, y_down).is_some_and(|alpha| alpha >= min_alpha)
            })
            .max_by_key(|(_, sprite)| sprite.style.order)
            .map(|(number, _)| number)
    }

    /// Clip space has y up, so a matrix that mirrors has y down.
    fn y_down(&self) -> f32 {
        let [x, y, _, origin] = self.to_clip.map(|column| column.map(f64::from));
        let minor = |a: [f64; 4], b: [f64; 4]| a[0] * b[1] - a[1] * b[0];
        let determinant =
            origin[3] * minor(x, y) + x[3] * minor(y, origin) + y[3] * minor(origin, x);
        if determinant < 0.0 { 1.0 } else { -1.0 }
    }

    fn quad(&self, sprite: &Sprite<&Texture>) -> Quad {
        let placement = sprite.style.placement(self.y_down());
        let [x_axis, y_axis, _, origin] = self.to_clip;
        let corners = CORNERS.map(|corner| {
            let [x, y] = placement.point(corner);
            let clip = |row: usize| x_axis[row] * x + y_axis[row] * y + origin[row];
            ([clip(0), clip(1), 0.0, clip(3)], sprite.uv(corner, 0.0))
        });
        let [red, green, blue, alpha] = sprite.style.tint;
        let tint = [red * alpha, green * alpha, blue * alpha, alpha];
        Quad { corners, uv_bounds: sprite.uv_bounds(), tint }
    }
}

impl<'a> Pass<'a> {
    /// Adds the layer's sprites, from the lowest order up. They neither test nor write depth.
    ///
    /// Neighbours in that order that share a texture, a filter and a blend become one draw.
    ///
    /// # Errors
    /// If a sprite's region is empty or reaches outside its texture, and then nothing is added; or
    /// if the pass gets too many vertices.
    pub fn draw_sprites(&mut self, layer: &SpriteLayer<'a>) -> Result<(), Error> {
        let fit = layer.sprites.iter().all(Sprite::region_fits);
        require(fit, "region of a sprite", "inside its texture and not empty")?;
        let mut sprites: Vec<_> = layer.sprites.iter().collect();
        sprites.sort_by_key(|sprite| sprite.style.order);
        let key = |sprite: &Sprite<&Texture>| {
            (std::ptr::from_ref(sprite.texture), sprite.style.filter, sprite.style.blend)
        };
        for batch in sprites.chunk_by(|a, b| key(a) == key(b)) {
            let quads = batch.iter().map(|sprite| layer.quad(sprite)).collect();
            let draw = Draw::triangles(0..HALVES.len() * batch.len())
                .with_blend(batch[0].style.blend)
                .with_depth_test(Compare::Always)
                .with_depth_write(false);
            self.draw(
                Quads { texture: batch[0].texture, sampler: batch[0].sampler(), quads },
                draw,
            )?;
        }
        Ok(())
    }
}

/// The corners of a quad's two triangles.
const HALVES: [usize; 6] = [0, 1, 2, 0, 2, 3];

struct Quad {
    /// Clip-space positions and texture coordinates.
    corners: [([f32; 4], [f32; 2]); 4],
    uv_bounds: [[f32; 2]; 2],
    tint: [f32; 4],
}

struct Quads<'a> {
    texture: &'a Texture,
    sampler: Sampler,
    quads: Vec<Quad>,
}

impl Shader<10> for Quads<'_> {
    const FLAT: [bool; 10] = [false, false, true, true, true, true, true, true, true, true];

    fn vertex(&self, index: usize) -> ([f32; 4], [f32; 10]) {
        let quad = &self.quads[index / HALVES.len()];
        let (position, [u, v]) = quad.corners[HALVES[index % HALVES.len()]];
        let ([[left, top], [right, bottom]], [r, g, b, a]) = (quad.uv_bounds, quad.tint);
        (position, [u, v, left, top, right, bottom, r, g, b, a])
    }

    #[inline(always)]
    fn fragment(&self, varyings: [Float; 10], fragment: &Fragment) -> Float4 {
        let [u, v, left, top, right, bottom, r, g, b, a] = varyings;
        let (uv, inside) =
            (Float2::new(u, v), Float2::new(u.clamp(left, right), v.clamp(top, bottom)));
        let color = if self.sampler.filter == Filter::Trilinear {
            self.texture.sample_gradient(self.sampler, inside, fragment.dx(uv), fragment.dy(uv))
        } else {
            fragment.sample(self.texture, self.sampler, inside)
        };
        color * Float4::new(r, g, b, a)
    }
}
