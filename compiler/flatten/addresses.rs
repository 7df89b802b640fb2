//! Subscripts become a register plus a constant. In an innermost loop, products become running sums.

use super::Flatten;
use crate::lir::{Access, Builder, Linear, Op, Rewrite, Stmt, Type, Value, Values};
use crate::target::Isa;

/// More running sums than this would live on the stack, where they cost more than a product.
const RUNNING_SUMS: usize = 10;

/// The innermost loop, while it is being built.
pub(super) struct LeafLoop {
    depth: usize,
    counter: Value,
    lower: Value,
    step: Value,
    sums: Vec<RunningSum>,
}

/// A carried value that equals `start + counter * stride`.
struct RunningSum {
    start: Value,
    stride: Value,
    value: Value,
}

/// Bytes, as a sum of linear parts that are each multiplied by a stride.
#[derive(Default)]
struct Bytes {
    plain: Linear,
    scaled: Vec<(Linear, Value)>,
}

impl Bytes {
    fn add(&mut self, b: &Builder, index: Value, stride: Value) {
        match b.signed(stride) {
            Some(stride) => self.plain.add_scaled(&Linear::of(b, index), stride),
            None => self.scaled.push((Linear::of(b, index), stride)),
        }
    }

    /// Takes out the terms that `test` accepts. Constants stay.
    fn take(&mut self, test: impl Fn(Value, Option<Value>) -> bool) -> Self {
        let split = |linear: &mut Linear, stride| {
            let (terms, rest) = linear.terms.iter().copied().partition(|term| test(term.0, stride));
            linear.terms = rest;
            Linear { constant: 0, terms }
        };
        let scaled = self.scaled.iter_mut().map(|(linear, stride)| (split(linear, Some(*stride)), *stride));
        Self { scaled: scaled.collect(), plain: split(&mut self.plain, None) }
    }

    /// `start` plus these bytes, outermost parts first so that each partial sum leaves as many loops as it can.
    fn after(&self, b: &mut Builder, start: Value) -> Value {
        let mut parts = Values::from_slice(&[start]);
        parts.extend(self.plain.terms.iter().map(|&(value, factor)| b.with(Op::Mul, value, factor)));
        for (linear, stride) in &self.scaled {
            let index = b.sum(&Linear { constant: 0, terms: linear.terms.clone() });
            parts.extend([b.with(Op::Mul, *stride, linear.constant), b.mul(index, *stride)]);
        }
        parts.sort_by_key(|&part| b.depth_of(part));
        let sum = parts.into_iter().reduce(|sum, part| b.add(sum, part)).unwrap_or(start);
        b.with(Op::Add, sum, self.plain.constant)
    }
}

impl<'f> Flatten<'f> {
    pub(super) fn leaf_loop(&mut self, stmt: &'f Stmt, args: &[Value]) -> Values {
        let (&[lower, upper, step], inits) = args.split_first_chunk().expect("a loop has bounds");
        let params = self.r.b.open_for(inits);
        self.leaf = Some(LeafLoop { depth: self.r.b.depth(), counter: params[0], lower, step, sums: Vec::new() });
        let (mut next, mut inits) = (self.inner_block(&stmt.blocks[0], &params), inits.to_vec());
        let (leaf, b) = (self.leaf.take().expect("an innermost loop holds no other"), &mut self.r.b);
        for sum in &leaf.sums {
            let (skipped, advance) = (b.mul(leaf.lower, sum.stride), b.mul(leaf.step, sum.stride));
            inits.push(b.add(sum.start, skipped));
            next.push(b.add(sum.value, advance));
        }
        b.close_for([lower, upper, step], &inits, &next)
    }

    pub(super) fn address(&mut self, old: &Access) -> Access {
        let (access, b) = (self.r.access(old), &mut self.r.b);
        let (mut root, mut bytes, one) = (access.base, Bytes::default(), b.i64(1));
        while let Some((Op::Offset, &[pointer, offset])) = b.applied(root).filter(|_| self.optimize) {
            bytes.add(b, offset, one);
            root = pointer;
        }
        access.dims.iter().for_each(|dim| bytes.add(b, dim.index, dim.stride));
        // Later stages add the places of a vector's parts to the offset, so it leaves them room.
        let constant = bytes.plain.constant.wrapping_add(access.offset.into());
        let offset = if constant.unsigned_abs() < 1 << 30 { constant } else { 0 };
        bytes.plain.constant = constant - offset;
        let base = match &mut self.leaf {
            Some(leaf) => leaf.address(b, root, bytes, self.target.isa),
            None => bytes.after(b, root),
        };
        Access::raw(base, offset as i32)
    }
}

impl LeafLoop {
    fn address(&mut self, b: &mut Builder, root: Value, mut bytes: Bytes, isa: Isa) -> Value {
        let is_fixed = |b: &Builder, value| b.depth_of(value) < self.depth;
        if !is_fixed(b, root) || bytes.scaled.iter().any(|&(_, stride)| !is_fixed(b, stride)) {
            return bytes.after(b, root);
        }
        let counted = bytes.take(|value, _| value == self.counter);
        let varying = bytes.take(|value, _| !is_fixed(b, value));
        let start = bytes.after(b, root);
        let mut stride = b.i64(counted.plain.factor(self.counter));
        for (linear, scale) in &counted.scaled {
            let part = b.with(Op::Mul, *scale, linear.factor(self.counter));
            stride = b.add(stride, part);
        }
        // These two add a pair of registers in an address, so accesses with one stride share a sum.
        let indexes = matches!(isa, Isa::X86_64 | Isa::S390x);
        let is_free = b.signed(stride).is_some_and(|by| by == 0 || isa == Isa::X86_64 && [1, 2, 4, 8].contains(&by));
        let zero = b.i64(0);
        let (inside, outside) = if indexes { (zero, start) } else { (start, zero) };
        // What is made in a rare arm stays there, out of the loop's reach.
        let is_outside = is_fixed(b, inside) && is_fixed(b, stride);
        let running = if is_free || !is_outside { None } else { self.running_sum(b, inside, stride) };
        let (moving, fixed) = running.map_or_else(|| (b.mul(self.counter, stride), start), |sum| (sum, outside));
        let address = b.add(fixed, moving);
        varying.after(b, address)
    }

    fn running_sum(&mut self, b: &mut Builder, start: Value, stride: Value) -> Option<Value> {
        let known = self.sums.iter().find(|sum| (sum.start, sum.stride) == (start, stride));
        known.map(|sum| sum.value).or_else(|| {
            let value = (self.sums.len() < RUNNING_SUMS).then(|| b.param(self.depth, Type::I64))?;
            self.sums.push(RunningSum { start, stride, value });
            Some(value)
        })
    }
}
