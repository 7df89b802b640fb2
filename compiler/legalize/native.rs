//! Which vector operations Cranelift has on each target. It panics at the others.

use crate::lir::{Expr, Op, Scalar, Value, ValueTable};
use crate::target::{Isa, Target};

/// Whether `op` works on whole registers like `args`, with lanes of the same width in its result.
pub(super) fn is_native(target: &Target, values: &ValueTable, op: Op, args: &[Value]) -> bool {
    let (lane, is_x86) = (values.ty(args[0]).scalar, target.isa == Isa::X86_64);
    match op {
        Op::Shl | Op::ShrS | Op::ShrU => matches!(values.expr(args[1]), Some(Expr::Splat(_))),
        Op::CountOnes => lane == Scalar::I8,
        // RISC-V has these, but they crash qemu 7.2, on which much code for it is tested.
        Op::FloatToSigned | Op::FloatToUnsigned | Op::Trunc if target.isa == Isa::Riscv64 => false,
        Op::FloatToSigned | Op::FloatToUnsigned => !(is_x86 && lane == Scalar::F64),
        Op::MulHighS | Op::MulHighU | Op::LeadingZeros | Op::TrailingZeros | Op::Math(_) => false,
        _ => !op.is_division(),
    }
}
