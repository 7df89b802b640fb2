//! Which tensors come from which, and when each is read.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{is_root, materializes_in_tensor};
use crate::bufferize::uses::blocks_in_order;
use crate::bufferize::{Cells, Effect, OnTensors, Table};
use crate::diagnostics::Result;
use crate::ir::{BlockRef, Forwarding, Module, OpId, OpRef, ValueId, ValueRef};

/// `op` makes `to` from `from`, and upstream would keep both in one buffer.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub op: OpId,
    pub from: ValueId,
    pub to: ValueId,
    pub step: Step,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Step {
    Update,
    /// The cells of `from` have to lie as well as `needs`, and those of `to` lie no better than `leaves`.
    View {
        needs: Cells,
        leaves: Cells,
    },
    /// Control flow hands it on.
    Merge,
    /// An argument becomes a parameter.
    Call,
}

/// It counts the starts and the ends of ops, with each block after those that dominate it.
type Time = u32;

#[derive(Clone, Copy)]
struct Span {
    start: Time,
    end: Time,
}

pub(super) struct Lineage<'m> {
    module: &'m Module<'m>,
    table: Table,
    pub links: Vec<Link>,
    /// The tensors that are operands.
    pub used: FxHashSet<ValueId>,
    outgoing: FxHashMap<ValueId, Vec<Link>>,
    roots: Vec<OpRef<'m>>,
    /// Parameters, constants, and the tensors of memrefs that are not writable.
    read_only: Vec<ValueId>,
    materializations: Vec<OpRef<'m>>,
    now: Time,
    spans: FxHashMap<OpId, Span>,
    births: FxHashMap<ValueId, Time>,
    /// The tensor that each view goes back to. To read the view is to read that.
    bases: FxHashMap<ValueId, ValueId>,
    /// The ops that read each tensor which is no view.
    readers: FxHashMap<ValueId, Vec<OpRef<'m>>>,
}

/// The walk.
impl<'m> Lineage<'m> {
    pub fn of(module: &'m Module<'m>, functions: &[OpId], table: Table) -> Result<Self> {
        let (links, used, outgoing, roots, read_only, materializations) = Default::default();
        let (now, spans, births, bases, readers) = Default::default();
        let mut lineage = Self {
            module,
            table,
            links,
            used,
            outgoing,
            roots,
            read_only,
            materializations,
            now,
            spans,
            births,
            bases,
            readers,
        };
        for &function in functions {
            lineage.read_only.extend(module.op(function).parameters().iter().map(|parameter| parameter.id));
            lineage.visit(module.op(function))?;
        }
        Ok(lineage)
    }

    fn visit(&mut self, op: OpRef<'m>) -> Result<()> {
        self.now += 1;
        let start = self.now;
        for block in op.regions().flat_map(blocks_in_order) {
            self.define(block.arguments());
            block.ops().try_for_each(|inner| self.visit(inner))?;
        }
        self.now += 1;
        self.spans.insert(op.id, Span { start, end: self.now });
        self.define(op.results());
        if is_root(op) {
            self.roots.push(op);
        } else if op.name() == "bufferization.to_tensor" {
            self.read_only.push(op.result()?.id);
        }
        self.materializations.extend(materializes_in_tensor(op).then_some(op));
        if op.operands().iter().any(|operand| operand.ty().is_tensor()) { self.add_operands(op) } else { Ok(()) }
    }

    fn define(&mut self, values: Vec<ValueRef<'_>>) {
        self.births.extend(values.iter().filter(|value| value.ty().is_tensor()).map(|value| (value.id, self.now)));
    }

    fn effect(&self, op: OpRef<'_>) -> Result<Option<Effect>> {
        if let OnTensors::Has(effect) = (self.table.on_tensors)(op.kind()) { effect(op).map(Some) } else { Ok(None) }
    }

    fn add_operands(&mut self, op: OpRef<'m>) -> Result<()> {
        let (operands, results) = (&op.data().operands, &op.data().results);
        let mut is_read: Vec<_> = op.operands().iter().map(|operand| operand.ty().is_tensor()).collect();
        self.used.extend(operands);
        match self.effect(op)? {
            Some(Effect::Measures) => is_read.clear(),
            Some(Effect::Views { needs }) => {
                is_read[0] = false;
                self.link(op, operands[0], results[0], Step::View { needs, leaves: Cells::RowMajor });
            }
            Some(Effect::Extracts { cells, .. }) => {
                is_read[0] = false;
                self.link(op, operands[0], results[0], Step::View { needs: Cells::Overlapping, leaves: cells });
            }
            Some(Effect::Inserts { .. }) => self.link(op, operands[1], results[0], Step::Update),
            Some(Effect::Writes(destinations)) => {
                for (destination, &result) in destinations.iter().zip(results) {
                    is_read[destination.operand] = destination.is_read;
                    self.link(op, operands[destination.operand], result, Step::Update);
                }
            }
            _ => {}
        }
        op.forwardings().into_iter().for_each(|Forwarding { from, to }| self.link(op, from, to, Step::Merge));
        for (parameter, &argument) in op.defined_callee().iter().flat_map(|callee| callee.parameters()).zip(operands) {
            self.link(op, argument, parameter.id, Step::Call);
        }
        for (&operand, _) in operands.iter().zip(is_read).filter(|&(_, is_read)| is_read) {
            self.readers.entry(self.base(operand)).or_default().push(op);
        }
        Ok(())
    }

    fn link(&mut self, op: OpRef<'_>, from: ValueId, to: ValueId, step: Step) {
        if !self.module.values[from].ty.is_tensor() {
            return;
        }
        if let Step::View { .. } = step {
            self.bases.insert(to, self.base(from));
        }
        let link = Link { op: op.id, from, to, step };
        self.links.push(link);
        self.outgoing.entry(from).or_default().push(link);
    }

    fn base(&self, tensor: ValueId) -> ValueId {
        self.bases.get(&tensor).copied().unwrap_or(tensor)
    }
}

/// What follows from it.
impl Lineage<'_> {
    /// The tensors that have a home on some path, and how its cells lie at worst.
    pub fn housed(&self) -> FxHashMap<ValueId, Cells> {
        self.descendants(self.roots.iter().map(|&root| home_of_root(root)))
    }

    /// The tensors that come from `first` in its function.
    fn descendants(&self, first: impl IntoIterator<Item = (ValueId, Cells)>) -> FxHashMap<ValueId, Cells> {
        let (mut found, mut pending) = (FxHashMap::default(), Vec::from_iter(first));
        while let Some((tensor, cells)) = pending.pop() {
            if found.get(&tensor).is_some_and(|&known| known >= cells) {
                continue;
            }
            found.insert(tensor, cells);
            for link in self.outgoing.get(&tensor).into_iter().flatten() {
                match link.step {
                    Step::Update | Step::Merge => pending.push((link.to, cells)),
                    Step::View { leaves, .. } => pending.push((link.to, cells.max(leaves))),
                    Step::Call => {}
                }
            }
        }
        found
    }

    /// The destinations, and all that they come from.
    pub fn ancestors_of_destinations(&self) -> FxHashSet<ValueId> {
        let mut sources = FxHashMap::<_, Vec<_>>::default();
        self.links.iter().for_each(|link| sources.entry(link.to).or_default().push(link.from));
        let mut pending: Vec<_> = self.materializations.iter().map(|&op| destination(op)).collect();
        let mut found = FxHashSet::default();
        while let Some(tensor) = pending.pop() {
            if found.insert(tensor) {
                pending.extend(sources.get(&tensor).into_iter().flatten());
            }
        }
        found
    }

    /// `wanted` is what `ancestors_of_destinations` gives.
    pub fn refuse_lost_writes(&self, housed: &FxHashMap<ValueId, Cells>, wanted: &FxHashSet<ValueId>) -> Result<()> {
        let mut merged = FxHashMap::default();
        for link in self.links.iter().filter(|link| wanted.contains(&link.to)) {
            let (cells, has_home) = (housed.get(&link.from), housed.contains_key(&link.to));
            let what = match link.step {
                Step::Call if cells.is_some() => "is an argument of this call",
                Step::Merge if has_home && cells.is_none() => "has no memref on this path, and one on another",
                Step::Merge if has_home && *merged.entry((link.op, link.to)).or_insert(link.from) != link.from => {
                    "this branch passes to one block in two ways"
                }
                Step::View { needs, .. } if cells.is_some_and(|&cells| cells > needs) => {
                    "is this reshape of a memref that may have gaps"
                }
                _ => continue,
            };
            let advice = "Give the op a memref as its destination";
            return Err(self
                .module
                .op(link.op)
                .unsupported(format!("materializing in a tensor that {what}. {advice}")));
        }
        let read_only = self.descendants(self.read_only.iter().map(|&tensor| (tensor, Cells::RowMajor)));
        let is_lost =
            |op: &&OpRef<'_>| read_only.contains_key(&destination(**op)) && !self.used.contains(&op.data().results[0]);
        self.materializations.iter().find(is_lost).map_or(Ok(()), |op| {
            Err(op.unsupported(
                "materializing in an argument or another tensor that is never written, with the result unused. \
                 Give the op a memref as its destination",
            ))
        })
    }

    /// The roots whose memref may be written while a tensor that could lie there is still to be read.
    pub fn overwritten_roots(&self) -> Vec<OpId> {
        let mut writes = FxHashMap::<_, Vec<_>>::default();
        for &op in &self.materializations {
            writes.entry(destination(op)).or_default().push(self.spans[&op.id].end);
        }
        let is_overwritten = |root: &&OpRef<'_>| {
            let family = self.descendants([home_of_root(**root)]);
            let mut times: Vec<Time> =
                family.keys().filter_map(|tensor| writes.get(tensor)).flatten().copied().collect();
            times.sort_unstable();
            family.keys().any(|&tensor| {
                let next_write = times.get(times.partition_point(|&time| time <= self.births[&tensor]));
                let mut readers = self.readers.get(&tensor).into_iter().flatten();
                next_write.is_some_and(|&write| readers.any(|&reader| self.needed_until(tensor, reader) > write))
            })
        };
        self.roots.iter().filter(is_overwritten).map(|root| root.id).collect()
    }

    /// A read in a region that may run again, or in another block, lasts as long as the op around it.
    fn needed_until(&self, tensor: ValueId, reader: OpRef<'_>) -> Time {
        let end = |op: OpRef<'_>| self.spans[&op.id].end;
        let Some(home) = (ValueRef { op: reader, id: tensor }).block() else { return Time::MAX };
        let mut until = match self.effect(reader) {
            Ok(Some(Effect::Lends { .. })) => return Time::MAX,
            Ok(Some(Effect::Loops { .. })) => self.spans[&reader.id].start,
            _ => end(reader),
        };
        let region = |block: BlockRef<'_>| &self.module.regions[self.module.blocks[block.id].parent];
        for block in std::iter::successors(reader.block(), |block| block.op.block()) {
            if block.id == home.id {
                break;
            }
            if region(block).blocks.len() > 1 || !matches!(self.effect(block.op), Ok(Some(Effect::Chooses))) {
                until = end(block.op);
            }
            if block.op.id == home.op.id {
                break;
            }
        }
        until
    }
}

fn home_of_root(root: OpRef<'_>) -> (ValueId, Cells) {
    let data = root.data();
    (data.results[0], Cells::of(&root.module.values[data.operands[0]].ty))
}

fn destination(materialization: OpRef<'_>) -> ValueId {
    materialization.data().operands[1]
}
