//! Help for innermost loops whose iterations depend on each other.

use super::Cx;
use super::dependence::{Order, Site};
use super::leaves::{Leaves, Substitution};
use super::overlap::Overlap;
use super::tree::{Axis, Carried, Loop, Memory, Node, Plan, difference, has_check};
use crate::lir::{Linear, Op, Value};

/// A shorter loop does not repay the code.
const FEWEST_TRIPS: i64 = 24;
const SKEWED_ROWS: usize = 4;
const MOST_SKEW: i64 = 2;
const MOST_SKEWED_OPERATIONS: usize = 40;

impl Cx<'_> {
    /// Whether rows may go through the inner loop of a chain of two side by side.
    pub(super) fn may_jam(&self, nest: &Loop) -> bool {
        let sites = self.sites(nest);
        // An access that leaves the inner loop is made for all rows before any of them goes in.
        let inside = nest.chain()[1].inside();
        let may_leave = |site: &&Site| !inside.vary(&self.terms, &site.memory.access);
        let meets_other_row = |site| {
            let orders = [Order::Earlier, Order::Later];
            orders.iter().any(|&order| self.any_depends(std::slice::from_ref(site), &sites, &[(0, order)]))
        };
        !self.any_depends(&sites, &sites, &[(0, Order::Earlier), (1, Order::Later)])
            && !sites.iter().filter(may_leave).any(meets_other_row)
    }

    fn is_long(&self, axis: &Axis) -> bool {
        axis.has_unit_step(&self.terms) && axis.trips(&self.terms).is_none_or(|trips| trips >= FEWEST_TRIPS)
    }

    /// A chain of two with a few rows side by side, each some cells behind the one before, to hide their latency.
    pub(super) fn wavefront(&mut self, nest: &Loop) -> Option<Loop> {
        let (rows, cells) = (nest.axis, nest.chain()[1]);
        let is_box = !cells.axis.depends_on(&self.terms, &Leaves::of([rows.counter]));
        let is_small = self.operations(&cells.body) <= MOST_SKEWED_OPERATIONS && !has_check(&cells.body);
        if !is_box || !is_small || !self.is_long(&rows) || !self.is_long(&cells.axis) {
            return None;
        }
        let mut skewed =
            (0..=MOST_SKEW).find_map(|skew| Some(self.skewed(nest, skew)).filter(|it| self.may_jam(it)))?;
        skewed.plan = Plan::Block { lanes: 1, copies: SKEWED_ROWS, within: self.terms.unknown_index() };
        self.shifts_bounds = true;
        self.note(format!("ran {SKEWED_ROWS} rows side by side, as a wavefront"));
        Some(skewed)
    }

    fn skewed(&mut self, nest: &Loop, skew: i64) -> Loop {
        let (mut skewed, b) = (nest.clone(), &mut self.terms);
        let (inner, counter, shift) = (skewed.descend(1), b.unknown_index(), b.with(Op::Mul, nest.axis.counter, skew));
        Substitution::of(inner.axis.counter, b.sub(counter, shift)).nodes(b, &mut inner.body);
        inner.axis = Axis {
            counter,
            lower: b.add(inner.axis.lower, shift),
            upper: b.add(inner.axis.upper, shift),
            ..inner.axis
        };
        skewed
    }

    /// The iterations before, at and after the one that writes a cell which all read, if the first are independent.
    pub(super) fn split_at_pivot(&mut self, nest: &Loop) -> Option<[Loop; 3]> {
        let (axis, inside) = (nest.axis, nest.inside());
        let fixed = loads(nest).filter(|load| !inside.vary(&self.terms, &load.access));
        let mut pairs = fixed.flat_map(|load| stores(nest).map(move |store| (load, store)));
        let pivot = pairs.find_map(|(load, store)| self.meeting_point(load, store, axis.counter, &inside))?;
        // The pivot is computed before the loop, where a division in it might trap.
        let is_computed = pivot.terms.iter().any(|term| self.terms.expr(term.0).is_some());
        if !nest.carried.is_empty() || !self.is_long(&axis) || is_computed && !self.surely_runs(&axis, &[]) {
            return None;
        }
        let b = &mut self.terms;
        let at = b.sum(&pivot);
        let after = b.with(Op::Add, at, 1);
        let parts = [(None, Some(at)), (Some(at), Some(after)), (Some(after), None)].map(|(from, to)| {
            let lower = from.map_or(axis.lower, |from| b.apply(Op::MaxS, &[axis.lower, from]));
            let upper = to.map_or(axis.upper, |to| b.apply(Op::MinS, &[axis.upper, to]));
            self_contained(b, nest, Axis { lower, upper, ..axis })
        });
        [&parts[0], &parts[2]].iter().all(|part| self.parallel_levels(part) == [true]).then_some(parts)
    }

    /// The value of `counter` at which some subscript of `store` is that of `load`.
    fn meeting_point(&self, load: &Memory, store: &Memory, counter: Value, inside: &Leaves) -> Option<Linear> {
        let dims = load.access.dims.iter().zip(&store.access.dims);
        let mut gaps = dims.map(|(load, store)| difference(&self.terms, load.index, store.index));
        let mut point = gaps.find(|gap| gap.factor(counter) == -1)?;
        point.add_term(counter, 1);
        let is_fixed = !inside.reach(&self.terms, point.terms.iter().map(|term| term.0));
        (is_fixed && self.overlap(&load.access, &store.access) == Overlap::BySubscripts).then_some(point)
    }

    /// Passes what one iteration stores to the next one's load in a register. Gives the load of the first value.
    pub(super) fn carry_stored(&mut self, nest: &mut Loop) -> Option<Node> {
        let (axis, own) = (nest.axis, Vec::from_iter(stores(nest).cloned()));
        let ([store], false) = (&own[..], has_check(&nest.body)) else { return None };
        let loaded = Leaves::defined_in(&nest.body);
        let (next, before) = (
            self.terms.add(axis.counter, axis.step),
            nest.body.iter().take_while(|node| matches!(node, Node::Load(_))),
        );
        let (at, load) = before.filter_map(Node::memory).enumerate().find(|(_, load)| {
            let later = self.moved(load, axis.counter, next);
            !loaded.vary(&self.terms, &load.access) && self.same_cell(&later, store)
        })?;
        let (param, first) = (load.value, self.moved(load, axis.counter, axis.lower));
        let is_regular = !Leaves::of(nest.carried.iter().map(|carried| carried.param)).vary(&self.terms, &load.access);
        if !is_regular || !self.surely_runs(&axis, &[]) && !self.is_in_bounds(&first, &[]) {
            return None;
        }
        let [init, result] = [(); 2].map(|()| self.terms.unknown(self.terms.ty(param)));
        nest.body.remove(at);
        nest.carried.push(Carried { init, param, next: store.value, result });
        self.note("passed a stored value on in a register");
        Some(Node::Load(Memory { value: init, ..first }))
    }

    /// The access as it is when `counter` has the value `to`.
    fn moved(&mut self, memory: &Memory, counter: Value, to: Value) -> Memory {
        let mut renaming = Substitution::of(counter, to);
        Memory { access: memory.access.map(|value| renaming.value(&mut self.terms, value)), ..*memory }
    }
}

/// The leaf loop over another axis, with leaves of its own.
fn self_contained(terms: &mut crate::lir::Builder, nest: &Loop, axis: Axis) -> Loop {
    let mut part = Loop { axis: Axis { counter: terms.unknown_index(), ..axis }, ..nest.clone() };
    let mut renaming = Substitution::of(axis.counter, part.axis.counter);
    for node in &mut part.body {
        if let Node::Load(load) = node {
            let value = terms.unknown(terms.ty(load.value));
            renaming.add(std::mem::replace(&mut load.value, value), value);
        }
    }
    renaming.nodes(terms, &mut part.body);
    part
}

fn loads(nest: &Loop) -> impl Iterator<Item = &Memory> {
    nest.body.iter().filter_map(|node| if let Node::Load(load) = node { Some(load) } else { None })
}

fn stores(nest: &Loop) -> impl Iterator<Item = &Memory> {
    nest.body.iter().filter_map(|node| if let Node::Store(store) = node { Some(store) } else { None })
}
