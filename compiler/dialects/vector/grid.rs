//! The elements of a vector, rearranged by strides at compile time.

use super::{shape_of, staging};
use crate::ir::{Type, ValueRef};
use crate::lir::{Builder, Value, Values};
use crate::lower::{Cx, View};

/// Building a grid's rows gives the source's own wherever those have not changed.
#[derive(Clone)]
pub(super) struct Grid<'r> {
    source: &'r [Value],
    /// Lanes in each row of `source`.
    width: usize,
    pub shape: Vec<i64>,
    strides: Vec<i64>,
    offset: i64,
}

/// Every position in `shape`, in row-major order.
pub(super) fn points(shape: &[i64]) -> impl Iterator<Item = Vec<i64>> + '_ {
    let strides = row_major(shape);
    let point = move |number: i64| strides.iter().zip(shape).map(|(stride, size)| number / stride % size).collect();
    (0..shape.iter().product()).map(point)
}

/// The dimensions that count rows, and the lanes in each.
pub(super) fn split_rows(shape: &[i64]) -> (&[i64], usize) {
    shape.split_last().map_or((&[], 1), |(&lanes, outer)| (outer, lanes as usize))
}

/// The number of a position in `shape`, which may name only the first dimensions.
pub(super) fn number_of(position: &[i64], shape: &[i64]) -> usize {
    position.iter().zip(row_major(shape)).map(|(index, stride)| index * stride).sum::<i64>() as usize
}

fn row_major(shape: &[i64]) -> Vec<i64> {
    (1..=shape.len()).map(|inner| shape[inner..].iter().product()).collect()
}

/// The rows of a vector of `shape` with these elements, each a value and one of its lanes.
pub(super) fn assemble(b: &mut Builder, elements: &[(Value, usize)], shape: &[i64]) -> Values {
    elements.chunks(split_rows(shape).1).map(|row| b.pick(row.iter().copied())).collect()
}

/// The rows of a vector of `shape` that holds `scalar` everywhere.
pub(super) fn filled(b: &mut Builder, scalar: Value, shape: &[i64]) -> Values {
    let (outer, lanes) = split_rows(shape);
    Values::from_elem(b.splat(scalar, lanes), outer.iter().product::<i64>() as usize)
}

impl<'r> Grid<'r> {
    /// The elements of `source`, whose rows may be of any one length, in row-major order.
    pub fn new(source: &'r [Value], shape: &[i64]) -> Self {
        let width = shape.iter().product::<i64>() as usize / source.len();
        Self { source, width, shape: shape.into(), strides: row_major(shape), offset: 0 }
    }

    /// The grid of `value`, whose parts are `rows`.
    pub fn of(rows: &'r [Value], value: ValueRef<'_>) -> Self {
        Self::new(rows, shape_of(value.ty()))
    }

    /// The dimensions `picks`, in that order. Any other is read at zero.
    pub fn select(&self, picks: impl IntoIterator<Item = usize>) -> Self {
        let (shape, strides) = picks.into_iter().map(|dim| (self.shape[dim], self.strides[dim])).unzip();
        Self { shape, strides, ..*self }
    }

    /// Each dimension becomes the one of `shape` that `places` names. Elements repeat along the
    /// others, and along any that had size one.
    pub fn spread(&self, shape: &[i64], places: impl IntoIterator<Item = usize>) -> Self {
        let mut strides = vec![0; shape.len()];
        for (dim, place) in places.into_iter().enumerate().filter(|&(dim, _)| self.shape[dim] > 1) {
            strides[place] = self.strides[dim];
        }
        Self { shape: shape.into(), strides, ..*self }
    }

    pub fn broadcast(&self, shape: &[i64]) -> Self {
        self.spread(shape, shape.len() - self.shape.len()..shape.len())
    }

    /// What lies at `position` in the first dimensions.
    pub fn at(&self, position: &[i64]) -> Self {
        let (shape, strides) = (self.shape[position.len()..].into(), self.strides[position.len()..].into());
        Self { shape, strides, offset: self.offset_of(position), ..*self }
    }

    /// The box of `shape` that starts at `position`.
    pub fn slice(&self, position: &[i64], shape: &[i64]) -> Self {
        Self { shape: shape.into(), offset: self.offset_of(position), ..self.clone() }
    }

    fn offset_of(&self, position: &[i64]) -> i64 {
        self.offset + position.iter().zip(&self.strides).map(|(index, stride)| index * stride).sum::<i64>()
    }

    /// Whether neighbours in dimension `dim` are neighbours in the source.
    pub fn is_dense_in(&self, dim: usize) -> bool {
        self.strides[dim] == 1
    }

    /// The elements along the last dimension, at `position` in the others.
    fn lanes_at(&self, position: &[i64]) -> impl Iterator<Item = (Value, usize)> + use<'r> {
        let (first, step) = (self.offset_of(position) as usize, self.strides.last().map_or(0, |&step| step as usize));
        let Self { source, width, .. } = *self;
        (0..split_rows(&self.shape).1)
            .map(move |lane| first + lane * step)
            .map(move |at| (source[at / width], at % width))
    }

    pub fn elements(&self) -> Vec<(Value, usize)> {
        points(split_rows(&self.shape).0).flat_map(|position| self.lanes_at(&position)).collect()
    }

    pub fn row(&self, b: &mut Builder, position: &[i64]) -> Value {
        let (first, lanes) = (self.offset_of(position) as usize, split_rows(&self.shape).1);
        if lanes == self.width && first.is_multiple_of(lanes) && self.strides.last() == Some(&1) {
            return self.source[first / lanes];
        }
        b.pick(self.lanes_at(position))
    }

    pub fn rows(&self, b: &mut Builder) -> Values {
        points(split_rows(&self.shape).0).map(|position| self.row(b, &position)).collect()
    }

    /// The same elements in memory that is only to be read, for subscripts that are not constant.
    pub fn in_memory(&self, cx: &mut Cx<'_>, element: &Type) -> View {
        let slot = cx.copy_in_memory(self.source);
        let view = View::row_major(&mut cx.b, element, (slot, slot), &[]);
        let [sizes, strides] = [&self.shape, &self.strides].map(|list| staging::constants(&mut cx.b, list));
        View { offset: cx.b.i64(self.offset), sizes, strides, one_to_one: false, ..view }
    }
}
