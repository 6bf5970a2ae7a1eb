use serde_json::json;

use super::{File, TRIANGLE};
use crate::support::*;

fn animate(file: &mut File, node: usize, path: &str, interpolation: &str, output: usize) {
    let input = file.floats("SCALAR", &[1.0, 3.0]);
    file.json["animations"] = json!([{
        "channels": [{"sampler": 0, "target": {"node": node, "path": path}}],
        "samplers": [{"input": input, "output": output, "interpolation": interpolation}],
    }]);
}

fn positions_at(file: &File, seconds: f64) -> Vec<f32> {
    let mut asset = file.read().unwrap();
    // Each pose starts afresh.
    asset.pose(Some(0), 2.5).unwrap();
    asset.pose(Some(0), seconds).unwrap();
    asset.merged_mesh().unwrap().positions.as_flattened().into()
}

#[test]
fn keys_are_stepped_blended_or_splined_and_hold_at_the_ends() {
    // The spline is x = s³, where s = t − 1: its slopes are 0 and 12.
    for (interpolation, xs, wanted) in [
        ("STEP", &[0.0, 8.0][..], 0.0),
        ("LINEAR", &[0.0, 8.0], 2.0),
        ("CUBICSPLINE", &[99.0, 0.0, 0.0, 12.0, 8.0, 99.0], 0.125),
    ] {
        let mut file = File::new();
        let output =
            file.floats("VEC3", &xs.iter().flat_map(|&x| [x, 0.0, 0.0]).collect::<Vec<_>>());
        animate(&mut file, 0, "translation", interpolation, output);
        assert_near(
            &[-1.0, 1.5, 3.0, 9.0].map(|time| positions_at(&file, time)[0]),
            &[0.0, wanted, 8.0, 8.0],
        );
        assert_eq!(file.read().unwrap().animations[0].duration, 3.0);
    }
}

#[test]
fn rotations_turn_evenly_the_short_way() {
    let (mut file, (sine, cosine)) = (File::new(), 60_f32.to_radians().sin_cos());
    let output = file.floats("VEC4", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, -sine, -cosine]);
    animate(&mut file, 0, "rotation", "LINEAR", output);
    assert_near(&positions_at(&file, 1.5)[3..6], &[sine, cosine, 0.0]);
}

#[test]
fn morphs_come_before_the_skin_which_ignores_its_own_node() {
    let mut file = File::new();
    let target = file.floats("VEC3", &TRIANGLE);
    let joints = file.accessor("VEC4", 5121, 3, &[0, 0, 0, 0, 1, 9, 0, 0, 0, 1, 0, 0]);
    let weights =
        file.floats("VEC4", &[1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.25, 0.25, 0.0, 0.0]);
    let moved = |x| [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, x, 0.0, 0.0, 1.0];
    let bindings = file.floats("MAT4", [moved(0.0), moved(-1.0)].as_flattened());
    *file.primitive() = json!({"attributes": {"POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights}, "targets": [{"POSITION": target}]});
    file.json["meshes"][0]["weights"] = json!([1]);
    file.json["skins"] = json!([{"joints": [1, 2], "inverseBindMatrices": bindings}]);
    file.json["nodes"] = json!([
        {"mesh": 0, "skin": 0, "translation": [50, 0, 0]},
        {"children": [2], "translation": [0, 0, 5]},
        {"translation": [1, 0, 0], "scale": [3, 3, 3]},
    ]);
    file.json["scenes"][0]["nodes"] = json!([0, 1]);
    let rest = file.read().unwrap().merged_mesh().unwrap().positions.clone();
    assert_near(rest.as_flattened(), &[0.0, 0.0, 5.0, 4.0, 0.0, 5.0, -1.0, 4.0, 5.0]);

    let output = file.floats("SCALAR", &[0.0, 1.0]);
    animate(&mut file, 0, "weights", "LINEAR", output);
    assert_near(&positions_at(&file, 2.0)[3..6], &[2.5, 0.0, 5.0]);
    file.json["skins"][0]["joints"] = json!([1]);
    assert_fails(file.read(), &["JOINTS_0: there is no joint 1"]);
}

#[test]
fn nodes_that_share_a_morphed_mesh_have_their_own_weights() {
    let mut file = File::new();
    file.primitive()["targets"] = json!([{"POSITION": 0}]);
    (file.json["nodes"], file.json["scenes"]) =
        (json!([{"mesh": 0}, {"mesh": 0, "weights": [2]}]), json!([]));
    assert_eq!(signed_areas(&file.read().unwrap().merged_mesh().unwrap()), [0.5, 4.5]);
}

#[test]
fn only_bones_move_a_skin_and_its_faces_keep_their_fronts() {
    let mut file = File::new();
    let joints = file.accessor("VEC4", 5121, 3, &[0; 12]);
    let weights = file.floats("VEC4", &[0.25; 12]);
    file.primitive()["attributes"] =
        json!({"POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights});
    (file.json["skins"], file.json["scenes"]) = (json!([{"joints": [1]}]), json!([]));
    for (key, value, mirror) in [
        ("scale", [0.0; 3], 1.0),
        ("scale", [-1.0, 0.0, 1.0], 1.0),
        ("translation", [1e9; 3], -1.0),
    ] {
        file.json["nodes"] = json!([{"mesh": 0, "skin": 0, key: value, "children": [2]}, {"scale": [mirror, 1, 1], "translation": [5e8, 0, 0]}, {}]);
        let asset = file.read().unwrap();
        let mesh = asset.merged_mesh().unwrap();
        assert_eq!(
            (mesh.origin[0] + f64::from(mesh.positions[1][0]), signed_areas(&mesh)),
            (5e8 + mirror, vec![0.5])
        );
    }
}

#[test]
fn weights_must_be_as_many_as_the_targets() {
    let mut file = File::new();
    file.primitive()["targets"] = json!([{"POSITION": 0}]);
    let output = file.floats("SCALAR", &[0.0; 4]);
    animate(&mut file, 0, "weights", "LINEAR", output);
    assert_fails(
        file.read(),
        &["animations[0].channels[0]: its 2 times do not go with its 4 numbers"],
    );
}
