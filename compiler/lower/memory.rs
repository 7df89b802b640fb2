//! Loads and stores of whole values, in LLVM's layout.

use super::Cx;
use crate::ir::Type;
use crate::lir::{self, Access, Op, Scalar, Value, Values};

impl Cx<'_> {
    pub fn load(&mut self, ty: &Type, from: &Access) -> Values {
        self.layouts.leaves(ty).iter().map(|leaf| self.load_row(leaf.ty, from.plus(leaf.offset))).collect()
    }

    pub fn store(&mut self, ty: &Type, parts: &[Value], to: &Access) {
        for (leaf, &part) in self.layouts.leaves(ty).iter().zip(parts) {
            self.fresh.remove(&part);
            self.store_row(part, to.plus(leaf.offset));
        }
    }

    /// Loads a number, or a 1-D vector whose lanes lie bit to bit.
    pub fn load_row(&mut self, ty: lir::Type, from: Access) -> Value {
        let Some(bytes) = packed_form(ty) else { return self.b.load(ty, from) };
        let packed = self.b.load(bytes, from);
        self.regroup_bits(packed, ty)
    }

    pub fn store_row(&mut self, row: Value, to: Access) {
        let stored = self.stored_form(row);
        self.b.store(stored, to);
    }

    /// The lanes of whole bytes that hold `row` in memory.
    pub fn stored_form(&mut self, row: Value) -> Value {
        packed_form(self.b.ty(row)).map_or(row, |bytes| self.regroup_bits(row, bytes))
    }

    /// The bits of `row` in lanes of another width, as if both were one long integer. In that
    /// integer lane 0 is the lowest part, or on a big-endian target the highest. Any bits to spare
    /// are its highest, and are dropped or zero.
    pub fn regroup_bits(&mut self, row: Value, to: lir::Type) -> Value {
        let (row, big_endian) = (self.b.bits_of(row), self.layouts.0.is_big_endian());
        let (old, new) = (self.b.ty(row).scalar.bits() as usize, to.scalar.bits() as usize);
        if old == new && self.b.ty(row).lanes == to.lanes {
            return self.b.convert(Op::Bitcast, row, to.scalar);
        }
        let (mut sources, wide) = (self.b.scalars(row), Scalar::int(old.max(new) as u32).container());
        if big_endian {
            sources.reverse();
        }
        let lane = |at: usize| {
            let mut bits = self.b.zero(wide.into());
            let overlapping = sources.iter().enumerate().take(((at + 1) * new).div_ceil(old)).skip(at * new / old);
            for (number, &source) in overlapping {
                let (source, shift) = (self.b.resize(source, wide, false), (number * old) as i64 - (at * new) as i64);
                let moved = self.b.with(if shift < 0 { Op::ShrU } else { Op::Shl }, source, shift.abs());
                bits = self.b.or(bits, moved);
            }
            self.b.resize(bits, to.as_int().scalar, false)
        };
        let mut lanes: Vec<_> = (0..to.lanes()).map(lane).collect();
        if big_endian {
            lanes.reverse();
        }
        let ints = self.b.vector(&lanes);
        self.b.convert(Op::Bitcast, ints, to.scalar)
    }
}

/// The lanes that hold a vector in memory, unless its own do.
fn packed_form(ty: lir::Type) -> Option<lir::Type> {
    let bits = ty.scalar.bits();
    if !ty.is_vector() || bits == ty.scalar.bytes() * 8 {
        return None;
    }
    let bytes = (bits as usize * ty.lanes()).div_ceil(8);
    let fits = |width: &usize| bytes.is_multiple_of(*width) && bytes / width <= u16::MAX.into();
    // A vector too long for any of these would have been over the limit on elements.
    let width = [1, 2, 4, 8].into_iter().find(fits).unwrap_or(8);
    Some(Scalar::int(width as u32 * 8).times(bytes.div_ceil(width)))
}
