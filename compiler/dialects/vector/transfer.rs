//! `vector.transfer_read` and `vector.transfer_write`: a tile in the memref's order of dimensions,
//! which is also the mask's, and a rearrangement between that and the vector.

use super::grid::{Grid, split_rows};
use super::masks::{expect_mask, outer_mask};
use super::tile::{Direction, Tile};
use super::type_cast::scalars_behind;
use super::{dims_of, shape_of, staging};
use crate::diagnostics::{Fault, Result, count};
use crate::dialects::OpDef;
use crate::dialects::tensor::UPDATES;
use crate::ir::{AffineExpr, AffineMap, Attr, OpRef, Type, ValueRef, VectorDim};
use crate::lir::Op;
use crate::lower::{Cx, View};
use crate::syntax::{Draft, Parser, Use};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("vector.transfer_read", parse_read, verify_read, lower_read),
    OpDef::custom("vector.transfer_write", parse_write, verify_write, lower_write).on_tensors(UPDATES),
];

/// `%base[indices], %padding, %mask {attributes} : type, type`
fn parse_read(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (base, indices) = (p.operand()?, p.indices()?);
    p.expect(",")?;
    let (padding, mask) = (p.operand()?, if p.eat(",") { Some(p.operand()?) } else { None });
    let (buffer, vector) = p.attrs_and_conversion(draft, ",")?;
    p.push_operands(draft, &[base], &buffer)?;
    p.push_operands(draft, &indices, &Type::Index)?;
    p.push_operands(draft, &[padding], buffer.element().unwrap_or(vector.scalar()))?;
    add_map_and_mask(p, draft, mask, &buffer, &vector)?;
    draft.set_segments([1, indices.len(), 1, mask.iter().len()]);
    draft.results.push(vector);
    Ok(())
}

/// `%vector, %base[indices], %mask {attributes} : type, type`
fn parse_write(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (operands, indices) = (p.fixed_operands::<2>()?, p.indices()?);
    let mask = if p.eat(",") { Some(p.operand()?) } else { None };
    let (vector, buffer) = p.attrs_and_conversion(draft, ",")?;
    p.push_typed_operands(draft, &operands, &[vector.clone(), buffer.clone()])?;
    p.push_operands(draft, &indices, &Type::Index)?;
    add_map_and_mask(p, draft, mask, &buffer, &vector)?;
    draft.set_segments([1, 1, indices.len(), mask.iter().len()]);
    draft.results.extend(Some(buffer).filter(Type::is_tensor));
    Ok(())
}

/// The map may be left out, and the mask's type follows from it.
fn add_map_and_mask<'s>(
    p: &mut Parser<'s>,
    draft: &mut Draft,
    mask: Option<Use<'s>>,
    buffer: &Type,
    vector: &Type,
) -> Result<()> {
    let fault = |complaint: &str| Fault::invalid(draft.place, format!("`{}` {complaint}", draft.syntax.name));
    let rank = buffer.shape().ok_or_else(|| fault("needs a ranked memref or tensor"))?.len();
    let shape = own_shape(buffer, vector).ok_or_else(|| fault(TOO_SHALLOW))?;
    let map = match draft.attrs.get("permutation_map") {
        Some(attr) => attr.as_map().ok_or_else(|| fault("needs an affine map as its `permutation_map`"))?.clone(),
        None if (rank, shape) == (0, &[1]) => AffineMap { dims: 0, symbols: 0, results: vec![AffineExpr::Constant(0)] },
        None => {
            let first =
                rank.checked_sub(shape.len()).ok_or_else(|| fault("needs a `permutation_map` to add dimensions"))?;
            AffineMap::projection(rank, first..rank)
        }
    };
    let walk = Walk::new(&map, rank, shape).map_err(|complaint| fault(&complaint))?;
    draft.attrs.set("permutation_map", Attr::map(map));
    p.push_operands(draft, mask.as_slice(), &Type::vector_of(&walk.mask_dims(vector), Type::I1))
}

const TOO_SHALLOW: &str = "needs a vector with at least the dimensions of the memref's element";

/// The dimensions of `vector` in front of those that each element of `buffer` has.
fn own_shape<'t>(buffer: &Type, vector: &'t Type) -> Option<&'t [i64]> {
    let shape = shape_of(vector);
    shape.get(..shape.len().checked_sub(buffer.element().map_or(0, |element| shape_of(element).len()))?)
}

/// The dimensions that a transfer walks, in the memref's order.
struct Walk {
    /// Each one's number in the memref, and in the vector.
    axes: Vec<usize>,
    places: Vec<usize>,
    shape: Vec<i64>,
}

impl Walk {
    fn new(map: &AffineMap, rank: usize, shape: &[i64]) -> Result<Self, String> {
        if (map.dims, map.symbols, map.results.len()) != (rank, 0, shape.len()) {
            let (inputs, results) = (count(rank, "dimension"), count(shape.len(), "result"));
            return Err(format!("needs a `permutation_map` with {inputs}, {results} and no symbols"));
        }
        let mut walked: Vec<_> =
            map.results.iter().zip(0..).filter_map(|(dim, place)| Some((dim.as_dim()?, place))).collect();
        walked.sort_unstable();
        walked.dedup_by_key(|&mut (axis, _)| axis);
        if walked.len() != map.results.iter().filter(|dim| dim.as_constant() != Some(0)).count() {
            return Err("needs only 0 and distinct dimensions as the results of its `permutation_map`".into());
        }
        let (axes, places): (_, Vec<usize>) = walked.into_iter().unzip();
        Ok(Self { axes, shape: places.iter().map(|&place| shape[place]).collect(), places })
    }

    fn mask_dims(&self, vector: &Type) -> Vec<VectorDim> {
        let dims = dims_of(vector);
        if self.places.is_empty() {
            vec![VectorDim::fixed(1)]
        } else {
            self.places.iter().map(|&at| dims[at]).collect()
        }
    }
}

struct Transfer<'a> {
    base: ValueRef<'a>,
    indices: Vec<ValueRef<'a>>,
    vector: ValueRef<'a>,
    /// Its own, and that of a `vector.mask`.
    masks: Vec<ValueRef<'a>>,
    walk: Walk,
    /// For each dimension of the vector that the map has.
    in_bounds: Vec<bool>,
}

impl<'a> Transfer<'a> {
    /// With the padding.
    fn of_read(op: OpRef<'a>) -> Result<(Self, ValueRef<'a>)> {
        let [base, indices, padding, mask] = op.segments()?;
        Ok((Self::new(only(op, &base)?, indices, op.result()?, mask)?, only(op, &padding)?))
    }

    fn of_write(op: OpRef<'a>) -> Result<Self> {
        let [vector, base, indices, mask] = op.segments()?;
        Self::new(only(op, &base)?, indices, only(op, &vector)?, mask)
    }

    fn new(
        base: ValueRef<'a>,
        indices: Vec<ValueRef<'a>>,
        vector: ValueRef<'a>,
        mut masks: Vec<ValueRef<'a>>,
    ) -> Result<Self> {
        let (op, rank) = (base.op, base.buffer_shape()?.len());
        vector.vector_type()?;
        op.expect_indices(&indices, rank)?;
        op.require(masks.len() <= 1, "takes at most one mask")?;
        masks.extend(outer_mask(op));
        let shape = own_shape(base.ty(), vector.ty()).ok_or_else(|| op.invalid(TOO_SHALLOW))?;
        let walk =
            Walk::new(op.map_attr("permutation_map")?, rank, shape).map_err(|complaint| op.invalid(complaint))?;
        let in_bounds = if op.has_attr("in_bounds") { op.ints_attr("in_bounds")? } else { vec![0; shape.len()] };
        op.expect_count("`in_bounds` flag", in_bounds.len(), shape.len())?;
        Ok(Self { base, indices, vector, masks, walk, in_bounds: in_bounds.iter().map(|&flag| flag != 0).collect() })
    }

    fn verify(&self) -> Result<()> {
        let (op, element) = (self.base.op, self.base.element_type()?);
        let is_lane = element.scalar().is_number() || matches!(element.scalar(), Type::Pointer(_));
        self.base.expect_that(|_| is_lane, "a buffer of numbers or of vectors")?;
        let row_bits = |ty: &Type| u64::from(ty.scalar().bits().unwrap_or(64)) * split_rows(shape_of(ty)).1 as u64;
        let is_whole = row_bits(self.vector.ty()).is_multiple_of(row_bits(element));
        op.require(is_whole, format_args!("needs rows that hold a whole number of `{element}`"))?;
        op.require(self.masks.is_empty() || element == element.scalar(), "takes no mask on a buffer of vectors")?;
        self.masks.iter().try_for_each(|&mask| expect_mask(mask, &self.walk.mask_dims(self.vector.ty())))
    }

    /// The tile, and the dimension of the vector that each of its own is.
    fn tile(&self, cx: &mut Cx<'_>) -> Result<(Tile, Vec<usize>)> {
        let (op, element, Walk { axes, places, shape }) = (self.base.op, self.base.element_type()?, &self.walk);
        let (inner, whole) = (shape_of(element), shape_of(self.vector.ty()));
        if element.scalar() != self.vector.ty().scalar() || !whole.ends_with(inner) {
            return Err(op.unsupported(format!("a transfer that regroups `{element}` as `{}`", self.vector.ty())));
        }
        let base = scalars_behind(cx, self.base).unwrap_or(self.base);
        let view = if shape_of(base.element_type()?).is_empty() { cx.any_view(base)? } else { cx.view(base)? };
        let mut start = cx.indices(&self.indices);
        let axes = axes.iter().copied().chain((start.len()..).take(inner.len())).collect();
        let places = places.iter().copied().chain(self.in_bounds.len()..whole.len()).collect();
        let view = view_of_lanes(cx, view);
        start.resize(view.rank(), cx.b.i64(0));
        let mut tile = Tile::new(cx, view, start, axes, &[shape, inner].concat());
        let clipped: Vec<_> = (0..shape.len()).filter(|&dim| !self.is_in_bounds(dim)).collect();
        clipped.iter().for_each(|&dim| tile.clip(cx, dim));
        self.masks.iter().for_each(|&mask| tile.mask(cx, mask));
        let lane = cx.layouts.scalar(element.scalar());
        tile.packed = !shape_of(base.element_type()?).is_empty() && lane.bits() != lane.bytes() * 8;
        if tile.packed && !(self.masks.is_empty() && clipped.is_empty()) {
            return Err(op.unsupported(format!("a transfer of `{element}` that may be out of bounds")));
        }
        Ok((tile, places))
    }

    /// Whether the op's own text shows that dimension `dim` of the walk stays inside the memref.
    fn is_in_bounds(&self, dim: usize) -> bool {
        let axis = self.walk.axes[dim];
        let (first, size) =
            (self.indices[axis].constant_int(), self.base.buffer_shape().ok().and_then(|shape| shape[axis]));
        let fits = first.zip(size).is_some_and(|(first, size)| (0..=size - self.walk.shape[dim]).contains(&first));
        fits || self.in_bounds[self.walk.places[dim]]
    }
}

fn only<'a>(op: OpRef<'_>, group: &[ValueRef<'a>]) -> Result<ValueRef<'a>> {
    if let &[value] = group { Ok(value) } else { Err(op.invalid("has wrong `operandSegmentSizes`")) }
}

/// A memref of vectors as one of their lanes, with the element's dimensions after its own.
fn view_of_lanes(cx: &mut Cx<'_>, mut view: View) -> View {
    let Type::Vector(vector) = view.element.clone() else { return view };
    let (cell, mut inside) = (cx.layouts.size(&view.element) / cx.layouts.size(&vector.element), 1);
    for field in view.strides.iter_mut().chain([&mut view.offset]) {
        *field = cx.b.with(Op::Mul, *field, cell as i64);
    }
    for &size in split_rows(&vector.shape).0 {
        inside *= size;
        view.strides.push(cx.b.i64(cell as i64 / inside));
    }
    view.strides.extend((vector.rank() > 0).then(|| cx.b.i64(1)));
    view.sizes.extend(staging::constants(&mut cx.b, &vector.shape));
    View { element: vector.element.clone(), ..view }
}

fn verify_read(op: OpRef<'_>) -> Result<()> {
    let (transfer, padding) = Transfer::of_read(op)?;
    transfer.verify()?;
    padding.expect(transfer.base.element_type()?)
}

fn lower_read(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (transfer, padding) = Transfer::of_read(op)?;
    let (tile, places) = transfer.tile(cx)?;
    let whole = shape_of(transfer.vector.ty());
    let has_passthru = outer_mask(op).is_some_and(|mask| mask.op.operands().len() > 1);
    if has_passthru && !places.iter().copied().eq(0..whole.len()) {
        return Err(op.unsupported("a pass-through for a transfer that transposes or broadcasts"));
    }
    let shape: Vec<_> = places.iter().map(|&place| whole[place]).collect();
    let padding = Grid::of(&cx.get(padding), padding).broadcast(&shape).rows(&mut cx.b);
    let read = tile.transfer(cx, Direction::Read, &padding)?;
    let rows = Grid::new(&read, &shape).spread(whole, places).rows(&mut cx.b);
    cx.define_results(op, &rows)
}

fn verify_write(op: OpRef<'_>) -> Result<()> {
    let transfer = Transfer::of_write(op)?;
    transfer.verify()?;
    // Before there were 0-D vectors, one of a single lane stood for them.
    let is_scalar = transfer.indices.is_empty() && shape_of(transfer.vector.ty()) == [1];
    op.require(is_scalar || transfer.walk.axes.len() == transfer.in_bounds.len(), "cannot broadcast")?;
    op.expect_types("result", &op.results(), Some(transfer.base.ty()).filter(|base| base.is_tensor()))
}

fn lower_write(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let transfer = Transfer::of_write(op)?;
    let (tile, places) = transfer.tile(cx)?;
    let rows = Grid::of(&cx.get(transfer.vector), transfer.vector).select(places).rows(&mut cx.b);
    tile.transfer(cx, Direction::Write, &rows).map(drop)
}
