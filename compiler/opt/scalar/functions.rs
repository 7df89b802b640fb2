use crate::lir::{Op, Scalar};
pub(crate) fn is_inlined(op: Op, scalar: Scalar) -> bool {
    scalar == Scalar::F32 && matches!(op, Op::Math(name) if ["exp", "log", "tanh", "erf"].contains(name.0))
}
