//! Takes `lir` down to what a machine does: plain addresses, and calls for allocations and checks.

mod addresses;
mod division;
mod heap;
mod probe;
mod stop;

use addresses::LeafLoop;
use heap::add_allocator;
use probe::{Probe, add_probe};
use stop::MessageBuffer;

use crate::lir::{
    Build, Builder, DISOWN, Function, ItemId, Kind, OnFailure, Op, Program, Rewrite, Rewriter, Scalar, Stmt, Symbol,
    Type, Value, Values,
};
use crate::target::{Environment, Target};

/// What has been added to a program for its flat functions to call.
#[derive(Clone, Copy, Default)]
pub(crate) struct Support {
    allocator: Option<ItemId>,
    probe: Option<Probe>,
    /// Set by the first thread at which a check fails.
    stopping: Option<ItemId>,
}

impl Support {
    pub fn add_to(program: &mut Program, target: &Target, has_threads: bool) -> Self {
        let stopping = has_threads.then(|| stop::add_flag(program));
        // Every link with glibc has `getenv`, but a static one with musl only if something needs it. The pool does.
        let may_lack_libc = target.environment == Environment::Gnu && !has_threads;
        Self { allocator: add_allocator(program), probe: add_probe(program, may_lack_libc), stopping }
    }

    pub fn has(&self, function: ItemId) -> bool {
        self.allocator == Some(function) || self.probe.is_some_and(|probe| probe.function == function)
    }
}

pub(crate) fn flatten(function: &Function, target: &Target, support: Support, optimize: bool) -> Function {
    let message = MessageBuffer::for_checks_of(function);
    Flatten { r: Rewriter::new(&function.values), target, support, message, optimize, leaf: None }.run(function)
}

struct Flatten<'f> {
    r: Rewriter<'f>,
    target: &'f Target,
    support: Support,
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
            Kind::Load(_) | Kind::Store(_) | Kind::MaskedLoad(_) | Kind::MaskedStore(_) => self.access(stmt, args),
            // Cranelift has no instruction for it.
            Kind::Prefetch(_) if self.target.level.is_none() => Values::new(),
            Kind::Atomic(..) | Kind::CompareSwap(_) | Kind::Prefetch(_) => {
                let kind = stmt.kind.with_access(|access| self.address(access));
                self.r.b.push(kind, &args, self.r.types(&stmt.results), Vec::new())
            }
            Kind::Alloc { align, on_failure } => {
                let allocator = self.support.allocator.filter(|_| *on_failure == OnFailure::Stop);
                heap::allocate(&mut self.r.b, args[0], *align, allocator)
            }
            Kind::Kernel(call) if let Some(probe) = self.support.probe.filter(|_| !call.variants.is_empty()) => {
                let callee = probe.choose(&mut self.r.b, call);
                self.r.b.call(None, call.signature.clone(), &[&args[..], &[callee]].concat())
            }
            Kind::Kernel(call) => self.r.b.call(Some(call.callee.clone()), call.signature.clone(), &args),
            Kind::Call(Some(Symbol::Import(name)), _) if **name == *DISOWN => Values::new(),
            Kind::Free => self.r.b.call_c("free", &args, None, None),
            Kind::Copy => self.r.b.call_c("memcpy", &args, None, None),
            Kind::Clear => {
                let zero = self.r.b.zero(Type::I32);
                self.r.b.call_c("memset", &[args[0], zero, args[1]], None, None)
            }
            Kind::Check(format) => self.branch(args[0], true, |pass, holds| {
                if !holds {
                    if let Some(flag) = pass.support.stopping {
                        stop::let_first_thread_stop(&mut pass.r.b, flag, pass.target);
                    }
                    pass.message.stop(&mut pass.r.b, format, &args[1..], pass.target);
                }
                Values::new()
            }),
            _ => self.copy(stmt),
        }
    }
}

impl Flatten<'_> {
    /// A load or a store. In memory an `i1` is a byte.
    fn access(&mut self, stmt: &Stmt, mut args: Values) -> Values {
        let kind = stmt.kind.with_access(|access| self.address(access));
        let (b, ty) = (&mut self.r.b, self.r.old.ty(stmt.accessed()));
        let in_memory = if ty.scalar == Scalar::BOOL { ty.with_scalar(Scalar::I8) } else { ty };
        if stmt.results.is_empty() {
            args[0] = b.convert(Op::ZeroExtend, args[0], in_memory.scalar);
        }
        let is_masked = matches!(kind, Kind::MaskedLoad(_) | Kind::MaskedStore(_));
        let loaded = match is_masked && !self.target.level.is_some_and(|level| level.can_mask(in_memory)) {
            true => b.branch_on_mask(&kind, in_memory, &args),
            false => b.push(kind, &args, stmt.results.iter().map(|_| in_memory), Vec::new()),
        };
        loaded.into_iter().map(|value| b.convert(Op::Narrow, value, ty.scalar)).collect()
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
