//! An op becomes a node.

use super::formula::{Formula, Step, substituted};
use super::{Graph, Node, Size};
use crate::diagnostics::Result;
use crate::dialects::build::Indexed;
use crate::dialects::linalg::Structure;
use crate::ir::{AffineExpr, AffineMap, OpId, OpRef, Type, ValueId, ValueRef};

/// Longer bodies stay as they are, since each step is compared with those before it.
const LONGEST_BODY: usize = 400;

pub fn is_plain_tensor(ty: &Type) -> bool {
    matches!(ty, Type::Tensor(tensor) if tensor.encoding.is_none() && tensor.element.is_number())
}

/// The tensors whose cells the op may read, each once. It takes only the sizes of the others.
pub fn read_tensors(op: OpRef<'_>) -> Vec<ValueId> {
    let mut operands = op.data().operands.to_vec();
    if op.name() == "tensor.dim" && op.operand(1).is_ok_and(|dim| dim.constant_int().is_some()) {
        return Vec::new();
    }
    if let Some(reads) = Structure::on_tensors(op).and_then(|structure| structure.reads().ok()) {
        operands = operands.into_iter().zip(reads).filter_map(|(operand, reads)| reads.then_some(operand)).collect();
    }
    operands.retain(|&operand| op.module.values[operand].ty.is_tensor());
    operands.sort_unstable();
    operands.dedup();
    operands
}

/// A structured op, with its loops numbered as a node's.
struct Reading {
    result: ValueId,
    init: ValueId,
    formula: Formula,
    is_reduction: bool,
    /// For each loop that is reduced, a tensor and one of its dimensions that has its size.
    reduced: Vec<(ValueId, usize)>,
}

impl Graph<'_, '_, '_> {
    pub(super) fn read(&mut self, id: OpId) -> Result<Option<(ValueId, Node)>> {
        let op = self.b.op(id);
        let (result, formula, sizes, init, is_reduction);
        if op.name() == "tensor.splat" && is_plain_tensor(op.result()?.ty()) {
            let (operands, shape) = (op.data().operands.clone(), op.result()?.ty().shape().unwrap_or_default());
            (result, formula) = (op.result()?.id, Formula::of_step(Step::Outer(operands[0])));
            (sizes, init, is_reduction) = (with_dynamic(shape, &operands[1..]), None, false);
        } else {
            let Some(reading) = Structure::on_tensors(op).and_then(|structure| self.read_structure(op, &structure))
            else {
                return Ok(None);
            };
            let mut loops = self.sizes_of(reading.init);
            loops.extend(reading.reduced.iter().map(|&(tensor, dim)| self.size_of(tensor, dim)));
            (result, formula, sizes) = (reading.result, reading.formula, loops);
            (init, is_reduction) = (Some(reading.init), reading.is_reduction);
        }
        let node = Node {
            sizes,
            rank: self.b.rank(result),
            element: self.b.element(result),
            formula,
            start: init.filter(|_| is_reduction),
            destination: init.filter(|&init| !is_reduction && self.b.producer(init, "tensor.empty").is_none()),
            last: None,
            place: self.b.place,
        };
        Ok(Some((result, node)))
    }

    /// `None` unless one result is all that is needed, and the body is pure.
    fn read_structure(&self, op: OpRef<'_>, structure: &Structure<'_>) -> Option<Reading> {
        let (body, results) = (op.body(0).ok()?, op.results());
        let is_plain = |operand: &ValueRef| is_plain_tensor(operand.ty()) || operand.ty().is_number();
        let mut needed = (0..results.len()).filter(|&number| self.uses.contains_key(&results[number].id));
        let number = needed.next().unwrap_or(0);
        // Another result's sizes may still be asked for.
        let are_others_static = results.len() == 1 || results.iter().all(|result| !self.is_sized_later(result.id));
        if needed.next().is_some()
            || !are_others_static
            || !op.operands().iter().all(is_plain)
            || body.ops().len() > LONGEST_BODY
        {
            return None;
        }
        let (init, own_map) = (structure.inits[number], &structure.maps[structure.inputs.len() + number]);
        let shape = init.ty().shape()?;
        let mut counters = vec![None; structure.loops()];
        for (dim, subscript) in own_map.results.iter().enumerate() {
            match subscript.as_dim() {
                Some(counter) if counters[counter].is_none() => counters[counter] = Some(AffineExpr::Dim(dim)),
                None if subscript.as_constant() == Some(0) && shape[dim] == Some(1) => {}
                _ => return None,
            }
        }
        let (operands, mut reduced) = (op.data().operands.clone(), Vec::new());
        for (counter, extents) in counters.iter_mut().zip(structure.extents()).filter(|(counter, _)| counter.is_none())
        {
            let is_static = |&&(operand, dim): &&(usize, usize)| self.b.shape(operands[operand])[dim].is_some();
            let &(operand, dim) = extents.iter().find(is_static).or(extents.first())?;
            *counter = Some(AffineExpr::Dim(shape.len() + reduced.len()));
            reduced.push((operands[operand], dim));
        }
        let counters: Vec<_> = counters.into_iter().flatten().collect();

        let is_reduction = !reduced.is_empty();
        let argument = |(position, (&tensor, map)): (usize, (&ValueId, &AffineMap))| {
            let subscripts = map.results.iter().map(|subscript| substituted(subscript, &counters)).collect();
            match position.checked_sub(structure.inputs.len()) {
                _ if !self.b.ty(tensor).is_tensor() => Step::Outer(tensor),
                Some(own) if own == number && is_reduction => Step::Running,
                // It stands for another result, which has to stay out of the formula.
                Some(other) if other != number => Step::Outer(results[other].id),
                _ => Step::Cell(Indexed { tensor, subscripts }),
            }
        };
        let arguments = operands.iter().zip(&structure.maps).enumerate().map(argument).collect();
        let formula = Formula::of_body(body, arguments, &counters, number)?;
        let stands_alone = !formula.outer_values().any(|value| results.iter().any(|result| result.id == value));
        stands_alone.then_some(Reading { result: results[number].id, init: init.id, formula, is_reduction, reduced })
    }

    fn is_sized_later(&self, tensor: ValueId) -> bool {
        !self.uses.contains_key(&tensor) && self.mentioned.contains(&tensor)
    }

    pub(super) fn sizes_of(&mut self, tensor: ValueId) -> Vec<Size> {
        (0..self.b.rank(tensor)).map(|dim| self.size_of(tensor, dim)).collect()
    }

    pub(super) fn size_of(&mut self, tensor: ValueId, dim: usize) -> Size {
        let shape = self.b.shape(tensor);
        if let Some(size) = shape[dim] {
            Size::Known(size)
        } else if let Some(sizes) = self.sizes.get(&tensor) {
            sizes[dim]
        } else if let Some(empty) = self.b.producer(tensor, "tensor.empty") {
            with_dynamic(shape, &empty.data().operands)[dim]
        } else {
            Size::Given(self.b.size(tensor, dim))
        }
    }

    pub(super) fn value_of(&mut self, size: Size) -> ValueId {
        match size {
            Size::Known(size) => self.b.index(size),
            Size::Given(size) => self.b.current(size),
        }
    }

    /// A size is no reason to compute a tensor.
    pub(super) fn take_dim(&mut self, op: OpId) -> bool {
        let [tensor, dim] = self.b.op(op).data().operands[..] else { return false };
        let dim = self.b.known(dim).and_then(|dim| usize::try_from(dim).ok());
        let Some(&size) = dim.and_then(|dim| self.sizes.get(&tensor)?.get(dim)) else { return false };
        let size = self.value_of(size);
        self.b.substitute(op, &[size]);
        true
    }
}

pub fn with_dynamic(shape: Vec<Option<i64>>, dynamic: &[ValueId]) -> Vec<Size> {
    let mut dynamic = dynamic.iter().copied().map(Size::Given);
    shape.into_iter().filter_map(|size| size.map(Size::Known).or_else(|| dynamic.next())).collect()
}
