//! Draws an indexed mesh with a mipmapped texture and a light, and saves it as `textured_mesh.png`.

mod torus;

use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec3};
use graver_raster::{
    Cull, Draw, Float, Float2, Float3, Float4, Fragment, Pass, Rasterizer, Sampler, Samples,
    Shader, Target, Texture,
};
use image::RgbaImage;

struct Textured<'a> {
    mesh: &'a torus::Mesh,
    to_clip: Mat4,
    texture: &'a Texture,
}

impl Shader<5> for Textured<'_> {
    fn vertex(&self, index: usize) -> ([f32; 4], [f32; 5]) {
        let position = self.to_clip * self.mesh.positions[index].extend(1.0);
        let (normal, [u, v]) = (self.mesh.normals[index], self.mesh.uvs[index]);
        (position.into(), [normal.x, normal.y, normal.z, u, v])
    }

    #[inline(always)]
    fn fragment(&self, [x, y, z, u, v]: [Float; 5], fragment: &Fragment) -> Float4 {
        let color =
            fragment.sample(self.texture, Sampler::default(), Float2::new(u * 12.0, v * 5.0));
        let facing = Float3::new(x, y, z).normalize().dot([0.48, 0.36, 0.8].into());
        (color.xyz() * (0.08 + 0.92 * facing.max(0.0))).extend(1.0)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let chequer = |x: u32, y: u32| {
        if (x < 128) == (y < 128) { [245, 235, 215, 255] } else { [200, 60, 40, 255] }
    };
    let texture =
        Texture::color(&RgbaImage::from_fn(256, 256, |x, y| chequer(x, y).into()), 256, 256)?;
    let mesh = torus::torus();
    // Direct3D's convention is wgpu's and ours: y up, and depth from 0 to 1.
    let to_clip = directx::perspective(0.6, 4.0 / 3.0, 0.1, 100.0)
        * view::look_at_mat4(Vec3::new(0.0, -3.0, 3.6), Vec3::NEG_Y * 0.15, Vec3::Z);

    let mut pass =
        Pass::new().with_samples(Samples::Four).with_clear_color([0.02, 0.03, 0.05, 1.0]);
    let draw =
        Draw::triangles(0..mesh.positions.len()).with_indices(&mesh.indices).with_cull(Cull::Back);
    pass.draw(Textured { mesh: &mesh, to_clip, texture: &texture }, draw)?;

    let mut image = RgbaImage::new(800, 600);
    Rasterizer::new().render(&pass, &mut Target::srgb8(&mut image, 800, 600)?)?;
    Ok(image.save("textured_mesh.png")?)
}
