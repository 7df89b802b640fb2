//! The first k entries of each row in some order, in time n log k.
//!
//! The entries that are kept so far form a binary heap with the worst at its root, which turns most others away.

use super::{Row, for_each_row, precedes_by, read, select, sort, write};
use crate::diagnostics::Result;
use crate::ir::{Builder, RegionId, Type, ValueId};

/// `kept` is a tensor of values and one of their indices. Gives the best among those and `values`, in order.
/// The comparator takes two values, and of equal ones the lower index is the better.
/// Without `indices`, a value's index is its position in its row.
pub fn top_k(
    b: &mut Builder<'_, '_>,
    values: ValueId,
    indices: Option<ValueId>,
    kept: &[ValueId],
    dim: usize,
    comparator: RegionId,
) -> Result<Vec<ValueId>> {
    let (length, size) = (b.size(values, dim), b.size(kept[0], dim));
    let (zero, index_type) = (b.index(0), b.element(kept[1]));
    // With no room there is no root to compare with.
    let has_room = b.compare("gt", size, 0);
    let length = b.select(has_room, length, zero);

    let heaps = sort(b, kept, dim, |b, first, second| Ok(is_better(b, comparator, second, first)))?;
    let heaps = for_each_row(b, values, dim, &heaps, |b, row, heaps| {
        for_each_contender(b, values, row, length, heaps, comparator, |b, position, heaps| {
            let value = b.extract(values, &row.at(position));
            let index = match indices {
                Some(indices) => b.extract(indices, &row.at(position)),
                None => b.resize(position, &index_type),
            };
            let worst = read(b, heaps, &row.at(zero));
            let enters = is_better(b, comparator, &[value, index], &worst);
            let enter = |b: &mut Builder<'_, '_>| {
                // A tie replaces only the index, so that a NaN, which ties with everything, stays out.
                let wins = precedes_by(b, comparator, &[value], &worst[..1]);
                let value = b.select(wins, value, worst[0]);
                Heap { row, size, comparator }.replace_root(b, heaps, &[value, index])
            };
            b.branch(enters, enter, |_| Ok(heaps.to_vec()))
        })
    })?;
    sort(b, &heaps, dim, |b, first, second| Ok(is_better(b, comparator, first, second)))
}

/// A loop over the positions of a row. It skips each block whose values are all worse than the root of the heap, by a
/// test that vectorises.
fn for_each_contender(
    b: &mut Builder<'_, '_>,
    values: ValueId,
    row: &Row<'_>,
    length: ValueId,
    heaps: &[ValueId],
    comparator: RegionId,
    body: impl FnOnce(&mut Builder<'_, '_>, ValueId, &[ValueId]) -> Result<Vec<ValueId>>,
) -> Result<Vec<ValueId>> {
    const BLOCK: i64 = 64;
    let (zero, one, block) = (b.index(0), b.index(1), b.index(BLOCK));
    b.for_loop([zero, length, block], heaps, |b, start, heaps| {
        let (worst, end, none) = (b.extract(heaps[0], &row.at(zero)), b.plus(start, block), b.integer(0, &Type::I32));
        let count_worse = |b: &mut Builder<'_, '_>| {
            b.repeat(block, &[none], |b, offset, count| {
                let position = b.plus(start, offset);
                let value = b.extract(values, &row.at(position));
                let is_worse = precedes_by(b, comparator, &[worst], &[value]);
                let is_worse = b.resize(is_worse, &Type::I32);
                Ok(vec![b.plus(count[0], is_worse)])
            })
        };
        let is_whole = b.compare("le", end, length);
        let worse = b.branch(is_whole, count_worse, |_| Ok(vec![none]))?[0];
        let (is_skipped, end) = (b.compare("eq", worse, BLOCK), b.min(end, length));
        let end = b.select(is_skipped, start, end);
        b.for_loop([start, end, one], heaps, body)
    })
}

fn is_better(b: &mut Builder<'_, '_>, comparator: RegionId, first: &[ValueId], second: &[ValueId]) -> ValueId {
    let forwards = b.inline(comparator, &[first[0], second[0]])[0];
    let backwards = b.inline(comparator, &[second[0], first[0]])[0];
    let is_tie = b.compare("eq", forwards, backwards);
    let is_earlier = b.compare("lt", first[1], second[1]);
    b.select(is_tie, is_earlier, forwards)
}

struct Heap<'r> {
    row: &'r Row<'r>,
    size: ValueId,
    comparator: RegionId,
}

impl Heap<'_> {
    /// Moves the worse child up into the hole at the root, and so on down, until `entry` fits there.
    fn replace_root(&self, b: &mut Builder<'_, '_>, tensors: &[ValueId], entry: &[ValueId]) -> Result<Vec<ValueId>> {
        let root = b.index(0);
        let sinks = |b: &mut Builder<'_, '_>, state: &[ValueId]| {
            let (child, child_entry) = self.worse_child(b, &state[1..], state[0]);
            let exists = b.compare("lt", child, self.size);
            let is_worse = is_better(b, self.comparator, entry, &child_entry);
            Ok(b.and(exists, is_worse))
        };
        let last = b.while_loop(&[&[root], tensors].concat(), sinks, |b, state| {
            let (hole, tensors) = (state[0], &state[1..]);
            let (child, child_entry) = self.worse_child(b, tensors, hole);
            Ok([vec![child], write(b, &child_entry, tensors, &self.row.at(hole))].concat())
        })?;
        Ok(write(b, entry, &last[1..], &self.row.at(last[0])))
    }

    /// Its position and its entry. The position is past the end if there is no child.
    fn worse_child(&self, b: &mut Builder<'_, '_>, tensors: &[ValueId], parent: ValueId) -> (ValueId, Vec<ValueId>) {
        let (doubled, last) = (b.times(parent, 2), b.minus(self.size, 1));
        let (left, right) = (b.plus(doubled, 1), b.plus(doubled, 2));
        // A missing child reads the last entry, which is not better than itself.
        let [left_entry, right_entry] = [left, right].map(|child| {
            let child = b.min(child, last);
            read(b, tensors, &self.row.at(child))
        });
        let right_is_worse = is_better(b, self.comparator, &left_entry, &right_entry);
        (b.select(right_is_worse, right, left), select(b, right_is_worse, &right_entry, &left_entry))
    }
}
