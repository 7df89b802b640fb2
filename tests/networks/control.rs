//! Loops, branches, and the ops that write buffers.

use crate::network::{Network, Tensor, cells, fixed, join, listed, type_of};
use crate::structured::whole;

impl Network {
    /// Adds some layers inside a region, and gives a tensor of the type of `source`.
    fn same_again(&mut self, source: &Tensor) -> Tensor {
        let count = self.rng.usize(..3);
        let last = self.layers(source.clone(), count);
        let other = self.like(&source.shape);
        let mut result = self.elementwise(&other);
        if cells(&last.shape) > 0 {
            result = self.plus_a_cell(&result, &last);
        }
        self.cast(&result, &source.shape)
    }

    pub fn branched(&mut self, source: &Tensor) -> Tensor {
        let (outer, number) = (self.tensors.len(), self.rng.i64(0..2));
        let (number, zero) = (self.unknown(number), self.index(0));
        let is_zero = self.op(format!("arith.cmpi eq, {number}, {zero} : index"));
        let name = self.op(format!("scf.if {is_zero} -> {} {{", source.ty()));
        for ending in ["} else {", "}"] {
            let result = if self.chance(30) { source.clone() } else { self.same_again(source) };
            self.line(format!("scf.yield {}", listed(&[&result])));
            self.line(ending);
            self.tensors.truncate(outer);
        }
        Tensor { name, ..source.clone() }
    }

    pub fn repeated(&mut self, source: &Tensor) -> Tensor {
        let (outer, trips) = (self.tensors.len(), self.rng.i64(0..3));
        let [zero, one, trips] = [self.index(0), self.index(1), self.unknown(trips)];
        let (counter, carried) = (self.name(), Tensor { name: self.name(), ..source.clone() });
        let arguments = format!("iter_args({} = {}) -> {}", carried.name, source.name, source.ty());
        let name = self.op(format!("scf.for {counter} = {zero} to {trips} step {one} {arguments} {{"));
        self.tensors.push(carried.clone());
        let next = self.same_again(&carried);
        self.line(format!("scf.yield {}", listed(&[&next])));
        self.line("}");
        self.tensors.truncate(outer);
        Tensor { name, ..source.clone() }
    }

    /// A loop over the first dimension, which multiplies each slice and a state by weights, and collects the states.
    pub fn recurrent(&mut self, sequence: &Tensor) -> Option<Tensor> {
        let [steps, ref row @ ..] = sequence.shape[..] else { return None };
        if !matches!(row.len(), 1 | 2) || cells(&sequence.shape) == 0 {
            return None;
        }
        let (columns, length) = (self.pick(&[3, 20, 32, 64, 64]), row[row.len() - 1].value);
        let state_shape = [&row[..row.len() - 1], &[fixed(columns)]].concat();
        let [first, all] = [state_shape.clone(), [&[steps], &state_shape[..]].concat()].map(|it| self.start(&it, 0));
        let weights = self.chance(50).then(|| self.filters(&[length, columns], 1.5 / (length.max(1) as f32).sqrt()));
        let [lower, step] = [[0, 0, 0, 1], [1, 1, 1, 2]].map(|choices| self.pick(&choices));
        let (upper, outer) = ((steps.value - self.pick(&[0, 0, 0, 1])).max(0), self.tensors.len());
        let upper = if steps.is_dynamic || self.chance(15) { self.unknown(upper) } else { self.index(upper) };
        let (lower, step, counter) = (self.index(lower), self.index(step), self.name());
        let [state, states, last, result] =
            [&first, &all, &first, &all].map(|it| Tensor { name: self.name(), ..it.clone() });
        self.line(format!(
            "{}, {} = scf.for {counter} = {lower} to {upper} step {step} iter_args({} = {}, {} = {}) -> ({}, {}) {{",
            last.name,
            result.name,
            state.name,
            first.name,
            states.name,
            all.name,
            first.ty(),
            all.ty()
        ));
        let time = if self.chance(25) {
            let end = self.index((steps.value - 1).max(0));
            self.op(format!("arith.subi {end}, {counter} : index"))
        } else {
            counter
        };
        let (zeros, ones) = (join(vec![0; row.len()]), join(vec![1; row.len() + 1]));
        let sizes = self.mixed(row);
        let op = format!(
            "tensor.extract_slice {}[{time}, {zeros}] [1, {sizes}] [{ones}] : {} to",
            sequence.name,
            sequence.ty()
        );
        let mut input = if self.chance(50) {
            self.tensor(op, row, "f32")
        } else {
            let slice = self.tensor(op, &[&[fixed(1)], row].concat(), "f32");
            self.collapsed(&slice, 0)
        };
        if self.chance(20) {
            input = self.elementwise(&input);
        }
        self.tensors.push(state.clone());
        let fresh = match weights {
            Some(weights) => {
                let init = self.start(&state_shape, row.len() - 1);
                self.product(&input, &weights, &init)
            }
            None => self.multiplied(&input, columns),
        };
        let kept = self.multiplied(&state, columns);
        let next = self.map(&[whole(&fresh), whole(&kept)], &first.shape, "f32", |it, cells| {
            let sum = it.op(format!("arith.addf {}, {} : f32", cells[0], cells[1]));
            it.bounded(&sum)
        });
        let sizes = self.mixed(&next.shape);
        let op =
            format!("tensor.insert_slice {} into {}[{time}, {zeros}] [1, {sizes}] [{ones}]", next.name, states.name);
        let collected = self.tensor(format!("{op} : {} into", next.ty()), &all.shape, "f32");
        self.line(format!("scf.yield {}", listed(&[&next, &collected])));
        self.line("}");
        self.tensors.truncate(outer);
        self.tensors.push(last);
        Some(result)
    }

    /// Computes from a tensor that lies in a buffer, which is then overwritten and freed.
    pub fn through_a_buffer(&mut self, source: &Tensor) -> Tensor {
        let (ty, sizes) =
            (type_of(&source.shape, "f32").replace("tensor", "memref"), self.dynamic_sizes(&source.shape));
        let buffer = self.op(format!("memref.alloc({sizes}) : {ty}"));
        self.line(format!(
            "bufferization.materialize_in_destination {} in writable {buffer} : ({}, {ty}) -> ()",
            source.name,
            source.ty()
        ));
        let lent = self.tensor(format!("bufferization.to_tensor {buffer} restrict : {ty} to"), &source.shape, "f32");
        let result = match self.rng.u32(..4) {
            0 => self.reduced(&lent),
            1 => self.gathered(&lent, &["same", "back"]),
            _ => self.elementwise(&lent),
        };
        let junk = self.number(77.0, "f32");
        self.line(format!("linalg.fill ins({junk} : f32) outs({buffer} : {ty})"));
        self.line(format!("memref.dealloc {buffer} : {ty}"));
        result
    }

    fn some_cell(&mut self, tensor: &Tensor) -> String {
        let indices: Vec<_> = tensor.shape.iter().map(|size| self.rng.i64(0..size.value)).collect();
        format!("{}[{}] : {}", tensor.name, join(indices.into_iter().map(|index| self.index(index))), tensor.ty())
    }

    /// `other` is not empty.
    pub fn plus_a_cell(&mut self, source: &Tensor, other: &Tensor) -> Tensor {
        let cell = self.some_cell(other);
        let number = self.op(format!("tensor.extract {cell}"));
        let filled = self.filled(&number, &source.shape, "f32");
        self.tensor(format!("arith.addf {}, {} :", source.name, filled.name), &source.shape, "f32")
    }

    /// `source` is not empty.
    pub fn with_a_new_cell(&mut self, source: &Tensor) -> Tensor {
        let (number, cell) = (self.number(2.0, "f32"), self.some_cell(source));
        Tensor { name: self.op(format!("tensor.insert {number} into {cell}")), ..source.clone() }
    }
}
