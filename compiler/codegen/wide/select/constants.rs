//! Constants. They lie in a pool after the code, and are loaded where they are used: held in registers, those of an
//! epilogue would crowd out the sums of the loop before it. Only an innermost loop keeps some, in registers to spare.

use iced_x86::{Code, OpKind};
use regalloc2::VReg;
use rustc_hash::FxHashMap;

use super::{Selector, by_width, width_of};
use crate::codegen::wide::instructions::{Address, Arg, Base, Width};
use crate::codegen::wide::opcodes::{BROADCAST, LOAD, XOR};
use crate::codegen::wide::registers::INTEGER;
use crate::lir::{Expr, Scalar, Type, Value};

/// Of the seven `k` registers.
const HOISTED_MASKS: usize = 3;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Constant {
    /// The bytes of a whole register.
    Vector(Vec<u8>),
    Mask(u64),
}

/// The constants that are made in front of an innermost loop.
pub(super) struct Hoisting {
    block: usize,
    spare_vectors: usize,
    spare_masks: usize,
    made: FxHashMap<Constant, VReg>,
}

impl Hoisting {
    pub fn new(block: usize, spare_vectors: usize) -> Self {
        Self { block, spare_vectors, spare_masks: HOISTED_MASKS, made: FxHashMap::default() }
    }
}

impl Constant {
    /// `bits` in every lane of `ty`'s register.
    pub fn splat(ty: Type, bits: u128) -> Self {
        let lane = &bits.to_le_bytes()[..ty.scalar.bytes() as usize];
        Self::Vector(lane.repeat(width_of(ty).bytes() as usize / lane.len()))
    }

    /// The last lanes of the register are zero.
    pub fn lanes(lanes: impl IntoIterator<Item = u128>, lane_bytes: u32) -> Self {
        let mut bytes: Vec<_> =
            lanes.into_iter().flat_map(|lane| lane.to_le_bytes().into_iter().take(lane_bytes as usize)).collect();
        bytes.resize(Width::holding(bytes.len() as u32).bytes() as usize, 0);
        Self::Vector(bytes)
    }
}

impl Selector<'_> {
    pub(super) fn constant(&mut self, value: Value) -> VReg {
        let ty = self.values.ty(value);
        if self.class_of(ty) == INTEGER {
            return self.integer(self.values.bits(value).expect("it is a constant") as u64);
        }
        if ty.scalar == Scalar::BOOL {
            return self.mask(value, self.passed_lane_bytes(ty));
        }
        self.load_constant(self.contents(value))
    }

    /// It leaves the flags alone.
    pub(super) fn integer(&mut self, bits: u64) -> VReg {
        match u32::try_from(bits) {
            Ok(_) => {
                self.compute(Code::Mov_r32_imm32, Width::Dword, &[Arg::Immediate(OpKind::Immediate32, bits as i64)])
            }
            Err(_) => {
                self.compute(Code::Mov_r64_imm64, Width::Qword, &[Arg::Immediate(OpKind::Immediate64, bits as i64)])
            }
        }
    }

    /// The bits of each lane of a constant.
    pub(super) fn constant_lanes(&self, value: Value) -> Vec<u128> {
        let bits = |value| self.values.bits(value).expect("it is a constant");
        match self.values.expr(value) {
            Some(Expr::Lanes(lanes)) => lanes.iter().map(|&(lane, _)| bits(lane)).collect(),
            _ => vec![bits(value); self.values.ty(value).lanes()],
        }
    }

    pub(super) fn contents(&self, value: Value) -> Constant {
        let ty = self.values.ty(value);
        match self.values.bits(value) {
            Some(bits) => Constant::splat(ty, bits),
            None => Constant::lanes(self.constant_lanes(value), ty.scalar.bytes()),
        }
    }

    pub(super) fn load_constant(&mut self, constant: Constant) -> VReg {
        self.hoisted(&constant).unwrap_or_else(|| self.load_here(&constant))
    }

    /// For an instruction that can take a broadcast of `lane_bytes`, if those are four or more.
    pub(super) fn constant_operand(&mut self, constant: Constant, lane_bytes: u32) -> Arg {
        let Constant::Vector(bytes) = &constant else { unreachable!("a mask is always in a register") };
        if let Some(register) = self.hoisted(&constant) {
            return Arg::Read(register, Width::holding(bytes.len() as u32));
        }
        let lane = &bytes[..lane_bytes as usize];
        let broadcasts = self.has_avx512 && lane_bytes >= 4 && bytes.chunks(lane.len()).all(|other| other == lane);
        Arg::Memory(Address { broadcasts, ..self.in_pool(if broadcasts { lane } else { bytes }) })
    }

    fn hoisted(&mut self, constant: &Constant) -> Option<VReg> {
        let hoisting = self.hoisting.as_mut().filter(|_| !self.is_cold)?;
        if let Some(&register) = hoisting.made.get(constant) {
            return Some(register);
        }
        let spare = match constant {
            Constant::Vector(_) => &mut hoisting.spare_vectors,
            Constant::Mask(_) => &mut hoisting.spare_masks,
        };
        *spare = spare.checked_sub(1)?;
        let entry = hoisting.block;
        let register = self.load_here(constant);
        let load = self.selected.blocks.last_mut()?.instructions.pop();
        self.selected.blocks[entry].instructions.extend(load);
        self.hoisting.as_mut()?.made.insert(constant.clone(), register);
        Some(register)
    }

    /// In one instruction.
    fn load_here(&mut self, constant: &Constant) -> VReg {
        let bytes = match constant {
            Constant::Vector(bytes) => bytes,
            Constant::Mask(bits) => {
                let address = self.in_pool(&bits.to_le_bytes());
                return self.compute(Code::VEX_Kmovq_kr_km64, Width::Mask, &[Arg::Memory(address)]);
            }
        };
        let width = Width::holding(bytes.len() as u32);
        if bytes.iter().all(|&byte| byte == 0) {
            return self.vector(XOR[0], width, &[Arg::Repeat, Arg::Repeat]);
        }
        let repeats = |&period: &usize| bytes.chunks(period).all(|lane| lane == &bytes[..period]);
        let (opcode, stored) = match [4, 8].into_iter().find(repeats) {
            Some(period) => (BROADCAST[by_width(period as u32)], &bytes[..period]),
            None => (LOAD, &bytes[..]),
        };
        let address = self.in_pool(stored);
        self.vector(opcode, width, &[Arg::Memory(address)])
    }

    pub(super) fn in_pool(&mut self, bytes: &[u8]) -> Address {
        let pool = &mut self.selected.pool;
        let offset = *self.pool_offsets.entry(bytes.to_vec()).or_insert_with(|| {
            pool.resize(pool.len().next_multiple_of(bytes.len()), 0);
            pool.extend(bytes);
            (pool.len() - bytes.len()) as i32
        });
        Address::at(Base::Pool, offset)
    }
}
