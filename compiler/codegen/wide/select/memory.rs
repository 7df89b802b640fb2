//! Loads, stores, and operands in memory. None touches a byte outside its value.

use iced_x86::Code;
use regalloc2::VReg;

use super::constants::Constant;
use super::{Selector, by_precision, by_width, width_of};
use crate::codegen::wide::instructions::{Address, Arg, Base, Effect, Width};
use crate::codegen::wide::opcodes::{
    AND, BROADCAST, EXTRACT, FROM_LOW_LANE, LOAD, LOAD_MASKED, STORE, STORE_MASKED, TO_LOW_LANE,
};
use crate::codegen::wide::registers::INTEGER;
use crate::lir::{Access, Expr, Op, Type, Value};

impl Selector<'_> {
    fn address(&mut self, access: &Access) -> Address {
        let (sum, offset) = (access.base, access.offset);
        match self.local(sum) {
            Some((Op::Add | Op::Offset, &[a, b])) if !self.values.is_constant(b) => self.indexed(a, b, offset),
            _ => Address::at(Base::Register(self.register(sum)), offset),
        }
    }

    /// The address `a + b + offset`.
    pub(super) fn indexed(&mut self, a: Value, b: Value, offset: i32) -> Address {
        let scaled = |value| match self.local(value)? {
            (Op::Mul, &[index, factor]) => Some((index, self.values.bits(factor).filter(|it| [2, 4, 8].contains(it))?)),
            _ => None,
        };
        let (base, (index, scale)) = match (scaled(a), scaled(b)) {
            (Some(scaled), None) => (b, scaled),
            (_, scaled) => (a, scaled.unwrap_or((b, 1))),
        };
        let base = Base::Register(self.register(base));
        Address { index: Some((self.register(index), scale as u32)), ..Address::at(base, offset) }
    }

    /// Where `value` still lies in memory.
    pub(super) fn loaded_from(&self, value: Value) -> Option<Address> {
        self.facts[value].loaded.filter(|&(_, stretch)| stretch == self.stretch).map(|(address, _)| address)
    }

    /// As `loaded_from`, if only the use in hand needs the value.
    pub(super) fn only_load(&self, value: Value) -> Option<Address> {
        self.loaded_from(value).filter(|_| self.facts[value].uses == 1)
    }

    /// The operand in memory that can stand for a whole register of `value`, or for a scalar.
    pub(super) fn merged_load(&self, value: Value) -> Option<Address> {
        let ty = self.values.ty(value);
        match self.values.expr(value) {
            Some(&Expr::Splat(scalar)) if self.has_avx512 && ty.scalar.bytes() >= 4 && self.facts[value].uses == 1 => {
                Some(Address { broadcasts: true, ..self.loaded_from(scalar)? })
            }
            _ => self.only_load(value).filter(|_| !ty.is_vector() || ty.bytes() == width_of(ty).bytes()),
        }
    }

    /// The last operand of an instruction that works lane by lane, or on one scalar float.
    pub(super) fn operand(&mut self, value: Value) -> Arg {
        let ty = self.values.ty(value);
        if self.values.is_constant(value) {
            let broadcast_bytes = if ty.is_vector() { ty.scalar.bytes() } else { 1 };
            return self.constant_operand(self.contents(value), broadcast_bytes);
        }
        self.merged_load(value).map_or_else(|| self.read(value, width_of(ty)), Arg::Memory)
    }

    /// As `operand`, for an instruction that reads a whole register even of a scalar.
    pub(super) fn packed_operand(&mut self, value: Value) -> Arg {
        let is_whole = self.values.ty(value).is_vector() || self.values.is_constant(value);
        if is_whole { self.operand(value) } else { self.read(value, Width::Xmm) }
    }

    pub(super) fn load(&mut self, result: Value, from: &Access) -> VReg {
        let address = self.address(from);
        self.load_value(result, address)
    }

    pub(super) fn load_value(&mut self, result: Value, address: Address) -> VReg {
        self.facts[result].loaded = Some((address, self.stretch));
        self.load_from(self.values.ty(result), address)
    }

    pub(super) fn load_from(&mut self, ty: Type, address: Address) -> VReg {
        let (from, bytes, width) = (Arg::Memory(address), ty.bytes(), width_of(ty));
        if self.class_of(ty) == INTEGER {
            let codes = [Code::Movzx_r32_rm8, Code::Movzx_r32_rm16, Code::Mov_r32_rm32, Code::Mov_r64_rm64];
            return self.compute(codes[by_width(bytes)], Width::of_integer(bytes.max(4)), &[from]);
        }
        match bytes {
            2 => self.vector(BROADCAST[1], width, &[from]),
            4 | 8 => self.vector(TO_LOW_LANE[usize::from(bytes == 8)], width, &[from]),
            _ if bytes == width.bytes() => self.vector(LOAD, width, &[from]),
            _ => {
                let mask = self.first_lanes(ty.lanes());
                self.vector(LOAD_MASKED[by_width(ty.scalar.bytes())], width, &[from, Arg::Mask(mask)])
            }
        }
    }

    pub(super) fn store(&mut self, value: Value, to: &Access) {
        let (ty, to) = (self.values.ty(value), Arg::Memory(self.address(to)));
        let (bytes, width) = (ty.bytes(), width_of(ty));
        match self.values.expr(value) {
            Some(&Expr::Extract(vector, lane)) if self.dies_here(value) && self.loaded_from(vector).is_none() => {
                let source = self.register(vector);
                let (chunk, lane) = self.chunk_of_lane(source, bytes, lane.into());
                self.store_lane(chunk, bytes, lane, to);
            }
            _ if self.class_of(ty) == INTEGER => {
                let codes = [Code::Mov_rm8_r8, Code::Mov_rm16_r16, Code::Mov_rm32_r32, Code::Mov_rm64_r64];
                let from = self.read(value, Width::of_integer(bytes));
                self.emit(Effect::Lasting, codes[by_width(bytes)], [to, from]);
            }
            _ if matches!(bytes, 2 | 4 | 8) => {
                let from = self.register(value);
                self.store_lane(from, bytes, 0, to);
            }
            _ if bytes == width.bytes() => {
                let from = self.read(value, width);
                self.emit(Effect::Lasting, self.code(STORE, width), [to, from]);
            }
            _ => {
                let (from, mask) = (self.read(value, width), self.first_lanes(ty.lanes()));
                let code = self.code(STORE_MASKED[by_width(ty.scalar.bytes())], width);
                self.emit(Effect::Lasting, code, [to, from, Arg::Mask(mask)]);
            }
        }
        self.stretch += 1;
    }

    fn store_lane(&mut self, chunk: VReg, bytes: u32, lane: u8, to: Arg) {
        let from = Arg::Read(chunk, Width::Xmm);
        if lane == 0 && bytes >= 4 {
            self.emit(Effect::Lasting, self.code(FROM_LOW_LANE[usize::from(bytes == 8)], Width::Xmm), [to, from]);
        } else {
            self.emit(Effect::Lasting, self.code(EXTRACT[by_width(bytes)], Width::Xmm), [to, from, Arg::byte(lane)]);
        }
    }

    pub(super) fn prefetch(&mut self, from: &Access) {
        let from = Arg::Memory(self.address(from));
        self.emit(Effect::Lasting, Code::Prefetcht1_m8, [from]);
    }

    pub(super) fn masked_load(&mut self, result: Value, mask: Value, from: &Access) -> VReg {
        self.facts[result].mask = Some(mask);
        let (ty, from) = (self.values.ty(result), Arg::Memory(self.address(from)));
        let (mask, width) = (self.mask_for_access(mask, ty), width_of(ty));
        let args = if self.has_avx512 { [from, Arg::Mask(mask)] } else { [Arg::Read(mask, width), from] };
        self.vector(LOAD_MASKED[by_width(ty.scalar.bytes())], width, &args)
    }

    pub(super) fn masked_store(&mut self, value: Value, mask: Value, to: &Access) {
        let (ty, to) = (self.values.ty(value), Arg::Memory(self.address(to)));
        let (mask, width) = (self.mask_for_access(mask, ty), width_of(ty));
        let from = self.read(value, width);
        let args = if self.has_avx512 { [to, from, Arg::Mask(mask)] } else { [to, Arg::Read(mask, width), from] };
        self.emit(Effect::Lasting, self.code(STORE_MASKED[by_width(ty.scalar.bytes())], width), args);
        self.stretch += 1;
    }

    /// With the register's spare lanes turned off.
    fn mask_for_access(&mut self, mask: Value, ty: Type) -> VReg {
        let (mask, width) = (self.mask(mask, ty.scalar.bytes()), width_of(ty));
        if ty.bytes() == width.bytes() {
            return mask;
        }
        if self.has_avx512 {
            let used = self.first_lanes(ty.lanes());
            return self.binary_on_masks(Code::VEX_Kandq_kr_kr_kr, mask, used);
        }
        let used = self.constant_operand(Constant::lanes(vec![u128::MAX; ty.lanes()], ty.scalar.bytes()), 1);
        self.vector(AND[by_precision(ty)], width, &[Arg::Read(mask, width), used])
    }

    fn first_lanes(&mut self, lanes: usize) -> VReg {
        self.load_constant(Constant::Mask(u64::MAX >> (64 - lanes)))
    }
}
