//! The shaders that hand a part's fragments to the shared shading.

use graver_raster::{Float, Float2, Float3, Float4, Fragment, Shader, vectorized};

use super::drawable::DrawPart;
use crate::render::frame::Frame;
use crate::shade::surface::{Detail, Shaded, Surface, TexCoords};

/// Position and normal: all that a part without maps or vertex colours needs.
pub(super) struct BasicShader<'a>(pub &'a DrawPart<'a>);

/// Position, normal, texture coordinates and vertex colour: 12 varyings. A part that needs second
/// coordinates and a tangent has 18.
pub(super) struct TexturedShader<'a> {
    pub part: &'a DrawPart<'a>,
    /// Keeps only the wholly opaque fragments of a part that has holes. They write depth, so
    /// only their soft borders depend on the order of the triangles.
    pub is_cutout: bool,
}

/// Unlit lines and points.
pub(super) struct LineShader<'a> {
    pub part: &'a DrawPart<'a>,
    pub color: [f32; 4],
    /// Whether they are a model's own, with its vertex colours, and not edges drawn on it.
    pub is_of_model: bool,
}

/// One triangle that covers the picture.
pub(super) struct BackdropShader<'a>(pub &'a Frame<'a>);

impl DrawPart<'_> {
    /// Shades and records all that the short path cannot.
    #[inline(never)]
    fn shade(
        &self,
        surface: &Surface,
        coords: Option<&TexCoords<'_>>,
        fragment: &Fragment,
    ) -> Shaded {
        let mut normal_spread = Float::splat(0.0);
        if self.shading.needs_normal_spread() {
            normal_spread = vectorized(
                #[inline(always)]
                || {
                    let normal = surface.normal.normalize();
                    let (right, down) = (fragment.dx(normal), fragment.dy(normal));
                    right.dot(right).max(down.dot(down)).sqrt()
                },
            );
        }
        let shaded = self.shading.shade(surface, coords, None, &normal_spread);
        Shaded { light: self.film.record(&shaded.light), ..shaded }
    }

    #[inline(always)]
    fn basic_vertex(&self, index: usize) -> ([f32; 4], [f32; 6]) {
        let (clip, position) = self.position(index);
        let mut normal = self.drawable.transform.normal(self.model.normals[index]);
        // A point has no back, and a cloud's normals may point either way.
        if !self.model.patches.is_empty() && normal.dot(&self.toward_eye(position)) < 0.0 {
            normal = -normal;
        }
        (clip, [position.x, position.y, position.z, normal.x, normal.y, normal.z])
    }

    #[inline(always)]
    pub fn textured_vertex(&self, index: usize) -> ([f32; 4], [f32; 12]) {
        let (clip, [x, y, z, normal_x, normal_y, normal_z]) = self.basic_vertex(index);
        let [u, v] = self.model.uvs.get(index).copied().unwrap_or_default();
        let [red, green, blue, alpha] = self.vertex_color(index);
        (clip, [x, y, z, normal_x, normal_y, normal_z, u, v, red, green, blue, alpha])
    }

    #[inline(always)]
    fn vertex_color(&self, index: usize) -> [f32; 4] {
        if self.shading.material.has_vertex_colors { self.model.colors[index] } else { [1.0; 4] }
    }
}

#[inline(always)]
fn facing_eye(normal: Float3, fragment: &Fragment) -> Float3 {
    fragment.front_facing().select(normal, -normal)
}

#[inline(always)]
pub(super) fn textured_surface(varyings: &[Float; 12], fragment: &Fragment) -> Surface {
    let [x, y, z, normal_x, normal_y, normal_z, _, _, red, green, blue, alpha] = *varyings;
    // A multisampled pixel is shaded at its centre, which may lie outside the triangle.
    let alpha = alpha.clamp(0.0, 1.0);
    Surface {
        position: Float3::new(x, y, z),
        normal: facing_eye(Float3::new(normal_x, normal_y, normal_z), fragment),
        vertex_color: Float4::new(red.max(0.0), green.max(0.0), blue.max(0.0), alpha),
    }
}

#[inline(always)]
pub(super) fn tex_coords(varyings: &[Float; 12], fragment: &Fragment) -> TexCoords<'static> {
    let position = Float3::new(varyings[0], varyings[1], varyings[2]);
    let uv = Float2::new(varyings[6], varyings[7]);
    TexCoords {
        uv,
        uv_steps: [fragment.dx(uv), fragment.dy(uv)],
        position_steps: [fragment.dx(position), fragment.dy(position)],
        detail: None,
    }
}

impl Shader<6> for BasicShader<'_> {
    #[inline(always)]
    fn vertex(&self, index: usize) -> ([f32; 4], [f32; 6]) {
        self.0.basic_vertex(index)
    }

    #[inline(always)]
    fn fragment(&self, varyings: [Float; 6], fragment: &Fragment) -> Float4 {
        let [x, y, z, normal_x, normal_y, normal_z] = varyings;
        let normal = facing_eye(Float3::new(normal_x, normal_y, normal_z), fragment);
        let surface = Surface {
            position: Float3::new(x, y, z),
            normal,
            vertex_color: Float4::splat([1.0; 4]),
        };
        if !self.0.shading.is_plain {
            return self.0.shade(&surface, None, fragment).light;
        }
        self.0.film.record_plain(self.0.shading.shade_plain(&surface, None, None))
    }
}

impl TexturedShader<'_> {
    #[inline(always)]
    fn color(
        &self,
        varyings: &[Float; 12],
        detail: Option<&Detail>,
        fragment: &Fragment,
    ) -> Float4 {
        let (shading, mut coords) = (&self.part.shading, None);
        if shading.material.has_maps {
            coords = Some(TexCoords { detail, ..tex_coords(varyings, fragment) });
        }
        let surface = textured_surface(varyings, fragment);
        if !shading.is_plain {
            let shaded = self.part.shade(&surface, coords.as_ref(), fragment);
            self.discard_unless_opaque(shaded.coverage, fragment);
            return shaded.light;
        }
        let color = shading.shade_plain(&surface, coords.as_ref(), None);
        self.discard_unless_opaque(color.w, fragment);
        self.part.film.record_plain(color)
    }

    #[inline(always)]
    fn discard_unless_opaque(&self, coverage: Float, fragment: &Fragment) {
        if self.is_cutout {
            fragment.discard(coverage.lt(0.999));
        }
    }
}

impl Shader<12> for TexturedShader<'_> {
    #[inline(always)]
    fn vertex(&self, index: usize) -> ([f32; 4], [f32; 12]) {
        self.part.textured_vertex(index)
    }

    #[inline(always)]
    fn fragment(&self, varyings: [Float; 12], fragment: &Fragment) -> Float4 {
        self.color(&varyings, None, fragment)
    }

    fn may_discard(&self) -> bool {
        self.is_cutout
    }
}

impl Shader<18> for TexturedShader<'_> {
    #[inline(always)]
    fn vertex(&self, index: usize) -> ([f32; 4], [f32; 18]) {
        let (DrawPart { model, drawable, .. }, mut varyings) = (self.part, [0.0; 18]);
        let (clip, usual) = self.part.textured_vertex(index);
        let tangent =
            model.tangents.get(index).map_or([0.0; 4], |&it| drawable.transform.tangent(it));
        varyings[..12].copy_from_slice(&usual);
        varyings[12..14].copy_from_slice(model.second_uvs.get(index).map_or(&usual[6..8], |it| it));
        varyings[14..].copy_from_slice(&tangent);
        (clip, varyings)
    }

    #[inline(always)]
    fn fragment(&self, varyings: [Float; 18], fragment: &Fragment) -> Float4 {
        let [usual @ .., u, v, x, y, z, side] = varyings;
        let (uv, tangent) = (Float2::new(u, v), Float4::new(x, y, z, side));
        let detail = Detail {
            second_uv: [uv, fragment.dx(uv), fragment.dy(uv)],
            tangent: fragment.front_facing().select(tangent, -tangent),
        };
        self.color(&usual, Some(&detail), fragment)
    }

    fn may_discard(&self) -> bool {
        self.is_cutout
    }
}

impl Shader<4> for LineShader<'_> {
    #[inline(always)]
    fn vertex(&self, index: usize) -> ([f32; 4], [f32; 4]) {
        let vertex_color = if self.is_of_model { self.part.vertex_color(index) } else { [1.0; 4] };
        (self.part.position(index).0, vertex_color)
    }

    #[inline(always)]
    fn fragment(&self, vertex_color: [Float; 4], _: &Fragment) -> Float4 {
        let color = Float4::from(vertex_color) * Float4::splat(self.color);
        if self.is_of_model && !self.part.film.is_plain() {
            self.part.film.record(&color)
        } else {
            color
        }
    }
}

impl Shader<0> for BackdropShader<'_> {
    fn vertex(&self, index: usize) -> ([f32; 4], [f32; 0]) {
        let [x, y] = [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]][index];
        ([x, y, 0.0, 1.0], [])
    }

    #[inline(always)]
    fn fragment(&self, _: [Float; 0], fragment: &Fragment) -> Float4 {
        let Float2 { x, y } = fragment.position();
        self.0.backdrop_at(&[x, y])
    }
}
