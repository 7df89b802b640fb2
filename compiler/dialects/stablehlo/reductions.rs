//! `reduce` and `map`, whose regions become the bodies of `linalg.generic`.

use super::checks::{
    common_shape, dimensions, expect_results, expect_tensor, others, pick, tensor, verify_combiner,
    verify_scalar_region,
};
use super::conversions::convert;
use super::maps::{argument_types, call_on_numbers, common_sizes, map, scalar};
use super::syntax::generic_only;
use super::{operands, result, row};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::build::Indexed;
use crate::ir::{Attr, Builder, Extent, OpId, OpRef, RegionId, Type, ValueId, ValueRef};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    row("stablehlo.reduce", parse_reduce, verify_reduce, expand_reduce).regions(1),
    row("stablehlo.map", generic_only, verify_map, expand_map).regions(1),
];

/// `(%a init: %first), ... applies op across dimensions = [1] {attributes} : types`,
/// or without `applies op` and then `reducer(%x: type, %y: type) ... { body }`.
fn parse_reduce(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let pair = |p: &mut Parser<'_>| ["init", ":"].iter().try_for_each(|token| p.expect(token));
    let pairs = p.separated(|p| p.between("(", ")", |p| Ok((p.operand()?, pair(p).and_then(|()| p.operand())?))))?;
    let (inputs, inits): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
    let applied = if p.eat("applies") { Some((p.place(), p.word()?)) } else { None };
    ["across", "dimensions", "="].iter().try_for_each(|token| p.expect(token))?;
    draft.attrs.set("dimensions", Attr::ints(p.integers()?));
    p.attrs_and_functional_type(draft, &[inputs, inits].concat())?;
    if let Some((place, name)) = applied {
        let name = p.syntax_of(name, place)?.name;
        let mut b = p.builder(place);
        let ty = Type::tensor([], b.element(draft.operands[0]));
        draft.regions.push(b.region([ty.clone(), ty.clone()], |b, arguments| {
            let combined = b.compute(name, arguments, [], ty);
            b.perform("stablehlo.return", &[combined], []);
            Ok(())
        })?);
        return Ok(());
    }
    p.expect("reducer")?;
    let (mut firsts, mut seconds) = (Vec::new(), Vec::new());
    while p.eat("(") {
        firsts.push(p.argument()?);
        p.expect(",")?;
        seconds.push(p.argument()?);
        p.expect(")")?;
    }
    p.region(draft, &[firsts, seconds].concat()).map(drop)
}

/// What `verify_reduction` finds.
pub struct Reduced {
    pub shape: Vec<Extent>,
    pub elements: Vec<Type>,
}

/// Checks that `operands` are some inputs and then a first value for each.
pub fn verify_inputs(op: OpRef<'_>, operands: &[ValueRef<'_>]) -> Result<Vec<Extent>> {
    let (inputs, inits) = operands.split_at(operands.len() / 2);
    op.expect_count("initial value", inits.len(), inputs.len())?;
    inputs.iter().zip(inits).try_for_each(|(&input, &init)| expect_tensor(init, &[], &tensor(input)?.element))?;
    common_shape(op, inputs)
}

/// Checks the operands, and the region that combines them.
pub fn verify_reduction(op: OpRef<'_>) -> Result<Reduced> {
    let operands = op.operands();
    let shape = verify_inputs(op, &operands)?;
    Ok(Reduced { shape, elements: verify_combiner(op.body(0)?, &operands[..operands.len() / 2])? })
}

fn verify_reduce(op: OpRef<'_>) -> Result<()> {
    let Reduced { shape, elements } = verify_reduction(op)?;
    let kept = others(shape.len(), &[&dimensions(op, "dimensions", shape.len())?]);
    expect_results(op, &pick(&shape, &kept), &elements)
}

fn expand_reduce(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let (operands, region) = (operands(b, op), b.module.ops[op].regions[0]);
    let (inputs, inits) = operands.split_at(operands.len() / 2);
    let sizes = common_sizes(b, inputs);
    let kept = others(sizes.len(), &[&dimensions(b.op(op), "dimensions", sizes.len())?]);
    let firsts = first_values(b, region, inits);
    let fill = |first| Indexed::along(b.splat(&pick(&sizes, &kept), first), kept.iter().copied());
    let filled: Vec<_> = firsts.into_iter().map(fill).collect();
    let inputs: Vec<_> = inputs.iter().map(|&input| Indexed::along(input, 0..sizes.len())).collect();
    b.generic(sizes.len(), &inputs, &filled, |b, cells| {
        let (entry, so_far) = cells.split_at(inputs.len());
        Ok(call_on_numbers(b, region, &[so_far, entry].concat()))
    })
}

/// The numbers in `inits`, in the types that the region works in.
pub fn first_values(b: &mut Builder, region: RegionId, inits: &[ValueId]) -> Vec<ValueId> {
    let types = argument_types(b, region);
    let first = |(&init, ty): (&ValueId, Type)| {
        let number = scalar(b, init);
        convert(b, number, ty.scalar())
    };
    inits.iter().zip(types).map(first).collect()
}

fn verify_map(op: OpRef<'_>) -> Result<()> {
    let (shape, element) = (common_shape(op, &op.operands())?, [tensor(op.result()?)?.element.clone()]);
    op.require(op.ints_attr("dimensions")?.into_iter().eq(0..shape.len() as i64), "needs all `dimensions`, in order")?;
    let takes: Vec<_> = op.operands().iter().map(|input| input.ty().scalar().clone()).collect();
    verify_scalar_region(op.body(0)?, &takes, &element)?;
    expect_results(op, &shape, &element)
}

fn expand_map(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let (inputs, region, element) = (operands(b, op), b.module.ops[op].regions[0], b.element(result(b, op)));
    Ok(vec![map(b, &inputs, &element, |b, cells| Ok(call_on_numbers(b, region, cells)[0]))?])
}
