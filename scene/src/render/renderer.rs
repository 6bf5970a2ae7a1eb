//! The one way in to both renderers.

use graver_raster::{Filter, Rasterizer, Samples, Target};

use super::film::pixel::Pixel;
use super::frame::Frame;
use super::options::{Method, Options};
use super::painter::Painter;
use super::pinhole::Pinhole;
use super::raster::passes::Elements;
use super::{cast, raster};
use crate::color::bounded;
use crate::{EdgeKind, Error, LinearPicture, Pass, Passes, Picture, Scene, ToneMapping, View};

/// The largest side of a point, in pixels.
const MAX_POINT_SIZE: f32 = 256.0;
/// The most exposure either way, in stops.
const MAX_EXPOSURE: f32 = 64.0;

/// Draws scenes, and keeps its scratch memory from one picture to the next.
///
/// At first it rasterizes with four samples a pixel. The pixels never depend on how many threads
/// there are.
///
/// ```
/// use graver_scene::{Framing, Renderer, Scene, geometry::Sphere};
///
/// let mut scene = Scene::default();
/// scene.add(Sphere::new([0.0; 3], 1.0)?);
/// let view = Framing::default().view(&scene, [64, 48])?;
/// let picture = Renderer::default().with_shadows(true).render(&scene, &view)?;
/// assert_ne!(picture.pixel(32, 24), picture.pixel(0, 0));
/// # Ok::<(), graver_scene::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Renderer {
    options: Options,
    rasterizer: Rasterizer,
}

/// A clone has the same options, and scratch memory of its own.
impl Clone for Renderer {
    fn clone(&self) -> Self {
        Self { options: self.options, rasterizer: Rasterizer::default() }
    }
}

impl Renderer {
    /// Chooses the method. Rasterizing turns shadows and occlusion off.
    #[must_use]
    pub fn with_method(mut self, method: Method) -> Self {
        self.options.method = method;
        self.options.shadows &= method == Method::Ray;
        self.options.occlusion &= method == Method::Ray;
        self
    }

    /// Sets the samples in each pixel, for smooth edges.
    #[must_use]
    pub fn with_samples(mut self, samples: Samples) -> Self {
        self.options.samples = samples;
        self
    }

    /// Draws edges on the surfaces: those of the triangles, or of another [kind](Self::with_edge_kind).
    #[must_use]
    pub fn with_edges(mut self, edges: bool) -> Self {
        self.options.edges = edges;
        self
    }

    /// Chooses which edges are drawn, if any are.
    #[must_use]
    pub fn with_edge_kind(mut self, kind: EdgeKind) -> Self {
        self.options.edge_kind = kind;
        self
    }

    /// Shows every material and decal in its own colours, whatever the lights.
    #[must_use]
    pub fn with_unlit(mut self, unlit: bool) -> Self {
        self.options.unlit = unlit;
        self
    }

    /// Lets surfaces that are at least half opaque cast shadows. This casts rays.
    ///
    /// A light's shadows are hard. An environment's are [soft](Self::with_soft_shadows).
    #[must_use]
    pub fn with_shadows(mut self, shadows: bool) -> Self {
        self.options.shadows = shadows;
        self
    }

    /// Darkens creases and the ground under objects. It is [`with_soft_shadows`](Self::with_soft_shadows)
    /// by the ray method.
    #[must_use]
    pub fn with_occlusion(mut self, occlusion: bool) -> Self {
        self.options.occlusion = occlusion;
        self
    }

    /// Lets objects shade each other from the environment, or else from the ambient light, which
    /// is ambient occlusion. It works with either method.
    #[must_use]
    pub fn with_soft_shadows(mut self, soft_shadows: bool) -> Self {
        self.options.soft_shadows = soft_shadows;
        self
    }

    /// Stands the scene on an unseen floor, which shows only its soft shadow. On a clear background
    /// the shadow is black with alpha. It works with either method, and is not in the passes.
    #[must_use]
    pub fn with_ground(mut self, ground: bool) -> Self {
        self.options.ground = ground;
        self
    }

    /// Doubles the light for each stop, of which there are at most 64 either way. The background's
    /// colour, edges and sprites stay as they are.
    #[must_use]
    pub fn with_exposure(mut self, stops: f32) -> Self {
        self.options.exposure =
            if stops.is_nan() { 0.0 } else { stops.clamp(-MAX_EXPOSURE, MAX_EXPOSURE) };
        self
    }

    /// Sets how bright light is fitted to a screen. At first it is [`Neutral`](ToneMapping::Neutral)
    /// for a scene that an environment lights, and otherwise [`None`](ToneMapping::None).
    ///
    /// It acts on each sample, so bright edges stay smooth, and on the same things as exposure.
    #[must_use]
    pub fn with_tone_mapping(mut self, tone_mapping: ToneMapping) -> Self {
        self.options.tone_mapping = Some(tone_mapping);
        self
    }

    /// Shows the texels of textures and sprites as sharp squares, with no filtering. Decals are so
    /// only where they are magnified, and text keeps its smooth outlines.
    #[must_use]
    pub fn with_pixelated(mut self, pixelated: bool) -> Self {
        self.options.pixelated = pixelated;
        self
    }

    /// Sets the side of a point, which is kept from 1 to 256 pixels. At first it is 3, and more in
    /// a picture over 768 pixels each way.
    #[must_use]
    pub fn with_point_size(mut self, pixels: f32) -> Self {
        self.options.point_size = Some(bounded(pixels, MAX_POINT_SIZE).max(1.0));
        self
    }

    /// Returns the method in effect. A view that has [distortion](View::with_distortion) always casts rays.
    pub fn method(&self) -> Method {
        self.options.method()
    }

    /// Returns what [`with_soft_shadows`](Self::with_soft_shadows) set.
    pub fn soft_shadows(&self) -> bool {
        self.options.soft_shadows
    }

    /// Returns whether the ground's shadow is drawn.
    pub fn ground(&self) -> bool {
        self.options.ground
    }

    /// Returns whether edges are drawn.
    pub fn edges(&self) -> bool {
        self.options.edges
    }

    /// Returns which edges are drawn, if any are.
    pub fn edge_kind(&self) -> EdgeKind {
        self.options.edge_kind
    }

    /// Draws a new picture.
    pub fn render(&mut self, scene: &Scene, view: &View) -> Result<Picture, Error> {
        let mut picture = Picture::blank(view.size())?;
        self.render_rgba(scene, view, &mut picture.pixels)?;
        Ok(picture)
    }

    /// Draws into the caller's bytes, laid out as a [`Picture`]'s. They must fit the view exactly.
    pub fn render_rgba(
        &mut self,
        scene: &Scene,
        view: &View,
        pixels: &mut [u8],
    ) -> Result<(), Error> {
        let [width, height] = view.size();
        Target::srgb8(pixels, width, height)?;
        self.draw::<[u8; 4]>(scene, view, pixels.as_chunks_mut().0)
    }

    /// Draws into a window's buffer of `0x00RRGGBB` words, which must fit the view exactly.
    pub fn render_xrgb(
        &mut self,
        scene: &Scene,
        view: &View,
        pixels: &mut [u32],
    ) -> Result<(), Error> {
        self.draw(scene, view, pixels)
    }

    /// Draws into floats, which must fit the view exactly: linear red, green, blue and alpha,
    /// premultiplied. Exposure applies, but nothing is clamped or tone mapped, so bright light gives values over 1.
    ///
    /// ```
    /// use graver_scene::{Color, Framing, Material, Renderer, Scene, geometry::Sphere};
    ///
    /// let lamp = Material::default().with_emissive(Color::WHITE.scaled(50.0));
    /// let mut scene = Scene::default().with_default_material(lamp);
    /// scene.add(Sphere::new([0.0; 3], 1.0)?);
    /// let mut light = [[0.0; 4]; 9 * 9];
    /// Renderer::default().render_linear(&scene, &Framing::default().view(&scene, [9, 9])?, &mut light)?;
    /// assert!(light[4 * 9 + 4][0] > 50.0);
    /// # Ok::<(), graver_scene::Error>(())
    /// ```
    pub fn render_linear(
        &mut self,
        scene: &Scene,
        view: &View,
        pixels: &mut [[f32; 4]],
    ) -> Result<(), Error> {
        self.draw(scene, view, pixels)
    }

    /// Draws a new picture of the floats that [`render_linear`](Self::render_linear) gives.
    pub fn linear_picture(&mut self, scene: &Scene, view: &View) -> Result<LinearPicture, Error> {
        let mut picture = LinearPicture::blank(view.size())?;
        self.render_linear(scene, view, &mut picture.pixels)?;
        Ok(picture)
    }

    /// Finds the depth, normal and object at the centre of each pixel.
    pub fn passes(&mut self, scene: &Scene, view: &View) -> Result<Passes, Error> {
        self.selected_passes(scene, view, &[Pass::Depth, Pass::Normal, Pass::Mask])
    }

    /// Finds only the `wanted` passes, and leaves the others empty. Depth or the mask alone takes
    /// four bytes a pixel.
    pub fn selected_passes(
        &mut self,
        scene: &Scene,
        view: &View,
        wanted: &[Pass],
    ) -> Result<Passes, Error> {
        let frame = self.frame(scene, view)?;
        let casts_rays = self.options_for(view).method() == Method::Ray;
        if casts_rays && frame.prepared.has_lines_or_points {
            return self.passes_of_both(&frame, wanted);
        }
        let mut passes = Passes::blank(frame.size, wanted)?;
        if casts_rays {
            cast::passes::fill(&frame, &mut passes)?;
        } else {
            raster::passes::fill(&mut self.rasterizer, &frame, Elements::All, &mut passes)?;
        }
        Ok(passes)
    }

    /// Only rays can be bent by a lens.
    fn options_for(&self, view: &View) -> Options {
        let method = view.distortion().map_or(self.options.method, |_| Method::Ray);
        Options { method, ..self.options }
    }

    fn frame<'a>(&self, scene: &'a Scene, view: &View) -> Result<Frame<'a>, Error> {
        let filter = if self.options.pixelated { Filter::Nearest } else { Filter::default() };
        Ok(Frame { filter, point_size: self.options.point_size, ..Frame::new(scene, view)? })
    }

    /// Casts rays at surfaces, rasterizes lines and points, and joins the two by depth.
    fn passes_of_both(&mut self, frame: &Frame<'_>, wanted: &[Pass]) -> Result<Passes, Error> {
        let with_depth = [wanted, &[Pass::Depth]].concat();
        let mut passes = Passes::blank(frame.size, &with_depth)?;
        let straight = frame.undistorted();
        let mut lines = Passes::blank(straight.size, &with_depth)?;
        cast::passes::fill(frame, &mut passes)?;
        raster::passes::fill(
            &mut self.rasterizer,
            &straight,
            Elements::LinesAndPoints,
            &mut lines,
        )?;
        Pinhole::of(&straight)
            .for_each_pixel(frame, |pixel, source| passes.keep_nearer(pixel, &lines, source));
        if !wanted.contains(&Pass::Depth) {
            passes.depth = Vec::new();
        }
        Ok(passes)
    }

    fn draw<P: Pixel>(
        &mut self,
        scene: &Scene,
        view: &View,
        pixels: &mut [P],
    ) -> Result<(), Error> {
        // A buffer of the wrong size is refused before anything is drawn.
        P::target(pixels, view.size())?;
        let frame = self.frame(scene, view)?;
        Painter { options: &self.options_for(view), rasterizer: &mut self.rasterizer }
            .paint(frame, pixels)
    }
}
