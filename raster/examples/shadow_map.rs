//! Draws depth from a light, uses it for shadows in a second pass, and saves `shadow_map.png`.

mod torus;

use glam::camera::rh::{proj::directx, view};
use glam::{Mat4, Vec3};
use graver_raster::{
    Compare, Draw, Error, Float, Float2, Float3, Float4, Fragment, Pass, Rasterizer, Sampler,
    Samples, Shader, Target, Texture, Wrap,
};
use torus::Mesh;

const TO_LIGHT: Vec3 = Vec3::new(-0.48, 0.64, 0.6);
const MAP_SIDE: u32 = 1024;

/// Places a mesh as the light sees it.
struct Caster<'a> {
    mesh: &'a Mesh,
    to_light: Mat4,
}

impl Shader<0> for Caster<'_> {
    fn vertex(&self, index: usize) -> ([f32; 4], [f32; 0]) {
        ((self.to_light * self.mesh.positions[index].extend(1.0)).into(), [])
    }

    /// A target of depth alone never calls this.
    fn fragment(&self, []: [Float; 0], _: &Fragment) -> Float4 {
        Float4::default()
    }
}

struct Lit<'a> {
    mesh: &'a Mesh,
    color: [f32; 3],
    to_clip: Mat4,
    to_light: Mat4,
    shadow_map: &'a Texture,
}

impl Shader<6> for Lit<'_> {
    fn vertex(&self, index: usize) -> ([f32; 4], [f32; 6]) {
        let (position, normal) = (self.mesh.positions[index].extend(1.0), self.mesh.normals[index]);
        // Clip space has y up, and a texture has v down.
        let seen = self.to_light * position;
        let (u, v) = (0.5 + 0.5 * seen.x, 0.5 - 0.5 * seen.y);
        ((self.to_clip * position).into(), [normal.x, normal.y, normal.z, u, v, seen.z])
    }

    #[inline(always)]
    fn fragment(&self, [x, y, z, u, v, depth]: [Float; 6], _: &Fragment) -> Float4 {
        let sampler = Sampler::default().with_wrap(Wrap::Clamp);
        let lit =
            self.shadow_map.sample_compare(sampler, Float2::new(u, v), Compare::LessEqual, depth);
        let facing = Float3::new(x, y, z).normalize().dot(TO_LIGHT.to_array().into()).max(0.0);
        (Float3::splat(self.color) * (0.15 + 0.85 * facing * lit)).extend(1.0)
    }
}

fn whole(mesh: &Mesh) -> Draw<'_> {
    Draw::triangles(0..mesh.positions.len()).with_indices(&mesh.indices)
}

fn draw_shadow_map(rasterizer: &mut Rasterizer, caster: Caster<'_>) -> Result<Texture, Error> {
    // The bias keeps a surface from shadowing itself.
    let (mut pass, draw) = (Pass::new(), whole(caster.mesh).with_depth_bias(100.0, 2.0));
    pass.draw(caster, draw)?;
    let mut depths = vec![0.0; (MAP_SIDE * MAP_SIDE) as usize];
    rasterizer.render(&pass, &mut Target::depth(&mut depths, MAP_SIDE, MAP_SIDE)?)?;
    Texture::depth(&depths, MAP_SIDE, MAP_SIDE)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let ring = torus::torus();
    let corners = [(-4.0, -4.0), (-4.0, 4.0), (4.0, 4.0), (4.0, -4.0)];
    let floor = Mesh {
        positions: corners.map(|(x, z)| Vec3::new(x, -1.4, z)).into(),
        normals: vec![Vec3::Y; 4],
        indices: vec![0, 1, 2, 0, 2, 3],
        ..Mesh::default()
    };
    let to_light = directx::orthographic(-2.0, 2.0, -2.0, 2.0, 0.0, 20.0)
        * view::look_at_mat4(TO_LIGHT * 8.0, Vec3::ZERO, Vec3::Y);
    let to_clip = directx::perspective(0.6, 4.0 / 3.0, 0.1, 100.0)
        * view::look_at_mat4(Vec3::new(4.0, 3.0, 6.0), Vec3::new(0.5, -0.5, -0.5), Vec3::Y);

    let mut rasterizer = Rasterizer::new();
    let shadow_map = draw_shadow_map(&mut rasterizer, Caster { mesh: &ring, to_light })?;
    let mut pass =
        Pass::new().with_samples(Samples::Four).with_clear_color([0.02, 0.03, 0.05, 1.0]);
    for (mesh, color) in [(&ring, [0.9, 0.45, 0.1]), (&floor, [0.7, 0.7, 0.75])] {
        pass.draw(Lit { mesh, color, to_clip, to_light, shadow_map: &shadow_map }, whole(mesh))?;
    }

    let mut image = image::RgbaImage::new(800, 600);
    rasterizer.render(&pass, &mut Target::srgb8(&mut image, 800, 600)?)?;
    Ok(image.save("shadow_map.png")?)
}
