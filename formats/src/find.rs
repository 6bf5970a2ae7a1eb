//! Finding the picture files that a model names.

use std::path::Path;

use crate::{Asset, Image, Name, Place, Resolver, Warning};

impl Asset {
    /// Adds the picture that a model names at `place` and returns its index, or warns of it.
    pub(crate) fn find_image(
        &mut self,
        name: Name,
        place: Place,
        resolver: &dyn Resolver,
    ) -> Option<usize> {
        let folder = place.file().and_then(Path::parent).unwrap_or(Path::new(""));
        match resolver.find(folder, name.as_bytes()) {
            Ok(path) => {
                self.files.push(path.clone());
                self.images.push(Image { name, path, embedded: None, place });
                Some(self.images.len() - 1)
            }
            Err(error) => {
                // A watcher must see it appear.
                self.files.push(folder.join(&*String::from_utf8_lossy(name.as_bytes())));
                let cause = format!("cannot open the texture `{name}`: {error}");
                Warning::new(place, cause).add_to(&mut self.warnings);
                None
            }
        }
    }
}
