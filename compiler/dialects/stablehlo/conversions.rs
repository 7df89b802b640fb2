//! From one type of element to another.

use super::arithmetic::ieee;
use super::checks::{Kinds, expect_like, expect_shape, is_complex, part_type, tensor};
use super::functions::single;
use super::maps::{converted, map};
use super::syntax::{eat_key, parse_plain, parse_types};
use super::term::{Term, evaluate, unsigned_type};
use super::{leading, result, row};
use crate::diagnostics::{Fault, Result};
use crate::dialects::OpDef;
use crate::dialects::build::Indexed;
use crate::float::FloatFormat;
use crate::ir::{AffineExpr, Attr, Builder, OpId, OpRef, Type, ValueId};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    row("stablehlo.convert", parse_plain, verify_convert, expand_convert),
    row("stablehlo.bitcast_convert", parse_plain, verify_bitcast, expand_bitcast),
    row("stablehlo.reduce_precision", parse_reduce_precision, |op| precision(op).map(drop), expand_reduce_precision),
];

fn verify_convert(op: OpRef<'_>) -> Result<()> {
    let [operand] = op.fixed_operands()?;
    expect_shape(op.result()?, &tensor(operand)?.shape)
}

fn expand_convert(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let [operand] = leading(b, op);
    Ok(vec![converted(b, operand, &b.element(result(b, op)))?])
}

/// A complex number loses its imaginary part. A float saturates as an integer, and a NaN becomes 0.
pub fn convert(b: &mut Builder, value: ValueId, to: &Type) -> ValueId {
    let from = b.ty(value).clone();
    match to {
        _ if from == *to => value,
        Type::Complex(part) => evaluate(b, &[value], |z| z[0].re().to(part).and_imaginary(z[0].im().to(part)).value),
        _ if is_complex(&from) => evaluate(b, &[value], |z| z[0].re().to(to).value),
        _ if *to == Type::I1 && from.is_float() => evaluate(b, &[value], |x| single(x[0]).is("ne", 0).value),
        _ if *to == Type::I1 => b.compare("ne", value, 0),
        _ if from.is_float() && to.is_float() => match from.bits().cmp(&to.bits()) {
            std::cmp::Ordering::Less => b.cast("arith.extf", value, to),
            std::cmp::Ordering::Greater => b.cast("arith.truncf", value, to),
            std::cmp::Ordering::Equal => evaluate(b, &[value], |x| single(x[0]).to(to).value),
        },
        _ if from.is_float() => evaluate(b, &[value], |x| saturated(single(x[0]), to).value),
        _ if to.is_float() => {
            let name = if b.is_unsigned(value) { "arith.uitofp" } else { "arith.sitofp" };
            let signless = b.signless(value);
            b.cast(name, signless, to)
        }
        _ => b.resize(value, to),
    }
}

fn saturated<'t>(x: Term<'t>, to: &Type) -> Term<'t> {
    let bits = to.bits().unwrap_or(64);
    let (name, least, beyond): (_, i128, i128) = match to.is_unsigned() {
        true => ("arith.fptoui", 0, 1 << bits),
        false => ("arith.fptosi", -1 << (bits - 1), 1 << (bits - 1)),
    };
    let inside = x.map(|b, x| b.cast(name, x, &Type::int(bits))).bitcast(to);
    let [lowest, highest] = [least, beyond - 1].map(|limit| x.map(|b, _| b.integer(limit, to)));
    inside.unless(x.is("le", least as f64), lowest).unless(x.is("ge", beyond as f64), highest).unless(x.is_nan(), 0)
}

fn width(element: &Type) -> u32 {
    part_type(element).bits().unwrap_or(64) << u32::from(is_complex(element))
}

fn verify_bitcast(op: OpRef<'_>) -> Result<()> {
    let ([operand], result) = (op.fixed_operands()?, op.result()?);
    let (from, to) = (&tensor(operand)?.element, &tensor(result)?.element);
    op.require(is_complex(from) == is_complex(to), "cannot take complex numbers to real ones, or back")?;
    let (wide, narrow) = if width(from) < width(to) { (result, operand) } else { (operand, result) };
    let (whole, piece) = (width(from).max(width(to)), width(from).min(width(to)));
    op.require(whole % piece == 0, format_args!("cannot cut {whole} bits into pieces of {piece}"))?;
    let mut shape = tensor(wide)?.shape.clone();
    shape.extend((whole > piece).then_some(Some((whole / piece).into())));
    expect_shape(narrow, &shape)
}

/// The pieces of a wide element lie along the last dimension, the lowest first.
fn expand_bitcast(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let [operand] = leading(b, op);
    let (from, to, mut sizes) = (b.element(operand), b.element(result(b, op)), b.sizes(operand));
    let rank = sizes.len();
    let cast = match width(&from).cmp(&width(&to)) {
        std::cmp::Ordering::Equal => {
            map(b, &[operand], &to, |b, cells| Ok(evaluate(b, cells, |x| from_bits(bits_of(x[0]), &to).value)))
        }
        std::cmp::Ordering::Greater => {
            sizes.push(b.index((width(&from) / width(&to)).into()));
            b.generate(&sizes, to.clone(), &[Indexed::along(operand, 0..rank)], |b, cells| {
                let piece = b.counter(rank);
                Ok(evaluate(b, &[cells[0], piece], |x| {
                    let bits = bits_of(x[0]);
                    from_bits(bits >> (x[1] * i64::from(width(&to))).to(&bits.ty()), &to).value
                }))
            })
        }
        std::cmp::Ordering::Less => {
            let piece = |number: u32| {
                let mut piece = Indexed::along(operand, 0..rank - 1);
                piece.subscripts.push(AffineExpr::Constant(number.into()));
                piece
            };
            let pieces: Vec<_> = (0..width(&to) / width(&from)).map(piece).collect();
            b.generate(&sizes[..rank - 1], to.clone(), &pieces, |b, cells| {
                Ok(evaluate(b, cells, |pieces| from_bits(joined(pieces), &to).value))
            })
        }
    };
    Ok(vec![cast?])
}

/// As an unsigned integer.
fn bits_of(x: Term<'_>) -> Term<'_> {
    if x.is_complex() { joined(&[x.re(), x.im()]) } else { x.unsigned_bits() }
}

/// The bits of all `pieces`, the first lowest.
pub fn joined<'t>(pieces: &[Term<'t>]) -> Term<'t> {
    let each = width(&pieces[0].ty());
    let whole = unsigned_type(each * pieces.len() as u32);
    let widened = pieces.iter().rev().map(|&piece| bits_of(piece).to(&whole));
    widened.reduce(|upper, piece| upper << i64::from(each) | piece).expect("there is a piece")
}

/// The element that the lowest of `bits` spell.
pub fn from_bits<'t>(bits: Term<'t>, to: &Type) -> Term<'t> {
    match to {
        Type::Complex(part) => from_bits(bits, part).and_imaginary(from_bits(bits >> i64::from(width(part)), part)),
        _ => bits.to(&unsigned_type(width(to))).bitcast(to),
    }
}

/// `%a, format = e5m10 {attributes} : type`
fn parse_reduce_precision(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let operand = p.operand()?;
    if !eat_key(p, "format")? {
        return Err(p.expected("`, format`"));
    }
    let place = p.place();
    let widths = p.word()?.strip_prefix('e').and_then(|rest| rest.split_once('m'));
    let widths = widths.and_then(|(exponent, mantissa)| exponent.parse().ok().zip(mantissa.parse().ok()));
    let (exponent, mantissa) = widths.ok_or_else(|| Fault::invalid(place, "expected a format such as `e5m10`"))?;
    draft.attrs.set("exponent_bits", Attr::i64(exponent));
    draft.attrs.set("mantissa_bits", Attr::i64(mantissa));
    parse_types(p, draft, &[operand])
}

#[derive(Clone, Copy)]
struct Precision {
    exponent: i64,
    mantissa: i64,
}

fn precision(op: OpRef<'_>) -> Result<Precision> {
    let [operand] = op.fixed_operands()?;
    expect_like(op.result()?, Kinds::FLOATS.expect(operand)?)?;
    let (exponent, mantissa) = (op.int_attr("exponent_bits")?, op.int_attr("mantissa_bits")?);
    op.require(exponent >= 1 && mantissa >= 0, "needs at least 1 bit of exponent, and 0 of mantissa")?;
    Ok(Precision { exponent, mantissa })
}

fn expand_reduce_precision(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let ([operand], mut precision) = (leading(b, op), precision(b.op(op))?);
    let element = b.element(operand);
    // An exponent as long as the format's own leaves its subnormals alone.
    if let Type::Float(FloatFormat::Small(format)) = element
        && precision.exponent >= i64::from(format.code_bits() - format.fraction_bits())
    {
        precision.exponent = i64::MAX;
    }
    let reduce = |x: &[Term<'_>]| reduced(ieee(x[0]), precision).to(&element).value;
    Ok(vec![map(b, &[operand], &element, |b, cells| Ok(evaluate(b, cells, reduce)))?])
}

/// Rounds to nearest even. What would be subnormal with so short an exponent becomes zero.
fn reduced(x: Term<'_>, to: Precision) -> Term<'_> {
    let Type::Float(format) = x.ty() else { return x };
    let mantissa = i64::from(format.fraction_bits());
    let exponent = i64::from(format.bits()) - 1 - mantissa;
    let mut bits = x.unsigned_bits();
    if to.mantissa < mantissa {
        let dropped = mantissa - to.mantissa;
        bits = (bits + ((bits >> dropped) & 1) + ((1 << (dropped - 1)) - 1)) & (-1 << dropped);
    }
    if to.exponent < exponent {
        let [bias, reach] = [exponent, to.exponent].map(|width| (1_i64 << (width - 1)) - 1);
        let (sign, infinity) = (bits & (-1 << (exponent + mantissa)), (2 * bias + 1) << mantissa);
        let stored = (bits & infinity) >> mantissa;
        bits = bits.unless(stored.is("gt", bias + reach), sign | infinity).unless(stored.is("le", bias - reach), sign);
    }
    bits.bitcast(&x.ty()).unless(x.is_nan(), x)
}
