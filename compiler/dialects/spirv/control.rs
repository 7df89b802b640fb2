//! Branches, returns, and the loops and selections that mark their structure.

use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::ir::{OpRef, types_of};
use crate::lower::Lower;
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::branch("spirv.Branch"),
    OpDef::conditional_branch("spirv.BranchConditional"),
    OpDef::unreachable("spirv.Unreachable"),
    OpDef::terminator("spirv.Return", |op| verify_return(op, 0)),
    OpDef::terminator("spirv.ReturnValue", |op| verify_return(op, 1)),
    OpDef::new("spirv.mlir.loop", parse_construct, verify_loop, Lower::Spliced).formerly(&["spv.loop"]).regions(1),
    OpDef::new("spirv.mlir.selection", parse_construct, verify_construct, Lower::Spliced)
        .formerly(&["spv.selection"])
        .regions(1),
    OpDef::terminator("spirv.mlir.merge", verify_merge).formerly(&["spv._merge"]),
];

const CONSTRUCTS: &[&str] = &["spirv.mlir.loop", "spirv.mlir.selection"];

fn verify_return(op: OpRef<'_>, values: usize) -> Result<()> {
    op.expect_no_results()?;
    op.expect_count("operand", op.operands().len(), values)?;
    let outside = op.ancestors().find(|outer| !CONSTRUCTS.contains(&outer.name()));
    let function = outside.filter(|outer| outer.is_function());
    let function = function.ok_or_else(|| op.invalid("belongs in a function"))?;
    op.expect_types("operand", &op.operands(), &function.function_type()?.results)
}

/// `control(Unroll) -> types { blocks }`
fn parse_construct(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    if p.eat("control") {
        p.skip_group()?;
    }
    if p.eat("->") {
        draft.results = p.types()?;
    }
    p.region(draft, &[]).map(drop)
}

fn verify_construct(op: OpRef<'_>) -> Result<()> {
    op.fixed_operands::<0>()?;
    let region = op.region(0)?;
    let Some(entry) = region.entry() else { return op.expect_no_results() };
    op.expect_count("block argument", entry.arguments().len(), 0)?;
    op.require(region.blocks().len() > 1, "needs a header before the block that merges")?;
    let last = region.block(region.blocks().len() - 1);
    let merge = last.terminator("spirv.mlir.merge")?;
    op.require(last.ops().len() == 1, "can have nothing but `spirv.mlir.merge` in its last block")?;
    merge.expect_types("operand", &merge.operands(), types_of(&op.results()))
}

/// The blocks are an entry, a header, any others, one that continues and one that merges.
fn verify_loop(op: OpRef<'_>) -> Result<()> {
    verify_construct(op)?;
    let region = op.region(0)?;
    let Some(entry) = region.entry() else { return Ok(()) };
    let count = region.blocks().len();
    op.require(count >= 4, "needs an entry, a header, a block that continues and one that merges")?;
    let goes_to_header =
        |number: usize| region.block(number).last_op().is_some_and(|last| last.successors().any(|to| to.number() == 1));
    op.require(entry.ops().len() == 1 && goes_to_header(0), "needs only a branch to the header in its first block")?;
    op.require(goes_to_header(count - 2), "needs a branch to the header in its last block but one")?;
    op.require(!(2..count - 2).any(goes_to_header), "can go back to the header only from its last block but one")
}

fn verify_merge(op: OpRef<'_>) -> Result<()> {
    op.expect_no_results()?;
    let blocks = op.expect_parent(CONSTRUCTS)?.region(0)?.blocks().len();
    op.require(op.block().is_some_and(|block| block.number() + 1 == blocks), "belongs in the last block")
}
