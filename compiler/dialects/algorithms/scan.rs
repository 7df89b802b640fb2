//! Running sums and their kin.

use super::{Row, read, write};
use crate::diagnostics::Result;
use crate::ir::{Builder, ValueId};

/// Makes each entry but the first of its row what `combine` gives for the result before it and the entry itself.
/// If `is_reversed`, rows run from their ends.
pub fn scan(
    b: &mut Builder<'_, '_>,
    tensors: &[ValueId],
    dim: usize,
    is_reversed: bool,
    mut combine: impl FnMut(&mut Builder<'_, '_>, &[ValueId], &[ValueId]) -> Result<Vec<ValueId>>,
) -> Result<Vec<ValueId>> {
    // The loops follow the order of the dimensions, so that those after `dim` vectorise.
    let mut counts = b.sizes(tensors[0]);
    counts[dim] = b.minus(counts[dim], 1);
    b.nest(&counts, tensors, |b, counters, tensors| {
        let before = if is_reversed { b.minus(counts[dim], counters[dim]) } else { counters[dim] };
        let here = b.plus(before, if is_reversed { -1 } else { 1 });
        let others = [&counters[..dim], &counters[dim + 1..]].concat();
        let row = Row { others: &others, dim };

        let so_far = read(b, tensors, &row.at(before));
        let entry = read(b, tensors, &row.at(here));
        let combined = combine(b, &so_far, &entry)?;
        Ok(write(b, &combined, tensors, &row.at(here)))
    })
}
