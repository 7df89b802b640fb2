//! Blocks, loops and branches.

use super::{Cx, Lower};
use crate::diagnostics::Result;
use crate::ir::{BlockRef, Dominance, OpRef, RegionRef, ValueRef, types_of};
use crate::lir::{self, Block, Build, Exit, Frame, IntCond, Kind, Op, Value, Values};

/// Where a terminator goes.
pub(crate) enum Jump<'a> {
    To(Edge<'a>),
    Branch(Value, Edge<'a>, Edge<'a>),
    /// The integer, the bits of each case with its edge, and the default.
    Switch(Value, Vec<(u128, Edge<'a>)>, Edge<'a>),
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
        self.yielding_scope(block.op, |cx| cx.repeated_block(block, &arguments))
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
        if !entry.ops().any(|op| matches!(self.how_to_lower(op), Lower::Jump(_) | Lower::Spliced)) {
            return self.block(entry, arguments);
        }
        let (place, relax, mut graph) = (self.b.place, self.b.relax, Graph::default());
        self.b.open(Frame::Closed, []);
        self.define_all(&entry.arguments(), arguments);
        self.add_blocks(&mut graph, region, None)?;
        (self.b.place, self.b.relax) = (place, relax);
        let exits = graph.exits.iter().map(|exit| exit.map(|label| graph.position(label))).collect();
        Ok(self.b.push(Kind::Graph(exits), &[], results, graph.blocks))
    }

    /// The first block goes on in the open one. A spliced region has a label to go to `after` its last.
    fn add_blocks(&mut self, graph: &mut Graph, region: RegionRef<'_>, after: Option<usize>) -> Result<()> {
        let (order, count, was_in_cycle) = (Dominance::new(region).order, region.blocks().len(), self.stack.in_cycle);
        let (has_cycle, first) = (has_cycle(region, &order), graph.new_labels(count));
        for block in order.into_iter().map(|number| region.block(number)) {
            if block.number() > 0 {
                self.stack.in_cycle = was_in_cycle || has_cycle;
                self.start_block(graph, first + block.number(), &block.arguments());
            }
            for op in block.ops() {
                if matches!(self.how_to_lower(op), Lower::Spliced) { self.splice(graph, op)? } else { self.op(op)? }
            }
            let Some(last) = block.last_op() else { unreachable!("the verifier has seen a terminator") };
            match (self.how_to_lower(last), after.filter(|_| block.number() + 1 == count)) {
                (Lower::Jump(lower), _) => {
                    let jump = lower(self, last)?;
                    graph.close(self, jump, first);
                }
                (_, after) => {
                    let yields = self.get_all(&last.operands());
                    graph.push(self, after.map_or(Exit::Leave, Exit::Jump), &yields);
                }
            }
        }
        self.stack.in_cycle = was_in_cycle;
        Ok(())
    }

    fn start_block(&mut self, graph: &mut Graph, label: usize, arguments: &[ValueRef<'_>]) {
        graph.positions[label] = Some(graph.blocks.len());
        let params = self.b.open(Frame::Closed, self.layouts.parts_of_all(types_of(arguments)));
        let params = self.own_descriptors(arguments, &params);
        self.define_all(arguments, &params);
    }

    fn splice(&mut self, graph: &mut Graph, op: OpRef<'_>) -> Result<()> {
        self.enter(op)?;
        let (region, after) = (op.region(0)?, graph.new_labels(2));
        let Some(last) = region.blocks().last() else { return Ok(()) };
        if !Dominance::new(region).is_reachable(last.number()) {
            // Every block of a graph needs a way in, even one that is never taken.
            let mut yields = vec![self.b.bool(true)];
            op.results().iter().for_each(|result| yields.extend(self.zeros(result.ty())));
            graph.push(self, Exit::Branch(after + 1, after), &yields);
            self.start_block(graph, after + 1, &[]);
        }
        self.add_blocks(graph, region, Some(after))?;
        self.start_block(graph, after, &op.results());
        Ok(())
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
/// exits hold labels. Those of one `ir` region are a run, in the order of its blocks.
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

    /// Gives the first.
    fn new_labels(&mut self, count: usize) -> usize {
        self.positions.resize(self.positions.len() + count, None);
        self.positions.len() - count
    }

    /// `first` is the first label of the region that the jump is in.
    fn close(&mut self, cx: &mut Cx<'_>, jump: Jump<'_>, first: usize) {
        match jump {
            Jump::To(edge) => self.push(cx, Exit::Jump(first + edge.to.number()), &edge.args),
            Jump::Branch(condition, yes, no) => {
                let yields = [&[condition], &yes.args[..], &no.args[..]].concat();
                self.push(cx, Exit::Branch(first + yes.to.number(), first + no.to.number()), &yields);
            }
            Jump::Switch(value, mut cases, default) => {
                cases.sort_by_key(|case| case.0);
                cases.dedup_by_key(|case| case.0);
                self.search(cx, value, &cases, &default, first);
            }
            Jump::Unreachable => self.push(cx, Exit::Unreachable, &[]),
        }
    }

    fn push(&mut self, cx: &mut Cx<'_>, exit: Exit, yields: &[Value]) {
        self.blocks.push(cx.b.close(yields));
        self.exits.push(exit);
    }

    /// A binary search among sorted cases.
    fn search(&mut self, cx: &mut Cx<'_>, value: Value, cases: &[(u128, Edge<'_>)], default: &Edge<'_>, first: usize) {
        let (low, high) = cases.split_at(cases.len() / 2);
        let Some((bits, edge)) = high.first() else { return self.close(cx, Jump::To(default.clone()), first) };
        let pivot = cx.b.constant(cx.b.ty(value), *bits);
        if low.is_empty() {
            let equal = cx.b.cmp(IntCond::Eq, value, pivot);
            return self.close(cx, Jump::Branch(equal, edge.clone(), default.clone()), first);
        }
        let (below, label) = (cx.b.apply(Op::Cmp(IntCond::Below), &[value, pivot]), self.new_labels(2));
        self.push(cx, Exit::Branch(label, label + 1), &[below]);
        for (label, half) in [(label, low), (label + 1, high)] {
            self.positions[label] = Some(self.blocks.len());
            cx.b.open(Frame::Closed, []);
            self.search(cx, value, half, default, first);
        }
    }
}
