//! Random bits, which are those that XLA gives, and random numbers.
//!
//! Both generators are from Salmon and others, "Parallel Random Numbers: As Easy as 1, 2, 3". Each enciphers a counter
//! into a block of 32-bit words.

use std::f64::consts::TAU;

use super::arithmetic::multiply_high;
use super::checks::{Kinds, expect_integers, expect_like, expect_tensor, tensor};
use super::conversions::{from_bits, joined};
use super::maps::{product, scalar, stated_sizes};
use super::slices::slice_along;
use super::syntax::parse_keyed;
use super::term::{Term, evaluate, unsigned_type};
use super::{leading, result, row};
use crate::bufferize::on_buffers;
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::ir::{Attr, Builder, ElementData, Elements, OpId, OpRef, Type, ValueId};

pub(super) const OPS: &[OpDef] = &[
    row(
        "stablehlo.rng_bit_generator",
        |p, draft| parse_keyed(p, draft, &[("algorithm", "rng_algorithm")]),
        verify_static_bits,
        expand_bits,
    ),
    row(
        "stablehlo.rng",
        |p, draft| parse_keyed(p, draft, &[("distribution", "rng_distribution")]),
        verify_rng,
        expand_rng,
    ),
];

/// Threefry-2x32, with 20 rounds.
fn threefry<'t>(key: Term<'t>, counter: Term<'t>) -> Vec<Term<'t>> {
    const ROTATIONS: [[i64; 4]; 2] = [[13, 15, 26, 6], [17, 29, 16, 24]];
    let ([low, high], [mut x, mut y]) = (halves(key), halves(counter));
    let keys = [low, high, low ^ high ^ 0x1BD1_1BDA];
    for round in 0..=5 {
        x = x + keys[round % 3];
        y = y + keys[(round + 1) % 3] + round as i64;
        for &rotation in ROTATIONS[round % 2].iter().filter(|_| round < 5) {
            x = x + y;
            y = (y << rotation | y >> (32 - rotation)) ^ x;
        }
    }
    vec![x, y]
}

/// Philox-4x32, with 10 rounds.
fn philox<'t>(key: Term<'t>, [low, high]: [Term<'t>; 2]) -> Vec<Term<'t>> {
    let (mut key, mut x) = (halves(key), [halves(low), halves(high)].concat());
    for _ in 0..10 {
        let [first, second] =
            [(x[0], 0xD251_1F53), (x[2], 0xCD9E_8D57)].map(|(word, factor)| halves(word.to(&low.ty()) * factor));
        x = vec![second[1] ^ x[1] ^ key[0], second[0], first[1] ^ x[3] ^ key[1], first[0]];
        key = [key[0] + 0x9E37_79B9, key[1] + 0xBB67_AE85];
    }
    x
}

fn halves(x: Term<'_>) -> [Term<'_>; 2] {
    [x, x >> 32].map(|half| half.to(&unsigned_type(32)))
}

/// A counter of 128 bits, some steps on.
fn advanced<'t>([low, high]: [Term<'t>; 2], steps: Term<'t>) -> [Term<'t>; 2] {
    let sum = low + steps.to(&low.ty());
    [sum, high + sum.is("lt", low).to(&low.ty())]
}

/// XLA's default on a CPU is Philox.
fn is_threefry(op: OpRef<'_>) -> Result<bool> {
    Ok(op.case_attr("rng_algorithm", &["DEFAULT", "THREE_FRY", "PHILOX"])? == 1)
}

fn verify_static_bits(op: OpRef<'_>) -> Result<()> {
    op.fixed_operands::<1>().and(verify_bits(op))?;
    op.results()[1].expect_that(|ty| !ty.shape().unwrap_or_default().contains(&None), "a static shape")
}

/// The state is a key and a counter. Philox's counter may have two words.
pub fn verify_bits(op: OpRef<'_>) -> Result<()> {
    let (state, lengths) = (tensor(op.operand(0)?)?, if is_threefry(op)? { 2..=2 } else { 2..=3 });
    if state.shape == [None] {
        return Err(op.unsupported("a generator's state of symbolic size"));
    }
    let fits =
        matches!(state.shape[..], [Some(length)] if lengths.contains(&length)) && state.element == unsigned_type(64);
    op.operand(0)?.expect_that(|_| fits, "a state of two `ui64`, or for Philox three")?;
    op.expect_count("result", op.results().len(), 2)?;
    Kinds::REAL.expect(op.results()[1])?;
    expect_like(op.results()[0], state)
}

fn expand_bits(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let sizes = b.sizes(b.module.ops[op].results[1]);
    bits(b, op, &sizes)
}

/// The next state, and a tensor of `sizes`.
pub fn bits(b: &mut Builder, op: OpId, sizes: &[ValueId]) -> Result<Vec<ValueId>> {
    let ([state], is_threefry) = (leading(b, op), is_threefry(b.op(op))?);
    let (element, length) = (b.element(b.module.ops[op].results[1]), b.shape(state)[0].unwrap_or(2));
    // Where the state lacks the counter's upper word, the key stands in for it.
    let mut words: Vec<_> = b.indices([0, 1, 2 % length]).into_iter().map(|at| b.extract(state, &[at])).collect();
    let words_per_cell = if element.bits() == Some(64) { 2 } else { 1 };
    let cells = if is_threefry { 2 } else { 4 } / words_per_cell;

    // The cells of a block are neighbours along the middle one of three dimensions.
    let (one, count) = (b.index(1), product(b, sizes));
    let [outer, middle, inner] = if is_threefry && cells == 2 { split(b, sizes) } else { [one, count, one] };
    let (blocks, each) = (b.ceil_over(middle, cells as i64), b.index(cells as i64));
    let rows = b.times(outer, blocks);
    let empty = b.empty(&[rows, each, inner], element.clone());
    let filled = b.nest(&[rows, inner], &[empty], |b, counters, filled| {
        let numbers = evaluate(b, &[&words[..], counters, &[inner]].concat(), |x| {
            let counter = advanced([x[1], x[2]], x[3] * x[5] + x[4]);
            let block = if is_threefry { threefry(x[0], counter[0]) } else { philox(x[0], counter) };
            Vec::from_iter(block.chunks(words_per_cell).map(|words| from_bits(joined(words), &element).value))
        });
        let places = b.indices(0..cells as i64).into_iter().zip(numbers);
        Ok(vec![places.fold(filled[0], |all, (at, number)| b.insert(number, all, &[counters[0], at, counters[1]]))])
    })?[0];
    let (zero, rounded_up) = (b.index(0), b.times(blocks, each));
    let filled = b.reshape(filled, &[outer, rounded_up, inner]);
    let wanted = slice_along(b, filled, 1, zero, middle);

    let steps = b.times(rows, inner);
    let counter = evaluate(b, &[words[1], words[2], steps], |x| advanced([x[0], x[1]], x[2]).map(|word| word.value));
    words.splice(1.., counter);
    Ok(vec![
        b.compute("tensor.from_elements", &words[..length as usize], [], b.ty(state).clone()),
        b.reshape(wanted, sizes),
    ])
}

/// The cells before, along and after the first dimension of even size, or else the first of the longest.
fn split(b: &mut Builder, sizes: &[ValueId]) -> [ValueId; 3] {
    let one = b.index(1);
    let mut chosen = [one; 3];
    for (dim, &size) in sizes.iter().enumerate() {
        let here = [product(b, &sizes[..dim]), size, product(b, &sizes[dim + 1..])];
        let is_better = evaluate(b, &[size, chosen[1]], |x| {
            ((x[1] % 2).is("eq", 1) & ((x[0] % 2).is("eq", 0) | x[0].is("gt", x[1]))).value
        });
        chosen = if dim == 0 { here } else { [0, 1, 2].map(|at| b.select(is_better, here[at], chosen[at])) };
    }
    chosen
}

fn is_normal(op: OpRef<'_>) -> Result<bool> {
    Ok(op.case_attr("rng_distribution", &["UNIFORM", "NORMAL"])? == 1)
}

fn verify_rng(op: OpRef<'_>) -> Result<()> {
    let [first, second, sizes] = op.fixed_operands()?;
    let result = if is_normal(op)? { Kinds::FLOATS } else { Kinds::ORDERED }.expect(op.result()?)?;
    [first, second].into_iter().try_for_each(|parameter| expect_tensor(parameter, &[], &result.element))?;
    expect_integers(sizes, &[result.shape.len()])
}

/// The op has a stream of its own, and a global counts how much of that is used.
fn expand_rng(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let ([first, second, list], is_normal, word) = (leading(b, op), is_normal(b.op(op))?, unsigned_type(64));
    let (sizes, element) = (stated_sizes(b, list, result(b, op)), b.element(result(b, op)));
    let parameters = [scalar(b, first), scalar(b, second)];
    let (count, ty) = (product(b, &sizes), on_buffers(&Type::tensor([], Type::I64)));
    let zero = Elements { ty: Type::tensor([], Type::I64), count: 1, data: ElementData::Splat(vec![0; 8]) };
    let stream = b.module.symbols.len();
    let name = Attr::Symbol([b.new_global(op, &format!("__rng_{stream}"), Attr::Elements(zero.into()), &ty)].into());
    let (global, count) = (b.compute("memref.get_global", &[], [("name", name)], ty), b.resize(count, &Type::I64));
    let used = b.compute("memref.atomic_rmw", &[count, global], [("kind", Attr::string("addi"))], Type::I64);
    let key = b.integer(stream as i128, &word);
    let numbers = b.generate(&sizes, element.clone(), &[], |b, _| {
        let mut position = b.index(0);
        for (dim, &size) in sizes.iter().enumerate() {
            let (earlier, counter) = (b.times(position, size), b.counter(dim));
            position = b.plus(earlier, counter);
        }
        Ok(evaluate(b, &[key, used, position, parameters[0], parameters[1]], |x| {
            let block = philox(x[0], advanced([x[1].to(&word), x[0].constant(0)], x[2]));
            let bits = [joined(&block[..2]), joined(&block[2..])];
            if is_normal { normal(bits, x[3], x[4]) } else { uniform(bits[0], x[3], x[4]) }.value
        }))
    })?;
    Ok(vec![numbers])
}

/// From 0 to below 1.
fn fraction(bits: Term<'_>) -> Term<'_> {
    (bits >> 11).to(&Type::F64) / (1_u64 << 53) as f64
}

/// From `low` to below `high`.
fn uniform<'t>(bits: Term<'t>, low: Term<'t>, high: Term<'t>) -> Term<'t> {
    if low.ty().is_int() {
        let span = high.to(&bits.ty()) - low.to(&bits.ty());
        return (low.to(&bits.ty()) + multiply_high(bits, span)).to(&low.ty());
    }
    let number = (low.to(&Type::F64) + fraction(bits) * (high.to(&Type::F64) - low.to(&Type::F64))).to(&low.ty());
    number.unless(number.is("ge", high), low)
}

/// By the method of Box and Muller.
fn normal<'t>(bits: [Term<'t>; 2], mean: Term<'t>, deviation: Term<'t>) -> Term<'t> {
    let standard = (-2.0 * (1.0 - fraction(bits[0])).log()).sqrt() * (fraction(bits[1]) * TAU).apply("math.cos");
    (mean.to(&Type::F64) + standard * deviation.to(&Type::F64)).to(&mean.ty())
}
