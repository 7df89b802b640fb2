//! Rewrites a function into the part of `lir` that one target can run.
//!
//! Afterwards a scalar is `i1`, an integer of 8, 16, 32, 64 or 128 bits, `f32` or `f64`, and a
//! vector fills one register. A comparison of vectors gives a mask: integer lanes of all ones or
//! all zeros. Only operations that Cranelift has for the target are left.

mod conversions;
mod expand;
mod halves;
mod integers;
mod lanewise;
mod memory;
mod native;
mod passing;
mod rounding;
mod split;
#[cfg(test)]
mod tests;
mod wide;

use std::borrow::Cow;

use crate::lir::{Expr, Function, Kind, Op, Type, Value};
use crate::target::Target;

pub(crate) fn legalize(function: &Function, target: &Target) -> Function {
    let mut function = Cow::Borrowed(function);
    if expand::is_needed(&function, target) {
        function = Cow::Owned(expand::expand(&function, target));
    }
    if split::is_needed(&function, target) {
        function = Cow::Owned(split::split(&function, target));
    }
    function.into_owned()
}

/// Whether `test` holds for the operation, the type and the operands of any value in use.
fn any_operation(function: &Function, test: impl Fn(Op, Type, &[Value]) -> bool) -> bool {
    let values = &function.values;
    function.body.stmts.iter().any(|stmt| {
        stmt.any(&mut |stmt| match stmt.kind {
            Kind::Let if let Some(Expr::Apply(op, args, _)) = values.expr(stmt.results[0]) => {
                test(*op, values.ty(stmt.results[0]), args)
            }
            _ => false,
        })
    })
}
