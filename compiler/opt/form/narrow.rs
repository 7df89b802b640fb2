//! Does arithmetic on widened bytes in 16 bits where that gives the same result, for twice the lanes.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use crate::lir::{Builder, Op, Scalar, Value};
use crate::opt::nest::{Loop, Node, Variables};

const UNSIGNED: RangeInclusive<i128> = 0..=0xffff;
const SIGNED: RangeInclusive<i128> = -0x8000..=0x7fff;

/// Narrows what the stores of an innermost loop compute.
pub(super) fn narrow(terms: &mut Builder, nest: &mut Loop) {
    let mut narrower =
        Narrower { b: terms, varying: nest.variables(), halves: FxHashMap::default(), ranges: FxHashMap::default() };
    for node in &mut nest.body {
        if let Node::Store(store) = node
            && let ty = narrower.b.ty(store.value)
            && let Some((Op::Narrow, &[wide])) = narrower.b.applied(store.value)
            && ty.scalar.bits() <= 16
            && !ty.is_vector()
            && let Some(half) = narrower.low_half(wide)
        {
            store.value = narrower.b.resize(half, ty.scalar, false);
        }
    }
}

struct Narrower<'b> {
    b: &'b mut Builder,
    varying: Variables,
    halves: FxHashMap<Value, Option<Value>>,
    ranges: FxHashMap<Value, RangeInclusive<i128>>,
}

impl Narrower<'_> {
    /// The low 16 bits of an integer, if they can be had with nothing wider in the loop.
    fn low_half(&mut self, value: Value) -> Option<Value> {
        if let Some(&known) = self.halves.get(&value) {
            return known;
        }
        let half = match self.b.applied(value).filter(|_| (17..=64).contains(&self.b.ty(value).scalar.bits())) {
            _ if !self.varying.occur_in(self.b, [value]) => Some(self.b.resize(value, Scalar::I16, false)),
            Some((op @ (Op::ZeroExtend | Op::SignExtend), &[small])) if self.b.ty(small).scalar.bits() <= 16 => {
                Some(self.b.resize(small, Scalar::I16, op == Op::SignExtend))
            }
            Some((op, &[x, y])) => self.narrow_op(op, x, y).and_then(|op| {
                let halves = [self.low_half(x)?, self.low_half(y)?];
                Some(self.b.apply(op, &halves))
            }),
            _ => None,
        };
        self.halves.insert(value, half);
        half
    }

    /// The operation on the low halves that gives the low half of `op`.
    fn narrow_op(&mut self, op: Op, x: Value, y: Value) -> Option<Op> {
        let mut lie_in = |range: RangeInclusive<i128>| [x, y].iter().all(|&value| lies_in(&self.range(value), &range));
        let (unsigned, signed) = (lie_in(UNSIGNED), lie_in(SIGNED));
        match op {
            _ if op.is_shift() && self.b.bits(y).is_none_or(|by| by >= 16) => None,
            Op::Add | Op::Sub | Op::Mul | Op::And | Op::Or | Op::Xor | Op::Shl => Some(op),
            Op::ShrS | Op::MinS | Op::MaxS if signed => Some(op),
            Op::ShrS | Op::ShrU if unsigned => Some(Op::ShrU),
            Op::DivS | Op::DivU if unsigned && self.b.bits(y).is_some_and(|by| by > 0) => Some(Op::DivU),
            Op::MinS | Op::MinU if unsigned => Some(Op::MinU),
            Op::MaxS | Op::MaxU if unsigned => Some(Op::MaxU),
            _ => None,
        }
    }

    /// The values that it can have, read as signed.
    fn range(&mut self, value: Value) -> RangeInclusive<i128> {
        if let Some(known) = self.ranges.get(&value) {
            return known.clone();
        }
        let of_width = |bits: u32| -1 << (bits.min(64) - 1)..=(1 << (bits.min(64) - 1)) - 1;
        let whole = of_width(self.b.ty(value).scalar.bits());
        let range = match self.b.applied(value).filter(|_| self.varying.may_occur_in(value)) {
            _ if let Some(number) = self.b.signed(value) => Some(number.into()..=number.into()),
            Some((Op::ZeroExtend, args)) => Some(0..=(1 << self.b.ty(args[0]).scalar.bits()) - 1),
            Some((Op::SignExtend, args)) => Some(of_width(self.b.ty(args[0]).scalar.bits())),
            Some((op, &[x, y])) => combined(op, self.range(x), self.range(y)),
            _ => None,
        };
        let range = range.filter(|range| lies_in(range, &whole)).unwrap_or(whole);
        self.ranges.insert(value, range.clone());
        range
    }
}

fn lies_in(inner: &RangeInclusive<i128>, outer: &RangeInclusive<i128>) -> bool {
    outer.contains(inner.start()) && outer.contains(inner.end())
}

/// These operations are monotonic in each operand, so the extremes lie at the corners.
fn combined(op: Op, x: RangeInclusive<i128>, y: RangeInclusive<i128>) -> Option<RangeInclusive<i128>> {
    let at = |&a: &i128, &b: &i128| match op {
        Op::Add => Some(a + b),
        Op::Sub => Some(a - b),
        Op::Mul => Some(a * b),
        Op::MinS => Some(a.min(b)),
        Op::MaxS => Some(a.max(b)),
        Op::Shl if (0..16).contains(&b) => Some(a << b),
        Op::ShrS | Op::ShrU if (0..16).contains(&b) && (op == Op::ShrS || a >= 0) => Some(a >> b),
        _ => None,
    };
    let corners = [at(x.start(), y.start())?, at(x.start(), y.end())?, at(x.end(), y.start())?, at(x.end(), y.end())?];
    Some(corners.into_iter().min()?..=corners.into_iter().max()?)
}
