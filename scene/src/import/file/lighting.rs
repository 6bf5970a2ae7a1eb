//! A scene file's lights, environment and background.

use graver_projection::Angle;

use super::assets::Assets;
use super::given::Given;
use super::schema::{self, Background, Parsed};
use crate::{Color, Environment, Error, Light, Scene};

/// The ambient light of a file that gives only its colour.
const AMBIENT: f32 = 0.2;
/// The angles of a spot light that gives none, in degrees. They are glTF's.
const CONE: [f64; 2] = [0.0, 45.0];

pub(super) fn apply(
    file: &schema::File,
    scene: Scene,
    assets: &mut Assets<'_>,
) -> Result<Scene, Error> {
    let text = assets.text;
    let lights = file.light.as_ref().map(|lights| {
        lights.iter().map(|entry| text.within(entry, light)).collect::<Result<Vec<_>, _>>()
    });
    let ambient = (file.ambient.is_some() || file.ambient_color.is_some())
        .then(|| tinted(file.ambient_color, file.ambient.map_or(AMBIENT, |it| it.0 as f32)));
    let scene = scene
        .given(lights.transpose()?, Scene::with_lights)
        .given(ambient, Scene::with_ambient)
        .given(environment(file, assets)?, Scene::with_environment);
    let Some(background) = &file.background else { return Ok(scene) };
    match background.get_ref().0 {
        Background::Color(color) => Ok(scene.with_background(color)),
        Background::Environment if scene.environment.is_some() => {
            Ok(scene.with_visible_environment(true))
        }
        Background::Environment => Err(text.fault(background, NO_ENVIRONMENT)),
    }
}

const NO_ENVIRONMENT: &str =
    "there is no environment; add `environment = \"studio\"`, or name a file";

fn environment(file: &schema::File, assets: &mut Assets<'_>) -> Result<Option<Environment>, Error> {
    let (angle, intensity) = (file.environment_angle.as_ref(), file.environment_intensity.as_ref());
    let environment = match (&file.environment, angle, intensity) {
        (Some(name), ..) => assets.environment(name)?,
        _ if file.studio => Environment::studio(),
        (None, Some(angle), _) => return Err(assets.text.fault(angle, NO_ENVIRONMENT)),
        (None, _, Some(intensity)) => return Err(assets.text.fault(intensity, NO_ENVIRONMENT)),
        (None, None, None) => return Ok(None),
    };
    let turned = environment
        .given(angle.map(|it| Angle::from_degrees(it.get_ref().0)), Environment::with_angle);
    Ok(Some(turned.given(intensity.map(|it| it.get_ref().0 as f32), Environment::with_intensity)))
}

fn tinted(color: Option<Parsed<Color>>, intensity: f32) -> Color {
    color.map_or(Color::WHITE, |it| it.0).scaled(intensity)
}

fn light(entry: &schema::Light) -> Result<Light, Error> {
    let fades = entry.falloff || entry.range.is_some();
    let light = match (entry.position, entry.from, entry.direction) {
        (Some(_), None, None) if entry.cone.is_some() => {
            return Err(Error::malformed("a light with a `cone` needs a `direction` too"));
        }
        (Some(position), None, None) => Light::point(position.0)?,
        (Some(position), None, Some(direction)) => {
            let angles = entry.cone.map_or(CONE, |it| it.0).map(Angle::from_degrees);
            Light::spot(position.0, direction.vector(), angles)?
        }
        (None, Some(from), None) if !fades && entry.cone.is_none() => {
            Light::shining_from(from.vector())?
        }
        (None, Some(_), _) => {
            let cause =
                "`falloff`, `range`, `direction` and `cone` are for a light with a `position`";
            return Err(Error::malformed(cause));
        }
        _ => return Err(Error::malformed("a light needs either `position` or `from`")),
    };
    Ok(light
        .with_color(tinted(entry.color, entry.intensity.map_or(1.0, |it| it.0 as f32)))
        .with_follows_camera(entry.follows_camera)
        .with_falloff(entry.falloff)
        .given(entry.range.map(|it| it.0), Light::with_range)
        .given(entry.shadows, Light::with_casts_shadows))
}
