//! Shapes and models placed in a scene.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use graver_geometry::{Aabb, Plane, Sphere};
use graver_projection::Placement;
use graver_raster::Texture;
use nalgebra::{Matrix4, Point3, RowVector4};

use crate::world::decal::Decal;
use crate::world::shape::Shape;
use crate::{Error, Material, Model};

/// A box, sphere, endless plane or [`Model`], with its place, material and decals.
///
/// The ray caster draws the first three exactly, and the rasterizer as fine triangles.
///
/// ```
/// use graver_scene::{Material, Object, geometry::Sphere, nalgebra::Matrix4};
///
/// let ball = Object::from(Sphere::new([0.0; 3], 1.0)?)
///     .with_material(Material::default().with_color("teal".parse()?))
///     .with_transform(Matrix4::new_translation(&[3.0, 0.0, 0.0].into()))?;
/// # Ok::<(), graver_scene::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Object {
    pub(crate) shape: Shape,
    /// Where the shape's zero lies in the object's own coordinates.
    origin: Point3<f64>,
    pub(crate) world_from_local: Matrix4<f64>,
    pub(crate) material: Option<Arc<Material>>,
    pub(crate) decals: Vec<Arc<Decal>>,
    /// In the pass of parts, unless its model has groups of its own.
    pub(crate) node_number: u32,
    pub(crate) is_guide: bool,
    pub(crate) version: Version,
}

/// Numbers that change when an object does, so that prepared data can tell cheaply. Only clones
/// have equal ones.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Version {
    /// Of the shape and the material.
    pub content: u64,
    pub transform: u64,
}

impl Version {
    fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let number = NEXT.fetch_add(1, Ordering::Relaxed);
        Self { content: number, transform: number }
    }
}

macro_rules! from_shapes {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Object {
            fn from(source: $source) -> Self {
                let (shape, origin) = Shape::$variant(source).with_origin_split();
                let world_from_local = Matrix4::new_translation(&origin.coords);
                let (material, decals, version) = (None, Vec::new(), Version::new());
                Self { shape, origin, world_from_local, material, decals, node_number: 1, is_guide: false, version }
            }
        }
    )*};
}

from_shapes!(Aabb => Box, Sphere => Sphere, Plane => Plane, Model => Model);

impl Object {
    /// Moves the shape within the object's own coordinates.
    #[cfg(feature = "file")]
    pub(crate) fn with_origin(mut self, origin: Point3<f64>) -> Self {
        self.origin += origin.coords;
        self.world_from_local.prepend_translation_mut(&origin.coords);
        self
    }

    /// Gives the whole object one material, in place of any that a model has.
    #[must_use]
    pub fn with_material(self, material: Material) -> Self {
        Self { material: Some(material.into()), version: Version::new(), ..self }
    }

    /// Marks a model of lines or points, such as a grid, as no part of the subject. A clip plane
    /// leaves them whole, and they change neither the ground nor the reach of soft shadows.
    #[must_use]
    pub fn with_guide(self, is_guide: bool) -> Self {
        Self { is_guide, version: Version::new(), ..self }
    }

    /// Returns the object after [`set_transform`](Self::set_transform).
    pub fn with_transform(mut self, transform: impl Into<Matrix4<f64>>) -> Result<Self, Error> {
        self.set_transform(transform).map(|()| self)
    }

    /// Sets the matrix from the object's own coordinates to the world's. Decals move with it.
    ///
    /// It must be affine, finite and invertible. It may stretch and mirror.
    pub fn set_transform(&mut self, transform: impl Into<Matrix4<f64>>) -> Result<(), Error> {
        let transform: Matrix4<f64> = transform.into();
        let is_affine = transform.row(3) == RowVector4::new(0.0, 0.0, 0.0, 1.0);
        let is_finite = |matrix: &Matrix4<f64>| matrix.iter().all(|value| value.is_finite());
        if !(is_affine && is_finite(&transform) && transform.try_inverse().iter().any(is_finite)) {
            return Err(Error::invalid(
                "a transform must be finite and affine, with no scale of 0",
            ));
        }
        self.world_from_local = transform.prepend_translation(&self.origin.coords);
        self.version.transform = Version::new().transform;
        Ok(())
    }

    /// Returns the matrix from the object's own coordinates to the world's.
    pub fn transform(&self) -> Matrix4<f64> {
        self.world_from_local.prepend_translation(&-self.origin.coords)
    }

    /// Lays a colour texture on the object, over earlier decals, and returns the share of its ink
    /// that lands: 0 if it misses, 1 if none overhangs.
    ///
    /// `placement` is in the object's own coordinates, and needs no texture coordinates. For a
    /// face of a box, project from that face's normal. The decal is lit with the surface, shows
    /// only on the first surface that its projector sees, and fades where that turns edge-on.
    /// What the projector sees is found now, once, to about 1/500 of the decal's size.
    ///
    /// ```
    /// use graver_scene::{Object, geometry::Aabb, projection::Placement, raster::Texture};
    ///
    /// let mut cube = Object::from(Aabb::cube([0.0; 3], 2.0)?);
    /// let red = Texture::color(&[255, 0, 0, 255], 1, 1)?;
    /// let on_top = Placement::default().with_from([0.0, 1.0, 0.0]).with_width(1.0);
    /// assert_eq!(cube.add_decal(red.into(), &on_top)?, 1.0);
    /// # Ok::<(), graver_scene::Error>(())
    /// ```
    pub fn add_decal(
        &mut self,
        texture: Arc<Texture>,
        placement: &Placement<f64>,
    ) -> Result<f32, Error> {
        let decal = self.decal(texture, placement)?;
        let landed = decal.landed;
        self.decals.push(decal.into());
        Ok(landed)
    }

    pub(crate) fn decal(
        &self,
        texture: Arc<Texture>,
        placement: &Placement<f64>,
    ) -> Result<Decal, Error> {
        Decal::new(texture, &placement.relative_to(self.origin).cast(), &self.shape)
    }

    /// A box round it in the world. `None` for a plane and for an empty model.
    pub(crate) fn bounds(&self) -> Option<Aabb<f64>> {
        Aabb::from_points(self.corners()).ok()
    }

    /// The corners of the local bounds, in the world.
    pub(crate) fn corners(&self) -> impl Iterator<Item = Point3<f64>> {
        let corners = self.shape.bounds().into_iter().flat_map(|bounds| bounds.corners());
        corners.map(|corner| (self.world_from_local * corner.cast().to_homogeneous()).xyz().into())
    }
}
