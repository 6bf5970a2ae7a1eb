//! The scenes' shaders, written as a user of the crate would write them.

use graver_raster::{Float, Float2, Float3, Float4, Fragment, Sampler, Shader, Texture};

use super::Scene;

/// Lights each pixel from one point.
#[derive(Clone, Copy, Debug)]
pub struct Phong<'a>(pub &'a Scene);

/// [`Phong`] from someone who forgot `#[inline(always)]`, where the compiler declined to inline.
#[derive(Clone, Copy, Debug)]
pub struct PhongOutOfLine<'a>(pub &'a Scene);

/// Shows a texture.
#[derive(Clone, Copy, Debug)]
pub struct Textured<'a> {
    /// The vertices and the camera.
    pub scene: &'a Scene,
    /// What to show.
    pub texture: &'a Texture,
    /// How to read it.
    pub sampler: Sampler,
}

impl Shader<6> for Phong<'_> {
    fn vertex(&self, index: usize) -> ([f32; 4], [f32; 6]) {
        let vertex @ [x, y, z, ..] = self.0.vertices[index];
        (self.0.to_clip([x, y, z]), vertex)
    }

    #[inline(always)]
    fn fragment(&self, [x, y, z, nx, ny, nz]: [Float; 6], _: &Fragment) -> Float4 {
        let (position, normal) = (Float3::new(x, y, z), Float3::new(nx, ny, nz).normalize());
        let to_light = (Float3::splat([2.0, 3.0, 2.0]) - position).normalize();
        let facing = normal.dot(to_light);
        let reflected = normal * (2.0 * facing) - to_light;
        let highlight = reflected.dot(-position.normalize()).max(0.0).powf(32.0);
        (Float3::splat([0.8, 0.6, 0.4]) * (0.1 + facing.max(0.0)) + 0.5 * highlight).extend(1.0)
    }
}

impl Shader<6> for PhongOutOfLine<'_> {
    fn vertex(&self, index: usize) -> ([f32; 4], [f32; 6]) {
        Phong(self.0).vertex(index)
    }

    #[inline(never)]
    fn fragment(&self, varyings: [Float; 6], fragment: &Fragment) -> Float4 {
        Phong(self.0).fragment(varyings, fragment)
    }
}

impl Shader<2> for Textured<'_> {
    fn vertex(&self, index: usize) -> ([f32; 4], [f32; 2]) {
        let [x, y, z, u, v, _] = self.scene.vertices[index];
        (self.scene.to_clip([x, y, z]), [u, v])
    }

    #[inline(always)]
    fn fragment(&self, uv: [Float; 2], fragment: &Fragment) -> Float4 {
        fragment.sample(self.texture, self.sampler, Float2::from(uv))
    }
}
