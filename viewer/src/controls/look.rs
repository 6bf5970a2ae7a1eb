//! What the keys have changed of the way that a document is drawn.

use graver_scene::raster::Samples;
use graver_scene::{Document, EdgeKind, Environment, Method, Renderer, Scene};

/// `None` leaves a thing as each document has it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Look {
    pub edges: Option<bool>,
    pub edge_kind: Option<EdgeKind>,
    pub back_faces: Option<bool>,
    pub studio: Option<bool>,
    pub grid: bool,
}

#[derive(Debug)]
pub(crate) struct Renderers {
    pub full: Renderer,
    /// For a moving view, if the full one is too slow for that: one ray a pixel, and no soft shadows.
    pub draft: Option<Renderer>,
}

impl Look {
    pub fn scene(&self, document: &Document) -> Scene {
        let mut scene = document.scene.clone();
        if let Some(are_shown) = self.back_faces {
            scene = scene.with_back_faces(are_shown);
        }
        if self.studio == Some(true) && scene.environment().is_none() {
            scene = scene.with_environment(Environment::studio());
        }
        scene
    }

    pub fn renderers(&self, document: &Document) -> Renderers {
        let own = &document.renderer;
        let mut full = (own.clone())
            .with_edges(self.edges.unwrap_or(own.edges()))
            .with_edge_kind(self.edge_kind.unwrap_or(own.edge_kind()));
        if let Some(is_on) = self.studio {
            full = full.with_soft_shadows(is_on).with_ground(is_on);
        }
        let casts_rays = full.method() == Method::Ray;
        let draft = (casts_rays || full.soft_shadows() || full.ground()).then(|| {
            let draft = full.clone().with_method(full.method());
            let draft = draft.with_occlusion(false).with_soft_shadows(false).with_ground(false);
            if casts_rays { draft.with_samples(Samples::One) } else { draft }
        });
        Renderers { full, draft }
    }
}

/// The kind that follows this one, and its name.
pub(crate) fn next_edge_kind(kind: EdgeKind) -> (EdgeKind, &'static str) {
    match kind {
        EdgeKind::Triangles => (EdgeKind::Polygons, "polygons"),
        EdgeKind::Polygons => (EdgeKind::Creases, "creases"),
        _ => (EdgeKind::Triangles, "triangles"),
    }
}
