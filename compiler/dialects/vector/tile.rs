//! Moves a vector from or to a box of memory. A lane that is masked off or out of bounds is never touched.
//!
//! Where constants tell which lanes are on, each run of them is one access. Otherwise each row is a masked access, if
//! the wide back end may get it. Or else a test picks between whole rows, and a loop that takes the lanes one by one
//! through a stack slot.

use super::grid::{points, split_rows};
use super::masks::{all_true, constant_bits, lanes_between, true_box};
use super::staging;
use crate::diagnostics::Result;
use crate::ir::{Type, ValueRef};
use crate::lir::{Access, Build, IntCond, Op, Scalar, Value, Values};
use crate::lower::{Cx, View};

/// More lanes than this, if they are not neighbours in memory, are moved by a loop.
pub(super) const UNROLLED_LANES: usize = 128;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Read,
    Write,
}

pub(super) struct Tile {
    view: View,
    start: Values,
    /// The dimension of the memref that each of the tile's runs along.
    axes: Vec<usize>,
    shape: Vec<i64>,
    /// For each dimension, the first position that is on and the end of those.
    ranges: Vec<[Value; 2]>,
    /// Whether the ranges cover the whole shape.
    is_whole: Value,
    mask: Option<Values>,
    /// Each row is part of a vector in memory, whose lanes lie bit to bit, and is moved whole. Otherwise
    /// each lane is a scalar's cell. It matters for lanes that do not fill their bytes.
    pub packed: bool,
    /// The lanes of a row that are on lie next to each other.
    pub compressed: bool,
    /// A row may go on into the next one of the memref.
    pub overruns: bool,
}

impl Tile {
    pub fn new(cx: &mut Cx<'_>, view: View, start: Values, axes: Vec<usize>, shape: &[i64]) -> Self {
        let ranges = shape.iter().map(|&size| [0, size].map(|bound| cx.b.i64(bound))).collect();
        let (shape, is_whole) = (shape.into(), cx.b.bool(true));
        Self {
            view,
            start,
            axes,
            shape,
            ranges,
            is_whole,
            mask: None,
            packed: false,
            compressed: false,
            overruns: false,
        }
    }

    /// Turns off the positions in dimension `dim` that lie outside the memref.
    pub fn clip(&mut self, cx: &mut Cx<'_>, dim: usize) {
        let (b, first, size) = (&mut cx.b, self.start[self.axes[dim]], self.view.sizes[self.axes[dim]]);
        let (before, left) = (b.neg(first), b.sub(size, first));
        let [low, high] = self.ranges[dim];
        self.ranges[dim] = [b.apply(Op::MaxS, &[low, before]), b.apply(Op::MinS, &[high, left])];
        let starts = b.with(Op::Sub, size, self.shape[dim] - 1);
        let starts = b.with(Op::MaxS, starts, 0);
        let fits = b.cmp(IntCond::Below, first, starts);
        self.is_whole = b.and(self.is_whole, fits);
    }

    /// Turns off the lanes where `mask` is false. One that is a box only shortens the ranges.
    pub fn mask(&mut self, cx: &mut Cx<'_>, mask: ValueRef<'_>) {
        if let Some(sizes) = true_box(cx, mask).filter(|sizes| sizes.len() == self.shape.len()) {
            for ((range, &whole), size) in self.ranges.iter_mut().zip(&self.shape).zip(sizes) {
                range[1] = cx.b.apply(Op::MinS, &[range[1], size]);
                let covers = cx.b.with(Op::Cmp(IntCond::Ge), size, whole);
                self.is_whole = cx.b.and(self.is_whole, covers);
            }
            return;
        }
        let mut rows = cx.get(mask);
        rows.iter_mut().zip(self.mask.iter().flatten()).for_each(|(row, &earlier)| *row = cx.b.and(*row, earlier));
        self.mask = Some(rows);
    }

    /// Writes `rows`, or gives them back with the lanes that are on read from memory.
    pub fn transfer(&self, cx: &mut Cx<'_>, direction: Direction, rows: &[Value]) -> Result<Values> {
        let stride = self.axes.last().map(|&axis| self.view.strides[axis]);
        let is_dense = self.lanes() == 1 || stride.and_then(|stride| cx.b.signed(stride)) == Some(1);
        // A last dimension whose stride the type leaves open has 1 nearly always.
        let likely_dense = stride.filter(|&stride| !is_dense && !cx.b.is_constant(stride));
        let likely_dense = likely_dense.filter(|_| self.axes.last() == Some(&(self.view.rank() - 1)));
        if !is_dense && likely_dense.is_none() && rows.len() * self.lanes() > UNROLLED_LANES {
            return self.in_loops(cx, direction, rows);
        }
        if let Some(on) = self.constant_lanes(cx).filter(|_| likely_dense.is_none()) {
            return Ok(self.in_runs(cx, direction, rows, &on, is_dense));
        }
        if is_dense && self.suits_masks(cx, rows) {
            return Ok(self.under_masks(cx, direction, rows));
        }
        let mut is_plain = self.is_whole;
        let unmasked = self.mask.as_ref().map(|mask| all_true(&mut cx.b, mask));
        for test in unmasked.into_iter().chain(likely_dense.map(|stride| cx.b.with(Op::Cmp(IntCond::Eq), stride, 1))) {
            is_plain = cx.b.and(is_plain, test);
        }
        let (all, is_dense) = (vec![true; rows.len() * self.lanes()], is_dense || likely_dense.is_some());
        either(cx, is_plain, |cx, plain| match plain {
            true => Ok(self.in_runs(cx, direction, rows, &all, is_dense)),
            false => self.in_loops(cx, direction, rows),
        })
    }

    fn lanes(&self) -> usize {
        split_rows(&self.shape).1
    }

    /// Whether each lane is on, if constants tell.
    fn constant_lanes(&self, cx: &mut Cx<'_>) -> Option<Vec<bool>> {
        let range = |&[low, high]: &[Value; 2]| Some(cx.b.signed(low)?..cx.b.signed(high)?);
        let ranges: Vec<_> = self.ranges.iter().map(range).collect::<Option<_>>()?;
        let inside = |point: Vec<i64>| ranges.iter().zip(&point).all(|(range, index)| range.contains(index));
        let masked_in = self.mask.as_ref().map_or(Some(Vec::new()), |mask| constant_bits(&mut cx.b, mask))?;
        let masked_in = masked_in.into_iter().chain(std::iter::repeat(true));
        Some(points(&self.shape).zip(masked_in).map(|(point, masked_in)| masked_in && inside(point)).collect())
    }

    /// The first of `count` cells from `position` on.
    fn access(&self, cx: &mut Cx<'_>, position: &[Value], count: usize) -> Access {
        let mut indices = self.start.clone();
        self.axes.iter().zip(position).for_each(|(&axis, &step)| indices[axis] = cx.b.add(indices[axis], step));
        let mut access = cx.access(&self.view, &indices);
        if let Some(&axis) = self.axes.last().filter(|_| cx.settings.check_bounds && count > 1) {
            indices[axis] = cx.b.with(Op::Add, indices[axis], count as i64 - 1);
            cx.access(&self.view, &indices);
        }
        if self.overruns && position.last().is_some_and(|&lane| cx.b.signed(lane) != Some(0)) {
            access.cell = 0;
        }
        access
    }

    fn in_runs(&self, cx: &mut Cx<'_>, direction: Direction, rows: &[Value], on: &[bool], is_dense: bool) -> Values {
        let mut read = Values::new();
        for ((outer, &row), on) in points(split_rows(&self.shape).0).zip(rows).zip(on.chunks(self.lanes())) {
            let (mut lanes, mut first, mut moved): (Vec<_>, _, _) = (cx.b.lanes_of(row).collect(), 0, 0);
            for run in on.chunk_by(|a, b| is_dense && a == b) {
                let (place, part) = (if self.compressed { moved } else { first }, &mut lanes[first..][..run.len()]);
                first += run.len();
                if !run[0] {
                    continue;
                }
                moved += run.len();
                let position = staging::constants(&mut cx.b, &[&outer[..], &[place as i64]].concat());
                let access = self.access(cx, &position, run.len());
                if direction == Direction::Write {
                    let part = cx.b.pick(part.iter().copied());
                    if self.packed { cx.store_row(part, access) } else { cx.b.store(part, access) }
                } else {
                    let ty = cx.b.ty(row).scalar.times(run.len());
                    let loaded = if self.packed { cx.load_row(ty, access) } else { cx.b.load(ty, access) };
                    part.iter_mut().zip(cx.b.lanes_of(loaded)).for_each(|(lane, new)| *lane = new);
                }
            }
            read.extend((direction == Direction::Read).then(|| cx.b.pick(lanes)));
        }
        read
    }

    /// Only the loop can check the bounds of just the lanes that are on.
    fn suits_masks(&self, cx: &Cx<'_>, rows: &[Value]) -> bool {
        let is_plain = !self.packed && !self.compressed && !cx.settings.check_bounds;
        let has_size = self.lanes() > 1 && rows.len() * self.lanes() <= UNROLLED_LANES;
        cx.settings.may_be_wide && is_plain && has_size
    }

    fn under_masks(&self, cx: &mut Cx<'_>, direction: Direction, rows: &[Value]) -> Values {
        let (&columns, outer_ranges) = self.ranges.split_last().expect("a row has several lanes");
        let in_columns = lanes_between(&mut cx.b, columns, self.lanes());
        let mut read = Values::new();
        for (number, outer) in points(split_rows(&self.shape).0).enumerate() {
            let b = &mut cx.b;
            let mut mask = self.mask.as_ref().map_or(in_columns, |own| b.and(own[number], in_columns));
            for (&index, &[low, high]) in outer.iter().zip(outer_ranges) {
                let has_begun = b.with(Op::Cmp(IntCond::Le), low, index);
                let goes_on = b.with(Op::Cmp(IntCond::Gt), high, index);
                let is_inside = b.and(has_begun, goes_on);
                let is_inside = b.splat(is_inside, self.lanes());
                mask = b.and(mask, is_inside);
            }
            let position = staging::constants(b, &[&outer[..], &[0]].concat());
            let access = self.access(cx, &position, self.lanes());
            match direction {
                Direction::Read => read.push(cx.b.masked_load_or(rows[number], access, mask)),
                Direction::Write => cx.b.masked_store(rows[number], access, mask),
            }
        }
        read
    }

    fn in_loops(&self, cx: &mut Cx<'_>, direction: Direction, rows: &[Value]) -> Result<Values> {
        let staged = staging::stage(cx, &self.view.element, &self.shape, rows);
        let mask = self.mask.as_ref().map(|mask| staging::stage(cx, &Type::I1, &self.shape, mask));
        let bounds: Vec<_> = self.ranges.iter().map(|&[low, high]| [low, high, cx.b.i64(1)]).collect();
        let (outer, lanes) = bounds.split_at(bounds.len().saturating_sub(1));
        let moved = Values::from_iter(self.compressed.then(|| cx.b.i64(0)));
        cx.loop_nest(outer, &[], |cx, outer, _| {
            let each_lane = |cx: &mut Cx<'_>, lane: &[Value], moved: &[Value]| {
                let position = [outer, lane].concat();
                let on = match &mask {
                    Some(mask) => staging::read(cx, mask, &position),
                    None => cx.b.bool(true),
                };
                cx.when(on, |cx| {
                    let in_memory = self.access(cx, &[outer, if self.compressed { moved } else { lane }].concat(), 1);
                    move_lane(cx, direction, in_memory, &staged, &position);
                });
                let step = cx.b.resize(on, Scalar::I64, false);
                Ok(moved.iter().map(|&moved| cx.b.add(moved, step)).collect())
            };
            cx.loop_nest(lanes, &moved, each_lane).map(|_| Values::new())
        })?;
        Ok(if direction == Direction::Read { staging::unstage(cx, &staged, &self.shape) } else { Values::new() })
    }
}

/// Copies between a cell of the program's memory and the lane at `position` of a staged vector.
pub(super) fn move_lane(cx: &mut Cx<'_>, direction: Direction, cell: Access, staged: &View, position: &[Value]) {
    let lane = cx.unchecked_access(staged, position);
    let (from, to) = if direction == Direction::Read { (cell, lane) } else { (lane, cell) };
    let value = cx.b.load(cx.layouts.row(&staged.element), from);
    cx.b.store(value, to);
}

/// A branch whose second arm is rare, and may fail.
fn either(cx: &mut Cx<'_>, usual: Value, mut arm: impl FnMut(&mut Cx<'_>, bool) -> Result<Values>) -> Result<Values> {
    let mut outcome = Ok(());
    let rows =
        cx.branch(usual, true, |cx, taken| arm(cx, taken).map_err(|fault| outcome = Err(fault)).unwrap_or_default());
    outcome.map(|()| rows)
}
