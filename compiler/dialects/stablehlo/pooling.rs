//! `reduce_window`, and `select_and_scatter`, which is its gradient.

use super::arithmetic::compare;
use super::checks::{expect_results, expect_tensor, list, tensor, verify_combiner, verify_scalar_region};
use super::dot::verify_loops;
use super::maps::{call_on_numbers, common_sizes, converted};
use super::padding::{Padding, pad};
use super::reductions::{Reduced, first_values, verify_reduction};
use super::slices::slice_along;
use super::syntax::generic_only;
use super::term::evaluate;
use super::window::{Window, windows};
use super::{leading, operands, row};
use crate::diagnostics::Result;
use crate::dialects::build::Indexed;
use crate::dialects::{OpDef, algorithms};
use crate::ir::{AffineExpr, Builder, Extent, OpId, OpRef, RegionId, Type, ValueId};

pub(super) const OPS: &[OpDef] = &[
    row("stablehlo.reduce_window", generic_only, verify_reduce, expand_reduce).regions(1),
    row("stablehlo.select_and_scatter", generic_only, verify_select, expand_select).regions(2),
];

/// A window over all dimensions of a tensor.
pub struct Pool {
    pub windows: Vec<Window>,
    pub lengths: Vec<ValueId>,
}

fn stated(op: OpRef<'_>, rank: usize) -> Result<(Vec<Window<i64>>, Vec<i64>)> {
    Ok((windows(op, rank, "base_dilations", "window_dilations")?, list(op, "window_dimensions", rank, 1)?))
}

/// The shape with a cell for each place of the window.
fn pooled_shape(op: OpRef<'_>, shape: &[Extent]) -> Result<Vec<Extent>> {
    let (windows, lengths) = stated(op, shape.len())?;
    verify_loops(op, shape.len() + lengths.iter().filter(|&&length| length > 1).count())?;
    (0..shape.len()).map(|dim| windows[dim].static_count(op, shape[dim], Some(lengths[dim]))).collect()
}

fn verify_reduce(op: OpRef<'_>) -> Result<()> {
    let Reduced { shape, elements } = verify_reduction(op)?;
    expect_results(op, &pooled_shape(op, &shape)?, &elements)
}

fn expand_reduce(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let (operands, region) = (operands(b, op), b.module.ops[op].regions[0]);
    Pool::of(b, op)?.reduce(b, &operands, region)
}

impl Pool {
    fn of(b: &mut Builder, op: OpId) -> Result<Self> {
        let [input] = leading(b, op);
        let (windows, lengths) = stated(b.op(op), b.rank(input))?;
        Ok(Self { windows: windows.iter().map(|window| window.build(b)).collect(), lengths: b.indices(lengths) })
    }

    fn padding(&self) -> Vec<Padding> {
        self.windows.iter().map(|window| window.padding).collect()
    }

    fn counts(&self, b: &mut Builder, sizes: &[ValueId]) -> Vec<ValueId> {
        (0..sizes.len()).map(|dim| self.windows[dim].count(b, sizes[dim], self.lengths[dim])).collect()
    }

    /// The dimensions along which the window has several cells. Each has a loop, after those over its places.
    fn long_dims(&self, b: &Builder) -> Vec<usize> {
        (0..self.lengths.len()).filter(|&dim| b.known(self.lengths[dim]) != Some(1)).collect()
    }

    /// The cell under the window.
    fn under(&self, b: &Builder, padded: ValueId) -> Indexed {
        let (rank, long) = (self.windows.len(), self.long_dims(b));
        let subscript = |(dim, window): (usize, &Window)| match long.iter().position(|&long| long == dim) {
            Some(at) => window.subscript(dim, rank + at),
            None => AffineExpr::Dim(dim).times(window.stride),
        };
        Indexed { tensor: padded, subscripts: self.windows.iter().enumerate().map(subscript).collect() }
    }

    /// A `linalg.generic` over the window's places and cells.
    fn generic(
        &self,
        b: &mut Builder,
        inputs: &[Indexed],
        inits: &[Indexed],
        body: impl FnOnce(&mut Builder, &[ValueId]) -> Vec<ValueId>,
    ) -> Result<Vec<ValueId>> {
        let (rank, long) = (self.windows.len(), self.long_dims(b));
        // These give the loops their sizes, and are never read.
        let lengths: Vec<_> = long.iter().map(|&dim| self.lengths[dim]).collect();
        let frame = Indexed::along(b.empty(&lengths, Type::I1), rank..rank + long.len());
        b.generic(rank + long.len(), &[&[frame], inputs].concat(), inits, |b, cells| Ok(body(b, &cells[1..])))
    }

    /// `operands` are the inputs, and then their first values.
    pub fn reduce(&self, b: &mut Builder, operands: &[ValueId], region: RegionId) -> Result<Vec<ValueId>> {
        let (inputs, inits) = operands.split_at(operands.len() / 2);
        let firsts = first_values(b, region, inits);
        let widen = |(&input, &first): (&ValueId, &ValueId)| converted(b, input, &b.ty(first).clone());
        let inputs = inputs.iter().zip(&firsts).map(widen).collect::<Result<Vec<_>>>()?;
        let reduction = Reduction { pool: self, sizes: common_sizes(b, &inputs), inputs, firsts, region };
        match self.only_moving_dim(b) {
            Some(dim) => reduction.running_or_plain(b, dim, &[false, true]),
            None => reduction.plain(b),
        }
    }

    /// The one dimension along which the window is long, if it takes unit steps and no other is padded.
    fn only_moving_dim(&self, b: &Builder) -> Option<usize> {
        let [dim] = self.long_dims(b)[..] else { return None };
        let is_plain = |(at, window): (usize, &Window)| {
            let is_dense = window.stride == 1 && window.dilation == 1 && b.known(window.padding.interior) == Some(0);
            is_dense && (at == dim || window.padding.is_none(b))
        };
        self.windows.iter().enumerate().all(is_plain).then_some(dim)
    }
}

struct Reduction<'p> {
    pool: &'p Pool,
    sizes: Vec<ValueId>,
    inputs: Vec<ValueId>,
    firsts: Vec<ValueId>,
    region: RegionId,
}

impl Reduction<'_> {
    fn padded(&self, b: &mut Builder, padding: &[Padding]) -> Vec<ValueId> {
        self.inputs.iter().zip(&self.firsts).map(|(&input, &first)| pad(b, input, first, padding)).collect()
    }

    fn plain(&self, b: &mut Builder) -> Result<Vec<ValueId>> {
        let (counts, padded) = (self.pool.counts(b, &self.sizes), self.padded(b, &self.pool.padding()));
        let inputs: Vec<_> = padded.into_iter().map(|input| self.pool.under(b, input)).collect();
        let inits: Vec<_> =
            self.firsts.iter().map(|&first| Indexed::along(b.splat(&counts, first), 0..counts.len())).collect();
        self.pool.generic(b, &inputs, &inits, |b, cells| {
            let (entry, so_far) = cells.split_at(inputs.len());
            call_on_numbers(b, self.region, &[so_far, entry].concat())
        })
    }

    /// A running sum is written as a window as long as the dimension, which is padded on one side. It takes linear
    /// time if the padding adds nothing. Tries each of `directions`, by tests that fold where sizes are static.
    fn running_or_plain(&self, b: &mut Builder, dim: usize, directions: &[bool]) -> Result<Vec<ValueId>> {
        let Some((&is_reversed, rest)) = directions.split_first() else { return self.plain(b) };
        let (length, Padding { low, high, .. }) = (self.pool.lengths[dim], self.pool.windows[dim].padding);
        let (behind, ahead) = if is_reversed { (high, low) } else { (low, high) };
        let mut runs = evaluate(b, &[length, self.sizes[dim], behind, ahead], |x| {
            (x[0].is("ge", x[1]) & x[2].is("eq", x[0] - 1) & x[3].is("eq", 0)).value
        });
        let doubled = call_on_numbers(b, self.region, &[&self.firsts[..], &self.firsts].concat());
        for (&first, doubled) in self.firsts.iter().zip(doubled) {
            runs = evaluate(b, &[runs, first, doubled], |x| (x[0] & compare("eq", x[1], x[2])).value);
        }
        let types = self.result_types(b);
        let cast = |b: &mut Builder, results: Vec<ValueId>| {
            results.into_iter().zip(&types).map(|(result, ty)| b.cast("tensor.cast", result, ty)).collect()
        };
        b.branch(
            runs,
            |b| self.running(b, dim, is_reversed).map(|results| cast(b, results)),
            |b| self.running_or_plain(b, dim, rest).map(|results| cast(b, results)),
        )
    }

    fn result_types(&self, b: &mut Builder) -> Vec<Type> {
        let counts = self.pool.counts(b, &self.sizes);
        self.firsts.iter().map(|&first| b.tensor_type(&counts, b.ty(first).clone())).collect()
    }

    fn running(&self, b: &mut Builder, dim: usize, is_reversed: bool) -> Result<Vec<ValueId>> {
        let mut padding = vec![Padding::none(b); self.sizes.len()];
        *(if is_reversed { &mut padding[dim].high } else { &mut padding[dim].low }) = b.index(1);
        let padded = self.padded(b, &padding);
        let scanned = algorithms::scan(b, &padded, dim, is_reversed, |b, so_far, entry| {
            let in_order = if is_reversed { [entry, so_far] } else { [so_far, entry] };
            Ok(call_on_numbers(b, self.region, &in_order.concat()))
        })?;
        Ok(scanned.into_iter().map(|all| slice_along(b, all, dim, padding[dim].low, self.sizes[dim])).collect())
    }
}

fn verify_select(op: OpRef<'_>) -> Result<()> {
    let [operand, source, init] = op.fixed_operands()?;
    let input = tensor(operand)?;
    op.require(!op.has_attr("base_dilations") && !op.has_attr("window_dilations"), "has no dilations")?;
    expect_tensor(source, &pooled_shape(op, &input.shape)?, &input.element)?;
    expect_tensor(init, &[], &input.element)?;
    verify_scalar_region(op.body(0)?, &[input.element.clone(), input.element.clone()], &[Type::I1])?;
    expect_results(op, &input.shape, &verify_combiner(op.body(1)?, &[source])?)
}

/// One pass finds the number of the chosen cell in each window. A second visits the same cells, and updates that one.
fn expand_select(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let ([operand, source, init], pool) = (leading(b, op), Pool::of(b, op)?);
    let (select, scatter) = (b.module.ops[op].regions[0], b.module.ops[op].regions[1]);
    let (sizes, counts, long) = (b.sizes(operand), b.sizes(source), pool.long_dims(b));
    let (rank, first) = (sizes.len(), first_values(b, scatter, &[init])[0]);
    let cells =
        long.iter().try_fold(1_i32, |cells, &dim| cells.checked_mul(b.known(pool.lengths[dim])?.try_into().ok()?));
    let number_type = if cells.is_some() { Type::I32 } else { Type::I64 };
    let number_of_cell = |b: &mut Builder| {
        let mut number = b.index(0);
        for (at, &dim) in long.iter().enumerate() {
            let (earlier, counter) = (b.times(number, pool.lengths[dim]), b.counter(rank + at));
            number = b.plus(earlier, counter);
        }
        b.resize(number, &number_type)
    };

    let (zero, none) = (b.integer(0, &b.element(operand)), b.integer(-1, &number_type));
    let padded = pad(b, operand, zero, &pool.padding());
    let inits = [zero, none].map(|number| Indexed::along(b.splat(&counts, number), 0..rank));
    let chosen = pool.generic(b, &[pool.under(b, padded)], &inits, |b, cells| {
        let [candidate, best, chosen] = std::array::from_fn(|at| cells[at]);
        let (stays, number) = (call_on_numbers(b, select, &[best, candidate])[0], number_of_cell(b));
        let is_inside = pool.is_inside(b, &sizes);
        let wins = evaluate(b, &[stays, chosen, is_inside], |x| ((!x[0] | x[1].is("lt", 0)) & x[2]).value);
        vec![b.select(wins, candidate, best), b.select(wins, number, chosen)]
    })?[1];

    let padded_sizes = b.sizes(padded);
    let filled = b.splat(&padded_sizes, first);
    let inputs = [source, chosen].map(|tensor| Indexed::along(tensor, 0..rank));
    let scattered = pool.generic(b, &inputs, &[pool.under(b, filled)], |b, cells| {
        let [update, chosen, old] = std::array::from_fn(|at| cells[at]);
        let (updated, number) = (call_on_numbers(b, scatter, &[old, update])[0], number_of_cell(b));
        let is_chosen = b.compare("eq", number, chosen);
        vec![b.select(is_chosen, updated, old)]
    })?[0];
    let undo = |Padding { low, high, interior }| Padding { low: b.times(low, -1), high: b.times(high, -1), interior };
    let cropping: Vec<_> = pool.padding().into_iter().map(undo).collect();
    Ok(vec![pad(b, scattered, first, &cropping)])
}

impl Pool {
    /// In the body of `generic`, whether the cell under the window is no padding.
    fn is_inside(&self, b: &mut Builder, sizes: &[ValueId]) -> ValueId {
        let (long, mut is_inside) = (self.long_dims(b), b.integer(1, &Type::I1));
        for (dim, window) in self.windows.iter().enumerate() {
            if window.padding.is_none(b) {
                continue;
            }
            let cell = match long.iter().position(|&long| long == dim) {
                Some(at) => b.counter(sizes.len() + at),
                None => b.index(0),
            };
            let place = b.counter(dim);
            is_inside = evaluate(b, &[is_inside, place, cell, window.padding.low, sizes[dim]], |x| {
                let position = x[1] * window.stride + x[2] - x[3];
                (x[0] & position.is("ge", 0) & position.is("lt", x[4])).value
            });
        }
        is_inside
    }
}
