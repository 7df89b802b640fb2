//! Products of tensors, each one `linalg.generic`.

use super::arithmetic::add;
use super::checks::{distinct, expect_shape, others, pick, tensor};
use super::fields::Fields;
use super::maps::converted;
use super::syntax::{eat_key, parse_keyed, parse_types, parse_value};
use super::term::evaluate;
use super::{leading, result, row};
use crate::diagnostics::{Result, join};
use crate::dialects::OpDef;
use crate::dialects::build::Indexed;
use crate::dialects::families::shapes_agree;
use crate::float::FloatFormat;
use crate::ir::{Attr, Builder, OpId, OpRef, Type, ValueId};
use crate::limits;
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    row("stablehlo.dot", |p, draft| parse_keyed(p, draft, &[("precision", "precision_config")]), verify, expand),
    row("stablehlo.dot_general", parse_general, verify, expand),
];

const BATCHING: [&str; 2] = ["lhs_batching_dimensions", "rhs_batching_dimensions"];
const CONTRACTING: [&str; 2] = ["lhs_contracting_dimensions", "rhs_contracting_dimensions"];

/// `%a, %b, batching_dims = [0] x [0], contracting_dims = [2] x [1], precision = [...], algorithm = <...> : types`
fn parse_general(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (operands, mut fields) = (p.fixed_operands::<2>()?, Vec::new());
    for (key, [left, right]) in [("batching_dims", BATCHING), ("contracting_dims", CONTRACTING)] {
        if eat_key(p, key)? {
            fields.push(format!("{left} = [{}]", join(p.integers()?)));
            p.expect("x")?;
            fields.push(format!("{right} = [{}]", join(p.integers()?)));
        }
    }
    draft.attrs.set("dot_dimension_numbers", Attr::dialect("stablehlo.dot", &join(fields)));
    if eat_key(p, "precision")? {
        draft.attrs.set("precision_config", parse_value(p)?);
    }
    if eat_key(p, "algorithm")? {
        let text = String::from_utf8_lossy(p.skip_group()?);
        draft.attrs.set("algorithm", Attr::dialect("stablehlo.dot_algorithm", text.trim_matches(['<', '>'])));
    }
    parse_types(p, draft, &operands)
}

/// The dimensions of one operand.
struct Side {
    batching: Vec<usize>,
    contracting: Vec<usize>,
    free: Vec<usize>,
}

fn sides(op: OpRef<'_>) -> Result<[Side; 2]> {
    let operands = op.fixed_operands::<2>()?;
    let side = |at: usize| {
        let rank = tensor(operands[at])?.shape.len();
        let (batching, contracting) = if op.verb() == "dot" {
            op.require(rank == 1 || rank == 2, "needs vectors or matrices")?;
            (Vec::new(), vec![if at == 0 { rank - 1 } else { 0 }])
        } else {
            let fields = Fields::of(op, "dot_dimension_numbers", &[BATCHING, CONTRACTING].concat())?;
            let both = [fields.integers(BATCHING[at])?, fields.integers(CONTRACTING[at])?].concat();
            distinct(op, "dot_dimension_numbers", &both, rank)?;
            (fields.dimensions(BATCHING[at], rank)?, fields.dimensions(CONTRACTING[at], rank)?)
        };
        Ok(Side { free: others(rank, &[&batching, &contracting]), batching, contracting })
    };
    Ok([side(0)?, side(1)?])
}

/// The types that the op's `algorithm` asks for, where they are floats that compile.
#[derive(Default)]
struct Algorithm {
    operands: [Option<Type>; 2],
    sum: Option<Type>,
}

impl Algorithm {
    fn of(op: OpRef<'_>) -> Result<Self> {
        const TYPES: [&str; 3] = ["lhs_precision_type", "rhs_precision_type", "accumulation_type"];
        const COUNTS: [&str; 3] = ["lhs_component_count", "rhs_component_count", "num_primitive_operations"];
        if !op.has_attr("algorithm") {
            return Ok(Self::default());
        }
        let fields = Fields::of(op, "algorithm", &[&TYPES[..], &COUNTS, &["allow_imprecise_accumulation"]].concat())?;
        let named = |key| fields.text(key).and_then(FloatFormat::named).map(Type::Float);
        let [left, right, sum] = TYPES.map(named);
        // Several products of parts are a way to come near to the one product that we compute.
        let is_single = COUNTS.iter().all(|key| fields.text(key) == Some("1"));
        Ok(Self { operands: if is_single { [left, right] } else { [None, None] }, sum })
    }
}

fn verify(op: OpRef<'_>) -> Result<()> {
    let [left, right] = sides(op)?;
    let (lhs, rhs) = (&tensor(op.operand(0)?)?.shape, &tensor(op.operand(1)?)?.shape);
    let agree = |first: &[usize], second: &[usize]| shapes_agree(&pick(lhs, first), &pick(rhs, second));
    op.require(agree(&left.batching, &right.batching), "needs batching dimensions of the same sizes")?;
    op.require(agree(&left.contracting, &right.contracting), "needs contracting dimensions of the same sizes")?;
    Algorithm::of(op)?;
    let batch = left.batching.iter().zip(&right.batching).map(|(&first, &second)| lhs[first].or(rhs[second])).collect();
    expect_shape(op.result()?, &[batch, pick(lhs, &left.free), pick(rhs, &right.free)].concat())?;
    verify_loops(op, lhs.len() + right.free.len())
}

pub fn verify_loops(op: OpRef<'_>, loops: usize) -> Result<()> {
    if loops <= limits::RANK {
        Ok(())
    } else {
        Err(op.unsupported(format!("`{}` with over {} loops", op.name(), limits::RANK)))
    }
}

fn expand(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let ([left, right], algorithm) = (sides(b.op(op))?, Algorithm::of(b.op(op))?);
    let (mut operands, element) = (leading::<2>(b, op), b.element(result(b, op)));
    for (operand, precision) in operands.iter_mut().zip(&algorithm.operands) {
        if let Some(precision) = precision.as_ref().filter(|_| b.element(*operand).is_float()) {
            *operand = converted(b, *operand, precision)?;
        }
    }
    let [lhs, rhs] = operands.map(|operand| b.sizes(operand));
    let sizes = [pick(&lhs, &left.batching), pick(&lhs, &left.free), pick(&rhs, &right.free)].concat();

    // The loops are the result's dimensions, and then the contracted ones in the order of the left operand's.
    let indexed = |tensor: ValueId, side: &Side, first_free: usize| {
        let mut loops = vec![0; b.rank(tensor)];
        side.batching.iter().enumerate().for_each(|(at, &dim)| loops[dim] = at);
        side.free.iter().enumerate().for_each(|(at, &dim)| loops[dim] = first_free + at);
        for (&dim, partner) in side.contracting.iter().zip(&left.contracting) {
            loops[dim] = sizes.len() + left.contracting.iter().filter(|&other| other < partner).count();
        }
        Indexed::along(tensor, loops)
    };
    let batch = left.batching.len();
    let factors = [indexed(operands[0], &left, batch), indexed(operands[1], &right, batch + left.free.len())];
    let sum = sum_type(&element, [b.element(operands[0]), b.element(operands[1])].into_iter().chain(algorithm.sum));
    let sums = contract(b, sizes.len() + left.contracting.len(), &factors, &sizes, &sum)?;
    Ok(vec![converted(b, sums, &element)?])
}

/// Floats are summed in the widest of the types at hand, and at least in `f32`.
pub fn sum_type(result: &Type, others: impl IntoIterator<Item = Type>) -> Type {
    let floats = others.into_iter().chain([result.clone(), Type::F32]).filter(Type::is_float);
    floats.max_by_key(Type::bits).filter(|_| result.is_float()).unwrap_or_else(|| result.clone())
}

/// Sums of the products of two factors. The first loops run over the result, which has `sizes`.
pub fn contract(
    b: &mut Builder,
    loops: usize,
    factors: &[Indexed; 2],
    sizes: &[ValueId],
    sum: &Type,
) -> Result<ValueId> {
    let zero = b.integer(0, sum);
    let zeros = b.splat(sizes, zero);
    if factors.iter().any(|factor| b.shape(factor.tensor).contains(&Some(0))) {
        return Ok(zeros);
    }
    let sums = b.generic(loops, factors, &[Indexed::along(zeros, 0..sizes.len())], |b, cells| {
        Ok(vec![evaluate(b, cells, |x| add(x[2], x[0].to(sum) * x[1].to(sum)).value)])
    })?;
    Ok(sums[0])
}
