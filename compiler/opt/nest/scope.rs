//! What is known at one point of a nest.

use smallvec::SmallVec;

use super::terms::{Variables, difference};
use super::tree::{Axis, Loop, Memory, Node};
use crate::lir::{Builder, Linear, Value, ValueTable};
use crate::opt::analysis::System;

/// What is known of the buffers that a nest's pointers come from. Each is named by its root.
pub(crate) trait Aliasing {
    /// Whether a store through one of two different roots can never be seen through the other.
    fn are_apart(&self, a: Value, b: Value) -> bool;
    /// Whether nothing but the function's own accesses can reach the buffer.
    fn is_private(&self, root: Value) -> bool;
    /// The size of a buffer whose contents are known at compile time.
    fn constant_bytes(&self, root: Value) -> Option<u64>;
}

/// A point of a nest, to ask questions at.
#[derive(Clone)]
pub(crate) struct Scope<'n> {
    pub terms: &'n ValueTable,
    pub aliasing: &'n dyn Aliasing,
    /// The loops around it, outermost first.
    pub outer: SmallVec<[Axis; 4]>,
}

/// A point of a nest, to change it at.
pub(crate) struct Editor<'n> {
    pub terms: &'n mut Builder,
    pub aliasing: &'n dyn Aliasing,
    pub outer: SmallVec<[Axis; 4]>,
}

impl Editor<'_> {
    pub fn scope(&self) -> Scope<'_> {
        Scope { terms: self.terms, aliasing: self.aliasing, outer: self.outer.clone() }
    }

    /// Runs `edit` on the body of `outer`.
    pub fn inside<T>(&mut self, outer: &mut Loop, edit: impl FnOnce(&mut Self, &mut Vec<Node>) -> T) -> T {
        self.outer.push(outer.axis);
        let outcome = edit(self, &mut outer.body);
        self.outer.pop();
        outcome
    }

    /// Runs `edit` on each loop that stands directly in `outer`.
    pub fn each_inner_loop(&mut self, outer: &mut Loop, mut edit: impl FnMut(&mut Self, &mut Loop)) {
        self.inside(outer, |editor, body| {
            for node in body {
                if let Node::Loop(inner) = node {
                    edit(editor, inner);
                }
            }
        });
    }
}

impl Scope<'_> {
    /// The point that lies inside these further loops.
    pub fn inside(&self, axes: impl IntoIterator<Item = Axis>) -> Self {
        let mut inner = self.clone();
        inner.outer.extend(axes);
        inner
    }

    /// Sums that the loops around the point keep from being negative.
    pub fn constraints(&self) -> impl Iterator<Item = Linear> {
        self.outer.iter().flat_map(|axis| constraints_of(self.terms, axis))
    }

    /// Gives a test of whether a sum can be zero or more here. Only its `false` is certain.
    fn can_be_not_negative(&self) -> impl Fn(&Linear) -> bool + use<> {
        let mut known = System::new();
        self.constraints().for_each(|sum| known.require_not_negative(sum.constant, sum.terms));
        move |sum| {
            let mut system = known.clone();
            system.require_not_negative(sum.constant, sum.terms.iter().copied());
            system.may_hold()
        }
    }

    /// Whether a loop over `axis` has a trip whenever it stands here.
    pub fn surely_enters(&self, axis: &Axis) -> bool {
        let can_be_not_negative = self.can_be_not_negative();
        let can_reach = |lower: &Linear, upper| {
            let mut overshoot = lower.clone();
            overshoot.add_scaled(upper, -1);
            can_be_not_negative(&overshoot)
        };
        let uppers = axis.uppers(self.terms);
        !axis.lowers(self.terms).iter().any(|lower| uppers.iter().any(|upper| can_reach(lower, upper)))
    }

    /// Whether the cell exists whenever the code gets here, so that it can be read unasked.
    pub fn is_in_bounds(&self, memory: &Memory) -> bool {
        let access = &memory.access;
        // A subview that is never accessed may lie anywhere.
        if !access.always_exists || self.terms.root(access.base) != access.base {
            return false;
        }
        let can_be_not_negative = self.can_be_not_negative();
        access.dims.iter().all(|dim| {
            let mut below_zero = Linear { constant: -1, ..Linear::default() };
            below_zero.add_scaled(&Linear::of(self.terms, dim.index), -1);
            !can_be_not_negative(&below_zero) && !can_be_not_negative(&difference(self.terms, dim.index, dim.size))
        })
    }

    pub fn root(&self, memory: &Memory) -> Value {
        self.terms.root(memory.access.base)
    }

    /// Bytes that the access moves when the counter of `along` goes up by one, if that is constant.
    pub fn stride(&self, memory: &Memory, along: &Loop) -> Option<i64> {
        let position = along.tile().map(|tile| tile.position);
        let counts = |value: Value| value == along.counter() || Some(value) == position;
        let counter = Variables::of([along.counter()]);
        let mut bytes = 0i64;
        for dim in &memory.access.dims {
            let index = Linear::of(self.terms, dim.index);
            if counter.occur_in(self.terms, index.values().filter(|&value| !counts(value))) {
                return None;
            }
            let cells: i64 = index.values().filter(|&value| counts(value)).map(|value| index.factor(value)).sum();
            if cells != 0 {
                bytes = bytes.checked_add(self.terms.signed(dim.stride)?.checked_mul(cells)?)?;
            }
        }
        Some(bytes)
    }

    pub fn is_contiguous(&self, memory: &Memory, along: &Loop) -> bool {
        self.stride(memory, along) == Some(self.terms.ty(memory.value).bytes().into())
    }
}

/// Sums that are not negative inside a loop over `axis`.
pub(super) fn constraints_of(terms: &ValueTable, axis: &Axis) -> Vec<Linear> {
    let mut constraints = Vec::new();
    for lower in axis.lowers(terms) {
        let mut above_lower = Linear { constant: 0, terms: [(axis.counter, 1)][..].into() };
        above_lower.add_scaled(&lower, -1);
        constraints.push(above_lower);
    }
    for mut below_upper in axis.uppers(terms) {
        below_upper.add_term(axis.counter, -1);
        below_upper.constant -= 1;
        constraints.push(below_upper);
    }
    constraints
}
