//! Combining the elements of one vector.

use super::fold::Fold;
use super::grid::Grid;
use super::kinds::{combiner, parse_kind};
use super::masks::{expect_outer_mask, outer_mask};
use super::{optional_operand, vector_or_scalar, with_dimensions};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::arith::combiner::Combiner;
use crate::dialects::families::parse_flags;
use crate::ir::{Attr, OpRef, Type, VectorDim};
use crate::lir::{Builder, Op, Value, Values};
use crate::lower::Cx;
use crate::syntax::{Draft, ParseFn, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("vector.reduction", parse_reduction, verify_reduction, lower_reduction),
    OpDef::custom("vector.multi_reduction", parse_multi_reduction, verify_multi_reduction, lower_multi_reduction),
    OpDef::custom("vector.scan", parse_scan, verify_scan, lower_scan),
];

/// `<kind>, %source, %start fastmath<...> : type into type`
fn parse_reduction(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    parse_with(p, draft, "into", parse_flags)
}

/// `<kind>, %source, %start flags [dimensions] : type to type`
fn parse_multi_reduction(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    parse_with(p, draft, "to", |p, draft| {
        parse_flags(p, draft)?;
        p.attr_dict(draft)?;
        p.integers().map(|dims| draft.attrs.set("reduction_dims", Attr::ints(dims)))
    })
}

fn parse_with(p: &mut Parser<'_>, draft: &mut Draft, link: &str, details: ParseFn) -> Result<()> {
    parse_kind(p, draft)?;
    let (source, start) = (p.operand()?, if p.eat(",") { Some(p.operand()?) } else { None });
    details(p, draft)?;
    let (from, to) = p.attrs_and_conversion(draft, link)?;
    p.push_operands(draft, &[source], &from)?;
    p.push_operands(draft, start.as_slice(), &to)?;
    draft.results.push(to);
    Ok(())
}

fn verify_reduction(op: OpRef<'_>) -> Result<()> {
    op.require(op.operand(0)?.vector_type()?.rank() <= 1, "needs a vector of at most one dimension")?;
    verify_result(op, &[])
}

fn verify_multi_reduction(op: OpRef<'_>) -> Result<()> {
    let dims = with_dimensions(op.operand(0)?)?.dims();
    verify_result(op, &dimensions(op)?.0.iter().map(|&dim| dims[dim]).collect::<Vec<_>>())
}

fn verify_result(op: OpRef<'_>, dims: &[VectorDim]) -> Result<()> {
    let source = op.operand(0)?.vector_type()?;
    let result = vector_or_scalar(dims, &source.element);
    op.require(op.has_attr("kind"), "needs a `kind`")?;
    combiner(op, &source.element)?;
    op.expect_result(&result)?;
    optional_operand(op, 1)?.map_or(Ok(()), |start| start.expect(&result))?;
    expect_outer_mask(op, &source.dims())
}

/// Those that are kept, and those that are reduced, outermost first.
fn dimensions(op: OpRef<'_>) -> Result<(Vec<usize>, Vec<usize>)> {
    let (rank, mut reduced) = (op.operand(0)?.vector_type()?.rank(), Vec::new());
    for dim in op.ints_attr("reduction_dims")? {
        op.require((0..rank as i64).contains(&dim), format_args!("has no dimension {dim} to reduce"))?;
        reduced.extend(Some(dim as usize).filter(|dim| !reduced.contains(dim)));
    }
    // Upstream follows the order of the list only where it has to transpose.
    if reduced.iter().all(|&dim| dim < reduced.len()) {
        reduced.sort_unstable();
    }
    Ok(((0..rank).filter(|dim| !reduced.contains(dim)).collect(), reduced))
}

fn lower_reduction(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let mut total = reduce(cx, op, (Vec::new(), (0..op.operand(0)?.vector_type()?.rank()).collect()))?[0];
    if let (Some(mask), None) = (outer_mask(op), optional_operand(op, 1)?)
        && let Combiner::Plain(extreme @ (Op::FMin | Op::FMax)) = combiner(op, op.result()?.ty())?
    {
        let (any, nothing) = (cx.b.apply(Op::AnyLane, &cx.get(mask)), extreme_of_nothing(&mut cx.b, extreme, total));
        total = cx.b.select(any, total, nothing);
    }
    cx.define_results(op, &[total])
}

/// The op's description leaves this open. Upstream gives the largest finite number as the minimum of no
/// lanes, and the negative number nearest to zero as their maximum.
fn extreme_of_nothing(b: &mut Builder, extreme: Op, model: Value) -> Value {
    let (ty, format) = (b.ty(model), b.ty(model).scalar.float_format());
    b.float(ty, if extreme == Op::FMin { format.largest_finite() } else { -format.decode(1) })
}

fn lower_multi_reduction(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let rows = reduce(cx, op, dimensions(op)?)?;
    cx.define_results(op, &rows)
}

fn reduce(cx: &mut Cx<'_>, op: OpRef<'_>, (kept, reduced): (Vec<usize>, Vec<usize>)) -> Result<Values> {
    let (source, result) = (op.operand(0)?, op.result()?.ty());
    let (rows, mask) = (cx.get(source), outer_mask(op).map(|mask| cx.get(mask)));
    let combiner = combiner(op, result.scalar())?;
    let start = match optional_operand(op, 1)? {
        Some(start) => cx.get(start),
        None => cx.layouts.parts(result).into_iter().map(|row| combiner.identity(&mut cx.b, row)).collect(),
    };
    let arrange = |rows| Grid::of(rows, source).select(kept.iter().chain(&reduced).copied());
    let (factors, mask) = (vec![arrange(&rows)], mask.as_deref().map(arrange));
    Fold { combiner, element: result.scalar(), factors, mask, kept: kept.len() }.run(cx, &start)
}

/// `<kind>, %source, %start {attributes} : type, type`
fn parse_scan(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    parse_kind(p, draft)?;
    let (operands, (source, start)) = (p.fixed_operands::<2>()?, p.attrs_and_conversion(draft, ",")?);
    draft.results = vec![source, start];
    p.push_typed_operands(draft, &operands, &draft.results.clone())
}

fn verify_scan(op: OpRef<'_>) -> Result<()> {
    let ([source, start], dim) = (op.fixed_operands()?, op.int_attr("reduction_dim")?);
    let mut slice = with_dimensions(source)?.clone();
    op.require((0..slice.rank() as i64).contains(&dim), format_args!("has no dimension {dim} to scan"))?;
    op.typed_attr("inclusive", "`true` or `false`", |attr| attr.ty().filter(|&ty| *ty == Type::I1))?;
    op.require(op.has_attr("kind"), "needs a `kind`")?;
    combiner(op, &slice.element)?;
    slice.shape.remove(dim as usize);
    start.expect(&Type::Vector(slice.into()))?;
    op.expect_types("result", &op.results(), [source.ty(), start.ty()])
}

/// As upstream's, an inclusive scan ignores its start, and the second result is the last slice of the first.
fn lower_scan(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let ([source, start], dim) = (op.fixed_operands()?, op.int_attr("reduction_dim")? as usize);
    let (rows, ty) = (cx.get(source), source.vector_type()?);
    let combiner = combiner(op, &ty.element)?;
    let order: Vec<_> = std::iter::once(dim).chain((0..ty.rank()).filter(|&other| other != dim)).collect();
    let slices = Grid::of(&rows, source).select(order.iter().copied());
    let inclusive = op.int_attr("inclusive")? != 0;
    let mut running = if inclusive { slices.at(&[0]).rows(&mut cx.b) } else { cx.get(start) };
    let mut scanned = running.clone();
    for step in 1..ty.shape[dim] {
        let terms = slices.at(&[step - i64::from(!inclusive)]).rows(&mut cx.b);
        running = running.iter().zip(terms).map(|(&sum, term)| combiner.combine(&mut cx.b, sum, term)).collect();
        scanned.extend_from_slice(&running);
    }
    let mut results: Values = Grid::new(&scanned, &slices.shape).spread(&ty.shape, order).rows(&mut cx.b);
    results.extend(running);
    cx.define_results(op, &results)
}
