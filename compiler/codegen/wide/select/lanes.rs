//! Splats, single lanes, and vectors that are put together from other values.

use regalloc2::VReg;

use super::constants::Constant;
use super::scalars::integer_width;
use super::shuffles::{Byte, CHUNK_BYTES, Picks};
use super::{Selector, by_precision, by_width, width_of};
use crate::codegen::wide::instructions::{Arg, Width};
use crate::codegen::wide::opcodes::{BROADCAST, BROADCAST_INTEGER, EXTRACT, INSERT, INSERT_FLOAT, TO_LOW_LANE};
use crate::codegen::wide::registers::INTEGER;
use crate::lir::{Lane, Scalar, Type, Value};

impl Selector<'_> {
    pub(super) fn splat(&mut self, scalar: Value, ty: Type) -> VReg {
        let (bytes, width) = (ty.scalar.bytes(), width_of(ty));
        if ty.scalar == Scalar::BOOL {
            return self.repeat_truth(scalar, ty);
        }
        let source = match self.loaded_from(scalar) {
            Some(address) => Arg::Memory(address),
            None if ty.scalar.is_float() => self.read(scalar, Width::Xmm),
            None => {
                let integer = self.register(scalar);
                return self.broadcast_integer(integer, bytes, width);
            }
        };
        self.vector(BROADCAST[by_width(bytes)], width, &[source])
    }

    pub(super) fn broadcast_integer(&mut self, integer: VReg, bytes: u32, width: Width) -> VReg {
        let source = Arg::Read(integer, Width::of_integer(bytes.max(4)));
        if self.has_avx512 {
            return self.vector(BROADCAST_INTEGER[by_width(bytes)], width, &[source]);
        }
        let lane = self.vector(TO_LOW_LANE[usize::from(bytes == 8)], Width::Xmm, &[source]);
        self.vector(BROADCAST[by_width(bytes)], width, &[Arg::Read(lane, Width::Xmm)])
    }

    pub(super) fn extract(&mut self, vector: Value, lane: usize) -> VReg {
        let ty = Type::from(self.values.ty(vector).scalar);
        let bytes = ty.bytes();
        if let Some(address) = self.loaded_from(vector) {
            return self.load_from(ty, address.plus(lane as u32 * bytes));
        }
        let source = if ty == Type::BOOL { self.mask_to_lanes(vector, 1) } else { self.register(vector) };
        if ty.scalar.is_float() {
            return self.shuffle(Byte::run(source, lane as u32 * bytes, bytes).collect());
        }
        let (chunk, lane) = self.chunk_of_lane(source, bytes, lane);
        let code = self.code(EXTRACT[by_width(bytes)], Width::Xmm);
        let integer = self.compute(code, integer_width(ty), &[Arg::Read(chunk, Width::Xmm), Arg::byte(lane)]);
        if ty == Type::BOOL { self.lowest_bit(integer) } else { integer }
    }

    /// The 128 bits that hold a lane, and its number among them.
    pub(super) fn chunk_of_lane(&mut self, source: VReg, lane_bytes: u32, lane: usize) -> (VReg, u8) {
        let first_byte = lane as u32 * lane_bytes;
        let chunk = self.shuffle(Byte::run(source, first_byte / CHUNK_BYTES * CHUNK_BYTES, CHUNK_BYTES).collect());
        (chunk, (first_byte % CHUNK_BYTES / lane_bytes) as u8)
    }

    pub(super) fn gather(&mut self, result: Value, lanes: &[Lane]) -> VReg {
        let ty = self.values.ty(result);
        if ty.scalar != Scalar::BOOL {
            return self.slice_of_load(result, lanes).unwrap_or_else(|| self.gather_lanes(lanes, ty.scalar.bytes()));
        }
        let lane_bytes = lanes.iter().map(|&(source, _)| self.passed_lane_bytes(self.values.ty(source))).min();
        let lane_bytes = lane_bytes.unwrap_or(1).min(self.passed_lane_bytes(ty));
        let gathered = self.gather_lanes(lanes, lane_bytes);
        self.lanes_to_mask(gathered, lane_bytes, ty.lanes())
    }

    /// A part of what was loaded is quicker to load again.
    fn slice_of_load(&mut self, result: Value, lanes: &[Lane]) -> Option<VReg> {
        let (ty, (source, first)) = (self.values.ty(result), lanes[0]);
        let is_slice = lanes.iter().copied().eq((first..first + ty.lanes).map(|lane| (source, lane)));
        let address = self.loaded_from(source).filter(|_| is_slice && ty.lanes.is_power_of_two())?;
        Some(self.load_value(result, address.plus(u32::from(first) * ty.scalar.bytes())))
    }

    /// A mask's lanes get `lane_bytes` too.
    fn gather_lanes(&mut self, lanes: &[Lane], lane_bytes: u32) -> VReg {
        let values = self.values;
        let is_bool = values.ty(lanes[0].0).scalar == Scalar::BOOL;
        let is_scalar = |value| !values.ty(value).is_vector() && !values.is_constant(value);
        let mut sources: Vec<(Value, VReg)> = Vec::new();
        let mut constants = None;
        let mut picks = Picks::new();
        for (chunk, first) in lanes.chunks((CHUNK_BYTES / lane_bytes) as usize).zip((0..).step_by(CHUNK_BYTES as usize))
        {
            let scalars = (0..).zip(chunk).filter(|(_, lane)| is_scalar(lane.0));
            let inserted = scalars.fold(None, |so_far, (at, lane)| Some(self.insert(so_far, at, lane.0, lane_bytes)));
            for (offset, &(value, lane)) in (0..).step_by(lane_bytes as usize).zip(chunk) {
                let (register, start) = if let Some(inserted) = inserted.filter(|_| is_scalar(value)) {
                    (inserted, offset)
                } else if values.is_constant(value) {
                    let bits = lanes.iter().map(|lane| values.bits(lane.0).unwrap_or(0));
                    let bits = bits.map(|bits| if is_bool { bits.wrapping_neg() } else { bits });
                    let load = || self.load_constant(Constant::lanes(bits, lane_bytes));
                    (*constants.get_or_insert_with(load), first + offset)
                } else {
                    let known = sources.iter().find(|source| source.0 == value).map(|source| source.1);
                    let register = known.unwrap_or_else(|| match is_bool {
                        true => self.mask_to_lanes(value, lane_bytes),
                        false => self.register(value),
                    });
                    sources.extend(known.is_none().then_some((value, register)));
                    (register, u32::from(lane) * lane_bytes)
                };
                picks.extend(Byte::run(register, start, lane_bytes));
            }
        }
        self.shuffle(picks)
    }

    /// Puts `scalar` into lane `at` of 128 bits. Without a `chunk`, the other lanes get anything.
    fn insert(&mut self, chunk: Option<VReg>, at: u8, scalar: Value, lane_bytes: u32) -> VReg {
        let ty = self.values.ty(scalar);
        let source = match self.loaded_from(scalar) {
            Some(address) => Arg::Memory(address),
            None if ty == Type::BOOL => {
                Arg::Read(self.extend(scalar, true, Scalar::I64), Width::of_integer(lane_bytes.max(4)))
            }
            None if self.class_of(ty) == INTEGER => self.read(scalar, integer_width(ty)),
            None => self.read(scalar, Width::Xmm),
        };
        let Some(chunk) = chunk else {
            return match source {
                Arg::Read(float, Width::Xmm) if at == 0 => float,
                Arg::Read(integer, Width::Dword | Width::Qword) if at > 0 => {
                    self.broadcast_integer(integer, lane_bytes, Width::Xmm)
                }
                Arg::Read(_, Width::Dword | Width::Qword) => {
                    self.vector(TO_LOW_LANE[by_precision(ty)], Width::Xmm, &[source])
                }
                _ => self.vector(BROADCAST[by_width(lane_bytes)], Width::Xmm, &[source]),
            };
        };
        let (opcode, immediate) = match source {
            _ if ty == Type::F32 => (INSERT_FLOAT, at << 4),
            Arg::Read(double, Width::Xmm) => {
                return self.shuffle(Byte::run(chunk, 0, 8).chain(Byte::run(double, 0, 8)).collect());
            }
            _ => (INSERT[by_width(lane_bytes)], at),
        };
        self.vector(opcode, Width::Xmm, &[Arg::Read(chunk, Width::Xmm), source, Arg::byte(immediate)])
    }
}
