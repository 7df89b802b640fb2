//! A nest as the transforms see it: loops and accesses that can be edited in place.
//!
//! Pure values have no place in the tree. They are terms in a table, which the emitter computes
//! where it first needs them, so moving an access takes its arithmetic along.

use std::sync::Arc;

use super::leaves::Leaves;
use crate::diagnostics::Place;
use crate::lir::{Access, Builder, Linear, Op, Value, ValueTable, Values};

#[derive(Clone)]
pub(super) enum Node {
    Load(Memory),
    Store(Memory),
    /// The format, the arguments and the place of a `Kind::Check`.
    Check(Arc<str>, Values, Place),
    Loop(Loop),
}

#[derive(Clone)]
pub(super) struct Memory {
    pub value: Value,
    /// Only its subscripts vary within the nest.
    pub access: Access,
    pub place: Place,
}

#[derive(Clone)]
pub(super) struct Loop {
    pub axis: Axis,
    pub carried: Vec<Carried>,
    pub body: Vec<Node>,
    pub plan: Plan,
    /// The address and the size in bytes of each buffer that exists while the loop runs.
    pub panels: Vec<(Value, Value)>,
    pub place: Place,
}

#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub counter: Value,
    pub lower: Value,
    pub upper: Value,
    pub step: Value,
}

#[derive(Clone, Copy)]
pub(super) struct Carried {
    pub init: Value,
    pub param: Value,
    pub next: Value,
    pub result: Value,
}

/// How a loop is emitted. This, the order of the loops and the packed operands are the whole schedule.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Plan {
    #[default]
    Plain,
    /// `copies` vectors of `lanes` iterations go through the body together, and through the loops in it.
    /// `within` is an iteration's position in that block.
    Block { lanes: usize, copies: usize, within: Value },
    /// The body is repeated, for this many iterations one after the other.
    Unrolled(i64),
    /// The body copies or clears one cell, so `memcpy` or `memset` does it all.
    Library,
}

impl Plan {
    pub fn within(self) -> Option<Value> {
        if let Self::Block { within, .. } = self { Some(within) } else { None }
    }
}

impl Node {
    pub fn as_loop(&self) -> Option<&Loop> {
        if let Self::Loop(inner) = self { Some(inner) } else { None }
    }

    pub fn memory(&self) -> Option<&Memory> {
        if let Self::Load(memory) | Self::Store(memory) = self { Some(memory) } else { None }
    }

    /// Calls `visit` on each value that the node itself reads.
    pub fn each_operand(&self, mut visit: impl FnMut(Value)) {
        self.memory().iter().flat_map(|memory| &memory.access.dims).for_each(|dim| visit(dim.index));
        match self {
            Self::Load(_) => {}
            Self::Store(store) => visit(store.value),
            Self::Check(_, args, _) => args.iter().copied().for_each(visit),
            Self::Loop(Loop { axis, carried, .. }) => {
                let carried = carried.iter().flat_map(|carried| [carried.init, carried.next]);
                [axis.lower, axis.upper, axis.step].into_iter().chain(carried).for_each(visit);
            }
        }
    }
}

/// Calls `visit` on each node, outer ones first.
pub(super) fn walk<'n>(nodes: &'n [Node], visit: &mut impl FnMut(&'n Node)) {
    for node in nodes {
        visit(node);
        if let Node::Loop(inner) = node {
            walk(&inner.body, visit);
        }
    }
}

pub(super) fn all_nodes(nodes: &[Node]) -> Vec<&Node> {
    let mut all = Vec::new();
    walk(nodes, &mut |node| all.push(node));
    all
}

pub(super) fn each_loop_mut(nodes: &mut [Node], visit: &mut impl FnMut(&mut Loop)) {
    for node in nodes {
        if let Node::Loop(inner) = node {
            visit(inner);
            each_loop_mut(&mut inner.body, visit);
        }
    }
}

pub(super) fn has_check(nodes: &[Node]) -> bool {
    all_nodes(nodes).iter().any(|node| matches!(node, Node::Check(..)))
}

impl Loop {
    pub fn new(axis: Axis, body: Vec<Node>, place: Place) -> Self {
        Self { axis, carried: Vec::new(), body, plan: Plan::Plain, panels: Vec::new(), place }
    }

    /// A loop for each axis, outermost first, around `body`.
    pub fn around(axes: &[Axis], body: Vec<Node>, place: Place) -> Vec<Node> {
        axes.iter().rev().fold(body, |body, &axis| vec![Node::Loop(Self::new(axis, body, place))])
    }

    pub fn is_leaf(&self) -> bool {
        self.body.iter().all(|node| node.as_loop().is_none())
    }

    /// This loop, and each below it that is all of its parent's body. None of them carries a value.
    pub fn chain(&self) -> Vec<&Self> {
        let loops = std::iter::successors(Some(self), |outer| match &outer.body[..] {
            [Node::Loop(inner)] => Some(inner),
            _ => None,
        });
        loops.take_while(|inner| inner.carried.is_empty()).collect()
    }

    /// The loop `depth` levels down the chain.
    pub fn descend(&mut self, depth: usize) -> &mut Self {
        (0..depth).fold(self, |outer, _| match &mut outer.body[..] {
            [Node::Loop(inner)] => inner,
            _ => unreachable!("the chain is that long"),
        })
    }

    /// The values that may change from one iteration to the next.
    pub fn inside(&self) -> Leaves {
        let mut leaves = Leaves::defined_in(&self.body);
        leaves.insert(self.axis.counter);
        self.carried.iter().for_each(|carried| leaves.insert(carried.param));
        leaves
    }
}

impl Axis {
    /// `0..count`
    pub fn counting(terms: &mut Builder, count: Value) -> Self {
        Self { counter: terms.unknown_index(), lower: terms.i64(0), upper: count, step: terms.i64(1) }
    }

    pub fn has_unit_step(&self, terms: &ValueTable) -> bool {
        terms.signed(self.step) == Some(1)
    }

    pub fn trips(&self, terms: &ValueTable) -> Option<i64> {
        let span = difference(terms, self.upper, self.lower).as_constant()?.max(0);
        Some(span.unsigned_abs().div_ceil(terms.signed(self.step).filter(|&step| step > 0)? as u64) as i64)
    }

    /// The lower bound is the greatest of these.
    pub fn lowers(&self, terms: &ValueTable) -> Vec<Linear> {
        pieces(terms, self.lower, Op::MaxS)
    }

    /// The upper bound is the least of these.
    pub fn uppers(&self, terms: &ValueTable) -> Vec<Linear> {
        pieces(terms, self.upper, Op::MinS)
    }

    pub fn depends_on(&self, terms: &ValueTable, leaves: &Leaves) -> bool {
        leaves.reach(terms, [self.lower, self.upper, self.step])
    }
}

fn pieces(terms: &ValueTable, bound: Value, op: Op) -> Vec<Linear> {
    const MOST_PIECES: usize = 4;
    let mut parts = vec![bound];
    let operands = |value| terms.applied(value).filter(|applied| applied.0 == op).map(|applied| applied.1);
    while let Some((at, args)) = parts.iter().enumerate().find_map(|(at, &part)| Some((at, operands(part)?)))
        && parts.len() < MOST_PIECES
    {
        parts.splice(at..=at, args.iter().copied());
    }
    parts.into_iter().map(|part| Linear::of(terms, part)).collect()
}

pub(super) fn difference(terms: &ValueTable, a: Value, b: Value) -> Linear {
    let mut sum = Linear::of(terms, a);
    sum.add_scaled(&Linear::of(terms, b), -1);
    sum
}
