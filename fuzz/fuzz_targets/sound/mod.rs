//! What every reader of `graver-formats` must hold to.

use graver_formats::{Asset, Format, MemoryResolver, Reader};
use graver_scene::{Importer, Input};

/// Larger models are read, but are too slow to write and to draw on every try.
const MOST_VERTICES: usize = 2000;

fn read(name: &str, bytes: &[u8]) -> Result<Asset, graver_formats::Error> {
    let (files, format) = (MemoryResolver::default(), Format::of(name).unwrap());
    Reader::default().with_resolver(&files).with_unpack_limit(16 << 20).read(name, format, bytes)
}

/// Any bytes give an error that names the file, or an asset that can be posed, written and drawn.
pub fn check(name: &str, bytes: &[u8]) {
    let mut asset = match read(name, bytes) {
        Ok(asset) => asset,
        Err(error) => {
            let text = error.to_string();
            return assert!(text.starts_with(name) && !text.contains(char::is_control), "{text}");
        }
    };
    for mesh in &asset.meshes {
        let triples = [&mesh.positions, &mesh.normals].map(|it| it.as_flattened());
        let others =
            [mesh.uvs.as_flattened(), mesh.colors.as_flattened(), mesh.tangents.as_flattened()];
        assert!(triples.into_iter().chain(others).flatten().all(|number| number.is_finite()));
    }
    let size = |mesh: &graver_formats::Mesh| mesh.positions.len() + mesh.triangles.len();
    if asset.instances().iter().map(|it| size(&asset.meshes[it.mesh])).sum::<usize>()
        > MOST_VERTICES
    {
        return;
    }
    match asset.merged_mesh() {
        Ok(mesh) => {
            let mut written = Vec::new();
            asset.write_ply(&mut written, "").unwrap();
            // Only a model at the very end of `f32`'s range can lose anything.
            let again = read("again.ply", &written).unwrap();
            assert!(
                again.meshes[0].triangles.len() == mesh.triangles.len()
                    || !again.warnings.is_empty()
            );
        }
        Err(error) => assert!(error.to_string().contains("not finite"), "{error}"),
    }
    if !asset.animations.is_empty() {
        _ = asset.pose(Some(asset.animations.len() - 1), 0.3);
    }
    let (files, format) = (MemoryResolver::default(), graver_scene::Format::of(name).unwrap());
    let importer = Importer::default().with_resolver(&files);
    // A model may be refused for its size or its camera.
    _ = importer.summary(Input::new(name, format, bytes));
    if let Ok(mut document) = importer.with_camera("0").document(Input::new(name, format, bytes)) {
        document.size = [12, 9];
        _ = document.render();
    }
}
