//! Measures `graver-geometry` against Embree, parry3d and obvhs, on one thread.
//!
//! `GRAVER_RAY_PEERS`, a list with commas, leaves out the peers that it does not name.

use std::cell::RefCell;
use std::hint::black_box;
use std::time::Duration;

use anyhow::{Result, ensure};
use graver_benches::peers::Peers;
use graver_benches::rays::{Subject, Targets};
use graver_benches::report::Report;
use graver_benches::timing::{geometric_mean, medians_in_turn, milliseconds};
use graver_geometry::{Bvh, Hit, Instance, InstanceTree, MeshHit, Ray};

const PEERS: [&str; 4] = ["embree", "embree-robust", "parry3d", "obvhs"];
const CASES: [&str; 5] = ["build", "primary", "batch", "incoherent", "any"];
const SCATTERED_RAYS: usize = 1 << 18;
const TILE: usize = 256;
const BUDGET: Duration = Duration::from_millis(1500);

struct Suite {
    report: Report,
    peers: Peers,
    chosen: Vec<&'static str>,
}

fn main() -> Result<()> {
    let named = std::env::var("GRAVER_RAY_PEERS").unwrap_or_else(|_| PEERS.join(","));
    let known = |name: &str| PEERS.contains(&name);
    ensure!(named.split(',').all(known), "GRAVER_RAY_PEERS may name only {}", PEERS.join(","));
    let chosen =
        PEERS.into_iter().filter(|peer| named.split(',').any(|name| name == *peer)).collect();
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let mut suite = Suite { report: Report::from_arguments(), peers: Peers::start()?, chosen };

    let wanted = ["bunny", "dense", "hall", "forest"].map(|name| {
        CASES.iter().any(|case| suite.report.wants(&format!("{name}/{case}"))).then_some(name)
    });
    for name in wanted[..3].iter().flatten() {
        suite.mesh(name)?;
    }
    let targets = Targets::default();
    suite.shape("plane", &targets, &targets.planes(), |shape, ray| shape.intersect(ray))?;
    suite.shape("aabb", &targets, &targets.boxes(), |shape, ray| shape.intersect(ray))?;
    suite.shape("sphere", &targets, &targets.spheres(), |shape, ray| shape.intersect(ray))?;
    suite.shape("triangle", &targets, &targets.triangles(), |shape, ray| shape.intersect(ray))?;

    for case in CASES {
        let means = PEERS.iter().filter_map(|peer| {
            let ratios = suite.report.ratios(peer, &format!("/{case}"));
            (!ratios.is_empty()).then(|| format!("{:.2}× {peer}", geometric_mean(&ratios)))
        });
        let means = means.collect::<Vec<_>>().join(", ");
        if !means.is_empty() {
            suite.report.note(format!("{case}, in the geometric mean: {means}"));
        }
    }
    // It comes after the means, which are over the meshes.
    if wanted[3].is_some() {
        suite.forest()?;
    }
    suite.report.print();
    Ok(())
}

/// Returns the commands by which a peer can answer a query. The fastest of them counts.
fn commands(peer: &str, query: &str) -> Vec<String> {
    let ways = if query == "batch" { &["packets-8", "packets-16"][..] } else { &[query] };
    ways.iter().map(|way| format!("{peer} {way}")).collect()
}

/// Returns the peers that have packets and instances.
fn embrees(chosen: &[&'static str]) -> Vec<&'static str> {
    chosen.iter().copied().filter(|peer| peer.starts_with("embree")).collect()
}

/// A mesh's tree or a tree of instances.
trait Traced {
    type Hit: Copy;

    fn t(hit: Self::Hit) -> f32;
    fn closest(&self, ray: &Ray) -> Option<Self::Hit>;
    fn batch(&self, rays: &[Ray], hits: &mut [Option<Self::Hit>]);
    fn any(&self, ray: &Ray) -> bool;
}

macro_rules! traced {
    ($tree:ty, $hit:ty, |$found:ident| $t:expr) => {
        impl Traced for $tree {
            type Hit = $hit;

            fn t($found: $hit) -> f32 {
                $t
            }

            fn closest(&self, ray: &Ray) -> Option<$hit> {
                self.closest_hit(ray)
            }

            fn batch(&self, rays: &[Ray], hits: &mut [Option<$hit>]) {
                self.closest_hits(rays, hits);
            }

            fn any(&self, ray: &Ray) -> bool {
                self.any_hit(ray)
            }
        }
    };
}
traced!(Bvh, MeshHit, |hit| hit.t);
traced!(InstanceTree<&Bvh>, (u32, MeshHit), |found| found.1.t);

impl Suite {
    fn mesh(&mut self, name: &str) -> Result<()> {
        let (subject, chosen) = (Subject::named(name), self.chosen.clone());
        let (mesh, bvh) = (&subject.mesh, Bvh::new(&subject.mesh));
        let (triangles, bytes) = (mesh.triangles().len(), bvh.memory() as f64);
        self.report.note(format!(
            "{name}: {triangles} triangles, {:.1} bytes each",
            bytes / triangles as f64
        ));
        self.peers.load(mesh.positions(), mesh.triangles(), &[])?;
        let case = format!("{name}/build");
        if self.report.wants(&case) {
            self.measure(&case, "build", &chosen, || milliseconds(|| Bvh::new(mesh)));
            let pool = rayon::ThreadPoolBuilder::new().build()?;
            let mut shared = || pool.install(|| milliseconds(|| Bvh::new(mesh)));
            let ([time], threads) =
                (medians_in_turn(BUDGET / 4, [&mut shared]), pool.current_num_threads());
            self.report.note(format!("{case}: {time:.2} ms on {threads} threads"));
        } else {
            chosen
                .iter()
                .try_for_each(|peer| self.peers.run(&format!("{peer} build")).map(drop))?;
        }
        self.trace(name, &subject, &bvh, &chosen)
    }

    fn forest(&mut self) -> Result<()> {
        let (subject, matrices) = Subject::forest();
        let (bvh, peers) = (Bvh::new(&subject.mesh), embrees(&self.chosen));
        let plant = || -> Result<_> {
            let instances = matrices.iter().map(|&matrix| Instance::new(&bvh, matrix));
            Ok(InstanceTree::new(instances.collect::<Result<Vec<_>, _>>()?)?)
        };
        self.peers.load(subject.mesh.positions(), subject.mesh.triangles(), &[])?;
        self.peers.load_numbers(&Vec::from_iter(matrices.iter().flatten().copied()))?;
        if self.report.wants("forest/build") {
            self.measure("forest/build", "instance", &peers, || milliseconds(plant));
        }
        peers.iter().try_for_each(|peer| self.peers.run(&format!("{peer} instance")).map(drop))?;
        self.trace("forest", &subject, &plant()?, &peers)
    }

    fn trace<T: Traced>(
        &mut self,
        name: &str,
        subject: &Subject,
        tree: &T,
        chosen: &[&'static str],
    ) -> Result<()> {
        let t_of = |hit: Option<T::Hit>| hit.map_or(f32::INFINITY, T::t);
        let closest = |rays: &[Ray], results: &mut [f32]| {
            rays.iter().zip(results).for_each(|(ray, t)| *t = t_of(tree.closest(ray)));
        };
        let any = |rays: &[Ray], results: &mut [f32]| {
            let blocked = |ray| if tree.any(ray) { 0.0 } else { f32::INFINITY };
            rays.iter().zip(results).for_each(|(ray, t)| *t = blocked(ray));
        };
        let batch = |rays: &[Ray], results: &mut [f32]| {
            let mut hits = [None; TILE];
            for (rays, results) in rays.chunks(TILE).zip(results.chunks_mut(TILE)) {
                tree.batch(rays, &mut hits);
                hits.iter().zip(results).for_each(|(hit, t)| *t = t_of(*hit));
            }
        };
        let primary = subject.primary_rays(1024);
        let mut cast =
            |case: &str, query, peers: &[&str], rays: &[Ray], ours: &dyn Fn(&[Ray], &mut [f32])| {
                self.cast(&format!("{name}/{case}"), query, peers, (&[], rays), |results| {
                    milliseconds(|| ours(rays, results))
                })
            };
        cast("primary", "closest", chosen, &primary, &closest)?;
        cast("batch", "batch", &embrees(chosen), &primary, &batch)?;
        cast("incoherent", "closest", chosen, &subject.incoherent_rays(SCATTERED_RAYS), &closest)?;
        cast("any", "any", chosen, &subject.segments(SCATTERED_RAYS), &any)
    }

    /// Casts every ray at every shape, so that the data stay in the cache but no branch predictor
    /// can learn the answers. Both sides find `t` and the normal.
    fn shape<S>(
        &mut self,
        name: &str,
        targets: &Targets,
        shapes: &[S],
        intersect: impl Fn(&S, &Ray) -> Option<Hit>,
    ) -> Result<()> {
        let pass = |results: &mut [f32]| {
            for (ray, results) in targets.rays.iter().zip(results.chunks_mut(shapes.len())) {
                for (shape, t) in shapes.iter().zip(results) {
                    // Hiding the ray stops the compiler from sharing work among the shapes.
                    *t = match intersect(shape, black_box(ray)) {
                        Some(hit) => black_box((hit.t, <[f32; 3]>::from(hit.normal))).0,
                        None => f32::INFINITY,
                    };
                }
            }
        };
        let peers: Vec<_> = self.chosen.iter().copied().filter(|peer| *peer == "parry3d").collect();
        let input = (targets.points.as_flattened(), &targets.rays[..]);
        self.cast(&format!("shape/{name}"), name, &peers, input, |results| {
            milliseconds(|| pass(results))
        })
    }

    /// Checks that each peer finds what we find, and then times them.
    fn cast(
        &mut self,
        case: &str,
        query: &str,
        peers: &[&str],
        (positions, rays): (&[[f32; 3]], &[Ray]),
        ours: impl Fn(&mut [f32]) -> f64,
    ) -> Result<()> {
        if !self.report.wants(case) || peers.is_empty() {
            return Ok(());
        }
        let count = rays.len() * (positions.len() / 3).max(1);
        let (mut results, mut most) = (vec![0.0; count], 0);
        ours(&mut results);
        self.peers.load(positions, &[], rays)?;
        for command in peers.iter().flat_map(|peer| commands(peer, query)) {
            let theirs = self.peers.results(&command)?;
            let agree = |a: f32, b: f32| a == b || (a - b).abs() <= 1e-3 * a.min(b).max(1e-2);
            let differing = results.iter().zip(theirs).filter(|&(&a, b)| !agree(a, b)).count();
            ensure!(differing * 1000 <= count, "{case}: `{command}` differs on {differing} rays");
            most = most.max(differing);
        }
        let hits = results.iter().filter(|t| t.is_finite()).count();
        self.report
            .note(format!("{case}: {hits} of {count} rays hit; a peer differs on at most {most}"));
        self.measure(case, query, peers, || ours(&mut results));
        Ok(())
    }

    fn measure(&mut self, case: &str, query: &str, peers: &[&str], mut ours: impl FnMut() -> f64) {
        let process = &RefCell::new(&mut self.peers);
        let all: &Vec<_> = &peers.iter().flat_map(|peer| commands(peer, query)).collect();
        let [mut a, mut b, mut c, mut d] = [0, 1, 2, 3].map(|index| {
            move || {
                let time = all.get(index).map(|command| process.borrow_mut().run(command));
                time.unwrap_or(Ok(0.0)).unwrap_or_else(|error| {
                    eprintln!("{error:#}");
                    std::process::exit(1)
                })
            }
        });
        let [ours, theirs @ ..] =
            medians_in_turn(BUDGET, [&mut ours, &mut a, &mut b, &mut c, &mut d]);
        let mut times = all.iter().zip(theirs);
        for peer in peers {
            let ways = commands(peer, query).len();
            let (command, least) = (times.by_ref().take(ways).min_by(|a, b| a.1.total_cmp(&b.1)))
                .expect("a case has at most four commands");
            if ways > 1 {
                self.report.note(format!("{case}: `{command}` is the faster size"));
            }
            self.report.add(case, peer, ours, least);
        }
    }
}
