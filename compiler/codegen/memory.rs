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
        let (ty, base) = (clif_type(self.values.ty(result)), self.get(from.base));
        let Some(&user) = self.uses.merged.get(&result) else {
            let loaded = self.at.ins().load(ty, MEMORY, base, from.offset);
            self.emitted[result] = self.kept_apart(loaded).into();
            return;
        };
        let (wide, is_signed) =
            (clif_type(self.values.ty(user)), self.values.applied(user).map(|(op, _)| op.is_signed()));
        let (ins, offset) = (self.at.ins(), from.offset);
        let mut merged = [match (is_signed, ty) {
            (Some(true), types::I8) => ins.sload8(wide, MEMORY, base, offset),
            (Some(false), types::I8) => ins.uload8(wide, MEMORY, base, offset),
            (Some(true), types::I16) => ins.sload16(wide, MEMORY, base, offset),
            (Some(false), types::I16) => ins.uload16(wide, MEMORY, base, offset),
            (Some(true), _) => ins.sload32(MEMORY, base, offset),
            (Some(false), _) => ins.uload32(MEMORY, base, offset),
            (None, _) => {
                // The two become one instruction only if no other access lies between them.
                let loaded = ins.load(ty, MEMORY, base, offset);
                self.emitted[result] = loaded.into();
                self.at.ins().splat(wide, loaded)
            }
        }];
        if is_signed.is_none() {
            self.pass_on(&mut merged);
        }
        self.emitted[user] = merged[0].into();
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
        let (value, base) = (self.get(value), self.get(to.base));
        self.at.ins().store(MEMORY, value, base, to.offset);
    }

    pub(super) fn atomic(&mut self, stmt: &Stmt, cell: &Access) -> Result<()> {
        let ty = self.values.ty(stmt.results[0]);
        if ty.scalar == Scalar::I128 {
            return Err(Fault::unsupported(stmt.place, "an atomic operation on more than 64 bits"));
        }
        let (base, args) = (self.get(cell.base), self.get_all(&stmt.args));
        let address = if cell.offset == 0 { base } else { self.at.ins().iadd_imm_s(base, i64::from(cell.offset)) };
        let old = match stmt.kind {
            Kind::Atomic(op, _) => self.at.ins().atomic_rmw(clif_type(ty), MEMORY, atomic_op(op), address, args[0]),
            _ => self.at.ins().atomic_cas(MEMORY, address, args[0], args[1]),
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
