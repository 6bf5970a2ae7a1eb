//! The game's shaders. Its textures of bytes hold the square roots of colours, which keeps dark
//! ones apart.

use glam::{Vec2, Vec3};
use graver_raster::{
    Compare, CubeMap, Filter, Float, Float2, Float3, Float4, Fragment, Sampler, Shader, Texture,
    Wrap, keep_vectorized,
};

use super::assets::Mesh;
use super::world::World;

const BILINEAR: Sampler = Sampler::new().with_filter(Filter::Bilinear).with_wrap(Wrap::Clamp);

/// What the G-buffer holds: albedo and gloss, and the normal.
type Surface = (Float4, Float4);

#[inline(always)]
fn surface(albedo: Float3, gloss: f32, normal: Float3) -> Surface {
    (albedo.sqrt().extend(gloss), (0.5 * normal + 0.5).extend(1.0))
}

/// The corners of one triangle that covers the target.
fn whole_target(index: usize) -> [f32; 4] {
    [[-1.0, -1.0, 0.0, 1.0], [3.0, -1.0, 0.0, 1.0], [-1.0, 3.0, 0.0, 1.0]][index]
}

fn lanes(vector: Vec3) -> Float3 {
    vector.to_array().into()
}

#[inline(always)]
fn world_position(world: &World, pixel: Float2, depth: Float) -> Float3 {
    let position = world.world_from_pixel.to_cols_array_2d() * pixel.extend(depth).extend(1.0);
    position.xyz() * position.w.recip()
}

/// The rings, as the sun sees them.
pub struct Casters<'a> {
    pub world: &'a World,
    pub ring: &'a Mesh,
}

impl Shader<0> for Casters<'_> {
    fn vertex(&self, index: usize) -> ([f32; 4], [f32; 0]) {
        self.instance_vertex(index, 0)
    }

    fn instance_vertex(&self, index: usize, instance: usize) -> ([f32; 4], [f32; 0]) {
        let position = self.ring.vertices[index].position.extend(1.0);
        let position = self.world.rings[instance].world_from_ring * position;
        ((self.world.sun_from_world * position).into(), [])
    }

    /// A target of depth alone never calls this.
    fn fragment(&self, []: [Float; 0], _: &Fragment) -> Float4 {
        Float4::default()
    }
}

pub struct Rings<'a> {
    pub world: &'a World,
    pub ring: &'a Mesh,
    pub bumps: &'a Texture,
}

impl Shader<11, Surface> for Rings<'_> {
    fn vertex(&self, index: usize) -> ([f32; 4], [f32; 11]) {
        self.instance_vertex(index, 0)
    }

    fn instance_vertex(&self, index: usize, instance: usize) -> ([f32; 4], [f32; 11]) {
        let (vertex, ring) = (&self.ring.vertices[index], &self.world.rings[instance]);
        let position =
            self.world.clip_from_world * (ring.world_from_ring * vertex.position.extend(1.0));
        let n = ring.world_from_ring.transform_vector3(vertex.normal);
        let t = ring.world_from_ring.transform_vector3(vertex.tangent);
        let (uv, color) = (vertex.uv, ring.color);
        (position.into(), [n.x, n.y, n.z, t.x, t.y, t.z, uv.x, uv.y, color.x, color.y, color.z])
    }

    #[inline(always)]
    fn fragment(&self, varyings: [Float; 11], fragment: &Fragment) -> Surface {
        let [nx, ny, nz, tx, ty, tz, u, v, red, green, blue] = varyings;
        let (normal, tangent) = (Float3::new(nx, ny, nz), Float3::new(tx, ty, tz));
        let bump = 2.0 * fragment.sample(self.bumps, Sampler::new(), Float2::new(u, v)).xyz() - 1.0;
        let bumped = [tangent, normal.cross(tangent), normal] * bump;
        surface(Float3::new(red, green, blue), 0.8, bumped.normalize())
    }
}

pub struct Floor<'a> {
    pub world: &'a World,
    pub tiles: &'a Texture,
    pub sampler: Sampler,
}

impl Shader<2, Surface> for Floor<'_> {
    fn vertex(&self, index: usize) -> ([f32; 4], [f32; 2]) {
        let corner = Vec2::new((index / 2) as f32, (index % 2) as f32) * 300.0 - 150.0;
        let position = Vec3::new(corner.x, 0.0, corner.y).extend(1.0);
        ((self.world.clip_from_world * position).into(), (corner / 3.0).into())
    }

    #[inline(always)]
    fn fragment(&self, uv: [Float; 2], fragment: &Fragment) -> Surface {
        let albedo = fragment.sample(self.tiles, self.sampler, uv.into()).xyz();
        surface(albedo, 0.25, Float3::new(0.0, 1.0, 0.0))
    }
}

/// Lights the G-buffer by the sky, the sun and the lamps.
pub struct Lights<'a> {
    pub world: &'a World,
    pub albedo: &'a Texture,
    pub normals: &'a Texture,
    pub depths: &'a Texture,
    pub shadow_map: &'a Texture,
}

/// A point of a surface, as the eye sees it.
struct Point {
    albedo: Float3,
    gloss: Float,
    normal: Float3,
    /// Where the eye's ray would go on from a mirror.
    mirrored: Float3,
}

impl Point {
    /// Returns the share of a light that reaches the eye, by Phong's model.
    #[inline(always)]
    fn reflectance(&self, to_light: Float3) -> Float3 {
        let highlight = self.mirrored.dot(to_light).max(0.0).powf(24.0);
        (self.albedo + self.gloss * highlight) * self.normal.dot(to_light).max(0.0)
    }
}

impl Shader<0> for Lights<'_> {
    fn vertex(&self, index: usize) -> ([f32; 4], [f32; 0]) {
        (whole_target(index), [])
    }

    #[inline(always)]
    fn fragment(&self, []: [Float; 0], fragment: &Fragment) -> Float4 {
        let (world, pixel) = (self.world, fragment.position());
        let stored = self.albedo.fetch(pixel, 0);
        let normal = (2.0 * self.normals.fetch(pixel, 0).xyz() - 1.0).normalize();
        let position = world_position(world, pixel, self.depths.fetch(pixel, 0).x);
        let from_eye = position - lanes(world.eye);
        let mirrored = from_eye.normalize().reflect(normal);
        let point =
            Point { albedo: stored.xyz() * stored.xyz(), gloss: stored.w, normal, mirrored };

        // Stepping off the surface keeps it from shadowing itself.
        let seen =
            world.shadow_from_world.to_cols_array_2d() * (position + 0.05 * normal).extend(1.0);
        let sunlit = self.shadow_map.sample_compare(
            BILINEAR,
            seen.xy(),
            Compare::LessEqual,
            seen.z.min(1.0),
        );
        let mut light = point.albedo * Float3::new(0.1, 0.13, 0.2) * (1.5 + normal.y)
            + point.reflectance(lanes(world.to_sun)) * Float3::new(1.6, 1.25, 0.9) * sunlit;
        for lamp in &world.lamps {
            let offset = lanes(lamp.position) - position;
            let falloff = (1.0 + offset.dot(offset)).recip();
            light += point.reflectance(offset.normalize()) * lanes(lamp.color) * falloff;
            keep_vectorized(&mut light);
        }
        let toned = 1.4 * light / (1.0 + light);
        toned.mix([0.85, 0.45, 0.26], from_eye.length().smoothstep(20.0, 140.0)).sqrt().extend(1.0)
    }
}

pub struct Sky<'a> {
    pub world: &'a World,
    pub sky: &'a CubeMap,
}

impl Shader<0> for Sky<'_> {
    fn vertex(&self, index: usize) -> ([f32; 4], [f32; 0]) {
        (whole_target(index), [])
    }

    #[inline(always)]
    fn fragment(&self, []: [Float; 0], fragment: &Fragment) -> Float4 {
        let direction =
            world_position(self.world, fragment.position(), 0.9.into()) - lanes(self.world.eye);
        fragment.sample_cube(self.sky, Sampler::new(), direction).sqrt()
    }
}

/// The rings again, swollen and in one colour.
pub struct Outline<'a> {
    pub world: &'a World,
    pub ring: &'a Mesh,
}

impl Shader<0> for Outline<'_> {
    fn vertex(&self, index: usize) -> ([f32; 4], [f32; 0]) {
        self.instance_vertex(index, 0)
    }

    fn instance_vertex(&self, index: usize, instance: usize) -> ([f32; 4], [f32; 0]) {
        let vertex = &self.ring.vertices[index];
        let position = (vertex.position + 0.04 * vertex.normal).extend(1.0);
        let position = self.world.rings[instance].world_from_ring * position;
        ((self.world.clip_from_world * position).into(), [])
    }

    #[inline(always)]
    fn fragment(&self, []: [Float; 0], _: &Fragment) -> Float4 {
        Float4::new(1.0, 0.95, 0.4, 1.0)
    }
}

/// Smooths edges by blurring along them, after Lottes's FXAA (2009), and darkens the corners.
pub struct PostProcess<'a> {
    pub lit: &'a Texture,
}

impl PostProcess<'_> {
    #[inline(always)]
    fn color(&self, uv: Float2) -> Float3 {
        self.lit.sample_level(BILINEAR, uv, 0.0).xyz()
    }

    #[inline(always)]
    fn luma(&self, uv: Float2) -> Float {
        self.color(uv).dot([0.3, 0.59, 0.11].into())
    }
}

impl Shader<0> for PostProcess<'_> {
    fn vertex(&self, index: usize) -> ([f32; 4], [f32; 0]) {
        (whole_target(index), [])
    }

    #[inline(always)]
    fn fragment(&self, []: [Float; 0], fragment: &Fragment) -> Float4 {
        let texel = Float2::new(1.0 / self.lit.width() as f32, 1.0 / self.lit.height() as f32);
        let uv = fragment.position() * texel;
        let (falling, rising) = (0.5 * texel, Float2::new(0.5, -0.5) * texel);
        let down = self.luma(uv + falling) - self.luma(uv - falling);
        let up = self.luma(uv + rising) - self.luma(uv - rising);
        let along_edge = Float2::new(up - down, up + down);
        let step = along_edge * (0.6 / (along_edge.length() + 0.04)) * texel;
        let color = 0.5 * (self.color(uv + step) + self.color(uv - step));
        let from_center = uv - 0.5;
        (color * color * (1.0 - 0.9 * from_center.dot(from_center))).extend(1.0)
    }
}
