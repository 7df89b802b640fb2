//! Loops of explicit vectors along the rows of buffers, whose ends are clipped or masked.

use crate::buffers::Buffer;
use crate::kernel::{Kernel, join};
use crate::loops::Sum;
use crate::scalars::Element;

/// Where the vectors of one iteration lie.
struct Row {
    element: Element,
    lanes: i64,
    outer: Vec<String>,
    first: Sum,
    length: String,
}

impl Kernel {
    /// Gives the buffer that it wrote.
    pub fn in_vectors(&mut self, source: Buffer) -> Buffer {
        self.is_affine = false;
        let (element, lanes) = (source.element, self.pick(&[2, 3, 4, 8, 8, 12, 16, 16, 32, 64]));
        let target = self.argument(element, &source.shape);
        let other = Some(self.input(element, &source.shape)).filter(|other| other.element == element);
        let other = other.unwrap_or(target.clone());
        let axes = self.axes(&source.shape);
        let mut loops = self.loops(&[], &axes, false);
        let (along, outer) = loops.split_last_mut().expect("the source has a dimension");
        along.step = lanes;
        let outer = outer.iter().map(|outer| outer.counter.name.clone()).collect();
        let row = Row { element, lanes, outer, first: along.counter.times(1), length: self.index(&along.upper) };
        let ty = row.ty();

        let factors = join((0..lanes).map(|_| self.coefficient(element).name));
        let factors = self.op(format!("vector.from_elements {factors} : {ty}"));
        self.nest(&loops, None, &mut |k, _| {
            let [a, b] = [&source, &other].map(|buffer| row.read(k, buffer));
            let scaled = k.op(format!("{} {a}, {factors} : {ty}", element.either("arith.mulf", "arith.muli")));
            let combiner = k.combiner(element);
            let value = k.op(format!("{combiner} {scaled}, {b} : {ty}"));
            let test = element.either("cmpf olt", "cmpi slt");
            let chosen = k.chance(30).then(|| k.op(format!("arith.{test}, {a}, {b} : {ty}")));
            row.write(k, &value, &target, chosen);
            None
        });
        target
    }
}

impl Row {
    fn ty(&self) -> String {
        format!("vector<{}x{}>", self.lanes, self.element)
    }

    fn mask_type(&self) -> String {
        format!("vector<{}xi1>", self.lanes)
    }

    /// The buffer with its subscripts, and the last of those.
    fn cell(&self, k: &mut Kernel, buffer: &Buffer) -> (String, String) {
        let shift = k.pick(&[0, 0, 0, 0, 1, 5]);
        let first = k.index(&self.first.clone().plus(shift));
        (format!("{}[{}]", buffer.name, join(self.outer.iter().chain([&first]))), first)
    }

    /// The lanes from `first` on that lie in the row.
    fn mask(&self, k: &mut Kernel, first: &str) -> String {
        let left = k.op(format!("arith.subi {}, {first} : index", self.length));
        k.op(format!("vector.create_mask {left} : {}", self.mask_type()))
    }

    fn read(&self, k: &mut Kernel, buffer: &Buffer) -> String {
        let (ty, padding) = (self.ty(), k.coefficient(self.element).name);
        let (cell, first) = self.cell(k, buffer);
        if buffer.layout.is_some() || k.chance(50) {
            return k.op(format!("vector.transfer_read {cell}, {padding} : {}, {ty}", buffer.ty()));
        }
        let mask = self.mask(k, &first);
        let others = k.op(format!("vector.broadcast {padding} : {} to {ty}", self.element));
        k.op(format!(
            "vector.maskedload {cell}, {mask}, {others} : {}, {}, {ty} into {ty}",
            buffer.ty(),
            self.mask_type()
        ))
    }

    /// Only the lanes that are `chosen`, if any are.
    fn write(&self, k: &mut Kernel, value: &str, buffer: &Buffer, chosen: Option<String>) {
        let (ty, mask_type, (cell, first)) = (self.ty(), self.mask_type(), self.cell(k, buffer));
        if buffer.layout.is_some() || k.chance(50) {
            let mask = chosen.map_or(String::new(), |chosen| format!(", {chosen}"));
            return k.line(format!("vector.transfer_write {value}, {cell}{mask} : {ty}, {}", buffer.ty()));
        }
        let inside = self.mask(k, &first);
        let mask = chosen.map_or(inside.clone(), |chosen| k.op(format!("arith.andi {inside}, {chosen} : {mask_type}")));
        k.line(format!("vector.maskedstore {cell}, {mask}, {value} : {}, {mask_type}, {ty}", buffer.ty()));
    }
}
