//! Products of matrices, of floats and of bytes with zero points.

use crate::network::{Network, Size, Tensor, fixed, listed, values};
use crate::structured::{dims, whole};

impl Network {
    /// Sums along the last dimension, which `columns` replace.
    pub fn multiplied(&mut self, source: &Tensor, columns: i64) -> Tensor {
        let length = source.shape[source.rank() - 1].value;
        let scale = 1.5 / (length.max(1) as f32).sqrt();
        let weights = match self.earlier(|it| values(&it.shape) == [length, columns]).filter(|_| self.chance(30)) {
            Some(earlier) => earlier,
            None => self.filters(&[length, columns], scale),
        };
        let init = self.start(&with_columns(source, columns), source.rank() - 1);
        self.product(source, &weights, &init)
    }

    pub fn product(&mut self, rows: &Tensor, weights: &Tensor, init: &Tensor) -> Tensor {
        let rank = rows.rank();
        match rank {
            1 => self.named("vecmat", &[rows, weights], init),
            2 if self.chance(80) => self.named("matmul", &[rows, weights], init),
            3 if self.chance(70) => {
                let batches = self.broadcast(weights, &[&rows.shape[..1], &weights.shape].concat(), &[1, 2]);
                self.named("batch_matmul", &[rows, &batches], init)
            }
            _ => {
                let inputs = [(rows, dims((0..rank - 1).chain([rank]))), (weights, dims([rank, rank - 1]))];
                let (ty, kind) = (init.element, &init.element[..1]);
                let mut results = self.generic(rank + 1, &inputs, &[whole(init)], |it, cells| {
                    let [a, b] = [0, 1].map(|at| match inputs[at].0.element {
                        own if own == ty => cells[at].clone(),
                        own => it.op(format!("arith.extsi {} : {own} to {ty}", cells[at])),
                    });
                    let term = it.op(format!("arith.mul{kind} {a}, {b} : {ty}"));
                    vec![it.op(format!("arith.add{kind} {}, {term} : {ty}", cells[2]))]
                });
                results.remove(0)
            }
        }
    }

    /// A product of bytes, which are those of `source` if its rows are long enough.
    pub fn multiplied_as_bytes(&mut self, source: &Tensor) -> Tensor {
        let (last, columns) = (source.rank() - 1, self.pick(&[1, 5, 16, 17, 32]));
        let rows = if source.shape[last].value >= 16 && self.chance(50) {
            self.quantized(source)
        } else {
            let length = self.pick(&[12, 16, 16, 18, 20, 32, 64, 260]);
            let mut shape = with_columns(source, length);
            shape.drain(..shape.len().saturating_sub(3));
            if self.chance(15) { self.weights(&values(&shape), "i8", 1.0) } else { self.argument(&shape, "i8", 1.0) }
        };
        let (length, shape) = (rows.shape[rows.rank() - 1].value, with_columns(&rows, columns));
        let weights = if self.chance(30) {
            let stored = self.weights(&[columns, length], "i8", 1.0);
            self.transposed(&stored, &[1, 0])
        } else {
            self.weights(&[length, columns], "i8", 1.0)
        };
        let (wide, ty) = self.pick(&[("i16", "i32"), ("i32", "i32"), ("i32", "i64"), ("i32", "i64"), ("i64", "i64")]);
        let start = self.pick(&[0, 0, 1000]);
        let start = self.number(start, ty);
        let init = self.filled(&start, &shape, ty);
        let sums = if rows.rank() == 2 && self.chance(25) {
            let [a, b] = [(); 2].map(|()| self.rng.i32(-130..260)).map(|zero| self.number(zero, "i32"));
            let ins = format!("{}, {}, {a}, {b} : {}, {}, i32, i32", rows.name, weights.name, rows.ty(), weights.ty());
            self.tensor(format!("linalg.quantized_matmul ins({ins}) outs({}) ->", listed(&[&init])), &shape, ty)
        } else {
            let [rows, weights] = [rows, weights].map(|bytes| self.centred(&bytes, wide));
            self.product(&rows, &weights, &init)
        };
        self.dequantized(&sums, 1.0 / 16384.0 / length as f32)
    }

    /// Widened, and most often less a zero point: one for all, or one for each index of a dimension.
    fn centred(&mut self, bytes: &Tensor, wide: &'static str) -> Tensor {
        let [extension, of_zero] = [(); 2].map(|()| self.pick(&["extsi", "extui"]));
        if self.chance(10) {
            return bytes.clone();
        }
        let widened = self.converted(bytes, extension, wide);
        let along = self.chance(60).then(|| self.rng.usize(..bytes.rank()));
        match self.rng.u32(..10) {
            ..2 => widened,
            2..5 => {
                // The largest make a difference of 16 bits wrap.
                let zero = self.pick(&[-128, 3, 128, 255, 16384, -16384, 32767, -32700]);
                let zero = self.number(zero, wide);
                self.map(&[whole(&widened)], &bytes.shape, wide, |it, cells| {
                    it.op(format!("arith.subi {}, {zero} : {wide}", cells[0]))
                })
            }
            _ => {
                let zeros = self.weights(&Vec::from_iter(along.map(|dim| bytes.shape[dim].value)), "i8", 1.0);
                self.map(&[whole(&widened), (&zeros, dims(along))], &bytes.shape, wide, |it, cells| {
                    let zero = it.op(format!("arith.{of_zero} {} : i8 to {wide}", cells[1]));
                    it.op(format!("arith.subi {}, {zero} : {wide}", cells[0]))
                })
            }
        }
    }

    fn quantized(&mut self, source: &Tensor) -> Tensor {
        self.is_smooth = false;
        let [scale, least, most] = [100.0, -128.0, 127.0].map(|number| self.number(number, "f32"));
        self.map(&[whole(source)], &source.shape, "i8", |it, cells| {
            let scaled = it.op(format!("arith.mulf {}, {scale} : f32", cells[0]));
            let raised = it.op(format!("arith.maxnumf {scaled}, {least} : f32"));
            let clamped = it.op(format!("arith.minnumf {raised}, {most} : f32"));
            it.op(format!("arith.fptosi {clamped} : f32 to i8"))
        })
    }

    pub fn dequantized(&mut self, integers: &Tensor, scale: f32) -> Tensor {
        let (floats, scale) =
            (self.converted(integers, "sitofp", "f32"), self.number(format_args!("{scale:.6e}"), "f32"));
        self.map(&[whole(&floats)], &floats.shape, "f32", |it, cells| {
            it.op(format!("arith.mulf {}, {scale} : f32", cells[0]))
        })
    }
}

fn with_columns(rows: &Tensor, columns: i64) -> Vec<Size> {
    [&rows.shape[..rows.rank() - 1], &[fixed(columns)]].concat()
}
