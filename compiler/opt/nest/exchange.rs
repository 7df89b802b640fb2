//! The bounds of a chain's loops in another order.

use super::terms::Variables;
use super::tree::Axis;
use crate::lir::{Builder, Linear, Op, Value, ValueTable};

/// The positions in `axes` of the loops with these counters, if they are all of them, each once.
pub(crate) fn order_of(axes: &[Axis], counters: &[Value]) -> Option<Vec<usize>> {
    let is_whole = axes.len() == counters.len() && axes.iter().all(|axis| counters.contains(&axis.counter));
    let position = |&counter: &Value| axes.iter().position(|axis| axis.counter == counter).filter(|_| is_whole);
    counters.iter().map(position).collect()
}

/// Whether `order`, a list of positions in `axes`, moves a loop outside one that its bounds change with.
/// New bounds are then made by adding to the old ones.
pub(crate) fn changes_bounds(terms: &ValueTable, axes: &[Axis], order: &[usize]) -> bool {
    order.iter().enumerate().any(|(new, &old)| {
        let now_inside = Variables::of(order[new + 1..].iter().map(|&other| axes[other].counter));
        axes[old].varies_with(terms, &now_inside)
    })
}

/// The same points in the new `order`, if the bounds can be turned round.
pub(crate) fn reordered(terms: &mut Builder, axes: &[Axis], order: &[usize]) -> Option<Vec<Axis>> {
    let mut current = axes.to_vec();
    for (target, &wanted) in order.iter().enumerate() {
        let position = current.iter().position(|axis| axis.counter == axes[wanted].counter)?;
        for outer in (target..position).rev() {
            let exchanged = exchanged(terms, current[outer], current[outer + 1])?;
            current[outer..outer + 2].copy_from_slice(&exchanged);
        }
    }
    Some(current)
}

/// The inner loop outside, and the outer one inside. A triangle's slope must be one.
fn exchanged(terms: &mut Builder, outer: Axis, inner: Axis) -> Option<[Axis; 2]> {
    if !inner.varies_with(terms, &Variables::of([outer.counter])) {
        return Some([inner, outer]);
    }
    if !outer.has_unit_step(terms) || !inner.is_affine_in(terms, outer.counter) {
        return None;
    }
    // The new outer loop covers all values that the old inner one takes. What that lets in, the new inner one keeps out.
    let mut clipped = outer;
    let mut lowers = Vec::new();
    for sum in inner.lowers(terms) {
        let mut bound = Bound::of(terms, sum, outer.counter)?;
        if bound.is_slanted {
            let crossing = bound.crossing(terms, inner.counter);
            clipped.upper = terms.apply(Op::MinS, &[clipped.upper, crossing]);
            bound.rest = terms.add(bound.rest, outer.lower);
        }
        lowers.push(bound.rest);
    }
    let mut uppers = Vec::new();
    for sum in inner.uppers(terms) {
        let mut bound = Bound::of(terms, sum, outer.counter)?;
        if bound.is_slanted {
            let crossing = bound.crossing(terms, inner.counter);
            clipped.lower = terms.apply(Op::MaxS, &[clipped.lower, crossing]);
            let last = terms.with(Op::Add, outer.upper, -1);
            bound.rest = terms.add(bound.rest, last);
        }
        uppers.push(bound.rest);
    }
    let lower = lowers.into_iter().reduce(|all, bound| terms.apply(Op::MaxS, &[all, bound]))?;
    let upper = uppers.into_iter().reduce(|all, bound| terms.apply(Op::MinS, &[all, bound]))?;
    Some([Axis { lower, upper, ..inner }, clipped])
}

/// A bound of the inner loop: `rest`, plus the outer counter if it is slanted.
struct Bound {
    rest: Value,
    is_slanted: bool,
}

impl Bound {
    fn of(terms: &mut Builder, mut sum: Linear, outer_counter: Value) -> Option<Self> {
        let slope = Some(sum.factor(outer_counter)).filter(|slope| (0..=1).contains(slope))?;
        sum.add_term(outer_counter, -slope);
        Some(Self { rest: terms.sum(&sum), is_slanted: slope == 1 })
    }

    /// The first value of the outer counter at which the bound exceeds `inner_counter`.
    fn crossing(&self, terms: &mut Builder, inner_counter: Value) -> Value {
        let reached = terms.sub(inner_counter, self.rest);
        terms.with(Op::Add, reached, 1)
    }
}
