//! Cuts loops in pieces, so that each inner loop gets a perfect nest of its own.

use super::Cx;
use super::dependence::Order;
use super::leaves::{Leaves, Substitution};
use super::tree::{Axis, Loop, Node, all_nodes, has_check};

impl Cx<'_> {
    pub(super) fn distribute(&mut self, mut nest: Loop) -> Vec<Loop> {
        if nest.is_leaf() || has_check(&nest.body) {
            return vec![nest];
        }
        self.replace_inner_loops(&mut nest, |cx, inner| cx.distribute(inner).into_iter().map(Node::Loop).collect());
        if !nest.carried.is_empty() {
            return vec![nest];
        }
        let mut pieces = Vec::new();
        for at in (1..nest.body.len()).rev() {
            if self.may_cut(&nest, at) {
                let axis = Axis { counter: self.terms.unknown_index(), ..nest.axis };
                let mut rest = nest.body.split_off(at);
                Substitution::of(nest.axis.counter, axis.counter).nodes(&mut self.terms, &mut rest);
                pieces.push(Loop::new(axis, rest, nest.place));
            }
        }
        pieces.push(nest);
        pieces.reverse();
        pieces.iter_mut().for_each(|piece| self.sink_loads(piece));
        pieces
    }

    fn may_cut(&self, nest: &Loop, at: usize) -> bool {
        let (before, after) = nest.body.split_at(at);
        let ends_statement = !matches!(before[at - 1], Node::Load(_));
        let parts_loops = before[at - 1].as_loop().is_some() || after.iter().any(|node| node.as_loop().is_some());
        if !ends_statement || !parts_loops || Leaves::defined_in(before).are_used_by(&self.terms, after) {
            return false;
        }
        let sites = self.sites(nest);
        let (before, after) = sites.split_at(all_nodes(before).iter().filter_map(|node| node.memory()).count());
        !self.any_depends(after, before, &[(0, Order::Earlier)])
    }

    /// Undoes hoisting by hand, which would stand in the way of an interchange.
    fn sink_loads(&self, nest: &mut Loop) {
        let Some((Node::Loop(inner), loads @ [_, ..])) = nest.body.split_last() else { return };
        if !loads.iter().all(|node| matches!(node, Node::Load(_)))
            || !inner.carried.is_empty()
            || inner.chain().iter().any(|level| level.axis.depends_on(&self.terms, &Leaves::defined_in(loads)))
        {
            return;
        }
        let (sites, depth) = (self.sites(nest), inner.chain().len());
        if !self.any_depends(&sites[..loads.len()], &sites[loads.len()..], &[(0, Order::Same)]) {
            let loads: Vec<_> = nest.body.drain(..nest.body.len() - 1).collect();
            nest.descend(depth).body.splice(..0, loads);
        }
    }
}
