//! Whether two accesses of a nest can touch the same cell, in iterations that stand in a given order.

use smallvec::SmallVec;

use super::scope::{Scope, constraints_of};
use super::terms::Variables;
use super::tree::{Loop, Memory, Node, all_nodes, has_check, variables_of};
use super::views::{Overlap, overlap, share_bytes_of_cell};
use crate::diagnostics::Place;
use crate::lir::{Linear, Value, ValueTable};
use crate::opt::analysis::System;

/// An access, with the loops between it and the point where the question is asked.
pub(crate) struct Site<'n> {
    pub memory: &'n Memory,
    pub writes: bool,
    /// Outermost first. A *depth* is a position in this list.
    pub levels: SmallVec<[Level<'n>; 4]>,
    /// `None` for one that is not affine in the counters.
    subscripts: Vec<Option<Linear>>,
    /// Sums that the loops keep from being negative.
    domain: Vec<Linear>,
}

#[derive(Clone, Copy)]
pub(crate) struct Level<'n> {
    pub nest: &'n Loop,
    /// The position, in that loop's body, of the node that is or holds the access.
    pub node: usize,
    /// Two different values of the counter are at least this far apart.
    spacing: i64,
}

/// How the counter at some depth of the first site compares with that of the second.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Order {
    Same,
    Earlier,
    Later,
}

/// Two accesses whose order matters.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dependence {
    pub source: Place,
    pub source_writes: bool,
    pub sink: Place,
    pub sink_writes: bool,
}

/// A value in the system of constraints. A counter has one for each of the two sites.
#[derive(Clone, Copy, PartialEq)]
enum Unknown {
    Shared(Value),
    First(Value),
    Second(Value),
}

/// The accesses in the loop, in the order of the text.
pub(crate) fn sites<'n>(terms: &ValueTable, nest: &'n Loop) -> Vec<Site<'n>> {
    let mut finder =
        SiteFinder { terms, varying: nest.variables(), levels: SmallVec::new(), domain: Vec::new(), sites: Vec::new() };
    finder.add_loop(nest);
    finder.sites
}

struct SiteFinder<'t, 'n> {
    terms: &'t ValueTable,
    varying: Variables,
    levels: SmallVec<[Level<'n>; 4]>,
    domain: Vec<Linear>,
    sites: Vec<Site<'n>>,
}

impl<'n> SiteFinder<'_, 'n> {
    fn add_loop(&mut self, nest: &'n Loop) {
        let has_fixed_start = !self.varying.occur_in(self.terms, [nest.axis.lower]);
        let spacing = nest.axis.constant_step(self.terms).filter(|_| has_fixed_start).unwrap_or(1);
        let (depth, outer_domain) = (self.levels.len(), self.domain.len());
        self.levels.push(Level { nest, node: 0, spacing });
        let mut constraints = constraints_of(self.terms, &nest.axis);
        constraints.retain(|sum| self.is_affine(sum));
        self.domain.extend(constraints);
        for (position, node) in nest.body.iter().enumerate() {
            self.levels[depth].node = position;
            match node {
                Node::Loop(inner) => self.add_loop(inner),
                Node::Load(load) => self.add_access(load, false),
                Node::Store(store) => self.add_access(store, true),
                Node::Check(_) => {}
            }
        }
        self.levels.pop();
        self.domain.truncate(outer_domain);
    }

    fn add_access(&mut self, memory: &'n Memory, writes: bool) {
        let subscripts = memory.access.dims.iter().map(|dim| Linear::of(self.terms, dim.index));
        let subscripts = subscripts.map(|sum| Some(sum).filter(|sum| self.is_affine(sum))).collect();
        self.sites.push(Site { memory, writes, levels: self.levels.clone(), subscripts, domain: self.domain.clone() });
    }

    fn is_affine(&self, sum: &Linear) -> bool {
        let is_counter = |value| self.levels.iter().any(|level| level.nest.counter() == value);
        sum.values().all(|value| is_counter(value) || !self.varying.occur_in(self.terms, [value]))
    }
}

impl Site<'_> {
    fn counter(&self, depth: usize) -> Value {
        self.levels[depth].nest.counter()
    }

    /// The terms of `sum` times `sign`, with this site's counters named by `own`.
    fn unknowns(&self, sum: &Linear, sign: i64, own: fn(Value) -> Unknown) -> SmallVec<[(Unknown, i64); 4]> {
        let is_own = |value| self.levels.iter().any(|level| level.nest.counter() == value);
        let unknown = |value| if is_own(value) { own(value) } else { Unknown::Shared(value) };
        sum.terms.iter().map(|&(value, factor)| (unknown(value), sign * factor)).collect()
    }
}

impl Dependence {
    pub fn between(source: &Site, sink: &Site) -> Self {
        Self {
            source: source.memory.origin.0,
            source_writes: source.writes,
            sink: sink.memory.origin.0,
            sink_writes: sink.writes,
        }
    }
}

impl Scope<'_> {
    /// Whether one of the two can write what the other touches, with their counters in these orders at these depths.
    pub fn depends(&self, first: &Site, second: &Site, orders: &[(usize, Order)]) -> bool {
        if !first.writes && !second.writes {
            return false;
        }
        match overlap(self, &first.memory.access, &second.memory.access) {
            Overlap::Never | Overlap::Guarded => false,
            Overlap::Unknown => true,
            Overlap::BySubscripts => {
                share_bytes_of_cell(self.terms, first.memory, second.memory) && self.can_coincide(first, second, orders)
            }
        }
    }

    fn can_coincide(&self, first: &Site, second: &Site, orders: &[(usize, Order)]) -> bool {
        let subscripts = first.subscripts.iter().zip(&second.subscripts);
        let subscripts = subscripts.filter_map(|(a, b)| a.as_ref().zip(b.as_ref()));

        // Nearly always some subscript is the very counter, which settles it.
        let is_counter = |sum: &Linear, counter| sum.constant == 0 && sum.terms[..] == [(counter, 1)];
        let must_be_same = |depth: usize| {
            subscripts.clone().any(|(a, b)| is_counter(a, first.counter(depth)) && is_counter(b, second.counter(depth)))
        };
        if orders.iter().any(|&(depth, order)| order != Order::Same && must_be_same(depth)) {
            return false;
        }

        let mut system = System::new();
        for sum in self.constraints() {
            let shared = sum.terms.iter().map(|&(value, factor)| (Unknown::Shared(value), factor));
            system.require_not_negative(sum.constant, shared);
        }
        for sum in &first.domain {
            system.require_not_negative(sum.constant, first.unknowns(sum, 1, Unknown::First));
        }
        for sum in &second.domain {
            system.require_not_negative(sum.constant, second.unknowns(sum, 1, Unknown::Second));
        }
        for (a, b) in subscripts {
            let gap = first.unknowns(a, 1, Unknown::First).into_iter().chain(second.unknowns(b, -1, Unknown::Second));
            system.require_zero(a.constant - b.constant, gap);
        }
        for &(depth, order) in orders {
            let a = Unknown::First(first.counter(depth));
            let b = Unknown::Second(second.counter(depth));
            match order {
                Order::Same => system.require_zero(0, [(a, 1), (b, -1)]),
                Order::Earlier => system.require_not_negative(-first.levels[depth].spacing, [(a, -1), (b, 1)]),
                Order::Later => system.require_not_negative(-second.levels[depth].spacing, [(a, 1), (b, -1)]),
            }
        }
        system.may_hold()
    }

    /// The first pair of a source and a sink for which `depends` holds.
    pub fn dependence(&self, sources: &[Site], sinks: &[Site], orders: &[(usize, Order)]) -> Option<Dependence> {
        let sink_of = |source| sinks.iter().find(|sink| self.depends(source, sink, orders));
        sources.iter().find_map(|source| Some(Dependence::between(source, sink_of(source)?)))
    }

    /// A dependence between iterations of the loop at `depth` of a chain, while those around it stand still.
    pub fn carried_dependence(&self, sites: &[Site], depth: usize) -> Option<Dependence> {
        let orders: Vec<_> = (0..depth).map(|outer| (outer, Order::Same)).chain([(depth, Order::Earlier)]).collect();
        self.dependence(sites, sites, &orders)
    }

    /// How many loops at the top of the chain have independent iterations, each with cells of its own to write.
    pub fn parallel_depth(&self, nest: &Loop) -> usize {
        let sites = sites(self.terms, nest);
        let is_parallel = |&(depth, level): &(usize, &Loop)| {
            // A loop that keeps storing to one cell is independent if it has one trip at most, but is no use.
            let varying = level.variables();
            let stands_still = |site: &Site| site.writes && !varying.subscript(self.terms, &site.memory.access);
            !sites.iter().any(stands_still) && self.carried_dependence(&sites, depth).is_none()
        };
        nest.chain().into_iter().enumerate().take_while(is_parallel).count()
    }

    /// Whether all iterations may do the nodes before `cut` before any does the rest.
    pub fn may_distribute(&self, nest: &Loop, cut: usize) -> bool {
        let (before, after) = nest.body.split_at(cut);
        if !nest.carried.is_empty() || has_check(&nest.body) || variables_of(before).are_used_by(self.terms, after) {
            return false;
        }
        let sites = sites(self.terms, nest);
        let (before, after) = sites.split_at(all_nodes(before).filter_map(Node::memory).count());
        self.dependence(after, before, &[(0, Order::Earlier)]).is_none()
    }

    /// A dependence that would be reversed if each iteration of `consumer` came right after those of `producer`
    /// whose counters lie within its step.
    pub fn overtaken_dependence(&self, producer: &Loop, consumer: &Loop) -> Option<Dependence> {
        self.dependence(&sites(self.terms, producer), &sites(self.terms, consumer), &[(0, Order::Later)])
    }
}
