//! Carried values whose updates may be regrouped.

use super::leaves::Leaves;
use super::tree::{Carried, Loop};
use crate::lir::{Expr, Op, ValueTable};

/// The operation that combines partial results of `carried`, if the loop does nothing with it but update it.
pub(super) fn combiner(terms: &ValueTable, nest: &Loop, carried: &Carried) -> Option<Op> {
    let own = Leaves::of([carried.param]);
    let others = nest.carried.iter().filter(|other| other.param != carried.param).map(|other| other.next);
    if own.are_used_by(terms, &nest.body) || own.reach(terms, others) {
        return None;
    }
    let (mut partial, mut found) = (carried.next, None);
    while partial != carried.param {
        let Expr::Apply(op, args, relax) = terms.expr(partial)? else { return None };
        let combine = match op {
            Op::Add | Op::Sub => Op::Add,
            Op::FAdd | Op::FSub if relax.regroup => Op::FAdd,
            Op::FMul if relax.regroup => Op::FMul,
            Op::Mul | Op::And | Op::Or | Op::Xor | Op::FMin | Op::FMax => *op,
            Op::MinS | Op::MinU | Op::MaxS | Op::MaxU => *op,
            _ => return None,
        };
        partial = match [0, 1].map(|side| own.reach(terms, [args[side]])) {
            [true, false] => args[0],
            [false, true] if combine == *op => args[1],
            _ => return None,
        };
        if *found.get_or_insert(combine) != combine {
            return None;
        }
    }
    found
}
