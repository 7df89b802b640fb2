//! Where the caller puts a kernel's arguments: in blocks of bytes, which several may share.

use crate::buffers::{Buffer, Layout};
use crate::kernel::{Kernel, Size, join};
use crate::scalars::Element;

/// Cells before and after a buffer, which are hashed with it.
const GUARD: i64 = 40;

/// It holds one type, so that its NaNs can be told.
#[derive(Clone)]
pub struct Storage {
    pub name: String,
    pub element: Element,
    cells: i64,
    /// The lowest cell of its first buffer.
    first: i64,
    /// The kernel can name it too.
    is_global: bool,
}

impl Kernel {
    pub fn argument(&mut self, element: Element, shape: &[Size]) -> Buffer {
        let (buffer, ops, is_global) = self.placed(element, shape);
        if is_global && self.chance(50) {
            self.text.prelude += &ops;
        } else {
            self.text.setup += &ops;
            self.text.parameters.push((buffer.name.clone(), buffer.ty()));
        }
        self.buffers.push(buffer.clone());
        buffer
    }

    /// A buffer in some storage, the ops that make it, and whether the storage is a global.
    pub fn placed(&mut self, element: Element, shape: &[Size]) -> (Buffer, String, bool) {
        let is_strided = !shape.is_empty() && self.chance(25);
        let is_dynamic = is_strided && self.chance(65);
        let strides = self.strides(shape, is_strided, is_dynamic);
        let reaches = || shape.iter().zip(&strides).map(|(size, stride)| (size.value - 1).max(0) * stride);
        let (below, span) = (-reaches().filter(|&reach| reach < 0).sum::<i64>(), reaches().map(i64::abs).sum::<i64>());
        let mut buffer = Buffer { is_argument: true, ..Buffer::new(self.name("buffer"), element, shape) };
        let (storage, lowest) = self.room(element, if buffer.is_empty() { 0 } else { span + 1 });
        let origin = if buffer.is_empty() { lowest } else { lowest + below };
        let offset = match self.rng.u32(..3) {
            _ if !is_strided => 0,
            0 if is_dynamic => -(storage.cells - origin).min(5),
            1 => origin,
            _ => origin - lowest,
        };
        let knows_unit = self.chance(50);
        let stated = |&value: &i64| (!is_dynamic || knows_unit && value == 1).then_some(value);
        let layout = Layout { offset: (!is_dynamic).then_some(offset), strides: strides.iter().map(stated).collect() };
        buffer.layout = is_strided.then(|| layout.clone());

        let (name, shift) = (&buffer.name, origin - offset);
        let view = format!("memref.view {}[{}]", storage.name, self.constant(shift * element.bytes()));
        let ops = if is_strided {
            let flat = format!("memref<{}x{element}>", storage.cells - shift);
            let mut entry =
                |value: i64, is_stated: bool| if is_stated { value.to_string() } else { self.constant(value) };
            let offset = entry(offset, layout.offset.is_some());
            let sizes = join(shape.iter().map(|size| entry(size.value, !size.is_dynamic)));
            let strides =
                join(strides.iter().zip(&layout.strides).map(|(&value, stated)| entry(value, stated.is_some())));
            format!(
                "  {name}_flat = {view}[] : memref<?xi8> to {flat}\n  {name} = memref.reinterpret_cast {name}_flat \
                 to offset: [{offset}], sizes: [{sizes}], strides: [{strides}] : {flat} to {}\n",
                buffer.ty()
            )
        } else {
            let sizes = join(shape.iter().filter(|size| size.is_dynamic).map(|size| self.constant(size.value)));
            format!("  {name} = {view}[{sizes}] : memref<?xi8> to {}\n", buffer.ty())
        };
        (buffer, ops, storage.is_global)
    }

    /// Row-major, or else with gaps, in another order or backwards. Dynamic ones may also reuse cells.
    fn strides(&mut self, shape: &[Size], is_strided: bool, is_dynamic: bool) -> Vec<i64> {
        let oddity = if is_strided { self.pick(&[0, 15, 40]) } else { 0 };
        let (mut order, mut strides): (Vec<_>, _) = ((0..shape.len()).rev().collect(), vec![0; shape.len()]);
        if self.chance(oddity) {
            self.rng.shuffle(&mut order);
        }
        let mut next = if self.chance(oddity) { 2 } else { 1 };
        for dim in order {
            strides[dim] = if self.chance(oddity) { -next } else { next };
            if is_dynamic && self.chance(oddity / 3) {
                strides[dim] = self.rng.i64(0..=next / 2);
            }
            next = next * shape[dim].value.max(1) + i64::from(self.chance(oddity)) * self.rng.i64(1..4);
        }
        strides
    }

    /// A storage with room for `span` cells, and the first of them.
    fn room(&mut self, element: Element, span: i64) -> (Storage, i64) {
        let fits = |old: &Storage| old.element == element && old.cells >= span;
        if let Some(old) = self.pick_if(&self.storages.clone(), fits).filter(|_| self.chance(self.overlap_share)) {
            let distance = match self.rng.u32(..4) {
                0 => 0,
                1 => self.rng.i64(-4..=4),
                2 => self.rng.i64(-GUARD..=GUARD),
                _ => self.rng.i64(0..=old.cells),
            };
            let lowest = (old.first + distance).clamp(0, old.cells - span);
            return (old, lowest);
        }
        let (name, is_global) = (self.name("bytes"), span < 10_000 && self.chance(4));
        // An unreadable page next to a buffer catches reads too, and stores that change nothing.
        let is_fenced = !is_global && self.chance(if self.is_public { 70 } else { 20 });
        let at_end = self.chance(75);
        let first = if is_fenced && !at_end { 0 } else { GUARD + self.rng.i64(0..4) };
        let cells = first + span + if is_fenced && at_end { 0 } else { GUARD };
        let (bytes, seed) = (cells * element.bytes(), self.rng.i64(0..1000));
        let ops = if is_global {
            let (symbol, ty) = (format!("@{}_{}", &name[1..], self.seed), format!("memref<{bytes}xi8>"));
            self.text.globals +=
                &format!("memref.global \"private\" {symbol} : {ty} = uninitialized {{alignment = 8}}\n");
            let ops = format!(
                "  {name}_all = memref.get_global {symbol} : {ty}\n  \
                 {name} = memref.cast {name}_all : {ty} to memref<?xi8>\n"
            );
            self.text.prelude += &ops;
            ops
        } else if is_fenced {
            let (bytes, at_end) = (self.constant(bytes), self.constant(at_end.into()));
            format!("  {name} = call @fenced({bytes}, {at_end}) : (index, index) -> memref<?xi8>\n")
        } else {
            format!("  {name} = memref.alloc({}) : memref<?xi8>\n", self.constant(bytes))
        };
        let seed = self.constant(seed);
        self.text.setup += &format!("{ops}  call @scramble_{element}({name}, {seed}) : (memref<?xi8>, index) -> ()\n");
        let storage = Storage { name, element, cells, first, is_global };
        self.storages.push(storage.clone());
        (storage, first)
    }
}
