//! `linalg.softmax`, which is three loops over each row and so has no single body.

use super::loops::cell;
use super::structure::verify_results;
use super::syntax::parse_operands;
use crate::bufferize::{Destination, Effect, OnTensors};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::families::shapes_agree;
use crate::ir::{AffineMap, Attr, OpRef};
use crate::lir::{Build, Op, Value, Values};
use crate::lower::{Cx, View};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] =
    &[OpDef::custom("linalg.softmax", parse, verify, lower).on_tensors(OnTensors::Has(effect))];

/// `{attributes} dimension(1) ins(%a : type) outs(%b : type) -> type`
fn parse(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    p.attr_dict(draft)?;
    p.expect("dimension")?;
    draft.attrs.set("dimension", Attr::i64(p.between("(", ")", Parser::integer)?));
    parse_operands(p, draft)?;
    draft.results = p.arrow_types()?;
    Ok(())
}

fn verify(op: OpRef<'_>) -> Result<()> {
    let [input, output] = op.fixed_operands()?;
    verify_results(op, &[output])?;
    let (shape, element) = (input.buffer_shape()?, input.element_type()?);
    let is_alike = shapes_agree(shape, output.buffer_shape()?) && element == output.element_type()?;
    op.require(is_alike, "needs an input and an init of one shape and element type")?;
    let rank = shape.len() as i64;
    op.require((0..rank).contains(&op.int_attr("dimension")?), format_args!("needs a dimension below {rank}"))?;
    if element.is_float() { Ok(()) } else { Err(op.unsupported(format!("`linalg.softmax` of `{element}`"))) }
}

fn effect(op: OpRef<'_>) -> Result<Effect> {
    Ok(Effect::writes(op, Destination { alongside: vec![0], ..Destination::overwritten(1) }))
}

fn lower(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (input, output) = (cx.any_view(op.operand(0)?)?, cx.any_view(op.operand(1)?)?);
    let (axis, ty) = (op.int_attr("dimension")? as usize, cx.layouts.row(&input.element));
    let (identity, mut rows) = (AffineMap::identity(input.rank()), input.sizes.clone());
    let along = [cx.b.i64(0), rows.remove(axis), cx.b.i64(1)];
    cx.for_each(&rows, |cx, row| {
        let at = |cx: &mut Cx<'_>, view: &View, counter: Value| {
            cell(cx, view, &identity, &[&row[..axis], &[counter], &row[axis..]].concat(), &input.sizes)
        };
        let (lowest, zero) = (cx.b.float(ty, ty.scalar.float_format().lowest()), cx.b.zero(ty));
        // A NaN in the row makes every result NaN, whether or not it is the maximum.
        let largest = cx.for_loop(along, &[lowest], |cx, counter, largest| {
            let from = at(cx, &input, counter);
            let value = cx.b.load(ty, from);
            Values::from_elem(cx.b.apply(Op::FMax, &[largest[0], value]), 1)
        })[0];
        let sum = cx.for_loop(along, &[zero], |cx, counter, sum| {
            let (from, to) = (at(cx, &input, counter), at(cx, &output, counter));
            let value = cx.b.load(ty, from);
            let lowered = cx.b.sub(value, largest);
            let power = cx.b.math(&"exp", &[lowered]);
            cx.b.store(power, to);
            Values::from_elem(cx.b.add(sum[0], power), 1)
        })[0];
        cx.repeat(along[1], |cx, counter| {
            let to = at(cx, &output, counter);
            let power = cx.b.load(ty, to.clone());
            let share = cx.b.apply(Op::FDiv, &[power, sum]);
            cx.b.store(share, to);
        });
        Ok(())
    })
}
