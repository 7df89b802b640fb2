//! Tensors that are made of parts, or are parts of others. A part is computed where it is to lie.

use super::formula::{Formula, Step};
use super::layout::{Stored, in_memory_order};
use super::reading::is_plain_tensor;
use super::{Graph, Node, Size};
use crate::diagnostics::Result;
use crate::dialects::slices::Slice;
use crate::dialects::tensor::padding;
use crate::ir::{Mixed, OpId, Type, ValueId};

pub fn size_from(mixed: &Mixed<'_>) -> Size {
    match mixed {
        Mixed::Static(number) => Size::Known(*number),
        Mixed::Dynamic(value) => value.constant_int().map_or(Size::Given(value.id), Size::Known),
    }
}

impl Graph<'_, '_, '_> {
    /// Whether a copy of the tensor would be more than a copy.
    fn gains_from_a_place(&self, tensor: ValueId) -> bool {
        let is_pending = self.nodes.contains_key(&tensor) && !self.stored.contains_key(&tensor);
        is_pending && !self.constants.contains(&tensor) || self.layout_of(tensor).is_some()
    }

    pub(super) fn sum(&mut self, a: Size, b: Size) -> Size {
        match (a, b) {
            (Size::Known(a), Size::Known(b)) => Size::Known(a + b),
            (other, Size::Known(0)) | (Size::Known(0), other) => other,
            _ => {
                let [a, b] = [a, b].map(|size| self.value_of(size));
                Size::Given(self.b.plus(a, b))
            }
        }
    }

    pub(super) fn record(&mut self, result: ValueId, sizes: Vec<Size>, stored: Stored) {
        self.sizes.insert(result, sizes);
        self.stored.insert(result, stored);
    }

    pub(super) fn take_pad(&mut self, id: OpId) -> Result<bool> {
        let op = self.b.op(id);
        let (source, result) = (op.operand(0)?.id, op.result()?);
        let [low, high] = padding(op)?.map(|side| side.iter().map(size_from).collect::<Vec<_>>());
        let is_plain = is_plain_tensor(result.ty()) && low.iter().chain(&high).all(|it| matches!(it, Size::Known(0..)));
        let counters = op.body(0)?.arguments().iter().map(|_| Step::Running).collect();
        let filler = Formula::of_body(op.body(0)?, counters, &[], 0);
        let is_number = |filler: &Formula| {
            !filler.steps.contains(&Step::Running) && filler.outer_values().all(|it| !self.b.ty(it).is_tensor())
        };
        let Some(filler) = filler.filter(|filler| is_number(filler) && is_plain && self.gains_from_a_place(source))
        else {
            return Ok(false);
        };
        let result = result.id;
        let (sizes, stored) = self.padded(source, &low, &high, &filler)?;
        self.record(result, sizes, stored);
        Ok(true)
    }

    /// Only the borders are filled. No amount is negative.
    pub(super) fn padded(
        &mut self,
        source: ValueId,
        low: &[Size],
        high: &[Size],
        filler: &Formula,
    ) -> Result<(Vec<Size>, Stored)> {
        let (inner, element) = (self.sizes_of(source), self.b.element(source));
        let ends: Vec<_> = low.iter().zip(&inner).map(|(&low, &size)| self.sum(low, size)).collect();
        let sizes: Vec<_> = ends.iter().zip(high).map(|(&end, &high)| self.sum(end, high)).collect();
        let last = self.layout_of(source);
        let mut whole = Stored { tensor: self.empty(&in_memory_order(&sizes, last), element.clone()), last };
        let (mut offsets, mut extents) = (vec![Size::Known(0); sizes.len()], sizes.clone());
        for dim in in_memory_order(&Vec::from_iter(0..sizes.len()), last) {
            for (offset, amount) in [(Size::Known(0), low[dim]), (ends[dim], high[dim])] {
                (offsets[dim], extents[dim]) = (offset, amount);
                if amount != Size::Known(0) {
                    let border = self.elementwise(extents.clone(), element.clone(), filler.clone());
                    whole = self.write_part(border, whole, &offsets)?;
                }
            }
            (offsets[dim], extents[dim]) = (low[dim], inner[dim]);
        }
        Ok((sizes, self.copy_part(source, whole, low)?))
    }

    pub(super) fn take_concat(&mut self, id: OpId) -> Result<bool> {
        let op = self.b.op(id);
        let (parts, result, axis) = (op.data().operands.to_vec(), op.result()?, op.int_attr("dim")? as usize);
        let is_repeated = parts.iter().enumerate().any(|(position, part)| parts[..position].contains(part));
        if !is_plain_tensor(result.ty())
            || parts.len() > MOST_PARTS
            || is_repeated
            || !parts.iter().any(|&part| self.gains_from_a_place(part))
        {
            return Ok(false);
        }
        let result = result.id;
        let mut sizes = self.sizes_of(parts[0]);
        let mut starts = vec![Size::Known(0)];
        for &part in &parts {
            let length = self.size_of(part, axis);
            starts.push(self.sum(starts[starts.len() - 1], length));
        }
        sizes[axis] = starts[parts.len()];
        // A part may know a size that the first does not.
        for (size, known) in sizes.iter_mut().zip(self.b.shape(result)) {
            *size = known.map_or(*size, Size::Known);
        }
        let last = parts.iter().find_map(|&part| self.layout_of(part));
        let mut whole = Stored { tensor: self.empty(&in_memory_order(&sizes, last), self.b.element(result)), last };
        let mut offsets = vec![Size::Known(0); sizes.len()];
        for (&part, start) in parts.iter().zip(starts) {
            offsets[axis] = start;
            whole = self.copy_part(part, whole, &offsets)?;
        }
        self.record(result, sizes, whole);
        Ok(true)
    }

    fn copy_part(&mut self, part: ValueId, whole: Stored, offsets: &[Size]) -> Result<Stored> {
        let copy = self.copy_of(part);
        let copy = self.fused(copy, false)?;
        self.write_part(copy, whole, offsets)
    }

    fn write_part(&mut self, part: Node, whole: Stored, offsets: &[Size]) -> Result<Stored> {
        let lists = self.slice_lists([offsets, &part.sizes, &vec![Size::Known(1); offsets.len()]], whole.last);
        let lists = lists.each_ref().map(Vec::as_slice);
        let whole = Stored { tensor: self.ready_for_slice(whole.tensor, lists[0]), ..whole };
        let place = self.b.extract_slice(whole.tensor, lists);
        let written = self.write(&Node { last: whole.last, ..part }, Some(place))?;
        let insertion = self.b.slicing("tensor.insert_slice", &[written, whole.tensor], lists);
        Ok(Stored { tensor: self.b.new_result(insertion, self.b.ty(whole.tensor).clone()), ..whole })
    }

    /// An empty slice may start at the end of a dimension, but only if the type does not tell where that is.
    fn ready_for_slice(&mut self, tensor: ValueId, offsets: &[ValueId]) -> ValueId {
        let extent = |(size, &offset): (Option<i64>, _)| size.filter(|&size| self.b.known(offset) < Some(size));
        let shape: Vec<_> = self.b.shape(tensor).into_iter().zip(offsets).map(extent).collect();
        self.b.cast("tensor.cast", tensor, &Type::tensor(shape, self.b.element(tensor)))
    }

    /// `lists` are the offsets, sizes and strides, in the order of the source's dimensions.
    pub(super) fn slice(&mut self, whole: Stored, lists: [&[Size]; 3]) -> Stored {
        let lists = self.slice_lists(lists, whole.last);
        let tensor = self.ready_for_slice(whole.tensor, &lists[0]);
        Stored { tensor: self.b.extract_slice(tensor, lists.each_ref().map(Vec::as_slice)), ..whole }
    }

    fn slice_lists(&mut self, lists: [&[Size]; 3], last: Option<usize>) -> [Vec<ValueId>; 3] {
        lists.map(|list| in_memory_order(list, last).into_iter().map(|size| self.value_of(size)).collect())
    }

    /// A slice of a tensor that lies in another layout stays in that.
    pub(super) fn take_slice(&mut self, id: OpId) -> Result<bool> {
        let op = self.b.op(id);
        let (source, result, slice) = (op.operand(0)?.id, op.result()?.id, Slice::of::<4>(op)?);
        let lists =
            [slice.offsets, slice.sizes, slice.strides].map(|list| list.iter().map(size_from).collect::<Vec<_>>());
        let is_forwards = lists.iter().flatten().all(|entry| !matches!(entry, Size::Known(..0)));
        if self.layout_of(source).is_none() || self.b.rank(result) != self.b.rank(source) || !is_forwards {
            return Ok(false);
        }
        let whole = self.store(source)?;
        let slice = self.slice(whole, lists.each_ref().map(Vec::as_slice));
        self.record(result, lists[1].clone(), slice);
        Ok(true)
    }
}

/// Each becomes a nest of its own, with the formula of its producer.
const MOST_PARTS: usize = 64;
