//! `linalg.pack` and `linalg.unpack`, which cut dimensions into tiles and join them again.

use super::verify_results;
use crate::bufferize::{Destination, Effect, OnTensors};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::families::shapes_agree;
use crate::dialects::tensor::expect_element;
use crate::ir::{AffineMap, AffineOp, Attr, Mixed, OpRef, Type, ValueRef};
use crate::lir::{Build, IntCond, Value, Values};
use crate::lower::{Cx, View};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("linalg.pack", parse, verify_pack, lower_pack).formerly(&["tensor.pack"]).on_tensors(OVERWRITES),
    OpDef::custom("linalg.unpack", parse, verify_unpack, lower_unpack)
        .formerly(&["tensor.unpack"])
        .on_tensors(OVERWRITES),
];

const OVERWRITES: OnTensors = OnTensors::Has(|op| Ok(Effect::writes(op, Destination::overwritten(1))));

/// `%source padding_value(%zero : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [8]
/// into %dest {attributes} : type -> type`
fn parse(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (source, packs) = (p.operand()?, draft.syntax.name == "linalg.pack");
    let padding = (packs && p.eat("padding_value")).then(|| p.between("(", ")", Parser::argument)).transpose()?;
    if p.eat("outer_dims_perm") {
        p.expect("=")?;
        draft.attrs.set("outer_dims_perm", Attr::ints(p.integers()?));
    }
    ["inner_dims_pos", "="].iter().try_for_each(|token| p.expect(token))?;
    draft.attrs.set("inner_dims_pos", Attr::ints(p.integers()?));
    ["inner_tiles", "="].iter().try_for_each(|token| p.expect(token))?;
    let tiles = p.mixed_list(draft, "static_inner_tiles", ["[", "]"])?;
    let dest = p.expect("into").and_then(|()| p.operand())?;
    let (from, to) = p.attrs_and_conversion(draft, "->")?;
    p.push_typed_operands(draft, &[source, dest], &[from, to.clone()])?;
    draft.results.extend(Some(to).filter(|to| !to.is_memref()));
    draft.set_segments([1, 1, padding.iter().len(), tiles.len()]);
    padding.map_or(Ok(()), |(value, ty)| p.push_operands(draft, &[value], &ty))?;
    p.push_operands(draft, &tiles, &Type::Index)
}

/// A packed tensor has the dimensions `outer`, counted in tiles, and then a tile of each of `inner`.
pub struct Tiling<'a> {
    pub outer: Vec<usize>,
    pub inner: Vec<usize>,
    tiles: Vec<Mixed<'a>>,
    pub padding: Option<ValueRef<'a>>,
}

impl<'a> Tiling<'a> {
    /// `rank` is that of the tensor with no tiles.
    pub fn of(op: OpRef<'a>, rank: usize) -> Result<Self> {
        let (padding, tiles) = if op.name() == "linalg.pack" {
            let [source, dest, padding, tiles] = op.segments()?;
            op.require(source.len() == 1 && dest.len() == 1 && padding.len() <= 1, "needs one source and one dest")?;
            (padding.first().copied(), tiles)
        } else {
            (None, op.operands_from(2))
        };
        op.expect_indices(&tiles, tiles.len())?;
        let dims = |name: &str| {
            let inside = |dim: i64| usize::try_from(dim).ok().filter(|&dim| dim < rank);
            let dims: Option<Vec<_>> = op.ints_attr(name)?.into_iter().map(inside).collect();
            let distinct = dims.and_then(|dims| AffineMap::projection(rank, dims).as_projection());
            distinct.ok_or_else(|| op.invalid(format!("needs distinct dimensions below {rank} as its `{name}`")))
        };
        let outer = op.has_attr("outer_dims_perm").then(|| dims("outer_dims_perm")).transpose()?;
        let outer = outer.filter(|outer| !outer.is_empty()).unwrap_or_else(|| (0..rank).collect());
        op.require(outer.len() == rank, format_args!("needs all {rank} dimensions in its `outer_dims_perm`"))?;
        Ok(Self { outer, inner: dims("inner_dims_pos")?, tiles: op.mixed("static_inner_tiles", &tiles)?, padding })
    }

    /// Calls `visit` on each cell of `packed`, with its subscripts in `plain`, its own, and whether `plain` has it.
    fn each_cell(
        &self,
        cx: &mut Cx<'_>,
        [plain, packed]: [&View; 2],
        may_overhang: bool,
        visit: impl FnOnce(&mut Cx<'_>, &[Value], &[Value], Value),
    ) -> Result<()> {
        cx.for_each(&packed.sizes, |cx, own| {
            let (mut subscripts, mut is_inside) = (Values::from_slice(&own[..plain.rank()]), cx.b.bool(true));
            self.outer.iter().zip(own).for_each(|(&dim, &counter)| subscripts[dim] = counter);
            for (at, &dim) in (plain.rank()..).zip(&self.inner) {
                let (tile, size) = (packed.sizes[at], plain.sizes[dim]);
                let start = cx.b.mul(subscripts[dim], tile);
                subscripts[dim] = cx.b.add(start, own[at]);
                let rest = cx.b.signed(size).zip(cx.b.signed(tile)).and_then(|(size, tile)| size.checked_rem(tile));
                if may_overhang && rest != Some(0) {
                    let is_below = cx.b.cmp(IntCond::Lt, subscripts[dim], size);
                    is_inside = cx.b.and(is_inside, is_below);
                }
            }
            visit(cx, &subscripts, own, is_inside);
            Ok(())
        })
    }
}

fn verify_pack(op: OpRef<'_>) -> Result<()> {
    let (source, tiling) = (op.operand(0)?, verify(op, op.operand(0)?, op.operand(1)?)?);
    if let Some(padding) = tiling.padding {
        return padding.expect(source.element_type()?);
    }
    let shape = source.buffer_shape()?;
    let overhangs = |(&dim, tile): (&usize, &Mixed<'_>)| Some(shape[dim]? % tile.extent()? != 0);
    let is_exact = tiling.inner.iter().zip(&tiling.tiles).all(|pair| overhangs(pair) != Some(true));
    op.require(is_exact, "needs a `padding_value`, or tiles that divide their dimensions")
}

fn verify_unpack(op: OpRef<'_>) -> Result<()> {
    verify(op, op.operand(1)?, op.operand(0)?).map(drop)
}

fn verify<'a>(op: OpRef<'a>, plain: ValueRef<'_>, packed: ValueRef<'_>) -> Result<Tiling<'a>> {
    let mut counts = plain.buffer_shape()?.to_vec();
    let tiling = Tiling::of(op, counts.len())?;
    op.expect_count("tile", tiling.tiles.len(), tiling.inner.len())?;
    let tiles: Vec<_> = tiling.tiles.iter().map(|tile| tile.extent()).collect();
    op.require(tiles.iter().flatten().all(|&tile| tile > 0), "needs tiles of a positive size")?;
    for (&dim, &tile) in tiling.inner.iter().zip(&tiles) {
        counts[dim] = counts[dim].zip(tile).and_then(|(size, tile)| AffineOp::CeilDiv.apply(size, tile));
    }
    let shape: Vec<_> = tiling.outer.iter().map(|&dim| counts[dim]).chain(tiles).collect();
    if !shapes_agree(&shape, packed.buffer_shape()?) {
        return Err(packed.mistyped(format!("`{}`", Type::tensor(shape, plain.element_type()?.clone()))));
    }
    expect_element(packed, plain)?;
    verify_results(op, &[op.operand(1)?]).map(|()| tiling)
}

fn lower_pack(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (plain, packed) = (cx.view(op.operand(0)?)?, cx.view(op.operand(1)?)?);
    let tiling = Tiling::of(op, plain.rank())?;
    tiling.each_cell(cx, [&plain, &packed], tiling.padding.is_some(), |cx, from, to, is_inside| {
        let value = match tiling.padding {
            Some(padding) => {
                cx.branch(is_inside, false, |cx, inside| if inside { cx.read(&plain, from) } else { cx.get(padding) })
            }
            None => cx.read(&plain, from),
        };
        cx.write(&packed, to, &value);
    })
}

fn lower_unpack(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (packed, plain) = (cx.view(op.operand(0)?)?, cx.view(op.operand(1)?)?);
    Tiling::of(op, plain.rank())?.each_cell(cx, [&plain, &packed], true, |cx, to, from, is_inside| {
        cx.when(is_inside, |cx| {
            let value = cx.read(&packed, from);
            cx.write(&plain, to, &value);
        });
    })
}
