//! Copies the operand that a block's vectors come from into the order in which they are read.
//!
//! A constant is packed whole, at compile time. Anything else is packed a panel at a time, for the
//! columns of one block, and then serves all the rows.

use std::sync::Arc;

use super::Cx;
use super::leaves::{Leaves, Substitution};
use super::tree::{Axis, Loop, Memory, Node, Plan, all_nodes, each_loop_mut, has_check};
use super::work::{Item, Mask, Task, Work};
use crate::lir::{Access, Data, Dim, Linear, Move, Op, Recipe, Stride, Symbol, Value};

/// An operand that is no larger stays in the first cache wherever its rows lie.
const SMALL_BYTES: f64 = 16384.0;
const LARGEST_PANEL_CELLS: f64 = 65536.0;
/// Rows that have to share a panel for the copy to pay.
const FEWEST_ROWS: f64 = 12.0;
const CACHE_LINE: u64 = 64;

impl Cx<'_> {
    /// The loads that are worth packing, each with the loops that its copy would run in.
    pub(super) fn packable(&self, work: &Work, order: &[usize], across: usize) -> Vec<(usize, Mask)> {
        let Some(position) = order.iter().position(|&level| level == across) else { return Vec::new() };
        let nest = work.levels[0].nest;
        let reusing = order[position + 1..].iter().fold(0, |all, level| all | 1 << level);
        let pack = |(at, item): (usize, &Item)| {
            let Task::Load(load, strides) = &item.task else { return None };
            let levels = |mask: Mask| (0..work.levels.len()).filter(move |level| mask & 1 << level != 0);
            let summed = item.around >> order.len() << order.len();
            let cells = |mask| levels(mask).map(|level| work.trips(level)).product::<f64>();
            let is_near = strides[levels(summed).next_back()?].is_some_and(|by| by.unsigned_abs() <= CACHE_LINE);
            let is_small = cells(item.varies) * f64::from(item.ty.bytes()) <= SMALL_BYTES;
            let is_in_order = strides[across] == Some(item.ty.bytes().into()) && (is_near || is_small);
            let is_box = |level: usize| {
                let axis = work.levels[level].nest.axis;
                axis.has_unit_step(&self.terms) && !axis.depends_on(&self.terms, &work.inside)
            };
            if item.varies & 1 << across == 0 || is_in_order || !levels(summed).all(is_box) {
                return None;
            }
            let axes: Vec<_> = levels(item.varies).map(|level| work.levels[level].nest.axis).collect();
            if work.levels.iter().all(|level| level.bounds == 0) && self.constant_box(load, &axes).is_some() {
                return Some((at, 0));
            }
            let is_written = |node: &&Node| matches!(node, Node::Store(to) if !self.overlap(&to.access, &load.access).is_ruled_out());
            let loaded = Leaves::of(
                all_nodes(&nest.body)
                    .iter()
                    .filter_map(|node| if let Node::Load(it) = node { Some(it.value) } else { None }),
            );
            let carried = Leaves::of(
                work.levels.iter().flat_map(|level| &level.nest.carried).flat_map(|it| [it.param, it.result]),
            );
            let is_fixed = |level: usize| work.levels[level].trips.is_some();
            let pays = item.varies & reusing == 0 && cells(reusing) >= FEWEST_ROWS;
            let fits = !levels(summed).all(is_fixed) || cells(summed & item.varies) <= LARGEST_PANEL_CELLS;
            let can_move = !loaded.vary(&self.terms, &load.access) && !carried.vary(&self.terms, &load.access);
            let is_safe = !all_nodes(&nest.body).iter().any(is_written) && !has_check(&nest.body);
            (pays && fits && can_move && is_safe).then_some((at, item.around & !reusing))
        };
        work.items.iter().enumerate().filter_map(pack).collect()
    }

    /// Packs the load of `value` for the block along `counter`, which is one of the `band` outer loops.
    pub(super) fn pack(&mut self, nest: &mut Loop, band: usize, counter: Value, value: Value) {
        let (load, path) = find(nest, value).expect("the load is in the nest");
        let position = path.iter().position(|axis| axis.counter == counter).expect("the block is around the load");
        let Plan::Block { lanes, copies, within } = nest.descend_to(counter).plan else { return };
        let moves = |axis: &&Axis| Leaves::of([axis.counter]).vary(&self.terms, &load.access);
        let outer: Vec<_> = path[..band].iter().filter(moves).filter(|axis| axis.counter != counter).copied().collect();
        let summed: Vec<_> = path[band..].iter().filter(moves).copied().collect();
        let width = (lanes * copies) as i64;
        let (base, index) = match self.pack_constant(&load, &outer, path[position], &summed, width, within) {
            Some(packed) => packed,
            None => {
                let reusing = &path[position + 1..band];
                let Some(packed) =
                    self.pack_panel(nest, &load, &path[..=position], reusing, &path[band..], width, within)
                else {
                    return;
                };
                packed
            }
        };
        let access = self.cell_of(base, index, &load);
        each_loop_mut(&mut nest.body, &mut |inner| {
            for node in &mut inner.body {
                match node {
                    Node::Load(it) if it.value == value => it.access = access.clone(),
                    _ => {}
                }
            }
        });
    }

    fn cell_of(&mut self, base: Value, index: Value, like: &Memory) -> Access {
        let cell = self.terms.ty(like.value).bytes();
        let dim = Dim { index, size: self.terms.i64(i64::MAX), stride: self.terms.i64(cell.into()) };
        Access { base, dims: vec![dim], offset: 0, cell, one_to_one: true, always_exists: true }
    }

    /// The number of a point of `axes` in row-major order, after `start` whole boxes.
    fn row_major(&mut self, start: Value, axes: &[Axis]) -> Value {
        axes.iter().fold(start, |index, axis| {
            let b = &mut self.terms;
            let (span, passed) = (b.sub(axis.upper, axis.lower), b.sub(axis.counter, axis.lower));
            let span = b.with(Op::MaxS, span, 0);
            let boxes = b.mul(index, span);
            b.add(boxes, passed)
        })
    }

    /// Where the cells that `load` reads over `axes` lie in its constant, if that is known and they are all there.
    fn constant_box(&self, load: &Memory, axes: &[Axis]) -> Option<(Arc<Data>, i64, Vec<Stride>)> {
        let (terms, data) = (&self.terms, self.constant_data(load)?);
        let mut bytes = Linear { constant: terms.constant_offset(load.access.base)?, ..Linear::default() };
        for dim in &load.access.dims {
            bytes.add_scaled(&Linear::of(terms, dim.index), terms.signed(dim.stride)?);
        }
        let (mut first, mut strides) = (bytes.constant.checked_add(load.access.offset.into())?, Vec::new());
        let (mut before, mut after, mut cells) = (0i64, i64::from(terms.ty(load.value).bytes()), 1i64);
        for axis in axes {
            let (from, count) = (bytes.factor(axis.counter), axis.trips(terms).filter(|&trips| trips > 0)?);
            bytes.add_term(axis.counter, from.wrapping_neg());
            first = first.checked_add(terms.signed(axis.lower)?.checked_mul(from)?)?;
            let span = (count - 1).checked_mul(from).filter(|_| axis.has_unit_step(terms))?;
            (before, after) = (before.checked_add(span.min(0))?, after.checked_add(span.max(0))?);
            cells = cells.checked_mul(count)?;
            strides.push(Stride { count, from, to: 0 });
        }
        let is_inside = first.checked_add(before)? >= 0 && first.checked_add(after)? as u64 <= data.bytes;
        let does_not_grow = cells as u64 <= data.bytes / u64::from(terms.ty(load.value).bytes());
        (bytes.terms.is_empty() && is_inside && does_not_grow).then(|| (data.clone(), first, strides))
    }

    /// The layout is the outer axes, the blocks, the summed axes, and the columns of a block.
    fn pack_constant(
        &mut self,
        load: &Memory,
        outer: &[Axis],
        along: Axis,
        summed: &[Axis],
        width: i64,
        within: Value,
    ) -> Option<(Value, Value)> {
        let (source, from, mut axes) = self.constant_box(load, &[outer, &[along], summed].concat())?;
        let (cell, columns) = (i64::from(self.terms.ty(load.value).bytes()), axes[outer.len()]);
        let blocks = (columns.count + width - 1) / width;
        axes[outer.len()] = Stride { count: blocks, from: columns.from * width, to: 0 };
        axes.push(Stride { count: width, ..columns });
        let bytes = axes.iter_mut().rev().fold(cell, |to, axis| {
            axis.to = to;
            to * axis.count
        });
        let (whole, block) = (columns.count / width, axes[outer.len()]);
        let part = |first: i64, blocks, count| {
            let mut axes = axes.clone();
            (axes[outer.len()].count, axes[outer.len() + summed.len() + 1].count) = (blocks, count);
            Move { from: from + first * block.from, to: first * block.to, axes }
        };
        let moves = vec![part(0, whole, width), part(whole, 1, columns.count % width)];
        let data = Data::constant(bytes as u64, CACHE_LINE, Recipe::Rearranged { source, cell: cell as usize, moves });
        let base = self.terms.address(Symbol::Constant(Arc::new(data)));
        let mut index = Linear { constant: 0, terms: [(within, 1)][..].into() };
        let counted = outer.iter().chain([&along]).chain(summed).zip(&axes).enumerate();
        for (at, (axis, stride)) in counted {
            // The first column of a block is a multiple of the width.
            let step = stride.to / cell / if at == outer.len() { width } else { 1 };
            index.add_term(axis.counter, step);
            index.add_term(within, if at == outer.len() { -step } else { 0 });
            index.constant -= step * self.terms.signed(axis.lower)?;
        }
        self.note("packed a constant at compile time");
        Some((base, self.terms.sum(&index)))
    }

    /// `around` ends with the block's loop, and the `reusing` loops lie between it and the `inner` ones.
    #[expect(clippy::too_many_arguments)]
    fn pack_panel(
        &mut self,
        nest: &mut Loop,
        load: &Memory,
        around: &[Axis],
        reusing: &[Axis],
        inner: &[Axis],
        width: i64,
        within: Value,
    ) -> Option<(Value, Value)> {
        let (summed, idle): (Vec<_>, Vec<_>) =
            inner.iter().partition(|axis| Leaves::of([axis.counter]).vary(&self.terms, &load.access));
        // The copy reads cells that the nest would not if one of its other loops had no trips.
        let mut tests = Vec::new();
        if !self.is_in_bounds(load, &[around, &summed].concat()) {
            let unsure: Vec<_> = reusing.iter().chain(&idle).filter(|axis| !self.surely_runs(axis, around)).collect();
            for axis in unsure {
                if axis.depends_on(&self.terms, &nest.inside()) {
                    return None;
                }
                tests.push(self.once_if_run(axis));
            }
        }
        let (base, zero, one) = (self.terms.unknown_index(), self.terms.i64(0), self.terms.i64(1));
        let row = self.row_major(zero, &summed);
        let start = self.terms.with(Op::Mul, row, width);
        let index = self.terms.add(start, within);
        let empty: Vec<_> = summed.iter().map(|axis| Axis { counter: axis.lower, ..*axis }).collect();
        let rows = self.row_major(one, &empty);
        let copied = Memory { value: self.terms.unknown(self.terms.ty(load.value)), ..load.clone() };
        let stored = Memory { access: self.cell_of(base, index, load), ..copied.clone() };
        nest.panels.push((base, self.terms.with(Op::Mul, rows, width * i64::from(stored.access.cell))));
        let (mut body, mut renaming) = (vec![Node::Load(copied), Node::Store(stored)], Substitution::default());
        for axis in summed {
            tests.push(Axis { counter: self.terms.unknown_index(), ..axis });
            renaming.add(axis.counter, tests[tests.len() - 1].counter);
        }
        renaming.nodes(&mut self.terms, &mut body);
        nest.descend_to(around.last()?.counter).body.splice(..0, Loop::around(&tests, body, load.place));
        self.note("packed panels");
        Some((base, index))
    }
}

impl Loop {
    /// The loop of the band that has this counter. The copies of panels stand before the rest of a body.
    fn descend_to(&mut self, counter: Value) -> &mut Self {
        if self.axis.counter == counter {
            return self;
        }
        let Some(Node::Loop(inner)) = self.body.last_mut() else { unreachable!("the counter is in the band") };
        inner.descend_to(counter)
    }
}

/// The load of `value`, and the loops around it.
fn find(nest: &Loop, value: Value) -> Option<(Memory, Vec<Axis>)> {
    let (load, mut path) = nest.body.iter().find_map(|node| match node {
        Node::Load(load) if load.value == value => Some((load.clone(), Vec::new())),
        Node::Loop(inner) => find(inner, value),
        _ => None,
    })?;
    path.insert(0, nest.axis);
    Some((load, path))
}
