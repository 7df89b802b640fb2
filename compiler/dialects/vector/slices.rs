//! Boxes taken out of a vector and put into one.

use super::casts::rearrange;
use super::grid::{number_of, points, split_rows};
use super::{dims_of, shape_of, with_dimensions};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::families::parse_cast;
use crate::ir::{OpRef, Type};
use crate::lower::Cx;
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("vector.extract_strided_slice", parse_cast, verify_extract, lower_extract),
    OpDef::custom("vector.insert_strided_slice", parse_insert, verify_insert, lower_insert),
];

const WHOLE_IF_SCALABLE: &str = "needs the whole of a scalable dimension";

/// Checks that `sizes` elements from `offsets` on lie in `shape`, and that there are `strides` strides of 1.
fn verify_box(op: OpRef<'_>, sizes: &[i64], shape: &[i64], strides: usize) -> Result<()> {
    let (offsets, steps) = (op.ints_attr("offsets")?, op.ints_attr("strides")?);
    op.expect_count("offset", offsets.len(), sizes.len())?;
    op.expect_count("stride", steps.len(), strides)?;
    op.require(steps.iter().all(|&step| step == 1), "needs strides of 1")?;
    for (dim, ((&first, &size), &limit)) in offsets.iter().zip(sizes).zip(shape).enumerate() {
        let inside = size > 0 && (0..=limit - size).contains(&first);
        op.require(inside, format_args!("cannot fit {size} from {first} on into dimension {dim}, of size {limit}"))?;
    }
    Ok(())
}

fn verify_extract(op: OpRef<'_>) -> Result<()> {
    let ([source], sizes) = (op.fixed_operands()?, op.ints_attr("sizes")?);
    let source = with_dimensions(source)?;
    op.require(sizes.len() <= source.rank(), "has more sizes than dimensions")?;
    verify_box(op, &sizes, &source.shape, sizes.len())?;
    let mut dims = source.dims();
    for (dim, size) in dims.iter_mut().zip(sizes) {
        op.require(!dim.is_scalable || dim.size == size, WHOLE_IF_SCALABLE)?;
        dim.size = size;
    }
    op.expect_result(&Type::vector_of(&dims, source.element.clone()))
}

fn lower_extract(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (offsets, shape) = (op.ints_attr("offsets")?, shape_of(op.result()?.ty()));
    rearrange(cx, op, |source| source.slice(&offsets, shape))
}

/// `%part, %whole {attributes} : type into type`
fn parse_insert(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (operands, (part, whole)) = (p.fixed_operands::<2>()?, p.attrs_and_conversion(draft, "into")?);
    draft.results.push(whole.clone());
    p.push_typed_operands(draft, &operands, &[part, whole])
}

/// The shape of the part, with ones in front up to the rank of the whole.
fn inserted_box(op: OpRef<'_>) -> Result<Vec<i64>> {
    let [part, whole] = op.fixed_operands()?;
    let (part, whole) = (with_dimensions(part)?, with_dimensions(whole)?);
    let missing = whole.rank().checked_sub(part.rank()).ok_or_else(|| op.invalid("cannot insert a higher rank"))?;
    Ok([&vec![1; missing], &part.shape[..]].concat())
}

fn verify_insert(op: OpRef<'_>) -> Result<()> {
    let ([part, whole], sizes) = (op.fixed_operands()?, inserted_box(op)?);
    part.expect(&part.ty().with_scalar(whole.element_type()?.clone()))?;
    verify_box(op, &sizes, shape_of(whole.ty()), shape_of(part.ty()).len())?;
    for (own, room) in dims_of(part.ty()).iter().rev().zip(dims_of(whole.ty()).iter().rev()) {
        op.require(own == room || !own.is_scalable && !room.is_scalable, WHOLE_IF_SCALABLE)?;
    }
    op.expect_result(whole.ty())
}

fn lower_insert(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let ([part, whole], sizes) = (op.fixed_operands()?, inserted_box(op)?);
    let (mut rows, ty) = (cx.get(whole), whole.vector_type()?);
    let corner = number_of(&op.ints_attr("offsets")?, &ty.shape);
    for (position, part) in points(split_rows(&sizes).0).zip(cx.get(part)) {
        let first = corner + number_of(&position, &ty.shape);
        let row = &mut rows[first / ty.lanes()];
        *row = cx.b.insert(*row, first % ty.lanes(), part);
    }
    cx.define_results(op, &rows)
}
