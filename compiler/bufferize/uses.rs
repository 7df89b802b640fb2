//! Where the tensors of one function are read, and which come from which.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

use super::loans::Loans;
use super::{Effect, OnTensors, Table, mentions_tensor, refuse_sparse};
use crate::diagnostics::Result;
use crate::ir::{BlockId, BlockRef, Dominance, OpId, OpRef, Origin, RegionRef, ValueId, ValueRef};

/// An op's number in its block, from 1. A read in its regions counts as the op's own.
pub(super) type Position = u32;

/// The two last reads, the later first. Zero stands for none.
#[derive(Clone, Copy, Default)]
pub(super) struct LastReads(pub [Position; 2]);

impl LastReads {
    pub fn add(&mut self, position: Position) {
        let [last, before] = self.0;
        self.0 = [last.max(position), before.max(last.min(position))];
    }

    pub fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|position| self.add(position));
    }
}

/// How a loop passes on one tensor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Carried {
    Unchanged,
    /// Each iteration gives an update of what it got, so one buffer serves for all.
    Updated,
    Replaced,
}

#[derive(Default)]
pub(super) struct Uses {
    /// Of each op that has a tensor anywhere in it.
    pub effects: FxHashMap<OpId, Effect>,
    /// The ops that have a tensor in their regions.
    pub holders: FxHashSet<OpId>,
    pub reads: FxHashMap<(BlockId, ValueId), LastReads>,
    /// The tensors that a block reads and does not define.
    pub imports: FxHashMap<BlockId, Vec<ValueId>>,
    /// The tensors that an op reads: once for each operand, and once for each of its regions.
    pub read_by: FxHashMap<OpId, Vec<ValueId>>,
    pub carried: FxHashMap<OpId, Vec<Carried>>,
    /// For a slice whose update is inserted where it came from, the op that does so and its position.
    pub put_back: FxHashMap<ValueId, (OpId, Position)>,
    /// The tensor that another is an update of, after any number of steps.
    originals: FxHashMap<ValueId, ValueId>,
}

impl Uses {
    pub fn new(function: OpRef<'_>, table: Table, loans: &Loans, in_place: bool) -> Result<Self> {
        let mut finder = Finder { uses: Self::default(), table, loans, in_place };
        finder.regions(function)?;
        Ok(finder.uses)
    }

    pub fn original(&self, tensor: ValueId) -> ValueId {
        self.originals.get(&tensor).copied().unwrap_or(tensor)
    }
}

struct Finder<'l> {
    uses: Uses,
    table: Table,
    loans: &'l Loans,
    in_place: bool,
}

impl Finder<'_> {
    /// Tells whether there is any tensor in them.
    fn regions(&mut self, op: OpRef<'_>) -> Result<bool> {
        let mut found = false;
        for region in op.regions() {
            // Even a block that cannot be reached has to lose its tensor arguments, which it does by being dropped.
            found |= region.blocks().flat_map(BlockRef::arguments).any(|argument| mentions_tensor(argument.ty()));
            let mut captures = Vec::<ValueId>::new();
            for block in blocks_in_order(region) {
                found |= self.block(block)?;
                let imports = self.uses.imports.get(&block.id).into_iter().flatten();
                captures.extend(imports.filter(|&&value| op.module.blocks[home(op, value)].parent != region.id));
            }
            if !captures.is_empty() {
                captures.sort_unstable();
                captures.dedup();
                self.uses.read_by.entry(op.id).or_default().extend(captures);
            }
        }
        Ok(found)
    }

    fn block(&mut self, block: BlockRef<'_>) -> Result<bool> {
        let mut found = false;
        for (position, op) in (1..).zip(block.ops()) {
            let (data, values) = (op.data(), &op.module.values);
            let is_followed = |value| mentions_tensor(&values[value].ty) || self.loans.lenders.contains_key(&value);
            let is_on_tensors = data.operands.iter().chain(&data.results).copied().any(is_followed);
            if self.regions(op)? {
                self.uses.holders.insert(op.id);
            } else if !is_on_tensors {
                continue;
            }
            found = true;
            let effect = self.effect(op)?;
            let mut read = self.uses.read_by.remove(&op.id).unwrap_or_default();
            read.extend(self.operands_read(op, &effect));
            read.iter().for_each(|&value| self.read(block, value, position));
            self.uses.read_by.insert(op.id, read);
            self.relate(op, &effect, position);
            if matches!(effect, Effect::Lends { .. }) {
                // Its address may have been taken.
                self.read(block, op.result()?.id, block.ops().len() as Position);
            }
            self.uses.effects.insert(op.id, effect);
        }
        Ok(found)
    }

    fn effect(&self, op: OpRef<'_>) -> Result<Effect> {
        op.results().iter().try_for_each(|result| refuse_sparse(op, result.ty()))?;
        let mut effect = match (self.table.on_tensors)(op.kind()) {
            OnTensors::Has(effect) => effect(op)?,
            _ if op.results().iter().any(|result| result.ty().is_tensor()) => {
                return Err(op.unsupported(format!("`{}` on tensors", op.name())));
            }
            _ => Effect::Creates,
        };
        match &mut effect {
            Effect::Writes(all) if !self.in_place => all.iter_mut().for_each(|to| to.is_read = true),
            // It is the view of a home.
            Effect::Views { .. } | Effect::Extracts { .. } if op.result()?.ty().is_memref() => effect = Effect::Creates,
            // A second way into a tensor's buffer could not be followed.
            Effect::Borrows { .. }
                if op.operands().iter().any(|memref| self.loans.lenders.contains_key(&memref.id)) =>
            {
                effect = Effect::Creates;
            }
            _ => {}
        }
        Ok(effect)
    }

    /// To read a lent memref is to read the tensor's storage.
    fn operands_read(&self, op: OpRef<'_>, effect: &Effect) -> impl Iterator<Item = ValueId> + use<> {
        let followed = |value: ValueRef<'_>| match value.ty().is_tensor() {
            true => smallvec![value.id],
            false => self.loans.lenders.get(&value.id).cloned().unwrap_or_default(),
        };
        let mut operands: Vec<_> = op.operands().into_iter().map(followed).collect();
        match effect {
            Effect::Measures => operands.clear(),
            Effect::Writes(all) => all.iter().filter(|to| !to.is_read).for_each(|to| operands[to.operand].clear()),
            _ => {}
        }
        operands.into_iter().flatten()
    }

    fn read(&mut self, block: BlockRef<'_>, value: ValueId, position: Position) {
        let reads = self.uses.reads.entry((block.id, value)).or_default();
        if reads.0[0] == 0 && home(block.op, value) != block.id {
            self.uses.imports.entry(block.id).or_default().push(value);
        }
        reads.add(position);
    }

    /// Notes what the results come from.
    fn relate(&mut self, op: OpRef<'_>, effect: &Effect, position: Position) {
        let (uses, operands, results) = (&mut self.uses, &op.data().operands, &op.data().results);
        let mut updates = Vec::new();
        match effect {
            _ if !self.in_place => {}
            Effect::Writes(all) => {
                updates.extend(results.iter().zip(all).map(|(&new, to)| (new, operands[to.operand])))
            }
            Effect::Inserts { slice } => {
                updates.push((results[0], operands[1]));
                let part = ValueRef { op, id: uses.original(operands[0]) };
                if let Some(extract) = part.defining_op().filter(|extract| extract.data().parent == op.data().parent)
                    && matches!(uses.effects.get(&extract.id), Some(Effect::Extracts { slice: same, .. }) if same == slice)
                    && extract.data().operands[0] == operands[1]
                {
                    uses.put_back.entry(part.id).or_insert((op.id, position));
                }
            }
            Effect::Chooses if op.regions().all(|region| region.blocks().len() == 1) => {
                let exits: Vec<_> = op.regions().filter_map(|region| region.block(0).last_op()).collect();
                for (at, &result) in results.iter().enumerate() {
                    let mut given = exits.iter().map(|exit| exit.data().operands.get(at).map(|&id| uses.original(id)));
                    let first = given.next().flatten();
                    updates.extend(first.filter(|_| given.all(|other| other == first)).map(|first| (result, first)));
                }
            }
            &Effect::Loops { bounds, counters, tests } => {
                let slots = 0..operands.len() - bounds;
                let carried: Vec<_> = slots.map(|slot| carried(uses, op, slot, counters, tests)).collect();
                let kept = carried.iter().enumerate().filter(|(_, how)| **how != Carried::Replaced);
                updates.extend(kept.map(|(slot, _)| (results[slot], operands[bounds + slot])));
                uses.carried.insert(op.id, carried);
            }
            _ => {}
        }
        for (new, old) in updates {
            uses.originals.insert(new, uses.original(old));
        }
    }
}

fn carried(uses: &Uses, op: OpRef<'_>, slot: usize, counters: usize, tests: bool) -> Carried {
    let ends = |(number, region): (usize, RegionRef<'_>)| {
        let got = *op.module.blocks[region.entry()?.id].arguments.get(counters + slot)?;
        let given = *region.entry()?.last_op()?.data().operands.get(slot + usize::from(tests && number == 0))?;
        op.module.values[got].ty.is_tensor().then_some((got, given))
    };
    match op.regions().enumerate().map(ends).collect::<Option<Vec<_>>>() {
        Some(ends) if ends.iter().all(|(got, given)| got == given) => Carried::Unchanged,
        Some(ends) if ends.iter().all(|&(got, given)| got == uses.original(given)) => Carried::Updated,
        _ => Carried::Replaced,
    }
}

/// The blocks that can be reached, each after all that dominate it.
pub(super) fn blocks_in_order(region: RegionRef<'_>) -> Vec<BlockRef<'_>> {
    match region.blocks().len() {
        0 | 1 => region.blocks().collect(),
        _ => Dominance::new(region).order.into_iter().map(|number| region.block(number)).collect(),
    }
}

/// The block that defines a value of the function that `inside` is in.
pub(super) fn home(inside: OpRef<'_>, value: ValueId) -> BlockId {
    let block = match inside.module.values[value].origin {
        Origin::Argument(block) => Some(block),
        Origin::Result(op) => inside.module.ops[op].parent,
        Origin::Pending => None,
    };
    block.expect("a function sees only its own values")
}
