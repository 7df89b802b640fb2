//! Rewrites a function into the part of `lir` that one target can run.
//!
//! Afterwards a scalar is `i1`, an integer of 8, 16, 32, 64 or 128 bits, `f32` or `f64`, and a
//! vector fills one register. A comparison of vectors gives a mask: integer lanes of all ones or
//! all zeros. Only operations that Cranelift has for the target are left.

mod conversions;
mod expand;
mod expansions;
mod fission;
mod halves;
mod integers;
mod lanewise;
mod long_integers;
mod memory;
mod native;
mod passing;
mod rounding;
mod split;
#[cfg(test)]
mod tests;
mod verify;

use std::borrow::Cow;

use crate::lir::{Function, Type};
use crate::target::Target;

pub(crate) fn legalize<'f>(function: &'f Function, target: &Target) -> Cow<'f, Function> {
    let mut function = Cow::Borrowed(function);
    if expand::is_needed(&function, target) {
        function = Cow::Owned(expand::expand(&function, target));
    }
    // The wide back end cuts vectors in its own way.
    if target.level.is_none() && function.values.types().any(Type::is_vector) {
        let split = split::split(&function, target);
        function = Cow::Owned(fission::divide_loops(&split, target).unwrap_or(split));
    }
    debug_assert_eq!(verify::first_illegal(&function, target), None);
    function
}
