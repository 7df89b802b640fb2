//! Refuses a `to_tensor` without `restrict` whose memref is written while the tensor is still needed.
//!
//! MLIR gives that no meaning: its author may want the old contents or the new. The tensor is a copy, so a write
//! through an alias that is not followed here leaves it the old ones.

use rustc_hash::FxHashMap;

use super::{Effect, OnTensors, Table};
use crate::diagnostics::Result;
use crate::ir::{Attr, OpId, OpRef, ValueId, ValueRef};

pub(super) fn refuse_stale(function: OpRef<'_>, table: Table) -> Result<()> {
    Watcher { table, roots: Default::default(), writes: Default::default(), snapshots: Default::default() }
        .op(function)
        .map(drop)
}

#[derive(Clone, Copy)]
struct Snapshot {
    taken_by: OpId,
    root: ValueId,
    /// The last write of `root` before then.
    version: Option<OpId>,
}

struct Watcher {
    table: Table,
    /// For each view, the memref that it goes back to.
    roots: FxHashMap<ValueId, ValueId>,
    /// The last op so far that may write each root.
    writes: FxHashMap<ValueId, OpId>,
    /// The results of `to_tensor` that are in scope, and their views.
    snapshots: FxHashMap<ValueId, Snapshot>,
}

impl Watcher {
    /// Gives the snapshots that the op or its regions read.
    fn op(&mut self, op: OpRef<'_>) -> Result<Vec<ValueId>> {
        let mut read = Vec::new();
        for region in op.regions() {
            let ops = || region.blocks().flat_map(|block| block.ops());
            ops().try_for_each(|inner| self.op(inner).map(|inner| read.extend(inner)))?;
            ops().flat_map(|inner| &inner.data().results).for_each(|result| _ = self.snapshots.remove(result));
        }
        // A read in a region counts as the op's own, since the region may run again.
        let effect = match (self.table.on_tensors)(op.kind()) {
            OnTensors::Has(effect) if !self.snapshots.is_empty() => effect(op).ok(),
            _ => None,
        };
        if !matches!(effect, Some(Effect::Measures)) {
            read.extend(&op.data().operands);
        }
        read.retain(|tensor| self.snapshots.contains_key(tensor));
        read.iter().try_for_each(|tensor| self.expect_current(op, self.snapshots[tensor]))?;

        let (operands, results) = (&op.data().operands, &op.data().results);
        if let Some(Effect::Views { .. } | Effect::Extracts { .. }) = effect {
            self.snapshots.extend(self.snapshots.get(&operands[0]).map(|&whole| (results[0], whole)));
        }
        self.follow_memrefs(op);
        Ok(read)
    }

    fn expect_current(&self, reader: OpRef<'_>, Snapshot { taken_by, root, version }: Snapshot) -> Result<()> {
        let Some(&writer) = self.writes.get(&root).filter(|&&writer| Some(writer) != version) else { return Ok(()) };
        Err(reader.module.op(taken_by).unsupported(format!(
            "a tensor of a memref that `{}` may write while the tensor is in use. For the old contents, take the \
             tensor of a `bufferization.clone`; for the new, take it after the write",
            reader.module.op(writer).name()
        )))
    }

    fn follow_memrefs(&mut self, op: OpRef<'_>) {
        let root = |memref: &ValueRef<'_>| self.roots.get(&memref.id).copied().unwrap_or(memref.id);
        let roots_of = |values: Vec<ValueRef<'_>>| -> Vec<_> {
            values.iter().filter(|value| value.ty().is_memref()).map(root).collect()
        };
        let roots = roots_of(op.operands());
        let Some((&first, &last)) = roots.first().zip(roots.last()) else { return };
        let (dialect, verb) = op.name().split_once('.').unwrap_or_default();
        let is_store =
            ["store", "write", "scatter", "atomic", "copy", "materialize"].iter().any(|is| verb.contains(is));
        let written = match op.attr("operandSegmentSizes").and_then(Attr::as_ints).as_deref() {
            Some(&[inputs, ..]) if dialect == "linalg" => roots_of(op.operands_from(inputs as usize)),
            _ if dialect == "linalg" || is_store => vec![last],
            _ if verb == "dma_start" => vec![roots[1]],
            _ if verb.starts_with("call") => roots,
            _ => Vec::new(),
        };
        if verb == "to_tensor" && !op.has_attr("restrict") {
            let snapshot = Snapshot { taken_by: op.id, root: first, version: self.writes.get(&first).copied() };
            self.snapshots.insert(op.data().results[0], snapshot);
        } else if dialect == "memref" && !["load", "realloc"].contains(&verb) {
            self.roots.extend(op.results().first().filter(|view| view.ty().is_memref()).map(|view| (view.id, first)));
        }
        self.writes.extend(written.into_iter().map(|root| (root, op.id)));
    }
}
