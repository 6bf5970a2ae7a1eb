//! Drawing many views at once, on one machine or on several.

use std::collections::BTreeMap;
use std::ops::Range;
use std::str::FromStr;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use crate::{Error, Renderer, Scene, View, Views, threads};

/// About the most memory that the views in flight take. Past it, threads share a view instead.
const BUDGET: u64 = 1 << 30;
/// Roughly what a view takes for its pictures and passes, and for the rasterizer's scratch.
const BYTES_PER_PIXEL: u64 = 64;
const BYTES_PER_TRIANGLE: u64 = 64;

impl Renderer {
    /// Calls `work` with each of the `chosen` views and its number, on as many threads of its own
    /// as the caller's pool has. Each has a renderer like this one, so `work` can draw, encode and write.
    ///
    /// At most one view is in flight on each thread, and fewer if they are large. After an error
    /// no more are started, and that of the earliest view is returned.
    ///
    /// ```
    /// use graver_scene::{Document, Error, Scene, geometry::Sphere};
    ///
    /// let mut scene = Scene::default();
    /// scene.add(Sphere::new([0.0; 3], 1.0)?);
    /// let mut document = Document::from(scene).with_fixed_lights()?;
    /// document.size = [64, 48];
    /// let (views, scene) = (document.views_around(20)?, &document.scene);
    /// document.renderer.for_each_view(scene, &views, 0..views.len(), |renderer, _index, view| {
    ///     let mut png = Vec::new();
    ///     renderer.render(scene, view)?.write_png(&mut png)?;
    ///     Ok::<(), Error>(())
    /// })?;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn for_each_view<E: From<Error> + Send>(
        &self,
        scene: &Scene,
        views: &Views,
        chosen: impl IntoIterator<Item = usize>,
        work: impl Fn(&mut Self, usize, &View) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        let chosen = Vec::from_iter(chosen);
        let Some((&first, rest)) = chosen.split_first() else { return Ok(()) };
        // It is drawn alone, so that the scene is prepared only once, and by all threads.
        let view = views.get(first)?;
        work(&mut self.clone(), first, &view)?;

        let pixels = view.size().map(u64::from).iter().product::<u64>();
        let bytes = pixels * BYTES_PER_PIXEL + scene.triangle_count() as u64 * BYTES_PER_TRIANGLE;
        let (next, failures) = (AtomicUsize::new(0), Mutex::new(BTreeMap::new()));
        threads::in_teams(rest.len().min((BUDGET / bytes) as usize), &|| {
            let mut renderer = self.clone();
            while let Some(&index) = rest.get(next.fetch_add(1, Relaxed)) {
                let view = views.get(index).map_err(E::from);
                if let Err(error) = view.and_then(|view| work(&mut renderer, index, &view)) {
                    next.store(rest.len(), Relaxed);
                    failures.lock().unwrap_or_else(PoisonError::into_inner).insert(index, error);
                }
            }
        });
        let failures = failures.into_inner().unwrap_or_else(PoisonError::into_inner);
        failures.into_values().next().map_or(Ok(()), Err)
    }
}

/// One of several equal shares of a job, for processes that need not know of each other.
///
/// It reads from `I/N`, where I counts from 0. The default is the whole.
///
/// ```
/// let shard: graver_scene::Shard = "1/3".parse()?;
/// assert_eq!(shard.range(200), 66..133);
/// # Ok::<(), graver_scene::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    /// Returns share number `index` of `count`. It is an error unless `index` is the less.
    pub fn new(index: u32, count: u32) -> Result<Self, Error> {
        if index >= count {
            return Err(Error::invalid(format!(
                "there is no shard {index} of {count}: they count from 0"
            )));
        }
        Ok(Self { index, count })
    }

    /// Returns its share of `total` steps. They are consecutive, so that it loads few models.
    pub fn range(self, total: usize) -> Range<usize> {
        let start_of =
            |index: u32| (total as u128 * u128::from(index) / u128::from(self.count)) as usize;
        start_of(self.index)..start_of(self.index + 1)
    }
}

impl Default for Shard {
    fn default() -> Self {
        Self { index: 0, count: 1 }
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| index.trim().parse().ok().zip(count.trim().parse().ok()));
        let (index, count) = numbers
            .ok_or_else(|| Error::invalid("give I/N, such as 0/8 for the first of eight"))?;
        Self::new(index, count)
    }
}
