//! The built-in demos: scene files and what they name, embedded in the binary.

use std::path::Path;

use clap::ValueEnum;
use graver_scene::objparse::MemoryResolver;

use crate::messages::{Failure, Messages};
use crate::output::{self, Staged};

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Demo {
    /// An OBJ model under per-pixel light
    Plane,
    /// Words and pictures on a cube and a sphere, by casting rays
    Engrave,
    /// An orthographic viewport for 2D games
    Sprites,
    /// Metal, paint, cloth and glass in the studio
    Materials,
}

type File = (&'static str, &'static [u8]);

macro_rules! embedded {
    ($folder:literal: $($name:literal),*) => {
        &[$(($name, include_bytes!(concat!("../demos/", $folder, "/", $name)))),*]
    };
}

impl Demo {
    /// The scene file comes first.
    fn files(self) -> &'static [File] {
        match self {
            Self::Plane => embedded!("plane": "plane.toml", "plane.obj", "plane.mtl", "livery.png"),
            Self::Engrave => {
                embedded!("engrave": "engrave.toml", "engrave-chinese.toml", "rosette.png")
            }
            Self::Sprites => embedded!("sprites": "sprites.toml", "landscape.png", "atlas.png"),
            Self::Materials => embedded!("materials": "materials.toml"),
        }
    }

    pub fn scene_file(self) -> File {
        self.files()[0]
    }

    pub fn resolver(self) -> MemoryResolver {
        let add = |resolver: MemoryResolver, &(name, bytes): &File| resolver.with_file(name, bytes);
        self.files().iter().fold(MemoryResolver::default(), add)
    }

    /// Writes the files, unless that would replace one that was edited.
    pub fn write_to(self, folder: &Path, messages: &Messages) -> Result<(), Failure> {
        for (name, bytes) in self.files() {
            let path = folder.join(name);
            if path.exists() && std::fs::read(&path).ok().as_deref() != Some(bytes) {
                return Err(Failure::in_file(
                    &path,
                    "it exists and differs; remove it, or choose another folder",
                ));
            }
        }
        output::create_folder(folder)?;
        let mut files = Staged::default();
        for (name, bytes) in self.files() {
            files.write(&folder.join(name), |file| file.write_all(bytes))?;
        }
        files.commit()?;
        let scene = folder.join(self.scene_file().0);
        messages
            .tell(format!("Edit it, and see each change with: graver --watch {}", scene.display()));
        Ok(())
    }
}
