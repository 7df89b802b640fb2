//! Loads and stores for the lanes of an instance.

use super::instance::{Instance, Row};
use super::{Emitter, widen};
use crate::lir::{Access, Builder, Dim, Kind, Linear, Op, Type, Value, Values};
use crate::opt::nest::{Memory, difference, same_layout};
use crate::opt::schedule::cost::is_dense;

/// A value that is known to lie in memory.
pub(super) struct Available {
    access: Access,
    value: Value,
}

/// The cells of an access, one for each lane.
struct Cells {
    access: Access,
    subscripts: Vec<Subscript>,
}

#[derive(Default)]
struct Subscript {
    first: Linear,
    /// From one lane to the next.
    lane_step: i64,
    /// From one row of the tile to the next.
    row_step: i64,
    /// Multiples of vectors that follow no rule.
    irregular: Vec<(Value, i64)>,
}

impl Cells {
    fn of_lane(&self, b: &mut Builder, lane: usize) -> Access {
        self.in_other_row(b, lane, 0)
    }

    /// The cell of a lane, in the row that lies `rows` further on.
    fn in_other_row(&self, b: &mut Builder, lane: usize, rows: i64) -> Access {
        let dim = |(dim, subscript): (&Dim, &Subscript)| {
            let mut index = subscript.first.clone();
            index.constant = index.constant.wrapping_add(lane as i64 * subscript.lane_step + rows * subscript.row_step);
            subscript.irregular.iter().for_each(|&(vector, factor)| index.add_term(b.extract(vector, lane), factor));
            Dim { index: b.sum(&index), ..*dim }
        };
        Access { dims: self.access.dims.iter().zip(&self.subscripts).map(dim).collect(), ..self.access }
    }

    /// Bytes that the cell moves by `step`, if that is constant.
    fn stride(&self, b: &Builder, step: fn(&Subscript) -> i64) -> Option<i64> {
        self.access.dims.iter().zip(&self.subscripts).try_fold(0i64, |bytes, (dim, subscript)| match step(subscript) {
            _ if !subscript.irregular.is_empty() => None,
            0 => Some(bytes),
            step => bytes.checked_add(b.signed(dim.stride)?.checked_mul(step)?),
        })
    }
}

impl Emitter<'_> {
    fn cells(&mut self, access: &Access, instance: &mut Instance) -> Cells {
        let subscripts = access.dims.iter().map(|dim| self.subscript(dim.index, instance)).collect();
        let base = self.value(access.base, instance);
        let dim = |dim: &Dim| {
            let (size, stride) = (self.value(dim.size, instance), self.value(dim.stride, instance));
            // `Cells::of_lane` fills in the index.
            Dim { index: size, size, stride }
        };
        Cells { access: Access { base, dims: access.dims.iter().map(dim).collect(), ..*access }, subscripts }
    }

    fn subscript(&mut self, index: Value, instance: &mut Instance) -> Subscript {
        let index = Linear::of(self.terms, index);
        let mut subscript = Subscript::default();
        subscript.first.constant = index.constant;
        subscript.row_step = instance.row.map_or(0, |row| index.factor(row.counter));
        for (term, factor) in index.terms {
            let value = if instance.across.contains(&term) {
                subscript.lane_step += factor;
                instance.values[&term]
            } else {
                self.value(term, instance)
            };
            if self.b.ty(value).is_vector() {
                subscript.irregular.push((value, factor));
            } else {
                subscript.first.add_scaled(&Linear::of(self.b, value), factor);
            }
        }
        subscript
    }

    pub(super) fn load_pending(&mut self, instance: &mut Instance, is_due: impl Fn(&Memory) -> bool) {
        while let Some(value) = instance.pending.iter().find(|load| is_due(load)).map(|load| load.value) {
            self.value(value, instance);
        }
    }

    pub(super) fn load(&mut self, load: &Memory, instance: &mut Instance) -> Value {
        let cells = self.cells(&load.access, instance);
        let outer_place = std::mem::replace(&mut self.b.place, load.origin.0);
        let value = match self.mask_of(load, &cells, instance) {
            Some(mask) => self.load_masked(self.terms.ty(load.value), &cells, mask),
            None => self.load_lanes(load, &cells, instance),
        };
        self.prefetch(load, &cells, instance);
        self.b.place = outer_place;
        instance.values.insert(load.value, value);
        value
    }

    /// Only for the first instance that comes to the load.
    fn prefetch(&mut self, load: &Memory, cells: &Cells, instance: &mut Instance) {
        let Some(prefetch) = self.kernel.prefetches.iter().find(|prefetch| prefetch.load == load.value) else { return };
        if self.has_prefetched {
            return;
        }
        self.has_prefetched = true;
        let (ahead, first) = (self.value(prefetch.bytes_ahead, instance), cells.of_lane(self.b, 0));
        let base = self.b.offset(first.base, ahead);
        self.b.push(Kind::Prefetch(Access { base, ..first }), &[], [], Vec::new());
    }

    /// Which lanes make the access, unless all do.
    fn mask_of(&mut self, memory: &Memory, cells: &Cells, instance: &mut Instance) -> Option<Value> {
        let is_uniform = cells.stride(self.b, |subscript| subscript.lane_step) == Some(0);
        let Some(predicate) = memory.predicate else { return instance.mask.filter(|_| !is_uniform) };
        let predicate = self.in_all_lanes(predicate, instance);
        Some(instance.mask.map_or(predicate, |mask| self.b.and(mask, predicate)))
    }

    fn load_masked(&mut self, ty: Type, cells: &Cells, mask: Value) -> Value {
        let (b, bytes) = (&mut *self.b, i64::from(ty.bytes()));
        let (lanes, first) = (b.ty(mask).lanes(), cells.of_lane(b, 0));
        match cells.stride(b, |subscript| subscript.lane_step) {
            // The source's own vectors have no lanes across iterations.
            _ if ty.is_vector() => b.masked_load(ty, first, mask),
            Some(0) => {
                let is_needed = b.apply(Op::AnyLane, &[mask]);
                b.masked_load(ty, first, is_needed)
            }
            Some(stride) if stride == bytes => b.masked_load(ty.scalar.times(lanes), first, mask),
            _ => {
                let load = |lane| {
                    let (from, is_on) = (cells.of_lane(b, lane), b.extract(mask, lane));
                    b.masked_load(ty, from, is_on)
                };
                let scalars: Values = (0..lanes).map(load).collect();
                b.vector(&scalars)
            }
        }
    }

    fn store_masked(&mut self, value: Value, cells: &Cells, mask: Value, lanes: usize) {
        let b = &mut *self.b;
        self.available.retain(|known| b.root(known.access.base) != b.root(cells.access.base));
        let ty = b.ty(value);
        if lanes == 1 || cells.stride(b, |subscript| subscript.lane_step) == Some(ty.scalar.bytes().into()) {
            let to = cells.of_lane(b, 0);
            return b.masked_store(value, to, mask);
        }
        for lane in 0..ty.lanes() {
            let (scalar, to, is_on) = (b.extract(value, lane), cells.of_lane(b, lane), b.extract(mask, lane));
            b.masked_store(scalar, to, is_on);
        }
    }

    /// What `term`, which is a sum, is in the instance's first lane.
    pub(super) fn first_lane(&mut self, term: Value, instance: &mut Instance) -> Value {
        let first = self.subscript(term, instance).first;
        self.b.sum(&first)
    }

    fn load_lanes(&mut self, load: &Memory, cells: &Cells, instance: &Instance) -> Value {
        let (ty, lanes) = (self.terms.ty(load.value), instance.lanes);
        let (bytes, vector) = (i64::from(ty.bytes()), ty.scalar.times(lanes));
        let picks: Vec<_> = match cells.stride(self.b, |subscript| subscript.lane_step) {
            Some(0) => {
                let same = self.read_lane(ty, cells, 0);
                // A load can fill all lanes for free, which a sum or product of it cannot.
                return if ty.scalar.is_float() { widen(self.b, same, lanes) } else { same };
            }
            Some(stride) if stride == bytes => return self.read_lane(vector, cells, 0),
            Some(stride) if stride == -bytes => {
                let reversed = self.read_lane(vector, cells, lanes - 1);
                (0..lanes).rev().map(|lane| (reversed, lane)).collect()
            }
            Some(stride) if stride % bytes == 0 && is_dense(stride / bytes, lanes) => {
                self.read_dense(vector, cells, (stride / bytes) as usize)
            }
            // The rows share a square of cells, which is loaded along its other side and transposed.
            _ if let Some(row) = instance.row.filter(|row| self.has_square(load, cells, row, lanes)) => {
                let within = row.number % lanes;
                let column = |lane| {
                    let from = cells.in_other_row(self.b, lane, -(within as i64));
                    (self.read(vector, from), within)
                };
                (0..lanes).map(column).collect()
            }
            _ => (0..lanes).map(|lane| (self.read_lane(ty, cells, lane), 0)).collect(),
        };
        self.b.pick(picks)
    }

    /// Picks every `step`th cell from whole vectors. The last ends with the last lane's cell, so as to stay in the buffer.
    fn read_dense(&mut self, vector: Type, cells: &Cells, step: usize) -> Vec<(Value, usize)> {
        let (first, bytes) = (cells.of_lane(self.b, 0), vector.scalar.bytes());
        let span = (vector.lanes() - 1) * step + 1;
        let each = (1 << span.ilog2()).min((self.cpu.vector_bytes / bytes).max(2) as usize);
        let pick = |cell: usize| {
            let start = (cell / each * each).min(span - each);
            (self.read(vector.scalar.times(each), first.plus(start as u64 * u64::from(bytes))), cell - start)
        };
        (0..span).step_by(step).map(pick).collect()
    }

    /// Whether this row and its neighbours, `lanes` in all, read cells that lie next to each other.
    fn has_square(&self, load: &Memory, cells: &Cells, row: &Row, lanes: usize) -> bool {
        let is_regular = |term| self.counters.contains(&term) || !self.varying.occur_in(self.terms, [term]);
        (row.number / lanes + 1) * lanes <= row.rows
            // The other rows have not passed their checks yet.
            && !self.has_check
            && cells.stride(self.b, |subscript| subscript.row_step) == Some(self.terms.ty(load.value).bytes().into())
            && load.access.dims.iter().all(|dim| Linear::of(self.terms, dim.index).values().all(is_regular))
    }

    fn read_lane(&mut self, ty: Type, cells: &Cells, lane: usize) -> Value {
        let from = cells.of_lane(self.b, lane);
        self.read(ty, from)
    }

    fn read(&mut self, ty: Type, access: Access) -> Value {
        if let Some(known) = self.available.iter().rfind(|known| self.b.ty(known.value) == ty && known.access == access)
        {
            return known.value;
        }
        let value = self.b.load(ty, access.clone());
        self.available.push(Available { access, value });
        value
    }

    pub(super) fn store(&mut self, store: &Memory, instance: &mut Instance) {
        self.b.place = store.origin.0;
        let terms = self.terms;
        let value = self.in_all_lanes(store.value, instance);
        let cells = self.cells(&store.access, instance);
        let predicate = self.mask_of(store, &cells, instance);
        // The guards have shown that other roots lie elsewhere.
        self.load_pending(instance, |load| terms.root(load.access.base) == terms.root(store.access.base));
        let (bytes, lanes) = (i64::from(terms.ty(store.value).bytes()), instance.lanes);
        match cells.stride(self.b, |subscript| subscript.lane_step) {
            _ if let Some(mask) = predicate.or(instance.mask) => self.store_masked(value, &cells, mask, lanes),
            stride if lanes == 1 || stride == Some(bytes) => self.write(value, &cells, 0),
            Some(stride) if stride == -bytes => {
                let reversed = self.b.pick((0..lanes).rev().map(|lane| (value, lane)));
                self.write(reversed, &cells, lanes - 1);
            }
            _ => {
                for lane in 0..lanes {
                    let scalar = self.b.extract(value, lane);
                    self.write(scalar, &cells, lane);
                }
            }
        }
    }

    fn write(&mut self, value: Value, cells: &Cells, lane: usize) {
        let b = &mut *self.b;
        let access = cells.of_lane(b, lane);
        self.available.retain(|known| match distance(b, &access, &known.access) {
            Some(gap) => gap >= b.ty(value).bytes().into() || -gap >= b.ty(known.value).bytes().into(),
            None => b.root(known.access.base) != b.root(access.base),
        });
        b.store(value, access.clone());
        self.available.push(Available { access, value });
    }

    /// The address of the first lane's cell.
    pub(super) fn address(&mut self, access: &Access, instance: &mut Instance) -> Value {
        let first = self.cells(access, instance).of_lane(self.b, 0);
        self.b.address_of(&first)
    }
}

/// Bytes from one access to the other, if that is constant.
fn distance(b: &Builder, from: &Access, to: &Access) -> Option<i64> {
    let start = same_layout(from, to).then_some(i64::from(to.offset - from.offset))?;
    from.dims.iter().zip(&to.dims).try_fold(start, |bytes, (from, to)| {
        match difference(b, to.index, from.index).as_constant()? {
            0 => Some(bytes),
            cells => bytes.checked_add(cells.checked_mul(b.signed(from.stride)?)?),
        }
    })
}
