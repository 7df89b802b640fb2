//! Takes a sum of products of bytes four at a time, as one `MulQuads` of words.

use crate::lir::{Op, Scalar, Type, Value};
use crate::opt::nest::{Editor, Loop, Memory, Node, Scope, Substitution, Variables, accesses, substitute};

const QUAD: i64 = 4;
const ONES: i64 = 0x0101_0101;

/// A loaded byte, perhaps with some bits flipped, and then extended.
#[derive(Clone, Copy)]
struct Factor {
    load: Value,
    flipped: u128,
    is_signed: bool,
}

/// What takes the place of an innermost loop.
pub(super) fn in_quads(editor: &mut Editor, mut nest: Loop) -> Vec<Node> {
    let Some((sum, factors)) = dot_product(&editor.scope(), &nest) else { return vec![Node::Loop(nest)] };
    let terms = &mut *editor.terms;
    let quads = nest.axis.trips(terms).expect("it has been tested") / QUAD;
    let first_byte = if quads == 1 { terms.i64(0) } else { terms.with(Op::Mul, nest.counter(), QUAD) };
    let mut to_first_byte = Substitution::of(nest.counter(), first_byte);
    substitute(terms, &mut to_first_byte, &mut nest.body);
    nest.axis.upper = terms.i64(quads);

    let mut words = [terms.number(Type::I32, ONES); 2];
    for node in &mut nest.body {
        if let Node::Load(load) = node
            && let Some(factor) = factors.iter().find(|factor| factor.load == load.value)
        {
            load.value = terms.variable(Type::I32);
            load.access.cell = QUAD as u32;
            load.access.one_to_one = false;
            words[usize::from(factor.is_signed)] = terms.with(Op::Xor, load.value, factor.flipped as i64 * ONES);
        }
    }
    let products = terms.apply(Op::MulQuads, &words);
    let next = terms.add(sum, products);
    match nest.body.last_mut() {
        Some(Node::Store(store)) => store.value = next,
        _ => nest.carried[0].next = next,
    }
    if quads == 1 && nest.carried.is_empty() { nest.body } else { vec![Node::Loop(nest)] }
}

/// The sum so far and the factors, if the loop does nothing else: one unsigned, one signed, or one of each.
fn dot_product(scope: &Scope, nest: &Loop) -> Option<(Value, Vec<Factor>)> {
    let terms = scope.terms;
    let is_in_quads = nest.axis.trips(terms).is_some_and(|trips| trips > 0 && trips % QUAD == 0)
        && terms.signed(nest.axis.lower) == Some(0)
        && nest.axis.has_unit_step(terms);
    let (loads, store) = match (nest.body.split_last()?, &nest.carried[..]) {
        ((Node::Store(store), loads), []) => (loads, Some(store)),
        (_, [_]) => (&nest.body[..], None),
        _ => return None,
    };
    let loads: Vec<_> = loads.iter().map(Node::as_load).collect::<Option<_>>()?;
    let sum = match store {
        Some(store) => loads.iter().find(|load| load.access == store.access)?.value,
        None => nest.carried[0].param,
    };
    let (Op::Add, &[a, b]) = terms.applied(store.map_or_else(|| nest.carried[0].next, |store| store.value))? else {
        return None;
    };
    let term = [(a, b), (b, a)].into_iter().find(|&(own, _)| own == sum)?.1;
    let factors = match terms.applied(term)? {
        (Op::Mul, &[a, b]) => vec![factor(scope, a)?, factor(scope, b)?],
        _ => vec![factor(scope, term)?],
    };

    let loaded = Variables::of(loads.iter().map(|load| load.value).chain([sum]));
    let is_factor = |load: &Memory| {
        factors.iter().filter(|factor| factor.load == load.value).count() == 1
            && scope.is_contiguous(load, nest)
            && load.access.cell == 1
            && store.is_none_or(|store| scope.root(store) != scope.root(load))
    };
    let is_sum = |load: &Memory| load.value == sum && !nest.variables().subscript(terms, &load.access);
    let applies = is_in_quads
        && terms.ty(sum) == Type::I32
        && (factors.len() == 1 || factors[0].is_signed != factors[1].is_signed)
        && loads.len() == factors.len() + usize::from(store.is_some())
        && loads.iter().all(|load| is_factor(load) || is_sum(load))
        && accesses(&nest.body).all(|memory| memory.predicate.is_none() && !loaded.subscript(terms, &memory.access));
    applies.then_some((sum, factors))
}

fn factor(scope: &Scope, term: Value) -> Option<Factor> {
    let terms = scope.terms;
    let (extension @ (Op::ZeroExtend | Op::SignExtend), &[byte]) = terms.applied(term)? else { return None };
    let (load, flipped) = match terms.applied(byte) {
        Some((Op::Xor, &[load, bits])) => (load, terms.bits(bits)?),
        _ => (byte, 0),
    };
    (terms.ty(byte) == Scalar::I8.into()).then_some(Factor { load, flipped, is_signed: extension == Op::SignExtend })
}
