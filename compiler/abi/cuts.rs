//! How LLVM cuts a vector into registers, or else into its lanes.

use smallvec::SmallVec;

use super::{Half, Location, Part, Placement, REGISTER_BYTES, groups};
use crate::float::FloatFormat;
use crate::lir::{Piece, Scalar, Type};
use crate::target::{Isa, Target};

/// The values that a piece is passed as.
#[derive(Clone, Copy)]
pub(crate) struct Cut {
    /// One lane, or a whole register, whose lanes may be wider than the piece's and more.
    pub ty: Type,
    pub count: usize,
    pub form: Form,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Scalars,
    /// Each value has a vector register, or the given bytes of the stack.
    Vectors {
        bytes: u32,
    },
    /// The values lie one after the other in groups of RISC-V's vector registers.
    Group,
    /// The same for words that have a bit for each lane.
    Bits,
}

pub(crate) fn cut(target: &Target, piece: &Piece) -> Cut {
    let in_vectors = match target.isa {
        _ if !piece.is_vector || !target.has_vectors => None,
        Isa::Riscv64 => groups::cut(target, piece.ty),
        _ => in_registers(target.isa, piece.ty),
    };
    in_vectors.unwrap_or(Cut { ty: piece.ty.scalar.into(), count: piece.ty.lanes(), form: Form::Scalars })
}

fn in_registers(isa: Isa, ty: Type) -> Option<Cut> {
    const SHORT: u32 = 8;
    let lane = ty.scalar;
    let lanes = ty.lanes().next_power_of_two() as u32;
    let bytes = lanes * lane.bytes();
    let is_odd = lane.bits() != lane.bytes() * 8;
    let is_half = lane.is_float() && lane.bits() == 16;
    let smallest = if isa == Isa::Aarch64 { SHORT } else { REGISTER_BYTES };

    let form =
        |bytes| Form::Vectors { bytes: if bytes <= SHORT && isa != Isa::X86_64 { SHORT } else { REGISTER_BYTES } };
    let each_lane = Cut { ty: lane.into(), count: ty.lanes(), form: form(lane.bytes()) };
    let whole = |lane: Scalar| Cut {
        ty: lane.container().times((REGISTER_BYTES / lane.bytes()) as usize),
        count: (ty.lanes() as u32 * lane.bytes()).div_ceil(REGISTER_BYTES) as usize,
        form: form(lanes * lane.bytes()),
    };
    let widened = || whole(Scalar::int(lane.bytes().max(smallest / lanes) * 8));

    if isa == Isa::S390x && lane == Scalar::Float(FloatFormat::BF16) {
        None
    } else if isa == Isa::S390x && is_half && ty.is_vector() {
        Some(whole(lane))
    } else if lanes == 1 {
        let has_register = match isa {
            Isa::X86_64 => is_half,
            Isa::Aarch64 => !is_half && lane.bits() <= 64,
            _ => true,
        };
        (has_register && !is_odd).then_some(each_lane)
    } else if lane.bits() > 64 {
        None
    } else if lanes as usize != ty.lanes() {
        // LLVM pads the lanes to a power of two, but only to make one register.
        if !is_odd && bytes <= REGISTER_BYTES && (bytes >= smallest || is_half) {
            Some(whole(lane))
        } else {
            (isa == Isa::Aarch64 && lane.bits() == 64).then_some(each_lane)
        }
    } else if is_odd {
        (bytes <= REGISTER_BYTES).then(widened)
    } else if isa == Isa::Aarch64 && !lane.is_float() {
        Some(widened())
    } else {
        Some(whole(lane))
    }
}

/// A value of a cut, or half of one, that is still to get its location.
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub value: usize,
    pub half: Option<Half>,
    pub class: Class,
}

/// What a value travels as, even where no register of that kind is left.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    Integer {
        bytes: u32,
    },
    /// A `bf16` may travel as the `f32` of the same value.
    Float {
        bytes: u32,
    },
    /// A scalar is its first lane.
    Vector {
        bytes: u32,
    },
}

impl Class {
    pub fn bytes(self) -> u32 {
        let (Self::Integer { bytes } | Self::Float { bytes } | Self::Vector { bytes }) = self;
        bytes
    }
}

/// The items of each piece, whose values are numbered in one sequence.
pub(super) fn items<'p>(target: &'p Target, pieces: &'p [Piece]) -> impl Iterator<Item = Items> + 'p {
    let mut next_value = 0;
    pieces.iter().map(move |piece| {
        let cut = cut(target, piece);
        let lane = cut.ty.scalar;
        let class = match cut.form {
            Form::Scalars => class_of_lanes(target, piece),
            Form::Vectors { bytes } => Class::Vector { bytes },
            Form::Group | Form::Bits => Class::Vector { bytes: cut.ty.bytes() },
        };
        let halves: &[_] = match cut.form {
            Form::Scalars if lane.bits() <= 64 => &[None],
            Form::Scalars if target.is_big_endian() => &[Some(Half::High), Some(Half::Low)],
            Form::Scalars => &[Some(Half::Low), Some(Half::High)],
            _ => &[None],
        };
        let values = next_value..next_value + cut.count;
        next_value = values.end;
        let list = values.flat_map(|value| halves.iter().map(move |&half| Item { value, half, class })).collect();
        Items { piece: *piece, form: cut.form, list }
    })
}

fn class_of_lanes(target: &Target, piece: &Piece) -> Class {
    let isa = target.isa;
    let is_riscv_vector = isa == Isa::Riscv64 && piece.is_vector;
    match piece.ty.scalar {
        Scalar::Float(FloatFormat::F16) if is_riscv_vector && !target.has_halves => Class::Integer { bytes: 2 },
        Scalar::Float(FloatFormat::BF16) if isa == Isa::S390x || is_riscv_vector && piece.ty.lanes() == 1 => {
            Class::Float { bytes: 4 }
        }
        lane @ Scalar::Float(_) => Class::Float { bytes: lane.bytes() },
        lane @ Scalar::Int(_) => Class::Integer { bytes: lane.bytes().min(8) },
    }
}

pub(super) struct Items {
    pub piece: Piece,
    pub form: Form,
    pub list: SmallVec<[Item; 2]>,
}

impl Placement {
    pub(super) fn add(&mut self, item: Item, location: Location) {
        self.parts.push(Part { value: item.value, half: item.half, class: item.class, location });
    }
}
