//! Frames a box, orbits it, and prints where one corner appears and what lies under the cursor.
//!
//! `cargo run -p graver-projection --example turntable`

use graver_projection::{Angle, Camera, Convention, Error, Orbit, Viewport};

fn main() -> Result<(), Error> {
    let viewport = Viewport::new(800, 600)?;
    let (min, max, up) = ([-2.0_f32, 0.0, -1.0], [2.0, 1.0, 1.0], [0.0, 1.0, 0.0]);
    let camera = Camera::looking_from([0.0, 1.0, 2.0], up)?
        .with_aspect(viewport.aspect())?
        .frame_box(min, max, 0.15)?;
    let mut orbit = Orbit::new(camera).with_up_axis(up)?.with_bounds(min, max)?;

    for degrees in (0..360).step_by(45) {
        let screen = orbit.camera().screen(viewport, Convention::WGPU);
        let (origin, direction) = screen.rays().through(400.5, 400.5);
        let floor = origin - direction * (origin.y / direction.y);
        if let Some(corner) = screen.project(max) {
            println!("{degrees:3}°: corner at pixel {:.0}, cursor over {floor:.2}", corner.xy());
        }
        orbit.orbit(Angle::from_degrees(45.0), Angle::default());
    }
    Ok(())
}
