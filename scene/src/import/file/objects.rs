//! A scene file's objects and sprites.

use std::collections::BTreeMap;
use std::sync::Arc;

use graver_geometry::{Aabb, Plane, Sphere};
use graver_raster::{Filter, Sprite, Texture};
use nalgebra::{Matrix4, Point3, Rotation3, Vector3};

use super::assets::{Assets, Loaded};
use super::given::Given;
use super::schema::{self, Each, Shape};
use super::{decals, materials};
use crate::import::textures::Role;
use crate::world::shape::{PLANE_SIZE, is_remote};
use crate::{Axis, Color, Error, Material, Object, Scene};

pub(super) fn add_all(
    file: &schema::File,
    scene: &mut Scene,
    assets: &mut Assets<'_>,
) -> Result<(), Error> {
    let text = assets.text;
    let up = file.up.map(|it| it.0).unwrap_or_default();
    let mut materials = BTreeMap::new();
    for (name, entry) in &file.material {
        let material =
            Material { name: Some(name.as_str().into()), ..materials::material(entry, assets)? };
        materials.insert(name.as_str(), material);
    }
    if let Some(name) = &file.texture {
        let white = Material::default().with_color(Color::WHITE);
        let textured = white.with_texture(assets.texture(name, Role::Color)?, [1.0; 2]);
        *scene = std::mem::take(scene).with_default_material(textured);
    }
    for entry in &file.object {
        scene.add(text.within(entry, |entry| object(entry, up, &materials, assets))?);
    }
    let texel = 1.0 / file.pixels_per_unit.map_or(1.0, |it| it.0);
    for entry in &file.sprite {
        scene.add_sprite(text.within(entry, |entry| sprite(entry, texel, assets))?);
    }
    Ok(())
}

fn narrow<const N: usize>(Each(values): Each<N>) -> [f32; N] {
    values.map(|value| value as f32)
}

fn object(
    entry: &schema::Object,
    up: Axis,
    materials: &BTreeMap<&str, Material>,
    assets: &mut Assets<'_>,
) -> Result<Object, Error> {
    let transform = transform(entry);
    let (cameras_before, lights_before) = (assets.cameras.len(), assets.lights.len());
    let mut object = bare_object(entry, up, assets)?.with_transform(transform)?;
    for (_, world) in assets.cameras[cameras_before..].iter_mut().flat_map(|it| &mut it.place) {
        *world = transform * *world;
    }
    for light in &mut assets.lights[lights_before..] {
        *light = light.transformed(&transform);
    }
    if let Some(name) = &entry.material {
        let Some(material) = materials.get(name.get_ref().as_str()) else {
            let cause = format!(
                "there is no material `{0}`; define it under [material.{0}]",
                name.get_ref()
            );
            return Err(assets.text.fault(name, cause));
        };
        object = object.with_material(material.clone());
    }
    for decal in &entry.decal {
        decals::add(decal, &mut object, up, assets)?;
    }
    Ok(object)
}

fn transform(entry: &schema::Object) -> Matrix4<f64> {
    if let Some(schema::Affine([x, y, z])) = entry.matrix {
        return Matrix4::from([x, y, z, [0.0, 0.0, 0.0, 1.0]]).transpose();
    }
    let [x, y, z] = entry.rotate.map_or([0.0; 3], |it| it.0).map(f64::to_radians);
    let scaling = Matrix4::new_nonuniform_scaling(&entry.scale.map_or([1.0; 3], |it| it.0).into());
    (Rotation3::from_euler_angles(x, y, z).to_homogeneous() * scaling)
        .append_translation(&entry.translate.map_or([0.0; 3], |it| it.0).into())
}

/// Refuses the keys that are for another kind of object.
pub(super) fn check_keys(entry: &schema::Object) -> Result<(), Error> {
    let misplaced = [
        (entry.size.is_some() && entry.shape != Some(Shape::Box), "`size` is for a box"),
        (entry.radius.is_some() && entry.shape != Some(Shape::Sphere), "`radius` is for a sphere"),
        (entry.normal.is_some() && entry.shape != Some(Shape::Plane), "`normal` is for a plane"),
        (
            entry.center.is_some() && entry.model.is_some(),
            "a model is moved by `translate`, not `center`",
        ),
        (
            (entry.animation.is_some() || entry.time.is_some()) && entry.model.is_none(),
            "`animation` and `time` are for a model",
        ),
        (
            entry.matrix.is_some()
                && (entry.scale.is_some() || entry.rotate.or(entry.translate).is_some()),
            "`matrix` takes the place of `scale`, `rotate` and `translate`",
        ),
    ];
    let found = misplaced.iter().find(|(is_misplaced, _)| *is_misplaced);
    found.map_or(Ok(()), |(_, cause)| Err(Error::malformed(cause)))
}

pub(super) fn bare_object(
    entry: &schema::Object,
    up: Axis,
    assets: &mut Assets<'_>,
) -> Result<Object, Error> {
    check_keys(entry)?;
    let center = Point3::from(entry.center.map_or([0.0; 3], |it| it.0));
    // The origin of a far shape is split off before `f32` can round it.
    let split = |size: f64| {
        let origin = if is_remote(center, size) { center } else { Point3::origin() };
        (origin, Point3::from(center - origin).cast::<f32>())
    };
    Ok(match (entry.shape, &entry.model) {
        (Some(Shape::Box), None) => {
            let size = entry.size.unwrap_or(Each([1.0; 3]));
            let (origin, center) = split(Vector3::from(size.0).amax());
            Object::from(Aabb::from_center(center, narrow(size))?).with_origin(origin)
        }
        (Some(Shape::Sphere), None) => {
            let radius = entry.radius.map_or(1.0, |it| it.0);
            let (origin, center) = split(2.0 * radius);
            Object::from(Sphere::new(center, radius as f32)?).with_origin(origin)
        }
        (Some(Shape::Plane), None) => {
            let normal = narrow(Each(entry.normal.map_or(up.vector().into(), |it| it.vector())));
            let (origin, center) = split(PLANE_SIZE);
            Object::from(Plane::new(center, normal)?).with_origin(origin)
        }
        (None, Some(name)) => {
            let Loaded { model, cameras, lights } = assets.model(name, entry)?;
            assets.lights.extend(lights);
            assets.cameras.extend(cameras);
            model.into()
        }
        _ => return Err(Error::malformed("an object needs either `shape` or `model`")),
    })
}

fn sprite(
    entry: &schema::Sprite,
    texel: f64,
    assets: &mut Assets<'_>,
) -> Result<Sprite<Arc<Texture>>, Error> {
    let texture = assets.texture(&entry.image, Role::Artwork)?;
    let [width, height] = [texture.width(), texture.height()];
    let fits =
        |start: u32, length: u32, side: u32| length > 0 && start < side && length <= side - start;
    let mut sprite = Sprite::new(texture);
    if let Some(region) = &entry.region {
        let &[left, top, across, down] = region.get_ref();
        if !(fits(left, across, width) && fits(top, down, height)) {
            let cause = format!(
                "the region [x, y, width, height] must lie inside the {width}x{height} picture"
            );
            return Err(assets.text.fault(region, cause));
        }
        sprite = sprite.with_region(left, top, across, down);
    }
    let scale = entry.scale.map_or([1.0; 2], |it| it.0).map(|factor| factor * texel);
    let skew = entry.skew.map(|it| narrow(it).map(|degrees| degrees.to_radians().tan()));
    Ok(sprite
        .with_scale(narrow(Each(scale)))
        .with_order(entry.order)
        .given(entry.position.map(narrow), Sprite::with_position)
        .given(entry.pivot.map(narrow), Sprite::with_pivot)
        .given(entry.rotate.map(|it| it.0.to_radians() as f32), Sprite::with_rotation_radians)
        .given(skew, Sprite::with_skew)
        .given(entry.tint.map(|it| it.0.to_linear()), Sprite::with_tint)
        .given(entry.pixelated.then_some(Filter::Nearest), Sprite::with_filter))
}
