//! Which producers a node takes over. None is computed more often than before, unless it is next to free.

use super::formula::{Formula, Step, mentions};
use super::{Graph, Node, Size};
use crate::diagnostics::Result;
use crate::dialects::build::Indexed;
use crate::ir::{AffineExpr, Type};

/// Beyond these, the registers and the prefetchers run out.
const MOST_OPERATIONS: usize = 60;
const MOST_CELLS: usize = 10;
/// Those that take no time to run are still copied by each user in a chain.
const MOST_STEPS: usize = 2 * MOST_OPERATIONS;
/// What joins a reduction is repeated in every copy of a register tile, or else runs unvectorised.
const FEW_OPERATIONS: usize = 6;

/// No cache holds it, so it is read at the memory's speed in any order.
const CELLS_OF_A_LARGE_WEIGHT: i64 = 4 << 20;

const WIDENING: [&str; 5] = ["arith.extsi", "arith.extui", "arith.extf", "arith.sitofp", "arith.uitofp"];

impl Node {
    /// It only repeats or moves the cells of another, or is made of no cells and few operations.
    fn is_free(&self) -> bool {
        let operations = self.formula.operations();
        let is_counted =
            self.formula.cells().next().is_none() && operations.clone().all(|it| it.name.starts_with("arith."));
        self.start.is_none() && operations.count() <= if is_counted { FEW_OPERATIONS } else { 0 }
    }

    /// Whether its rows are not those of the tensor that it reads.
    fn transposes(&self) -> bool {
        let Some(last) = (0..self.rank).rfind(|&dim| self.sizes[dim] != Size::Known(1)) else { return false };
        let runs_across = |cell: &Indexed| {
            let mut moving = cell.subscripts.iter().rev().filter(|it| (0..self.rank).any(|dim| self.moves(it, dim)));
            moving.next().is_some_and(|inner| !mentions(inner, last)) && moving.any(|outer| mentions(outer, last))
        };
        self.formula.cells().any(runs_across)
    }

    fn moves(&self, subscript: &AffineExpr, dim: usize) -> bool {
        self.sizes[dim] != Size::Known(1) && mentions(subscript, dim)
    }

    /// Whether any number of users may compute it for themselves.
    pub fn is_cheap_anywhere(&self) -> bool {
        self.is_free() && !self.transposes() || self.widens()
    }

    /// Whether it turns narrow numbers into wide ones, with at most a zero point and a scale.
    fn widens(&self) -> bool {
        let mut operations = self.formula.operations();
        let is_simple = |name| WIDENING.contains(&name) || matches!(name, "arith.subi" | "arith.subf" | "arith.mulf");
        self.start.is_none()
            && operations.clone().count() <= FEW_OPERATIONS
            && operations.clone().all(|operation| is_simple(operation.name))
            && operations.next().is_some_and(|first| WIDENING.contains(&first.name))
    }

    /// Whether no two of its iterations read the same cell there.
    fn reads_once(&self, cell: &Indexed) -> bool {
        let is_subscript = |dim| self.sizes[dim] == Size::Known(1) || cell.subscripts.contains(&AffineExpr::Dim(dim));
        (0..self.sizes.len()).all(is_subscript)
    }
}

impl Graph<'_, '_, '_> {
    /// `node`, with the formulas of the producers that it takes over. The others are stored, but for reductions.
    pub(super) fn fused(&mut self, node: Node, is_constant: bool) -> Result<Node> {
        let (mut kept, mut last) = (Vec::new(), node.last);
        let formula = node.formula.map(|into, step| match step {
            Step::Cell(cell) if let Some(producer) = self.fusible(&node, is_constant, into, cell) => {
                last = last.or_else(|| cell.subscripts[producer.last?].as_dim());
                into.append(&producer.formula, &cell.subscripts)
            }
            _ => {
                kept.extend(if let Step::Cell(cell) = step { Some(cell.tensor) } else { None });
                into.add(step.clone())
            }
        });
        for tensor in kept {
            let is_reduction = self.nodes.get(&tensor).is_some_and(|producer| producer.start.is_some());
            if !is_reduction && !self.spreads.contains_key(&tensor) {
                self.store(tensor)?;
            }
        }
        self.with_indexed_tensors(Node { formula, last, ..node })
    }

    /// Whether the transposition of a constant that is read elsewhere too would not repay its room, since the user
    /// reads each cell once.
    fn would_be_second_copy(&self, user: &Node, cell: &Indexed, producer: &Node) -> bool {
        let is_read_elsewhere = |source: &Indexed| self.uses.get(&source.tensor).is_some_and(|uses| uses.all > 1);
        let cells = producer.sizes.iter().map(|size| if let Size::Known(size) = size { *size } else { 0 });
        user.reads_once(cell)
            && producer.formula.cells().all(is_read_elsewhere)
            && cells.fold(1, i64::saturating_mul) >= CELLS_OF_A_LARGE_WEIGHT
    }

    fn fusible(&self, user: &Node, is_constant: bool, so_far: &Formula, cell: &Indexed) -> Option<&Node> {
        let producer = self.nodes.get(&cell.tensor).filter(|producer| producer.start.is_none())?;
        let is_constant_producer = self.constants.contains(&cell.tensor);
        // After a barrier, its operands may be gone.
        let is_current = is_constant_producer || self.pending.contains(&cell.tensor);
        let is_alone = self.uses.get(&cell.tensor).is_none_or(|uses| uses.all == 1)
            && user.formula.cells().filter(|other| other.tensor == cell.tensor).count() == 1;
        let operations = producer.formula.operations().count();
        let has_room = so_far.operations().count() + user.formula.operations().count() + operations <= MOST_OPERATIONS
            && so_far.cells().count() + producer.formula.cells().count() <= MOST_CELLS
            && producer.formula.steps.len() <= MOST_STEPS;
        let pays = if producer.is_free() {
            // Constants are moved at compile time.
            !producer.transposes()
                || is_alone && (!is_constant_producer || self.would_be_second_copy(user, cell, producer))
        } else if user.reads_once(cell) {
            let is_small = user.start.is_none() || operations <= FEW_OPERATIONS;
            // Bytes that are widened again at once are meant to lie in memory.
            let is_quantized = producer.element == Type::int(8) && user.widens();
            producer.widens() || is_alone && is_small && !is_quantized && (is_constant || !is_constant_producer)
        } else {
            // Integers may become dot products, and weights stay narrow in memory.
            let is_integer = producer.formula.operations().all(|operation| operation.ty.is_int());
            let is_matrix = producer.sizes.iter().filter(|&&size| size != Size::Known(1)).count() >= 2;
            producer.widens()
                && (user.start.is_some() || user.is_free())
                && is_matrix
                && (is_integer || is_constant_producer)
        };
        (is_current && has_room && pays && producer.formula.may_take(&cell.subscripts)).then_some(producer)
    }
}
