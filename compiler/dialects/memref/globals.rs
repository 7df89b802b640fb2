//! `memref.global`, a data object, and `memref.get_global`, its address with constants.

use std::sync::Arc;

use super::allocation::too_large;
use super::{alignment, stated_alignment};
use crate::diagnostics::{Fault, Result};
use crate::dialects::OpDef;
use crate::dialects::func::verify_symbol;
use crate::ir::{AffineExpr, AffineMap, Attr, Layout, MemRefType, OpRef, Strides, Type};
use crate::limits;
use crate::lir::{Data, Linkage, Move, Recipe, Stride, Value, Values};
use crate::lower::{Cx, GLOBAL_ALLOCATION, LayoutMap, Lower, View, declared_linkage, recipe_of};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("memref.global", parse_global, verify_global, Lower::Global { linkage, data })
        .formerly(&["global_memref"]),
    OpDef::custom("memref.get_global", parse_get_global, verify_get_global, lower_get_global)
        .formerly(&["get_global_memref"]),
];

/// Unless it states an alignment, a global starts where no vector load of it spans two cache lines.
const VECTOR_ALIGNMENT: u64 = 16;
const CACHE_LINE: u64 = 64;
const LARGE: u64 = 4 * CACHE_LINE;

/// `"private" constant @name : type = value alignment = 64 {attributes}`
fn parse_global(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    if p.next_byte() == b'"' {
        draft.attrs.set("sym_visibility", Attr::string(&p.string()?));
    }
    if p.eat("constant") {
        draft.attrs.set("constant", Attr::Unit);
    }
    p.defined_symbol(draft)?;
    let ty = p.colon_type()?;
    let memref = static_memref(&ty)
        .ok_or_else(|| Fault::invalid(draft.place, format!("a global needs a memref of static shape, not `{ty}`")))?;
    if p.eat("=") {
        let tensor = Type::tensor(&*memref.shape, memref.element.clone());
        draft.attrs.set("initial_value", if p.eat("uninitialized") { Attr::Unit } else { p.elements(Some(&tensor))? });
    }
    draft.attrs.set("type", Attr::Type(ty));
    // Any other word starts the next op.
    if p.peek_word() == Some("alignment") {
        p.spelled_properties(draft)?;
    }
    p.attr_dict(draft)
}

fn static_memref(ty: &Type) -> Option<&MemRefType> {
    if let Type::MemRef(memref) = ty { Some(&**memref).filter(|memref| memref.dynamic_sizes() == 0) } else { None }
}

fn global_type<'a>(global: OpRef<'a>) -> Result<&'a MemRefType> {
    global.typed_attr("type", "a memref type of static shape", |attr| static_memref(attr.as_type()?))
}

fn verify_global(op: OpRef<'_>) -> Result<()> {
    verify_symbol(op)?;
    stated_alignment(op)?;
    let ty = global_type(op)?;
    match op.attr("initial_value") {
        None | Some(Attr::Unit) => Ok(()),
        Some(Attr::Elements(value)) => {
            let fits = value.ty.shape().as_ref() == Some(&ty.shape) && *value.element() == ty.element;
            op.require(fits, format_args!("of type `{}` cannot start as a `{}`", op.type_attr("type")?, value.ty))
        }
        Some(Attr::Ignored) => Err(op.unsupported(format!("initial elements of type `{}`", ty.element))),
        Some(_) => Err(op.invalid("needs `uninitialized` or `dense` elements as its value")),
    }
}

/// No other object can define a private global, so one without a value is uninitialised, as upstream has it.
fn linkage(op: OpRef<'_>) -> Option<Linkage> {
    Some(declared_linkage(op)).filter(|&linkage| op.has_attr("initial_value") || linkage == Linkage::Local)
}

/// The fields of a global's descriptor, which are all constants.
struct Placement {
    offset: i64,
    /// Sizes and strides.
    dims: Vec<(i64, i64)>,
    /// Elements from the symbol to the end of the last cell.
    span: u64,
}

fn placement(cx: &mut Cx<'_>, global: OpRef<'_>) -> Result<Placement> {
    let (ty, spelled) = (global_type(global)?, global.type_attr("type")?);
    cx.expect_supported(global, spelled)?;
    cx.layouts.static_bytes(&ty.element, ty.shape.iter().copied()).ok_or_else(|| too_large(global))?;
    if let Layout::Map(map) = &ty.layout {
        return placement_in_box(cx, global, map);
    }
    let is_empty = ty.shape.contains(&Some(0));
    let dim = |(size, stride): (&Option<i64>, Option<i64>)| size.zip(stride.or(is_empty.then_some(0)));
    let fields = |layout: Strides| layout.offset.zip(ty.shape.iter().zip(layout.strides).map(dim).collect());
    let unknown = || global.unsupported("a global with a dynamic offset or stride");
    let (offset, dims): (i64, Vec<_>) = ty.strides().and_then(fields).ok_or_else(unknown)?;
    if is_empty {
        return Ok(Placement { offset, dims, span: 0 });
    }
    let [first, last] = [i128::min, i128::max].map(|side| {
        let reaches = dims.iter().map(|&(size, stride)| side(0, i128::from(size - 1) * i128::from(stride)));
        reaches.fold(offset.into(), i128::saturating_add)
    });
    if first < 0 {
        return Err(global.unsupported("a global whose layout puts elements before its start"));
    }
    let span =
        i64::try_from(last + 1).ok().filter(|&span| cx.layouts.static_bytes(&ty.element, [Some(span)]).is_some());
    Ok(Placement { offset, dims, span: span.ok_or_else(|| too_large(global))? as u64 })
}

/// The dimensions are those of the layout's box, and the offset is where its subscripts are all zero.
fn placement_in_box(cx: &mut Cx<'_>, global: OpRef<'_>, map: &Arc<AffineMap>) -> Result<Placement> {
    if map.symbols > 0 {
        return Err(global.unsupported("a global whose layout has symbols"));
    }
    let ty = global_type(global)?;
    let sizes = cx.sizes(&ty.shape, &[]);
    let (firsts, room) = cx.layout_box(&LayoutMap { map: map.clone(), symbols: Values::new() }, &sizes);
    let number = |value: &Value| cx.b.signed(*value).expect("the box of a static shape folds");
    let (mut placement, too_large) = (Placement { offset: 0, dims: Vec::new(), span: 1 }, || too_large(global));
    for (first, size) in firsts.iter().map(number).zip(room.iter().map(number)).rev() {
        let stride = placement.span as i64;
        let span =
            stride.checked_mul(size).filter(|&span| cx.layouts.static_bytes(&ty.element, [Some(span)]).is_some());
        placement.span = span.ok_or_else(too_large)? as u64;
        placement.offset = placement.offset.wrapping_sub(first.wrapping_mul(stride));
        placement.dims.insert(0, (size, stride));
    }
    Ok(placement)
}

fn data(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<Data> {
    let (ty, placement) = (global_type(op)?, placement(cx, op)?);
    let cell = cx.layouts.size(&ty.element);
    let bytes = placement.span * cell;
    let recipe = match op.attr("initial_value") {
        Some(Attr::Elements(value)) if bytes > 0 => match recipe_of(cx.layouts, op, value)? {
            Recipe::Zeros => Recipe::Zeros,
            _ if bytes > limits::INITIALIZED_BYTES => {
                return Err(
                    op.unsupported(format!("over {} bytes of data that are not zero", limits::INITIALIZED_BYTES))
                );
            }
            // The gaps of a layout may hold anything.
            splat @ Recipe::Splat(_) => splat,
            recipe if ty.strides() == Some(Strides::row_major(&ty.shape)) => recipe,
            recipe if let Layout::Map(map) = &ty.layout => {
                let packed = Data::constant(value.count * cell, 1, recipe);
                let cells = placement.scatter(ty, map, &packed.contents(op.module.source), cell as usize);
                Recipe::Bytes(Arc::new(cells.ok_or_else(|| too_large(op))?))
            }
            recipe => placement.spread(Data::constant(value.count * cell, 1, recipe), cell as i64),
        },
        _ => Recipe::Zeros,
    };
    let align = alignment(cx, op, &ty.element, if bytes < LARGE { VECTOR_ALIGNMENT } else { CACHE_LINE })?;
    Ok(Data { constant: op.has_attr("constant"), ..Data::constant(bytes, align.into(), recipe) })
}

impl Placement {
    /// Moves each element of `packed`, which is row-major, to where `map` puts it. `None` if that overflows.
    fn scatter(&self, ty: &MemRefType, map: &AffineMap, packed: &[u8], cell: usize) -> Option<Vec<u8>> {
        let (mut cells, mut point) = (vec![0; self.span as usize * cell], vec![0; ty.rank()]);
        for (mut number, element) in (0..).zip(packed.chunks(cell)) {
            for (index, &size) in point.iter_mut().zip(&ty.shape).rev() {
                (*index, number) = (number % size?, number / size?);
            }
            let mut position = self.offset;
            for (result, &(_, stride)) in map.results.iter().zip(&self.dims) {
                let subscript =
                    result.substitute(&|leaf| AffineExpr::Constant(leaf.as_dim().map_or(0, |dim| point[dim])));
                position = position.wrapping_add(subscript.as_constant()?.wrapping_mul(stride));
            }
            cells.chunks_mut(cell).nth(position as usize)?.copy_from_slice(element);
        }
        Some(cells)
    }

    /// Moves each element of `packed`, which is row-major, to its own place.
    fn spread(&self, packed: Data, cell: i64) -> Recipe {
        let (mut axes, mut from) = (Vec::new(), cell);
        for &(count, stride) in self.dims.iter().rev().filter(|dim| dim.0 > 1) {
            axes.insert(0, Stride { count, from, to: stride * cell });
            from *= count;
        }
        let moves = vec![Move { from: 0, to: self.offset * cell, axes }];
        Recipe::Rearranged { source: Arc::new(packed), cell: cell as usize, moves }
    }
}

/// `@name : type {attributes}`
fn parse_get_global(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    draft.attrs.set("name", p.symbol_ref()?);
    draft.results.push(p.colon_type()?);
    p.attr_dict(draft)
}

fn verify_get_global(op: OpRef<'_>) -> Result<()> {
    op.fixed_operands::<0>()?;
    let global = op.referenced("name")?;
    op.require(global.name() == "memref.global", format_args!("needs a `memref.global`, found a `{}`", global.name()))?;
    op.expect_result(global.type_attr("type")?)
}

fn lower_get_global(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let view = view_of_global(cx, op.referenced("name")?)?;
    cx.define_view(op.result()?, &view)
}

pub fn view_of_global(cx: &mut Cx<'_>, global: OpRef<'_>) -> Result<View> {
    let (Placement { offset, dims, span }, element) = (placement(cx, global)?, global_type(global)?.element.clone());
    let (allocated, aligned, offset) =
        (cx.b.i64(GLOBAL_ALLOCATION), cx.b.address(cx.symbol(global)?), cx.b.i64(offset));
    // Another object's definition may be larger.
    if matches!(linkage(global), Some(Linkage::Local | Linkage::Export)) {
        let bytes = cx.b.i64((span * cx.layouts.size(&element)) as i64);
        cx.note_capacity(aligned, bytes);
    }
    if let MemRefType { layout: Layout::Map(map), shape, .. } = global_type(global)? {
        let (sizes, layout) = (cx.sizes(shape, &[]), LayoutMap { map: map.clone(), symbols: Values::new() });
        return Ok(View::row_major(&mut cx.b, &element, (allocated, aligned), &sizes).under(cx, layout));
    }
    let (sizes, strides) = dims.into_iter().map(|(size, stride)| (cx.b.i64(size), cx.b.i64(stride))).unzip();
    Ok(View {
        element,
        allocated,
        aligned,
        offset,
        sizes,
        strides,
        layout_map: None,
        one_to_one: false,
        always_exists: true,
    })
}
