//! A node becomes a `linalg.generic`, whose loops stand in the order of its result's memory.

use super::formula::{Formula, Step, substituted};
use super::layout::{Stored, in_memory_order};
use super::{Graph, Node, Size};
use crate::diagnostics::Result;
use crate::dialects::build::Indexed;
use crate::ir::{AffineExpr, Type, ValueId};

impl Graph<'_, '_, '_> {
    /// Emits the tensor, unless that has been done.
    pub(super) fn store(&mut self, tensor: ValueId) -> Result<Stored> {
        if let Some(&stored) = self.stored.get(&tensor) {
            return Ok(stored);
        }
        let stored = if let Some(spread) = self.spreads.get(&tensor).cloned() {
            self.write_spread(&spread)?
        } else if let Some(node) = self.nodes.get(&tensor).cloned() {
            Stored { tensor: self.write(&node, None)?, last: node.last }
        } else {
            return Ok(Stored { tensor, last: None });
        };
        self.stored.insert(tensor, stored);
        Ok(stored)
    }

    /// The tensor as the source has it. From here on, the ops that name it get this.
    pub(super) fn natural(&mut self, tensor: ValueId) -> Result<ValueId> {
        if !self.sizes.contains_key(&tensor) || self.b.current(tensor) != tensor {
            return Ok(self.b.current(tensor));
        }
        let mut stored = self.store(tensor)?;
        if stored.last.is_some() {
            let copy = self.copy_of(tensor);
            stored.tensor = self.write(&copy, None)?;
        }
        let ty = self.b.ty(tensor).clone();
        let natural = self.b.cast("tensor.cast", stored.tensor, &ty);
        self.b.substitutes.insert(tensor, natural);
        Ok(natural)
    }

    pub(super) fn copy_of(&mut self, tensor: ValueId) -> Node {
        let sizes = self.sizes_of(tensor);
        let formula = Formula::of_step(Step::Cell(Indexed::along(tensor, 0..sizes.len())));
        self.elementwise(sizes, self.b.element(tensor), formula)
    }

    pub(super) fn elementwise(&self, sizes: Vec<Size>, element: Type, formula: Formula) -> Node {
        let (rank, place) = (sizes.len(), self.b.place);
        Node { sizes, rank, element, formula, start: None, destination: None, last: None, place }
    }

    pub(super) fn empty(&mut self, sizes: &[Size], element: Type) -> ValueId {
        let sizes: Vec<_> = sizes.iter().map(|&size| self.value_of(size)).collect();
        self.b.empty(&sizes, element)
    }

    /// Gives the tensor in the node's layout, which `into` has too.
    pub(super) fn write(&mut self, node: &Node, into: Option<ValueId>) -> Result<ValueId> {
        let mut cells = self.operands(node)?;
        let init = match (node.start, into) {
            (Some(start), _) => self.start_of(node, start)?,
            (None, Some(into)) => into,
            (None, None) => self.destination_of(node),
        };
        let outer_place = std::mem::replace(&mut self.b.place, node.place);

        let order = self.loop_order(node);
        let position =
            |dim| AffineExpr::Dim(order.iter().position(|&own| own == dim).expect("each loop has its place"));
        let counters: Vec<_> = (0..order.len()).map(position).collect();
        for subscript in cells.iter_mut().flat_map(|cell| &mut cell.subscripts) {
            *subscript = substituted(subscript, &counters);
        }
        // It has no cells to speak of. It comes first so that the loops take their sizes from it.
        let sizes: Vec<_> = order.iter().map(|&dim| node.sizes[dim]).collect();
        let mut inputs = Vec::new();
        for (counter, &size) in sizes.iter().enumerate() {
            let is_stated = |cell: &Indexed| {
                let dim = cell.subscripts.iter().position(|subscript| subscript.as_dim() == Some(counter));
                dim.is_some_and(|dim| self.b.shape(cell.tensor)[dim].is_some())
            };
            if matches!(size, Size::Given(_)) || counter >= node.rank && !cells.iter().any(is_stated) {
                inputs.push(Indexed::along(self.empty(&[size], Type::I1), [counter]));
            }
        }
        let first_cell = inputs.len();
        inputs.extend(cells);
        let formula = node.formula.map(|into, step| match step {
            Step::Counter(counter) => into.add(Step::Counter(substituted(counter, &counters))),
            _ => into.add(step.clone()),
        });
        let results = self.b.generic(order.len(), &inputs, &[Indexed::along(init, 0..node.rank)], |b, arguments| {
            Ok(vec![formula.write(b, order.len(), &arguments[first_cell..], arguments[inputs.len()])])
        })?;
        self.b.place = outer_place;
        Ok(results[0])
    }

    /// One for each of the formula's cells. A reduction is emitted last, so that the optimiser can fuse the two.
    fn operands(&mut self, node: &Node) -> Result<Vec<Indexed>> {
        let mut tensors: Vec<_> = node.formula.cells().map(|cell| cell.tensor).collect();
        tensors.sort_by_key(|tensor| self.nodes.get(tensor).is_some_and(|producer| producer.start.is_some()));
        tensors.into_iter().try_for_each(|tensor| self.store(tensor).map(drop))?;
        // With few filters, vectors run along the image.
        let along_rows = node.filters().filter(|&it| node.last.is_none() && it + 1 < node.rank).and(node.image());
        let operand = |cell: &Indexed| {
            let Stored { tensor, last } = match along_rows == Some(cell) {
                true => Stored { tensor: self.natural(cell.tensor)?, last: None },
                false => self.store(cell.tensor)?,
            };
            Ok(Indexed { tensor, subscripts: in_memory_order(&cell.subscripts, last) })
        };
        node.formula.cells().map(operand).collect()
    }

    /// A fill or a broadcast is made anew, right before the reduction.
    fn start_of(&mut self, node: &Node, start: ValueId) -> Result<ValueId> {
        let copy = self.copy_of(start);
        let copy = Node { last: node.last, ..self.fused(copy, false)? };
        if copy.formula.cells().any(|cell| cell.tensor == start) && self.layout_of(start) == node.last {
            return Ok(self.store(start)?.tensor);
        }
        self.write(&copy, None)
    }

    fn destination_of(&mut self, node: &Node) -> ValueId {
        let offered = node.destination.and_then(|tensor| match self.sizes.contains_key(&tensor) {
            true => self.stored.get(&tensor).copied(),
            false => Some(Stored { tensor, last: None }),
        });
        match offered.filter(|offered| offered.last == node.last) {
            Some(offered) => offered.tensor,
            None => self.empty(&in_memory_order(&node.sizes[..node.rank], node.last), node.element.clone()),
        }
    }

    /// Where sums may be regrouped, that over an image's channels goes inside if they lie last.
    fn loop_order(&self, node: &Node) -> Vec<usize> {
        let mut order = in_memory_order(&Vec::from_iter(0..node.rank), node.last);
        let channels = node.image().and_then(|image| image.subscripts[self.layout_of(image.tensor)?].as_dim());
        let mut reduced = Vec::from_iter(node.rank..node.sizes.len());
        if self.settings.fast_math && node.last.is_some() && node.is_sum() {
            reduced.sort_by_key(|&dim| Some(dim) == channels);
        }
        order.extend(reduced);
        order
    }
}

impl Node {
    /// The step that a reduction adds to what it has so far, if that is all that it does.
    pub fn term(&self) -> Option<usize> {
        let formula = &self.formula;
        let operands =
            ["arith.addf", "arith.addi"].into_iter().find_map(|name| formula.operands_of(formula.result, name))?;
        let side = operands.iter().position(|&operand| formula.steps[operand] == Step::Running)?;
        Some(operands[1 - side]).filter(|&term| !formula.up_to(term).steps.contains(&Step::Running))
    }

    fn is_sum(&self) -> bool {
        self.term().is_some()
    }
}
