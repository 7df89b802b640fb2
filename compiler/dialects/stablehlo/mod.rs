//! StableHLO and CHLO. No op is lowered: each expands into linalg, tensor and scf ops before bufferization.
//!
//! An op on tensors of rank 0 becomes an op on numbers, whose result is handed on as a `tensor.splat`. So the region
//! of a reduction, or the counter of a loop, never reaches memory.

mod arithmetic;
mod batch_norm;
mod calls;
mod checks;
mod constants;
mod control;
mod conversions;
mod convolution;
mod custom_calls;
mod dot;
mod elementwise;
mod factorizations;
mod fft;
mod fields;
mod functions;
mod gather;
mod lookup;
mod maps;
mod padding;
mod pooling;
mod random;
mod reductions;
mod scatter;
mod shapes;
mod sharding;
mod slices;
mod sorts;
mod special;
mod syntax;
mod term;
mod trigonometry;
mod tuples;
mod window;

use super::{OpDef, VerifyFn, kind_of};
use crate::bufferize::BecomesFn;
use crate::diagnostics::{Place, Result};
use crate::ir::{Builder, Module, OpId, OpRef, ValueId};
use crate::limits;
use crate::syntax::ParseFn;

pub(super) const TABLES: &[&[OpDef]] = &[
    batch_norm::OPS,
    calls::OPS,
    constants::OPS,
    control::OPS,
    conversions::OPS,
    convolution::OPS,
    custom_calls::OPS,
    dot::OPS,
    elementwise::OPS,
    &elementwise::FUNCTION_OPS,
    &elementwise::BROADCASTING_OPS,
    factorizations::OPS,
    fft::OPS,
    gather::OPS,
    padding::OPS,
    pooling::OPS,
    random::OPS,
    reductions::OPS,
    scatter::OPS,
    shapes::OPS,
    sharding::OPS,
    slices::OPS,
    sorts::OPS,
    tuples::OPS,
];

const fn row(name: &'static str, parse: ParseFn, verify: VerifyFn, expand: BecomesFn) -> OpDef {
    OpDef::expanded(name, parse, verify, expand)
}

/// What expansions cannot do one op at a time: takes tuples apart, and inlines calls.
pub(crate) fn prepare(module: &mut Module<'_>) -> Result<()> {
    if !module.ops.keys().any(|op| is_ours(module.op(op))) {
        return Ok(());
    }
    let mut b = Builder::new(module, kind_of, Place::default());
    tuples::flatten(&mut b)?;
    calls::inline(&mut b)?;
    let mut deepest = None;
    module.top_ops().for_each(|top| top.walk(&mut |op| deepest = deepest.or(is_too_deep(op).then_some(op))));
    let limit = limits::COPIED_REGIONS;
    deepest.map_or(Ok(()), |op| Err(op.unsupported(format!("sorts and windows that nest over {limit} deep"))))
}

/// These expand into several copies of their region, so the code grows exponentially with their nesting.
fn is_too_deep(op: OpRef<'_>) -> bool {
    let copies =
        |op: &OpRef<'_>| op.regions().len() > 0 && matches!(op.verb(), "sort" | "reduce_window" | "custom_call");
    copies(&op) && op.ancestors().filter(copies).count() >= limits::COPIED_REGIONS
}

fn is_ours(op: OpRef<'_>) -> bool {
    matches!(op.name().split_once('.'), Some(("stablehlo" | "chlo" | "sdy", _)))
}

fn operands(b: &Builder, op: OpId) -> Vec<ValueId> {
    b.module.ops[op].operands.to_vec()
}

/// The first `N` operands of a verified op.
fn leading<const N: usize>(b: &Builder, op: OpId) -> [ValueId; N] {
    std::array::from_fn(|number| b.module.ops[op].operands[number])
}

/// The first result of a verified op.
fn result(b: &Builder, op: OpId) -> ValueId {
    b.module.ops[op].results[0]
}

/// The expansion of an op that gives its operands.
fn pass_on(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    Ok(operands(b, op))
}
