//! `graver info`.

use std::fmt::Write;

use graver_scene::formats::{Name, Unit};
use graver_scene::{Format, Summary};
use serde::Serialize;

use crate::arguments::Info;
use crate::loader::Loader;
use crate::messages::Failure;
use crate::output;

/// The JSON object. Scripts depend on its keys.
#[derive(Serialize)]
struct Description {
    triangles: usize,
    vertices: usize,
    lines: usize,
    points: usize,
    area: f64,
    bounds: Option<[[f64; 3]; 2]>,
    uv_bounds: Option<[[f32; 2]; 2]>,
    has_colors: bool,
    closed: bool,
    volume: Option<f64>,
    materials: Vec<Material>,
    warnings: Vec<Warning>,
    format: Option<&'static str>,
    unit: Option<&'static str>,
    nodes: Vec<Named>,
    cameras: Vec<Named>,
    animations: Vec<Animation>,
    groups: Vec<Named>,
}

#[derive(Serialize)]
struct Named {
    name: String,
}

#[derive(Serialize)]
struct Animation {
    name: String,
    duration: f64,
}

#[derive(Serialize)]
struct Material {
    name: String,
    diffuse: [f32; 3],
    opacity: f32,
    textures: Vec<Texture>,
}

#[derive(Serialize)]
struct Texture {
    path: String,
    found: bool,
}

#[derive(Serialize)]
struct Warning {
    file: Option<String>,
    line: Option<usize>,
    message: String,
    count: usize,
}

pub fn run(info: &Info, loader: &Loader<'_>) -> Result<(), Failure> {
    let source = info.input.source()?;
    let summary = loader.import(&source, |importer, input| importer.summary(input));
    let summary = summary.map_err(|error| Failure::loading(source.name(), &error))?;
    loader.messages.warn_all(source.name(), &summary.warnings)?;
    loader.messages.note_all(source.name(), || Ok(summary.notes.clone()))?;
    let description = Description::of(&summary);
    let text = if info.json {
        serde_json::to_string(&description).map_err(Failure::new)? + "\n"
    } else {
        description.table().map_err(Failure::new)?
    };
    output::print(text.as_bytes())
}

/// Drops the digits that come only from widening an `f32`, so that 0.1 stays 0.1.
fn tidy(value: f64) -> f64 {
    let narrow = value as f32;
    let shortest = narrow.to_string().parse().unwrap_or(value);
    // Far from zero, a value that happens to fit an f32 is still exact to all its digits.
    if f64::from(narrow) == value && value.abs() < 1e4 { shortest } else { value }
}

impl Description {
    fn of(summary: &Summary) -> Self {
        let materials = summary.materials.iter().map(|material| Material {
            name: material.name.to_string(),
            diffuse: material.diffuse_or_default(),
            opacity: material.opacity_or_default(),
            textures: (material.maps.iter())
                .map(|map| Texture { path: map.path.to_string(), found: map.found.is_some() })
                .collect(),
        });
        let warnings = summary.warnings.iter().map(|warning| Warning {
            file: warning.place().file().map(|file| file.display().to_string()),
            line: warning.place().line(),
            message: warning.message().to_owned(),
            count: warning.count(),
        });
        let named =
            |names: &[Name]| names.iter().map(|it| Named { name: it.to_string() }).collect();
        let animations = summary.animations.iter();
        let animations = animations
            .map(|it| Animation { name: it.name.to_string(), duration: tidy(it.duration) });
        Self {
            triangles: summary.triangles,
            vertices: summary.vertices,
            lines: summary.lines,
            points: summary.points,
            area: summary.area,
            bounds: summary
                .bounds
                .map(|it| [it.min(), it.max()].map(|corner| corner.map(tidy).into())),
            uv_bounds: summary.uv_bounds,
            has_colors: summary.has_colors,
            closed: summary.volume.is_some(),
            volume: summary.volume,
            materials: materials.collect(),
            warnings: warnings.collect(),
            format: summary.format.map(Format::extension),
            unit: summary.unit.map(Unit::name),
            nodes: named(&summary.nodes),
            cameras: named(&summary.cameras),
            animations: animations.collect(),
            groups: named(&summary.groups),
        }
    }

    fn table(&self) -> Result<String, std::fmt::Error> {
        let mut text = String::new();
        writeln!(text, "triangles  {}\nvertices   {}", self.triangles, self.vertices)?;
        if self.lines + self.points > 0 {
            writeln!(text, "lines      {}\npoints     {}", self.lines, self.points)?;
        }
        if let Some([min, max]) = self.bounds {
            let [x, y, z] = [0, 1, 2].map(|axis| (max[axis] - min[axis]) as f32);
            writeln!(text, "bounds     {min:?} to {max:?}\nsize       {x} × {y} × {z}")?;
        }
        writeln!(text, "area       {}", self.area as f32)?;
        match self.volume {
            Some(volume) => writeln!(text, "closed     yes\nvolume     {}", volume as f32)?,
            None => writeln!(text, "closed     no")?,
        }
        if let Some([min, max]) = self.uv_bounds {
            writeln!(text, "uv bounds  {min:?} to {max:?}")?;
        }
        if self.has_colors {
            writeln!(text, "colours    on vertices")?;
        }
        for Material { name, diffuse, opacity, textures } in &self.materials {
            writeln!(text, "material   {name}: diffuse {diffuse:?}, opacity {opacity}")?;
            for Texture { path, found } in textures {
                writeln!(text, "  texture  {path}{}", if *found { "" } else { " (not found)" })?;
            }
        }
        writeln!(text, "format     {}", self.format.unwrap_or_default())?;
        if let Some(unit) = self.unit {
            writeln!(text, "unit       {unit}")?;
        }
        if !self.nodes.is_empty() {
            writeln!(text, "nodes      {}", self.nodes.len())?;
        }
        if !self.groups.is_empty() {
            writeln!(text, "groups     {}", self.groups.len())?;
        }
        for (number, Named { name }) in self.cameras.iter().enumerate() {
            writeln!(text, "{}", format!("camera     {number} {name}").trim_end())?;
        }
        for (number, Animation { name, duration }) in self.animations.iter().enumerate() {
            writeln!(text, "{}: {duration} s", format!("animation  {number} {name}").trim_end())?;
        }
        Ok(text)
    }
}
