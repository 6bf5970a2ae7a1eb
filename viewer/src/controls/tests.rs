//! The controls, worked as a shell works them.

use std::time::Duration;

use graver_scene::nalgebra::{Isometry3, Point3, Vector3};
use graver_scene::projection::Viewport;
use graver_scene::{Document, Format, Importer, Input, Picture, View};

use crate::*;

const CARD: &[u8] = include_bytes!("../../tests/cases/animated/card.gltf");

struct Shell {
    viewer: Viewer,
    now: Duration,
}

fn demo_document(demo: Demo) -> Document {
    let ((name, bytes), files) = (demo.scene_file(), demo.resolver());
    Importer::default()
        .with_resolver(&files)
        .document(Input::new(name, Format::Scene, bytes))
        .unwrap()
}

fn card(importer: Importer<'_>) -> Document {
    let mut document = importer.document(Input::new("card.gltf", Format::Gltf, CARD)).unwrap();
    document.size = [96, 64];
    document.framing = document.framing.with_position([0.0, 0.0, 9.0]).with_focal_point([0.0; 3]);
    document
}

impl Shell {
    fn new(document: Document, start: Start) -> Self {
        let mut shell = Self { viewer: Viewer::new(document, start).unwrap(), now: Duration::ZERO };
        shell.view();
        shell
    }

    fn demo(demo: Demo, spins: bool) -> Self {
        Self::new(demo_document(demo), Start { spins, is_scene_file: true, ..Start::default() })
    }

    fn send(&mut self, event: Event<'_>) -> Vec<Request> {
        self.viewer.handle(event, self.now).unwrap().unwrap_or_default()
    }

    fn point(&mut self, event: PointerEvent) -> Vec<Request> {
        self.send(Event::Pointer(event))
    }

    fn hold(&mut self, key: &str) {
        self.send(Event::KeyDown(Key { meaning: key, position: key, ..Key::default() }));
    }

    fn press(&mut self, key: &str, times: usize) -> View {
        for _ in 0..times {
            self.hold(key);
            self.send(Event::KeyUp { position: key });
        }
        self.view()
    }

    fn wait(&mut self, seconds: f64) -> View {
        self.now += Duration::from_secs_f64(seconds);
        self.view()
    }

    fn view(&mut self) -> View {
        self.viewer.frame(self.now).unwrap().view
    }

    fn motion(&mut self) -> Motion {
        self.viewer.frame(self.now).unwrap().motion
    }

    fn picture(&mut self) -> Picture {
        self.view();
        self.viewer.picture().unwrap()
    }
}

#[test]
fn it_is_still_unless_it_is_told_to_spin() {
    let mut shell = Shell::demo(Demo::Plane, false);
    assert_eq!((shell.wait(1.0).turn(), shell.motion()), (Isometry3::identity(), Motion::Still));
}

#[test]
fn the_spin_follows_time_and_stops_at_a_turn() {
    let mut shell = Shell::demo(Demo::Plane, true);
    (0..7).for_each(|_| _ = shell.wait(0.1));
    let spun = shell.wait(2.3).turn().rotation;
    assert!((spun * Vector3::z() - Vector3::x()).norm() < 1e-6, "three seconds make a right angle");

    let turned = shell.press("d", 1).turn();
    assert_eq!(shell.wait(1.0).turn(), turned);
    assert!((turned.rotation.angle().to_degrees() - 92.0).abs() < 1e-6);
    shell.now += Duration::from_secs(60);
    assert_eq!(shell.press(" ", 1).turn(), turned, "the time at rest does not count");
}

#[test]
fn the_eye_moves_a_unit_a_press_between_6_and_30() {
    let mut shell = Shell::demo(Demo::Plane, true);
    for (key, times, distance) in [("+", 1, 14.0), ("+", 40, 6.0), ("-", 1, 7.0), ("-", 40, 30.0)] {
        assert!((shell.press(key, times).camera().target_distance() - distance).abs() < 1e-9);
    }
    assert_eq!(shell.motion(), Motion::Running);
}

#[test]
fn arrows_carry_the_eye_over_the_pole_and_leave_the_model() {
    let mut shell = Shell::demo(Demo::Plane, true);
    shell.press("1", 1);
    let above = shell.press("ArrowUp", 45);
    assert!((above.camera().eye() - Point3::new(0.0, 15.0, 0.0)).norm() < 1e-9);
    assert!((above.camera().right() - Vector3::x()).norm() < 1e-9);
    let behind = shell.press("ArrowUp", 45);
    assert!((behind.camera().up() + Vector3::y()).norm() < 1e-9);
    assert_eq!(behind.turn(), Isometry3::identity());
}

#[test]
fn a_key_goes_by_its_label_and_else_by_its_place() {
    let command = |meaning, position| Key { meaning, position, ..Key::default() }.command();
    for (meaning, position, as_on_a_us_keyboard) in [
        ("ц", "KeyW", "w"),
        ("У", "KeyE", "e"),
        ("ю", "Period", "."),
        // AZERTY
        ("z", "KeyW", "w"),
        ("w", "KeyZ", "w"),
        ("q", "KeyA", "a"),
        ("&", "Digit1", "1"),
        ("ç", "Digit9", "9"),
        ("-", "Digit6", "-"),
        // Dvorak, and an input method
        ("e", "KeyD", "e"),
        ("Process", "KeyG", "g"),
    ] {
        assert_eq!(command(meaning, position), Some(command(as_on_a_us_keyboard, "").unwrap()));
    }
    assert_eq!(command("u", "KeyF"), None, "Dvorak has an F of its own");
}

#[test]
fn flight_keeps_its_pace_through_the_focal_point() {
    let mut shell = Shell::demo(Demo::Plane, false);
    shell.press("1", 1);
    shell.press("f", 1);
    let stride = 15.0 - shell.press("w", 1).camera().eye().z;
    let beyond = *shell.press("w", 399).camera();
    assert!(beyond.eye().z < 0.0 && (15.0 - beyond.eye().z - 400.0 * stride).abs() < 1e-9);

    let turned = *shell.press("ArrowRight", 45).camera();
    assert!((turned.eye() - beyond.eye()).norm() < 1e-9 && turned.forward().x > 0.999_999);
    ["w", "d"].into_iter().for_each(|key| shell.hold(key));
    let moved = shell.wait(1.15).camera().eye() - turned.eye();
    assert!((moved - Vector3::new(31.0, 0.0, 31.0) * stride).norm() < 1e-6, "{moved}");
    shell.send(Event::FocusLost);
    let stopped = shell.view().camera().eye();
    assert_eq!(shell.wait(1.0).camera().eye(), stopped);
    assert!((shell.press("f", 1).camera().view_angle().degrees() - 30.0).abs() < 1e-9);
}

#[test]
fn a_flat_scene_zooms_about_the_pointer() {
    let mut shell = Shell::demo(Demo::Sprites, true);
    let under_pointer =
        |view: &View| view.camera().rays(Viewport::new(1024, 768).unwrap()).through(100.0, 200.0).0;
    let before = shell.view();
    shell.point(PointerEvent::Wheel { notches: 3.0, at: [100.0, 200.0] });
    let after = shell.wait(1.0);
    assert!((under_pointer(&after) - under_pointer(&before)).xy().norm() < 1e-9);
    assert!(after.camera().view_height() < 0.7 * before.camera().view_height());
    assert_eq!(shell.motion(), Motion::Still);
}

#[test]
fn sprites_stay_texel_for_pixel_at_any_size_and_after_any_pan() {
    let mut shell = Shell::demo(Demo::Sprites, false);
    let whole = shell.picture();
    shell.viewer.resize([301, 203]).unwrap();
    shell.point(PointerEvent::Down { id: 0, at: [10.0, 10.0], button: Button::Finger });
    shell.point(PointerEvent::Move { id: 0, at: [50.3, 10.2] });
    let part = shell.picture();
    let is_cut_at = |left: u32, top: u32| {
        (0..301 * 203).all(|at| {
            part.pixel(at % 301, at / 301) == whole.pixel(left + at % 301, top + at / 301)
        })
    };
    assert!(is_cut_at(321, 282));
}

#[test]
fn two_fingers_zoom_and_make_no_click() {
    let mut shell = Shell::demo(Demo::Plane, false);
    for (id, x) in [(1, 380.0), (2, 420.0)] {
        shell.point(PointerEvent::Down { id, at: [x, 300.0], button: Button::Finger });
    }
    shell.point(PointerEvent::Move { id: 1, at: [360.0, 300.0] });
    shell.point(PointerEvent::Move { id: 2, at: [440.0, 300.0] });
    assert!([1, 2].into_iter().all(|id| shell.point(PointerEvent::Up { id }).is_empty()));
    assert!((shell.view().camera().target_distance() - 7.5).abs() < 1e-9);
}

#[test]
fn a_click_on_a_scenes_object_gives_its_own_coordinates() {
    let text = "version = 1\nresolution = [100, 100]\n[camera]\nposition = [5, 0, 9]\nfocal_point = [5, 0, 0]\n\
        [[object]]\nshape = \"box\"\nscale = 2\nrotate = [0, 90, 0]\ntranslate = [5, 0, 0]\n";
    let document = Importer::default().document(Input::new("a", Format::Scene, text.as_bytes()));
    let mut shell =
        Shell::new(document.unwrap(), Start { is_scene_file: true, ..Start::default() });
    shell.point(PointerEvent::Down { id: 0, at: [50.0; 2], button: Button::Main });
    shell.point(PointerEvent::Up { id: 0 });
    let caption = "point 5,0,1; normal 0,0,1; object 1, part 1\n--at -0.5,0,0 --from -1,0,0";
    assert_eq!(shell.viewer.caption(), Some(caption));
}

#[test]
fn an_animation_plays_in_a_loop_as_loading_would_pose_it() {
    let posed = |animation, seconds| {
        Shell::new(
            card(Importer::default().with_animation(animation).with_time(seconds)),
            Start::default(),
        )
        .picture()
    };
    let mut shell = Shell::new(card(Importer::default().with_player(true)), Start::default());
    let rest = shell.picture();
    shell.wait(1.0);
    assert!(shell.picture() == rest && shell.viewer.caption() == Some("P plays its 2 animations"));
    shell.press("p", 1);
    shell.wait(2.5);
    assert!(shell.picture() == posed("Slide", 0.5) && shell.picture() != rest);
    shell.press("n", 1);
    shell.wait(1.5);
    shell.press("p", 1);
    shell.wait(1.0);
    assert!(shell.picture() == posed("Squash", 1.5) && shell.picture() != rest);
    assert!(shell.viewer.caption().unwrap().ends_with("Squash: --animation 1 --time 1.500"));
}

#[test]
fn the_look_outlasts_the_model_and_the_eye_a_reload() {
    let mut shell = Shell::demo(Demo::Plane, false);
    shell.press("g", 1);
    let moved = *shell.press("ArrowLeft", 5).camera();
    shell.viewer.reload(demo_document(Demo::Plane), true).unwrap();
    assert_eq!(*shell.view().camera(), moved);
    shell.viewer.switch_to(card(Importer::default()), Start::default()).unwrap();
    assert_eq!(shell.viewer.is_on(Command::ToggleGrid), Some(true));
    assert_eq!(shell.view().camera().eye(), Point3::new(0.0, 0.0, 9.0));
}

#[test]
fn a_click_says_when_artwork_could_not_reach_it() {
    let text = "version = 1\nresolution = [100, 100]\n[[object]]\nshape = \"box\"\n";
    let document = Importer::default().document(Input::new("a", Format::Scene, text.as_bytes()));
    let mut shell = Shell::new(document.unwrap(), Start::default());
    for (key, is_exposed) in [("1", true), ("c", false)] {
        shell.press(key, 1);
        shell.wait(1.0);
        shell.point(PointerEvent::Down { id: 0, at: [50.0; 2], button: Button::Main });
        let requests = shell.point(PointerEvent::Up { id: 0 });
        assert!(
            matches!(&requests[..], [Request::Inspected(spot)] if spot.is_exposed == is_exposed)
        );
    }
}

#[test]
fn a_model_that_grows_from_nothing_is_framed_at_its_full_size() {
    let mut gltf: serde_json::Value = serde_json::from_slice(CARD).unwrap();
    gltf["nodes"][0]["scale"] = [0, 0, 0].into();
    gltf["animations"][0]["channels"][0]["target"]["path"] = "scale".into();
    // The animation's two values are now the card's last two corners: (1, 1, 0) and (1, −1, 0).
    gltf["bufferViews"][2]["byteOffset"] = 24.into();
    let text = gltf.to_string();
    let input = Input::new("card.gltf", Format::Gltf, text.as_bytes());
    let mut shell = Shell::new(
        Importer::default().with_player(true).document(input).unwrap(),
        Start::default(),
    );
    shell.viewer.resize([64, 48]).unwrap();
    let empty = shell.picture();
    shell.press("p", 1);
    shell.wait(0.1);
    assert!(shell.picture() != empty && !shell.viewer.is_flat());
}
