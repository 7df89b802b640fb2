//! Moves values to and from the locations that `abi` has chosen for them.

use cranelift_codegen::ir::{self as clif, InstBuilder, StackSlotData, StackSlotKind, types};
use rustc_hash::FxHashMap;

use super::calls::Registers;
use super::convention::{Carrier, WORD, packed_type, stack_word};
use super::memory::MEMORY;
use super::{Emitter, clif_type, stubs};
use crate::abi::{Class, Half, Location, Part, Placement, REGISTER_BYTES};
use crate::lir::{Extension, Piece, Type};

/// What each register, and each word of the stack, holds.
pub(super) type Held = FxHashMap<Location, clif::Value>;

impl Emitter<'_> {
    /// Leaves out the x87 stack. Only the call or the return may follow, as vector registers may be set already.
    pub(super) fn send(&mut self, values: &[clif::Value], pieces: &[Piece], placement: &Placement) -> Held {
        let mut held = Held::default();
        let mut starts = Vec::new();
        let mut end = group_bytes(placement);
        for buffer in &placement.buffers {
            // A short vector is stored as a whole register, which may end after the buffer does.
            let bytes = buffer.bytes.next_multiple_of(REGISTER_BYTES) + REGISTER_BYTES;
            let start = self.transit_address(end, bytes);
            end += bytes;
            held.insert(buffer.address, start);
            starts.push(start);
        }
        let groups = (!placement.groups.is_empty()).then(|| self.transit_address(0, group_bytes(placement)));
        for part in &placement.parts {
            let (value, piece) = (values[part.value], &pieces[part.value]);
            match part.location {
                Location::X87 => {}
                Location::Group { offset } => {
                    self.at.ins().store(MEMORY, value, groups.expect("a part lies in a group"), offset as i32);
                }
                Location::Buffer { number, offset } => {
                    let packed = self.pack(value, piece, part);
                    self.at.ins().store(MEMORY, packed, starts[number], offset as i32);
                }
                Location::Stack { offset, bytes } => {
                    let packed = self.pack(value, piece, part);
                    self.put_on_stack(&mut held, packed, offset, bytes);
                }
                register => _ = held.insert(register, self.pack(value, piece, part)),
            }
        }
        if let Some(memory) = groups {
            self.call_stub(stubs::load_groups(&placement.groups), &[memory], None);
        }
        held
    }

    /// The operands of a call or a return.
    pub(super) fn carry(&mut self, held: &Held, carriers: &[Carrier]) -> Registers {
        let operand = |carrier: &Carrier| match held.get(&carrier.location) {
            Some(&value) => value,
            None => self.constant(carrier.ty, 0),
        };
        carriers.iter().map(operand).collect()
    }

    /// The reverse of `send`, which takes results off the x87 stack too.
    pub(super) fn take(&mut self, held: &Held, pieces: &[Piece], placement: &Placement) -> Registers {
        let groups = (!placement.groups.is_empty()).then(|| self.transit_address(0, group_bytes(placement)));
        if let Some(memory) = groups {
            self.call_stub(stubs::store_groups(&placement.groups), &[memory], None);
        }
        let mut values = Registers::new();
        let mut first_half = None;
        for part in &placement.parts {
            let piece = &pieces[part.value];
            let packed = match part.location {
                Location::X87 => {
                    let stub = stubs::pop_x87(&self.machine.target, piece.ty);
                    self.call_stub(stub, &[], Some(clif_type(piece.ty)))[0]
                }
                Location::Group { offset } => {
                    let memory = groups.expect("a part lies in a group");
                    self.at.ins().load(clif_type(piece.ty.container()), MEMORY, memory, offset as i32)
                }
                Location::Buffer { number, offset } => {
                    let start = held[&placement.buffers[number].address];
                    self.at.ins().load(packed_type(part), MEMORY, start, offset as i32)
                }
                Location::Stack { offset, bytes } => self.take_from_stack(held, part, offset, bytes),
                register => held[&register],
            };
            match (part.half, first_half.take()) {
                (None, _) => values.push(self.unpack(packed, piece, part)),
                (Some(_), None) => first_half = Some(packed),
                (Some(Half::High), Some(low)) => values.push(self.at.ins().iconcat(low, packed)),
                (Some(Half::Low), Some(high)) => values.push(self.at.ins().iconcat(packed, high)),
            }
        }
        values
    }

    fn pack(&mut self, mut value: clif::Value, piece: &Piece, part: &Part) -> clif::Value {
        if is_widened(piece, part) {
            let wide = self.at.ins().uextend(types::I32, value);
            value = self.at.ins().ishl_imm_u(wide, 16);
        }
        let (own, packed) = (self.type_of(value), packed_type(part));
        if let Some(half) = part.half {
            let (low, high) = self.at.ins().isplit(value);
            return if half == Half::Low { low } else { high };
        }
        if own.bits() == packed.bits() {
            return self.reinterpret(value, packed);
        }
        if packed.is_vector() {
            let lanes = own.by(packed.bits() / own.bits()).expect("a register holds a power of two of lanes");
            let vector = self.at.ins().splat(lanes, value);
            return self.reinterpret(vector, packed);
        }
        if piece.ty == Type::BOOL && piece.extension == Extension::Sign {
            value = self.at.ins().ineg(value);
        }
        let bits = self.reinterpret(value, own.as_int());
        match piece.extension {
            Extension::Zero => self.at.ins().uextend(packed, bits),
            Extension::Sign | Extension::None => self.at.ins().sextend(packed, bits),
        }
    }

    fn unpack(&mut self, mut packed: clif::Value, piece: &Piece, part: &Part) -> clif::Value {
        if is_widened(piece, part) {
            let bits = self.reinterpret(packed, self.type_of(packed).as_int());
            packed = self.at.ins().ushr_imm_u(bits, 16);
        }
        let (own, ty) = (clif_type(piece.ty.container()), self.type_of(packed));
        if ty.bits() > own.bits() && ty.is_vector() {
            let lanes = own.by(ty.bits() / own.bits()).expect("a register holds a power of two of lanes");
            let vector = self.reinterpret(packed, lanes);
            packed = self.at.ins().extractlane(vector, 0);
        } else if ty.bits() > own.bits() {
            packed = self.at.ins().ireduce(own.as_int(), packed);
        }
        // LLVM leaves anything in the upper bits of an `i1`.
        if piece.ty == Type::BOOL { self.at.ins().band_imm_u(packed, 1) } else { self.reinterpret(packed, own) }
    }

    fn put_on_stack(&mut self, held: &mut Held, packed: clif::Value, offset: u32, bytes: u32) {
        if !self.type_of(packed).is_vector() {
            return self.merge_into_words(held, packed, offset, bytes);
        }
        let words = self.reinterpret(packed, types::I64X2);
        for lane in 0..bytes.div_ceil(WORD) {
            let word = self.at.ins().extractlane(words, lane as u8);
            self.merge_into_words(held, word, offset + lane * WORD, bytes.min(WORD));
        }
    }

    fn take_from_stack(&mut self, held: &Held, part: &Part, offset: u32, bytes: u32) -> clif::Value {
        let first = self.bytes_of_words(held, offset, bytes.min(WORD));
        if !matches!(part.class, Class::Vector { .. }) {
            return first;
        }
        let vector = self.at.ins().splat(types::I64X2, first);
        if bytes <= WORD {
            return vector;
        }
        let second = self.bytes_of_words(held, offset + WORD, WORD);
        self.at.ins().insertlane(vector, second, 1)
    }

    /// Only little-endian targets pack several values into a word, or one across two.
    fn merge_into_words(&mut self, held: &mut Held, mut bits: clif::Value, offset: u32, bytes: u32) {
        if bytes < WORD {
            bits = self.at.ins().band_imm_u(bits, (1 << (8 * bytes)) - 1);
        }
        let (number, shift) = (offset / WORD, i64::from(offset % WORD * 8));
        let mut start = if shift == 0 { bits } else { self.at.ins().ishl_imm_u(bits, shift) };
        if let Some(&earlier) = held.get(&stack_word(number)) {
            start = self.at.ins().bor(earlier, start);
        }
        held.insert(stack_word(number), start);
        if offset % WORD + bytes > WORD {
            held.insert(stack_word(number + 1), self.at.ins().ushr_imm_u(bits, 64 - shift));
        }
    }

    /// The bytes above those asked for hold anything.
    fn bytes_of_words(&mut self, held: &Held, offset: u32, bytes: u32) -> clif::Value {
        let (number, shift) = (offset / WORD, i64::from(offset % WORD * 8));
        let word = held[&stack_word(number)];
        let start = if shift == 0 { word } else { self.at.ins().ushr_imm_u(word, shift) };
        if offset % WORD + bytes <= WORD {
            return start;
        }
        let rest = self.at.ins().ishl_imm_u(held[&stack_word(number + 1)], 64 - shift);
        self.at.ins().bor(start, rest)
    }

    /// The address of `bytes` at `offset` in the memory that all calls share, which grows to hold them.
    fn transit_address(&mut self, offset: u32, bytes: u32) -> clif::Value {
        let align = self.machine.target.natural_alignment().ilog2() as u8;
        let empty = StackSlotData::new(StackSlotKind::ExplicitSlot, 0, align);
        let slot = *self.transit.get_or_insert_with(|| self.at.func.create_sized_stack_slot(empty));
        let size = &mut self.at.func.sized_stack_slots[slot].size;
        *size = (offset + bytes).max(*size);
        self.at.ins().stack_addr(types::I64, slot, offset as i32)
    }
}

/// The memory that RISC-V's vector registers are loaded from, and stored to.
fn group_bytes(placement: &Placement) -> u32 {
    placement.groups.iter().map(|group| (group.first + group.count) * REGISTER_BYTES).max().unwrap_or(0)
}

/// Whether the part is a `bf16` that travels as an `f32`.
fn is_widened(piece: &Piece, part: &Part) -> bool {
    piece.ty.scalar.bits() == 16 && part.class == Class::Float { bytes: 4 }
}
