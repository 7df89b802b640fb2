//! The custom calls that JAX prints for what StableHLO has no op for. Any other is refused.

use super::calls::called_computation;
use super::checks::{common_shape, expect_integers, expect_like, expect_results, expect_tensor, tensor};
use super::control::verify_barrier;
use super::dot::verify_loops;
use super::factorizations::{System, cholesky, lu, matrices, square_matrices};
use super::maps::{entries, scalar, stated_sizes};
use super::padding::Padding;
use super::pooling::Pool;
use super::reductions::verify_inputs;
use super::slices::slice_along;
use super::sorts::{elements_of, greatest, in_pairs, sort, verify_greatest};
use super::window::Window;
use super::{leading, operands, pass_on, random, row};
use crate::bufferize::BecomesFn;
use crate::diagnostics::Result;
use crate::dialects::{OpDef, VerifyFn};
use crate::ir::{Attr, Builder, OpId, OpRef, Type, ValueId};
use crate::syntax::{Draft, Parser};

/// It has a region only once its computation has been inlined.
pub(super) const OPS: &[OpDef] = &[row("stablehlo.custom_call", parse, verify, expand)];

/// `@target(%a) {attributes} : types`
fn parse(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    draft.attrs.set("call_target_name", Attr::string(&p.symbol_name()?));
    let operands = p.list("(", ")", Parser::operand)?;
    p.attrs_and_functional_type(draft, &operands)
}

fn target(op: OpRef<'_>) -> Result<(VerifyFn, BecomesFn)> {
    let name = op.str_attr("call_target_name")?;
    let routine = name.strip_prefix("lapack_").and_then(|rest| rest.strip_prefix(['s', 'd', 'c', 'z']));
    Ok(match (name, routine) {
        (_, Some("getrf_ffi")) => (verify_lu, |b, op| lu(b, operands(b, op)[0])),
        (_, Some("potrf_ffi")) => (verify_cholesky, |b, op| cholesky(b, operands(b, op)[0], is_lower(b.op(op))?)),
        (_, Some("trsm_ffi")) => {
            (|op| system(op)?.verify(op), |b, op| Ok(vec![system(b.op(op))?.solve(b, leading(b, op))?]))
        }
        ("Sharding" | "LayoutConstraint" | "annotate_device_placement", _) => (verify_barrier, pass_on),
        ("shape_assertion", _) => (verify_assertion, expand_assertion),
        ("stablehlo.dynamic_reduce_window", _) => (verify_window, expand_window),
        ("stablehlo.dynamic_rng_bit_generator", _) => (verify_bits, expand_bits),
        ("stablehlo.dynamic_top_k", _) => (verify_top_k, expand_top_k),
        ("ApproxTopK" | "stablehlo.dynamic_approx_top_k", _) => (verify_approximate, expand_approximate),
        _ => {
            let advice = "It is code of the framework's own: write this step another way";
            return Err(op.unsupported(format!("the custom call `@{}`. {advice}", name.escape_debug())));
        }
    })
}

fn verify(op: OpRef<'_>) -> Result<()> {
    target(op)?.0(op)
}

fn expand(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    target(b.op(op))?.1(b, op)
}

/// An integer in the call's configuration.
fn setting(op: OpRef<'_>, name: &str) -> Result<i64> {
    let found = ["mhlo.backend_config", "backend_config"].iter().find_map(|holder| match op.attr(holder)? {
        Attr::Dictionary(settings) => settings.get(name)?.as_int(),
        _ => None,
    });
    found.ok_or_else(|| op.invalid(format!("needs an integer `{name}` in its `backend_config`")))
}

/// One of LAPACK's options, which are letters.
fn letter(op: OpRef<'_>, name: &str, letters: &str) -> Result<char> {
    let code = setting(op, name)?;
    let found = letters.chars().find(|&letter| letter as i64 == code);
    found.ok_or_else(|| op.invalid(format!("needs the code of one of the letters {letters} as its `{name}`")))
}

fn is_lower(op: OpRef<'_>) -> Result<bool> {
    Ok(letter(op, "uplo", "LU")? == 'L')
}

/// Checks the number of operands, but for those that only repeat the shapes of the results.
fn expect_inputs(op: OpRef<'_>, wanted: usize) -> Result<()> {
    let shapes =
        if op.has_attr("indices_of_shape_operands") { op.ints_attr("indices_of_shape_operands")?.len() } else { 0 };
    op.expect_count("operand", op.operands().len(), wanted + shapes)
}

fn system(op: OpRef<'_>) -> Result<System> {
    expect_inputs(op, 2)?;
    let (is_left, has_unit_diagonal) = (letter(op, "side", "LR")? == 'L', letter(op, "diag", "UN")? == 'U');
    let form = letter(op, "trans_x", "NTC")?;
    Ok(System {
        is_left,
        is_lower: is_lower(op)?,
        has_unit_diagonal,
        is_transposed: form != 'N',
        is_conjugated: form == 'C',
    })
}

/// Checks a routine that gives its matrix changed first, and a number for each matrix last.
fn verify_routine(op: OpRef<'_>, results: usize) -> Result<()> {
    expect_inputs(op, 1)?;
    op.expect_count("result", op.results().len(), results)?;
    expect_like(op.results()[0], tensor(op.operand(0)?)?)?;
    expect_tensor(op.results()[results - 1], matrices(op.operand(0)?)?.0, &Type::I32)
}

fn verify_cholesky(op: OpRef<'_>) -> Result<()> {
    square_matrices(op.operand(0)?).and(is_lower(op)).and(verify_routine(op, 2))
}

fn verify_lu(op: OpRef<'_>) -> Result<()> {
    verify_routine(op, 3)?;
    let (batch, [rows, columns]) = matrices(op.operand(0)?)?;
    let steps = rows.zip(columns).map(|(rows, columns)| rows.min(columns));
    expect_tensor(op.results()[1], &[batch, &[steps]].concat(), &Type::I32)
}

/// The operands are the condition, and the integers that `{0}` and so on stand for in the message.
fn verify_assertion(op: OpRef<'_>) -> Result<()> {
    op.str_attr("error_message")?;
    expect_tensor(op.operand(0)?, &[], &Type::I1)?;
    op.operands_from(1).into_iter().try_for_each(|number| expect_integers(number, &[]))?;
    op.expect_no_results()
}

/// The message of a `cf.assert` is fixed, so it shows `?` for a number that is no constant.
fn expand_assertion(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let numbers: Vec<_> = operands(b, op).into_iter().map(|operand| scalar(b, operand)).collect();
    let shown = |(digits, rest): (&str, &str)| {
        let number = *numbers[1..].get(digits.parse::<usize>().ok()?)?;
        Some(b.known(number).map_or("?".into(), |number| number.to_string()) + rest)
    };
    let mut pieces = b.op(op).str_attr("error_message")?.split('{');
    let mut message = pieces.next().unwrap_or_default().to_string();
    message.extend(pieces.map(|piece| piece.split_once('}').and_then(shown).unwrap_or_else(|| format!("{{{piece}"))));
    b.perform("cf.assert", &numbers[..1], [("msg", Attr::string(&message))]);
    Ok(Vec::new())
}

/// Checks that the called computation takes and gives tensors of rank 0, with these elements.
fn verify_computation(op: OpRef<'_>, takes: &[Type], gives: &[Type]) -> Result<()> {
    let scalars = |elements: &[Type]| Vec::from_iter(elements.iter().map(|element| Type::tensor([], element.clone())));
    let (ty, wanted) = (called_computation(op)?.function_type()?, Type::function(scalars(takes), scalars(gives)));
    op.require(ty.inputs == scalars(takes) && ty.results == scalars(gives), format_args!("needs to call a `{wanted}`"))
}

/// The operands of a `reduce_window`, and then its lengths, strides, two dilations and padding.
fn verify_window(op: OpRef<'_>) -> Result<()> {
    let (operands, count) = (op.operands(), op.results().len());
    op.expect_count("operand", operands.len(), 2 * count + 5)?;
    let (rank, elements) = (verify_inputs(op, &operands[..2 * count])?.len(), elements_of(&operands[..count]));
    operands[2 * count..][..4].iter().try_for_each(|&list| expect_integers(list, &[rank]))?;
    expect_integers(operands[2 * count + 4], &[rank, 2])?;
    verify_computation(op, &[&elements[..], &elements].concat(), &elements)?;
    verify_loops(op, 2 * rank)?;
    expect_results(op, &vec![None; rank], &elements)
}

fn expand_window(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let operands = operands(b, op);
    let (reduced, lists) = operands.split_at(operands.len() - 5);
    let rank = b.rank(reduced[0]);
    let [lengths, strides, gaps, dilations] = [0, 1, 2, 3].map(|at| entries(b, lists[at], &[rank]));
    let (edges, mut windows) = (entries(b, lists[4], &[rank, 2]), Vec::new());
    for dim in 0..rank {
        let constant = |step| b.known(step).filter(|step| (1..=i64::from(u32::MAX)).contains(step));
        let steps = constant(strides[dim]).zip(constant(dilations[dim]));
        let (stride, dilation) =
            steps.ok_or_else(|| b.op(op).unsupported("a window whose strides or dilations are symbolic"))?;
        let padding = Padding { low: edges[2 * dim], high: edges[2 * dim + 1], interior: b.minus(gaps[dim], 1) };
        windows.push(Window { stride, dilation, padding });
    }
    Pool { windows, lengths }.reduce(b, reduced, b.module.ops[op].regions[0])
}

fn verify_bits(op: OpRef<'_>) -> Result<()> {
    let [_, sizes] = op.fixed_operands()?;
    random::verify_bits(op)?;
    expect_integers(sizes, &[tensor(op.results()[1])?.shape.len()])
}

fn expand_bits(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let sizes = stated_sizes(b, operands(b, op)[1], b.module.ops[op].results[1]);
    random::bits(b, op, &sizes)
}

fn verify_top_k(op: OpRef<'_>) -> Result<()> {
    expect_integers(op.fixed_operands::<2>()?[1], &[]).and_then(|()| verify_greatest(op, None))
}

fn count_in(b: &mut Builder, tensor: ValueId) -> ValueId {
    let count = scalar(b, tensor);
    b.resize(count, &Type::Index)
}

fn expand_top_k(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let [input, k] = leading(b, op);
    let k = count_in(b, k);
    greatest(b, input, k)
}

/// The operands are inputs, a first value for each, and perhaps `k`.
fn verify_approximate(op: OpRef<'_>) -> Result<()> {
    let (operands, count, is_static) =
        (op.operands(), op.results().len(), op.str_attr("call_target_name")? == "ApproxTopK");
    expect_inputs(op, 2 * count + usize::from(!is_static))?;
    let (mut shape, elements) = (verify_inputs(op, &operands[..2 * count])?, elements_of(&operands[..count]));
    let dim = usize::try_from(setting(op, "reduction_dim")?).ok().filter(|&dim| dim < shape.len());
    let dim = dim.ok_or_else(|| op.invalid(format!("needs a `reduction_dim` below {}", shape.len())))?;
    let size = shape[dim].take();
    if is_static {
        let kept = common_shape(op, &op.results())?.get(dim).copied().flatten();
        op.require(
            kept.is_some_and(|kept| kept <= size.unwrap_or(kept)),
            "needs a static number of entries that its inputs have",
        )?;
    } else {
        expect_integers(operands[2 * count], &[])?;
    }
    verify_computation(op, &in_pairs(&elements, &elements), &[Type::I1])?;
    expect_results(op, &shape, &elements)
}

/// The answer is exact, as XLA's is on a CPU.
fn expand_approximate(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let (operands, results, dim) =
        (operands(b, op), b.module.ops[op].results.clone(), setting(b.op(op), "reduction_dim")? as usize);
    let (zero, stated) = (b.index(0), results.iter().find_map(|&result| b.shape(result)[dim]));
    let kept = match stated {
        Some(kept) => b.index(kept),
        None => count_in(b, operands[2 * results.len()]),
    };
    let sorted = sort(b, &operands[..results.len()], dim, b.module.ops[op].regions[0])?;
    Ok(sorted.into_iter().map(|all| slice_along(b, all, dim, zero, kept)).collect())
}
