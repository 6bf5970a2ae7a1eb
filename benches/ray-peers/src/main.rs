//! Serves `compare-rays` and `compare-collide`, which share a folder with it and send one command a line.
//!
//! | Command | Does |
//! |---|---|
//! | `load` | reads `positions`, `triangles` and `rays` from the folder |
//! | `numbers` | reads `numbers`: the instances' matrices, or the collision queries |
//! | `save` | writes the last run's answers to `results`; a miss is infinite |
//! | `PEER build\|closest\|any` | builds a tree, or casts the rays at it |
//! | `PEER packets-8\|packets-16` | casts the rays in packets of that size |
//! | `parry3d SHAPE` | casts each ray at the shape made from each three positions |
//! | `PEER instance` | builds Embree's tree over a copy of the mesh for each matrix |
//! | `parry3d keep`, `collide CASE` | makes the mesh for collisions; answers the queries of a case |
//!
//! Each is answered with the milliseconds that the work took.

mod collide;
mod embree;
mod rust_peers;

use std::collections::HashMap;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, bail};
use embree::Embree;

/// The origin, the start of the range, the direction and the end of the range.
type Ray = [f32; 8];

trait Tree {
    fn closest(&self, ray: &Ray) -> f32;
    fn any(&self, ray: &Ray) -> bool;

    /// Returns the milliseconds taken, if the peer casts packets of this size.
    fn packets(&self, _size: usize, _rays: &[Ray], _results: &mut [f32]) -> Option<f64> {
        None
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (black_box(work()), start.elapsed().as_secs_f64() * 1e3)
}

/// Generic, so that no peer pays for a virtual call with each ray.
fn cast(tree: &impl Tree, query: &str, rays: &[Ray], results: &mut [f32]) -> Option<f64> {
    let pairs = rays.iter().zip(&mut *results);
    let blocked = |ray| if tree.any(ray) { 0.0 } else { f32::INFINITY };
    match query {
        "closest" => Some(timed(|| pairs.for_each(|(ray, t)| *t = tree.closest(ray))).1),
        "any" => Some(timed(|| pairs.for_each(|(ray, t)| *t = blocked(ray))).1),
        _ => tree.packets(query.strip_prefix("packets-")?.parse().ok()?, rays, results),
    }
}

type Caster<'a> = Box<dyn Fn(&str, &[Ray], &mut [f32]) -> Option<f64> + 'a>;

fn build<'a, T: Tree + 'a>(make: impl FnOnce() -> T) -> (Caster<'a>, f64) {
    let (tree, milliseconds) = timed(make);
    (Box::new(move |query, rays, results| cast(&tree, query, rays, results)), milliseconds)
}

fn read<T: bytemuck::Pod>(folder: &Path, name: &str) -> Result<Vec<T>> {
    Ok(bytemuck::pod_collect_to_vec(&std::fs::read(folder.join(name)).context(name.to_owned())?))
}

fn main() -> Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).context("run benches/compare rays")?);
    let embree = Embree::load();
    let (mut positions, mut triangles, mut rays) = (Vec::new(), Vec::new(), Vec::new());
    let (mut trees, mut results) = (HashMap::<String, Caster>::new(), Vec::new());
    let (mut numbers, mut kept) = (Vec::<f32>::new(), None);
    for line in std::io::stdin().lines() {
        let line = line?;
        let milliseconds = match line.split_once(' ').unwrap_or((&line, "")) {
            ("load", "") => {
                (positions, triangles) = (read(&folder, "positions")?, read(&folder, "triangles")?);
                rays = read(&folder, "rays")?;
                results = vec![0.0; rays.len()];
                0.0
            }
            ("save", "") => {
                std::fs::write(folder.join("results"), bytemuck::cast_slice(&results))?;
                0.0
            }
            ("numbers", "") => {
                numbers = read(&folder, "numbers")?;
                0.0
            }
            ("parry3d", "keep") => {
                timed(|| kept = Some(rust_peers::parry(&positions, &triangles))).1
            }
            ("collide", case) => collide::run(case, kept.as_ref(), &numbers, &mut results)
                .with_context(|| format!("cannot do `{line}`"))?,
            (peer, verb @ ("build" | "instance")) => {
                trees.remove(peer);
                let (tree, milliseconds) = match (peer, &embree) {
                    ("parry3d", _) => build(|| rust_peers::parry(&positions, &triangles)),
                    ("obvhs", _) => build(|| rust_peers::Obvhs::new(&positions, &triangles)),
                    (_, Ok(embree)) => {
                        let robust = peer == "embree-robust";
                        let mesh = || embree.mesh(&positions, &triangles, robust);
                        if verb == "build" {
                            build(mesh)
                        } else {
                            let mesh = mesh();
                            build(|| embree.instances(&mesh, numbers.as_chunks().0, robust))
                        }
                    }
                    (_, Err(error)) => bail!("{error:#}"),
                };
                trees.insert(peer.to_owned(), tree);
                milliseconds
            }
            (peer, query) => rust_peers::parry_shapes(query, &positions, &rays, &mut results)
                .or_else(|| trees.get(peer)?(query, &rays, &mut results))
                .with_context(|| format!("cannot do `{line}`"))?,
        };
        println!("{milliseconds}");
    }
    Ok(())
}
