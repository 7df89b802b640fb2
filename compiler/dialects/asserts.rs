//! Asserts that front ends leave out, for callers that get a failure back. They stop wrong input, not wrong programs.

use rustc_hash::{FxHashMap, FxHashSet};

use super::kind_of;
use super::linalg::Structure;
use crate::diagnostics::Place;
use crate::ir::{Attr, Builder, Module, OpId, OpRef, ValueId, ValueRef};

/// Enough for a negative index that counts from the end.
const MOST_STEPS: usize = 4;

/// On the subscripts that come from data, such as token ids. PyTorch's embeddings have asserts, and ONNX's do not.
pub(crate) fn assert_lookups(module: &mut Module<'_>) {
    let mut fixed = Fixed::default();
    module.top_ops().for_each(|op| fixed.add(op));
    let has_assert = |block: &[OpId]| block.iter().any(|&op| module.op(op).name() == "cf.assert");
    let blocks = module.blocks.values().filter(|block| !has_assert(&block.ops));
    let lookups = blocks.flat_map(|block| &block.ops).map(|&op| (op, from_data(module.op(op), &fixed)));
    let lookups = lookups.collect();
    add_asserts(module, lookups, "the index of a lookup, such as a token id, is out of bounds", |b, op, dim| {
        let operands = &b.op(op).data().operands;
        let (tensor, index) = (operands[0], operands[1 + dim]);
        let size = b.size(tensor, dim);
        let (is_from_start, is_before_end) = (b.compare("ge", index, 0), b.compare("lt", index, size));
        b.and(is_from_start, is_before_end)
    });
}

/// On the dynamic sizes of the tensors that one loop of a structured op runs along.
pub(crate) fn assert_sizes(module: &mut Module<'_>) {
    let ops = module.blocks.values().flat_map(|block| &block.ops).map(|&op| (op, sizes_to_compare(module.op(op))));
    let ops = ops.collect();
    add_asserts(module, ops, "the sizes of two tensors do not agree", |b, _, pair| {
        let [one, other] = pair.map(|(tensor, dim)| b.size(tensor, dim));
        b.compare("eq", one, other)
    });
}

/// Puts an assert in front of an op for each of its `cases`.
fn add_asserts<T>(
    module: &mut Module<'_>,
    mut cases: FxHashMap<OpId, Vec<T>>,
    message: &str,
    condition: impl Fn(&mut Builder<'_, '_>, OpId, T) -> ValueId,
) {
    cases.retain(|_, cases| !cases.is_empty());
    let blocks = module.blocks.iter().filter(|(_, block)| block.ops.iter().any(|op| cases.contains_key(op)));
    let blocks: Vec<_> = blocks.map(|(id, block)| (id, block.ops.clone())).collect();
    let mut b = Builder::new(module, kind_of, Place::default());
    for (block, ops) in blocks {
        for op in ops {
            b.place = b.op(op).place();
            for case in cases.remove(&op).unwrap_or_default() {
                let holds = condition(&mut b, op, case);
                b.perform("cf.assert", &[holds], [("msg", Attr::string(message))]);
            }
            b.add(op);
        }
        let ops = std::mem::take(&mut b.added);
        b.set_ops(block, ops);
    }
}

/// Pairs of dimensions, each by its tensor and its number.
fn sizes_to_compare(op: OpRef<'_>) -> Vec<[(ValueId, usize); 2]> {
    let Some(structure) = Structure::on_tensors(op) else { return Vec::new() };
    let operands = op.operands();
    let is_static =
        |&(operand, dim): &(usize, usize)| operands[operand].ty().shape().is_some_and(|shape| shape[dim].is_some());
    let mut pairs = Vec::new();
    for extents in structure.extents() {
        let with_first = extents.iter().skip(1).map(|&other| [extents[0], other]);
        let open = with_first.filter(|pair| !pair.iter().all(is_static));
        pairs.extend(open.map(|pair| pair.map(|(operand, dim)| (operands[operand].id, dim))));
    }
    pairs
}

/// The dimensions in which a `tensor.extract` has such a subscript.
fn from_data(op: OpRef<'_>, fixed: &Fixed) -> Vec<usize> {
    let subscripts = if op.name() == "tensor.extract" { op.operands_from(1) } else { Vec::new() };
    let has_static_size = |dim: usize| op.operands()[0].ty().shape().is_some_and(|shape| shape[dim].is_some());
    let is_up_to_program = |dim: usize| fixed.has(subscripts[dim]) && has_static_size(dim);
    (0..subscripts.len()).filter(|&dim| is_element(subscripts[dim], MOST_STEPS) && !is_up_to_program(dim)).collect()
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

/// The values that no input can change, such as the positions that an image is resampled at.
#[derive(Default)]
struct Fixed(FxHashSet<ValueId>);

impl Fixed {
    fn has(&self, value: ValueRef<'_>) -> bool {
        self.0.contains(&value.id)
    }

    fn has_operands_of(&self, op: OpRef<'_>) -> bool {
        op.data().operands.iter().all(|operand| self.0.contains(operand))
    }

    fn add(&mut self, op: OpRef<'_>) {
        let body = Structure::on_tensors(op).and_then(|structure| Some((structure.inputs, op.body(0).ok()?)));
        if let Some((inputs, body)) = &body {
            let cells = body.arguments().into_iter().zip(inputs).filter(|&(_, &input)| self.has(input));
            self.0.extend(cells.map(|(cell, _)| cell.id).collect::<Vec<_>>());
        }
        for inner in op.regions().flat_map(|region| region.blocks()).flat_map(|block| block.ops()) {
            self.add(inner);
        }
        let only_computes = match body {
            Some((_, body)) => body.last_op().is_some_and(|last| self.has_operands_of(last)),
            // It counts up to a size, which an argument may have given.
            None if op.name() == "linalg.index" => op.parent().is_some_and(|parent| self.has_operands_of(parent)),
            None => {
                op.regions().len() == 0 && ["arith.", "math.", "tensor."].iter().any(|it| op.name().starts_with(it))
            }
        };
        if only_computes && self.has_operands_of(op) {
            self.0.extend(&op.data().results);
        }
    }
}
