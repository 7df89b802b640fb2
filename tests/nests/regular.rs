//! A nest with one output, written in any of the ways that front ends and people write it.

use crate::buffers::Buffer;
use crate::kernel::{Kernel, Size, join};
use crate::loops::{Access, Index, Loop, Sum, affine_map};
use crate::scalars::{Element, Scalar};

/// A loop from zero to its size.
#[derive(Clone)]
pub struct Axis {
    pub counter: Index,
    pub size: Size,
}

pub struct Regular {
    /// The loops along the output, then those that are reduced.
    pub axes: Vec<Axis>,
    pub reduced: Vec<Axis>,
    pub inputs: Vec<Access>,
    pub output: Access,
    /// The output holds nothing yet.
    pub is_fresh: bool,
    pub term: Term,
    /// Takes the output's cell and the term. Without one, the term replaces the cell.
    pub combiner: Option<&'static str>,
}

/// What each iteration makes of the inputs.
#[derive(Clone, Copy, PartialEq)]
pub enum Term {
    /// Of one input, that is just its value.
    Product,
    Random,
}

pub fn shape_of(axes: &[Axis]) -> Vec<Size> {
    axes.iter().map(|axis| axis.size).collect()
}

pub fn along(buffer: Buffer, axes: &[Axis]) -> Access {
    Access { buffer, subscripts: axes.iter().map(|axis| axis.counter.times(1)).collect() }
}

impl Kernel {
    pub fn axis(&mut self, size: Size) -> Axis {
        Axis { counter: Index { name: self.name("i"), least: 0, most: size.value - 1 }, size }
    }

    pub fn axes(&mut self, shape: &[Size]) -> Vec<Axis> {
        shape.iter().map(|&size| self.axis(size)).collect()
    }

    /// Gives the output.
    pub fn write_nest(&mut self, nest: Regular) -> Buffer {
        let mut axes = [&nest.axes[..], &nest.reduced[..]].concat();
        if self.chance(30) {
            self.rng.shuffle(&mut axes);
        }
        self.is_affine = self.chance(50);
        match self.rng.u32(..100) {
            ..40 if nest.suits_linalg() => self.as_generic(&nest, &axes),
            40..70 if nest.combiner.is_some() => self.cell_by_cell(&nest),
            _ => self.as_perfect_nest(&nest, &axes),
        }
        self.buffers.extend(nest.is_fresh.then(|| nest.output.buffer.clone()));
        nest.output.buffer
    }

    /// Gives every cell a value.
    pub fn fill(&mut self, buffer: &Buffer) {
        if self.chance(25) {
            let axes = self.axes(&buffer.shape);
            let (inputs, output) = (vec![self.broadcast(buffer.element, &axes)], along(buffer.clone(), &axes));
            let (reduced, term) = (Vec::new(), Term::Product);
            self.write_nest(Regular { axes, reduced, inputs, output, is_fresh: true, term, combiner: None });
            return;
        }
        let value = if self.chance(60) { self.number(buffer.element, 0) } else { self.coefficient(buffer.element) };
        self.line(format!(
            "linalg.fill ins({} : {}) outs({} : {})",
            value.name,
            value.element,
            buffer.name,
            buffer.ty()
        ));
    }

    /// An input along some of `axes`.
    pub fn broadcast(&mut self, element: Element, axes: &[Axis]) -> Access {
        let kept: Vec<_> = axes.iter().filter(|_| self.chance(50)).cloned().collect();
        along(self.input(element, &shape_of(&kept)), &kept)
    }

    fn term(&mut self, nest: &Regular, inputs: &[Scalar]) -> Scalar {
        let element = nest.output.buffer.element;
        if nest.term == Term::Random {
            return self.formula(inputs, element);
        }
        let factors: Vec<_> = inputs.iter().map(|input| self.convert(input, element)).collect();
        factors.into_iter().reduce(|a, b| self.apply(element.either("arith.mulf", "arith.muli"), &[&a, &b])).unwrap()
    }

    fn loaded_term(&mut self, nest: &Regular) -> Scalar {
        let inputs: Vec<_> = nest.inputs.iter().map(|input| self.load(input)).collect();
        self.term(nest, &inputs)
    }

    fn combine(&mut self, combiner: &str, old: &Scalar, term: &Scalar) -> Scalar {
        let operands = if self.chance(80) { [old, term] } else { [term, old] };
        self.apply(combiner, &operands)
    }

    fn update(&mut self, nest: &Regular) {
        let mut value = self.loaded_term(nest);
        if let Some(combiner) = nest.combiner {
            let old = self.load(&nest.output);
            value = self.combine(combiner, &old, &value);
        }
        self.store(&value, &nest.output);
    }

    fn as_generic(&mut self, nest: &Regular, axes: &[Axis]) {
        if nest.is_fresh && nest.combiner.is_some() {
            self.fill(&nest.output.buffer);
        }
        let (operands, output) = (|| nest.inputs.iter().chain([&nest.output]), &nest.output.buffer);
        let names: Vec<_> = axes.iter().map(|axis| &*axis.counter.name).collect();
        let maps = join(operands().map(|operand| affine_map(&names, &operand.subscripts)));
        let is_reduced = |name: &str| nest.reduced.iter().any(|axis| axis.counter.name == name);
        let kinds = join(names.iter().map(|name| if is_reduced(name) { "\"reduction\"" } else { "\"parallel\"" }));
        let inputs = || nest.inputs.iter().map(|input| &input.buffer);
        let ins = format!("{} : {}", join(inputs().map(|input| &input.name)), join(inputs().map(Buffer::ty)));
        self.line(format!("linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}"));
        self.line(format!("    ins({ins}) outs({} : {}) {{", output.name, output.ty()));
        let argument = |operand: &Access| Scalar { name: self.name("cell"), element: operand.buffer.element };
        let mut cells: Vec<_> = operands().map(argument).collect();
        self.line(format!("^bb0({}):", join(cells.iter().map(|cell| format!("{}: {}", cell.name, cell.element)))));
        let old = cells.pop().unwrap();
        if nest.term == Term::Random && !axes.is_empty() && self.chance(10) {
            let dim = self.rng.usize(..axes.len());
            let index = self.op(format!("linalg.index {dim} : index"));
            cells.push(self.counted(&index));
        }
        let term = self.term(nest, &cells);
        let new = nest.combiner.map_or(term.clone(), |combiner| self.combine(combiner, &old, &term));
        self.line(format!("linalg.yield {} : {}", new.name, new.element));
        self.line("}");
    }

    /// The loops of `axes`, inside those of `outer`. With `triangular`, one may be cut off by a counter around it.
    pub fn loops(&mut self, outer: &[Axis], axes: &[Axis], triangular: bool) -> Vec<Loop> {
        let mut loops = Vec::new();
        for (at, Axis { counter, size }) in axes.iter().enumerate() {
            let (mut lower, mut upper) = (Sum::default(), self.bound(*size));
            let around = self.pick_if(&[outer, &axes[..at]].concat(), |other| other.size.value <= size.value);
            if let Some(other) = around.filter(|_| triangular && self.chance(60)) {
                *(if self.chance(50) { &mut lower } else { &mut upper }) =
                    other.counter.times(1).plus(self.rng.i64(0..2));
            }
            loops.push(Loop { counter: counter.clone(), lower, upper, step: 1 });
        }
        loops
    }

    fn as_perfect_nest(&mut self, nest: &Regular, axes: &[Axis]) {
        let triangular = self.chance(15);
        if nest.is_fresh && (triangular || nest.combiner.is_some()) {
            self.fill(&nest.output.buffer);
        }
        let loops = self.loops(&[], axes, triangular);
        self.nest(&loops, None, &mut |kernel, _| {
            kernel.update(nest);
            None
        });
    }

    /// Starts each cell, reduces into it or into a carried value, and finishes it.
    fn cell_by_cell(&mut self, nest: &Regular) {
        let (element, triangular) = (nest.output.buffer.element, self.chance(15));
        let outer = self.loops(&[], &nest.axes, triangular && !nest.is_fresh);
        let inner = self.loops(&nest.axes, &nest.reduced, triangular);
        self.nest(&outer, None, &mut |kernel, _| {
            let first = if nest.is_fresh || kernel.chance(40) {
                kernel.coefficient(element)
            } else {
                let old = kernel.load(&nest.output);
                kernel.formula(&[old], element)
            };
            let last = if kernel.chance(60) {
                kernel.nest(&inner, Some(first), &mut |kernel, carried| {
                    let term = kernel.loaded_term(nest);
                    Some(kernel.combine(nest.combiner?, &carried?, &term))
                })
            } else {
                kernel.store(&first, &nest.output);
                kernel.nest(&inner, None, &mut |kernel, _| {
                    kernel.update(nest);
                    None
                });
                kernel.chance(30).then(|| kernel.load(&nest.output))
            };
            let finished = kernel.formula(&[last?], element);
            kernel.store(&finished, &nest.output);
            None
        });
    }
}

impl Regular {
    /// A linalg op takes each loop's size from the dimensions that run along it, which must agree.
    fn suits_linalg(&self) -> bool {
        let operands = || self.inputs.iter().chain([&self.output]);
        self.axes.iter().chain(&self.reduced).all(|axis| {
            let dims = operands().flat_map(|operand| operand.subscripts.iter().zip(&operand.buffer.shape));
            let mut sizes = dims.filter(|dim| *dim.0 == axis.counter.times(1)).map(|dim| dim.1.value).peekable();
            sizes.peek().is_some() && sizes.all(|size| size == axis.size.value)
        })
    }
}
