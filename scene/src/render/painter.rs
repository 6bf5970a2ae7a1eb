//! The steps of a picture: what shading will read, and then the pixels.

use std::sync::Arc;

use graver_raster::{Rasterizer, Samples, Texture};

use super::cast::occlusion::floor::Floor;
use super::cast::occlusion::{ground, surfaces};
use super::film::pixel::{Film, Pixel};
use super::frame::Frame;
use super::options::{Method, Options};
use super::pinhole::{Overlay, Pinhole};
use super::raster::color::Job;
use super::{cast, raster};
use crate::prepare::materials::PreparedMaterial;
use crate::shade::environment::ViewEnvironment;
use crate::shade::transmission::{Behind, WIDEST_BLUR, blur_share};
use crate::{EdgeKind, Error, ToneMapping, memory};

/// A larger picture of what lies behind glass is drawn coarser, which bounds its memory.
const MOST_PIXELS_BEHIND: f32 = 4_200_000.0;

pub(super) struct Painter<'a> {
    pub options: &'a Options,
    pub rasterizer: &'a mut Rasterizer,
}

impl Painter<'_> {
    pub fn paint<P: Pixel>(&mut self, mut frame: Frame<'_>, pixels: &mut [P]) -> Result<(), Error> {
        let options = self.options;
        frame.lighting.is_off = options.unlit;
        if let Some(environment) = &frame.scene.environment {
            frame.lighting.environment =
                Some(ViewEnvironment::new(environment, frame.up, &frame.rig_from_view)?);
            frame.backdrop.shows_environment = frame.scene.shows_environment;
        }
        let has_environment = frame.lighting.environment.is_some();
        let floor = options.ground.then(|| Floor::under(&frame)).flatten();
        if let Some(floor) = &floor {
            frame.backdrop.ground = ground::shadow(&frame, floor)?.map(Arc::new);
        }
        if (options.occlusion || options.soft_shadows || (options.shadows && has_environment))
            && !options.unlit
        {
            frame.lighting.occlusion = surfaces::map(&frame, floor)?.map(Arc::new);
        }
        if options.method() == Method::Ray && options.samples != Samples::One {
            frame.camera.spacing = 0.5;
        }

        let usual = if has_environment && !options.unlit {
            ToneMapping::Neutral
        } else {
            ToneMapping::None
        };
        let film =
            P::FILM.with_response(options.exposure.exp2(), options.tone_mapping.unwrap_or(usual));
        if !options.unlit {
            frame.lighting.behind = self.behind_glass(&frame, film)?.map(Arc::new);
        }
        self.draw(&frame.with_film(film), options.edges.then_some(options.edge_kind), pixels)
    }

    /// Draws what may show through transmissive surfaces, if any are in view.
    fn behind_glass(&mut self, whole: &Frame<'_>, film: Film) -> Result<Option<Behind>, Error> {
        let Some(region) = whole.region_with(PreparedMaterial::is_transmissive) else {
            return Ok(None);
        };
        let widest_blur = WIDEST_BLUR * whole.shorter_side;
        // How far beside its surface a material may look.
        let margin = |it: &PreparedMaterial| {
            let refraction =
                if it.source.physical.thickness > 0.0 { 0.25 * region.longer_side() } else { 0.0 };
            refraction + widest_blur * it.roughness.powi(2) * blur_share(it.source.physical.ior)
        };
        let glasses = whole.prepared.materials.all().iter().filter(|it| it.is_transmissive());
        let region = region.grown(2.0 + glasses.map(margin).fold(0.0, f32::max));
        let Some(full_size) = whole.cropped(region, 1.0, 1).map(|it| it.size) else {
            return Ok(None);
        };
        let scale = (full_size[0] as f32 * full_size[1] as f32 / MOST_PIXELS_BEHIND).sqrt().ceil();
        let Some(mut frame) = whole.cropped(region, scale, 1) else { return Ok(None) };
        frame.backdrop.color = film.light_for(frame.backdrop.color);
        let mut frame = frame.with_film(film.for_mipmap());
        let mut behind =
            self.picture(&Frame { omits_glass: true, ..frame.clone() }, widest_blur / scale)?;
        // A second layer of glass shows through the first, and the first picture through that.
        if frame.materials_in_view().filter(|it| it.is_transmissive()).nth(1).is_some() {
            frame.lighting.front_glass =
                Some(raster::passes::front_glass(self.rasterizer, &frame.undistorted())?.into());
            frame.lighting.behind = Some(behind.into());
            behind = self.picture(&frame, widest_blur / scale)?;
        }
        Ok(Some(behind))
    }

    fn picture(&mut self, frame: &Frame<'_>, widest_blur: f32) -> Result<Behind, Error> {
        let mut pixels: Vec<[f32; 4]> = memory::zeroed(frame.size, 1)?;
        self.draw(frame, None, &mut pixels)?;
        let picture = Texture::float(&pixels, frame.size[0], frame.size[1])?;
        Ok(Behind { camera: frame.camera.clone(), picture, widest_blur })
    }

    fn draw<P: Pixel>(
        &mut self,
        frame: &Frame<'_>,
        edges: Option<EdgeKind>,
        pixels: &mut [P],
    ) -> Result<(), Error> {
        let casts_rays = self.options.method() == Method::Ray;
        let job = Job { samples: self.options.samples, edges, is_overlay: casts_rays };
        if frame.camera.is_distorted() {
            let overlay = self.overlay(frame, job)?;
            return cast::color::draw(frame, self.options, overlay.as_ref(), pixels);
        } else if casts_rays {
            cast::color::draw(frame, self.options, None, pixels)?;
        }
        raster::color::draw(self.rasterizer, frame, job, P::target(pixels, frame.size)?)
    }

    /// Draws a distorted frame's lines, points and sprites, if it has any.
    fn overlay(&mut self, distorted: &Frame<'_>, job: Job) -> Result<Option<Overlay>, Error> {
        if !job.has_lines(distorted) && distorted.scene.sprites.is_empty() {
            return Ok(None);
        }
        let frame = distorted.undistorted();
        let mut pixels: Vec<[f32; 4]> = memory::zeroed(frame.size, 1)?;
        raster::color::draw(self.rasterizer, &frame, job, Pixel::target(&mut pixels, frame.size)?)?;
        Ok(Some(Overlay { pinhole: Pinhole::of(&frame), pixels }))
    }
}
