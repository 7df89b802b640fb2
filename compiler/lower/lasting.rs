//! Unranked memrefs that go into memory.
//!
//! Only the address of the descriptor is stored, and nothing says when the last copy of that address is gone. So the
//! descriptor lasts until the function that made it returns, and may not get into memory that lasts longer.

use super::Cx;
use crate::diagnostics::Result;
use crate::ir::{OpRef, Type, ValueId, ValueRef};
use crate::lir::{DISOWN, Values};

impl Cx<'_> {
    /// The parts of a value that `op` puts into memory, from where it may be read until the function returns.
    pub fn lasting_parts(&mut self, op: OpRef<'_>, value: ValueRef<'_>) -> Result<Values> {
        let mut parts = self.get(value);
        self.disown(value);
        if !self.has_own_descriptor(value) {
            return Ok(parts);
        }
        if self.descriptors_may_dangle(op)? {
            return Err(op.unsupported(
                "storing an unranked memref where it may be read after its function returns, when its descriptor \
                 is gone. Store a ranked memref",
            ));
        }
        self.change_descriptors([value.ty()], &mut parts, |cx, unranked| {
            cx.move_descriptor(unranked, |cx, _, bytes| cx.memory_of_scope(0, bytes, 8))
        });
        Ok(parts)
    }

    /// Says that a failure is not to free the buffer of `value`, if that is a memref.
    pub fn disown(&mut self, value: ValueRef<'_>) {
        if !value.ty().is_memref() || !self.settings.has_entries() {
            return;
        }
        let parts = self.get(value);
        let block = match value.ty() {
            Type::UnrankedMemRef(memref) => self.assume_rank(&memref.element, &parts, 0).allocated,
            _ => parts[0],
        };
        self.b.call_c(DISOWN, &[block], None, None);
    }

    /// The parts of a call's arguments. The callee may store one, and the op that made that may run again.
    pub(super) fn argument_parts(&mut self, call: OpRef<'_>, arguments: &[ValueRef<'_>]) -> Result<Values> {
        let mut parts = Values::new();
        for &argument in arguments {
            let may_be_stored = is_unranked(argument.ty())
                && (self.aliases(call).is_stored(argument.id)
                    || call.defined_callee().is_some() && self.descriptors_may_dangle(call)?);
            parts.extend(if may_be_stored { self.lasting_parts(call, argument)? } else { self.get(argument) });
        }
        Ok(parts)
    }

    /// Whether `value` is an unranked memref whose descriptor may lie in this function's frame.
    fn has_own_descriptor(&mut self, value: ValueRef<'_>) -> bool {
        let makes_descriptor = |origin: ValueRef<'_>| match origin.owning_block() {
            Some(block) => !(block.number() == 0 && block.op.is_function() || is_linalg(block.op)),
            None => {
                !origin.defining_op().is_some_and(|op| matches!(op.verb(), "load" | "global_load" | "select" | "if"))
            }
        };
        if !is_unranked(value.ty()) {
            return false;
        }
        let origins = self.aliases(value.op).origins(vec![value.id]);
        origins.into_iter().any(|id| makes_descriptor(ValueRef { id, ..value }))
    }

    /// Whether the function around `op` may leave the address of a descriptor in memory that is read after it returns.
    fn descriptors_may_dangle(&mut self, op: OpRef<'_>) -> Result<bool> {
        if let Some(known) = self.stack.descriptors_may_dangle {
            return Ok(known);
        }
        let function = op.ancestors().find(|op| op.is_function()).unwrap_or(op);
        let may_dangle = self.writes_outlasting_memory(function, op) && !self.ends_program(function)?;
        Ok(*self.stack.descriptors_may_dangle.insert(may_dangle))
    }

    /// An address is not followed through memory, so any write of unranked memrefs counts, by a callee too.
    fn writes_outlasting_memory(&mut self, function: OpRef<'_>, inner: OpRef<'_>) -> bool {
        let aliases = self.aliases(inner);
        let mut written = Vec::new();
        let mut writes_global = false;
        for id in aliases.functions() {
            function.module.op(id).walk(&mut |op| {
                let memories = destinations(op)
                    .into_iter()
                    .filter(|memory| memory.ty().element().is_some_and(leads_to_descriptor));
                written.extend(memories.map(|memory| memory.id));
                writes_global |=
                    op.verb() == "global_store" && op.operand(0).is_ok_and(|value| leads_to_descriptor(value.ty()));
            });
        }
        let value = |id: ValueId| ValueRef { id, op: inner };
        let outlasts = |id| aliases.is_returned(id) || may_come_from_outside(value(id), function);
        writes_global || aliases.origins(written).into_iter().any(outlasts)
    }

    fn ends_program(&self, function: OpRef<'_>) -> Result<bool> {
        let entry = self.settings.role.entry().unwrap_or("main");
        let is_call = |op: OpRef<'_>| op.defined_callee().is_some_and(|callee| callee.id == function.id);
        let mut is_called = false;
        function.module.top_ops().for_each(|top| top.walk(&mut |op| is_called |= is_call(op)));
        Ok(!is_called && *self.settings.linked_name(function, function.str_attr("sym_name")?)? == *entry)
    }
}

/// The values whose memory `op` may write.
fn destinations(op: OpRef<'_>) -> Vec<ValueRef<'_>> {
    match op.verb() {
        "store" | "copy" => op.operand(1).into_iter().collect(),
        "clone" => op.results(),
        _ if is_linalg(op) => op.operands(),
        _ => Vec::new(),
    }
}

/// Whether `origin` may bring in memory that is there before `function` starts.
fn may_come_from_outside(origin: ValueRef<'_>, function: OpRef<'_>) -> bool {
    match (origin.owning_block(), origin.defining_op()) {
        (Some(block), _) => block.number() == 0 && block.op.id == function.id || is_linalg(block.op),
        (_, op) => op.is_some_and(|op| {
            matches!(op.verb(), "get_global" | "global_load" | "load" | "call" | "call_indirect")
                || op.name() == "builtin.unrealized_conversion_cast"
        }),
    }
}

fn leads_to_descriptor(ty: &Type) -> bool {
    ty.contains(&mut is_unranked)
}

fn is_unranked(ty: &Type) -> bool {
    matches!(ty, Type::UnrankedMemRef(_))
}

fn is_linalg(op: OpRef<'_>) -> bool {
    op.name().starts_with("linalg.")
}
