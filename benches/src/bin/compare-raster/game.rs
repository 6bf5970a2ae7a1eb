//! The case `frame`: the example `game`, against the same passes in `gl/game.c`.

use std::time::Duration;

use anyhow::Result;
use glam::Vec3;
use graver_benches::raster::{HEIGHT, WIDTH};
use graver_benches::report::Report;
use graver_benches::timing::{medians_in_turn, milliseconds};
use graver_raster::Target;

use crate::agreement::agreement;
use crate::arena::world::{RINGS, SELECTED_RINGS};
use crate::arena::{Assets, Renderer, SHADOW_MAP_SIDE, World};
use crate::mesa::{Input, Program};

const BUDGET: Duration = Duration::from_secs(4);
/// The floor's taps, and the name of the row. Some versions of Mesa have a very slow anisotropic
/// filter, so the frame is also drawn without one.
const VARIANTS: [(u32, &str); 2] = [(8, "frame"), (1, "frame, trilinear")];
/// Of the pixels, within 8/255. Each version of Mesa filters the floor in its own way.
const LEAST_CLOSE_SHARE: f64 = 0.995;

/// Times both variants, and returns whether their pixels agree with Mesa's.
pub fn compare(report: &mut Report) -> Result<bool> {
    let program = Program::build(include_str!("gl/game.c"))?;
    let (assets, world) = (Assets::new(), World::at(0.0, [WIDTH, HEIGHT]));
    let mut renderer = Renderer::new(&assets, [WIDTH, HEIGHT])?;
    let (mut pixels, mut agrees) = (vec![0; (WIDTH * HEIGHT * 4) as usize], true);
    for (anisotropy, name) in VARIANTS {
        renderer.anisotropy = anisotropy;
        let mut mesa = program.start_fastest(&peer_input(&assets, &world, anisotropy))?;
        let mut window = Target::srgb8(&mut pixels, WIDTH, HEIGHT)?;
        let [ours_ms, mesa_ms] = medians_in_turn(
            BUDGET,
            [
                &mut || {
                    milliseconds(|| renderer.draw(&world, &mut window).expect("the frame is valid"))
                },
                &mut || mesa.frame().expect("the peer is running"),
            ],
        );
        report.add(name, "llvmpipe", ours_ms, mesa_ms);
        let (_, close) = agreement(&pixels, &mesa.pixels(pixels.len())?, 8);
        agrees &= close >= LEAST_CLOSE_SHARE;
        report.note(format!(
            "{name}: {} with {} threads of {} bits: {:.4}% within 8/255",
            mesa.version()?,
            mesa.tuning.threads,
            mesa.tuning.vector_bits,
            100.0 * close,
        ));
    }
    Ok(agrees)
}

fn peer_input(assets: &Assets, world: &World, anisotropy: u32) -> Input {
    let [rings, selected, sparks] =
        [RINGS, SELECTED_RINGS, world.sparks.len()].map(|count| count as u32);
    let header = [WIDTH, HEIGHT, SHADOW_MAP_SIDE, anisotropy, rings, selected, sparks];
    let mut input = Input::new(include_str!("gl/game.glsl"), &header);

    let matrices = [
        world.clip_from_world,
        world.world_from_pixel,
        world.sun_from_world,
        world.shadow_from_world,
    ];
    let texel_size = Vec3::new(WIDTH as f32, HEIGHT as f32, 1.0).recip();
    let lamps = world.lamps.iter().flat_map(|lamp| [lamp.position, lamp.color]);
    let vectors = [world.eye, world.to_sun, texel_size].into_iter().chain(lamps);
    let columns = matrices.iter().flat_map(|matrix| matrix.to_cols_array_2d());
    input.block(&Vec::from_iter(columns.chain(vectors.map(|vector| vector.extend(0.0).into()))));

    input.block(&Vec::from_iter(assets.ring.vertices.iter().flat_map(|vertex| {
        [
            vertex.position.as_ref(),
            vertex.normal.as_ref(),
            vertex.tangent.as_ref(),
            &vertex.uv.as_ref()[..],
        ]
        .concat()
    })));
    input.block(&Vec::from_iter(world.rings.iter().flat_map(|ring| {
        ring.world_from_ring.to_cols_array().into_iter().chain(ring.color.to_array())
    })));
    input.block(&assets.ring.indices);
    input.block(&world.sparks.each_ref().map(|spark| {
        [[spark.position[0], spark.position[1], spark.scale, spark.rotation], spark.tint]
    }));
    for picture in [&assets.bumps, &assets.tiles, &assets.spark].into_iter().chain(&assets.sky) {
        input.block(&picture.bytes);
    }
    input
}
