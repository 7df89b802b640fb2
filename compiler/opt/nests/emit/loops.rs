//! Loops, by their plans: whole blocks, then what is left over.

use super::{Emitter, Instance, Row};
use crate::lir::{Build, IntCond, Kind, Op, Value, Values};
use crate::opt::nests::leaves::Leaves;
use crate::opt::nests::reductions::combiner;
use crate::opt::nests::tree::{Axis, Loop, Node, Plan, difference};

/// A larger panel comes from the heap.
const LARGEST_SLOT: i64 = 4096;
const PANEL_ALIGNMENT: u32 = 64;

/// A stretch of a loop that is done in blocks of one form.
struct Part {
    bounds: [Value; 3],
    /// The lanes of each copy.
    widths: Vec<usize>,
    is_one_block: bool,
}

impl Emitter<'_, '_> {
    pub(super) fn bounds(&mut self, axis: &Axis, instance: &mut Instance) -> [Value; 3] {
        [axis.lower, axis.upper, axis.step].map(|bound| {
            // One that is made of a loaded float has lanes, which all agree.
            let value = self.value(bound, instance);
            if self.r.b.ty(value).is_vector() { self.r.b.extract(value, 0) } else { value }
        })
    }

    pub(super) fn nest(&mut self, nest: &Loop, bounds: [Value; 3], instances: &mut [Instance]) {
        self.r.b.place = nest.place;
        let blocks: Values = nest.panels.iter().filter_map(|&panel| self.panel(panel, instances)).collect();
        self.counters.push(nest.axis.counter);
        match nest.plan {
            Plan::Library => {
                // Without a trip, a subscript may divide by zero.
                let runs = self.r.b.cmp(IntCond::Lt, bounds[0], bounds[1]);
                self.when(runs, |emitter| emitter.library(nest, bounds, instances));
            }
            Plan::Block { lanes, copies, .. } if !self.plain => self.blocks(nest, bounds, (lanes, copies), instances),
            Plan::Unrolled(times) if !self.plain => self.steps(nest, bounds, times, instances),
            _ => self.steps(nest, bounds, 1, instances),
        }
        self.counters.pop();
        self.at_hand.clear();
        blocks.into_iter().for_each(|block| self.r.b.free(block));
    }

    /// Gives the block to free, if there is one.
    fn panel(&mut self, (base, bytes): (Value, Value), instances: &mut [Instance]) -> Option<Value> {
        let (bytes, b) = (self.value(bytes, &mut instances[0]), &mut self.r.b);
        let (block, address) = match b.signed(bytes) {
            Some(bytes @ ..=LARGEST_SLOT) => (None, b.slot(bytes as u32, 16)),
            _ => Some(b.alloc(bytes, PANEL_ALIGNMENT)).map(|(block, address)| (Some(block), address))?,
        };
        instances.iter_mut().for_each(|instance| _ = instance.values.insert(base, address));
        block
    }

    /// All instances go through the loop's iterations together, one at a time.
    fn steps(&mut self, nest: &Loop, bounds: [Value; 3], times: i64, instances: &mut [Instance]) {
        let mut carried = Values::new();
        for instance in &mut *instances {
            carried.extend(nest.carried.iter().map(|carried| self.wide(carried.init, instance)));
        }
        let step = |emitter: &mut Self, counter, carried: &[Value]| {
            let mut inner = instances.to_vec();
            inner.iter_mut().for_each(|instance| _ = instance.values.insert(nest.axis.counter, counter));
            emitter.iteration(nest, &mut inner, carried)
        };
        let several = |emitter: &mut Self, first, carried: &[Value]| {
            (0..times).fold(Values::from_slice(carried), |carried, trip| {
                let passed = emitter.r.b.with(Op::Mul, bounds[2], trip);
                let counter = emitter.r.b.add(first, passed);
                step(emitter, counter, &carried)
            })
        };
        if times == 1 {
            carried = self.for_loop(bounds, &carried, step);
        } else {
            for part in self.parts(bounds, (1, times as usize)) {
                carried = match (part.widths.len() as i64 == times, part.is_one_block) {
                    (true, true) => several(self, part.bounds[0], &carried),
                    (true, false) => self.for_loop(part.bounds, &carried, several),
                    (false, _) => self.for_loop(part.bounds, &carried, step),
                };
            }
        }
        bind(instances, nest.carried.iter().map(|carried| carried.result), &carried);
    }

    fn iteration(&mut self, nest: &Loop, instances: &mut [Instance], carried: &[Value]) -> Values {
        self.at_hand.clear();
        bind(instances, nest.carried.iter().map(|carried| carried.param), carried);
        let next = self.body(&nest.body, instances, &nest.carried.iter().map(|it| it.next).collect::<Values>());
        self.r.b.place = nest.place;
        next
    }

    fn blocks(&mut self, nest: &Loop, bounds: [Value; 3], shape: (usize, usize), instances: &mut [Instance]) {
        let combiner = |carried| combiner(self.terms, nest, carried).expect("a block carries only what it may regroup");
        let combiners: Vec<_> = nest.carried.iter().map(combiner).collect();
        let mut totals = Values::new();
        for instance in &mut *instances {
            totals.extend(nest.carried.iter().map(|carried| self.value(carried.init, instance)));
        }
        for part in self.parts(bounds, shape) {
            // Each copy of each instance sums on its own, from a value that changes nothing.
            let mut inits = Values::new();
            for &lanes in &part.widths {
                inits.extend(
                    totals.iter().zip(combiners.iter().cycle()).map(|(&total, &op)| self.neutral(op, total, lanes)),
                );
            }
            let block = |emitter: &mut Self, start, carried: &[Value]| {
                emitter.block(nest, start, &part.widths, instances, carried)
            };
            let partials = match part.is_one_block {
                true => block(self, part.bounds[0], &inits),
                false => self.for_loop(part.bounds, &inits, block),
            };
            let (b, count) = (&mut self.r.b, totals.len());
            for (at, (total, &op)) in totals.iter_mut().zip(combiners.iter().cycle()).enumerate() {
                let mut own: Values = partials[at..].iter().step_by(count).copied().collect();
                own.dedup_by(|next, sum| {
                    b.ty(*next) == b.ty(*sum) && {
                        *sum = b.apply(op, &[*sum, *next]);
                        true
                    }
                });
                for partial in own {
                    let sum = b.reduce_lanes(partial, |b, x, y| b.apply(op, &[x, y]));
                    *total = b.apply(op, &[*total, sum]);
                }
            }
        }
        bind(instances, nest.carried.iter().map(|carried| carried.result), &totals);
    }

    fn neutral(&mut self, op: Op, total: Value, lanes: usize) -> Value {
        let b = &mut self.r.b;
        let scalar = match op {
            Op::Add | Op::Xor => b.like(total, 0),
            Op::FAdd => b.float(b.ty(total), -0.0),
            Op::Mul | Op::FMul => b.like(total, 1),
            _ => total,
        };
        b.splat(scalar, lanes)
    }

    fn parts(&mut self, [lower, upper, one]: [Value; 3], (lanes, copies): (usize, usize)) -> Vec<Part> {
        let (b, width) = (&mut self.r.b, lanes * copies);
        if let Some(trips) = difference(b, upper, lower).as_constant().map(|trips| trips.max(0) as usize) {
            let (end, step, rest) =
                (b.with(Op::Add, lower, (trips - trips % width) as i64), b.i64(width as i64), trips % width);
            let whole =
                Part { bounds: [lower, end, step], widths: vec![lanes; copies], is_one_block: trips / width == 1 };
            let widths = (0..rest).step_by(lanes).map(|first| lanes.min(rest - first)).collect();
            let last = Part { bounds: [end, upper, one], widths, is_one_block: true };
            return [(trips >= width).then_some(whole), (rest > 0).then_some(last)].into_iter().flatten().collect();
        }
        let mut forms = vec![vec![lanes; copies], vec![lanes], vec![1]];
        forms.dedup();
        let (upper, mut start) = (b.apply(Op::MaxS, &[upper, lower]), lower);
        let part = |widths: Vec<usize>| {
            let (left, step) = (b.sub(upper, start), b.i64(widths.iter().sum::<usize>() as i64));
            let rest = b.apply(Op::RemU, &[left, step]);
            let end = b.sub(upper, rest);
            Part { bounds: [std::mem::replace(&mut start, end), end, step], widths, is_one_block: false }
        };
        forms.into_iter().map(part).collect()
    }

    /// The body for the iterations from `start` on.
    fn block(&mut self, nest: &Loop, start: Value, widths: &[usize], outer: &[Instance], carried: &[Value]) -> Values {
        let (mut instances, mut passed) = (Vec::new(), 0);
        for (number, &lanes) in widths.iter().enumerate() {
            for outer in outer {
                let within = self.r.b.i64(passed);
                let mut instance = self.placed(nest, outer, start, within);
                match nest.plan {
                    Plan::Block { lanes: 1, .. } => {
                        instance.row = Some(Row { counter: nest.axis.counter, number, rows: widths.len() })
                    }
                    Plan::Block { within, .. } if lanes > 1 => {
                        (instance.lanes, instance.across) = (lanes, [nest.axis.counter, within][..].into());
                    }
                    _ => {}
                }
                instances.push(instance);
            }
            passed += lanes as i64;
        }
        match nest.body.split_last() {
            Some((Node::Loop(inner), panels))
                if passed > 1 && inner.axis.depends_on(self.terms, &Leaves::of([nest.axis.counter])) =>
            {
                self.at_hand.clear();
                self.body(panels, &mut instances, &[]);
                self.triangle(nest, inner, (start, passed), &outer[0], &mut instances);
                Values::new()
            }
            _ => self.iteration(nest, &mut instances, carried),
        }
    }

    fn placed(&mut self, nest: &Loop, outer: &Instance, start: Value, within: Value) -> Instance {
        let mut instance = outer.clone();
        instance.values.insert(nest.axis.counter, self.r.b.add(start, within));
        instance.values.extend(nest.plan.within().map(|leaf| (leaf, within)));
        instance
    }

    /// The bounds of `inner` differ across the block. It runs as a block where they all agree, and plainly around that.
    fn triangle(
        &mut self,
        nest: &Loop,
        inner: &Loop,
        (start, width): (Value, i64),
        outer: &Instance,
        instances: &mut [Instance],
    ) {
        let [first, last] = [0, width - 1].map(|within| {
            let within = self.r.b.i64(within);
            let mut instance = self.placed(nest, outer, start, within);
            self.bounds(&inner.axis, &mut instance)
        });
        let b = &mut self.r.b;
        let (lower, upper) = (b.apply(Op::MaxS, &[first[0], last[0]]), b.apply(Op::MinS, &[first[1], last[1]]));
        let (upper, width) = (b.apply(Op::MaxS, &[lower, upper]), b.i64(width));
        let fringe = |emitter: &mut Self, is_before: bool| {
            emitter.repeat(width, |emitter, within| {
                let mut instance = emitter.placed(nest, outer, start, within);
                let [from, to, step] = emitter.bounds(&inner.axis, &mut instance);
                let bounds =
                    if is_before { [from, emitter.r.b.apply(Op::MinS, &[to, lower]), step] } else { [upper, to, step] };
                emitter.plain = true;
                emitter.nest(inner, bounds, &mut [instance]);
                emitter.plain = false;
            });
        };
        let varies = |bound| Leaves::of([nest.axis.counter]).reach(self.terms, [bound]);
        let (has_before, has_after) = (varies(inner.axis.lower), varies(inner.axis.upper));
        if has_before {
            fringe(self, true);
        }
        self.nest(inner, [lower, upper, first[2]], instances);
        if has_after {
            fringe(self, false);
        }
    }

    fn library(&mut self, nest: &Loop, [lower, upper, _]: [Value; 3], instances: &mut [Instance]) {
        let mut instance = instances[0].clone();
        instance.values.insert(nest.axis.counter, lower);
        let memories: Vec<_> = nest.body.iter().rev().filter_map(Node::memory).collect();
        let mut args: Values = memories.iter().map(|memory| self.address(&memory.access, &mut instance)).collect();
        let b = &mut self.r.b;
        let cells = b.sub(upper, lower);
        let kind = if args.len() == 2 { Kind::Copy } else { Kind::Clear };
        args.push(b.with(Op::Mul, cells, self.terms.ty(memories[0].value).bytes().into()));
        b.push(kind, &args, [], Vec::new());
    }
}

/// Gives `leaves` their values in each instance in turn.
fn bind(instances: &mut [Instance], leaves: impl Iterator<Item = Value> + Clone, values: &[Value]) {
    let mut values = values.iter().copied();
    instances.iter_mut().for_each(|instance| instance.values.extend(leaves.clone().zip(&mut values)));
}
