//! The lobes of glTF's materials, and how much light each reflects in all.
//!
//! α is the roughness squared. A name such as `n_l` is the cosine between two of the normal, the
//! light, the eye (v) and the half vector.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use graver_raster::{
    Filter, Float, Float2, Float3, Float4, LANES, Sampler, Texture, Wrap, keep_vectorized,
    vectorized,
};

/// A surface that is seen edge-on, or whose normal faces away, is shaded as at this cosine.
pub(super) const LEAST_COSINE: f32 = 1e-3;
/// A smoother sheen is a line too thin to draw.
pub(super) const LEAST_SHEEN_ROUGHNESS: f32 = 0.07;

const TABLE_SIDE: usize = 2 * LANES;
const TABLE_SAMPLES: u32 = 512;

/// π times the GGX lobe with Smith's height-correlated masking, without Fresnel's factor.
#[inline(always)]
pub(super) fn ggx(alpha: Float, n_h: Float, n_l: Float, n_v: Float) -> Float {
    let squared = alpha * alpha;
    let spread = (1.0 - n_h * n_h).max(0.0) + n_h * n_h * squared;
    let masking = n_l * smith_root(squared, n_v) + n_v * smith_root(squared, n_l);
    0.5 * squared / (spread * spread * masking)
}

#[inline(always)]
fn smith_root(alpha_squared: Float, cosine: Float) -> Float {
    (alpha_squared + (1.0 - alpha_squared) * cosine * cosine).sqrt()
}

/// π times the sheen of Estevez and Kulla (2017), with Ashikhmin's masking.
#[inline(always)]
pub(super) fn sheen(alpha: Float, n_h: Float, n_l: Float, n_v: Float) -> Float {
    let exponent = alpha.recip();
    (1.0 + 0.5 * exponent) * (1.0 - n_h * n_h).powf(0.5 * exponent) * sheen_masking(n_l, n_v)
}

#[inline(always)]
fn sheen_masking(n_l: Float, n_v: Float) -> Float {
    0.25 / (n_l + n_v - n_l * n_v)
}

/// Schlick's weight on what is reflected edge-on.
#[inline(always)]
pub(super) fn schlick(v_h: Float) -> Float {
    let rest = (1.0 - v_h).saturate();
    (rest * rest) * (rest * rest) * rest
}

/// The directional albedos of the lobes: the share of an even sky that each sends to the eye.
pub(super) struct Albedo {
    /// Those of GGX, to be multiplied by what a facet reflects head-on and edge-on.
    pub head_on: Float,
    pub edge_on: Float,
    pub sheen: Float,
}

impl Albedo {
    #[inline(always)]
    pub fn at(n_v: Float, roughness: Float) -> Self {
        const SAMPLER: Sampler =
            Sampler::new().with_filter(Filter::Bilinear).with_wrap(Wrap::Clamp);
        static TABLE: LazyLock<Texture> = LazyLock::new(table);
        let side = TABLE_SIDE as f32;
        let uv = (Float2::new(n_v.sqrt(), roughness) * (side - 1.0) + 0.5) * side.recip();
        let Float4 { x, y, z, .. } = TABLE.sample_level(SAMPLER, uv, 0.0);
        Self { head_on: x, edge_on: y, sheen: z }
    }

    /// What GGX reflects off one facet.
    #[inline(always)]
    pub fn single(&self, f0: Float3, f90: Float) -> Float3 {
        f0 * self.head_on + f90 * self.edge_on
    }

    /// That, and what leaves after meeting several facets (Fdez-Agüera, 2019). A white metal
    /// loses nothing.
    #[inline(always)]
    pub fn total(&self, f0: Float3, f90: Float) -> Float3 {
        let lost = (1.0 - self.head_on - self.edge_on).max(0.0);
        let mean_fresnel = f0 * (20.0 / 21.0) + f90 * (1.0 / 21.0);
        self.single(f0, f90) / (1.0 - mean_fresnel * lost)
    }
}

/// The root of the cosine runs across, which leaves more texels for grazing views. Roughness runs down.
fn table() -> Texture {
    let turns: Vec<_> = (0..TABLE_SAMPLES)
        .map(|it| (TAU * it.reverse_bits() as f32 * 0.5_f32.powi(32)).sin_cos())
        .collect();
    let mut texels = vec![[0.0; 4]; TABLE_SIDE * TABLE_SIDE];
    let step = ((TABLE_SIDE - 1) as f32).recip();
    for (run, texels) in texels.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
        let (row, column) = (run * LANES / TABLE_SIDE, run * LANES % TABLE_SIDE);
        let root = Float::from_fn(|lane| (column + lane) as f32 * step);
        let albedos = integrate((root * root).max(LEAST_COSINE), row as f32 * step, &turns);
        *texels = std::array::from_fn(|lane| albedos.extend(1.0).lane(lane));
    }
    Texture::float(&texels, TABLE_SIDE as u32, TABLE_SIDE as u32).expect("a small table")
}

/// The three albedos, over a Hammersley set whose `turns` are sines and cosines.
fn integrate(n_v: Float, roughness: f32, turns: &[(f32, f32)]) -> Float3 {
    let alpha = (roughness * roughness).max(1e-4);
    let sheen_alpha = roughness.max(LEAST_SHEEN_ROUGHNESS).powi(2);
    vectorized(
        #[inline(always)]
        || {
            let eye = Float3::new((1.0 - n_v * n_v).max(0.0).sqrt(), 0.0, n_v);
            let mut sum = Float3::splat([0.0; 3]);
            for (index, &(sine, cosine)) in turns.iter().enumerate() {
                let share = (index as f32 + 0.5) / turns.len() as f32;
                let [head_on, edge_on] = ggx_sample(eye, alpha, share, [cosine, sine]);
                sum += Float3::new(
                    head_on,
                    edge_on,
                    sheen_sample(eye, sheen_alpha, share, [cosine, sine]),
                );
                keep_vectorized(&mut sum);
            }
            sum / turns.len() as f32
        },
    )
}

/// The weights of a visible normal, drawn from a spherical cap (Dupuy and Benyoub, 2023).
#[inline(always)]
fn ggx_sample(eye: Float3, alpha: f32, share: f32, [x, y]: [f32; 2]) -> [Float; 2] {
    let stretch = Float3::splat([alpha, alpha, 1.0]);
    let stretched = (eye * stretch).normalize();
    let z = (1.0 + stretched.z) * share - stretched.z;
    let radius = (1.0 - z * z).max(0.0).sqrt();
    let half = ((Float3::new(radius * x, radius * y, z) + stretched) * stretch).normalize();
    let v_h = eye.dot(half);
    let (n_l, squared) = ((2.0 * v_h * half.z - eye.z).max(0.0), Float::splat(alpha * alpha));
    let root = smith_root(squared, eye.z);
    let weight = n_l * (eye.z + root) / (n_l * root + eye.z * smith_root(squared, n_l));
    let edge_on = weight * schlick(v_h);
    [weight - edge_on, edge_on]
}

/// The weight of a half vector that is drawn evenly in the sine to the power of the lobe's.
#[inline(always)]
fn sheen_sample(eye: Float3, alpha: f32, share: f32, [x, y]: [f32; 2]) -> Float {
    let sine = share.powf(alpha / (2.0 * alpha + 1.0));
    let half = Float3::splat([sine * x, sine * y, (1.0 - sine * sine).max(1e-12).sqrt()]);
    let v_h = eye.dot(half).max(0.0);
    let n_l = (2.0 * v_h * half.z - eye.z).max(0.0);
    4.0 * sheen_masking(n_l, eye.z) * n_l * v_h / half.z
}
