//! What a legalized function may contain. Debug builds, and so all tests, check it.

use super::native::is_native;
use crate::lir::{Function, Kind, Op, Scalar, Stmt, ValueTable};
use crate::target::{Target, VECTOR_BYTES};

/// Describes the first statement that the back end should not have been given.
pub(super) fn first_illegal(function: &Function, target: &Target) -> Option<String> {
    let mut fault = None;
    function.body.walk(&mut |stmt| {
        if fault.is_none() {
            fault = complaint(&function.values, target, stmt).map(|what| format!("{what}, for {:?}", stmt.results));
        }
    });
    fault
}

fn complaint(values: &ValueTable, target: &Target, stmt: &Stmt) -> Option<String> {
    let params = stmt.blocks.iter().flat_map(|block| &block.params);
    for ty in stmt.results.iter().chain(&stmt.args).chain(params).map(|&value| values.ty(value)) {
        let is_register =
            !ty.is_vector() || ty.scalar != Scalar::BOOL && target.has_vectors && ty.bytes() == VECTOR_BYTES;
        if ty.container() != ty || !is_register && target.level.is_none() {
            return Some(format!("the type {ty}"));
        }
    }
    let is_legal = match &stmt.kind {
        Kind::Alloc { .. } | Kind::Free | Kind::Clear | Kind::Copy | Kind::Check(_) | Kind::Kernel(_) => false,
        Kind::MaskedLoad(_) | Kind::MaskedStore(_) | Kind::Prefetch(_) if target.level.is_none() => false,
        Kind::Let if let Some((op, args)) = values.applied(stmt.results[0]) => {
            let (from, to) = (values.ty(args[0]), values.ty(stmt.results[0]));
            let is_in_registers = !from.is_vector() || target.level.is_some() || is_native(target, values, op, args);
            op != Op::FirstLane && is_in_registers && !super::expand::is_lacking(target, op, from.scalar, to)
        }
        kind => kind.access().is_none_or(|access| access.dims.is_empty()),
    };
    (!is_legal).then(|| stmt.results.first().map_or("a statement that is not flat".into(), |&it| values.expr_text(it)))
}
