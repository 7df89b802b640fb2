//! Loops and branches. A body gives the values that it yields.

use crate::diagnostics::Result;
use crate::ir::{Builder, OpId, Type, ValueId};

impl Builder<'_, '_> {
    pub fn types(&self, values: &[ValueId]) -> Vec<Type> {
        values.iter().map(|&value| self.ty(value).clone()).collect()
    }

    /// Gives `op` one more region, which ends in `terminator`. Returns the types that it yields.
    pub fn attach_body(
        &mut self,
        op: OpId,
        arguments: Vec<Type>,
        terminator: &'static str,
        body: impl FnOnce(&mut Self, &[ValueId]) -> Result<Vec<ValueId>>,
    ) -> Result<Vec<Type>> {
        let mut types = Vec::new();
        let region = self.region(arguments, |b, arguments| {
            let yielded = body(b, arguments)?;
            types = b.types(&yielded);
            b.perform(terminator, &yielded, []);
            Ok(())
        })?;
        self.attach(op, region);
        Ok(types)
    }

    pub fn new_results(&mut self, op: OpId, types: Vec<Type>) -> Vec<ValueId> {
        types.into_iter().map(|ty| self.new_result(op, ty)).collect()
    }

    /// An `scf.for` from `lower` to below `upper`. The body gets the counter and the carried values.
    pub fn for_loop(
        &mut self,
        [lower, upper, step]: [ValueId; 3],
        inits: &[ValueId],
        body: impl FnOnce(&mut Self, ValueId, &[ValueId]) -> Result<Vec<ValueId>>,
    ) -> Result<Vec<ValueId>> {
        let op = self.perform("scf.for", &[&[lower, upper, step], inits].concat(), []);
        let arguments = self.types(&[&[lower], inits].concat());
        self.attach_body(op, arguments, "scf.yield", |b, arguments| body(b, arguments[0], &arguments[1..]))?;
        Ok(self.new_results(op, self.types(inits)))
    }

    /// A loop from 0 to below `count`.
    pub fn repeat(
        &mut self,
        count: ValueId,
        inits: &[ValueId],
        body: impl FnOnce(&mut Self, ValueId, &[ValueId]) -> Result<Vec<ValueId>>,
    ) -> Result<Vec<ValueId>> {
        let bounds = [self.index(0), count, self.index(1)];
        self.for_loop(bounds, inits, body)
    }

    /// One loop for each of `sizes`, the last innermost. The body gets the counters and the carried values.
    pub fn nest(
        &mut self,
        sizes: &[ValueId],
        inits: &[ValueId],
        mut body: impl FnMut(&mut Self, &[ValueId], &[ValueId]) -> Result<Vec<ValueId>>,
    ) -> Result<Vec<ValueId>> {
        self.nest_inside(&[], sizes, inits, &mut body)
    }

    fn nest_inside(
        &mut self,
        counters: &[ValueId],
        sizes: &[ValueId],
        inits: &[ValueId],
        body: &mut impl FnMut(&mut Self, &[ValueId], &[ValueId]) -> Result<Vec<ValueId>>,
    ) -> Result<Vec<ValueId>> {
        let Some((&size, inner)) = sizes.split_first() else { return body(self, counters, inits) };
        self.repeat(size, inits, |b, counter, carried| {
            b.nest_inside(&[counters, &[counter]].concat(), inner, carried, body)
        })
    }

    /// An `scf.while`. Both `test` and `body` get the carried values.
    pub fn while_loop(
        &mut self,
        inits: &[ValueId],
        test: impl FnOnce(&mut Self, &[ValueId]) -> Result<ValueId>,
        body: impl FnOnce(&mut Self, &[ValueId]) -> Result<Vec<ValueId>>,
    ) -> Result<Vec<ValueId>> {
        let (op, types) = (self.perform("scf.while", inits, []), self.types(inits));
        self.attach_body(
            op,
            types.clone(),
            "scf.condition",
            |b, carried| Ok([&[test(b, carried)?], carried].concat()),
        )?;
        self.attach_body(op, types.clone(), "scf.yield", body)?;
        Ok(self.new_results(op, types))
    }

    /// An `scf.if`, unless the condition is a constant.
    pub fn branch(
        &mut self,
        condition: ValueId,
        then: impl FnOnce(&mut Self) -> Result<Vec<ValueId>>,
        otherwise: impl FnOnce(&mut Self) -> Result<Vec<ValueId>>,
    ) -> Result<Vec<ValueId>> {
        if let Some(truth) = self.known(condition) {
            return if truth == 0 { otherwise(self) } else { then(self) };
        }
        let op = self.perform("scf.if", &[condition], []);
        let types = self.attach_body(op, Vec::new(), "scf.yield", |b, _| then(b))?;
        self.attach_body(op, Vec::new(), "scf.yield", |b, _| otherwise(b))?;
        Ok(self.new_results(op, types))
    }
}
