//! Cuts each operation on long vectors into some whose operands and result fit one register each.
//!
//! A long vector lives on as the concatenation of its parts. Picks of picks collapse, so its users get the parts, and
//! the concatenation is dead code. A short vector lies in the first lanes of a register, and the others hold anything.

use std::borrow::Cow;

use super::expansions::{expansion, is_lacking};
use crate::lir::Level;
use crate::lir::{
    Access, Build, Builder, Expr, Function, Kind, Op, Rewrite, Rewriter, Scalar, Stmt, Type, Value, ValueTable, Values,
};

/// An expansion may be made of long vectors, and a part of one lane is a scalar, which may need an expansion.
pub fn legalize(function: &Function, level: Level) -> Cow<'_, Function> {
    let mut function = Cow::Borrowed(function);
    while function.body.stmts.iter().any(|stmt| stmt.any(&mut |stmt| !is_legal(&function.values, stmt, level))) {
        function = Cow::Owned(Cutter { r: Rewriter::new(&function.values), level }.run(&function));
    }
    function
}

fn is_legal(values: &ValueTable, stmt: &Stmt, level: Level) -> bool {
    let mut types = stmt.results.iter().chain(&stmt.args).map(|&value| values.ty(value));
    let fits = |ty: Type| ty.lanes() <= most_lanes(ty.scalar, level);
    types.all(fits)
        && match &stmt.kind {
            Kind::Let if let Some((op, args)) = values.applied(stmt.results[0]) => {
                args.iter().all(|&arg| fits(values.ty(arg))) && !is_lacking(values, level, op, stmt.results[0], args)
            }
            Kind::Load(_) | Kind::Store(_) => {
                level.has_avx512() || values.ty(stmt.accessed()).lanes().is_power_of_two()
            }
            Kind::MaskedLoad(_) | Kind::MaskedStore(_) => level.can_mask(values.ty(stmt.accessed())),
            _ => true,
        }
}

/// That one register holds. A mask has a bit or a byte for each.
fn most_lanes(scalar: Scalar, level: Level) -> usize {
    (level.vector_bytes() / scalar.bytes()) as usize
}

/// Some lanes of a vector.
#[derive(Clone, Copy)]
struct Part {
    first: usize,
    lanes: usize,
}

fn parts(lanes: usize, most: usize) -> impl Iterator<Item = Part> {
    (0..lanes).step_by(most).map(move |first| Part { first, lanes: most.min(lanes - first) })
}

/// A scalar stands for itself in every part.
fn slice(b: &mut Builder, value: Value, part: Part) -> Value {
    if b.ty(value).is_vector() {
        b.pick((part.first..part.first + part.lanes).map(|lane| (value, lane)))
    } else {
        value
    }
}

fn concatenate(b: &mut Builder, parts: &[Value]) -> Value {
    let picks: Vec<_> = parts.iter().flat_map(|&part| b.lanes_of(part)).collect();
    b.pick(picks)
}

struct Cutter<'f> {
    r: Rewriter<'f>,
    level: Level,
}

impl Build for Cutter<'_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.r.b
    }
}

impl<'f> Rewrite<'f> for Cutter<'f> {
    fn rewriter(&mut self) -> &mut Rewriter<'f> {
        &mut self.r
    }

    fn stmt(&mut self, stmt: &'f Stmt) -> Values {
        let old = self.r.old;
        match &stmt.kind {
            Kind::Let if let Some(Expr::Apply(op, args, relax)) = old.expr(stmt.results[0]) => {
                let (ty, new_args) = (old.ty(stmt.results[0]), self.r.get_all(args));
                self.r.b.relax = *relax;
                let value = match is_lacking(old, self.level, *op, stmt.results[0], args) {
                    true => expansion(&mut self.r.b, *op, ty, &new_args),
                    false => self.operation(*op, ty, &new_args),
                };
                Values::from_slice(&[value])
            }
            Kind::Load(access) | Kind::Store(access) | Kind::MaskedLoad(access) | Kind::MaskedStore(access) => {
                let access = self.r.access(access);
                self.access(stmt, &access)
            }
            Kind::For => self.counted_loop(stmt),
            Kind::If { rare } => {
                let condition = self.r.get(stmt.args[0]);
                let results = self.branch(condition, *rare, |pass, taken| {
                    let yields = pass.inner_block(&stmt.blocks[usize::from(!taken)], &[]);
                    pass.cut_all(&yields)
                });
                self.join_all(&stmt.results, &results)
            }
            _ => self.copy(stmt),
        }
    }
}

impl<'f> Cutter<'f> {
    fn operation(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        let lanes = self.r.b.ty(args[args.len() - 1]).lanes();
        let limits = args.iter().map(|&arg| self.part_lanes(arg));
        let most = limits.fold(most_lanes(ty.scalar, self.level), usize::min);
        let b = &mut self.r.b;
        if lanes <= most {
            return b.apply_as(op, ty, args);
        }
        let apply = |part: Part| {
            let args: Values = args.iter().map(|&arg| slice(b, arg, part)).collect();
            b.apply_as(op, if op == Op::AnyLane { ty } else { ty.scalar.times(part.lanes) }, &args)
        };
        let results: Values = parts(lanes, most).map(apply).collect();
        match op {
            Op::AnyLane => results[1..].iter().fold(results[0], |any, &part| b.or(any, part)),
            _ => concatenate(b, &results),
        }
    }

    /// What was made in narrow parts is used in them, unless joining them makes for fewer operations.
    fn part_lanes(&self, value: Value) -> usize {
        let scalar = self.r.b.ty(value).scalar;
        let made_in = if scalar == Scalar::BOOL { self.first_part(value) } else { None };
        made_in.unwrap_or(usize::MAX).min(most_lanes(scalar, self.level))
    }

    /// The lanes of the first part, if `value` is a concatenation of vectors.
    fn first_part(&self, value: Value) -> Option<usize> {
        let Expr::Lanes(picks) = self.r.b.expr(value)? else { return None };
        let source = picks[0].0;
        let lanes = self.r.b.ty(source).lanes;
        let starts_with_it = picks.iter().copied().take(lanes.into()).eq((0..lanes).map(|lane| (source, lane)));
        (starts_with_it && lanes >= 4 && lanes.is_power_of_two()).then_some(lanes.into())
    }

    fn access(&mut self, stmt: &Stmt, access: &Access) -> Values {
        let ty = self.r.old.ty(stmt.accessed());
        let args = self.r.get_all(&stmt.args);
        let made_in = args.iter().filter_map(|&arg| self.first_part(arg));
        let most = made_in.fold(most_lanes(ty.scalar, self.level), usize::min);
        let is_masked = matches!(stmt.kind, Kind::MaskedLoad(_) | Kind::MaskedStore(_));
        let (b, mut loaded, mut first) = (&mut self.r.b, Values::new(), 0);
        while first < ty.lanes() {
            let left = most.min(ty.lanes() - first);
            // AVX2's masked stores are slow, and its masked loads fault under some emulators.
            let lanes = if is_masked || self.level.has_avx512() { left } else { 1 << left.ilog2() };
            let (part, part_type) = (Part { first, lanes }, ty.scalar.times(lanes));
            let args: Values = args.iter().map(|&arg| slice(b, arg, part)).collect();
            let kind = stmt.kind.with_access(|_| access.plus(first as u64 * u64::from(ty.scalar.bytes())));
            loaded.extend(match is_masked && !self.level.can_mask(part_type) {
                true => b.branch_on_mask(&kind, part_type, &args),
                false => b.push(kind, &args, stmt.results.iter().map(|_| part_type), Vec::new()),
            });
            first += lanes;
        }
        stmt.results.iter().map(|_| concatenate(b, &loaded)).collect()
    }

    fn counted_loop(&mut self, stmt: &'f Stmt) -> Values {
        let source = stmt.as_for().expect("it is a loop");
        let bounds = source.bounds.map(|bound| self.r.get(bound));
        let inits = self.r.get_all(source.inits);
        let inits = self.cut_all(&inits);
        let results = self.for_loop(bounds, &inits, |pass, counter, carried| {
            let mut params = pass.join_all(source.params, carried);
            params.insert(0, counter);
            let next = pass.inner_block(source.body, &params);
            pass.cut_all(&next)
        });
        self.join_all(&stmt.results, &results)
    }

    fn registers_of(&self, ty: Type) -> impl Iterator<Item = Part> + use<> {
        parts(ty.lanes(), most_lanes(ty.scalar, self.level))
    }

    fn cut_all(&mut self, values: &[Value]) -> Values {
        let mut cut = Values::new();
        for &value in values {
            cut.extend(self.registers_of(self.r.b.ty(value)).map(|part| slice(&mut self.r.b, value, part)));
        }
        cut
    }

    /// What stands for the `old` values, whose registers are `cut`.
    fn join_all(&mut self, old: &[Value], mut cut: &[Value]) -> Values {
        let join = |&value: &Value| {
            let count = self.registers_of(self.r.old.ty(value)).count();
            concatenate(&mut self.r.b, cut.split_off(..count).expect("each value has its registers"))
        };
        old.iter().map(join).collect()
    }
}
