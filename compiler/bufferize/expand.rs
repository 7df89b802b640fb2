//! Rewrites the ops on tensors that have an expansion as simpler ones.

use super::{OnTensors, Table, mentions_tensor};
use crate::diagnostics::Result;
use crate::ir::{Builder, OpId, Type};

/// Expands the ops in the regions of `op`, and tells whether there is any tensor.
pub(super) fn expand_inside(b: &mut Builder, table: Table, op: OpId) -> Result<bool> {
    let mut has_tensor = false;
    for region in b.module.ops[op].regions.clone() {
        for block in b.module.regions[region].blocks.clone() {
            has_tensor |= b.module.blocks[block].arguments.iter().any(|&argument| mentions_tensor(b.ty(argument)));
            let mut ops = Vec::new();
            for inner in b.module.blocks[block].ops.clone() {
                let data = &b.module.ops[inner];
                let types = || data.operands.iter().chain(&data.results).map(|&value| b.ty(value));
                let may_expand = types().any(Type::is_tensor) || data.results.is_empty();
                let hook = (table.on_tensors)(data.kind);
                has_tensor |= types().any(mentions_tensor);
                has_tensor |= expand_inside(b, table, inner)?;
                match hook {
                    OnTensors::Expands(expand) if may_expand => {
                        b.place = b.module.ops[inner].place;
                        expand(b, inner)?;
                        ops.append(&mut b.added);
                    }
                    _ => ops.push(inner),
                }
            }
            b.set_ops(block, ops);
        }
    }
    Ok(has_tensor)
}
