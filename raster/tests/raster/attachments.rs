//! Several targets, regions and textures as targets, each against a plain target on its own.

use graver_raster::{
    Blend, Draw, Error, Float, Float4, Fragment, Mipmaps, Pass, Rasterizer, SampleBuffer, Sampler,
    Samples, Shader, ShaderOutput, Target, Texture, TextureFormat, Uint,
};

use crate::support::{
    Paint, Picture, Vertex, WHITE, at, in_pixels, near, noise, rectangle, texels,
};

const WIDTH: u32 = 150;
const HEIGHT: u32 = 131;
const PIXELS: usize = (WIDTH * HEIGHT) as usize;

/// One broad triangle, and smaller ones over it. Channels reach past both ends of [0, 1].
fn triangles() -> Vec<Vertex> {
    let bytes = noise(90 * 7);
    let corner = |bytes: &[u8; 7]| {
        let [x, y, depth, color @ ..] = bytes.map(|byte| f32::from(byte) / 255.0);
        (at(160.0 * x, 140.0 * y, 0.8 * depth, 1.0), color.map(|channel| 1.5 * channel - 0.25))
    };
    let mut vertices = Vec::from_iter(bytes.as_chunks().0.iter().map(corner));
    for (vertex, (x, y)) in vertices.iter_mut().zip([(0.0, 0.0), (0.0, 250.0), (250.0, 0.0)]) {
        vertex.0 = at(x, y, 0.3, 1.0);
    }
    vertices
}

/// Returns what `outputs` makes of the interpolated colour.
struct Outputs<O>(Vec<Vertex>, fn(Float4) -> O);

impl<O: ShaderOutput> Shader<4, O> for Outputs<O> {
    fn vertex(&self, index: usize) -> Vertex {
        self.0[index]
    }

    fn fragment(&self, color: [Float; 4], _: &Fragment) -> O {
        self.1(color.into())
    }
}

fn pass_of<O: ShaderOutput>(outputs: fn(Float4) -> O, blend: Blend) -> Pass<'static> {
    let mut pass = Pass::new();
    pass.draw(Outputs(triangles(), outputs), in_pixels(Draw::triangles(0..90)).with_blend(blend))
        .unwrap();
    pass
}

fn render(pass: &Pass<'_>, target: Result<Target<'_>, Error>) {
    Rasterizer::new().render(pass, &mut target.unwrap()).unwrap();
}

#[test]
fn each_of_four_targets_gets_what_it_would_alone() -> Result<(), Error> {
    fn id(color: Float4) -> Uint {
        (color.x * 1000.0).to_uint()
    }
    let buffers = || (vec![0; 4 * PIXELS], vec![WHITE; PIXELS], vec![0; PIXELS], vec![0; PIXELS]);
    let clears = [[0.1, 0.2, 0.3, 0.4], [-5.0, 6.0, 7.0, 8.0], WHITE, [0.5; 4]];
    for samples in [Samples::One, Samples::Four] {
        let (mut together, mut alone) = (buffers(), buffers());
        let pass = pass_of(|color| (color, color * 3.0, id(color), 1.0 - color), Blend::REPLACE);
        let target = Target::srgb8(&mut together.0, WIDTH, HEIGHT)?
            .and(Target::float(&mut together.1, WIDTH, HEIGHT)?.and(Target::ids(
                &mut together.2,
                WIDTH,
                HEIGHT,
            )?)?)?
            .and(Target::xrgb(&mut together.3, WIDTH, HEIGHT)?);
        render(&pass.with_samples(samples).with_clear_colors(clears).with_clear_id(77), target);

        let passes = [
            (pass_of(|color| color, Blend::REPLACE), Target::srgb8(&mut alone.0, WIDTH, HEIGHT)),
            (
                pass_of(|color| color * 3.0, Blend::REPLACE),
                Target::float(&mut alone.1, WIDTH, HEIGHT),
            ),
            (pass_of(id, Blend::REPLACE), Target::ids(&mut alone.2, WIDTH, HEIGHT)),
            (
                pass_of(|color| 1.0 - color, Blend::REPLACE),
                Target::xrgb(&mut alone.3, WIDTH, HEIGHT),
            ),
        ];
        for ((pass, target), clear) in passes.into_iter().zip(clears) {
            render(&pass.with_samples(samples).with_clear_color(clear).with_clear_id(77), target);
        }
        assert!(together == alone && together.2.contains(&77));
    }
    Ok(())
}

#[test]
fn several_targets_are_blended_and_keep_their_samples() -> Result<(), Error> {
    let twice = |pass: fn() -> Pass<'static>, target: Target<'_>| {
        let (mut rasterizer, mut samples) = (Rasterizer::new(), SampleBuffer::new());
        let mut target = target.with_sample_buffer(&mut samples);
        for blend in [pass(), pass().with_kept_color()] {
            rasterizer.render(&blend.with_samples(Samples::Four), &mut target).unwrap();
        }
    };
    let [mut together, mut alone] = [(); 2].map(|()| (vec![0; 4 * PIXELS], vec![WHITE; PIXELS]));
    let target = Target::unorm8(&mut together.0, WIDTH, HEIGHT)?.and(Target::float(
        &mut together.1,
        WIDTH,
        HEIGHT,
    )?)?;
    twice(|| pass_of(|color| (color, color * 0.5), Blend::OVER), target);
    twice(|| pass_of(|color| color, Blend::OVER), Target::unorm8(&mut alone.0, WIDTH, HEIGHT)?);
    twice(
        || pass_of(|color| color * 0.5, Blend::OVER),
        Target::float(&mut alone.1, WIDTH, HEIGHT)?,
    );
    assert!(together == alone);
    Ok(())
}

#[test]
fn a_region_is_drawn_as_a_whole_target_and_nothing_else_changes() -> Result<(), Error> {
    let ([left, top], stride, rows) = ([7, 70], WIDTH + 9, HEIGHT + 71);
    let pass =
        pass_of(|color| color, Blend::OVER).with_clear_color([0.25; 4]).with_clear_stencil(3);
    let count = (stride * rows) as usize;
    let (mut colors, mut depths, mut stencils) =
        (vec![[-9.0; 4]; count], vec![-9.0; count], vec![9; PIXELS]);
    let whole = Target::float(&mut colors, stride, rows)?.with_depth(&mut depths)?;
    let region =
        whole.with_region(3, 1, stride - 3, rows - 1)?.with_region(4, 69, WIDTH, HEIGHT)?;
    let mut region = region.with_stencil(&mut stencils)?;
    Rasterizer::new().render(&pass, &mut region)?;

    let alone = Picture::of(&pass, WIDTH as usize, HEIGHT as usize);
    assert_eq!(texels(&Texture::from_target(&region)?, 0), alone.colors);
    assert_eq!(stencils, vec![3; PIXELS]);
    for (at, pixel) in (0..).zip(colors.into_iter().zip(depths)) {
        let (x, y) = (u32::wrapping_sub(at % stride, left), u32::wrapping_sub(at / stride, top));
        let inside = (x < WIDTH && y < HEIGHT).then(|| (y * WIDTH + x) as usize);
        assert_eq!(
            pixel,
            inside.map_or(([-9.0; 4], -9.0), |at| (alone.colors[at], alone.depths[at]))
        );
    }
    Ok(())
}

#[test]
fn a_texture_gives_back_what_was_drawn_into_it() -> Result<(), Error> {
    use TextureFormat::*;
    let pass = pass_of(|color| color, Blend::REPLACE).with_clear_color([0.8, 0.5, 0.1, 0.25]);
    let exact = Picture::of(&pass, WIDTH as usize, HEIGHT as usize);
    let blank = |format| Texture::new(format, WIDTH, HEIGHT, Mipmaps::All);
    let white = vec![255; 4 * PIXELS];
    for (texture, channels, tolerance) in [
        (blank(R8), 1, 0.002),
        (blank(Rg8), 2, 0.002),
        (blank(Rgb8), 3, 0.002),
        (blank(Rgba8), 4, 0.002),
        (blank(Rgb8Srgb), 3, 0.002),
        (blank(Rgba8Srgb), 4, 0.0001),
        (Texture::color(&white, WIDTH, HEIGHT), 4, 0.0001),
        (Texture::data(&white, WIDTH, HEIGHT), 4, 0.002),
        (blank(Rgba32Float), 4, 0.0),
    ] {
        let mut texture = texture?;
        let is_float = texture.format() == Rgba32Float;
        let stored = exact.colors.iter().map(|color| {
            let kept =
                std::array::from_fn(
                    |i| if i < channels { color[i] } else { [0.0, 0.0, 0.0, 1.0][i] },
                );
            kept.map(|channel| if is_float { channel } else { channel.clamp(0.0, 1.0) })
        });
        let expected = Texture::float(&Vec::from_iter(stored), WIDTH, HEIGHT)?;

        let mut target = Target::texture(&mut texture)?;
        Rasterizer::new().render(&pass, &mut target)?;
        // This loads every texel and stores it again.
        let nothing = pass_of(|_| Float4::default(), Blend::ADD).with_kept_color();
        Rasterizer::new().render(&nothing, &mut target)?;
        let copy = Texture::from_target(&target)?;
        assert_eq!(texture.is_opaque(), channels < 4);
        for level in [0, 1, 4] {
            let mut pairs = texels(&texture, level).into_iter().zip(texels(&expected, level));
            let tolerance = tolerance * (level + 1) as f32;
            assert!(
                pairs.all(|(ours, exact)| near(ours, exact, tolerance)),
                "{texture:?} at {level}"
            );
            assert_eq!(texels(&copy, level), texels(&texture, level));
        }
        // All four corners meet here, through the border.
        let [ours, exact] = [&texture, &expected]
            .map(|texture| texture.sample_level(Sampler::new(), 0.0.into(), 0.0));
        assert!(near(ours.lane(0), exact.lane(0), tolerance), "{texture:?}");
    }
    let mut depths = blank(Depth32Float)?;
    render(&pass, Target::texture(&mut depths));
    assert_eq!(Vec::from_iter(texels(&depths, 0).iter().map(|texel| texel[0])), exact.depths);
    Ok(())
}

#[test]
fn drawing_a_region_of_a_texture_is_as_updating_it() -> Result<(), Error> {
    let mut drawn = Texture::new(TextureFormat::Rgba8, WIDTH, HEIGHT, Mipmaps::All)?;
    drawn.update(&noise(4 * PIXELS))?;
    let (mut updated, mut bytes) = (drawn.clone(), vec![0; 4 * 70 * 66]);
    let pass = pass_of(|color| color, Blend::REPLACE);
    render(&pass, Target::texture(&mut drawn)?.with_region(80, 5, 70, 66));
    render(&pass, Target::unorm8(&mut bytes, 70, 66));
    updated.update_region(80, 5, 70, 66, &bytes)?;
    assert!((0..drawn.levels()).all(|level| texels(&drawn, level) == texels(&updated, level)));
    Ok(())
}

#[test]
fn a_copy_of_a_data_target_keeps_channels_that_exceed_alpha() -> Result<(), Error> {
    let value = [0.8, 0.5, 0.1, 0.25];
    let pass = Paint::new(rectangle([0.0, 0.0, 1.0, 1.0], 0.5, value)).into_pass(|draw| draw);
    let (mut bytes, mut floats, mut picture) = ([0; 4], [WHITE], [0; 4]);
    for (mut target, expected) in [
        (Target::unorm8(&mut bytes, 1, 1)?, value),
        (Target::float(&mut floats, 1, 1)?, value),
        // Straight alpha cannot hold them.
        (Target::srgb8(&mut picture, 1, 1)?, [0.25, 0.25, 0.1, 0.25]),
    ] {
        Rasterizer::new().render(&pass, &mut target)?;
        assert!(near(texels(&Texture::from_target(&target)?, 0)[0], expected, 0.002), "{target:?}");
    }
    Ok(())
}

#[test]
fn mismatched_targets_are_refused_before_any_pixel_changes() -> Result<(), Error> {
    let ids = |width: u32| Target::ids(vec![0; width as usize].leak(), width, 1).unwrap();
    let depth = || Target::depth(vec![0.0].leak(), 1, 1).unwrap();
    for (target, cause) in [
        (ids(1).and(ids(2)), "the same"),
        (depth().and(depth()), "only one"),
        (ids(1).and(ids(1))?.and(ids(1))?.and(ids(1).and(ids(1))?), "at most 4"),
        (ids(2).with_region(1, 0, 2, 1), "inside"),
        (ids(2).with_region(0, 0, 0, 1), "not empty"),
        (ids(2).with_region(u32::MAX, 0, 2, 1), "inside"),
    ] {
        assert!(target.unwrap_err().to_string().contains(cause), "{cause}");
    }

    let (mut color, mut id) = ([7; 4], [7]);
    let mut target = Target::unorm8(&mut color, 1, 1)?.and(Target::ids(&mut id, 1, 1)?)?;
    for pass in [
        pass_of(|color| color, Blend::REPLACE),
        pass_of(|color| (color, color), Blend::REPLACE),
        pass_of(|color| (color, Uint::splat(1), color), Blend::REPLACE),
    ] {
        assert!(matches!(
            Rasterizer::new().render(&pass, &mut target),
            Err(Error::OutputMismatch { draw: 0, .. })
        ));
    }
    assert!(
        Rasterizer::new().render(&Pass::new().with_clear_colors([WHITE; 3]), &mut target).is_err()
    );
    assert_eq!((color, id), ([7; 4], [7]));
    let blended = Draw::triangles(0..3).with_blend(Blend::ADD);
    assert!(
        Pass::new()
            .draw(Outputs(triangles(), |color| (color, Uint::splat(1), color)), blended)
            .is_err()
    );
    Ok(())
}
