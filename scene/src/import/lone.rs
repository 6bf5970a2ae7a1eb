//! The scene of a model that is opened on its own.

use graver_formats::{Asset, Instance};

use super::cameras::PlacedCamera;
use super::contents::Contents;
use super::model::{Converted, ModelLoader, Overrides};
use super::{choice, groups, instances, lights};
use crate::{Environment, Error, Format, Model, Player, Scene, Warning};

/// Vertices or triangles in all, once instances are counted. A small file can ask for far more
/// than could ever be drawn.
const MOST_ELEMENTS: u64 = 2_000_000_000;

/// Drawing a part takes as long as drawing this many triangles.
const PART_COST: usize = 100;

/// Each instance is an object, unless they are to be `merged` into one.
pub(super) fn contents(
    asset: Asset,
    format: Format,
    merged: bool,
    loader: &mut ModelLoader<'_>,
) -> Result<Contents, Error> {
    let mut contents = Contents::from(Scene::default());
    if format == Format::Gltf {
        contents.scene.environment = Some(Environment::studio());
    }
    contents.warnings.extend(lights::add(&mut contents.scene, lights::placed(&asset)));
    contents.framing = contents.framing.with_up(asset.up.into());
    contents.notes = asset.notes.iter().map(Warning::from).collect();
    contents.cameras = PlacedCamera::all(&asset);
    contents.nodes = asset.nodes.iter().map(|node| node.name.clone()).collect();
    contents.groups = groups::names(&asset);
    (contents.animations, contents.unit) = (asset.animations.clone(), asset.unit);
    if merged || asset.nodes.is_empty() {
        let model = loader.model(asset, format)?;
        contents.warnings.extend_from_slice(model.warnings());
        contents.files.clone_from(&model.0.source.files);
        contents.scene.add(model);
        return Ok(contents);
    }

    let instances = asset.instances();
    let size = |instance: &Instance| {
        let mesh = &asset.meshes[instance.mesh];
        let elements = mesh.triangles.len() + mesh.lines.len() + mesh.points.len();
        mesh.positions.len().max(elements + PART_COST * mesh.parts.len()) as u64
    };
    if instances.iter().map(size).sum::<u64>() > MOST_ELEMENTS {
        let cause = format!(
            "its instances have over {MOST_ELEMENTS} vertices or triangles, counting {PART_COST} for each material, which is the limit"
        );
        return Err(Error::malformed(cause));
    }
    let is_played = loader.overrides.wants_player && !asset.animations.is_empty();
    let played = is_played.then(|| asset.clone());
    let Converted { models, source, converter } = loader.models(asset, format)?;
    let models: Vec<Model> = models.into_iter().map(Model::from).collect();
    contents.scene.objects = instances::objects(&instances, &models)?;
    if let Some(asset) = played {
        let Overrides { animation, time, .. } = loader.overrides;
        let pose = (choice::animation(&asset, animation, time)?, time.unwrap_or(0.0));
        contents.player = Some(Player::new(asset, models, converter, pose, &contents.scene));
    }
    contents.warnings.extend(source.warnings);
    (contents.files, contents.materials) = (source.files, source.materials);
    Ok(contents)
}
