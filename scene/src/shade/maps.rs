//! Reading a material's textures.

use graver_raster::{
    Filter, Float, Float2, Float3, Float4, LANES, Mask, Sampler, Uint, Wrap, vectorized,
};

use super::lanes::unit_or;
use super::surface::{Detail, TexCoords};
use crate::Map;
use crate::world::material::Maps;
use crate::world::tiles::{self, Tiles};

impl Maps {
    /// What the colour and opacity maps multiply a premultiplied colour by.
    #[inline(always)]
    pub fn tint(&self, coords: &TexCoords<'_>, filter: Filter) -> Float4 {
        let mut tint = Float4::splat([1.0; 4]);
        if let Some(map) = &self.color {
            tint = map.sample(coords, filter);
        }
        if let Some(map) = &self.opacity {
            tint *= map.sample(coords, filter).x.min(1.0);
        }
        tint
    }
}

impl Map {
    #[inline(always)]
    pub(super) fn sample(&self, coords: &TexCoords<'_>, filter: Filter) -> Float4 {
        let filter = if self.is_pixelated { Filter::Nearest } else { filter };
        let is_plain = (self.gain, self.base, self.rotation) == (1.0, 0.0, 0.0);
        if self.tiles.is_some() || self.is_on_second_uvs || !is_plain {
            return self.sample_unusual(coords, filter);
        }
        let [right, down] = coords.uv_steps;
        self.sample_texture(self.scaled([coords.uv, right, down]), filter)
    }

    #[inline(always)]
    fn sample_texture(&self, [uv, right, down]: [Float2; 3], filter: Filter) -> Float4 {
        let sampler =
            Sampler::default().with_filter(filter).with_wraps(self.wraps[0], self.wraps[1]);
        self.texture.sample_gradient(sampler, self.shifted(uv), right, down)
    }

    /// Scales coordinates and their steps. A surface's v runs up, and a texture's down.
    #[inline(always)]
    fn scaled(&self, [uv, right, down]: [Float2; 3]) -> [Float2; 3] {
        let scale = Float2::splat([self.scale[0], -self.scale[1]]);
        [uv * scale, right * scale, down * scale]
    }

    #[inline(always)]
    fn shifted(&self, scaled: Float2) -> Float2 {
        scaled + Float2::splat([self.offset[0], 1.0 - self.offset[1]])
    }

    /// Few maps need more than a scale and an offset, so that code is kept out of every shader.
    #[inline(never)]
    fn sample_unusual(&self, coords: &TexCoords<'_>, filter: Filter) -> Float4 {
        let (sine, cosine) = self.rotation.sin_cos();
        vectorized(
            #[inline(always)]
            || {
                let mut uvs = match coords.detail.filter(|_| self.is_on_second_uvs) {
                    Some(detail) => self.scaled(detail.second_uv),
                    None => self.scaled([coords.uv, coords.uv_steps[0], coords.uv_steps[1]]),
                };
                for uv in &mut uvs {
                    *uv = Float2::new(uv.x * cosine + uv.y * sine, uv.y * cosine - uv.x * sine);
                }
                let texel = match &self.tiles {
                    Some(tiles) => self.sample_tiles(tiles, uvs, filter),
                    None => self.sample_texture(uvs, filter),
                };
                let color = texel.xyz() * self.gain + texel.w * self.base;
                color.max(Float3::splat([0.0; 3])).extend(texel.w)
            },
        )
    }

    #[inline(always)]
    fn sample_tiles(
        &self,
        tiles: &Tiles,
        [uv, right, down]: [Float2; 3],
        filter: Filter,
    ) -> Float4 {
        let uv = self.shifted(uv);
        let last = (tiles::SIDE - 1) as f32;
        let (column, row) = (uv.x.clamp(0.0, last).floor(), (1.0 - uv.y).clamp(0.0, last).floor());
        let squares = (row * tiles::SIDE as f32 + column).to_uint();
        let indices =
            Uint::from_fn(|lane| *tiles.nearest.get(squares.lane(lane) as usize).unwrap_or(&0));
        let sampler = Sampler::default().with_filter(filter).with_wrap(Wrap::Clamp);
        let (mut texel, mut waiting) = (Float4::splat([0.0; 4]), Mask::splat(true));
        while let Some(first) = (0..LANES).find(|&lane| waiting.lane(lane)) {
            let (tile, lanes) =
                (&tiles.list[indices.lane(first) as usize], indices.eq(indices.lane(first)));
            let within = uv + Float2::splat([-tile.corner[0], tile.corner[1]]);
            texel = lanes.select(tile.texture.sample_gradient(sampler, within, right, down), texel);
            waiting &= !lanes;
        }
        texel
    }

    /// Tilts a unit normal by this normal map. Where the mesh has no tangents, they are found from
    /// the steps between samples (Schüler, 2013).
    #[inline(never)]
    pub(super) fn perturb(
        &self,
        normal: Float3,
        strength: f32,
        coords: &TexCoords<'_>,
        filter: Filter,
    ) -> Float3 {
        vectorized(
            #[inline(always)]
            || {
                let texel = self.sample(coords, filter).xyz() * 2.0 - 1.0;
                let [right, down] = coords.position_steps;
                let [uv_right, uv_down] = coords.uv_steps;
                let (across_right, across_down) = (down.cross(normal), normal.cross(right));
                let per_area = right.dot(across_right).recip();
                let zero = Float3::splat([0.0; 3]);
                let u_way = (across_right * uv_right.x + across_down * uv_down.x) * per_area;
                let v_way = (across_right * uv_right.y + across_down * uv_down.y) * per_area;
                let mut tilt = unit_or(u_way * self.scale[0], zero) * texel.x
                    + unit_or(v_way * self.scale[1], zero) * texel.y;
                if let Some(&Detail { tangent, .. }) = coords.detail {
                    let (along, side) =
                        (unit_or(tangent.xyz(), zero), Float::splat(1.0).copysign(tangent.w));
                    let given = along * texel.x + normal.cross(along) * (side * texel.y);
                    tilt = tangent.w.eq(0.0).select(tilt, given);
                }
                unit_or(tilt * strength + normal * texel.z, normal)
            },
        )
    }
}
