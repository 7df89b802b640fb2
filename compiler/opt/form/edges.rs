//! Splits the edges off an innermost loop whose subscripts wrap around or are clamped there.
//!
//! Between the edges such a subscript is the counter plus an offset, so its lanes lie side by side in memory.

use rustc_hash::FxHashSet;

use crate::lir::{Builder, IntCond, Linear, Op, Type, Value, ValueTable};
use crate::opt::nest::{Axis, Editor, Loop, Node, Substitution, Variables, accesses, bounds, difference, may_trap};

/// A shorter loop has little between its edges.
const FEWEST_TRIPS: i64 = 24;
const MOST_PIECES: usize = 64;

/// Gives the loops that take its place. The terms that must be small for their bounds are added to `small`.
fn split_edges(editor: &mut Editor, nest: Loop, varying: &Variables, small: &mut Vec<Value>) -> Vec<Loop> {
    let terms = &mut *editor.terms;
    let is_long = nest.axis.has_unit_step(terms) && nest.axis.trips(terms).is_none_or(|trips| trips >= FEWEST_TRIPS);
    let counter = Variables::of([nest.counter()]);
    let irregular = |terms: &ValueTable, nest: &Loop| {
        let subscripts = accesses(&nest.body).flat_map(|memory| &memory.access.dims);
        let parts = subscripts.flat_map(|dim| Linear::of(terms, dim.index).values().collect::<Vec<_>>());
        parts.filter(|&part| part != nest.counter() && counter.occur_in(terms, [part])).collect::<Vec<_>>()
    };
    let before = irregular(terms, &nest);
    if !is_long || !nest.carried.is_empty() || before.is_empty() {
        return vec![nest];
    }
    let mut interior = Interior {
        terms,
        axis: nest.axis,
        whole: nest.axis,
        varying: nest.variables(),
        substitution: Substitution::default(),
        seen: FxHashSet::default(),
        pieces: 0,
    };
    let predicates = accesses(&nest.body).filter_map(|memory| memory.predicate);
    before.iter().copied().chain(predicates).for_each(|term| interior.visit(term));
    let Interior { terms, axis, mut substitution, .. } = interior;
    let mut middle = nest.clone();
    middle.substitute_inside(terms, &mut substitution);

    let path = [&editor.outer[..], &[axis]].concat();
    let needed = bounds::small_terms(terms, varying, &path, 1).filter(|_| !may_trap(terms, axis.bounds()));
    let has_interior = axis.trips(terms).is_none_or(|trips| trips >= FEWEST_TRIPS / 2);
    let Some(needed) = needed.filter(|_| has_interior && irregular(terms, &middle).is_empty()) else {
        return vec![nest];
    };
    small.extend(needed);

    let lower = terms.apply(Op::MinS, &[axis.lower, nest.axis.upper]);
    let upper = terms.apply(Op::MaxS, &[axis.upper, axis.lower]);
    let (mut first, mut last) = (nest.with_new_variables(terms), nest.with_new_variables(terms));
    first.axis.upper = lower;
    last.axis.lower = upper;
    middle.axis = axis;
    [first, middle, last].into_iter().filter(|part| part.axis.trips(terms) != Some(0)).collect()
}

/// The iterations in which each term that has been visited is of one piece, and what it is there.
struct Interior<'t> {
    terms: &'t mut Builder,
    axis: Axis,
    whole: Axis,
    varying: Variables,
    substitution: Substitution,
    seen: FxHashSet<Value>,
    pieces: usize,
}

impl Interior<'_> {
    /// Operands come first, since a term may be simple only once they are.
    fn visit(&mut self, term: Value) {
        if !self.varying.may_occur_in(term) || !self.seen.insert(term) || self.pieces >= MOST_PIECES {
            return;
        }
        let Some((op, args)) = self.terms.applied(term).map(|(op, args)| (op, args.to_vec())) else { return };
        args.iter().for_each(|&arg| self.visit(arg));
        let args: Vec<_> = args.into_iter().map(|arg| self.substitution.apply(self.terms, arg)).collect();
        if let [a, b] = args[..]
            && self.terms.ty(a) == Type::I64
            && let Some(piece) = self.piece(op, a, b)
        {
            self.substitution.add(term, piece);
            self.pieces += 1;
        }
    }

    fn piece(&mut self, op: Op, a: Value, b: Value) -> Option<Value> {
        match op {
            Op::MinS | Op::MaxS => self.is_less(a, b).map(|is_less| if is_less == (op == Op::MinS) { a } else { b }),
            Op::Cmp(cond) => {
                let holds = match cond {
                    IntCond::Lt | IntCond::Ge => self.is_less(a, b)? == (cond == IntCond::Lt),
                    IntCond::Gt | IntCond::Le => self.is_less(b, a)? == (cond == IntCond::Gt),
                    IntCond::Eq | IntCond::Ne if self.is_less(a, b)? || self.is_less(b, a)? => cond == IntCond::Ne,
                    _ => return None,
                };
                Some(self.terms.bool(holds))
            }
            Op::RemS | Op::RemU => self.remainder(a, b),
            Op::And => {
                let modulus = self.terms.signed(b)?.checked_add(1).filter(|&it| it > 0 && it.count_ones() == 1)?;
                let modulus = self.terms.i64(modulus);
                self.remainder(a, modulus)
            }
            _ => None,
        }
    }

    /// The counter's factor in `sum`, if that is one or minus one and nothing else in it changes in the loop.
    fn slope(&self, sum: &Linear) -> Option<i64> {
        let counter = self.axis.counter;
        let is_steady = !self.varying.occur_in(self.terms, sum.values().filter(|&value| value != counter));
        let is_modest = sum.terms.iter().map(|term| term.1).chain([sum.constant]).all(|it| it.unsigned_abs() < 1 << 31);
        Some(sum.factor(counter)).filter(|slope| is_steady && is_modest && slope.abs() == 1)
    }

    /// Twice what `sum` is in the middle of the loop.
    fn in_the_middle(&self, sum: &Linear) -> Linear {
        let (slope, mut twice) = (sum.factor(self.axis.counter), Linear::default());
        twice.add_scaled(sum, 2);
        twice.add_term(self.axis.counter, -2 * slope);
        [self.whole.lower, self.whole.upper]
            .iter()
            .for_each(|&end| twice.add_scaled(&Linear::of(self.terms, end), slope));
        twice
    }

    /// What holds in the middle, where sizes are taken to be large. The interior is cut to where it holds.
    fn is_less(&mut self, a: Value, b: Value) -> Option<bool> {
        let gap = difference(self.terms, a, b);
        self.slope(&gap)?;
        // Neither may wrap, which the bounds show only if they are made of the same terms.
        let has_only_those = |side| Linear::of(self.terms, side).values().all(|value| gap.factor(value) != 0);
        let is_modest = |side| Linear::of(self.terms, side).constant.unsigned_abs() < 1 << 31;
        if ![a, b].into_iter().all(|side| has_only_those(side) && is_modest(side)) {
            return None;
        }
        let middle = self.in_the_middle(&gap);
        let mut signs = middle.terms.iter().map(|&(_, factor)| factor < 0);
        let is_less = signs.next().unwrap_or(middle.constant < 0);
        signs.all(|sign| sign == is_less).then_some(())?;
        self.keep(&gap, is_less);
        Some(is_less)
    }

    fn remainder(&mut self, dividend: Value, modulus: Value) -> Option<Value> {
        let (mut rest, period) = (Linear::of(self.terms, dividend), Linear::of(self.terms, modulus));
        self.slope(&rest).filter(|_| !self.varying.occur_in(self.terms, [modulus]))?;
        let middle = self.in_the_middle(&rest);
        let periods = match (period.as_constant(), &period.terms[..]) {
            (Some(period @ 1..0x8000_0000), _) => middle.as_constant()?.div_euclid(2 * period),
            (None, &[(size, 1)]) if period.constant == 0 && middle.terms.len() == 1 => {
                middle.factor(size).div_euclid(2)
            }
            _ => return None,
        };
        // A negative dividend would have a remainder of another kind.
        (0..1 << 16).contains(&periods).then_some(())?;
        rest.add_scaled(&period, -periods);
        let mut beyond = rest.clone();
        beyond.add_scaled(&period, -1);
        self.keep(&rest, false);
        self.keep(&beyond, true);
        Some(self.terms.sum(&rest))
    }

    /// Cuts the interior to the iterations in which `sum` is negative, or else to those in which it is not.
    fn keep(&mut self, sum: &Linear, is_negative: bool) {
        let slope = sum.factor(self.axis.counter);
        // The first value of the counter at which the sign is another than before.
        let mut turn = Linear { constant: i64::from(slope < 0), ..Linear::default() };
        turn.add_scaled(sum, -slope);
        turn.add_term(self.axis.counter, 1);
        let turn = self.terms.sum(&turn);
        if is_negative == (slope > 0) {
            self.axis.upper = self.terms.apply(Op::MinS, &[self.axis.upper, turn]);
        } else {
            self.axis.lower = self.terms.apply(Op::MaxS, &[self.axis.lower, turn]);
        }
    }
}

/// Splits each innermost loop among `nodes`, at any depth. Gives whether there was one.
pub(super) fn split_all(
    editor: &mut Editor,
    nodes: &mut Vec<Node>,
    varying: &Variables,
    small: &mut Vec<Value>,
) -> bool {
    let mut has_split = false;
    for node in std::mem::take(nodes) {
        match node {
            Node::Loop(nest) if nest.is_innermost() => {
                let axis = nest.axis;
                let parts = split_edges(editor, nest, varying, small);
                has_split |= parts.len() > 1 || parts.iter().any(|part| part.axis != axis);
                nodes.extend(parts.into_iter().map(Node::Loop));
            }
            Node::Loop(mut nest) => {
                has_split |= editor.inside(&mut nest, |editor, body| split_all(editor, body, varying, small));
                nodes.push(Node::Loop(nest));
            }
            other => nodes.push(other),
        }
    }
    has_split
}
