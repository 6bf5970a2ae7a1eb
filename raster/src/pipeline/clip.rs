//! Clipping at near and far, the guard band and a draw's own plane (Sutherland and Hodgman, 1974).
//!
//! No cracks open between neighbours: a vertex that needs no clipping keeps its window position,
//! and an edge is cut in the same way from either side.

use super::planes::{
    GUARD_BAND, INVALID, PLANES, Position, USER_PLANE, distances, to_window, user_distance,
};
use super::record::MAX_VARYINGS;
use super::round::Round;
use super::vertex::{Vertex, Vertices};

#[derive(Clone, Copy)]
struct Corner {
    position: Position,
    user_distance: f64,
    /// Its barycentric weights in the unclipped primitive.
    weights: [f64; 3],
    /// Set on a vertex that was inside from the start.
    projected: Option<Vertex>,
}

/// The vertices that clipping makes, with the scratch that it reuses.
#[derive(Default)]
pub(super) struct Clipper {
    pub positions: Vec<Vertex>,
    pub varyings: Vec<f32>,
    polygon: Vec<Corner>,
    spare: Vec<Corner>,
}

impl Corner {
    fn distance(&self, plane: usize) -> f64 {
        let distance =
            if plane == USER_PLANE { self.user_distance } else { distances(self.position)[plane] };
        if self.projected.is_some() { distance.max(0.0) } else { distance }
    }

    /// Returns where the edge from this corner, which is inside `plane`, meets it.
    fn intersect_edge(&self, outside: &Self, plane: usize) -> Self {
        // A weighted mean, unlike `a + (b − a) × t`, stays precise when one end is far larger.
        let (near, far) = (self.distance(plane), -outside.distance(plane));
        let mix = |from: f64, to: f64| (from * far + to * near) / (near + far);
        let mut position: Position =
            std::array::from_fn(|i| mix(self.position[i], outside.position[i]));
        let w = position[3];
        let [low, high] = GUARD_BAND.map(|edge| f64::from(edge) * w);
        let fixed = [(2, 0.0), (2, w), (0, low), (0, high), (1, low), (1, high)];
        if let Some(&(axis, on_plane)) = fixed.get(plane) {
            position[axis] = on_plane;
        }
        let user_distance = mix(self.user_distance, outside.user_distance);
        let weights = std::array::from_fn(|i| mix(self.weights[i], outside.weights[i]));
        Self { position, user_distance, weights, projected: None }
    }

    fn project(&self) -> Option<Vertex> {
        let [x, y, z, w] = self.position;
        let [low, high] = GUARD_BAND.map(f64::from);
        let snap = |at: f64| ((at / w).clamp(low, high) * 256.0).round_ties_even() as i32 - 128;
        self.projected.or_else(|| {
            (w > 0.0).then(|| Vertex {
                point: [snap(x), snap(y)],
                depth: (z / w).clamp(0.0, 1.0) as f32,
                inverse_w: (w.recip() as f32).clamp(f32::MIN_POSITIVE, f32::MAX),
            })
        })
    }
}

impl Clipper {
    /// Adds the vertices of what is left of a point, a line or a triangle, in order round it.
    pub fn clip(&mut self, corners: &[u32], round: &Round<'_>, draw: usize, vertices: &Vertices) {
        let (command, settings) = (&round.commands[draw], &round.settings[draw]);
        let planes =
            corners.iter().map(|&corner| vertices.positions[corner as usize].outside_planes());
        let (any, all) = planes
            .map(Option::unwrap_or_default)
            .fold((0, !0), |(any, all), planes| (any | planes, all & planes));
        if any & INVALID != 0 || all != 0 {
            return;
        }

        // Clip-space positions are seldom needed, so run the vertex shader again to get them.
        let (mut positions, mut varyings) = ([[0.0; 4]; 3], [[0.0; MAX_VARYINGS]; 3]);
        self.polygon.clear();
        for (slot, &corner) in corners.iter().enumerate() {
            let ((instance, source), mut scratch) = (round.source_of(draw, corner as usize), [0]);
            let index = command.sources.shader_indices(source, &mut scratch);
            command.program.vertices(
                index,
                instance,
                &mut positions[slot..],
                &mut varyings[slot],
                0,
            );
            let vertex = vertices.positions[corner as usize];
            self.polygon.push(Corner {
                position: to_window(positions[slot], settings),
                user_distance: user_distance(positions[slot], settings),
                weights: std::array::from_fn(|other| f64::from(other == slot)),
                projected: vertex.outside_planes().is_none().then_some(vertex),
            });
        }
        (0..PLANES).for_each(|plane| self.clip_by_plane(plane, corners.len() == 3));

        for corner in &self.polygon {
            let Some(vertex) = corner.project() else { continue };
            self.positions.push(vertex);
            self.varyings.extend((0..vertices.stride).map(|varying| {
                let [a, b, c] = [0, 1, 2].map(|slot| f64::from(varyings[slot][varying]));
                let [_, to_b, to_c] = corner.weights;
                let is_flat = command.signature.flat >> varying & 1 == 1;
                (if is_flat { a } else { a + (b - a) * to_b + (c - a) * to_c }) as f32
            }));
        }
    }

    fn clip_by_plane(&mut self, plane: usize, closed: bool) {
        let is_inside = |corner: &Corner| corner.distance(plane) >= 0.0;
        if self.polygon.iter().all(is_inside) {
            return;
        }
        self.spare.clear();
        for (slot, corner) in self.polygon.iter().enumerate() {
            if is_inside(corner) {
                self.spare.push(*corner);
            }
            let next = self.polygon.get(slot + 1).or(closed.then_some(&self.polygon[0]));
            if let Some(next) = next.filter(|next| is_inside(next) != is_inside(corner)) {
                let (inside, outside) =
                    if is_inside(corner) { (corner, next) } else { (next, corner) };
                self.spare.push(inside.intersect_edge(outside, plane));
            }
        }
        std::mem::swap(&mut self.polygon, &mut self.spare);
    }
}
