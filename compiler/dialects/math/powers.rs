//! Powers with integer exponents, by repeated squaring.

use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::families::parse_flags;
use crate::ir::OpRef;
use crate::lir::{Build, Builder, IntCond, Op, Scalar, Value, Values};
use crate::lower::Lower::Formula;
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::int_binary("math.ipowi", Formula(|b, x| int_power(b, x[0], x[1]))),
    OpDef::new("math.fpowi", parse_power, verify_fpowi, Formula(|b, x| float_power(b, x[0], x[1]))),
];

/// `%base, %exponent flags {attributes} : type, exponent type`
pub fn parse_power(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let operands = p.fixed_operands::<2>()?;
    parse_flags(p, draft)?;
    let (base, exponent) = p.attrs_and_conversion(draft, ",")?;
    draft.results.push(base.clone());
    p.push_typed_operands(draft, &operands, &[base, exponent])
}

fn verify_fpowi(op: OpRef<'_>) -> Result<()> {
    let [base, exponent] = op.fixed_operands()?;
    base.expect_that(|ty| ty.scalar().is_float(), "floats")?;
    exponent.expect_that(|ty| ty.scalar().is_signless_or_index(), "signless integers as exponents")?;
    exponent.expect(&base.ty().with_scalar(exponent.ty().scalar().clone()))?;
    op.expect_result(base.ty())
}

/// The exponent is a scalar, or has a lane for each of the base. Halves are rounded only at the end.
pub fn float_power(b: &mut Builder, base: Value, exponent: Value) -> Value {
    let format = b.ty(base).scalar;
    let base = b.convert(Op::FloatToFloat, base, if format.bits() < 32 { Scalar::F32 } else { format });
    let (power, one) = (power_of_size(b, base, exponent), b.like(base, 1));
    let (is_negative, inverse) = (b.with(Op::Cmp(IntCond::Lt), exponent, 0), b.apply(Op::FDiv, &[one, power]));
    let result = b.select(is_negative, inverse, power);
    b.convert(Op::FloatToFloat, result, format)
}

/// A negative power rounds to zero, unless it is one of 1 or -1.
fn int_power(b: &mut Builder, base: Value, exponent: Value) -> Value {
    let (power, size, zero) = (power_of_size(b, base, exponent), b.abs(base), b.like(base, 0));
    let (is_negative, is_large) = (b.with(Op::Cmp(IntCond::Lt), exponent, 0), b.with(Op::Cmp(IntCond::Ne), size, 1));
    let vanishes = b.and(is_negative, is_large);
    b.select(vanishes, zero, power)
}

/// `base` to the absolute value of `exponent`.
fn power_of_size(b: &mut Builder, base: Value, exponent: Value) -> Value {
    let mut state = Values::from_slice(&[b.like(base, 1), base, b.abs(exponent)]);
    // A constant exponent leaves no loop, so the loops around it can still become vectors.
    while b.bits(state[2]).is_some() {
        state = use_lowest_bit(b, &state);
        if b.bits(state[2]) == Some(0) {
            return state[0];
        }
    }
    b.do_while(&state, |b, state| {
        let next = use_lowest_bit(b, state);
        let has_bits = b.with(Op::Cmp(IntCond::Ne), next[2], 0);
        (b.apply(Op::AnyLane, &[has_bits]), next)
    })[0]
}

/// One step, on the product so far, the square for this bit, and the bits that are left.
fn use_lowest_bit(b: &mut Builder, state: &[Value]) -> Values {
    let (product, square, bits) = (state[0], state[1], state[2]);
    let (is_set, larger) = (b.resize(bits, Scalar::BOOL, false), b.mul(square, product));
    let rest = if b.ty(bits).scalar == Scalar::BOOL { b.like(bits, 0) } else { b.with(Op::ShrU, bits, 1) };
    Values::from_slice(&[b.select(is_set, larger, product), b.mul(square, square), rest])
}
