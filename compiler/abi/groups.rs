//! RISC-V with V, where a vector takes an aligned group of one, two, four or eight registers.

use std::ops::Range;

use super::cuts::{Cut, Form, Item, Items};
use super::{Location, Placement, REGISTER_BYTES};
use crate::float::FloatFormat;
use crate::lir::{Scalar, Type};
use crate::target::Target;

/// The first mask goes in `v0` instead.
const REGISTERS: Range<u32> = 8..24;
const LARGEST_BYTES: u32 = 8 * REGISTER_BYTES;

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

pub(super) fn cut(target: &Target, ty: Type) -> Option<Cut> {
    let lane = ty.scalar;
    let fits = padded_bytes(ty) <= LARGEST_BYTES;
    let is_whole = ty.lanes().is_power_of_two();
    let has_such_lanes = match lane {
        Scalar::BOOL | Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64 | Scalar::F32 | Scalar::F64 => true,
        Scalar::Int(bits) => bits < 64 && fits && is_whole && ty.is_vector(),
        Scalar::Float(format) => format == FloatFormat::F16 && target.has_halves,
    };
    has_such_lanes.then(|| match lane {
        // What cannot be padded or halved becomes a vector for each lane.
        _ if !ty.is_vector() || !fits && !is_whole => Cut { ty: lane.into(), count: ty.lanes(), form: Form::Group },
        Scalar::BOOL => Cut { ty: Type::I64, count: ty.lanes().div_ceil(64), form: Form::Bits },
        _ => Cut {
            ty: lane.container().times((REGISTER_BYTES / lane.bytes()) as usize),
            count: ty.bytes().div_ceil(REGISTER_BYTES) as usize,
            form: Form::Group,
        },
    })
}

fn padded_bytes(ty: Type) -> u32 {
    ty.lanes().next_power_of_two() as u32 * ty.scalar.bytes()
}

/// As much of a vector as takes one group.
#[derive(Clone, Copy)]
pub(super) struct Chunk<'i> {
    items: &'i [Item],
    is_mask: bool,
    /// Its size in memory.
    pub bytes: u32,
}

impl<'i> Chunk<'i> {
    /// Each item, with its offset in bytes.
    pub fn items(self) -> impl Iterator<Item = (Item, u32)> + 'i {
        self.items.iter().zip(0..).map(|(&item, at)| (item, at * item.class.bytes()))
    }
}

pub(super) fn chunks(items: &Items) -> impl Iterator<Item = Chunk<'_>> {
    let (ty, step) = (items.piece.ty, items.list[0].class.bytes());
    let whole = padded_bytes(ty).min(LARGEST_BYTES);
    let bytes = match items.form {
        Form::Bits => whole.div_ceil(8),
        _ if step == REGISTER_BYTES => whole,
        _ => step,
    };
    let is_mask = ty.scalar == Scalar::BOOL;
    items.list.chunks(bytes.div_ceil(step) as usize).map(move |items| Chunk { items, is_mask, bytes })
}

impl Placement {
    /// Adds nothing if no group is free.
    pub(super) fn add_in_group(&mut self, chunk: Chunk<'_>) -> Option<()> {
        let count = chunk.bytes.div_ceil(REGISTER_BYTES);
        let starts = chunk.is_mask.then_some(0).into_iter().chain(REGISTERS.step_by(count as usize));
        let is_free = |group: &Group| !self.groups.iter().any(|used| used.overlaps(*group));
        let group = starts.map(|first| Group { first, count }).find(is_free)?;
        self.groups.push(group);
        for (item, offset) in chunk.items() {
            self.add(item, Location::Group { offset: group.first * REGISTER_BYTES + offset });
        }
        Some(())
    }
}
