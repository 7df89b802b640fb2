//! The memref ops that tensor ops stand for, once they are bufferized.

use std::sync::Arc;

use crate::bufferize::Cells;
use crate::diagnostics::Result;
use crate::dialects::memref::allocation::spelled_map;
use crate::dialects::memref::reshapes::expanded_layout;
use crate::dialects::memref::subviews::sliced_layout;
use crate::dialects::reassociation::{collapsed_groups, expanded_groups};
use crate::dialects::slices::{LISTS, Slice, kept_dims};
use crate::ir::{
    AffineExpr, AffineMap, Attr, Builder, DYNAMIC, Layout, MemRefType, Mixed, OpId, OpRef, Strides, Type, ValueId,
    ValueRef,
};

fn result_type(b: &Builder, op: OpId) -> Result<Type> {
    Ok(b.op(op).result()?.ty().clone())
}

/// Lets `memref` stand for the result of `op`.
fn give(b: &mut Builder, op: OpId, memref: ValueId) -> Result<()> {
    let result = convert(b, memref, &result_type(b, op)?);
    b.substitute(op, &[result]);
    Ok(())
}

/// The same cells under type `to`. A tensor's type said nothing of layouts or memory spaces.
pub(super) fn convert(b: &mut Builder, mut memref: ValueId, to: &Type) -> ValueId {
    let moved = in_space(b.ty(memref), space_of(to));
    if *b.ty(memref) != moved {
        memref = b.cast("memref.memory_space_cast", memref, &moved);
    }
    if b.ty(memref) == to {
        return memref;
    }
    // Static strides of dimensions of size 1 may differ, which no one cast allows.
    if [b.ty(memref), to].iter().all(|side| matches!(side, Type::MemRef(side) if has_static_stride(side))) {
        let open = in_space(&Cells::Strided.memref_like(to), space_of(to));
        memref = b.cast("memref.cast", memref, &open);
    }
    b.cast("memref.cast", memref, to)
}

fn has_static_stride(ty: &MemRefType) -> bool {
    ty.strides().is_some_and(|layout| layout.strides.iter().any(Option::is_some))
}

fn space_of(ty: &Type) -> Option<Attr> {
    match ty {
        Type::MemRef(ty) => ty.space.clone(),
        Type::UnrankedMemRef(ty) => ty.space.clone(),
        _ => None,
    }
}

fn in_space(ty: &Type, space: Option<Attr>) -> Type {
    let mut ty = ty.clone();
    match &mut ty {
        Type::MemRef(ty) => Arc::make_mut(ty).space = space,
        Type::UnrankedMemRef(ty) => Arc::make_mut(ty).space = space,
        _ => {}
    }
    ty
}

pub(super) fn cast(b: &mut Builder, op: OpId) -> Result<()> {
    give(b, op, b.module.ops[op].operands[0])
}

/// Makes the result of `op` a new buffer, with one of `sizes` for each `?`.
pub(super) fn allocate(b: &mut Builder, op: OpId, sizes: &[ValueId]) -> Result<ValueId> {
    let segments = ("operandSegmentSizes", Attr::ints([sizes.len() as i64, 0]));
    let buffer = b.compute("memref.alloc", sizes, [segments], result_type(b, op)?);
    give(b, op, buffer).map(|()| buffer)
}

pub(super) fn clone(b: &mut Builder, op: OpId, source: ValueId) -> Result<()> {
    let ty = result_type(b, op)?;
    let source = convert(b, source, &in_space(b.ty(source), None));
    let copy = b.compute("bufferization.clone", &[source], [], ty);
    give(b, op, copy)
}

pub(super) fn alloc_tensor(b: &mut Builder, op: OpId) -> Result<()> {
    let [sizes, copy, _] = b.op(op).segments()?.map(|segment| ids(&segment));
    if let [source] = copy[..] { clone(b, op, source) } else { allocate(b, op, &sizes).map(drop) }
}

fn ids(values: &[ValueRef<'_>]) -> Vec<ValueId> {
    values.iter().map(|value| value.id).collect()
}

fn layout_of(memref: ValueRef<'_>) -> Result<Strides> {
    memref.memref_type()?.strides().ok_or_else(|| memref.mistyped("a strided layout"))
}

/// A `memref.subview`, ready to be added.
struct Subview {
    operands: Vec<ValueId>,
    attrs: Vec<(&'static str, Attr)>,
    ty: MemRefType,
}

impl Subview {
    /// The `slice` of `whole`, with the dimensions that `part` has.
    fn of(slice: &Slice<'_>, whole: ValueRef<'_>, part: ValueRef<'_>) -> Result<Self> {
        let shape = part.buffer_shape()?.to_vec();
        let kept = kept_dims(&slice.shape(), &shape, |&size| size == Some(1));
        let kept = kept.ok_or_else(|| part.mistyped("the shape of its slice"))?;
        let Strides { offset, strides } = sliced_layout(slice, &layout_of(whole)?);
        let layout = Layout::Strided(Strides { offset, strides: kept.iter().map(|&dim| strides[dim]).collect() });

        let mut operands = vec![whole.id];
        let mut segments = vec![1];
        let mut attrs = Vec::new();
        for (name, list) in LISTS.into_iter().zip([&slice.offsets, &slice.sizes, &slice.strides]) {
            let before = operands.len();
            operands.extend(
                list.iter().filter_map(|entry| if let Mixed::Dynamic(value) = entry { Some(value.id) } else { None }),
            );
            segments.push((operands.len() - before) as i64);
            attrs.push((name, Attr::ints(list.iter().map(|entry| entry.extent().unwrap_or(DYNAMIC)))));
        }
        attrs.push(("operandSegmentSizes", Attr::ints(segments)));
        Ok(Self { operands, attrs, ty: MemRefType { shape, layout, ..whole.memref_type()?.clone() } })
    }

    fn add(self, b: &mut Builder) -> ValueId {
        b.compute("memref.subview", &self.operands, self.attrs, self.ty.into())
    }
}

pub(super) fn extract_slice(b: &mut Builder, id: OpId) -> Result<()> {
    let op = b.op(id);
    let part = Subview::of(&Slice::of::<4>(op)?, op.operand(0)?, op.result()?)?.add(b);
    give(b, id, part)
}

pub(super) fn insert_slice(b: &mut Builder, id: OpId) -> Result<()> {
    let op = b.op(id);
    let source = op.operand(0)?.id;
    let target = Subview::of(&Slice::of::<5>(op)?, op.operand(1)?, op.operand(0)?)?.add(b);
    b.perform("memref.copy", &[source, target], []);
    Ok(())
}

/// The source is made row-major or else wholly dynamic, so that the result's layout is simple to tell.
pub(super) fn regroup(b: &mut Builder, id: OpId) -> Result<()> {
    let op = b.op(id);
    let expands = op.name() == "tensor.expand_shape";
    let groups = if expands { expanded_groups(op)? } else { collapsed_groups(op)? };
    let source = op.operand(0)?;
    let is_row_major = source.memref_type()?.layout == Layout::Identity;
    let cells = if is_row_major { Cells::RowMajor } else { Cells::Strided };
    let from = cells.memref_like(source.ty());
    let mut to = cells.memref_like(op.result()?.ty());
    if let (true, Type::MemRef(to)) = (expands && !is_row_major, &mut to) {
        let open = Strides { offset: None, strides: vec![None; groups.len()] };
        Arc::make_mut(to).layout = Layout::Strided(expanded_layout(groups, open, &to.shape));
    }

    let mut operands = op.data().operands.clone();
    operands[0] = convert(b, operands[0], &from);
    let name = if expands { "memref.expand_shape" } else { "memref.collapse_shape" };
    let view = b.perform(name, &operands, []);
    b.module.ops[view].attrs = b.module.ops[id].attrs.clone();
    let view = b.new_result(view, to);
    give(b, id, view)
}

/// The global that `op` refers to has become a `memref.global`, of rank 0 if it is no tensor.
fn get_global(b: &mut Builder, id: OpId) -> Result<ValueId> {
    let op = b.op(id);
    let name = op.typed_attr("global", "a symbol reference", Some)?.clone();
    let ty = op.referenced("global")?.type_attr("type")?.clone();
    Ok(b.compute("memref.get_global", &[], [("name", name)], ty))
}

pub(super) fn global_load(b: &mut Builder, op: OpId) -> Result<()> {
    let global = get_global(b, op)?;
    let ty = result_type(b, op)?;
    if b.ty(global).element() == Some(&ty) {
        let value = b.compute("memref.load", &[global], [], ty);
        b.substitute(op, &[value]);
        return Ok(());
    }
    if b.op(op).referenced("global")?.has_attr("constant") { give(b, op, global) } else { clone(b, op, global) }
}

pub(super) fn global_store(b: &mut Builder, op: OpId) -> Result<()> {
    let global = get_global(b, op)?;
    let value = b.module.ops[op].operands[0];
    let is_element = b.ty(global).element() == Some(b.ty(value));
    b.perform(if is_element { "memref.store" } else { "memref.copy" }, &[value, global], []);
    Ok(())
}

/// The types of the first operands of a call or a store.
fn wanted_types(op: OpRef<'_>) -> Result<Vec<Type>> {
    Ok(match (op.name(), op.operand(0).map(ValueRef::ty)) {
        ("memref.store", _) => vec![op.operand(1)?.element_type()?.clone()],
        ("func.call_indirect", Ok(callee @ Type::Function(ty))) => [std::slice::from_ref(callee), &ty.inputs].concat(),
        _ => op.referenced("callee")?.function_type()?.inputs.clone(),
    })
}

/// A tensor may be a memref of the program's, with a layout or a memory space of its own.
pub(super) fn convert_operands(b: &mut Builder, op: OpId) -> Result<()> {
    for (at, ty) in wanted_types(b.op(op))?.iter().enumerate().filter(|(_, ty)| ty.is_memref()) {
        b.module.ops[op].operands[at] = convert(b, b.module.ops[op].operands[at], ty);
    }
    b.add(op);
    Ok(())
}

/// A layout is printed as strides, whose symbols are its dynamic fields in order. A map may have had others.
pub(super) fn apply_layout_map(b: &mut Builder, id: OpId) -> Result<()> {
    let op = b.op(id);
    let [mut operands, symbols] = op.segments()?.map(|segment| ids(&segment));
    if let Some(layout) = op.result()?.memref_type()?.strides().filter(|_| !symbols.is_empty())
        && let Some(map) = spelled_map(op, &layout)?
    {
        let position = |moved: Option<usize>| {
            let coordinate = |dim| AffineExpr::Constant((Some(dim) == moved).into());
            map.results[0].substitute(&|leaf| leaf.as_dim().map_or_else(|| leaf.clone(), coordinate))
        };
        let mut fields = Vec::from_iter(layout.offset.is_none().then(|| position(None)));
        let dynamic_dims = (0..map.dims).filter(|&dim| layout.strides[dim].is_none());
        fields.extend(dynamic_dims.map(|dim| position(Some(dim)).plus(position(None).times(-1))));

        let segments = Attr::ints([operands.len() as i64, fields.len() as i64]);
        for field in fields {
            let map = AffineMap { dims: 0, symbols: symbols.len(), results: vec![field] };
            operands.push(b.compute("affine.apply", &symbols, [("map", Attr::map(map))], Type::Index));
        }
        b.module.ops[id].operands = operands.into();
        b.module.ops[id].attrs.0.retain(|(name, _)| name != "operand_segment_sizes");
        b.module.ops[id].attrs.set("operandSegmentSizes", segments);
    }
    b.add(id);
    Ok(())
}
