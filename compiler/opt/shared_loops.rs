//! Loops that the source calls parallel, as tasks for the pool.
//!
//! This comes before all else that the optimiser does, which takes loops for sequential and would give all iterations
//! one temporary. A loop whose independence can be proved is left to the schedules, which share it after tiling it.

use rustc_hash::FxHashSet;

use super::analysis::Roots;
use super::form::is_parallel_nest;
use super::outline::free_variables;
use crate::lir::{
    Access, Build, Builder, Definition, Expr, FEWEST_SHARED_CYCLES, Function, Grid, Item, ItemId, Job, Kind, Linkage,
    Op, Program, Rewrite, Rewriter, Signature, Stmt, Symbol, Type, Value, ValueTable, Values, context_layout,
};

/// Estimates, in cycles. The source has asked for threads, so code that cannot be seen counts as worth them.
const UNKNOWN_CODE: i64 = FEWEST_SHARED_CYCLES;
const ROUTINE: i64 = 40;
const UNKNOWN_TRIPS: i64 = 64;

/// Takes out every `Kind::Independent`. `has_schedules` tells whether `optimize` follows.
pub(crate) fn share_loops(program: &mut Program, has_schedules: bool) {
    let is_mark = &mut |stmt: &Stmt| stmt.kind == Kind::Independent;
    let marked = program.functions().filter(|(_, function)| function.body.stmts.iter().any(|stmt| stmt.any(is_mark)));
    for item in marked.map(|(item, _)| item).collect::<Vec<_>>() {
        let Definition::Function(function) = &program.items[item].definition else { continue };
        let (roots, mut tasks) = (Roots::of(function, program), Vec::new());
        let sharer = Sharer {
            r: Rewriter::new(&function.values),
            program,
            function,
            roots: has_schedules.then_some(&roots),
            // The code of a function with a section of its own has to lie there.
            may_share: program.attributes[item].section.is_none(),
            tasks: &mut tasks,
        };
        program.items[item].definition = Definition::Function(sharer.run(function));
        for (number, task) in tasks.into_iter().enumerate() {
            let Item { name, place, .. } = &program.items[item];
            let (name, definition) = (format!("{name}.task{number}").into(), Definition::Function(task));
            program.items.push(Item { name, linkage: Linkage::Local, place: *place, definition });
        }
    }
}

struct Sharer<'f> {
    r: Rewriter<'f>,
    program: &'f Program,
    function: &'f Function,
    /// With these, loops that can be proved parallel are left alone.
    roots: Option<&'f Roots>,
    may_share: bool,
    /// They will be the program's next items.
    tasks: &'f mut Vec<Function>,
}

impl Build for Sharer<'_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.r.b
    }
}

impl<'f> Rewrite<'f> for Sharer<'f> {
    fn rewriter(&mut self) -> &mut Rewriter<'f> {
        &mut self.r
    }

    fn stmt(&mut self, stmt: &'f Stmt) -> Values {
        if stmt.kind == Kind::Independent {
            return Values::new();
        }
        if !self.may_share || !is_marked(stmt) {
            return self.copy(stmt);
        }
        let is_proved = self.roots.is_some_and(|roots| is_parallel_nest(self.function, roots, stmt));
        let captured = free_variables(stmt, self.r.old);
        let outside: FxHashSet<_> = captured.iter().copied().collect();
        let cycles = self.cycles(stmt, &outside);
        if is_proved || self.r.b.signed(cycles).is_some_and(|cycles| cycles < FEWEST_SHARED_CYCLES) {
            self.may_share = false;
            let results = self.copy(stmt);
            self.may_share = true;
            return results;
        }
        self.share(&marked_chain(stmt, &outside), captured, cycles);
        Values::new()
    }
}

impl<'f> Sharer<'f> {
    fn share(&mut self, loops: &[&'f Stmt], mut captured: Vec<Value>, cycles: Value) {
        let values = self.r.old;
        captured.retain(|&value| !values.is_constant(value));
        captured.sort();
        captured.dedup();
        // The task takes addresses itself, so that it knows constants and globals for what they are.
        let (addresses, captured): (Vec<_>, Vec<_>) =
            captured.into_iter().partition(|&value| matches!(values.expr(value), Some(Expr::Address(_))));
        let (offsets, bytes) = context_layout(captured.iter().map(|&value| values.ty(value)));

        let mut r = Rewriter::new(values);
        r.b.place = loops[0].place;
        let [context, _, first, end] = [(); 4].map(|()| r.b.param(0, Type::I64));
        for (&value, &offset) in captured.iter().zip(&offsets) {
            let loaded = r.b.load(values.ty(value), Access::raw(context, offset));
            r.set(value, loaded);
        }
        for address in addresses {
            let own = r.copy_expr(address);
            r.set(address, own);
        }
        let grid = grid_of(&mut r, loops);
        let mut task = Task { r, loops, grid, units: [first, end], counters: Values::new() };
        task.stmt(loops[0]);
        let fine = task.r.b.zero(Type::I32);
        let item = ItemId::from_u32((self.program.items.len() + self.tasks.len()) as u32);
        self.tasks.push(task.r.b.finish(Signature::of_task(), &[fine]));

        let context = self.r.b.slot(bytes, 16);
        for (value, offset) in captured.into_iter().zip(offsets) {
            let value = self.r.get(value);
            self.r.b.store(value, Access::raw(context, offset));
        }
        let units = grid_of(&mut self.r, loops).units(&mut self.r.b);
        let (task, none) = (self.r.b.address(Symbol::Item(item)), self.r.b.i64(0));
        self.r.b.share(Job { task, context, units, cycles, scratch: none, scratch_bytes: none });
    }

    /// An estimate, from the values that are known `outside` the loop.
    fn cycles(&mut self, stmt: &Stmt, outside: &FxHashSet<Value>) -> Value {
        let mut body = self.r.b.i64(own_cycles(self.program, self.r.old, stmt));
        for inner in stmt.blocks.iter().flat_map(|block| &block.stmts) {
            let inner = self.cycles(inner, outside);
            body = self.r.b.add(body, inner);
        }
        let trips = match stmt.as_for() {
            Some(source) if source.bounds.iter().all(|bound| outside.contains(bound)) => {
                let bounds = source.bounds.map(|bound| self.r.get(bound));
                trip_count(&mut self.r.b, bounds)
            }
            _ if stmt.may_repeat() => self.r.b.i64(UNKNOWN_TRIPS),
            _ => return body,
        };
        let all = self.r.b.capped_product(body, trips);
        self.r.b.with(Op::MinU, all, 1 << 40)
    }
}

/// The step of a loop that is never reached may be zero.
fn trip_count(b: &mut Builder, [lower, upper, step]: [Value; 3]) -> Value {
    let step = b.with(Op::MaxS, step, 1);
    b.trip_count([lower, upper, step])
}

fn own_cycles(program: &Program, values: &ValueTable, stmt: &Stmt) -> i64 {
    let is_long = |stmt: &Stmt| stmt.may_repeat() || matches!(stmt.kind, Kind::Call(..));
    match &stmt.kind {
        Kind::Call(Some(Symbol::Item(callee)), _)
            if let Definition::Function(callee) = &program.items[*callee].definition
                && !callee.body.stmts.iter().any(|stmt| stmt.any(&mut |stmt| is_long(stmt))) =>
        {
            ROUTINE
        }
        Kind::Call(..) => UNKNOWN_CODE,
        Kind::Let if matches!(values.applied(stmt.results[0]), Some((Op::Math(_), _))) => ROUTINE,
        Kind::Alloc { .. } | Kind::Copy | Kind::Clear | Kind::Atomic(..) | Kind::CompareSwap(_) => ROUTINE,
        _ => 1,
    }
}

fn is_marked(stmt: &Stmt) -> bool {
    stmt.as_for().is_some_and(|source| {
        let is_own_mark = |last: &Stmt| last.kind == Kind::Independent && last.args[0] == source.counter;
        source.inits.is_empty() && source.body.stmts.last().is_some_and(is_own_mark)
    })
}

/// The loop, and the marked ones that make a perfect nest with it.
fn marked_chain<'s>(outermost: &'s Stmt, outside: &FxHashSet<Value>) -> Vec<&'s Stmt> {
    let only_inner = |outer: &&'s Stmt| {
        let mut effects =
            outer.blocks[0].stmts.iter().filter(|stmt| !matches!(stmt.kind, Kind::Let | Kind::Independent));
        let inner = effects.next().filter(|inner| is_marked(inner) && effects.next().is_none())?;
        Some(inner).filter(|inner| inner.args.iter().all(|bound| outside.contains(bound)))
    };
    std::iter::successors(Some(outermost), only_inner).collect()
}

fn grid_of(r: &mut Rewriter, loops: &[&Stmt]) -> Grid {
    let side = |stmt: &&Stmt| {
        let [lower, upper, step] = [0, 1, 2].map(|at| r.get(stmt.args[at]));
        [lower, upper, r.b.with(Op::MaxS, step, 1)]
    };
    let sides: Vec<_> = loops.iter().map(side).collect();
    Grid::new(&mut r.b, sides)
}

/// Copies the loops with their bounds clipped to some units.
struct Task<'f, 't> {
    r: Rewriter<'f>,
    loops: &'t [&'f Stmt],
    grid: Grid,
    units: [Value; 2],
    /// Those of the shared loops that are open.
    counters: Values,
}

impl Build for Task<'_, '_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.r.b
    }
}

impl<'f> Rewrite<'f> for Task<'f, '_> {
    fn rewriter(&mut self) -> &mut Rewriter<'f> {
        &mut self.r
    }

    fn stmt(&mut self, stmt: &'f Stmt) -> Values {
        if stmt.kind == Kind::Independent {
            return Values::new();
        }
        if !self.loops.get(self.counters.len()).is_some_and(|&next| std::ptr::eq(next, stmt)) {
            return self.copy(stmt);
        }
        let [lower, upper] = self.grid.clip(&mut self.r.b, &self.counters, self.units);
        let step = self.r.get(stmt.args[2]);
        self.for_loop([lower, upper, step], &[], |task, counter, _| {
            task.counters.push(counter);
            let yields = task.inner_block(&stmt.blocks[0], &[counter]);
            task.counters.pop();
            yields
        })
    }
}
