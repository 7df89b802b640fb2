//! OpenMP's loops, as `--convert-scf-to-openmp` prints them.
//!
//! A region of `omp.parallel` runs once, as for a team of one thread. The loops that the team would share are parallel
//! loops like scf's.

mod syntax;

use super::families::{verify_block, verify_terminator};
use super::scf::parallel::verify_counters;
use super::{OpDef, Position};
use crate::diagnostics::Result;
use crate::ir::{Attr, BlockRef, OpRef, Type, ValueRef, types_of};
use crate::lir::{Access, IntCond, Op, Value, Values};
use crate::lower::{Cx, Lower, ParallelLoop, Reduction};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("omp.parallel", syntax::parallel, verify_parallel, lower_parallel).regions(1),
    OpDef::custom("omp.wsloop", syntax::wsloop, verify_wsloop, lower_wsloop).regions(1).open_ended(),
    // The `omp.wsloop` around it lowers it.
    OpDef::new("omp.loop_nest", syntax::loop_nest, verify_loop_nest, Lower::Nothing).regions(1),
    OpDef::new("omp.declare_reduction", syntax::declaration, verify_declaration, Lower::Nothing)
        .any_regions()
        .isolated(),
    OpDef::new("omp.barrier", syntax::bare, verify_bare, Lower::Nothing),
    OpDef::new("omp.terminator", syntax::bare, verify_bare, Lower::Nothing).at(Position::Last),
    OpDef::new("omp.yield", syntax::results, verify_yield, Lower::Nothing).at(Position::Last),
];

/// The positions of the regions of `omp.declare_reduction`. The others serve atomics and reductions by reference.
const INIT: usize = 1;
const COMBINER: usize = 2;

fn verify_bare(op: OpRef<'_>) -> Result<()> {
    op.fixed_operands::<0>()?;
    op.expect_no_results()
}

fn verify_yield(op: OpRef<'_>) -> Result<()> {
    verify_terminator(op, &["omp.loop_nest", "omp.declare_reduction"])
}

fn verify_declaration(op: OpRef<'_>) -> Result<()> {
    verify_bare(op)?;
    op.str_attr("sym_name")?;
    let ty = op.type_attr("type")?;
    let has_region = |number| op.region(number).is_ok_and(|region| region.entry().is_some());
    // `alloc` and `cleanup`
    if has_region(0) || has_region(4) {
        return Err(op.unsupported("a reduction by reference"));
    }
    verify_block(op.body(INIT)?, [ty], "omp.yield", [ty])?;
    verify_block(op.body(COMBINER)?, [ty, ty], "omp.yield", [ty])
}

fn refuse_clauses(op: OpRef<'_>, clauses: &[(&str, &[ValueRef<'_>])]) -> Result<()> {
    let used = clauses.iter().find(|(_, operands)| !operands.is_empty());
    used.map_or(Ok(()), |(name, _)| Err(op.unsupported(format!("the clause `{name}` of `{}`", op.name()))))
}

fn verify_parallel(op: OpRef<'_>) -> Result<()> {
    let [allocate, _, condition, threads, private, reduced] = op.segments()?;
    refuse_clauses(op, &[("allocate", &allocate), ("private", &private), ("reduction", &reduced)])?;
    op.expect_no_results()?;
    condition.iter().try_for_each(|condition| condition.expect(&Type::int(1)))?;
    threads.iter().try_for_each(|threads| threads.expect_that(is_counter, "an integer"))?;
    let entry = op.region(0)?.entry().ok_or_else(|| op.invalid("needs a body"))?;
    op.expect_count("block argument", entry.arguments().len(), 0)?;
    let mut exits =
        op.region(0)?.blocks().filter_map(BlockRef::last_op).filter(|last| last.successors().next().is_none());
    let is_own = |last: OpRef<'_>| matches!(last.name(), "omp.terminator" | "llvm.unreachable");
    op.require(exits.all(is_own), "can be left only by `omp.terminator`")
}

fn is_counter(ty: &Type) -> bool {
    ty.is_int() || *ty == Type::Index
}

fn lower_parallel(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    cx.allocation_scope(|cx| cx.region(op.region(0)?, &[], Vec::new())).map(drop)
}

/// A variable that a loop reduces into.
struct Reduced<'a> {
    pointer: ValueRef<'a>,
    declaration: OpRef<'a>,
    ty: &'a Type,
}

fn reductions(op: OpRef<'_>) -> Result<Vec<Reduced<'_>>> {
    let [.., pointers, _] = op.segments::<7>()?;
    let names = op.attr("reduction_syms").and_then(Attr::as_array).unwrap_or_default();
    op.expect_count("reduction", names.len(), pointers.len())?;
    let reduced = |(pointer, name)| {
        let declaration = op.resolve("reduction_syms", name)?;
        op.require(
            declaration.name() == "omp.declare_reduction",
            "needs an `omp.declare_reduction` for each reduction",
        )?;
        Ok(Reduced { pointer, declaration, ty: declaration.type_attr("type")? })
    };
    pointers.into_iter().zip(names).map(reduced).collect()
}

fn verify_wsloop(op: OpRef<'_>) -> Result<()> {
    let [allocate, _, linear, _, private, pointers, _] = op.segments()?;
    refuse_clauses(op, &[("allocate", &allocate), ("linear", &linear), ("private", &private)])?;
    op.expect_no_results()?;
    if op
        .attr("reduction_byref")
        .is_some_and(|flags| flags.as_ints().is_none_or(|flags| flags.iter().any(|&it| it != 0)))
    {
        return Err(op.unsupported("a reduction by reference"));
    }
    for Reduced { pointer, ty, .. } in reductions(op)? {
        pointer.expect_that(|ty| matches!(ty, Type::Pointer(_)), "a pointer")?;
        if matches!(ty, Type::MemRef(_) | Type::UnrankedMemRef(_) | Type::Tensor(_) | Type::UnrankedTensor(_)) {
            return Err(op.unsupported(format!("a reduction of `{ty}`")));
        }
    }
    op.expect_types("block argument", &op.body(0)?.arguments(), types_of(&pointers))?;
    loop_nest_in(op).map(drop)
}

/// Before MLIR 20 a terminator followed it.
fn loop_nest_in(wsloop: OpRef<'_>) -> Result<OpRef<'_>> {
    let mut ops = wsloop.body(0)?.ops().filter(|op| op.name() != "omp.terminator");
    let only = ops.next().filter(|only| only.name() == "omp.loop_nest" && ops.next().is_none());
    only.ok_or_else(|| wsloop.invalid("needs one `omp.loop_nest` as its body"))
}

fn verify_loop_nest(op: OpRef<'_>) -> Result<()> {
    op.expect_parent(&["omp.wsloop"])?;
    op.expect_no_results()?;
    let counters = op.region(0)?.entry().ok_or_else(|| op.invalid("needs a body"))?.arguments();
    verify_counters(op, counters.len())?;
    op.require(!counters.is_empty(), "needs at least one counter")?;
    let fits = |ty: &Type| matches!(ty, Type::Int(int) if int.bits <= 64) || *ty == Type::Index;
    counters.iter().try_for_each(|counter| counter.expect_that(fits, "an integer of at most 64 bits"))?;
    op.expect_types("bound", &op.operands(), types_of(&counters).repeat(3))?;
    op.require((1..=counters.len()).contains(&collapsed(op)?), "needs to collapse some of its own loops")?;
    let mut exits =
        op.region(0)?.blocks().filter_map(BlockRef::last_op).filter(|last| last.successors().next().is_none());
    let is_own =
        |last: OpRef<'_>| last.name() == "omp.yield" && last.operands().is_empty() || last.name() == "llvm.unreachable";
    op.require(exits.all(is_own), "can be left only by an `omp.yield` without operands")
}

fn collapsed(nest: OpRef<'_>) -> Result<usize> {
    if nest.has_attr("collapse_num_loops") { Ok(nest.int_attr("collapse_num_loops")? as usize) } else { Ok(1) }
}

/// Whether the source is sure to have a team for this loop, and no memory that each member has for itself.
fn is_shared(wsloop: OpRef<'_>) -> Result<bool> {
    let Some(team) = wsloop.ancestors().find(|outer| outer.name() == "omp.parallel") else { return Ok(false) };
    let [_, _, condition, threads, ..] = team.segments::<6>()?;
    let has_team = condition.iter().all(|condition| condition.constant_int().is_some_and(|holds| holds != 0))
        && threads.iter().all(|threads| threads.constant_int().is_some_and(|threads| threads > 1));
    let mut others = team.region(0)?.blocks().flat_map(BlockRef::ops).filter(|op| !op.name().starts_with("omp."));
    let may_give_memory =
        |op: OpRef<'_>| op.regions().len() > 0 || op.results().iter().any(|result| !result.ty().is_number());
    Ok(has_team && !wsloop.has_attr("ordered") && !others.any(may_give_memory))
}

/// Each piece of the loop has private variables, which start from their reductions' `init`.
fn lower_wsloop(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (nest, reduced) = (loop_nest_in(op)?, reductions(op)?);
    let counters = nest.region(0)?.block(0).arguments();
    let (operands, rank) = (cx.indices(&nest.operands()), counters.len());
    let of_axis =
        |axis| Axis::new(cx, [0, 1, 2].map(|list| operands[list * rank + axis]), nest.has_attr("loop_inclusive"));
    let axes: Vec<_> = (0..rank).map(of_axis).collect();

    let (mut originals, mut neutral) = (Values::new(), Values::new());
    for Reduced { pointer, declaration, ty } in &reduced {
        cx.expect_supported(op, ty)?;
        let original = cx.load(ty, &Access::raw(cx.one(*pointer), 0));
        neutral.extend(cx.block(declaration.body(INIT)?, &original)?);
        originals.extend(original);
    }
    let combine = |cx: &mut Cx<'_>, mut totals: &[Value], mut terms: &[Value]| {
        let mut next = Values::new();
        for Reduced { declaration, ty, .. } in &reduced {
            let (total, term) = (take(cx, &mut totals, ty), take(cx, &mut terms, ty));
            next.extend(cx.block(declaration.body(COMBINER)?, &[total, term].concat())?);
        }
        Ok(next)
    };

    let source = ParallelLoop {
        op: nest,
        bounds: &Vec::from_iter(axes.iter().map(|axis| axis.bounds)),
        parallel: if is_shared(op)? { collapsed(nest)? } else { 0 },
        inits: &neutral,
        reduction: Some(Reduction { neutral: neutral.clone(), combine: &combine }),
    };
    let totals = cx.parallel_loop(source, |cx, numbers, mut carried| {
        let mut cells = Vec::new();
        for (Reduced { ty, .. }, pointer) in reduced.iter().zip(op.body(0)?.arguments()) {
            let bytes = cx.layouts.size(ty) as u32;
            let (cell, parts) = (cx.b.slot(bytes, 16), take(cx, &mut carried, ty));
            cx.store(ty, parts, &Access::raw(cell, 0));
            cx.define(pointer, &[cell]);
            cells.push((*ty, cell));
        }
        let counter = |((axis, &number), counter): ((&Axis, &Value), &ValueRef<'_>)| {
            let wide = axis.counter(cx, number);
            cx.narrow_exactly(wide, cx.layouts.scalar(counter.ty()))
        };
        let counters: Values = axes.iter().zip(numbers).zip(&counters).map(counter).collect();
        cx.yielding_scope(nest, |cx| cx.region(nest.region(0)?, &counters, Vec::new()))?;
        Ok(cells.into_iter().flat_map(|(ty, cell)| cx.load(ty, &Access::raw(cell, 0))).collect())
    })?;

    let results = combine(cx, &originals, &totals)?;
    let mut results = &results[..];
    for Reduced { pointer, ty, .. } in &reduced {
        let parts = take(cx, &mut results, ty);
        cx.store(ty, parts, &Access::raw(cx.one(*pointer), 0));
    }
    Ok(())
}

/// The parts of the next value of a list.
fn take<'v>(cx: &Cx<'_>, parts: &mut &'v [Value], ty: &Type) -> &'v [Value] {
    parts.split_off(..cx.layouts.parts(ty).len()).unwrap_or_default()
}

/// One loop of a nest. OpenMP's may count down, and may include their bound.
struct Axis {
    bounds: [Value; 3],
    /// The source's first counter and its step, if `bounds` only number the iterations.
    numbered: Option<[Value; 2]>,
}

impl Axis {
    fn new(cx: &mut Cx<'_>, [first, last, step]: [Value; 3], is_inclusive: bool) -> Self {
        let b = &mut cx.b;
        if !is_inclusive && b.signed(step).is_some_and(|step| step > 0) {
            return Self { bounds: [first, last, step], numbered: None };
        }
        let goes_down = b.with(Op::Cmp(IntCond::Lt), step, 0);
        let (low, high, stride) = (b.select(goes_down, last, first), b.select(goes_down, first, last), b.abs(step));
        let trips = if is_inclusive {
            let (span, is_entered) = (b.sub(high, low), b.cmp(IntCond::Le, low, high));
            let after_first = b.apply(Op::DivU, &[span, stride]);
            let (all, none) = (b.with(Op::Add, after_first, 1), b.i64(0));
            b.select(is_entered, all, none)
        } else {
            b.trip_count([low, high, stride])
        };
        Self { bounds: [b.i64(0), trips, b.i64(1)], numbered: Some([first, step]) }
    }

    fn counter(&self, cx: &mut Cx<'_>, number: Value) -> Value {
        let Some([first, step]) = self.numbered else { return number };
        let distance = cx.b.mul(number, step);
        cx.b.add(first, distance)
    }
}
