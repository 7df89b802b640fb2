//! The ops that read a memref's descriptor.

use super::{contents, strides_of, view_at_rank};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::families::parse_sole_operand;
use crate::ir::{Attr, MemRefType, OpRef, Type, ValueRef};
use crate::lir::{IntCond, Op, Value};
use crate::lower::{Cx, View};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("memref.dim", parse_dim, verify_dim, lower_dim),
    OpDef::custom("memref.rank", parse_rank, verify_query, lower_rank),
    OpDef::custom("memref.extract_aligned_pointer_as_index", parse_extract, verify_query, lower_pointer),
    OpDef::custom("memref.extract_strided_metadata", parse_extract, verify_metadata, lower_metadata),
];

/// `{attributes} %memref, %dim : type`, where the standard dialect also took a number for `%dim`.
pub fn parse_dim(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    p.attr_dict(draft)?;
    let memref = p.operand()?;
    p.expect(",")?;
    let dim = if draft.old_name && p.sees_number() {
        draft.attrs.set("index", Attr::i64(p.integer()?));
        None
    } else {
        Some(p.operand()?)
    };
    let ty = p.attrs_and_type(draft)?;
    p.push_operands(draft, &[memref], &ty)?;
    p.push_operands(draft, dim.as_slice(), &Type::Index)?;
    finish_query(p, draft, &ty, "tensor.dim")
}

/// `%memref {attributes} : type`
pub fn parse_rank(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let ty = parse_sole_operand(p, draft)?;
    finish_query(p, draft, &ty, "tensor.rank")
}

/// The standard dialect had one op for memrefs and tensors.
fn finish_query(p: &mut Parser<'_>, draft: &mut Draft, ty: &Type, for_tensors: &str) -> Result<()> {
    if draft.old_name && ty.is_tensor() {
        draft.syntax = p.syntax_of(for_tensors, draft.place)?;
    }
    draft.results.push(Type::Index);
    Ok(())
}

fn verify_dim(op: OpRef<'_>) -> Result<()> {
    contents(op.operand(0)?).and_then(|_| verify_dimension(op))
}

/// What holds for the `dim` of a tensor too.
pub fn verify_dimension(op: OpRef<'_>) -> Result<()> {
    let source = op.operand(0)?;
    let rank = source.ty().shape().map(|shape| shape.len() as i64);
    let noun = if source.ty().is_tensor() { "tensor" } else { "memref" };
    source.expect_that(|_| rank != Some(0), &format!("a {noun} with a dimension"))?;
    op.expect_result(&Type::Index)?;
    if op.operands().len() > 1 || !op.has_attr("index") {
        return op.expect_indices(&op.operands_from(1), 1);
    }
    let dim = op.int_attr("index")?;
    op.require((0..rank.unwrap_or(i64::MAX)).contains(&dim), format_args!("finds no dimension {dim}"))
}

pub fn lower_dim(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let memref = op.operand(0)?;
    let dim = match op.operands().get(1) {
        Some(&dim) => cx.index(dim),
        None => cx.b.i64(op.int_attr("index")?),
    };
    if cx.settings.check_bounds {
        let rank = rank(cx, memref);
        let exists = cx.b.cmp(IntCond::Below, dim, rank);
        cx.check(exists, "a memref of rank %lld has no dimension %lld", &[rank, dim]);
    }
    let size = if let Type::MemRef(_) = memref.ty() {
        let sizes = cx.any_view(memref)?.sizes;
        sizes.iter().zip(0..).fold(sizes[0], |earlier, (&size, number)| {
            let is_asked = cx.b.with(Op::Cmp(IntCond::Eq), dim, number);
            cx.b.select(is_asked, size, earlier)
        })
    } else {
        cx.load_descriptor_field(cx.get(memref)[1], dim)
    };
    cx.define_indices(op, &[size])
}

fn verify_query(op: OpRef<'_>) -> Result<()> {
    let [memref] = op.fixed_operands()?;
    contents(memref)?;
    op.expect_result(&Type::Index)
}

fn rank(cx: &mut Cx<'_>, memref: ValueRef<'_>) -> Value {
    if let Type::MemRef(ty) = memref.ty() { cx.b.i64(ty.rank() as i64) } else { cx.index(memref) }
}

pub fn lower_rank(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let rank = rank(cx, op.operand(0)?);
    cx.define_indices(op, &[rank])
}

/// `%memref : type -> types {attributes}`
fn parse_extract(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    parse_sole_operand(p, draft)?;
    p.expect("->")?;
    draft.results = p.types()?;
    p.attr_dict(draft)
}

fn lower_pointer(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let pointer = view_at_rank(cx, op.operand(0)?, 0)?.aligned;
    let index = cx.b.resize(pointer, cx.layouts.0.index(), false);
    cx.define_results(op, &[index])
}

fn verify_metadata(op: OpRef<'_>) -> Result<()> {
    let [memref] = op.fixed_operands()?;
    let (ty, rank) = (memref.memref_type()?, strides_of(memref)?.strides.len());
    let base = MemRefType { space: ty.space.clone(), ..MemRefType::row_major(Vec::new(), ty.element.clone()) }.into();
    let fields = std::iter::repeat_n(&Type::Index, 1 + 2 * rank);
    op.expect_types("result", &op.results(), std::iter::once(&base).chain(fields))
}

fn lower_metadata(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let view = cx.view(op.operand(0)?)?;
    let base = View::row_major(&mut cx.b, &view.element, (view.allocated, view.aligned), &[]);
    let (base, fields) = (cx.parts_of_view(&base), cx.parts_of_view(&view));
    cx.define_results(op, &[&base, &fields[2..]].concat())
}
