//! The operands of maps and sets, and which values may be dimensions and symbols.

use crate::diagnostics::{Fault, Result, count};
use crate::ir::{AffineMap, BlockRef, OpRef, Type, ValueRef};
use crate::lir::{Op, Value};
use crate::lower::Cx;
use crate::syntax::{Draft, Parser};

/// `(%dimensions)[%symbols]`, as many as `map` takes, appended to the operands.
pub(super) fn parse_inputs(p: &mut Parser<'_>, draft: &mut Draft, map: &AffineMap) -> Result<()> {
    let (place, dims) = (p.place(), p.list("(", ")", Parser::operand)?);
    let symbols = if p.sees("[") { p.indices()? } else { Vec::new() };
    if (dims.len(), symbols.len()) != (map.dims, map.symbols) {
        let (name, dims, symbols) = (draft.syntax.name, count(map.dims, "dimension"), count(map.symbols, "symbol"));
        return Err(Fault::invalid(place, format!("`{name}` needs operands for {dims} and {symbols}")));
    }
    p.push_operands(draft, &[dims, symbols].concat(), &Type::Index)
}

/// `#map(%dimensions)[%symbols]`, stored as attribute `name`. Gives the number of the map's results.
pub(super) fn parse_applied_map(p: &mut Parser<'_>, draft: &mut Draft, name: &'static str) -> Result<usize> {
    let (place, attr) = (p.place(), p.attr()?);
    let map = attr.as_map().ok_or_else(|| Fault::invalid(place, "expected an affine map"))?;
    parse_inputs(p, draft, map)?;
    let results = map.results.len();
    draft.attrs.set(name, attr);
    Ok(results)
}

/// The least or the greatest of `values`, of which there is at least one.
pub(super) fn extreme(cx: &mut Cx<'_>, op: Op, values: &[Value]) -> Value {
    values[1..].iter().fold(values[0], |best, &value| cx.b.apply(op, &[best, value]))
}

/// Checks that `inputs` can be the dimensions and then the symbols of `map`.
pub(super) fn verify_inputs(op: OpRef<'_>, map: &AffineMap, inputs: &[ValueRef<'_>]) -> Result<()> {
    op.expect_indices(inputs, map.inputs())?;
    let (dims, symbols) = inputs.split_at(map.dims);
    op.require(
        dims.iter().all(|&dim| role(dim) != Role::Neither),
        "has a dimension that is not affine in symbols and the counters of affine loops",
    )?;
    op.require(symbols.iter().all(|&symbol| role(symbol) == Role::Symbol), VARYING_SYMBOL)
}

pub(super) const VARYING_SYMBOL: &str = "has a symbol that can change inside the regions around it";

/// What a value may be to a map. A symbol may be a dimension too.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Symbol,
    Dimension,
    Neither,
}

pub(super) fn role(value: ValueRef<'_>) -> Role {
    // Lowering does not rely on these rules, so a long derivation is believed rather than followed.
    const STEPS: u32 = 64;
    role_within(value, &mut { STEPS })
}

fn role_within(value: ValueRef<'_>, steps: &mut u32) -> Role {
    let Some(left) = steps.checked_sub(1) else { return Role::Symbol };
    *steps = left;
    if *value.ty() != Type::Index {
        return Role::Neither;
    }
    if value.is_at_top() {
        return Role::Symbol;
    }
    let Some(op) = value.defining_op() else {
        return if value.owning_block().is_some_and(|block| counts(block, value)) {
            Role::Dimension
        } else {
            Role::Neither
        };
    };
    let mut operands = || op.operands().into_iter().map(|from| role_within(from, steps)).max().unwrap_or(Role::Symbol);
    match op.name().split_once('.').unwrap_or_default() {
        ("affine", "apply" | "delinearize_index" | "linearize_index") => operands(),
        ("affine", "min" | "max") | ("arith" | "index" | "math" | "ub", _) if operands() == Role::Symbol => {
            Role::Symbol
        }
        ("memref" | "tensor", "dim") if op.operand(0).is_ok_and(|of| of.is_at_top() || of.defining_op().is_some()) => {
            Role::Symbol
        }
        _ => Role::Neither,
    }
}

/// Whether `argument` of `block` is the counter of an affine loop.
fn counts(block: BlockRef<'_>, argument: ValueRef<'_>) -> bool {
    match block.op.name() {
        "affine.for" => block.arguments()[0].id == argument.id,
        name => name == "affine.parallel",
    }
}
