//! Takes `lir` down to what a machine does: plain addresses, and calls for allocations and checks.

mod addresses;
mod division;

use addresses::LeafLoop;

use crate::lir::{Build, Builder, Function, Kind, Op, Rewrite, Rewriter, Scalar, Stmt, Symbol, Type, Value, Values};
use crate::target::Target;

/// The most characters that `printf` makes of an `i64`.
const NUMBER_CHARACTERS: usize = 20;

pub(crate) fn flatten(function: &Function, target: &Target, optimize: bool) -> Function {
    Flatten { r: Rewriter::new(&function.values), target, optimize, leaf: None }.run(function)
}

struct Flatten<'f> {
    r: Rewriter<'f>,
    target: &'f Target,
    optimize: bool,
    leaf: Option<LeafLoop>,
}

impl Build for Flatten<'_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.r.b
    }
}

impl<'f> Rewrite<'f> for Flatten<'f> {
    fn rewriter(&mut self) -> &mut Rewriter<'f> {
        &mut self.r
    }

    fn stmt(&mut self, stmt: &'f Stmt) -> Values {
        let args = self.r.get_all(&stmt.args);
        match &stmt.kind {
            Kind::Let if self.optimize => self.quotient(stmt.results[0]).unwrap_or_else(|| self.copy(stmt)),
            Kind::For if self.optimize && is_leaf(stmt) => self.leaf_loop(stmt, &args),
            Kind::Load(access) => {
                let (ty, from) = (self.r.old.ty(stmt.results[0]), self.address(access));
                if ty.scalar != Scalar::BOOL {
                    return Values::from_slice(&[self.r.b.load(ty, from)]);
                }
                let bytes = self.r.b.load(ty.with_scalar(Scalar::I8), from);
                Values::from_slice(&[self.r.b.convert(Op::Narrow, bytes, Scalar::BOOL)])
            }
            Kind::Store(access) => {
                let (to, b) = (self.address(access), &mut self.r.b);
                let is_bool = b.ty(args[0]).scalar == Scalar::BOOL;
                let value = if is_bool { b.convert(Op::ZeroExtend, args[0], Scalar::I8) } else { args[0] };
                b.store(value, to);
                Values::new()
            }
            Kind::Atomic(..) | Kind::CompareSwap(_) => {
                let kind = stmt.kind.with_access(|access| self.address(access));
                self.r.b.push(kind, &args, self.r.types(&stmt.results), Vec::new())
            }
            Kind::Alloc { align } => self.allocate(args[0], *align),
            Kind::Free => self.r.b.call_c("free", &args, None, None),
            Kind::Copy => self.r.b.call_c("memcpy", &args, None, None),
            Kind::Clear => {
                let zero = self.r.b.zero(Type::I32);
                self.r.b.call_c("memset", &[args[0], zero, args[1]], None, None)
            }
            Kind::Check(format) => self.branch(args[0], true, |pass, holds| {
                if !holds {
                    stop(&mut pass.r.b, format, &args[1..]);
                }
                Values::new()
            }),
            _ => self.copy(stmt),
        }
    }
}

impl Flatten<'_> {
    fn allocate(&mut self, bytes: Value, align: u32) -> Values {
        let b = &mut self.r.b;
        let align = if align > self.target.natural_alignment() { align } else { 1 };
        let padded = b.with(Op::Add, bytes, i64::from(align) - 1);
        let block = b.call_c("malloc", &[padded], None, Some(Type::POINTER))[0];
        Values::from_slice(&[block, b.align_up(block, align)])
    }

    /// A division by a constant, done without dividing.
    fn quotient(&mut self, old: Value) -> Option<Values> {
        let (op, args) = self.r.old.applied(old).filter(|(op, _)| op.is_division())?;
        let args = self.r.get_all(args);
        division::by_constant(&mut self.r.b, op, args[0], args[1]).map(|value| Values::from_slice(&[value]))
    }
}

fn is_leaf(stmt: &Stmt) -> bool {
    !stmt.blocks[0].stmts.iter().any(|inner| inner.any(&mut Stmt::may_repeat))
}

/// Prints to standard error, whose `FILE` has a different name in each libc, and aborts.
fn stop(b: &mut Builder, format: &str, values: &[Value]) {
    let all_streams = b.i64(0);
    b.call_c("fflush", &[all_streams], None, Some(Type::I32));
    let room = b.i64((format.len() + NUMBER_CHARACTERS * values.len() + 2) as i64);
    let text = b.call_c("malloc", &[room], None, Some(Type::POINTER))[0];
    let format = b.address(Symbol::text(format!("{format}\n").as_bytes()));
    let length = b.call_c("snprintf", &[&[text, room, format], values].concat(), Some(3), Some(Type::I32))[0];
    let (standard_error, length) = (b.number(Type::I32, 2), b.resize(length, Scalar::I64, true));
    b.call_c("write", &[standard_error, text, length], None, None);
    b.call_c("abort", &[], None, None);
}
