//! STL as real exporters write it, and as files get damaged.

use graver_formats::{Asset, Error, Format, Reader};

type Facet = [[f32; 3]; 3];

const CORNERS: [[f32; 3]; 4] =
    [[0.0, -2.0, 0.0], [10.0, 0.0, -1.0], [0.0, 10.0, 0.0], [-1.5, 0.0, 10.0]];

fn tetrahedron() -> [Facet; 4] {
    [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]].map(|facet| facet.map(|corner| CORNERS[corner]))
}

fn binary(header: &[u8], facets: &[Facet], words: [u16; 4]) -> Vec<u8> {
    let mut bytes =
        [header, &[b' '; 80][header.len()..], &(facets.len() as u32).to_le_bytes()].concat();
    for (facet, word) in facets.iter().zip(words.into_iter().cycle()) {
        bytes.extend(
            [0; 12].into_iter().chain(facet.as_flattened().iter().flat_map(|it| it.to_le_bytes())),
        );
        bytes.extend(word.to_le_bytes());
    }
    bytes
}

fn text() -> String {
    let vertex = |[x, y, z]: [f32; 3]| format!("vertex {x:e} {y:e} {z:e}\n");
    let facet = |it: Facet| {
        format!("facet normal 0 0 1\nouter loop\n{}endloop\nendfacet\n", it.map(vertex).concat())
    };
    format!("solid part\n{}endsolid part\n", tetrahedron().map(facet).concat())
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Asset, Error> {
    Reader::default().read("a.stl", Format::Stl, bytes.as_ref())
}

#[test]
fn text_reads_the_same_with_any_spacing() {
    let wanted = read(binary(b"", &tetrahedron(), [0; 4])).unwrap();
    for variant in [
        text(),
        text().replace('\n', " "),
        text().replace(' ', "\n"),
        text().replace(' ', "\t \u{a0}").replace('\n', "\r\n\r\n"),
        text().replace("end", "end "),
        text().replace("facet normal 0 0 1\nouter loop", "facetnormal nan -1.#IND 0 outerloop"),
        text().replace(" -", "-"),
        text().replace("normal 0 0 1", "").replace('\n', " "),
        text().replace("loop\n", "loop 1 // first\n"),
        text().replace(" part", "\nEndcap"),
        text().replace("part", "my vertex facet end"),
        text().replace("solid part", "solid"),
        text() + &"\0".repeat(300),
        text().trim_end().to_owned() + "\0\x1a",
    ] {
        assert_eq!(read(&variant).unwrap(), wanted, "{variant}");
    }
}

#[test]
fn no_file_that_is_cut_short_passes_in_silence() {
    let text = text();
    let ends = text.rfind("endsolid").unwrap() + "endsolid".len();
    for (bytes, ends) in
        [(text.into_bytes(), ends), (binary(b"solid part", &tetrahedron(), [0; 4]), 284)]
    {
        for length in 0..ends {
            let is_silent = read(&bytes[..length]).is_ok_and(|asset| asset.warnings.is_empty());
            assert!(!is_silent, "{:?}", String::from_utf8_lossy(&bytes[..length]));
        }
    }
}

#[test]
fn what_follows_the_stated_triangles_is_read_or_reported() {
    let whole = binary(b"", &tetrahedron(), [0; 4]);
    let stating = |count: u8| [&whole[..80], &[count], &whole[81..]].concat();
    for (bytes, warnings) in [
        (stating(1), 1),
        (stating(0), 1),
        ([&whole[..], &[b'x'; 77]].concat(), 1),
        ([&whole[..], &[b'0'; 250]].concat(), 1),
        ([&whole[..], &[0xEE; 250]].concat(), 1),
        ([&whole[..], &whole[84..133]].concat(), 1),
        ([&whole[..], b"endsolid part", &[0; 67]].concat(), 0),
        ([&whole[..], &[0; 500]].concat(), 0),
        ([&whole[..], b"\r\n"].concat(), 0),
    ] {
        let asset = read(bytes).unwrap();
        assert_eq!((asset.meshes[0].triangles.len(), asset.warnings.len()), (4, warnings));
    }
}

#[test]
fn both_colour_conventions_are_read_and_junk_is_not() {
    let [red, green, blue, black] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.0; 3]]
        .map(|[r, g, b]| Some([r, g, b, 1.0]));
    let magics = b"STLB COLOR=\x00\xFF\x00\xFF";
    for (header, words, wanted) in [
        (&b"VCG"[..], [0xFC00, 0x83E0, 0x801F, 0], vec![red, green, blue, None]),
        (magics, [0x001F, 0x8000, 0x7C00, 0], vec![red, green, blue, black]),
        (magics, [0; 4], vec![green; 4]),
        (b"COLOR=\x7F\x7F\x7F MATERIAL=", [0x801F; 4], vec![red; 4]),
        (b"COLOR=\x7F\x7F\x7F MATERIAL=", [0; 4], vec![]),
        (b"", [0x2020; 4], vec![]),
        (b"", [0x9123, 0x0456, 0xF000, 7], vec![]),
    ] {
        let mesh = read(binary(header, &tetrahedron(), words)).unwrap().meshes.remove(0);
        assert_eq!((mesh.triangle_colors, mesh.positions.len()), (wanted, 4), "{words:x?}");
    }
}

#[test]
fn seams_of_rounding_are_closed_and_real_gaps_stay() {
    let mut random = fastrand::Rng::with_seed(15);
    let positions =
        |facets: &[Facet]| read(binary(b"", facets, [0; 4])).unwrap().meshes[0].positions.len();
    for _ in 0..200 {
        let scale = 1e4_f32.powf(2.0 * random.f32() - 1.0);
        let mut shaken = |by: f32| {
            tetrahedron().map(|it| it.map(|it| it.map(|value| (value + by * random.f32()) * scale)))
        };
        assert_eq!((positions(&shaken(1e-5)), positions(&shaken(1e-2))), (4, 12));
    }
    // Closed shells that nearly touch are not joined.
    let beside = tetrahedron().map(|it| it.map(|corner| corner.map(|value| value + 2e-6)));
    assert_eq!(positions(&[tetrahedron(), beside].concat()), 8);
}

#[test]
fn a_file_of_many_blocks_reads_as_another_reader_has_it() {
    let mut random = fastrand::Rng::with_seed(19);
    let points: Vec<[f32; 3]> = (0..20_000).map(|_| [(); 3].map(|()| random.f32() - 0.5)).collect();
    let facets: Vec<Facet> =
        (0..45_000).map(|_| [(); 3].map(|()| points[random.usize(..20_000)])).collect();
    let lines = |(index, facet): (usize, &Facet)| {
        let vertices = facet.map(|[x, y, z]| format!(" vertex {x:e} {y} {z}\r\n")).concat();
        let facet =
            format!("facet normal 0 0 1\r\nouter loop\r\n{vertices}endloop\r\nendfacet\r\n");
        if index % 997 == 0 { facet.to_uppercase() } else { facet }
    };
    let text =
        format!("solid\r\n{}endsolid", facets.iter().enumerate().map(lines).collect::<String>());
    let bytes = binary(b"", &facets, [0; 4]);
    let wanted = stl_io::read_stl(&mut std::io::Cursor::new(&bytes)).unwrap();
    let trickled = Reader::default().read("a.stl", Format::Stl, crate::support::Trickle(&bytes));
    for asset in [read(&bytes), read(&text), trickled].map(Result::unwrap) {
        let mesh = &asset.meshes[0];
        assert!(mesh.positions.iter().eq(wanted.vertices.iter().map(|it| &it.0)));
        assert!(
            crate::support::corners(mesh, &mesh.positions) == facets && asset.warnings.is_empty()
        );
    }
    let at = text.rfind(" vertex").unwrap();
    let error = read(format!("{} vertex x{}", &text[..at], &text[at..])).unwrap_err();
    assert_eq!(error.place().line(), Some(text[..at].lines().count() + 1));
}

#[test]
fn a_long_binary_file_may_have_a_title_in_utf_16() {
    let title: Vec<u8> = "\u{FEFF}part".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut bytes = binary(&title, &[[[1.1, 2.2, 3.3]; 3]; 70_000], [0x8421; 4]);
    bytes[84..].chunks_mut(50).for_each(|record| record[..12].fill(0x3F));
    assert_eq!(read(bytes).unwrap().meshes[0].triangles.len(), 70_000);
}
