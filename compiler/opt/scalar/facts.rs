//! What passed checks and the bounds of open loops tell about values.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::lir::{Builder, IntCond, Linear, Op, Value, ValueTable};

#[derive(Default)]
pub(super) struct Facts {
    /// In the order in which they became known.
    pub holding: IndexSet<Value, FxBuildHasher>,
    /// The counter and the bounds of each open loop.
    pub counters: Vec<[Value; 3]>,
}

impl Facts {
    /// A simpler value that equals `value` here.
    pub fn simplify(&self, b: &mut Builder, value: Value) -> Option<Value> {
        if self.holding.contains(&value) {
            return Some(b.bool(true));
        }
        match b.applied(value).filter(|_| !self.counters.is_empty() && !b.ty(value).is_vector())? {
            (Op::Cmp(cond), &[x, y]) => {
                let decide = |cond| self.always(b, cond, x, y) || self.always(b, cond.swapped(), y, x);
                let outcome = [(cond, true), (cond.negated(), false)].into_iter().find(|&(cond, _)| decide(cond))?;
                Some(b.bool(outcome.1))
            }
            // How front ends spell a subscript that may be broadcast.
            (Op::Select, &[is_one, zero, counter]) if b.signed(zero) == Some(0) => {
                let (Op::Cmp(IntCond::Eq), &[size, one]) = b.applied(is_one)? else { return None };
                (b.signed(one) == Some(1) && self.counters.contains(&[counter, zero, size])).then_some(counter)
            }
            // The counter of a loop in a narrower type.
            (Op::SignExtend, &[narrow]) => {
                let (Op::Narrow, &[counter]) = b.applied(narrow)? else { return None };
                let bounds = self.counters.iter().find(|it| it[0] == counter && b.ty(counter) == b.ty(value))?;
                bounds[1..].iter().all(|&bound| fits(b, bound, b.ty(narrow).scalar.bits())).then_some(counter)
            }
            _ => None,
        }
    }

    /// Whether `x`, a counter plus a constant, compares so with `y` in every iteration.
    fn always(&self, values: &ValueTable, cond: IntCond, x: Value, y: Value) -> bool {
        let (counter, shift) = match values.applied(x) {
            Some((Op::Add, &[counter, shift])) if let Some(shift) = small(values, shift) => (counter, shift),
            _ => (x, 0),
        };
        let Some(&[_, lower, upper]) = self.counters.iter().find(|it| it[0] == counter) else { return false };
        // With a shift, only bounds that are constants show that the sum does not wrap.
        if shift != 0 && [lower, upper].iter().any(|&bound| small(values, bound).is_none()) {
            return false;
        }
        let gap = |bound, to| if bound == to { Some(0) } else { Some(small(values, bound)? - small(values, to)?) };
        let is_at_least = |to| gap(lower, to).is_some_and(|gap| gap + shift >= 0);
        let is_below = gap(upper, y).is_some_and(|gap| gap + shift <= 0);
        match cond {
            IntCond::Lt => is_below,
            IntCond::Ge => is_at_least(y),
            IntCond::Below => is_below && small(values, lower).is_some_and(|lower| lower + shift >= 0),
            _ => false,
        }
    }
}

fn small(values: &ValueTable, value: Value) -> Option<i64> {
    Linear::of(values, value).as_constant().filter(|_| values.is_constant(value))
}

fn fits(values: &ValueTable, value: Value, bits: u32) -> bool {
    match values.applied(value) {
        Some((Op::SignExtend, args)) => values.ty(args[0]).scalar.bits() <= bits,
        _ => values.signed(value).is_some_and(|number| matches!(number >> (bits - 1), 0 | -1)),
    }
}
