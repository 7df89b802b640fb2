//! Blocks, loops and branches.

use super::{Cx, Lower};
use crate::diagnostics::Result;
use crate::ir::{BlockRef, Dominance, RegionRef, ValueRef};
use crate::lir::{self, Block, Build, Exit, Frame, IntCond, Kind, Op, Value, Values};

/// Where a terminator goes.
pub(crate) enum Jump<'a> {
    To(Edge<'a>),
    Branch(Value, Edge<'a>, Edge<'a>),
    /// The integer, the bits of each case with its edge, and the default.
    Switch(Value, Vec<(u128, Edge<'a>)>, Edge<'a>),
    /// Out of the region, with its results.
    Leave(Values),
    Unreachable,
}

#[derive(Clone)]
pub(crate) struct Edge<'a> {
    pub to: BlockRef<'a>,
    pub args: Values,
}

impl Cx<'_> {
    /// Lowers a block where the builder stands, and gives the parts of its terminator's operands.
    pub fn block(&mut self, block: BlockRef<'_>, arguments: &[Value]) -> Result<Values> {
        let (place, relax) = (self.b.place, self.b.relax);
        self.define_all(&block.arguments(), arguments);
        block.ops().try_for_each(|op| self.op(op))?;
        (self.b.place, self.b.relax) = (place, relax);
        Ok(block.last_op().map_or(Values::new(), |last| self.get_all(&last.operands())))
    }

    /// As `block`, for a block that can be entered again with values from its last run.
    pub fn repeated_block(&mut self, block: BlockRef<'_>, arguments: &[Value]) -> Result<Values> {
        let arguments = self.own_descriptors(&block.arguments(), arguments);
        self.block(block, &arguments)
    }

    /// As `repeated_block`, for an allocation scope whose first arguments are `counters`, given as `i64`s.
    pub fn loop_body(&mut self, block: BlockRef<'_>, counters: &[Value], carried: &[Value]) -> Result<Values> {
        let as_argument = |(&counter, argument): (&Value, ValueRef<'_>)| {
            self.narrow_exactly(counter, self.layouts.scalar(argument.ty()))
        };
        let mut arguments: Values = counters.iter().zip(block.arguments()).map(as_argument).collect();
        arguments.extend_from_slice(carried);
        self.allocation_scope(|cx| cx.repeated_block(block, &arguments))
    }

    /// As `Build::for_loop`, for a body that can fail.
    pub fn try_for(
        &mut self,
        bounds: [Value; 3],
        inits: &[Value],
        body: impl FnOnce(&mut Self, Value, &[Value]) -> Result<Values>,
    ) -> Result<Values> {
        let mut outcome = Ok(());
        let results = self.for_loop(bounds, inits, |cx, counter, carried| {
            body(cx, counter, carried).map_err(|fault| outcome = Err(fault)).unwrap_or_else(|()| carried.into())
        });
        outcome.map(|()| results)
    }

    /// As `Build::branch`, for arms that can fail.
    pub fn try_branch(
        &mut self,
        condition: Value,
        mut arm: impl FnMut(&mut Self, bool) -> Result<Values>,
    ) -> Result<Values> {
        let mut first_fault = None;
        let results = self.branch(condition, false, |cx, taken| {
            arm(cx, taken).map_err(|fault| _ = first_fault.get_or_insert(fault)).unwrap_or_default()
        });
        first_fault.map_or(Ok(results), Err)
    }

    /// `test` gives a condition and then values: for `body` if it holds, or else as the results.
    /// `body` gives the next values for `test`.
    pub fn while_loop(
        &mut self,
        inits: &[Value],
        test: impl FnOnce(&mut Self, &[Value]) -> Result<Values>,
        body: impl FnOnce(&mut Self, &[Value]) -> Result<Values>,
    ) -> Result<Values> {
        let state = self.b.open(Frame::Loop, self.b.types_of(inits));
        let tested = test(self, &state)?;
        let (before, types) = (self.b.close(&tested), self.b.types_of(&tested[1..]));
        let passed = self.b.open(Frame::Loop, types.clone());
        let next = body(self, &passed)?;
        let after = self.b.close(&next);
        Ok(self.b.push(Kind::While, inits, types, vec![before, after]))
    }

    /// One loop inside the other, outermost first. `body` gets the counters and the carried values.
    pub fn loop_nest(
        &mut self,
        bounds: &[[Value; 3]],
        inits: &[Value],
        body: impl FnOnce(&mut Self, &[Value], &[Value]) -> Result<Values>,
    ) -> Result<Values> {
        self.loops_inside(bounds, &mut Values::new(), inits, body)
    }

    fn loops_inside(
        &mut self,
        bounds: &[[Value; 3]],
        counters: &mut Values,
        inits: &[Value],
        body: impl FnOnce(&mut Self, &[Value], &[Value]) -> Result<Values>,
    ) -> Result<Values> {
        let Some(&own) = bounds.get(counters.len()) else { return body(self, counters, inits) };
        self.try_for(own, inits, |cx, counter, carried| {
            counters.push(counter);
            cx.loops_inside(bounds, counters, carried, body)
        })
    }

    /// Runs `body` on each point of a box, in row-major order.
    pub fn for_each(&mut self, sizes: &[Value], body: impl FnOnce(&mut Self, &[Value]) -> Result<()>) -> Result<()> {
        let (zero, one) = (self.b.i64(0), self.b.i64(1));
        let bounds: Vec<_> = sizes.iter().map(|&size| [zero, size, one]).collect();
        self.loop_nest(&bounds, &[], |cx, counters, _| body(cx, counters).map(|()| Values::new())).map(drop)
    }

    /// Lowers a region of any number of blocks, which gives parts of the types `results`.
    pub fn region(&mut self, region: RegionRef<'_>, arguments: &[Value], results: Vec<lir::Type>) -> Result<Values> {
        let entry = region.block(0);
        if entry.last_op().is_none_or(|last| !matches!(self.how_to_lower(last), Lower::Jump(_))) {
            return self.block(entry, arguments);
        }
        let (place, order) = (self.b.place, Dominance::new(region).order);
        let mut graph = Graph { positions: vec![None; region.blocks().len()], ..Graph::default() };
        let was_in_cycle = self.stack.in_cycle;
        let has_cycle = has_cycle(region, &order);
        for block in order.into_iter().map(|number| region.block(number)) {
            graph.positions[block.number()] = Some(graph.blocks.len());
            let yields = if block.number() == 0 {
                self.b.open(Frame::Closed, []);
                self.block(block, arguments)?
            } else {
                self.stack.in_cycle = was_in_cycle || has_cycle;
                let types = self.layouts.parts_of_all(block.arguments().iter().map(|argument| argument.ty()));
                let params = self.b.open(Frame::Closed, types);
                self.repeated_block(block, &params)?
            };
            let jump = match block.last_op().map(|last| (last, self.how_to_lower(last))) {
                Some((last, Lower::Jump(lower))) => {
                    self.b.place = last.place();
                    lower(self, last)?
                }
                _ => Jump::Leave(yields),
            };
            graph.close(self, jump);
        }
        (self.b.place, self.stack.in_cycle) = (place, was_in_cycle);
        let exits = graph.exits.iter().map(|exit| exit.map(|label| graph.position(label))).collect();
        Ok(self.b.push(Kind::Graph(exits), &[], results, graph.blocks))
    }
}

fn has_cycle(region: RegionRef<'_>, order: &[usize]) -> bool {
    let mut seen = vec![false; region.blocks().len()];
    order.iter().any(|&number| {
        seen[number] = true;
        region.block(number).last_op().is_some_and(|last| last.successors().any(|to| seen[to.number()]))
    })
}

/// The blocks of a region, with more between them for each switch. Until all have their positions,
/// exits hold labels: an `ir` block's number, or a later one for an added block.
#[derive(Default)]
struct Graph {
    blocks: Vec<Block>,
    exits: Vec<Exit>,
    positions: Vec<Option<usize>>,
}

impl Graph {
    fn position(&self, label: usize) -> usize {
        self.positions[label].expect("a block that is jumped to can be reached")
    }

    fn close(&mut self, cx: &mut Cx<'_>, jump: Jump<'_>) {
        match jump {
            Jump::To(edge) => self.push(cx, Exit::Jump(edge.to.number()), &edge.args),
            Jump::Branch(condition, yes, no) => {
                let yields = [&[condition], &yes.args[..], &no.args[..]].concat();
                self.push(cx, Exit::Branch(yes.to.number(), no.to.number()), &yields);
            }
            Jump::Switch(value, mut cases, default) => {
                cases.sort_by_key(|case| case.0);
                cases.dedup_by_key(|case| case.0);
                self.search(cx, value, &cases, &default);
            }
            Jump::Leave(results) => self.push(cx, Exit::Leave, &results),
            Jump::Unreachable => self.push(cx, Exit::Unreachable, &[]),
        }
    }

    fn push(&mut self, cx: &mut Cx<'_>, exit: Exit, yields: &[Value]) {
        self.blocks.push(cx.b.close(yields));
        self.exits.push(exit);
    }

    /// A binary search among sorted cases.
    fn search(&mut self, cx: &mut Cx<'_>, value: Value, cases: &[(u128, Edge<'_>)], default: &Edge<'_>) {
        let (low, high) = cases.split_at(cases.len() / 2);
        let Some((bits, edge)) = high.first() else { return self.close(cx, Jump::To(default.clone())) };
        let pivot = cx.b.constant(cx.b.ty(value), *bits);
        if low.is_empty() {
            let equal = cx.b.cmp(IntCond::Eq, value, pivot);
            return self.close(cx, Jump::Branch(equal, edge.clone(), default.clone()));
        }
        let (below, label) = (cx.b.apply(Op::Cmp(IntCond::Below), &[value, pivot]), self.positions.len());
        self.positions.extend([None; 2]);
        self.push(cx, Exit::Branch(label, label + 1), &[below]);
        for (label, half) in [(label, low), (label + 1, high)] {
            self.positions[label] = Some(self.blocks.len());
            cx.b.open(Frame::Closed, []);
            self.search(cx, value, half, default);
        }
    }
}
