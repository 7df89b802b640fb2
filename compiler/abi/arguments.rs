//! The locations of arguments, with a method for each platform's rules.

use super::cuts::{Class, Form, Item, Items, items};
use super::results::take;
use super::{Buffer, Location, Placement, REGISTER_BYTES, groups, integer_arguments};
use crate::lir::{Piece, Scalar, Signature};
use crate::target::{Format, Isa, Target};

const WORD: u32 = 8;

pub(super) fn place(target: &Target, signature: &Signature) -> Placement {
    let mut placer = Placer::new(target);
    let pieces: Vec<_> = items(target, &signature.params).collect();
    let mut position = 0;
    for argument in pieces.split_inclusive(|items| ends_argument(&items.piece)) {
        placer.is_variadic = signature.fixed_params.is_some_and(|fixed| position >= fixed);
        if target.isa == Isa::Aarch64 && signature.struct_return() == Some(position) {
            placer.placement.add(argument[0].list[0], Location::ResultPointer);
        } else {
            placer.argument(argument);
        }
        position += argument.len();
    }
    placer.placement
}

/// Whether each integer is in an integer register, and each float in a float register.
pub(super) fn fit_own_registers(target: &Target, signature: &Signature) -> bool {
    place(target, signature).parts.iter().all(|part| match part.class {
        Class::Integer { .. } => matches!(part.location, Location::Integer(_)),
        Class::Float { .. } => matches!(part.location, Location::Float(_)),
        Class::Vector { .. } => matches!(part.location, Location::Group { .. }),
    })
}

fn ends_argument(piece: &Piece) -> bool {
    piece.member.is_none_or(|member| member.is_last)
}

fn is_several_words(list: &[Item]) -> bool {
    list.len() > 1 && list[0].class == Class::Integer { bytes: WORD }
}

/// Bits in a piece as LLVM stores it, with no padding between the lanes.
fn stored_bits(piece: &Piece) -> u32 {
    piece.ty.scalar.bits() * piece.ty.lanes() as u32
}

/// What LLVM aligns a piece to on the stack.
fn alignment(piece: &Piece) -> u32 {
    stored_bits(piece).div_ceil(8).next_power_of_two().min(16)
}

struct Placer<'t> {
    target: &'t Target,
    placement: Placement,
    is_variadic: bool,
    /// The registers in use.
    integers: usize,
    floats: usize,
    vectors: usize,
    stack_bytes: u32,
}

impl<'t> Placer<'t> {
    fn new(target: &'t Target) -> Self {
        let placement = Placement::default();
        Self { target, placement, is_variadic: false, integers: 0, floats: 0, vectors: 0, stack_bytes: 0 }
    }

    fn argument(&mut self, pieces: &[Items]) {
        let is_array = pieces[0].piece.member.is_some_and(|member| member.of_array);
        if self.target.isa == Isa::Aarch64 && is_array && self.aarch64_array(pieces) {
            return;
        }
        for items in pieces {
            match self.target.isa {
                Isa::X86_64 if self.target.format == Format::Coff => self.windows(items),
                Isa::X86_64 => self.system_v(items),
                Isa::Aarch64 => self.aarch64(items),
                Isa::Riscv64 => self.riscv64(items),
                Isa::S390x => self.s390x(items),
            }
        }
    }

    fn system_v(&mut self, items: &Items) {
        let Items { piece, list, .. } = items;
        // The halves of an `i128` stay together, and leave a last register to a later integer.
        let is_i128 = piece.ty.scalar == Scalar::I128 && !piece.is_vector && piece.member.is_none();
        if is_i128 && self.integers + 2 > integer_arguments(self.target) {
            return self.all_on_stack(list, 16);
        }
        for &item in list {
            let location = match item.class {
                Class::Integer { .. } => self.word(),
                Class::Float { bytes } | Class::Vector { bytes } => {
                    self.float().unwrap_or_else(|| self.aligned_slot(bytes.max(WORD)))
                }
            };
            self.placement.add(item, location);
        }
    }

    fn windows(&mut self, items: &Items) {
        for &item in &items.list {
            if matches!(item.class, Class::Vector { .. }) {
                self.by_address(&[item], REGISTER_BYTES);
                continue;
            }
            // A variadic callee finds all its arguments in the integer registers.
            let is_float = matches!(item.class, Class::Float { .. }) && !self.is_variadic;
            let location = match self.word() {
                Location::Integer(position) if is_float => Location::Float(position),
                other => other,
            };
            self.placement.add(item, location);
        }
    }

    fn aarch64(&mut self, items: &Items) {
        let Items { piece, list, .. } = items;
        let is_apple = self.target.format == Format::MachO;
        if is_apple && self.is_variadic {
            self.integers = integer_arguments(self.target);
            self.floats = self.float_arguments();
        }
        if is_several_words(list) {
            // Several words start with a pair of registers, or else aligned on the stack.
            if !is_apple || self.integers + 1 == integer_arguments(self.target) {
                self.integers = self.integers.next_multiple_of(2);
            }
            if self.integers == integer_arguments(self.target) {
                return self.all_on_stack(list, 16);
            }
        }
        for &item in list {
            let register = if matches!(item.class, Class::Integer { .. }) { self.integer() } else { self.float() };
            // Apple packs the stack. LLVM has widened all but C's own small integers by then.
            let is_own = !piece.is_vector && piece.member.is_none() && [1, 8, 16].contains(&piece.ty.scalar.bits());
            let bytes = match item.class {
                class if !is_apple || self.is_variadic => class.bytes().max(WORD),
                Class::Integer { bytes } if !is_own => bytes.max(4),
                class => class.bytes(),
            };
            let location = register.unwrap_or_else(|| self.aligned_slot(bytes));
            self.placement.add(item, location);
        }
    }

    /// An array goes in registers if all of it fits, and else on the stack. Gives false for one of
    /// small integers, which has no rule of its own.
    fn aarch64_array(&mut self, pieces: &[Items]) -> bool {
        let list: Vec<_> = pieces.iter().flat_map(|items| &items.list).copied().collect();
        let is_apple = self.target.format == Format::MachO;
        let is_apple_variadic = is_apple && self.is_variadic;
        let floats = self.float_arguments();
        let (used, limit, register): (_, _, fn(_) -> _) = match list[0].class {
            Class::Integer { bytes: WORD } => (&mut self.integers, integer_arguments(self.target), Location::Integer),
            Class::Integer { .. } => return false,
            Class::Float { .. } | Class::Vector { .. } => (&mut self.floats, floats, Location::Float),
        };
        let first = *used;
        *used = limit.min(first + list.len());
        if first + list.len() <= limit && !is_apple_variadic {
            list.iter().zip(first..).for_each(|(&item, number)| self.placement.add(item, register(number)));
        } else {
            let least = if is_apple && !self.is_variadic { 1 } else { WORD };
            self.all_on_stack(&list, alignment(&pieces[0].piece).max(least));
        }
        true
    }

    fn riscv64(&mut self, items: &Items) {
        let Items { piece, form, list } = items;
        match list[0].class {
            _ if matches!(form, Form::Group | Form::Bits) => return self.riscv64_vector(items),
            // LLVM writes the rest of an aggregate over the same buffer, and so cannot be followed there.
            Class::Integer { .. } if list.len() > 2 => return self.by_address(list, WORD),
            Class::Integer { .. } if list.len() == 2 && alignment(piece) == 16 => {
                if self.is_variadic {
                    self.integers = self.integers.next_multiple_of(2);
                }
                if self.integers == integer_arguments(self.target) {
                    self.stack_bytes = self.stack_bytes.next_multiple_of(16);
                }
            }
            _ => {}
        }
        for &item in list {
            let wants_float = matches!(item.class, Class::Float { .. }) && !self.is_variadic;
            let location = if wants_float { self.float() } else { None }.unwrap_or_else(|| self.word());
            self.placement.add(item, location);
        }
    }

    /// What finds no group goes by address if a register is left for that, and else on the stack. Later chunks
    /// share the buffer, though each still uses up a location.
    fn riscv64_vector(&mut self, items: &Items) {
        let mut buffer = None;
        for chunk in groups::chunks(items) {
            if self.placement.add_in_group(chunk).is_some() {
                continue;
            }
            let location = self.integer().unwrap_or_else(|| self.slot(chunk.bytes, items.piece.ty.scalar.bytes()));
            if let (None, Location::Stack { offset: start, .. }) = (buffer, location) {
                for (item, offset) in chunk.items() {
                    let bytes = item.class.bytes().min(chunk.bytes);
                    self.placement.add(item, Location::Stack { offset: start + offset, bytes });
                }
                continue;
            }
            let number = *buffer.get_or_insert_with(|| {
                self.placement.buffers.push(Buffer { bytes: 0, address: location });
                self.placement.buffers.len() - 1
            });
            let start = self.placement.buffers[number].bytes;
            self.placement.buffers[number].bytes += chunk.bytes;
            for (item, offset) in chunk.items() {
                self.placement.add(item, Location::Buffer { number, offset: start + offset });
            }
        }
    }

    fn s390x(&mut self, items: &Items) {
        let Items { piece, list, .. } = items;
        if is_several_words(list) {
            return self.by_address(list, WORD);
        }
        for &item in list {
            let register = match item.class {
                Class::Integer { .. } => self.integer(),
                Class::Float { .. } => self.float(),
                Class::Vector { .. } if self.is_variadic => None,
                Class::Vector { .. } => take(&mut self.vectors, 8).map(Location::Vector),
            };
            let bytes = item.class.bytes().max(WORD);
            // LLVM goes by the size before the lanes were widened, and so loses half of them.
            if register.is_none() && bytes > WORD && stored_bits(piece) <= 64 {
                self.placement.mismatch = Some("a short vector of odd lanes on the stack");
            }
            let location = register.unwrap_or_else(|| self.slot(bytes, WORD));
            self.placement.add(item, location);
        }
    }

    fn by_address(&mut self, list: &[Item], step: u32) {
        let number = self.placement.buffers.len();
        let buffer = Buffer { bytes: list.len() as u32 * step, address: self.word() };
        self.placement.buffers.push(buffer);
        for (&item, at) in list.iter().zip(0..) {
            self.placement.add(item, Location::Buffer { number, offset: at * step });
        }
    }

    fn all_on_stack(&mut self, list: &[Item], align: u32) {
        self.stack_bytes = self.stack_bytes.next_multiple_of(align);
        for &item in list {
            let location = self.slot(item.class.bytes(), 1);
            self.placement.add(item, location);
        }
    }

    /// The next integer register, or else word of the stack.
    fn word(&mut self) -> Location {
        self.integer().unwrap_or_else(|| self.aligned_slot(WORD))
    }

    fn integer(&mut self) -> Option<Location> {
        take(&mut self.integers, integer_arguments(self.target)).map(Location::Integer)
    }

    fn float(&mut self) -> Option<Location> {
        let limit = self.float_arguments();
        take(&mut self.floats, limit).map(Location::Float)
    }

    fn float_arguments(&self) -> usize {
        if self.target.isa == Isa::S390x { 4 } else { 8 }
    }

    fn aligned_slot(&mut self, bytes: u32) -> Location {
        self.slot(bytes, bytes)
    }

    fn slot(&mut self, bytes: u32, align: u32) -> Location {
        let offset = self.stack_bytes.next_multiple_of(align);
        self.stack_bytes = offset + bytes;
        Location::Stack { offset, bytes }
    }
}
