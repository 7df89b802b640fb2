//! `vector.contract`.

use super::fold::Fold;
use super::grid::Grid;
use super::kinds::combiner;
use super::masks::{expect_outer_mask, outer_mask};
use super::{vector_or_scalar, with_dimensions};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::arith::combiner::Combiner;
use crate::ir::{Attr, OpRef, Type, VectorDim};
use crate::lir::{Op, Values};
use crate::lower::Cx;
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[OpDef::custom("vector.contract", parse, verify, lower)];

/// `#traits %lhs, %rhs, %start {attributes} : type, type into type`
fn parse(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let Attr::Dictionary(traits) = p.attr()? else { return Err(p.expected("a dictionary before the operands")) };
    draft.attrs.0.extend(traits.0.iter().cloned());
    let (operands, (lhs, rhs)) = (p.fixed_operands::<3>()?, p.attrs_and_conversion(draft, ",")?);
    // Upstream reads a list of types here, and uses only the first two.
    if p.eat(",") {
        p.types()?;
    }
    p.expect("into")?;
    let result = p.ty()?;
    draft.results.push(result.clone());
    p.push_typed_operands(draft, &operands, &[lhs, rhs, result])
}

/// The iteration space.
struct Iterators {
    dims: Vec<VectorDim>,
    sizes: Vec<i64>,
    is_reduction: Vec<bool>,
    /// The iterator of each dimension of the two operands, and of the result.
    lhs: Vec<usize>,
    rhs: Vec<usize>,
    result: Vec<usize>,
}

impl Iterators {
    fn of(op: OpRef<'_>) -> Result<Self> {
        let is_reduction: Vec<_> = op.typed_attr("iterator_types", "a list of `parallel` and `reduction`", |attr| {
            let kind = |attr: &Attr| {
                attr.as_case().filter(|&kind| kind == "parallel" || kind == "reduction").map(|kind| kind == "reduction")
            };
            attr.as_array()?.iter().map(kind).collect()
        })?;
        let count = is_reduction.len();
        let maps = op.typed_attr("indexing_maps", "a list of affine maps", Attr::as_array)?;
        op.expect_count("indexing map", maps.len(), 3)?;
        let [lhs, rhs, result] = [0, 1, 2].map(|number| {
            let picks = maps[number].as_map().filter(|map| (map.dims, map.symbols) == (count, 0));
            let complaint =
                format!("needs indexing map {number} to pick from its {count} iterators, each at most once");
            picks.and_then(|map| map.as_projection()).ok_or_else(|| op.invalid(complaint))
        });
        let (lhs, rhs, result, mut sizes) = (lhs?, rhs?, result?, vec![None; count]);
        for (number, picks) in [&lhs, &rhs].into_iter().enumerate() {
            let shape = with_dimensions(op.operand(number)?)?.dims();
            op.expect_count("map result", picks.len(), shape.len())?;
            for (&iterator, &size) in picks.iter().zip(&shape) {
                let known = *sizes[iterator].get_or_insert(size);
                op.require(known == size, format_args!("gives iterator {iterator} the sizes {known} and {size}"))?;
            }
        }
        let dims: Option<Vec<_>> = sizes.into_iter().collect();
        let dims = dims.ok_or_else(|| op.invalid("has an iterator that neither operand uses"))?;
        Ok(Self { sizes: dims.iter().map(|dim| dim.size).collect(), dims, is_reduction, lhs, rhs, result })
    }

    fn reduced(&self) -> Vec<usize> {
        (0..self.sizes.len()).filter(|iterator| !self.result.contains(iterator)).collect()
    }

    /// Whether upstream sums the products from zero and adds the start last. It does where peeling off
    /// the result's dimensions leaves a matrix times a vector, with the reduction as its last iterator.
    fn adds_start_last(&self) -> bool {
        let only_in = |own: &[usize], other: &[usize]| own.iter().copied().rfind(|iterator| !other.contains(iterator));
        let last_free = only_in(&self.rhs, &self.lhs).or_else(|| only_in(&self.lhs, &self.rhs));
        matches!((&self.reduced()[..], last_free), (&[reduced], Some(free)) if free < reduced)
    }
}

fn verify(op: OpRef<'_>) -> Result<()> {
    let ([lhs, rhs, start], iterators) = (op.fixed_operands()?, Iterators::of(op)?);
    let (from, to) = (lhs.ty().scalar(), start.ty().scalar());
    rhs.expect(&rhs.ty().with_scalar(from.clone()))?;
    lhs.expect_that(|_| !from.is_int() || from.is_signless(), "signless integers or floats")?;
    let is_contracted = |iterator: &usize| iterators.is_reduction[*iterator] && iterators.rhs.contains(iterator);
    op.require(iterators.lhs.iter().any(is_contracted), "needs a reduction that both operands use")?;
    let shape: Vec<_> = iterators.result.iter().map(|&iterator| iterators.dims[iterator]).collect();
    start.expect(&vector_or_scalar(&shape, to))?;
    op.expect_result(start.ty())?;
    combiner(op, to)?;
    expect_outer_mask(op, &iterators.dims)
}

/// The rows of operand `number`, as numbers of type `to`.
fn promoted(cx: &mut Cx<'_>, op: OpRef<'_>, number: usize, to: &Type) -> Result<Values> {
    let (operand, scalar) = (op.operand(number)?, cx.layouts.scalar(to));
    let rows = cx.get(operand);
    let convert = |row| match (operand.ty().scalar().is_float(), to.is_float()) {
        (false, false) => Ok(cx.b.resize(row, scalar, true)),
        (false, true) => Ok(cx.b.convert(Op::SignedToFloat, row, scalar)),
        (true, true) if cx.b.ty(row).scalar == scalar || cx.b.ty(row).scalar.bits() != scalar.bits() => {
            Ok(cx.b.convert(Op::FloatToFloat, row, scalar))
        }
        _ => Err(op.unsupported(format!("a contraction of `{}` into `{to}`", operand.ty().scalar()))),
    };
    rows.into_iter().map(convert).collect()
}

fn lower(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let ([lhs, rhs, start], iterators) = (op.fixed_operands()?, Iterators::of(op)?);
    let element = start.ty().scalar();
    let (left, right) = (promoted(cx, op, 0, element)?, promoted(cx, op, 1, element)?);
    let (combiner, mask) = (combiner(op, element)?, outer_mask(op).map(|mask| cx.get(mask)));
    let order = [iterators.result.clone(), iterators.reduced()].concat();
    let factors = [(Grid::of(&left, lhs), &iterators.lhs), (Grid::of(&right, rhs), &iterators.rhs)]
        .map(|(grid, picks)| grid.spread(&iterators.sizes, picks.iter().copied()).select(order.iter().copied()));
    let mask = mask.as_deref().map(|rows| Grid::new(rows, &iterators.sizes).select(order.iter().copied()));
    let start_last = combiner == Combiner::Plain(Op::FAdd) && mask.is_none() && iterators.adds_start_last();
    let fold = Fold { combiner, element, factors: factors.into(), mask, kept: iterators.result.len() };
    let first = if start_last { cx.zeros(start.ty()) } else { cx.get(start) };
    let mut total = fold.run(cx, &first)?;
    if start_last {
        total = total.iter().zip(cx.get(start)).map(|(&sum, start)| cx.b.add(sum, start)).collect();
    }
    cx.define_results(op, &total)
}
