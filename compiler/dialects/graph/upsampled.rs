//! Convolutions of an image that has been spread out with zeros, which is how front ends spell transposed ones.
//!
//! With the image at every `s`th position, an output meets it at only every `s`th tap, and which those are depends on
//! its position modulo `s`. So that phase becomes a loop of its own, and the window runs over the image itself.
//! The products with zero are dropped, which changes a result only if a weight is not finite, or by the sign of a zero.
//! Without `--fast-math`, the constants have to rule out both.

use super::formula::{Formula, Step, mentions};
use super::layout::{Stored, in_memory_order};
use super::parts::size_from;
use super::{Graph, Node, Size};
use crate::diagnostics::Result;
use crate::dialects::build::Indexed;
use crate::dialects::slices::Slice;
use crate::ir::{AffineExpr, Attr, OpId, Type, ValueId};

/// `image`, inserted into `zeros`.
#[derive(Clone)]
pub struct Spread {
    op: OpId,
    image: ValueId,
    zeros: ValueId,
    offsets: Vec<i64>,
    strides: Vec<i64>,
}

/// One dimension of the image, along which the window slides.
struct Window {
    dim: usize,
    /// The loops whose sum is the subscript.
    output: usize,
    tap: usize,
    stride: i64,
    /// Outputs are computed from this many before the first, so that the taps of a phase start at `stride - 1 - phase`.
    skipped: i64,
    /// Zeros that the image then needs in front.
    low: i64,
}

impl Graph<'_, '_, '_> {
    pub(super) fn take_spread(&mut self, id: OpId) -> Result<bool> {
        let op = self.b.op(id);
        let (image, zeros, result, slice) =
            (op.operand(0)?.id, op.operand(1)?.id, op.result()?.id, Slice::of::<5>(op)?);
        let numbers = |list: &[_]| {
            let known = |entry| if let Size::Known(number @ 0..) = size_from(entry) { Some(number) } else { None };
            list.iter().map(known).collect::<Option<Vec<_>>>()
        };
        let (Some(offsets), Some(strides)) = (numbers(&slice.offsets), numbers(&slice.strides)) else {
            return Ok(false);
        };
        let applies = self.b.rank(image) == self.b.rank(zeros)
            && strides.iter().any(|&stride| stride > 1)
            && self.nodes.get(&zeros).is_some_and(|node| self.is_zero(&node.formula));
        if applies {
            let sizes = self.sizes_of(zeros);
            self.sizes.insert(result, sizes);
            self.spreads.insert(result, Spread { op: id, image, zeros, offsets, strides });
            self.pending.insert(result);
        }
        Ok(applies)
    }

    pub(super) fn is_zero(&self, formula: &Formula) -> bool {
        match self.constant_of(formula) {
            // `f8E8M0FNU` has no zero.
            Some(Attr::Float(0, Type::Float(format))) => format.decode(0) == 0.0,
            constant => matches!(constant, Some(Attr::Int(0, _))),
        }
    }

    /// As the source has it.
    pub(super) fn write_spread(&mut self, spread: &Spread) -> Result<Stored> {
        let mut operands = self.b.module.ops[spread.op].operands.clone();
        (operands[0], operands[1]) = (self.natural(spread.image)?, self.natural(spread.zeros)?);
        let insertion = self.b.perform("tensor.insert_slice", &operands, []);
        self.b.module.ops[insertion].attrs = self.b.module.ops[spread.op].attrs.clone();
        self.b.module.ops[insertion].place = self.b.module.ops[spread.op].place;
        Ok(Stored { tensor: self.b.new_result(insertion, self.b.ty(operands[1]).clone()), last: None })
    }

    /// Stores `result` and gives true, if `node` is such a convolution.
    pub(super) fn without_inserted_zeros(&mut self, result: ValueId, node: &Node) -> Result<bool> {
        // After a barrier, its image may be gone.
        let image = node.image().filter(|image| self.pending.contains(&image.tensor));
        let Some((read, spread)) = image.and_then(|it| Some((it, self.spreads.get(&it.tensor)?.clone()))) else {
            return Ok(false);
        };
        let start = self.copy_of(node.start.expect("it is a reduction"));
        let start = self.fused(start, false)?;
        let Some(windows) = self.windows(node, read, &spread, &start.formula) else { return Ok(false) };

        // Each window's output becomes two loops, in its place.
        let (mut sizes, mut counters) = (Vec::new(), Vec::new());
        let mut phases = vec![0; windows.len()];
        for (dim, &size) in node.sizes.iter().enumerate() {
            counters.push(AffineExpr::Dim(sizes.len()));
            if let Some(number) = windows.iter().position(|window| window.output == dim) {
                let outputs = self.sum(size, Size::Known(windows[number].skipped));
                phases[number] = sizes.len() + 1;
                sizes.extend([self.strips(outputs, windows[number].stride), Size::Known(windows[number].stride)]);
            } else if let Some(window) = windows.iter().find(|window| window.tap == dim) {
                sizes.push(self.strips(size, window.stride));
            } else {
                sizes.push(size);
            }
        }
        let size_at = |counter: &AffineExpr| sizes[counter.as_dim().expect("it is a loop")];
        let rank = read.subscripts.len();
        let (mut low, mut high) = (vec![Size::Known(0); rank], vec![Size::Known(0); rank]);
        for dim in (0..rank).filter(|&dim| windows.iter().all(|window| window.dim != dim)) {
            let [whole, own] = [spread.zeros, spread.image].map(|tensor| self.size_of(tensor, dim));
            high[dim] = if whole == own { Size::Known(0) } else { self.excess(whole, own) };
        }
        for window in &windows {
            let reach = self.sum(size_at(&counters[window.output]), size_at(&counters[window.tap]));
            let (reach, length) =
                (self.sum(reach, Size::Known(-1 - window.low)), self.size_of(spread.image, window.dim));
            (low[window.dim], high[window.dim]) = (Size::Known(window.low), self.excess(reach, length));
        }
        let filler = self.nodes[&spread.zeros].formula.clone();
        let (image_sizes, padded) = self.padded(spread.image, &low, &high, &filler)?;
        let image = self.new_tensor(self.elementwise(image_sizes, self.b.element(spread.image), filler));
        self.constants.remove(&image);
        self.nodes.remove(&image);
        self.stored.insert(image, padded);

        let mut for_weights = counters.clone();
        for (window, &phase) in windows.iter().zip(&phases) {
            let first_tap = AffineExpr::Dim(phase).times(-1).plus(AffineExpr::Constant(window.stride - 1));
            for_weights[window.tap] = counters[window.tap].clone().times(window.stride).plus(first_tap);
        }
        let formula = node.formula.map(|into, step| match step {
            Step::Cell(cell) if cell == read => {
                into.append(&Formula::of_step(Step::Cell(Indexed { tensor: image, ..read.clone() })), &counters)
            }
            _ => into.append(&Formula::of_step(step.clone()), &for_weights),
        });
        let rank = node.rank + windows.len();
        let start =
            self.elementwise(sizes[..rank].to_vec(), node.element.clone(), start.formula.in_terms_of(&counters));
        let start = Some(self.new_tensor(start));
        let last = self.layout_for(node);
        let split_last = last.and_then(|last| counters[last].as_dim());
        let phased =
            self.write(&Node { sizes: sizes.clone(), rank, formula, start, last: split_last, ..node.clone() }, None)?;
        let joined = self.joined(phased, node, &windows, last);
        self.stored.insert(result, joined);
        Ok(true)
    }

    fn windows(&mut self, node: &Node, read: &Indexed, spread: &Spread, start: &Formula) -> Option<Vec<Window>> {
        let &[a, b] = node.formula.operands_of(node.term()?, "arith.mulf")? else { return None };
        let others = [a, b].map(|factor| node.formula.up_to(factor));
        let weights = &others[usize::from(others[0].steps == [Step::Cell(read.clone())])];
        let is_product = others.iter().any(|factor| factor.steps == [Step::Cell(read.clone())])
            && weights.cells().all(|cell| self.constants.contains(&cell.tensor));
        let mut windows = Vec::new();
        for (dim, subscript) in read.subscripts.iter().enumerate() {
            let (offset, stride) = (spread.offsets[dim], spread.strides[dim]);
            if subscript.as_dim().is_some() {
                if (offset, stride) != (0, 1) {
                    return None;
                }
                continue;
            }
            let mut loops = (0..node.sizes.len()).filter(|&counter| mentions(subscript, counter));
            let (output, tap) = (loops.next()?, loops.next()?);
            let is_sum = *subscript == AffineExpr::Dim(output).plus(AffineExpr::Dim(tap));
            let has_whole_phases = matches!(node.sizes[tap], Size::Known(taps) if stride > 0 && taps % stride == 0);
            let is_only_here = |counter| read.subscripts.iter().filter(|other| mentions(other, counter)).count() == 1;
            let is_free =
                !weights.varies_with(output) && !start.varies_with(output) && is_only_here(output) && is_only_here(tap);
            if !(is_sum && has_whole_phases && is_free && output < node.rank && tap >= node.rank) {
                return None;
            }
            let skipped = (stride - 1 - offset).rem_euclid(stride);
            windows.push(Window { dim, output, tap, stride, skipped, low: (offset + skipped) / stride });
        }
        (is_product && self.may_drop_zeros(weights, start)).then_some(windows)
    }

    /// Adding a zero changes only -0, and a sum that starts from another number never comes to that.
    fn may_drop_zeros(&mut self, weights: &Formula, start: &Formula) -> bool {
        self.settings.fast_math || self.floats_of(start).lack_minus_zero && self.floats_of(weights).are_finite
    }

    /// Puts each phase back into its output, and drops the outputs that the source does not have.
    fn joined(&mut self, phased: ValueId, node: &Node, windows: &[Window], last: Option<usize>) -> Stored {
        let window_of = |dim| windows.iter().find(|window| window.output == dim);
        let (shape, mut groups, mut joined) = (self.b.shape(phased), Vec::new(), Vec::new());
        let mut next = 0;
        for dim in in_memory_order(&Vec::from_iter(0..node.rank), last) {
            let group = next..next + 1 + usize::from(window_of(dim).is_some());
            next = group.end;
            joined.push(shape[group.clone()].iter().copied().product::<Option<i64>>());
            groups.push(Attr::Array(group.map(|dim| Attr::i64(dim as i64)).collect()));
        }
        let ty = Type::tensor(joined, node.element.clone());
        let whole =
            self.b.compute("tensor.collapse_shape", &[phased], [("reassociation", Attr::Array(groups.into()))], ty);
        let offsets: Vec<_> =
            (0..node.rank).map(|dim| Size::Known(window_of(dim).map_or(0, |it| it.skipped))).collect();
        self.slice(
            Stored { tensor: whole, last },
            [&offsets, &node.sizes[..node.rank], &vec![Size::Known(1); node.rank]],
        )
    }

    /// How many strips of this width cover `size`.
    fn strips(&mut self, size: Size, width: i64) -> Size {
        let size = self.value_of(size);
        let strips = self.b.ceil_over(size, width);
        self.b.known(strips).map_or(Size::Given(strips), Size::Known)
    }

    /// `a - b`, or zero.
    fn excess(&mut self, a: Size, b: Size) -> Size {
        let [a, b] = [a, b].map(|size| self.value_of(size));
        let difference = self.b.minus(a, b);
        let excess = self.b.max(difference, 0);
        self.b.known(excess).map_or(Size::Given(excess), Size::Known)
    }
}
