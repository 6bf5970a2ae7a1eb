//! How a renderer is set to draw.

use graver_raster::Samples;

use crate::{EdgeKind, ToneMapping};

/// How a scene is drawn. Both ways share one lighting model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// By rasterizing triangles, which is the faster.
    #[default]
    Raster,
    /// By casting rays, which draws exact shapes, shadows and ambient occlusion, and orders
    /// see-through surfaces rightly even where they cross.
    Ray,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Options {
    pub method: Method,
    pub samples: Samples,
    pub edges: bool,
    pub edge_kind: EdgeKind,
    pub unlit: bool,
    pub shadows: bool,
    pub occlusion: bool,
    pub soft_shadows: bool,
    pub ground: bool,
    /// In stops.
    pub exposure: f32,
    /// `None` if it follows from the scene.
    pub tone_mapping: Option<ToneMapping>,
    pub pixelated: bool,
    pub point_size: Option<f32>,
}

impl Options {
    /// The method in effect.
    pub fn method(&self) -> Method {
        if self.shadows || self.occlusion { Method::Ray } else { self.method }
    }
}

impl Default for Options {
    fn default() -> Self {
        let (method, samples) = (Method::Raster, Samples::Four);
        Self {
            method,
            samples,
            edges: false,
            edge_kind: EdgeKind::default(),
            unlit: false,
            shadows: false,
            occlusion: false,
            soft_shadows: false,
            ground: false,
            exposure: 0.0,
            tone_mapping: None,
            pixelated: false,
            point_size: None,
        }
    }
}
