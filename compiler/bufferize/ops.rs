//! Rewrites the ops of a block, in order.

use super::loans::Loan;
use super::storage::{Held, Rewriter, Tenure};
use super::{Cells, Destination, Effect, on_buffers};
use crate::diagnostics::Result;
use crate::ir::{Attr, OpId, SCOPED_CLONE, Type, ValueId};

impl Rewriter<'_, '_, '_> {
    /// Rewrites all of the current block but its terminator, and gives that.
    pub fn ops(&mut self) -> Result<OpId> {
        let block = self.scope().block;
        let mut ops = self.b.module.blocks[block].ops.clone();
        let terminator = ops.pop().expect("the verifier has seen the terminator");
        for op in ops {
            self.advance_to(op);
            if self.uses.effects.get(&op).map_or(Ok(true), |effect| self.op(op, effect))? {
                self.b.add(op);
            }
            self.flush();
        }
        self.advance_to(terminator);
        Ok(terminator)
    }

    fn advance_to(&mut self, op: OpId) {
        self.scope().position += 1;
        self.b.place = self.b.module.ops[op].place;
    }

    /// The buffer of each operand that is a tensor.
    pub fn operands(&self, op: OpId) -> Vec<Option<Held>> {
        let tensor = |operand| self.held.get(operand).filter(|_| !self.loans.kinds.contains_key(operand)).copied();
        self.b.module.ops[op].operands.iter().map(tensor).collect()
    }

    pub fn set_operands(&mut self, op: OpId, buffers: impl IntoIterator<Item = Option<ValueId>>) {
        for (operand, buffer) in self.b.module.ops[op].operands.iter_mut().zip(buffers) {
            *operand = buffer.unwrap_or(*operand);
        }
    }

    /// Gives each of `values` that is a tensor an allocation of its own.
    pub fn own_all(&mut self, values: &[ValueId]) {
        for &value in values {
            match self.b.ty(value) {
                ty if ty.is_tensor() => _ = self.own(value),
                ty @ Type::Function(_) => self.b.module.values[value].ty = on_buffers(ty),
                _ => {}
            }
        }
    }

    /// Tells whether the op stays.
    fn op(&mut self, op: OpId, effect: &Effect) -> Result<bool> {
        let (mut operands, results) = (self.operands(op), self.b.module.ops[op].results.clone());
        let put_back = self.put_back(op, effect);
        self.count_users(op);
        match *effect {
            Effect::Chooses => return self.choice(op).map(|()| true),
            Effect::Loops { bounds, counters, tests } => return self.cycle(op, bounds, counters, tests).map(|()| true),
            Effect::Creates | Effect::Measures => self.own_all(&results),
            Effect::Reserves => {
                let held = self.own(results[0]);
                self.held.insert(results[0], Held { is_blank: true, ..held });
            }
            Effect::ReadsRowMajor => {
                for held in operands.iter_mut().flatten() {
                    // An unranked memref has no layout but that in its descriptor.
                    if matches!(self.b.ty(held.buffer), Type::MemRef(_)) {
                        *held = self.arranged(*held, Cells::RowMajor);
                    }
                }
                self.own_all(&results);
            }
            Effect::Views { needs } => {
                let source = self.arranged(tensor(&operands, 0), needs);
                operands[0] = Some(source);
                self.define_view(results[0], source);
            }
            Effect::Extracts { cells, .. } => {
                let mut part = tensor(&operands, 0);
                part.cells = part.cells.max(cells);
                if let Some(&(_, until)) = self.uses.put_back.get(&results[0]) {
                    part.storage = self.new_storage(Tenure::Part { whole: part.storage, until });
                }
                self.define_view(results[0], part);
            }
            Effect::Inserts { .. } => {
                let (source, whole) = (tensor(&operands, 0), tensor(&operands, 1));
                if put_back == Some(source.buffer) {
                    self.define(results[0], Held { is_blank: false, ..whole });
                    return Ok(false);
                }
                if self.storage_of(source) == self.storage_of(whole) {
                    operands[0] = Some(self.copy_operand(source));
                }
                self.write(op, &mut operands, &[Destination::updated(1)]);
            }
            Effect::Writes(ref destinations) => self.write(op, &mut operands, destinations),
            Effect::Borrows { writable } => {
                let tenure = if writable { Tenure::Writable } else { Tenure::ReadOnly };
                if let Some(&buffer) = self.b.module.ops[op].operands.first() {
                    let (storage, cells) = (self.new_storage(tenure), Cells::of(self.b.ty(buffer)));
                    self.define(results[0], Held { buffer, depth: self.depth(), storage, cells, is_blank: false });
                    return Ok(false);
                }
                self.settle(results[0], tenure, Cells::RowMajor);
            }
            Effect::Lends { needs, writable } => {
                operands[0] = Some(self.lend(tensor(&operands, 0), results[0], needs, writable));
            }
        }
        self.set_operands(op, operands.iter().map(|held| Some(held.as_ref()?.buffer)));
        if self.uses.holders.contains(&op) {
            self.repeated_regions(op, &Self::own_all)?;
        }
        Ok(true)
    }

    fn count_users(&mut self, op: OpId) {
        self.users = Default::default();
        for value in &self.uses.read_by[&op] {
            *self.users.entry(self.storage_of(self.held[value])).or_default() += 1;
        }
    }

    /// If `op` puts a slice back, makes that one with its whole again, and gives its buffer.
    fn put_back(&mut self, op: OpId, effect: &Effect) -> Option<ValueId> {
        let Effect::Inserts { .. } = effect else { return None };
        let part = self.uses.original(self.b.module.ops[op].operands[0]);
        self.uses.put_back.get(&part).filter(|&&(insert, _)| insert == op)?;
        self.join(self.held[&part].storage);
        Some(self.held[&part].buffer)
    }

    fn arranged(&mut self, held: Held, needs: Cells) -> Held {
        if held.cells <= needs { held } else { self.copy_operand(held) }
    }

    fn define_view(&mut self, view: ValueId, of: Held) {
        self.retype(view, of.cells);
        self.define(view, Held { buffer: view, depth: self.depth(), ..of });
    }

    fn write(&mut self, op: OpId, operands: &mut [Option<Held>], destinations: &[Destination]) {
        for destination in destinations {
            let held = tensor(operands, destination.operand);
            let is_same = |&&other: &&usize| operands[other].is_some_and(|other| other.buffer == held.buffer);
            let alongside = destination.alongside.iter().filter(is_same).count();
            let held = self.arranged(held, if destination.is_read { destination.needs } else { held.cells });
            operands[destination.operand] = Some(self.claim(held, destination.is_read, alongside));
        }
        let results = std::mem::take(&mut self.b.module.ops[op].results);
        for (result, destination) in results.into_iter().zip(destinations) {
            self.define(result, tensor(operands, destination.operand));
        }
    }

    /// The buffer that `memref` is to be a view of.
    fn lend(&mut self, held: Held, memref: ValueId, needs: Cells, writable: bool) -> Held {
        let lent = match self.loans.kinds[&memref] {
            Loan::Followed => {
                let held = self.arranged(held, needs);
                if writable { self.claim(held, true, 0) } else { held }
            }
            Loan::Scoped => {
                let ty = Cells::RowMajor.memref_like(self.b.ty(held.buffer));
                let buffer = self.b.compute("bufferization.clone", &[held.buffer], [(SCOPED_CLONE, Attr::Unit)], ty);
                Held { buffer, storage: self.new_storage(Tenure::ReadOnly), ..held }
            }
            Loan::GivenAway => Held { buffer: self.take(held), storage: self.new_storage(Tenure::ReadOnly), ..held },
        };
        self.define(memref, lent);
        lent
    }
}

fn tensor(operands: &[Option<Held>], number: usize) -> Held {
    operands[number].expect("the op's effect names a tensor")
}
