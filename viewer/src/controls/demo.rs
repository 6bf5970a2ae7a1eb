//! The built-in demos: scene files and what they name, embedded in the program.

use graver_scene::objparse::MemoryResolver;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(target_family = "wasm"), derive(clap::ValueEnum))]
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
        &[$(($name, include_bytes!(concat!("../../demos/", $folder, "/", $name)))),*]
    };
}

impl Demo {
    /// The scene file comes first.
    // Each inlined call would bring its own copy of the files.
    #[inline(never)]
    pub fn files(self) -> &'static [File] {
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
}
