//! Ops of the tensor dialect, on ranked tensors.

use crate::bufferize::on_buffers;
use crate::dialects::slices::LISTS;
use crate::ir::{Attr, Builder, DYNAMIC, Extent, OpId, OpRef, Origin, Type, ValueId};
use crate::limits;

impl Builder<'_, '_> {
    pub fn element(&self, tensor: ValueId) -> Type {
        self.ty(tensor).element().unwrap_or(self.ty(tensor)).clone()
    }

    pub fn shape(&self, tensor: ValueId) -> Vec<Extent> {
        self.ty(tensor).shape().unwrap_or_default()
    }

    pub fn rank(&self, tensor: ValueId) -> usize {
        self.shape(tensor).len()
    }

    /// The op that gives `value`, if it is called `name`.
    pub fn producer(&self, value: ValueId, name: &str) -> Option<OpRef<'_>> {
        let Origin::Result(op) = self.module.values[value].origin else { return None };
        Some(self.op(op)).filter(|op| op.name() == name)
    }

    pub fn size(&mut self, tensor: ValueId, dim: usize) -> ValueId {
        if let Some(size) = self.shape(tensor)[dim] {
            return self.index(size);
        }
        // To ask a new tensor for its size would keep it from being dropped.
        let init = self
            .producer(tensor, "linalg.generic")
            .and_then(|op| Some(op.operands().pop()?.id).filter(|_| op.results().len() == 1));
        let origin = init.unwrap_or(tensor);
        if let Some(new) = self.producer(origin, "tensor.empty").or(self.producer(origin, "tensor.splat")) {
            let sizes = &new.data().operands;
            return sizes[sizes.len() - self.shape(tensor)[dim..].iter().filter(|size| size.is_none()).count()];
        }
        let dim = self.index(dim as i64);
        self.compute("tensor.dim", &[tensor, dim], [], Type::Index)
    }

    pub fn sizes(&mut self, tensor: ValueId) -> Vec<ValueId> {
        (0..self.rank(tensor)).map(|dim| self.size(tensor, dim)).collect()
    }

    pub fn indices(&mut self, numbers: impl IntoIterator<Item = i64>) -> Vec<ValueId> {
        numbers.into_iter().map(|number| self.index(number)).collect()
    }

    /// A negative size is left for the program to stop at.
    fn extent(&self, size: ValueId) -> Extent {
        self.known(size).filter(|&size| size >= 0)
    }

    pub fn tensor_type(&self, sizes: &[ValueId], element: Type) -> Type {
        Type::tensor(Vec::from_iter(sizes.iter().map(|&size| self.extent(size))), element)
    }

    fn unknown(&self, values: &[ValueId]) -> Vec<ValueId> {
        values.iter().copied().filter(|&value| self.extent(value).is_none()).collect()
    }

    pub fn empty(&mut self, sizes: &[ValueId], element: Type) -> ValueId {
        self.compute("tensor.empty", &self.unknown(sizes), [], self.tensor_type(sizes, element))
    }

    /// What an `arith.constant` of a tensor expands into. `user` is any op of the function.
    pub fn constant_tensor(&mut self, user: OpId, elements: Attr, ty: &Type) -> ValueId {
        let buffer_type = on_buffers(ty);
        let name = self.constant_global(user, elements, &buffer_type);
        let buffer = self.compute("memref.get_global", &[], [("name", name)], buffer_type);
        self.compute("bufferization.to_tensor", &[buffer], [("restrict", Attr::Unit)], ty.clone())
    }

    /// A tensor with `number` in every cell.
    pub fn splat(&mut self, sizes: &[ValueId], number: ValueId) -> ValueId {
        let operands = [vec![number], self.unknown(sizes)].concat();
        self.compute("tensor.splat", &operands, [], self.tensor_type(sizes, self.ty(number).clone()))
    }

    /// The number that is known to be in every cell.
    pub fn splat_value(&self, tensor: ValueId) -> Option<ValueId> {
        Some(self.producer(tensor, "tensor.splat")?.data().operands[0])
    }

    /// The numbers in a small tensor, in row-major order, if it was made from them.
    pub fn listed(&self, tensor: ValueId) -> Option<Vec<ValueId>> {
        let count = self.shape(tensor).into_iter().try_fold(1, |count: i64, size| count.checked_mul(size?));
        let count = count.filter(|&count| count <= limits::RANK as i64)? as usize;
        let made = self.producer(tensor, "tensor.from_elements").map(|op| op.data().operands.to_vec());
        made.or_else(|| Some(vec![self.splat_value(tensor)?; count]))
    }

    pub fn extract(&mut self, tensor: ValueId, indices: &[ValueId]) -> ValueId {
        let listed = |numbers: Vec<ValueId>| {
            let step = |position: i64, (&index, size): (&ValueId, Extent)| {
                (position * size?)
                    .checked_add(self.known(index).filter(|index| (0..size.unwrap_or(0)).contains(index))?)
            };
            Some(numbers[indices.iter().zip(self.shape(tensor)).try_fold(0, step)? as usize])
        };
        let known = self.splat_value(tensor).or_else(|| self.listed(tensor).and_then(listed));
        known
            .unwrap_or_else(|| self.compute("tensor.extract", &[&[tensor], indices].concat(), [], self.element(tensor)))
    }

    pub fn insert(&mut self, number: ValueId, tensor: ValueId, indices: &[ValueId]) -> ValueId {
        self.compute("tensor.insert", &[&[number, tensor], indices].concat(), [], self.ty(tensor).clone())
    }

    /// The part of `whole` that offsets, sizes and strides pick.
    pub fn extract_slice(&mut self, whole: ValueId, slice: [&[ValueId]; 3]) -> ValueId {
        let op = self.slicing("tensor.extract_slice", &[whole], slice);
        self.new_result(op, self.tensor_type(slice[1], self.element(whole)))
    }

    /// `whole`, with `part` at these offsets and strides.
    pub fn insert_slice(&mut self, part: ValueId, whole: ValueId, offsets: &[ValueId], strides: &[ValueId]) -> ValueId {
        let sizes = self.sizes(part);
        let op = self.slicing("tensor.insert_slice", &[part, whole], [offsets, &sizes, strides]);
        self.new_result(op, self.ty(whole).clone())
    }

    pub fn slicing(&mut self, name: &'static str, tensors: &[ValueId], slice: [&[ValueId]; 3]) -> OpId {
        let dynamic = slice.map(|list| self.unknown(list));
        let segments = tensors.iter().map(|_| 1).chain(dynamic.iter().map(|list| list.len() as i64));
        let stated = slice.map(|list| Attr::ints(list.iter().map(|&entry| self.extent(entry).unwrap_or(DYNAMIC))));
        let attrs = LISTS.into_iter().zip(stated).chain([("operandSegmentSizes", Attr::ints(segments))]);
        self.perform(name, &[tensors, &dynamic.concat()].concat(), attrs)
    }

    /// The same elements in row-major order. Dimensions are split or joined, so that it is a view where it can be.
    pub fn reshape(&mut self, tensor: ValueId, sizes: &[ValueId]) -> ValueId {
        let ty = self.tensor_type(sizes, self.element(tensor));
        let (from, to) = (self.shape(tensor), ty.shape().unwrap_or_default());
        if let Some(number) = self.splat_value(tensor) {
            return self.splat(sizes, number);
        }
        if let Some(numbers) = self.listed(tensor).filter(|_| !to.contains(&None)) {
            return self.compute("tensor.from_elements", &numbers, [], ty);
        }
        if from.contains(&Some(0)) || to.contains(&Some(0)) {
            return self.empty(sizes, self.element(tensor));
        }
        let [Some(from), Some(to)] = [from, to].map(|shape| shape.into_iter().collect::<Option<Vec<_>>>()) else {
            let (joined, split) = (0..self.rank(tensor), 0..sizes.len());
            return self.regroup(tensor, &[joined], sizes, &[split]);
        };
        if from == to {
            return tensor;
        }
        let (joined, split) = common_groups(&from, &to);
        self.regroup(tensor, &joined, sizes, &split)
    }

    /// Joins each group of the tensor's dimensions, and splits it again into that group of `sizes`.
    fn regroup(&mut self, mut tensor: ValueId, joined: &[Group], sizes: &[ValueId], split: &[Group]) -> ValueId {
        let reassociation = |groups: &[Group]| {
            let list = |group: &Group| Attr::Array(group.clone().map(|dim| Attr::i64(dim as i64)).collect());
            ("reassociation", Attr::Array(groups.iter().map(list).collect()))
        };
        let (from, element) = (self.shape(tensor), self.element(tensor));
        if from.is_empty() || sizes.is_empty() {
            let zeros = self.indices(vec![0; from.len()]);
            let number = self.extract(tensor, &zeros);
            return self.splat(sizes, number);
        }
        let product = |shape: &[Extent], group: &Group| shape[group.clone()].iter().copied().product::<Extent>();
        if joined.len() < from.len() {
            let ty = Type::tensor(Vec::from_iter(joined.iter().map(|group| product(&from, group))), element.clone());
            tensor = self.compute("tensor.collapse_shape", &[tensor], [reassociation(joined)], ty);
        }
        let ty = self.tensor_type(sizes, element.clone());
        let to = ty.shape().unwrap_or_default();
        let whole = Type::tensor(Vec::from_iter(split.iter().map(|group| product(&to, group))), element);
        tensor = self.cast("tensor.cast", tensor, &whole);
        if split.len() == sizes.len() {
            return tensor;
        }
        let stated = ("static_output_shape", Attr::ints(to.iter().map(|size| size.unwrap_or(DYNAMIC))));
        self.compute(
            "tensor.expand_shape",
            &[vec![tensor], self.unknown(sizes)].concat(),
            [reassociation(split), stated],
            ty,
        )
    }
}

type Group = std::ops::Range<usize>;

/// Cuts two shapes of equally many elements into the most groups of dimensions whose products agree.
fn common_groups(from: &[i64], to: &[i64]) -> (Vec<Group>, Vec<Group>) {
    let (mut joined, mut split) = (Vec::<Group>::new(), Vec::<Group>::new());
    let (mut i, mut j) = (0, 0);
    while i < from.len() && j < to.len() {
        let (mut left, mut right) = (i..i + 1, j..j + 1);
        loop {
            match from[left.clone()].iter().product::<i64>().cmp(&to[right.clone()].iter().product()) {
                std::cmp::Ordering::Less => left.end += 1,
                std::cmp::Ordering::Greater => right.end += 1,
                std::cmp::Ordering::Equal => break,
            }
        }
        (i, j) = (left.end, right.end);
        joined.push(left);
        split.push(right);
    }
    // What is left has size 1.
    if let Some((left, right)) = joined.last_mut().zip(split.last_mut()) {
        left.end = from.len();
        right.end = to.len();
    }
    (joined, split)
}
