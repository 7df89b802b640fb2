//! How long the memref that a tensor lends has to last, and who frees it.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ir::{Aliases, Attr, Module, OpId, OpRef, ValueId, ValueRef};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Loan {
    /// It dominates all its aliases, so it is followed as tensors are.
    Followed,
    /// It leaves its block through control flow. It is a copy that lasts as an `alloca` would.
    Scoped,
    /// The program frees, returns or stores it, so it is a buffer of the program's own.
    GivenAway,
}

#[derive(Default)]
pub(super) struct Loans {
    /// Of each result of a `to_buffer`.
    pub kinds: FxHashMap<ValueId, Loan>,
    /// The results of `to_buffer` that a value may be, or be a view of.
    pub lenders: FxHashMap<ValueId, SmallVec<[ValueId; 1]>>,
}

impl Loans {
    pub fn of(module: &Module<'_>, functions: &[OpId]) -> Self {
        let mut loans = Self::default();
        if !module.ops.keys().any(|op| lends(module.op(op))) {
            return loans;
        }
        let (mut lent, mut consumed) = (Vec::new(), Vec::new());
        for &function in functions {
            module.op(function).walk(&mut |op| {
                lent.extend(op.result().ok().filter(|_| lends(op)));
                consumed.extend(consumed_operands(op).iter().map(|operand| operand.id));
            });
        }
        let aliases = Aliases::of(module, functions);
        let consumed = aliases.origins(consumed);
        for memref in lent {
            let loan = if aliases.is_returned(memref.id) || consumed.contains(&memref.id) {
                Loan::GivenAway
            } else if aliases.of_value(memref.id).all(|id| dominates(memref, ValueRef { id, ..memref })) {
                Loan::Followed
            } else {
                Loan::Scoped
            };
            loans.kinds.insert(memref.id, loan);
            for alias in aliases.of_value(memref.id).take_while(|&alias| alias == memref.id || loan == Loan::Followed) {
                loans.lenders.entry(alias).or_default().push(memref.id);
            }
        }
        loans
    }
}

fn lends(op: OpRef<'_>) -> bool {
    op.name() == "bufferization.to_buffer"
}

/// The operands that the op may free, or put where they cannot be followed.
fn consumed_operands(op: OpRef<'_>) -> Vec<ValueRef<'_>> {
    let calls_free = matches!(op.attr("callee"), Some(Attr::Symbol(path)) if &*path[0] == "free");
    match op.name() {
        "bufferization.dealloc" => {
            let [memrefs, conditions, _retained] = op.segments().unwrap_or_default();
            let freed =
                memrefs.into_iter().zip(conditions).filter(|(_, condition)| condition.constant_int() != Some(0));
            freed.map(|(memref, _)| memref).collect()
        }
        "linalg.yield" => op.operands(),
        _ if calls_free || matches!(op.verb(), "dealloc" | "realloc" | "store" | "global_store") => {
            op.operand(0).into_iter().collect()
        }
        _ => Vec::new(),
    }
}

/// It does unless `alias` lies outside the region of `memref`, or is an argument of a block there.
fn dominates(memref: ValueRef<'_>, alias: ValueRef<'_>) -> bool {
    let module = memref.op.module;
    let region = memref.block().map(|block| module.blocks[block.id].parent);
    let mut around = std::iter::successors(alias.block(), |block| block.op.block());
    let depth = around.position(|block| Some(module.blocks[block.id].parent) == region);
    depth.is_some_and(|depth| depth > 0 || alias.owning_block().is_none())
}
