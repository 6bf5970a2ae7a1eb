//! Reading one model part: its objects, its build, and the properties of its triangles.

use std::rc::Rc;

use glam::{DAffine3, DMat4, DVec3};
use hashbrown::HashMap;

use super::package::{Package, folded};
use super::properties::Properties;
use super::xml::Tag;
use crate::error::quoted;
use crate::limits::check_nodes;
use crate::positions::Positions;
use crate::{Asset, Unit};

/// What the namespace of each extension that is read has in it.
const EXTENSIONS: [&str; 4] = ["/core/", "/material/", "/production/", "/trianglesets/"];

/// Each instance repeats its object's name.
const MOST_NAME_BYTES: usize = 256;

/// An object, by the folded name of its part and its id there.
pub(super) type Key = (Rc<str>, u32);

/// A build item or a component.
pub(super) struct Reference {
    pub object: Key,
    pub transform: DMat4,
}

/// The id of a group of properties, and an index into it for each corner.
pub(super) type Choice = (u32, [u32; 3]);

#[derive(Default)]
pub(super) struct Object {
    pub name: String,
    pub positions: Positions,
    pub triangles: Vec<[u32; 3]>,
    /// What each triangle has, up to the last that has anything.
    pub choices: Vec<Option<Choice>>,
    /// What a triangle has unless it says otherwise.
    usual: Option<Choice>,
    pub components: Vec<Reference>,
}

#[derive(Default)]
pub(super) struct Model {
    part: Rc<str>,
    /// How many items, components and materials it has had, which pack to almost nothing.
    entries: usize,
    pub unit: Option<Unit>,
    pub objects: HashMap<u32, Object>,
    pub build: Vec<Reference>,
    pub properties: Properties,
    pub has_beams: bool,
    /// The object whose content is being read.
    open: Option<(u32, Object)>,
}

impl Model {
    /// Its materials and images go straight to `asset`.
    pub fn read(package: &mut Package, part: &str, asset: &mut Asset) -> Result<Self, String> {
        let mut model = Self { part: folded(part).into(), ..Self::default() };
        package.visit(part, &mut |tag| model.add(tag, asset))?;
        model.objects.extend(model.open.take());
        Ok(model)
    }

    fn add(&mut self, tag: &Tag<'_>, asset: &mut Asset) -> Result<(), String> {
        if matches!(tag.names().1, "item" | "component" | "base" | "texture2d") {
            self.entries += 1;
            check_nodes(self.entries.max(asset.materials.len()))?;
        }
        match (tag.names(), &mut self.open) {
            (("vertices", "vertex"), Some((_, object))) if tag.is_within("mesh") => {
                let position = DVec3::from(tag.required(["x", "y", "z"])?);
                if !position.as_vec3().is_finite() {
                    return Err("a vertex needs three finite numbers".into());
                }
                object.positions.push(position);
            }
            (("triangles", "triangle"), Some((_, object))) => object.add_triangle(tag)?,
            (("components", "component"), Some((_, object))) => {
                object.components.push(reference(tag, &self.part)?);
            }
            (("build", "item"), _) => self.build.push(reference(tag, &self.part)?),
            (("resources", "object"), _) => {
                self.objects.extend(self.open.take());
                let ([id], [group, index]) =
                    (tag.required(["id"])?, tag.numbers(["pid", "pindex"])?);
                if self.objects.contains_key(&id) {
                    return Err(format!("two objects have the id {id}"));
                }
                let usual = group.map(|group| (group, [index.unwrap_or(0); 3]));
                check_nodes(self.objects.len())?;
                let mut name = tag.text("name")?.unwrap_or_default();
                name.truncate(name.floor_char_boundary(MOST_NAME_BYTES));
                self.open = Some((id, Object { name, usual, ..Object::default() }));
            }
            (("mesh", "beamlattice"), _) => self.has_beams = true,
            (("", "model"), _) => {
                check_extensions(tag)?;
                let name = tag.text("unit")?.unwrap_or(Unit::Millimeter.name().into());
                let unit =
                    Unit::ALL.into_iter().find(|it| name.trim().eq_ignore_ascii_case(it.name()));
                self.unit =
                    Some(unit.ok_or_else(|| format!("{} is not a unit of 3MF", quoted(name)))?);
            }
            _ => self.properties.add(tag, asset)?,
        }
        Ok(())
    }
}

impl Object {
    fn add_triangle(&mut self, tag: &Tag<'_>) -> Result<(), String> {
        let [a, b, c, group, first, second, third] =
            tag.numbers(["v1", "v2", "v3", "pid", "p1", "p2", "p3"])?;
        let triangle: [u32; 3] = tag.require(["v1", "v2", "v3"], [a, b, c])?;
        let count = self.positions.rounded.len();
        if let Some(index) = triangle.iter().find(|&&index| index as usize >= count) {
            return Err(format!("there is no vertex {index}: the mesh has {count}, from 0"));
        }
        let own = group.or(self.usual.map(|it| it.0)).zip(first).map(|(group, first)| {
            (group, [first, second.unwrap_or(first), third.unwrap_or(first)])
        });
        if let Some(choice) = own.or(self.usual) {
            self.choices.resize(self.triangles.len(), None);
            self.choices.push(Some(choice));
        }
        self.triangles.push(triangle);
        Ok(())
    }
}

fn reference(tag: &Tag<'_>, own_part: &Rc<str>) -> Result<Reference, String> {
    let [id] = tag.required(["objectid"])?;
    let part = tag
        .text("path")?
        .filter(|it| !it.is_empty())
        .map_or(own_part.clone(), |it| folded(&it).into());
    let transform = match tag.list("transform")? {
        numbers if numbers.is_empty() => DMat4::IDENTITY,
        // 3MF's rows are our columns, since its vectors stand on the left.
        numbers if numbers.len() == 12 && numbers.iter().all(|it: &f64| it.is_finite()) => {
            DAffine3::from_cols_slice(&numbers).into()
        }
        _ => return Err("a transform needs 12 finite numbers".into()),
    };
    Ok(Reference { object: (part, id), transform })
}

fn check_extensions(model: &Tag<'_>) -> Result<(), String> {
    for prefix in model.text("requiredextensions")?.unwrap_or_default().split_whitespace() {
        let namespace = model.text(prefix)?.unwrap_or(prefix.into());
        if !EXTENSIONS.iter().any(|known| namespace.contains(known)) {
            return Err(format!(
                "it needs the extension {}, which Graver does not read",
                quoted(namespace)
            ));
        }
    }
    Ok(())
}
