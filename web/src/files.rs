//! The files that the user has opened. Each is read only when a model asks for it.

use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use graver_scene::objparse::{MemoryResolver, Resolver};
use graver_scene::{Format, Input};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = "
export interface FileSource {
  paths: string[];
  /** The model among them. */
  main: string;
  read(path: string): Uint8Array;
}";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "FileSource")]
    pub type FileSource;
    #[wasm_bindgen(method, getter)]
    fn paths(this: &FileSource) -> Vec<String>;
    #[wasm_bindgen(method, getter)]
    fn main(this: &FileSource) -> String;
    #[wasm_bindgen(method, catch)]
    fn read(this: &FileSource, path: &str) -> Result<Vec<u8>, JsValue>;
}

pub struct Files {
    source: FileSource,
    /// Finds names as forgivingly as on a disk. Each of its files holds its own path in `source`.
    index: MemoryResolver,
    pub main: PathBuf,
}

impl Files {
    pub fn new(source: FileSource) -> Self {
        let add =
            |index: MemoryResolver, path: String| index.with_file(path.clone(), path.into_bytes());
        let index = source.paths().into_iter().fold(MemoryResolver::default(), add);
        Self { index, main: source.main().into(), source }
    }

    pub fn has_scene_file(&self) -> bool {
        Format::of(&self.main) == Some(Format::Scene)
    }

    pub fn input(&self) -> Result<Input<'_>, JsError> {
        // Loading a path of no known format says what is wrong with it.
        let Some(format) = Format::of(&self.main) else { return Ok(Input::from(&self.main)) };
        let unreadable = |error| JsError::new(&format!("{}: {error}", self.main.display()));
        Ok(Input::new(&self.main, format, self.open(&self.main).map_err(unreadable)?))
    }
}

impl Resolver for Files {
    fn find(&self, folder: &Path, name: &[u8]) -> io::Result<PathBuf> {
        self.index.find(folder, name).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => io::Error::new(error.kind(), "open it too, or drop it here"),
            _ => error,
        })
    }

    fn find_all(&self, folder: &Path, name: &[u8]) -> Vec<PathBuf> {
        self.index.find_all(folder, name)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + Send + '_>> {
        Ok(Box::new(Cursor::new(self.read(path)?)))
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let path = io::read_to_string(self.index.open(path)?)?;
        let cause = "the browser cannot read it; if it has changed, open it again";
        self.source.read(&path).map_err(|_| io::Error::other(cause))
    }
}
