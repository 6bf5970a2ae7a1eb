//! Writes an [`Obj`].

use std::io::{self, Write};

use super::{Writer, invalid};
use crate::section::same_name;
use crate::{Name, Obj, Section};

impl Obj {
    /// Writes OBJ text that loads as the same model. To write its materials, see
    /// [`Mtl::write`](crate::Mtl::write).
    ///
    /// Elements past the last section are written too. An index or a section that is out of range
    /// is refused with [`io::ErrorKind::InvalidInput`], and names are made safe as by [`Writer`].
    pub fn write(&self, out: impl Write) -> io::Result<()> {
        let mut writer = Writer::new(out);
        self.libraries.iter().try_for_each(|library| writer.library(library))?;
        for (index, position) in self.positions.iter().enumerate() {
            writer.wide_position(position, self.colors.get(index).and_then(Option::as_ref))?;
        }
        writer.uvs(&self.uvs)?;
        writer.normals(&self.normals)?;

        let (mut before, mut declared) = (&Section::default(), 0);
        for section in &self.sections {
            if !same_name(&before.object, &section.object) {
                writer.object(section.object.as_ref().map_or(&[][..], Name::as_bytes))?;
            }
            if !same_name(&before.group, &section.group) {
                writer.group(section.group.as_ref().map_or(&[][..], Name::as_bytes))?;
            }
            if before.smoothing != section.smoothing {
                writer.smoothing(section.smoothing.unwrap_or(0))?;
            }
            match section.material {
                _ if before.material == section.material => {}
                Some(number) => {
                    // Naming the earlier ones first keeps every material's index.
                    let materials = self.materials.get(declared.min(number)..=number);
                    let materials =
                        materials.ok_or_else(|| invalid("a section has no such material"))?;
                    materials.iter().try_for_each(|material| writer.material(&material.name))?;
                    declared = declared.max(number + 1);
                }
                None => writer.material("")?,
            }
            self.write_elements(&mut writer, before.ends(), section.ends())?;
            before = section;
        }
        let totals = [self.faces.len(), self.lines.len(), self.points.len()];
        self.write_elements(&mut writer, before.ends(), totals)?;
        self.materials[declared..]
            .iter()
            .try_for_each(|material| writer.material(&material.name))?;
        writer.finish().map(drop)
    }

    fn write_elements(
        &self,
        writer: &mut Writer<impl Write>,
        from: [usize; 3],
        to: [usize; 3],
    ) -> io::Result<()> {
        let beyond = || invalid("the sections do not match the elements");
        if (0..3).any(|kind| from[kind] > to[kind]) {
            return Err(beyond());
        }
        for index in from[0]..to[0] {
            writer.face(self.faces.get(index).ok_or_else(beyond)?.iter().copied())?;
        }
        for index in from[1]..to[1] {
            writer.line(self.lines.get(index).ok_or_else(beyond)?.iter().copied())?;
        }
        let points = self.points.get(from[2]..to[2]).ok_or_else(beyond)?;
        points.iter().try_for_each(|&point| writer.point(point))
    }
}
