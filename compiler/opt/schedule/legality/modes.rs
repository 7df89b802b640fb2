//! The legality of tiles and library calls, on the tree as it will be emitted.

use rustc_hash::FxHashSet;

use super::obstacle::{Obstacle, Verdict, forbid, require};
use super::packing::check_fringes;
use super::threads::check_parallel;
use crate::lir::ValueTable;
use crate::opt::kernel::Kernel;
use crate::opt::nest::{
    Dependence, Loop, Memory, Mode, Node, Order, Scope, Site, Variables, accesses, all_loops, all_nodes, has_check,
    may_trap, overlap, reductions, sites, stores, variables_of,
};

/// What the loops around a point make of it.
#[derive(Clone, Copy, Default)]
struct Around {
    is_tiled: bool,
    has_lanes: bool,
}

pub(crate) fn check_modes(kernel: &Kernel) -> Verdict {
    check_nodes(&kernel.scope(), &kernel.body, Around::default())?;
    check_fringes(kernel)?;
    kernel.parallel.iter().try_for_each(|axes| check_parallel(kernel, axes))
}

fn check_nodes(scope: &Scope, nodes: &[Node], around: Around) -> Verdict {
    for nest in nodes.iter().filter_map(Node::as_loop) {
        let mut inside = around;
        match nest.mode {
            Mode::Sequential | Mode::Unrolled(_) => {}
            Mode::Library => require(!around.is_tiled && is_copy_or_fill(scope, nest), Obstacle::Inapplicable)?,
            Mode::Tiled(tile) => {
                check_tile(scope, nest, tile.lanes)?;
                require(!tile.masks_rest || may_mask_rest(scope.terms, nest), Obstacle::Inapplicable)?;
                // Lanes run along one loop only, and partial results are combined across all lanes.
                require(!around.has_lanes || tile.lanes == 1 && nest.carried.is_empty(), Obstacle::HasVectors)?;
                require(!around.is_tiled || nest.slanted_loop(scope.terms).is_none(), Obstacle::UnevenBounds)?;
                inside = Around { is_tiled: true, has_lanes: around.has_lanes || tile.lanes > 1 };
            }
        }
        check_nodes(&scope.inside([nest.axis]), &nest.body, inside)?;
    }
    Ok(())
}

/// Whether iterations of the loop may go through its body together: in the lanes of vectors or, with one lane, in turns.
pub(crate) fn check_tile(scope: &Scope, nest: &Loop, lanes: usize) -> Verdict {
    for carried in &nest.carried {
        reductions::combiner(scope.terms, nest, carried).map_err(Obstacle::Recurrence)?;
    }
    forbid(reversed_dependence(scope, nest, lanes))?;
    require(nest.axis.has_unit_step(scope.terms), Obstacle::Strided)?;
    require(lanes == 1 || !has_vectors(scope.terms, nest), Obstacle::HasVectors)?;
    require(has_even_bounds(scope, nest), Obstacle::UnevenBounds)
}

/// Whether lanes beyond the loop's end may go through its body, with their accesses turned off.
pub(crate) fn may_mask_rest(terms: &ValueTable, nest: &Loop) -> bool {
    let mut computed: Vec<_> = nest.carried.iter().map(|carried| carried.next).collect();
    all_nodes(&nest.body).for_each(|node| node.each_operand(|term| computed.push(term)));
    !has_check(&nest.body) && !may_trap(terms, computed) && nest.slanted_loop(terms).is_none()
}

/// A dependence from an earlier iteration to a later one whose sink the tile would reach first.
fn reversed_dependence(scope: &Scope, nest: &Loop, lanes: usize) -> Option<Dependence> {
    let sites = sites(scope.terms, nest);
    let position = nest.tile().map(|tile| tile.position);
    // Each iteration of a tile has cells of its own in a panel.
    let is_by_position = |site: &Site| site.memory.access.dims.last().is_some_and(|dim| Some(dim.index) == position);
    let is_reversed = |source: &Site, sink: &Site| {
        !(is_by_position(source) && is_by_position(sink))
            && scope.depends(source, sink, &[(0, Order::Earlier)])
            && can_overtake(scope, source, sink, lanes)
    };
    let sink_of = |source| sites.iter().find(|sink| is_reversed(source, sink));
    sites.iter().find_map(|source| Some(Dependence::between(source, sink_of(source)?)))
}

/// The iterations of a tile go through the inner loops together. Between loops, lanes do each access together, and
/// copies take turns, each with all accesses up to the next loop.
fn can_overtake(scope: &Scope, source: &Site, sink: &Site, lanes: usize) -> bool {
    let mut orders = vec![(0, Order::Earlier)];
    let mut depth = 0;
    while let (Some(inner), Some(_)) = (source.levels.get(depth + 1), sink.levels.get(depth + 1))
        && source.levels[depth].node == sink.levels[depth].node
    {
        depth += 1;
        if scope.depends(source, sink, &[&orders[..], &[(depth, Order::Later)]].concat()) {
            return true;
        }
        // In a tile of that loop too, an earlier iteration need not have ended.
        if inner.nest.tile().is_none() {
            orders.push((depth, Order::Same));
        }
    }
    let (first, second) = (source.levels[depth].node, sink.levels[depth].node);
    let body = &source.levels[depth].nest.body;
    let sink_comes_first = match lanes {
        1 => second < first && body[second..=first].iter().any(|node| node.as_loop().is_some()),
        _ => second <= first,
    };
    sink_comes_first && scope.depends(source, sink, &orders)
}

fn has_vectors(terms: &ValueTable, nest: &Loop) -> bool {
    let varying = nest.variables();
    let mut pending: Vec<_> = accesses(&nest.body).map(|memory| memory.value).collect();
    all_nodes(&nest.body).for_each(|node| node.each_operand(|term| pending.push(term)));
    let carried = all_loops(&nest.body).chain([nest]).flat_map(|inner| &inner.carried);
    pending.extend(carried.flat_map(|carried| [carried.param, carried.next]));
    if pending.iter().any(|&term| terms.ty(term).is_vector()) {
        return true;
    }
    let mut seen = FxHashSet::default();
    while let Some(term) = pending.pop() {
        let mut has_vector_operand = false;
        if varying.may_occur_in(term) && seen.insert(term) {
            terms.each_operand(term, |operand| {
                has_vector_operand |= terms.ty(operand).is_vector();
                pending.push(operand);
            });
        }
        if has_vector_operand && varying.occur_in(terms, [term]) {
            return true;
        }
    }
    false
}

/// Whether each inner loop has the same bounds in all iterations of a tile, or gets a fringe.
fn has_even_bounds(scope: &Scope, nest: &Loop) -> bool {
    let terms = scope.terms;
    let fringed = nest.slanted_loop(terms);
    if fringed.is_some_and(|inner| !may_have_fringe(terms, nest, inner)) {
        return false;
    }
    let mut uneven = Variables::of(nest.own_variables());
    for node in all_nodes(&nest.body) {
        match node {
            Node::Load(load) => {
                let is_written = stores(&nest.body).any(|to| !overlap(scope, &to.access, &load.access).is_ruled_out());
                if is_written || load.predicate.is_some() || uneven.subscript(terms, &load.access) {
                    uneven.extend([load.value]);
                }
            }
            Node::Loop(inner) => {
                let is_fringed = fringed.is_some_and(|fringed| fringed.counter() == inner.counter());
                if !is_fringed && inner.axis.varies_with(terms, &uneven) {
                    return false;
                }
                uneven.extend(inner.carried.iter().flat_map(|carried| [carried.param, carried.result]));
            }
            Node::Store(_) | Node::Check(_) => {}
        }
    }
    true
}

/// The iterations of `inner` that only some of a tile have run apart, with nothing but the tile's counter to go on.
fn may_have_fringe(terms: &ValueTable, nest: &Loop, inner: &Loop) -> bool {
    let (before, last) = nest.body.split_at(nest.body.len() - 1);
    nest.carried.is_empty()
        && inner.carried.is_empty()
        && inner.axis.is_affine_in(terms, nest.counter())
        && !variables_of(before).are_used_by(terms, last)
}

fn is_copy_or_fill(scope: &Scope, nest: &Loop) -> bool {
    let has_form = match &nest.body[..] {
        [Node::Store(to)] => scope.terms.bits(to.value) == Some(0),
        [Node::Load(from), Node::Store(to)] => {
            from.value == to.value
                && overlap(scope, &from.access, &to.access).is_ruled_out()
                && !Variables::of([from.value]).subscript(scope.terms, &to.access)
        }
        _ => false,
    };
    let is_plain = |memory: &Memory| memory.predicate.is_none() && scope.is_contiguous(memory, nest);
    has_form && nest.carried.is_empty() && accesses(&nest.body).all(is_plain)
}
