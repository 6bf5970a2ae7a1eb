//! The scene of a model that is opened on its own.

use graver_formats::{Asset, Instance};
use nalgebra::{Matrix3, Matrix4};

use super::cameras::PlacedCamera;
use super::contents::Contents;
use super::model::ModelLoader;
use super::{groups, lights};
use crate::{Environment, Error, Format, Model, Object, Scene, Warning};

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
    let (models, source) = loader.models(asset, format)?;
    let models: Vec<Model> = models.into_iter().map(Model::from).collect();
    for instance @ Instance { mesh, transform, .. } in instances {
        if let Some(transform) =
            invertible(transform.into()).filter(|_| models[mesh].0.bounds.is_some())
        {
            let mut object = Object::from(models[mesh].clone()).with_transform(transform)?;
            object.node_number = groups::node_number(&instance);
            contents.scene.add(object);
        }
    }
    contents.warnings.extend(source.warnings);
    (contents.files, contents.materials) = (source.files, source.materials);
    Ok(contents)
}

/// Gives a transform that flattens a trace of thickness. `None` if it leaves no area.
fn invertible(transform: Matrix4<f64>) -> Option<Matrix4<f64>> {
    const THICKNESS: f64 = 1e-6;
    let linear = transform.fixed_view::<3, 3>(0, 0).into_owned();
    let [x, y, z] = [0, 1, 2].map(|axis| linear.column(axis) / linear.amax());
    // These take the direction that is lost to the normal of what is left.
    let cofactors = Matrix3::from_columns(&[y.cross(&z), z.cross(&x), x.cross(&y)]);
    let mut thickened = transform;
    if x.dot(&y.cross(&z)).abs() < 1e-12 * cofactors.amax() {
        let trace = cofactors * (THICKNESS * linear.amax() / cofactors.amax());
        thickened.fixed_view_mut::<3, 3>(0, 0).copy_from(&(linear + trace));
    }
    thickened.try_inverse().filter(|it| it.iter().all(|value| value.is_finite())).map(|_| thickened)
}
