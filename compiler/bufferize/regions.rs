//! Functions, branches and loops.

use smallvec::SmallVec;

use super::storage::{Held, Rewriter, Tenure};
use super::uses::Carried;
use super::{Cells, MATERIALIZE, on_buffers};
use crate::diagnostics::Result;
use crate::ir::{Attr, BlockId, OpId, ValueId};

/// A switch whose every arm gives another allocation would need frees for all pairs of arms.
const MOST_PASSED: usize = 16;

impl Rewriter<'_, '_, '_> {
    pub fn function(&mut self, op: OpId, consumed: &[usize]) -> Result<()> {
        self.repeated_regions(op, &|rewriter, arguments| {
            for (number, &argument) in arguments.iter().enumerate() {
                match rewriter.b.ty(argument) {
                    ty if ty.is_tensor() && !consumed.contains(&number) => {
                        _ = rewriter.settle(argument, Tenure::ReadOnly, Cells::of(&on_buffers(ty)))
                    }
                    _ => rewriter.own_all(&[argument]),
                }
            }
        })
    }

    /// Rewrites regions that may run any number of times. Each gives allocations of its own.
    /// `entry` defines the arguments of their first blocks.
    pub fn repeated_regions(&mut self, op: OpId, entry: &dyn Fn(&mut Self, &[ValueId])) -> Result<()> {
        let added = std::mem::take(&mut self.b.added);
        for region in self.b.module.ops[op].regions.clone() {
            self.graph(op, region, entry)?;
        }
        self.b.added = added;
        Ok(())
    }

    /// Ends a block that leaves its region.
    pub fn exit(&mut self, terminator: OpId) {
        self.hand_over_operands(terminator);
        self.leave(terminator);
    }

    fn hand_over_operands(&mut self, terminator: OpId) {
        let given: Vec<_> = self.operands(terminator).into_iter().map(|held| Some(self.hand_over(held?))).collect();
        self.set_operands(terminator, given);
    }

    /// The one block of each region that has any, unless there is a jump.
    fn plain_bodies(&self, op: OpId) -> Option<Vec<BlockId>> {
        let regions = self.b.op(op).regions().filter(|region| region.entry().is_some());
        regions.map(|region| Some(region.entry().filter(|_| region.blocks().len() == 1)?.id)).collect()
    }

    pub fn choice(&mut self, op: OpId) -> Result<()> {
        let results = self.b.module.ops[op].results.clone();
        let Some(bodies) = self.plain_bodies(op) else {
            self.repeated_regions(op, &Self::own_all)?;
            self.own_all(&results);
            return Ok(());
        };
        let (mut arms, mut given) = (Vec::new(), Vec::new());
        for block in bodies {
            self.enter(block, false);
            let terminator = self.ops()?;
            let mut operands = self.operands(terminator);
            // A terminator such as `ub.unreachable` gives nothing.
            operands.resize(results.len(), None);
            given.push(operands);
            arms.extend(self.scopes.pop().map(|scope| (scope, terminator)));
        }

        let depth = self.depth();
        let common = |at: usize| {
            let first = given.first()?[at].filter(|first| first.depth <= depth)?;
            let is_same = |held: Held| held.buffer == first.buffer && held.storage == first.storage;
            given.iter().all(|arm| arm[at].is_some_and(is_same)).then_some(Held { is_blank: false, ..first })
        };
        let known: Vec<_> = (0..results.len()).map(common).collect();
        self.define_known(op, &known);

        // An allocation that dies here and that some arm gives is each arm's, to give or to free.
        let mut passed = Vec::new();
        for (&held, _) in given.iter().flat_map(|arm| arm.iter().zip(&known)).filter(|(_, known)| known.is_none()) {
            let Some(storage) = held.filter(|&held| self.is_movable(held)).map(|held| self.storage_of(held)) else {
                continue;
            };
            let scope = self.scope();
            let has_room = passed.len() < results.len().max(MOST_PASSED);
            if has_room && scope.last_read(storage) <= scope.position && scope.owned.swap_remove(&storage).is_some() {
                passed.push(storage);
            }
        }
        for (mut scope, terminator) in arms {
            scope.owned.extend(passed.iter().map(|&storage| (storage, scope.position)));
            self.scopes.push(scope);
            remove_known(&mut self.b.module.ops[terminator].operands, 0, &known);
            self.exit(terminator);
        }
        self.own_all(&self.b.module.ops[op].results.clone());
        Ok(())
    }

    /// Takes the results whose buffers are `known` away from the op.
    fn define_known(&mut self, op: OpId, known: &[Option<Held>]) {
        for (result, held) in self.b.module.ops[op].results.clone().into_iter().zip(known) {
            held.iter().for_each(|&held| self.define(result, held));
        }
        remove_known(&mut self.b.module.ops[op].results, 0, known);
    }

    pub fn cycle(&mut self, op: OpId, bounds: usize, counters: usize, tests: bool) -> Result<()> {
        let carried = self.uses.carried.get(&op).map_or(&[][..], Vec::as_slice);
        let (mut known, mut firsts) = (Vec::new(), vec![None; bounds]);
        for (slot, held) in self.operands(op).into_iter().skip(bounds).enumerate() {
            let how = carried.get(slot).copied().unwrap_or(Carried::Replaced);
            firsts.push(held.filter(|_| how == Carried::Replaced).map(|held| self.take(held)));
            known.push(match how {
                Carried::Unchanged => held,
                Carried::Updated => held.map(|held| self.claim(held, true, 0)),
                Carried::Replaced => None,
            });
        }
        self.set_operands(op, firsts);
        self.remove_operands(op, bounds, &known);
        self.flush();

        for (number, block) in self.plain_bodies(op).unwrap_or_default().into_iter().enumerate() {
            self.enter(block, true);
            let mut arguments = self.b.module.blocks[block].arguments.iter().copied().collect::<SmallVec<[_; 4]>>();
            for ((&argument, &held), &how) in arguments[counters..].iter().zip(&known).zip(carried) {
                let Some(held) = held else { continue };
                let storage = if how == Carried::Updated { self.new_storage(Tenure::Writable) } else { held.storage };
                self.define(argument, Held { storage, ..held });
            }
            remove_known(&mut arguments, counters, &known);
            self.own_all(&arguments);
            self.b.module.blocks[block].arguments = arguments.to_vec();
            let terminator = self.ops()?;
            self.end_iteration(terminator, usize::from(tests && number == 0), &known);
        }
        self.define_known(op, &known);
        self.own_all(&self.b.module.ops[op].results.clone());
        Ok(())
    }

    /// An update that had to go to a copy is copied back, after all else has been read.
    fn end_iteration(&mut self, terminator: OpId, first: usize, known: &[Option<Held>]) {
        let updates = self.operands(terminator).split_off(first);
        remove_known(&mut self.b.module.ops[terminator].operands, first, known);
        self.hand_over_operands(terminator);
        for (from, to) in updates.into_iter().zip(known).filter_map(|(from, to)| from.zip(*to)) {
            if from.buffer != to.buffer {
                self.b.perform(MATERIALIZE, &[from.buffer, to.buffer], []);
            }
        }
        self.leave(terminator);
    }

    /// They are all in the op's last group of operands.
    fn remove_operands(&mut self, op: OpId, first: usize, known: &[Option<Held>]) {
        let op = &mut self.b.module.ops[op];
        remove_known(&mut op.operands, first, known);
        for (_, attr) in
            op.attrs.0.iter_mut().filter(|(name, _)| matches!(&**name, "operandSegmentSizes" | "operand_segment_sizes"))
        {
            let mut sizes = attr.as_ints().unwrap_or_default();
            sizes.last_mut().into_iter().for_each(|last| *last = (op.operands.len() - first) as i64);
            *attr = Attr::ints(sizes);
        }
    }
}

/// `known` has an entry for each of `values` from `first` on.
fn remove_known<A: smallvec::Array<Item = ValueId>>(values: &mut SmallVec<A>, first: usize, known: &[Option<Held>]) {
    let mut is_known = std::iter::repeat_n(false, first).chain(known.iter().map(Option::is_some));
    values.retain(|_| is_known.next() != Some(true));
}
