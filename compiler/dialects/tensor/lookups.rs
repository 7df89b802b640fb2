//! Asserts on the subscripts that come from data, such as token ids. PyTorch's embeddings have them, and ONNX's do not.

use rustc_hash::FxHashSet;

use crate::diagnostics::Place;
use crate::dialects::kind_of;
use crate::ir::{Attr, Builder, Module, OpRef, ValueRef};

/// Enough for a negative index that counts from the end.
const MOST_STEPS: usize = 4;

pub(crate) fn assert_lookups(module: &mut Module<'_>) {
    let mut lookups = FxHashSet::default();
    for block in module.blocks.values() {
        let ops = block.ops.iter().map(|&op| module.op(op));
        if !ops.clone().any(|op| op.name() == "cf.assert") {
            lookups.extend(ops.filter(|&op| !from_data(op).is_empty()).map(|op| op.id));
        }
    }
    let blocks = module.blocks.iter().filter(|(_, block)| block.ops.iter().any(|op| lookups.contains(op)));
    let blocks: Vec<_> = blocks.map(|(id, block)| (id, block.ops.clone())).collect();
    let mut b = Builder::new(module, kind_of, Place::default());
    for (block, ops) in blocks {
        for op in ops {
            b.place = b.op(op).place();
            for dim in if lookups.contains(&op) { from_data(b.op(op)) } else { Vec::new() } {
                let operands = &b.op(op).data().operands;
                let (tensor, index) = (operands[0], operands[1 + dim]);
                let size = b.size(tensor, dim);
                let (is_from_start, is_before_end) = (b.compare("ge", index, 0), b.compare("lt", index, size));
                let is_inside = b.and(is_from_start, is_before_end);
                let message = Attr::string("the index of a lookup, such as a token id, is out of bounds");
                b.perform("cf.assert", &[is_inside], [("msg", message)]);
            }
            b.add(op);
        }
        let ops = std::mem::take(&mut b.added);
        b.set_ops(block, ops);
    }
}

/// The dimensions in which a `tensor.extract` has such a subscript.
fn from_data(op: OpRef<'_>) -> Vec<usize> {
    let subscripts = if op.name() == "tensor.extract" { op.operands_from(1) } else { Vec::new() };
    (0..subscripts.len()).filter(|&dim| is_element(subscripts[dim], MOST_STEPS)).collect()
}

fn is_element(value: ValueRef<'_>, steps: usize) -> bool {
    let Some(op) = value.defining_op() else {
        return value.owning_block().is_some_and(|body| body.op.name().starts_with("linalg."));
    };
    match op.name() {
        "tensor.extract" => true,
        "arith.index_cast" | "arith.index_castui" | "arith.extsi" | "arith.extui" | "arith.addi" | "arith.select" => {
            steps > 0 && op.operands().into_iter().any(|operand| is_element(operand, steps - 1))
        }
        _ => false,
    }
}
