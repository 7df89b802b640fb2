//! The ops that take a slice out of a tensor, and put one in.

use super::{expect_element, ranked};
use crate::bufferize::{self, Cells, Effect, OnTensors};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::memref::subviews::parse_subview;
use crate::dialects::slices::{Slice, kept_dims, parse_slice, push_slice};
use crate::ir::{Extent, Mixed, OpRef, Type, ValueRef};
use crate::lower::{Cx, Lower, View};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("tensor.extract_slice", parse_subview, verify_extract, lower_extract)
        .formerly(&["subtensor"])
        .on_tensors(OnTensors::Has(extract_effect)),
    OpDef::custom("tensor.insert_slice", parse_insert, verify_insert, lower_insert)
        .formerly(&["subtensor_insert"])
        .on_tensors(OnTensors::Has(|op| Ok(Effect::Inserts { slice: identify(&Slice::of::<5>(op)?) }))),
    // The op around it makes it a `tensor.insert_slice`.
    OpDef::new(PARALLEL_INSERT, parse_insert, verify_parallel_insert, Lower::Nothing),
];

const PARALLEL_INSERT: &str = "tensor.parallel_insert_slice";

/// The dimensions of `slice` that `part` has.
fn dims_of(slice: &Slice<'_>, part: ValueRef<'_>) -> Result<Vec<usize>> {
    kept_dims(&slice.shape(), part.buffer_shape()?, |&size| size == Some(1)).ok_or_else(|| {
        let full = Type::tensor(slice.shape(), part.ty().scalar().clone());
        part.mistyped(format_args!("`{full}` as its slice, or that less some dimensions of size 1"))
    })
}

fn verify_part(slice: &Slice<'_>, part: ValueRef<'_>, whole: ValueRef<'_>) -> Result<()> {
    slice.verify_inside(part.op, &ranked(whole)?.shape)?;
    ranked(part)?;
    expect_element(part, whole)?;
    dims_of(slice, part).map(drop)
}

fn view_of(cx: &mut Cx<'_>, slice: &Slice<'_>, part: ValueRef<'_>, whole: ValueRef<'_>) -> Result<View> {
    let whole = cx.view(whole)?;
    Ok(slice.lower(cx, &whole).select_dims(dims_of(slice, part)?))
}

fn constant(entry: Mixed<'_>) -> Extent {
    match entry {
        Mixed::Static(number) => Some(number),
        Mixed::Dynamic(value) => value.constant_int(),
    }
}

fn identify(slice: &Slice<'_>) -> bufferize::Slice {
    let entry = |&entry: &Mixed<'_>| match entry {
        Mixed::Static(number) => Ok(number),
        Mixed::Dynamic(value) => value.constant_int().ok_or(value.id),
    };
    bufferize::Slice(slice.offsets.iter().chain(&slice.sizes).chain(&slice.strides).map(entry).collect())
}

fn verify_extract(op: OpRef<'_>) -> Result<()> {
    verify_part(&Slice::of::<4>(op)?, op.result()?, op.operand(0)?)
}

fn extract_effect(op: OpRef<'_>) -> Result<Effect> {
    let (slice, whole) = (Slice::of::<4>(op)?, op.operand(0)?.buffer_shape()?);
    let [offsets, sizes, steps] =
        [&slice.offsets, &slice.sizes, &slice.strides].map(|list| Vec::from_iter(list.iter().copied().map(constant)));
    let are_whole_from =
        |first: usize| (first..whole.len()).all(|dim| sizes[dim].is_some() && sizes[dim] == whole[dim]);
    let units = sizes.iter().take_while(|&&size| size == Some(1)).count();
    let cells = if steps.iter().zip(&sizes).any(|(step, &size)| step.unwrap_or(0) == 0 && size != Some(1)) {
        Cells::Overlapping
    } else if steps.iter().any(|&step| step != Some(1)) || !are_whole_from(units + 1) {
        Cells::Strided
    } else if are_whole_from(1) && offsets.iter().all(|&offset| offset == Some(0)) {
        Cells::RowMajor
    } else {
        Cells::Contiguous
    };
    Ok(Effect::Extracts { slice: identify(&slice), cells })
}

fn lower_extract(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let part = view_of(cx, &Slice::of::<4>(op)?, op.result()?, op.operand(0)?)?;
    cx.define_view(op.result()?, &part)
}

/// `%part into %whole[offsets] [sizes] [strides] {attributes} : type into type`
fn parse_insert(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let operands = [p.operand()?, p.expect("into").and_then(|()| p.operand())?];
    let (slice, (part, whole)) = (parse_slice(p, draft)?, p.attrs_and_conversion(draft, "into")?);
    draft.results.extend((draft.syntax.name != PARALLEL_INSERT).then(|| whole.clone()));
    p.push_typed_operands(draft, &operands, &[part, whole])?;
    push_slice(p, draft, &slice)
}

fn verify_insert(op: OpRef<'_>) -> Result<()> {
    verify_part(&Slice::of::<5>(op)?, op.operand(0)?, op.operand(1)?)?;
    op.expect_result(op.operand(1)?.ty())
}

fn verify_parallel_insert(op: OpRef<'_>) -> Result<()> {
    verify_part(&Slice::of::<5>(op)?, op.operand(0)?, op.operand(1)?)?;
    op.expect_no_results()?;
    let body = op.expect_parent(&["scf.forall.in_parallel"])?.data().parent;
    let is_shared = op.operand(1)?.owning_block().map(|block| block.id) == body;
    op.require(is_shared, "needs one of the `shared_outs` of its loop to insert into")
}

fn lower_insert(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (part, place) = (cx.view(op.operand(0)?)?, view_of(cx, &Slice::of::<5>(op)?, op.operand(0)?, op.operand(1)?)?);
    for (dim, (&found, &wanted)) in part.sizes.iter().zip(&place.sizes).enumerate() {
        cx.check_same(format_args!("the size of the source's dimension {dim}"), found, wanted);
    }
    cx.copy(&View { sizes: place.sizes.clone(), ..part }, &place)
}
