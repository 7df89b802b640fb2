//! Values with no operands: constants, and the addresses of symbols and of stack slots.
//!
//! Each is rematerialised near its uses, at most just outside an innermost loop, since regalloc2 does not do that.
//! Made once it would be live across whole loop nests, and many such values make register allocation quadratic.

use std::sync::Arc;

use cranelift_codegen::ir::immediates::{Ieee32, Ieee64};
use cranelift_codegen::ir::{self as clif, GlobalValueData, InstBuilder, StackSlotData, StackSlotKind, types};
use smallvec::SmallVec;

use super::memory::MEMORY;
use super::{Emitter, clif_type};
use crate::diagnostics::{Fault, Result};
use crate::lir::{Data, Expr, Pointer, Recipe, Stmt, Symbol, Value};
use crate::target::Isa;

/// Cranelift's limit.
const FRAME_BYTES: u64 = 1 << 30;
/// Float registers that a loop keeps free of constants.
const WORKING_REGISTERS: usize = 11;

#[derive(Clone, Copy)]
pub(super) struct Slot {
    memory: clif::StackSlot,
    align: u32,
}

impl Emitter<'_> {
    pub(super) fn get(&mut self, value: Value) -> clif::Value {
        match self.emitted[value].expand() {
            Some(emitted) if self.made_in[value].is_none() => self.available_in_loop(value, emitted),
            _ => self.rematerialized(value),
        }
    }

    /// A copy in the current block, or in front of the hot loop that it belongs to.
    fn rematerialized(&mut self, value: Value) -> clif::Value {
        let ty = self.values.ty(value);
        let is_integer = !ty.is_vector() && !ty.scalar.is_float();
        let fits_immediate = self.values.signed(value).is_some_and(|number| i32::try_from(number).is_ok());
        if is_integer && fits_immediate {
            return self.materialize(value);
        }
        let spilled_in = self.spilled.get(&value).and_then(|spilled| spilled.hot_loop);
        let preheader = self.hot.as_ref().map(|hot| hot.preheader).filter(|&preheader| spilled_in != Some(preheader));
        let block = preheader.unwrap_or(self.current_block());
        if self.made_in[value] != block.into() {
            // More would be spilled. Made for one use, a constant becomes an operand in memory.
            if let Some(hot) = self.hot.as_mut().filter(|_| !is_integer && self.values.is_constant(value)) {
                hot.constants += 1;
                if hot.constants + WORKING_REGISTERS > self.machine.target.float_registers() {
                    return self.materialize(value);
                }
            }
            self.emitted[value] = self.in_block(block, |emitter| emitter.materialize(value)).into();
            self.made_in[value] = block.into();
        }
        self.emitted[value].unwrap()
    }

    pub(super) fn get_all(&mut self, values: &[Value]) -> SmallVec<[clif::Value; 4]> {
        values.iter().map(|&value| self.get(value)).collect()
    }

    fn materialize(&mut self, value: Value) -> clif::Value {
        let values = self.values;
        let ty = clif_type(values.ty(value));
        let bits = |lane| values.bits(lane).expect("a value is defined before it is used");
        match values.expr(value) {
            _ if let Some(spilled) = self.spilled.get(&value) => {
                let loaded = self.at.ins().stack_load(types::I64, ty, spilled.slot, 0);
                self.kept_apart(loaded)
            }
            None => self.slot_address(self.slots[&value]),
            Some(Expr::Address(symbol)) => self.symbol_address(symbol),
            Some(Expr::Lanes(lanes)) => {
                let scalars: SmallVec<[_; 16]> = lanes.iter().map(|&(scalar, _)| bits(scalar)).collect();
                self.vector_constant(ty, |lane| scalars[lane])
            }
            Some(_) => self.constant(ty, bits(value)),
        }
    }

    /// The constant with `bits` in every lane.
    pub(super) fn constant(&mut self, ty: clif::Type, bits: u128) -> clif::Value {
        match ty {
            types::F32 => self.at.ins().f32const(Ieee32::with_bits(bits as u32)),
            types::F64 => self.at.ins().f64const(Ieee64::with_bits(bits as u64)),
            types::I128 => {
                let [low, high] = [bits, bits >> 64].map(|half| self.at.ins().iconst(types::I64, half as i64));
                self.at.ins().iconcat(low, high)
            }
            _ if ty.is_vector() => self.vector_constant(ty, |_| bits),
            _ => self.at.ins().iconst(ty, bits as i64),
        }
    }

    /// Cranelift's vector constants are little-endian on every target.
    pub(super) fn vector_constant(&mut self, ty: clif::Type, bits: impl Fn(usize) -> u128) -> clif::Value {
        let lane_bytes = |lane| bits(lane).to_le_bytes().into_iter().take(ty.lane_type().bytes() as usize);
        let constant = self.at.func.dfg.constants.insert((0..ty.lane_count() as usize).flat_map(lane_bytes).collect());
        self.at.ins().vconst(ty, constant)
    }

    pub(super) fn symbol_address(&mut self, symbol: &Symbol) -> clif::Value {
        // Cranelift 0.135 has no GOT on s390x, and would put an absolute address into the code.
        // Until it has, a pointer of our own stands in for the entry.
        if self.machine.target.isa == Isa::S390x && matches!(symbol, Symbol::Item(_) | Symbol::Import(_)) {
            let pointers = vec![Pointer { at: 0, target: symbol.clone(), addend: 0 }];
            let entry = Data { pointers, ..Data::constant(8, 8, Recipe::Zeros) };
            let entry = self.symbol_address(&Symbol::Constant(Arc::new(entry)));
            return self.at.ins().load(types::I64, MEMORY, entry, 0);
        }
        let symbol = GlobalValueData::Symbol { name: self.name(symbol), offset: 0.into(), colocated: true, tls: false };
        let symbol = self.at.func.create_global_value(symbol);
        self.at.ins().symbol_value(types::I64, symbol)
    }

    /// Cranelift 0.135 silently ignores a slot's alignment beyond the stack's, so such a one gets room to be rounded up in.
    pub(super) fn reserve_slot(&mut self, stmt: &Stmt, bytes: u32, align: u32) -> Result<()> {
        let given = align.clamp(1, self.machine.target.natural_alignment());
        let bytes = u64::from(bytes) + u64::from(align.saturating_sub(given));
        self.frame_bytes += bytes;
        if self.frame_bytes > FRAME_BYTES {
            return Err(Fault::unsupported(stmt.place, "a stack frame of more than 1 GiB"));
        }
        let data = StackSlotData::new(StackSlotKind::ExplicitSlot, bytes as u32, given.ilog2() as u8);
        self.slots.insert(stmt.results[0], Slot { memory: self.at.func.create_sized_stack_slot(data), align });
        Ok(())
    }

    fn slot_address(&mut self, Slot { memory, align }: Slot) -> clif::Value {
        let start = self.at.ins().stack_addr(types::I64, memory, 0);
        if align <= self.machine.target.natural_alignment() {
            return start;
        }
        let raised = self.at.ins().iadd_imm_s(start, i64::from(align) - 1);
        self.at.ins().band_imm_s(raised, -i64::from(align))
    }
}
