//! A stable merge sort, from the bottom up.
//!
//! A row is copied to one half of a scratch tensor, and each pass merges runs from one half into the other.

use super::{for_each_row, read, select, write};
use crate::diagnostics::Result;
use crate::ir::{Builder, RegionId, ValueId};

/// Sorts each row. `precedes` tells whether one entry has to come before another, and so is false of equal ones.
/// If it is no order, each row is still a permutation of what it was.
pub fn sort(
    b: &mut Builder<'_, '_>,
    tensors: &[ValueId],
    dim: usize,
    mut precedes: impl FnMut(&mut Builder<'_, '_>, &[ValueId], &[ValueId]) -> Result<ValueId>,
) -> Result<Vec<ValueId>> {
    let length = b.size(tensors[0], dim);
    let (zero, two) = (b.index(0), b.index(2));
    let scratch: Vec<_> = tensors.iter().map(|&tensor| b.empty(&[two, length], b.element(tensor))).collect();
    let mut sorted = for_each_row(b, tensors[0], dim, &[tensors, &scratch].concat(), |b, row, carried| {
        let (tensors, scratch) = carried.split_at(tensors.len());
        let scratch = b.repeat(length, scratch, |b, position, scratch| {
            let entry = read(b, tensors, &row.at(position));
            Ok(write(b, &entry, scratch, &[zero, position]))
        })?;
        let (half, scratch) = sort_first_half(b, &scratch, length, &mut precedes)?;
        let tensors = b.repeat(length, tensors, |b, position, tensors| {
            let entry = read(b, &scratch, &[half, position]);
            Ok(write(b, &entry, tensors, &row.at(position)))
        })?;
        Ok([tensors, scratch].concat())
    })?;
    sorted.truncate(tensors.len());
    Ok(sorted)
}

/// The order of a region that takes two cells of each tensor in turn. It may say `<` or `<=`.
pub fn precedes_by(b: &mut Builder<'_, '_>, comparator: RegionId, first: &[ValueId], second: &[ValueId]) -> ValueId {
    let mut compare = |left: &[ValueId], right: &[ValueId]| {
        let arguments: Vec<_> = left.iter().zip(right).flat_map(|(&left, &right)| [left, right]).collect();
        b.inline(comparator, &arguments)[0]
    };
    let (forwards, backwards) = (compare(first, second), compare(second, first));
    let is_strict = b.not(backwards);
    b.and(forwards, is_strict)
}

/// Two sorted runs side by side in one half of the scratch. The second may be empty.
struct Runs {
    half: ValueId,
    start: ValueId,
    middle: ValueId,
    end: ValueId,
}

/// Gives the half in which the sorted entries end up, and the scratch.
fn sort_first_half(
    b: &mut Builder<'_, '_>,
    scratch: &[ValueId],
    length: ValueId,
    precedes: &mut impl FnMut(&mut Builder<'_, '_>, &[ValueId], &[ValueId]) -> Result<ValueId>,
) -> Result<(ValueId, Vec<ValueId>)> {
    let (zero, one) = (b.index(0), b.index(1));
    let is_unsorted = |b: &mut Builder<'_, '_>, state: &[ValueId]| Ok(b.compare("lt", state[0], length));
    let last = b.while_loop(&[&[one, zero], scratch].concat(), is_unsorted, |b, state| {
        let (width, half) = (state[0], state[1]);
        let doubled = b.times(width, 2);
        let scratch = b.for_loop([zero, length, doubled], &state[2..], |b, start, scratch| {
            let [middle, end] = [width, doubled].map(|distance| {
                let position = b.plus(start, distance);
                b.min(position, length)
            });
            merge(b, scratch, &Runs { half, start, middle, end }, precedes)
        })?;
        Ok([vec![doubled, b.xor(half, 1)], scratch].concat())
    })?;
    Ok((last[1], last[2..].to_vec()))
}

/// Merges into the other half. It has no branch, since none could be predicted.
fn merge(
    b: &mut Builder<'_, '_>,
    scratch: &[ValueId],
    &Runs { half, start, middle, end }: &Runs,
    precedes: &mut impl FnMut(&mut Builder<'_, '_>, &[ValueId], &[ValueId]) -> Result<ValueId>,
) -> Result<Vec<ValueId>> {
    let (one, other_half, last) = (b.index(1), b.xor(half, 1), b.minus(end, 1));
    let merged = b.for_loop([start, end, one], &[&[start, middle], scratch].concat(), |b, position, state| {
        let (left, right, scratch) = (state[0], state[1], &state[2..]);
        // A run that is used up still reads some entry, which is not taken.
        let [left_entry, right_entry] = [left, right].map(|next| {
            let next = b.min(next, last);
            read(b, scratch, &[half, next])
        });
        let right_precedes = precedes(b, &right_entry, &left_entry)?;
        let left_is_used_up = b.compare("ge", left, middle);
        let right_remains = b.compare("lt", right, end);
        let right_wins = b.and(right_precedes, right_remains);
        let takes_right = b.or(right_wins, left_is_used_up);

        let entry = select(b, takes_right, &right_entry, &left_entry);
        let (after_left, after_right) = (b.plus(left, 1), b.plus(right, 1));
        let next = select(b, takes_right, &[left, after_right], &[after_left, right]);
        Ok([next, write(b, &entry, scratch, &[other_half, position])].concat())
    })?;
    Ok(merged[2..].to_vec())
}
