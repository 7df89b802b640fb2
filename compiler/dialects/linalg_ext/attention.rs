//! `attention`, which is softmax(scale · Q Kᵀ + mask) V.
//!
//! torch-mlir's has a fixed layout, and says causality by a mask. IREE's has indexing maps, the scale as an operand,
//! and a region that adjusts each score. A query whose every key is masked gives zeros, as in PyTorch.

use super::operands::{Operands, expand_on_tensors};
use super::{is_iree, verify_body};
use crate::diagnostics::Result;
use crate::dialects::build::Indexed;
use crate::dialects::families::extents_agree;
use crate::float::FloatFormat;
use crate::ir::{Attr, Builder, OpId, OpRef, RegionId, Type, ValueId, ValueRef};
use crate::limits;

pub(super) const INDEX: &str = "iree_linalg_ext.index";

/// The op's axes are numbered, as the loops of a linalg op are. These are the axes along each operand's dimensions.
struct Axes {
    query: Vec<usize>,
    key: Vec<usize>,
    value: Vec<usize>,
    mask: Option<Vec<usize>>,
    output: Vec<usize>,
}

impl Axes {
    fn of(op: OpRef<'_>) -> Result<Self> {
        let inputs = Operands::of(op)?.inputs;
        if is_iree(op) { Self::of_maps(op, inputs.len()) } else { Self::fixed(inputs[0], inputs.len() > 3) }
    }

    fn fixed(query: ValueRef<'_>, has_mask: bool) -> Result<Self> {
        let batch_rank = query.buffer_shape()?.len().checked_sub(2);
        let batch_rank = batch_rank.ok_or_else(|| query.mistyped("a query of rank 2 or more"))?;
        let [queries, keys, features, outputs] = std::array::from_fn(|at| batch_rank + at);
        let batched = |last: [usize; 2]| (0..batch_rank).chain(last).collect();
        Ok(Self {
            query: batched([queries, features]),
            key: batched([keys, features]),
            value: batched([keys, outputs]),
            mask: has_mask.then(|| batched([queries, keys])),
            output: batched([queries, outputs]),
        })
    }

    fn of_maps(op: OpRef<'_>, inputs: usize) -> Result<Self> {
        let all_maps = |attr| Attr::as_array(attr)?.iter().map(Attr::as_map).collect::<Option<Vec<_>>>();
        let maps = op.typed_attr("indexing_maps", "a list of affine maps", all_maps)?;
        op.expect_count("indexing map", maps.len(), inputs + 1)?;
        let are_alike = maps.iter().all(|map| map.dims == maps[0].dims && map.symbols == 0);
        op.require(are_alike, "needs indexing maps with the same dimensions and no symbols")?;
        op.require(maps[3].results.is_empty(), "needs an indexing map with no results for its scale")?;
        let irregular = || op.unsupported(format!("`{}` with a map that is no projected permutation", op.name()));
        let axes = |at: usize| maps[at].as_projection().ok_or_else(irregular);
        let mask = (inputs > 4).then(|| axes(4)).transpose()?;
        Ok(Self { query: axes(0)?, key: axes(1)?, value: axes(2)?, mask, output: axes(inputs)? })
    }

    /// Those that the softmax runs along.
    fn keys(&self) -> Vec<usize> {
        sorted(self.key.iter().filter(|axis| self.value.contains(axis) && !self.output.contains(axis)))
    }

    /// Those with a softmax of its own at each point: first the ones that queries and keys share.
    fn rows(&self) -> Vec<usize> {
        let mut rows = sorted(self.output.iter().filter(|axis| self.query.contains(axis) || self.key.contains(axis)));
        rows.sort_by_key(|axis| !(self.query.contains(axis) && self.key.contains(axis)));
        rows
    }

    fn scores(&self) -> Vec<usize> {
        [self.rows(), self.keys()].concat()
    }
}

fn sorted<'a>(axes: impl Iterator<Item = &'a usize>) -> Vec<usize> {
    let mut axes: Vec<_> = axes.copied().collect();
    axes.sort_unstable();
    axes
}

pub(super) fn verify(op: OpRef<'_>) -> Result<()> {
    let Operands { mut inputs, inits } = Operands::verified(op, if is_iree(op) { &[4, 5] } else { &[3, 4] }, 1)?;
    let axes = Axes::of(op)?;
    if is_iree(op) {
        inputs.remove(3).expect_that(Type::is_float, "a float as its scale")?;
        let score = op.body(0)?.arguments().first().map(|score| score.ty()).filter(|ty| ty.is_float());
        let score = score.ok_or_else(|| op.invalid("needs a region that takes a float"))?;
        verify_body(op, [score], score)?;
    } else {
        stated_scale(op)?;
    }
    for operand in inputs[..3].iter().chain(&inits) {
        operand.expect_that(|ty| ty.element().is_some_and(Type::is_float), "floats")?;
    }
    if let Some(mask) = inputs.get(3) {
        let is_mask = |ty: &Type| ty.element().is_some_and(|element| element.is_float() || element.is_signless());
        mask.expect_that(is_mask, "floats or truths as its mask")?;
    }
    let all_axes = [&axes.query, &axes.key, &axes.value].into_iter().chain(&axes.mask).chain([&axes.output]);
    verify_sizes(op, inputs.into_iter().chain(inits).zip(all_axes))?;

    let scores = axes.scores();
    let is_summed = |axis| axes.query.contains(axis) && axes.key.contains(axis) && !axes.value.contains(axis);
    let is_two_products = axes.query.iter().chain(&axes.key).all(|axis| scores.contains(axis) || is_summed(axis))
        && axes.value.iter().all(|axis| scores.contains(axis) || axes.output.contains(axis))
        && axes.mask.iter().flatten().all(|axis| scores.contains(axis));
    op.require(is_two_products, "needs indexing maps that describe two products")
}

fn verify_sizes<'a>(op: OpRef<'_>, operands: impl Iterator<Item = (ValueRef<'a>, &'a Vec<usize>)>) -> Result<()> {
    let mut sizes = [None; limits::RANK];
    for (operand, axes) in operands {
        let shape = operand.buffer_shape()?;
        operand.expect_that(|_| shape.len() == axes.len(), &format!("rank {}", axes.len()))?;
        for (dim, (&size, &axis)) in shape.iter().zip(axes).enumerate() {
            let too_many = || op.unsupported(format!("`{}` with over {} loops", op.name(), limits::RANK));
            let known = sizes.get_mut(axis).ok_or_else(too_many)?;
            if !extents_agree(*known, size) {
                return Err(operand.mistyped(format_args!("size {} in dimension {dim}", known.unwrap_or_default())));
            }
            *known = known.or(size);
        }
    }
    Ok(())
}

/// It asks for a subscript of the score.
pub(super) fn verify_index(op: OpRef<'_>) -> Result<()> {
    op.fixed_operands::<0>()?;
    op.expect_result(&Type::Index)?;
    let rank = Axes::of(op.expect_parent(&["iree_linalg_ext.attention"])?)?.scores().len();
    op.require((0..rank as i64).contains(&op.int_attr("dim")?), format_args!("needs a dimension below {rank}"))
}

fn stated_scale(op: OpRef<'_>) -> Result<Option<f64>> {
    let number = |attr: &Attr| match attr {
        Attr::Float(bits, Type::Float(format)) => Some(format.decode((*bits).into())),
        _ => None,
    };
    op.attr("scale").map(|_| op.typed_attr("scale", "a float", number)).transpose()
}

pub(super) fn expand(b: &mut Builder<'_, '_>, id: OpId) -> Result<()> {
    let op = b.op(id);
    let (axes, adjustment) = (Axes::of(op)?, op.regions().next().map(|region| region.id));
    let stated_scale = if is_iree(op) { None } else { stated_scale(op)? };
    expand_on_tensors(b, id, |b, Operands { mut inputs, inits }| {
        let is_wide = inputs[..3].iter().chain(&inits).any(|&tensor| b.element(tensor) == Type::F64);
        let format = if is_wide { FloatFormat::F64 } else { FloatFormat::F32 };
        let scale = match stated_scale {
            Some(scale) => b.float(scale, &Type::Float(format)),
            None if adjustment.is_some() => inputs.remove(3),
            None => default_scale(b, inputs[0]),
        };
        let labeled = |tensor, axes: &[usize]| Labeled { tensor, axes: axes.to_vec() };
        let (query, key) = (labeled(inputs[0], &axes.query), labeled(inputs[1], &axes.key));
        let (value, output) = (labeled(inputs[2], &axes.value), labeled(inits[0], &axes.output));
        let mask = axes.mask.as_ref().map(|axes| labeled(inputs[3], axes));

        let steps = Steps { sized: [&query, &key, &value, &output], format };
        let products = steps.product(b, &query, &key, axes.scores())?;
        let scores = steps.scores(b, products, scale, adjustment, mask.as_ref())?;
        let (weights, totals) = steps.weights(b, scores, axes.rows())?;
        let sums = steps.product(b, &weights, &value, axes.output.clone())?;
        // Dividing last is less work, since there are mostly more keys than features.
        let quotients = update(b, output.clone(), &[&sums, &totals], |b, cells| {
            let is_masked = b.compare("eq", cells[1], 0.0);
            let total = b.select(is_masked, 1.0, cells[1]);
            let quotient = b.over(cells[0], total);
            convert(b, quotient, &b.element(output.tensor))
        })?;
        Ok(vec![quotients.tensor])
    })
}

/// One over the root of the number of features.
fn default_scale(b: &mut Builder<'_, '_>, query: ValueId) -> ValueId {
    let features = b.size(query, b.rank(query) - 1);
    // With no features, each score is 0 whatever the scale.
    let features = b.max(features, 1);
    let features = b.resize(features, &Type::I64);
    let features = b.cast("arith.sitofp", features, &Type::F64);
    let (one, root) = (b.float(1.0, &Type::F64), b.apply("math.sqrt", &[features]));
    b.over(one, root)
}

/// A tensor, and the axis along each of its dimensions.
#[derive(Clone)]
struct Labeled {
    tensor: ValueId,
    axes: Vec<usize>,
}

struct Steps<'l> {
    /// Between them they have every axis.
    sized: [&'l Labeled; 4],
    /// That of all sums, which is never a 16-bit one.
    format: FloatFormat,
}

impl Steps<'_> {
    fn filled(&self, b: &mut Builder<'_, '_>, axes: Vec<usize>, number: f64) -> Result<Labeled> {
        let size = |&axis: &usize| {
            let dims = self
                .sized
                .iter()
                .flat_map(|labeled| Some((labeled.tensor, labeled.axes.iter().position(|&a| a == axis)?)));
            let (tensor, dim) = dims.min_by_key(|&(tensor, dim)| b.shape(tensor)[dim].is_none())?;
            Some(b.size(tensor, dim))
        };
        let (sizes, ty): (Vec<_>, _) = (axes.iter().flat_map(size).collect(), Type::Float(self.format));
        let tensor = b.generate(&sizes, ty.clone(), &[], |b, _| Ok(b.float(number, &ty)))?;
        Ok(Labeled { tensor, axes })
    }

    /// Sums along the axes that are not among `axes`.
    fn product(&self, b: &mut Builder<'_, '_>, left: &Labeled, right: &Labeled, axes: Vec<usize>) -> Result<Labeled> {
        let zeros = self.filled(b, axes, 0.0)?;
        update(b, zeros, &[left, right], |b, cells| {
            let [left, right] = [cells[0], cells[1]].map(|cell| convert(b, cell, &Type::Float(self.format)));
            let product = b.times(left, right);
            b.plus(cells[2], product)
        })
    }

    fn scores(
        &self,
        b: &mut Builder<'_, '_>,
        products: Labeled,
        scale: ValueId,
        adjustment: Option<RegionId>,
        mask: Option<&Labeled>,
    ) -> Result<Labeled> {
        let ty = Type::Float(self.format);
        let scale = convert(b, scale, &ty);
        update(b, products, mask.as_slice(), |b, cells| {
            let scaled = b.times(cells[cells.len() - 1], scale);
            let score = adjustment.map_or(scaled, |region| adjust(b, region, scaled));
            if mask.is_none() {
                return score;
            }
            let bias = if b.ty(cells[0]).is_float() {
                convert(b, cells[0], &ty)
            } else {
                let (is_seen, unseen) = (b.resize(cells[0], &Type::I1), b.float(f64::NEG_INFINITY, &ty));
                b.select(is_seen, 0.0, unseen)
            };
            b.plus(score, bias)
        })
    }

    /// The numerators of the softmax, and its denominators.
    fn weights(&self, b: &mut Builder<'_, '_>, scores: Labeled, rows: Vec<usize>) -> Result<(Labeled, Labeled)> {
        // A finite start keeps a row that is all masked from giving NaNs.
        let lowest = if self.format == FloatFormat::F64 { f64::MIN } else { f32::MIN.into() };
        let lowest = self.filled(b, rows.clone(), lowest)?;
        let largest = update(b, lowest, &[&scores], |b, cells| b.max(cells[1], cells[0]))?;
        let weights = update(b, scores, &[&largest], |b, cells| {
            let lowered = b.minus(cells[1], cells[0]);
            b.apply("math.exp", &[lowered])
        })?;
        let zeros = self.filled(b, rows, 0.0)?;
        let totals = update(b, zeros, &[&weights], |b, cells| b.plus(cells[1], cells[0]))?;
        Ok((weights, totals))
    }
}

/// A `linalg.generic` whose first loops are the axes of `init`. The body gets a cell of each input, and then its own.
fn update(
    b: &mut Builder<'_, '_>,
    init: Labeled,
    inputs: &[&Labeled],
    body: impl FnOnce(&mut Builder<'_, '_>, &[ValueId]) -> ValueId,
) -> Result<Labeled> {
    let mut loops = indexmap::IndexSet::new();
    let mut indexed =
        |labeled: &Labeled| Indexed::along(labeled.tensor, labeled.axes.iter().map(|&axis| loops.insert_full(axis).0));
    let inits = [indexed(&init)];
    let inputs: Vec<_> = inputs.iter().copied().map(indexed).collect();
    let tensor = b.generic(loops.len(), &inputs, &inits, |b, cells| Ok(vec![body(b, cells)]))?[0];
    Ok(Labeled { tensor, ..init })
}

/// Runs the op's region on `score`, in the body of a `linalg.generic` over the scores.
fn adjust(b: &mut Builder<'_, '_>, region: RegionId, score: ValueId) -> ValueId {
    let parameter = b.module.blocks[b.module.regions[region].blocks[0]].arguments[0];
    let argument = convert(b, score, &b.ty(parameter).clone());
    let adjusted = b.inline(region, &[argument])[0];
    for op in b.added.clone() {
        if b.op(op).name() == INDEX {
            b.rename(op, "linalg.index");
        }
    }
    convert(b, adjusted, &b.ty(score).clone())
}

/// Between the type of the sums and any other float.
fn convert(b: &mut Builder<'_, '_>, value: ValueId, to: &Type) -> ValueId {
    let name = if b.ty(value).bits() < to.bits() { "arith.extf" } else { "arith.truncf" };
    b.cast(name, value, to)
}
