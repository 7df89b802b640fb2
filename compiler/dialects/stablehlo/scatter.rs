//! Scatters, as loops that update their inputs in place. A cell that falls outside them is skipped.

use super::checks::{common_shape, expect_results, expect_tensor, pick, tensor, verify_combiner};
use super::lookup::{Lookup, Names};
use super::maps::{argument_types, call_on_numbers, clamped, common_sizes, converted};
use super::syntax::generic_only;
use super::term::evaluate;
use super::{operands, row};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::families::shapes_agree;
use crate::ir::{Builder, OpId, OpRef, RegionId, Type, ValueId};

pub(super) const OPS: &[OpDef] = &[row("stablehlo.scatter", generic_only, verify, expand).regions(1)];

const NAMES: Names = Names {
    attribute: "scatter_dimension_numbers",
    keys: [
        "update_window_dims",
        "inserted_window_dims",
        "input_batching_dims",
        "scatter_indices_batching_dims",
        "scatter_dims_to_operand_dims",
        "index_vector_dim",
    ],
};

/// The operands are the inputs, the indices, and an update for each input.
fn lookup(op: OpRef<'_>) -> Result<Lookup> {
    let (operands, count) = (op.operands(), op.operands().len() / 2);
    op.require(operands.len() % 2 == 1, "needs inputs, indices, and an update for each input")?;
    let shape = common_shape(op, &operands[..count])?;
    Lookup::of(op, &NAMES, &shape, count, tensor(operands[count + 1])?.shape.len())
}

fn verify(op: OpRef<'_>) -> Result<()> {
    let (lookup, operands) = (lookup(op)?, op.operands());
    let (inputs, updates) = (&operands[..operands.len() / 2], &operands[operands.len() / 2 + 1..]);
    let (table, slices) = (common_shape(op, inputs)?, common_shape(op, updates)?);
    inputs
        .iter()
        .zip(updates)
        .try_for_each(|(&input, &update)| expect_tensor(update, &slices, &tensor(input)?.element))?;
    op.require(
        shapes_agree(&pick(&slices, &lookup.batch), &lookup.batch_shape),
        "needs one update for each index vector",
    )?;
    let fits =
        |(&within, &dim): (&usize, &usize)| slices[within].zip(table[dim]).is_none_or(|(part, whole)| part <= whole);
    op.require(lookup.window.iter().zip(&lookup.spanned).all(fits), "needs updates that fit into its inputs")?;
    expect_results(op, &table, &verify_combiner(op.body(0)?, inputs)?)
}

fn expand(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let (lookup, operands, region) = (lookup(b.op(op))?, operands(b, op), b.module.ops[op].regions[0]);
    let (inputs, rest) = operands.split_at(operands.len() / 2);
    let (indices, updates, types) = (rest[0], &rest[1..], argument_types(b, region));
    let widened = inputs.iter().zip(types).map(|(&input, ty)| converted(b, input, ty.scalar()));
    let tables = widened.collect::<Result<Vec<_>>>()?;
    let (sizes, slices) = (common_sizes(b, &tables), common_sizes(b, updates));
    let scatter = Scatter { lookup: &lookup, updates, region, lengths: pick(&slices, &lookup.window), sizes };
    b.nest(&pick(&slices, &lookup.batch), &tables, |b, batch, tables| scatter.one_slice(b, indices, batch, tables))
}

struct Scatter<'s> {
    lookup: &'s Lookup,
    updates: &'s [ValueId],
    region: RegionId,
    /// Those of the inputs.
    sizes: Vec<ValueId>,
    /// The sizes of one slice.
    lengths: Vec<ValueId>,
}

impl Scatter<'_> {
    fn one_slice(
        &self,
        b: &mut Builder,
        indices: ValueId,
        batch: &[ValueId],
        tables: &[ValueId],
    ) -> Result<Vec<ValueId>> {
        let start = self.lookup.start(b, tables[0], indices, batch, |b, dim, number| {
            if b.ty(number).bits() < Some(32) || *b.ty(number) == Type::I32 && !self.lookup.spanned.contains(&dim) {
                return b.resize(number, &Type::Index);
            }
            // Further out nothing changes, but sums might overflow.
            let least = evaluate(b, &[self.sizes[dim]], |size| (-size[0] - 1).value);
            clamped(b, number, least, self.sizes[dim])
        });
        let mut is_inside = b.integer(1, &Type::I1);
        for dim in (0..start.len()).filter(|dim| !self.lookup.spanned.contains(dim)) {
            if self.lookup.batching.iter().all(|&(batching, _)| batching != dim) {
                let operands = [is_inside, start[dim], self.sizes[dim]];
                is_inside = evaluate(b, &operands, |x| (x[0] & x[1].is("ge", 0) & x[1].is("lt", x[2])).value);
            }
        }
        b.branch(is_inside, |b| self.cells(b, batch, &start, &[], tables), |_| Ok(tables.to_vec()))
    }

    /// Loops over the part of the slice that lies inside. `within` are the counters of the loops so far.
    fn cells(
        &self,
        b: &mut Builder,
        batch: &[ValueId],
        start: &[ValueId],
        within: &[ValueId],
        tables: &[ValueId],
    ) -> Result<Vec<ValueId>> {
        if let Some(&dim) = self.lookup.spanned.get(within.len()) {
            let mut bounds = [b.index(0), self.lengths[within.len()], b.index(1)];
            if self.lookup.started.contains(&dim) {
                let (before, room) = (b.times(start[dim], -1), b.minus(self.sizes[dim], start[dim]));
                bounds = [b.max(before, 0), b.min(room, bounds[1]), bounds[2]];
            }
            return b.for_loop(bounds, tables, |b, counter, tables| {
                self.cells(b, batch, start, &[within, &[counter]].concat(), tables)
            });
        }
        let (from, mut to) = (self.lookup.interleave(batch, within), start.to_vec());
        self.lookup.spanned.iter().zip(within).for_each(|(&dim, &counter)| to[dim] = b.plus(to[dim], counter));
        let mut numbers: Vec<_> = tables.iter().map(|&table| b.extract(table, &to)).collect();
        numbers.extend(self.updates.iter().map(|&update| b.extract(update, &from)));
        let combined = call_on_numbers(b, self.region, &numbers);
        Ok(combined.into_iter().zip(tables).map(|(number, &table)| b.insert(number, table, &to)).collect())
    }
}
