//! The bufferization dialect: the passages between tensors and memrefs.

use super::OpDef;
use super::families::{expect_shape, parse_cast, parse_sole_operand};
use super::memref::casts::lower_cast;
use super::memref::copy::{copy_unranked, lower_copy, lower_copy_apart};
use super::memref::{view_at_rank, view_of_rank};
use super::tensor::{MEASURES, allocate_shape, expect_element, expect_tensor, verify_sizes};
use crate::bufferize::{Cells, Destination, Effect, OnTensors};
use crate::diagnostics::{Fault, Result};
use crate::ir::{Attr, Extent, Layout, MemRefType, OpRef, SCOPED_CLONE, Strides, Type, ValueRef};
use crate::limits;
use crate::lir::{Build, IntCond, Value, Values};
use crate::lower::{Cx, Lower, View};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("bufferization.alloc_tensor", parse_alloc, verify_alloc, lower_alloc)
        .on_tensors(OnTensors::Has(alloc_effect)),
    // Every tensor is freed after its last use anyway.
    OpDef::new(
        "bufferization.dealloc_tensor",
        |p, draft| parse_sole_operand(p, draft).map(drop),
        verify_dealloc_tensor,
        Lower::Nothing,
    )
    .on_tensors(MEASURES),
    OpDef::custom("bufferization.to_tensor", parse_to_tensor, verify_to_tensor, lower_clone)
        .formerly(&["memref.tensor_load", "tensor_load"])
        .on_tensors(OnTensors::Has(to_tensor_effect)),
    OpDef::custom("bufferization.to_buffer", parse_to_buffer, verify_to_buffer, lower_cast)
        .formerly(&["bufferization.to_memref", "memref.buffer_cast", "tensor_to_memref"])
        .on_tensors(OnTensors::Has(to_buffer_effect)),
    OpDef::custom("bufferization.materialize_in_destination", parse_materialize, verify_materialize, lower_materialize)
        .formerly(&["memref.tensor_store", "tensor_store"])
        .on_tensors(OnTensors::Has(materialize_effect)),
    OpDef::custom("bufferization.clone", parse_cast, verify_clone, lower_clone).formerly(&["memref.clone"]),
    OpDef::custom("bufferization.dealloc", parse_dealloc, verify_dealloc, lower_dealloc),
];

fn expect_memref(value: ValueRef<'_>) -> Result<()> {
    value.expect_that(Type::is_memref, "a memref")
}

fn expect_alike(value: ValueRef<'_>, like: ValueRef<'_>) -> Result<()> {
    expect_element(value, like).and_then(|()| expect_shape(value, like))
}

fn parse_keywords(p: &mut Parser<'_>, draft: &mut Draft, keywords: &[&'static str]) {
    keywords.iter().filter(|keyword| p.eat(keyword)).for_each(|&keyword| draft.attrs.set(keyword, Attr::Unit));
}

/// The tensor that older forms imply by the type of a memref.
fn tensor_like(draft: &Draft, memref: &Type) -> Result<Type> {
    match memref {
        Type::MemRef(ty) => Ok(Type::tensor(&*ty.shape, ty.element.clone())),
        Type::UnrankedMemRef(ty) => Ok(Type::UnrankedTensor(ty.element.clone().into())),
        _ => Err(Fault::invalid(draft.place, format!("`{}` needs a memref, found `{memref}`", draft.syntax.name))),
    }
}

/// Refuses a memref that a new buffer cannot be.
fn expect_row_major(memref: ValueRef<'_>) -> Result<()> {
    let Type::MemRef(ty) = memref.ty() else { return Ok(()) };
    let fields = |layout: Strides| layout.strides.into_iter().chain([layout.offset]);
    let is_implied = |(stated, own): (Extent, Extent)| stated.is_none() || stated == own;
    match ty.strides().is_some_and(|layout| fields(layout).zip(fields(Strides::row_major(&ty.shape))).all(is_implied)) {
        true => Ok(()),
        false => Err(memref.op.unsupported(format!("a new buffer with the layout of `{}`", memref.ty()))),
    }
}

/// `(%size) copy(%tensor) size_hint = %count {attributes} : type`
fn parse_alloc(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let sizes = p.list("(", ")", Parser::operand)?;
    let copy = p.eat("copy").then(|| p.between("(", ")", Parser::operand)).transpose()?;
    let hint = p.eat("size_hint").then(|| p.expect("=").and_then(|()| p.operand())).transpose()?;
    draft.set_segments([sizes.len(), copy.iter().len(), hint.iter().len()]);
    let ty = p.attrs_and_type(draft)?;
    p.push_operands(draft, &sizes, &Type::Index)?;
    p.push_operands(draft, copy.as_slice(), &ty)?;
    draft.results.push(ty);
    p.push_operands(draft, hint.as_slice(), &Type::Index)
}

fn verify_alloc(op: OpRef<'_>) -> Result<()> {
    let [sizes, copy, hint] = op.segments()?;
    op.expect_indices(&hint, hint.len().min(1))?;
    if copy.is_empty() {
        return verify_sizes(op, &sizes);
    }
    op.require(sizes.is_empty(), "takes no sizes beside `copy`")?;
    expect_tensor(op.result()?)?;
    op.expect_types("copy", &copy, [op.result()?.ty()])
}

fn alloc_effect(op: OpRef<'_>) -> Result<Effect> {
    op.segments().map(|[_, copy, _]| if copy.is_empty() { Effect::Reserves } else { Effect::Creates })
}

fn lower_alloc(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let [sizes, copy, _] = op.segments()?;
    if copy.is_empty() { allocate_shape(cx, op, &sizes).map(drop) } else { lower_clone(cx, op) }
}

fn verify_dealloc_tensor(op: OpRef<'_>) -> Result<()> {
    let [tensor] = op.fixed_operands()?;
    expect_tensor(tensor).and_then(|()| op.expect_no_results())
}

/// `%memref restrict writable {attributes} : type to type`. Before MLIR 20 the second type was implied.
fn parse_to_tensor(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let memref = p.operand()?;
    parse_keywords(p, draft, &["restrict", "writable"]);
    let from = p.attrs_and_type(draft)?;
    let to = if p.eat("to") { p.ty()? } else { tensor_like(draft, &from)? };
    draft.results.push(to);
    p.push_operands(draft, &[memref], &from)
}

fn verify_to_tensor(op: OpRef<'_>) -> Result<()> {
    let ([memref], tensor) = (op.fixed_operands()?, op.result()?);
    verify_passage(tensor, memref)
}

fn verify_passage(tensor: ValueRef<'_>, memref: ValueRef<'_>) -> Result<()> {
    expect_tensor(tensor).and(expect_memref(memref)).and_then(|()| expect_alike(memref, tensor))?;
    let complaint = format_args!("needs one shape, found `{}` and `{}`", tensor.ty(), memref.ty());
    tensor.op.require(tensor.ty().shape() == memref.ty().shape(), complaint)
}

/// Without `restrict` other tensors may have the same cells, or the memref may change, so the tensor is a copy.
fn to_tensor_effect(op: OpRef<'_>) -> Result<Effect> {
    Ok(if op.has_attr("restrict") { Effect::Borrows { writable: op.has_attr("writable") } } else { Effect::Creates })
}

/// `%tensor read_only {attributes} : type to type`. Before MLIR 20 the first type was implied.
fn parse_to_buffer(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let tensor = p.operand()?;
    parse_keywords(p, draft, &["read_only"]);
    let first = p.attrs_and_type(draft)?;
    let (from, to) = if p.eat("to") { (first, p.ty()?) } else { (tensor_like(draft, &first)?, first) };
    draft.results.push(to);
    p.push_operands(draft, &[tensor], &from)
}

fn verify_to_buffer(op: OpRef<'_>) -> Result<()> {
    let ([tensor], memref) = (op.fixed_operands()?, op.result()?);
    verify_passage(tensor, memref)
}

fn to_buffer_effect(op: OpRef<'_>) -> Result<Effect> {
    let is_open = |layout: &Strides| layout.strides.iter().chain([&layout.offset]).all(Option::is_none);
    let needs = match op.result()?.memref_type() {
        Ok(MemRefType { layout: Layout::Strided(layout), .. }) if is_open(layout) => Cells::Strided,
        Ok(_) => expect_row_major(op.result()?).map(|()| Cells::RowMajor)?,
        Err(_) => Cells::Strided,
    };
    Ok(Effect::Lends { needs, writable: !op.has_attr("read_only") })
}

/// `%source in restrict writable %dest {attributes} : (types) -> type`, or the older `%source, %memref : type`
fn parse_materialize(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    if draft.old_name {
        let (operands, to) = (p.fixed_operands::<2>()?, p.attrs_and_type(draft)?);
        draft.attrs.set("writable", Attr::Unit);
        return p.push_typed_operands(draft, &operands, &[tensor_like(draft, &to)?, to]);
    }
    let source = p.operand()?;
    p.expect("in")?;
    parse_keywords(p, draft, &["restrict", "writable"]);
    let dest = p.operand()?;
    p.attrs_and_functional_type(draft, &[source, dest])
}

fn verify_materialize(op: OpRef<'_>) -> Result<()> {
    let [source, dest] = op.fixed_operands()?;
    expect_tensor(source)?;
    if dest.ty().is_memref() {
        op.expect_no_results()?;
        op.require(op.has_attr("writable"), "needs `writable` with a memref")?;
    } else {
        expect_tensor(dest).and_then(|()| op.expect_result(dest.ty()))?;
        op.require(!op.has_attr("writable") && !op.has_attr("restrict"), "takes no keywords with a tensor")?;
    }
    op.require(source.ty().shape().is_some() == dest.ty().shape().is_some(), "needs two ranks, or none")?;
    expect_alike(dest, source)
}

fn materialize_effect(op: OpRef<'_>) -> Result<Effect> {
    // Only a copy has the shape of an unranked tensor.
    let is_read = op.operand(1)?.ty().shape().is_none();
    Ok(Effect::writes(op, Destination { is_read, alongside: vec![0], ..Destination::updated(1) }))
}

/// A tensor's buffer that is written never overlaps the source. A memref of the program's may.
fn lower_materialize(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    if op.has_attr("writable") { lower_copy(cx, op) } else { lower_copy_apart(cx, op) }
}

fn verify_clone(op: OpRef<'_>) -> Result<()> {
    let ([source], result) = (op.fixed_operands()?, op.result()?);
    expect_memref(source).and(expect_memref(result)).and_then(|()| expect_alike(result, source))?;
    expect_row_major(result)
}

/// Defines the op's result as a new buffer with the contents of its first operand.
fn lower_clone(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (source, result) = (op.operand(0)?, op.result()?);
    let element = source.element_type()?;
    if let Some(shape) = source.ty().shape().or(result.ty().shape()) {
        let from = view_of_rank(cx, source, shape.len())?;
        let to = allocate_clone(cx, result, &from.sizes)?;
        cx.copy(&from, &to)?;
        return cx.define_memref(result, &to);
    }
    let (from, rank) = (cx.get(source), cx.index(source));
    let (descriptor, count) = cx.row_major_descriptor(rank, |cx, dim| cx.load_descriptor_field(from[1], dim));
    let cells = allocate_clone(cx, result, &[count])?;
    cx.point_descriptor(descriptor, &cells);
    let to = Values::from_slice(&[from[0], descriptor]);
    cx.define(result, &to);
    copy_unranked(cx, element, [from, to])
}

fn allocate_clone(cx: &mut Cx<'_>, result: ValueRef<'_>, sizes: &[Value]) -> Result<View> {
    let element = result.element_type()?;
    if !result.op.has_attr(SCOPED_CLONE) {
        return Ok(cx.allocate(element, sizes, 1));
    }
    let bytes = cx.byte_count(element, sizes);
    let address = cx.scoped_memory(result, bytes, cx.layouts.align(element) as u32);
    Ok(View::row_major(&mut cx.b, element, (address, address), sizes))
}

/// `(%a, %b : types) if (%owns_a, %owns_b) retain (%c : type) {attributes}`, each part optional.
fn parse_dealloc(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let mut sizes = [0; 3];
    if p.sees("(") {
        sizes[0] = p.between("(", ")", |p| p.typed_operands(draft))?.len();
        p.expect("if")?;
        let conditions = p.list("(", ")", Parser::operand)?;
        p.push_operands(draft, &conditions, &Type::I1)?;
        sizes[1] = conditions.len();
    }
    if p.eat("retain") {
        sizes[2] = p.between("(", ")", |p| p.typed_operands(draft))?.len();
    }
    draft.set_segments(sizes);
    draft.results = vec![Type::I1; sizes[2]];
    p.attr_dict(draft)
}

fn verify_dealloc(op: OpRef<'_>) -> Result<()> {
    let [memrefs, conditions, retained] = op.segments()?;
    memrefs.iter().chain(&retained).copied().try_for_each(expect_memref)?;
    op.expect_types("condition", &conditions, &vec![Type::I1; memrefs.len()])?;
    op.expect_types("result", &op.results(), &vec![Type::I1; retained.len()])?;
    match memrefs.len() + retained.len() {
        ..=limits::DEALLOC_OPERANDS => Ok(()),
        _ => Err(op.unsupported(format!("`{}` of over {} memrefs", op.name(), limits::DEALLOC_OPERANDS))),
    }
}

/// Of the memrefs in one block, only the first whose condition holds is freed.
fn lower_dealloc(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let [memrefs, conditions, retained] = op.segments()?;
    let mut blocks = |list: Vec<ValueRef<'_>>| -> Result<Vec<Value>> {
        list.into_iter().map(|memref| Ok(view_at_rank(cx, memref, 0)?.allocated)).collect()
    };
    let (blocks, retained) = (blocks(memrefs)?, blocks(retained)?);
    let conditions = cx.get_all(&conditions);
    let mut owned = vec![cx.b.bool(false); retained.len()];
    for (at, (&block, &condition)) in blocks.iter().zip(&conditions).enumerate() {
        let mut is_freed = condition;
        for (owned, &other) in owned.iter_mut().zip(&retained) {
            let is_same = cx.b.cmp(IntCond::Eq, block, other);
            let is_passed = cx.b.and(is_same, condition);
            *owned = cx.b.or(*owned, is_passed);
            let differs = cx.b.not(is_same);
            is_freed = cx.b.and(is_freed, differs);
        }
        for (&earlier, &its_condition) in blocks[..at].iter().zip(&conditions) {
            let is_same = cx.b.cmp(IntCond::Eq, block, earlier);
            let is_done = cx.b.and(is_same, its_condition);
            let is_left = cx.b.not(is_done);
            is_freed = cx.b.and(is_freed, is_left);
        }
        cx.b.when(is_freed, |b| b.free(block));
    }
    cx.define_results(op, &owned)
}
