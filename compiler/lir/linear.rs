//! `i64` values as sums, for dependence tests and for addresses.

use smallvec::SmallVec;

use super::{Builder, Op, Value, ValueTable};

/// A constant plus multiples of values. Terms are sorted by value, and none has a factor of zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Linear {
    pub constant: i64,
    pub terms: SmallVec<[(Value, i64); 3]>,
}

/// Sums are read this many operations deep, which keeps long chains from taking quadratic time.
const REACH: u32 = 24;

/// Larger factors stay inside their terms, so that sums of products of two cannot overflow.
const LARGEST: i64 = 1 << 30;

impl Linear {
    pub fn of(values: &ValueTable, value: Value) -> Self {
        let mut sum = Self::default();
        sum.add_value(values, value, 1, &mut { REACH });
        sum
    }

    fn add_value(&mut self, values: &ValueTable, value: Value, factor: i64, reach: &mut u32) {
        let scaled = |by: i64| by.checked_mul(factor).filter(|product| product.unsigned_abs() <= LARGEST as u64);
        if let Some(constant) = values.signed(value).and_then(scaled) {
            self.constant += constant;
            return;
        }
        let (first, second) = match values.applied(value).filter(|_| *reach > 0) {
            Some((Op::Add, &[a, b])) => ((a, factor), Some((b, factor))),
            Some((Op::Sub, &[a, b])) => ((a, factor), Some((b, -factor))),
            Some((Op::Mul, &[a, b])) if let Some(factor) = values.signed(b).and_then(scaled) => ((a, factor), None),
            Some((Op::Shl, &[a, b]))
                if let Some(factor) = values.bits(b).filter(|&by| by < 30).and_then(|by| scaled(1 << by)) =>
            {
                ((a, factor), None)
            }
            _ => return self.add_term(value, factor),
        };
        *reach -= 1;
        self.add_value(values, first.0, first.1, reach);
        if let Some((part, factor)) = second {
            self.add_value(values, part, factor, reach);
        }
    }

    pub fn add_term(&mut self, value: Value, factor: i64) {
        match self.terms.binary_search_by_key(&value, |term| term.0) {
            Ok(at) => match self.terms[at].1.wrapping_add(factor) {
                0 => _ = self.terms.remove(at),
                sum => self.terms[at].1 = sum,
            },
            Err(at) if factor != 0 => self.terms.insert(at, (value, factor)),
            Err(_) => {}
        }
    }

    /// Adds `factor` times `other`, wrapping as addresses do.
    pub fn add_scaled(&mut self, other: &Self, factor: i64) {
        self.constant = self.constant.wrapping_add(other.constant.wrapping_mul(factor));
        other.terms.iter().for_each(|&(value, scale)| self.add_term(value, scale.wrapping_mul(factor)));
    }

    /// The values that it has multiples of.
    pub fn values(&self) -> impl Iterator<Item = Value> + Clone {
        self.terms.iter().map(|&(value, _)| value)
    }

    pub fn factor(&self, value: Value) -> i64 {
        self.terms.iter().find(|term| term.0 == value).map_or(0, |term| term.1)
    }

    pub fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }
}

/// A constant times values, which are sorted.
#[derive(PartialEq)]
pub(crate) struct Product {
    constant: i64,
    factors: Vec<Value>,
}

impl From<i64> for Product {
    fn from(constant: i64) -> Self {
        Self { constant, factors: Vec::new() }
    }
}

impl Product {
    pub fn times(mut self, other: Self) -> Self {
        self.constant = self.constant.wrapping_mul(other.constant);
        self.factors.extend(other.factors);
        self.factors.sort_unstable();
        self
    }
}

impl ValueTable {
    /// The product of `factors`, taken apart. `unwrap` may put one factor in another's place.
    pub fn product(
        &self,
        factors: impl IntoIterator<Item = Value>,
        unwrap: impl Fn(Value) -> Option<Value>,
    ) -> Product {
        let mut pending = Vec::from_iter(factors);
        let mut product = Product::from(1);
        let mut reach = 4 * REACH;
        while let Some(factor) = pending.pop() {
            reach = reach.saturating_sub(1);
            match (self.signed(factor), self.applied(factor)) {
                (Some(number), _) => product.constant = product.constant.wrapping_mul(number),
                (_, Some((Op::Mul, args))) if reach > 0 => pending.extend(args),
                _ if let Some(inner) = unwrap(factor).filter(|_| reach > 0) => pending.push(inner),
                _ => product.factors.push(factor),
            }
        }
        product.factors.sort_unstable();
        product
    }
}

impl Builder {
    /// The sum, outermost terms first so that each partial sum leaves as many loops as it can.
    pub fn sum(&mut self, linear: &Linear) -> Value {
        let mut terms = linear.terms.clone();
        terms.sort_by_key(|term| self.depth_of(term.0));
        let mut total = self.i64(0);
        for (value, factor) in terms {
            let term = self.with(Op::Mul, value, factor);
            total = self.add(total, term);
        }
        self.with(Op::Add, total, linear.constant)
    }
}
