//! Terms: the pure values of a nest.
//!
//! A term has no place in the tree. It is computed where it is first needed, so moving an access
//! takes its arithmetic along. A term with no expression is a *variable*: a counter, a loaded value,
//! a carried one, or one from outside the nest.

use std::hash::{Hash, Hasher};
use std::ops::{Deref, DerefMut};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::lir::{Access, Builder, Linear, Value, ValueTable, Values};

/// A table of terms. Each is numbered after its operands, and equal ones are one.
#[derive(Clone)]
pub(crate) struct Terms(Builder);

impl Default for Terms {
    fn default() -> Self {
        Self(Builder::table())
    }
}

impl Deref for Terms {
    type Target = Builder;

    fn deref(&self) -> &Builder {
        &self.0
    }
}

impl DerefMut for Terms {
    fn deref_mut(&mut self) -> &mut Builder {
        &mut self.0
    }
}

impl PartialEq for Terms {
    fn eq(&self, other: &Self) -> bool {
        *self.0 == *other.0
    }
}

impl Eq for Terms {}

impl Hash for Terms {
    fn hash<H: Hasher>(&self, state: &mut H) {
        ValueTable::hash(&self.0, state);
    }
}

/// A set of variables.
#[derive(Clone, Default)]
pub(crate) struct Variables {
    set: FxHashSet<Value>,
    /// None of them occurs in an older term.
    oldest: Option<Value>,
}

impl Variables {
    pub fn of(values: impl IntoIterator<Item = Value>) -> Self {
        let mut variables = Self::default();
        variables.extend(values);
        variables
    }

    pub fn extend(&mut self, values: impl IntoIterator<Item = Value>) {
        for value in values {
            self.set.insert(value);
            self.oldest = Some(self.oldest.map_or(value, |oldest| oldest.min(value)));
        }
    }

    /// A quick test that errs towards yes.
    pub fn may_occur_in(&self, term: Value) -> bool {
        self.oldest.is_some_and(|oldest| term >= oldest)
    }

    /// Whether any of `roots` is made of one of these.
    pub fn occur_in(&self, terms: &ValueTable, roots: impl IntoIterator<Item = Value>) -> bool {
        let Some(oldest) = self.oldest else { return false };
        let mut pending = Values::from_iter(roots);
        let mut seen = FxHashSet::default();
        while let Some(term) = pending.pop() {
            if self.set.contains(&term) {
                return true;
            }
            if term > oldest && terms.expr(term).is_some() && seen.insert(term) {
                terms.each_operand(term, |operand| pending.push(operand));
            }
        }
        false
    }

    /// Whether the cell of `access` changes with one of these.
    pub fn subscript(&self, terms: &ValueTable, access: &Access) -> bool {
        self.occur_in(terms, access.dims.iter().map(|dim| dim.index))
    }
}

/// Puts terms in the place of variables.
#[derive(Default)]
pub(crate) struct Substitution {
    replacements: FxHashMap<Value, Value>,
    oldest: Option<Value>,
}

impl Substitution {
    pub fn of(variable: Value, replacement: Value) -> Self {
        let mut substitution = Self::default();
        substitution.add(variable, replacement);
        substitution
    }

    /// It must not have been applied yet to a term that `variable` occurs in.
    pub fn add(&mut self, variable: Value, replacement: Value) {
        self.replacements.insert(variable, replacement);
        self.oldest = Some(self.oldest.map_or(variable, |oldest| oldest.min(variable)));
    }

    pub fn is_empty(&self) -> bool {
        self.oldest.is_none()
    }

    pub fn apply(&mut self, terms: &mut Builder, term: Value) -> Value {
        if self.oldest.is_none_or(|oldest| term < oldest) {
            return term;
        }
        if let Some(&known) = self.replacements.get(&term) {
            return known;
        }
        let Some(expr) = terms.expr(term).cloned() else { return term };
        let replaced = expr.map(|operand| self.apply(terms, operand));
        let new = if replaced == expr { term } else { terms.build(terms.ty(term), &replaced) };
        self.replacements.insert(term, new);
        new
    }
}

/// Copies terms to another table, or into a function.
pub(crate) struct Copier<'c> {
    from: &'c ValueTable,
    pub to: &'c mut Builder,
    copies: FxHashMap<Value, Value>,
    /// Each variable that had no copy when it was met, in that order. It got a new variable.
    pub new_variables: Vec<Value>,
}

impl<'c> Copier<'c> {
    pub fn new(from: &'c ValueTable, to: &'c mut Builder) -> Self {
        Self { from, to, copies: FxHashMap::default(), new_variables: Vec::new() }
    }

    pub fn bind(&mut self, variable: Value, copy: Value) {
        self.copies.insert(variable, copy);
    }

    pub fn copy(&mut self, term: Value) -> Value {
        if let Some(&copy) = self.copies.get(&term) {
            return copy;
        }
        let from = self.from;
        let copy = match from.expr(term) {
            Some(expr) => {
                let expr = expr.map(|operand| self.copy(operand));
                self.to.build(from.ty(term), &expr)
            }
            None => {
                self.new_variables.push(term);
                self.to.variable(from.ty(term))
            }
        };
        self.copies.insert(term, copy);
        copy
    }
}

/// `a - b`
pub(crate) fn difference(terms: &ValueTable, a: Value, b: Value) -> Linear {
    let mut sum = Linear::of(terms, a);
    sum.add_scaled(&Linear::of(terms, b), -1);
    sum
}

/// Whether computing one of `roots` takes a division that may trap. Such a term must stay where the source has it.
pub(crate) fn may_trap(terms: &ValueTable, roots: impl IntoIterator<Item = Value>) -> bool {
    let mut pending = Values::from_iter(roots);
    let mut seen = FxHashSet::default();
    while let Some(term) = pending.pop() {
        let Some(expr) = terms.expr(term).filter(|_| !terms.is_constant(term) && seen.insert(term)) else { continue };
        if terms.may_trap(expr) {
            return true;
        }
        expr.each_operand(|operand| pending.push(operand));
    }
    false
}
