//! Shading one part of an object: maps, then decals, then the material's model.

use graver_raster::{Filter, Float, Float3, Float4, vectorized};

use super::decals::ViewDecal;
use super::lanes::{in_memory, unit_or};
use super::lights::{LightVisibility, Lighting};
use super::parameters::Parameters;
use super::phong;
use super::physical::PhysicalPoint;
use super::surface::{Shaded, ShadingPoint, Surface, TexCoords};
use super::transmission::{FrontGlass, Units};
use crate::PhysicalMap;
use crate::camera::rays::CameraRays;
use crate::prepare::materials::PreparedMaterial;

/// All that is the same across a part of an object.
#[derive(Clone, Copy)]
pub(crate) struct Shading<'a> {
    pub material: &'a PreparedMaterial,
    pub decals: &'a [ViewDecal<'a>],
    pub lighting: &'a Lighting,
    pub camera: &'a CameraRays,
    pub filter: Filter,
    /// Whether [`shade_plain`](Self::shade_plain) is enough.
    pub is_plain: bool,
    /// Whether it is of faces that hide all behind them.
    pub is_solid: bool,
    /// Tells this part of this object from nearly any other.
    pub part_id: u32,
    pub units: Units,
}

impl Shading<'_> {
    pub fn is_lit(&self) -> bool {
        !(self.material.source.unlit || self.lighting.is_off)
    }

    fn is_physical(&self) -> bool {
        self.is_lit() && (self.material.source.is_physical || self.lighting.environment.is_some())
    }

    /// `Some` if this is glass that is to be drawn only where other glass lies in front of it.
    pub fn front_glass(&self) -> Option<&FrontGlass> {
        self.lighting.front_glass.as_deref().filter(|_| self.material.is_transmissive())
    }

    /// Whether reflections may be so sharp that it matters how the normal turns across a pixel.
    pub fn needs_normal_spread(&self) -> bool {
        self.is_physical() && self.material.may_be_smooth
    }

    /// Shades any material under any light. `shadows` are the shares of the lights that rays found.
    #[inline(never)]
    pub fn shade(
        &self,
        surface: &Surface,
        coords: Option<&TexCoords<'_>>,
        shadows: Option<&[Float]>,
        normal_spread: &Float,
    ) -> Shaded {
        vectorized(
            #[inline(always)]
            || {
                let mut point = self.point(surface, coords);
                if let Some(front) = self.front_glass() {
                    point.base *= front.hides(self.part_id, point.position).pick(1.0, 0.0);
                }
                let normal = unit_or(surface.normal, point.to_eye);
                let ambient = match self.lighting.occlusion.as_ref().filter(|_| self.is_lit()) {
                    Some(map) => map.share_at(&point.position, &normal, self.is_solid),
                    None => Float::splat(1.0),
                };
                let (visibility, coverage) = (LightVisibility { shadows, ambient }, point.base.w);
                if !self.is_physical() {
                    let share_of = Some(
                        #[inline(always)]
                        |light| self.lighting.share(light, point.position, &visibility),
                    );
                    return Shaded { light: self.phong(&point, Some(ambient), share_of), coverage };
                }
                let source = &*self.material.source;
                let mut parameters = Parameters::new(self.material, normal);
                if let Some(coords) = coords {
                    parameters.apply_maps(&source.maps.physical, coords, self.filter);
                }
                if !self.decals.is_empty() {
                    parameters.paint(point.ink);
                }
                let physical = PhysicalPoint {
                    point: &point,
                    parameters: &parameters,
                    values: &source.physical,
                    normal_spread: *normal_spread,
                    units: self.units,
                };
                Shaded { light: physical.shade(self.lighting, &visibility), coverage }
            },
        )
    }

    /// The same light, for Phong's model under lights that do not fade. It is short enough to
    /// inline, which keeps the usual picture fast.
    #[inline(always)]
    pub fn shade_plain(
        &self,
        surface: &Surface,
        coords: Option<&TexCoords<'_>>,
        shadows: Option<&[Float]>,
    ) -> Float4 {
        let share_of = shadows.map(|shadows| move |light: usize| shadows[light]);
        self.phong(&self.point(surface, coords), None, share_of)
    }

    #[inline(always)]
    fn phong(
        &self,
        point: &ShadingPoint,
        ambient: Option<Float>,
        share_of: Option<impl Fn(usize) -> Float>,
    ) -> Float4 {
        let mut light = point.emissive * point.base.w;
        if self.is_lit() {
            light +=
                phong::reflected(point, &self.material.source, self.lighting, ambient, share_of);
        } else {
            light += point.base.xyz();
        }
        light.extend(point.base.w)
    }

    #[inline(always)]
    fn point(&self, surface: &Surface, coords: Option<&TexCoords<'_>>) -> ShadingPoint {
        let (material, position) = (&*self.material.source, surface.position);
        let to_eye = self.camera.to_eye(position);
        let mut normal = unit_or(surface.normal, to_eye);
        let mut base = surface.vertex_color * Float4::splat(self.material.color);
        let mut colors =
            [Float3::splat(material.specular.rgb), Float3::splat(material.emissive.rgb)];
        let [specular, emissive] = in_memory(&mut colors);
        if let Some(coords) = coords {
            base *= material.maps.tint(coords, self.filter);
        }
        let mut ink = Float::splat(0.0);
        if !self.decals.is_empty() || material.alpha_cutoff.is_some() {
            (base, ink) = self.with_mask_and_decals(base, position, normal);
        }
        if let Some(coords) = coords {
            if let Some(map) = &material.maps.specular {
                *specular *= map.sample(coords, self.filter).xyz();
            }
            if let Some(map) = &material.maps.emissive {
                *emissive *= map.sample(coords, self.filter).xyz();
            }
            if let Some((map, strength)) = &material.maps.normal {
                normal = map.perturb(normal, *strength, coords, self.filter);
            }
        }
        ShadingPoint {
            position,
            normal,
            to_eye,
            base,
            ink,
            specular: *specular,
            emissive: *emissive,
        }
    }

    /// Returns the new base colour, and the share of it that is ink. Few parts have a mask or
    /// decals, so that code is kept out of every shader.
    #[inline(never)]
    fn with_mask_and_decals(
        &self,
        mut base: Float4,
        position: Float3,
        normal: Float3,
    ) -> (Float4, Float) {
        vectorized(
            #[inline(always)]
            || {
                if let Some(cutoff) = self.material.source.alpha_cutoff {
                    base = base.w.ge(cutoff).select(base / base.w, Float4::splat([0.0; 4]));
                }
                let mut covered = Float::splat(0.0);
                for decal in self.decals {
                    if let Some(ink) = decal.ink(position, normal, self.camera, self.filter) {
                        base = ink + base * (1.0 - ink.w);
                        covered = ink.w + covered * (1.0 - ink.w);
                    }
                }
                (base, covered / base.w.max(1e-6))
            },
        )
    }

    /// The share of the light that enters which passes through.
    #[inline(always)]
    pub fn transmission(&self, coords: &TexCoords<'_>) -> Float {
        let source = &*self.material.source;
        let mut parameters = Parameters::new(self.material, Float3::splat([0.0; 3]));
        if let Some(map) = source.maps.bound(PhysicalMap::Transmission) {
            parameters.apply_maps(std::slice::from_ref(map), coords, self.filter);
        }
        parameters.transmission
    }

    /// The opacity that maps and vertex colours give, without that of the base colour.
    #[inline(always)]
    pub fn coverage(&self, vertex_alpha: Float, coords: &TexCoords<'_>) -> Float {
        let alpha = vertex_alpha * self.material.source.maps.tint(coords, self.filter).w;
        match self.material.source.alpha_cutoff {
            Some(cutoff) => alpha.ge(cutoff).select(Float::splat(1.0), Float::splat(0.0)),
            None => alpha,
        }
    }
}

/// Glass stops this share of the light that would pass it, so that it has a faint shadow.
pub(crate) const GLASS_OPACITY: f32 = 0.35;
/// A surface counts for depth, picking and shadows where it is at least this opaque.
pub(crate) const SOLID: f32 = 0.5;
