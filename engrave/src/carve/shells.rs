//! The model's connected parts, and which way each is wound.
//!
//! A shell of negative volume is a cavity or is inside out. It is inside out if the projector sees
//! it, or if the whole model has a negative volume and no other shell lies round it.

use std::collections::{BTreeMap, HashMap};

use graver_geometry::{Aabb, BoundsTree};
use graver_projection::nalgebra::{Point3, Vector3};

use super::model::{Model, corners, invalid};
use crate::Error;

pub(super) struct Shells {
    /// The shell that each vertex is in.
    of_vertex: Vec<u32>,
    /// Empty until [`measure`](Self::measure) is called, since most carvings need no measures.
    measures: Vec<Measure>,
    tree: Option<BoundsTree>,
    count: usize,
    /// Whether each has been turned because it was seen, after which it is no cavity.
    is_settled: Vec<bool>,
}

#[derive(Clone, Copy)]
struct Measure {
    bounds: Aabb,
    volume: f64,
}

impl Shells {
    /// Joins vertices by union-find. A set's root is its least vertex.
    pub fn new(model: &Model) -> Self {
        let mut parents = Vec::from_iter(0..model.mesh.positions().len() as u32);
        let root = |parents: &mut [u32], mut vertex: u32| {
            while parents[vertex as usize] != vertex {
                parents[vertex as usize] = parents[parents[vertex as usize] as usize];
                vertex = parents[vertex as usize];
            }
            vertex
        };
        for &[a, b, c] in model.mesh.triangles() {
            let roots = [root(&mut parents, a), root(&mut parents, b), root(&mut parents, c)];
            let least = roots[0].min(roots[1]).min(roots[2]);
            roots.iter().for_each(|&root| parents[root as usize] = least);
        }
        let (mut of_vertex, mut count) = (parents, 0);
        for vertex in 0..of_vertex.len() {
            let parent = of_vertex[vertex] as usize;
            of_vertex[vertex] = if parent == vertex { count } else { of_vertex[parent] };
            count += u32::from(parent == vertex);
        }
        let count = count as usize;
        Self { of_vertex, measures: Vec::new(), tree: None, count, is_settled: vec![false; count] }
    }

    pub fn of_triangle(&self, model: &Model, triangle: u32) -> usize {
        self.of_vertex[model.mesh.triangles()[triangle as usize][0] as usize] as usize
    }

    /// Every triangle of the shells that these are in.
    pub fn whole(&self, model: &Model, triangles: &[u32]) -> Vec<u32> {
        let mut is_chosen = vec![false; self.count];
        triangles.iter().for_each(|&it| is_chosen[self.of_triangle(model, it)] = true);
        let all = 0..model.mesh.triangles().len() as u32;
        all.filter(|&it| is_chosen[self.of_triangle(model, it)]).collect()
    }

    fn measure(&mut self, model: &Model) -> Result<(), Error> {
        if self.tree.is_some() {
            return Ok(());
        }
        let positions = model.mesh.positions();
        let empty = [Point3::from(Vector3::repeat(f32::MAX)), Vector3::repeat(f32::MIN).into()];
        let mut extents = vec![empty; self.count];
        for (&shell, &position) in self.of_vertex.iter().zip(positions) {
            let [low, high] = &mut extents[shell as usize];
            (*low, *high) = (low.inf(&position.into()), high.sup(&position.into()));
        }
        let boxes = extents.into_iter().map(|[low, high]| Aabb::new(low, high));
        let boxes = boxes.collect::<Result<Vec<_>, _>>().map_err(invalid)?;
        self.measures = boxes.iter().map(|&bounds| Measure { bounds, volume: 0.0 }).collect();
        for &triangle in model.mesh.triangles() {
            // From its own centre, so that a hole changes a shell's volume little.
            let shell = &mut self.measures[self.of_vertex[triangle[0] as usize] as usize];
            let [a, b, c] = corners(positions, triangle);
            shell.volume += (a - shell.bounds.center().cast()).dot(&(b - a).cross(&(c - a))) / 6.0;
        }
        self.tree = Some(BoundsTree::new(boxes).map_err(invalid)?);
        Ok(())
    }

    /// The larger shells whose boxes hold this one's.
    fn around(&self, shell: usize) -> impl Iterator<Item = usize> {
        let Measure { bounds, volume } = self.measures[shell];
        let near = self.tree.iter().flat_map(move |tree| tree.overlapping(&bounds));
        near.map(|other| other as usize).filter(move |&other| {
            let other = &self.measures[other];
            other.volume.abs() > volume.abs() && other.bounds.encloses(&bounds)
        })
    }

    fn size(&self, shell: usize) -> f64 {
        self.measures[shell].volume.abs()
    }

    /// Turns each shell for which the outermost one round it, or else itself, is inside out.
    pub fn turn_outermost(&mut self, model: &mut Model) -> Result<(), Error> {
        self.measure(model)?;
        let is_inverted = |shell: usize| {
            let outermost =
                self.around(shell).max_by(|&a, &b| self.size(a).total_cmp(&self.size(b)));
            self.measures[outermost.unwrap_or(shell)].volume < 0.0
        };
        self.turn(model, &Vec::from_iter((0..self.count).map(is_inverted)))
    }

    /// Turns the inside-out shells among those of some triangles that are seen from behind, with
    /// their cavities. Returns whether there were any.
    pub fn turn_seen(
        &mut self,
        model: &mut Model,
        triangles: impl Iterator<Item = u32>,
    ) -> Result<bool, Error> {
        let mut is_inverted = vec![false; self.count];
        for triangle in triangles {
            self.measure(model)?;
            let shell = self.of_triangle(model, triangle);
            is_inverted[shell] = self.measures[shell].volume < 0.0;
        }
        if !is_inverted.contains(&true) {
            return Ok(false);
        }
        let is_chosen = |shell: usize| {
            is_inverted[shell]
                || self.measures[shell].volume > 0.0
                    && !self.is_settled[shell]
                    && self.around(shell).any(|outer| is_inverted[outer])
        };
        let chosen = Vec::from_iter((0..self.count).map(is_chosen));
        self.is_settled.iter_mut().zip(is_inverted).for_each(|(settled, seen)| *settled |= seen);
        self.turn(model, &chosen).map(|()| true)
    }

    fn turn(&mut self, model: &mut Model, is_chosen: &[bool]) -> Result<(), Error> {
        for (measure, _) in self.measures.iter_mut().zip(is_chosen).filter(|it| *it.1) {
            measure.volume = -measure.volume;
        }
        model.turn(|[vertex, ..]| is_chosen[self.of_vertex[vertex as usize] as usize])
    }

    /// Sorts triangles into sets whose shells do not pass through each other there. A cavity stays
    /// with the shell round it.
    pub fn apart(&mut self, model: &Model, triangles: Vec<u32>) -> Result<Vec<Vec<u32>>, Error> {
        let first = triangles.first().map(|&it| self.of_triangle(model, it));
        if triangles.iter().all(|&it| Some(self.of_triangle(model, it)) == first) {
            return Ok(vec![triangles]);
        }
        self.measure(model)?;
        let (mut owners, mut bodies) = (HashMap::new(), BTreeMap::<usize, Vec<u32>>::new());
        for triangle in triangles {
            let shell = self.of_triangle(model, triangle);
            let owner = owners.entry(shell).or_insert_with(|| self.owner(shell));
            bodies.entry(*owner).or_default().push(triangle);
        }
        let mut sets = Vec::<(Vec<Aabb>, Vec<u32>)>::new();
        for body in bodies.into_values() {
            let shapes = body.iter().filter_map(|&it| model.mesh.triangle(it));
            let Some(bounds) = shapes.map(|it| it.bounds()).reduce(|a, b| a.union(&b)) else {
                continue;
            };
            let is_clear =
                |boxes: &[Aabb]| boxes.iter().all(|it| it.intersection(&bounds).is_none());
            match sets.iter_mut().find(|(boxes, _)| is_clear(boxes)) {
                Some((boxes, triangles)) => {
                    boxes.push(bounds);
                    triangles.extend(body);
                }
                None => sets.push((vec![bounds], body)),
            }
        }
        Ok(sets.into_iter().map(|(_, triangles)| triangles).collect())
    }

    /// The shell that a cavity is in. Any other shell is its own owner.
    fn owner(&self, shell: usize) -> usize {
        let is_solid = |&shell: &usize| self.measures[shell].volume > 0.0;
        let solids = self.around(shell).filter(is_solid).filter(|_| !is_solid(&shell));
        solids.min_by(|&a, &b| self.size(a).total_cmp(&self.size(b))).unwrap_or(shell)
    }
}
