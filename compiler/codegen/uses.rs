//! What the uses of a value let its instructions be. Only `-O2` asks.

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Emitter, Machine};
use crate::lir::{Expr, Function, Kind, Op, Stmt, Value, ValueTable};
use crate::target::Isa;

#[derive(Default)]
pub(super) struct Uses {
    /// How many uses of each value are not yet emitted.
    remaining: SecondaryMap<Value, u32>,
    /// The one user of a value, if a load of that value can do its work too.
    pub merged: FxHashMap<Value, Value>,
}

impl Uses {
    pub fn of(machine: &Machine, function: &Function) -> Self {
        let values = &function.values;
        let mut uses = Self::default();
        if machine.has_fast_allocator() {
            return uses;
        }
        function.body.stmts.iter().for_each(|stmt| stmt.each_use(values, &mut |value| uses.remaining[value] += 1));
        function.body.yields.iter().for_each(|&value| uses.remaining[value] += 1);
        function.body.walk(&mut |stmt| {
            let Kind::Let = stmt.kind else { return };
            let user = stmt.results[0];
            let operand = match values.expr(user) {
                Some(&Expr::Splat(scalar)) if machine.has_avx() => scalar,
                Some(Expr::Apply(Op::SignExtend | Op::ZeroExtend, args, _))
                    if matches!(values.ty(user).scalar.bits(), 32 | 64) =>
                {
                    args[0]
                }
                _ => return,
            };
            if uses.remaining[operand] == 1 {
                uses.merged.insert(operand, user);
            }
        });
        uses
    }

    /// The values from outside `stmt`, which comes next, that both it and later statements use.
    pub fn live_out(&self, values: &ValueTable, stmt: &Stmt) -> FxHashSet<Value> {
        let mut inside = FxHashMap::default();
        stmt.each_use(values, &mut |value| *inside.entry(value).or_insert(0) += 1);
        inside.into_iter().filter(|&(value, uses)| self.remaining[value] > uses).map(|(value, _)| value).collect()
    }

    pub fn count_emitted(&mut self, value: Value) {
        self.remaining[value] = self.remaining[value].saturating_sub(1);
    }
}

impl Emitter<'_> {
    /// Whether two operands that commute should be swapped. On x86-64 the result may have to
    /// overwrite the first, which takes a copy unless this is its last use.
    pub(super) fn is_better_swapped(&self, a: Value, b: Value) -> bool {
        let Some(hot) = self.hot.as_ref().filter(|_| self.machine.target.isa == Isa::X86_64) else { return false };
        // `None` unless the value dies here.
        let preference = |value: Value| {
            let emitted = self.emitted[value].expand().filter(|_| self.made_in[value].is_none())?;
            let is_carried = self.at.func.dfg.value_def(emitted).inst().is_none() && self.values.expr(value).is_none();
            // A carried value is best, as the result is likely to be its successor.
            (emitted.index() >= hot.start && self.uses.remaining[value] == 1).then_some(is_carried)
        };
        preference(b) > preference(a)
    }
}
