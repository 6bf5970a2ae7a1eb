//! Prints one perspective in each convention, and where its near and far planes land.
//!
//! `cargo run -p graver-projection --example conventions`

use graver_projection::{Angle, Convention, Error, Projection};

fn main() -> Result<(), Error> {
    let conventions = [
        ("OpenGL, WebGL", Convention::OPENGL),
        ("wgpu, Direct3D, Metal", Convention::WGPU),
        ("Vulkan", Convention::VULKAN),
        ("Direct3D, left-handed", Convention::DIRECT3D.left_handed()),
        ("wgpu, reversed depth", Convention::WGPU.reversed_depth()),
    ];
    for (name, convention) in conventions {
        let projection =
            Projection::perspective(Angle::from_degrees(90.0_f32), 2.0, 1.0..3.0, convention)?;
        let (matrix, corners) = (projection.matrix(), projection.corners());
        let [near, far] =
            [corners[0], corners[4]].map(|corner| matrix * corner).map(|clip| clip.z / clip.w);
        print!("{name}: near at z = {near}, far at z = {far}{matrix:.2}");
    }
    Ok(())
}
