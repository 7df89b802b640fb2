//! Scatters, as loops that update their inputs in place. A cell that falls outside them is skipped.

use super::checks::{common_shape, expect_results, expect_tensor, pick, tensor, verify_combiner};
use super::lookup::{Lookup, Names};
use super::maps::{argument_types, call_on_numbers, clamped, common_sizes, converted, product};
use super::syntax::generic_only;
use super::term::unsigned_type;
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
    let cells = product(b, &scatter.sizes);
    let has_cells = b.compare("ne", cells, 0);
    let batch = pick(&slices, &lookup.batch);
    let update =
        |b: &mut Builder| b.nest(&batch, &tables, |b, batch, tables| scatter.one_slice(b, indices, batch, tables));
    b.branch(has_cells, update, |_| Ok(tables.clone()))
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

/// One slice of the updates.
struct Slice<'s> {
    batch: &'s [ValueId],
    start: Vec<ValueId>,
    /// Whether it is inside along the dimensions that it does not span. If not, cells inside are written as they are.
    is_inside: ValueId,
}

impl Scatter<'_> {
    fn one_slice(
        &self,
        b: &mut Builder,
        indices: ValueId,
        batch: &[ValueId],
        tables: &[ValueId],
    ) -> Result<Vec<ValueId>> {
        let (mut is_inside, zero) = (b.integer(1, &Type::I1), b.index(0));
        let start = self.lookup.start(b, tables[0], indices, batch, |b, dim, number| {
            let size = self.sizes[dim];
            if self.lookup.spanned.contains(&dim) {
                // Further out nothing changes, but sums might overflow.
                let least = b.minus(zero, size);
                return clamped(b, number, least, size);
            }
            let (wide, last) = (unsigned_type(64), b.minus(size, 1));
            let (number, last) = (b.resize(number, &wide), b.resize(last, &wide));
            let (fits, inside) = (b.compare("le", number, last), b.min(number, last));
            is_inside = b.and(is_inside, fits);
            b.resize(inside, &Type::Index)
        });
        self.cells(b, &Slice { batch, start, is_inside }, &[], tables)
    }

    /// Loops over the part of the slice that lies inside. `within` are the counters of the loops so far.
    fn cells(
        &self,
        b: &mut Builder,
        slice: &Slice<'_>,
        within: &[ValueId],
        tables: &[ValueId],
    ) -> Result<Vec<ValueId>> {
        if let Some(&dim) = self.lookup.spanned.get(within.len()) {
            let mut bounds = [b.index(0), self.lengths[within.len()], b.index(1)];
            if self.lookup.started.contains(&dim) {
                let (before, room) = (b.times(slice.start[dim], -1), b.minus(self.sizes[dim], slice.start[dim]));
                bounds = [b.max(before, 0), b.min(room, bounds[1]), bounds[2]];
            }
            return b.for_loop(bounds, tables, |b, counter, tables| {
                self.cells(b, slice, &[within, &[counter]].concat(), tables)
            });
        }
        let (from, mut to) = (self.lookup.interleave(slice.batch, within), slice.start.clone());
        self.lookup.spanned.iter().zip(within).for_each(|(&dim, &counter)| to[dim] = b.plus(to[dim], counter));
        let mut numbers: Vec<_> = tables.iter().map(|&table| b.extract(table, &to)).collect();
        numbers.extend(self.updates.iter().map(|&update| b.extract(update, &from)));
        let combined = call_on_numbers(b, self.region, &numbers);
        let write = |at: usize| {
            let number = b.select(slice.is_inside, combined[at], numbers[at]);
            b.insert(number, tables[at], &to)
        };
        Ok((0..tables.len()).map(write).collect())
    }
}
