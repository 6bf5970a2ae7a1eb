//! Any bytes give an error or a sound mesh, which reads the same again as binary and as text.

#![no_main]

use graver_scene::{Error, Format, Importer, Input};

type Facet = [[f32; 3]; 3];

fn input(bytes: &[u8]) -> Input<'_> {
    Input::new("part.stl", Format::Stl, bytes)
}

fn facets(bytes: &[u8]) -> Result<Vec<Facet>, Error> {
    let mesh = Importer::default().mesh(input(bytes))?;
    let corners = |triangle: &[u32; 3]| triangle.map(|vertex| mesh.positions[vertex as usize]);
    Ok(mesh.triangles.iter().map(corners).collect())
}

fn as_binary(facets: &[Facet]) -> Vec<u8> {
    // Many programs begin a binary header so.
    let mut bytes = format!("{:80}", "solid part").into_bytes();
    bytes.extend((facets.len() as u32).to_le_bytes());
    for facet in facets {
        bytes.extend([0; 12]);
        bytes.extend(facet.as_flattened().iter().flat_map(|number| number.to_le_bytes()));
        bytes.extend([0; 2]);
    }
    bytes
}

fn as_text(facets: &[Facet]) -> Vec<u8> {
    let lines = |facet: &Facet| {
        let vertices = facet.map(|[x, y, z]| format!("vertex {x:e} {y:e} {z:e}\n")).concat();
        format!("facet normal 0 0 0\nouter loop\n{vertices}endloop\nendfacet\n")
    };
    format!("solid part\n{}endsolid part\n", facets.iter().map(lines).collect::<String>()).into()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let read = match facets(bytes) {
        Ok(read) => read,
        Err(error) => {
            let text = error.to_string();
            return assert!(text.starts_with("part.stl:") && !text.contains(char::is_control));
        }
    };
    assert!(read.as_flattened().as_flattened().iter().all(|number| number.is_finite()));
    for written in [as_binary(&read), as_text(&read)] {
        assert_eq!(facets(&written).unwrap(), read);
    }
    assert_eq!(Importer::default().summary(input(bytes)).unwrap().triangles, read.len());
    let mut document = Importer::default().document(input(bytes)).unwrap();
    document.size = [12, 9];
    // An empty or enormous model may be refused.
    _ = document.render();
});
