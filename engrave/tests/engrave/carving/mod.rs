mod bad_input;
mod damage;
mod oracle;
mod placing;
mod shapes;
mod shells;
mod sweep;

use graver_engrave::projection::{Angle, Placement, Projector, Wrap};
use graver_engrave::{Artwork, CarveOptions, Carving, Relief, Source, Warning};

use self::oracle::{check_relief, crossings, is_closed, volume, widen};
use self::shapes::Shape;
use crate::{painted_share, set, stencil};

/// Raises by `rise`, or cuts if it is negative, and checks that the result is closed.
fn carved(shape: &Shape, artwork: &Artwork, projector: &Projector, rise: f32) -> Carving {
    let relief = if rise > 0.0 { Relief::Raised } else { Relief::Cut };
    let options = CarveOptions::default().with_depth(rise.abs()).with_relief(relief);
    let carving = shape.carve(artwork, projector, options).unwrap();
    assert!(is_closed(&Shape::from(&carving)));
    carving
}

/// Carves, and checks the height of every surface on many rays.
fn checked(shape: &Shape, artwork: &Artwork, placement: Placement, rise: f32) -> Carving {
    let projector = shape.projector(artwork, placement);
    let carving = carved(shape, artwork, &projector, rise);
    assert!(check_relief(shape, &Shape::from(&carving), artwork, &projector, rise, 200) > 10);
    carving
}

fn gain(shape: &Shape, carving: &Carving) -> f64 {
    volume(&Shape::from(carving)) - volume(shape)
}

fn block() -> Artwork {
    stencil(400, 100, |_, _| true)
}

fn assert_flat_volume(artwork: &Artwork) {
    let cube = Shape::cube();
    for rise in [-0.6, 1.5] {
        let placement =
            Placement::default().with_width(30.0).with_rotation(Angle::from_degrees(20.0));
        let carving = checked(&cube, artwork, placement, rise);
        let area = painted_share(artwork) * 30.0 * 30.0 / f64::from(artwork.aspect());
        let ratio = gain(&cube, &carving) / (area * f64::from(rise));
        println!("volume ÷ (ink area × depth) = {ratio:.4}");
        assert!((ratio - 1.0).abs() < 0.01);
        assert_eq!(carving.warnings, []);
    }
}

#[test]
fn on_a_flat_face_the_volume_changes_by_area_times_depth() {
    // The strokes through the last two overlap their letters.
    assert_flat_volume(&set("B8O\u{338}Ç"));
    assert_flat_volume(&stencil(160, 160, |x, y| (x / 20 + y / 20) % 2 == 0));
}

#[test]
#[ignore = "needs a Chinese font, such as Debian's fonts-wqy-microhei"]
fn chinese_has_the_right_volume() {
    assert_flat_volume(&set("雕刻"));
}

#[test]
fn the_default_depth_is_two_percent_and_a_flat_floor_is_flat() {
    let (cube, artwork) = (Shape::cube(), set("Ada"));
    let carving = cube.carve(
        &artwork,
        &cube.projector(&artwork, Placement::default()),
        CarveOptions::default(),
    );
    assert!(carving.unwrap().positions.iter().all(|[_, _, z]| [-20.0, 19.2, 20.0].contains(z)));
}

#[test]
fn only_the_first_surface_is_touched() {
    for wrap in [Wrap::Flat, Wrap::Cylinder, Wrap::Sphere] {
        // Raised higher than the wall is thick, the letters must still stand on it.
        for rise in [-1.0, 3.0] {
            let carving =
                checked(&Shape::cup(), &set("Ada"), Placement::default().with_wrap(wrap), rise);
            assert_eq!(carving.warnings, []);
        }
    }
}

#[test]
fn a_part_in_front_shadows_the_one_behind() {
    let shapes = Shape::cube().beside(Shape::cuboid([-3.0, -20.0, 25.0], [4.0, 20.0, 30.0]));
    for rise in [-1.0, 1.0] {
        let carving = checked(&shapes, &block(), Placement::default().with_width(32.0), rise);
        assert!((gain(&shapes, &carving) / f64::from(32.0 * 8.0 * rise) - 1.0).abs() < 0.005);
        assert_eq!(carving.warnings, []);
    }
}

#[test]
fn the_floor_follows_shells_that_pass_through_each_other() {
    let shapes = Shape::cube()
        .beside(Shape::sphere(32).mapped(|[x, y, z]| [x * 0.7, y * 0.7, z * 0.7 + 10.0]));
    let (artwork, placement) = (block(), Placement::default().with_width(32.0));
    let projector = shapes.projector(&artwork, placement);
    let after = Shape::from(&carved(&shapes, &artwork, &projector, -0.5));
    for at in (1..50).map(|i| [i as f32 / 50.0, 0.41]) {
        let [old, new] = [&shapes, &after].map(|shape| crossings(shape, &projector, at)[0].0);
        assert!((old - new - 0.5).abs() < 0.05, "at {at:?}: {old} became {new}");
    }
}

#[test]
fn overhanging_artwork_leaves_an_open_notch_and_a_warning() {
    let cube = Shape::cube();
    for rise in [-1.0, 1.0] {
        let carving = checked(&cube, &block(), Placement::default().with_width(50.0), rise);
        let [Warning::Overhangs { share, .. }] = carving.warnings[..] else {
            panic!("{:?}", carving.warnings)
        };
        assert!((share - 0.2).abs() < 0.005);
        assert!((gain(&cube, &carving) / f64::from(40.0 * 12.5 * rise) - 1.0).abs() < 0.002);
        // No fin is left at the cube's sides, and none stands out from them.
        let inner = carving.positions.iter().filter(|[_, y, _]| y.abs() < 6.0);
        assert!(inner.clone().all(|&[x, _, z]| x.abs() < 20.01 && (rise > 0.0 || z < 19.01)));
    }
}

#[test]
fn a_cut_through_is_a_warning_even_at_exactly_the_thickness() {
    let (plate, artwork) = (Shape::cuboid([-20.0, -10.0, 0.1], [20.0, 10.0, 2.2]), set("H1"));
    let projector = plate.projector(&artwork, Placement::default());
    for rise in [-2.1, -50.0] {
        let carving = carved(&plate, &artwork, &projector, rise);
        assert!(
            matches!(carving.warnings[..], [Warning::CutsThrough { at: [_, _, z], .. }] if (z - 0.1).abs() < 1e-4)
        );
        assert!(artwork.is_ink([0.13, 0.5]));
        assert_eq!(crossings(&Shape::from(&carving), &projector, [0.13, 0.5]), []);
    }
    assert_eq!(carved(&plate, &artwork, &projector, -2.0).warnings, []);
}

#[test]
fn artwork_may_go_all_the_way_round() {
    let band =
        Placement::default().with_wrap(Wrap::Cylinder).with_width(15.0 * std::f32::consts::TAU);
    checked(&Shape::cylinder(), &block(), band, -1.0);
    let globe = Placement::default().with_wrap(Wrap::Sphere).with_width(125.0);
    checked(&Shape::sphere(32), &stencil(200, 100, |x, _| x / 25 % 2 == 0), globe, 1.0);
}

#[test]
fn soups_and_inside_out_meshes_are_mended_and_sources_lead_back() {
    let (cylinder, artwork) = (Shape::cylinder(), set("B8"));
    let projector = cylinder.projector(&artwork, Placement::default().with_wrap(Wrap::Cylinder));
    let expected = volume(&Shape::from(&carved(&cylinder, &artwork, &projector, -1.0)));

    let inverted = Shape::soup(cylinder.corners().map(|[a, b, c]| [b, a, c]));
    let carving = carved(&inverted, &artwork, &projector, -1.0);
    assert_eq!(carving.warnings, [Warning::InsideOut]);
    assert!((volume(&Shape::from(&carving)) / expected - 1.0).abs() < 1e-6);

    let inputs: Vec<_> = inverted.corners().map(widen).collect();
    for (corners, source) in Shape::from(&carving).corners().zip(&carving.sources) {
        let Source::Surface { triangle, weights, .. } = source else {
            assert!(
                corners.iter().any(|[x, _, z]| x.hypot(*z) < 14.9),
                "a cut face lies on the surface"
            );
            continue;
        };
        let [a, b, c] = inputs[*triangle as usize];
        for (corner, [u, v, w]) in
            widen(corners).into_iter().zip(weights.map(|row| row.map(f64::from)))
        {
            assert!((a * u + b * v + c * w - corner).norm() < 1e-4);
        }
    }
}

#[test]
fn scale_changes_nothing_and_distance_from_the_origin_little() {
    let (artwork, placement) = (set("Ada"), Placement::default().with_wrap(Wrap::Sphere));
    let gained = |scale: f32, shift: f32| {
        let shape = Shape::sphere(24).mapped(|at| at.map(|value| value * scale + shift));
        let carving = carved(&shape, &artwork, &shape.projector(&artwork, placement), -scale);
        gain(&shape, &carving) / f64::from(scale).powi(3)
    };
    let expected = gained(1.0, 0.0);
    for scale in [2_f32.powi(-20), 2_f32.powi(20)] {
        assert!((gained(scale, 0.0) / expected - 1.0).abs() < 1e-6);
    }
    assert!((gained(1.0, 2000.0) / expected - 1.0).abs() < 0.01);
}

#[test]
fn a_fine_surface_gets_a_coarser_floor_that_keeps_its_depth() {
    let (sphere, artwork) = (Shape::sphere(400), set("B8"));
    let placement = Placement::default().with_wrap(Wrap::Sphere).with_width(20.0);
    let projector = sphere.projector(&artwork, placement);
    for rise in [-1.5, 1.5] {
        let carving = carved(&sphere, &artwork, &projector, rise);
        let after = Shape::from(&carving);
        let radius = |at: [f32; 3]| f64::from(at.iter().map(|x| x * x).sum::<f32>().sqrt());
        let is_floor =
            |corners: &[[f32; 3]; 3]| corners.iter().all(|&at| (radius(at) - 20.0).abs() > 1.0);
        let floor: Vec<_> = after.corners().filter(is_floor).map(widen).collect();
        for [a, b, c] in &floor {
            let moved = ((a + b + c) / 3.0).norm() - 20.0;
            assert!((moved / f64::from(rise) - 1.0).abs() < 0.01, "{moved}");
        }
        let area: f64 = floor.iter().map(|[a, b, c]| (b - a).cross(&(c - a)).norm() / 2.0).sum();
        let as_fine_as_the_sphere = area / (std::f64::consts::TAU * 20.0 / 400.0).powi(2) * 2.0;
        assert!((100.0..as_fine_as_the_sphere).contains(&(floor.len() as f64)), "{}", floor.len());
    }
}

#[test]
fn the_stroke_width_is_that_of_the_thinner_strokes() {
    // A bar of 40 pixels and one of 4, at 0.1 a pixel.
    let bars = stencil(200, 200, |x, y| (20..180).contains(&y) && matches!(x, 20..60 | 100..104));
    let carving = checked(&Shape::cube(), &bars, Placement::default().with_width(20.0), -1.0);
    assert!((carving.stroke_width - 0.4).abs() < 0.01, "{}", carving.stroke_width);
}

#[test]
fn a_carving_can_be_carved_again() {
    let (artwork, placement) =
        (set("B8"), Placement::default().with_wrap(Wrap::Cylinder).with_width(20.0));
    let once = Shape::from(&checked(&Shape::cylinder(), &artwork, placement, -1.0));
    checked(&once, &set("HILT"), placement, -0.5);
    // The very same outlines, so that every wall meets its twin.
    let projector = Shape::cylinder().projector(&artwork, placement);
    assert!(gain(&once, &carved(&once, &artwork, &projector, -1.0)) < -50.0);
    assert!(gain(&once, &carved(&once, &artwork, &projector, 1.0)) > 50.0);
}

#[test]
#[cfg(feature = "parallel")]
fn the_result_is_the_same_for_any_number_of_threads() {
    let (sphere, artwork) = (Shape::sphere(128), set("B8"));
    let projector = sphere.projector(&artwork, Placement::default());
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| sphere.carve(&artwork, &projector, CarveOptions::default()).unwrap())
    };
    let alone = on(1);
    assert!([2, 2, 3, 4].into_iter().all(|threads| on(threads) == alone));
}
