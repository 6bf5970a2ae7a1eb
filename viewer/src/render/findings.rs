//! What is wrong with an input's pictures. Each thing is said once, however many views have it.

use graver_scene::{Error, Scene, Views};

use super::cameras::Labels;

/// Depth that 16 bits would round to no more steps than this is of no use.
const FEWEST_STEPS: f64 = 10.0;

#[derive(Clone, Copy, Default)]
pub struct Findings {
    blank_views: usize,
    first_blank: Option<usize>,
    /// Of all that were written as `depth16`.
    greatest_depth: f64,
}

impl Findings {
    pub fn add_blank(&mut self, view: usize) {
        self.blank_views += 1;
        self.first_blank = Some(self.first_blank.map_or(view, |first| first.min(view)));
    }

    pub fn add_depth(&mut self, depth: f32) {
        self.greatest_depth = self.greatest_depth.max(depth.into());
    }

    pub fn warnings(
        &self,
        scene: &Scene,
        views: &Views,
        labels: &Labels,
        depth_scale: f64,
    ) -> Result<Vec<String>, Error> {
        let mut warnings = Vec::new();
        if let Some(view) = self.first_blank {
            let place = match self.blank_views - 1 {
                _ if !labels.are_separate() => "the picture".into(),
                0 => format!("view {}", labels.name(view)),
                more => format!("view {} and {more} more", labels.name(view)),
            };
            warnings
                .push(format!("nothing shows in {place}: {}", scene.why_blank(&views.get(view)?)?));
        }
        if (self.greatest_depth * depth_scale).round() > u16::MAX.into() {
            warnings.push(self.about_depth(
                "is too much for 16 bits, and is cut off at 65535",
                scene,
                views,
            )?);
        }
        Ok(warnings)
    }

    /// It holds only once every view is drawn.
    pub fn note(
        &self,
        scene: &Scene,
        views: &Views,
        depth_scale: f64,
    ) -> Result<Option<String>, Error> {
        let is_coarse =
            self.greatest_depth > 0.0 && self.greatest_depth * depth_scale < FEWEST_STEPS;
        is_coarse
            .then(|| self.about_depth("is only a few steps of depth16", scene, views))
            .transpose()
    }

    /// Names a power of ten that suits every view, those of other shards too.
    fn about_depth(&self, fault: &str, scene: &Scene, views: &Views) -> Result<String, Error> {
        let bound = views.depth_bound(scene)?.max(self.greatest_depth);
        let scale = 10.0_f64.powi((f64::from(u16::MAX) / bound).log10().floor() as i32);
        Ok(format!(
            "a depth of {} {fault}; use --depth-scale {}",
            self.greatest_depth as f32, scale as f32
        ))
    }
}
