//! Takes `lir` down to what a machine does: plain addresses, and calls for allocations and checks.

mod addresses;
mod division;
mod heap;
mod stop;

use addresses::LeafLoop;
pub(crate) use heap::add_allocator;
use stop::MessageBuffer;

use crate::lir::{
    Build, Builder, Function, ItemId, Kind, OnFailure, Op, Rewrite, Rewriter, Scalar, Stmt, Type, Value, Values,
};
use crate::target::Target;

/// `allocator` is what `add_allocator` gave for the function's program.
pub(crate) fn flatten(function: &Function, target: &Target, allocator: Option<ItemId>, optimize: bool) -> Function {
    let message = MessageBuffer::for_checks_of(function);
    Flatten { r: Rewriter::new(&function.values), target, allocator, message, optimize, leaf: None }.run(function)
}

struct Flatten<'f> {
    r: Rewriter<'f>,
    target: &'f Target,
    allocator: Option<ItemId>,
    message: MessageBuffer,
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
            Kind::Alloc { align, on_failure } => {
                let allocator = self.allocator.filter(|_| *on_failure == OnFailure::Stop);
                heap::allocate(&mut self.r.b, args[0], *align, allocator)
            }
            Kind::Kernel(call) => self.r.b.call(Some(call.callee.clone()), call.signature.clone(), &args),
            Kind::Free => self.r.b.call_c("free", &args, None, None),
            Kind::Copy => self.r.b.call_c("memcpy", &args, None, None),
            Kind::Clear => {
                let zero = self.r.b.zero(Type::I32);
                self.r.b.call_c("memset", &[args[0], zero, args[1]], None, None)
            }
            Kind::Check(format) => self.branch(args[0], true, |pass, holds| {
                if !holds {
                    pass.message.stop(&mut pass.r.b, format, &args[1..]);
                }
                Values::new()
            }),
            _ => self.copy(stmt),
        }
    }
}

impl Flatten<'_> {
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
