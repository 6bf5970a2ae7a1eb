//! Blurring an environment by GGX lobes, for the split sum of Karis (2013).
//!
//! Every texel under a lobe is summed, so a sun leaves no noise, as it would if the lobe were
//! sampled. That is quick for two reasons. All the texels of a row share one set of weights. And a
//! lobe's long tail is a quarter of the lobe twice as wide, so a narrow one needs only its core.

use std::f32::consts::{PI, TAU};

use graver_raster::{
    Filter, Float, Float2, Float3, Float4, LANES, Mipmaps, Sampler, Texture, TextureFormat, Wrap,
    vectorized,
};
use nalgebra::Vector3;

use super::panorama::Panorama;
use crate::{Error, memory, threads};

/// Level n is blurred for α = 2⁻ⁿ, where α is the roughness squared.
pub(crate) const BLURRED_LEVELS: usize = 7;
/// The levels that are summed over the whole sphere, and their width. Each later one is twice as wide.
const WHOLE_LEVELS: usize = 4;
pub(crate) const LEAST_WIDTH: usize = 64;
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
    /// The brightness of each texel of a copy that is [`LEAST_WIDTH`] wide, and half as high.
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
        let (doubled, mut texels) = (doubled_rows(source), vec![[0.0; 4]; width * rows]);
        threads::for_each_chunk(&mut texels, width, |row, out| {
            let v = row as f32 / source.height() as f32;
            convolve_row(&doubled, &lobe.taps(source, v), out);
            if let Some(wider) = wider {
                add_tail(wider, v, out);
            }
        });
        let (format, texels) = (TextureFormat::Rgba32Float, texels.as_flattened());
        levels.push(Texture::from_pixels(
            format,
            texels,
            width as u32,
            rows as u32,
            Mipmaps::None,
        )?);
    }
    Ok(levels)
}

/// The sine of a row's angle from the pole, and its cosine.
fn latitude(source: &Panorama, row: usize) -> (f32, f32) {
    ((row as f32 + 0.5) / source.height() as f32 * PI).sin_cos()
}

/// Towards the poles texels crowd together, so taps may skip this many and be no farther apart.
fn stride(source: &Panorama, row: usize) -> usize {
    (1 << (latitude(source, row).0.recip() as usize).max(1).ilog2()).min(source.width / 8)
}

/// Every row twice over, so that a run of texels never has to wrap. Each is blurred over its
/// stride, so that no texel is skipped.
fn doubled_rows(source: &Panorama) -> Vec<[f32; 3]> {
    let (width, mut doubled) = (source.width, Vec::with_capacity(2 * source.texels.len()));
    for index in 0..source.height() {
        let mut row = source.row(index).to_vec();
        for step in (0..stride(source, index).ilog2()).map(|power| 1 << power) {
            let at = |x: usize| Vector3::from(row[x % width]);
            let blurred = |x| (0.25 * (at(x + step) + at(x + width - step)) + 0.5 * at(x)).into();
            row = (0..width).map(blurred).collect();
        }
        doubled.extend_from_slice(&row);
        doubled.extend_from_slice(&row);
    }
    doubled
}

#[derive(Clone, Copy)]
struct Lobe {
    alpha: f32,
    /// Whether the tail is left to the wider level.
    is_core: bool,
}

/// A weight for two texels, as far to the left as to the right.
struct Tap {
    /// Where they lie in the doubled rows, for a row's first texel.
    starts: [usize; 2],
    weight: f32,
}

impl Lobe {
    /// The weights for the row at `v`. Counted twice, they add up to 1.
    fn taps(self, source: &Panorama, v: f32) -> Vec<Tap> {
        let width = source.width;
        let least_cosine = if self.is_core { (CORE_RADIUS * self.alpha).cos() } else { 0.0 };
        let at_edge = if self.is_core { self.weight(least_cosine) } else { 0.0 };
        let ((own_radius, own_y), mut taps) = ((v * PI).sin_cos(), Vec::new());
        for row in 0..source.height() {
            let ((radius, y), stride) = (latitude(source, row), stride(source, row));
            for step in (0..=width / 2).step_by(stride) {
                let cosine =
                    own_y * y + own_radius * radius * (TAU * step as f32 / width as f32).cos();
                if cosine <= least_cosine {
                    break;
                }
                // Straight ahead and straight behind, the two texels are one.
                let area = radius * stride as f32 * if step % (width / 2) == 0 { 0.5 } else { 1.0 };
                let weight = (self.weight(cosine) - at_edge).max(0.0) * area;
                taps.push(Tap {
                    starts: [step, width - step].map(|it| 2 * width * row + it),
                    weight,
                });
            }
        }
        let per_total = 0.5 / taps.iter().map(|tap| tap.weight).sum::<f32>();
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

fn convolve_row(doubled: &[[f32; 3]], taps: &[Tap], out: &mut [[f32; 4]]) {
    let mut sums = vec![[0.0; 3]; out.len()];
    vectorized(
        #[inline(always)]
        || {
            for &Tap { starts: [right, left], weight } in taps {
                let pairs =
                    doubled[right..].as_flattened().iter().zip(doubled[left..].as_flattened());
                for (sum, (right, left)) in sums.as_flattened_mut().iter_mut().zip(pairs) {
                    *sum += (right + left) * weight;
                }
            }
        },
    );
    for (texel, [red, green, blue]) in out.iter_mut().zip(sums) {
        *texel = [red, green, blue, 1.0];
    }
}

/// Mixes the `wider` level into the row of cores at `v`.
fn add_tail(wider: &Texture, v: f32, row: &mut [[f32; 4]]) {
    let width = row.len() as f32;
    for (run, texels) in row.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
        let u = Float::from_fn(|lane| (run * LANES + lane) as f32 + 0.5) / width;
        let tail = Prefiltered::sample(wider, Float2::new(u, v)).extend(1.0);
        let mixed = Float4::from_fn(|lane| texels[lane]).lerp(tail, TAIL_SHARE);
        *texels = std::array::from_fn(|lane| mixed.lane(lane));
    }
}

impl Prefiltered {
    pub const SAMPLER: Sampler = Sampler::new().with_wraps(Wrap::Repeat, Wrap::Clamp);

    /// Reads one of the `blurred` levels.
    #[inline(always)]
    pub fn sample(level: &Texture, uv: Float2) -> Float3 {
        let per_row = (level.height() as f32).recip();
        let uv = Float2::new(uv.x, uv.y * (1.0 - per_row) + 0.5 * per_row);
        level.sample_level(Self::SAMPLER.with_filter(Filter::Bilinear), uv, 0.0).xyz()
    }
}
