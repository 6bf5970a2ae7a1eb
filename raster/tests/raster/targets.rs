//! Pixel formats, and drawing over what a target holds.

use graver_raster::{
    Blend, Draw, Float, Float2, Float4, Fragment, Pass, Rasterizer, Sampler, Samples, Shader,
    Target, Texture, Uint,
};

use crate::support::{
    Color, Paint, Picture, RED, Vertex, WHITE, in_pixels, near, noise, rectangle, srgb_bytes,
};

fn fill(color: Color) -> Pass<'static> {
    Paint::new(rectangle([0.0, 0.0, 99.0, 99.0], 0.25, color)).into_pass(|draw| draw)
}

fn render(pass: &Pass<'_>, target: Result<Target<'_>, graver_raster::Error>) {
    Rasterizer::new().render(pass, &mut target.unwrap()).unwrap();
}

#[test]
fn each_format_stores_a_colour_in_its_own_way() {
    let color = [0.25, 0.5, 0.0, 0.5];
    for pass in [fill(color), Pass::new().with_clear_color(color)] {
        let (mut bytes, mut word) = ([0; 4], [0]);
        assert_eq!(srgb_bytes(&pass, 1, 1), [188, 255, 0, 128]);
        render(&pass, Target::unorm8(&mut bytes, 1, 1));
        assert_eq!(bytes, [64, 128, 0, 128]);
        render(&pass, Target::xrgb(&mut word, 1, 1));
        assert_eq!(word, [0x0089_bc00]);
    }
    assert_eq!(Float4::splat(color).to_srgb8()[0], [188, 255, 0, 128]);
    assert_eq!(Float4::splat(color).to_xrgb()[0], 0x0089_bc00);
}

#[test]
fn only_float_targets_hold_values_outside_the_unit_range() {
    let wild = Paint::new(rectangle([0.0, 0.0, 1.0, 1.0], 0.5, RED))
        .shaded(|_, _| [7.0, -1.0, f32::NAN, f32::INFINITY].into());
    assert_eq!(srgb_bytes(&wild.into_pass(|draw| draw), 1, 1), [255, 0, 0, 255]);
    assert_eq!(Picture::of(&fill([7.0, -1.0, 1e30, 2.0]), 1, 1).colors, [[7.0, -1.0, 1e30, 2.0]]);
}

#[test]
fn samples_are_averaged_in_linear_light_and_edges_keep_their_colour() {
    let half = || {
        Paint::new(rectangle([0.0, 0.0, 0.5, 1.0], 0.5, RED))
            .into_pass(|draw| draw)
            .with_samples(Samples::Four)
    };
    assert_eq!(srgb_bytes(&half().with_clear_color([0.0, 0.0, 0.0, 1.0]), 1, 1), [188, 0, 0, 255]);
    assert_eq!(srgb_bytes(&half(), 1, 1), [255, 0, 0, 128]);
}

#[test]
fn kept_pixels_survive_a_transparent_draw_at_any_size() {
    for (width, height, samples) in
        [(1, 1, Samples::One), (67, 5, Samples::Four), (130, 71, Samples::One)]
    {
        let veil = Paint::new(rectangle([0.0, 0.0, 99.0, 69.0], 0.5, [0.0; 4]));
        let pass = veil
            .into_pass(|draw| draw.with_blend(Blend::OVER))
            .with_kept_color()
            .with_samples(samples);
        let mut before = noise((width * height * 4) as usize);
        before.iter_mut().skip(3).step_by(4).for_each(|alpha| *alpha = (*alpha).max(1));
        let (mut srgb, mut plain) = (before.clone(), before.clone());
        render(&pass, Target::srgb8(&mut srgb, width, height));
        render(&pass, Target::unorm8(&mut plain, width, height));
        assert!(srgb == before && plain == before);

        let pixels = before.as_chunks::<4>().0;
        let words: Vec<_> = pixels.iter().map(|&pixel| u32::from_le_bytes(pixel) >> 8).collect();
        let floats: Vec<_> = pixels.iter().map(|pixel| pixel.map(f32::from)).collect();
        let (mut new_words, mut new_floats) = (words.clone(), floats.clone());
        render(&pass, Target::xrgb(&mut new_words, width, height));
        render(&pass, Target::float(&mut new_floats, width, height));
        assert!(new_words == words && new_floats == floats);
    }
}

#[test]
fn depth_carries_from_pass_to_pass() {
    let (mut depths, mut colors) = ([9.0; 3], [[0.0; 4]; 3]);
    let blocker =
        Paint::new(rectangle([0.0, 0.0, 1.0, 1.0], 0.125, RED)).shaded(|_, _| unreachable!());
    render(&blocker.into_pass(|draw| draw), Target::depth(&mut depths, 3, 1));
    assert_eq!(depths, [0.125, 1.0, 1.0]);
    let behind = Paint::new(rectangle([0.0, 0.0, 2.0, 1.0], 0.5, WHITE)).into_pass(|draw| draw);
    render(
        &behind.with_kept_depth(),
        Target::float(&mut colors, 3, 1).unwrap().with_depth(&mut depths),
    );
    assert_eq!((depths, colors), ([0.125, 0.5, 1.0], [[0.0; 4], WHITE, [0.0; 4]]));
}

#[test]
fn a_cutout_casts_a_shadow_with_holes() {
    let cutout = Paint::new(rectangle([0.0, 0.0, 2.0, 1.0], 0.5, RED)).discarding(true).shaded(
        |color, fragment| {
            fragment.discard(fragment.position().x.lt(1.0));
            color
        },
    );
    let mut depths = [9.0; 2];
    render(&cutout.into_pass(|draw| draw), Target::depth(&mut depths, 2, 1));
    assert_eq!(depths, [1.0, 0.5]);
}

pub struct Id(pub u32, pub [Vertex; 6]);

impl Shader<0, Uint> for Id {
    fn vertex(&self, index: usize) -> ([f32; 4], [f32; 0]) {
        (self.1[index].0, [])
    }

    fn fragment(&self, []: [Float; 0], _: &Fragment) -> Uint {
        Uint::splat(self.0)
    }
}

#[test]
fn ids_keep_every_bit_and_are_never_averaged() {
    for id in [1, 0x7f80_0001, u32::MAX] {
        let mut pass = Pass::new().with_samples(Samples::Four).with_clear_id(0xff80_0001);
        let draw = in_pixels(Draw::triangles(0..6));
        pass.draw(Id(id, rectangle([0.5, 0.0, 2.5, 1.0], 0.5, RED)), draw).unwrap();
        let mut ids = [0; 70];
        render(&pass, Target::ids(&mut ids, 70, 1));
        assert_eq!(
            [ids[0], ids[1], ids[2], ids[3], ids[69]],
            [0xff80_0001, id, id, 0xff80_0001, 0xff80_0001]
        );
    }
}

#[test]
fn a_target_can_be_sampled_afterwards() {
    let color = [0.125, 0.5, 0.75, 1.0];
    let (mut srgb, mut plain, mut word, mut float, mut depth) =
        ([0; 4], [0; 4], [0], [[0.0; 4]], [0.0]);
    let targets = [
        (Target::srgb8(&mut srgb, 1, 1), color),
        (Target::unorm8(&mut plain, 1, 1), color),
        (Target::xrgb(&mut word, 1, 1), color),
        (Target::float(&mut float, 1, 1), color),
        (Target::depth(&mut depth, 1, 1), [0.25, 0.25, 0.25, 1.0]),
    ];
    for (target, expected) in targets {
        let mut target = target.unwrap();
        Rasterizer::new().render(&fill(color), &mut target).unwrap();
        let texture = Texture::from_target(&target).unwrap();
        let sample = texture.sample_level(Sampler::default(), Float2::new(0.5, 0.5), 0.0);
        assert!(near(sample.lane(0), expected, 0.004), "{target:?}");
    }
}

#[cfg(feature = "image-0_25")]
#[test]
fn images_convert_both_ways() {
    let (mut bytes, mut floats) = (image::RgbaImage::new(3, 2), image::Rgba32FImage::new(3, 2));
    render(&fill(RED), Target::try_from(&mut bytes));
    render(&fill(RED), Target::try_from(&mut floats));
    for texture in [Texture::try_from(&bytes).unwrap(), Texture::try_from(&floats).unwrap()] {
        assert_eq!((texture.width(), texture.height()), (3, 2));
        assert_eq!(texture.sample_level(Sampler::default(), Float2::default(), 0.0).lane(0), RED);
    }
}
