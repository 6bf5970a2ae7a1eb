//! Values of one of our crates, given to another.

use graver_scene::geometry::Frustum;
use graver_scene::projection::{Camera, Convention, Viewport};

#[test]
fn a_screens_planes_make_the_frustum_that_it_shows() {
    let (mut random, mut shown) = (fastrand::Rng::with_seed(2), 0);
    for far in [9.0, f32::INFINITY] {
        let camera = Camera::look_at([1.0, 2.0, 6.0], [0.0; 3], [0.0, 1.0, 0.0]).unwrap();
        let screen = camera.with_depth_range(2.0..far).unwrap();
        let screen = screen.screen(Viewport::new(64, 64).unwrap(), Convention::WGPU);
        let frustum = Frustum::from_inward_planes(screen.planes()).unwrap();
        for point in (0..2000).map(|_| [(); 3].map(|()| random.f32() * 10.0 - 5.0)) {
            let on_screen = |at: [f32; 3]| {
                at.iter().zip([64.0, 64.0, 1.0]).all(|(at, end)| (0.0..=end).contains(at))
            };
            let is_shown = screen.project(point).is_some_and(|at| on_screen(at.into()));
            assert_eq!(frustum.contains(point), is_shown, "{point:?}");
            shown += usize::from(is_shown);
        }
    }
    assert!(shown > 200, "{shown}");
}
