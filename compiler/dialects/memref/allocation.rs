//! The ops that take memory from the heap or the stack, and give it back.

use super::{alignment, contents, expect_same_contents, row_major_type, stated_alignment};
use super::{strides_of, view_at_rank};
use crate::diagnostics::{Fault, Result};
use crate::dialects::OpDef;
use crate::dialects::families::{parse_conversion, parse_sole_operand, verify_block, verify_terminator};
use crate::dialects::tensor::CHOOSES;
use crate::ir::{AffineMap, Attr, Extent, Layout, OpRef, Strides, Type, ValueRef, types_of};
use crate::limits;
use crate::lir::{IntCond, OnFailure, Op, Value, Values};
use crate::lower::{Cx, GLOBAL_ALLOCATION, LayoutMap, View};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("memref.alloc", parse_alloc, verify_alloc, lower_alloc),
    OpDef::custom("memref.alloca", parse_alloc, verify_alloc, lower_alloca),
    OpDef::custom("memref.realloc", parse_realloc, verify_realloc, lower_realloc),
    OpDef::custom("memref.dealloc", |p, draft| parse_sole_operand(p, draft).map(drop), verify_dealloc, lower_dealloc),
    OpDef::custom("memref.alloca_scope", parse_scope, verify_scope, lower_scope).regions(1).on_tensors(CHOOSES),
    OpDef::terminator(SCOPE_RETURN, |op| verify_terminator(op, &["memref.alloca_scope"])),
];

const SCOPE_RETURN: &str = "memref.alloca_scope.return";

/// `(%sizes)[%symbols] {attributes} : type`
fn parse_alloc(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let sizes = p.list("(", ")", Parser::operand)?;
    let symbols = if p.sees("[") { p.indices()? } else { Vec::new() };
    draft.set_segments([sizes.len(), symbols.len()]);
    let ty = p.attrs_and_type(draft)?;
    draft.results.push(ty);
    p.push_operands(draft, &[sizes, symbols].concat(), &Type::Index)
}

fn verify_alloc(op: OpRef<'_>) -> Result<()> {
    let (ty, [sizes, symbols]) = (op.result()?.memref_type()?, op.segments()?);
    let wanted_symbols = match &ty.layout {
        Layout::Identity => 0,
        Layout::Strided(layout) => match spelled_map(op, layout)? {
            Some(map) => map.symbols,
            None => fields_of(layout).iter().filter(|field| field.is_none()).count(),
        },
        Layout::Map(map) => map.symbols,
    };
    op.expect_count("dynamic size", sizes.len(), ty.dynamic_sizes())?;
    op.expect_count("symbol", symbols.len(), wanted_symbols)?;
    stated_alignment(op)?;
    op.operands().iter().try_for_each(|operand| operand.expect(&Type::Index))
}

fn lower_alloc(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let view = new_buffer(cx, op, |cx, bytes, align| cx.fresh_memory(OnFailure::Null, bytes, align))?;
    cx.define_view(op.result()?, &view)
}

fn lower_alloca(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let result = op.result()?;
    let view = new_buffer(cx, op, |cx, bytes, align| {
        let address = cx.stack_memory(result, bytes, align);
        cx.note_capacity(address, bytes);
        (address, address)
    })?;
    cx.define_view(result, &view)
}

/// The result of an `alloc` or an `alloca`. `obtain` takes bytes and an alignment, and gives the two pointers.
fn new_buffer(
    cx: &mut Cx<'_>,
    op: OpRef<'_>,
    obtain: impl FnOnce(&mut Cx<'_>, Value, u32) -> (Value, Value),
) -> Result<View> {
    let (ty, [sizes, symbols]) = (op.result()?.memref_type()?, op.segments()?);
    let (sizes, align) = (cx.sizes(&ty.shape, &sizes), checked_alignment(cx, op)?);
    if ty.layout == Layout::Identity {
        let bytes = cx.byte_count(&ty.element, &sizes);
        let pointers = obtain(cx, bytes, align);
        return Ok(View::row_major(&mut cx.b, &ty.element, pointers, &sizes));
    }
    if let Layout::Map(map) = &ty.layout {
        let layout = LayoutMap { map: map.clone(), symbols: cx.indices(&symbols) };
        let (_, room) = cx.layout_box(&layout, &sizes);
        cx.layouts
            .static_bytes(&ty.element, room.iter().map(|&size| cx.b.signed(size)))
            .ok_or_else(|| too_large(op))?;
        let bytes = cx.byte_count(&ty.element, &room);
        let pointers = obtain(cx, bytes, align);
        return Ok(View::row_major(&mut cx.b, &ty.element, pointers, &sizes).under(cx, layout));
    }
    let fields = layout_fields(cx, op, &symbols)?;
    let [before, after] = reach(cx, &ty.element, &sizes, &fields);
    let before = cx.b.align_up(before, align);
    let bytes = cx.b.add(before, after);
    if cx.b.bits(bytes).is_some_and(|bytes| bytes > limits::STATIC_BYTES.into()) {
        return Err(too_large(op));
    }
    let (allocated, start) = obtain(cx, bytes, align);
    let (element, aligned, strides) = (ty.element.clone(), cx.b.offset(start, before), fields[1..].into());
    Ok(View {
        element,
        allocated,
        aligned,
        offset: fields[0],
        sizes,
        strides,
        layout_map: None,
        one_to_one: false,
        always_exists: true,
    })
}

fn fields_of(layout: &Strides) -> Vec<Extent> {
    [&[layout.offset], &layout.strides[..]].concat()
}

/// The map that gives an allocation's symbols their meaning. Without one they are its dynamic fields, in order.
pub fn spelled_map<'a>(op: OpRef<'a>, layout: &Strides) -> Result<Option<&'a AffineMap>> {
    match op.module.layout_spellings.get(layout).filter(|_| fields_of(layout).contains(&None)) {
        Some(Attr::Ignored) => Err(op.unsupported("allocating a dynamic layout that this file spells in several ways")),
        spelled => Ok(spelled.and_then(Attr::as_map)),
    }
}

/// The offset and then the strides of the op's result.
fn layout_fields(cx: &mut Cx<'_>, op: OpRef<'_>, symbols: &[ValueRef<'_>]) -> Result<Values> {
    let layout = strides_of(op.result()?)?;
    let Some(map) = spelled_map(op, &layout)? else { return Ok(cx.sizes(&fields_of(&layout), symbols)) };
    let symbols = cx.indices(symbols);
    let position = |cx: &mut Cx<'_>, moved: Option<usize>| {
        let point: Values = (0..map.dims).map(|dim| cx.b.i64((Some(dim) == moved).into())).collect();
        cx.affine_expr(&map.results[0], &point, &symbols)
    };
    let mut fields = Values::from_elem(position(cx, None)?, 1);
    for dim in 0..map.dims {
        let next = position(cx, Some(dim))?;
        fields.push(cx.b.sub(next, fields[0]));
    }
    Ok(fields)
}

/// The alignment of the op's result, unless its static sizes are already too large.
fn checked_alignment(cx: &Cx<'_>, op: OpRef<'_>) -> Result<u32> {
    let ty = op.result()?.memref_type()?;
    cx.layouts.static_bytes(&ty.element, ty.shape.iter().copied()).ok_or_else(|| too_large(op))?;
    alignment(cx, op, &ty.element, 1)
}

pub fn too_large(op: OpRef<'_>) -> Fault {
    op.unsupported(format!("a buffer of over {} bytes", limits::STATIC_BYTES))
}

/// The bytes that a layout, an offset and then strides, needs before its aligned pointer and from there on.
fn reach(cx: &mut Cx<'_>, element: &Type, sizes: &[Value], layout: &[Value]) -> [Value; 2] {
    /// More than any allocation can have, and too little for a sum to overflow.
    const CAP: i64 = 1 << 61;
    let (zero, two) = (cx.b.i64(0), cx.b.i64(2));
    let mut sides = [zero, cx.byte_count(element, &[])];
    for (&size, &stride) in std::iter::once(&two).chain(sizes).zip(layout) {
        let (last, opposite) = (cx.b.with(Op::Sub, size, 1), cx.b.neg(stride));
        for (side, stride) in sides.iter_mut().zip([opposite, stride]) {
            let factors = [last, stride].map(|factor| cx.b.apply(Op::MaxS, &[factor, zero]));
            let bytes = cx.byte_count(element, &factors);
            let sum = cx.b.add(*side, bytes);
            *side = cx.b.with(Op::MinU, sum, CAP);
        }
    }
    sides
}

/// `%source(%size) {attributes} : type to type`
fn parse_realloc(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let source = p.operand()?;
    let size = if p.sees("(") { Some(p.between("(", ")", Parser::operand)?) } else { None };
    parse_conversion(p, draft, source, "to")?;
    p.push_operands(draft, size.as_slice(), &Type::Index)
}

fn verify_realloc(op: OpRef<'_>) -> Result<()> {
    let (source, result, size) = (row_major_type(op.operand(0)?)?, row_major_type(op.result()?)?, op.operands_from(1));
    op.require(source.rank() == 1 && result.rank() == 1, "needs memrefs of rank 1")?;
    op.expect_types("dynamic size", &size, std::iter::repeat_n(&Type::Index, result.dynamic_sizes()))?;
    stated_alignment(op)?;
    expect_same_contents(op)
}

/// A buffer that does not grow stays where it is.
fn lower_realloc(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (old, result, align) = (cx.view(op.operand(0)?)?, op.result()?, checked_alignment(cx, op)?);
    let sizes = cx.sizes(result.buffer_shape()?, &op.operands_from(1));
    let grows = cx.b.cmp(IntCond::Above, sizes[0], old.sizes[0]);
    let pointers = cx.try_branch(grows, |cx, grows| {
        if !grows {
            return Ok([old.allocated, old.aligned][..].into());
        }
        let new = cx.allocate(&old.element, &sizes, align);
        cx.copy(&old, &new)?;
        free(cx, old.allocated);
        Ok([new.allocated, new.aligned][..].into())
    })?;
    let new = View::row_major(&mut cx.b, &old.element, (pointers[0], pointers[1]), &sizes);
    cx.define_view(result, &new)
}

fn verify_dealloc(op: OpRef<'_>) -> Result<()> {
    let [memref] = op.fixed_operands()?;
    contents(memref)?;
    op.expect_no_results()
}

fn lower_dealloc(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let block = view_at_rank(cx, op.operand(0)?, 0)?.allocated;
    free(cx, block);
    Ok(())
}

fn free(cx: &mut Cx<'_>, block: Value) {
    if cx.settings.check_bounds {
        let is_allocated = cx.b.with(Op::Cmp(IntCond::Ne), block, GLOBAL_ALLOCATION);
        cx.check(is_allocated, "a global cannot be freed", &[]);
    }
    cx.b.free(block);
}

/// `-> (types) { ... } {attributes}`
fn parse_scope(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    draft.results = p.arrow_types()?;
    p.region_ending_in(draft, &[], SCOPE_RETURN)?;
    p.attr_dict(draft)
}

fn verify_scope(op: OpRef<'_>) -> Result<()> {
    op.fixed_operands::<0>()?;
    verify_block(op.body(0)?, [], SCOPE_RETURN, types_of(&op.results()))
}

fn lower_scope(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let results = cx.yielding_scope(op, |cx| cx.block(op.body(0)?, &[]))?;
    cx.define_results(op, &results)
}
