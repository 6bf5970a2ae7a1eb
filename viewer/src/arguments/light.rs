//! The flags for light and film.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::Args;
use graver_scene::projection::Angle;
use graver_scene::{Color, Document, Environment, Error, Renderer, Scene, ToneMapping};

use super::given::Given;
use super::values;
use crate::messages::Failure;

#[derive(Debug, Args)]
#[command(next_help_heading = "Light")]
pub struct LightFlags {
    /// A product shot: the built-in environment, tone mapping, occlusion and --ground
    #[arg(long)]
    studio: bool,
    /// An equirectangular .hdr or .exr that lights the scene [default: studio for glTF, or none]
    #[arg(long, value_name = "FILE|studio")]
    environment: Option<PathBuf>,
    /// Turn it counter-clockwise about the up axis [default: 0]
    #[arg(long, value_name = "DEGREES", value_parser = values::angle, allow_hyphen_values = true)]
    environment_angle: Option<Angle<f64>>,
    /// Multiply its light [default: 1]
    #[arg(long, value_name = "FACTOR", value_parser = values::amount, allow_hyphen_values = true)]
    environment_intensity: Option<f64>,
    /// Cast a soft shadow on an unseen floor
    #[arg(long)]
    ground: bool,
    /// Double the light for each stop [default: 0]
    #[arg(long, value_name = "STOPS", value_parser = values::number, allow_hyphen_values = true)]
    exposure: Option<f64>,
    /// How bright light is fitted to the screen; neutral is Khronos PBR Neutral [default: neutral
    /// with an environment, or none]
    #[arg(long, value_name = "none|neutral")]
    tone_mapping: Option<ToneMapping>,
}

#[derive(Clone, Copy, Debug)]
pub enum Background {
    Color(Color),
    Environment,
}

impl FromStr for Background {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if text.eq_ignore_ascii_case("environment") {
            Ok(Self::Environment)
        } else {
            text.parse().map(Self::Color)
        }
    }
}

impl Background {
    pub fn is_see_through(self) -> bool {
        matches!(self, Self::Color(color) if color.to_linear()[3] < 1.0)
    }

    pub fn apply(scene: Scene, background: Self) -> Scene {
        match background {
            Self::Color(color) => scene.with_background(color).with_visible_environment(false),
            Self::Environment => scene.with_visible_environment(true),
        }
    }
}

impl LightFlags {
    /// Whether every input gets an environment.
    pub fn gives_environment(&self) -> bool {
        self.studio || self.environment.is_some()
    }

    /// Whether there are flags that do nothing without an environment.
    pub fn adjusts_environment(&self) -> bool {
        self.environment_angle.is_some() || self.environment_intensity.is_some()
    }

    pub fn file(&self) -> Option<&Path> {
        self.environment.as_deref().filter(|name| !name.as_os_str().eq_ignore_ascii_case("studio"))
    }

    pub fn environment(&self) -> Result<Option<Environment>, Failure> {
        match self.file() {
            Some(path) => {
                Environment::open(path).map(Some).map_err(|error| Failure::loading(path, &error))
            }
            None => Ok(self.environment.is_some().then(Environment::studio)),
        }
    }

    /// `environment` is what [`environment`](Self::environment) gave.
    pub fn apply(&self, mut document: Document, environment: Option<Environment>) -> Document {
        if self.studio {
            document = document.with_studio();
        }
        let own = document.scene.environment();
        let environment = environment.or(own.cloned()).map(|it| {
            let angle = self.environment_angle.or(own.map(Environment::angle));
            let intensity =
                self.environment_intensity.map(|it| it as f32).or(own.map(Environment::intensity));
            it.given(angle, Environment::with_angle).given(intensity, Environment::with_intensity)
        });
        document.scene = document.scene.given(environment, Scene::with_environment);
        document.renderer = (document.renderer)
            .given(self.ground.then_some(true), Renderer::with_ground)
            .given(self.exposure.map(|it| it as f32), Renderer::with_exposure)
            .given(self.tone_mapping, Renderer::with_tone_mapping);
        document
    }
}
