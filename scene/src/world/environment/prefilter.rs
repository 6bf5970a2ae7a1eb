//! Blurring an environment by GGX lobes, for the split sum of Karis (2013).
//!
//! Every texel under a lobe is summed, so a sun leaves no noise, as it would if the lobe were
//! sampled. That is quick for two reasons. All the texels of a row share one set of weights. And a
//! lobe's long tail is a quarter of the lobe twice as wide, so a narrow one needs only its core.

use std::f32::consts::{PI, TAU};

use graver_raster::{
    Float, Float2, Float3, LANES, Mipmaps, Sampler, Texture, TextureFormat, Wrap, keep_vectorized,
    vectorized,
};

use super::panorama::Panorama;
use crate::{Error, memory, threads};

/// Level n is blurred for α = 2⁻ⁿ, where α is the roughness squared.
pub(crate) const BLURRED_LEVELS: usize = 7;
/// The levels that are summed over the whole sphere, and their width. Each later one is twice as wide.
const WHOLE_LEVELS: usize = 4;
const LEAST_WIDTH: usize = 64;
/// A core is cut off at this many α from its middle, which leaves out 1% of the lobe.
const CORE_RADIUS: f32 = 8.0;
const TAIL_SHARE: f32 = 0.25;
/// The most texels that are kept across the picture itself, and down it.
const MOST_KEPT: [usize; 2] = [4096, 2048];

pub(crate) struct Prefiltered {
    /// The picture itself, with mipmaps.
    pub sharp: Texture,
    /// Their first and last rows lie on the poles, so a surface that faces straight up is lit
    /// evenly. The widest lobe is a cosine, so the first level is also the diffuse light.
    pub blurred: Vec<Texture>,
    /// The brightness of each texel of a small copy, twice as wide as it is high.
    pub luminance: Vec<f32>,
}

impl Prefiltered {
    pub(super) fn new(mut panorama: Panorama) -> Result<Self, Error> {
        let kept = [panorama.width.min(MOST_KEPT[0]), panorama.height().min(MOST_KEPT[1])];
        if kept != [panorama.width, panorama.height()] {
            panorama = panorama.resized(kept);
        }
        let mut sources: Vec<Panorama> = Vec::new();
        for halvings in (0..=BLURRED_LEVELS - WHOLE_LEVELS).rev() {
            let width = LEAST_WIDTH << halvings;
            sources.push(sources.last().unwrap_or(&panorama).resized([width, width / 2]));
        }
        sources.reverse();

        let (sharp, blurred) = threads::join(|| sharp(panorama), || blurred(&sources));
        let luminance =
            |&[red, green, blue]: &[f32; 3]| 0.2126 * red + 0.7152 * green + 0.0722 * blue;
        let luminance = sources[0].texels.iter().map(luminance).collect();
        Ok(Self { sharp: sharp?, blurred: blurred?, luminance })
    }
}

fn sharp(panorama: Panorama) -> Result<Texture, Error> {
    let size = [panorama.width as u32, panorama.height() as u32];
    let mut texels: Vec<[f32; 4]> = memory::zeroed(size, 1)?;
    for (texel, [red, green, blue]) in texels.iter_mut().zip(panorama.texels) {
        *texel = [red, green, blue, 1.0];
    }
    Ok(Texture::float(&texels, size[0], size[1])?)
}

/// `sources` are copies of the picture, each twice as wide as the one before.
fn blurred(sources: &[Panorama]) -> Result<Vec<Texture>, Error> {
    let mut levels: Vec<Texture> = Vec::new();
    for level in 0..BLURRED_LEVELS {
        let source = &sources[(level + 1).saturating_sub(WHOLE_LEVELS)];
        let wider = levels.last().filter(|_| level >= WHOLE_LEVELS);
        let lobe = Lobe { alpha: 0.5_f32.powi(level as i32), is_core: wider.is_some() };
        let (width, rows) = (source.width, source.height() + 1);
        let (planes, mut texels) = (planes(source), vec![[0.0; 4]; width * rows]);
        threads::for_each_chunk(&mut texels, width, |row, out| {
            let v = row as f32 / source.height() as f32;
            convolve_row(&planes, &lobe.taps(source, v), wider.map(|it| (it, v)), out);
        });
        let mut texture =
            Texture::new(TextureFormat::Rgba32Float, width as u32, rows as u32, Mipmaps::None)?;
        texture.update(texels.as_flattened())?;
        levels.push(texture);
    }
    Ok(levels)
}

/// Each channel apart, with every row twice over, so that a run of texels never has to wrap.
fn planes(source: &Panorama) -> [Vec<f32>; 3] {
    [0, 1, 2].map(|channel| {
        let mut plane = Vec::with_capacity(2 * source.texels.len());
        for row in source.texels.chunks(source.width) {
            plane.extend(row.iter().map(|texel| texel[channel]));
            plane.extend_from_within(plane.len() - row.len()..);
        }
        plane
    })
}

#[derive(Clone, Copy)]
struct Lobe {
    alpha: f32,
    /// Whether the tail is left to the wider level.
    is_core: bool,
}

/// A weight, and where in the planes it applies for a row's first texel.
struct Tap {
    start: usize,
    weight: f32,
}

impl Lobe {
    /// The weights for the row at `v`. They add up to 1.
    fn taps(self, source: &Panorama, v: f32) -> Vec<Tap> {
        let (width, height) = (source.width, source.height());
        let least_cosine = if self.is_core { (CORE_RADIUS * self.alpha).cos() } else { 0.0 };
        let at_edge = if self.is_core { self.weight(least_cosine) } else { 0.0 };
        let turns: Vec<_> =
            (0..=width / 2).map(|it| (TAU * it as f32 / width as f32).cos()).collect();
        let ((own_radius, own_y), mut taps) = ((v * PI).sin_cos(), Vec::new());
        for row in 0..height {
            let (radius, y) = ((row as f32 + 0.5) / height as f32 * PI).sin_cos();
            let cosines = turns.iter().map(|turn| own_y * y + own_radius * radius * turn);
            for (step, cosine) in cosines.take_while(|&it| it > least_cosine).enumerate() {
                let weight = (self.weight(cosine) - at_edge).max(0.0) * radius;
                taps.push(Tap { start: 2 * width * row + step, weight });
                if step != 0 && step != width / 2 {
                    taps.push(Tap { start: 2 * width * row + width - step, weight });
                }
            }
        }
        let per_total = taps.iter().map(|tap| tap.weight).sum::<f32>().recip();
        taps.iter_mut().for_each(|tap| tap.weight *= per_total);
        taps
    }

    /// In proportion to what a surface that faces the eye reflects from this far off its normal.
    fn weight(self, cosine: f32) -> f32 {
        let ggx = |alpha: f32| {
            let root = alpha / (1.0 - cosine + alpha * alpha * (1.0 + cosine));
            root * root
        };
        let tail = if self.is_core { TAIL_SHARE * ggx(2.0 * self.alpha) } else { 0.0 };
        (ggx(self.alpha) - tail) * cosine
    }
}

/// `wider` is the level that gives the tail, and the row's `v`.
fn convolve_row(
    planes: &[Vec<f32>; 3],
    taps: &[Tap],
    wider: Option<(&Texture, f32)>,
    out: &mut [[f32; 4]],
) {
    let width = out.len() as f32;
    vectorized(
        #[inline(always)]
        || {
            for (run, texels) in out.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
                let (left, mut sum) = (run * LANES, Float3::splat([0.0; 3]));
                for &Tap { start, weight } in taps {
                    let at = start + left;
                    let [red, green, blue] = planes;
                    sum += Float3::new(load(red, at), load(green, at), load(blue, at)) * weight;
                    keep_vectorized(&mut sum);
                }
                if let Some((level, v)) = wider {
                    let u = (Float::from_fn(|lane| lane as f32) + (left as f32 + 0.5)) / width;
                    sum = sum.lerp(Prefiltered::sample(level, Float2::new(u, v)), TAIL_SHARE);
                }
                *texels = std::array::from_fn(|lane| {
                    [sum.x.lane(lane), sum.y.lane(lane), sum.z.lane(lane), 1.0]
                });
            }
        },
    );
}

#[inline(always)]
fn load(plane: &[f32], start: usize) -> Float {
    let run = &plane[start..start + LANES];
    Float::from_fn(|lane| run[lane])
}

impl Prefiltered {
    pub const SAMPLER: Sampler = Sampler::new().with_wraps(Wrap::Repeat, Wrap::Clamp);

    /// Reads one of the `blurred` levels.
    #[inline(always)]
    pub fn sample(level: &Texture, uv: Float2) -> Float3 {
        let per_row = (level.height() as f32).recip();
        let uv = Float2::new(uv.x, uv.y * (1.0 - per_row) + 0.5 * per_row);
        level
            .sample_level(Self::SAMPLER.with_filter(graver_raster::Filter::Bilinear), uv, 0.0)
            .xyz()
    }
}
