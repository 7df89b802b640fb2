//! Groups of symbols that the linker keeps one copy of.

use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::builtin::verify_module;
use crate::dialects::func::verify_symbol;
use crate::ir::{Attr, OpRef};
use crate::lower::{COMDAT_SELECTIONS, Lower};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("llvm.comdat", parse_comdat, verify_comdat, Lower::Module).regions(1).isolated().open_ended(),
    OpDef::new("llvm.comdat_selector", parse_selector, verify_selector, Lower::Nothing),
];

/// `@name { selectors } {attributes}`
fn parse_comdat(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    p.defined_symbol(draft)?;
    p.region(draft, &[])?;
    p.attr_dict(draft)
}

fn verify_comdat(op: OpRef<'_>) -> Result<()> {
    verify_symbol(op)?;
    verify_module(op)?;
    let mut members = op.region(0)?.blocks().flat_map(|block| block.ops());
    op.require(members.all(|member| member.name() == "llvm.comdat_selector"), "can hold only selectors")
}

/// `@name selection {attributes}`
fn parse_selector(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    p.defined_symbol(draft)?;
    draft.attrs.set("comdat", Attr::string(p.case(COMDAT_SELECTIONS)?));
    p.attr_dict(draft)
}

fn verify_selector(op: OpRef<'_>) -> Result<()> {
    op.fixed_operands::<0>()?;
    op.expect_no_results()?;
    op.str_attr("sym_name")?;
    op.case_attr("comdat", COMDAT_SELECTIONS)?;
    op.expect_parent(&["llvm.comdat"]).map(drop)
}
