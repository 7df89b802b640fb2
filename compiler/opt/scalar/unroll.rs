//! Unrolls the innermost scalar loops whose counting and branching are a large part of their time.

use crate::lir::{Build, Builder, ForLoop, Function, Kind, Op, Rewrite, Rewriter, Stmt, Value, ValueTable, Values};

/// A loop inside another goes altogether if it has at most so many trips, and statements in all of them.
const FEW_TRIPS: i64 = 16;
const FLAT_STATEMENTS: usize = 128;
/// A longer body hides the loop's own two instructions.
const SHORT_BODY: usize = 10;
const TIMES: i64 = 4;
/// Iterations in a call, below which the code is not repaid.
const HOT: i64 = 4096;

/// `None` if there is nothing to do.
pub(crate) fn unroll(function: &Function) -> Option<Function> {
    let mut chosen = Vec::new();
    choose(&function.body.stmts, &function.values, 1, &mut chosen);
    chosen.sort();
    (!chosen.is_empty()).then(|| Unroll { r: Rewriter::new(&function.values), chosen }.run(function))
}

/// Adds the counters of the loops to unroll among statements that may run `runs` times.
fn choose(stmts: &[Stmt], values: &ValueTable, runs: i64, chosen: &mut Vec<Value>) {
    for stmt in stmts {
        let trips = stmt.as_for().and_then(|source| values.trips(source.bounds));
        let runs_inside = if stmt.may_repeat() { runs.saturating_mul(trips.unwrap_or(HOT)) } else { runs };
        match stmt.as_for() {
            Some(source) if runs_inside >= HOT && pays(&source, values) => chosen.push(source.counter),
            // What stands in for a kernel whose guard has failed is rare.
            _ if stmt.kind == (Kind::If { rare: true }) => choose(&stmt.blocks[0].stmts, values, runs, chosen),
            _ => stmt.blocks.iter().for_each(|block| choose(&block.stmts, values, runs_inside, chosen)),
        }
    }
}

fn pays(source: &ForLoop<'_>, values: &ValueTable) -> bool {
    let is_quick = |stmt: &Stmt| match stmt.kind {
        Kind::Let if let Some((op, _)) = values.applied(stmt.results[0]) => {
            !op.is_division()
                && !matches!(op, Op::Math(_) | Op::FDiv | Op::Sqrt)
                && !values.ty(stmt.results[0]).is_vector()
        }
        Kind::Load(_) | Kind::Store(_) => !values.ty(stmt.accessed()).is_vector(),
        _ => false,
    };
    let size = source.body.stmts.len();
    let is_worth_it = match values.trips(source.bounds) {
        Some(trips @ ..=FEW_TRIPS) => trips as usize * size <= FLAT_STATEMENTS,
        Some(trips) => size <= SHORT_BODY && trips >= 8 * TIMES,
        // One that starts anywhere is often short, as the row of a sparse matrix is, or the rest of a vector loop. A
        // second loop for what is left over would then be one more branch to mispredict.
        None => size <= SHORT_BODY && values.is_constant(source.bounds[0]),
    };
    let has_small_step = values.signed(source.bounds[2]).is_some_and(|step| step <= i32::MAX.into());
    is_worth_it && has_small_step && source.body.stmts.iter().all(is_quick)
}

struct Unroll<'f> {
    r: Rewriter<'f>,
    /// Sorted.
    chosen: Vec<Value>,
}

impl Build for Unroll<'_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.r.b
    }
}

impl<'f> Rewrite<'f> for Unroll<'f> {
    fn rewriter(&mut self) -> &mut Rewriter<'f> {
        &mut self.r
    }

    fn stmt(&mut self, stmt: &'f Stmt) -> Values {
        let Some(source) = stmt.as_for().filter(|source| self.chosen.binary_search(&source.counter).is_ok()) else {
            return self.copy(stmt);
        };
        let (bounds, inits) = (source.bounds.map(|bound| self.r.get(bound)), self.r.get_all(source.inits));
        let [lower, upper, step] = bounds;
        if let Some(trips @ ..=FEW_TRIPS) = self.r.b.trips(bounds) {
            return self.iterations(&source, lower, trips, &inits);
        }
        let b = &mut self.r.b;
        let (trips, stride) = (b.trip_count(bounds), b.with(Op::Mul, step, TIMES));
        let rounds = b.with(Op::DivU, trips, TIMES);
        let distance = b.mul(rounds, stride);
        let middle = b.add(lower, distance);
        let carried = self.for_loop([lower, middle, stride], &inits, |pass, first, carried| {
            pass.iterations(&source, first, TIMES, carried)
        });
        self.for_loop([middle, upper, step], &carried, |pass, counter, carried| {
            pass.iterations(&source, counter, 1, carried)
        })
    }
}

impl<'f> Unroll<'f> {
    fn iterations(&mut self, source: &ForLoop<'f>, first: Value, count: i64, carried: &[Value]) -> Values {
        (0..count).fold(carried.into(), |carried: Values, number| {
            let step = self.r.get(source.bounds[2]);
            let distance = self.r.b.with(Op::Mul, step, number);
            let counter = self.r.b.add(first, distance);
            self.inner_block(source.body, &[&[counter], &carried[..]].concat())
        })
    }
}
