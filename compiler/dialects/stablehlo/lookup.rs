//! The dimension numbers of a gather or a scatter, which are the same under other names.
//!
//! Both pair the cells of a *table* with those of some *slices*: the result of a gather, or the updates of a scatter.
//! A tensor of indices has a vector for each slice, which says where in the table that starts.

use super::checks::{Kinds, distinct, others, pick};
use super::fields::Fields;
use crate::diagnostics::Result;
use crate::dialects::families::extents_agree;
use crate::ir::{Builder, Extent, OpRef, ValueId};

/// The attribute, and its keys in the order in which StableHLO prints them.
pub struct Names {
    pub attribute: &'static str,
    pub keys: [&'static str; 6],
}

pub struct Lookup {
    /// The dimensions of the slices that run within one of them.
    pub window: Vec<usize>,
    /// The table's dimension for each of those.
    pub spanned: Vec<usize>,
    /// The other dimensions of the slices, which are those of the indices but `vector`.
    pub batch: Vec<usize>,
    /// The shape along those.
    pub batch_shape: Vec<Extent>,
    /// Dimensions of the table that go in step with one of `batch`, each with the position of that.
    pub batching: Vec<(usize, usize)>,
    /// The table's dimension for each entry of a vector.
    pub started: Vec<usize>,
    /// The dimension of the indices that holds the vectors, unless these are single numbers.
    vector: Option<usize>,
}

impl Lookup {
    /// The slices have rank `rank`, and the indices are operand `indices`.
    pub fn of(op: OpRef<'_>, names: &Names, table: &[Extent], indices: usize, rank: usize) -> Result<Self> {
        let (fields, indices) = (Fields::of(op, names.attribute, &names.keys)?, op.operand(indices)?);
        let [window, collapsed, table_batching, indices_batching, started, vector] = names.keys;
        let shape = &Kinds::POSITIONS.expect(indices)?.shape;
        let vector = usize::try_from(fields.integer(vector)?).ok().filter(|&dim| dim <= shape.len());
        let vector =
            vector.ok_or_else(|| op.invalid(format!("needs an `index_vector_dim` of at most {}", shape.len())))?;
        let outer = others(shape.len(), &[&[vector]]);

        let together = |first: &str, second: &str| {
            let both = [fields.integers(first)?, fields.integers(second)?].concat();
            distinct(op, &format!("{first}` and `{second}"), &both, table.len())
        };
        together(started, table_batching)?;
        let spanned = others(table.len(), &[&together(collapsed, table_batching)?]);
        for key in [window, collapsed, table_batching] {
            op.require(fields.integers(key)?.is_sorted(), format_args!("needs `{key}` in ascending order"))?;
        }
        let (window, started) = (fields.dimensions(window, rank)?, fields.dimensions(started, table.len())?);
        op.expect_count("window dimension", window.len(), spanned.len())?;
        op.require(
            rank == window.len() + outer.len(),
            format_args!("needs slices of rank {}", window.len() + outer.len()),
        )?;
        let length = shape.get(vector).copied().unwrap_or(Some(1));
        let fits = extents_agree(length, Some(started.len() as i64));
        op.require(fits, format_args!("needs index vectors of length {}", started.len()))?;

        let ours = fields.dimensions(table_batching, table.len())?;
        let theirs = fields.dimensions(indices_batching, shape.len())?;
        op.expect_count("batching dimension", theirs.len(), ours.len())?;
        let pair = |(dim, partner): (usize, usize)| {
            let at = outer.iter().position(|&outer| outer == partner)?;
            extents_agree(table[dim], shape[partner]).then_some((dim, at))
        };
        let batching: Option<_> = ours.into_iter().zip(theirs).map(pair).collect();
        let batching =
            batching.ok_or_else(|| op.invalid("needs batching dimensions of the same sizes, without the vectors'"))?;
        let (batch, vector) = (others(rank, &[&window]), Some(vector).filter(|&dim| dim < shape.len()));
        Ok(Self { window, spanned, batch, batch_shape: pick(shape, &outer), batching, started, vector })
    }

    /// Something for each dimension of the slices, from that for `batch` and for `window`.
    pub fn interleave<T: Copy>(&self, batch: &[T], window: &[T]) -> Vec<T> {
        let mut all: Vec<_> = self.batch.iter().zip(batch).chain(self.window.iter().zip(window)).collect();
        all.sort_by_key(|&(dim, _)| dim);
        all.into_iter().map(|(_, &item)| item).collect()
    }

    pub fn batch_sizes(&self, b: &mut Builder, indices: ValueId) -> Vec<ValueId> {
        let mut sizes = b.sizes(indices);
        self.vector.inspect(|&dim| _ = sizes.remove(dim));
        sizes
    }

    /// Where in the table the slice at `batch` starts. `bound` makes an index of the number for a dimension.
    pub fn start(
        &self,
        b: &mut Builder,
        table: ValueId,
        indices: ValueId,
        batch: &[ValueId],
        mut bound: impl FnMut(&mut Builder, usize, ValueId) -> ValueId,
    ) -> Vec<ValueId> {
        let mut start = b.indices(vec![0; b.rank(table)]);
        self.batching.iter().for_each(|&(dim, at)| start[dim] = batch[at]);
        for (entry, &dim) in (0..).zip(&self.started) {
            let mut subscripts = batch.to_vec();
            self.vector.inspect(|&vector| subscripts.insert(vector, b.index(entry)));
            let number = b.extract(indices, &subscripts);
            start[dim] = bound(b, dim, number);
        }
        start
    }
}
