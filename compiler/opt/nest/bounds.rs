//! What keeps arithmetic on loop bounds from wrapping.
//!
//! Splitting, skewing, peeling and exchanging triangles all add to bounds, and take the sums for exact. They are if
//! the values that the bounds are made of are small, which a guard can test for those known before the nest starts.

use super::terms::Variables;
use super::tree::Axis;
use crate::lir::{Linear, Op, Value, ValueTable};

/// A value is *small* if its magnitude is at most this.
pub(crate) const SMALL: i64 = 1 << 31;

/// Bounds below this can be added to each other, and times a skew.
const SAFE_MAGNITUDE: f64 = (1u64 << 56) as f64;

/// Terms are followed this deep, which keeps the time linear.
const MOST_VISITS: u32 = 200;

/// The terms that must be small for the bounds of the last `count` of `path` to be far from wrapping. `None` if that
/// takes one that changes within the nest, such as a loaded one.
pub(crate) fn small_terms(terms: &ValueTable, varying: &Variables, path: &[Axis], count: usize) -> Option<Vec<Value>> {
    let mut estimate = Magnitudes { terms, varying, path, small: Vec::new(), visits: 0 };
    for bound in path[path.len() - count..].iter().flat_map(Axis::bounds) {
        estimate.visits = 0;
        estimate.of_sum(bound).filter(|&magnitude| magnitude < SAFE_MAGNITUDE)?;
    }
    Some(estimate.small)
}

struct Magnitudes<'m> {
    terms: &'m ValueTable,
    varying: &'m Variables,
    path: &'m [Axis],
    small: Vec<Value>,
    visits: u32,
}

impl Magnitudes<'_> {
    fn of_sum(&mut self, value: Value) -> Option<f64> {
        let sum = Linear::of(self.terms, value);
        let mut magnitude = sum.constant.unsigned_abs() as f64;
        for &(term, factor) in &sum.terms {
            magnitude += self.of_term(term)? * factor.unsigned_abs() as f64;
        }
        Some(magnitude)
    }

    fn of_term(&mut self, term: Value) -> Option<f64> {
        self.visits += 1;
        if self.visits > MOST_VISITS {
            return None;
        }
        if let Some(number) = self.terms.signed(term) {
            return Some(number.unsigned_abs() as f64);
        }
        if let Some(axis) = self.path.iter().find(|axis| axis.counter == term) {
            return Some(self.of_sum(axis.lower)?.max(self.of_sum(axis.upper)?));
        }
        let is_positive = |value| self.terms.signed(value).is_some_and(|number| number > 0);
        match self.terms.applied(term) {
            Some((Op::MinS | Op::MaxS, &[a, b])) => Some(self.of_sum(a)?.max(self.of_sum(b)?)),
            Some((Op::SignExtend | Op::ZeroExtend, &[narrow])) if self.terms.ty(narrow).scalar.bits() <= 32 => {
                Some(2f64.powi(self.terms.ty(narrow).scalar.bits() as i32))
            }
            _ if !self.varying.occur_in(self.terms, [term]) => {
                self.small.push(term);
                Some(SMALL as f64)
            }
            Some((Op::ShrS | Op::DivS, &[dividend, by])) if is_positive(by) => self.of_sum(dividend),
            Some((Op::And | Op::RemS | Op::RemU, &[_, by])) if is_positive(by) => self.of_term(by),
            _ => None,
        }
    }
}

/// Whether the bounds are like `n` and `n + 4`. Such a loop has four trips only if that sum does not wrap.
pub(crate) fn are_relative(terms: &ValueTable, axis: &Axis) -> bool {
    !terms.is_constant(axis.lower) && axis.trips(terms).is_some()
}

/// The least value of a counter and its greatest.
#[derive(Clone, Copy)]
pub(crate) struct Hull {
    pub least: i64,
    pub greatest: i64,
}

impl Hull {
    pub fn count(self) -> i64 {
        (self.greatest - self.least + 1).max(0)
    }
}

/// Constants that the counter of the last of `path` stays between, whatever the others are.
pub(crate) fn hull(terms: &ValueTable, path: &[Axis]) -> Option<Hull> {
    let mut hulls: Vec<Option<Hull>> = Vec::new();
    for axis in path {
        let of_sum = |sum: &Linear| {
            let mut hull = Hull { least: sum.constant, greatest: sum.constant };
            for &(term, factor) in &sum.terms {
                let own = (*hulls.get(path.iter().position(|outer| outer.counter == term)?)?)?;
                let ends = [own.least * factor, own.greatest * factor];
                hull.least = hull.least.checked_add(ends[0].min(ends[1]))?;
                hull.greatest = hull.greatest.checked_add(ends[0].max(ends[1]))?;
            }
            Some(hull).filter(|hull| -SMALL <= hull.least && hull.least <= hull.greatest && hull.greatest <= SMALL)
        };
        let least = axis.lowers(terms).iter().filter_map(of_sum).map(|lower| lower.least).max();
        let greatest = axis.uppers(terms).iter().filter_map(of_sum).map(|upper| upper.greatest - 1).min();
        hulls.push(least.zip(greatest).map(|(least, greatest)| Hull { least, greatest }));
    }
    hulls.pop()?
}
