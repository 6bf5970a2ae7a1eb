//! The queries between shapes, against parry3d's.

use parry3d_f64::math::{Pose, Rotation, Vector};
use parry3d_f64::query::{self, ShapeCastOptions};
use parry3d_f64::shape::SharedShape;
use proptest::prelude::*;

use crate::convex::{Kind, Recipe, V, recipe, vector};
use crate::support::config;

fn theirs(vector: V) -> Vector {
    Vector::from_array(vector.into())
}

fn peer(recipe: &Recipe) -> Option<(Pose, SharedShape)> {
    let points: Vec<_> = recipe.points.iter().copied().map(theirs).collect();
    let shape = match recipe.kind {
        Kind::Sphere => SharedShape::ball(recipe.radius),
        Kind::Segment => SharedShape::segment(points[0], points[1]),
        Kind::Capsule => SharedShape::capsule(points[0], points[1], recipe.radius),
        Kind::Triangle => SharedShape::triangle(points[0], points[1], points[2]),
        Kind::Aabb | Kind::Obb => {
            SharedShape::cuboid(points[1].x / 2.0, points[1].y / 2.0, points[1].z / 2.0)
        }
        Kind::Hull => SharedShape::convex_hull(Some(&points).filter(|it| it.len() > 3)?)?,
    };
    let is_centred = recipe.is_box() || recipe.kind == Kind::Sphere;
    let rotation = Rotation::from_array(recipe.rotation.coords.into());
    Some((if is_centred { Pose::from_parts(points[0], rotation) } else { Pose::IDENTITY }, shape))
}

proptest! {
    #![proptest_config(config(1000))]

    #[test]
    fn parry_finds_the_same(first in recipe(false), second in recipe(false), velocity in vector(false, 2)) {
        let (Some((here, ours)), Some((there, other))) = (peer(&first), peer(&second)) else {
            return Ok(());
        };
        let (a, b) = (first.shape::<f64>(), second.shape::<f64>());
        let gap = a.penetration(&*b).map_or_else(|| a.closest_points(&*b).distance, |it| -it.depth);
        let contact = query::contact(&here, &*ours, &there, &*other, 100.0).unwrap().unwrap();
        prop_assert!((gap - contact.dist).abs() < 1e-3, "{gap} is not {}", contact.dist);

        let options = ShapeCastOptions::default();
        let cast = query::cast_shapes(&here, theirs(velocity), &*ours, &there, Vector::ZERO, &*other, options);
        let expected = cast.unwrap().map_or(-1.0, |hit| hit.time_of_impact);
        let t = a.sweep(velocity, &*b).map_or(-1.0, |contact| contact.t);
        prop_assert!((t - expected).abs() < 1e-3 * (1.0 + t.abs()), "{t} is not {expected}");
    }
}
