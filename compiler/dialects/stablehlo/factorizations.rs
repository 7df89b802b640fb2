//! Triangular systems, and the factorisations of Cholesky and of Gauss, on batches of matrices.
//!
//! Each innermost loop takes a multiple of one row from another, which vectorises without regrouping a sum.

use super::checks::{Kinds, expect_like, expect_tensor, flag, part_type, tensor};
use super::conversions::convert;
use super::dot::sum_type;
use super::maps::converted;
use super::shapes::transpose;
use super::syntax::{generic_only, parse_keyed};
use super::term::evaluate;
use super::{leading, row};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::build::Indexed;
use crate::dialects::families::extents_agree;
use crate::ir::{Builder, Extent, OpId, OpRef, Type, ValueId, ValueRef};

pub(super) const OPS: &[OpDef] = &[
    row(
        "stablehlo.cholesky",
        |p, draft| parse_keyed(p, draft, &[("lower", "lower")]),
        verify_cholesky,
        expand_cholesky,
    ),
    row("stablehlo.triangular_solve", generic_only, |op| System::of(op)?.verify(op), expand_solve),
];

/// The shape of a batch of matrices: that of the batch, and the rows and columns.
pub fn matrices<'a>(value: ValueRef<'a>) -> Result<(&'a [Extent], [Extent; 2])> {
    let split = Kinds::INEXACT.expect(value)?.shape.split_last_chunk();
    split.map(|(batch, &matrix)| (batch, matrix)).ok_or_else(|| value.mistyped("a matrix, or a batch of them"))
}

/// The same for square ones.
pub fn square_matrices<'a>(value: ValueRef<'a>) -> Result<(&'a [Extent], Extent)> {
    let (batch, [rows, columns]) = matrices(value)?;
    value.expect_that(|_| extents_agree(rows, columns), "square matrices").map(|()| (batch, rows.or(columns)))
}

/// The subscripts that pick one matrix of a batch.
#[derive(Clone, Copy)]
struct Matrix<'m>(&'m [ValueId]);

impl Matrix<'_> {
    fn get(self, b: &mut Builder, tensor: ValueId, cell: [ValueId; 2]) -> ValueId {
        b.extract(tensor, &[self.0, &cell].concat())
    }

    fn set(self, b: &mut Builder, tensor: ValueId, cell: [ValueId; 2], number: ValueId) -> ValueId {
        b.insert(number, tensor, &[self.0, &cell].concat())
    }

    /// Gives each cell of a row, from column `from` on, what `change` makes of it. That also gets the tensor so far.
    fn change_row(
        self,
        b: &mut Builder,
        tensor: ValueId,
        [row, from]: [ValueId; 2],
        change: impl FnOnce(&mut Builder, ValueId, ValueId, ValueId) -> ValueId,
    ) -> Result<ValueId> {
        let columns = b.size(tensor, self.0.len() + 1);
        update(b, [from, columns], tensor, |b, column, tensor| {
            let old = self.get(b, tensor, [row, column]);
            let new = change(b, old, tensor, column);
            Ok(self.set(b, tensor, [row, column], new))
        })
    }

    /// Takes `factor` times row `other` from a row.
    fn subtract_row(
        self,
        b: &mut Builder,
        tensor: ValueId,
        start: [ValueId; 2],
        factor: ValueId,
        other: ValueId,
    ) -> Result<ValueId> {
        self.change_row(b, tensor, start, |b, old, tensor, column| {
            let number = self.get(b, tensor, [other, column]);
            let multiple = b.times(factor, number);
            b.minus(old, multiple)
        })
    }
}

/// A loop that carries one tensor.
fn update(
    b: &mut Builder,
    [from, to]: [ValueId; 2],
    tensor: ValueId,
    body: impl FnOnce(&mut Builder, ValueId, ValueId) -> Result<ValueId>,
) -> Result<ValueId> {
    let bounds = [from, to, b.index(1)];
    Ok(b.for_loop(bounds, &[tensor], |b, counter, carried| Ok(vec![body(b, counter, carried[0])?]))?[0])
}

/// The matrices in the type that is computed in, and transposed if asked.
fn working_copy(b: &mut Builder, matrices: ValueId, is_transposed: bool) -> Result<ValueId> {
    let element = sum_type(&b.element(matrices), []);
    restored(b, matrices, is_transposed, &element)
}

fn restored(b: &mut Builder, matrices: ValueId, is_transposed: bool, element: &Type) -> Result<ValueId> {
    let rank = b.rank(matrices);
    let mut order: Vec<_> = (0..rank).collect();
    if is_transposed {
        order.swap(rank - 2, rank - 1);
    }
    let turned = transpose(b, matrices, &order)?;
    converted(b, turned, element)
}

/// `op(a) x = b`, or `x op(a) = b`.
pub struct System {
    pub is_left: bool,
    pub is_lower: bool,
    pub has_unit_diagonal: bool,
    pub is_transposed: bool,
    pub is_conjugated: bool,
}

impl System {
    fn of(op: OpRef<'_>) -> Result<Self> {
        let form = op.case_attr("transpose_a", &["NO_TRANSPOSE", "TRANSPOSE", "ADJOINT"])?;
        let (is_left, is_lower, has_unit_diagonal) =
            (flag(op, "left_side")?, flag(op, "lower")?, flag(op, "unit_diagonal")?);
        op.fixed_operands::<2>()?;
        Ok(Self { is_left, is_lower, has_unit_diagonal, is_transposed: form > 0, is_conjugated: form == 2 })
    }

    pub fn verify(&self, op: OpRef<'_>) -> Result<()> {
        let ((batch, size), sides) = (square_matrices(op.operand(0)?)?, op.operand(1)?);
        let shape = [batch, &if self.is_left { [size, None] } else { [None, size] }].concat();
        expect_tensor(sides, &shape, &tensor(op.operand(0)?)?.element)?;
        expect_like(op.result()?, tensor(sides)?)
    }

    /// A system on the right is the transposed one on the left.
    pub fn solve(&self, b: &mut Builder, [a, sides]: [ValueId; 2]) -> Result<ValueId> {
        let is_transposed = self.is_transposed == self.is_left;
        let (x, a) = (working_copy(b, sides, !self.is_left)?, working_copy(b, a, false)?);
        let (mut batch, zero) = (b.sizes(x), b.index(0));
        let size = batch.split_off(batch.len() - 2)[0];
        let last = b.minus(size, 1);
        // An upper triangle is solved from its last row.
        let nth =
            |b: &mut Builder, step: ValueId| if self.is_lower == is_transposed { b.minus(last, step) } else { step };
        let solved = b.nest(&batch, &[x], |b, batch, x| {
            let matrix = Matrix(batch);
            let coefficient = |b: &mut Builder, row: ValueId, column: ValueId| {
                let number = matrix.get(b, a, if is_transposed { [column, row] } else { [row, column] });
                if self.is_conjugated { evaluate(b, &[number], |x| x[0].conjugate().value) } else { number }
            };
            let x = update(b, [zero, size], x[0], |b, step, x| {
                let row = nth(b, step);
                let x = update(b, [zero, step], x, |b, earlier, x| {
                    let other = nth(b, earlier);
                    let factor = coefficient(b, row, other);
                    matrix.subtract_row(b, x, [row, zero], factor, other)
                })?;
                if self.has_unit_diagonal {
                    return Ok(x);
                }
                let diagonal = coefficient(b, row, row);
                matrix.change_row(b, x, [row, zero], |b, old, _, _| b.over(old, diagonal))
            })?;
            Ok(vec![x])
        })?;
        restored(b, solved[0], !self.is_left, &b.element(sides))
    }
}

fn expand_solve(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    Ok(vec![System::of(b.op(op))?.solve(b, leading(b, op))?])
}

fn verify_cholesky(op: OpRef<'_>) -> Result<()> {
    let [a] = op.fixed_operands()?;
    square_matrices(a).and(flag(op, "lower"))?;
    expect_like(op.result()?, tensor(a)?)
}

/// The other triangle is zero. A matrix that has no factor gives NaNs.
fn expand_cholesky(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let ([a], is_lower) = (leading(b, op), flag(b.op(op), "lower")?);
    let (found, sizes) = (cholesky(b, a, is_lower)?, b.sizes(a));
    let inputs = [Indexed::along(found[0], 0..sizes.len()), Indexed::along(found[1], 0..sizes.len() - 2)];
    let triangle = b.generate(&sizes, b.element(a), &inputs, |b, cells| {
        let (row, column) = (b.counter(sizes.len() - 2), b.counter(sizes.len() - 1));
        let is_outside = b.compare(if is_lower { "lt" } else { "gt" }, row, column);
        Ok(evaluate(b, &[cells[0], cells[1], is_outside], |x| {
            x[0].unless(x[2], 0).unless(x[1].is("ne", 0), f64::NAN).value
        }))
    })?;
    Ok(vec![triangle])
}

/// Notes for a matrix the first step, from 1, that has failed. LAPACK calls this `info`.
fn note_failure(b: &mut Builder, failures: ValueId, batch: &[ValueId], step: ValueId, fails: ValueId) -> ValueId {
    let so_far = b.extract(failures, batch);
    let first =
        evaluate(b, &[so_far, step, fails], |x| x[0].unless(x[2] & x[0].is("eq", 0), x[1].to(&Type::I32) + 1).value);
    b.insert(first, failures, batch)
}

fn no_failures(b: &mut Builder, batch: &[ValueId]) -> ValueId {
    let zero = b.integer(0, &Type::I32);
    b.splat(batch, zero)
}

/// Gives `a` with its factor in one triangle, and the failures.
pub fn cholesky(b: &mut Builder, a: ValueId, is_lower: bool) -> Result<Vec<ValueId>> {
    let upper = working_copy(b, a, is_lower)?;
    let (mut batch, zero, element) = (b.sizes(upper), b.index(0), b.element(upper));
    let size = batch.split_off(batch.len() - 2)[0];
    let inits = [upper, no_failures(b, &batch)];
    let done = b.nest(&batch, &inits, |b, batch, carried| {
        let matrix = Matrix(batch);
        b.repeat(size, carried, |b, row, carried| {
            let upper = update(b, [zero, row], carried[0], |b, other, upper| {
                let above = matrix.get(b, upper, [other, row]);
                let factor = evaluate(b, &[above], |x| x[0].conjugate().value);
                matrix.subtract_row(b, upper, [row, row], factor, other)
            })?;
            let diagonal = matrix.get(b, upper, [row, row]);
            let [root, fails] = evaluate(b, &[diagonal], |x| [x[0].re().sqrt().value, (!x[0].re().is("gt", 0)).value]);
            let (root, next) = (convert(b, root, &element), b.plus(row, 1));
            let upper = matrix.set(b, upper, [row, row], root);
            let upper = matrix.change_row(b, upper, [row, next], |b, old, _, _| b.over(old, root))?;
            Ok(vec![upper, note_failure(b, carried[1], batch, row, fails)])
        })
    })?;
    Ok(vec![restored(b, done[0], is_lower, &b.element(a))?, done[1]])
}

/// Gives both triangles in one matrix, the row from 1 that each step has exchanged with its own, and the failures.
pub fn lu(b: &mut Builder, a: ValueId) -> Result<Vec<ValueId>> {
    let (mut batch, zero, part) = (b.sizes(a), b.index(0), part_type(&b.element(a)));
    let [rows, columns] = batch.split_off(batch.len() - 2)[..] else { unreachable!("a matrix has two sizes") };
    let steps = b.min(rows, columns);
    let inits = [a, b.empty(&[&batch[..], &[steps]].concat(), Type::I32), no_failures(b, &batch)];
    b.nest(&batch, &inits, |b, batch, carried| {
        let matrix = Matrix(batch);
        b.repeat(steps, carried, |b, step, carried| {
            let (bounds, none) = ([step, rows, b.index(1)], b.integer(-1, &part));
            let best = b.for_loop(bounds, &[step, none], |b, row, best| {
                let number = matrix.get(b, carried[0], [row, step]);
                let size = evaluate(b, &[number], |x| (x[0].re().abs() + x[0].im().abs()).value);
                let is_larger = b.compare("gt", size, best[1]);
                Ok(vec![b.select(is_larger, row, best[0]), b.select(is_larger, size, best[1])])
            })?;
            let a = update(b, [zero, columns], carried[0], |b, column, a| {
                let [own, other] = [step, best[0]].map(|row| matrix.get(b, a, [row, column]));
                let a = matrix.set(b, a, [best[0], column], own);
                Ok(matrix.set(b, a, [step, column], other))
            })?;

            let (pivot, fails, next) = (matrix.get(b, a, [step, step]), b.compare("eq", best[1], 0), b.plus(step, 1));
            let pivot = b.select(fails, 1, pivot);
            let a = update(b, [next, rows], a, |b, row, a| {
                let number = matrix.get(b, a, [row, step]);
                let factor = b.over(number, pivot);
                let a = matrix.set(b, a, [row, step], factor);
                matrix.subtract_row(b, a, [row, next], factor, step)
            })?;
            let exchanged = evaluate(b, &[best[0]], |x| (x[0].to(&Type::I32) + 1).value);
            let pivots = b.insert(exchanged, carried[1], &[batch, &[step]].concat());
            Ok(vec![a, pivots, note_failure(b, carried[2], batch, step, fails)])
        })
    })
}
