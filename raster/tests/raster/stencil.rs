//! The stencil test and written depth, against a model that takes one sample at a time.

use graver_raster::{
    Blend, Compare, Draw, Error, Float, Float4, Fragment, Pass, Rasterizer, SampleBuffer, Samples,
    Shader, Stencil, StencilOperation, Target,
};
use proptest::array::{uniform2, uniform3};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::pipeline::COMPARES;
use crate::reference::passes;
use crate::support::{Color, Paint, Picture, WHITE, at, cases, in_pixels, rectangle};

const SIZE: [usize; 2] = [133, 101];
const CLEAR_STENCIL: u8 = 254;
const OPERATIONS: [StencilOperation; 8] = {
    use StencilOperation::*;
    [Keep, Zero, Replace, Invert, IncrementClamp, DecrementClamp, IncrementWrap, DecrementWrap]
};

/// A side's comparison, its reference and two masks, and what a failure, a failure of depth and a
/// pass do.
#[derive(Clone, Copy, Debug)]
struct Side(Compare, [u8; 3], [StencilOperation; 3]);

/// A rectangle of one colour, whose edges lie between pixels.
#[derive(Clone, Debug)]
struct Card {
    /// Left, top, right and bottom.
    edges: [f32; 4],
    shade: f32,
    depth: f32,
    is_front: bool,
    /// For the front, and for the back.
    sides: [Side; 2],
    depth_test: Compare,
    depth_write: bool,
    blend: Blend,
    discards: bool,
    sets_depth: bool,
}

fn any_side() -> impl Strategy<Value = Side> {
    use StencilOperation::{Keep, Replace};
    let mask = || prop_oneof![3 => Just(255), 1 => any::<u8>()];
    let operations = prop_oneof![
        uniform3(select(&OPERATIONS[..])),
        Just([Keep, Keep, Replace]),
        Just([Keep; 3])
    ];
    let compare = prop_oneof![select(&COMPARES[..]), Just(Compare::Always)];
    (compare, (select(&[0, 1, 254, 255][..]), mask(), mask()), operations)
        .prop_map(|(compare, numbers, operations)| Side(compare, numbers.into(), operations))
}

fn any_card() -> impl Strategy<Value = Card> {
    let place = (uniform2(-40..100_i16), uniform2(1..200_i16), 1..8_u8, 1..64_u8);
    let blend = select(vec![Blend::REPLACE, Blend::REPLACE, Blend::ADD, Blend::KEEP]);
    let depth_test = prop_oneof![select(&COMPARES[..]), Just(Compare::LessEqual)];
    (place, uniform2(any_side()), depth_test, blend, any::<[bool; 6]>()).prop_map(
        |(([x, y], [width, height], depth, shade), sides, depth_test, blend, flags)| Card {
            edges: [x, y, x + width, y + height].map(f32::from),
            shade: shade.into(),
            depth: f32::from(depth) / 8.0,
            is_front: flags[0],
            sides,
            depth_test,
            depth_write: flags[1],
            blend,
            discards: flags[2] && flags[3],
            sets_depth: flags[4] && flags[5],
        },
    )
}

impl Shader<0> for Card {
    fn vertex(&self, index: usize) -> ([f32; 4], [f32; 0]) {
        (
            rectangle(self.edges, self.depth, WHITE)[if self.is_front { index } else { 5 - index }]
                .0,
            [],
        )
    }

    fn fragment(&self, []: [Float; 0], fragment: &Fragment) -> Float4 {
        let pixel = fragment.position().floor();
        if self.discards {
            fragment.discard(((pixel.x + pixel.y) % 3.0).eq(0.0));
        }
        if self.sets_depth {
            fragment.set_depth(fragment.depth() + (pixel.x % 5.0 - 2.0) / 8.0);
        }
        Float4::new(self.shade, fragment.depth(), 0.0, 1.0)
    }

    fn may_discard(&self) -> bool {
        self.discards
    }

    fn writes_depth(&self) -> bool {
        self.sets_depth
    }
}

impl Card {
    fn draw(&self) -> Draw<'static> {
        let [front, back] =
            self.sides.map(|Side(compare, [reference, read, write], [fail, depth_fail, pass])| {
                let masked =
                    Stencil::new(compare, reference).with_read_mask(read).with_write_mask(write);
                masked.with_fail(fail).with_depth_fail(depth_fail).with_pass(pass)
            });
        let draw = in_pixels(Draw::triangles(0..6)).with_stencil(front).with_back_stencil(back);
        draw.with_depth_test(self.depth_test)
            .with_depth_write(self.depth_write)
            .with_blend(self.blend)
    }

    /// Follows the order of the OpenGL specification's per-fragment operations.
    fn model(&self, [x, y]: [usize; 2], (color, depth, stencil): &mut (Color, f32, u8)) {
        let [left, top, right, bottom] = self.edges;
        let is_covered = (left..right).contains(&(x as f32)) && (top..bottom).contains(&(y as f32));
        if !is_covered || (self.discards && (x + y) % 3 == 0) {
            return;
        }
        let shift = if self.sets_depth { ((x % 5) as f32 - 2.0) / 8.0 } else { 0.0 };
        let new_depth = (self.depth + shift).clamp(0.0, 1.0);
        let Side(compare, [reference, read, write], operations) =
            self.sides[usize::from(!self.is_front)];
        let outcome = if !passes(compare, (reference & read).into(), (*stencil & read).into()) {
            0
        } else {
            1 + usize::from(passes(self.depth_test, new_depth.into(), (*depth).into()))
        };
        let old = i32::from(*stencil);
        let results = [
            old,
            0,
            reference.into(),
            255 - old,
            255.min(old + 1),
            0.max(old - 1),
            old + 1,
            old + 255,
        ];
        let new =
            results[OPERATIONS.iter().position(|each| *each == operations[outcome]).unwrap()] % 256;
        *stencil = *stencil & !write | new as u8 & write;
        if outcome == 2 && self.depth_write {
            *depth = new_depth;
        }
        if outcome == 2 && self.blend != Blend::KEEP {
            let below = if self.blend == Blend::ADD { *color } else { [0.0; 4] };
            *color = [below[0] + self.shade, below[1] + self.depth, 0.0, below[3] + 1.0];
        }
    }
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn every_pixel_follows_the_model_in_one_pass_or_several(
        cards in vec(any_card(), 1..9),
        per_pass in 1..9_usize,
        samples in select(&[Samples::One, Samples::Four][..]),
        keeps_samples: bool,
    ) {
        let ([width, height], count) = (SIZE.map(|side| side as u32), SIZE[0] * SIZE[1]);
        let (mut colors, mut depths, mut stencils) = (vec![WHITE; count], vec![0.0; count], vec![9; count]);
        let (mut rasterizer, mut buffer) = (Rasterizer::new(), SampleBuffer::new());
        let mut target = Target::float(&mut colors, width, height)?.with_depth(&mut depths)?.with_stencil(&mut stencils)?;
        if keeps_samples {
            target = target.with_sample_buffer(&mut buffer);
        }
        let mut pass = Pass::new().with_clear_stencil(CLEAR_STENCIL);
        for cards in cards.chunks(per_pass) {
            cards.iter().try_for_each(|card| pass.draw(card, card.draw()))?;
            rasterizer.render(&pass.with_samples(samples), &mut target)?;
            pass = Pass::new().with_kept_color().with_kept_depth().with_kept_stencil();
        }
        for index in 0..count {
            let (pixel, mut expected) = ([index % SIZE[0], index / SIZE[0]], ([0.0; 4], 1.0, CLEAR_STENCIL));
            cards.iter().for_each(|card| card.model(pixel, &mut expected));
            prop_assert_eq!((colors[index], depths[index], stencils[index]), expected, "at {:?}", pixel);
        }
    }
}

#[test]
fn each_sample_has_a_stencil_value_that_a_sample_buffer_keeps() {
    let mark = Stencil::new(Compare::Always, 1).with_pass(StencilOperation::Replace);
    let mask = Paint::new(rectangle([0.0, 0.0, 1.5, 1.0], 0.5, WHITE))
        .into_pass(|draw| draw.with_stencil(mark).with_blend(Blend::KEEP).with_depth_write(false));
    let fill = Paint::new(rectangle([0.0, 0.0, 3.0, 1.0], 0.5, WHITE))
        .into_pass(|draw| draw.with_stencil(Stencil::new(Compare::Equal, 1)));
    let (mut colors, mut buffer) = ([WHITE; 3], SampleBuffer::new());
    let mut target = Target::float(&mut colors, 3, 1).unwrap().with_sample_buffer(&mut buffer);
    for pass in [mask, fill.with_kept_stencil()] {
        Rasterizer::new().render(&pass.with_samples(Samples::Four), &mut target).unwrap();
    }
    assert_eq!(colors.map(|color| color[3]), [1.0, 0.5, 0.0]);
}

#[test]
fn a_shader_reads_the_depth_that_is_stored() {
    // One broad triangle, and then small ones.
    for (count, side) in [(1, 400.0), (200, 9.0)] {
        let corners = (0..count).flat_map(|number| {
            let (x, y) = ((number * 37 % 120) as f32, (number * 11 % 90) as f32);
            [at(x, y, 0.9, 1.0), at(x, y + side, 0.2, 3.0), at(x + side, y, 0.5, 2.0)]
        });
        let paint = Paint::new(Vec::from_iter(corners.map(|corner| (corner, WHITE))));
        let paint = paint.shaded(|_, fragment| Float4::new(fragment.depth(), 0.0, 0.0, 1.0));
        let picture =
            Picture::of(&paint.into_pass(|draw| draw.with_depth_bias(50.0, 1.0)), 130, 100);
        let drawn = Vec::from_iter(
            picture.colors.iter().zip(&picture.depths).filter(|(color, _)| color[3] > 0.0),
        );
        assert!(drawn.len() > 2000 && drawn.iter().all(|(color, depth)| color[0] == **depth));
    }
}

#[test]
fn a_depth_that_was_not_declared_and_a_stencil_that_is_missing_are_errors() {
    let mut colors = vec![WHITE; 200 * 200];
    let mut target = Target::float(&mut colors, 200, 200).unwrap();
    for side in [2.0, 200.0] {
        let mut pass =
            Paint::new(rectangle([0.0, 0.0, 1.0, 1.0], 0.7, WHITE)).into_pass(|draw| draw);
        let sinks =
            Paint::new(rectangle([0.0, 0.0, side, side], 0.5, WHITE)).shaded(|color, fragment| {
                fragment.set_depth(0.25);
                color
            });
        sinks.add_to(&mut pass, |draw| draw);
        let outcome = Rasterizer::new().render(&pass, &mut target);
        assert!(matches!(outcome, Err(Error::UndeclaredDepth { draw: 1, .. })));
    }
    let error =
        Rasterizer::new().render(&Pass::new().with_kept_stencil(), &mut target).unwrap_err();
    assert!(error.to_string().contains("stencil buffer"));
    assert!(matches!(target.with_stencil(&mut [0; 3]), Err(Error::BufferLength { actual: 3, .. })));
}
