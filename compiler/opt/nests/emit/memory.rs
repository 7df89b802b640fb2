//! Loads and stores for the lanes of an instance.

use super::{Emitter, Instance};
use crate::lir::{Access, Builder, Dim, Linear, Type, Value};
use crate::opt::nests::cost::is_near;
use crate::opt::nests::overlap::same_layout;
use crate::opt::nests::tree::Memory;
use crate::target::VECTOR_BYTES;

/// The cells of an access, one for each lane.
struct Cells {
    access: Access,
    subscripts: Vec<Subscript>,
}

#[derive(Default)]
struct Subscript {
    first: Linear,
    /// From one lane to the next.
    step: i64,
    /// From one row of the block to the next.
    row_step: i64,
    /// Multiples of vectors that follow no rule.
    irregular: Vec<(Value, i64)>,
}

impl Cells {
    /// The cell of a lane, in the row that lies `rows` further on.
    fn at(&self, b: &mut Builder, lane: usize, rows: i64) -> Access {
        let dim = |(dim, subscript): (&Dim, &Subscript)| {
            let mut index = subscript.first.clone();
            index.constant = index.constant.wrapping_add(lane as i64 * subscript.step + rows * subscript.row_step);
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

impl Emitter<'_, '_> {
    fn cells(&mut self, access: &Access, instance: &mut Instance) -> Cells {
        let mut subscripts = Vec::new();
        for dim in &access.dims {
            let (index, mut subscript) = (Linear::of(self.terms, dim.index), Subscript::default());
            subscript.first.constant = index.constant;
            subscript.row_step = instance.row.map_or(0, |row| index.factor(row.counter));
            for (term, factor) in index.terms {
                let counts = instance.across.contains(&term);
                let value = if counts { instance.values[&term] } else { self.value(term, instance) };
                subscript.step += if counts { factor } else { 0 };
                match self.r.b.ty(value).is_vector() {
                    true => subscript.irregular.push((value, factor)),
                    false => subscript.first.add_scaled(&Linear::of(&self.r.b, value), factor),
                }
            }
            subscripts.push(subscript);
        }
        let base = self.value(access.base, instance);
        let dim = |dim: &Dim| Dim {
            index: base,
            size: self.value(dim.size, instance),
            stride: self.value(dim.stride, instance),
        };
        Cells { access: Access { base, dims: access.dims.iter().map(dim).collect(), ..*access }, subscripts }
    }

    pub(super) fn load_pending(&mut self, instance: &mut Instance, test: impl Fn(&Memory) -> bool) {
        while let Some(value) = instance.pending.iter().find(|load| test(load)).map(|load| load.value) {
            self.value(value, instance);
        }
    }

    pub(super) fn load(&mut self, load: &Memory, instance: &mut Instance) -> Value {
        let (cells, scalar, lanes) =
            (self.cells(&load.access, instance), self.terms.ty(load.value).scalar, instance.lanes);
        let (bytes, vector) = (i64::from(scalar.bytes()), scalar.times(lanes));
        let place = std::mem::replace(&mut self.r.b.place, load.place);
        let turned = instance.row.filter(|row| {
            (row.number / lanes + 1) * lanes <= row.rows
                && cells.stride(&self.r.b, |it| it.row_step) == Some(bytes)
                && self.moves_evenly(&load.access, row.counter)
        });
        let picks: Vec<_> = match cells.stride(&self.r.b, |subscript| subscript.step) {
            Some(0) => {
                let same = self.read(self.terms.ty(load.value), &cells, 0, 0);
                // A load can fill all lanes for free, which a sum or product of it cannot.
                let same = if scalar.is_float() { super::widen(&mut self.r.b, same, lanes) } else { same };
                self.r.b.lanes_of(same).collect()
            }
            Some(stride) if stride == bytes => {
                let whole = self.read(vector, &cells, 0, 0);
                self.r.b.lanes_of(whole).collect()
            }
            Some(stride) if stride == -bytes => {
                let reversed = self.read(vector, &cells, lanes - 1, 0);
                (0..lanes).rev().map(|lane| (reversed, lane)).collect()
            }
            // The last load ends with the last lane's cell, so that it stays inside the buffer.
            Some(stride) if stride % bytes == 0 && is_near(stride / bytes, lanes) => {
                let (first, step) = (cells.at(&mut self.r.b, 0, 0), (stride / bytes) as usize);
                let span = (lanes - 1) * step + 1;
                let each = (1 << span.ilog2()).min((VECTOR_BYTES / scalar.bytes()).max(2) as usize);
                let lane = |cell: usize| {
                    let start = (cell / each * each).min(span - each);
                    (self.read_at(scalar.times(each), first.plus(start as u64 * bytes as u64)), cell - start)
                };
                (0..span).step_by(step).map(lane).collect()
            }
            // The rows share a square of cells, which is loaded along its other side.
            _ if let Some(row) = turned => {
                let back = row.number % lanes;
                (0..lanes).map(|lane| (self.read(vector, &cells, lane, -(back as i64)), back)).collect()
            }
            _ => (0..lanes).map(|lane| (self.read(scalar.into(), &cells, lane, 0), 0)).collect(),
        };
        let value = self.r.b.pick(picks);
        self.r.b.place = place;
        instance.values.insert(load.value, value);
        value
    }

    /// Whether the subscripts are sums of `counter` and of what does not change with it.
    fn moves_evenly(&self, access: &Access, counter: Value) -> bool {
        let terms = access.dims.iter().flat_map(|dim| Linear::of(self.terms, dim.index).terms);
        let is_plain = |term: Value| term == counter || self.r.map[term].is_some() || self.counters.contains(&term);
        terms.map(|term| term.0).all(is_plain)
    }

    fn read(&mut self, ty: Type, cells: &Cells, lane: usize, rows: i64) -> Value {
        let from = cells.at(&mut self.r.b, lane, rows);
        self.read_at(ty, from)
    }

    fn read_at(&mut self, ty: Type, from: Access) -> Value {
        let b = &mut self.r.b;
        let known = self.at_hand.iter().rfind(|(access, value)| b.ty(*value) == ty && *access == from);
        known.map(|known| known.1).unwrap_or_else(|| {
            let value = b.load(ty, from.clone());
            self.at_hand.push((from, value));
            value
        })
    }

    pub(super) fn store(&mut self, store: &Memory, instance: &mut Instance) {
        self.r.b.place = store.place;
        let (value, terms) = (self.wide(store.value, instance), self.terms);
        let cells = self.cells(&store.access, instance);
        // The guard has shown that other roots lie elsewhere.
        self.load_pending(instance, |load| terms.root(load.access.base) == terms.root(store.access.base));
        let (bytes, lanes) = (i64::from(terms.ty(store.value).bytes()), instance.lanes);
        match cells.stride(&self.r.b, |subscript| subscript.step) {
            stride if lanes == 1 || stride == Some(bytes) => self.write(value, &cells, 0),
            Some(stride) if stride == -bytes => {
                let reversed = self.r.b.pick((0..lanes).rev().map(|lane| (value, lane)));
                self.write(reversed, &cells, lanes - 1);
            }
            _ => (0..lanes).for_each(|lane| {
                let scalar = self.r.b.extract(value, lane);
                self.write(scalar, &cells, lane);
            }),
        }
    }

    fn write(&mut self, value: Value, cells: &Cells, lane: usize) {
        let (to, b) = (cells.at(&mut self.r.b, lane, 0), &mut self.r.b);
        let is_apart = |(access, held): &(Access, Value)| match distance(b, &to, access) {
            Some(gap) => gap >= b.ty(value).bytes().into() || -gap >= b.ty(*held).bytes().into(),
            None => b.root(access.base) != b.root(to.base),
        };
        self.at_hand.retain(is_apart);
        b.store(value, to.clone());
        self.at_hand.push((to, value));
    }

    /// The address of the first lane's cell.
    pub(super) fn address(&mut self, access: &Access, instance: &mut Instance) -> Value {
        let (cells, b) = (self.cells(access, instance), &mut self.r.b);
        let first = cells.at(b, 0, 0);
        b.address_of(&first)
    }
}

/// Bytes from one access to the other, if that is constant.
fn distance(b: &Builder, from: &Access, to: &Access) -> Option<i64> {
    let start = same_layout(from, to).then_some(i64::from(to.offset - from.offset))?;
    from.dims.iter().zip(&to.dims).try_fold(start, |bytes, (from, to)| {
        match crate::opt::nests::tree::difference(b, to.index, from.index).as_constant()? {
            0 => Some(bytes),
            cells => bytes.checked_add(cells.checked_mul(b.signed(from.stride)?)?),
        }
    })
}
