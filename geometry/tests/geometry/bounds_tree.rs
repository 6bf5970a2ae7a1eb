//! The tree over users' own primitives, against a search of them all.

use graver_geometry::{BoundsTree, Ray, Sphere};

use crate::support::*;

fn balls(random: &mut Random, count: usize) -> Vec<Sphere> {
    (0..count).map(|_| sphere(random.vector().into(), random.number().abs() * 0.1)).collect()
}

fn check(tree: &BoundsTree, balls: &[Sphere], random: &mut Random) {
    let least = |measure: &dyn Fn(&Sphere) -> Option<f32>| {
        let measured =
            (0u32..).zip(balls).filter_map(|(index, ball)| Some((index, measure(ball)?)));
        measured.min_by(|a, b| a.1.total_cmp(&b.1))
    };
    for _ in 0..200 {
        let ray = Ray::between(random.vector(), random.vector()).unwrap();
        let expected = least(&|ball| Some(ball.intersect(&ray)?.t));
        let cast =
            |index: u32, ray: &Ray| balls[index as usize].intersect(ray).map(|hit| (hit.t, hit.t));
        assert_eq!(tree.closest_hit(&ray, cast), expected);
        // A callback that takes no notice of the range gets the same answer.
        let endless = ray.with_range(0.0..=f32::INFINITY).unwrap();
        assert_eq!(tree.closest_hit(&ray, |index, _| cast(index, &endless)), expected);
        assert_eq!(tree.any_hit(&ray, |index| cast(index, &ray).is_some()), expected.is_some());

        let nearest =
            tree.nearest(ray.origin(), |index| balls[index as usize].distance(ray.origin()));
        assert_eq!(nearest, least(&|ball| Some(ball.distance(ray.origin()))));
        let probe = sphere(ray.origin().into(), 0.3);
        let touched = (0..).zip(balls).filter(|(_, ball)| ball.bounds().overlaps(&probe));
        assert!(touched.map(|(index, _)| index).eq(tree.overlapping(&probe)));
    }
}

#[test]
fn queries_match_a_full_search_before_and_after_a_refit() {
    let mut random = Random::new();
    for count in [0, 1, 2, 9, 500] {
        let [before, after] = [(); 2].map(|()| balls(&mut random, count));
        let mut tree = BoundsTree::new(before.iter().map(Sphere::bounds).collect()).unwrap();
        assert!(tree.refit(&[aabb([0.0; 3], [1.0; 3]); 3]).is_err());
        check(&tree, &before, &mut random);
        tree.refit(&after.iter().map(Sphere::bounds).collect::<Vec<_>>()).unwrap();
        check(&tree, &after, &mut random);
        assert_eq!(tree.bounds(), after.iter().map(Sphere::bounds).reduce(|a, b| a.union(&b)));
    }
}

#[test]
fn the_lowest_index_wins_a_tie() {
    let (mut random, pile) = (Random::new(), balls(&mut Random::new(), 20).repeat(15));
    check(&BoundsTree::new(pile.iter().map(Sphere::bounds).collect()).unwrap(), &pile, &mut random);
}

#[test]
fn primitives_behind_the_best_hit_are_not_offered() {
    let row: Vec<_> = (0..1000u16).map(|at| sphere([at.into(), 0.0, 0.0], 0.4)).collect();
    let (tree, mut offered) =
        (BoundsTree::new(row.iter().map(Sphere::bounds).collect()).unwrap(), Vec::new());
    tree.closest_hit(&ray([500.5, 0.0, 0.0], [-1.0, 0.0, 0.0]), |index, ray| {
        offered.push(index);
        Some((row[index as usize].intersect(ray)?.t, ()))
    });
    assert_eq!(offered, [500]);
    assert_eq!(tree.nearest([0.0; 3], |_| f32::INFINITY), None);
}
