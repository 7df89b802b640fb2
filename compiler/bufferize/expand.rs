//! Rewrites the ops on tensors that have an expansion as simpler ones.

use rustc_hash::FxHashSet;

use super::{OnTensors, Table, dead_code, mentions_tensor};
use crate::diagnostics::Result;
use crate::ir::{BlockId, Builder, OpId, Type};

/// Expands the ops of a function, and tells whether there is any tensor.
pub(super) fn expand(b: &mut Builder, table: Table, function: OpId) -> Result<bool> {
    let mut expander =
        Expander { table, first_new: b.module.ops.next_key(), done: FxHashSet::default(), has_tensor: false };
    expander.inside(b, function)?;
    if !b.substitutes.is_empty() {
        settle(b, function, expander.first_new);
    }
    Ok(expander.has_tensor)
}

/// Gives all ops the substitutes for their operands, and drops the unused ones from `first_new` on.
pub(super) fn settle(b: &mut Builder, function: OpId, first_new: OpId) {
    // A block may use the values of a later one.
    let mut ops = Vec::new();
    b.op(function).walk(&mut |op| ops.push(op.id));
    ops.into_iter().for_each(|op| b.update_operands(op));
    b.substitutes.clear();
    dead_code::remove(b, function, first_new);
}

struct Expander {
    table: Table,
    first_new: OpId,
    /// An expansion may add the op itself again.
    done: FxHashSet<OpId>,
    has_tensor: bool,
}

impl Expander {
    fn inside(&mut self, b: &mut Builder, op: OpId) -> Result<()> {
        for region in b.module.ops[op].regions.clone() {
            b.module.regions[region].blocks.clone().into_iter().try_for_each(|block| self.block(b, block))?;
        }
        Ok(())
    }

    fn block(&mut self, b: &mut Builder, block: BlockId) -> Result<()> {
        self.has_tensor |= b.module.blocks[block].arguments.iter().any(|&argument| mentions_tensor(b.ty(argument)));
        let mut waiting: Vec<_> = b.module.blocks[block].ops.iter().rev().copied().collect();
        let mut ops = Vec::new();
        while let Some(op) = waiting.pop() {
            b.module.ops[op].parent = Some(block);
            b.update_operands(op);
            let data = &b.module.ops[op];
            let types = || data.operands.iter().chain(&data.results).map(|&value| b.ty(value));
            let may_expand = types().any(Type::is_tensor) || data.results.is_empty();
            self.has_tensor |= types().any(mentions_tensor);
            match (self.table.on_tensors)(data.kind) {
                OnTensors::Expands(expand) if may_expand && self.done.insert(op) => {
                    b.place = data.place;
                    expand(b, op)?;
                    waiting.extend(b.added.drain(..).rev());
                }
                OnTensors::Becomes(expand) if self.done.insert(op) => {
                    b.place = data.place;
                    let values = expand(b, op)?;
                    b.substitute(op, &values);
                    waiting.extend(b.added.drain(..).rev());
                }
                _ if op >= self.first_new && fold_extract(b, op) => {}
                _ => {
                    self.inside(b, op)?;
                    ops.push(op);
                }
            }
        }
        b.set_ops(block, ops);
        Ok(())
    }
}

/// Expansions pass single numbers to each other as tensors, and none of those should reach memory.
fn fold_extract(b: &mut Builder, id: OpId) -> bool {
    let op = b.op(id);
    let source = op.operand(0).ok().filter(|_| op.name() == "tensor.extract").and_then(|tensor| tensor.defining_op());
    let Some(splat) = source.filter(|source| source.name() == "tensor.splat") else { return false };
    let number = splat.data().operands[0];
    b.substitute(id, &[number]);
    true
}
