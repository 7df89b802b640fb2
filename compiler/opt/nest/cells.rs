//! Scalar replacement: keeps cells in registers, from a store to a load and across the iterations of a loop.
//!
//! Each rewrite here does only what it can prove harmless, so it is legal wherever it is tried.

use super::dependence::sites;
use super::scope::{Editor, Scope};
use super::terms::{Substitution, Variables, difference};
use super::tree::{Carried, Loop, Memory, Mode, Node, all_nodes, has_check, substitute, variables_of};
use super::views::{may_meet, overlap, same_cell, same_layout};
use crate::lir::{Linear, ValueTable};

/// Drops the loads of cells whose values are available, and the stores that are overwritten unread.
pub(crate) fn forward_values(editor: &mut Editor, nest: &mut Loop) {
    let mut available: Vec<Memory> = Vec::new();
    let mut substitution = Substitution::default();
    let mut kept: Vec<Option<Node>> = Vec::new();
    // The stores that nothing has read yet, with their positions in `kept`.
    let mut unread: Vec<(usize, Memory)> = Vec::new();
    for mut node in std::mem::take(&mut nest.body) {
        substitute(editor.terms, &mut substitution, std::slice::from_mut(&mut node));
        let scope = &editor.scope();
        match &node {
            Node::Load(load) => {
                let wanted = Memory { predicate: None, ..load.clone() };
                if let Some(known) = available.iter().find(|known| same_cell(scope.terms, known, &wanted)) {
                    substitution.add(load.value, known.value);
                    continue;
                }
                unread.retain(|(_, store)| !may_meet(scope, store, load));
                available.push(load.clone());
            }
            Node::Store(store) => {
                for (position, _) in unread.extract_if(.., |(_, old)| same_cell(scope.terms, old, store)) {
                    kept[position] = None;
                }
                available.retain(|known| !may_meet(scope, known, store));
                available.push(store.clone());
                unread.push((kept.len(), store.clone()));
            }
            Node::Loop(inner) => {
                let are_apart = |a: &Memory, b: &Memory| overlap(scope, &a.access, &b.access).is_ruled_out();
                for node in all_nodes(&inner.body) {
                    match node {
                        Node::Load(load) => unread.retain(|(_, store)| are_apart(store, load)),
                        Node::Store(store) => available.retain(|known| are_apart(known, store)),
                        Node::Check(_) | Node::Loop(_) => {}
                    }
                }
            }
            Node::Check(_) => {}
        }
        kept.push(Some(node));
    }
    nest.carried.iter_mut().for_each(|carried| carried.next = substitution.apply(editor.terms, carried.next));
    nest.body.extend(kept.into_iter().flatten());
}

/// A cell that a loop keeps coming back to.
pub(crate) struct Promotion {
    cell: Memory,
    /// Without a trip the cell may not exist, so the access outside needs a test for one.
    needs_test: bool,
}

/// The first cell that can be accessed outside the loop instead.
pub(crate) fn promotion(scope: &Scope, nest: &Loop) -> Option<Promotion> {
    // That test cannot pass on a carried value, nor stand in for a check.
    let may_test = nest.carried.is_empty() && !has_check(&nest.body);
    next_promotion(scope, nest, may_test)
}

fn next_promotion(scope: &Scope, nest: &Loop, may_test: bool) -> Option<Promotion> {
    let terms = scope.terms;
    let varying = nest.variables();
    let sites = std::cell::LazyCell::new(|| sites(terms, nest));
    let is_undisturbed = |cell: &Memory| {
        let (own, others): (Vec<_>, Vec<_>) =
            sites.iter().partition(|site| site.levels.len() == 1 && same_cell(terms, site.memory, cell));
        own.iter().all(|own| others.iter().all(|other| !scope.depends(own, other, &[])))
    };
    let promotion = |cell: &Memory| {
        let is_written = is_written(terms, nest, cell);
        // The lanes of a tile have no order, so a cell cannot pass from one to the next.
        if is_written && nest.mode != Mode::Sequential || !is_undisturbed(cell) {
            return None;
        }
        let is_safe = if scope.surely_enters(&nest.axis) {
            !has_check(&nest.body) || scope.is_in_bounds(cell)
        } else {
            // Other memory may be read-only, or another thread's, so not even its old value may be stored there unasked.
            scope.is_in_bounds(cell) && (!is_written || scope.aliasing.is_private(scope.root(cell)))
        };
        (is_safe || may_test).then(|| Promotion { cell: cell.clone(), needs_test: !is_safe })
    };
    let is_fixed = |cell: &&Memory| cell.predicate.is_none() && !varying.subscript(terms, &cell.access);
    nest.body.iter().filter_map(Node::memory).filter(is_fixed).find_map(promotion)
}

/// What takes the place of the loop, once each cell that it keeps coming back to is accessed outside it.
pub(crate) fn promote(editor: &mut Editor, mut nest: Loop) -> Vec<Node> {
    let may_test = nest.carried.is_empty() && !has_check(&nest.body);
    let (mut before, mut after) = (Vec::new(), Vec::new());
    let mut is_tested = false;
    while let Some(Promotion { cell, needs_test }) = next_promotion(&editor.scope(), &nest, may_test) {
        is_tested |= needs_test;
        let carried = hold(editor, &mut nest, &cell);
        before.push(Node::Load(Memory { value: carried.init, ..cell.clone() }));
        if carried.next != carried.init {
            nest.carried.push(carried);
            after.push(Node::Store(Memory { value: carried.result, ..cell }));
        }
    }
    let (axis, origin) = (nest.axis, nest.origin);
    let mut nodes = before;
    nodes.push(Node::Loop(nest));
    nodes.extend(after);
    if is_tested { vec![Node::Loop(Loop::new(axis.once_if_entered(editor.terms), nodes, origin))] } else { nodes }
}

fn is_written(terms: &ValueTable, nest: &Loop, cell: &Memory) -> bool {
    nest.body.iter().filter_map(Node::as_store).any(|store| same_cell(terms, store, cell))
}

/// Takes the cell's accesses out of the loop's body. If none writes it, its `next` is its `init`.
fn hold(editor: &mut Editor, nest: &mut Loop, cell: &Memory) -> Carried {
    let terms = &mut *editor.terms;
    let [init, param, result] = [(); 3].map(|()| terms.variable(terms.ty(cell.value)));
    let mut held = if is_written(terms, nest, cell) { param } else { init };
    let mut substitution = Substitution::default();
    let is_of_cell = |node: &mut Node| node.memory().is_some_and(|memory| same_cell(terms, memory, cell));
    for node in nest.body.extract_if(.., is_of_cell).collect::<Vec<_>>() {
        match node {
            Node::Load(load) => substitution.add(load.value, held),
            Node::Store(store) => held = substitution.apply(terms, store.value),
            Node::Check(_) | Node::Loop(_) => unreachable!("only accesses were taken"),
        }
    }
    nest.substitute_inside(terms, &mut substitution);
    Carried { init, param, next: held, result }
}

/// The position of a load that reads what the loop's one store wrote in the iteration before.
pub(crate) fn load_of_last_store(scope: &Scope, nest: &Loop) -> Option<usize> {
    let terms = scope.terms;
    let mut stores = nest.body.iter().filter_map(Node::as_store);
    let store = stores.next().filter(|_| stores.next().is_none())?;
    let step = nest.axis.constant_step(terms)?;
    if !nest.is_innermost() || has_check(&nest.body) || nest.mode != Mode::Sequential {
        return None;
    }
    // A test for a trip, which the first load may need, cannot pass on a carried value.
    if !nest.carried.is_empty() && !scope.surely_enters(&nest.axis) {
        return None;
    }
    let mut irregular = variables_of(&nest.body);
    irregular.extend(nest.carried.iter().map(|carried| carried.param));
    let counter = Variables::of([nest.counter()]);
    let follows = |loaded, stored| {
        let sum = Linear::of(terms, loaded);
        let is_affine = !counter.occur_in(terms, sum.values().filter(|&value| value != nest.counter()));
        let advance = sum.factor(nest.counter()).checked_mul(step);
        is_affine && advance.is_some() && difference(terms, stored, loaded).as_constant() == advance
    };
    let reads_last_store = |load: &Memory| {
        load.predicate.or(store.predicate).is_none()
            && same_layout(&load.access, &store.access)
            && load.access.offset == store.access.offset
            && terms.ty(load.value) == terms.ty(store.value)
            && !irregular.subscript(terms, &load.access)
            && load.access.dims.iter().zip(&store.access.dims).all(|(load, store)| follows(load.index, store.index))
    };
    nest.body.iter().map_while(Node::as_load).position(reads_last_store)
}

/// Passes the stored value on to the load at `position` in a register. Gives what takes the loop's place.
pub(crate) fn carry_store(editor: &mut Editor, mut nest: Loop, position: usize) -> Vec<Node> {
    let Node::Load(load) = nest.body.remove(position) else { unreachable!("`load_of_last_store` found it") };
    let store = nest.body.iter().find_map(Node::as_store).expect("the loop has a store");
    let terms = &mut *editor.terms;
    let [init, result] = [(); 2].map(|()| terms.variable(terms.ty(load.value)));
    nest.carried.push(Carried { init, param: load.value, next: store.value, result });

    let mut at_start = Substitution::of(nest.counter(), nest.axis.lower);
    let first = Memory { value: init, access: load.access.map(|term| at_start.apply(terms, term)), ..load };
    let scope = editor.scope();
    let exists = scope.surely_enters(&nest.axis) || scope.is_in_bounds(&first);
    let (axis, origin) = (nest.axis, nest.origin);
    let nodes = vec![Node::Load(first), Node::Loop(nest)];
    if exists { nodes } else { vec![Node::Loop(Loop::new(axis.once_if_entered(editor.terms), nodes, origin))] }
}
