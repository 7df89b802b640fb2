//! Tuples and tokens. Each is replaced by the tensors in it, in signatures too. A token has none.

use rustc_hash::FxHashMap;

use super::syntax::parse_plain;
use super::{is_ours, pass_on, row};
use crate::diagnostics::{Fault, Result};
use crate::dialects::OpDef;
use crate::ir::{Attr, Builder, OpId, OpRef, Origin, Type, Value, ValueId};
use crate::limits;
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    row("stablehlo.tuple", parse_tuple, verify_tuple, pass_on),
    row("stablehlo.get_tuple_element", parse_get, |op| position(op).map(drop), pass_on),
    row("stablehlo.after_all", parse_plain, verify_token, pass_on),
    row("stablehlo.create_token", parse_plain, verify_token, pass_on),
];

/// `%a, %b {attributes} : tuple<types>`
fn parse_tuple(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (operands, ty) = (p.operands()?, p.attrs_and_type(draft)?);
    p.push_typed_operands(draft, &operands, members(&ty).unwrap_or_default())?;
    draft.results.push(ty);
    Ok(())
}

/// `%tuple[0] {attributes} : types`
fn parse_get(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let tuple = p.operand()?;
    draft.attrs.set("index", Attr::i64(p.between("[", "]", Parser::integer)?));
    p.attrs_and_functional_type(draft, &[tuple])
}

fn is_token(ty: &Type) -> bool {
    matches!(ty, Type::Other(name) if **name == "!stablehlo.token")
}

fn members(ty: &Type) -> Option<&[Type]> {
    if let Type::Tuple(members) = ty { Some(members) } else { is_token(ty).then_some(&[]) }
}

fn verify_tuple(op: OpRef<'_>) -> Result<()> {
    op.expect_result(&Type::Tuple(Vec::from_iter(op.operands().iter().map(|member| member.ty().clone())).into()))
}

/// How many tensors come before the member.
fn position(op: OpRef<'_>) -> Result<usize> {
    let [tuple] = op.fixed_operands()?;
    let Type::Tuple(members) = tuple.ty() else { return Err(tuple.mistyped("a tuple")) };
    let index = usize::try_from(op.int_attr("index")?).ok().filter(|&index| index < members.len());
    let index = index.ok_or_else(|| op.invalid(format!("needs an `index` below {}", members.len())))?;
    op.expect_result(&members[index]).map(|()| leaves(&members[..index]).len())
}

fn verify_token(op: OpRef<'_>) -> Result<()> {
    op.operands().into_iter().chain([op.result()?]).try_for_each(|value| value.expect_that(is_token, "a token"))
}

fn leaves(types: &[Type]) -> Vec<Type> {
    types.iter().flat_map(|ty| members(ty).map_or_else(|| vec![ty.clone()], leaves)).collect()
}

pub fn flatten(b: &mut Builder) -> Result<()> {
    let mut parts = FxHashMap::<ValueId, Vec<ValueId>>::default();
    for value in b.module.values.keys() {
        let Value { ty, origin } = &b.module.values[value];
        let (Some(types), origin) = (members(ty).map(leaves), *origin) else { continue };
        if types.len() > limits::TUPLE_TENSORS {
            let place = match origin {
                Origin::Result(op) => b.module.ops[op].place,
                Origin::Argument(block) => b.module.blocks[block].place,
                Origin::Pending => b.place,
            };
            return Err(Fault::unsupported(place, format!("a tuple of over {} tensors", limits::TUPLE_TENSORS)));
        }
        parts.insert(value, types.into_iter().map(|ty| b.module.values.push(Value { ty, origin })).collect());
    }
    let flat = |values: &[ValueId]| -> Vec<ValueId> {
        values
            .iter()
            .flat_map(|value| parts.get(value).map_or(std::slice::from_ref(value), Vec::as_slice))
            .copied()
            .collect()
    };
    for block in b.module.blocks.values_mut() {
        block.arguments = flat(&block.arguments);
    }
    for id in b.module.ops.keys() {
        let op = b.op(id);
        if op.name() == "func.func" {
            flatten_signature(b, id)?;
            continue;
        }
        if !op.data().operands.iter().chain(&op.data().results).any(|value| parts.contains_key(value)) {
            continue;
        }
        if !is_ours(op) && !matches!(op.name(), "func.call" | "func.return") {
            return Err(op.unsupported(format!("`{}` on a tuple or a token", op.name())));
        }
        let (mut operands, results) = (flat(&op.data().operands), flat(&op.data().results));
        if op.verb() == "get_tuple_element" {
            operands = operands[position(op)?..][..results.len()].to_vec();
        }
        if OPS.iter().any(|row| row.name == op.name()) {
            b.rename(id, "stablehlo.optimization_barrier");
        }
        b.module.ops[id].operands = operands.into();
        b.module.ops[id].results = results.into();
    }
    Ok(())
}

fn flatten_signature(b: &mut Builder, function: OpId) -> Result<()> {
    let ty = b.op(function).function_type()?;
    if ty.inputs.iter().chain(&ty.results).any(|ty| members(ty).is_some()) {
        let flat = Type::function(leaves(&ty.inputs), leaves(&ty.results));
        let attrs = &mut b.module.ops[function].attrs;
        attrs.set("function_type", Attr::Type(flat));
        attrs.0.retain(|(name, _)| name != "arg_attrs" && name != "res_attrs");
    }
    Ok(())
}
