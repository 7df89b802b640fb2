//! The parts of each type, and where LLVM puts them in memory.
//!
//! | Type | Parts |
//! |---|---|
//! | number, pointer, function | itself |
//! | complex | real, imaginary |
//! | vector | each row, as a 1-D vector |
//! | struct, array | those of each member |
//! | ranked memref | allocated, aligned, offset, sizes, strides |
//! | unranked memref | rank, address of a ranked one in memory |

use smallvec::SmallVec;

use super::layout_maps;
use crate::ir::{ArrayType, Layout, StructType, Type};
use crate::limits;
use crate::lir::{self, Scalar, Value};
use crate::target::{Isa, Target};

/// Where the numbers of a descriptor start, after its two pointers.
pub(super) const DESCRIPTOR_NUMBERS: i64 = 16;

/// A part, and its position in bytes.
#[derive(Clone, Copy)]
pub(crate) struct Leaf {
    pub ty: lir::Type,
    pub offset: u64,
}

/// Sizes saturate, so that one comparison with a limit catches any overflow.
#[derive(Clone, Copy)]
pub(crate) struct Layouts(pub Target);

impl Layouts {
    /// What a number or a pointer is in `lir`.
    pub fn scalar(self, ty: &Type) -> Scalar {
        match ty {
            Type::Index => self.0.index(),
            Type::Int(int) => Scalar::int(int.bits),
            Type::Float(format) => Scalar::Float(*format),
            _ => lir::Type::POINTER.scalar,
        }
    }

    /// What a number, or each row of a vector, is in `lir`.
    pub fn row(self, ty: &Type) -> lir::Type {
        self.scalar(ty.scalar()).times(if let Type::Vector(vector) = ty { vector.lanes() } else { 1 })
    }

    pub fn parts(self, ty: &Type) -> SmallVec<[lir::Type; 4]> {
        let mut parts = SmallVec::new();
        self.each_leaf(ty, 0, &mut |leaf| parts.push(leaf.ty));
        parts
    }

    pub fn parts_of_all<'t>(self, types: impl IntoIterator<Item = &'t Type>) -> Vec<lir::Type> {
        types.into_iter().flat_map(|ty| self.parts(ty)).collect()
    }

    pub fn leaves(self, ty: &Type) -> SmallVec<[Leaf; 4]> {
        let mut leaves = SmallVec::new();
        self.each_leaf(ty, 0, &mut |leaf| leaves.push(leaf));
        leaves
    }

    fn each_leaf(self, ty: &Type, start: u64, visit: &mut impl FnMut(Leaf)) {
        let mut run = |ty: lir::Type, first: u64, count: usize, step: u64| {
            (0..count as u64).for_each(|at| visit(Leaf { ty, offset: start + first + at * step }));
        };
        let index = self.0.index();
        match ty {
            Type::Complex(part) => run(self.row(part), 0, 2, self.size(part)),
            Type::Vector(vector) => run(self.row(ty), 0, vector.rows(), row_size(self.row(ty))),
            Type::MemRef(memref) => {
                run(lir::Type::POINTER, 0, 2, 8);
                run(index.into(), DESCRIPTOR_NUMBERS as u64, 1 + 2 * memref.rank(), index.bytes().into());
            }
            Type::UnrankedMemRef(_) => {
                run(index.into(), 0, 1, 0);
                run(lir::Type::POINTER, 8, 1, 0);
            }
            Type::Struct(ty) => {
                let fields = ty.fields.iter().zip(self.field_offsets(ty));
                fields.for_each(|(field, offset)| self.each_leaf(field, start + offset, visit));
            }
            Type::Array(array) if part_count(&array.element) > 0 => {
                let step = self.array_step(array);
                (0..array.length).for_each(|at| self.each_leaf(&array.element, start + at * step, visit));
            }
            Type::Array(_) => {}
            _ => run(self.row(ty), 0, 1, 0),
        }
    }

    /// Bytes from one value of the type to the next.
    pub fn size(self, ty: &Type) -> u64 {
        self.size_and_align(ty).0
    }

    pub fn align(self, ty: &Type) -> u64 {
        self.size_and_align(ty).1
    }

    fn size_and_align(self, ty: &Type) -> (u64, u64) {
        let at_most_8 = |bytes: u64| if self.0.isa == Isa::S390x && bytes == 16 { 8 } else { bytes };
        match ty {
            Type::Complex(part) => (2 * self.size(part), self.align(part)),
            Type::Vector(vector) => {
                let row = self.row(ty);
                let bytes = row_size(row);
                // LLVM's rule for s390x goes by the bits, and so misses a row that is padded to 16 bytes.
                let is_padded = u64::from(row.scalar.bits()) * row.lanes() as u64 != 8 * bytes;
                (bytes * vector.rows() as u64, if is_padded { bytes } else { at_most_8(bytes) })
            }
            Type::MemRef(memref) => (self.descriptor_size(memref.rank()), 8),
            Type::UnrankedMemRef(_) => (16, 8),
            Type::Struct(ty) => {
                let (_, end, align) = self.place_fields(ty);
                (round_up(end, align), align)
            }
            Type::Array(array) => {
                let (size, align) = self.size_and_align(&array.element);
                (array.stride.unwrap_or(size).saturating_mul(array.length), align)
            }
            _ if ty.is_long_float() => (16, at_most_8(16)),
            _ => {
                let bytes = self.scalar(ty).bytes().into();
                (bytes, at_most_8(bytes))
            }
        }
    }

    pub fn descriptor_size(self, rank: usize) -> u64 {
        round_up(DESCRIPTOR_NUMBERS as u64 + (1 + 2 * rank as u64) * u64::from(self.0.index().bytes()), 8)
    }

    pub fn array_step(self, array: &ArrayType) -> u64 {
        array.stride.unwrap_or_else(|| self.size(&array.element))
    }

    pub fn field_offsets(self, ty: &StructType) -> Vec<u64> {
        self.place_fields(ty).0
    }

    /// The offsets, the end of the last field, and the struct's alignment.
    fn place_fields(self, ty: &StructType) -> (Vec<u64>, u64, u64) {
        let (mut offsets, mut end, mut largest) = (Vec::new(), 0, 1);
        for (number, field) in ty.fields.iter().enumerate() {
            let (size, align) = self.size_and_align(field);
            let align = if ty.packed { 1 } else { align };
            let offset = ty.offsets.as_ref().map_or(round_up(end, align), |stated| stated[number]);
            offsets.push(offset);
            (end, largest) = (end.max(offset.saturating_add(size)), largest.max(align));
        }
        (offsets, end, largest)
    }

    /// Bytes in `sizes` elements, where unknown sizes count as one. `None` past the limit.
    pub fn static_bytes(self, element: &Type, sizes: impl IntoIterator<Item = Option<i64>>) -> Option<u64> {
        let bytes =
            sizes.into_iter().flatten().fold(self.size(element), |bytes, size| bytes.saturating_mul(size as u64));
        Some(bytes).filter(|&bytes| bytes <= limits::STATIC_BYTES)
    }

    /// What keeps memory from holding the type, as a noun phrase.
    pub fn obstacle_in_memory(self, ty: &Type) -> Option<String> {
        let fits_index = |number: i64| self.0.index_bits == 64 || i32::try_from(number).is_ok();
        let mut found = None;
        ty.contains(&mut |inner| {
            found = match inner {
                Type::Int(int) if (1..=limits::INTEGER_BITS).contains(&int.bits) => None,
                Type::Int(_)
                | Type::OtherFloat(..)
                | Type::Other(_)
                | Type::Tuple(_)
                | Type::Tensor(_)
                | Type::UnrankedTensor(_) => Some(format!("the type `{inner}`")),
                Type::Complex(part) if part.is_small_float() => Some(format!("the type `{inner}`")),
                Type::Pointer(pointer) if self.is_special_space(&pointer.space) => {
                    Some(format!("`{inner}`, which on this target is no plain 64-bit address"))
                }
                Type::MemRef(memref)
                    if let Layout::Map(map) = &memref.layout
                        && let Some(why) = layout_maps::obstacle(memref, map) =>
                {
                    Some(format!("`{inner}`, whose layout {why}"))
                }
                Type::MemRef(memref) => {
                    let strides = memref.strides().into_iter().flat_map(|at| at.strides.into_iter().chain([at.offset]));
                    let fits = memref.shape.iter().copied().chain(strides).flatten().all(fits_index);
                    (!fits).then(|| format!("`{inner}`, which is too large for an index of 32 bits"))
                }
                _ => None,
            };
            found.is_some()
        });
        found
    }

    /// What keeps the type from being given room, which even a float that we cannot compute with may take.
    pub fn obstacle_to_room(self, ty: &Type) -> Option<String> {
        match ty {
            _ if ty.is_long_float() => None,
            Type::Struct(ty) => ty.fields.iter().find_map(|field| self.obstacle_to_room(field)),
            Type::Array(array) => self.obstacle_to_room(&array.element),
            _ => self.obstacle_in_memory(ty),
        }
    }

    /// Whether LLVM takes addresses in the space to be offsets in a segment, or to have 32 bits.
    fn is_special_space(self, space: &str) -> bool {
        match space {
            "256" | "257" | "258" => self.0.isa == Isa::X86_64,
            "270" | "271" => matches!(self.0.isa, Isa::X86_64 | Isa::Aarch64),
            _ => false,
        }
    }

    /// What keeps a value from having the type, as a noun phrase.
    pub fn obstacle(self, ty: &Type) -> Option<String> {
        const LARGEST_VALUE: u64 = 1 << 30;
        self.obstacle_in_memory(ty).or_else(|| {
            let is_aggregate = matches!(ty, Type::Struct(_) | Type::Array(_));
            (is_aggregate && (part_count(ty) > limits::AGGREGATE_PARTS || self.size(ty) > LARGEST_VALUE))
                .then(|| format!("a value of type `{ty}`, which has over {} parts or 1 GiB", limits::AGGREGATE_PARTS))
        })
    }
}

pub(crate) fn part_count(ty: &Type) -> u64 {
    match ty {
        Type::Complex(_) | Type::UnrankedMemRef(_) => 2,
        Type::Vector(vector) => vector.rows() as u64,
        Type::MemRef(memref) => 3 + 2 * memref.rank() as u64,
        Type::Struct(ty) => ty.fields.iter().map(part_count).fold(0, u64::saturating_add),
        Type::Array(array) => part_count(&array.element).saturating_mul(array.length),
        _ => 1,
    }
}

/// Takes the parts of one value of type `ty` off the front of `parts`.
pub(super) fn take_parts<'p>(parts: &mut &'p [Value], ty: &Type) -> &'p [Value] {
    let (own, rest) = parts.split_at(part_count(ty) as usize);
    *parts = rest;
    own
}

/// LLVM packs a vector's lanes bit to bit, and pads the whole to a power of two.
fn row_size(row: lir::Type) -> u64 {
    (u64::from(row.scalar.bits()) * row.lanes() as u64).div_ceil(8).next_power_of_two()
}

fn round_up(bytes: u64, align: u64) -> u64 {
    bytes.checked_next_multiple_of(align).unwrap_or(u64::MAX)
}
