//! Affine maps and sets, and subscripts that are affine in values.

use super::{Parser, Use};
use crate::diagnostics::{Fault, Place, Result};
use crate::ir::{AffineExpr, AffineMap, AffineOp, IntegerSet};
use crate::limits;

/// What the leaves of an expression may name.
#[derive(Default)]
struct Inputs<'s> {
    dims: Vec<Use<'s>>,
    symbols: Vec<Use<'s>>,
    /// The leaves are values, collected as they come, and not names declared in front.
    of_values: bool,
    operators: usize,
}

impl Inputs<'_> {
    fn map(&self, results: Vec<AffineExpr>) -> AffineMap {
        AffineMap { dims: self.dims.len(), symbols: self.symbols.len(), results }
    }

    fn combine(&mut self, op: AffineOp, left: AffineExpr, right: AffineExpr, place: Place) -> Result<AffineExpr> {
        self.operators += 1;
        if self.operators > limits::AFFINE_OPERATORS {
            let what = format!("an affine expression of over {} operators", limits::AFFINE_OPERATORS);
            return Err(Fault::unsupported(place, what));
        }
        let complaint = match op {
            AffineOp::Add => None,
            AffineOp::Mul => (right.has_dims() && left.has_dims()).then_some("a product of dimensions is not affine"),
            _ => right.has_dims().then_some("dividing by a dimension is not affine"),
        };
        complaint.map_or(Ok(AffineExpr::binary(op, left, right)), |complaint| Err(Fault::invalid(place, complaint)))
    }
}

impl<'s> Parser<'s> {
    /// `(d0, d1)[s0] -> (d0 + s0, d1)`
    pub fn affine_map(&mut self) -> Result<AffineMap> {
        let mut inputs = self.affine_inputs()?;
        self.expect("->")?;
        let results = self.list("(", ")", |p| p.affine_result(&mut inputs))?;
        Ok(inputs.map(results))
    }

    /// `(d0)[s0] : (d0 >= 0, d0 - s0 == 0)`
    pub(super) fn integer_set(&mut self) -> Result<IntegerSet> {
        let mut inputs = self.affine_inputs()?;
        self.expect(":")?;
        let constraints = self.list("(", ")", |p| {
            let left = p.affine_result(&mut inputs)?;
            let relation = p.eat_any(&[">", "<", "="]).ok_or_else(|| p.expected("`>=`, `<=` or `==`"))?;
            p.expect("=")?;
            let right = p.affine_sum(&mut inputs)?;
            let (larger, smaller) = if relation == "<" { (right, left) } else { (left, right) };
            Ok((larger.plus(smaller.times(-1)), relation == "="))
        })?;
        let (results, equalities) = constraints.into_iter().unzip();
        Ok(IntegerSet { map: inputs.map(results), equalities })
    }

    /// `[%i + 1, symbol(%n)]`: a map, and the values of its dimensions and then of its symbols.
    pub fn affine_of_values(&mut self, open: &str, close: &str) -> Result<(AffineMap, Vec<Use<'s>>)> {
        self.affine_of_values_in(|p, expr| p.list(open, close, expr))
    }

    /// As `affine_of_values`, where `frame` parses what surrounds the expressions and calls its
    /// second argument for each.
    pub fn affine_of_values_in(
        &mut self,
        frame: impl FnOnce(&mut Self, &mut dyn FnMut(&mut Self) -> Result<AffineExpr>) -> Result<Vec<AffineExpr>>,
    ) -> Result<(AffineMap, Vec<Use<'s>>)> {
        let mut inputs = Inputs { of_values: true, ..Inputs::default() };
        let results = frame(self, &mut |p| p.affine_result(&mut inputs))?;
        Ok((inputs.map(results), [inputs.dims, inputs.symbols].concat()))
    }

    fn affine_inputs(&mut self) -> Result<Inputs<'s>> {
        let mut seen = rustc_hash::FxHashSet::default();
        let mut name = |p: &mut Self| {
            let (place, name) = (p.place(), p.word()?);
            if !seen.insert(name) {
                return Err(Fault::invalid(place, format!("`{name}` is declared twice")));
            }
            Ok(Use { name, number: 0, place })
        };
        let dims = self.list("(", ")", &mut name)?;
        let symbols = if self.sees("[") { self.list("[", "]", name)? } else { Vec::new() };
        Ok(Inputs { dims, symbols, ..Inputs::default() })
    }

    fn affine_result(&mut self, inputs: &mut Inputs<'s>) -> Result<AffineExpr> {
        inputs.operators = 0;
        self.affine_sum(inputs)
    }

    fn affine_sum(&mut self, inputs: &mut Inputs<'s>) -> Result<AffineExpr> {
        let mut sum = self.affine_product(inputs)?;
        while let (place, Some(sign)) = (self.place(), self.eat_any(&["+", "-"])) {
            let term = self.affine_product(inputs)?;
            sum = inputs.combine(AffineOp::Add, sum, if sign == "-" { term.times(-1) } else { term }, place)?;
        }
        Ok(sum)
    }

    fn affine_product(&mut self, inputs: &mut Inputs<'s>) -> Result<AffineExpr> {
        let mut product = self.affine_leaf(inputs)?;
        while let (place, Some(sign)) = (self.place(), self.eat_any(&["*", "floordiv", "ceildiv", "mod"])) {
            let op = match sign {
                "*" => AffineOp::Mul,
                "floordiv" => AffineOp::FloorDiv,
                "ceildiv" => AffineOp::CeilDiv,
                _ => AffineOp::Mod,
            };
            let factor = self.affine_leaf(inputs)?;
            product = inputs.combine(op, product, factor, place)?;
        }
        Ok(product)
    }

    fn affine_leaf(&mut self, inputs: &mut Inputs<'s>) -> Result<AffineExpr> {
        let place = self.place();
        let position = |among: &[Use<'_>], used: Use<'_>| {
            among.iter().position(|other| (other.name, other.number) == (used.name, used.number))
        };
        if self.sees("(") {
            self.nested(|p| p.between("(", ")", |p| p.affine_sum(inputs)))
        } else if self.eat("-") {
            Ok(self.nested(|p| p.affine_leaf(inputs))?.times(-1))
        } else if self.sees_number() {
            self.integer().map(AffineExpr::Constant)
        } else if inputs.of_values {
            let is_symbol = self.eat("symbol");
            let used = if is_symbol { self.between("(", ")", Self::operand)? } else { self.operand()? };
            let among = if is_symbol { &mut inputs.symbols } else { &mut inputs.dims };
            let number = position(among, used).unwrap_or_else(|| {
                among.push(used);
                among.len() - 1
            });
            Ok(if is_symbol { AffineExpr::Symbol(number) } else { AffineExpr::Dim(number) })
        } else {
            let used = Use { name: self.word()?, number: 0, place };
            let dim = position(&inputs.dims, used).map(AffineExpr::Dim);
            let leaf = dim.or_else(|| position(&inputs.symbols, used).map(AffineExpr::Symbol));
            leaf.ok_or_else(|| Fault::invalid(place, format!("`{}` is neither a dimension nor a symbol", used.name)))
        }
    }
}
