//! Splits a loop of the source's own vectors where it comes near the end of a row, so that only its last iterations
//! have masks.
//!
//! Such a mask is made of minima and maxima of what is left of the row. While enough is left, those are constants.

use rustc_hash::FxHashSet;

use super::Emitter;
use super::instance::Instance;
use crate::lir::{Build, Builder, IntCond, Linear, Op, Type, Value, ValueTable, Values};
use crate::opt::nest::{Loop, Variables, accesses, may_trap};

/// A term that is `constant` in the first iterations of a loop.
struct Clamp {
    term: Value,
    constant: i64,
    /// The operand that falls as the counter rises.
    falling: Value,
    /// Otherwise it is a maximum, and the constant is zero.
    is_minimum: bool,
}

impl Emitter<'_> {
    /// Runs the iterations in which all clamps are constant, and gives the counter of the next.
    pub(super) fn before_masks(
        &mut self,
        nest: &Loop,
        [lower, upper, step]: [Value; 3],
        instances: &[Instance],
        carried: &mut Values,
    ) -> Value {
        let clamps = clamps_of(self.terms, nest);
        if clamps.is_empty() {
            return lower;
        }
        let mut length = self.b.sub(upper, lower);
        for outer in instances {
            let mut first = outer.clone();
            first.values.insert(nest.counter(), lower);
            for clamp in &clamps {
                let start = self.value(clamp.falling, &mut first);
                let reach = clamp.reach(self.b, start);
                length = self.b.apply(Op::MinS, &[length, reach]);
            }
        }
        let is_entered = self.b.cmp(IntCond::Lt, lower, upper);
        let (none, length) = (self.b.i64(0), self.b.with(Op::MaxS, length, 0));
        let length = self.b.select(is_entered, length, none);
        let trips = self.b.rounded_quotient(length, step, true);
        let passed = self.b.mul(trips, step);
        let end = self.b.add(lower, passed);
        *carried = self.for_loop([lower, end, step], carried, |emitter, counter, carried| {
            let mut inner = instances.to_vec();
            for instance in &mut inner {
                instance.values.insert(nest.counter(), counter);
                instance.values.extend(clamps.iter().map(|clamp| (clamp.term, emitter.b.i64(clamp.constant))));
            }
            emitter.available.clear();
            emitter.iteration(nest, &mut inner, carried)
        });
        end
    }
}

impl Clamp {
    /// For how many values of the counter it is constant, if the falling operand begins at `start`.
    fn reach(&self, b: &mut Builder, start: Value) -> Value {
        // A maximum stays until its operand wraps around.
        let (holds, added) = if self.is_minimum { (IntCond::Ge, 1 - self.constant) } else { (IntCond::Le, i64::MAX) };
        let is_constant = b.with(Op::Cmp(holds), start, self.constant);
        let (reach, none) = (b.with(Op::Add, start, added), b.i64(0));
        b.select(is_constant, reach, none)
    }
}

/// Those in the masks of an innermost loop.
fn clamps_of(terms: &ValueTable, nest: &Loop) -> Vec<Clamp> {
    let masks = accesses(&nest.body).filter_map(|memory| memory.predicate).filter(|&mask| terms.ty(mask).is_vector());
    let masks: Vec<_> = masks.collect();
    if masks.is_empty() || !nest.is_innermost() || nest.tile().is_some() || nest.axis.constant_step(terms).is_none() {
        return Vec::new();
    }
    let (counter, varying) = (nest.counter(), nest.variables());
    let mut finder = Finder { terms, counter, varying, seen: FxHashSet::default(), clamps: Vec::new() };
    masks.into_iter().for_each(|mask| finder.visit(mask));
    finder.clamps
}

struct Finder<'t> {
    terms: &'t ValueTable,
    counter: Value,
    varying: Variables,
    seen: FxHashSet<Value>,
    clamps: Vec<Clamp>,
}

impl Finder<'_> {
    /// Operands come first, since one clamp may be the constant of another.
    fn visit(&mut self, term: Value) {
        if self.varying.may_occur_in(term) && self.seen.insert(term) {
            let terms = self.terms;
            terms.each_operand(term, |operand| self.visit(operand));
            self.clamps.extend(self.as_clamp(term));
        }
    }

    fn as_clamp(&self, term: Value) -> Option<Clamp> {
        let (op @ (Op::MinS | Op::MaxS), &[a, b]) = self.terms.applied(term)? else { return None };
        let (falling, other) = if self.falls(a) { (a, b) } else { (Some(b).filter(|&b| self.falls(b))?, a) };
        let known = self.clamps.iter().find(|clamp| clamp.term == other).map(|clamp| clamp.constant);
        let (constant, is_minimum) = (known.or(self.terms.signed(other))?, op == Op::MinS);
        let is_plain = if is_minimum { constant > 0 } else { constant == 0 };
        is_plain.then_some(Clamp { term, constant, falling, is_minimum })
    }

    /// Whether it is something that the loop does not change, less the counter.
    fn falls(&self, term: Value) -> bool {
        if self.terms.ty(term) != Type::I64 {
            return false;
        }
        let sum = Linear::of(self.terms, term);
        let rest = sum.values().filter(|&value| value != self.counter);
        sum.factor(self.counter) == -1 && !self.varying.occur_in(self.terms, rest) && !may_trap(self.terms, [term])
    }
}
