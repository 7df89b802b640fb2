//! Intrinsics that combine the lanes of a vector.

use super::intrinsics::intrinsic;
use super::verify_types;
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::arith::combiner::Combiner::{self, OfNumbers, Plain};
use crate::ir::{OpRef, Type};
use crate::lir::{Builder, Op, Value};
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
    floats::<2>("llvm.intr.vector.reduce.fadd", Formula(|b, x| accumulate(b, x, Op::FAdd))),
    floats::<2>("llvm.intr.vector.reduce.fmul", Formula(|b, x| accumulate(b, x, Op::FMul))),
];

const fn integers(name: &'static str, lower: Lower) -> OpDef {
    intrinsic(name, |op| verify_reduction::<1>(op, Type::is_int, "an integer"), lower)
}

const fn floats<const N: usize>(name: &'static str, lower: Lower) -> OpDef {
    intrinsic(name, |op| verify_reduction::<N>(op, Type::is_float, "a float"), lower)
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
