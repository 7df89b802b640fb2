//! What has to wait until the loops are vectorised: inline functions, and fused multiply-adds.

use super::elementary;
use crate::float::FloatFormat;
use crate::lir::{
    Build, Builder, Expr, Function, Kind, Op, Rewrite, Rewriter, Scalar, Stmt, Value, ValueTable, Values,
};
use crate::opt::cpu::Cpu;

/// How often the code outside a function's loops runs. In a kernel, that code is the rest of a loop.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Runs {
    Once,
    Often,
}

/// `None` if there is nothing to do.
pub(crate) fn finish(function: &Function, cpu: &Cpu, runs: Runs) -> Option<Function> {
    let values = &function.values;
    let mut has_work = |stmt: &Stmt| {
        let Some(Expr::Apply(op, _, relax)) = stmt.results.first().and_then(|&result| values.expr(result)) else {
            return false;
        };
        let may_be_fused = relax.contract || is_exact_product(values, stmt.results[0]);
        may_be_fused && cpu.has_fma || elementary::is_inlined(*op, values.ty(stmt.results[0]).scalar)
    };
    let has_work = function.body.stmts.iter().any(|stmt| stmt.any(&mut has_work));
    let loops = usize::from(runs == Runs::Often);
    has_work.then(|| Finish { r: Rewriter::new(values), has_fma: cpu.has_fma, loops }.run(function))
}

/// A product of floats that were widened enough is not rounded, so fusing it changes no bit.
fn is_exact_product(values: &ValueTable, product: Value) -> bool {
    let Some((Op::FMul, factors)) = values.applied(product) else { return false };
    let is_short = |&factor: &Value| {
        let lane = if let Some(&Expr::Splat(lane)) = values.expr(factor) { lane } else { factor };
        let Some((Op::FloatToFloat, &[narrow])) = values.applied(lane) else { return false };
        // A product of two `bf16`s has few enough digits for `f32`, but may leave its range.
        matches!(
            (values.ty(narrow).scalar, values.ty(lane).scalar),
            (Scalar::Float(FloatFormat::F16), Scalar::F32) | (_, Scalar::F64)
        )
    };
    factors.iter().all(is_short)
}

struct Finish<'f> {
    r: Rewriter<'f>,
    has_fma: bool,
    loops: usize,
}

impl Build for Finish<'_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.r.b
    }
}

impl<'f> Rewrite<'f> for Finish<'f> {
    fn rewriter(&mut self) -> &mut Rewriter<'f> {
        &mut self.r
    }

    fn stmt(&mut self, stmt: &'f Stmt) -> Values {
        let replaced = if stmt.kind == Kind::Let { self.replace(stmt.results[0]) } else { None };
        let is_loop = usize::from(matches!(stmt.kind, Kind::For | Kind::While));
        self.loops += is_loop;
        let results = replaced.map_or_else(|| self.copy(stmt), |value| [value][..].into());
        self.loops -= is_loop;
        results
    }
}

impl Finish<'_> {
    fn replace(&mut self, old: Value) -> Option<Value> {
        let values = self.r.old;
        let Expr::Apply(op, args, relax) = values.expr(old)? else { return None };
        let product = |value| match values.expr(value) {
            Some(Expr::Apply(Op::FMul, factors, own)) if relax.contract && own.contract => Some(factors),
            Some(Expr::Apply(_, factors, _)) if is_exact_product(values, value) => Some(factors),
            _ => None,
        };
        match op {
            // One value outside any loop is not worth the code.
            Op::Math(_) if self.loops > 0 || values.ty(old).is_vector() => {
                let operands = self.r.get_all(args);
                elementary::inline(&mut self.r.b, *op, &operands, relax.contract && self.has_fma)
            }
            Op::FAdd | Op::FSub if self.has_fma && values.ty(old).scalar.bits() >= 32 => {
                let (side, factors) = [1, 0].into_iter().find_map(|side| Some((side, product(args[side])?)))?;
                let mut operands = self.r.get_all(&[factors[0], factors[1], args[1 - side]]);
                if *op == Op::FSub {
                    let negated = if side == 1 { 0 } else { 2 };
                    operands[negated] = self.r.b.neg(operands[negated]);
                }
                Some(self.r.b.apply(Op::Fma, &operands))
            }
            _ => None,
        }
    }
}
