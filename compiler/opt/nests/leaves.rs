//! The values that terms are made of: which of them a term reaches, and putting others in their place.

use rustc_hash::{FxHashMap, FxHashSet};

use super::tree::{Loop, Memory, Node, walk};
use crate::lir::{Access, Builder, Value, ValueTable, Values};

/// A set of values that are not terms: counters, loaded values and carried ones.
#[derive(Clone, Default)]
pub(super) struct Leaves {
    set: FxHashSet<Value>,
    /// No term that is older can be made of them.
    oldest: Option<Value>,
}

impl Leaves {
    pub fn of(values: impl IntoIterator<Item = Value>) -> Self {
        let mut leaves = Self::default();
        values.into_iter().for_each(|value| leaves.insert(value));
        leaves
    }

    pub fn defined_in(nodes: &[Node]) -> Self {
        let mut leaves = Self::default();
        walk(nodes, &mut |node| match node {
            Node::Load(load) => leaves.insert(load.value),
            Node::Loop(inner) => {
                leaves.insert(inner.axis.counter);
                inner.plan.within().into_iter().for_each(|within| leaves.insert(within));
                inner.carried.iter().flat_map(|it| [it.param, it.result]).for_each(|value| leaves.insert(value));
            }
            _ => {}
        });
        leaves
    }

    pub fn insert(&mut self, value: Value) {
        self.set.insert(value);
        self.oldest = Some(self.oldest.map_or(value, |oldest| oldest.min(value)));
    }

    /// A quick test that errs towards yes.
    pub fn may_reach(&self, value: Value) -> bool {
        self.oldest.is_some_and(|oldest| value >= oldest)
    }

    /// Whether any of `values` is made of one of these.
    pub fn reach(&self, terms: &ValueTable, values: impl IntoIterator<Item = Value>) -> bool {
        let Some(oldest) = self.oldest else { return false };
        let (mut pending, mut seen) = (Values::from_iter(values), FxHashSet::default());
        while let Some(value) = pending.pop() {
            if self.set.contains(&value) {
                return true;
            }
            if value > oldest && terms.expr(value).is_some() && seen.insert(value) {
                terms.each_operand(value, |operand| pending.push(operand));
            }
        }
        false
    }

    pub fn are_used_by(&self, terms: &ValueTable, nodes: &[Node]) -> bool {
        let mut operands = Vec::new();
        walk(nodes, &mut |node| node.each_operand(|value| operands.push(value)));
        self.reach(terms, operands)
    }

    pub fn vary(&self, terms: &ValueTable, access: &Access) -> bool {
        self.reach(terms, access.dims.iter().map(|dim| dim.index))
    }
}

/// Puts values in the place of leaves.
#[derive(Default)]
pub(super) struct Substitution {
    new: FxHashMap<Value, Value>,
    oldest: Option<Value>,
}

impl Substitution {
    pub fn of(old: Value, new: Value) -> Self {
        let mut substitution = Self::default();
        substitution.add(old, new);
        substitution
    }

    /// No term that is made of `old` may have been replaced yet.
    pub fn add(&mut self, old: Value, new: Value) {
        self.new.insert(old, new);
        self.oldest = Some(self.oldest.map_or(old, |oldest| oldest.min(old)));
    }

    pub fn value(&mut self, terms: &mut Builder, old: Value) -> Value {
        if self.oldest.is_none_or(|oldest| old < oldest) {
            return old;
        }
        if let Some(&new) = self.new.get(&old) {
            return new;
        }
        let Some(expr) = terms.expr(old).cloned() else { return old };
        let replaced = expr.map(|operand| self.value(terms, operand));
        let new = if replaced == expr { old } else { terms.build(terms.ty(old), &replaced) };
        self.new.insert(old, new);
        new
    }

    pub fn nodes(&mut self, terms: &mut Builder, nodes: &mut [Node]) {
        if self.oldest.is_none() {
            return;
        }
        for node in nodes {
            let mut replace = |value: &mut Value| *value = self.value(terms, *value);
            match node {
                Node::Load(load) => load.access.dims.iter_mut().for_each(|dim| replace(&mut dim.index)),
                Node::Store(Memory { value, access, .. }) => {
                    access.dims.iter_mut().map(|dim| &mut dim.index).chain([value]).for_each(replace);
                }
                Node::Check(_, args, _) => args.iter_mut().for_each(replace),
                Node::Loop(Loop { axis, carried, body, .. }) => {
                    let carried = carried.iter_mut().flat_map(|carried| [&mut carried.init, &mut carried.next]);
                    [&mut axis.lower, &mut axis.upper, &mut axis.step].into_iter().chain(carried).for_each(replace);
                    self.nodes(terms, body);
                }
            }
        }
    }
}
