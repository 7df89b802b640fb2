//! A signature that makes Cranelift use the locations that `abi` has chosen.
//!
//! Cranelift's own rules differ from LLVM's in many corners. So it is told only of whole registers, in its
//! own order, and of words on the stack. Those that hold nothing are there to use up their place.

use cranelift_codegen::ir::{self as clif, AbiParam, ArgumentPurpose, types};
use cranelift_codegen::isa::CallConv;

use super::Machine;
use crate::abi::{self, Class, Location, Part, Placement};
use crate::lir::Signature;
use crate::target::{Format, Isa, Target};

pub(super) const WORD: u32 = 8;

/// Cranelift takes `v24` to `v31` in order, where the platform takes the even ones first.
const S390X_VECTORS: [usize; 8] = [0, 4, 1, 5, 2, 6, 3, 7];

pub(super) struct Convention {
    call_conv: CallConv,
    pub arguments: Placement,
    pub results: Placement,
    pub params: Vec<Carrier>,
    pub returns: Vec<Carrier>,
    /// Whether x86-64's `returns` are more than Cranelift has in C's convention, so that a stub must pass them.
    pub returns_by_stub: bool,
    /// For a call that must set `al`, the stack offset of one more argument: the callee's address.
    pub callee_at: Option<u32>,
    struct_return: Option<Location>,
}

/// A register, or a word of the stack.
#[derive(Clone, Copy)]
pub(super) struct Carrier {
    pub location: Location,
    pub ty: clif::Type,
}

impl Convention {
    pub fn new(machine: &Machine, signature: &Signature) -> Self {
        let target = &machine.target;
        let uncut = signature.uncut.as_deref().unwrap_or(signature);
        let arguments = abi::place_arguments(target, uncut);
        let results = abi::place_results(target, uncut);
        let is_windows = target.format == Format::Coff;

        let mut taken = Taken::of(&arguments);
        let sets_al = uncut.fixed_params.is_some() && target.isa == Isa::X86_64 && !is_windows;
        let callee_at = sets_al.then_some(taken.words * WORD);
        taken.words += u32::from(sets_al);
        if taken.words > 0 {
            taken.integers = abi::integer_arguments(target);
        }
        let params = if is_windows { taken.by_position() } else { taken.by_class() };

        let given = Taken::of(&results);
        let returns_by_stub = given.exceeds_cranelift(target);
        let struct_return = uncut.struct_return().map(|position| {
            let value: usize = uncut.params[..position].iter().map(|piece| abi::cut(target, piece).count).sum();
            arguments.parts.iter().find(|part| part.value == value).expect("each value has a part").location
        });
        let call_conv = machine.isa().default_call_conv();
        let returns = given.by_class();
        Self { call_conv, arguments, results, params, returns, returns_by_stub, callee_at, struct_return }
    }

    pub fn signature(&self) -> clif::Signature {
        let param = |carrier: &Carrier| match self.struct_return == Some(carrier.location) {
            true => AbiParam::special(carrier.ty, ArgumentPurpose::StructReturn),
            false => AbiParam::new(carrier.ty),
        };
        let returns = if self.returns_by_stub { &[] } else { &self.returns[..] };
        clif::Signature {
            params: self.params.iter().map(param).collect(),
            returns: returns.iter().map(|carrier| AbiParam::new(carrier.ty)).collect(),
            call_conv: self.call_conv,
        }
    }
}

/// A part travels as a vector of bytes, as a float, or as a word.
pub(super) fn packed_type(part: &Part) -> clif::Type {
    match (part.class, part.location) {
        (Class::Vector { .. }, _) => types::I8X16,
        (Class::Float { bytes: 2 }, Location::Float(_)) => types::F16,
        (Class::Float { bytes: 4 }, Location::Float(_)) => types::F32,
        (Class::Float { .. }, Location::Float(_)) => types::F64,
        _ => types::I64,
    }
}

pub(super) fn stack_word(number: u32) -> Location {
    Location::Stack { offset: number * WORD, bytes: WORD }
}

/// How much of each kind of location is in use.
#[derive(Default)]
struct Taken {
    has_result_pointer: bool,
    integers: usize,
    floats: Vec<Carrier>,
    vectors: usize,
    words: u32,
}

impl Taken {
    fn of(placement: &Placement) -> Self {
        let mut taken = Self::default();
        placement.parts.iter().for_each(|part| taken.add(part.location, packed_type(part)));
        placement.buffers.iter().for_each(|buffer| taken.add(buffer.address, types::I64));
        taken
    }

    fn add(&mut self, location: Location, ty: clif::Type) {
        match location {
            Location::ResultPointer => self.has_result_pointer = true,
            Location::Integer(number) => self.integers = self.integers.max(number + 1),
            Location::Float(_) => self.floats.push(Carrier { location, ty }),
            Location::Vector(_) => self.vectors += 1,
            Location::Stack { offset, bytes } => self.words = self.words.max((offset + bytes).div_ceil(WORD)),
            Location::X87 | Location::Buffer { .. } | Location::Group { .. } => {}
        }
    }

    fn exceeds_cranelift(&self, target: &Target) -> bool {
        match target.isa {
            Isa::X86_64 if target.format == Format::Coff => self.integers > 2 || self.floats.len() > 1,
            Isa::X86_64 => self.floats.len() > 2,
            _ => false,
        }
    }

    fn by_class(&self) -> Vec<Carrier> {
        let mut carriers = Vec::from_iter(self.has_result_pointer.then(|| word(Location::ResultPointer)));
        carriers.extend((0..self.integers).map(|number| word(Location::Integer(number))));
        carriers.extend(&self.floats);
        let count = S390X_VECTORS.iter().rposition(|&number| number < self.vectors).map_or(0, |last| last + 1);
        let vector = |&number: &usize| Carrier { location: Location::Vector(number), ty: types::I8X16 };
        carriers.extend(S390X_VECTORS[..count].iter().map(vector));
        carriers.extend((0..self.words).map(stack_word).map(word));
        carriers
    }

    /// On Windows each of the first four positions has an integer and a float register, and uses one.
    fn by_position(&self) -> Vec<Carrier> {
        let float_at = |position| self.floats.iter().find(|float| float.location == Location::Float(position));
        let positions = (0..).take_while(|&position| position < self.integers || float_at(position).is_some());
        let registers =
            positions.map(|position| float_at(position).copied().unwrap_or(word(Location::Integer(position))));
        registers.chain((0..self.words).map(stack_word).map(word)).collect()
    }
}

fn word(location: Location) -> Carrier {
    Carrier { location, ty: types::I64 }
}
