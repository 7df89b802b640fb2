//! `vector.type_cast`, which moves dimensions between a memref and its element.
//!
//! A vector in memory has its lanes bit to bit and its rows padded, so it may not lie as the same scalars do. No
//! descriptor can say that. The accesses of such a cast go to its source instead, and any other use is refused.

use super::grid::split_rows;
use super::shape_of;
use super::tile::{Direction, Tile};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::families::parse_cast;
use crate::ir::{OpRef, Strides, Type, ValueRef};
use crate::lir::{Value, Values};
use crate::lower::{Cx, View};

pub(super) const OPS: &[OpDef] = &[OpDef::custom(TYPE_CAST, parse_cast, verify, lower)];

const TYPE_CAST: &str = "vector.type_cast";

/// The ops that ask `scalars_behind` about their memref, or need nothing of its cells.
const AWARE_USERS: &[&str] = &[
    "affine.load",
    "affine.store",
    "memref.dealloc",
    "memref.dim",
    "memref.load",
    "memref.store",
    "vector.load",
    "vector.store",
    "vector.transfer_read",
    "vector.transfer_write",
    TYPE_CAST,
];

/// The dimensions of a memref and then those of its element, and the numbers in that.
fn unnested(value: ValueRef<'_>) -> Result<(Vec<i64>, &Type)> {
    let (op, memref) = (value.op, value.memref_type()?);
    let sizes: Option<Vec<_>> = memref.shape.iter().copied().collect();
    let sizes = sizes.ok_or_else(|| value.mistyped("a memref of static shape"))?;
    op.require(memref.strides() == Some(Strides::row_major(&memref.shape)), "needs row-major memrefs with no offset")?;
    Ok(([&sizes, shape_of(&memref.element)].concat(), memref.element.scalar()))
}

fn verify(op: OpRef<'_>) -> Result<()> {
    let ([source], result) = (op.fixed_operands()?, op.result()?);
    let ((from_shape, from), (to_shape, to)) = (unnested(source)?, unnested(result)?);
    op.require(source.memref_type()?.space == result.memref_type()?.space, "cannot change the memory space")?;
    op.require(from == to, format_args!("cannot turn `{from}` into `{to}`"))?;
    op.require(from_shape == to_shape, "can only move dimensions between the memref and its element")
}

fn lower(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let result = op.result()?;
    let origin = origin(result);
    if lies_as_scalars(cx, origin) != lies_as_scalars(cx, result) {
        let mut misuse = (!lies_as_scalars(cx, origin)).then_some(op);
        op.parent().unwrap_or(op).walk(&mut |user| misuse = misuse.or(misuses(user, result).then_some(user)));
        if let Some(user) = misuse {
            let (from, to) = (origin.ty(), result.ty());
            return Err(user.unsupported(format!("this use of `{from}` as `{to}`, whose elements lie differently")));
        }
    }
    let (source, memref) = (cx.view(op.operand(0)?)?, result.memref_type()?);
    let sizes = cx.sizes(&memref.shape, &[]);
    let view = View::row_major(&mut cx.b, &memref.element, (source.allocated, source.aligned), &sizes);
    cx.define_view(result, &view)
}

fn misuses(user: OpRef<'_>, memref: ValueRef<'_>) -> bool {
    let operands = &user.data().operands;
    let is_stored = user.verb() == "store" && operands[0] == memref.id;
    operands.contains(&memref.id) && (is_stored || !AWARE_USERS.contains(&user.name()))
}

/// The memref from before any number of these casts.
fn origin(mut memref: ValueRef<'_>) -> ValueRef<'_> {
    while let Some(cast) = memref.defining_op().filter(|op| op.name() == TYPE_CAST) {
        memref.id = cast.data().operands[0];
    }
    memref
}

/// Whether each lane in a memref is where a memref of its scalars would have it.
fn lies_as_scalars(cx: &Cx<'_>, memref: ValueRef<'_>) -> bool {
    let Ok((shape, scalar)) = unnested(memref) else { return true };
    let Some(element @ Type::Vector(vector)) = memref.ty().element() else { return true };
    let lane = cx.layouts.scalar(scalar);
    let fills_bytes = lane.bits() == lane.bytes() * 8 || vector.lanes() == 1;
    let is_one_row = split_rows(&shape).0.iter().all(|&size| size == 1);
    let has_gaps = cx.layouts.size(element) != vector.element_count() as u64 * cx.layouts.size(scalar);
    fills_bytes && (is_one_row || !has_gaps)
}

/// The memref that has to be accessed in place of `memref`, if that is a cast whose vectors do not lie as they should.
pub(super) fn scalars_behind<'a>(cx: &Cx<'_>, memref: ValueRef<'a>) -> Option<ValueRef<'a>> {
    let origin = origin(memref);
    (origin.id != memref.id && lies_as_scalars(cx, origin) && !lies_as_scalars(cx, memref)).then_some(origin)
}

impl Cx<'_> {
    /// The parts of one element of a memref, which may be the result of a `vector.type_cast`.
    pub fn read_element(&mut self, memref: ValueRef<'_>, indices: &[Value]) -> Result<Values> {
        let Some(tile) = tile_behind(self, memref, indices)? else {
            return self.any_view(memref).map(|view| self.read(&view, indices));
        };
        let zeros = self.zeros(memref.element_type()?);
        tile.transfer(self, Direction::Read, &zeros)
    }

    pub fn write_element(&mut self, memref: ValueRef<'_>, indices: &[Value], parts: &[Value]) -> Result<()> {
        let Some(tile) = tile_behind(self, memref, indices)? else {
            return self.any_view(memref).map(|view| self.write(&view, indices, parts));
        };
        tile.transfer(self, Direction::Write, parts).map(drop)
    }
}

fn tile_behind(cx: &mut Cx<'_>, memref: ValueRef<'_>, indices: &[Value]) -> Result<Option<Tile>> {
    let Some(scalars) = scalars_behind(cx, memref) else { return Ok(None) };
    let view = cx.view(scalars)?;
    let mut start = Values::from_slice(indices);
    start.resize(view.rank(), cx.b.i64(0));
    let axes = (indices.len()..view.rank()).collect();
    Ok(Some(Tile::new(cx, view, start, axes, shape_of(memref.element_type()?))))
}
