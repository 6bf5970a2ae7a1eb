//! Casting rays for a picture.

use graver_raster::{Float4, Samples};

use super::blocks;
use super::integrator::Integrator;
use super::shadows::Shadows;
use super::trace::{Candidates, Tracer};
use crate::Error;
use crate::render::film::pixel::Pixel;
use crate::render::frame::Frame;
use crate::render::options::Options;
use crate::render::pinhole::Overlay;

/// The rasterizer's sample positions, so that the two renderers' edges agree.
const FOUR_SAMPLES: [[f32; 2]; 4] =
    [[0.375, 0.125], [0.875, 0.375], [0.125, 0.625], [0.625, 0.875]];

pub(in crate::render) fn draw<P: Pixel>(
    frame: &Frame<'_>,
    options: &Options,
    overlay: Option<&Overlay>,
    pixels: &mut [P],
) -> Result<(), Error> {
    let tracer = Tracer::new(frame);
    let offsets: &[_] = if options.samples == Samples::One { &[[0.5; 2]] } else { &FOUR_SAMPLES };
    let background = P::encode(Float4::splat(frame.backdrop.color));
    let shadows = options.shadows.then(|| Shadows::new(&tracer));
    let with_integrator = |rows| (rows, Integrator::new(&tracer, shadows.clone(), offsets));
    let bands = blocks::bands(pixels, frame.size).map(with_integrator).collect();
    blocks::for_each(frame, offsets.len(), bands, |(rows, integrator), block| {
        let mut colors = match block.candidates {
            Candidates::Listed([]) if frame.backdrop.is_plain() && overlay.is_none() => {
                return block.store(&background, rows);
            }
            Candidates::Listed([]) => frame.backdrop_at(&block.points([0.5; 2])),
            _ => integrator.colors(block),
        };
        if let Some(overlay) = overlay {
            let samples =
                offsets.iter().map(|&it| overlay.colors_at(&frame.camera, block.points(it)));
            let mean =
                samples.fold(Float4::splat([0.0; 4]), |sum, it| sum + it) / offsets.len() as f32;
            colors = mean + colors * (1.0 - mean.w);
        }
        block.store(&P::encode(colors), rows);
    });
    tracer.finish()
}
