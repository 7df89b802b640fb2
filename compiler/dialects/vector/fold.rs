//! Reductions and contractions: each result combines a sequence of terms with its start.
//!
//! Float sums and products take their terms one by one in row-major order, as upstream's do.

use super::grid::{Grid, points, split_rows};
use super::staging;
use crate::diagnostics::Result;
use crate::dialects::arith::combiner::Combiner;
use crate::ir::Type;
use crate::lir::{Builder, Op, Value, Values};
use crate::lower::Cx;

/// A fold that takes more instructions than about this many becomes loops.
const UNROLLED_STEPS: usize = 1024;

/// The lanes that one instruction is taken to work on.
const LANES_A_STEP: usize = 4;

/// All grids have one shape: the `kept` dimensions of the result, and then those that are reduced.
pub(super) struct Fold<'r> {
    pub combiner: Combiner,
    pub element: &'r Type,
    /// A term is their product.
    pub factors: Vec<Grid<'r>>,
    /// Terms count only where it is true.
    pub mask: Option<Grid<'r>>,
    pub kept: usize,
}

impl Fold<'_> {
    /// The rows of the result, from those of its `start`.
    pub fn run(&self, cx: &mut Cx<'_>, start: &[Value]) -> Result<Values> {
        let (kept, reduced) = self.shapes();
        let (lanes, run) = (split_rows(kept).1, split_rows(reduced).1);
        let in_order = self.is_ordered(&cx.b);
        let runs_are_rows = !in_order && run > lanes && self.factors[0].is_dense_in(kept.len() + reduced.len() - 1);
        let width = if runs_are_rows { run } else { lanes };
        let terms = self.factors[0].shape.iter().product::<i64>() as usize;
        if terms / width.min(LANES_A_STEP) > UNROLLED_STEPS {
            self.in_loops(cx, start)
        } else if run > 1 && (lanes == 1 || runs_are_rows) {
            Ok(self.by_element(&mut cx.b, start))
        } else {
            Ok(self.by_row(&mut cx.b, start))
        }
    }

    fn shapes(&self) -> (&[i64], &[i64]) {
        self.factors[0].shape.split_at(self.kept)
    }

    fn is_ordered(&self, b: &Builder) -> bool {
        matches!(self.combiner, Combiner::Plain(Op::FAdd | Op::FMul)) && !b.relax.regroup
    }

    /// The factors, and then the mask.
    fn grids(&self) -> impl Iterator<Item = &Grid<'_>> {
        self.factors.iter().chain(&self.mask)
    }

    /// The term for one value from each of `grids`.
    fn term(&self, b: &mut Builder, values: &[Value]) -> Value {
        let (factors, mask) = values.split_at(self.factors.len());
        let product = factors[1..].iter().fold(factors[0], |product, &factor| b.mul(product, factor));
        let Some(&mask) = mask.first() else { return product };
        let neutral = match self.combiner {
            // Adding +0 would turn a sum of -0 into +0.
            Combiner::Plain(Op::FAdd) => b.float(b.ty(product), -0.0),
            other => other.identity(b, b.ty(product)),
        };
        b.select(mask, product, neutral)
    }

    /// Each lane is a result of its own.
    fn by_row(&self, b: &mut Builder, start: &[Value]) -> Values {
        let ((kept, reduced), rank) = (self.shapes(), self.factors[0].shape.len());
        let lane_dim = self.kept.saturating_sub(1);
        let order = (0..lane_dim).chain(self.kept..rank).chain(lane_dim..self.kept);
        let grids: Vec<_> = self.grids().map(|grid| grid.select(order.clone())).collect();
        let row = |(position, &start): (Vec<i64>, &Value)| {
            points(reduced).fold(start, |sum, step| {
                let position = [&position[..], &step].concat();
                let rows: Values = grids.iter().map(|grid| grid.at(&position).row(b, &[])).collect();
                let term = self.term(b, &rows);
                self.combiner.combine(b, sum, term)
            })
        };
        points(split_rows(kept).0).zip(start).map(row).collect()
    }

    /// The lanes of a row are terms of one result.
    fn by_element(&self, b: &mut Builder, start: &[Value]) -> Values {
        let (kept, reduced) = self.shapes();
        let combine = |b: &mut Builder, x, y| self.combiner.combine(b, x, y);
        let starts: Values = start.iter().flat_map(|&row| b.scalars(row)).collect();
        let element = |(position, start): (Vec<i64>, Value)| {
            let terms = |step: Vec<i64>| {
                let rows: Values = self.grids().map(|grid| grid.at(&position).row(b, &step)).collect();
                self.term(b, &rows)
            };
            let rows: Values = points(split_rows(reduced).0).map(terms).collect();
            if self.is_ordered(b) {
                let terms: Values = rows.iter().flat_map(|&row| b.scalars(row)).collect();
                return terms.into_iter().fold(start, |sum, term| combine(b, sum, term));
            }
            let row = rows[1..].iter().fold(rows[0], |sum, &row| combine(b, sum, row));
            let total = b.reduce_lanes(row, combine);
            combine(b, start, total)
        };
        let results: Values = points(kept).zip(starts).map(element).collect();
        Grid::new(&results, kept).rows(b)
    }

    fn in_loops(&self, cx: &mut Cx<'_>, start: &[Value]) -> Result<Values> {
        let (kept, reduced) = self.shapes();
        let mut views: Vec<_> = self.factors.iter().map(|factor| factor.in_memory(cx, self.element)).collect();
        views.extend(self.mask.as_ref().map(|mask| mask.in_memory(cx, &Type::I1)));
        let sums = staging::stage(cx, self.element, kept, start);
        let steps: Vec<_> = reduced.iter().map(|&size| [0, size, 1].map(|bound| cx.b.i64(bound))).collect();
        cx.for_each(&sums.sizes, |cx, position| {
            let start = staging::read(cx, &sums, position);
            let total = cx.loop_nest(&steps, &[start], |cx, step, sum| {
                let values: Values =
                    views.iter().map(|view| staging::read(cx, view, &[position, step].concat())).collect();
                let term = self.term(&mut cx.b, &values);
                Ok(Values::from_elem(self.combiner.combine(&mut cx.b, sum[0], term), 1))
            })?;
            staging::write(cx, &sums, position, total[0]);
            Ok(())
        })?;
        Ok(staging::unstage(cx, &sums, kept))
    }
}
