//! Products of bytes with zero points, as products of the bytes themselves, which CPUs sum four at a time.
//!
//! With the first operand's bytes `a` read as unsigned and the second's `w` as signed, and over `n` terms:
//!
//! `Σ (a - za) (w - zw) = Σ a w - zw Σ a - za (Σ w - n zw)`

use super::formula::{Formula, Step, mentions};
use super::{Graph, Node, Size};
use crate::diagnostics::{Place, Result};
use crate::dialects::build::Indexed;
use crate::ir::{AffineExpr, Type};

const QUAD: i64 = 4;
/// A shorter sum does not repay the corrections, and a longer one could overflow 32 bits.
const LENGTHS: std::ops::Range<i64> = 16..1 << 16;

/// One operand of the product: an extended byte, less a zero point.
struct Factor {
    cell: Indexed,
    is_signed: bool,
    /// In the type of the sum.
    zero: Option<Formula>,
}

impl Graph<'_, '_, '_> {
    /// The node that puts the result together, if `node` is such a product.
    pub(super) fn on_bytes(&mut self, node: &Node) -> Result<Option<Node>> {
        let sum = node.rank;
        let (&[Size::Known(length)], Some(term)) = (&node.sizes[sum..], node.term()) else { return Ok(None) };
        let Some(&[a, b]) = node.formula.operands_of(term, "arith.muli") else { return Ok(None) };
        let [Some(mut rows), Some(mut weights)] = [a, b].map(|factor| self.factor(node, factor)) else {
            return Ok(None);
        };
        let ends_with_sum = |factor: &Factor| factor.cell.subscripts.last() == Some(&AffineExpr::Dim(sum));
        if self.constants.contains(&rows.cell.tensor) && ends_with_sum(&weights) || !ends_with_sum(&rows) {
            std::mem::swap(&mut rows, &mut weights);
        }
        // Bytes that are not constant are put in order for each call, which takes rows to share them.
        let rows_sharing = (0..sum).filter(|&dim| !weights.cell.subscripts.iter().any(|it| mentions(it, dim)));
        let rows_sharing: i64 =
            rows_sharing.map(|dim| if let Size::Known(size) = node.sizes[dim] { size.min(64) } else { 64 }).product();
        let pays = ends_with_sum(&weights) || self.constants.contains(&weights.cell.tensor) || rows_sharing >= 32;
        if !(pays && ends_with_sum(&rows) && LENGTHS.contains(&length) && length % QUAD == 0) {
            return Ok(None);
        }
        [&rows, &weights].into_iter().try_for_each(|factor| self.store(factor.cell.tensor).map(drop))?;

        let (place, ty) = (node.place, &node.element);
        let sizes = [&node.sizes[..sum], &[Size::Known(length / QUAD), Size::Known(QUAD)]].concat();
        let mut counters: Vec<_> = (0..sum).map(AffineExpr::Dim).collect();
        counters.push(AffineExpr::Dim(sum).times(QUAD).plus(AffineExpr::Dim(sum + 1)));
        let a = bytes_as(Step::Cell(rows.cell.clone()), rows.is_signed, false, place).in_terms_of(&counters);
        let w = match ends_with_sum(&weights) {
            true => bytes_as(Step::Cell(weights.cell.clone()), weights.is_signed, true, place).in_terms_of(&counters),
            false => bytes_as(Step::Cell(self.in_quads(&weights.cell, sum, length)?), weights.is_signed, true, place),
        };
        let [rows_zero, weights_zero] =
            [(&rows, false), (&weights, true)].map(|(factor, signed)| factor.zero_as(signed, ty, place));

        let mut formula = Formula::default();
        let dims: Vec<_> = (0..=sum).map(AffineExpr::Dim).collect();
        let start = formula.add(Step::Cell(Indexed::along(node.start.expect("it is a reduction"), 0..sum)));
        let mut corrections = Vec::new();
        if let Some(zero) = &weights_zero {
            let (zero, row_sums) = (formula.append(zero, &dims), self.sum_of(&mut formula, node, &sizes, &[&a])?);
            corrections.push(formula.apply("arith.muli", &[zero, row_sums], ty, place));
        }
        if let Some(zero) = &rows_zero {
            let (zero, mut column_sums) =
                (formula.append(zero, &dims), self.sum_of(&mut formula, node, &sizes, &[&w])?);
            if let Some(other) = &weights_zero {
                let operands = [formula.append(other, &dims), formula.integer(length, ty, place)];
                let all = formula.apply("arith.muli", &operands, ty, place);
                column_sums = formula.apply("arith.subi", &[column_sums, all], ty, place);
            }
            corrections.push(formula.apply("arith.muli", &[zero, column_sums], ty, place));
        }
        let products = self.sum_of(&mut formula, node, &sizes, &[&a, &w])?;
        let total = formula.apply("arith.addi", &[start, products], ty, place);
        formula.result =
            corrections.into_iter().fold(total, |total, it| formula.apply("arith.subi", &[total, it], ty, place));
        let corrected = Node { sizes: node.sizes[..sum].to_vec(), formula, start: None, ..node.clone() };
        self.fused(corrected, false).map(Some)
    }

    fn factor(&self, node: &Node, step: usize) -> Option<Factor> {
        let formula = &node.formula;
        let extended = |step| formula.operands_of(step, "arith.extsi").map(|operands| operands[0]);
        let is_extended_again = extended(step).is_some_and(|inner| formula.operands_of(inner, "arith.subi").is_some());
        let difference = if is_extended_again { extended(step)? } else { step };
        let (bytes, zero) = match formula.operands_of(difference, "arith.subi") {
            Some(&[bytes, zero]) => (bytes, Some(zero)),
            _ => (step, None),
        };
        let (cell, is_signed) = self.extended_byte(formula, bytes)?;
        let mut zero = zero.map(|zero| (self.extended_byte(formula, zero).is_some(), formula.up_to(zero)));
        if let Some((is_byte, zero)) = zero.as_mut().filter(|_| is_extended_again) {
            // The difference is made in a narrower type, where it must not wrap.
            let is_small = *is_byte || self.is_small_constant(zero);
            zero.result = is_small.then(|| zero.apply("arith.extsi", &[zero.result], &node.element, node.place))?;
        }
        let zero = zero.map(|(_, zero)| zero);
        let Step::Cell(cell) = &formula.steps[cell] else { return None };
        let sum = AffineExpr::Dim(node.rank);
        let is_plain = cell.subscripts.iter().all(|it| it.as_dim().is_some())
            && cell.subscripts.iter().filter(|&it| *it == sum).count() == 1;
        let is_wide = node.element.bits().is_some_and(|bits| bits == 32 || bits == 64);
        let is_fixed = zero.as_ref().is_none_or(|zero| !zero.varies_with(node.rank));
        (is_plain && is_wide && is_fixed).then(|| Factor { cell: cell.clone(), is_signed, zero })
    }

    /// The step of eight bits that `step` extends to sixteen or more, and whether it does so by its sign.
    fn extended_byte(&self, formula: &Formula, step: usize) -> Option<(usize, bool)> {
        let Step::Apply(operation) = &formula.steps[step] else { return None };
        let is_signed = ["arith.extui", "arith.extsi"].iter().position(|&name| name == operation.name)? == 1;
        let source = operation.operands[0];
        let ty = match &formula.steps[source] {
            Step::Cell(cell) => self.b.element(cell.tensor),
            Step::Outer(value) => self.b.ty(*value).clone(),
            Step::Apply(inner) => inner.ty.clone(),
            _ => return None,
        };
        match ty == Type::int(8) && operation.ty.bits()? >= 16 {
            true => Some((source, is_signed)),
            false => self.extended_byte(formula, source).filter(|&(_, was_signed)| is_signed || !was_signed),
        }
    }

    fn is_small_constant(&self, formula: &Formula) -> bool {
        let number = match &formula.steps[formula.result] {
            Step::Outer(value) => self.b.known(*value),
            Step::Apply(operation) if operation.name == "arith.constant" => {
                operation.attrs.get("value").and_then(|it| it.as_int())
            }
            _ => None,
        };
        number.is_some_and(|number| number.abs() <= 1 << 14)
    }

    /// The same bytes with each four along the sum next to each other. The loops from `sum` on count quads and bytes.
    fn in_quads(&mut self, cell: &Indexed, sum: usize, length: i64) -> Result<Indexed> {
        let along = cell.subscripts.iter().position(|it| it.as_dim() == Some(sum)).expect("it is a factor");
        let mut copy = self.copy_of(cell.tensor);
        let mut counters: Vec<_> = (0..copy.rank).map(AffineExpr::Dim).collect();
        counters[along] = AffineExpr::Dim(along).times(QUAD).plus(AffineExpr::Dim(copy.rank));
        copy.sizes[along] = Size::Known(length / QUAD);
        copy.sizes.push(Size::Known(QUAD));
        let tensor = self.new_tensor(self.elementwise(copy.sizes, copy.element, copy.formula.in_terms_of(&counters)));
        self.store(tensor)?;
        self.nodes.remove(&tensor);
        Ok(Indexed { tensor, subscripts: [&cell.subscripts[..], &[AffineExpr::Dim(sum + 1)]].concat() })
    }

    /// Adds the step for the sum of the product of `factors`, which are `i32`s of loops of these `sizes`.
    fn sum_of(&mut self, into: &mut Formula, node: &Node, sizes: &[Size], factors: &[&Formula]) -> Result<usize> {
        let (place, ty) = (node.place, &Type::I32);
        let is_kept = |dim: &usize| *dim >= node.rank || factors.iter().any(|factor| factor.varies_with(*dim));
        let kept: Vec<_> = (0..sizes.len()).filter(is_kept).collect();
        let counters: Vec<_> =
            (0..sizes.len()).map(|dim| AffineExpr::Dim(kept.partition_point(|&it| it < dim))).collect();
        let (sizes, rank) = (Vec::from_iter(kept.iter().map(|&dim| sizes[dim])), kept.len() - 2);

        let mut formula = Formula::default();
        let factors: Vec<_> = factors.iter().map(|factor| formula.append(factor, &counters)).collect();
        let term = if let [only] = factors[..] { only } else { formula.apply("arith.muli", &factors, ty, place) };
        let running = formula.add(Step::Running);
        formula.result = formula.apply("arith.addi", &[running, term], ty, place);
        let mut zero = Formula::default();
        zero.result = zero.integer(0, ty, place);
        let start = Some(self.new_tensor(self.elementwise(sizes[..rank].to_vec(), ty.clone(), zero)));
        let tensor = self.new_tensor(Node { sizes, rank, element: ty.clone(), formula, start, ..node.clone() });
        if factors.len() == 1 {
            self.store(tensor)?;
        }
        let cell = into.add(Step::Cell(Indexed::along(tensor, kept[..rank].iter().copied())));
        Ok(if node.element == *ty { cell } else { into.apply("arith.extsi", &[cell], &node.element, place) })
    }
}

/// A byte as an `i32`, moved by 128 if it is to be read with the other signedness.
fn bytes_as(cell: Step, is_signed: bool, wants_signed: bool, place: Place) -> Formula {
    let mut formula = Formula::of_step(cell);
    if is_signed != wants_signed {
        let sign = formula.integer(-128, &Type::int(8), place);
        formula.result = formula.apply("arith.xori", &[formula.result, sign], &Type::int(8), place);
    }
    let extension = if wants_signed { "arith.extsi" } else { "arith.extui" };
    formula.result = formula.apply(extension, &[formula.result], &Type::I32, place);
    formula
}

impl Factor {
    /// The zero point that goes with `bytes_as`.
    fn zero_as(&self, wants_signed: bool, ty: &Type, place: Place) -> Option<Formula> {
        if self.is_signed == wants_signed {
            return self.zero.clone();
        }
        let mut zero = self.zero.clone().unwrap_or_default();
        let shift = zero.integer(if wants_signed { -128 } else { 128 }, ty, place);
        zero.result =
            if self.zero.is_some() { zero.apply("arith.addi", &[zero.result, shift], ty, place) } else { shift };
        Some(zero)
    }
}
