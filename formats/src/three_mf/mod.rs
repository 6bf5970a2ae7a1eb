//! 3MF: the core specification, with the materials and production extensions.

mod mesh;
mod model;
mod package;
mod properties;
mod slicer;
mod write;
mod xml;

use std::io::Read;
use std::path::Path;

use glam::DMat4;
use hashbrown::{HashMap, HashSet};

use crate::error::{Locate, quoted};
use crate::limits::{check_depth, check_nodes};
use crate::{Asset, Error, Image, Map, Name, Node, Place, Up, Warning, foreign};
use model::{Key, Model, Reference};
use package::{Package, folded};
use slicer::Unprinted;

pub(crate) fn read(stream: &mut dyn Read, name: &Path, unpack_limit: u64) -> Result<Asset, Error> {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes).map_err(|error| Error::unreadable(name, error))?;
    if !bytes.starts_with(b"PK") {
        return Err(foreign::is_not("a 3MF", &bytes, name));
    }
    let place = Place::in_file(name);
    let asset = Package::new(bytes, unpack_limit).and_then(|package| build(package, &place));
    asset.map_err(|cause| Error::malformed(place, cause))
}

fn build(mut package: Package, place: &Place) -> Result<Asset, String> {
    let mut asset = Asset { up: Up::Z, ..Asset::default() };
    let root = package.root()?;
    let mut model = Model::read(&mut package, &root, &mut asset)?;
    let items = std::mem::take(&mut model.build);
    let unprinted = Unprinted::read(&mut package).unwrap_or_else(|cause| {
        let cause = format!("the slicer's settings are not read, so any modifiers show: {cause}");
        asset.warnings.push(Warning::new(place.clone(), cause));
        Unprinted::default()
    });
    asset.unit = Some(model.unit.ok_or("it has no `model` element").at(quoted(&root))?);
    let (root, indices, assemblies) = (folded(&root), HashMap::new(), Vec::new());
    let models = HashMap::from([(root.clone(), model)]);
    let mut builder = Builder { package, asset, root, models, unprinted, indices, assemblies };

    let items = builder.assemble(items)?;
    let Builder { mut package, mut asset, models, unprinted, assemblies, .. } = builder;
    check_nodes(size(&items, &assemblies))?;
    add_nodes(&items, &assemblies, &mut asset.nodes);
    if !asset.world_transforms().as_flattened().as_flattened().iter().all(|it| it.is_finite()) {
        return Err(
            "the transforms of its components multiply to numbers that are not finite".into()
        );
    }
    read_images(&mut package, &mut asset, place);
    if let count @ 1.. = unprinted.count() {
        let cause =
            format!("the slicer's modifiers and negative volumes are left out: {count} of them");
        asset.notes.push(Warning::new(place.clone(), cause));
    }
    if models.values().any(|model| model.properties.lacks_a_group.get()) {
        let cause = "a `pid` names no colours or materials, so its triangles have none";
        asset.warnings.push(Warning::new(place.clone(), cause));
    }
    if models.values().any(|model| model.has_beams) {
        asset.warnings.push(Warning::new(place.clone(), "its beam lattice is left out"));
    }
    Ok(asset)
}

/// Unpacks each image that a mesh uses, once, and drops the others.
fn read_images(package: &mut Package, asset: &mut Asset, place: &Place) {
    let (named, mut indices) = (std::mem::take(&mut asset.images), HashMap::new());
    let used: HashSet<_> =
        asset.meshes.iter().flat_map(|it| &it.parts).map(|it| it.material).collect();
    for (index, material) in asset.materials.iter_mut().enumerate() {
        let Some(map) = material.maps.pop().filter(|_| used.contains(&Some(index))) else {
            continue;
        };
        let name = &named[map.image].name;
        let part = name.to_str().unwrap_or_default();
        let image = indices.entry(folded(part)).or_insert_with(|| match package.read(part) {
            Ok(bytes) => {
                asset.images.push(Image::embedded(name.clone(), bytes.into(), place.clone()));
                Some(asset.images.len() - 1)
            }
            Err(cause) => {
                let cause = format!("cannot open the texture {}: {cause}", quoted(part));
                Warning::new(place.clone(), cause).add_to(&mut asset.warnings);
                None
            }
        });
        material.maps.extend(image.map(|image| Map { image, ..map }));
    }
}

/// An assembly's index, and where it stands.
type Child = (usize, DMat4);

/// An object whose mesh has been made, and whose components have been found.
struct Assembly {
    name: Name,
    mesh: Option<usize>,
    children: Vec<Child>,
    /// How many nodes it takes, and how deep they go.
    size: usize,
    height: usize,
}

/// Finds each object once, so that a file can be measured before it is expanded.
struct Builder {
    package: Package,
    asset: Asset,
    root: String,
    models: HashMap<String, Model>,
    unprinted: Unprinted,
    /// `None` while an object's components are being found.
    indices: HashMap<Key, Option<usize>>,
    assemblies: Vec<Assembly>,
}

/// An object whose components are being found.
struct Unfinished {
    name: Name,
    mesh: Option<usize>,
    /// Where its children start, among those that have been found.
    first_child: usize,
}

impl Builder {
    /// Finds the items and their components, depth first. Recursion would overflow the stack of a
    /// debug build before the limit on depth.
    fn assemble(&mut self, items: Vec<Reference>) -> Result<Vec<Child>, String> {
        let mut waiting: Vec<_> = items.into_iter().rev().map(|item| (item, None)).collect();
        let (mut found, mut depth) = (Vec::new(), 1);
        while let Some((reference, unfinished)) = waiting.pop() {
            let key = reference.object.clone();
            let place = |cause| format!("{}: object {}: {cause}", quoted(&*key.0), key.1);
            let index = match (unfinished, self.indices.get(&key)) {
                (Some(Unfinished { name, mesh, first_child }), _) => {
                    depth -= 1;
                    self.finish(&key, name, mesh, found.split_off(first_child))
                }
                (None, Some(&known)) => {
                    known.ok_or_else(|| place("it is a component of itself".into()))?
                }
                (None, None) => {
                    check_depth(depth).map_err(place)?;
                    depth += 1;
                    let (name, mesh, components) = self.take_object(&key)?;
                    self.indices.insert(key, None);
                    let unfinished = Unfinished { name, mesh, first_child: found.len() };
                    waiting.push((reference, Some(unfinished)));
                    waiting.extend(components.into_iter().rev().map(|it| (it, None)));
                    continue;
                }
            };
            check_depth(depth + self.assemblies[index].height).map_err(place)?;
            found.push((index, reference.transform));
        }
        Ok(found)
    }

    fn finish(
        &mut self,
        key: &Key,
        name: Name,
        mesh: Option<usize>,
        children: Vec<Child>,
    ) -> usize {
        let heights = children.iter().map(|child| 1 + self.assemblies[child.0].height);
        let (size, height) = (size(&children, &self.assemblies).saturating_add(1), heights.max());
        let index = self.assemblies.len();
        self.assemblies.push(Assembly { name, mesh, children, size, height: height.unwrap_or(0) });
        self.indices.insert(key.clone(), Some(index));
        index
    }

    /// Returns an object's name, mesh and components.
    fn take_object(
        &mut self,
        (part, id): &Key,
    ) -> Result<(Name, Option<usize>, Vec<Reference>), String> {
        let model = match self.models.get_mut(&**part) {
            Some(model) => model,
            None => {
                let model = Model::read(&mut self.package, part, &mut self.asset)?;
                self.models.entry(part.to_string()).or_insert(model)
            }
        };
        let place = format!("{}: object {id}", quoted(&**part));
        let mut object = model.objects.remove(id).ok_or("there is no such object").at(&place)?;
        let (name, mut components) =
            (object.name.as_str().into(), std::mem::take(&mut object.components));
        let is_in_root = **part == *self.root;
        components
            .retain(|it| !(is_in_root && self.unprinted.components.contains(&(*id, it.object.1))));
        let unprinted = self.unprinted.triangles.get(id).filter(|_| is_in_root);
        let mesh = mesh::build(object, &model.properties, unprinted.map_or(&[], Vec::as_slice))
            .at(&place)?;
        let index = (!mesh.triangles.is_empty()).then_some(self.asset.meshes.len());
        self.asset.meshes.extend(index.map(|_| mesh));
        Ok((name, index, components))
    }
}

fn size(children: &[Child], assemblies: &[Assembly]) -> usize {
    children.iter().fold(0, |sum, child| assemblies[child.0].size.saturating_add(sum))
}

fn add_nodes(items: &[Child], all: &[Assembly], nodes: &mut Vec<Node>) {
    let mut waiting: Vec<_> = items.iter().rev().map(|item| (item, None)).collect();
    while let Some(((index, transform), parent)) = waiting.pop() {
        let Assembly { name, mesh, children, .. } = &all[*index];
        waiting.extend(children.iter().rev().map(|child| (child, Some(nodes.len()))));
        let (name, transform) = (name.clone(), transform.to_cols_array_2d());
        nodes.push(Node { name, parent, transform, mesh: *mesh, camera: None, light: None });
    }
}
