//! Depth, normals, and the numbers of objects and parts, for each pixel.

use nalgebra::Vector3;

use crate::{Error, memory};

/// What lies at the centre of each pixel, row by row from the top.
///
/// They agree pixel for pixel, and all are 0 where nothing is hit. See-through materials
/// count as hit; holes that a texture cuts, where its alpha is under ½, do not. A pass that was
/// not [asked for](crate::Renderer::selected_passes) is empty.
///
/// ```
/// use graver_scene::{Renderer, Scene, View, geometry::Aabb, projection::Camera};
///
/// let mut scene = Scene::default();
/// scene.add(Aabb::cube([0.0; 3], 2.0)?);
/// let view = View::new(Camera::look_at([0.0, 0.0, 5.0], [0.0; 3], [0.0, 1.0, 0.0])?, [1, 1])?;
/// let passes = Renderer::default().passes(&scene, &view)?;
/// assert!((passes.depth[0] - 4.0).abs() < 1e-5);
/// assert_eq!(passes.mask, [1]);
/// # Ok::<(), graver_scene::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Passes {
    /// The width and height in pixels.
    pub size: [u32; 2],
    /// Distance along the view axis, in the scene's units.
    pub depth: Vec<f32>,
    /// Unit normals in the scene's coordinates, on the side that is seen. They are the smooth
    /// ones of shading, without normal maps. Lines and points face the eye.
    pub normals: Vec<[f32; 3]>,
    /// The object's index in the scene, plus 1.
    pub mask: Vec<u32>,
    /// Which part of its object, from 1: an OBJ file's groups in the file's order, or a node's index
    /// plus 1. [`Summary`](crate::Summary) names them. An object that has neither is all 1.
    pub parts: Vec<u32>,
    /// The normals in OpenCV's camera frame: x right, y down and z forward.
    pub camera_normals: Vec<[f32; 3]>,
}

/// One of the [`Passes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pass {
    /// [`Passes::depth`].
    Depth,
    /// [`Passes::normals`].
    Normal,
    /// [`Passes::mask`].
    Mask,
    /// [`Passes::parts`].
    Part,
    /// [`Passes::camera_normals`].
    CameraNormal,
}

/// A pass's array.
#[derive(Clone, Copy)]
pub(super) enum Values<'a> {
    Depths(&'a [f32]),
    Directions(&'a [[f32; 3]]),
    Numbers(&'a [u32]),
}

/// A unit normal as a pass holds it. Rounding to 2⁻³² drops the 1e-16 that matrices leave in place
/// of a zero, so a camera that is written and read back gives the same bytes.
pub(in crate::render) fn stored_normal(normal: Vector3<f64>) -> [f32; 3] {
    const ROUNDING_BIAS: f64 = (3 << 19) as f64;
    normal.map(|part| ((part + ROUNDING_BIAS) - ROUNDING_BIAS) as f32).into()
}

/// A direction in view space as the pass of camera normals holds it.
pub(in crate::render) fn stored_camera_normal(direction: Vector3<f32>) -> [f32; 3] {
    stored_normal(Vector3::new(direction.x, -direction.y, -direction.z).cast().normalize())
}

/// A depth in view space as the pass holds it. Only a miss has all its bits zero.
#[inline(always)]
pub(in crate::render) fn stored_depth(depth: f32, unit: f64) -> f32 {
    let depth = (f64::from(depth) * unit) as f32;
    if depth == 0.0 { -0.0 } else { depth }
}

impl Passes {
    /// Returns zeroes for the `wanted` passes, and nothing for the others.
    pub(in crate::render) fn blank(size: [u32; 2], wanted: &[Pass]) -> Result<Self, Error> {
        let count = |pass| usize::from(wanted.contains(&pass));
        Ok(Self {
            size,
            depth: memory::zeroed(size, count(Pass::Depth))?,
            normals: memory::zeroed(size, count(Pass::Normal))?,
            mask: memory::zeroed(size, count(Pass::Mask))?,
            parts: memory::zeroed(size, count(Pass::Part))?,
            camera_normals: memory::zeroed(size, count(Pass::CameraNormal))?,
        })
    }

    /// Whether nothing was hit.
    pub fn is_blank(&self) -> bool {
        !(0..self.pixel_count()).any(|pixel| self.is_hit(pixel))
    }

    pub(super) fn pixel_count(&self) -> usize {
        self.size[0] as usize * self.size[1] as usize
    }

    pub(super) fn values(&self, pass: Pass) -> Values<'_> {
        match pass {
            Pass::Depth => Values::Depths(&self.depth),
            Pass::Normal => Values::Directions(&self.normals),
            Pass::Mask => Values::Numbers(&self.mask),
            Pass::Part => Values::Numbers(&self.parts),
            Pass::CameraNormal => Values::Directions(&self.camera_normals),
        }
    }

    /// Goes by whichever pass there is.
    #[inline]
    pub(super) fn is_hit(&self, pixel: usize) -> bool {
        let normal = || self.normals.get(pixel).or(self.camera_normals.get(pixel));
        match (self.mask.get(pixel).or(self.parts.get(pixel)), self.depth.get(pixel)) {
            (Some(&number), _) => number != 0,
            (None, Some(depth)) => depth.to_bits() != 0,
            (None, None) => normal().is_some_and(|normal| *normal != [0.0; 3]),
        }
    }

    /// Takes one of `other`'s pixels if it is at least as near. Both have the same passes, with depth.
    pub(in crate::render) fn keep_nearer(&mut self, pixel: usize, other: &Self, source: usize) {
        fn copy<T: Copy>(to: &mut [T], pixel: usize, from: &[T], source: usize) {
            to.get_mut(pixel).into_iter().for_each(|value| *value = from[source]);
        }
        if other.is_hit(source) && (!self.is_hit(pixel) || other.depth[source] <= self.depth[pixel])
        {
            copy(&mut self.depth, pixel, &other.depth, source);
            copy(&mut self.normals, pixel, &other.normals, source);
            copy(&mut self.mask, pixel, &other.mask, source);
            copy(&mut self.parts, pixel, &other.parts, source);
            copy(&mut self.camera_normals, pixel, &other.camera_normals, source);
        }
    }
}
