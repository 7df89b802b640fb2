//! Loads, stores and atomic operations.

use cranelift_codegen::ir::{self as clif, AtomicRmwOp, InstBuilder, MemFlagsData, types};

use super::{Emitter, clif_type};
use crate::diagnostics::{Fault, Result};
use crate::lir::{Access, AtomicOp, Kind, Scalar, Stmt, Value};
use crate::target::Isa;

/// Nothing is said of alignment, so no instruction that needs it is chosen.
pub(super) const MEMORY: MemFlagsData = MemFlagsData::new().with_notrap();

impl Emitter<'_> {
    pub(super) fn load(&mut self, result: Value, from: &Access) {
        let ty = clif_type(self.values.ty(result));
        let base = self.get(from.base);
        let Some(&user) = self.uses.merged.get(&result) else {
            let loaded = self.at.ins().load(ty, MEMORY, base, from.offset);
            self.emitted[result] = self.kept_apart(loaded).into();
            return;
        };
        let wide = clif_type(self.values.ty(user));
        if let Some((extension, _)) = self.values.applied(user) {
            self.emitted[user] = self.extending_load(ty, wide, extension.is_signed(), base, from.offset).into();
            return;
        }
        // Cranelift 0.135 makes one instruction of a load and a splat only if no other access lies between them.
        let loaded = self.at.ins().load(ty, MEMORY, base, from.offset);
        let mut splat = self.at.ins().splat(wide, loaded);
        self.pass_on(std::slice::from_mut(&mut splat));
        self.emitted[result] = loaded.into();
        self.emitted[user] = splat.into();
    }

    fn extending_load(
        &mut self,
        narrow: clif::Type,
        wide: clif::Type,
        is_signed: bool,
        base: clif::Value,
        offset: i32,
    ) -> clif::Value {
        let ins = self.at.ins();
        match narrow {
            types::I8 if is_signed => ins.sload8(wide, MEMORY, base, offset),
            types::I8 => ins.uload8(wide, MEMORY, base, offset),
            types::I16 if is_signed => ins.sload16(wide, MEMORY, base, offset),
            types::I16 => ins.uload16(wide, MEMORY, base, offset),
            _ if is_signed => ins.sload32(MEMORY, base, offset),
            _ => ins.uload32(MEMORY, base, offset),
        }
    }

    /// Before AVX, a vector operand in memory must be aligned. Cranelift 0.135 forgets that for `cmpps`,
    /// which faults, and elsewhere adds a move. A second use keeps the load apart, and is free as it is dead.
    pub(super) fn kept_apart(&mut self, loaded: clif::Value) -> clif::Value {
        if self.type_of(loaded).is_vector() && self.machine.target.isa == Isa::X86_64 && !self.machine.has_avx() {
            self.at.ins().bor(loaded, loaded);
        }
        loaded
    }

    pub(super) fn store(&mut self, value: Value, to: &Access) {
        let value = self.get(value);
        let base = self.get(to.base);
        self.at.ins().store(MEMORY, value, base, to.offset);
    }

    pub(super) fn atomic(&mut self, stmt: &Stmt, cell: &Access) -> Result<()> {
        let ty = self.values.ty(stmt.results[0]);
        if ty.scalar == Scalar::I128 {
            return Err(Fault::unsupported(stmt.place, "an atomic operation on more than 64 bits"));
        }
        let base = self.get(cell.base);
        let args = self.get_all(&stmt.args);
        let address = if cell.offset == 0 { base } else { self.at.ins().iadd_imm_s(base, i64::from(cell.offset)) };
        let old = match (&stmt.kind, &args[..]) {
            (&Kind::Atomic(op, _), &[operand]) => {
                self.at.ins().atomic_rmw(clif_type(ty), MEMORY, atomic_op(op), address, operand)
            }
            (_, &[expected, new]) => self.at.ins().atomic_cas(MEMORY, address, expected, new),
            _ => unreachable!("the statement is an `Atomic` or a `CompareSwap`"),
        };
        self.emitted[stmt.results[0]] = old.into();
        Ok(())
    }
}

fn atomic_op(op: AtomicOp) -> AtomicRmwOp {
    match op {
        AtomicOp::Swap => AtomicRmwOp::Xchg,
        AtomicOp::Add => AtomicRmwOp::Add,
        AtomicOp::And => AtomicRmwOp::And,
        AtomicOp::Or => AtomicRmwOp::Or,
        AtomicOp::Xor => AtomicRmwOp::Xor,
        AtomicOp::MinS => AtomicRmwOp::Smin,
        AtomicOp::MinU => AtomicRmwOp::Umin,
        AtomicOp::MaxS => AtomicRmwOp::Smax,
        AtomicOp::MaxU => AtomicRmwOp::Umax,
    }
}
