//! Reshapes that need not end a fusion or a layout.

use std::ops::Range;

use super::layout::{Stored, in_memory_order};
use super::reading::{is_plain_tensor, with_dynamic};
use super::{Graph, Size};
use crate::diagnostics::Result;
use crate::dialects::reassociation::{collapsed_groups, expanded_groups};
use crate::ir::{AffineExpr, Attr, DYNAMIC, OpId, Type, ValueId};

/// A `collapse_shape` or an `expand_shape`.
struct Reshape {
    source: ValueId,
    result: ValueId,
    expands: bool,
    /// For each dimension of the side that has fewer, those of the other side.
    groups: Vec<Range<usize>>,
}

impl Graph<'_, '_, '_> {
    pub(super) fn take_reshape(&mut self, id: OpId) -> Result<bool> {
        let op = self.b.op(id);
        let (source, result, expands) = (op.operand(0)?.id, op.result()?, op.name() == "tensor.expand_shape");
        let is_pending = self.nodes.contains_key(&source) && !self.stored.contains_key(&source);
        if !is_plain_tensor(result.ty()) || !is_pending && self.layout_of(source).is_none() {
            return Ok(false);
        }
        let groups = if expands { expanded_groups(op)? } else { collapsed_groups(op)? };
        let reshape = Reshape { source, result: result.id, expands, groups };
        let sizes = if expands {
            let (shape, dynamic) = (self.b.shape(reshape.result), self.b.op(id).data().operands[1..].to_vec());
            // Older files leave the sizes to be worked out.
            if shape.iter().filter(|size| size.is_none()).count() != dynamic.len() {
                return Ok(false);
            }
            with_dynamic(shape, &dynamic)
        } else {
            let sizes = self.sizes_of(source);
            reshape.groups.iter().map(|group| self.product(&sizes[group.clone()])).collect()
        };
        if is_pending && self.take_unit_dims(&reshape, &sizes)? {
            return Ok(true);
        }
        self.take_in_layout(&reshape, sizes)
    }

    fn product(&mut self, sizes: &[Size]) -> Size {
        sizes.iter().fold(Size::Known(1), |product, &size| match (product, size) {
            (Size::Known(a), Size::Known(b)) => Size::Known(a * b),
            (Size::Known(1), other) | (other, Size::Known(1)) => other,
            _ => {
                let [a, b] = [product, size].map(|size| self.value_of(size));
                Size::Given(self.b.times(a, b))
            }
        })
    }

    /// The one dimension of a group that may be longer than one, or else its first.
    fn long_dim(&self, reshape: &Reshape, group: &Range<usize>) -> Option<usize> {
        let shape = self.b.shape(if reshape.expands { reshape.result } else { reshape.source });
        let mut long = group.clone().filter(|&dim| shape[dim] != Some(1));
        Some(long.next().unwrap_or(group.start)).filter(|_| long.next().is_none())
    }

    /// A reshape that only adds or drops dimensions of size one gives its source's formula other subscripts.
    fn take_unit_dims(&mut self, reshape: &Reshape, sizes: &[Size]) -> Result<bool> {
        let long_dims: Option<Vec<_>> = reshape.groups.iter().map(|group| self.long_dim(reshape, group)).collect();
        let is_elementwise = self.nodes[&reshape.source].start.is_none();
        let is_alone = self.uses[&reshape.source].all == 1 || self.nodes[&reshape.source].is_cheap_anywhere();
        let is_current = self.pending.contains(&reshape.source) || self.constants.contains(&reshape.source);
        let Some(long_dims) = long_dims.filter(|_| is_elementwise && is_alone && is_current) else { return Ok(false) };
        let subscript = |dim| match reshape.expands {
            true => AffineExpr::Dim(long_dims[dim]),
            false => long_dims.iter().position(|&long| long == dim).map_or(AffineExpr::Constant(0), AffineExpr::Dim),
        };
        let subscripts: Vec<_> = (0..self.b.rank(reshape.source)).map(subscript).collect();
        let formula = &self.nodes[&reshape.source].formula;
        if !formula.may_take(&subscripts) {
            return Ok(false);
        }
        let node = self.elementwise(sizes.to_vec(), self.b.element(reshape.result), formula.in_terms_of(&subscripts));
        self.define(reshape.result, node).map(|()| true)
    }

    /// The dimension that lies last stays there, if it is neither split nor joined with a longer one.
    fn take_in_layout(&mut self, reshape: &Reshape, sizes: Vec<Size>) -> Result<bool> {
        let Some(last) = self.layout_of(reshape.source) else { return Ok(false) };
        let number =
            if reshape.expands { Some(last) } else { reshape.groups.iter().position(|group| group.contains(&last)) };
        let Some(number) = number.filter(|&number| reshape.groups[number].len() == 1) else { return Ok(false) };
        let new_last = if reshape.expands { reshape.groups[number].start } else { number };
        let source = self.store(reshape.source)?.tensor;

        let mut next = 0;
        let group = |old: Range<usize>| {
            next += old.len();
            Attr::Array((next - old.len()..next).map(|dim| Attr::i64(dim as i64)).collect())
        };
        let groups = in_memory_order(&reshape.groups, Some(number)).into_iter().map(group).collect();
        let mut attrs = vec![("reassociation", Attr::Array(groups))];
        let shape = in_memory_order(&self.b.shape(reshape.result), Some(new_last));
        let whole = Type::tensor(in_memory_order(&self.b.shape(reshape.source), Some(last)), self.b.element(source));
        let mut operands = vec![self.b.cast("tensor.cast", source, &whole)];
        if reshape.expands {
            attrs.push(("static_output_shape", Attr::ints(shape.iter().map(|size| size.unwrap_or(DYNAMIC)))));
            let dynamic =
                in_memory_order(&sizes, Some(new_last)).into_iter().filter(|size| matches!(size, Size::Given(_)));
            operands.extend(dynamic.collect::<Vec<_>>().into_iter().map(|size| self.value_of(size)));
        }
        let name = if reshape.expands { "tensor.expand_shape" } else { "tensor.collapse_shape" };
        let ty = Type::tensor(shape, self.b.element(source));
        let tensor = self.b.compute(name, &operands, attrs, ty);
        let last = Some(new_last).filter(|&last| last + 1 < sizes.len());
        self.record(reshape.result, sizes, Stored { tensor, last });
        Ok(true)
    }
}
