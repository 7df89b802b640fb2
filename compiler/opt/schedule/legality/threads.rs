//! Whether threads may share a nest. Each runs all of it, but for the iterations of the shared loops that are not its own.

use super::loops::has_short_step;
use super::obstacle::{Obstacle, Verdict, forbid, require};
use crate::lir::{REPORT_BYTES, Value};
use crate::opt::kernel::{Kernel, Located};
use crate::opt::nest::{Loop, Memory, Node, Order, Site, accesses, all_nodes, may_trap, sites, variables_of};

pub(crate) fn check_parallel(kernel: &Kernel, axes: &[Value]) -> Verdict {
    let Located { nest: innermost, mut around, .. } =
        axes.last().and_then(|&last| kernel.locate(last)).ok_or(Obstacle::Inapplicable)?;
    around.push(innermost);
    let depth_of = |&axis: &Value| around.iter().position(|nest| nest.counter() == axis);
    let depths: Vec<_> = axes.iter().map(depth_of).collect::<Option<_>>().ok_or(Obstacle::Inapplicable)?;
    let is_in_order = depths.is_sorted_by(|outer, inner| outer < inner);
    require(is_in_order && around.iter().all(|nest| nest.carried.is_empty()), Obstacle::Inapplicable)?;

    // The units are counted before the kernel starts.
    let (terms, varying) = (&kernel.terms, variables_of(&kernel.body));
    for axis in depths.iter().map(|&depth| &around[depth].axis) {
        require(has_short_step(terms, axis), Obstacle::Strided)?;
        require(!axis.varies_with(terms, &varying) && !may_trap(terms, axis.bounds()), Obstacle::UnevenBounds)?;
    }
    require(stands_alone(kernel, around[0], axes), Obstacle::Inapplicable)?;
    require(has_all_checks(innermost, around[0]), Obstacle::Check)?;
    independence(kernel, around[0], axes, &depths)
}

fn is_in_panel(kernel: &Kernel, memory: &Memory) -> bool {
    kernel.panels.iter().any(|panel| panel.base == kernel.terms.root(memory.access.base))
}

/// The nest becomes a function of its own, and each thread has its own panels. So neither a value nor a panel may pass
/// from what stands before it, or from itself, to what follows.
fn stands_alone(kernel: &Kernel, nest: &Loop, axes: &[Value]) -> bool {
    let is_this = |node: &Node| node.as_loop().is_some_and(|it| it.counter() == nest.counter());
    let position = kernel.body.iter().position(is_this).expect("it is outermost");
    let (before, rest) = kernel.body.split_at(position);
    let panels = |nodes| accesses(nodes).filter(|memory| is_in_panel(kernel, memory)).map(|memory| memory.access.base);
    let is_shared_otherwise = |other: &Vec<Value>| {
        let located = kernel.locate(other[0]).filter(|_| other != axes);
        located.is_some_and(|it| it.around.first().unwrap_or(&it.nest).counter() == nest.counter())
    };
    kernel.results.is_empty()
        && !variables_of(before).are_used_by(&kernel.terms, rest)
        && !panels(before).any(|panel| panels(rest).any(|other| other == panel))
        && !panels(&rest[..1]).any(|panel| panels(&rest[1..]).any(|other| other == panel))
        && !kernel.parallel.iter().any(is_shared_otherwise)
}

/// One outside the shared loops would be skipped where those have no iterations.
fn has_all_checks(innermost: &Loop, outermost: &Loop) -> bool {
    let printed = |node: &Node| if let Node::Check(check) = node { Some(check.printed.len() as i64) } else { None };
    let [inside, all] = [innermost, outermost].map(|nest| all_nodes(&nest.body).filter_map(printed));
    inside.count() == all.clone().count() && all.into_iter().all(|numbers| 8 * numbers <= REPORT_BYTES)
}

/// Threads drift apart, so the loops that are not shared may stand at any two iterations.
fn independence(kernel: &Kernel, nest: &Loop, axes: &[Value], depths: &[usize]) -> Verdict {
    let scope = kernel.scope();
    let mut inside = sites(scope.terms, nest);
    inside.retain(|site| !is_in_panel(kernel, site.memory));
    let mut orders = Vec::new();
    for (&axis, &depth) in axes.iter().zip(depths) {
        let is_inside = |site: &Site| site.levels.get(depth).is_some_and(|level| level.nest.counter() == axis);
        let outside;
        (inside, outside) = inside.into_iter().partition::<Vec<_>, _>(is_inside);
        // Several threads would make these accesses.
        require(outside.iter().all(|site| !site.writes), Obstacle::Inapplicable)?;
        forbid(scope.dependence(&outside, &inside, &orders))?;
        forbid(scope.dependence(&inside, &inside, &[&orders[..], &[(depth, Order::Earlier)]].concat()))?;
        orders.push((depth, Order::Same));
    }
    // Otherwise the loop is part of a panel's copy, which each thread needs whole.
    require(inside.iter().any(|site| site.writes), Obstacle::Inapplicable)
}
