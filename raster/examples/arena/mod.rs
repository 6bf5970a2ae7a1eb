//! A deferred renderer in four passes. Each draws straight into the textures that the next reads.

pub mod assets;
mod shaders;
pub mod world;

pub use assets::Assets;
use assets::{Mesh, Picture};
use graver_raster::{
    Compare, CubeFace, CubeMap, Cull, Draw, Error, Mipmaps, Pass, Rasterizer, Sampler, Sprite,
    SpriteLayer, Stencil, StencilOperation, Target, Texture, TextureFormat,
};
use shaders::{Casters, Floor, Lights, Outline, PostProcess, Rings, Sky};
pub use world::World;
use world::{RINGS, SELECTED_RINGS};

pub const SHADOW_MAP_SIDE: u32 = 2048;

/// The stencil's bits: a surface is here, and that surface is selected.
const SURFACE: u8 = 1;
const SELECTED: u8 = 2;

/// All that lasts from frame to frame.
pub struct Renderer {
    /// How many taps the floor's filter may take.
    pub anisotropy: u32,
    rasterizer: Rasterizer,
    ring: Mesh,
    bumps: Texture,
    tiles: Texture,
    spark: Texture,
    sky: CubeMap,
    shadow_map: Texture,
    /// The G-buffer. Albedo's alpha is how glossy the surface is.
    albedo: Texture,
    normals: Texture,
    depths: Texture,
    stencil: Vec<u8>,
    lit: Texture,
}

impl Renderer {
    pub fn new(assets: &Assets, [width, height]: [u32; 2]) -> Result<Self, Error> {
        let upload = |Picture { side, bytes }: &Picture, format| {
            let mut texture = Texture::new(format, *side, *side, Mipmaps::All)?;
            texture.update(bytes).map(|()| texture)
        };
        let mut sky = CubeMap::new(TextureFormat::Rgb8Srgb, assets.sky[0].side, Mipmaps::All)?;
        for (face, picture) in CubeFace::ALL.into_iter().zip(&assets.sky) {
            sky.update(face, &picture.bytes)?;
        }
        let screen = |format| Texture::new(format, width, height, Mipmaps::None);
        let side = SHADOW_MAP_SIDE;
        Ok(Self {
            anisotropy: 8,
            rasterizer: Rasterizer::new(),
            ring: assets.ring.clone(),
            bumps: upload(&assets.bumps, TextureFormat::Rgb8)?,
            tiles: upload(&assets.tiles, TextureFormat::Rgb8Srgb)?,
            spark: upload(&assets.spark, TextureFormat::Rgba8Srgb)?,
            sky,
            shadow_map: Texture::new(TextureFormat::Depth32Float, side, side, Mipmaps::None)?,
            albedo: screen(TextureFormat::Rgba8)?,
            normals: screen(TextureFormat::Rgba8)?,
            depths: screen(TextureFormat::Depth32Float)?,
            stencil: vec![0; width as usize * height as usize],
            lit: screen(TextureFormat::Rgba8)?,
        })
    }

    pub fn draw(&mut self, world: &World, window: &mut Target<'_>) -> Result<(), Error> {
        self.draw_shadow_map(world)?;
        self.draw_surfaces(world)?;
        self.draw_lights(world)?;
        self.present(world, window)
    }

    fn draw_shadow_map(&mut self, world: &World) -> Result<(), Error> {
        let mut pass = Pass::new();
        pass.draw(Casters { world, ring: &self.ring }, rings(&self.ring).with_instances(0..RINGS))?;
        self.rasterizer.render(&pass, &mut Target::texture(&mut self.shadow_map)?)
    }

    fn draw_surfaces(&mut self, world: &World) -> Result<(), Error> {
        // No draw clears a bit, so a selected ring keeps its outline behind others.
        let mark = |bits| {
            Stencil::new(Compare::Always, bits)
                .with_pass(StencilOperation::Replace)
                .with_write_mask(bits)
        };
        let mut pass = Pass::new();
        for (instances, bits) in
            [(0..SELECTED_RINGS, SURFACE | SELECTED), (SELECTED_RINGS..RINGS, SURFACE)]
        {
            let draw = rings(&self.ring).with_instances(instances).with_stencil(mark(bits));
            pass.draw(Rings { world, ring: &self.ring, bumps: &self.bumps }, draw)?;
        }
        let sampler = Sampler::new().with_anisotropy(self.anisotropy);
        let floor = Floor { world, tiles: &self.tiles, sampler };
        pass.draw(floor, Draw::triangle_strip(0..4).with_stencil(mark(SURFACE)))?;

        let mut g_buffer = Target::texture(&mut self.albedo)?
            .and(Target::texture(&mut self.normals)?)?
            .and(Target::texture(&mut self.depths)?)?
            .with_stencil(&mut self.stencil)?;
        self.rasterizer.render(&pass, &mut g_buffer)
    }

    fn draw_lights(&mut self, world: &World) -> Result<(), Error> {
        let Self { albedo, normals, depths, shadow_map, sky, ring, .. } = self;
        let only_where = |draw, mask, bits| {
            without_depth(draw)
                .with_stencil(Stencil::new(Compare::Equal, bits).with_read_mask(mask))
        };
        let mut pass = Pass::new().with_kept_stencil();
        let lights = Lights { world, albedo, normals, depths, shadow_map };
        pass.draw(lights, only_where(Draw::triangles(0..3), SURFACE, SURFACE))?;
        pass.draw(Sky { world, sky }, only_where(Draw::triangles(0..3), SURFACE, 0))?;
        let swollen = rings(ring).with_instances(0..SELECTED_RINGS);
        pass.draw(Outline { world, ring }, only_where(swollen, SELECTED, 0))?;

        let mut target = Target::texture(&mut self.lit)?.with_stencil(&mut self.stencil)?;
        self.rasterizer.render(&pass, &mut target)
    }

    fn present(&mut self, world: &World, window: &mut Target<'_>) -> Result<(), Error> {
        let mut layer = SpriteLayer::pixels(window.width(), window.height());
        for spark in &world.sparks {
            let sprite =
                Sprite::new(&self.spark).with_position(spark.position).with_tint(spark.tint);
            layer.push(sprite.with_scale([spark.scale; 2]).with_rotation_radians(spark.rotation));
        }
        let mut pass = Pass::new();
        pass.draw(PostProcess { lit: &self.lit }, without_depth(Draw::triangles(0..3)))?;
        pass.draw_sprites(&layer)?;
        self.rasterizer.render(&pass, window)
    }
}

fn rings(ring: &Mesh) -> Draw<'_> {
    Draw::triangles(0..ring.vertices.len()).with_u16_indices(&ring.indices).with_cull(Cull::Back)
}

fn without_depth(draw: Draw<'_>) -> Draw<'_> {
    draw.with_depth_test(Compare::Always).with_depth_write(false)
}
