//! Instances, strips and short indices, each against the plain list that it stands for.

use graver_raster::{
    Blend, Compare, Cull, Draw, Error, Float, Float4, Fragment, Pass, Rasterizer, Samples, Shader,
    Stencil, StencilOperation, Target,
};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::{Picture, Vertex, WHITE, at, cases, in_pixels, noise};

/// Moves each instance. The last varying is flat.
#[derive(Clone)]
struct Crowd(Vec<Vertex>);

impl Crowd {
    /// Some of the vertices need clipping.
    fn new(count: usize) -> Self {
        let corner = |bytes: &[u8; 7]| {
            let [x, y, depth, color @ ..] = bytes.map(|byte| f32::from(byte) / 255.0);
            (at(100.0 * x, 80.0 * y, 1.1 * depth - 0.05, 1.0), color)
        };
        Self(noise(7 * count).as_chunks().0.iter().map(corner).collect())
    }
}

impl Shader<4> for Crowd {
    const FLAT: [bool; 4] = [false, false, false, true];

    fn vertex(&self, index: usize) -> Vertex {
        self.instance_vertex(index, 0)
    }

    fn instance_vertex(&self, index: usize, instance: usize) -> Vertex {
        let ([x, y, z, w], [r, g, b, a]) = self.0[index];
        ([x + (instance % 29) as f32 / 128.0, y, z, w], [r + instance as f32, g, b, a])
    }

    fn fragment(&self, color: [Float; 4], _: &Fragment) -> Float4 {
        color.into()
    }
}

fn picture(crowd: &Crowd, draw: Draw<'_>) -> Picture {
    let mut pass = Pass::new();
    pass.draw(crowd, in_pixels(draw).with_cull(Cull::Back).with_blend(Blend::STRAIGHT_OVER))
        .unwrap();
    Picture::of(&pass, 130, 80)
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn indexed_and_instanced_shapes_draw_their_lists(
        // Few indices are scattered, and many are dense. None ends a strip.
        indices in prop_oneof![vec(proptest::option::weighted(0.85, 5..60_u16), 0..12), vec(proptest::option::weighted(0.85, 5..60_u16), 100..200)],
        corners in 2..=3_usize,
        is_strip: bool,
        instances in (0..3_usize, 0..30_usize).prop_map(|(first, count)| first..first + count),
    ) {
        let (crowd, mut indices) = (Crowd::new(60), indices);
        let mut list = Vec::new();
        if is_strip {
            for strip in indices.split(Option::is_none) {
                for (number, shape) in strip.windows(corners).enumerate() {
                    let order: &[usize] = if corners == 3 && number % 2 == 1 { &[0, 2, 1] } else { &[0, 1, 2] };
                    list.extend(order[..corners].iter().map(|&corner| shape[corner].unwrap()));
                }
            }
        } else {
            indices.retain(Option::is_some);
            indices.truncate(indices.len() / corners * corners);
            list.extend(indices.iter().flatten());
        }
        let shape = |is_strip, vertices| match (corners, is_strip) {
            (3, false) => Draw::triangles(vertices),
            (3, true) => Draw::triangle_strip(vertices),
            (_, false) => Draw::lines(vertices, 2.0),
            (_, true) => Draw::line_strip(vertices, 2.0),
        };
        let vertex = |instance| list.iter().map(move |&index| (usize::from(index), instance));
        let spelt_out = Crowd(instances.clone().flat_map(vertex).map(|(index, instance)| crowd.instance_vertex(index, instance)).collect());
        let expected = picture(&spelt_out, shape(false, 0..spelt_out.0.len()));

        let short = Vec::from_iter(indices.iter().map(|index| index.unwrap_or(u16::MAX)));
        let long = Vec::from_iter(indices.iter().map(|index| index.map_or(u32::MAX, u32::from)));
        let draw = shape(is_strip, 5..60).with_instances(instances);
        prop_assert!(picture(&crowd, draw.clone().with_u16_indices(&short)) == expected);
        prop_assert!(picture(&crowd, draw.with_indices(&long)) == expected);
    }
}

#[test]
fn a_long_strip_keeps_its_facing_wherever_the_work_is_cut() {
    // Each triangle has an area of one pixel, so one that was culled would leave a hole.
    let corner = |number: usize| {
        (at((number / 2 % 125) as f32 * 2.0, (number / 250 + number % 2) as f32, 0.5, 1.0), WHITE)
    };
    let crowd = Crowd((0..250 * 41).map(corner).collect());
    let indices =
        Vec::from_iter((0..41).flat_map(|row| (250 * row..250 * (row + 1)).chain([u16::MAX])));
    let rows = picture(&crowd, Draw::triangle_strip(0..crowd.0.len()).with_u16_indices(&indices));
    assert!(rows.pixels().all(|(_, y, color)| (color == WHITE) == (y < 41)));
    let first = picture(&crowd, Draw::triangle_strip(250..500));
    assert!(first.pixels().all(|(_, y, color)| (color == WHITE) == (y == 1)));
}

#[test]
fn more_instances_than_fit_in_memory_at_once_draw_as_they_would_one_by_one() -> Result<(), Error> {
    // Most of the vertices make triangles with no area.
    let mut crowd = Crowd::new(30);
    crowd.0.resize(150_000, crowd.0[0]);
    let count = Stencil::new(Compare::Always, 0).with_pass(StencilOperation::IncrementWrap);
    let draw =
        in_pixels(Draw::triangles(0..150_000)).with_blend(Blend::STRAIGHT_OVER).with_stencil(count);
    let (mut instanced, mut single) = (Pass::new(), Pass::new());
    for instances in [0..13, 20..21, 2..2, 3..15] {
        instanced.draw(&crowd, draw.clone().with_instances(instances.clone()))?;
        for instance in instances {
            single.draw(&crowd, draw.clone().with_instances(instance..instance + 1))?;
        }
    }
    let mut rasterizer = Rasterizer::new();
    let mut render = |pass: &Pass<'_>, start: u8| {
        let (mut bytes, mut stencils) = (vec![start; 200 * 80 * 4], vec![9; 200 * 80]);
        let mut target = Target::srgb8(&mut bytes, 200, 80)?.with_stencil(&mut stencils)?;
        rasterizer.render(pass, &mut target).map(|()| (bytes, stencils))
    };
    let [instanced, single] =
        [instanced, single].map(|pass| pass.with_samples(Samples::Four).with_kept_color());
    // The second time, the samples that the first left must not count.
    for start in [40, 200] {
        assert!(render(&instanced, start)? == render(&single, start)?);
    }
    Ok(())
}

#[test]
fn bad_instances_and_indices_are_refused() {
    let (crowd, mut pass) = (Crowd::new(3), Pass::new());
    let triangle = || Draw::triangles(0..3);
    for (draw, cause) in [
        (triangle().with_instances(std::ops::Range { start: 2, end: 1 }), "range of instances"),
        (triangle().with_u16_indices(&[0, 1, u16::MAX]), "index 65535, at position 2"),
        (triangle().with_u16_indices(&[0, 1]), "2 corners"),
        (Draw::triangle_strip(0..3).with_u16_indices(&[0, u16::MAX, 3]), "index 3, at position 2"),
        (Draw::line_strip(1..3, 1.0).with_indices(&[u32::MAX, 0]), "index 0, at position 1"),
    ] {
        assert!(pass.draw(&crowd, draw).unwrap_err().to_string().contains(cause), "{cause}");
    }
    // However many instances of nothing there are, they take no time.
    for draw in [
        Draw::triangle_strip(0..2),
        Draw::triangle_strip(0..70_000).with_u16_indices(&[u16::MAX; 4]),
    ] {
        pass.draw(&crowd, draw.with_instances(0..u32::MAX as usize)).unwrap();
    }
    assert_eq!(Picture::of(&pass, 2, 1).sketch(), [".."]);
}
