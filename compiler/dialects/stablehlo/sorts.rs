//! Sorts, which are always stable, and the greatest entries of each row.

use rustc_hash::FxHashSet;

use super::arithmetic::total_order;
use super::checks::{Kinds, common_shape, expect_results, is_complex, tensor, verify_scalar_region};
use super::constants::iota;
use super::maps::{call_on_numbers, map};
use super::slices::slice_along;
use super::syntax::{generic_only, parse_types};
use super::term::evaluate;
use super::{is_ours, leading, operands, row};
use crate::diagnostics::Result;
use crate::dialects::{OpDef, algorithms};
use crate::ir::{Attr, Builder, OpId, OpRef, RegionId, Type, ValueId, ValueRef};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    row("stablehlo.sort", generic_only, verify_sort, expand_sort).regions(1),
    row("chlo.top_k", parse_top_k, verify_top_k, expand_top_k),
];

/// A negative one counts from the end.
fn sorted_dimension(op: OpRef<'_>) -> Result<usize> {
    let rank = tensor(op.operand(0)?)?.shape.len() as i64;
    let dim = if op.has_attr("dimension") { op.int_attr("dimension")? } else { -1 };
    op.require(
        (-rank..rank).contains(&dim),
        format_args!("cannot sort a tensor of rank {rank} along dimension {dim}"),
    )?;
    Ok(dim.rem_euclid(rank) as usize)
}

pub fn elements_of(values: &[ValueRef<'_>]) -> Vec<Type> {
    values.iter().map(|value| value.ty().scalar().clone()).collect()
}

/// A comparator takes two cells of each input in turn.
pub fn in_pairs<T: Clone>(first: &[T], second: &[T]) -> Vec<T> {
    first.iter().zip(second).flat_map(|(first, second)| [first.clone(), second.clone()]).collect()
}

fn verify_sort(op: OpRef<'_>) -> Result<()> {
    let (shape, elements) = (common_shape(op, &op.operands())?, elements_of(&op.operands()));
    sorted_dimension(op)?;
    verify_scalar_region(op.body(0)?, &in_pairs(&elements, &elements), &[Type::I1])?;
    expect_results(op, &shape, &elements)
}

fn expand_sort(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    sort(b, &operands(b, op), sorted_dimension(b.op(op))?, b.module.ops[op].regions[0])
}

/// The comparator is changed.
pub fn sort(b: &mut Builder, inputs: &[ValueId], dim: usize, comparator: RegionId) -> Result<Vec<ValueId>> {
    let block = b.module.regions[comparator].blocks[0];
    let terminator = *b.module.blocks[block].ops.last().expect("a verified block has a terminator");
    let Some(Keys { key, relation, is_total }) = Keys::of(b.op(terminator)) else {
        return algorithms::sort(b, inputs, dim, |b, first, second| {
            Ok(call_on_numbers(b, comparator, &in_pairs(first, second))[0])
        });
    };
    b.module.ops[terminator].operands[0] = key;
    let element = b.element(key);
    let total_bits = if element.is_small_float() { 32 } else { element.bits().unwrap_or(64) };
    let key_type = if is_total { Type::int(total_bits) } else { element };
    let keys = map(b, inputs, &key_type, |b, entry| {
        let key = call_on_numbers(b, comparator, &in_pairs(entry, entry))[0];
        Ok(if is_total { evaluate(b, &[key], |x| total_order(x[0]).value) } else { key })
    })?;
    let sorted = algorithms::sort(b, &[&[keys], inputs].concat(), dim, |b, first, second| {
        Ok(b.compare(relation, first[0], second[0]))
    })?;
    Ok(sorted[1..].to_vec())
}

/// A comparator that orders what one function makes of each entry, as JAX's does of floats. Those keys are computed
/// once, and not in each comparison.
struct Keys {
    /// That of the first entry.
    key: ValueId,
    relation: &'static str,
    is_total: bool,
}

impl Keys {
    fn of(terminator: OpRef<'_>) -> Option<Self> {
        let is_inside = |op: &OpRef<'_>| op.data().parent == terminator.data().parent;
        let comparison =
            terminator.operand(0).ok()?.defining_op().filter(|op| op.name() == "stablehlo.compare" && is_inside(op))?;
        let relation = ["lt", "gt"][comparison.attr("comparison_direction")?.case_among(&["LT", "GT"])?];
        let is_total = comparison.attr("compare_type").and_then(Attr::as_case) == Some("TOTALORDER");
        let [first, second] = comparison.fixed_operands().ok()?;
        let arguments = terminator.block()?.arguments();

        let (mut pending, mut seen) = (vec![(first, second)], FxHashSet::default());
        while let Some((first, second)) = pending.pop() {
            if !seen.insert((first.id, second.id))
                || arguments.chunks(2).any(|pair| pair[0].id == first.id && pair[1].id == second.id)
            {
                continue;
            }
            let [own, twin] = [first.defining_op()?, second.defining_op()?];
            let is_plain = own.regions().len() == 0 && own.results().len() == 1 && own.verb() != "rng" && is_ours(own);
            let is_twin =
                own.kind() == twin.kind() && own.data().attrs == twin.data().attrs && first.ty() == second.ty();
            if !is_plain || !is_twin || own.operands().len() != twin.operands().len() {
                return None;
            }
            pending.extend(own.operands().into_iter().zip(twin.operands()));
        }
        let saves_work = is_total || first.defining_op().is_some();
        (saves_work && !is_complex(first.ty().scalar())).then_some(Self { key: first.id, relation, is_total })
    }
}

/// `(%a, k = 2) {attributes} : type -> (types)`
fn parse_top_k(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    p.expect("(")?;
    let operand = p.operand()?;
    [",", "k", "="].iter().try_for_each(|token| p.expect(token))?;
    draft.attrs.set("k", Attr::i64(p.integer()?));
    p.expect(")")?;
    parse_types(p, draft, &[operand])
}

fn verify_top_k(op: OpRef<'_>) -> Result<()> {
    op.fixed_operands::<1>()?;
    verify_greatest(op, Some(op.int_attr("k")?))
}

/// Checks an op that gives the `k` greatest entries in each row of its first operand, and their positions.
pub fn verify_greatest(op: OpRef<'_>, k: Option<i64>) -> Result<()> {
    let input = Kinds::ORDERED.expect(op.operand(0)?)?;
    let mut shape = input.shape.clone();
    let size = shape.pop().ok_or_else(|| op.invalid("needs a tensor of rank 1 or more"))?;
    op.require(k.is_none_or(|k| (0..=size.unwrap_or(k)).contains(&k)), "needs a `k` from 0 to the length of a row")?;
    shape.push(k);
    expect_results(op, &shape, &[input.element.clone(), Type::I32])
}

fn expand_top_k(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let ([input], k) = (leading(b, op), b.index(b.op(op).int_attr("k")?));
    greatest(b, input, k)
}

pub fn greatest(b: &mut Builder, input: ValueId, k: ValueId) -> Result<Vec<ValueId>> {
    let (element, mut sizes, zero) = (b.element(input), b.sizes(input), b.index(0));
    let is_greater = b.region([element.clone(), element.clone()], |b, pair| {
        let key =
            |number| evaluate(b, &[number], |x| if element.is_float() { total_order(x[0]).value } else { number });
        let [first, second] = [pair[0], pair[1]].map(key);
        let is_greater = b.compare("gt", first, second);
        b.perform("stablehlo.return", &[is_greater], []);
        Ok(())
    })?;
    // The first `k` are the best so far. Positions count from the entry after them, until the end.
    let dim = sizes.len() - 1;
    let others = b.minus(std::mem::replace(&mut sizes[dim], k), k);
    let (first, rest) = (slice_along(b, input, dim, zero, k), slice_along(b, input, dim, k, others));
    let (positions, shift) = (iota(b, &sizes, dim, &Type::I32)?, b.resize(k, &Type::I32));
    let positions = map(b, &[positions], &Type::I32, |b, cells| Ok(b.minus(cells[0], shift)))?;
    let best = algorithms::top_k(b, rest, None, &[first, positions], dim, is_greater)?;
    Ok(vec![best[0], map(b, &[best[1]], &Type::I32, |b, cells| Ok(b.plus(cells[0], shift)))?])
}
