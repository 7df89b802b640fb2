//! Joins neighbouring nests over the same points, so that values pass between them in registers.

use rustc_hash::FxHashSet;

use super::Cx;
use super::dependence::Order;
use super::leaves::{Leaves, Substitution};
use super::tree::{Loop, Node, all_nodes, difference, has_check};
use crate::lir::{Op, Value};

/// More streams than this outrun the address registers and the prefetchers.
const MOST_BUFFERS: usize = 10;
const MOST_OPERATIONS: usize = 80;
/// What joins a reduction is repeated in every copy of a register block, or else runs unvectorised.
const FEW_OPERATIONS: usize = 8;

impl Cx<'_> {
    pub(super) fn fuse_all(&mut self, nodes: Vec<Node>) -> Vec<Node> {
        let mut fused = Vec::new();
        for mut node in nodes {
            if let Node::Loop(nest) = &mut node {
                self.fuse_inside(nest);
            }
            if !matches!((fused.last_mut(), &node), (Some(Node::Loop(a)), Node::Loop(b)) if self.may_fuse(a, b)) {
                fused.push(node);
            } else if let (Some(Node::Loop(first)), Node::Loop(second)) = (fused.last_mut(), node) {
                self.fuse(first, second);
            }
        }
        fused
    }

    fn fuse_inside(&mut self, nest: &mut Loop) {
        self.outer.push(nest.axis);
        nest.body = self.fuse_all(std::mem::take(&mut nest.body));
        self.outer.pop();
    }

    pub(super) fn fuse(&mut self, first: &mut Loop, mut second: Loop) {
        let (depth, mut renaming) = (first.chain().len().min(second.chain().len()), Substitution::default());
        first.chain().iter().zip(second.chain()).for_each(|(a, b)| renaming.add(b.axis.counter, a.axis.counter));
        let mut body = std::mem::take(&mut second.descend(depth - 1).body);
        renaming.nodes(&mut self.terms, &mut body);
        let joint = first.descend(depth - 1);
        joint.body.extend(body);
        self.forward(&mut joint.body, &mut []);
        self.note("fused loops");
    }

    pub(super) fn may_fuse(&mut self, first: &Loop, second: &Loop) -> bool {
        let (a, b) = (first.chain(), second.chain());
        let depth = a.len().min(b.len());
        if depth == 0 || has_check(&first.body) || has_check(&second.body) || !self.have_same_points(&a, &b) {
            return false;
        }
        if !self.is_worth_fusing([first, second], [a[depth - 1], b[depth - 1]]) {
            return false;
        }
        let (from, to) = (self.sites(first), self.sites(second));
        (0..depth)
            .all(|at| [Order::Earlier, Order::Later].iter().all(|&order| !self.any_depends(&from, &to, &[(at, order)])))
    }

    pub(super) fn have_same_points(&mut self, a: &[&Loop], b: &[&Loop]) -> bool {
        let mut renaming = Substitution::default();
        a.iter().zip(b).all(|(Loop { axis: a, .. }, Loop { axis: b, .. })| {
            let same = [(a.lower, b.lower), (a.upper, b.upper), (a.step, b.step)].into_iter().all(|(a, b)| {
                let b = renaming.value(&mut self.terms, b);
                difference(&self.terms, a, b).as_constant() == Some(0)
            });
            renaming.add(b.counter, a.counter);
            same
        })
    }

    /// `joints` are the two loops whose bodies would become one.
    fn is_worth_fusing(&self, nests: [&Loop; 2], joints: [&Loop; 2]) -> bool {
        let [mine, theirs] = nests.map(|nest| self.buffers(nest));
        let sizes = joints.map(|joint| self.operations(&joint.body));
        if mine.is_disjoint(&theirs) || mine.union(&theirs).count() > MOST_BUFFERS {
            return false;
        }
        let streams = |at: usize| {
            let (joint, counter) = (joints[at], joints[at].axis.counter);
            let mut accesses = joint.body.iter().filter_map(Node::memory);
            joint.is_leaf()
                && accesses.all(|it| self.is_contiguous(it, counter) || self.stride(it, counter) == Some(0))
                && self.parallel_levels(nests[at]).iter().all(|&is_parallel| is_parallel)
        };
        // Its loops further in only update cells, or, at the end of a chain, all of it does.
        let reduces = |at: usize| {
            let loops: Vec<_> = joints[at].body.iter().filter_map(Node::as_loop).collect();
            let loops = if loops.is_empty() { vec![nests[at]] } else { loops };
            loops.iter().all(|inner| self.stores_are_fixed(inner))
        };
        match [0, 1].map(streams) {
            [true, true] => sizes[0] + sizes[1] <= MOST_OPERATIONS,
            [true, false] => reduces(1) && sizes[0] <= FEW_OPERATIONS,
            [false, true] => !joints[0].is_leaf() && reduces(0) && sizes[0] + sizes[1] <= 2 * FEW_OPERATIONS,
            [false, false] => false,
        }
    }

    pub(super) fn stores_are_fixed(&self, nest: &Loop) -> bool {
        let inside = nest.inside();
        all_nodes(&nest.body)
            .iter()
            .all(|node| !matches!(node, Node::Store(it) if inside.vary(&self.terms, &it.access)))
    }

    fn buffers(&self, nest: &Loop) -> FxHashSet<Value> {
        all_nodes(&nest.body).iter().filter_map(|node| Some(self.terms.root(node.memory()?.access.base))).collect()
    }

    /// Roughly how many instructions the nodes take.
    pub(super) fn operations(&self, nodes: &[Node]) -> usize {
        const OF_A_FUNCTION: usize = 20;
        let (all, inside, mut seen) = (all_nodes(nodes), Leaves::defined_in(nodes), FxHashSet::default());
        let stored = all.iter().filter_map(|node| if let Node::Store(store) = node { Some(store.value) } else { None });
        let next = all.iter().filter_map(|node| node.as_loop()).flat_map(|inner| &inner.carried).map(|it| it.next);
        let (mut pending, mut count) = (stored.chain(next).collect::<Vec<_>>(), all.len());
        while let Some(value) = pending.pop() {
            if let Some((op, args)) =
                self.terms.applied(value).filter(|_| inside.may_reach(value) && seen.insert(value))
            {
                count += if matches!(op, Op::Math(_)) { OF_A_FUNCTION } else { 1 };
                pending.extend(args);
            }
        }
        count
    }
}
