//! The ops that work element by element, and CHLO's forms of them that broadcast their operands.

use super::arithmetic::{compare, maximum, minimum, total_order};
use super::checks::{common_shape, complex_type, distinct, expect_shape, expect_tensor, part_type, tensor};
use super::functions::{self, FUNCTIONS, Gives};
use super::maps::{map, refined};
use super::shapes::broadcast;
use super::syntax::{parse_abridged_types, parse_plain, parse_types};
use super::term::evaluate;
use super::{operands, result, row};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::ir::{Attr, Builder, Extent, OpId, OpRef, Type, ValueId};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    row("stablehlo.clamp", parse_plain, verify, expand),
    row("stablehlo.compare", parse_compare, verify, expand),
    row("stablehlo.select", parse_plain, verify, expand),
];

pub(super) const FUNCTION_OPS: [OpDef; FUNCTIONS.len()] = {
    let (mut ops, mut at) = ([row("", parse_function, verify, expand); FUNCTIONS.len()], 0);
    while at < FUNCTIONS.len() {
        ops[at].name = FUNCTIONS[at].name;
        at += 1;
    }
    ops
};

pub(super) const BROADCASTING_OPS: [OpDef; 21] = [
    broadcasting("chlo.broadcast_add"),
    broadcasting("chlo.broadcast_and"),
    broadcasting("chlo.broadcast_atan2"),
    broadcasting("chlo.broadcast_compare"),
    broadcasting("chlo.broadcast_complex"),
    broadcasting("chlo.broadcast_divide"),
    broadcasting("chlo.broadcast_maximum"),
    broadcasting("chlo.broadcast_minimum"),
    broadcasting("chlo.broadcast_multiply"),
    broadcasting("chlo.broadcast_next_after"),
    broadcasting("chlo.broadcast_or"),
    broadcasting("chlo.broadcast_polygamma"),
    broadcasting("chlo.broadcast_power"),
    broadcasting("chlo.broadcast_remainder"),
    broadcasting("chlo.broadcast_select"),
    broadcasting("chlo.broadcast_shift_left"),
    broadcasting("chlo.broadcast_shift_right_arithmetic"),
    broadcasting("chlo.broadcast_shift_right_logical"),
    broadcasting("chlo.broadcast_subtract"),
    broadcasting("chlo.broadcast_xor"),
    broadcasting("chlo.broadcast_zeta"),
];

const fn broadcasting(name: &'static str) -> OpDef {
    row(name, parse_plain, verify_broadcasting, expand_broadcasting)
}

const DIRECTIONS: [&str; 6] = ["EQ", "NE", "GE", "GT", "LE", "LT"];
const COMPARISON_TYPES: [&str; 5] = ["NOTYPE", "FLOAT", "TOTALORDER", "SIGNED", "UNSIGNED"];

fn parse_function(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    if draft.syntax.name != "stablehlo.complex" {
        return parse_plain(p, draft);
    }
    let parts = p.operands()?;
    parse_abridged_types(p, draft, &parts, |ty| ty.with_scalar(part_type(ty.scalar())))
}

/// `LT, %a, %b, FLOAT {attributes} : types`
fn parse_compare(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    draft.attrs.set("comparison_direction", Attr::string(p.case(&DIRECTIONS)?));
    p.expect(",")?;
    let operands = p.fixed_operands::<2>()?;
    if p.eat(",") {
        draft.attrs.set("compare_type", Attr::string(p.case(&COMPARISON_TYPES)?));
    }
    parse_types(p, draft, &operands)
}

/// What an op does with one cell of each operand.
#[derive(Clone, Copy)]
enum Operation {
    Function(&'static functions::Function),
    Compare { direction: &'static str, is_total: bool },
    Select,
    Clamp,
}

impl Operation {
    /// Checks the elements of the operands and of the result.
    fn of(op: OpRef<'_>) -> Result<Self> {
        let (operation, arity) = match op.verb().trim_start_matches("broadcast_") {
            "compare" => (Self::comparison(op)?, 2),
            "select" => (Self::Select, 3),
            "clamp" => (Self::Clamp, 3),
            verb => functions::find(verb).map(|found| (Self::Function(found), found.arity)).expect("each op has a row"),
        };
        let operands = op.operands();
        op.expect_count("operand", operands.len(), arity)?;
        let element = &tensor(operands[arity - 1])?.element;
        for (number, &operand) in operands.iter().enumerate() {
            let wanted = if matches!(operation, Self::Select) && number == 0 { &Type::I1 } else { element };
            expect_tensor(operand, &tensor(operand)?.shape, wanted)?;
        }
        let gives = match operation {
            Self::Function(function) => function.takes.expect(operands[0]).map(|_| function.gives)?,
            Self::Compare { .. } => Gives::Truth,
            Self::Select | Self::Clamp => Gives::Same,
        };
        let given = match gives {
            Gives::Same => element.clone(),
            Gives::Truth => Type::I1,
            Gives::Part => part_type(element),
            Gives::Complex => complex_type(element),
        };
        expect_tensor(op.result()?, &tensor(op.result()?)?.shape, &given).map(|()| operation)
    }

    fn comparison(op: OpRef<'_>) -> Result<Self> {
        let direction = DIRECTIONS[op.case_attr("comparison_direction", &DIRECTIONS)?];
        let stated = if op.has_attr("compare_type") { op.case_attr("compare_type", &COMPARISON_TYPES)? } else { 0 };
        let (stated, element) = (COMPARISON_TYPES[stated], &tensor(op.operand(0)?)?.element);
        let is_unsigned = element.is_unsigned() || *element == Type::I1;
        let fits = match stated {
            "FLOAT" => !element.is_int(),
            "TOTALORDER" => element.is_float(),
            "SIGNED" => element.is_int() && !is_unsigned,
            "UNSIGNED" => is_unsigned,
            _ => true,
        };
        op.require(fits, format_args!("cannot compare `{element}` as {stated}"))?;
        Ok(Self::Compare { direction, is_total: stated == "TOTALORDER" })
    }

    fn apply(self, b: &mut Builder, inputs: &[ValueId], element: &Type) -> Result<ValueId> {
        map(b, inputs, element, |b, cells| {
            Ok(evaluate(b, cells, |x| {
                let result = match self {
                    Self::Function(function) => (function.formula)(x),
                    Self::Compare { direction, is_total } => {
                        let [x, y] = [x[0], x[1]].map(|x| if is_total { total_order(x) } else { x });
                        compare(&direction.to_lowercase(), x, y)
                    }
                    Self::Select => x[2].unless(x[0], x[1]),
                    Self::Clamp => minimum(maximum(x[1], x[0]), x[2]),
                };
                result.value
            }))
        })
    }
}

fn verify(op: OpRef<'_>) -> Result<()> {
    let may_be_scalar: &[usize] = match Operation::of(op)? {
        Operation::Select => &[0],
        Operation::Clamp => &[0, 2],
        _ => &[],
    };
    let mut shaped = Vec::new();
    for (number, operand) in op.operands().into_iter().enumerate() {
        if !may_be_scalar.contains(&number) || !tensor(operand)?.shape.is_empty() {
            shaped.push(operand);
        }
    }
    expect_shape(op.result()?, &common_shape(op, &shaped)?)
}

fn expand(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    Ok(vec![Operation::of(b.op(op))?.apply(b, &operands(b, op), &b.element(result(b, op)))?])
}

/// For each operand, the result's dimensions that it has. They are the last, unless stated.
fn broadcast_dimensions(op: OpRef<'_>) -> Result<Vec<Vec<usize>>> {
    const NAME: &str = "broadcast_dimensions";
    let ranks =
        op.operands().into_iter().map(|operand| Ok(tensor(operand)?.shape.len())).collect::<Result<Vec<_>>>()?;
    let rank = ranks.iter().copied().max().unwrap_or(0);
    let dims = |&own: &usize| {
        if own == rank || own == 0 || !op.has_attr(NAME) {
            return Ok((rank - own..rank).collect());
        }
        let stated = distinct(op, NAME, &op.ints_attr(NAME)?, rank)?;
        op.expect_count("broadcast dimension", stated.len(), own).map(|()| stated)
    };
    ranks.iter().map(dims).collect()
}

fn verify_broadcasting(op: OpRef<'_>) -> Result<()> {
    Operation::of(op)?;
    let all = broadcast_dimensions(op)?;
    let mut shape: Vec<Extent> = vec![Some(1); all.iter().map(Vec::len).max().unwrap_or(0)];
    for (operand, dims) in op.operands().into_iter().zip(all) {
        for (&size, dim) in tensor(operand)?.shape.iter().zip(dims) {
            shape[dim] = match (shape[dim], size) {
                (Some(1), size) | (size, Some(1)) => size,
                (Some(first), Some(second)) if first != second => {
                    return Err(op.invalid(format!("cannot broadcast sizes {first} and {second} together")));
                }
                (first, second) => first.or(second),
            };
        }
    }
    expect_shape(op.result()?, &shape)
}

fn expand_broadcasting(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let (operation, all) = (Operation::of(b.op(op))?, broadcast_dimensions(b.op(op))?);
    let (inputs, result) = (operands(b, op), result(b, op));
    let mut sizes = b.indices(vec![1; b.rank(result)]);
    for (&input, dims) in inputs.iter().zip(&all) {
        for (size, &dim) in b.sizes(input).into_iter().zip(dims) {
            let is_one = b.compare("eq", size, 1);
            sizes[dim] = b.select(is_one, sizes[dim], size);
        }
    }
    let sizes = refined(b, &sizes, result);
    let inputs = inputs.iter().zip(&all).map(|(&input, dims)| broadcast(b, input, dims, &sizes));
    let inputs = inputs.collect::<Result<Vec<_>>>()?;
    Ok(vec![operation.apply(b, &inputs, &b.element(result))?])
}
