//! Carving a workpiece, with its materials and attributes carried over to the result.

mod elements;
mod vertices;

use std::borrow::Cow;

use graver_engrave::Warning as Remark;
use graver_formats::{Asset, Material, Mesh};

use crate::{Engraving, Error, Warning, Workpiece};

/// A deep red, which stands out against most materials.
const CUT_COLOR: [f32; 3] = [0.6, 0.04, 0.02];

/// What [`Workpiece::carve`] gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Carved {
    /// One mesh, with the input's materials and then that of the new faces, named `cut`.
    pub asset: Asset,
    /// What did not stop the carving, but may not be what was meant.
    pub warnings: Vec<Warning>,
    /// For each engraving, [`Carving::stroke_width`](graver_engrave::Carving::stroke_width).
    pub stroke_widths: Vec<f32>,
}

impl Workpiece {
    /// Cuts or raises each engraving in turn, as [`graver_engrave::carve`] does. All that the
    /// asset's nodes place is taken as one mesh, and each engraving is placed on that as it was
    /// before any was carved.
    ///
    /// What remains of the surface keeps its materials, groups, texture coordinates, normals and
    /// colours, and lines and points stay. New faces join the group that they were cut in.
    pub fn carve(&self) -> Result<Carved, Error> {
        let original = &*self.asset.merged_mesh().map_err(Error::invalid)?;
        let (mut mesh, mut warnings, mut stroke_widths) = (Cow::Borrowed(original), vec![], vec![]);
        for (index, Engraving { artwork, placement, options, place }) in
            self.engravings.iter().enumerate()
        {
            let placement = placement.relative_to(original.origin).cast::<f32>();
            let projector =
                placement.projector(artwork.aspect(), &original.positions, &original.triangles);
            let projector = projector.map_err(|error| Error::from(error).at(place.clone()))?;
            let carving = graver_engrave::carve(
                &mesh.positions,
                &mesh.triangles,
                artwork,
                &projector,
                options,
            );
            let carving = carving.map_err(|error| Error::from(error).at(place.clone()))?;

            let is_news = |it: &&Remark| index == 0 || !matches!(it, Remark::NotSolid { .. });
            let news = carving.warnings.iter().filter(is_news);
            warnings.extend(news.map(|warning| Warning::new(place.clone(), warning)));
            stroke_widths.push(carving.stroke_width);
            let mut carved: Mesh = vertices::carry_over(&mesh, &carving)?;
            elements::carry_over(&mesh, &carving, self.asset.materials.len(), &mut carved);
            mesh = Cow::Owned(carved);
        }

        let mut asset = Asset::from(mesh.into_owned());
        asset.materials.clone_from(&self.asset.materials);
        add_material(&mut asset, "cut").color = Some(CUT_COLOR);
        asset.images.clone_from(&self.asset.images);
        (asset.up, asset.unit) = (self.asset.up, self.asset.unit);
        Ok(Carved { asset, warnings, stroke_widths })
    }
}

impl Carved {
    /// Gives whatever has no material one named `body`, which looks as it would have. Do this
    /// before writing OBJ, or F3D and other programs paint it all in the material of the cut.
    pub fn add_body_material(&mut self) {
        let index = self.asset.materials.len();
        let has_colors = self.asset.meshes.iter().any(|mesh| !mesh.colors.is_empty());
        let parts = self.asset.meshes.iter_mut().flat_map(|mesh| &mut mesh.parts);
        let bare = parts.filter(|part| part.material.is_none());
        if bare.map(|part| part.material = Some(index)).count() > 0 {
            let crate::Material { color, specular, shininess, .. } = crate::Material::default();
            let [color, specular] =
                [color, specular].map(|it| it.to_linear().first_chunk().copied());
            let body = add_material(&mut self.asset, "body");
            // A material's colour multiplies those of the vertices.
            body.color = if has_colors { Some([1.0; 3]) } else { color };
            (body.specular, body.shininess) = (specular, Some(shininess));
        }
    }
}

fn add_material<'a>(asset: &'a mut Asset, name: &str) -> &'a mut Material {
    let mut name = String::from(name);
    while asset.materials.iter().any(|material| material.name == *name.as_str()) {
        name.push('_');
    }
    asset.materials.push_mut(Material::new(name))
}
