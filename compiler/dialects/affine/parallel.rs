//! `affine.parallel`.

use super::operands::{extreme, verify_inputs};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::arith::combiner::{Combiner, KIND_NAMES};
use crate::dialects::families::verify_block;
use crate::dialects::scf::parallel::{parse_counters, verify_counters};
use crate::ir::{AffineMap, Attr, OpRef, Type, ValueRef, types_of};
use crate::lir::{Op, Value, Values};
use crate::lower::{Cx, ParallelLoop, Reduction};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] =
    &[OpDef::custom("affine.parallel", parse_parallel, verify_parallel, lower_parallel).regions(1)];

/// The lower bounds or the upper ones. Each counter has a group of the map's results to choose from.
struct Side {
    /// The token before them.
    opener: &'static str,
    map: &'static str,
    groups: &'static str,
    keyword: &'static str,
    choice: Op,
}

const SIDES: [Side; 2] = [
    Side { opener: "=", map: "lowerBoundsMap", groups: "lowerBoundsGroups", keyword: "max", choice: Op::MaxS },
    Side { opener: "to", map: "upperBoundsMap", groups: "upperBoundsGroups", keyword: "min", choice: Op::MinS },
];

/// `(%i, %j) = (0, max(%a, 1)) to (8, min(%b, 9)) step (1, 2) reduce ("addf") -> (types) { ... }`
fn parse_parallel(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let counters = parse_counters(p)?;
    for side in &SIDES {
        p.expect(side.opener)?;
        let (map, inputs) = p.affine_of_values_in(|p, expr| {
            let group = |p: &mut _| match Parser::eat(p, side.keyword) {
                true => p.list("(", ")", &mut *expr),
                false => expr(p).map(|one| vec![one]),
            };
            let groups = p.list("(", ")", group)?;
            draft.attrs.set(side.groups, Attr::ints(groups.iter().map(|group| group.len() as i64)));
            Ok(groups.concat())
        })?;
        draft.attrs.set(side.map, Attr::map(map));
        p.push_operands(draft, &inputs, &Type::Index)?;
    }
    let steps = if p.eat("step") { p.list("(", ")", Parser::integer)? } else { vec![1; counters.len()] };
    draft.attrs.set("steps", Attr::ints(steps));
    let kinds = if p.eat("reduce") { p.list("(", ")", |p| p.case(KIND_NAMES).map(Attr::string))? } else { Vec::new() };
    draft.attrs.set("reductions", Attr::Array(kinds.into()));
    draft.results = p.arrow_types()?;
    p.region_ending_in(draft, &counters, "affine.yield")?;
    p.attr_dict(draft)
}

/// The map of each side, with its operands.
fn bounds<'a>(op: OpRef<'a>) -> Result<[(&'a AffineMap, Vec<ValueRef<'a>>); 2]> {
    let (lower, mut inputs) = (op.map_attr(SIDES[0].map)?, op.operands());
    let upper_inputs = inputs.split_off(lower.inputs().min(inputs.len()));
    Ok([(lower, inputs), (op.map_attr(SIDES[1].map)?, upper_inputs)])
}

fn combiners(op: OpRef<'_>) -> Result<Vec<Combiner>> {
    let combiner = |kind: &Attr| kind.case_among(KIND_NAMES).map(|number| Combiner::KINDS[number]);
    op.typed_attr("reductions", "a list of kinds", |kinds| kinds.as_array()?.iter().map(combiner).collect())
}

fn verify_parallel(op: OpRef<'_>) -> Result<()> {
    let (steps, results, combiners) = (op.ints_attr("steps")?, types_of(&op.results()), combiners(op)?);
    verify_counters(op, steps.len())?;
    op.require(steps.iter().all(|&step| step > 0), "needs positive steps")?;
    for (side, (map, inputs)) in SIDES.iter().zip(bounds(op)?) {
        let groups = op.ints_attr(side.groups)?;
        let total = groups.iter().try_fold(0, |sum: i64, &size| sum.checked_add(Some(size).filter(|&size| size > 0)?));
        let fits = groups.len() == steps.len() && total == Some(map.results.len() as i64);
        op.require(fits, "needs two bounds and a step for each counter")?;
        verify_inputs(op, map, &inputs)?;
    }
    op.expect_count("reduction", combiners.len(), results.len())?;
    for (combiner, ty) in combiners.iter().zip(&results) {
        op.require(ty.is_number() && combiner.accepts(ty), format_args!("has a reduction that does not suit `{ty}`"))?;
    }
    verify_block(op.body(0)?, std::iter::repeat_n(&Type::Index, steps.len()), "affine.yield", results)
}

fn lower_parallel(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let mut loops: Vec<_> = op.ints_attr("steps")?.into_iter().map(|step| [cx.b.i64(step); 3]).collect();
    for (at, (side, (map, inputs))) in SIDES.iter().zip(bounds(op)?).enumerate() {
        let inputs = cx.indices(&inputs);
        let mut candidates = &cx.affine_map(map, &inputs)?[..];
        for (bounds, size) in loops.iter_mut().zip(op.ints_attr(side.groups)?) {
            bounds[at] = extreme(cx, side.choice, candidates.split_off(..size as usize).unwrap_or_default());
        }
    }
    let (combiners, types) = (combiners(op)?, cx.layouts.parts_of_all(types_of(&op.results())));
    let inits: Values = combiners.iter().zip(types).map(|(combiner, ty)| combiner.identity(&mut cx.b, ty)).collect();
    let combine = |cx: &mut Cx<'_>, totals: &[Value], terms: &[Value]| {
        let updates = combiners.iter().zip(totals).zip(terms);
        Ok(updates.map(|((combiner, &total), &term)| combiner.combine(&mut cx.b, total, term)).collect())
    };
    let reduction = Some(Reduction { neutral: inits.clone(), combine: &combine });
    let source = ParallelLoop { op, bounds: &loops, parallel: loops.len(), inits: &inits, reduction };
    let results = cx.parallel_loop(source, |cx, counters, totals| {
        let terms = cx.loop_body(op.body(0)?, counters, &[])?;
        combine(cx, totals, &terms)
    })?;
    cx.define_results(op, &results)
}
