//! Many views of one scene.

use std::sync::Mutex;

use graver_scene::geometry::{Aabb, Sphere};
use graver_scene::nalgebra::Vector3;
use graver_scene::projection::Angle;
use graver_scene::{Axis, Document, Error, Light, Method, Scene, Shard, Views};

use crate::support::*;

fn plank() -> Document {
    let mut scene = blank_scene();
    scene.add(Aabb::new([10.0, 0.0, 0.0], [18.0, 1.0, 2.0]).unwrap());
    let mut document = Document::from(scene);
    (document.size, document.framing) = ([24, 40], document.framing.with_up(Axis::PlusZ));
    document
}

fn directions(views: &Views) -> Vec<Vector3<f64>> {
    (0..views.len()).map(|index| -views.get(index).unwrap().camera().forward()).collect()
}

#[test]
fn spread_views_are_even_and_upright_and_each_frames_the_scene() {
    let document = plank();
    let views = document.views_around(60).unwrap();
    let all = directions(&views);
    assert!(all.iter().sum::<Vector3<f64>>().norm() < 0.5);
    for (index, direction) in all.iter().enumerate() {
        // A sixtieth of a sphere is about 0.46 radians across.
        let nearest = all
            .iter()
            .map(|other| other.angle(direction))
            .filter(|&it| it > 1e-6)
            .fold(9.0, f64::min);
        assert!((0.38..0.5).contains(&nearest), "{nearest}");
        let view = views.get(index).unwrap();
        assert!(view.camera().right().z.abs() < 1e-12 && view.camera().up().z > 0.0);
        let picture = draw(Method::Raster, &document.scene, &view);
        assert!((0..40).all(|y| [0, 23].iter().all(|&x| picture.pixel(x, y).unwrap()[3] == 0)));
        assert_eq!(picture.pixel(12, 20), Some(WHITE));
    }
    assert!(
        views.get(60).is_err()
            && document.views_around(0).is_err()
            && document.views_around(100_001).is_err()
    );

    let between = |angles: [f64; 2]| {
        directions(&document.views_between(4, angles.map(Angle::from_degrees)).unwrap())
    };
    assert!(between([30.0, 90.0]).iter().all(|it| it.z > 0.5));
    assert!(between([0.0, 0.0]).windows(2).all(|pair| pair[0].dot(&pair[1]).abs() < 1e-12));
}

#[test]
fn fixed_lights_give_a_point_one_colour_from_every_side() {
    let matte = graver_scene::Material::default().with_specular(graver_scene::Color::BLACK);
    let mut scene = Scene::default().with_default_material(matte);
    scene.add(Aabb::cube([0.0; 3], 2.0).unwrap());
    let colors_of_top = |document: &Document| {
        let views = document.views_between(5, [60.0; 2].map(Angle::from_degrees)).unwrap();
        let mut colors = Vec::from_iter((0..5).map(|it| {
            draw(Method::Raster, &document.scene, &views.get(it).unwrap()).pixel(16, 16)
        }));
        colors.dedup();
        colors.len()
    };
    let mut document = Document::from(scene);
    document.size = [33, 33];
    let mut fixed = document.clone().with_fixed_lights().unwrap();
    assert_eq!(share_differing(&fixed.render().unwrap(), &document.render().unwrap(), 1), 0.0);
    assert_eq!(colors_of_top(&fixed), 1);
    let seen_from = |document: &Document, index| {
        draw(Method::Ray, &document.scene, &document.views_around(2).unwrap().get(index).unwrap())
    };
    assert_ne!(seen_from(&fixed, 1), seen_from(&document, 1));

    let headlight = Light::shining_from([0.0, 0.0, 1.0]).unwrap().with_follows_camera(true);
    document.scene = document.scene.with_lights([headlight]);
    assert_eq!(document.with_fixed_lights().unwrap().scene.lights(), [headlight]);
}

#[test]
fn each_chosen_view_is_drawn_once_and_the_earliest_error_is_returned() {
    let mut document = plank();
    document.scene.add(Sphere::new([14.0, 3.0, 0.0], 1.0).unwrap());
    let (views, scene) = (document.views_around(30).unwrap(), &document.scene);
    for threads in [1, 5] {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let drawn = Mutex::new(Vec::new());
            let all = document.renderer.for_each_view(
                scene,
                &views,
                (0..30).step_by(2),
                |renderer, index, view| {
                    assert_eq!(
                        renderer.render(scene, view)?,
                        document.renderer.clone().render(scene, &views.get(index)?)?
                    );
                    drawn.lock().unwrap().push(index);
                    Ok::<(), Error>(())
                },
            );
            let mut drawn = drawn.into_inner().unwrap();
            drawn.sort();
            assert!(all.is_ok() && drawn.into_iter().eq((0..30).step_by(2)));

            let past_the_end = document
                .renderer
                .for_each_view(scene, &views, 20..40, |_, _, _| Ok::<(), Error>(()));
            assert!(past_the_end.unwrap_err().message().contains("no view 30"));
        });
    }
}

#[test]
fn shards_tile_a_job_evenly() {
    for (total, count) in [(0, 3), (2, 5), (200, 7)] {
        let ranges =
            Vec::from_iter((0..count).map(|index| Shard::new(index, count).unwrap().range(total)));
        assert!(ranges.iter().cloned().flatten().eq(0..total));
        assert!(ranges.iter().all(|range| range.len().abs_diff(total / count as usize) <= 1));
    }
    assert!(["3/3", "0/0", "-1/2", "1", "a/b"].iter().all(|text| text.parse::<Shard>().is_err()));
}
