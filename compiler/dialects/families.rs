//! Syntax and rules that whole families of ops share, across dialects.

use super::OpDef;
use crate::diagnostics::Result;
use crate::ir::{BlockRef, Extent, OpRef, Type, ValueRef};
use crate::lower::Lower;
use crate::syntax::{Draft, ParseFn, Parser, Use};

/// Ops whose operands and result have one type: a number, or a vector or tensor of numbers.
impl OpDef {
    pub(super) const fn int_unary(name: &'static str, lower: Lower) -> Self {
        Self::new(name, parse_uniform::<1>, verify_ints::<1>, lower)
    }

    pub(super) const fn int_binary(name: &'static str, lower: Lower) -> Self {
        Self::new(name, parse_uniform::<2>, verify_ints::<2>, lower)
    }

    pub(super) const fn float_unary(name: &'static str, lower: Lower) -> Self {
        Self::new(name, parse_uniform::<1>, verify_floats::<1>, lower)
    }

    pub(super) const fn float_binary(name: &'static str, lower: Lower) -> Self {
        Self::new(name, parse_uniform::<2>, verify_floats::<2>, lower)
    }
}

/// `fastmath<...>`, `overflow<...>` and the like, in any order.
pub(super) fn parse_flags(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    const FAST_MATH: &[&str] = &["none", "reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "fast"];
    p.eat_any(&["exact", "nneg"]);
    p.flags(draft, "overflow", "overflowFlags", &["none", "nsw", "nuw"])?;
    let name = if draft.syntax.name.starts_with("llvm.") { "fastmathFlags" } else { "fastmath" };
    p.flags(draft, "fastmath", name, FAST_MATH)
}

/// `%a, %b flags {attributes} : type`, with one result of that type.
pub(super) fn parse_uniform<const N: usize>(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    parse_uniform_with::<N>(p, draft, parse_flags)
}

/// The same, with other words than flags after the operands.
pub(super) fn parse_uniform_with<const N: usize>(p: &mut Parser<'_>, draft: &mut Draft, words: ParseFn) -> Result<()> {
    let operands = p.fixed_operands::<N>()?;
    words(p, draft)?;
    let ty = p.attrs_and_type(draft)?;
    p.push_operands(draft, &operands, &ty)?;
    draft.results.push(ty);
    Ok(())
}

/// As `parse_uniform`, with two results of that type.
pub(super) fn parse_two_results<const N: usize>(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    parse_uniform::<N>(p, draft)?;
    draft.results.extend_from_within(..);
    Ok(())
}

/// `%a, %b {attributes} : type`, with a truth for each number of that type.
pub(super) fn parse_test<const N: usize>(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    parse_uniform::<N>(p, draft)?;
    draft.results[0] = draft.results[0].with_scalar(Type::I1);
    Ok(())
}

/// `%a flags {attributes} : type to type`
pub(super) fn parse_cast(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let operand = p.operand()?;
    parse_flags(p, draft)?;
    parse_conversion(p, draft, operand, "to")
}

/// `{attributes} : type LINK type`, the types of `source` and of the result.
pub(super) fn parse_conversion<'s>(p: &mut Parser<'s>, draft: &mut Draft, source: Use<'s>, link: &str) -> Result<()> {
    let (from, to) = p.attrs_and_conversion(draft, link)?;
    draft.results.push(to);
    p.push_operands(draft, &[source], &from)
}

/// `%a {attributes} : type`. Gives the type.
pub(super) fn parse_sole_operand(p: &mut Parser<'_>, draft: &mut Draft) -> Result<Type> {
    let (operand, ty) = (p.operand()?, p.attrs_and_type(draft)?);
    p.push_operands(draft, &[operand], &ty)?;
    Ok(ty)
}

/// `{attributes} %a, %b : type, type`
pub(super) fn parse_terminator(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    p.attr_dict(draft)?;
    p.typed_operands(draft)?;
    p.attr_dict(draft)
}

/// Checks that `N` operands and the result have one type, whose numbers pass `test`.
pub(super) fn verify_uniform<const N: usize>(op: OpRef<'_>, test: fn(&Type) -> bool, wanted: &str) -> Result<()> {
    let result = op.result()?;
    result.expect_that(|ty| test(ty.scalar()), wanted)?;
    op.fixed_operands::<N>()?.iter().try_for_each(|operand| operand.expect(result.ty()))
}

pub(super) fn verify_ints<const N: usize>(op: OpRef<'_>) -> Result<()> {
    verify_uniform::<N>(op, Type::is_signless_or_index, "signless integers")
}

pub(super) fn verify_floats<const N: usize>(op: OpRef<'_>) -> Result<()> {
    verify_uniform::<N>(op, Type::is_float, "floats")
}

/// The types of the numbers that a cast takes and gives, once their containers are seen to match.
pub(super) fn cast_types<'a>(op: OpRef<'a>) -> Result<(&'a Type, &'a Type)> {
    let ([operand], result) = (op.fixed_operands()?, op.result()?);
    result.expect(&operand.ty().with_scalar(result.ty().scalar().clone()))?;
    Ok((operand.ty().scalar(), result.ty().scalar()))
}

/// Checks that `block` takes `arguments`, and ends in a `terminator` of the types `results`.
pub(super) fn verify_block<'t>(
    block: BlockRef<'_>,
    arguments: impl IntoIterator<Item = &'t Type>,
    terminator: &str,
    results: impl IntoIterator<Item = &'t Type>,
) -> Result<()> {
    block.op.expect_types("block argument", &block.arguments(), arguments)?;
    let last = block.terminator(terminator)?;
    // As upstream does, blame the op whose control flow the values take part in.
    match terminator {
        "scf.yield" | "scf.condition" | "memref.alloca_scope.return" => {
            block.op.expect_types("yielded value", &last.operands(), results)
        }
        _ => last.expect_types("operand", &last.operands(), results),
    }
}

/// Checks a terminator that belongs in one of `parents`, which checks its operands.
pub(super) fn verify_terminator(op: OpRef<'_>, parents: &[&str]) -> Result<()> {
    op.expect_no_results()?;
    op.expect_parent(parents).map(drop)
}

/// Checks that `value` can have the shape of `like` at run time.
pub(super) fn expect_shape(value: ValueRef<'_>, like: ValueRef<'_>) -> Result<()> {
    let agree = value.ty().shape().zip(like.ty().shape()).is_none_or(|(a, b)| shapes_agree(&a, &b));
    value.op.require(agree, format_args!("needs one shape, found `{}` and `{}`", like.ty(), value.ty()))
}

/// Whether two shapes can be the same at run time.
pub(super) fn shapes_agree(a: &[Extent], b: &[Extent]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| extents_agree(a, b))
}

pub(super) fn extents_agree(a: Extent, b: Extent) -> bool {
    a.is_none() || b.is_none() || a == b
}
