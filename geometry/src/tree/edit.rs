//! Adding, removing and moving single leaves, each in logarithmic time.
//!
//! A leaf goes where it enlarges boxes least, and a full node splits upward as in an R-tree
//! (Guttman, 1984), so the tree stays shallow whatever the order.

use alloc::vec;
use alloc::vec::Vec;

use super::{Node, NodeRef, PackedBox, Tree, WIDTH};

const NO_PARENT: u32 = u32::MAX;

/// What editing needs beside a tree: the way up from each node and leaf, and their exact boxes.
#[derive(Clone, Debug)]
pub(super) struct Editor {
    nodes: Vec<Link>,
    leaves: Vec<Link>,
    /// Whether nodes have been added or dropped, so that some come after their children.
    pub is_reordered: bool,
}

#[derive(Clone, Copy, Debug)]
struct Link {
    extent: PackedBox,
    parent: u32,
}

const UNLINKED: Link = Link { extent: PackedBox::EMPTY, parent: NO_PARENT };

impl Editor {
    pub fn new(tree: &Tree, leaves: Vec<PackedBox>) -> Self {
        let leaves = leaves.into_iter().map(|extent| Link { extent, ..UNLINKED }).collect();
        let mut editor =
            Self { nodes: vec![UNLINKED; tree.nodes.len()], leaves, is_reordered: false };
        for (index, node) in tree.nodes.iter().enumerate().rev() {
            node.children().for_each(|child| editor.link(child).parent = index as u32);
            editor.nodes[index].extent = editor.extent_of(node);
        }
        editor
    }

    /// Adds a leaf that is not in the tree.
    pub fn insert(&mut self, tree: &mut Tree, leaf: usize, extent: PackedBox) {
        self.leaves.resize(self.leaves.len().max(leaf + 1), UNLINKED);
        self.leaves[leaf].extent = extent;
        let mut node = 0;
        loop {
            let costs = tree.nodes[node].children().map(|child| {
                let old = self.link(child).extent;
                ((old.union(extent).area() - old.area(), old.area()), child)
            });
            match costs.reduce(|a, b| if b.0 < a.0 { b } else { a }) {
                Some((_, child)) if !child.is_leaf() => node = child.index(),
                _ => return self.attach(tree, node, NodeRef::to_leaf(leaf)),
            }
        }
    }

    /// Takes out a leaf that is in the tree, and any nodes that are left empty.
    pub fn remove(&mut self, tree: &mut Tree, leaf: usize) {
        let mut child = NodeRef::to_leaf(leaf);
        loop {
            let node = core::mem::replace(self.link(child), UNLINKED).parent as usize;
            let old = tree.nodes[node];
            self.fill(tree, node, old.children().filter(|&other| other != child));
            if node == 0 || tree.nodes[node].children().next().is_some() {
                return self.refit_above(tree, NodeRef(node as u32));
            }
            (child, self.is_reordered) = (NodeRef(node as u32), true);
        }
    }

    /// Changes the box of a leaf, which keeps its place in the tree.
    pub fn resize(&mut self, tree: &mut Tree, leaf: usize, extent: PackedBox) {
        self.leaves[leaf].extent = extent;
        self.refit_above(tree, NodeRef::to_leaf(leaf));
    }

    fn attach(&mut self, tree: &mut Tree, mut node: usize, mut child: NodeRef) {
        while tree.nodes[node].children().count() == WIDTH {
            let mut all = [child; WIDTH + 1];
            all[..WIDTH].copy_from_slice(&tree.nodes[node].children);
            self.sort_along_longest_axis(&mut all);
            let (low, high) = all.split_at(WIDTH / 2);
            child = self.add_node(tree, high);
            if node == 0 {
                let sibling = self.add_node(tree, low);
                self.fill(tree, 0, [sibling].into_iter());
                tree.depth += 1;
            } else {
                self.fill(tree, node, low.iter().copied());
                node = self.nodes[node].parent as usize;
            }
        }
        let old = tree.nodes[node];
        self.fill(tree, node, old.children().chain([child]));
        self.refit_above(tree, NodeRef(node as u32));
    }

    fn sort_along_longest_axis(&mut self, children: &mut [NodeRef]) {
        let extents = children.iter().map(|&child| self.link(child).extent);
        let axis = extents.fold(PackedBox::EMPTY, PackedBox::union).to_aabb().size().imax();
        let mut middle = |child: NodeRef| self.link(child).extent.to_aabb().center()[axis];
        children.sort_by(|&a, &b| middle(a).total_cmp(&middle(b)));
    }

    fn add_node(&mut self, tree: &mut Tree, children: &[NodeRef]) -> NodeRef {
        let node = tree.nodes.len();
        tree.nodes.push(Node::EMPTY);
        self.nodes.push(UNLINKED);
        self.fill(tree, node, children.iter().copied());
        self.is_reordered = true;
        NodeRef(node as u32)
    }

    /// Replaces all of a node's children.
    fn fill(&mut self, tree: &mut Tree, index: usize, children: impl Iterator<Item = NodeRef>) {
        let node = &mut tree.nodes[index];
        *node = Node::EMPTY;
        for (lane, child) in children.enumerate() {
            let link = self.link(child);
            (link.parent, node.children[lane]) = (index as u32, child);
            node.set_box(lane, link.extent, tree.anchor);
        }
        self.nodes[index].extent = self.extent_of(node);
    }

    /// Carries a change in the box of `child` up the tree, as far as it changes anything.
    fn refit_above(&mut self, tree: &mut Tree, mut child: NodeRef) {
        while child != NodeRef::ROOT {
            let Link { extent, parent } = *self.link(child);
            let node = &mut tree.nodes[parent as usize];
            let lane = node.children.iter().position(|&other| other == child);
            node.set_box(lane.expect("a link names its parent"), extent, tree.anchor);
            let extent = self.extent_of(node);
            let old = core::mem::replace(&mut self.nodes[parent as usize].extent, extent);
            if old.to_aabb() == extent.to_aabb() {
                return;
            }
            child = NodeRef(parent);
        }
        tree.bounds = self.nodes[0].extent.to_bounds();
    }

    fn extent_of(&mut self, node: &Node) -> PackedBox {
        node.children()
            .map(|child| self.link(child).extent)
            .fold(PackedBox::EMPTY, PackedBox::union)
    }

    #[inline]
    fn link(&mut self, child: NodeRef) -> &mut Link {
        if child.is_leaf() {
            &mut self.leaves[child.index()]
        } else {
            &mut self.nodes[child.index()]
        }
    }
}
