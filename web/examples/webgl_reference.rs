//! Prints, as JSON, what WebGL needs to draw the plane, and `raster`'s pictures of the same.
//! `tests/webgl.test.js` compares the two.

use std::error::Error;

use graver_objparse::Mesh;
use graver_projection::nalgebra::{Matrix4, Point3};
use graver_projection::{Angle, Camera, Convention};
use graver_raster::{Cull, Draw, Float, Float4, Fragment, Pass, Rasterizer, Shader, Target};
use serde_json::json;

const SIZE: [u32; 2] = [320, 240];

/// Shows the texture's coordinates in red and green, and the height in blue.
struct Attributes<'a> {
    mesh: &'a Mesh,
    clip_from_model: Matrix4<f32>,
}

impl Shader<3> for Attributes<'_> {
    fn vertex(&self, index: usize) -> ([f32; 4], [f32; 3]) {
        let position = Point3::from(self.mesh.positions[index]).to_homogeneous();
        let [u, v] = self.mesh.uvs[index];
        ((self.clip_from_model * position).into(), [u, v, 0.5 + 0.2 * position.y])
    }

    fn fragment(&self, [red, green, blue]: [Float; 3], _: &Fragment) -> Float4 {
        Float4::new(red, green, blue, 1.0)
    }
}

fn picture(mesh: &Mesh, camera: &Camera) -> Result<Vec<u8>, Box<dyn Error>> {
    let shader = Attributes { mesh, clip_from_model: camera.view_projection(Convention::WGPU) };
    let draw = Draw::triangles(0..mesh.positions.len()).with_indices(mesh.triangles.as_flattened());
    let (mut pass, [width, height]) = (Pass::new(), SIZE);
    pass.draw(shader, draw.with_cull(Cull::Back))?;
    let mut pixels = vec![0; (4 * width * height) as usize];
    Rasterizer::new().render(&pass, &mut Target::unorm8(&mut pixels, width, height)?)?;
    Ok(pixels)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mesh: Mesh = graver_objparse::parse(include_bytes!("../../viewer/demos/plane/plane.obj"))?;
    // Near and far both cut the model, so a wrong range of depth would show.
    let camera = Camera::look_at([7.0, 5.0, 8.0], [0.0; 3], [0.0, 1.0, 0.0])?
        .with_perspective(Angle::from_degrees(30.0))?
        .with_aspect(SIZE[0] as f32 / SIZE[1] as f32)?
        .with_depth_range(10.0..13.0)?;
    let mut views = Vec::new();
    for camera in [camera, camera.to_orthographic()] {
        views.push(json!({
            "projection": camera.projection(Convention::WEBGL).to_array(),
            "view": camera.view_matrix(Convention::WEBGL).as_slice(),
            "pixels": picture(&mesh, &camera)?,
        }));
    }
    let reference = json!({
        "size": SIZE,
        "positions": mesh.positions.as_flattened(),
        "uvs": mesh.uvs.as_flattened(),
        "indices": mesh.triangles.as_flattened(),
        "views": views,
    });
    println!("{reference}");
    Ok(())
}
