//! The shapes in a slicer's project that steer slicing and are not printed: modifiers, negative
//! volumes, and support blockers and enforcers. Only the slicer's own settings tell them apart.

use std::ops::RangeInclusive;

use hashbrown::{HashMap, HashSet};

use super::package::Package;

const PRUSA_SETTINGS: &str = "Metadata/Slic3r_PE_model.config";
const BAMBU_SETTINGS: &str = "Metadata/model_settings.config";

/// Objects go by their ids in the root part.
#[derive(Default)]
pub(super) struct Unprinted {
    /// PrusaSlicer puts them in the object's own mesh.
    pub triangles: HashMap<u32, Vec<RangeInclusive<usize>>>,
    /// Bambu Studio makes them components: these are an object, and what the component names.
    pub components: HashSet<(u32, u32)>,
}

impl Unprinted {
    pub fn read(package: &mut Package) -> Result<Self, String> {
        let (mut unprinted, mut object, mut volume) = (Self::default(), 0, 0..=0);
        for part in [PRUSA_SETTINGS, BAMBU_SETTINGS] {
            if !package.has(part) {
                continue;
            }
            package.visit(part, &mut |tag| {
                match tag.names() {
                    ("config", "object") => [object] = tag.required(["id"])?,
                    ("object", "volume") => {
                        let [first, last] = tag.required(["firstid", "lastid"])?;
                        volume = first..=last;
                    }
                    ("volume", "metadata") => {
                        if let [Some(key), Some(value)] = tag.raw(["key", "value"])?
                            && key == "volume_type"
                            && value != "ModelPart"
                        {
                            unprinted.triangles.entry(object).or_default().push(volume.clone());
                        }
                    }
                    ("object", "part")
                        if tag.text("subtype")?.is_some_and(|it| it != "normal_part") =>
                    {
                        unprinted.components.insert((object, tag.required::<u32, 1>(["id"])?[0]));
                    }
                    _ => {}
                }
                Ok(())
            })?;
        }
        unprinted.triangles.values_mut().for_each(|ranges| ranges.sort_by_key(|it| *it.end()));
        Ok(unprinted)
    }

    pub fn count(&self) -> usize {
        self.triangles.values().map(Vec::len).sum::<usize>() + self.components.len()
    }
}
