//! What is known of the numbers in a constant, and in what is copied from it.

use super::formula::{Formula, Step};
use super::{Graph, VIEWS};
use crate::float::FloatFormat;
use crate::ir::{Attr, OpRef, Type, ValueId, little_endian};
use crate::lower::stored_bytes;

/// Copies and views are followed this far.
const MOST_COPIES: usize = 16;

/// What holds for all of some floats. The default is to know nothing.
#[derive(Clone, Copy, Default)]
pub struct Floats {
    pub are_finite: bool,
    pub lack_minus_zero: bool,
}

impl Floats {
    fn of(ty: &Type, numbers: impl Iterator<Item = u128>) -> Self {
        let format = match *ty {
            Type::Float(format) if !matches!(format, FloatFormat::Small(_)) => format,
            _ => return Self::default(),
        };
        let (sign, infinity) = (format.encode(-0.0), format.encode(f64::INFINITY));
        let mut known = Self { are_finite: true, lack_minus_zero: true };
        for bits in numbers {
            known.are_finite &= bits & !sign < infinity;
            known.lack_minus_zero &= bits != sign;
        }
        known
    }
}

impl Graph<'_, '_, '_> {
    /// The number that the formula gives, if it is one constant.
    pub(super) fn constant_of<'a>(&'a self, formula: &'a Formula) -> Option<&'a Attr> {
        match &formula.steps[formula.result] {
            Step::Outer(value) => self.b.producer(*value, "arith.constant")?.attr("value"),
            Step::Apply(operation) if operation.name == "arith.constant" => operation.attrs.get("value"),
            _ => None,
        }
    }

    /// The constant global that the tensor is.
    pub(super) fn global_of(&self, tensor: ValueId) -> Option<OpRef<'_>> {
        let cast = self.b.producer(tensor, "bufferization.to_tensor").filter(|_| self.constants.contains(&tensor))?;
        cast.operand(0).ok()?.defining_op()?.referenced("name").ok()
    }

    pub(super) fn floats_of(&mut self, formula: &Formula) -> Floats {
        if let Some(Attr::Float(bits, ty)) = self.constant_of(formula) {
            return Floats::of(ty, [(*bits).into()].into_iter());
        }
        let copies = std::iter::successors(copied_tensor(formula), |&tensor| self.source_of(tensor));
        let Some(global) = copies.take(MOST_COPIES).find_map(|tensor| self.global_of(tensor)) else {
            return Floats::default();
        };
        let (id, known) = (global.id, self.floats.get(&global.id).copied());
        let floats = known.or_else(|| floats_in(global)).unwrap_or_default();
        self.floats.insert(id, floats);
        floats
    }

    /// The tensor that has all the numbers of this constant one.
    fn source_of(&self, tensor: ValueId) -> Option<ValueId> {
        if !self.constants.contains(&tensor) {
            return None;
        }
        match self.nodes.get(&tensor) {
            Some(node) => copied_tensor(&node.formula).filter(|_| node.start.is_none()),
            None => VIEWS.iter().find_map(|name| self.b.producer(tensor, name)).map(|view| view.data().operands[0]),
        }
    }
}

/// The tensor of which the formula gives a cell as it is.
fn copied_tensor(formula: &Formula) -> Option<ValueId> {
    let indexed = formula.operands_of(formula.result, "tensor.extract").map(|operands| &formula.steps[operands[0]]);
    match (&formula.steps[formula.result], indexed) {
        (Step::Cell(cell), _) => Some(cell.tensor),
        (_, Some(Step::Outer(tensor))) => Some(*tensor),
        _ => None,
    }
}

fn floats_in(global: OpRef<'_>) -> Option<Floats> {
    let Attr::Elements(elements) = global.attr("initial_value")? else { return None };
    let (bytes, size) = (stored_bytes(global, elements).ok()?, elements.element().bits()?.div_ceil(8));
    Some(Floats::of(elements.element(), bytes.chunks(size.max(1) as usize).map(little_endian)))
}
