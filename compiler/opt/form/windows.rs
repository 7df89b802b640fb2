//! Writes out the sums over a small window of bytes, whose range then shows that 16 bits hold them.

use crate::lir::{Builder, Op, Value, ValueTable};
use crate::opt::nest::{Loop, Node, Substitution, accesses, all_loops, substitute};

/// Five by five.
const MOST_POINTS: i64 = 25;

/// For those in the body of `outer`, which carries nothing.
pub(super) fn unroll_windows(terms: &mut Builder, outer: &mut Loop) {
    let is_one = |node: &Node| node.as_loop().is_some_and(|inner| is_window(terms, inner));
    let Some(position) = outer.body.iter().position(is_one).filter(|_| outer.inner_loops().count() == 1) else {
        return;
    };
    let Node::Loop(sum) = outer.body.remove(position) else { unreachable!("it has just been found") };
    let (loads, total) = unrolled(terms, &sum);
    substitute(terms, &mut Substitution::of(sum.carried[0].result, total), &mut outer.body[position..]);
    outer.body.splice(position..position, loads);
}

/// Sums inside each other, of constant bounds, that add up one extended byte at each point.
fn is_window(terms: &ValueTable, outermost: &Loop) -> bool {
    let mut loops = all_loops(&outermost.body).chain([outermost]);
    let trips = |sum: &Loop| {
        let is_plain = sum.carried.len() == 1 && sum.body.len() == 1 && sum.axis.has_unit_step(terms);
        sum.axis.trips(terms).filter(|&trips| is_plain && trips > 0 && terms.is_constant(sum.axis.lower))
    };
    let points = loops.clone().try_fold(1i64, |points, sum| points.checked_mul(trips(sum)?));
    let adds_byte = |sum: &Loop| {
        let Some((Op::Add, operands)) = terms.applied(sum.carried[0].next) else { return false };
        let is_byte = |&term: &Value| matches!(terms.applied(term), Some((Op::ZeroExtend | Op::SignExtend, &[byte])) if terms.ty(byte).bytes() == 1);
        sum.body[0].as_load().is_some() && operands.iter().any(is_byte)
    };
    points.is_some_and(|points| points <= MOST_POINTS)
        && accesses(&outermost.body).all(|memory| memory.predicate.is_none())
        && loops.find(|sum| sum.is_innermost()).is_some_and(adds_byte)
}

/// The loads of all its points, and its result.
fn unrolled(terms: &mut Builder, sum: &Loop) -> (Vec<Node>, Value) {
    let (carried, mut nodes) = (sum.carried[0], Vec::new());
    let (first, trips) = (terms.signed(sum.axis.lower), sum.axis.trips(terms));
    let (first, trips) = first.zip(trips).expect("it is a window");
    let mut total = carried.init;
    for counter in first..first + trips {
        let mut substitution = Substitution::of(sum.counter(), terms.i64(counter));
        substitution.add(carried.param, total);
        match &sum.body[0] {
            Node::Loop(inner) => {
                let mut own = [Node::Loop(inner.clone())];
                substitute(terms, &mut substitution, &mut own);
                let (loads, result) = unrolled(terms, own[0].as_loop().expect("it is still a loop"));
                nodes.extend(loads);
                // A substitution must know all its variables before it is applied.
                let next = substitution.apply(terms, carried.next);
                total = Substitution::of(inner.carried[0].result, result).apply(terms, next);
            }
            load => {
                let loaded = load.as_load().expect("it is a window").value;
                substitution.add(loaded, terms.variable(terms.ty(loaded)));
                nodes.push(load.map(&mut |term| substitution.apply(terms, term)));
                total = substitution.apply(terms, carried.next);
            }
        }
    }
    (nodes, total)
}
