//! Multiply-adds, outer products, and the former ops on flat matrices.

use super::fold::Fold;
use super::grid::{Grid, filled};
use super::kinds::combiner;
use super::masks::{expect_outer_mask, outer_mask, select_rows};
use super::{derived_type, dims_of, optional_operand, shape_of};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::arith::combiner::Combiner;
use crate::dialects::families::{parse_uniform, verify_floats};
use crate::dialects::llvm::intrinsics::{lower_multiply_add, multiply_add};
use crate::ir::{OpRef, Type, ValueRef};
use crate::lir::{Op, Values};
use crate::lower::Cx;
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("vector.fma", parse_uniform::<3>, verify_fma, lower_multiply_add),
    OpDef::custom("vector.outerproduct", parse_outer_product, verify_outer_product, lower_outer_product),
    OpDef::custom("vector.matrix_multiply", parse_matrix_multiply, verify_matrix_multiply, lower_matrix_multiply),
    OpDef::custom("vector.flat_transpose", parse_flat_transpose, verify_flat_transpose, lower_flat_transpose),
];

fn verify_fma(op: OpRef<'_>) -> Result<()> {
    op.result()?.vector_type()?;
    verify_floats::<3>(op)
}

/// `%lhs, %rhs, %start {attributes} : type, type`
fn parse_outer_product(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (operands, start) = (p.fixed_operands::<2>()?, if p.eat(",") { Some(p.operand()?) } else { None });
    let (lhs, rhs) = p.attrs_and_conversion(draft, ",")?;
    let result = derived_type(draft, &[dims_of(&lhs), dims_of(&rhs)].concat(), lhs.scalar())?;
    p.push_typed_operands(draft, &operands, &[lhs, rhs])?;
    p.push_operands(draft, start.as_slice(), &result)?;
    draft.results.push(result);
    Ok(())
}

/// The length of a 1-D vector of `element`.
fn length(value: ValueRef<'_>, element: &Type) -> Result<i64> {
    match shape_of(value.ty()) {
        &[length] if value.ty().scalar() == element => Ok(length),
        _ => Err(value.mistyped(format!("a 1-D vector of `{element}`"))),
    }
}

fn verify_outer_product(op: OpRef<'_>) -> Result<()> {
    let (start, lhs, rhs) = (optional_operand(op, 2)?, op.operand(0)?, op.operand(1)?);
    let element = lhs.ty().scalar();
    let result = Type::vector_of(&[dims_of(lhs.ty()), dims_of(rhs.ty())].concat(), element.clone());
    length(lhs, element)?;
    if rhs.ty() != element {
        length(rhs, element)?;
        op.require(
            rhs.ty().is_scalable() || !lhs.ty().is_scalable(),
            "needs a scalable second operand beside a first",
        )?;
    }
    op.expect_result(&result)?;
    combiner(op, element)?;
    start.map_or(Ok(()), |start| start.expect(&result))?;
    expect_outer_mask(op, &dims_of(&result))
}

fn lower_outer_product(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (lhs, rhs, result) = (op.operand(0)?, op.operand(1)?, op.result()?.vector_type()?);
    let left = Grid::of(&cx.get(lhs), lhs).spread(&result.shape, [0]).rows(&mut cx.b);
    let right = Grid::of(&cx.get(rhs), rhs).broadcast(&result.shape).rows(&mut cx.b);
    let (start, combiner) = (optional_operand(op, 2)?.map(|start| cx.get(start)), combiner(op, &result.element)?);
    let row = |at: usize| match &start {
        Some(start) if combiner == Combiner::Plain(Op::FAdd) => multiply_add(cx, [left[at], right[at], start[at]]),
        _ => {
            let product = cx.b.mul(left[at], right[at]);
            start.as_ref().map_or(product, |start| combiner.combine(&mut cx.b, product, start[at]))
        }
    };
    let mut rows: Values = (0..result.rows()).map(row).collect();
    if let (Some(mask), Some(start)) = (outer_mask(op).map(|mask| cx.get(mask)), start) {
        rows = select_rows(&mut cx.b, &mask, &rows, &start);
    }
    cx.define_results(op, &rows)
}

/// `%lhs, %rhs {attributes} : (type, type) -> type`
fn parse_matrix_multiply(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let operands = p.fixed_operands::<2>()?;
    p.attrs_and_functional_type(draft, &operands)
}

/// The shape in which a flat matrix holds its elements, a column after a column.
fn columns_and_rows(matrix: ValueRef<'_>, rows: &str, columns: &str) -> Result<[i64; 2]> {
    let op = matrix.op;
    let (rows, columns) = (op.int_attr(rows)?, op.int_attr(columns)?);
    let fits = rows > 0 && rows.checked_mul(columns) == Some(length(matrix, op.result()?.ty().scalar())?);
    if fits { Ok([columns, rows]) } else { Err(matrix.mistyped(format!("{rows} times {columns} elements"))) }
}

/// Those of the two operands, and of the result.
fn matrix_shapes(op: OpRef<'_>) -> Result<[[i64; 2]; 3]> {
    let [lhs, rhs] = op.fixed_operands()?;
    Ok([
        columns_and_rows(lhs, "lhs_rows", "lhs_columns")?,
        columns_and_rows(rhs, "lhs_columns", "rhs_columns")?,
        columns_and_rows(op.result()?, "lhs_rows", "rhs_columns")?,
    ])
}

fn verify_matrix_multiply(op: OpRef<'_>) -> Result<()> {
    matrix_shapes(op)?;
    combiner(op, op.result()?.ty().scalar()).map(drop)
}

fn lower_matrix_multiply(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let ([lhs, rhs, product], result) = (matrix_shapes(op)?, op.result()?);
    let (operands, element, space) =
        (cx.get_all(&op.operands()), result.ty().scalar(), [product[0], product[1], lhs[0]]);
    let factors = vec![
        Grid::new(&operands[..1], &lhs).spread(&space, [2, 1]),
        Grid::new(&operands[1..], &rhs).spread(&space, [0, 2]),
    ];
    let zero = cx.b.zero(cx.layouts.row(element));
    let start = filled(&mut cx.b, zero, &product);
    let columns = Fold { combiner: combiner(op, element)?, element, factors, mask: None, kept: 2 }.run(cx, &start)?;
    let flat = Grid::of(&columns, result).rows(&mut cx.b);
    cx.define_results(op, &flat)
}

/// `%matrix {attributes} : type -> type`
fn parse_flat_transpose(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (matrix, (from, to)) = (p.operand()?, p.attrs_and_conversion(draft, "->")?);
    draft.results.push(to);
    p.push_operands(draft, &[matrix], &from)
}

fn verify_flat_transpose(op: OpRef<'_>) -> Result<()> {
    let [matrix] = op.fixed_operands()?;
    columns_and_rows(matrix, "rows", "columns")?;
    op.expect_result(matrix.ty())
}

fn lower_flat_transpose(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let matrix = op.operand(0)?;
    let elements = Grid::new(&cx.get(matrix), &columns_and_rows(matrix, "rows", "columns")?).select([1, 0]).elements();
    let transposed = cx.b.pick(elements);
    cx.define_results(op, &[transposed])
}
