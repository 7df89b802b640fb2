//! Drops what expansions have added and nothing uses, before it is given a buffer.

use rustc_hash::FxHashSet;

use crate::ir::{Builder, OpId, OpRef, ValueId};

/// Removes the unused ops of a function, from `first_new` on.
pub(super) fn remove(b: &mut Builder, function: OpId, first_new: OpId) {
    remove_inside(b, function, first_new, &mut FxHashSet::default());
}

/// Goes backwards, so that an op's uses are in `used` before it is reached.
fn remove_inside(b: &mut Builder, op: OpId, first_new: OpId, used: &mut FxHashSet<ValueId>) {
    for region in b.module.ops[op].regions.clone() {
        let blocks = b.module.regions[region].blocks.clone();
        if blocks.len() > 1 {
            b.op(op).walk(&mut |inner| used.extend(&inner.data().operands));
        }
        for block in blocks {
            let mut kept = Vec::new();
            for inner in b.module.blocks[block].ops.clone().into_iter().rev() {
                let results = &b.module.ops[inner].results;
                let is_unused = !results.is_empty() && !results.iter().any(|result| used.contains(result));
                if inner >= first_new && is_unused && is_pure(b.op(inner)) {
                    continue;
                }
                used.extend(&b.module.ops[inner].operands);
                remove_inside(b, inner, first_new, used);
                kept.push(inner);
            }
            kept.reverse();
            b.set_ops(block, kept);
        }
    }
}

fn is_pure(op: OpRef<'_>) -> bool {
    let computes = match op.name().split_once('.') {
        Some(("arith" | "math" | "complex" | "tensor" | "scf" | "builtin", _)) => true,
        Some(("linalg", _)) => !op.operands().iter().any(|operand| operand.ty().is_memref()),
        _ => matches!(op.name(), "memref.get_global" | "bufferization.to_tensor"),
    };
    computes && op.regions().flat_map(|region| region.blocks()).flat_map(|block| block.ops()).all(is_pure)
}
