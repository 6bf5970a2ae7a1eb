//! Everything that is drawn, and the light on it.

use std::sync::Arc;

use graver_geometry::Aabb;
use graver_raster::{Sprite, Texture};
use nalgebra::Point3;

use super::derived::Derived;
use crate::{Color, Environment, Error, ErrorKind, Light, Material, Object};

/// Objects, sprites, lights and a background.
///
/// It starts empty, with three default lights that follow the camera.
///
/// The first picture or pick prepares the scene, and later ones reuse that from any view and any
/// thread. Moving objects keeps most of it. Adding one, or changing a material, starts it anew.
///
/// ```
/// use graver_scene::{Color, Scene, geometry::Aabb};
///
/// let mut scene = Scene::default().with_background(Color::TRANSPARENT);
/// scene.add(Aabb::cube([0.0; 3], 2.0)?);
/// assert_eq!(scene.bounds().unwrap().size().x, 2.0);
/// # Ok::<(), graver_scene::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scene {
    pub(crate) objects: Vec<Object>,
    pub(crate) sprites: Vec<Sprite<Arc<Texture>>>,
    pub(crate) lights: Vec<Light>,
    pub(crate) ambient: Color,
    pub(crate) environment: Option<Environment>,
    pub(crate) shows_environment: bool,
    pub(crate) background: Color,
    /// `None` until one is set.
    pub(crate) default_material: Option<Arc<Material>>,
    /// `None` leaves it to each material.
    pub(crate) shows_back_faces: Option<bool>,
    pub(crate) derived: Derived,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            objects: Vec::new(),
            sprites: Vec::new(),
            lights: Light::defaults(),
            ambient: Color::linear([0.17, 0.175, 0.19]),
            environment: None,
            shows_environment: false,
            // Dark enough for white models, and light enough for black ones.
            background: Color::from_srgb8([0x4b, 0x52, 0x5c, 0xff]),
            default_material: None,
            shows_back_faces: None,
            derived: Derived::default(),
        }
    }
}

impl Scene {
    /// Adds an object, and returns its index.
    pub fn add(&mut self, object: impl Into<Object>) -> usize {
        self.derived.invalidate();
        self.objects.push(object.into());
        self.objects.len() - 1
    }

    /// Adds a sprite in the plane z = 0, and returns its index.
    ///
    /// Sprites are unlit and drawn in their order over all objects. Picking and
    /// [`Passes`](crate::Passes) do not see them.
    pub fn add_sprite(&mut self, sprite: Sprite<Arc<Texture>>) -> usize {
        self.sprites.push(sprite);
        self.sprites.len() - 1
    }

    /// Replaces the lights.
    #[must_use]
    pub fn with_lights(self, lights: impl IntoIterator<Item = Light>) -> Self {
        Self { lights: lights.into_iter().collect(), ..self }
    }

    /// Sets the light that reaches every surface.
    #[must_use]
    pub fn with_ambient(self, ambient: Color) -> Self {
        Self { ambient, ..self }
    }

    /// Lights the scene from all around, in place of the default lights and the ambient light.
    /// Any other lights stay. Every material is then physically based.
    #[must_use]
    pub fn with_environment(self, environment: Environment) -> Self {
        Self { environment: Some(environment), ..self }
    }

    /// Shows the environment, if there is one, in place of the background.
    #[must_use]
    pub fn with_visible_environment(self, is_visible: bool) -> Self {
        Self { shows_environment: is_visible, ..self }
    }

    /// Sets what shows where nothing is drawn. It may be see-through.
    #[must_use]
    pub fn with_background(self, background: Color) -> Self {
        Self { background, ..self }
    }

    /// Sets the material of the shapes and faces that have none. It replaces an STL's colours.
    #[must_use]
    pub fn with_default_material(self, default_material: Material) -> Self {
        Self {
            default_material: Some(default_material.into()),
            derived: Derived::default(),
            ..self
        }
    }

    /// Shows or hides the backs of all faces, in pictures, passes and picks. At first they show,
    /// unless a glTF material says otherwise.
    #[must_use]
    pub fn with_back_faces(self, are_shown: bool) -> Self {
        Self { shows_back_faces: Some(are_shown), derived: Derived::default(), ..self }
    }

    /// Returns the objects, in the order in which they were added.
    pub fn objects(&self) -> &[Object] {
        &self.objects
    }

    /// Returns the objects, to move or decorate.
    pub fn objects_mut(&mut self) -> &mut [Object] {
        self.derived.invalidate();
        &mut self.objects
    }

    /// Returns the sprites, to move.
    pub fn sprites_mut(&mut self) -> &mut [Sprite<Arc<Texture>>] {
        &mut self.sprites
    }

    /// Returns the lights.
    pub fn lights(&self) -> &[Light] {
        &self.lights
    }

    /// Returns the environment.
    pub fn environment(&self) -> Option<&Environment> {
        self.environment.as_ref()
    }

    /// Returns the background.
    pub fn background(&self) -> Color {
        self.background
    }

    /// Counts the triangles of all models, and two for each sprite. Exact shapes have none.
    pub fn triangle_count(&self) -> usize {
        let models = self.objects.iter().filter_map(|object| object.shape.model());
        models.map(|model| model.mesh.triangles().len()).sum::<usize>() + 2 * self.sprites.len()
    }

    /// Returns a box round everything but planes, or `None` if there is nothing else.
    pub fn bounds(&self) -> Option<Aabb<f64>> {
        let corners = self.objects.iter().flat_map(Object::corners);
        Aabb::from_points(corners.chain(self.sprite_corners())).ok()
    }

    /// As [`bounds`](Self::bounds), but with no slack round objects that are turned. It visits every vertex.
    pub fn tight_bounds(&self) -> Option<Aabb<f64>> {
        Aabb::from_points(self.vertices()).ok()
    }

    /// The vertices of all but planes.
    pub(crate) fn vertices(&self) -> impl Iterator<Item = Point3<f64>> + Clone {
        let bounded = self.objects.iter().filter(|object| object.shape.bounds().is_some());
        let points = bounded.flat_map(|object| {
            object.shape.tessellation(0.0).into_points(&object.world_from_local)
        });
        points.chain(self.sprite_corners())
    }

    pub(crate) fn sprite_corners(&self) -> impl Iterator<Item = Point3<f64>> + Clone {
        let corners = self.sprites.iter().flat_map(Sprite::corners);
        corners.map(|[x, y]| Point3::new(x, y, 0.0).cast())
    }

    /// The middle of the bounds, or else zero.
    pub(crate) fn center(&self) -> Point3<f64> {
        self.bounds().map_or_else(Point3::origin, |bounds| bounds.center())
    }

    pub(crate) fn check_drawable(&self) -> Result<(), Error> {
        let cause = "there is nothing to draw: no line, point or face with any area";
        if self.is_empty() { Err(Error::new(ErrorKind::Empty, cause)) } else { Ok(()) }
    }

    /// Whether no view could show anything.
    pub(crate) fn is_empty(&self) -> bool {
        let is_empty = |object: &Object| object.shape.model().is_some_and(|model| model.is_empty());
        self.sprites.is_empty() && self.objects.iter().all(is_empty)
    }
}
