//! 3MF, as its specification and the slicers have it.

use std::io::{Cursor, Write};

use graver_formats::{Asset, Error, Format, Material, Mesh, Part, Reader, Unit, Up, Wrap};

use crate::support::*;

const MESH: &str = r#"<mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="2" y="0" z="0"/>
<vertex x="2" y="1" z="0"/><vertex x="0" y="1" z="0"></vertex></vertices>
<triangles><triangle v1="0" v2="1" v3="2"/><triangle v1="0" v2="2" v3="3"/></triangles></mesh>"#;
const ITEM: &str = r#"<item objectid="1"/>"#;

fn model(resources: &str, build: &str) -> String {
    format!(
        r#"<?xml version="1.0"?>
<model xmlns:p="http://schemas.microsoft.com/3dmanufacturing/production/2015/06" requiredextensions="p">
<resources>{resources}</resources><build>{build}</build></model>
"#
    )
}

fn plain() -> String {
    model(&format!(r#"<object id="1">{MESH}</object>"#), ITEM)
}

fn package(root: impl AsRef<[u8]>, others: &[(&str, &str)]) -> Vec<u8> {
    let relationships = r#"<Relationships><Relationship Type="a/thumbnail" Target="/a.png"/>
<Relationship Type="a/3dmodel" Target="/3D/Main.model"/></Relationships>"#;
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let others = others.iter().map(|&(name, text)| (name, text.as_bytes()));
    for (name, bytes) in
        others.chain([("_rels/.rels", relationships.as_bytes()), ("3D/main.model", root.as_ref())])
    {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn open(root: impl AsRef<[u8]>) -> Result<Asset, Error> {
    read("a.3mf", package(root, &[]))
}

#[test]
fn components_in_other_parts_are_placed_and_units_are_only_reported() {
    let components = r#"<object id="7" name="Tom &amp; Co"><components>
<component p:path="/3D/Objects/a.model" objectid="1" transform="0 1 0 -1 0 0 0 0 1 5 0 0"/>
<component p:path="/3D/Objects/a.model" objectid="1" transform="-1 0 0 0 1 0 0 0 1 0 0 0"/>
</components></object>"#;
    let root = model(
        &format!(r#"{components}<object id="1">{MESH}</object>"#),
        r#"<item objectid="7" transform="1 0 0 0 1 0 0 0 1 0 0 9"/>"#,
    );
    let root = root.replace("<model", r#"<model unit="inch""#);
    let asset = read("a.3mf", package(root, &[("3D/Objects/a.model", &plain())])).unwrap();
    assert_eq!((asset.unit, asset.up, asset.meshes.len()), (Some(Unit::Inch), Up::Z, 1));
    assert_eq!(asset.nodes[0].name, "Tom & Co");
    let merged = asset.merged_mesh().unwrap();
    assert_eq!([merged.positions[2], merged.positions[6]], [[4.0, 2.0, 9.0], [-2.0, 1.0, 9.0]]);
    assert_eq!(signed_areas(&merged), [1.0; 4]);
    assert_eq!(open(plain()).unwrap().unit, Some(Unit::Millimeter));
}

#[test]
fn xml_reads_the_same_however_it_is_saved() {
    let habits = [
        plain().replace('"', "'"),
        plain().replace(r#"x="2""#, r#"x = " 2,0 ""#),
        plain().replace("<build>", "<!-- <item/> --><build>"),
    ];
    for variant in savings(&plain()).into_iter().chain(habits.map(String::into_bytes)) {
        assert_eq!(open(&variant).unwrap(), open(plain()).unwrap(), "{variant:?}");
    }
}

#[test]
fn triangles_choose_materials_colours_and_textures() {
    let groups = r##"<basematerials id="2"><base name="a" displaycolor="#FF000000"/><base name="b" displaycolor="#0000FF33"/></basematerials>
<m:colorgroup id="3"><m:color color="#00FF00"/><m:color color="#000000FF"/></m:colorgroup>
<m:texture2d id="4" path="/3D/t.png" tilestylev="mirror"/>
<m:texture2dgroup id="5" texid="4"><m:tex2coord u="0.5" v="0.25"/><m:tex2coord u="1" v="1"/></m:texture2dgroup>"##;
    let with = |choice: &str| {
        let mesh = MESH.replace(r#"v3="2""#, &format!(r#"v3="2" {choice}"#));
        let root =
            model(&format!(r#"{groups}<object id="1" pid="2" pindex="0">{mesh}</object>"#), ITEM);
        read("a.3mf", package(root, &[("3D/t.png", "picture")]))
    };
    let based = with(r#"p1="1""#).unwrap();
    assert_eq!(based.meshes[0].parts, [Part::new(Some(0), 0..1), Part::new(Some(1), 1..2)]);
    assert_eq!(based.meshes[0].triangles, [[0, 2, 3], [0, 1, 2]]);
    assert_eq!(
        (based.materials[0].color, based.materials[0].opacity, based.materials[1].opacity),
        (Some([1.0, 0.0, 0.0]), 1.0, 0.2)
    );

    let (green, black) = ([0.0, 1.0, 0.0, 1.0], [0.0, 0.0, 0.0, 1.0]);
    assert_eq!(with(r#"pid="3" p1="0""#).unwrap().meshes[0].triangle_colors, [Some(green), None]);
    let blended = &with(r#"pid="3" p1="0" p2="1" p3="0""#).unwrap().meshes[0];
    assert_eq!(corners(blended, &blended.colors), [[green, black, green], [[1.0; 4]; 3]]);

    let textured = with(r#"pid="5" p1="0" p2="1" p3="1""#).unwrap();
    let (mesh, map) = (&textured.meshes[0], &textured.materials[2].maps[0]);
    assert_eq!(corners(mesh, &mesh.uvs)[1], [[0.5, 0.25], [1.0; 2], [1.0; 2]]);
    assert_eq!(
        (map.sampler.wrap, textured.images[0].embedded.as_deref()),
        ([Wrap::Repeat, Wrap::Mirror], Some(&b"picture"[..]))
    );
    assert_fails(with(r#"pid="3" p1="2""#), &["object 1: there is no property 2"]);
}

#[test]
fn what_a_slicer_does_not_print_is_left_out() {
    let prusa = r#"<config><object id="1"><volume firstid="0" lastid="0"><metadata key="volume_type" value="ParameterModifier"/></volume>
<volume firstid="1" lastid="1"><metadata key="volume_type" value="ModelPart"/></volume></object></config>"#;
    let asset =
        read("a.3mf", package(plain(), &[("Metadata/Slic3r_PE_model.config", prusa)])).unwrap();
    assert_eq!(
        (&asset.meshes[0].positions[..], asset.notes.len()),
        (&[[0.0; 3], [2.0, 1.0, 0.0], [0.0, 1.0, 0.0]][..], 1)
    );

    let objects = format!(
        r#"<object id="2">{MESH}</object><object id="3">{MESH}</object>
<object id="1"><components><component objectid="2"/><component objectid="3"/></components></object>"#
    );
    let bambu = r#"<config><object id="1"><part id="2" subtype="normal_part"/><part id="3" subtype="negative_part"/></object></config>"#;
    let asset =
        read("a.3mf", package(model(&objects, ITEM), &[("Metadata/model_settings.config", bambu)]))
            .unwrap();
    assert_eq!((asset.instances().len(), asset.notes.len()), (1, 1));
}

#[test]
fn bad_files_are_refused_with_their_part_and_cause() {
    for (from, to, cause) in [
        (r#"v3="3""#, r#"v3="4""#, "there is no vertex 4"),
        (r#"x="2""#, r#"x="1e99""#, "three finite numbers"),
        (r#" y="1""#, "", "`vertex` has no `y`"),
        (r#"objectid="1""#, r#"objectid="2""#, "object 2: there is no such object"),
        (
            r#"objectid="1""#,
            r#"objectid="1" p:path="/b.model""#,
            "`b.model`: the package has no such part",
        ),
        (r#"objectid="1""#, r#"objectid="1" transform="1 0""#, "12 finite numbers"),
        (
            "production",
            "beamlattice",
            "needs the extension `http://schemas.microsoft.com/3dmanufacturing/beamlattice",
        ),
        ("<model", r#"<!DOCTYPE a [<!ENTITY b SYSTEM "b.txt">]><model"#, "no DOCTYPE"),
        (r#"id="1">"#, r#"id="1" name="&b;">"#, "name: "),
        ("</model>", "", "cut short"),
    ] {
        assert_fails(open(plain().replace(from, to)), &["a.3mf: `", cause]);
    }
    let whole = package(plain(), &[]);
    assert!((0..whole.len()).all(|length| read("a.3mf", &whole[..length]).is_err()));
    assert_fails(
        Reader::default().with_unpack_limit(300).read("a.3mf", Format::ThreeMf, &whole[..]),
        &["more than 300 bytes"],
    );
}

#[test]
fn cycles_depth_and_multiplying_components_are_refused() {
    let chain = |length: usize, copies: usize, last: usize| {
        let object = |id: usize| {
            let component =
                format!(r#"<component objectid="{}"/>"#, if id == length { last } else { id + 1 });
            format!(
                r#"<object id="{id}"><components>{}</components></object>"#,
                component.repeat(copies)
            )
        };
        open(model(
            &format!(
                r#"{}<object id="0">{MESH}</object>"#,
                (1..=length).map(object).collect::<String>()
            ),
            ITEM,
        ))
    };
    let small_stack = std::thread::Builder::new().stack_size(256 << 10);
    let deepest = small_stack.spawn(move || chain(1023, 1, 0).unwrap().nodes.len()).unwrap();
    assert_eq!(deepest.join().unwrap(), 1024);
    assert_fails(chain(1024, 1, 0), &["more than 1024 deep"]);
    assert_fails(chain(3, 2, 2), &["object 2: it is a component of itself"]);
    assert_fails(chain(100, 2, 0), &["more than 1000000 objects"]);
}

#[test]
fn what_is_written_reads_back_joined_with_its_colours_and_unit() {
    let positions =
        vec![[0.0, 0.0, 0.0], [0.1, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 0.0, 0.0], [0.0, 1.0, 0.5]];
    let mut mesh = Mesh::new(positions, vec![[0, 1, 2], [0, 3, 1], [3, 2, 4]]);
    mesh.triangle_colors = vec![Some([0.0, 0.2, 1.0, 1.0]), None, None];
    (mesh.origin, mesh.parts) =
        ([7e6, 0.0, 0.0], vec![Part::new(None, 0..2), Part::new(Some(0), 2..3)]);
    let (mut asset, mut bytes) = (Asset::from(mesh), Vec::new());
    asset.materials.push(Material::new("<\"cut\">\u{1b}"));
    (asset.materials[0].color, asset.unit) = (Some([1.0, 0.0, 0.0]), Some(Unit::Foot));
    asset.write_3mf(&mut bytes).unwrap();

    let again = read("a.3mf", bytes).unwrap();
    let mesh = &again.meshes[0];
    assert_eq!(
        (&mesh.triangles[..], mesh.positions[1]),
        (&[[0, 1, 2], [0, 2, 3]][..], [0.1, 0.0, 0.0])
    );
    assert_eq!(
        (again.unit, again.instances()[0].transform[3]),
        (Some(Unit::Foot), [7e6, 0.0, 0.0, 1.0])
    );
    assert_eq!(
        (mesh.triangle_colors[0], again.materials[0].color),
        (Some([0.0, 0.2, 1.0, 1.0]), Some([1.0, 0.0, 0.0]))
    );
    assert_eq!(
        (mesh.parts[1].material, again.materials[0].name.to_str()),
        (Some(0), Some(r#"<"cut">\x1B"#))
    );
}

#[test]
fn parts_that_the_shape_can_do_without_are_only_warned_of() {
    let textures = r#"<texture2d id="4" path="/a%20b.png"/><texture2d id="5" path="/unused.png"/>
<texture2dgroup id="6" texid="4"><tex2coord u="0" v="0"/></texture2dgroup>"#;
    let root =
        |pid: u32| model(&format!(r#"{textures}<object id="1" pid="{pid}">{MESH}</object>"#), ITEM);
    let counts = |pid, others: &[_]| {
        let asset = read("a.3mf", package(root(pid), others)).unwrap();
        (asset.images.len(), asset.warnings.len())
    };
    assert_eq!(
        [counts(6, &[("a b.png", "")]), counts(6, &[]), counts(9, &[])],
        [(1, 0), (0, 1), (0, 1)]
    );
    assert_eq!(
        counts(6, &[("a b.png", ""), ("Metadata/model_settings.config", "<config>")]),
        (1, 1)
    );
}
