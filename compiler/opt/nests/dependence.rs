//! Whether two accesses of a nest can touch the same cell, in iterations that stand in a given order.

use super::Cx;
use super::leaves::Leaves;
use super::overlap::Overlap;
use super::tree::{Axis, Loop, Memory, Node};
use crate::lir::{Linear, Value};
use crate::opt::analysis::System;

/// An access, with the loops between it and the place where the question is asked.
pub(super) struct Site<'n> {
    pub memory: &'n Memory,
    pub writes: bool,
    axes: Vec<Axis>,
    /// `None` for one that is not affine in the counters.
    subscripts: Vec<Option<Linear>>,
    /// Sums that the loops keep from being negative.
    domain: Vec<Linear>,
}

/// How the counter at some depth of the first site compares with that of the second.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    Same,
    Earlier,
    Later,
}

/// A value, and which site it belongs to if it has one for each.
type Unknown = (Value, Option<usize>);

impl Cx<'_> {
    /// The accesses in the loop, in the order of the text.
    pub(super) fn sites<'n>(&self, nest: &'n Loop) -> Vec<Site<'n>> {
        let mut sites = Vec::new();
        self.add_sites(nest, &nest.inside(), &mut Vec::new(), &mut Vec::new(), &mut sites);
        sites
    }

    fn add_sites<'n>(
        &self,
        nest: &'n Loop,
        inside: &Leaves,
        axes: &mut Vec<Axis>,
        domain: &mut Vec<Linear>,
        sites: &mut Vec<Site<'n>>,
    ) {
        let is_affine = |sum: &Linear, axes: &[Axis]| {
            let is_counter = |value| axes.iter().any(|axis| axis.counter == value);
            sum.terms.iter().all(|&(value, _)| is_counter(value) || !inside.reach(&self.terms, [value]))
        };
        let outer_domain = domain.len();
        axes.push(nest.axis);
        domain.extend(self.bounds(&nest.axis).filter(|sum| is_affine(sum, axes)));
        for node in &nest.body {
            if let Node::Loop(inner) = node {
                self.add_sites(inner, inside, axes, domain, sites);
            } else if let Some(memory) = node.memory() {
                let subscripts = memory.access.dims.iter().map(|dim| Linear::of(&self.terms, dim.index));
                let subscripts = subscripts.map(|sum| Some(sum).filter(|sum| is_affine(sum, axes))).collect();
                let writes = matches!(node, Node::Store(_));
                sites.push(Site { memory, writes, axes: axes.clone(), subscripts, domain: domain.clone() });
            }
        }
        axes.pop();
        domain.truncate(outer_domain);
    }

    /// Sums that are not negative inside a loop.
    fn bounds(&self, axis: &Axis) -> impl Iterator<Item = Linear> + use<> {
        let gap = |bound: &Linear, sign: i64| {
            let mut sum = Linear { constant: sign.min(0), terms: [(axis.counter, sign)][..].into() };
            sum.add_scaled(bound, -sign);
            sum
        };
        let (lowers, uppers) = (axis.lowers(&self.terms), axis.uppers(&self.terms));
        let gaps = lowers.iter().map(|lower| gap(lower, 1)).chain(uppers.iter().map(|upper| gap(upper, -1)));
        gaps.collect::<Vec<_>>().into_iter()
    }

    /// What the loops around the question tell of the values that both sites share.
    fn known(&self, more: &[Axis]) -> System<Unknown> {
        let mut system = System::new();
        for sum in self.outer.iter().chain(more).flat_map(|axis| self.bounds(axis)) {
            system.require_not_negative(sum.constant, sum.terms.iter().map(|&(value, by)| ((value, None), by)));
        }
        system
    }

    /// Whether one of the two can write what the other touches, with their counters in these orders.
    pub(super) fn depends(&self, a: &Site, b: &Site, orders: &[(usize, Order)]) -> bool {
        let (x, y) = (&a.memory.access, &b.memory.access);
        match if a.writes || b.writes { self.overlap(x, y) } else { Overlap::Never } {
            Overlap::Never | Overlap::Tested => return false,
            Overlap::Unknown => return true,
            Overlap::BySubscripts => {}
        }
        let end = |site: &Site| site.memory.access.offset + self.terms.ty(site.memory.value).bytes() as i32;
        if end(a) <= y.offset || end(b) <= x.offset {
            return false;
        }
        let pairs = || a.subscripts.iter().zip(&b.subscripts).filter_map(|(x, y)| x.as_ref().zip(y.as_ref()));
        // Nearly always some subscript is the very counter, which settles it.
        let is_counter = |sum: &Linear, axis: &Axis| sum.constant == 0 && sum.terms[..] == [(axis.counter, 1)];
        let is_pinned =
            |depth: usize| pairs().any(|(x, y)| is_counter(x, &a.axes[depth]) && is_counter(y, &b.axes[depth]));
        if orders.iter().any(|&(depth, order)| order != Order::Same && is_pinned(depth)) {
            return false;
        }
        let unknowns = |side: usize, sum: &Linear, sign: i64| -> Vec<(Unknown, i64)> {
            let owner = |value| [a, b][side].axes.iter().any(|axis| axis.counter == value).then_some(side);
            sum.terms.iter().map(|&(value, factor)| ((value, owner(value)), sign * factor)).collect()
        };
        let mut system = self.known(&[]);
        for (side, site) in [a, b].into_iter().enumerate() {
            site.domain.iter().for_each(|sum| system.require_not_negative(sum.constant, unknowns(side, sum, 1)));
        }
        for (x, y) in pairs() {
            system.require_zero(x.constant - y.constant, unknowns(0, x, 1).into_iter().chain(unknowns(1, y, -1)));
        }
        for &(depth, order) in orders {
            let (first, second) = ((a.axes[depth].counter, Some(0)), (b.axes[depth].counter, Some(1)));
            match order {
                Order::Same => system.require_zero(0, [(first, 1), (second, -1)]),
                Order::Earlier => system.require_not_negative(-1, [(first, -1), (second, 1)]),
                Order::Later => system.require_not_negative(-1, [(first, 1), (second, -1)]),
            }
        }
        system.may_hold()
    }

    pub(super) fn any_depends(&self, from: &[Site], to: &[Site], orders: &[(usize, Order)]) -> bool {
        from.iter().any(|a| to.iter().any(|b| self.depends(a, b, orders)))
    }

    /// For each loop of the chain, whether its iterations are independent while those around it stand still.
    pub(super) fn parallel_levels(&self, nest: &Loop) -> Vec<bool> {
        let sites = self.sites(nest);
        let is_parallel = |depth| {
            let orders: Vec<_> =
                (0..depth).map(|outer| (outer, Order::Same)).chain([(depth, Order::Earlier)]).collect();
            // A loop that keeps storing to one cell is independent if it has one trip at most, but has no lanes.
            let inside = nest.chain()[depth].inside();
            let is_stuck =
                |site: &Site| site.writes && site.axes.len() > depth && !inside.vary(&self.terms, &site.memory.access);
            !self.any_depends(&sites, &sites, &orders) && !sites.iter().any(is_stuck)
        };
        (0..nest.chain().len()).map(is_parallel).collect()
    }

    /// Whether an innermost loop may do each access for several iterations before it does the next.
    pub(super) fn only_depends_forwards(&self, nest: &Loop) -> bool {
        let sites = self.sites(nest);
        (0..sites.len()).all(|at| !self.any_depends(&sites[at..=at], &sites[..=at], &[(0, Order::Earlier)]))
    }

    /// Tells whether a sum may be zero or more, where `axes` stand inside the loops around the question.
    fn can_be_not_negative(&self, axes: &[Axis]) -> impl Fn(Linear) -> bool + use<> {
        let known = self.known(axes);
        move |sum| {
            let mut system = known.clone();
            system.require_not_negative(sum.constant, sum.terms.iter().map(|&(value, by)| ((value, None), by)));
            system.may_hold()
        }
    }

    /// Whether the loop has a trip wherever `axes` may stand.
    pub(super) fn surely_runs(&self, axis: &Axis, axes: &[Axis]) -> bool {
        let (can_be, uppers) = (self.can_be_not_negative(axes), axis.uppers(&self.terms));
        let is_empty = |lower: &Linear, upper| {
            let mut overshoot = lower.clone();
            overshoot.add_scaled(upper, -1);
            can_be(overshoot)
        };
        !axis.lowers(&self.terms).iter().any(|lower| uppers.iter().any(|upper| is_empty(lower, upper)))
    }

    /// Whether the cell exists wherever `axes`, inside the loops around the question, may stand.
    pub(super) fn is_in_bounds(&self, memory: &Memory, axes: &[Axis]) -> bool {
        // A subview that is never accessed may lie anywhere.
        if !memory.access.always_exists || self.terms.root(memory.access.base) != memory.access.base {
            return false;
        }
        let can_be = self.can_be_not_negative(axes);
        memory.access.dims.iter().all(|dim| {
            let mut below_zero = Linear { constant: -1, ..Linear::default() };
            below_zero.add_scaled(&Linear::of(&self.terms, dim.index), -1);
            !can_be(below_zero) && !can_be(super::tree::difference(&self.terms, dim.index, dim.size))
        })
    }
}
