//! `llvm.load.relative`, and the tables that Clang makes for it of a `switch` that picks an address.
//!
//! An entry is the distance from the table to an address, in 32 bits. Data has no relocation for that here, so such a
//! table holds the addresses themselves, and nothing but the intrinsic may read it.

use super::{pointer_type, verify_types};
use crate::diagnostics::Result;
use crate::ir::{Attr, OpRef, Type, ValueRef};
use crate::lir::{self, Access, Linkage, Op, Scalar};
use crate::lower::{Cx, declared_linkage};

/// The address that each entry of `global` leads to, if it is such a table and no other object sees it.
pub(super) fn targets(global: OpRef<'_>) -> Option<Vec<ValueRef<'_>>> {
    let Type::Array(array) = global.attr("global_type")?.as_type()? else { return None };
    if array.element != Type::I32 || declared_linkage(global) != Linkage::Local {
        return None;
    }
    let mut table = global.regions().next()?.entry()?.last_op()?.operand(0).ok()?;
    let mut targets = Vec::new();
    for position in (0..array.length).rev() {
        let insert = made_by(table, "llvm.insertvalue")?;
        let distance = operand_of(insert.operand(1).ok()?, "llvm.trunc")?;
        let ends = made_by(distance, "llvm.sub")?.fixed_operands().ok()?;
        let [target, start] = ends.map(|end| operand_of(end, "llvm.ptrtoint"));
        if insert.ints_attr("position").ok()? != [position as i64] || global_at(start?)?.id != global.id {
            return None;
        }
        targets.push(target?);
        table = insert.operand(0).ok()?;
    }
    targets.reverse();
    Some(targets).filter(|targets| !targets.is_empty())
}

fn made_by<'a>(value: ValueRef<'a>, name: &str) -> Option<OpRef<'a>> {
    value.defining_op().filter(|op| op.name() == name)
}

fn operand_of<'a>(value: ValueRef<'a>, name: &str) -> Option<ValueRef<'a>> {
    made_by(value, name)?.operand(0).ok()
}

fn global_at(address: ValueRef<'_>) -> Option<OpRef<'_>> {
    made_by(address, "llvm.mlir.addressof")?.referenced("global_name").ok()
}

/// Refuses any other use of `address`, if it is that of such a table.
pub(super) fn refuse_other_readers(address: ValueRef<'_>) -> Result<()> {
    let Some((table, holder)) = global_at(address).zip(address.op.parent()) else { return Ok(()) };
    if table.id == holder.id || targets(table).is_none() {
        return Ok(());
    }
    let is_load =
        |op: OpRef<'_>| op.attr("intrin").and_then(Attr::as_str).is_some_and(|name| name.contains("load.relative"));
    let mut other = None;
    holder.walk(&mut |op| other = other.or((op.data().operands.contains(&address.id) && !is_load(op)).then_some(op)));
    other.map_or(Ok(()), |op| Err(op.unsupported("this use of a table of relative addresses")))
}

pub(super) fn verify_load(op: OpRef<'_>) -> Result<()> {
    let [table, offset] = op.fixed_operands()?;
    verify_types(op).and(pointer_type(table))?;
    offset.expect_that(Type::is_int, "an integer").and(op.expect_result(table.ty()))
}

pub(super) fn lower_load(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let holds_addresses = global_at(op.operand(0)?).and_then(targets).is_some();
    let (table, offset, b) = (cx.one(op.operand(0)?), cx.one(op.operand(1)?), &mut cx.b);
    let offset = b.resize(offset, Scalar::I64, true);
    let offset = b.with(Op::Mul, offset, if holds_addresses { 2 } else { 1 });
    let entry = Access::raw(b.offset(table, offset), 0);
    let address = if holds_addresses {
        b.load(lir::Type::POINTER, entry)
    } else {
        let distance = b.load(lir::Type::I32, entry);
        let distance = b.resize(distance, Scalar::I64, true);
        b.offset(table, distance)
    };
    cx.define_results(op, &[address])
}
