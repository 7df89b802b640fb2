//! The tree of a nest: loops, loads, stores and checks.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::terms::{Substitution, Variables, difference};
use crate::diagnostics::Place;
use crate::lir::{Access, Builder, IntCond, Linear, Op, Scalar, Value, ValueTable, Values};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    Load(Memory),
    Store(Memory),
    Check(Check),
    Loop(Loop),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Memory {
    /// The variable that a load defines, or the term that a store writes.
    pub value: Value,
    /// Only its subscripts vary within the nest.
    pub access: Access,
    /// The access happens only where this holds, which has an `i1` for each lane. Elsewhere a load gives anything.
    pub predicate: Option<Value>,
    pub origin: Origin,
}

/// As `lir`'s `Kind::Check`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Check {
    pub condition: Value,
    pub format: Arc<str>,
    pub printed: Values,
    pub origin: Origin,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Loop {
    pub axis: Axis,
    pub carried: Vec<Carried>,
    pub body: Vec<Node>,
    pub mode: Mode,
    pub origin: Origin,
}

/// The iterations of a loop. The counter is also the loop's name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Axis {
    pub counter: Value,
    pub lower: Value,
    pub upper: Value,
    pub step: Value,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Carried {
    pub init: Value,
    pub param: Value,
    pub next: Value,
    pub result: Value,
}

/// How a loop's iterations are laid out in the code.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Mode {
    #[default]
    Sequential,
    Tiled(Tile),
    /// The body is repeated, for this many iterations one after the other.
    Unrolled(usize),
    /// The body copies or clears one cell, so `memcpy` or `memset` does it all.
    Library,
}

/// One side of a register tile: `copies` vectors of `lanes` iterations go through the body together, and through
/// the loops in it. With one lane, that is unroll-and-jam.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Tile {
    pub lanes: usize,
    pub copies: usize,
    /// Whether what is left over of a loop of unknown length runs in vectors under a mask, and not in scalars.
    pub masks_rest: bool,
    /// A variable: the number of the iteration, modulo the width.
    pub position: Value,
}

/// A node's place in the source. All compare equal, so that nests which differ only there are one kernel.
#[derive(Clone, Copy, Eq)]
pub(crate) struct Origin(pub Place);

impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Hash for Origin {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl Memory {
    /// Those that tell which cell is accessed, and whether.
    fn varying_terms(&mut self) -> impl Iterator<Item = &mut Value> {
        self.access.dims.iter_mut().map(|dim| &mut dim.index).chain(&mut self.predicate)
    }
}

impl Tile {
    pub fn width(self) -> usize {
        self.lanes * self.copies
    }
}

impl Node {
    pub fn as_loop(&self) -> Option<&Loop> {
        if let Self::Loop(inner) = self { Some(inner) } else { None }
    }

    pub fn as_load(&self) -> Option<&Memory> {
        if let Self::Load(load) = self { Some(load) } else { None }
    }

    pub fn as_store(&self) -> Option<&Memory> {
        if let Self::Store(store) = self { Some(store) } else { None }
    }

    pub fn memory(&self) -> Option<&Memory> {
        self.as_load().or(self.as_store())
    }

    pub fn place(&self) -> Place {
        match self {
            Self::Load(memory) | Self::Store(memory) => memory.origin.0,
            Self::Check(check) => check.origin.0,
            Self::Loop(inner) => inner.origin.0,
        }
    }

    /// Calls `visit` on each term that the node itself reads, and that can vary within the nest.
    pub fn each_operand(&self, mut visit: impl FnMut(Value)) {
        self.memory().iter().flat_map(|memory| &memory.access.dims).for_each(|dim| visit(dim.index));
        self.memory().and_then(|memory| memory.predicate).into_iter().for_each(&mut visit);
        match self {
            Self::Load(_) => {}
            Self::Store(store) => visit(store.value),
            Self::Check(check) => check.printed.iter().copied().chain([check.condition]).for_each(visit),
            Self::Loop(inner) => {
                let carried = inner.carried.iter().flat_map(|carried| [carried.init, carried.next]);
                inner.axis.bounds().into_iter().chain(carried).for_each(visit);
            }
        }
    }

    /// The same node with all its terms and variables replaced, in the order of the text.
    pub fn map(&self, new: &mut impl FnMut(Value) -> Value) -> Self {
        let mut memory = |old: &Memory| Memory {
            access: old.access.map(&mut *new),
            predicate: old.predicate.map(&mut *new),
            value: new(old.value),
            ..*old
        };
        match self {
            Self::Load(load) => Self::Load(memory(load)),
            Self::Store(store) => Self::Store(memory(store)),
            Self::Check(check) => Self::Check(Check {
                condition: new(check.condition),
                printed: check.printed.iter().map(|&value| new(value)).collect(),
                ..check.clone()
            }),
            Self::Loop(inner) => Self::Loop(inner.map(new)),
        }
    }
}

/// Each node, before those inside it.
pub(crate) fn all_nodes(nodes: &[Node]) -> impl Iterator<Item = &Node> + Clone {
    let mut open = smallvec::SmallVec::<[_; 8]>::from_elem(nodes.iter(), 1);
    std::iter::from_fn(move || {
        loop {
            let Some(node) = open.last_mut()?.next() else {
                open.pop();
                continue;
            };
            open.extend(node.as_loop().map(|inner| inner.body.iter()));
            return Some(node);
        }
    })
}

pub(crate) fn all_loops(nodes: &[Node]) -> impl Iterator<Item = &Loop> + Clone {
    all_nodes(nodes).filter_map(Node::as_loop)
}

pub(crate) fn accesses(nodes: &[Node]) -> impl Iterator<Item = &Memory> + Clone {
    all_nodes(nodes).filter_map(Node::memory)
}

pub(crate) fn stores(nodes: &[Node]) -> impl Iterator<Item = &Memory> + Clone {
    all_nodes(nodes).filter_map(Node::as_store)
}

pub(crate) fn has_check(nodes: &[Node]) -> bool {
    all_nodes(nodes).any(|node| matches!(node, Node::Check(_)))
}

/// The variables that the nodes define, at any depth.
pub(crate) fn variables_of(nodes: &[Node]) -> Variables {
    let mut variables = Variables::default();
    for node in all_nodes(nodes) {
        variables.extend(node.as_load().map(|load| load.value));
        if let Node::Loop(inner) = node {
            variables.extend(inner.own_variables());
            variables.extend(inner.carried.iter().map(|carried| carried.result));
        }
    }
    variables
}

/// Applies the substitution to all that the nodes read.
pub(crate) fn substitute(terms: &mut Builder, substitution: &mut Substitution, nodes: &mut [Node]) {
    if substitution.is_empty() {
        return;
    }
    for node in nodes {
        let mut replace = |term: &mut Value| *term = substitution.apply(terms, *term);
        match node {
            Node::Load(load) => load.varying_terms().for_each(replace),
            Node::Store(store) => {
                store.varying_terms().for_each(&mut replace);
                replace(&mut store.value);
            }
            Node::Check(check) => check.printed.iter_mut().chain([&mut check.condition]).for_each(replace),
            Node::Loop(inner) => {
                [&mut inner.axis.lower, &mut inner.axis.upper, &mut inner.axis.step].into_iter().for_each(&mut replace);
                inner.carried.iter_mut().for_each(|carried| replace(&mut carried.init));
                inner.substitute_inside(terms, substitution);
            }
        }
    }
}

impl Variables {
    pub fn are_used_by(&self, terms: &ValueTable, nodes: &[Node]) -> bool {
        let mut operands = Vec::new();
        all_nodes(nodes).for_each(|node| node.each_operand(|term| operands.push(term)));
        self.occur_in(terms, operands)
    }
}

impl Loop {
    pub fn new(axis: Axis, body: Vec<Node>, origin: Origin) -> Self {
        Self { axis, carried: Vec::new(), body, mode: Mode::Sequential, origin }
    }

    pub fn counter(&self) -> Value {
        self.axis.counter
    }

    pub fn tile(&self) -> Option<Tile> {
        if let Mode::Tiled(tile) = self.mode { Some(tile) } else { None }
    }

    /// How many iterations its code does at a time.
    pub fn width(&self) -> usize {
        match self.mode {
            Mode::Tiled(tile) => tile.width(),
            Mode::Unrolled(times) => times,
            Mode::Sequential | Mode::Library => 1,
        }
    }

    /// The loops that stand directly in its body.
    pub fn inner_loops(&self) -> impl Iterator<Item = &Self> + Clone {
        self.body.iter().filter_map(Node::as_loop)
    }

    pub fn is_innermost(&self) -> bool {
        self.inner_loops().next().is_none()
    }

    /// The perfect nest that starts here: each loop is all of the body of the one before, and none carries a value.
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

    /// Gives the loops of the chain these axes, from the top.
    pub fn set_axes(&mut self, axes: &[Axis]) {
        axes.iter().enumerate().for_each(|(depth, &axis)| self.descend(depth).axis = axis);
    }

    /// What the loop itself defines for its body.
    pub fn own_variables(&self) -> impl Iterator<Item = Value> {
        let carried = self.carried.iter().map(|carried| carried.param);
        carried.chain([self.counter()]).chain(self.tile().map(|tile| tile.position))
    }

    /// The variables that may change from one iteration to the next.
    pub fn variables(&self) -> Variables {
        let mut variables = variables_of(&self.body);
        variables.extend(self.own_variables());
        variables
    }

    /// Whether each store in it keeps to one cell, as those of a sum do.
    pub fn only_updates_cells(&self, terms: &ValueTable) -> bool {
        let variables = self.variables();
        stores(&self.body).all(|store| !variables.subscript(terms, &store.access))
    }

    /// The loop at the end of the body, if its bounds change with this loop's counter.
    pub fn slanted_loop(&self, terms: &ValueTable) -> Option<&Self> {
        self.body.last()?.as_loop().filter(|inner| inner.axis.varies_with(terms, &Variables::of([self.counter()])))
    }

    /// Applies the substitution to all that is computed in an iteration.
    pub fn substitute_inside(&mut self, terms: &mut Builder, substitution: &mut Substitution) {
        substitute(terms, substitution, &mut self.body);
        self.carried.iter_mut().for_each(|carried| carried.next = substitution.apply(terms, carried.next));
    }

    /// Takes the nodes from `cut` on out of the body, into a loop of their own over the same iterations.
    pub fn split_off(&mut self, terms: &mut Builder, cut: usize) -> Self {
        let axis = Axis { counter: terms.index_variable(), ..self.axis };
        let mut rest = Self::new(axis, self.body.split_off(cut), self.origin);
        rest.substitute_inside(terms, &mut Substitution::of(self.counter(), axis.counter));
        rest
    }

    /// A copy of an innermost loop that carries nothing.
    pub fn with_new_variables(&self, terms: &mut Builder) -> Self {
        let loaded = self.body.iter().filter_map(Node::as_load).map(|load| load.value);
        let mut substitution = Substitution::default();
        for variable in loaded.chain([self.counter()]) {
            substitution.add(variable, terms.variable(terms.ty(variable)));
        }
        self.map(&mut |term| substitution.apply(terms, term))
    }

    /// Roughly how many instructions its body takes.
    pub fn operations(&self, terms: &ValueTable) -> usize {
        const OF_A_FUNCTION: usize = 20;
        let size = |op: &Op| if matches!(op, Op::Math(_)) { OF_A_FUNCTION } else { 1 };
        all_nodes(&self.body).count() + self.computed(terms).iter().map(size).sum::<usize>()
    }

    pub fn has_function(&self, terms: &ValueTable) -> bool {
        self.computed(terms).iter().any(|op| matches!(op, Op::Math(_)))
    }

    /// The operations on the way from what its body loads to what it stores.
    fn computed(&self, terms: &ValueTable) -> Vec<Op> {
        let varying = variables_of(&self.body);
        let stored = stores(&self.body).map(|store| store.value);
        let carried = all_loops(&self.body).flat_map(|inner| &inner.carried).map(|carried| carried.next);
        let mut pending: Vec<_> = stored.chain(carried).collect();
        let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
        while let Some(term) = pending.pop() {
            if let Some((op, args)) = terms.applied(term).filter(|_| varying.may_occur_in(term) && seen.insert(term)) {
                found.push(op);
                pending.extend(args);
            }
        }
        found
    }

    /// As `Node::map`, for a sequential loop.
    pub fn map(&self, new: &mut impl FnMut(Value) -> Value) -> Self {
        let Axis { counter, lower, upper, step } = self.axis;
        let axis = Axis { lower: new(lower), upper: new(upper), step: new(step), counter: new(counter) };
        let body = self.body.iter().map(|node| node.map(new)).collect();
        let carried = self.carried.iter().map(|carried| Carried {
            init: new(carried.init),
            param: new(carried.param),
            next: new(carried.next),
            result: new(carried.result),
        });
        Self { carried: carried.collect(), ..Self::new(axis, body, self.origin) }
    }
}

impl Axis {
    /// One trip if this axis has any, and otherwise none.
    pub fn once_if_entered(&self, terms: &mut Builder) -> Self {
        let is_entered = terms.cmp(IntCond::Lt, self.lower, self.upper);
        let upper = terms.convert(Op::ZeroExtend, is_entered, Scalar::I64);
        Self { counter: terms.index_variable(), lower: terms.i64(0), upper, step: terms.i64(1) }
    }

    pub fn bounds(&self) -> [Value; 3] {
        [self.lower, self.upper, self.step]
    }

    pub fn has_unit_step(&self, terms: &ValueTable) -> bool {
        terms.signed(self.step) == Some(1)
    }

    pub fn constant_step(&self, terms: &ValueTable) -> Option<i64> {
        terms.signed(self.step).filter(|&step| step > 0)
    }

    /// How often the loop runs, if that is constant.
    pub fn trips(&self, terms: &ValueTable) -> Option<i64> {
        let span = difference(terms, self.upper, self.lower).as_constant()?.max(0);
        Some(span.unsigned_abs().div_ceil(self.constant_step(terms)?.unsigned_abs()) as i64)
    }

    /// A constant that the distance between the bounds cannot exceed.
    pub fn widest_span(&self, terms: &ValueTable) -> Option<i64> {
        let lowers = self.lowers(terms);
        let span = |upper: &Linear, lower: &Linear| {
            let mut span = upper.clone();
            span.add_scaled(lower, -1);
            span.as_constant()
        };
        self.uppers(terms).iter().flat_map(|upper| lowers.iter().filter_map(|lower| span(upper, lower))).min()
    }

    /// The lower bound is the greatest of these.
    pub fn lowers(&self, terms: &ValueTable) -> Vec<Linear> {
        operands_of(terms, Op::MaxS, self.lower)
    }

    /// The upper bound is the least of these.
    pub fn uppers(&self, terms: &ValueTable) -> Vec<Linear> {
        operands_of(terms, Op::MinS, self.upper)
    }

    pub fn varies_with(&self, terms: &ValueTable, variables: &Variables) -> bool {
        variables.occur_in(terms, self.bounds())
    }

    /// Whether the step is one, and `counter` enters the bounds only as a multiple.
    pub fn is_affine_in(&self, terms: &ValueTable, counter: Value) -> bool {
        let sums = [self.lowers(terms), self.uppers(terms)].concat();
        let others = sums.iter().flat_map(Linear::values).filter(|&value| value != counter);
        self.has_unit_step(terms) && !Variables::of([counter]).occur_in(terms, others)
    }
}

/// The sums that `bound` is the minimum or the maximum of.
fn operands_of(terms: &ValueTable, extreme: Op, bound: Value) -> Vec<Linear> {
    /// Each is a row in every dependence test.
    const MOST_OPERANDS: usize = 4;
    let mut operands = vec![bound];
    let mut next = 0;
    while next < operands.len() && operands.len() < MOST_OPERANDS {
        match terms.applied(operands[next]) {
            Some((op, args)) if op == extreme => _ = operands.splice(next..=next, args.iter().copied()),
            _ => next += 1,
        }
    }
    operands.into_iter().map(|operand| Linear::of(terms, operand)).collect()
}
