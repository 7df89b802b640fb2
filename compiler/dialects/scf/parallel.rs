//! `scf.parallel` and `scf.forall`.

use indexmap::IndexMap;

use super::loops::parse_carried;
use crate::bufferize::OnTensors;
use crate::diagnostics::Result;
use crate::dialects::arith::combiner::Combiner;
use crate::dialects::families::{verify_block, verify_terminator};
use crate::dialects::{OpDef, Position};
use crate::ir::{
    Attr, BlockId, BlockRef, Builder, Mixed, Module, OpId, OpRef, Origin, Type, ValueId, ValueRef, types_of,
};
use crate::limits;
use crate::lir::{self, Op, Value, Values};
use crate::lower::{Cx, IN_SEQUENCE, Lower, ParallelLoop, Reduction};
use crate::syntax::{Argument, Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("scf.parallel", parse_parallel, verify_parallel, lower_parallel).regions(1),
    OpDef::new("scf.reduce", parse_reduce, verify_reduce, Lower::Nothing)
        .any_regions()
        .at(Position::Anywhere)
        .on_tensors(OnTensors::Has(|op| Err(op.unsupported("a tensor in `scf.reduce`")))),
    OpDef::terminator("scf.reduce.return", |op| verify_terminator(op, &["scf.reduce"])),
    OpDef::custom("scf.forall", parse_forall, verify_forall, lower_forall)
        .regions(1)
        .on_tensors(OnTensors::Expands(expand_forall)),
    OpDef::new("scf.forall.in_parallel", parse_in_parallel, verify_in_parallel, Lower::Nothing)
        .any_regions()
        .at(Position::Last)
        .open_ended(),
];

/// `(%i, %j)`
pub fn parse_counters<'s>(p: &mut Parser<'s>) -> Result<Vec<Argument<'s>>> {
    p.list("(", ")", |p| p.operand().and_then(|name| p.skip_location().map(|()| (name, Type::Index))))
}

/// Each counter is one more level of nesting.
pub fn verify_counters(op: OpRef<'_>, counters: usize) -> Result<()> {
    if counters > limits::RANK { Err(op.unsupported(format!("over {} counters", limits::RANK))) } else { Ok(()) }
}

/// Bufferization takes every loop for sequential, and may have all its iterations work in the buffer of one tensor
/// from outside.
pub(crate) fn keep_tensor_loops_in_sequence(module: &mut Module<'_>) {
    let mut loops = Vec::new();
    let mut visit = |op: OpRef<'_>| {
        for tensor in op
            .operands()
            .into_iter()
            .filter(|operand| matches!(operand.ty(), Type::Tensor(_) | Type::UnrankedTensor(_)))
        {
            let home = tensor.block().map(|block| block.op.id);
            let crossed = op.ancestors().take_while(|outer| Some(outer.id) != home);
            let is_parallel = |outer: &OpRef<'_>| matches!(outer.verb(), "parallel" | "forall" | "loop_nest");
            loops.extend(crossed.filter(is_parallel).map(|outer| outer.id));
        }
    };
    module.top_ops().for_each(|top| top.walk(&mut visit));
    loops.into_iter().for_each(|op| module.ops[op].attrs.set(IN_SEQUENCE, Attr::Unit));
}

fn loop_bounds(lower: &[Value], upper: &[Value], steps: &[Value]) -> Vec<[Value; 3]> {
    (0..lower.len()).map(|axis| [lower[axis], upper[axis], steps[axis]]).collect()
}

/// `unsigned (%i) = (%lower) to (%upper) step (%step) init (%first) -> types { ... }`
fn parse_parallel(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    if p.eat("unsigned") {
        draft.attrs.set("unsignedCmp", Attr::Unit);
    }
    let (counters, mut sizes) = (parse_counters(p)?, Vec::new());
    for keyword in ["=", "to", "step"] {
        p.expect(keyword)?;
        let bounds = p.list("(", ")", Parser::operand)?;
        p.push_operands(draft, &bounds, &Type::Index)?;
        sizes.push(bounds.len());
    }
    let inits = if p.eat("init") { p.list("(", ")", Parser::operand)? } else { Vec::new() };
    draft.results = p.arrow_types()?;
    p.push_typed_operands(draft, &inits, &draft.results.clone())?;
    draft.set_segments(sizes.into_iter().chain([inits.len()]));
    p.region_ending_in(draft, &counters, "scf.reduce")?;
    p.attr_dict(draft)
}

/// Each value that the body gives to a reduction, with the block that combines it. Before
/// MLIR 18 each had an `scf.reduce` of its own.
fn reductions<'a>(body: BlockRef<'a>) -> Result<Vec<(ValueRef<'a>, BlockRef<'a>)>> {
    let of = |op: OpRef<'a>| op.operands().into_iter().enumerate().map(move |(at, value)| Ok((value, op.body(at)?)));
    body.ops().filter(|op| op.name() == "scf.reduce").flat_map(of).collect()
}

fn verify_parallel(op: OpRef<'_>) -> Result<()> {
    let ([lower, upper, steps, inits], body, results) = (op.segments()?, op.body(0)?, types_of(&op.results()));
    verify_counters(op, steps.len())?;
    op.require(!steps.is_empty(), "needs at least one counter")?;
    [&lower, &upper, &steps, &body.arguments()].iter().try_for_each(|list| op.expect_indices(list, steps.len()))?;
    op.require(steps.iter().all(|step| step.constant_int().is_none_or(|step| step > 0)), "needs positive steps")?;
    op.expect_types("initial value", &inits, results.iter().copied())?;
    if !body.terminator("scf.yield").is_ok_and(|last| last.operands().is_empty()) {
        body.terminator("scf.reduce")?;
    }
    let reduced: Vec<_> = reductions(body)?.into_iter().map(|(value, _)| value).collect();
    op.expect_types("reduction", &reduced, results)
}

/// Whether the region of a reduction uses a value of the loop's body.
fn reductions_need_iteration(body: BlockRef<'_>) -> bool {
    let is_of_body = |operand: &ValueRef<'_>| operand.block().is_some_and(|own| own.id == body.id);
    let mut needs = false;
    for reduce in body.ops().filter(|op| op.name() == "scf.reduce") {
        reduce.walk(&mut |op| needs |= op.operands().iter().any(is_of_body));
    }
    needs
}

fn lower_parallel(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let ([lower, upper, steps, inits], body) = (op.segments()?, op.body(0)?);
    let [lower, upper] =
        [lower, upper].map(|bounds| cx.indices(&bounds)).map(|bounds| in_signed_order(cx, op, &bounds));
    let bounds = loop_bounds(&lower, &upper, &cx.indices(&steps));
    let (reductions, mut inits) = (reductions(body)?, cx.get_all(&inits));
    let parts = inits.len();
    let reduce = |cx: &mut Cx<'_>, mut totals: &[Value], mut terms: &[Value]| {
        let mut next = Values::new();
        for &(value, combiner) in &reductions {
            let parts = ..cx.layouts.parts(value.ty()).len();
            let (total, term) =
                (totals.split_off(parts).unwrap_or_default(), terms.split_off(parts).unwrap_or_default());
            next.extend(cx.block(combiner, &[total, term].concat())?);
        }
        Ok(next)
    };
    // Where no neutral value is known, a flag after the totals tells whether they hold anything yet.
    let combine = |cx: &mut Cx<'_>, totals: &[Value], terms: &[Value]| {
        let (Some(&has_total), Some(&has_term)) = (totals.get(parts), terms.get(parts)) else {
            return reduce(cx, totals, terms);
        };
        let has_both = cx.b.and(has_total, has_term);
        let mut next = cx.try_branch(has_both, |cx, has_both| match has_both {
            true => reduce(cx, totals, terms),
            false => Ok((0..parts).map(|part| cx.b.select(has_total, totals[part], terms[part])).collect()),
        })?;
        next.push(cx.b.or(has_total, has_term));
        Ok(next)
    };
    let has_buffers =
        op.results().iter().any(|result| matches!(result.ty(), Type::MemRef(_) | Type::UnrankedMemRef(_)));
    // Pieces are joined after the loop, where no iteration's values are left.
    let has_pieces = cx.settings.parallel && parts > 0 && !has_buffers && !reductions_need_iteration(body);
    let reduction = has_pieces.then(|| {
        let neutral = neutral_values(cx, &reductions).unwrap_or_else(|| {
            let neutral = inits.iter().copied().chain([cx.b.bool(false)]).collect();
            inits.push(cx.b.bool(true));
            neutral
        });
        Reduction { neutral, combine: &combine }
    });

    let source = ParallelLoop { op, bounds: &bounds, parallel: bounds.len(), inits: &inits, reduction };
    let results = cx.parallel_loop(source, |cx, counters, carried| {
        let mut totals = cx.own_descriptors(&op.results(), &carried[..parts]);
        totals.extend_from_slice(&carried[parts..]);
        let counters: Values =
            in_signed_order(cx, op, counters).into_iter().map(|counter| cx.narrow_index(counter)).collect();
        // The reductions are part of the iteration, and may read what it has allocated.
        cx.yielding_scope(op, |cx| {
            cx.block(body, &counters)?;
            let mut terms: Values = reductions.iter().flat_map(|&(value, _)| cx.get(value)).collect();
            terms.extend(carried.get(parts).map(|_| cx.b.bool(true)));
            combine(cx, &totals, &terms)
        })
    })?;
    cx.define_results(op, &results[..parts])
}

/// If each combiner is one op of arith on the block's two arguments.
fn neutral_values(cx: &mut Cx<'_>, reductions: &[(ValueRef<'_>, BlockRef<'_>)]) -> Option<Values> {
    let mut values = Values::new();
    for (value, block) in reductions {
        let [only, last] = block.ops().collect::<Vec<_>>()[..] else { return None };
        let is_operand = |argument: &ValueRef<'_>| only.data().operands.contains(&argument.id);
        let is_plain = block.arguments().iter().all(is_operand) && last.data().operands[..] == only.data().results[..];
        let combiner = Combiner::of_op(only.name()).filter(|_| is_plain)?;
        let parts: Vec<lir::Type> = cx.layouts.parts(value.ty()).to_vec();
        values.extend(parts.into_iter().map(|ty| combiner.neutral(&mut cx.b, ty)));
    }
    Some(values)
}

/// Flipping the highest bit turns the order of an unsigned loop's indices into the signed one, and back.
fn in_signed_order(cx: &mut Cx<'_>, op: OpRef<'_>, indices: &[Value]) -> Values {
    let sign = if op.has_attr("unsignedCmp") { -1 << (cx.layouts.0.index_bits - 1) } else { 0 };
    indices.iter().map(|&index| cx.b.with(Op::Xor, index, sign)).collect()
}

/// `(%a, %b : type, type) { ... }, { ... }`, or the older `(%a) : type { ... }`
fn parse_reduce(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    if p.eat("(") {
        let operands = p.operands()?;
        let is_old = p.eat(")");
        p.expect(":")?;
        let types = p.types()?;
        p.push_typed_operands(draft, &operands, &types)?;
        if !is_old {
            p.expect(")")?;
        }
        p.separated(|p| p.region(draft, &[]))?;
    }
    p.attr_dict(draft)
}

fn verify_reduce(op: OpRef<'_>) -> Result<()> {
    verify_terminator(op, &["scf.parallel"])?;
    let types = types_of(&op.operands());
    op.expect_count("region", op.regions().len(), types.len())?;
    types.iter().enumerate().try_for_each(|(at, &ty)| verify_block(op.body(at)?, [ty, ty], "scf.reduce.return", [ty]))
}

const FORALL_BOUNDS: [&str; 3] = ["staticLowerBound", "staticUpperBound", "staticStep"];

/// `(%i) in (%upper)` or `(%i) = (0) to (%upper) step (1)`, then `shared_outs(...) -> types { ... }`
fn parse_forall(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (mut arguments, is_short, mut sizes) = (parse_counters(p)?, p.sees("in"), Vec::new());
    for (name, keyword, implied) in
        [(0, "=", Some(0)), (1, if is_short { "in" } else { "to" }, None), (2, "step", Some(1))]
    {
        let mut uses = Vec::new();
        if let Some(implied) = implied.filter(|_| is_short) {
            draft.attrs.set(FORALL_BOUNDS[name], Attr::ints(vec![implied; arguments.len()]));
        } else {
            p.expect(keyword)?;
            uses = p.mixed_list(draft, FORALL_BOUNDS[name], ["(", ")"])?;
        }
        p.push_operands(draft, &uses, &Type::Index)?;
        sizes.push(uses.len());
    }
    let (shared, outputs) = parse_carried(p, draft, "shared_outs")?;
    p.push_typed_operands(draft, &outputs, &draft.results.clone())?;
    draft.set_segments(sizes.into_iter().chain([outputs.len()]));
    arguments.extend(shared);
    p.region_ending_in(draft, &arguments, "scf.forall.in_parallel")?;
    p.attr_dict(draft)
}

/// The lower bounds, the upper bounds and the steps.
fn forall_bounds<'a>(op: OpRef<'a>) -> Result<[Vec<Mixed<'a>>; 3]> {
    let segments = op.segments::<4>()?;
    let list = |at: usize| {
        op.expect_indices(&segments[at], segments[at].len()).and_then(|()| op.mixed(FORALL_BOUNDS[at], &segments[at]))
    };
    Ok([list(0)?, list(1)?, list(2)?])
}

fn verify_forall(op: OpRef<'_>) -> Result<()> {
    let ([lower, upper, steps], [.., outputs], results) =
        (forall_bounds(op)?, op.segments::<4>()?, types_of(&op.results()));
    op.require(
        lower.len() == upper.len() && steps.len() == upper.len(),
        "needs two bounds and a step for each counter",
    )?;
    verify_counters(op, upper.len())?;
    op.expect_types("shared output", &outputs, results.iter().copied())?;
    outputs.iter().try_for_each(|output| output.expect_that(|ty| matches!(ty, Type::Tensor(_)), "a ranked tensor"))?;
    let arguments = std::iter::repeat_n(&Type::Index, upper.len()).chain(results);
    verify_block(op.body(0)?, arguments, "scf.forall.in_parallel", [])
}

/// One with shared outputs has been expanded.
fn lower_forall(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let [lower, upper, steps] = forall_bounds(op)?.map(|list| cx.mixed(&list));
    let body = op.body(0)?;
    let bounds = loop_bounds(&lower, &upper, &steps);
    let source = ParallelLoop { op, bounds: &bounds, parallel: bounds.len(), inits: &[], reduction: None };
    cx.parallel_loop(source, |cx, counters, _| cx.loop_body(body, counters, &[])).map(drop)
}

/// It becomes an `scf.for` for each counter, and those carry the shared outputs.
fn expand_forall(b: &mut Builder<'_, '_>, id: OpId) -> Result<()> {
    let op = b.op(id);
    let body = op.body(0)?.id;
    let outputs: Vec<_> = op.segments::<4>()?[3].iter().map(|output| output.id).collect();
    let entry = |entry| match entry {
        Mixed::Static(number) => Ok(number),
        Mixed::Dynamic(value) => Err(value.id),
    };
    let lists = forall_bounds(op)?.map(|list| Vec::from_iter(list.into_iter().map(entry)));

    let bounds_of = |axis| lists.each_ref().map(|list| list[axis]);
    let mut bounds: Vec<_> = (0..lists[0].len()).map(bounds_of).collect();
    let mut counters = b.module.blocks[body].arguments.clone();
    let shared = counters.split_off(bounds.len());
    if bounds.is_empty() {
        bounds.push([Ok(0), Ok(1), Ok(1)]);
        counters.push(b.new_argument(body, Type::Index));
    }
    let mut value = |entry: Result<i64, ValueId>| entry.map_or_else(|value| value, |number| b.index(number));
    let bounds: Vec<_> = bounds.into_iter().map(|bounds| bounds.map(&mut value)).collect();

    yield_insertions(b, body, &shared);
    b.module.blocks[body].arguments = [&counters[counters.len() - 1..], &shared].concat();
    let outermost = nest_loops(b, &bounds, &counters, &outputs, body)?;
    b.replace(id, outermost);
    Ok(())
}

/// Iterations run in sequence, so each inserts its slices and passes the shared outputs on.
fn yield_insertions(b: &mut Builder<'_, '_>, body: BlockId, shared: &[ValueId]) {
    let mut ops = b.module.blocks[body].ops.clone();
    let in_parallel = b.op(ops.pop().expect("the verifier has seen the terminator"));
    let blocks = in_parallel.regions().flat_map(|region| region.blocks());
    let inserts: Vec<_> = blocks.flat_map(BlockRef::ops).map(|insert| insert.id).collect();

    let mut latest: IndexMap<_, _> = shared.iter().map(|&output| (output, output)).collect();
    for insert in inserts {
        let output = b.module.ops[insert].operands[1];
        b.rename(insert, "tensor.insert_slice");
        b.module.ops[insert].operands[1] = latest[&output];
        latest[&output] = b.new_result(insert, b.ty(output).clone());
        ops.push(insert);
    }
    ops.push(b.create("scf.yield", &Vec::from_iter(latest.into_values()), []));
    b.set_ops(body, ops);
}

/// The outermost of the loops around `body`, which has no results yet.
fn nest_loops(
    b: &mut Builder<'_, '_>,
    bounds: &[[ValueId; 3]],
    counters: &[ValueId],
    inits: &[ValueId],
    body: BlockId,
) -> Result<OpId> {
    let outermost = b.create("scf.for", &[&bounds[0], inits].concat(), []);
    if bounds.len() == 1 {
        b.attach(outermost, b.module.blocks[body].parent);
        return Ok(outermost);
    }
    let types: Vec<_> = inits.iter().map(|&init| b.ty(init).clone()).collect();
    let region = b.region(types.clone(), |b, carried| {
        let inner = nest_loops(b, &bounds[1..], &counters[1..], carried, body)?;
        let results: Vec<_> = types.into_iter().map(|ty| b.new_result(inner, ty)).collect();
        b.add(inner);
        b.perform("scf.yield", &results, []);
        Ok(())
    })?;
    let block = b.module.regions[region].blocks[0];
    b.module.blocks[block].arguments.insert(0, counters[0]);
    b.module.values[counters[0]].origin = Origin::Argument(block);
    b.attach(outermost, region);
    Ok(outermost)
}

fn parse_in_parallel(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    p.region(draft, &[])?;
    p.attr_dict(draft)
}

fn verify_in_parallel(op: OpRef<'_>) -> Result<()> {
    verify_terminator(op, &["scf.forall"])?;
    let mut inside = op.regions().flat_map(|region| region.blocks()).flat_map(BlockRef::ops);
    op.require(
        inside.all(|op| op.name() == "tensor.parallel_insert_slice"),
        "holds only `tensor.parallel_insert_slice`",
    )
}
