//! The `ins` and `outs` of an op, which are all tensors or all memrefs.

use crate::diagnostics::Result;
use crate::dialects::build::Indexed;
use crate::dialects::linalg::verify_results;
use crate::ir::{Attr, Builder, OpId, OpRef, Type, ValueId, ValueRef};

pub(super) struct Operands<T> {
    pub inputs: Vec<T>,
    /// Each tensor among them has a result.
    pub inits: Vec<T>,
}

impl<'a> Operands<ValueRef<'a>> {
    /// IREE's generic form has no `operandSegmentSizes` where the number of inits is fixed.
    pub fn of(op: OpRef<'a>) -> Result<Self> {
        if op.verb() == "sort" || op.has_attr("operandSegmentSizes") || op.has_attr("operand_segment_sizes") {
            return op.segments().map(|[inputs, inits]| Self { inputs, inits });
        }
        let count = if matches!(op.verb(), "scan" | "topk") { 2 } else { 1 };
        let mut inputs = op.operands();
        let inits = inputs.split_off(inputs.len().saturating_sub(count));
        Ok(Self { inputs, inits })
    }

    /// As `of`, for an op that needs `inits` of those, and one of the numbers in `inputs`.
    pub fn verified(op: OpRef<'a>, inputs: &[usize], inits: usize) -> Result<Self> {
        let operands = Self::of(op)?;
        let found = operands.inputs.len();
        let nearest = inputs.iter().copied().min_by_key(|count| count.abs_diff(found));
        op.expect_count("input", found, nearest.unwrap_or(found))?;
        op.expect_count("init", operands.inits.len(), inits)?;
        verify_results(op, &operands.inits).map(|()| operands)
    }
}

/// Puts what `update` adds in the op's place. That gets the operands as tensors, and gives the inits' new values.
pub(super) fn expand_on_tensors(
    b: &mut Builder<'_, '_>,
    id: OpId,
    update: impl FnOnce(&mut Builder<'_, '_>, Operands<ValueId>) -> Result<Vec<ValueId>>,
) -> Result<()> {
    let Operands { inputs, inits } = Operands::of(b.op(id))?;
    let [inputs, inits] = [inputs, inits].map(|values| Vec::from_iter(values.iter().map(|value| value.id)));
    if b.ty(inits[0]).is_tensor() {
        let results = update(b, Operands { inputs, inits })?;
        b.substitute(id, &results);
        return Ok(());
    }
    // An input is copied, since an init may overlap it.
    let tensors = Operands {
        inputs: inputs.iter().map(|&input| to_tensor(b, input, &[])).collect(),
        inits: inits.iter().map(|&init| to_tensor(b, init, &["restrict", "writable"])).collect(),
    };
    for (result, init) in update(b, tensors)?.into_iter().zip(inits) {
        b.perform("bufferization.materialize_in_destination", &[result, init], [("writable", Attr::Unit)]);
    }
    Ok(())
}

fn to_tensor(b: &mut Builder<'_, '_>, operand: ValueId, keywords: &[&'static str]) -> ValueId {
    let Type::MemRef(memref) = b.ty(operand) else { return operand };
    let ty = Type::tensor(&*memref.shape, memref.element.clone());
    b.compute("bufferization.to_tensor", &[operand], keywords.iter().map(|&keyword| (keyword, Attr::Unit)), ty)
}

/// `init`, with the cells of `source`.
pub(super) fn copy_into(b: &mut Builder<'_, '_>, source: ValueId, init: ValueId) -> Result<ValueId> {
    let rank = b.rank(init);
    let [source, init] = [source, init].map(|tensor| Indexed::along(tensor, 0..rank));
    Ok(b.generic(rank, &[source], &[init], |_, cells| Ok(vec![cells[0]]))?[0])
}
