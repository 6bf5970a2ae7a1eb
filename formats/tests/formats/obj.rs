//! OBJ and MTL, with `tobj` as the other reader.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use graver_formats::{
    Asset, Format, Image, Map, MapKind, Material, MemoryResolver, Mesh, Part, Reader,
};

const HOUSE: &str = "mtllib house.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n\
    vt 0 0\nvt 1 0\nvt 0.5 0.5\nvn 0 0 1\nf 1 2 4\n\
    usemtl wall\nf 1/1/1 2/2/1 3/3/1\nl 1 3\nusemtl roof\nf 1/3 3/1 4/2\np 2\n";
const LIBRARY: &str = "newmtl wall\nKd 0 0 0\nKs 1 1 1\nNs 0\nPr 0.5\n\
    map_Kd -s 2 3 brick.png\nmap_d brick.png\n\
    newmtl roof\nKd 0.5 0 0\nd 0.25\nbump -bm 2 brick.png\n\
    newmtl unused\nmap_Kd spare.png\n";

fn files() -> MemoryResolver {
    (MemoryResolver::default().with_file("house.mtl", LIBRARY.as_bytes()))
        .with_file("brick.png", b"bricks")
        .with_file("spare.png", b"")
}

fn read(text: &[u8]) -> Asset {
    Reader::default().with_resolver(&files()).read("house.obj", Format::Obj, text).unwrap()
}

#[test]
fn materials_are_read_as_their_exporters_meant_them() {
    let asset = read(HOUSE.as_bytes());
    let [wall, roof] = &asset.materials[..] else { panic!("{:?}", asset.materials) };
    assert_eq!((wall.color, wall.specular), (None, Some([0.0; 3])));
    let maps: Vec<_> = wall.maps.iter().map(|map| (map.kind, map.scale)).collect();
    assert_eq!(maps, [(MapKind::Color, [2.0, 3.0])]);
    assert_eq!((roof.color, roof.opacity), (Some([0.5, 0.0, 0.0]), 0.25));
    assert_eq!(roof.map(MapKind::Bump).map(|map| (map.image, map.strength)), Some((0, 2.0)));
    assert_eq!(asset.images.len(), 1);
    assert_eq!(*asset.images[0].read(&files()).unwrap(), *b"bricks");
}

#[test]
fn what_is_written_reads_back_the_same_with_each_position_once() {
    let (asset, mut text, mut library) = (read(HOUSE.as_bytes()), Vec::new(), Vec::new());
    assert!(asset.meshes[0].positions.len() > 4);
    asset.write_obj(&mut text, Some(Path::new("house.mtl"))).unwrap();
    assert_eq!(read(&text).meshes, asset.meshes);
    asset.write_mtl(&mut library, "").unwrap();
    assert!(String::from_utf8(library).unwrap().contains("Pr 0.5\n"));
}

#[test]
fn another_reader_gets_the_meshes_and_materials_of_an_asset_made_in_code() {
    let folder = tempfile::tempdir().unwrap();
    let (image, out) = (folder.path().join("oak.png"), folder.path().join("out"));
    fs::write(&image, "").and_then(|()| fs::create_dir(&out)).unwrap();
    let mut oak = Material::new("oak");
    oak.color = Some([0.5, 0.25, 0.0]);
    oak.maps.push(Map::new(MapKind::Color, 0));
    let plain = Mesh::new(vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], vec![[0, 1, 2]]);
    let mut wooden = plain.clone();
    wooden.origin = [0.0, 0.0, 5.0];
    wooden.uvs = vec![[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]];
    wooden.parts = vec![Part::new(Some(0), 0..1)];
    let mut asset = Asset::from(plain);
    asset.meshes.push(wooden);
    asset.materials.push(oak);
    asset.images.push(Image::new(image));
    asset.write_obj(File::create(out.join("a.obj")).unwrap(), Some(Path::new("a.mtl"))).unwrap();
    asset.write_mtl(File::create(out.join("a.mtl")).unwrap(), &out).unwrap();

    let (models, materials) = tobj::load_obj(out.join("a.obj"), &tobj::GPU_LOAD_OPTIONS).unwrap();
    let last = &models.last().unwrap().mesh;
    assert_eq!(models.iter().map(|model| model.mesh.indices.len()).sum::<usize>(), 6);
    assert!(last.positions.ends_with(&[0.0, 0.0, 5.0, 1.0, 0.0, 5.0, 0.0, 1.0, 5.0]));
    assert!(last.texcoords.ends_with(&[0.0, 0.0, 1.0, 0.0, 0.0, 1.0]));
    let oak = &materials.unwrap()[last.material_id.unwrap()];
    assert_eq!(oak.diffuse, Some([0.5, 0.25, 0.0]));
    assert_eq!(oak.diffuse_texture.as_deref(), Some("../oak.png"));
}

#[test]
fn named_files_are_listed_whatever_the_geometry() {
    let damaged = HOUSE.replace("v 1 0 0", "v oops");
    for text in [damaged.clone(), format!("\u{feff}{}", damaged.replace('\n', "\r"))] {
        let files = files();
        let reader = Reader::default().with_resolver(&files);
        let mut named = reader.named_files("house.obj", Format::Obj, text.as_bytes());
        named.dedup();
        assert_eq!(named, ["house.mtl", "brick.png", "spare.png"].map(PathBuf::from));
    }
}

#[test]
fn a_library_is_listed_whatever_the_encoding_of_its_name() {
    let files = MemoryResolver::default().with_file("é.mtl", b"");
    let utf16: Vec<_> = "\u{feff}mtllib é.mtl".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for text in [&b"mtllib caf\xe9.mtl"[..], &utf16] {
        let reader = Reader::default().with_resolver(&files);
        let loaded = reader.read("a.obj", Format::Obj, text).unwrap();
        assert_eq!(loaded.files.len(), 1);
        assert_eq!(reader.named_files("a.obj", Format::Obj, text), loaded.files);
    }
}

#[test]
fn an_edited_material_is_written_with_its_other_keys() {
    let (mut asset, mut library) = (read(HOUSE.as_bytes()), Vec::new());
    asset.materials[0].color = Some([0.0, 0.5, 1.0]);
    asset.materials[0].maps[0].scale = [4.0, 5.0];
    asset.materials[1].opacity = 1.0;
    asset.materials[1].maps.clear();
    asset.write_mtl(&mut library, "").unwrap();
    let library = String::from_utf8(library).unwrap();
    for kept in ["Kd 0 0.5 1\n", "Pr 0.5\n", "map_Kd -s 4 5 1 brick.png\n", "map_d brick", "d 1\n"]
    {
        assert!(library.contains(kept), "{kept} is not in {library}");
    }
    assert!(!library.contains("bump") && library.matches("map_Kd").count() == 1);
}

#[test]
fn objects_and_groups_are_written_once_each_whatever_their_materials() {
    let asset = read(
        b"mtllib house.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nusemtl roof\nf 1 2 3\n\
        o barn\ng east\nusemtl wall\nf 1 2 4\nusemtl roof\nf 1 3 4\nl 1 2\n\
        o shed\ng west\nusemtl wall\nf 2 3 4\n",
    );
    let mut twice = asset.clone();
    twice.meshes.push(Mesh::new(vec![[5.0; 3], [6.0; 3], [5.0, 6.0, 7.0]], vec![[0, 1, 2]]));
    let merged = twice.merged_mesh().unwrap();
    let last = merged.groups.last().unwrap();
    assert_eq!((&last.object, &last.triangles), (&None, &(4..5)));

    let mut text = Vec::new();
    asset.write_obj(&mut text, None).unwrap();
    let text = String::from_utf8(text).unwrap();
    let elements = "usemtl roof\nf 1 2 3\no barn\ng east\nf 1 3 4\nl 1 2\nusemtl wall\nf 1 2 4\n\
        o shed\ng west\nf 2 3 4\n";
    assert!(text.ends_with(elements), "{text}");
}
