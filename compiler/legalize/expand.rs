//! Puts every lane into a type that registers have, and spells out what the target lacks.
//!
//! An integer of an odd width lies zero-extended in its container, and a half is its 16 bits.

use super::{halves, integers, long_integers, rounding};
use crate::float::FloatFormat;
use crate::lir::{
    Build, Builder, Expr, Extension, Function, Kind, Op, Piece, Rewrite, Rewriter, Scalar, Stmt, Type, Value, Values,
};
use crate::target::{ByteDots, Target};

pub(super) fn is_needed(function: &Function, target: &Target) -> bool {
    function.values.types().any(|ty| ty.container() != ty)
        || any_operation(function, |op, ty, args| is_lacking(target, op, function.values.ty(args[0]).scalar, ty))
}

pub(super) fn expand(function: &Function, target: &Target) -> Function {
    let mut pass = Expander { r: Rewriter { retype: Type::container, ..Rewriter::new(&function.values) }, target };
    let signature = &function.signature;
    let params: Values = pass.r.types(&function.body.params).into_iter().map(|ty| pass.r.b.param(0, ty)).collect();
    let params = pass.received(&params, &signature.params);
    let results = pass.block(&function.body, &params);
    let results = pass.sent(results, &signature.results);
    pass.r.b.finish(signature.clone(), &results)
}

/// Whether `test` holds for the operation, the type and the operands of any value in use.
fn any_operation(function: &Function, test: impl Fn(Op, Type, &[Value]) -> bool) -> bool {
    let values = &function.values;
    function.body.stmts.iter().any(|stmt| {
        stmt.any(&mut |stmt| match stmt.kind {
            Kind::Let if let Some(Expr::Apply(op, args, _)) = values.expr(stmt.results[0]) => {
                test(*op, values.ty(stmt.results[0]), args)
            }
            _ => false,
        })
    })
}

/// Whether an operation on containers has no instruction.
pub(super) fn is_lacking(target: &Target, op: Op, from: Scalar, to: Type) -> bool {
    match op {
        Op::Floor | Op::Ceil | Op::Trunc | Op::RoundEven => !target.has_rounding,
        Op::Fma => !target.has_fma,
        Op::CopySign => to.is_vector() && target.level.is_none(),
        Op::MulQuads => target.level.is_none() && !(to.is_vector() && target.byte_dots == ByteDots::Mixed),
        Op::SignedToFloat | Op::UnsignedToFloat => from == Scalar::I128,
        Op::FloatToSigned | Op::FloatToUnsigned => to.scalar == Scalar::I128,
        _ => op.is_division() && from == Scalar::I128,
    }
}

struct Expander<'f> {
    r: Rewriter<'f>,
    target: &'f Target,
}

impl Build for Expander<'_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.r.b
    }
}

impl<'f> Rewrite<'f> for Expander<'f> {
    fn rewriter(&mut self) -> &mut Rewriter<'f> {
        &mut self.r
    }

    fn stmt(&mut self, stmt: &'f Stmt) -> Values {
        let old = self.r.old;
        let one = |value| Values::from_slice(&[value]);
        match &stmt.kind {
            Kind::Let if let Some(operands) = self.as_sum_for_sdot(stmt.results[0]) => {
                let [sum, unsigned, signed] = operands.map(|operand| self.r.get(operand));
                one(integers::add_quads_as_signed(&mut self.r.b, sum, unsigned, signed))
            }
            Kind::Let if let Some(Expr::Apply(op, args, relax)) = old.expr(stmt.results[0]) => {
                let (from, args) = (old.ty(args[0]).scalar, self.r.get_all(args));
                self.r.b.relax = *relax;
                one(self.operation(*op, from, old.ty(stmt.results[0]), &args))
            }
            Kind::Load(from) if integers::is_odd(old.ty(stmt.results[0]).scalar) => {
                let from = self.r.access(from);
                one(integers::load(&mut self.r.b, self.target, old.ty(stmt.results[0]), &from))
            }
            Kind::Store(to) if integers::is_odd(old.ty(stmt.args[0]).scalar) => {
                let (value, to) = (self.r.get(stmt.args[0]), self.r.access(to));
                integers::store(&mut self.r.b, self.target, old.ty(stmt.args[0]), value, &to);
                Values::new()
            }
            Kind::Call(callee, signature) => {
                let args = self.r.get_all(&stmt.args);
                let args = self.sent(args, &signature.params);
                let kind = Kind::Call(callee.clone(), signature.clone());
                let results = self.r.b.push(kind, &args, self.r.types(&stmt.results), Vec::new());
                self.received(&results, &signature.results)
            }
            _ => self.copy(stmt),
        }
    }
}

impl Expander<'_> {
    /// The addend and the two factors.
    fn as_sum_for_sdot(&self, value: Value) -> Option<[Value; 3]> {
        let old = self.r.old;
        let has_sdot = self.target.byte_dots == ByteDots::Signed && old.ty(value).is_vector();
        let (Op::Add, &[a, b]) = old.applied(value).filter(|_| has_sdot)? else { return None };
        [(a, b), (b, a)].into_iter().find_map(|(sum, quads)| match old.applied(quads)? {
            (Op::MulQuads, &[unsigned, signed]) => Some([sum, unsigned, signed]),
            _ => None,
        })
    }

    /// `from` is the old type of the first operand, and `to` that of the result.
    fn operation(&mut self, op: Op, from: Scalar, to: Type, args: &[Value]) -> Value {
        let b = &mut self.r.b;
        if matches!(op, Op::Select | Op::Bitcast) {
            return b.apply_as(op, to.container(), args);
        }
        if let Some(format) = halves::format_of(from) {
            return b.on_sign_bit(op, args).unwrap_or_else(|| self.on_halves(op, format, to, args));
        }
        if integers::is_odd(from) {
            if let Some(result) = integers::width_dependent(b, op, from.bits(), args) {
                return result;
            }
            let extend = |&arg| if op.is_signed() { integers::sign_extended(b, arg, from.bits()) } else { arg };
            let args: Values = args.iter().map(extend).collect();
            return self.operation(op, from.container(), to, &args);
        }
        if let Some(format) = halves::format_of(to.scalar) {
            let float = if from.is_float() {
                args[0]
            } else {
                long_integers::to_float_for_half(b, args[0], op.is_signed(), format)
            };
            return halves::narrow(b, self.target, float, format);
        }
        let result = self.on_containers(op, from, to.container(), args);
        let stays_in_width = matches!(op, Op::And | Op::Or | Op::Xor | Op::MinU | Op::MaxU | Op::ShrU | Op::ZeroExtend);
        if stays_in_width { result } else { integers::truncated(&mut self.r.b, result, to.scalar) }
    }

    /// `f32` has over twice the precision of a half, so rounding twice does no harm to one operation.
    fn on_halves(&mut self, op: Op, format: FloatFormat, to: Type, args: &[Value]) -> Value {
        let b = &mut self.r.b;
        let args: Values = args.iter().map(|&arg| halves::widen(b, self.target, arg, format)).collect();
        if op.is_conversion() || to.scalar != Scalar::Float(format) {
            return self.operation(op, Scalar::F32, to, &args);
        }
        let result = match op {
            Op::Fma => halves::multiply_add(b, &args),
            _ => self.on_containers(op, Scalar::F32, to.with_scalar(Scalar::F32), &args),
        };
        halves::narrow(&mut self.r.b, self.target, result, format)
    }

    fn on_containers(&mut self, op: Op, from: Scalar, to: Type, args: &[Value]) -> Value {
        let b = &mut self.r.b;
        match op {
            _ if !is_lacking(self.target, op, from, to) => b.apply_as(op, to, args),
            Op::MulQuads if to.is_vector() && self.target.byte_dots == ByteDots::Signed => {
                let zero = b.zero(to);
                integers::add_quads_as_signed(b, zero, args[0], args[1])
            }
            Op::MulQuads => integers::multiply_quads(b, args[0], args[1]),
            Op::Fma => b.math(&"fma", args),
            Op::CopySign => rounding::copy_sign(b, args[0], args[1]),
            Op::SignedToFloat | Op::UnsignedToFloat => long_integers::to_float(b, args[0], op.is_signed(), to.scalar),
            Op::FloatToSigned | Op::FloatToUnsigned => long_integers::from_float(b, args[0]),
            _ if op.is_division() => long_integers::divide(b, op, args[0], args[1]),
            _ => rounding::round(b, op, args[0]),
        }
    }

    /// Whoever passes an odd integer may leave anything above it.
    fn received(&mut self, values: &[Value], pieces: &[Piece]) -> Values {
        values
            .iter()
            .zip(pieces)
            .map(|(&value, piece)| integers::truncated(&mut self.r.b, value, piece.ty.scalar))
            .collect()
    }

    fn sent(&mut self, mut values: Values, pieces: &[Piece]) -> Values {
        for (value, piece) in values.iter_mut().zip(pieces) {
            if piece.extension == Extension::Sign && integers::is_odd(piece.ty.scalar) {
                *value = integers::sign_extended(&mut self.r.b, *value, piece.ty.scalar.bits());
            }
        }
        values
    }
}
