//! The legality of the steps that make new loops of old ones.

use super::obstacle::{Obstacle, Verdict, forbid, require};
use crate::lir::{Access, Op, Value, ValueTable};
use crate::opt::kernel::{Guard, Kernel, Located};
use crate::opt::nest::{
    Axis, Loop, Mode, Node, Order, Scope, Variables, accesses, all_loops, all_nodes, bounds, exchange, has_check,
    sites, variables_of,
};
use crate::opt::schedule::transform::pivot;

/// With a small bound, a step this many times as long cannot wrap.
const LARGEST_FACTOR: i64 = 1 << 20;

/// A tile's positions, and so its panels, are tied to the loops as they stand.
fn unmarked(located: Option<Located<'_>>) -> Verdict<Located<'_>> {
    let located = located.ok_or(Obstacle::Inapplicable)?;
    let mut involved = located.around.iter().copied().chain([located.nest]).chain(all_loops(&located.nest.body));
    require(involved.all(|nest| nest.mode == Mode::Sequential), Obstacle::Inapplicable)?;
    drop(involved);
    Ok(located)
}

/// What keeps sums of the bounds of `axes`, which stand inside each other at `scope`, from wrapping.
fn against_wrapping(kernel: &Kernel, scope: &Scope, axes: &[Axis]) -> Verdict<Vec<Guard>> {
    let path = [&scope.outer[..], axes].concat();
    let small = bounds::small_terms(scope.terms, &variables_of(&kernel.body), &path, axes.len());
    Ok(small.ok_or(Obstacle::MayWrap)?.into_iter().map(Guard::Small).collect())
}

pub(super) fn has_short_step(terms: &ValueTable, axis: &Axis) -> bool {
    axis.constant_step(terms).is_some_and(|step| step <= LARGEST_FACTOR)
}

/// The iterations keep their order.
pub(super) fn split(kernel: &Kernel, axis: Value, size: i64) -> Verdict<Vec<Guard>> {
    let Located { scope, nest, .. } = unmarked(kernel.locate(axis))?;
    require((2..=LARGEST_FACTOR).contains(&size) && has_short_step(scope.terms, &nest.axis), Obstacle::Inapplicable)?;
    against_wrapping(kernel, &scope, &[nest.axis])
}

/// The iterations keep their order.
pub(super) fn peel(kernel: &Kernel, axis: Value) -> Verdict<Vec<Guard>> {
    let Located { scope, nest, .. } = unmarked(kernel.locate(axis))?;
    require(nest.axis.has_unit_step(scope.terms), Obstacle::Strided)?;
    require(nest.is_innermost() && nest.carried.is_empty() && pivot(&scope, nest).is_some(), Obstacle::Inapplicable)?;
    against_wrapping(kernel, &scope, &[nest.axis])
}

/// The iterations keep their order.
pub(super) fn skew(kernel: &Kernel, axis: Value, outer: Value, factor: i64) -> Verdict<Vec<Guard>> {
    const LARGEST_SKEW: i64 = 16;
    let Located { scope, nest, .. } = unmarked(kernel.locate(axis))?;
    let depth = scope.outer.iter().position(|axis| axis.counter == outer).ok_or(Obstacle::Inapplicable)?;
    require((1..=LARGEST_SKEW).contains(&factor.abs()), Obstacle::Inapplicable)?;
    let at_outer = kernel.scope().inside(scope.outer[..depth].iter().copied());
    let mut guards = against_wrapping(kernel, &at_outer, &[scope.outer[depth]])?;
    guards.extend(against_wrapping(kernel, &scope, &[nest.axis])?);
    Ok(guards)
}

pub(super) fn distribute(kernel: &Kernel, axis: Value, cut: usize) -> Verdict<Vec<Guard>> {
    let Located { scope, nest, .. } = unmarked(kernel.locate(axis))?;
    require((1..nest.body.len()).contains(&cut) && scope.may_distribute(nest, cut), Obstacle::Inapplicable)?;
    Ok(Vec::new())
}

/// The iterations keep their order. Their number is that of some view's cells, so it does not wrap.
pub(super) fn coalesce(kernel: &Kernel, axis: Value) -> Verdict<Vec<Guard>> {
    let terms = &kernel.terms;
    let chain = unmarked(kernel.locate(axis))?.nest.chain();
    let [outer, inner, ..] = chain[..] else { return Err(Obstacle::Inapplicable) };
    let body = &chain[chain.len() - 1].body;
    let counters = Variables::of([outer.counter(), inner.counter()]);
    let starts_at_zero = |nest: &Loop| terms.signed(nest.axis.lower) == Some(0) && nest.axis.has_unit_step(terms);
    let is_flat = |access: &Access| is_flat(terms, access, &outer.axis, &inner.axis);
    let only_subscripts = |node: &Node| match node {
        _ if counters.occur_in(terms, node.memory().and_then(|memory| memory.predicate)) => false,
        Node::Load(load) => is_flat(&load.access),
        Node::Store(store) => is_flat(&store.access) && !counters.occur_in(terms, [store.value]),
        Node::Check(_) => !counters.are_used_by(terms, std::slice::from_ref(node)),
        Node::Loop(nest) => {
            let carried = nest.carried.iter().flat_map(|carried| [carried.init, carried.next]);
            !counters.occur_in(terms, nest.axis.bounds().into_iter().chain(carried))
        }
    };
    let applies = starts_at_zero(outer)
        && starts_at_zero(inner)
        && !chain[1..].iter().any(|level| level.axis.varies_with(terms, &counters))
        && all_nodes(body).all(only_subscripts)
        && accesses(body).any(|memory| counters.subscript(terms, &memory.access));
    require(applies, Obstacle::Inapplicable).map(|()| Vec::new())
}

/// Whether the access stands still, or starts each row of `outer` where it ended the last.
fn is_flat(terms: &ValueTable, access: &Access, outer: &Axis, inner: &Axis) -> bool {
    let counters = Variables::of([outer.counter, inner.counter]);
    let moving: Vec<_> = access.dims.iter().filter(|dim| counters.occur_in(terms, [dim.index])).collect();
    let [row, cell] = moving[..] else { return moving.is_empty() };
    // Where a count is clamped to zero the loops have no trips, and any answer will do.
    let unclamped = |value| match terms.applied(value)? {
        (Op::MaxS, &[count, zero]) if terms.signed(zero) == Some(0) => Some(count),
        _ => None,
    };
    let row_bytes = terms.product([inner.upper], unclamped).times(terms.product([cell.stride], |_| None));
    row.index == outer.counter && cell.index == inner.counter && terms.product([row.stride], |_| None) == row_bytes
}

/// No dependence may be decided by one loop in the old order, and the other way by another in the new.
pub(super) fn reorder(kernel: &Kernel, counters: &[Value]) -> Verdict<Vec<Guard>> {
    let Located { scope, nest, .. } = unmarked(kernel.outermost_of(counters))?;
    let axes: Vec<_> = nest.chain().iter().take(counters.len()).map(|level| level.axis).collect();
    let order = exchange::order_of(&axes, counters).ok_or(Obstacle::Inapplicable)?;
    let sites = sites(scope.terms, nest);
    for (position, &moved_out) in order.iter().enumerate() {
        for &overtaken in order[position + 1..].iter().filter(|&&depth| depth < moved_out) {
            let outside_either = (0..overtaken).chain(order[..position].iter().copied());
            let mut orders: Vec<_> = outside_either.map(|depth| (depth, Order::Same)).collect();
            orders.extend([(overtaken, Order::Earlier), (moved_out, Order::Later)]);
            forbid(scope.dependence(&sites, &sites, &orders))?;
        }
    }
    if !exchange::changes_bounds(scope.terms, &axes, &order) {
        return Ok(Vec::new());
    }
    exchange::reordered(&mut kernel.terms.clone(), &axes, &order).ok_or(Obstacle::UnevenBounds)?;
    against_wrapping(kernel, &scope, &axes)
}

pub(super) fn compute_at(kernel: &Kernel, producer: Value, level: Value) -> Verdict<Vec<Guard>> {
    let Located { scope, nest: producer, following, .. } = unmarked(kernel.locate(producer))?;
    let level = unmarked(kernel.locate(level))?.nest;
    let is_next = following.first().and_then(Node::as_loop).is_some_and(|next| next.counter() == level.counter());
    let same_range = producer.axis.lower == level.axis.lower && producer.axis.upper == level.axis.upper;
    let same_step = producer.axis.step == level.axis.step;
    let fits_in_steps = producer.axis.has_unit_step(scope.terms) && has_short_step(scope.terms, &level.axis);
    let applies = is_next && same_range && (same_step || fits_in_steps) && producer.carried.is_empty();
    require(applies, Obstacle::Inapplicable)?;
    require(!has_check(&producer.body), Obstacle::Check)?;
    forbid(scope.overtaken_dependence(producer, level))?;
    if same_step { Ok(Vec::new()) } else { against_wrapping(kernel, &scope, &[level.axis]) }
}
