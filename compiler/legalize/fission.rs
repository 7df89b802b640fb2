//! Runs a loop several times, if it carries more vectors than there are registers.
//!
//! Code that was tiled for wider registers has such loops. One that only loads and computes gives
//! the same sums in several passes, each with some of the accumulators and none of them spilled.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::lir::{Build, Builder, Function, Kind, Rewrite, Rewriter, Stmt, Value, ValueTable, Values};
use crate::target::Target;

/// Registers that a loop needs beside its accumulators.
const OPERAND_REGISTERS: usize = 3;

/// One of the loops that take the place of another.
struct Pass {
    /// Positions among the carried values.
    carried: Vec<usize>,
    /// Positions among the statements of the body, in order.
    stmts: Vec<usize>,
}

pub(super) fn divide_loops(function: &Function, target: &Target) -> Option<Function> {
    let mut divides = |stmt: &Stmt| plan(&function.values, target, stmt).is_some();
    let is_needed = function.body.stmts.iter().any(|stmt| stmt.any(&mut divides));
    is_needed.then(|| Divider { r: Rewriter::new(&function.values), target }.run(function))
}

fn plan(values: &ValueTable, target: &Target, stmt: &Stmt) -> Option<Vec<Pass>> {
    let (body, registers) = (stmt.blocks.first().filter(|_| stmt.kind == Kind::For)?, target.float_registers());
    let (vectors, scalars): (Vec<_>, Vec<_>) =
        (0..stmt.results.len()).partition(|&at| values.ty(stmt.results[at]).is_vector());
    let is_crowded = vectors.len() + OPERAND_REGISTERS > registers;
    if !is_crowded || !body.stmts.iter().all(|stmt| matches!(stmt.kind, Kind::Let | Kind::Load(_))) {
        return None;
    }
    let makers: FxHashMap<_, _> = body.stmts.iter().enumerate().map(|(at, stmt)| (stmt.results[0], at)).collect();
    let params: FxHashMap<_, _> = body.params[1..].iter().copied().zip(0..).collect();
    // What the passes repeat may add half to the work.
    let mut budget = (body.stmts.len() + stmt.results.len()) * 3 / 2;
    let pass = |group: &[usize]| {
        let (carried, mut stmts, mut seen) = ([&scalars, group].concat(), Vec::new(), FxHashSet::default());
        let mut pending: Vec<Value> = carried.iter().map(|&at| body.yields[at]).collect();
        while let Some(value) = pending.pop() {
            if params.get(&value).is_some_and(|at| values.ty(value).is_vector() && !group.contains(at)) {
                return None;
            }
            if let Some(&at) = makers.get(&value).filter(|_| seen.insert(value)) {
                stmts.push(at);
                body.stmts[at].each_operand(values, |operand| pending.push(operand));
            }
        }
        budget = budget.checked_sub(stmts.len() + carried.len())?;
        stmts.sort_unstable();
        Some(Pass { carried, stmts })
    };
    let passes = vectors.len().div_ceil(registers / 2 + 1);
    vectors.chunks(vectors.len().div_ceil(passes)).map(pass).collect()
}

struct Divider<'f> {
    r: Rewriter<'f>,
    target: &'f Target,
}

impl Build for Divider<'_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.r.b
    }
}

impl<'f> Rewrite<'f> for Divider<'f> {
    fn rewriter(&mut self) -> &mut Rewriter<'f> {
        &mut self.r
    }

    fn stmt(&mut self, stmt: &'f Stmt) -> Values {
        let Some(passes) = plan(self.r.old, self.target, stmt) else { return self.copy(stmt) };
        let (args, body) = (self.r.get_all(&stmt.args), &stmt.blocks[0]);
        let mut results = Values::from_slice(&args[3..]);
        for Pass { carried, stmts } in passes {
            let inits: Values = carried.iter().map(|&at| args[3 + at]).collect();
            let finals = self.for_loop([args[0], args[1], args[2]], &inits, |pass, counter, params| {
                pass.r.set(body.params[0], counter);
                carried.iter().zip(params).for_each(|(&at, &param)| pass.r.set(body.params[1 + at], param));
                stmts.iter().for_each(|&at| pass.stmts(&body.stmts[at..=at]));
                pass.r.b.place = stmt.place;
                carried.iter().map(|&at| pass.r.get(body.yields[at])).collect()
            });
            carried.iter().zip(finals).for_each(|(&at, value)| results[at] = value);
        }
        results
    }
}
