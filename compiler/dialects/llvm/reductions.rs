//! Intrinsics that combine the lanes of a vector.

use super::intrinsics::intrinsic;
use super::verify_types;
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::arith::combiner::Combiner::{self, OfNumbers, Plain};
use crate::ir::{OpRef, Type};
use crate::lir::{Builder, IntCond, Op, Value};
use crate::lower::Lower::{self, Formula};

pub(super) const OPS: &[OpDef] = &[
    integers("llvm.intr.vector.reduce.add", Formula(|b, x| reduce(b, x, Plain(Op::Add)))),
    integers("llvm.intr.vector.reduce.mul", Formula(|b, x| reduce(b, x, Plain(Op::Mul)))),
    integers("llvm.intr.vector.reduce.and", Formula(|b, x| reduce(b, x, Plain(Op::And)))),
    integers("llvm.intr.vector.reduce.or", Formula(|b, x| reduce(b, x, Plain(Op::Or)))),
    integers("llvm.intr.vector.reduce.xor", Formula(|b, x| reduce(b, x, Plain(Op::Xor)))),
    integers("llvm.intr.vector.reduce.smax", Formula(|b, x| reduce(b, x, Plain(Op::MaxS)))),
    integers("llvm.intr.vector.reduce.smin", Formula(|b, x| reduce(b, x, Plain(Op::MinS)))),
    integers("llvm.intr.vector.reduce.umax", Formula(|b, x| reduce(b, x, Plain(Op::MaxU)))),
    integers("llvm.intr.vector.reduce.umin", Formula(|b, x| reduce(b, x, Plain(Op::MinU)))),
    floats::<1>("llvm.intr.vector.reduce.fmax", Formula(|b, x| reduce(b, x, OfNumbers(Op::FMax)))),
    floats::<1>("llvm.intr.vector.reduce.fmin", Formula(|b, x| reduce(b, x, OfNumbers(Op::FMin)))),
    floats::<1>("llvm.intr.vector.reduce.fmaximum", Formula(|b, x| reduce(b, x, Plain(Op::FMax)))),
    floats::<1>("llvm.intr.vector.reduce.fminimum", Formula(|b, x| reduce(b, x, Plain(Op::FMin)))),
    floats::<1>("llvm.intr.vector.reduce.fmaximumnum", Formula(|b, x| reduce(b, x, OfNumbers(Op::FMax)))),
    floats::<1>("llvm.intr.vector.reduce.fminimumnum", Formula(|b, x| reduce(b, x, OfNumbers(Op::FMin)))),
    floats::<2>("llvm.intr.vector.reduce.fadd", Formula(|b, x| accumulate(b, x, Op::FAdd))),
    floats::<2>("llvm.intr.vector.reduce.fmul", Formula(|b, x| accumulate(b, x, Op::FMul))),
    predicated::<false>("llvm.intr.vp.reduce.add", |b, x| reduce_some(b, x, Plain(Op::Add))),
    predicated::<false>("llvm.intr.vp.reduce.mul", |b, x| reduce_some(b, x, Plain(Op::Mul))),
    predicated::<false>("llvm.intr.vp.reduce.and", |b, x| reduce_some(b, x, Plain(Op::And))),
    predicated::<false>("llvm.intr.vp.reduce.or", |b, x| reduce_some(b, x, Plain(Op::Or))),
    predicated::<false>("llvm.intr.vp.reduce.xor", |b, x| reduce_some(b, x, Plain(Op::Xor))),
    predicated::<false>("llvm.intr.vp.reduce.smax", |b, x| reduce_some(b, x, Plain(Op::MaxS))),
    predicated::<false>("llvm.intr.vp.reduce.smin", |b, x| reduce_some(b, x, Plain(Op::MinS))),
    predicated::<false>("llvm.intr.vp.reduce.umax", |b, x| reduce_some(b, x, Plain(Op::MaxU))),
    predicated::<false>("llvm.intr.vp.reduce.umin", |b, x| reduce_some(b, x, Plain(Op::MinU))),
    predicated::<true>("llvm.intr.vp.reduce.fadd", |b, x| reduce_some(b, x, Plain(Op::FAdd))),
    predicated::<true>("llvm.intr.vp.reduce.fmul", |b, x| reduce_some(b, x, Plain(Op::FMul))),
    predicated::<true>("llvm.intr.vp.reduce.fmax", |b, x| reduce_some(b, x, OfNumbers(Op::FMax))),
    predicated::<true>("llvm.intr.vp.reduce.fmin", |b, x| reduce_some(b, x, OfNumbers(Op::FMin))),
    predicated::<true>("llvm.intr.vp.reduce.fmaximum", |b, x| reduce_some(b, x, Plain(Op::FMax))),
    predicated::<true>("llvm.intr.vp.reduce.fminimum", |b, x| reduce_some(b, x, Plain(Op::FMin))),
];

const fn integers(name: &'static str, lower: Lower) -> OpDef {
    intrinsic(name, |op| verify_reduction::<1>(op, Type::is_int, "an integer"), lower)
}

const fn floats<const N: usize>(name: &'static str, lower: Lower) -> OpDef {
    intrinsic(name, |op| verify_reduction::<N>(op, Type::is_float, "a float"), lower)
}

const fn predicated<const FLOATS: bool>(name: &'static str, formula: fn(&mut Builder, &[Value]) -> Value) -> OpDef {
    intrinsic(name, verify_predicated::<FLOATS>, Formula(formula))
}

/// The operands are where to start, the vector, a mask, and how many lanes to look at.
fn verify_predicated<const FLOATS: bool>(op: OpRef<'_>) -> Result<()> {
    verify_types(op)?;
    let vector = op.operand(1)?;
    let (element, mask) = (&vector.vector_type()?.element, vector.ty().with_scalar(Type::I1));
    op.require(if FLOATS { element.is_float() } else { element.is_int() }, format_args!("cannot combine `{element}`"))?;
    op.expect_types("operand", &op.operands(), [element, vector.ty(), &mask, &Type::I32])?;
    op.expect_result(element)
}

/// The last of `N` operands is the vector, and one before it is where to start.
fn verify_reduction<const N: usize>(op: OpRef<'_>, test: fn(&Type) -> bool, wanted: &str) -> Result<()> {
    verify_types(op)?;
    let (operands, result) = (op.fixed_operands::<N>()?, op.result()?);
    result.expect_that(test, wanted)?;
    result.expect(&operands[N - 1].vector_type()?.element)?;
    operands[..N - 1].iter().try_for_each(|start| start.expect(result.ty()))
}

fn reduce(b: &mut Builder, x: &[Value], combiner: Combiner) -> Value {
    b.reduce_lanes(x[0], |b, left, right| combiner.combine(b, left, right))
}

/// In order, unless the op's flags allow otherwise.
fn accumulate(b: &mut Builder, x: &[Value], op: Op) -> Value {
    let terms = if b.relax.regroup { vec![reduce(b, &x[1..], Plain(op))] } else { b.scalars(x[1]) };
    terms.into_iter().fold(x[0], |sum, term| b.apply(op, &[sum, term]))
}

fn reduce_some(b: &mut Builder, x: &[Value], combiner: Combiner) -> Value {
    (0..b.ty(x[1]).lanes()).fold(x[0], |sum, lane| {
        let (term, is_on) = (b.extract(x[1], lane), b.extract(x[2], lane));
        let is_within = b.with(Op::Cmp(IntCond::Above), x[3], lane as i64);
        let (counts, next) = (b.and(is_on, is_within), combiner.combine(b, sum, term));
        b.select(counts, next, sum)
    })
}
