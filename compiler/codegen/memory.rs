//! Loads, stores and atomic operations.

use cranelift_codegen::ir::{AtomicRmwOp, InstBuilder, MemFlagsData};
use rustc_hash::FxHashMap;

use super::{Emitter, Machine, clif_type};
use crate::diagnostics::{Fault, Result};
use crate::lir::{Access, AtomicOp, Expr, Function, Kind, Scalar, Stmt, Type, Value};
use crate::target::VECTOR_BYTES;

/// Nothing is said of alignment, so no instruction that needs it is chosen.
pub(super) const MEMORY: MemFlagsData = MemFlagsData::new().with_notrap();

impl Emitter<'_> {
    pub(super) fn load(&mut self, result: Value, from: &Access) {
        let (ty, base) = (clif_type(self.values.ty(result)), self.get(from.base));
        let loaded = self.at.ins().load(ty, MEMORY, base, from.offset);
        self.emitted[result] = loaded.into();
        if let Some(&splat) = self.broadcasts.get(&result) {
            let mut repeated = [self.at.ins().splat(clif_type(self.values.ty(splat)), loaded)];
            self.pass_on(&mut repeated);
            self.emitted[splat] = repeated[0].into();
        }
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

/// Scalars whose only use is a splat, on a CPU with AVX. The two merge only if no other access lies between them.
pub(super) fn broadcasts(machine: &Machine, function: &Function) -> FxHashMap<Value, Value> {
    let (values, mut splats) = (&function.values, FxHashMap::default());
    if machine.is_hasty() || machine.target.widest_register == VECTOR_BYTES || !values.types().any(Type::is_vector) {
        return splats;
    }
    let mut uses = cranelift_entity::SecondaryMap::<Value, u32>::with_capacity(values.len());
    function.body.stmts.iter().for_each(|stmt| stmt.each_use(values, &mut |value| uses[value] += 1));
    function.body.walk(&mut |stmt| match stmt.kind {
        Kind::Let
            if let Some(&Expr::Splat(scalar)) = values.expr(stmt.results[0])
                && uses[scalar] == 1 =>
        {
            splats.insert(scalar, stmt.results[0]);
        }
        _ => {}
    });
    splats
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
