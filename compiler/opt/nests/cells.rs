//! Keeps cells in registers: from a store to a load, and across a loop that comes back to them.

use super::Cx;
use super::leaves::Substitution;
use super::overlap::Overlap;
use super::tree::{Axis, Carried, Loop, Memory, Node, Plan, all_nodes, difference, has_check};
use crate::lir::Op;

impl Cx<'_> {
    /// Drops the loads of cells whose value is at hand, and the stores that are overwritten unread.
    pub(super) fn forward(&mut self, body: &mut Vec<Node>, carried: &mut [Carried]) {
        let (mut at_hand, mut renaming) = (Vec::<Memory>::new(), Substitution::default());
        let (mut kept, mut unread) = (Vec::<Option<Node>>::new(), Vec::<(usize, Memory)>::new());
        for mut node in std::mem::take(body) {
            renaming.nodes(&mut self.terms, std::slice::from_mut(&mut node));
            match &node {
                Node::Load(load) => {
                    if let Some(known) = at_hand.iter().find(|known| self.same_cell(known, load)) {
                        renaming.add(load.value, known.value);
                        continue;
                    }
                    unread.retain(|(_, store)| !self.may_meet(store, load));
                    at_hand.push(load.clone());
                }
                Node::Store(store) => {
                    unread.extract_if(.., |(_, old)| self.same_cell(old, store)).for_each(|(at, _)| kept[at] = None);
                    at_hand.retain(|known| !self.may_meet(known, store));
                    at_hand.push(store.clone());
                    unread.push((kept.len(), store.clone()));
                }
                Node::Loop(inner) => {
                    for node in all_nodes(&inner.body) {
                        let is_apart =
                            |it: &Memory, from: &Memory| self.overlap(&it.access, &from.access).is_ruled_out();
                        match node {
                            Node::Load(load) => unread.retain(|(_, store)| is_apart(store, load)),
                            Node::Store(store) => at_hand.retain(|known| is_apart(known, store)),
                            _ => {}
                        }
                    }
                }
                Node::Check(..) => {}
            }
            kept.push(Some(node));
        }
        carried.iter_mut().for_each(|carried| carried.next = renaming.value(&mut self.terms, carried.next));
        body.extend(kept.into_iter().flatten());
    }

    /// Whether two accesses in one iteration can share a byte.
    fn may_meet(&self, a: &Memory, b: &Memory) -> bool {
        let differ = |a, b| difference(&self.terms, a, b).as_constant().is_some_and(|gap| gap != 0);
        let end = |it: &Memory| it.access.offset + self.terms.ty(it.value).bytes() as i32;
        match self.overlap(&a.access, &b.access) {
            Overlap::BySubscripts => {
                (end(a) > b.access.offset && end(b) > a.access.offset)
                    && !a.access.dims.iter().zip(&b.access.dims).any(|(a, b)| differ(a.index, b.index))
            }
            overlap => !overlap.is_ruled_out(),
        }
    }

    pub(super) fn promote_all(&mut self, mut nest: Loop) -> Vec<Node> {
        self.replace_inner_loops(&mut nest, Self::promote_all);
        self.promote(nest)
    }

    /// What takes the place of the loop, once each cell that it keeps coming back to is accessed outside it.
    pub(super) fn promote(&mut self, mut nest: Loop) -> Vec<Node> {
        self.forward(&mut nest.body, &mut nest.carried);
        let (runs, carries) = (self.surely_runs(&nest.axis, &[]), !nest.carried.is_empty());
        let (mut before, mut after, mut needs_test) = (Vec::new(), Vec::new(), false);
        // Without a trip, the cell need not exist. The test for that cannot pass on a carried value.
        let may_test = !carries && !has_check(&nest.body);
        let is_safe = |cx: &Self, nest: &Loop, cell: &Memory| match runs {
            true => !has_check(&nest.body) || cx.is_in_bounds(cell, &[]),
            false => cx.is_in_bounds(cell, &[]) && (cx.is_private(cell) || !cx.is_written(nest, cell)),
        };
        // A block has no order among its lanes, so it cannot pass a cell from one iteration to the next.
        let fits_plan = |cx: &Self, nest: &Loop, cell: &Memory| nest.plan == Plan::Plain || !cx.is_written(nest, cell);
        while let Some(cell) =
            self.fixed_cell(&nest, |cell| fits_plan(self, &nest, cell) && (may_test || is_safe(self, &nest, cell)))
        {
            needs_test |= !is_safe(self, &nest, &cell);
            let (load, store) = self.hold(&mut nest, cell);
            before.push(Node::Load(load));
            after.extend(store.map(Node::Store));
        }
        let (axis, place) = (nest.axis, nest.place);
        before.push(Node::Loop(nest));
        before.extend(after);
        if needs_test { Loop::around(&[self.once_if_run(&axis)], before, place) } else { before }
    }

    /// Other memory may be read-only, or another thread's, so not even its old value may be stored there unasked.
    fn is_private(&self, cell: &Memory) -> bool {
        self.roots.is_private(self.terms.root(cell.access.base))
    }

    fn is_written(&self, nest: &Loop, cell: &Memory) -> bool {
        nest.body.iter().any(|node| matches!(node, Node::Store(it) if self.same_cell(it, cell)))
    }

    /// An axis with one trip if `axis` has any, and otherwise none.
    pub(super) fn once_if_run(&mut self, axis: &Axis) -> Axis {
        let runs = self.terms.cmp(crate::lir::IntCond::Lt, axis.lower, axis.upper);
        let trips = self.terms.convert(Op::ZeroExtend, runs, crate::lir::Scalar::I64);
        Axis::counting(&mut self.terms, trips)
    }

    /// A cell that the body itself accesses in every iteration, and that no other access disturbs.
    fn fixed_cell(&self, nest: &Loop, accept: impl Fn(&Memory) -> bool) -> Option<Memory> {
        let (inside, own) = (nest.inside(), || nest.body.iter().filter_map(Node::memory));
        let sites = std::cell::LazyCell::new(|| self.sites(nest));
        let is_undisturbed = |cell: &Memory| {
            let is_own = |memory: &Memory| own().any(|it| std::ptr::eq(it, memory)) && self.same_cell(memory, cell);
            let (mine, others): (Vec<_>, Vec<_>) = sites.iter().partition(|site| is_own(site.memory));
            mine.iter().all(|mine| others.iter().all(|other| !self.depends(mine, other, &[])))
        };
        own().find(|cell| !inside.vary(&self.terms, &cell.access) && is_undisturbed(cell) && accept(cell)).cloned()
    }

    /// Takes the cell's accesses out of the loop. Gives the load for before it, and the store for after.
    fn hold(&mut self, nest: &mut Loop, cell: Memory) -> (Memory, Option<Memory>) {
        let [init, param, result] = [(); 3].map(|()| self.terms.unknown(self.terms.ty(cell.value)));
        let is_written = self.is_written(nest, &cell);
        let (mut held, mut renaming) = (if is_written { param } else { init }, Substitution::default());
        let is_of_cell = |node: &mut Node| node.memory().is_some_and(|memory| self.same_cell(memory, &cell));
        for node in nest.body.extract_if(.., is_of_cell).collect::<Vec<_>>() {
            match node {
                Node::Load(load) => renaming.add(load.value, held),
                Node::Store(store) => held = renaming.value(&mut self.terms, store.value),
                _ => {}
            }
        }
        renaming.nodes(&mut self.terms, &mut nest.body);
        nest.carried.iter_mut().for_each(|carried| carried.next = renaming.value(&mut self.terms, carried.next));
        if is_written {
            nest.carried.push(Carried { init, param, next: held, result });
        }
        self.note("kept cells in registers");
        (Memory { value: init, ..cell.clone() }, is_written.then_some(Memory { value: result, ..cell }))
    }
}
