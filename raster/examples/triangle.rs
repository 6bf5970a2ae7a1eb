//! Draws a coloured triangle, and saves it as `triangle.png`.

use graver_raster::{Draw, Float, Float4, Fragment, Pass, Rasterizer, Samples, Shader, Target};

const CORNERS: [[f32; 2]; 3] = [[-0.8, -0.7], [0.8, -0.7], [0.0, 0.8]];
const COLORS: [[f32; 3]; 3] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];

struct Rainbow;

impl Shader<3> for Rainbow {
    fn vertex(&self, index: usize) -> ([f32; 4], [f32; 3]) {
        let [x, y] = CORNERS[index];
        ([x, y, 0.0, 1.0], COLORS[index])
    }

    #[inline(always)]
    fn fragment(&self, [red, green, blue]: [Float; 3], _: &Fragment) -> Float4 {
        Float4::new(red, green, blue, 1.0)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut pass = Pass::new().with_samples(Samples::Four);
    pass.draw(Rainbow, Draw::triangles(0..3))?;

    let mut image = image::RgbaImage::new(512, 512);
    Rasterizer::new().render(&pass, &mut Target::srgb8(&mut image, 512, 512)?)?;
    Ok(image.save("triangle.png")?)
}
