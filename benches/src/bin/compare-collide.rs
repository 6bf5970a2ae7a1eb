//! Measures `graver-geometry`'s collision queries against parry3d, on one thread.

use std::hint::black_box;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use graver_benches::collide::{long_moves, points, poses, shape, shape_numbers, short_moves};
use graver_benches::peers::Peers;
use graver_benches::rays::Subject;
use graver_benches::report::Report;
use graver_benches::timing::{geometric_mean, medians_in_turn, milliseconds};
use graver_geometry::nalgebra::{Matrix4, Vector3};
use graver_geometry::{Bvh, Capsule, Instance};

const PEER: &str = "parry3d";
const CASES: [&str; 4] = ["closest", "sweep", "impact", "mesh"];
const BUDGET: Duration = Duration::from_millis(1500);
/// The answer to a query that finds nothing.
const NONE: f32 = f32::INFINITY;

struct Suite {
    report: Report,
    peers: Peers,
}

fn main() -> Result<()> {
    let mut suite = Suite { report: Report::from_arguments(), peers: Peers::start()? };
    for name in ["bunny", "hall"] {
        if CASES.iter().any(|case| suite.report.wants(&format!("{name}/{case}"))) {
            suite.mesh(name)?;
        }
    }
    let numbers = shape_numbers(1 << 14);
    let shapes = numbers.iter().map(shape).collect::<Result<Vec<_>>>()?;
    let pairs = shapes.as_chunks::<2>().0;
    suite.case("shapes/contact", 1.0, numbers.as_flattened(), pairs, |[first, second]| {
        black_box(first.penetration(&**second)).map_or(NONE, |contact| contact.depth)
    })?;

    for case in CASES {
        let ratios = suite.report.ratios(PEER, &format!("/{case}"));
        if !ratios.is_empty() {
            suite
                .report
                .note(format!("{case}, in the geometric mean: {:.2}×", geometric_mean(&ratios)));
        }
    }
    suite.report.print();
    Ok(())
}

impl Suite {
    fn mesh(&mut self, name: &str) -> Result<()> {
        // parry's tolerances are absolute, and suit a world in metres.
        let scale = Matrix4::new_scaling(if name == "bunny" { 80.0 } else { 1.0 });
        let mesh = Subject::named(name).mesh.transformed(&scale)?;
        let (bvh, bounds) = (Bvh::new(&mesh), mesh.bounds().context("the mesh is empty")?);
        self.peers.load(mesh.positions(), mesh.triangles(), &[])?;
        self.peers.run("parry3d keep")?;
        let (case, size) = (|case: &str| format!("{name}/{case}"), bounds.size().min());

        let points = points(&bounds, 1 << 14);
        let numbers: Vec<_> = points.iter().flat_map(|point| point.iter().copied()).collect();
        self.case(&case("closest"), size, &numbers, &points, |&point| {
            black_box(bvh.closest_point(point)).map_or(NONE, |found| found.distance)
        })?;

        let moves = long_moves(&bvh, &bounds, 1 << 11);
        self.case(&case("sweep"), 1.0, &move_numbers(&moves), &moves, |(capsule, by)| {
            black_box(bvh.sweep(capsule, *by, 1.0)).map_or(NONE, |(_, contact)| contact.t)
        })?;
        let moves = short_moves(&bvh, &bounds, 1 << 11);
        self.case(&case("impact"), 1.0, &move_numbers(&moves), &moves, |(capsule, by)| {
            black_box(bvh.impact(capsule, *by, 1.0)).map_or(NONE, |(_, contact)| contact.t)
        })?;

        let poses = poses(&bounds, 128);
        let numbers =
            poses.iter().flat_map(|it| it.translation.vector.iter().chain(&it.rotation.coords));
        let numbers: Vec<_> = numbers.copied().collect();
        self.case(&case("mesh"), 1.0, &numbers, &poses, |&pose| {
            let copy = Instance::new(&bvh, pose).expect("a pose has an inverse");
            if bvh.overlaps(&copy) { 0.0 } else { NONE }
        })
    }

    /// Checks that the peer, given `numbers`, answers as we do to a thousandth of `unit`. Then times
    /// both.
    fn case<Q>(
        &mut self,
        case: &str,
        unit: f32,
        numbers: &[f32],
        queries: &[Q],
        answer: impl Fn(&Q) -> f32,
    ) -> Result<()> {
        if !self.report.wants(case) {
            return Ok(());
        }
        let query = case.rsplit('/').next().unwrap_or(case);
        let (command, mut ours) =
            (format!("collide {query}"), Vec::from_iter(queries.iter().map(&answer)));
        self.peers.load_numbers(numbers)?;
        let (count, found) = (ours.len(), ours.iter().filter(|it| it.is_finite()).count());
        let mut differing = |command: &str| -> Result<usize> {
            let agree = |(a, b): &(&f32, f32)| *a == b || (*a - b).abs() <= 1e-3 * unit;
            Ok(count - ours.iter().zip(self.peers.results(command)?).filter(agree).count())
        };
        let mut wrong = differing(&command)?;
        let mut note =
            format!("{case}: {found} of {count} find something; the peer differs on {wrong}");
        // parry's casts are too rough in `f32` to check ours.
        if matches!(query, "sweep" | "impact") {
            wrong = differing("collide cast-f64")?;
            note += &format!(", and in f64 on {wrong}");
        }
        ensure!(wrong * 100 <= count, note);
        self.report.note(note);

        let mut failure = Ok(());
        let [ours, theirs] = medians_in_turn(
            BUDGET,
            [
                &mut || {
                    milliseconds(|| {
                        queries.iter().zip(&mut ours).for_each(|(query, out)| *out = answer(query))
                    })
                },
                &mut || {
                    self.peers.run(&command).map_err(|error| failure = Err(error)).unwrap_or(0.0)
                },
            ],
        );
        self.report.add(case, PEER, ours, theirs);
        failure
    }
}

fn move_numbers(moves: &[(Capsule, Vector3<f32>)]) -> Vec<f32> {
    let numbers = |(capsule, by): &(Capsule, Vector3<f32>)| {
        let [from, to] = capsule.ends();
        [from.x, from.y, from.z, to.x, to.y, to.z, by.x, by.y, by.z, capsule.radius()]
    };
    moves.iter().flat_map(numbers).collect()
}
