//! The bytes and addresses that a global starts with.
//!
//! An aggregate is written member by member where it lies, and is held as a value only if another op
//! reads it. So a long chain of inserts takes linear time, and the limit on parts does not apply.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::aggregates::{member_offset, members};
use super::constants::{innermost, is_blank, parts_of};
use super::expect_storable;
use crate::diagnostics::Result;
use crate::ir::{ArrayType, Attr, BlockRef, ElementData, Family, OpRef, Type, ValueId, ValueRef};
use crate::limits;
use crate::lir::{Data, Expr, Op, Pointer, Recipe, Value};
use crate::lower::{Cx, Layouts, recipe_of};

/// The contents that `value` spells, or zeros.
pub fn data_of_attr(cx: &mut Cx<'_>, op: OpRef<'_>, value: Option<&Attr>, ty: &Type) -> Result<Data> {
    let mut image = Image::new(cx, op, ty)?;
    if let Some(value) = value {
        if let Some(recipe) = whole_recipe(cx, op, value, ty)? {
            return Ok(Data { recipe, ..image.data });
        }
        image.attr(cx, value, ty, 0)?;
    }
    image.finish()
}

/// The contents that an initializer returns.
pub(super) fn data_of_block(cx: &mut Cx<'_>, block: BlockRef<'_>, ty: &Type) -> Result<Data> {
    let mut image = Image::new(cx, block.op, ty)?;
    expect_pure(block)?;
    ops_to_lower(block).into_iter().try_for_each(|op| cx.op(op))?;
    let mut layers = Layers::default();
    layers.add(cx.layouts, block.terminator("llvm.return")?.operand(0)?, 0)?;
    layers.newest_first.into_iter().rev().try_for_each(|(value, start)| image.value(cx, value, start))?;
    image.finish()
}

/// A list of `addresses` that an initializer computes.
pub(super) fn data_of_addresses(cx: &mut Cx<'_>, block: BlockRef<'_>, addresses: &[ValueRef<'_>]) -> Result<Data> {
    let (length, element) = (addresses.len() as u64, Type::llvm_pointer(None));
    let ty = Type::Array(Arc::new(ArrayType { family: Family::Llvm, length, element, stride: None }));
    let mut image = Image::new(cx, block.op, &ty)?;
    expect_pure(block)?;
    ops_to_lower(block).into_iter().try_for_each(|op| cx.op(op))?;
    (0..).zip(addresses).try_for_each(|(number, &address)| image.value(cx, address, 8 * number))?;
    image.finish()
}

pub(super) fn expect_pure(initializer: BlockRef<'_>) -> Result<()> {
    let other = initializer.ops().find(|&op| !is_pure(op) && op.name() != "llvm.return");
    other.map_or(Ok(()), |op| Err(op.invalid("cannot be part of an initializer")))
}

fn is_pure(op: OpRef<'_>) -> bool {
    const EFFECTS: &[&str] = &["call", "load", "alloca", "atomicrmw", "cmpxchg", "intr.masked.", "intr.stacksave"];
    let has_effects = |name: &str| EFFECTS.iter().any(|start| name.starts_with(start));
    op.result().is_ok() && op.name().strip_prefix("llvm.").is_some_and(|name| !has_effects(name))
}

/// Those that are not written in place, and all that they depend on.
fn ops_to_lower(block: BlockRef<'_>) -> Vec<OpRef<'_>> {
    let (mut ops, mut used) = (Vec::new(), FxHashSet::default());
    for op in block.ops().rev().skip(1) {
        if !is_written_in_place(op) || op.result().is_ok_and(|result| used.contains(&result.id)) {
            used.extend(op.data().operands.iter().copied());
            ops.push(op);
        }
    }
    ops.reverse();
    ops
}

fn is_written_in_place(op: OpRef<'_>) -> bool {
    let is_aggregate = |result: ValueRef<'_>| matches!(result.ty(), Type::Array(_) | Type::Struct(_));
    op.result().is_ok_and(|result| is_aggregate(result) || result.ty().is_long_float())
        && (op.name() == "llvm.insertvalue" || op.name().starts_with("llvm.mlir."))
}

/// The values that inserts have laid over each other, each with its position in bytes.
#[derive(Default)]
struct Layers<'a> {
    newest_first: Vec<(ValueRef<'a>, u64)>,
    /// A value hides any older copy of itself in the same place.
    seen: FxHashSet<(ValueId, u64)>,
}

impl<'a> Layers<'a> {
    fn add(&mut self, layouts: Layouts, mut value: ValueRef<'a>, start: u64) -> Result<()> {
        while self.seen.insert((value.id, start)) {
            let Some(insert) = value.defining_op().filter(|op| op.name() == "llvm.insertvalue") else {
                self.newest_first.push((value, start));
                break;
            };
            let offset = member_offset(layouts, value.ty(), &insert.ints_attr("position")?);
            self.add(layouts, insert.operand(1)?, start + offset)?;
            value = insert.operand(0)?;
        }
        Ok(())
    }
}

/// A recipe for all of `value`, where its numbers lie in memory as they do in a buffer.
fn whole_recipe(cx: &Cx<'_>, op: OpRef<'_>, value: &Attr, ty: &Type) -> Result<Option<Recipe>> {
    Ok(match value {
        Attr::String(text) => Some(Recipe::Bytes(Arc::new(text.to_vec()))),
        Attr::Float(0, _) => Some(Recipe::Zeros),
        Attr::Elements(elements) if elements.element().is_long_float() => {
            matches!(&elements.data, ElementData::Splat(one) if one.iter().all(|&byte| byte == 0))
                .then_some(Recipe::Zeros)
        }
        Attr::Elements(elements) => {
            let own = elements.element();
            let is_dense = elements.count.checked_mul(cx.layouts.size(own)) == Some(cx.layouts.size(ty));
            let is_alike = own.bits().is_none_or(|bits| u64::from(bits) == 8 * cx.layouts.size(own))
                || !matches!(innermost(ty).0, Type::Vector(_));
            (is_dense && is_alike).then(|| recipe_of(cx.layouts, op, elements)).transpose()?
        }
        _ => is_blank(value).then_some(Recipe::Zeros),
    })
}

struct Image<'a> {
    global: OpRef<'a>,
    data: Data,
    /// Up to the last byte that was written.
    bytes: Vec<u8>,
    pointers: BTreeMap<u64, Pointer>,
}

impl<'a> Image<'a> {
    fn new(cx: &Cx<'_>, global: OpRef<'a>, ty: &Type) -> Result<Self> {
        expect_storable(cx, global, ty)?;
        let too_large = || global.unsupported(format!("a global of over {} bytes", limits::STATIC_BYTES));
        let data =
            Data::constant(cx.layouts.static_bytes(ty, []).ok_or_else(too_large)?, cx.layouts.align(ty), Recipe::Zeros);
        Ok(Self { global, data, bytes: Vec::new(), pointers: BTreeMap::new() })
    }

    fn finish(mut self) -> Result<Data> {
        if !self.bytes.is_empty() {
            self.bytes.resize(self.data.bytes as usize, 0);
            self.data.recipe = Recipe::Bytes(Arc::new(self.bytes));
        }
        Ok(Data { pointers: self.pointers.into_values().collect(), ..self.data })
    }

    fn clear(&mut self, start: u64, length: u64) {
        let written = self.bytes.len() as u64;
        self.bytes[start.min(written) as usize..(start + length).min(written) as usize].fill(0);
        self.pointers.extract_if(start..start + length, |_, _| true).for_each(drop);
    }

    fn write(&mut self, start: u64, bytes: &[u8]) -> Result<()> {
        if self.data.bytes > limits::INITIALIZED_BYTES {
            let what = format!("over {} bytes of data that are not zero", limits::INITIALIZED_BYTES);
            return Err(self.global.unsupported(what));
        }
        let range = start as usize..start as usize + bytes.len();
        self.bytes.resize(self.bytes.len().max(range.end), 0);
        self.bytes[range].copy_from_slice(bytes);
        Ok(())
    }

    fn value(&mut self, cx: &mut Cx<'_>, value: ValueRef<'_>, start: u64) -> Result<()> {
        let ty = value.ty();
        self.clear(start, cx.layouts.size(ty));
        match value.defining_op().filter(|&op| is_written_in_place(op)) {
            Some(op) => op.attr("value").map_or(Ok(()), |value| self.attr(cx, value, ty, start)),
            None => self.parts(cx, &cx.get(value), ty, start),
        }
    }

    fn attr(&mut self, cx: &mut Cx<'_>, value: &Attr, ty: &Type, start: u64) -> Result<()> {
        if let Attr::Array(items) = value {
            let offsets = match ty {
                Type::Struct(ty) => cx.layouts.field_offsets(ty),
                _ => (0..items.len() as i64).map(|number| member_offset(cx.layouts, ty, &[number])).collect(),
            };
            let mut placed = items.iter().zip(members(ty)).zip(offsets);
            return placed.try_for_each(|((item, member), offset)| self.attr(cx, item, member, start + offset));
        }
        match whole_recipe(cx, self.global, value, ty)? {
            Some(Recipe::Zeros) => Ok(()),
            Some(recipe) => {
                self.write(start, &Data::constant(cx.layouts.size(ty), 1, recipe).contents(self.global.module.source))
            }
            None => {
                cx.expect_supported(self.global, ty)?;
                let parts = parts_of(cx, self.global, value, ty)?;
                self.parts(cx, &parts, ty, start)
            }
        }
    }

    fn parts(&mut self, cx: &mut Cx<'_>, parts: &[Value], ty: &Type, start: u64) -> Result<()> {
        for (leaf, &part) in cx.layouts.leaves(ty).iter().zip(parts) {
            let stored = cx.stored_form(part);
            let step = u64::from(cx.b.ty(stored).scalar.bytes());
            for (number, lane) in (0..).zip(cx.b.scalars(stored)) {
                self.scalar(cx, lane, start + leaf.offset + number * step)?;
            }
        }
        Ok(())
    }

    /// A number, or an address plus a number.
    fn scalar(&mut self, cx: &Cx<'_>, value: Value, at: u64) -> Result<()> {
        if let Some(bits) = cx.b.bits(value) {
            let used = cx.b.ty(value).scalar.bits().div_ceil(8) as usize;
            let (little, big) = (bits.to_le_bytes(), bits.to_be_bytes());
            let bytes = if cx.layouts.0.is_big_endian() { &big[16 - used..] } else { &little[..used] };
            return if bits == 0 { Ok(()) } else { self.write(at, bytes) };
        }
        let (mut base, mut addend) = (value, 0_i64);
        while let Some((Op::Offset | Op::Add, &[inner, bytes])) = cx.b.applied(base)
            && let Some(bytes) = cx.b.signed(bytes)
        {
            (base, addend) = (inner, addend.wrapping_add(bytes));
        }
        let Some(Expr::Address(target)) = cx.b.expr(base) else {
            return Err(self.global.unsupported("an initializer that gives more than numbers and addresses"));
        };
        self.pointers.insert(at, Pointer { at, target: target.clone(), addend });
        self.write(at, &[0; 8])
    }
}
