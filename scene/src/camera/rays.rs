//! The rays through a picture's pixels, in view space.

use graver_projection::{Camera, Distortion, Viewport};
use graver_raster::{Float, Float2, Float3};
use nalgebra::{Matrix4, Vector3};

use super::lens::Lens;

/// Every direction has z = −1, so a ray's `t` is distance along the view axis.
#[derive(Clone)]
pub(crate) struct CameraRays {
    /// At the picture's top left corner, then the changes for a pixel right and a pixel down.
    origin: [[f32; 3]; 3],
    direction: [[f32; 3]; 3],
    /// With one, `direction` gives distorted points, and a ray is what the lens shows there.
    lens: Option<Lens>,
    pub is_parallel: bool,
    /// How far from the eye a ray may start, which is 0 with perspective.
    pub breadth: f32,
    /// The distance between samples, in pixels, which sets how much textures are filtered.
    pub spacing: f32,
}

impl CameraRays {
    pub fn new(
        camera: &Camera<f64>,
        distortion: Option<&Distortion<f64>>,
        viewport: Viewport,
        view_from_rig: &Matrix4<f64>,
        unit: f64,
    ) -> Self {
        let rays = camera.rays(viewport);
        let in_view = |vector: Vector3<f64>| -> [f32; 3] {
            view_from_rig.transform_vector(&vector).cast().into()
        };
        let origin = [rays.origin - camera.eye(), rays.origin_per_x, rays.origin_per_y];
        let direction = [rays.direction, rays.direction_per_x, rays.direction_per_y];
        Self {
            origin: origin.map(in_view),
            direction: direction.map(|vector| in_view(vector * unit)),
            lens: distortion.map(Lens::new),
            is_parallel: camera.is_orthographic(),
            breadth: in_view(rays.origin - camera.eye()).into_iter().map(f32::abs).sum(),
            spacing: 1.0,
        }
    }

    /// The rays of a picture whose corner lies at `corner` of this one, and whose pixels are
    /// `scale` times as wide.
    pub fn cropped(&self, corner: [f32; 2], scale: f32) -> Self {
        let crop = |vectors: [[f32; 3]; 3]| {
            let [start, right, down] = vectors.map(Vector3::from);
            [start + right * corner[0] + down * corner[1], right * scale, down * scale]
                .map(Into::into)
        };
        Self { origin: crop(self.origin), direction: crop(self.direction), ..*self }
    }

    #[inline(always)]
    pub fn is_distorted(&self) -> bool {
        self.lens.is_some()
    }

    /// The same rays without their distortion.
    pub fn pinhole(&self) -> Self {
        Self { lens: None, ..*self }
    }

    /// The point of the picture at which `position` shows. It is NaN past a lens's fold.
    #[inline(always)]
    pub fn project(&self, position: Float3) -> Float2 {
        let ([start, right, down], across) = match &self.lens {
            _ if self.is_parallel => (self.origin, position.xy()),
            None => (self.direction, on_image_plane(position)),
            Some(lens) => (self.direction, lens.distort(&on_image_plane(position))),
        };
        (across - Float2::splat([start[0], start[1]]))
            * Float2::splat([right[0].recip(), down[1].recip()])
    }

    /// How x and y change for a pixel to the right and for a pixel down, at the depth of `position`.
    #[inline(always)]
    pub fn pixel_steps(&self, position: Float3) -> [Float2; 2] {
        let size = |[_, right, down]: [[f32; 3]; 3]| [right[0], down[1]];
        if let Some(lens) = &self.lens {
            let [right, down] = lens.steps(&on_image_plane(position), size(self.direction));
            return [right * -position.z, down * -position.z];
        }
        let size =
            Float2::splat(size(self.origin)) - Float2::splat(size(self.direction)) * position.z;
        [Float2::new(size.x, 0.0), Float2::new(0.0, size.y)]
    }

    /// Returns the origins and directions of the rays through points of the picture. Where a lens
    /// shows nothing, a direction's x and y are NaN.
    #[inline(always)]
    pub fn through(&self, x: Float, y: Float) -> [Float3; 2] {
        let mut direction = along(&self.direction, x, y);
        if let Some(lens) = &self.lens {
            direction = lens.undistort(&direction.xy()).extend(direction.z);
        }
        [along(&self.origin, x, y), direction]
    }

    #[inline(always)]
    pub fn to_eye(&self, position: Float3) -> Float3 {
        if self.is_parallel { Float3::splat([0.0, 0.0, 1.0]) } else { -position.normalize() }
    }

    /// How a point moves over the plane across `normal` from one sample to the next, right and
    /// down (Igehy's ray differentials, 1999).
    #[inline(always)]
    pub fn steps(&self, position: Float3, normal: Float3) -> [Float3; 2] {
        let ray = if self.is_parallel { Float3::splat([0.0, 0.0, -1.0]) } else { position };
        let slide = ray / normal.dot(ray);
        let [right, down] = self.pixel_steps(position);
        let (right, down) = ((right * self.spacing).extend(0.0), (down * self.spacing).extend(0.0));
        [right - slide * normal.dot(right), down - slide * normal.dot(down)]
    }
}

#[inline(always)]
fn on_image_plane(position: Float3) -> Float2 {
    position.xy() / (-position.z).max(f32::MIN_POSITIVE)
}

#[inline(always)]
fn along(&[start, right, down]: &[[f32; 3]; 3], x: Float, y: Float) -> Float3 {
    Float3::splat(start) + Float3::splat(right) * x + Float3::splat(down) * y
}
