//! Ops that compute indices from indices.

use super::operands::{Role, VARYING_SYMBOL, extreme, parse_applied_map, role};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::ir::{Attr, Mixed, OpRef, Type, ValueRef};
use crate::lir::{Op, Values};
use crate::lower::Cx;
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("affine.apply", parse_map_op, verify_apply, |cx, op| lower_map_op(cx, op, Op::MinS)),
    OpDef::custom("affine.min", parse_map_op, verify_map_op, |cx, op| lower_map_op(cx, op, Op::MinS)),
    OpDef::custom("affine.max", parse_map_op, verify_map_op, |cx, op| lower_map_op(cx, op, Op::MaxS)),
    OpDef::custom("affine.linearize_index", parse_linearize, verify_linearize, lower_linearize),
    OpDef::custom("affine.delinearize_index", parse_delinearize, verify_delinearize, lower_delinearize),
];

/// `#map(%dimensions)[%symbols] {attributes}`
fn parse_map_op(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    parse_applied_map(p, draft, "map")?;
    draft.results.push(Type::Index);
    p.attr_dict(draft)
}

fn verify_map_op(op: OpRef<'_>) -> Result<()> {
    let map = op.map_attr("map")?;
    op.require(!map.results.is_empty(), "needs a map with a result")?;
    op.expect_indices(&op.operands(), map.inputs())?;
    op.expect_result(&Type::Index)
}

/// Outside affine loops it takes any index.
fn verify_apply(op: OpRef<'_>) -> Result<()> {
    verify_map_op(op)?;
    let map = op.map_attr("map")?;
    op.require(map.results.len() == 1, "needs a map with one result")?;
    op.require(op.operands_from(map.dims).into_iter().all(|symbol| role(symbol) != Role::Dimension), VARYING_SYMBOL)
}

fn lower_map_op(cx: &mut Cx<'_>, op: OpRef<'_>, choice: Op) -> Result<()> {
    let inputs = cx.indices(&op.operands());
    let results = cx.affine_map(op.map_attr("map")?, &inputs)?;
    let chosen = extreme(cx, choice, &results);
    cx.define_indices(op, &[chosen])
}

/// `(4, %n) {attributes} : types`. Gives the number of operands.
fn parse_basis(p: &mut Parser<'_>, draft: &mut Draft) -> Result<usize> {
    let dynamic = p.mixed_list(draft, "static_basis", ["(", ")"])?;
    p.push_operands(draft, &dynamic, &Type::Index)?;
    p.attr_dict(draft)?;
    p.expect(":")?;
    draft.results = p.types()?;
    Ok(dynamic.len())
}

/// The sizes of all but the first of `rank` dimensions. That of the first is optional, and only a hint.
fn inner_sizes<'a>(op: OpRef<'a>, dynamic: &[ValueRef<'a>], rank: usize) -> Result<Vec<Mixed<'a>>> {
    op.expect_indices(dynamic, dynamic.len())?;
    // Until MLIR 20 every size was an operand.
    let mut basis = match op.has_attr("static_basis") {
        true => op.mixed("static_basis", dynamic)?,
        false => dynamic.iter().copied().map(Mixed::Dynamic).collect(),
    };
    let fits = rank > 0 && (rank - 1..=rank).contains(&basis.len());
    op.require(fits, "needs a size for each index, or for each but the first")?;
    Ok(basis.split_off(basis.len() + 1 - rank))
}

/// `disjoint [%i, %j] by (4, %n) {attributes} : index`
fn parse_linearize(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    p.eat("disjoint");
    let indices = p.indices()?;
    p.push_operands(draft, &indices, &Type::Index)?;
    p.expect("by")?;
    let dynamic = parse_basis(p, draft)?;
    draft.set_segments([indices.len(), dynamic]);
    Ok(())
}

fn verify_linearize(op: OpRef<'_>) -> Result<()> {
    let [indices, dynamic] = op.segments()?;
    op.expect_indices(&indices, indices.len())?;
    inner_sizes(op, &dynamic, indices.len())?;
    op.expect_result(&Type::Index)
}

fn lower_linearize(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let [indices, dynamic] = op.segments()?;
    let (sizes, indices) = (cx.mixed(&inner_sizes(op, &dynamic, indices.len())?), cx.indices(&indices));
    let linear = indices[1..].iter().zip(sizes).fold(indices[0], |outer, (&index, size)| {
        let skipped = cx.b.mul(outer, size);
        cx.b.add(skipped, index)
    });
    cx.define_indices(op, &[linear])
}

/// `%linear into (4, %n) {attributes} : index, index`
fn parse_delinearize(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let linear = p.operand()?;
    p.push_operands(draft, &[linear], &Type::Index)?;
    p.expect("into")?;
    parse_basis(p, draft).map(drop)
}

fn verify_delinearize(op: OpRef<'_>) -> Result<()> {
    let results = op.results();
    op.operand(0)?.expect(&Type::Index)?;
    op.expect_indices(&results, results.len())?;
    inner_sizes(op, &op.operands_from(1), results.len())?;
    let sizes = op.attr("static_basis").and_then(Attr::as_ints).unwrap_or_default();
    op.require(sizes.iter().all(|&size| size > 0 || size == crate::ir::DYNAMIC), "needs positive sizes")
}

fn lower_delinearize(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let sizes = cx.mixed(&inner_sizes(op, &op.operands_from(1), op.results().len())?);
    let (mut rest, mut indices) = (cx.index(op.operand(0)?), Values::new());
    for &size in sizes.iter().rev() {
        cx.check_divisor(size);
        indices.push(cx.b.modulo(rest, size));
        rest = cx.b.rounded_quotient(rest, size, false);
    }
    indices.push(rest);
    indices.reverse();
    cx.define_indices(op, &indices)
}
