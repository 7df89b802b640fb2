//! What front ends cannot say in linalg: torch-mlir's `tm_tensor` dialect, and its twin `iree_linalg_ext`.
//!
//! Each op expands into simpler ones on tensors, also where its own operands are memrefs.

mod attention;
mod operands;
mod scan;
mod scatter;
mod sort;
mod syntax;

use super::families::verify_block;
use super::{OpDef, VerifyFn};
use crate::bufferize::OnTensors;
use crate::diagnostics::Result;
use crate::ir::{Builder, OpId, OpRef, Type};
use crate::lower::Lower;

pub(super) const TM_TENSOR: &[OpDef] = &[
    expanded("tm_tensor.attention", attention::verify, attention::expand).regions(0),
    expanded("tm_tensor.scan", scan::verify, scan::expand),
    expanded("tm_tensor.scatter", scatter::verify, scatter::expand),
    expanded("tm_tensor.sort", sort::verify_sort, sort::expand_sort),
    expanded("tm_tensor.topk", sort::verify_topk, sort::expand_topk),
    OpDef::terminator("tm_tensor.yield", verify_yield),
];

pub(super) const IREE: &[OpDef] = &[
    expanded("iree_linalg_ext.attention", attention::verify, attention::expand),
    expanded("iree_linalg_ext.scan", scan::verify, scan::expand),
    expanded("iree_linalg_ext.scatter", scatter::verify, scatter::expand),
    expanded("iree_linalg_ext.sort", sort::verify_sort, sort::expand_sort),
    expanded("iree_linalg_ext.topk", sort::verify_topk, sort::expand_topk),
    // The op around it makes it a `linalg.index`.
    OpDef::new(attention::INDEX, super::linalg::parse_index, attention::verify_index, Lower::Nothing),
    OpDef::terminator("iree_linalg_ext.yield", verify_yield),
];

const fn expanded(name: &'static str, verify: VerifyFn, expand: fn(&mut Builder<'_, '_>, OpId) -> Result<()>) -> OpDef {
    OpDef::new(name, syntax::parse, verify, Lower::Nothing).regions(1).on_tensors(OnTensors::Expands(expand))
}

fn is_iree(op: OpRef<'_>) -> bool {
    op.name().starts_with("iree_linalg_ext.")
}

fn verify_yield(op: OpRef<'_>) -> Result<()> {
    op.expect_no_results()?;
    let dialect = op.name().trim_end_matches(".yield");
    let is_at_home = op.parent().is_some_and(|parent| parent.name().starts_with(dialect));
    op.require(is_at_home, format_args!("belongs directly in an op of `{dialect}`"))
}

/// Checks that the op's region takes `arguments` and yields one `result`.
fn verify_body<'t>(op: OpRef<'_>, arguments: impl IntoIterator<Item = &'t Type>, result: &'t Type) -> Result<()> {
    let terminator = if is_iree(op) { "iree_linalg_ext.yield" } else { "tm_tensor.yield" };
    verify_block(op.body(0)?, arguments, terminator, [result])
}

/// The dimension that the op works along, in operands of `rank`.
fn dimension(op: OpRef<'_>, rank: usize) -> Result<usize> {
    let dim = usize::try_from(op.int_attr("dimension")?).ok().filter(|&dim| dim < rank);
    dim.ok_or_else(|| op.invalid(format!("needs a dimension below {rank}")))
}
