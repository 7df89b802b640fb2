//! Terminators.

use super::globals::global_type;
use super::{pointer_type, verify_types};
use crate::diagnostics::Result;
use crate::dialects::{OpDef, cf};
use crate::ir::{OpRef, Type};
use crate::lower::{Jump, Lower, is_alias};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::branch("llvm.br"),
    OpDef::conditional_branch("llvm.cond_br"),
    OpDef::new("llvm.switch", parse_switch, cf::verify_switch, Lower::Jump(cf::lower_switch)),
    OpDef::terminator("llvm.return", verify_return),
    OpDef::unreachable("llvm.unreachable"),
];

impl OpDef {
    pub(in crate::dialects) const fn unreachable(name: &'static str) -> Self {
        Self::new(name, |p, draft| p.attr_dict(draft), verify_unreachable, Lower::Jump(|_, _| Ok(Jump::Unreachable)))
    }
}

/// `%flag : i32, ^default(...) [1: ^b(...)]`. The flag was once always an `i32`, and had no type here.
fn parse_switch(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let flag = p.operand()?;
    let ty = if p.sees(":") { p.colon_type()? } else { Type::I32 };
    p.push_operands(draft, &[flag], &ty)?;
    p.expect(",")?;
    let default = p.branch_target(draft)?;
    p.expect("[")?;
    cf::parse_cases(p, draft, &ty, default)
}

/// Partly lowered files have it in a `func.func`.
fn verify_return(op: OpRef<'_>) -> Result<()> {
    verify_types(op)?;
    op.expect_no_results()?;
    match op.expect_parent(&["llvm.func", "func.func", "llvm.mlir.global", "llvm.mlir.alias"])? {
        alias if is_alias(alias) => pointer_type(op.fixed_operands::<1>()?[0]).map(drop),
        global if global.name() == "llvm.mlir.global" => {
            op.expect_types("operand", &op.operands(), [global_type(global)?])
        }
        function => op.expect_types("operand", &op.operands(), &function.function_type()?.results),
    }
}

fn verify_unreachable(op: OpRef<'_>) -> Result<()> {
    op.fixed_operands::<0>()?;
    op.expect_count("successor", op.successors().count(), 0)?;
    op.expect_no_results()
}
