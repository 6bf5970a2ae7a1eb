//! Pictures of 3D models with no GPU, driver or display.

fn main() {}
