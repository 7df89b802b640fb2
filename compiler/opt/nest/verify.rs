//! Checks that a nest is well formed. Debug builds, and so all tests, run it after each step of a schedule.

use rustc_hash::FxHashSet;

use super::terms::Variables;
use super::tree::{Loop, Memory, Mode, Node, variables_of};
use crate::lir::{Scalar, Type, Value, ValueTable};

type Verdict = Result<(), String>;

/// `given` are the variables from outside, and `results` the terms that are used after the nodes.
pub(crate) fn verify(terms: &ValueTable, given: &[Value], nodes: &[Node], results: &[Value]) -> Verdict {
    let mut verifier =
        Verifier { terms, varying: variables_of(nodes), visible: Vec::new(), defined: FxHashSet::default() };
    given.iter().try_for_each(|&variable| verifier.define(variable))?;
    verifier.nodes(nodes)?;
    results.iter().try_for_each(|&result| verifier.read(result))
}

struct Verifier<'v> {
    terms: &'v ValueTable,
    varying: Variables,
    visible: Vec<Value>,
    defined: FxHashSet<Value>,
}

impl Verifier<'_> {
    fn nodes(&mut self, nodes: &[Node]) -> Verdict {
        for node in nodes {
            match node {
                Node::Load(load) => {
                    self.access(load)?;
                    self.define(load.value)?;
                }
                Node::Store(store) => {
                    self.access(store)?;
                    self.read(store.value)?;
                }
                Node::Check(check) => {
                    self.read_as(check.condition, Type::BOOL)?;
                    check.printed.iter().try_for_each(|&value| self.read_as(value, Type::I64))?;
                }
                Node::Loop(inner) => self.nest(inner)?,
            }
        }
        Ok(())
    }

    fn nest(&mut self, nest: &Loop) -> Verdict {
        nest.axis.bounds().into_iter().try_for_each(|bound| self.read_as(bound, Type::I64))?;
        nest.carried.iter().try_for_each(|carried| self.read_as(carried.init, self.terms.ty(carried.param)))?;
        if nest.mode != Mode::Sequential && !nest.axis.has_unit_step(self.terms) {
            return Err(format!("the loop {} has a mode, but no step of one", nest.counter()));
        }
        let outer = self.visible.len();
        nest.own_variables().try_for_each(|variable| self.define(variable))?;
        self.nodes(&nest.body)?;
        nest.carried.iter().try_for_each(|carried| self.read_as(carried.next, self.terms.ty(carried.param)))?;
        self.visible.truncate(outer);
        nest.carried.iter().try_for_each(|carried| self.define(carried.result))
    }

    fn access(&self, memory: &Memory) -> Verdict {
        let access = &memory.access;
        access.values().try_for_each(|value| self.read_as(value, Type::I64))?;
        let truths = self.terms.ty(memory.value).with_scalar(Scalar::BOOL);
        memory.predicate.iter().try_for_each(|&predicate| self.read_as(predicate, truths))?;
        let view = access.dims.iter().flat_map(|dim| [dim.size, dim.stride]).chain([access.base]);
        if self.varying.occur_in(self.terms, view) {
            return Err(format!("the view of {} changes within the nest", access.base));
        }
        Ok(())
    }

    fn define(&mut self, variable: Value) -> Verdict {
        if self.terms.expr(variable).is_some() || !self.defined.insert(variable) {
            return Err(format!("{variable} is defined twice"));
        }
        self.visible.push(variable);
        Ok(())
    }

    fn read_as(&self, term: Value, ty: Type) -> Verdict {
        match self.terms.ty(term) {
            found if found == ty => self.read(term),
            found => Err(format!("{term} is an {found}, where an {ty} is needed")),
        }
    }

    fn read(&self, term: Value) -> Verdict {
        let mut pending = vec![term];
        let mut seen = FxHashSet::default();
        while let Some(term) = pending.pop() {
            match self.terms.expr(term) {
                Some(expr) if seen.insert(term) => expr.each_operand(|operand| pending.push(operand)),
                None if !self.visible.contains(&term) => return Err(format!("{term} is used where it is not defined")),
                _ => {}
            }
        }
        Ok(())
    }
}
