//! A nest as the transforms see it: loops and accesses that can be edited in place.
//!
//! Pure values have no place in the tree. They are terms in a table, which the emitter computes
//! where it first needs them, so moving an access takes its arithmetic along.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostics::Place;
use crate::lir::{Access, Builder, Kind, Linear, Op, Stmt, Value, ValueTable, Values};

/// Dependence tests take time for each pair of accesses, and terms are walked by recursion.
pub(super) const MOST_ACCESSES: usize = 160;
const MOST_STATEMENTS: usize = 3000;
const MOST_LOOPS: usize = 40;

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

/// A set of values that are not terms: counters, loaded values and carried ones.
#[derive(Clone, Default)]
pub(super) struct Leaves {
    set: FxHashSet<Value>,
    /// No term that is older can be made of them.
    oldest: Option<Value>,
}

impl Leaves {
    pub fn of(values: impl IntoIterator<Item = Value>) -> Self {
        let mut leaves = Self::default();
        values.into_iter().for_each(|value| leaves.insert(value));
        leaves
    }

    pub fn defined_in(nodes: &[Node]) -> Self {
        let mut leaves = Self::default();
        walk(nodes, &mut |node| match node {
            Node::Load(load) => leaves.insert(load.value),
            Node::Loop(inner) => {
                leaves.insert(inner.axis.counter);
                inner.plan.within().into_iter().for_each(|within| leaves.insert(within));
                inner.carried.iter().flat_map(|it| [it.param, it.result]).for_each(|value| leaves.insert(value));
            }
            _ => {}
        });
        leaves
    }

    pub fn insert(&mut self, value: Value) {
        self.set.insert(value);
        self.oldest = Some(self.oldest.map_or(value, |oldest| oldest.min(value)));
    }

    /// A quick test that errs towards yes.
    pub fn may_reach(&self, value: Value) -> bool {
        self.oldest.is_some_and(|oldest| value >= oldest)
    }

    /// Whether any of `values` is made of one of these.
    pub fn reach(&self, terms: &ValueTable, values: impl IntoIterator<Item = Value>) -> bool {
        let Some(oldest) = self.oldest else { return false };
        let (mut pending, mut seen) = (Values::from_iter(values), FxHashSet::default());
        while let Some(value) = pending.pop() {
            if self.set.contains(&value) {
                return true;
            }
            if value > oldest && terms.expr(value).is_some() && seen.insert(value) {
                terms.each_operand(value, |operand| pending.push(operand));
            }
        }
        false
    }

    pub fn are_used_by(&self, terms: &ValueTable, nodes: &[Node]) -> bool {
        let mut operands = Vec::new();
        walk(nodes, &mut |node| node.each_operand(|value| operands.push(value)));
        self.reach(terms, operands)
    }

    pub fn vary(&self, terms: &ValueTable, access: &Access) -> bool {
        self.reach(terms, access.dims.iter().map(|dim| dim.index))
    }
}

/// Puts values in the place of leaves.
#[derive(Default)]
pub(super) struct Substitution {
    new: FxHashMap<Value, Value>,
    oldest: Option<Value>,
}

impl Substitution {
    pub fn of(old: Value, new: Value) -> Self {
        let mut substitution = Self::default();
        substitution.add(old, new);
        substitution
    }

    /// No term that is made of `old` may have been replaced yet.
    pub fn add(&mut self, old: Value, new: Value) {
        self.new.insert(old, new);
        self.oldest = Some(self.oldest.map_or(old, |oldest| oldest.min(old)));
    }

    pub fn value(&mut self, terms: &mut Builder, old: Value) -> Value {
        if self.oldest.is_none_or(|oldest| old < oldest) {
            return old;
        }
        if let Some(&new) = self.new.get(&old) {
            return new;
        }
        let Some(expr) = terms.expr(old).cloned() else { return old };
        let replaced = expr.map(|operand| self.value(terms, operand));
        let new = if replaced == expr { old } else { terms.build(terms.ty(old), &replaced) };
        self.new.insert(old, new);
        new
    }

    pub fn nodes(&mut self, terms: &mut Builder, nodes: &mut [Node]) {
        if self.oldest.is_none() {
            return;
        }
        for node in nodes {
            let mut replace = |value: &mut Value| *value = self.value(terms, *value);
            match node {
                Node::Load(load) => load.access.dims.iter_mut().for_each(|dim| replace(&mut dim.index)),
                Node::Store(Memory { value, access, .. }) => {
                    access.dims.iter_mut().map(|dim| &mut dim.index).chain([value]).for_each(replace);
                }
                Node::Check(_, args, _) => args.iter_mut().for_each(replace),
                Node::Loop(Loop { axis, carried, body, .. }) => {
                    let carried = carried.iter_mut().flat_map(|carried| [&mut carried.init, &mut carried.next]);
                    [&mut axis.lower, &mut axis.upper, &mut axis.step].into_iter().chain(carried).for_each(replace);
                    self.nodes(terms, body);
                }
            }
        }
    }
}

/// The tree of a `for` statement, or what keeps it from being a nest.
pub(super) fn convert(terms: &ValueTable, stmt: &Stmt) -> Result<Loop, &'static str> {
    let (mut statements, mut accesses, mut loops, mut obstacle) = (0, 0, 0, None);
    stmt.any(&mut |inner| {
        statements += 1;
        accesses += usize::from(inner.kind.access().is_some());
        loops += usize::from(inner.kind == Kind::For);
        let too_large = statements > MOST_STATEMENTS || accesses > MOST_ACCESSES || loops > MOST_LOOPS;
        obstacle = if too_large { Some("it is too large") } else { obstacle_in(terms, inner) };
        obstacle.is_some()
    });
    obstacle.map_or(Ok(()), Err)?;
    let nest = convert_loop(terms, stmt);
    let accesses = all_nodes(&nest.body).into_iter().filter_map(Node::memory).map(|memory| &memory.access);
    let views = accesses.flat_map(|it| it.dims.iter().flat_map(|dim| [dim.size, dim.stride]).chain([it.base]));
    if nest.inside().reach(terms, views.clone()) {
        return Err("it makes new views as it goes");
    }
    // Guards and exchanged loops compute views and bounds even where the source has no trip.
    let mut quotients = Leaves::default();
    stmt.walk(&mut |inner| match inner.results[..] {
        [result] if terms.expr(result).is_some_and(|expr| terms.may_trap(expr)) => quotients.insert(result),
        _ => {}
    });
    let is_divided = |node: &Node| node.as_loop().is_some_and(|inner| inner.axis.depends_on(terms, &quotients));
    if quotients.reach(terms, views) || all_nodes(&nest.body).into_iter().any(is_divided) {
        return Err("a bound or a view needs a division that may trap");
    }
    Ok(nest)
}

fn obstacle_in(terms: &ValueTable, stmt: &Stmt) -> Option<&'static str> {
    match &stmt.kind {
        Kind::Load(access) | Kind::Store(access) => {
            let ty = terms.ty(*stmt.args.iter().chain(&stmt.results).next()?);
            let in_cell = u32::try_from(access.offset).is_ok_and(|offset| offset + ty.scalar.bytes() <= access.cell);
            (!in_cell).then_some("it uses a bare pointer")
        }
        Kind::Let | Kind::Check(_) | Kind::For => None,
        Kind::If { .. } | Kind::While | Kind::Graph(_) => Some("it branches"),
        Kind::Call(..) | Kind::Clear | Kind::Copy => Some("it calls a function"),
        Kind::Atomic(..) | Kind::CompareSwap(_) => Some("it has an atomic access"),
        Kind::Alloc { .. } | Kind::Free | Kind::Slot { .. } => Some("it allocates"),
    }
}

fn convert_loop(terms: &ValueTable, stmt: &Stmt) -> Loop {
    let (block, args) = (&stmt.blocks[0], &stmt.args);
    let node = |stmt: &Stmt| {
        let memory = |value, access: &Access| {
            // Without its unit dimensions, a view compares with more of the others.
            let dims = access.dims.iter().filter(|dim| terms.signed(dim.size) != Some(1)).copied().collect();
            // A vector that spans several cells is taken for one cell, of a view whose cells overlap.
            let cell = access.cell.max(access.offset as u32 + terms.ty(value).bytes());
            let one_to_one = access.one_to_one && cell == access.cell;
            Memory { value, access: Access { dims, cell, one_to_one, ..*access }, place: stmt.place }
        };
        Some(match &stmt.kind {
            Kind::Load(access) => Node::Load(memory(stmt.results[0], access)),
            Kind::Store(access) => Node::Store(memory(stmt.args[0], access)),
            Kind::Check(format) => Node::Check(format.clone(), stmt.args.clone(), stmt.place),
            Kind::For => Node::Loop(convert_loop(terms, stmt)),
            _ => return None,
        })
    };
    let carried = |at: usize| Carried {
        init: args[3 + at],
        param: block.params[1 + at],
        next: block.yields[at],
        result: stmt.results[at],
    };
    let axis = Axis { counter: block.params[0], lower: args[0], upper: args[1], step: args[2] };
    let body = block.stmts.iter().filter_map(node).collect();
    Loop { carried: (0..stmt.results.len()).map(carried).collect(), ..Loop::new(axis, body, stmt.place) }
}
