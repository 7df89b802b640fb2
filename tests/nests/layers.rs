//! Chains of nests as in a model or a solver: each layer takes the buffer that the last one wrote.

use crate::buffers::Buffer;
use crate::kernel::{Kernel, Size, cells};
use crate::loops::{Access, Sum};
use crate::regular::{Axis, Regular, Term, along, shape_of};
use crate::scalars::I32;

/// The most cells of one buffer.
const CELLS: i64 = 120_000;

impl Kernel {
    /// Writes the whole body, and gives the buffer that it returns, if any.
    pub fn write_body(&mut self) -> Option<Buffer> {
        let (mut shape, rank) = (Vec::new(), self.pick(&[1, 1, 2, 2, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5]));
        for _ in 0..rank {
            let room = (self.work / 24).min(CELLS) / cells(&shape);
            shape.insert(0, self.size(if shape.len() + 1 < rank { room / (1 << (rank - shape.len())) } else { room }));
        }
        let (first, count) = (self.input(self.element, &shape), self.pick(&[1, 1, 1, 2, 2, 3, 4, 6]));
        let last = self.layers(first, count, 0);
        let returned = self.allocations.iter().position(|buffer| buffer.name == last.name).filter(|_| self.chance(40));
        let returned = returned.map(|at| self.allocations.remove(at));
        if returned.is_none() {
            self.publish(&last);
        }
        (0..self.allocations.len()).for_each(|_| self.free(0));
        returned
    }

    /// Allocations before `outer` belong to the code around the layers.
    fn layers(&mut self, mut source: Buffer, count: usize, outer: usize) -> Buffer {
        for _ in 0..count {
            if self.chance(18) {
                source = self.random_view(&source);
            }
            source = match self.rng.u32(..120) {
                _ if source.shape.is_empty() => self.elementwise(source),
                ..20 => self.contraction(source),
                20..32 => self.convolution(source),
                32..42 => self.reduction(source),
                42..50 => self.stencil(source),
                50..57 => self.copied(source),
                57..72 => self.tangle(source),
                72..77 if count > 1 => self.in_a_region(source),
                100..114 => self.branching(source),
                114.. => self.in_vectors(source),
                _ => self.elementwise(source),
            };
            let dead = (outer..self.allocations.len()).find(|&at| self.allocations[at].name != source.root);
            if let Some(dead) = dead.filter(|_| self.chance(40)) {
                self.free(dead);
            }
        }
        source
    }

    /// Lets the caller see what a buffer holds.
    fn publish(&mut self, source: &Buffer) -> Buffer {
        if !source.is_local && !source.is_constant {
            return source.clone();
        }
        let target = self.argument(source.element, &source.shape);
        self.copy(source, &target);
        target
    }

    fn copy(&mut self, from: &Buffer, to: &Buffer) {
        let (from_type, to_type) = (from.ty(), to.ty());
        // What `memref.copy` does where cells overlap is undefined.
        let is_apart = from.root != to.root && (to.is_local || from.is_local && to.layout.is_none());
        if is_apart && self.chance(60) {
            self.line(format!("memref.copy {}, {} : {from_type} to {to_type}", from.name, to.name));
        } else {
            self.line(format!("linalg.copy ins({} : {from_type}) outs({} : {to_type})", from.name, to.name));
        }
    }

    /// Layers in a loop over time, or under a condition.
    fn in_a_region(&mut self, source: Buffer) -> Buffer {
        let (times, [zero, one]) = (self.rng.i64(0..4), [0, 1].map(|value| self.constant(value)));
        let times = if self.chance(60) { self.unknown(times).name } else { self.constant(times) };
        let head = if self.chance(75) {
            format!("scf.for {} = {zero} to {times} step {one} {{", self.name("time"))
        } else {
            format!("scf.if {} {{", self.op(format!("arith.cmpi ne, {times}, {zero} : index")))
        };
        self.line(head);
        let (before, outer) =
            (self.buffers.iter().map(|old| old.name.clone()).collect::<Vec<_>>(), self.allocations.len());
        let count = self.rng.usize(1..3);
        let last = self.layers(source.clone(), count, outer);
        self.publish(&last);
        if last.has_shape(&source.shape) && last.element == source.element && !source.is_constant {
            self.copy(&last, &source);
        }
        (outer..self.allocations.len()).for_each(|_| self.free(outer));
        self.buffers.retain(|buffer| buffer.is_argument || before.contains(&buffer.name));
        self.line("}");
        source
    }

    /// Writes a nest whose output runs along `axes`, mostly in that order.
    fn layer(&mut self, mut axes: Vec<Axis>, reduced: Vec<Axis>, inputs: Vec<Access>, term: Term) -> Buffer {
        if self.chance(15) {
            self.rng.shuffle(&mut axes);
        }
        let element = match inputs[0].buffer.element {
            narrow if !reduced.is_empty() && narrow.bits < 32 && !narrow.is_float() && self.chance(70) => I32,
            element => self.element_like(element),
        };
        let (buffer, is_fresh) = self.output(element, &shape_of(&axes));
        let combiner = match inputs.len() {
            _ if reduced.is_empty() && (is_fresh || self.chance(70)) => None,
            2 if term == Term::Product && self.chance(80) => Some(buffer.element.either("arith.addf", "arith.addi")),
            _ => Some(self.combiner(buffer.element)),
        };
        let output = along(buffer, &axes);
        self.write_nest(Regular { axes, reduced, inputs, output, is_fresh, term, combiner })
    }

    /// An input along all of `axes`. Now and then it is transposed, or a transposed copy of a constant.
    fn operand(&mut self, like: &Buffer, mut axes: Vec<Axis>, shuffle: u32) -> Access {
        if self.chance(shuffle) {
            self.rng.shuffle(&mut axes);
        }
        let (element, shape) = (self.element_like(like.element), shape_of(&axes));
        if axes.len() < 2 || cells(&shape) > 6000 || shape.iter().any(|size| size.value == 0) || self.chance(88) {
            return along(self.input(element, &shape), &axes);
        }
        let mut order: Vec<_> = (0..axes.len()).collect();
        self.rng.shuffle(&mut order);
        let mut stored = shape.clone();
        order.iter().zip(&shape).for_each(|(&from, &size)| stored[from] = size);
        let weights = self.weights(element, &stored);
        let turned = self.local(element, &order.iter().map(|&from| weights.shape[from]).collect::<Vec<_>>());
        let operands = format!("ins({} : {}) outs({} : {})", weights.name, weights.ty(), turned.name, turned.ty());
        self.line(format!("linalg.transpose {operands} permutation = {order:?}"));
        self.buffers.push(turned.clone());
        along(turned, &axes)
    }

    /// An axis to add to a nest of `axes`, and to buffers that have up to `largest` cells without it.
    fn new_axis(&mut self, axes: &[&[Axis]], largest: i64) -> Axis {
        let size = self.size((self.work / cells(&shape_of(&axes.concat()))).min(CELLS / largest));
        self.axis(size)
    }

    fn elementwise(&mut self, source: Buffer) -> Buffer {
        let mut axes = self.axes(&source.shape);
        let mut inputs = vec![along(source.clone(), &axes)];
        if !axes.is_empty() && self.chance(8) {
            let at = self.rng.usize(..axes.len());
            inputs[0].subscripts[at] = axes[at].counter.times(-1).plus(axes[at].size.value - 1);
        }
        while axes.len() < 4 && self.chance(if axes.is_empty() { 90 } else { 12 }) {
            let added = self.new_axis(&[&axes], cells(&shape_of(&axes)));
            axes.insert(self.rng.usize(..=axes.len()), added);
        }
        for _ in 0..self.pick(&[0, 1, 1, 2, 3]) {
            let is_whole = self.chance(50);
            inputs.push(if is_whole {
                self.operand(&source, axes.clone(), 15)
            } else {
                self.broadcast(source.element, &axes)
            });
        }
        if inputs.len() == 1 && self.chance(50) {
            self.rng.shuffle(&mut axes);
            return self.layer(axes, Vec::new(), inputs, Term::Product);
        }
        self.layer(axes, Vec::new(), inputs, Term::Random)
    }

    /// Takes at least one of `axes` out, most often the last.
    fn take_reduced(&mut self, axes: &mut Vec<Axis>, more: u32) -> Vec<Axis> {
        let mut reduced = Vec::new();
        while !axes.is_empty() && (reduced.is_empty() || self.chance(more)) {
            reduced.insert(0, axes.remove(if self.chance(55) { axes.len() - 1 } else { self.rng.usize(..axes.len()) }));
        }
        reduced
    }

    fn reduction(&mut self, source: Buffer) -> Buffer {
        let mut axes = self.axes(&source.shape);
        let mut inputs = vec![along(source.clone(), &axes)];
        if self.chance(30) {
            inputs.push(self.broadcast(source.element, &axes));
        }
        let (reduced, term) = (self.take_reduced(&mut axes, 35), self.pick(&[Term::Product, Term::Random]));
        self.layer(axes, reduced, inputs, term)
    }

    fn contraction(&mut self, source: Buffer) -> Buffer {
        let mut axes = self.axes(&source.shape);
        let (left, reduced) = (along(source.clone(), &axes), self.take_reduced(&mut axes, 12));
        let batches = if axes.len() > 1 && self.chance(50) { &axes[..1] } else { &[] };
        let mut right = [batches, &reduced].concat();
        for _ in 0..self.pick(&[0, 1, 1, 1, 1, 1, 1, 2]) {
            let added = self.new_axis(&[&axes, &reduced], cells(&shape_of(&axes)).max(cells(&shape_of(&right))));
            right.push(added.clone());
            axes.push(added);
        }
        let mut inputs = vec![left, self.operand(&source, right, 35)];
        if self.chance(8) {
            inputs.push(self.broadcast(source.element, &reduced));
        }
        self.rng.shuffle(&mut inputs);
        let term = if self.chance(80) { Term::Product } else { Term::Random };
        self.layer(axes, reduced, inputs, term)
    }

    /// Plain, depthwise, or with no weights a pooling.
    fn convolution(&mut self, mut source: Buffer) -> Buffer {
        if self.chance(40) {
            source = self.padded(source);
        }
        let rank = source.shape.len();
        let channel = (rank > 1).then(|| if self.chance(55) { rank - 1 } else { rank.saturating_sub(3) });
        let (mut axes, mut windows, mut subscripts, mut channels) = (Vec::new(), Vec::new(), Vec::new(), None);
        for (dim, &size) in source.shape.iter().enumerate() {
            let (width, stride, dilation) =
                (self.pick(&[1, 2, 3, 3, 3, 5]), self.pick(&[1, 1, 2]), self.pick(&[1, 1, 1, 2]));
            let (room, is_batch) = (size.value - (width - 1) * dilation - 1, dim + 3 < rank);
            if Some(dim) == channel || is_batch || room < 0 || windows.len() > 1 && self.chance(70) {
                channels = channels.or((Some(dim) == channel).then_some(axes.len()));
                axes.push(self.axis(size));
                subscripts.push(axes[axes.len() - 1].counter.times(1));
                continue;
            }
            let width = Size { value: width, is_dynamic: size.is_dynamic && self.chance(40) };
            let (axis, window) = (self.axis(Size { value: room / stride + 1, ..size }), self.axis(width));
            subscripts.push(axis.counter.times(stride).and(&window.counter, dilation));
            axes.push(axis);
            windows.push(window);
        }
        let (image, mut weights) = (Access { buffer: source.clone(), subscripts }, windows.clone());
        match (channels, self.rng.u32(..100)) {
            (_, ..20) => return self.layer(axes, windows, vec![image], Term::Product),
            (Some(at), 20..45) => weights.push(axes[at].clone()),
            (Some(at), _) => {
                windows.insert(if at + 1 == rank { windows.len() } else { 0 }, axes.remove(at));
                let filters =
                    self.new_axis(&[&axes, &windows], cells(&shape_of(&axes)).max(cells(&shape_of(&windows))));
                axes.insert(at, filters.clone());
                weights.clone_from(&windows);
                weights.insert(if self.chance(50) { weights.len() } else { 0 }, filters);
            }
            (None, _) => {}
        }
        let inputs = vec![image, self.operand(&source, weights, 10)];
        self.layer(axes, windows, inputs, Term::Product)
    }

    fn padded(&mut self, source: Buffer) -> Buffer {
        if source.is_empty() || cells(&source.shape) > CELLS {
            return source;
        }
        let margins: Vec<_> =
            source.shape.iter().map(|_| self.pick(&[(0, 0), (0, 0), (1, 1), (1, 1), (0, 1), (2, 1)])).collect();
        let grown = |(size, margin): (&Size, &(i64, i64))| Size { value: size.value + margin.0 + margin.1, ..*size };
        let padded = self.local(source.element, &source.shape.iter().zip(&margins).map(grown).collect::<Vec<_>>());
        self.fill(&padded);
        self.buffers.push(padded.clone());
        let firsts: Vec<_> = margins.iter().map(|margin| margin.0).collect();
        let inside = self.subview(&padded, &firsts, &source.shape, &vec![1; firsts.len()]);
        self.copy(&source, &inside);
        padded
    }

    fn copied(&mut self, source: Buffer) -> Buffer {
        if self.chance(40) {
            return self.padded(source);
        }
        let (target, is_fresh) = self.output(source.element, &source.shape);
        if target.element != source.element {
            return self.elementwise(source);
        }
        self.copy(&source, &target);
        self.buffers.extend(is_fresh.then(|| target.clone()));
        target
    }

    /// Neighbours come through subscripts or through shifted views. In place, it carries dependences.
    fn stencil(&mut self, source: Buffer) -> Buffer {
        if source.is_empty() {
            return self.elementwise(source);
        }
        let radii: Vec<_> =
            source.shape.iter().map(|size| self.pick(&[0, 1, 1, 1, 2]).min((size.value - 1) / 2)).collect();
        let inner = |(size, radius): (&Size, &i64)| Size { value: size.value - 2 * radius, ..*size };
        let shape: Vec<_> = source.shape.iter().zip(&radii).map(inner).collect();
        let (axes, by_views) = (self.axes(&shape), self.chance(40));
        let shifted = |kernel: &mut Self, buffer: &Buffer, firsts: &[i64]| {
            if by_views {
                return along(kernel.subview(buffer, firsts, &shape, &vec![1; shape.len()]), &axes);
            }
            let subscripts: Vec<Sum> =
                axes.iter().zip(firsts).map(|(axis, &first)| axis.counter.times(1).plus(first)).collect();
            Access { buffer: buffer.clone(), subscripts }
        };
        let mut inputs = Vec::new();
        for _ in 0..self.rng.usize(1..7) {
            let firsts: Vec<_> = radii.iter().map(|radius| self.rng.i64(0..=2 * radius)).collect();
            inputs.push(shifted(self, &source, &firsts));
        }
        let in_place = !source.is_constant && self.chance(35);
        let (target, is_fresh) = if in_place { (source, false) } else { self.output(source.element, &source.shape) };
        if is_fresh {
            self.fill(&target);
            self.buffers.push(target.clone());
        }
        let (output, reduced) = (shifted(self, &target, &radii), Vec::new());
        self.write_nest(Regular { axes, reduced, inputs, output, is_fresh: false, term: Term::Random, combiner: None });
        target
    }
}
