//! The lists of functions that run when the program or library is loaded, and when it is unloaded.

use super::constants::is_blank;
use super::hints::verify_bare;
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::ir::{Attr, OpRef};
use crate::lower::{Hook, Lower, Moment};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("llvm.mlir.global_ctors", parse, verify, Lower::Hooks(hooks)),
    OpDef::new("llvm.mlir.global_dtors", parse, verify, Lower::Hooks(hooks)),
];

/// `ctors` or `dtors`.
fn list_name(op: &'static str) -> &'static str {
    op.trim_start_matches("llvm.mlir.global_")
}

/// `ctors = [...], priorities = [...], data = [...] {attributes}`. Older files have them all as attributes.
fn parse(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    if !p.sees("{") {
        let names = [list_name(draft.syntax.name), "priorities", "data"];
        p.separated(|p| {
            let name = p.case(&names)?;
            p.expect("=")?;
            p.attr().map(|list| draft.attrs.set(name, list))
        })?;
    }
    p.attr_dict(draft)
}

fn verify(op: OpRef<'_>) -> Result<()> {
    verify_bare(op)?;
    hooks(op).map(drop)
}

fn hooks(op: OpRef<'_>) -> Result<Vec<Hook<'_>>> {
    let name = list_name(op.name());
    let moment = if name == "ctors" { Moment::Load } else { Moment::Unload };
    let (functions, priorities) = (op.typed_attr(name, "a list", Attr::as_array)?, op.ints_attr("priorities")?);
    let data = op.has_attr("data").then(|| op.typed_attr("data", "a list", Attr::as_array)).transpose()?;
    let is_even = priorities.len() == functions.len() && data.is_none_or(|data| data.len() == functions.len());
    op.require(is_even, "needs lists of one length")?;
    let hook = |(at, priority): (usize, i64)| {
        let function = op.resolve(name, &functions[at])?;
        op.require(
            function.name() == "llvm.func",
            format_args!("needs an `llvm.func`, found a `{}`", function.name()),
        )?;
        let owner = data.map(|data| &data[at]).filter(|owner| !is_blank(owner));
        let owner = owner.map(|owner| op.resolve("data", owner)).transpose()?;
        // As in LLVM, whatever is outside this range runs with the last.
        Ok(Hook { moment, function, priority: priority.try_into().unwrap_or(u16::MAX), owner })
    };
    priorities.into_iter().enumerate().map(hook).collect()
}
