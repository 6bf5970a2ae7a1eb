//! Merging a binary tree's forks into wide nodes, so that the nodes' areas sum to the least that
//! they can (Ylitie, Karras and Laine, 2017). Opening the largest child first, as is usual, leaves
//! the lowest nodes mostly empty.

use alloc::vec;
use alloc::vec::Vec;

use super::{Draft, Link, WIDTH};
use crate::real::lesser;

/// The least area of the nodes under a fork, if it may take up 1, 2 and so on lanes of its parent.
type Costs = [f32; WIDTH];

impl Draft {
    /// Returns the children of each wide node. The root comes first, and parents before children.
    pub(super) fn collapse(&self) -> Vec<[Link; WIDTH]> {
        let mut nodes = vec![[Link::NONE; WIDTH]];
        if self.forks.is_empty() {
            nodes[0][..self.runs.len()].fill(Link::to_leaf(0));
            return nodes;
        }
        let costs = self.costs();
        let (mut pending, mut shares) = (vec![(0, Link::ROOT)], Vec::new());
        while let Some((node, top)) = pending.pop() {
            shares.extend(self.share_out(top, WIDTH, &costs));
            let mut lane = 0;
            while let Some((child, lanes)) = shares.pop() {
                if child.is_leaf() {
                    nodes[node][lane] = child;
                } else if lanes > 1 && !is_best_alone(&costs[child.index()], lanes) {
                    shares.extend(self.share_out(child, lanes, &costs));
                    continue;
                } else {
                    nodes[node][lane] = Link(nodes.len() as u32);
                    pending.push((nodes.len(), child));
                    nodes.push([Link::NONE; WIDTH]);
                }
                lane += 1;
            }
        }
        nodes
    }

    fn costs(&self) -> Vec<Costs> {
        let mut costs = vec![[0.0; WIDTH]; self.forks.len()];
        for (index, fork) in self.forks.iter().enumerate().rev() {
            let [first, second] = fork.children.map(|child| costs_of(child, &costs));
            let mut least = [f32::INFINITY; WIDTH];
            for more in 1..WIDTH {
                for ours in 0..more {
                    least[more] = lesser(first[ours] + second[more - 1 - ours], least[more]);
                }
            }
            // However many lanes it may have, it can take just one, as a node of its own.
            let alone = fork.area + least[WIDTH - 1];
            costs[index] = least.map(|shared| lesser(shared, alone));
        }
        costs
    }

    /// Returns a fork's children, last first, each with its best share of two or more lanes.
    fn share_out(&self, fork: Link, lanes: usize, costs: &[Costs]) -> [(Link, usize); 2] {
        let children = self.forks[fork.index()].children;
        let [first, second] = children.map(|child| costs_of(child, costs));
        let cost = |share: usize| first[share - 1] + second[lanes - share - 1];
        let cheaper = |best, share| if cost(share) < cost(best) { share } else { best };
        let share = (1..lanes).fold(lanes / 2, cheaper);
        [(children[1], lanes - share), (children[0], share)]
    }
}

/// Where areas are zero or overflow they say nothing, and filling the lanes keeps the tree shallow.
fn is_best_alone(costs: &Costs, lanes: usize) -> bool {
    costs[0].is_normal() && costs[0] <= costs[lanes - 1]
}

/// Leaves cost the same in any arrangement, so they count for nothing.
#[inline]
fn costs_of(link: Link, costs: &[Costs]) -> &Costs {
    costs.get(link.0 as usize).unwrap_or(&[0.0; WIDTH])
}
