//! Posing a model that has been loaded, again and again.

use std::fmt;

use graver_formats::{Animation, Asset, Mesh};

use super::model::MeshConverter;
use super::{instances, lights};
use crate::{Error, Model, Scene};

/// Plays the animations of a [`Document`](crate::Document), without reading its file again.
///
/// ```no_run
/// let mut fox = graver_scene::Importer::default().with_player(true).document("fox.glb")?;
/// let view = fox.view()?;
/// let mut player = fox.player.expect("it has animations");
/// for frame in 0..30 {
///     player.pose(&mut fox.scene, Some(0), f64::from(frame) / 30.0)?;
///     fox.renderer.render(&fox.scene, &view)?.save_png(format!("{frame}.png"))?;
/// }
/// # Ok::<(), graver_scene::Error>(())
/// ```
#[derive(Clone)]
pub struct Player {
    asset: Asset,
    /// One for each of the asset's meshes, as it is posed.
    models: Vec<Model>,
    converter: MeshConverter,
    animation: Option<usize>,
    seconds: f64,
    /// How many of the scene's first objects are the asset's.
    object_count: usize,
}

impl Player {
    pub(super) fn new(
        asset: Asset,
        models: Vec<Model>,
        converter: MeshConverter,
        (animation, seconds): (Option<usize>, f64),
        scene: &Scene,
    ) -> Self {
        Self { asset, models, converter, animation, seconds, object_count: scene.objects.len() }
    }

    /// Returns the animations, of which there is at least one.
    pub fn animations(&self) -> &[Animation] {
        &self.asset.animations
    }

    /// Returns the animation of the present pose, or `None` for the rest pose.
    pub fn animation(&self) -> Option<usize> {
        self.animation
    }

    /// Returns the time of the present pose.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// Puts the document's scene in the pose that an animation has at a time, or at rest.
    ///
    /// It replaces the model's objects and lights, so any change made to those is lost. Objects that
    /// were added stay. It is an error if there is no such animation, or the pose is not finite.
    pub fn pose(
        &mut self,
        scene: &mut Scene,
        animation: Option<usize>,
        seconds: f64,
    ) -> Result<(), Error> {
        self.asset.pose(animation, seconds)?;
        for (mesh, model) in self.asset.meshes.iter().zip(&mut self.models) {
            if !has_shape_of(model, mesh) {
                *model = self.converter.convert(mesh.clone(), &self.asset)?.into();
            }
        }
        let objects = instances::objects(&self.asset.instances(), &self.models)?;
        let replaced = std::mem::replace(&mut self.object_count, objects.len());
        scene.derived.invalidate();
        scene.objects.splice(..replaced.min(scene.objects.len()), objects);
        scene.lights.retain(|light| !light.is_in_world);
        lights::add(scene, lights::placed(&self.asset));
        (self.animation, self.seconds) = (animation, seconds);
        Ok(())
    }
}

/// A model starts with its mesh's vertices, and any that it has split off follow them.
fn has_shape_of(model: &Model, mesh: &Mesh) -> bool {
    model.mesh().positions().starts_with(&mesh.positions)
        && model.0.normals.starts_with(&mesh.normals)
}

impl fmt::Debug for Player {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Player"))
            .field("animation", &self.animation)
            .field("seconds", &self.seconds)
            .finish_non_exhaustive()
    }
}
