use serde_json::json;

use crate::support::*;

#[test]
fn json_has_every_key_of_the_contract() {
    let folder = Folder::new();
    let quad =
        "mtllib m.mtl\nv 1 1 5\nv 5 1 5\nv 5 4 5\nv 1 4 5\nv 9 9 9\nusemtl clay\nf 1 2 3 4\n";
    folder.write("quad.obj", quad);
    folder.write("m.mtl", "newmtl clay\nKd 0.25 0.5 0.75\nmap_Kd maps/a.png\n");
    let mut found = folder.info("quad.obj");
    assert_says(found["warnings"][0]["message"].take().as_str().unwrap(), "maps/a.png");
    let wanted = json!({
        "triangles": 2, "vertices": 5, "lines": 0, "points": 0, "area": 12.0,
        "bounds": [[1.0, 1.0, 5.0], [5.0, 4.0, 5.0]], "uv_bounds": null, "has_colors": false,
        "closed": false, "volume": null,
        "materials": [{ "name": "clay", "diffuse": [0.25, 0.5, 0.75], "opacity": 1.0,
                        "textures": [{ "path": "maps/a.png", "found": false }] }],
        "warnings": [{ "file": "m.mtl", "line": 3, "message": null, "count": 1 }],
        "format": "obj", "unit": null, "nodes": [], "cameras": [], "animations": [], "groups": [],
    });
    assert_eq!(found, wanted);
}

#[test]
fn a_closed_mesh_has_a_volume() {
    let folder = Folder::new();
    let found = folder.info("cube.obj");
    assert_eq!((&found["closed"], &found["volume"]), (&json!(true), &json!(8.0)));
    assert_says(&text(&folder.succeed("info cube.obj")), "volume     8\n");
}

#[test]
fn completions_know_the_flags() {
    assert_says(&text(&Folder::new().succeed("completions bash")), "--camera-zoom-factor");
}
