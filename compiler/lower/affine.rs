//! Affine expressions, maps and sets, applied to `i64`s: those of the dimensions, then of the symbols.

use super::Cx;
use crate::diagnostics::{Fault, Result};
use crate::ir::{AffineExpr, AffineMap, AffineOp, IntegerSet};
use crate::lir::{IntCond, Op, Value, Values};

impl Cx<'_> {
    pub fn affine_map(&mut self, map: &AffineMap, inputs: &[Value]) -> Result<Values> {
        let (dims, symbols) = inputs.split_at(map.dims);
        map.results.iter().map(|expr| self.affine_expr(expr, dims, symbols)).collect()
    }

    pub fn affine_expr(&mut self, expr: &AffineExpr, dims: &[Value], symbols: &[Value]) -> Result<Value> {
        let (op, sides) = match expr {
            AffineExpr::Dim(dim) => return Ok(dims[*dim]),
            AffineExpr::Symbol(symbol) => return Ok(symbols[*symbol]),
            AffineExpr::Constant(value) => return Ok(self.b.i64(*value)),
            AffineExpr::Binary(op, sides) => (*op, sides),
        };
        let (left, right) = (self.affine_expr(&sides[0], dims, symbols)?, self.affine_expr(&sides[1], dims, symbols)?);
        if !matches!(op, AffineOp::Add | AffineOp::Mul) {
            // Upstream folds a constant over zero to poison, and refuses any other such quotient.
            if sides[1].as_constant() == Some(0) && !self.b.is_constant(left) {
                return Err(Fault::invalid(self.b.place, "an affine map divides by zero"));
            }
            self.check_divisor(right);
        }
        Ok(match op {
            AffineOp::Add => self.b.add(left, right),
            AffineOp::Mul => self.b.mul(left, right),
            AffineOp::Mod => self.b.modulo(left, right),
            AffineOp::FloorDiv | AffineOp::CeilDiv => self.b.rounded_quotient(left, right, op == AffineOp::CeilDiv),
        })
    }

    /// Whether the point `inputs` lies in `set`.
    pub fn affine_set(&mut self, set: &IntegerSet, inputs: &[Value]) -> Result<Value> {
        let mut inside = self.b.bool(true);
        for (value, &is_equality) in self.affine_map(&set.map, inputs)?.into_iter().zip(&set.equalities) {
            let holds = self.b.with(Op::Cmp(if is_equality { IntCond::Eq } else { IntCond::Ge }), value, 0);
            inside = self.b.and(inside, holds);
        }
        Ok(inside)
    }
}
