use graver_formats::{Format, Lens, LightKind, MemoryResolver, Reader};
use meshoptimizer_rs::codec;
use serde_json::json;

use super::{File, TRIANGLE, bytes_of};
use crate::support::*;

#[test]
fn accessors_of_any_layout_read_as_the_gltf_crate_has_them() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..100 {
        let (mut file, count) = (File::new(), random.usize(3..200));
        let ((uv_type, uv_size), (index_type, index_size)) = (
            random.choice([(5121, 2), (5123, 4)]).unwrap(),
            random.choice([(5121, 1), (5123, 2), (5125, 4)]).unwrap(),
        );
        let (lead, stride) = (4 * random.usize(..3), 16 + 4 * random.usize(..3));
        let numbers: Vec<f32> = (0..(lead + count * stride) / 4).map(|_| random.f32()).collect();
        let view = file.view(&bytes_of(&numbers));
        file.json["bufferViews"][view]["byteStride"] = json!(stride);
        let mut interleaved = |offset, shape, component| {
            let accessor = json!({"bufferView": view, "byteOffset": lead + offset, "type": shape, "count": count, "componentType": component, "normalized": component != 5126});
            file.push("accessors", accessor)
        };
        let (positions, uvs) =
            (interleaved(0, "VEC3", 5126), interleaved(16 - uv_size, "VEC2", uv_type));
        let indices: Vec<u8> = (0..3 * random.usize(1..90))
            .flat_map(|_| random.usize(..count).to_le_bytes()[..index_size].to_vec())
            .collect();
        let indices = file.accessor("SCALAR", index_type, indices.len() / index_size, &indices);
        let [changed, values] = [file.view(&[0, 2]), file.view(&bytes_of(&TRIANGLE[3..]))];
        file.json["accessors"][positions]["sparse"] = json!({"count": 2, "indices": {"bufferView": changed, "componentType": 5121}, "values": {"bufferView": values}});
        *file.primitive() =
            json!({"attributes": {"POSITION": positions, "TEXCOORD_0": uvs}, "indices": indices});

        let theirs = gltf::Gltf::from_slice_without_validation(&file.glb()).unwrap();
        let primitive = theirs.meshes().next().unwrap().primitives().next().unwrap();
        let reader = primitive.reader(|_| theirs.blob.as_deref());
        let positions: Vec<_> = reader.read_positions().unwrap().collect();
        let uvs: Vec<_> = reader.read_tex_coords(0).unwrap().into_f32().collect();
        let mesh = &file.read().unwrap().meshes[0];
        assert_eq!(3 * mesh.triangles.len(), reader.read_indices().unwrap().into_u32().len());
        for (&ours, index) in
            mesh.triangles.as_flattened().iter().zip(reader.read_indices().unwrap().into_u32())
        {
            let [u, v] = uvs[index as usize];
            assert_eq!(mesh.positions[ours as usize], positions[index as usize]);
            assert_near(&mesh.uvs[ours as usize], &[u, 1.0 - v]);
        }
    }
}

#[test]
fn quantized_values_and_colours_are_converted() {
    let mut file = File::new();
    let shorts: Vec<u8> =
        [0_i16, 0, 0, -300, 0, 0, 0, 7, 0].into_iter().flat_map(i16::to_le_bytes).collect();
    let positions = file.accessor("VEC3", 5122, 3, &shorts);
    let normals = file.accessor("VEC3", 5120, 3, &[0, 0, 127, 0, 128, 0, 0, 0, 0]);
    file.json["accessors"][normals]["normalized"] = json!(true);
    let colors = file.floats("VEC3", &[0.214_041; 9]);
    file.primitive()["attributes"] =
        json!({"POSITION": positions, "NORMAL": normals, "COLOR_0": colors});
    let mesh = &file.read().unwrap().meshes[0];
    assert_eq!(
        (mesh.positions[1], &mesh.normals[..2]),
        ([-300.0, 0.0, 0.0], &[[0.0, 0.0, 1.0], [0.0, -1.0, 0.0]][..])
    );
    assert_eq!(mesh.missing_normals, [2]);
    assert_near(&mesh.colors[0], &[0.5, 0.5, 0.5, 1.0]);
}

#[test]
fn every_mode_gives_its_elements_and_primitives_share_a_mesh() {
    let mut file = File::new();
    let zigzag = file.floats("VEC3", &[0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 1.0, 0.0, 0.0]);
    let round = file.accessor("SCALAR", 5121, 4, &[0, 1, 3, 2]);
    let primitives =
        [0, 1, 2, 3, 4, 5].map(|mode| json!({"attributes": {"POSITION": zigzag}, "mode": mode}));
    let others = [
        json!({"attributes": {"POSITION": zigzag}, "mode": 6.0, "indices": round}),
        json!({"attributes": {}}),
    ];
    file.json["meshes"][0]["primitives"] = json!([&primitives[..], &others].concat());
    let mesh = &file.read().unwrap().meshes[0];
    let counts: Vec<_> =
        mesh.parts.iter().map(|it| [it.points.len(), it.lines.len(), it.triangles.len()]).collect();
    assert_eq!(
        counts,
        [[4, 0, 0], [0, 2, 0], [0, 4, 0], [0, 3, 0], [0, 0, 1], [0, 0, 2], [0, 0, 2]]
    );
    assert_eq!((signed_areas(mesh), &mesh.smoothing_groups[..]), (vec![0.5; 5], &[Some(0); 5][..]));
    assert_eq!(mesh.lines[5], [11, 8]);
}

#[test]
fn nodes_are_instances_and_scenes_choose_among_them() {
    let mut file = File::new();
    let moves = file.floats("VEC3", &[0.0, 0.0, 1.0, 0.0, 0.0, 2.0]);
    file.json["nodes"] = json!([
        {"mesh": 0, "scale": [-1, 1, 1], "camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}},
        {"children": [0, 3], "matrix": [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 10, 0, 0, 1]},
        {"mesh": 0, "rotation": [0, 0, 1, 1], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": moves}}}},
        {"mesh": 0, "scale": [0, 0, 0]},
    ]);
    (file.json["scenes"], file.json["scene"]) =
        (json!([{"nodes": [2]}, {"nodes": [1], "name": "b"}]), json!(1));
    file.json["cameras"] = json!([{"type": "orthographic", "orthographic": {"xmag": 3, "ymag": 2, "znear": 1, "zfar": 5}}]);
    file.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [{"type": "spot", "intensity": 4, "spot": {"outerConeAngle": 0.5}}]}});
    let asset = file.read().unwrap();
    let merged = asset.merged_mesh().unwrap();
    assert_eq!((merged.positions[1], signed_areas(&merged)), ([8.0, 0.0, 0.0], vec![2.0]));
    assert_eq!(
        (asset.meshes.len(), asset.nodes[1].camera, asset.nodes[1].light),
        (1, Some(0), Some(0))
    );
    assert_eq!(
        (asset.cameras[0].lens, asset.cameras[0].aspect),
        (Lens::Orthographic(4.0), Some(1.5))
    );
    assert_eq!(
        (asset.lights[0].kind, asset.lights[0].intensity),
        (LightKind::Spot([0.0, 0.5]), 4.0)
    );

    let first =
        Reader::default().with_scene(0).read("a.glb", Format::Gltf, &file.glb()[..]).unwrap();
    let positions = &first.merged_mesh().unwrap().positions;
    assert_near([positions[1], positions[4]].as_flattened(), &[0.0, 1.0, 1.0, 0.0, 1.0, 2.0]);
}

#[test]
fn buffers_come_from_chunks_files_and_data_uris_however_the_json_is_saved() {
    let file = File::new();
    let wanted = file.read().unwrap().meshes;
    let escaped: String = file.binary.iter().map(|byte| format!("%{byte:02X}")).collect();
    let base64 =
        "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA";
    for text in savings(&file.text(base64))
        .into_iter()
        .chain([file.text(&format!("data:,{escaped}")).into()])
    {
        assert_eq!(read("a.gltf", text).unwrap().meshes, wanted);
    }
    let files = MemoryResolver::default().with_file("in/my dätä/a.bin", file.binary.clone());
    let reader = Reader::default().with_resolver(&files);
    for uri in ["my%20d%C3%A4t%C3%A4/a.bin", "my dätä\\a.bin"] {
        let asset =
            reader.read("in/a.gltf", Format::Gltf, Trickle(file.text(uri).as_bytes())).unwrap();
        assert_eq!((&asset.meshes, asset.files.len()), (&wanted, 1));
        assert_eq!(
            reader.named_files("in/a.gltf", Format::Gltf, file.text(uri).as_bytes()),
            asset.files
        );
    }
}

#[test]
fn meshopt_and_draco_streams_unpack_within_the_limit() {
    let mut meshopt = File::new();
    let packed = codec::encode_vertex_buffer(
        &bytes_of(&TRIANGLE),
        3,
        12,
        Default::default(),
        &mut Default::default(),
    )
    .unwrap();
    meshopt.binary.fill(0xFF);
    meshopt.view(&packed);
    meshopt.json["bufferViews"][0]["extensions"] = json!({"KHR_meshopt_compression":
        {"buffer": 0, "byteOffset": 36, "byteLength": packed.len(), "byteStride": 12, "count": 3, "mode": "ATTRIBUTES"}});

    let (mut source, mut positions) = (draco_core::Mesh::new(), draco_core::PointAttribute::new());
    positions.init(
        draco_core::GeometryAttributeType::Position,
        3,
        draco_core::DataType::Float32,
        false,
        3,
    );
    positions.buffer_mut().write(0, &bytes_of(&TRIANGLE));
    source.add_attribute(positions);
    source.set_num_faces(1);
    source.set_face(draco_core::FaceIndex(0), [0_u32, 1, 2].map(Into::into));
    let (mut encoder, mut packed) =
        (draco_core::MeshEncoder::new(), draco_core::EncoderBuffer::new());
    encoder.set_mesh(source);
    encoder.encode(&draco_core::EncoderOptions::new(), &mut packed).unwrap();
    let mut draco = File::new();
    draco.json["accessors"][0]["bufferView"] = json!(null);
    let view = draco.view(packed.data());
    draco.primitive()["extensions"] =
        json!({"KHR_draco_mesh_compression": {"bufferView": view, "attributes": {"POSITION": 0}}});

    for mut file in [meshopt, draco] {
        assert_eq!(signed_areas(&file.read().unwrap().meshes[0]), [0.5]);
        assert_fails(
            Reader::default().with_unpack_limit(20).read("a.glb", Format::Gltf, &file.glb()[..]),
            &["the limit"],
        );
        file.binary[36] ^= 0xFF;
        assert_fails(file.read(), &["stream is damaged"]);
    }
}
