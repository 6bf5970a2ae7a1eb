//! Finds what lies under the cursor, among several copies of two meshes.
//!
//! `cargo run -p graver-geometry --example picking -- COLUMN ROW`

use std::error::Error;

use graver_geometry::nalgebra::{Isometry3, Perspective3, Point3, Vector3};
use graver_geometry::{Aabb, Bvh, Instance, InstanceTree, Ray, Sphere};

const COLUMNS: u16 = 72;
const ROWS: u16 = 18;

/// Returns the ray through a pixel, from the near plane to the far one.
fn ray_through(column: u16, row: u16) -> Result<Ray, graver_geometry::Error> {
    let view = Isometry3::look_at_rh(&Point3::new(0.0, 3.0, 8.0), &Point3::origin(), &Vector3::y());
    // A terminal's characters are twice as tall as they are wide.
    let projection = Perspective3::new(f32::from(COLUMNS) / f32::from(2 * ROWS), 0.55, 1.0, 50.0);
    let x = (f32::from(column) + 0.5) / f32::from(COLUMNS) * 2.0 - 1.0;
    let y = 1.0 - (f32::from(row) + 0.5) / f32::from(ROWS) * 2.0;
    let at_depth = |z| view.inverse() * projection.unproject_point(&Point3::new(x, y, z));
    Ray::between(at_depth(-1.0), at_depth(1.0))
}

fn main() -> Result<(), Box<dyn Error>> {
    let numbers: Result<Vec<u16>, _> = std::env::args().skip(1).map(|it| it.parse()).collect();
    let cursor = match numbers.as_deref() {
        Ok([]) => (34, 8),
        Ok(&[column, row]) if column < COLUMNS && row < ROWS => (column, row),
        _ => return Err(format!("give a column below {COLUMNS} and a row below {ROWS}").into()),
    };

    let cube = Bvh::new(&Aabb::cube([0.0; 3], 1.8)?.tessellate().mesh);
    let ball = Bvh::new(&Sphere::new([0.0; 3], 1.3)?.tessellate(48, 24)?.mesh);
    let objects = [("crate", &cube, -2.8), ("ball", &ball, 0.0), ("die", &cube, 2.8)];
    let mut world = InstanceTree::default();
    for (_, bvh, x) in objects {
        world.insert(Instance::new(
            bvh,
            Isometry3::new(Vector3::x() * x, Vector3::y() * x / 4.0),
        )?)?;
    }
    let pick =
        |ray: &Ray| world.closest_hit(ray).map(|(index, hit)| (objects[index as usize].0, hit));

    for row in 0..ROWS {
        for column in 0..COLUMNS {
            let initial = pick(&ray_through(column, row)?).map_or(".", |(name, _)| &name[..1]);
            print!("{}", if (column, row) == cursor { "+" } else { initial });
        }
        println!();
    }
    let ray = ray_through(cursor.0, cursor.1)?;
    match pick(&ray) {
        Some((name, hit)) => {
            let point: [f32; 3] = ray.at(hit.t).into();
            println!("+ is on triangle {} of the {name}, at {point:.2?}", hit.triangle);
        }
        None => println!("+ is on nothing"),
    }
    Ok(())
}
