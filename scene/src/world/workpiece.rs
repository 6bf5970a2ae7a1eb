//! A model, with the artwork that is to be carved into it.

use std::path::PathBuf;

use graver_engrave::{Artwork, CarveOptions};
use graver_formats::Asset;
use graver_projection::Placement;

use crate::{Axis, Place, Warning};

/// A model, with the artwork that is to be carved into it.
///
/// [`Importer::workpiece`](crate::Importer::workpiece) reads one from a model or a scene file.
///
/// ```no_run
/// use graver_scene::engrave::{Artwork, CarveOptions, TextStyle};
/// use graver_scene::{Engraving, Importer, Side};
///
/// let mut tag = Importer::default().workpiece("tag.stl")?;
/// let name = Artwork::from_text("Ada", &TextStyle::default())?;
/// let options = CarveOptions::default().with_depth(0.6).with_defects_allowed(true);
/// tag.engravings.push(Engraving::new(name, Side::Auto.placement(tag.up), options));
/// tag.carve()?.asset.write_stl(std::fs::File::create("ada.stl")?)?;
/// # Ok::<(), graver_scene::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Workpiece {
    /// The model, in its own coordinates.
    pub asset: Asset,
    /// Which way is up.
    pub up: Axis,
    /// The artwork, in the order that it is carved.
    pub engravings: Vec<Engraving>,
    /// The faults that loading survived.
    pub warnings: Vec<Warning>,
    /// What sound files have that was left out.
    pub notes: Vec<Warning>,
    /// The other files that were read or looked for.
    pub files: Vec<PathBuf>,
}

impl From<Asset> for Workpiece {
    fn from(asset: Asset) -> Self {
        Self {
            up: asset.up.into(),
            engravings: Vec::new(),
            warnings: asset.warnings.iter().map(Into::into).collect(),
            notes: asset.notes.iter().map(Into::into).collect(),
            files: asset.files.clone(),
            asset,
        }
    }
}

/// One piece of artwork on a [`Workpiece`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Engraving {
    /// What to carve.
    pub artwork: Artwork,
    /// Where, in the model's coordinates.
    pub placement: Placement<f64>,
    /// How.
    pub options: CarveOptions,
    /// Where a scene file asks for it.
    pub place: Place,
}

impl Engraving {
    /// Returns one that no file asks for.
    pub fn new(artwork: Artwork, placement: Placement<f64>, options: CarveOptions) -> Self {
        Self { artwork, placement, options, place: Place::default() }
    }
}
