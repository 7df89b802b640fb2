//! `builtin.module` and `builtin.unrealized_conversion_cast`.

use super::OpDef;
use crate::bufferize::{Cells, Effect, OnTensors};
use crate::diagnostics::{Result, join};
use crate::ir::{OpRef, Type, ValueRef, types_of};
use crate::lower::{Cx, Lower};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("builtin.module", parse_module, verify_module, Lower::Module).regions(1).isolated().open_ended(),
    OpDef::custom("builtin.unrealized_conversion_cast", parse_cast, verify_cast, lower_cast)
        .on_tensors(OnTensors::Has(cast_effect)),
];

/// `@name attributes {...} { ops }`
fn parse_module(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    if p.sees_symbol() {
        p.defined_symbol(draft)?;
    }
    if p.sees("<") {
        p.bare_properties(draft)?;
    }
    p.keyword_attr_dict(draft)?;
    p.region(draft, &[]).map(drop)
}

pub(super) fn verify_module(op: OpRef<'_>) -> Result<()> {
    op.fixed_operands::<0>()?;
    op.expect_no_results()?;
    let blocks: Vec<_> = op.region(0)?.blocks().collect();
    op.require(
        blocks.len() <= 1 && blocks.iter().all(|block| block.arguments().is_empty()),
        "needs one block, with no arguments",
    )
}

/// `%a, %b : type, type to type {attributes}`
fn parse_cast(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    p.typed_operands(draft)?;
    p.expect("to")?;
    draft.results = p.types()?;
    p.attr_dict(draft)
}

fn verify_cast(op: OpRef<'_>) -> Result<()> {
    op.require(!op.results().is_empty(), "needs a result")
}

/// Lowerings to arith, which has only signless integers, leave casts that change no more than the signedness.
fn cast_effect(op: OpRef<'_>) -> Result<Effect> {
    let (operands, results) = (op.operands(), op.results());
    if !operands.iter().chain(&results).any(|value| value.ty().is_tensor()) {
        return Ok(Effect::Creates);
    }
    if let ([source], [result]) = (&operands[..], &results[..])
        && let (Type::Tensor(from), Type::Tensor(to)) = (source.ty(), result.ty())
        && let (Type::Int(from_element), Type::Int(to_element)) = (&from.element, &to.element)
        && from.shape == to.shape
        && from_element.bits == to_element.bits
    {
        return Ok(Effect::Views { needs: Cells::Overlapping });
    }
    Err(op.unsupported("a cast of a tensor. Use `bufferization.to_buffer` or `bufferization.to_tensor`"))
}

/// Upstream leaves such a cast behind only where both sides become the same LLVM type.
fn lower_cast(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (operands, results) = (op.operands(), op.results());
    let (mut parts, wanted) = (cx.get_all(&operands), cx.layouts.parts_of_all(types_of(&results)));
    let holds_index = |value: &ValueRef<'_>| value.ty().is_memref() || *value.ty().scalar() == Type::Index;
    let may_resize = operands.iter().chain(&results).any(holds_index);
    for (part, &ty) in parts.iter_mut().zip(&wanted) {
        if may_resize && [cx.b.ty(*part), ty].iter().all(|side| !side.scalar.is_float() && side.scalar.bits() >= 32) {
            *part = cx.b.resize(*part, ty.scalar, true);
        }
    }
    if cx.b.types_of(&parts) != wanted {
        let (from, to) = (join(types_of(&operands)), join(types_of(&results)));
        return Err(op.unsupported(format!("a cast from `{from}` to `{to}`, which are held differently")));
    }
    if !results.iter().all(|result| result.ty().is_memref()) {
        operands.iter().for_each(|&operand| cx.disown(operand));
    }
    cx.define_results(op, &parts)
}
