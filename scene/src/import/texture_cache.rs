//! Holding each texture once, however many models, materials and decals use it.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, PoisonError, Weak};

use graver_formats::{Image, Resolver};
use graver_raster::{Mipmaps, Texture};

use super::textures::{Role, texture_of};
use crate::image::decode::Decoder;
use crate::{Error, threads};

/// The textures that are in use anywhere in the process, by a hash of what they were made from.
///
/// Since the key is the content, an entry cannot go stale, copies of a picture share one entry, and
/// a caller gets only textures whose bytes it has read itself. The cache keeps no texture alive.
static IN_USE: LazyLock<InUse> = LazyLock::new(InUse::default);

#[derive(Default)]
struct InUse {
    /// Its keys are random, so a file cannot be made to collide with another.
    hasher: RandomState,
    textures: Mutex<HashMap<u64, Weak<Texture>>>,
}

impl InUse {
    fn get(&self, key: u64) -> Option<Arc<Texture>> {
        self.textures.lock().unwrap_or_else(PoisonError::into_inner).get(&key)?.upgrade()
    }

    /// Returns `texture`, or the equal one that another thread has made meanwhile.
    fn share(&self, key: u64, texture: Texture) -> Arc<Texture> {
        let mut textures = self.textures.lock().unwrap_or_else(PoisonError::into_inner);
        if textures.len() == textures.capacity() {
            textures.retain(|_, texture| texture.strong_count() > 0);
        }
        let slot = textures.entry(key).or_default();
        let shared = slot.upgrade().unwrap_or_else(|| Arc::new(texture));
        *slot = Arc::downgrade(&shared);
        shared
    }
}

/// Returns the texture of an encoded picture, and decodes it unless it is in use already.
pub(super) fn decode(bytes: &[u8], name: &Path, role: Role) -> Result<Arc<Texture>, Error> {
    let decoder = Decoder::new(bytes, name)?;
    let is_artwork = role == Role::Artwork;
    // Once they are decoded, artwork and cutouts are ordinary colour textures.
    let (decoder, role) = match role {
        Role::Artwork => (decoder.upright(), Role::Color),
        Role::Cutout => (decoder.with_undeclared_alpha(), Role::Color),
        Role::Opacity(_) | Role::Transparency(_) => (decoder.with_undeclared_alpha(), role),
        _ => (decoder, role),
    };
    let pieces: Vec<_> = bytes.chunks(1 << 20).collect();
    let hashes = threads::map(&pieces, |piece| IN_USE.hasher.hash_one(piece));
    let content = IN_USE.hasher.hash_one((hashes, decoder.settings(), role));
    // Only a wholly clear picture differs between artwork and a map.
    let key = |is_clear: bool| IN_USE.hasher.hash_one((content, is_clear.then_some(is_artwork)));
    if let Some(texture) = IN_USE.get(key(false)).or_else(|| IN_USE.get(key(true))) {
        return Ok(texture);
    }
    if matches!(role, Role::Color | Role::Opaque)
        && let Some(texture) = decoder.stream_opaque_colors()
    {
        return Ok(IN_USE.share(key(false), texture));
    }
    if let Some(format) = role.rgb_format().filter(|_| !decoder.has_alpha()) {
        let (bytes, [width, height]) = decoder.decode_rgb()?;
        return Ok(IN_USE.share(
            key(false),
            Texture::from_pixels(format, &bytes, width, height, Mipmaps::All)?,
        ));
    }
    let mut picture = decoder.decode()?;
    let is_clear = picture.pixels().as_chunks::<4>().0.iter().all(|pixel| pixel[3] == 0);
    // Programs that do not use the fourth channel leave it at zero. A sprite may be clear on purpose.
    if (is_clear && !is_artwork && role != Role::Data) || role == Role::Opaque {
        picture.make_opaque();
    }
    Ok(IN_USE.share(key(is_clear), texture_of(&picture, role)?))
}

/// The files that one import has read, so that it reads none twice.
#[derive(Default)]
pub(super) struct TextureCache(HashMap<(PathBuf, Role), Result<Arc<Texture>, Error>>);

impl TextureCache {
    /// Returns a texture for each of `wanted`, and decodes the new ones in parallel.
    pub fn load(
        &mut self,
        wanted: &[(&Image, Role)],
        resolver: &dyn Resolver,
    ) -> Vec<Result<Arc<Texture>, Error>> {
        let key = |&(image, role): &(&Image, Role)| (image.path.clone(), role);
        let read = |(image, role): &(&Image, Role)| {
            let unreadable = |error| Error::unreadable(format_args!("`{}`", image.name), error);
            decode(&image.read(resolver).map_err(unreadable)?, &image.path, *role)
        };
        let textures =
            threads::map(wanted, |it| self.0.get(&key(it)).cloned().unwrap_or_else(|| read(it)));
        let files = wanted.iter().zip(&textures).filter(|(it, _)| it.0.embedded.is_none());
        self.0.extend(files.map(|(it, texture)| (key(it), texture.clone())));
        textures
    }
}
