//! Many views of one scene.

use std::f64::consts::{PI, TAU};
use std::fmt;
use std::sync::Arc;

use graver_projection::Angle;

use crate::{Error, Framing, Scene, View};

/// The most views that are spread round a scene, or read from a file.
pub(crate) const MOST_VIEWS: usize = 100_000;

/// Numbered views. Each is made when it is asked for, so a long run takes no memory.
///
/// A [`Document`](crate::Document) gives them, and [`Renderer::for_each_view`](crate::Renderer::for_each_view)
/// draws them.
#[derive(Clone)]
pub struct Views {
    count: usize,
    make: Arc<dyn Fn(usize) -> Result<View, Error> + Send + Sync>,
}

/// One of a scene file's several views.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NamedFraming {
    /// Its own name, made safe as a part of a file's name, or else its number in four digits.
    pub name: String,
    /// Where it looks from.
    pub framing: Framing,
}

impl Views {
    /// Returns `count` views that `make` gives by their numbers, such as along a path of your own.
    pub fn from_fn(
        count: usize,
        make: impl Fn(usize) -> Result<View, Error> + Send + Sync + 'static,
    ) -> Self {
        Self { count, make: Arc::new(make) }
    }

    /// Returns how many there are.
    pub fn len(&self) -> usize {
        self.count
    }

    /// Returns whether there are none.
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Returns a view by its number, from 0.
    pub fn get(&self, index: usize) -> Result<View, Error> {
        if index >= self.count {
            return Err(Error::invalid(format!(
                "there is no view {index}: there are {}, counted from 0",
                self.count
            )));
        }
        (self.make)(index)
    }

    /// Returns a depth that no pixel of any view exceeds, unless it shows an endless plane.
    pub fn depth_bound(&self, scene: &Scene) -> Result<f64, Error> {
        let Some(bounds) = scene.bounds() else { return Ok(0.0) };
        (0..self.count).try_fold(0.0, |most, index| {
            let View { camera, turn, .. } = self.get(index)?;
            let depths = bounds
                .corners()
                .map(|corner| (turn * corner - camera.eye()).dot(&camera.forward()));
            Ok(depths.into_iter().fold(most, f64::max))
        })
    }
}

impl From<Vec<View>> for Views {
    fn from(views: Vec<View>) -> Self {
        Self::from_fn(views.len(), move |index| Ok(views[index].clone()))
    }
}

impl fmt::Debug for Views {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Views").field("len", &self.count).finish_non_exhaustive()
    }
}

impl Framing {
    pub(crate) fn turntable(
        &self,
        scene: &Scene,
        size: [u32; 2],
        frames: usize,
    ) -> Result<Views, Error> {
        let (view, axis) =
            (self.clone().with_room_to_turn(true).view(scene, size)?, self.up().vector());
        let angle = move |frame| Angle::from_degrees(360.0 * frame as f64 / frames as f64);
        Ok(Views::from_fn(frames, move |frame| Ok(view.clone().turned(axis, angle(frame)))))
    }

    /// A Fibonacci spiral from the top down: each view has an equal band of the sphere's area, and
    /// lies a golden angle on from the last.
    pub(crate) fn spread(
        &self,
        scene: &Scene,
        size: [u32; 2],
        count: usize,
        elevations: [Angle<f64>; 2],
    ) -> Result<Views, Error> {
        let [low, high] = elevations.map(Angle::degrees);
        if !(1..=MOST_VIEWS).contains(&count) {
            return Err(Error::invalid(format!("there must be from 1 to {MOST_VIEWS} views")));
        } else if !(-90.0 <= low && low <= high && high <= 90.0) {
            return Err(Error::invalid(
                "the two elevations must be in order, from -90 to 90 degrees",
            ));
        }
        scene.check_drawable()?;
        let (framing, sphere) = (self.clone(), self.bounding_sphere(scene));
        let (up, front) = (self.up().vector(), self.up().front().vector());
        let step = if low == high { TAU / count as f64 } else { PI * (3.0 - 5.0_f64.sqrt()) };
        let [low, high] = elevations.map(|angle| angle.radians().sin());
        let views = Views::from_fn(count, move |index| {
            let height = high + (low - high) * (index as f64 + 0.5) / count as f64;
            let (sin, cos) = (step * index as f64).sin_cos();
            let level = (front * cos + up.cross(&front) * sin) * (1.0 - height * height).sqrt();
            framing.view_from(level + up * height, sphere, size)
        });
        views.get(0).map(|_| views)
    }
}

/// A name from a file as one part of a path, which can lead nowhere else on any system.
#[cfg(any(feature = "cameras", feature = "file"))]
pub(crate) fn safe_name(name: &str, index: usize) -> String {
    if name.is_empty() {
        return format!("{index:04}");
    }
    // A name of dots is a folder, and Windows drops the spaces and dots at a name's end.
    let is_all_dots = name.chars().all(|it| matches!(it, '.' | ' '));
    let is_unsafe = |it: char| is_all_dots || it.is_control() || r#"/\:*?"<>|"#.contains(it);
    let device = name.split('.').next().unwrap_or_default().to_ascii_uppercase();
    let is_device = matches!(
        device.trim_end().as_bytes(),
        b"CON"
            | b"PRN"
            | b"AUX"
            | b"NUL"
            | [b'C', b'O', b'M', b'0'..=b'9']
            | [b'L', b'P', b'T', b'0'..=b'9']
    );
    "_".repeat(usize::from(is_device && cfg!(windows))) + &name.replace(is_unsafe, "_")
}
