//! Vertices with normals and tangents.

use graver_geometry::nalgebra::Vector3;
use graver_geometry::{Error, Smoothing, Tessellation, Vertices};

use crate::support::{assert_near, cube, sphere};

fn vertices(shape: Tessellation) -> Vertices {
    let (positions, triangles) = shape.mesh.into_parts();
    Vertices::new(positions, triangles, shape.normals, shape.uvs, Smoothing::default()).unwrap()
}

#[test]
fn given_normals_are_kept_and_the_rest_computed() {
    let (positions, triangles) = cube().into_parts();
    let mut normals = vec![[0.0; 3]; 8];
    (normals[0], normals[1]) = ([0.0, 3.0, 4.0], [f32::NAN; 3]);
    let uvs = positions.iter().map(|&[x, y, _]| [x, y]).collect();
    let made =
        Vertices::new(positions.clone(), triangles, normals, uvs, Smoothing::default()).unwrap();
    assert_eq!((made.normals.len(), made.normals[0]), (1 + 7 * 3, [0.0, 0.6, 0.8]));
    for (index, corners) in (0..).zip(made.mesh.triangles()) {
        assert_eq!(made.mesh.triangle(index), cube().triangle(index));
        for vertex in corners.map(|it| it as usize).into_iter().filter(|&it| it != 0) {
            let [x, y, _] = positions[made.sources[vertex] as usize];
            assert_eq!(made.uvs[vertex], [x, y]);
            assert_eq!(Some(made.normals[vertex].into()), cube().triangle(index).unwrap().normal());
        }
    }
}

#[test]
fn a_globes_tangents_point_east() {
    let globe =
        vertices(sphere([0.0; 3], 1.0).tessellate(64, 32).unwrap()).with_tangents().unwrap();
    for (&[x, y, z], tangent) in
        globe.normals.iter().zip(&globe.tangents).filter(|it| it.0[1].abs() < 0.99)
    {
        assert_near(
            [tangent[0], tangent[1], tangent[2]],
            Vector3::new(z, 0.0, -x).normalize(),
            0.06,
        );
        assert_eq!(tangent[3], 1.0, "at height {y}");
    }
}

#[test]
fn a_mirrored_texture_splits_its_seam_and_a_collapsed_one_still_has_tangents() {
    let positions = vec![[0.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 0.0, 0.0], [-1.0, 0.0, 0.0]];
    let tangents = |uvs: Vec<[f32; 2]>| {
        let made = Vertices::new(
            positions.clone(),
            vec![[0, 2, 1], [0, 1, 3]],
            vec![],
            uvs,
            Smoothing::default(),
        );
        let made = made.and_then(Vertices::with_tangents)?;
        Ok::<_, Error>(
            made.mesh
                .triangles()
                .iter()
                .map(|it| it.map(|at| made.tangents[at as usize]))
                .collect::<Vec<_>>(),
        )
    };
    let mirrored = tangents(positions.iter().map(|&[x, y, _]| [x.abs(), y]).collect()).unwrap();
    assert_eq!(mirrored, [[[1.0, 0.0, 0.0, 1.0]; 3], [[-1.0, 0.0, 0.0, -1.0]; 3]]);
    for [x, y, z, sign] in tangents(vec![[0.5; 2]; 4]).unwrap().into_iter().flatten() {
        assert_eq!((x.hypot(y), z, sign.abs()), (1.0, 0.0, 1.0));
    }
    for (uvs, cause) in [
        (vec![], "0 texture coordinates for 4"),
        (vec![[0.0; 2]], "1 texture"),
        (vec![[f32::NAN; 2]; 4], "NaN"),
    ] {
        assert!(tangents(uvs).unwrap_err().to_string().contains(cause));
    }
    let empty = Vertices::new(vec![], vec![], vec![], vec![], Smoothing::default()).unwrap();
    assert!(empty.with_tangents().unwrap().tangents.is_empty());
}
