//! RISC-V with V, where a vector takes an aligned group of one, two, four or eight registers.

use std::ops::Range;

use super::cuts::{Cut, Form, Items};
use super::{Location, Placement, REGISTER_BYTES};
use crate::lir::{Scalar, Type};

/// The first mask goes in `v0` instead.
const REGISTERS: Range<u32> = 8..24;
const LARGEST_GROUP: u32 = 8;
const LARGEST_BYTES: u32 = LARGEST_GROUP * REGISTER_BYTES;

#[derive(Clone, Copy)]
pub(crate) struct Group {
    pub first: u32,
    pub count: u32,
}

impl Group {
    fn overlaps(self, other: Self) -> bool {
        self.first < other.first + other.count && other.first < self.first + self.count
    }
}

pub(super) fn cut(ty: Type) -> Option<Cut> {
    let lane = ty.scalar;
    let fits = padded_bytes(ty) <= LARGEST_BYTES;
    let is_whole = ty.lanes().is_power_of_two();
    let is_possible = match lane {
        Scalar::BOOL => fits,
        Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64 | Scalar::F32 | Scalar::F64 => fits || is_whole,
        Scalar::Int(bits) => bits < 64 && fits && is_whole && ty.is_vector(),
        Scalar::Float(_) => false,
    };
    is_possible.then(|| match lane {
        _ if !ty.is_vector() => Cut { ty, count: 1, form: Form::Group },
        Scalar::BOOL => Cut { ty: Type::I64, count: ty.lanes().div_ceil(64), form: Form::Bits },
        _ => Cut {
            ty: lane.container().times((REGISTER_BYTES / lane.bytes()) as usize),
            count: ty.bytes().div_ceil(REGISTER_BYTES) as usize,
            form: Form::Group,
        },
    })
}

/// Whether LLVM cuts `ty`, which is too long for one group, into shorter vectors than we do.
pub(super) fn takes_a_register_a_lane(ty: Type) -> bool {
    let is_standard = ty.scalar == Scalar::BOOL || ty.scalar.bits() == ty.scalar.bytes() * 8;
    is_standard && ty.scalar.bits() <= 64 && cut(ty).is_none()
}

fn padded_bytes(ty: Type) -> u32 {
    ty.lanes().next_power_of_two() as u32 * ty.scalar.bytes()
}

impl Placement {
    /// Adds nothing unless there are registers for all of `items`.
    pub(super) fn add_in_groups(&mut self, items: &Items) -> Option<()> {
        let step = items.list[0].class.bytes();
        let chunks = || items.list.chunks((LARGEST_BYTES / step) as usize);
        let mut groups = self.groups.clone();
        for chunk in chunks() {
            let count = (chunk.len() as u32 * step).div_ceil(REGISTER_BYTES).next_power_of_two();
            let for_mask = (items.piece.ty.scalar == Scalar::BOOL).then_some(0);
            let starts = for_mask.into_iter().chain(REGISTERS.step_by(count as usize));
            let is_free = |group: &Group| !groups.iter().any(|used| used.overlaps(*group));
            let group = starts.map(|first| Group { first, count }).find(is_free)?;
            groups.push(group);
        }
        for (chunk, group) in chunks().zip(&groups[self.groups.len()..]) {
            for (&item, at) in chunk.iter().zip(0..) {
                self.add(item, Location::Group { offset: group.first * REGISTER_BYTES + at * step });
            }
        }
        self.groups = groups;
        Some(())
    }
}
