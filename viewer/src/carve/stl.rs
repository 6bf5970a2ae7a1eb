//! Writing a carving as binary STL.

use std::path::Path;

use graver_engrave::Carving;
use graver_scene::geometry::Mesh;
use graver_scene::nalgebra::Vector3;

use crate::messages::Failure;
use crate::output;

pub fn write(path: &Path, carving: &Carving, origin: [f64; 3]) -> Result<(), Failure> {
    let in_file = |position: &[f32; 3]| {
        [0, 1, 2].map(|axis| (origin[axis] + f64::from(position[axis])) as f32)
    };
    let mesh =
        Mesh::new(carving.positions.iter().map(in_file).collect(), carving.triangles.clone());
    let mesh = mesh.map_err(|error| Failure::in_file(path, error))?;
    let keeps_every_vertex =
        || mesh.welded(0.0).is_ok_and(|it| it.mesh.positions().len() == mesh.positions().len());
    if origin != [0.0; 3] && !keeps_every_vertex() {
        let cause = "the model is too far from the origin for STL's numbers to hold the carving; write .obj";
        return Err(Failure::in_file(path, cause));
    }
    output::write(path, |out| {
        write!(out, "{:80}", "Carved by Graver")?;
        out.write_all(&(mesh.triangles().len() as u32).to_le_bytes())?;
        for triangle in mesh.triangles() {
            let [a, b, c] = triangle.map(|vertex| Vector3::from(mesh.positions()[vertex as usize]));
            let normal = (b - a).cross(&(c - a)).try_normalize(0.0).unwrap_or_default();
            let record =
                [normal, a, b, c].map(|vector| <[f32; 3]>::from(vector).map(f32::to_le_bytes));
            out.write_all(record.as_flattened().as_flattened())?;
            out.write_all(&[0; 2])?;
        }
        Ok(())
    })
}
