//! Carried values whose updates may be regrouped.

use super::terms::Variables;
use super::tree::{Carried, Loop};
use crate::lir::{Expr, Op, ValueTable};

/// Why partial results of a carried value cannot be combined.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Recurrence {
    /// It is a sum or a product of floats, whose rounding depends on the order.
    Rounding,
    /// The loop does more with it than update it by one associative operation.
    General,
}

/// The operation that combines partial results of `carried`.
pub(crate) fn combiner(terms: &ValueTable, nest: &Loop, carried: &Carried) -> Result<Op, Recurrence> {
    let own = Variables::of([carried.param]);
    let others = nest.carried.iter().filter(|other| other.param != carried.param).map(|other| other.next);
    if own.are_used_by(terms, &nest.body) || own.occur_in(terms, others) {
        return Err(Recurrence::General);
    }
    let mut partial = carried.next;
    let mut found = None;
    let mut rounds = false;
    while partial != carried.param {
        let Some(Expr::Apply(op, args, relax)) = terms.expr(partial) else { return Err(Recurrence::General) };
        let combine = match op {
            Op::Add | Op::Sub => Op::Add,
            Op::FAdd | Op::FSub => Op::FAdd,
            Op::Mul | Op::FMul | Op::And | Op::Or | Op::Xor | Op::FMin | Op::FMax => *op,
            Op::MinS | Op::MinU | Op::MaxS | Op::MaxU => *op,
            _ => return Err(Recurrence::General),
        };
        rounds |= matches!(combine, Op::FAdd | Op::FMul) && !relax.regroup;
        partial = match [args[0], args[1]].map(|arg| own.occur_in(terms, [arg])) {
            [true, false] => args[0],
            [false, true] if combine == *op => args[1],
            _ => return Err(Recurrence::General),
        };
        if *found.get_or_insert(combine) != combine {
            return Err(Recurrence::General);
        }
    }
    if rounds { Err(Recurrence::Rounding) } else { found.ok_or(Recurrence::General) }
}
