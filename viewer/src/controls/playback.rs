//! Playing a document's animations in a loop.

use std::borrow::Cow;
use std::time::Duration;

use graver_scene::{Document, Error, Player, Scene};

#[derive(Debug)]
pub(crate) struct Playback {
    player: Player,
    /// The pose to show, which the player takes only when a frame is drawn.
    animation: Option<usize>,
    seconds: f64,
    pub is_playing: bool,
}

impl Playback {
    pub fn new(player: Player, plays: bool) -> Self {
        let (animation, seconds) = (player.animation(), player.seconds());
        Self { player, animation, seconds, is_playing: plays && animation.is_some() }
    }

    /// The animation and the time, unless the model is at rest.
    pub fn moment(&self) -> Option<(usize, f64)> {
        Some((self.animation?, self.seconds))
    }

    pub fn resume(&mut self, earlier: &Self) {
        if earlier.animation.is_some_and(|index| index < self.player.animations().len()) {
            (self.animation, self.seconds) = (earlier.animation, earlier.seconds);
            self.is_playing = earlier.is_playing;
        }
    }

    pub fn toggle(&mut self) {
        self.is_playing ^= true;
        self.animation.get_or_insert(0);
    }

    pub fn play_next(&mut self) {
        let next = self.animation.map_or(0, |index| (index + 1) % self.player.animations().len());
        (self.animation, self.seconds, self.is_playing) = (Some(next), 0.0, true);
    }

    pub fn pass_time(&mut self, elapsed: Duration) {
        if let Some(index) = self.animation.filter(|_| self.is_playing) {
            let duration = self.player.animations()[index].duration;
            let seconds = self.seconds + elapsed.as_secs_f64();
            self.seconds = if duration > 0.0 { seconds % duration } else { 0.0 };
        }
    }

    /// Brings the scene up to date, and returns whether that changed it. A faulty pose stops play.
    pub fn pose(&mut self, scene: &mut Scene) -> Result<bool, Error> {
        let posed = (self.player.animation(), self.player.seconds());
        if posed == (self.animation, self.seconds) {
            return Ok(false);
        }
        self.player.pose(scene, self.animation, self.seconds).map(|()| true).inspect_err(|_| {
            ((self.animation, self.seconds), self.is_playing) = (posed, false);
        })
    }

    pub fn caption(&self) -> String {
        let count = self.player.animations().len();
        let Some(index) = self.animation else {
            let what =
                if count == 1 { "its animation".into() } else { format!("its {count} animations") };
            return format!("P plays {what}");
        };
        let name = &self.player.animations()[index].name;
        let which = format!("{} of {count} {name}", index + 1);
        match (self.is_playing, which.trim_end()) {
            (true, which) => format!("Playing {which}; P pauses, N plays the next"),
            (false, which) => {
                format!("Paused in {which}: --animation {index} --time {:.3}", self.seconds)
            }
        }
    }
}

/// The document as it is or, if its model has yet to grow from nothing, late in its animation.
pub(crate) fn first_visible_pose(document: &Document) -> Cow<'_, Document> {
    let later = |share: f64| {
        let mut later = Some(document).filter(|it| it.scene.bounds().is_none())?.clone();
        let player = later.player.as_mut()?;
        let index = player.animation().unwrap_or(0);
        let seconds = share * player.animations()[index].duration;
        player.pose(&mut later.scene, Some(index), seconds).ok()?;
        later.scene.bounds().map(|_| later)
    };
    [1.0, 0.75, 0.5, 0.25].into_iter().find_map(later).map_or(Cow::Borrowed(document), Cow::Owned)
}
